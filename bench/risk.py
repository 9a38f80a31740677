#!/usr/bin/env python3
"""How many vulnerable and clean releases `bugborn affected` clears at each --risk.

The cases are JSON Lines with "repo", "fix" and "inducing", as full hashes. Only tags that the fix
descends from count, and such a tag is vulnerable if it has a labelled commit. Each fix is replaced
by a copy whose message cites no commit; a case is dropped if its copy still declares a cause.

safe     the share of bugs for which no vulnerable tag is cleared
cleared  the share of a bug's clean tags that are cleared, as the mean over the bugs

To choose a risk, give cases that the model was not trained on. Other options, such as --model
and --jobs, go to `bugborn batch`.
"""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from speed import borrow, git

Case = dict[str, Any]
Tags = list[dict[str, Any]]  # The verdicts of one case, each with "is_vulnerable" added.

RISKS = 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3
BANDS = 0, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 1.01
CITATION = re.compile(r"^(fixes|link|closes):.*$|\b[0-9a-f]{7,64}\b", re.IGNORECASE | re.MULTILINE)


class Ancestry:
    """For each commit, the tags behind it and the tags that have it, as sets of bits."""

    def __init__(self, repo: Path, tips: Iterable[str]) -> None:
        listing = git(repo, "show-ref", "--tags", "--dereference").splitlines()
        tags = {name[10:].removesuffix("^{}"): at for at, name in map(str.split, listing)}
        self.bit = {name: 1 << number for number, name in enumerate(tags)}
        self.behind: dict[str, int] = defaultdict(int)
        for name, commit in tags.items():
            self.behind[commit] |= self.bit[name]
        self.ahead = self.behind.copy()
        walk = git(repo, "rev-list", "--topo-order", "--parents", "--stdin", stdin="\n".join(tips))
        graph = [line.split() for line in walk.splitlines()]
        for commit, *parents in graph:
            for parent in parents:
                self.ahead[parent] |= self.ahead[commit]
        for commit, *parents in reversed(graph):
            for parent in parents:
                self.behind[commit] |= self.behind[parent]

    def is_behind(self, tag: str, commit: str) -> bool:
        return bool(self.behind[commit] & self.bit[tag])

    def has_any(self, tag: str, commits: Iterable[str]) -> bool:
        return any(self.ahead[commit] & self.bit[tag] for commit in commits)


def without_citations(repo: Path, fix: str) -> str:
    text = subprocess.check_output(["git", "-C", str(repo), "cat-file", "commit", fix])
    head, _, message = text.decode("ascii", "ignore").partition("\n\n")
    copy = f"{head}\n\n{CITATION.sub('', message)}"
    return git(repo, "hash-object", "-tcommit", "-w", "--literally", "--stdin", stdin=copy).strip()


def judge(source: Path, cases: list[Case], command: list[str]) -> Iterator[Tags]:
    refs = git(source, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
    if not refs:
        return
    ancestry = Ancestry(source, (case["fix"][0] for case in cases))
    with tempfile.TemporaryDirectory() as folder:
        repo = borrow(source, Path(folder))
        git(repo, "update-ref", "--stdin", stdin=refs)
        questions = "".join(
            json.dumps({"fix": copies, "exclude": case["fix"], "kind": case.get("kind")}) + "\n"
            for case in cases
            for copies in [[without_citations(repo, fix) for fix in case["fix"]]]
        )
        line = [*command, "-C", str(repo), "--affected", "--no-cache", "-"]
        done = subprocess.run(line, input=questions, stdout=subprocess.PIPE, text=True, check=False)
    for case, answer in zip(cases, map(json.loads, done.stdout.splitlines()), strict=True):
        tags = [
            tag | {"is_vulnerable": ancestry.has_any(tag["name"], case["inducing"])}
            for tag in answer["tags"]
            if ancestry.is_behind(tag["name"], case["fix"][0])
            and not ancestry.has_any(tag["name"], case["fix"])
        ]
        if not answer["declared"] and any(tag["is_vulnerable"] for tag in tags):
            yield tags


def is_cleared(tag: dict[str, Any], risk: float) -> bool:
    is_open = tag["outcome"] == "cleared" or tag["reason"] == "may-have-bug"
    return bool(is_open and tag["probability"] <= risk)


def print_risks(bugs: list[Tags], least_safe: float) -> None:
    vulnerable = [[tag for tag in tags if tag["is_vulnerable"]] for tags in bugs]
    clean = [[tag for tag in tags if not tag["is_vulnerable"]] for tags in bugs]
    chosen = None
    print(f"{len(bugs)} bugs\n\n risk   safe  cleared")
    for risk in RISKS:
        safe = mean(not any(is_cleared(tag, risk) for tag in tags) for tags in vulnerable)
        cleared = mean(mean(is_cleared(tag, risk) for tag in tags) for tags in clean if tags)
        chosen = risk if safe >= least_safe else chosen
        print(f"{risk:5.3f}  {safe:5.3f}  {cleared:7.3f}")
    print(f"\nthe highest risk that is safe for {least_safe} of the bugs: {chosen}")


def print_calibration(bugs: list[Tags]) -> None:
    """Each bug weighs 1, however many tags it has."""
    rows = [(tag, 1 / len(tags)) for tags in bugs for tag in tags if tag["probability"] is not None]
    print("\n probability  share  stated  vulnerable")
    for low, high in itertools.pairwise(BANDS):
        band = [(tag, weight) for tag, weight in rows if low <= tag["probability"] < high]
        if total := sum(weight for _, weight in band):
            stated, true = (
                sum(tag[field] * weight for tag, weight in band) / total
                for field in ("probability", "is_vulnerable")
            )
            share = total / len(bugs)
            print(f"{low:.2f} to {min(high, 1):.2f}  {share:5.3f}  {stated:6.3f}  {true:10.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--repos", type=Path, required=True, help="holds OWNER/NAME")
    parser.add_argument("--program", default="build/bugborn")
    parser.add_argument("--safe", type=float, default=0.95)
    parser.add_argument("--save", type=Path, help="write each bug's labelled verdicts here")
    args, options = parser.parse_known_args()
    by_repo: dict[str, list[Case]] = defaultdict(list)
    for path in args.cases:
        for case in map(json.loads, path.read_text().splitlines()):
            by_repo[case["repo"]].append(case)
    command = [args.program, "batch", *options]
    bugs = [
        tags for name, cases in by_repo.items() for tags in judge(args.repos / name, cases, command)
    ]
    if args.save:
        args.save.write_text("".join(json.dumps(tags) + "\n" for tags in bugs))
    print_risks(bugs, args.safe)
    print_calibration(bugs)


if __name__ == "__main__":
    main()
