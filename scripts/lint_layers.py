"""Check the rules of docs/architecture.md that a compiler cannot: layers, tags and guarded calls."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# From the top. A folder may include its own layer and those below it.
LAYERS = [
    ["cli", "mcp"],
    ["corpus", "check", "advisory", "dataset", "bisect", "backports"],
    ["report"],
    ["methods", "affected"],
    ["trace", "tools", "crash"],
    ["change", "release"],
    ["history", "message", "syntax"],
    ["git", "diff", "learn", "llm", "base"],
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}

# Calls that only some folders may make, and what the others do instead.
GUARDED = [
    (
        r"repo_text|history_blob|history_tree",
        ["history"],
        "read through a struct reader, which warns of what fails",
    ),
    (
        r"fix_unmasked_message",
        ["trace", "affected", "report"],
        "a method sees only the masked inquiry->message",
    ),
]

INCLUDE = re.compile(r'^#include "(\w+)/', re.MULTILINE)
TAG = re.compile(r"^(?:typedef )?(?:struct|enum|union) (\w+) \{", re.MULTILINE)


def folder_of(path: Path) -> str:
    return path.parts[1] if path.parts[0] == "src" else path.parts[0]


def upward_includes(sources: dict[Path, str]) -> Iterator[str]:
    for path, text in sources.items():
        folder = folder_of(path)
        if folder not in DEPTH:
            yield f"{path}: {folder}/ is in no layer"
            continue
        for included in sorted(set(INCLUDE.findall(text))):
            if DEPTH.get(included, -1) < DEPTH[folder]:
                yield f"{path}: includes {included}/, which is not below it"


def unguarded_calls(sources: dict[Path, str]) -> Iterator[str]:
    for path, text in sources.items():
        for names, folders, advice in GUARDED:
            found = re.search(rf"\b({names})\(", text)
            if found and folder_of(path) not in folders:
                yield f"{path}: calls {found[1]}(); {advice}"


def ambiguous_tags(sources: dict[Path, str]) -> Iterator[str]:
    homes: dict[str, list[Path]] = defaultdict(list)
    for path, text in sources.items():
        for tag in TAG.findall(text):
            homes[tag].append(path)
    for tag, paths in homes.items():
        if len(paths) > 1 and any(path.suffix == ".h" for path in paths):
            yield f"{', '.join(map(str, paths))}: each defines '{tag}'"


def main() -> bool:
    paths = sorted(path for top in ("src", "cli") for path in Path(top).rglob("*.[ch]"))
    sources = {path: path.read_text() for path in paths}
    faults = [*upward_includes(sources), *unguarded_calls(sources), *ambiguous_tags(sources)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
