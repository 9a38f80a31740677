#!/usr/bin/env python3
"""On random histories, nothing that holds a faulty place is cleared, in any form of the answer.

The histories have backports with and without notes, partial ones, reverts, merges that keep either
side, and code that moves between files. The generator knows the state of each place in each commit.
"""

from __future__ import annotations

import json
import random
import unittest
from dataclasses import dataclass, replace
from typing import Any

from history import DAY, History, Snapshot

SEEDS = range(12)
STEPS = 24
PLACES = range(4)

# The faulty and the fixed code of each kind of place. The second only adds a check.
CODE = [
    ("for (int i = 0; i <= len; i++)", "for (int i = 0; i < len; i++)"),
    ("", "if (len > LIMIT_N)\n\t\treturn reject_N(out);"),
    ("release_N(out);", ""),
    ("copy_N(out, in, len + 1);", "copy_N(out, in, len);"),
]


@dataclass(frozen=True)
class Function:
    path: str
    is_written: bool = False  # The bug's commit gives it the code around its place.
    is_fixed: bool = False
    noise: tuple[tuple[int, int], ...] = ()  # Lines that later commits add, and where.

    def text(self, n: int) -> str:
        lines = [f"step_{n}_{k}(out, in, len, {k});" for k in range(8)]
        if self.is_written:
            lines[4:4] = [f"open_{n}(in);", CODE[n][self.is_fixed], f"send_{n}(out, in[len]);"]
        for at, number in self.noise:
            lines.insert(at % len(lines), f"trace_{number}(len);")
        body = "".join(f"\t{line}\n" for line in lines if line).replace("_N", f"_{n}")
        return f"int read_{n}(char *out, const char *in, int len)\n{{\n{body}\treturn len;\n}}\n"


Tree = tuple[Function, ...]


def files_of(tree: Tree) -> dict[str, str]:
    files: dict[str, str] = {}
    for n, function in enumerate(tree):
        files[function.path] = files.get(function.path, "") + function.text(n)
    return files


def changed(tree: Tree, places: Any, **fields: Any) -> Tree:
    return tuple(replace(f, **fields) if n in places else f for n, f in enumerate(tree))


def is_faulty(tree: Tree) -> bool:
    return any(function.is_written and not function.is_fixed for function in tree)


class RandomHistories(History):
    def add(self, tree: Tree, message: str, *parents: str) -> str:
        self.clock += DAY
        snapshot = Snapshot(message, files_of(tree), [], self.clock)
        [commit] = self.import_commits([snapshot], parents)
        self.trees[commit], self.parents[commit] = tree, parents
        return commit

    def step(self, dice: random.Random, fix: str) -> None:
        tip = dice.choice(list(self.trees)[-6:] if dice.random() < 0.7 else list(self.trees))
        tree, some = self.trees[tip], dice.sample(PLACES, dice.choice([1, 2, 4, 4]))
        kind = dice.choice(
            ["edit", "edit", "backport", "backport", "revert", "bug", "move", "merge"]
        )
        note = dice.choice(["", f"\n\n(cherry picked from commit {fix})"])
        if kind == "edit":
            noise = (*tree[some[0]].noise, (dice.randrange(99), self.clock))
            self.add(changed(tree, some[:1], noise=noise), "trace", tip)
        elif kind == "backport":
            self.add(changed(tree, some, is_fixed=True), "mend" + note, tip)
        elif kind == "revert":
            words = f"\n\nThis reverts commit {fix}." if note else ""
            self.add(changed(tree, some, is_fixed=False), "sync" + words, tip)
        elif kind == "bug":
            self.add(changed(tree, some, is_written=True), "send more", tip)
        elif kind == "move":
            path = dice.choice(["a.c", "b.c", "net/a.c", f"part{len(self.trees)}.c"])
            self.add(changed(tree, some[:2], path=path), "move", tip)
        elif (other := dice.choice(list(self.trees))) != tip:
            merged = tuple(dice.choice(pair) for pair in zip(tree, self.trees[other], strict=True))
            self.add(merged, "merge", tip, other)

    def grow(self, seed: int) -> list[str]:
        """Make a history, and return the words that ask about its fix."""
        self.init(f"repo{seed}")
        self.git("remote", "add", "origin", "https://example.org/team/reader")
        self.trees: dict[str, Tree] = {}
        self.parents: dict[str, tuple[str, ...]] = {}
        dice = random.Random(seed)
        born = self.add(tuple(Function("ab"[n // 2] + ".c") for n in PLACES), "start")
        bug = self.add(changed(self.trees[born], PLACES, is_written=True), "send", born)
        fix = self.add(changed(self.trees[bug], PLACES, is_fixed=True), "stay in bounds", bug)
        for _ in range(STEPS):
            self.step(dice, fix)
        self.tags = {
            f"v{n}": c for n, c in enumerate(self.trees) if c == fix or dice.random() < 0.6
        }
        lines = "".join(f"create refs/tags/{tag} {commit}\n" for tag, commit in self.tags.items())
        self.git("update-ref", "--stdin", stdin=lines + "delete refs/heads/c1\n")
        return [dice.choice([f"--introduced={bug}", "--risk=1", f"--good={born}"]), fix]

    def status_by_events(self, events: dict[str, Any], first: Any, commit: str) -> list[Any]:
        """What a record says of a commit: the status of each last event among its ancestors."""
        if commit in events:
            return [events[commit]]
        found = [s for p in self.parents[commit] for s in self.status_by_events(events, first, p)]
        return found if self.parents[commit] else [first]

    def open_by_records(self, words: list[str]) -> list[set[str]]:
        """The tags that each kind of record leaves open."""
        osv, cve, vex = (
            json.loads(self.bugborn("affected", f"--format={kind}", *words).stdout)
            for kind in ("osv", "cve", "vex")
        )
        events = [next(iter(e.items())) for e in osv["affected"][0]["ranges"][0]["events"]]
        by_osv = {commit: kind == "introduced" for kind, commit in events}
        [version] = cve["affected"][0]["versions"]
        by_cve = {c["at"]: c["status"] != "unaffected" for c in version.get("changes", [])}
        starts = ("0" in by_osv, by_osv), (version["status"] != "unaffected", by_cve)
        return [
            set(osv["affected"][0]["versions"]),
            {
                statement["products"][0]["@id"].partition("#")[2]
                for statement in vex["statements"]
                if statement["status"] not in ("fixed", "not_affected")
            },
            *(
                {t for t, c in self.tags.items() if any(self.status_by_events(by, first, c))}
                for first, by in starts
            ),
        ]

    def test_no_faulty_place_is_cleared(self) -> None:
        cleared = sound = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                words = self.grow(seed)
                folders = {tag: self.home / f"tree{seed}" / tag for tag in self.tags}
                for tag, folder in folders.items():
                    files = files_of(self.trees[self.tags[tag]])
                    self.write({str(folder / path): text for path, text in files.items()})
                trees = [f"--tree={folder}" for folder in folders.values()]
                [answer] = self.printed("affected", "--format=json", *trees, *words)
                faulty = {tag for tag, commit in self.tags.items() if is_faulty(self.trees[commit])}
                uncleared = {*answer["affected"], *answer["possibly_affected"]}
                self.assertEqual(faulty - uncleared, set(), "as a tag")
                for tag, tree in zip(folders, answer["trees"], strict=True):
                    self.assertFalse(tag in faulty and tree["outcome"] == "cleared", tree)
                by_osv, by_vex, *by_events = self.open_by_records(words)
                self.assertEqual((by_osv, by_vex), (uncleared, uncleared))
                for found in by_events:
                    self.assertEqual(faulty - found, set(), "by a record's events")
                whole = {
                    tag
                    for tag, commit in self.tags.items()
                    if all(f.is_written and f.is_fixed for f in self.trees[commit])
                }
                sound, cleared = sound + len(whole), cleared + len(whole - uncleared)
        self.assertGreater(cleared / sound, 0.9, "to clear nothing would pass all the rest")


if __name__ == "__main__":
    unittest.main()
