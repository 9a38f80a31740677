#!/usr/bin/env python3
"""`check` on stable branches, in hooks and in CI. The recipes are taken from the docs."""

import re
import subprocess
import unittest
from pathlib import Path

from history import RING, History

ROOT = Path(__file__).resolve().parents[2]
DOCS = "".join((ROOT / "docs" / name).read_text() for name in ("maintainers.md", "ci.md"))
SUBJECT = "ring: allow a full buffer"


class Check(History):
    def setUp(self):
        super().setUp()
        self.born = self.commit("ring: add the ring", {"ring.c": RING})
        self.git("branch", "stable")
        self.bug = self.edit(
            f"{SUBJECT}\n\nChange-Id: I{'5c' * 20}", "ring.c", "i < size", "i <= size"
        )
        self.tag = f'Fixes: {self.bug[:12]} ("{SUBJECT}")'

    def fix(self, body, subject="ring: fix the bound"):
        return self.edit(f"{subject}\n\n{body}", "ring.c", "i <= size", "i < size")

    def found(self, *options, kind="problems"):
        (report,) = self.printed("check", "--format=json", *options, "HEAD^!")
        return [(finding["code"], finding.get("suggestion")) for finding in report[kind]]


class LaterFixes(Check):
    def problems(self, *options):
        (report,) = self.printed("check", "--format=json", *options)
        return [(problem["code"], problem["fix"]) for problem in report["problems"]]

    def test_a_pick_needs_its_fix_with_or_without_a_note(self):
        fix = self.fix(self.tag)
        for name, note in ("noted", ["-x"]), ("plain", []):
            self.switch(name, "stable")
            self.replay("cherry-pick", *note, self.bug)
            ask = ("--upstream=main", "stable..")
            self.assertEqual(self.problems(*ask), [("lacks-fix", fix)])
            self.assertEqual(self.problems("--no-ranking", *ask), [("lacks-fix", fix)])
            self.replay("cherry-pick", *note, fix)
            self.assertEqual(self.problems(*ask), [])

    def test_a_fix_in_another_file_is_found_by_its_tag(self):
        fix = self.commit(f"ring: make room\n\n{self.tag}", {"ring.h": "int slot[9];\n"})
        self.switch("stable")
        self.replay("cherry-pick", "-x", self.bug)
        self.assertEqual(self.problems("--upstream=main", "HEAD^!"), [("lacks-fix", fix)])

    def test_an_untagged_fix_is_found_by_the_ranking(self):
        fix = self.fix("", subject="ring: fix a crash after the last slot")
        self.switch("stable")
        self.replay("cherry-pick", "-x", self.bug)
        ask = ("--upstream=main", "--confidence=60", "HEAD^!")
        self.assertEqual(self.problems(*ask), [("lacks-fix", fix)])
        self.assertEqual(self.problems("--no-ranking", *ask), [])

    def test_undoing_a_fix_must_be_admitted(self):
        fix = self.fix(self.tag)
        self.edit("ring: start from one", "ring.c", "total = 0", "total = 1")
        self.edit("ring: use every slot", "ring.c", "i < size", "i <= size")
        self.assertEqual(self.problems("HEAD^!"), [("undoes-fix", fix)])
        for message in "ring: revert the bound", f"ring: use every slot\n\n{fix[:12]} was wrong.":
            self.git("commit", "-q", "--amend", "-m", message)
            self.assertEqual(self.problems("HEAD^!"), [])

    def test_rewriting_a_fix_does_not_undo_it(self):
        self.fix(self.tag)
        self.edit("ring: ask for the count", "ring.c", "i < size", "i < ring_count(ring)")
        self.assertEqual(self.problems("HEAD^!"), [])


class Costs(Check):
    def test_right_tags_need_no_index(self):
        self.fix(self.tag)
        done = self.bugborn("check", "--no-ranking", "HEAD^!")
        self.assertEqual(done.stdout, "commits: 1, tags: 1, problems: 0\n")
        self.assertEqual(list(self.home.rglob("*.index-*")), [])
        self.bugborn("check", "HEAD^!")
        self.assertNotEqual(list(self.home.rglob("*.index-*")), [])

    def test_a_file_that_cannot_be_read_is_told(self):
        self.fix(self.tag)
        self.lose("HEAD^:ring.c")
        (report,) = self.printed("check", "--format=json", "HEAD^!")
        self.assertEqual({warning["code"] for warning in report["warnings"]}, {"missing-object"})


class Staged(Check):
    def test_a_tag_is_proposed_only_for_a_likely_fix(self):
        self.write({"ring.c": RING})
        self.git("add", "ring.c")
        ask = ("check", "--propose", "--format=fixes", "--message-file=-")
        fix, chore = "ring: fix a crash at the end", "refactor: simplify the loop"
        self.assertEqual(self.bugborn(*ask, stdin=fix).stdout, self.tag + "\n")
        self.assertEqual(self.bugborn(*ask, stdin=chore).stdout, "")


class StableBranches(Check):
    def backport(self, message, *more):
        self.switch("stable")
        text = RING.replace("i < size", "i <= size")
        return self.commit(message, {"ring.c": text + "".join(more)})

    def test_a_noted_backport_needs_no_original(self):
        self.backport(f"[1.x] Full buffers\n\ncommit {self.bug} upstream.")
        self.fix(self.tag)
        self.assertEqual(self.found("--confidence=1"), [])
        self.git(
            "commit", "-q", "--amend", "-m", f'fix\n\nFixes: {self.bug[:12]} ("ring: other words")'
        )
        self.assertEqual(self.found("--no-ranking"), [("misquoted", self.tag)])
        self.lose(self.bug)
        self.assertEqual(self.found("--no-ranking"), [])

    def test_a_plain_copy_counts_for_a_backport_or_with_upstream(self):
        copy = self.backport(SUBJECT)
        self.fix(self.tag)
        mended = self.tag.replace(self.bug[:12], copy[:12])
        self.assertEqual(self.found("--no-ranking"), [("no-ancestor", mended)])
        self.assertEqual(self.found("--no-ranking", "--upstream=main"), [])
        self.assertEqual(len(self.found("--no-ranking", f"--upstream={self.born}")), 1)
        self.git(
            "commit",
            "-q",
            "--amend",
            "-m",
            f"fix\n\n{self.tag}\n(cherry picked from commit {'a' * 40})",
        )
        self.assertEqual(self.found("--no-ranking"), [])

    def test_a_backport_of_a_fix_for_an_absent_bug_is_told(self):
        self.switch("stable")
        self.commit(f"fix\n\n{self.tag}\n(cherry picked from commit {'a' * 40})", {"b.c": "b;\n"})
        self.assertEqual(self.found("--upstream=main"), [("no-ancestor", None)])

    def test_a_twin_gets_the_ancestor_suggested(self):
        twins = [
            ("Full buffers",),
            (SUBJECT, "int other;\n"),
            (f"Full buffers\n\nChange-Id: I{'5c' * 20}", "int other;\n"),
            (f"Full buffers\n\n(cherry picked from commit {self.bug})", "int other;\n"),
        ]
        self.fix("")
        for twin in twins:
            self.git("branch", "-f", "stable", self.born)
            named = self.backport(*twin)
            self.switch("main")
            self.git("commit", "-q", "--amend", "-m", f"fix\n\nFixes: {named}")
            self.assertEqual(self.found("--no-ranking"), [("no-ancestor", self.tag)], twin)


class Mistyped(Check):
    def test_a_damaged_hash_is_still_a_tag(self):
        self.fix("")
        for body, problems in [
            (f'{self.bug[:11]}g ("{SUBJECT}")', [("no-ancestor", self.tag)]),
            (f'0O{self.bug[2:8]} ("{SUBJECT}")', [("no-ancestor", self.tag)]),
            (f'0a1b ("{SUBJECT}")', [("no-ancestor", self.tag)]),
            (f"{self.bug[:11]}g", [("no-ancestor", None)]),
            (f'I{"5c" * 20} ("{SUBJECT}")', []),
            ('T1234567 ("the ring overflows")', []),
            ("dead code", []),
        ]:
            self.git("commit", "-q", "--amend", "-m", f"fix\n\nFixes: {body}")
            self.assertEqual(self.found("--no-ranking"), problems, body)


class Proposals(Check):
    def test_a_fix_without_a_tag_gets_one(self):
        self.fix("Fixes: #12")
        self.assertEqual(self.found(kind="proposals"), [])
        self.assertEqual(self.found("--propose", kind="proposals"), [("ranked", self.tag)])
        self.assertEqual(self.found("--propose", "--min-probability=1", kind="proposals"), [])
        done = self.bugborn("check", "--propose", f"{self.born}..")
        self.assertEqual(done.returncode, 0)
        self.assertIn("commits: 2, tags: 0, problems: 0, proposals: 1", done.stdout)

    def test_the_authors_word_goes_before_the_ranking(self):
        self.fix(f"A regression from {self.born[:8]}.")
        tag = f'Fixes: {self.born[:12]} ("ring: add the ring")'
        self.assertEqual(self.found("--propose", kind="proposals"), [("declared", tag)])

    def test_a_revert_needs_none(self):
        self.replay("revert", "--no-edit", self.bug)
        self.assertEqual(self.found("--propose", kind="proposals"), [])

    def test_a_tagged_merge_is_not_disputed(self):
        self.switch("stable")
        merge = self.merge("main")
        self.fix(f"Fixes: {merge}")
        self.assertEqual(self.found("--confidence=1"), [])


class Recipes(Check):
    def shell(self, script, **env):
        return subprocess.run(
            ["sh", "-c", script],
            cwd=self.repo,
            env=self.env | env,
            capture_output=True,
            text=True,
            check=False,
        )

    def install(self, hook, script):
        hook.write_text(script)
        hook.chmod(0o755)

    def test_annotations_hold_no_command_of_the_repository(self):
        self.git("update-ref", "refs/remotes/origin/main", self.bug)
        fix = self.fix(f'Fixes: {"f" * 12} ("{SUBJECT}")', subject="100%0A\r::warning::x")
        done = self.bugborn("check", "--propose", "--format=github", "origin/main..HEAD")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(
            done.stdout,
            f"::error title=bugborn on {fix[:12]} (no-ancestor)::the tag names {'f' * 12}, which is no "
            f"ancestor of this commit%0AIn: 100%250A\\x0d::warning::x%0A{self.tag}\n"
            "commits: 1, tags: 1, problems: 1\n",
        )

    def test_gitlab(self):
        self.fix(self.tag)
        command = re.search(r"- (bugborn check .*)", DOCS)[1]
        done = self.shell(command, CI_MERGE_REQUEST_DIFF_BASE_SHA=self.bug)
        self.assertEqual(done.stdout, "commits: 1, tags: 1, problems: 0\n")

    def test_a_message_is_checked_before_its_commit(self):
        command = re.search(r"entry: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
        self.install(self.repo / ".git/hooks/commit-msg", f'#!/bin/sh\n{command} "$1"\n')
        wrong = f'Fixes: {"f" * 12} ("{SUBJECT}")'
        done = self.shell('git commit --allow-empty -m fix -m "$BODY"', BODY=wrong)
        self.assertEqual(done.returncode, 1)
        self.assertIn(self.tag, done.stderr)
        self.git("config", "core.commentChar", ";")
        body = f"{self.tag}\n; {wrong}\n; {'-' * 24} >8 {'-' * 24}\n+{wrong}"
        done = self.shell('git commit --allow-empty -m fix -m "$BODY"', BODY=body)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.init("empty")
        self.assertEqual(self.bugborn("check", "--message-file=-", stdin="start\n").returncode, 0)

    def test_a_merge_may_name_what_it_brings(self):
        self.install(
            self.repo / ".git/hooks/commit-msg", '#!/bin/sh\nbugborn check --message-file "$1"\n'
        )
        self.switch("side", self.born)
        self.commit("side", {"side.c": "int side;\n"})
        self.switch("stable")
        done = self.shell('git merge --no-ff -m merge -m "$BODY" side main', BODY=self.tag)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.git("reset", "-q", "--hard", "HEAD^")
        done = self.shell('git merge --no-ff -m merge -m "$BODY" side', BODY=self.tag)
        self.assertIn("no-ancestor", done.stderr)

    def test_the_server_refuses_only_new_wrong_tags(self):
        self.commit(f"old\n\nFixes: {'e' * 12}", {})
        self.git("clone", "-q", "--bare", ".", "../server.git")
        script = re.search(r"#!/bin/sh\n# Refuse a push.*?(?=```)", DOCS, re.DOTALL)[0]
        self.install(self.home / "server.git/hooks/pre-receive", script)
        self.fix(self.tag)
        for refspec in "main:topic", ":topic", "main":
            done = self.shell(f"git push ../server.git {refspec}")
            self.assertEqual(done.returncode, 0, done.stderr)
        self.commit(f"new\n\nFixes: {'f' * 12}", {})
        done = self.shell("git push ../server.git main")
        self.assertEqual(done.returncode, 1)
        self.assertIn("commits: 1, tags: 1, problems: 1", done.stderr)


if __name__ == "__main__":
    unittest.main()
