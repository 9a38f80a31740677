#!/usr/bin/env python3
"""CPU time of `bugborn affected` beside the two `git tag --contains` calls that it replaces.

The cases are every thousandth commit that says "fix", if `bugborn find --method r` answers for
it. Both tools are given that answer, and work on a bare copy that borrows the
repository's objects. Git is timed as a clone leaves it, and again with a commit-graph.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from speed import borrow, git

Case = tuple[str, str]

KINDS = "refs/heads", "refs/remotes", "refs/tags"


def bugborn(program: str, repo: Path, command: str, *args: str) -> str:
    env = dict(os.environ, XDG_CACHE_HOME=str(repo / "cache" / command))
    line = [program, command, "-C", str(repo), *args]
    done = subprocess.run(line, env=env, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def choose_cases(program: str, repo: Path, fixes: list[str], count: int) -> list[Case]:
    cases: list[Case] = []
    for fix in fixes:
        bug = bugborn(program, repo, "find", "--method=r", "--format=hash", fix).strip()
        cases += [(bug, fix)] if bug else []
        if len(cases) == count:
            break
    return cases


def with_git(repo: Path, bug: str, fix: str) -> set[str]:
    exposed, fixed = (set(git(repo, "tag", "--contains", commit).split()) for commit in (bug, fix))
    return exposed - fixed


def with_bugborn(program: str, repo: Path, bug: str, fix: str) -> set[str]:
    result = bugborn(program, repo, "affected", "--format=json", "--introduced", bug, fix)
    return set(json.loads(result)["affected"])


def measure(name: str, tool: Callable[[str, str], set[str]], cases: list[Case]) -> float:
    """Print the CPU milliseconds of the child processes, and return their mean."""
    costs, tags = [], 0
    for bug, fix in cases:
        before = sum(os.times()[2:4])
        tags += len(tool(bug, fix))
        costs.append(1000 * (sum(os.times()[2:4]) - before))
    mean = statistics.mean(costs)
    print(f"{name:32}{mean:8.0f} ms a query, at most {max(costs):6.0f}  {tags:6} tags")
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--cases", type=int, default=10)
    parser.add_argument("--program", default="build/bugborn")
    args = parser.parse_args()
    fixes = git(args.repo, "rev-list", "--no-merges", "-i", "--grep=fix", "HEAD").split()[::1000]
    refs = git(args.repo, "for-each-ref", "--format=create %(refname) %(objectname)", *KINDS)

    with tempfile.TemporaryDirectory() as folder:
        repo = borrow(args.repo, Path(folder))
        git(repo, "update-ref", "--stdin", stdin=refs)
        git(repo, "pack-refs", "--all")
        cases = choose_cases(args.program, repo, fixes, args.cases)
        if not cases:
            raise SystemExit("no fix of this repository has an answer")
        ours, theirs = partial(with_bugborn, args.program, repo), partial(with_git, repo)
        measure("bugborn, empty cache", ours, cases[:1])
        measure("bugborn, other fixes before", ours, cases[1:] or cases)
        warm = measure("bugborn, the same fix before", ours, cases)
        plain = measure("git", theirs, cases)
        git(repo, "commit-graph", "write", "--reachable")
        graph = measure("git with a commit-graph", theirs, cases)
    print(
        f"warm, bugborn takes {warm / plain:.2f} x git's time; {warm / graph:.2f} x with the graph"
    )


if __name__ == "__main__":
    main()
