#!/usr/bin/env python3
"""CPU time of bugborn beside `git blame` and PyDriller, on the same fixes in one run.

The fixes are every third commit whose message says "fix", newest first. Each tool starts cold on
a bare copy that borrows the repository's objects, and its child processes count. Git gets a
commit-graph with changed-path filters, whose writing counts too. PyDriller is slow enough to get
only the first few fixes; it is left out unless `pip install pydriller` was run.
"""

import argparse
import importlib
import importlib.util
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

Answers = list[set[str]]


def git(repo: Path, *args: str, stdin: str = "") -> str:
    command = ["git", "-C", str(repo), "-c", "core.quotePath=false", *args]
    done = subprocess.run(command, input=stdin.encode(), capture_output=True, check=True)
    return done.stdout.decode(errors="surrogateescape")


def borrow(source: Path, into: Path) -> Path:
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    subprocess.run(["git", "init", "-q", "--bare", into], check=True)
    (into / "objects/info/alternates").write_text(objects)
    return into


def blame_one(repo: Path, fix: str) -> set[str]:
    commits: set[str] = set()
    diff = git(repo, "diff", "-U0", "-M", "--ignore-submodules", f"{fix}^", fix)
    for part in diff.split("\ndiff --git "):
        path = re.search(r"^--- a/(.*?)\t?$", part, re.MULTILINE)
        hunks = re.findall(r"^@@ -(\d+)(?:,(\d+))? ", part, re.MULTILINE)
        ranges = [f"-L{first},+{count or 1}" for first, count in hunks if count != "0"]
        if path and ranges:
            text = git(repo, "blame", "--incremental", *ranges, f"{fix}^", "--", path[1])
            commits.update(re.findall(r"^([0-9a-f]{40,}) \d+ \d+ \d+$", text, re.MULTILINE))
    return commits


def with_git(repo: Path, fixes: list[str]) -> Answers:
    git(repo, "commit-graph", "write", "--stdin-commits", "--changed-paths", stdin="\n".join(fixes))
    return [blame_one(repo, fix) for fix in fixes]


def with_pydriller(repo: Path, fixes: list[str]) -> Answers:
    driller = importlib.import_module("pydriller").Git(str(repo))
    found = (driller.get_commits_last_modified_lines(driller.get_commit(fix)) for fix in fixes)
    return [set().union(*by_file.values()) for by_file in found]


def with_bugborn(program: str, method: str, repo: Path, fixes: list[str]) -> Answers:
    done = subprocess.run(
        [program, "batch", "-", "-C", str(repo), "--method", method],
        input="\n".join(fixes).encode(),
        env=dict(os.environ, XDG_CACHE_HOME=str(repo / "cache")),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [set(json.loads(line)["inducing"]) for line in done.stdout.splitlines()]


def measure(
    tool: Callable[[Path, list[str]], Answers], repo: Path, fixes: list[str]
) -> tuple[Answers, float]:
    """The answers, and the CPU milliseconds a fix."""
    before = sum(os.times()[:4])
    answers = tool(repo, fixes)
    return answers, 1000 * (sum(os.times()[:4]) - before) / len(fixes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--methods", nargs="+", default=["b", "r", "v", "auto"])
    parser.add_argument("--fixes", type=int, default=500)
    parser.add_argument("--pydriller-fixes", type=int, default=20)
    parser.add_argument("--program", default="build/bugborn")
    args = parser.parse_args()
    wanted = "--no-merges", "--min-parents=1", "-i", "--grep=fix", f"-n{3 * args.fixes}"
    fixes = git(args.repo, "rev-list", *wanted, "HEAD").split()[::3]

    with tempfile.TemporaryDirectory() as folder:
        blamed, unit = measure(with_git, borrow(args.repo, Path(folder, "git")), fixes)

        def show(name: str, cost: float, note: str = "") -> None:
            print(f"{name:24}{cost:9.1f} ms a fix {unit / cost:8.2f} x git's speed  {note}")

        show("git blame", unit, f"{len(fixes)} fixes")
        if importlib.util.find_spec("pydriller"):
            few = fixes[: args.pydriller_fixes]
            _, cost = measure(with_pydriller, borrow(args.repo, Path(folder, "driller")), few)
            show("PyDriller", cost, f"the first {len(few)}")
        for method in args.methods:
            repo = borrow(args.repo, Path(folder, method))
            for state in "cold", "warm":
                answers, cost = measure(partial(with_bugborn, args.program, method), repo, fixes)
                same = sum(ours == theirs for ours, theirs in zip(answers, blamed, strict=True))
                note = f"{same / len(fixes):.1%} as git's" if method == "b" else ""
                show(f"bugborn {method}, {state}", cost, note)


if __name__ == "__main__":
    main()
