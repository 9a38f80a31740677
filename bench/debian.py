#!/usr/bin/env python3
"""Score `bugborn affected --tree` on a Debian source package, as `dpkg-source -x` leaves it.

Each applied patch that changes C code, and whose upstream commit is in the clone, is one fix. It is
sought in three trees: the package, the package before all its patches, and the package with that
one patch taken back by hand. Only the first has the fix.
"""

from __future__ import annotations

import argparse
import email
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def git(clone: Path, *args: str) -> str:
    done = subprocess.run(["git", "-C", clone, *args], capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip()


def upstream_commit(clone: Path, patch: str, subjects: dict[str, str]) -> str | None:
    """By its subject, or else by a hash that its header gives as the origin."""
    header = re.split(r"^(?:--- |diff -)", patch, maxsplit=1, flags=re.MULTILINE)[0]
    subject = re.sub(r"^\[PATCH[^]]*\]", "", email.message_from_string(header)["Subject"] or "")
    if commit := subjects.get(" ".join(subject.split())):
        return commit
    for digits in re.findall(r"^(?:From |Origin:.*/)([0-9a-f]{7,40})\b", header, re.MULTILINE):
        if commit := git(clone, "rev-parse", "--quiet", "--verify", f"{digits}^{{commit}}"):
            return commit
    return None


def without(source: Path, patches: list[Path], target: Path) -> Path | None:
    """A copy with the patches taken back; None if later patches stand in the way."""
    shutil.copytree(source, target, symlinks=True, copy_function=os.link)
    for patch in reversed(patches):
        words = ["patch", "-p1", "-R", "-s", "-f", "--no-backup-if-mismatch", "-i", str(patch)]
        if subprocess.run(words, cwd=target, capture_output=True, check=False).returncode:
            return None
    return target


def verdicts(clone: Path, patch: Path, fix: str, trees: list[Path], folder: Path) -> list[Any]:
    """The record has only the fix, and the id that the patch's name bears, if any."""
    named = re.search(r"CVE-\d+-\d+", str(patch))
    ranges = [{"type": "GIT", "events": [{"introduced": "0"}, {"fixed": fix}]}]
    record = folder / "record.json"
    record.write_text(json.dumps({"id": named and named[0], "affected": [{"ranges": ranges}]}))
    words = [os.environ.get("BUGBORN", "bugborn"), "affected", "-C", str(clone), "--format=json"]
    words += ["--method=r", f"--advisory={record}", *(f"--tree={tree}" for tree in trees)]
    done = subprocess.run(words, capture_output=True, check=False)
    return list(json.loads(done.stdout)["packages"][0]["asked"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--only", default="", help="take the patches whose names have this")
    args = parser.parse_args()
    source = args.source.resolve()
    names = (source / ".pc/applied-patches").read_text().split()
    patches = [source / "debian/patches" / name for name in names]
    log = git(args.clone, "log", "--no-merges", "--format=%H %s").splitlines()
    subjects = {" ".join(line.split()[1:]): line.split()[0] for line in log if " " in line}
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(dir=source.parent) as name:
        folder = Path(name)
        unpatched = without(source, patches, folder / "unpatched")
        assert unpatched, "the patches cannot be taken back"
        shutil.rmtree(unpatched / ".pc")
        for patch in (patch for patch in patches if args.only in patch.name):
            text = patch.read_text(errors="replace")
            fix = upstream_commit(args.clone, text, subjects)
            if not fix or not re.search(r"^\+\+\+ [^/]+/(?!test)\S+\.[ch]\b", text, re.MULTILINE):
                continue
            undone = without(source, [patch], folder / "undone")
            trees = [source, unpatched, *filter(None, [undone])]
            patched, *lacking = verdicts(args.clone, patch, fix, trees, folder)
            wrong = sum(verdict["outcome"] == "cleared" for verdict in lacking)
            counts.update(fixes=1, found=patched["reason"] == "fixed", lacking=len(lacking))
            counts.update(wrong=wrong, named=patched["text"].endswith(f"{patch.name}'"))
            if wrong or patched["reason"] != "fixed":
                print(patch.name, fix[:12], f"wrong={wrong}", patched["text"], flush=True)
            shutil.rmtree(folder / "undone")
    print(
        f"{counts['found']} of {counts['fixes']} fixes found, {counts['named']} in their own patch;",
        f"{counts['wrong']} of {counts['lacking']} trees that lack one are cleared",
    )
    return counts["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main())
