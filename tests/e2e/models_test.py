#!/usr/bin/env python3
"""Guards the built-in models against a gross loss of accuracy, on a generated history.

Each bug has a file of its own, which harmless commits change before and after the cause. The
floors lie just below what the models reach. The newest change of the file is never the cause.
"""

from __future__ import annotations

import json
import random
import unittest
from collections.abc import Callable, Iterator

from history import DAY, History, Snapshot

BUGS = 36
WORDS = ["ring", "slot", "page", "frame", "peer", "route"]
WORDS += ["timer", "block", "entry", "token", "queue", "label"]

Body = list[str]
Change = Callable[[Body], None]


def replacing(old: str, new: str) -> Change:
    def change(body: Body) -> None:
        body[:] = [line.replace(old, new) for line in body]

    return change


def inserting(line: str, before: str) -> Change:
    return lambda body: body.insert(next(i for i, old in enumerate(body) if before in old), line)


def bug_and_fix(kind: int, word: str) -> tuple[Change, Change]:
    guard = f"if (count > MAX_{word.upper()}S) return -EINVAL;"
    if kind == 0:
        return replacing("i < count", "i <= count"), replacing("i <= count", "i < count")
    if kind == 1:
        return (lambda body: body.remove(guard)), inserting(guard, "for (")
    use = f"{word}->spare = allocate_spare(count); {word}->spare->owner = {word};"
    return inserting(use, "unlock("), replacing("); " + word, f"); if ({word}->spare) {word}")


def story(number: int, dice: random.Random) -> Iterator[tuple[str, str]]:
    """Each commit's role and the file as it leaves it."""
    word = dice.choice(WORDS)
    body = [
        f"lock({word});",
        f"if (count > MAX_{word.upper()}S) return -EINVAL;",
        f"for (i = 0; i < count; i++) total += {word}->size[i];",
        f"unlock({word});",
        "return total;",
    ]
    bug, fix = bug_and_fix(number % 3, word)
    harmless = [
        inserting(f"trace_{dice.choice(WORDS)}(count);", "unlock("),
        inserting(f"stats.{dice.choice(WORDS)}_calls++;", "return total"),
        replacing("total", "sum"),
    ]
    changes = [("add", replacing("", "")), ("tune", harmless[0]), ("tune", harmless[1])]
    changes.insert(dice.randint(1, 2), ("bug", bug))
    for role, change in [*changes, ("tune", harmless[2]), ("fix", fix)]:
        change(body)
        lines = "".join(f"\t{line}\n" for line in body)
        yield role, f"int measure_{number}(struct {word} *{word}, int count)\n{{\n{lines}}}\n"


class Models(History):
    def make_cases(self) -> str:
        dice = random.Random(1)
        stories = [story(number, dice) for number in range(BUGS)]
        turns = [number for number in range(BUGS) for _ in range(6)]
        dice.shuffle(turns)
        files: dict[str, str] = {}
        snapshots, places = [], {}
        for place, number in enumerate(turns):
            role, files[f"part{number}.c"] = next(stories[number])
            places[number, role] = place
            parents = [place - 1] if place else []
            snapshots.append(Snapshot("update", dict(files), parents, self.clock + place * 3 * DAY))
        commits = self.import_commits(snapshots)
        cases = (
            {"fix": commits[places[n, "fix"]], "inducing": commits[places[n, "bug"]]}
            for n in range(BUGS)
        )
        return "".join(json.dumps(case) + "\n" for case in cases)

    def test_the_cause_is_among_the_first(self) -> None:
        floors = {
            "auto": {"hit1": 0.6, "hit3": 0.95},
            "tracevic": {"hit1": 0.3, "hit3": 0.6},
            "neural": {"hit1": 0.3},
            "suspect": {"hit10": 0.95},
        }
        words = "eval", "-", "--format=json", "--method", ",".join(floors)
        [report] = self.printed(*words, stdin=self.make_cases())
        for scores in report["methods"]:
            self.assertEqual(scores["errors"], 0, scores["method"])
            for figure, floor in floors[scores["method"]].items():
                with self.subTest(scores["method"], figure=figure):
                    self.assertGreater(scores["groups"]["all"][figure]["value"], floor)


if __name__ == "__main__":
    unittest.main()
