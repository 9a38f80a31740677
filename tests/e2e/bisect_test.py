#!/usr/bin/env python3
"""`bugborn bisect`: by steps, inside `git bisect`, and driving one."""

from __future__ import annotations

import random
import unittest
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from history import DAY, RING, History, Snapshot

BROKEN = RING.replace("i < size", "i <= size")
PLACE = "--at=ring.c:17"
TEST = "! grep -q 'i <= size' ring.c"


class Case(History):
    def make(self, parents: Sequence[Sequence[int]], bug: int) -> None:
        """Commit number `bug` breaks the ring. Every commit also changes another file."""
        self.ancestors: list[set[int]] = []
        snapshots = []
        for number, own in enumerate(parents):
            self.ancestors.append({number}.union(*(self.ancestors[parent] for parent in own)))
            files = {"ring.c": BROKEN if bug in self.ancestors[-1] else RING}
            files["other.c"] = f"int number = {number};\n"
            snapshots.append(Snapshot(f"change {number}", files, own, self.clock + number * DAY))
        self.commits = self.import_commits(snapshots)
        self.git("reset", "-q", "--hard", self.commits[-1])

    def make_line(self, length: int, bug: int) -> None:
        self.make([[number - 1] if number else [] for number in range(length)], bug)

    def step(self, *args: str) -> Any:
        [answer] = self.printed("bisect", "--format=json", PLACE, *args)
        return answer

    def search(self, cause: int, untestable: Collection[int] = ()) -> tuple[Any, int]:
        """The last answer, and the number of tests."""
        known = ["--top=0", f"--good={self.commits[0]}", f"--bad={self.commits[-1]}"]
        while (answer := self.step(*known))["next"]:
            number = self.commits.index(answer["next"])
            held = sum(
                candidate["probability"]
                for candidate in answer["candidates"]
                if self.commits.index(candidate["commit"]) in self.ancestors[number]
            )
            self.assertAlmostEqual(answer["next_fails"], held, places=3)
            self.assertEqual((answer["culprit"], answer["inducing"]), (None, []))
            self.assertNotIn(answer["next"], " ".join(known))
            outcome = "bad" if cause in self.ancestors[number] else "good"
            known.append(f"--{'skip' if number in untestable else outcome}={answer['next']}")
        return answer, len(known) - 3


class Steps(Case):
    def test_a_right_ranking_saves_tests_and_a_wrong_one_costs_few(self) -> None:
        self.make_line(129, bug=100)  # Git needs 7 tests.
        for cause, most in (100, 4), (1, 11), (57, 11), (128, 11):
            answer, tests = self.search(cause)
            self.assertEqual(answer["culprit"], self.commits[cause])
            self.assertLessEqual(tests, most)

    def test_any_cause_is_found_across_merges(self) -> None:
        draw = random.Random(1)
        parents: list[list[int]] = [[]]
        for number in range(1, 40):
            recent = range(max(0, number - 6), number)
            parents.append(draw.sample(recent, min(len(recent), draw.choice([1, 1, 2, 3]))))
        self.make(parents, bug=20)
        for cause in sorted(self.ancestors[-1] - {0})[::3]:
            self.assertEqual(self.search(cause)[0]["culprit"], self.commits[cause])

    def test_a_stretch_that_does_not_build_is_left_quickly(self) -> None:
        self.make_line(129, bug=70)
        answer, tests = self.search(110, untestable=range(40, 100))
        self.assertEqual(answer["culprit"], self.commits[110])
        self.assertLessEqual(tests, 18)

    def test_no_culprit_is_named_among_skipped_commits(self) -> None:
        self.make_line(12, bug=6)
        answer, _ = self.search(6, untestable=[5, 6])
        self.assertEqual((answer["culprit"], answer["status"]), (None, "unknown"))
        self.assertCountEqual([c["commit"] for c in answer["candidates"]], self.commits[5:8])
        known = ["--good=c5", "--bad=c7", "--skip=c6"]
        self.assertEqual([warning["code"] for warning in answer["warnings"]], ["skipped-commits"])
        done = self.bugborn("bisect", PLACE, "--format=hash", *known)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("any of 2 may be the culprit", done.stderr)

    def test_a_shallow_boundary_is_not_convicted(self) -> None:
        self.make_line(6, bug=1)
        (self.repo / ".git/shallow").write_text(self.commits[3] + "\n")
        answer = self.step("--bad", self.commits[3])
        self.assertEqual((answer["next"], answer["culprit"]), (None, None))
        self.assertIn("shallow", [warning["code"] for warning in answer["warnings"]])

    def test_bounds_that_cannot_hold(self) -> None:
        self.make_line(6, bug=3)
        self.assertIn("is a good one", self.step("--good=c4", "--bad=c6", "--bad=c3")["error"])
        self.assertIn("no ancestor", self.step("--bad=c3", "--bad=c5")["error"])


class GoodOnAnotherBranch(Case):
    def setUp(self) -> None:
        """c1 -- c2 -- c3 -- c5 -- c6 -- c7, and c4 is a release that forks at c3."""
        super().setUp()
        self.make([[], [0], [1], [2], [2], [4], [5]], bug=4)

    def test_its_fork_is_tested_first(self) -> None:
        self.assertEqual(self.step("--good=c4")["next"], self.commits[2])
        answer = self.step("--good=c4", "--bad=c7", "--bad=c3")
        self.assertIn(f"on the branch of the good commit {self.commits[3][:12]}", answer["error"])

    def test_beside_a_good_ancestor_the_fork_waits_until_a_verdict_rests_on_it(self) -> None:
        known = ["--good=c1", "--good=c4", "--bad=c7"]
        self.assertIn(self.step(*known)["next"], self.commits[4:6])
        self.assertEqual(self.step(*known, "--good=c5", "--bad=c6")["culprit"], self.commits[5])
        self.assertEqual(self.step(*known, "--bad=c5")["next"], self.commits[2])
        self.assertEqual(self.step(*known, "--bad=c5", "--good=c3")["culprit"], self.commits[4])

    def test_a_skipped_fork_convicts_nobody(self) -> None:
        answer = self.step("--good=c4", "--bad=c5", "--skip=c3")
        self.assertEqual((answer["next"], answer["culprit"]), (None, None))
        self.assertIn("may be older", answer["warnings"][0]["message"])

    def test_a_broken_command_does_not_pass_for_a_fix(self) -> None:
        self.assertIn("fails at the good", self.step("--good=c4", "--run=false")["error"])


class InsideGit(Case):
    def test_a_good_commit_is_added_to_the_marks(self) -> None:
        self.make_line(20, bug=17)
        self.git("bisect", "start", "c20", "c5")
        for good, remaining in ("c2", 15), ("c8", 12):
            answer = self.step(f"--good={good}")
            self.assertEqual((answer["bad"], answer["remaining"]), (self.commits[19], remaining))
        self.assertEqual(self.step("--good=c2", "--bad=c19")["remaining"], 17)

    def test_it_reads_the_marks_in_any_terms(self) -> None:
        self.make_line(20, bug=12)
        self.git("bisect", "start", "--term-old=fast", "--term-new=slow")
        self.assertIn("git bisect slow", self.step()["hint"])
        for term, commit in ("slow", "c20"), ("fast", "c1"), ("slow", "c17"), ("skip", "c13"):
            self.git("bisect", term, commit)
        given = self.step("--bad=c20", "--bad=c17", "--good=c1", "--skip=c13")
        self.assertEqual(self.step(), given)
        self.assertEqual(given["remaining"], 16)
        self.assertEqual(
            self.bugborn("bisect", PLACE, "--format=hash").stdout, given["next"] + "\n"
        )

    def test_a_good_release_branch_has_its_fork_tested_first(self) -> None:
        self.make([[], [0], [1], [1], [3], [4], [5]], bug=5)
        self.git("bisect", "start", "c7", "c3")
        self.assertEqual(self.step()["next"], self.commits[1])

    def test_first_parents(self) -> None:
        self.make([[], [0], [1], [0], [3, 2], [4]], bug=1)
        self.git("bisect", "start", "--first-parent", "c6", "c1")
        self.assertEqual(self.step("--run", TEST)["culprit"], self.commits[4])


class Run(Case):
    def setUp(self) -> None:
        super().setUp()
        self.make_line(30, bug=17)

    def refusal(self, *args: str) -> str:
        done = self.bugborn("bisect", PLACE, *args)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        return done.stderr

    def test_it_leaves_a_log_that_git_understands(self) -> None:
        answer = self.step("--good=HEAD~29", "--skip=HEAD~3", "--run", f"echo building; {TEST}")
        self.assertEqual(answer["culprit"], self.commits[17])
        log = self.git("bisect", "log")
        self.assertIn(f"# first bad commit: [{self.commits[17]}]", log)
        self.assertIn(f"git bisect skip {self.commits[26]}", log)
        self.git("bisect", "reset")
        self.assertEqual(self.git("symbolic-ref", "HEAD"), "refs/heads/main")

    def test_125_skips(self) -> None:
        answer = self.step("--good=c1", "--run", f"grep -q '= 17' other.c && exit 125; {TEST}")
        self.assertCountEqual([c["commit"] for c in answer["candidates"]], self.commits[17:19])
        self.assertIsNone(answer["culprit"])

    def test_a_crash_is_a_failure(self) -> None:
        answer = self.step("--good=c1", "--run", f"{TEST} || kill -SEGV $$")
        self.assertEqual(answer["culprit"], self.commits[17])
        self.assertIn("Segmentation fault", [run["detail"] for run in answer["runs"]])

    def test_the_command_can_stop_it_and_it_can_go_on(self) -> None:
        self.assertIn("status 255", self.refusal("--good=c1", "--run", "exit 255"))
        self.assertIn("running already", self.refusal("--good=c1", "--run", TEST))
        self.assertEqual(self.step("--run", TEST)["culprit"], self.commits[17])

    def test_a_mistyped_command_convicts_nobody(self) -> None:
        self.assertIn("cannot run the command", self.refusal("--good=c1", "--run", "./missing"))
        self.assertEqual(self.git("rev-parse", "bisect/bad"), self.commits[-1])
        self.assertEqual(self.step("--run", f"{TEST} || exit 127")["culprit"], self.commits[17])

    def test_a_command_with_only_one_outcome_convicts_nobody(self) -> None:
        for command, told in ("./missing || exit 1", "fails at the good"), ("true", "passes at"):
            self.assertIn(told, self.refusal("--good=c1", "--run", command))
            self.assertIn("prove nothing", self.refusal("--run", TEST))  # The marks are wrong.
            self.git("bisect", "reset")
        self.assertIn("no test has passed", self.refusal("--run", "false"))

    def test_a_culprit_at_either_end_is_confirmed_by_the_bound(self) -> None:
        for bounds in ("--good=c17", "--bad=c30"), ("--good=c1", "--bad=c18"):
            answer = self.step(*bounds, "--run", TEST)
            self.assertEqual((answer["culprit"], answer["warnings"]), (self.commits[17], []))
            self.git("bisect", "reset")
        answer = self.step("--good=c17", "--run", f"{TEST} && exit 125")
        self.assertEqual([warning["code"] for warning in answer["warnings"]], ["untested-bound"])

    def test_from_a_folder_that_older_commits_lack(self) -> None:
        self.commit("add a folder", {"sub/new.c": "int new;\n"})
        self.repo /= "sub"
        self.assertEqual(self.step("--good=c1", "--run", TEST)["culprit"], self.commits[17])

    def test_nothing_starts_with_uncommitted_changes_or_a_bad_question(self) -> None:
        self.assertIn("cannot find", self.refusal("--good=c1", "--at=nothing", "--run", TEST))
        self.write({"other.c": "precious\n"})
        self.assertIn("uncommitted changes", self.refusal("--good=c1", "--run", TEST))
        self.assertFalse((self.repo / ".git/BISECT_START").exists())
        self.assertEqual((self.repo / "other.c").read_text(), "precious\n")

    def test_with_no_report_it_starts_from_the_output_at_the_bad_commit(self) -> None:
        command = f"{TEST} || {{ echo '#0 0x4011 in ring_sum ring.c:17'; false; }}"
        [answer] = self.printed("bisect", "--format=json", "--good=c1", "--run", command)
        self.assertEqual(
            (answer["culprit"], answer["frames"][0]["path"]), (self.commits[17], "ring.c")
        )
        self.assertLessEqual(len(answer["runs"]), 4)

    def test_only_the_pattern_is_the_bug(self) -> None:
        command = f"grep -q '= 1[0-5];' other.c && exit 1; {TEST} || {{ echo overrun; false; }}"
        self.assertIn(
            "does not show the bug", self.refusal("--good=c1", "--fails-with=x", "--run", command)
        )
        answer = self.step("--fails-with=^over+un$", "--run", command)
        self.assertEqual(answer["culprit"], self.commits[17])

    def test_a_time_out_is_the_bug_only_if_the_bad_commit_hangs_too(self) -> None:
        answer = self.step("--good=c1", "--timeout=0.3", "--run", f"{TEST} || sleep 60")
        self.assertEqual(answer["culprit"], self.commits[17])
        self.git("bisect", "reset")
        command = f"grep -q '= 16' other.c && sleep 60; {TEST}"
        answer = self.step("--good=c1", "--timeout=0.3", "--run", command)
        self.assertCountEqual([c["commit"] for c in answer["candidates"]], self.commits[16:18])

    def test_nothing_that_a_test_started_outlives_it(self) -> None:
        started = self.repo.parent / "started"
        self.step("--good=c1", "--run", f"timeout 60 sleep 60 & echo $! >>{started}; {TEST}")
        for pid in started.read_text().split():
            state = Path(f"/proc/{pid}/stat")
            self.assertTrue(not state.exists() or ") Z" in state.read_text())

    def test_a_flaky_test_is_repeated_until_the_culprit_is_sure(self) -> None:
        count = self.repo.parent / "count"
        command = f"echo >>{count}; [ $(($(wc -l <{count}) % 3)) = 2 ] || {TEST}"
        answer = self.step("--good=c1", "--flaky", "--run", command)
        self.assertEqual(answer["culprit"], self.commits[17])
        self.assertGreater([run["commit"] for run in answer["runs"]].count(self.commits[16]), 5)

    def test_only_what_is_tested_is_checked_out(self) -> None:
        answer = self.step("--good=c1", "--run", TEST)
        visited = set(self.git("reflog", "--format=%H", "--grep-reflog=checkout").split())
        self.assertEqual(visited - {self.commits[-1]}, {run["commit"] for run in answer["runs"]})

    def test_it_keeps_to_the_paths_and_the_mode_of_a_running_bisection(self) -> None:
        self.git("bisect", "start", "--no-checkout", "c30", "c1", "--", "ring.c")
        self.assertEqual(self.step()["remaining"], 1)
        answer = self.step("--run", "! git show BISECT_HEAD:ring.c | grep -q 'i <= size'")
        self.assertEqual(answer["culprit"], self.commits[17])
        self.assertEqual(self.git("rev-parse", "HEAD"), self.commits[-1])

    def test_a_fork_that_is_bad_ends_the_search(self) -> None:
        self.switch("release", "c25")
        self.commit("mend the ring", {"ring.c": RING})
        self.switch("main")
        self.assertIn("fixed on the branch", self.refusal("--good=release", "--run", TEST))


if __name__ == "__main__":
    unittest.main()
