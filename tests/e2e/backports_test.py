#!/usr/bin/env python3
"""`backports`: what a branch needs, has and can take. Real picks are the oracle."""

import re
import subprocess
import unittest
from pathlib import Path

from history import RING, History

DOCS = (Path(__file__).resolve().parents[2] / "docs/backports.md").read_text()
FIX = "ring: fix an out-of-bounds read"


class Branches(History):
    def setUp(self) -> None:
        super().setUp()
        self.fork()

    def fork(self) -> None:
        self.commit("ring: add the ring", {"ring.c": RING})
        self.bug = self.edit("ring: allow a full buffer", "ring.c", "i < size", "i <= size")
        self.git("branch", "stable")

    def fix(self, message: str = FIX) -> str:
        return self.edit(message, "ring.c", "i <= size", "i < size")

    def plan(self, *options: str) -> None:
        (self.report,) = self.printed(
            "backports", "--format=json", "--onto=stable", *options, "main"
        )
        self.rows = {row["commit"]: row for row in self.report["commits"]}

    def verdict(self, commit: str) -> tuple[str, str | None]:
        self.plan()
        return self.rows[commit]["status"], self.rows[commit]["reason"]

    def shell(self, script: str) -> None:
        subprocess.run(
            ["sh", "-ec", script], cwd=self.repo, env=self.env, check=True, capture_output=True
        )


class Needs(Branches):
    def test_only_fixes_of_bugs_that_the_branch_has(self) -> None:
        queue = RING.replace("ring", "queue").replace("i < size", "n <= size")
        feature = self.commit("queue: add a queue", {"queue.c": queue})
        foreign = self.edit("queue: fix a buffer overflow", "queue.c", "n <= size", "n < size")
        fix = self.fix()
        self.assertEqual(self.verdict(feature), ("unlikely", "no-fix"))
        self.assertEqual(self.rows[foreign]["reason"], "lacks-bug")
        self.assertEqual(list(self.rows), [feature, foreign, fix])
        self.assertEqual((self.report["series"], self.rows[fix]["inducing"]), ([fix], [self.bug]))
        text = self.bugborn("backports", "--onto=stable", "main").stdout
        self.assertIn(f"[crash] {FIX}", text)
        self.assertIn("unlikely: 2", text)
        self.assertNotIn(foreign[:12], text)
        text = self.bugborn("backports", "-v", "--onto=stable", "main").stdout
        self.assertIn(f"its bug is from {feature[:12]}", text)

    def test_an_author_s_word_counts(self) -> None:
        for trailer in "", "Cc: stable@example.org", f"Fixes: {self.bug[:12]}":
            self.git("reset", "-q", "--hard", "stable")
            commit = self.fix(f"refactor: simplify the loop\n\n{trailer}")
            self.assertEqual(self.verdict(commit)[0], "needed" if trailer else "unlikely")

    def test_a_bug_comes_with_a_needed_commit(self) -> None:
        fix = self.edit(FIX, "ring.c", "i <= size", "i < size && ring->head->next")
        later = self.edit(
            "ring: fix a NULL dereference", "ring.c", "ring->head->next", "ring->head"
        )
        self.assertEqual(self.verdict(later), ("needed", None))
        self.assertEqual(self.rows[later]["follows"], [fix])

    def test_a_follow_up_comes_along_whatever_the_bar(self) -> None:
        asked = f"{FIX}\n\nCc: stable@example.org"
        fix = self.edit(asked, "ring.c", "i <= size", "i < size && ring->head->next")
        later = self.edit("ring: fix the loop", "ring.c", "ring->head->next", "ring->head")
        self.plan("--min-probability=0.9")
        self.assertLess(self.rows[later]["probability"], 0.9)
        self.assertEqual(self.report["series"], [fix, later])

    def test_what_the_upstream_reverted_is_left_until_it_returns(self) -> None:
        fix = self.fix()
        revert = self.replay("revert", "--no-edit", fix)
        self.assertEqual(self.verdict(fix), ("unlikely", "reverted-upstream"))
        self.assertEqual(self.report["series"], [])
        self.replay("revert", "--no-edit", revert)
        self.plan()
        self.assertEqual(self.report["series"], [fix])

    def test_the_revert_of_a_pick_is_needed(self) -> None:
        fix = self.fix()
        revert = self.replay("revert", "--no-edit", fix)
        self.switch("stable")
        self.replay("cherry-pick", "-x", fix)
        self.assertEqual(self.verdict(revert)[0], "needed")

    def test_an_unlikely_vulnerability_is_shown(self) -> None:
        self.commit("queue: add a queue", {"queue.c": "int size = 1;\n"})
        fix = self.commit("queue: fix CVE-2099-1234", {"queue.c": "int size = 2;\n"})
        done = self.bugborn("backports", "--onto=stable", "main")
        self.assertEqual(done.returncode, 1)
        self.assertIn(fix[:12], done.stdout)


class Presence(Branches):
    def test_a_copy_needs_no_note_and_a_revert_no_message(self) -> None:
        fix = self.fix()
        self.switch("stable")
        copy = self.fix("stay inside")
        self.assertEqual(self.verdict(fix), ("present", None))
        self.assertEqual(self.rows[fix]["on_branch"], copy)
        self.replay("revert", "--no-edit", copy)
        self.assertEqual(self.verdict(fix), ("needed", "pick-reverted"))
        self.fix("once more")
        self.assertEqual(self.verdict(fix), ("present", None))
        self.edit("use every slot", "ring.c", "i < size", "i <= size")
        self.assertEqual(self.verdict(fix)[0], "needed")

    def test_an_adapted_copy_is_believed_but_not_an_incomplete_one(self) -> None:
        good = RING.replace("ring->tail;", "ring->tail || ring->is_new;")
        fix = self.commit(FIX, {"ring.c": good})
        self.switch("stable")
        self.fix(f"{FIX}\n\n(cherry picked from commit {fix})")
        self.assertEqual(self.verdict(fix), ("needed", "partly-picked"))
        self.edit("adapt", "ring.c", "ring->tail;", "ring->tail || is_new(ring);")
        self.assertEqual(self.verdict(fix), ("present", None))

    def test_a_subject_alone_is_no_copy(self) -> None:
        fix = self.fix()
        self.switch("stable")
        self.edit(FIX, "ring.c", "total = 0", "total = 1")
        self.assertEqual(self.verdict(fix), ("needed", None))


class Series(Branches):
    def rework(self) -> list[str]:
        """Two commits that the fix's line needs, around one that it does not."""
        first = self.edit("refactor: count from one", "ring.c", "i = 0;", "i = 1;")
        self.edit("refactor: rename a function", "ring.c", "ring_is_empty", "ring_is_idle")
        return [first, self.edit("refactor: use a prefix", "ring.c", "i++", "++i")]

    def test_the_fewest_prerequisites_without_those_already_picked(self) -> None:
        first, second = self.rework()
        fix = self.fix()
        self.plan()
        row = self.rows[fix]
        self.assertEqual(
            (row["applies"], row["conflicts"], row["requires"]),
            (False, ["ring.c"], [first, second]),
        )
        self.switch("stable")
        self.replay("cherry-pick", "-x", first)
        self.plan()
        self.assertEqual(self.rows[fix]["requires"], [second])

    def test_a_prerequisite_brings_its_own_fix(self) -> None:
        text = (self.repo / "ring.c").read_text().replace("i++", "++i")
        first = self.commit("refactor: step", {"ring.c": text, "step.c": "int step = 0;\n"})
        own = self.commit(f"step: fix a hang\n\nFixes: {first}", {"step.c": "int step = 1;\n"})
        fix = self.fix()
        self.assertEqual(self.verdict(own), ("unlikely", "mends-prerequisite"))
        self.assertEqual(self.report["series"], [first, fix, own])

    def test_the_documented_commands_apply_the_series(self) -> None:
        self.rework()
        self.fix()
        self.git("update-ref", "refs/remotes/origin/main", "main")
        for marker in "cherry-pick -x --stdin", "rebase -i":
            self.switch(marker.split()[0], "stable")
            (script,) = (s for s in re.findall(r"```sh\n(.*?)```", DOCS, re.DOTALL) if marker in s)
            self.shell(script)
            self.assertIn("i = 1; i < size; ++i", (self.repo / "ring.c").read_text())
            self.assertNotIn("ring_is_idle", (self.repo / "ring.c").read_text())
            self.assertEqual(self.bugborn("backports", "main").returncode, 1)

    def test_a_conflict_with_the_branch_is_told_in_every_format(self) -> None:
        fix = self.fix()
        self.switch("stable")
        self.edit("ring: skip", "ring.c", "i++", "i += 2")
        self.assertIn("by hand:\n" + fix[:12], self.bugborn("backports", "main").stdout)
        done = self.bugborn("backports", "--format=hash", "main")
        self.assertEqual(done.stdout, "")
        self.assertIn("leaves out needed commits", done.stderr)
        self.assertIn(f"# pick {fix}", self.bugborn("backports", "--format=todo", "main").stdout)

    def test_a_renamed_file_in_a_sha256_repository(self) -> None:
        self.init("wide", "--object-format=sha256")
        self.fork()
        self.git("mv", "ring.c", "buffer.c")
        self.commit("refactor: rename the file", {})
        fix = self.edit(FIX, "buffer.c", "i <= size", "i < size")
        self.plan()
        self.assertEqual((self.report["series"], self.rows[fix]["applies"]), ([fix], True))


class Safety(Branches):
    def test_nothing_is_written_and_no_driver_runs(self) -> None:
        self.fix()
        self.switch("stable")
        self.commit("start", {".gitattributes": "* merge=x\n"})
        self.edit("ring: start from one", "ring.c", "total = 0", "total = 1")
        self.git("config", "merge.x.driver", f"touch {self.repo}/ran")
        scratch = self.home / "tmp"
        scratch.mkdir()
        before = sorted(self.repo.rglob("*"))
        done = self.bugborn("backports", "main", TMPDIR=str(scratch))
        self.assertIn("apply cleanly: 1", done.stdout)
        self.assertEqual((sorted(self.repo.rglob("*")), list(scratch.iterdir())), (before, []))

    def test_a_lost_file_is_told_and_its_fix_stays(self) -> None:
        fix = self.fix()
        self.switch("stable")
        self.edit("ring: start from one", "ring.c", "total = 0", "total = 1")
        self.lose("main:ring.c")
        self.assertEqual(self.verdict(fix)[0], "needed")
        self.assertEqual((self.rows[fix]["applies"], self.report["series"]), (None, [fix]))
        codes = {warning["code"] for warning in self.report["warnings"]}
        self.assertLessEqual({"missing-object", "untried"}, codes)

    def test_mistakes_are_named(self) -> None:
        self.git("checkout", "-q", "--orphan", "alone")
        self.commit("start", {})
        for args, words in ([], "one upstream"), (["nil"], "nil"), (["main"], "share no history"):
            done = self.bugborn("backports", *args)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)


class Training(Branches):
    def test_a_model_is_learned_from_branches(self) -> None:
        self.commit("ring: add a note", {"README": "A ring.\n"})
        self.fix(f"{FIX}\n\nFixes: {self.bug}")
        names = ["repo", "./repo", "repo/", "repo/."]
        args = ("train", "--branches=../list", "--repos=..", "-o", "../intent.model")
        (self.home / "list").write_text("".join(f"{name}\tstable\tmain\n" for name in names))
        done = self.bugborn(*args)
        self.assertIn("repo: 2 commits, 1 labelled", done.stderr)
        self.assertTrue((self.home / "intent.model").is_file())
        (self.home / "list").write_text("repo stable\n")
        self.assertIn("'repo stable' is not", self.bugborn(*args).stderr)


if __name__ == "__main__":
    unittest.main()
