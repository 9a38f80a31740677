#!/usr/bin/env python3
"""`bugborn affected`: reverts, fixes in parts, refs, cut history, and what a person sees."""

from __future__ import annotations

import unittest

from releases import BUG, CLEAR, FIX, GUARD, SUBJECT, Releases


class Reverts(Releases):
    def test_fix_reverted_and_restored(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        self.release("v2.1")
        revert = self.replay("revert", "--no-edit", fix)
        self.release("v2.2")
        again = self.replay("revert", "--no-edit", revert)
        self.release("v2.3")
        for given in fix, again:
            result = self.expect(given, "v2.0 v2.2")
            grounds = (fix, "ancestry") if given == fix else (None, None)
            self.expect_reason(result, "v2.1", "fixed", *grounds)
        self.expect_reason(self.expect(fix, "v2.0 v2.2"), "v2.2", "fix-reverted", revert, "note")

    def test_backport_reverted_in_the_kernels_words(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        self.switch("stable")
        copy = self.replay("cherry-pick", fix)
        self.release("v2.1")
        note = f"This reverts commit {copy} which is\ncommit {fix} upstream."
        self.change(f"undo\n\n{note}", GUARD[::-1])
        self.release("v2.2")
        self.expect(fix, "v2.0 v2.2")

    def test_fix_reverted_without_a_word(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        self.change("go on", CLEAR)
        self.change("simplify", GUARD[::-1])
        self.release("v2.1")
        self.expect(fix, "v2.0 v2.1")

    def test_old_line_comes_back_amid_other_work(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.change("import the vendor's copy", BUG, CLEAR)
        self.release("v2.1")
        self.expect(fix, "v2.0 v2.1?")

    def test_a_check_that_is_taken_away_is_lost_but_a_stricter_one_is_not(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        (self.repo / "check.c").write_text(GUARD[1])
        self.change("check in the caller", GUARD[::-1])
        self.release("v2.1")
        self.switch("better", fix)
        self.change("be stricter", ("len > packet->capacity", "len >= packet->capacity"))
        self.release("v2.2")
        self.expect(fix, "v2.0 v2.1?")

    def test_revert_of_only_the_fixes_test(self) -> None:
        (self.repo / "tests").mkdir()
        (self.repo / "tests/long.c").write_text("check();\n")
        fix = self.change(SUBJECT, GUARD)
        self.commit(f"drop a test\n\nThis reverts commit {fix}.", {"tests/long.c": None})
        self.release("v2.1")
        self.expect(fix, "v2.0")

    def test_merge_reverted(self) -> None:
        self.switch("topic", "main")
        fix = self.change(SUBJECT, GUARD)
        self.commit("more", {"more.c": "int more;\n"})
        self.switch("main")
        merge = self.replay("merge", "-q", "--no-ff", "--no-edit", "topic")
        self.release("v2.1")
        self.replay("revert", "--no-edit", "-m1", merge)
        self.release("v2.2")
        self.expect(fix, "v2.0 v2.2?")
        self.expect(merge, "v2.0 v2.2")

    def test_merge_that_keeps_the_old_code(self) -> None:
        self.release("v3.0")
        self.switch("stable")
        fix = self.change(SUBJECT, GUARD)
        self.switch("main")
        merge = self.replay("merge", "-q", "--no-edit", "-s", "ours", "stable")
        self.release("v3.1")
        result = self.expect(fix, "v2.0 v3.0 v3.1?")
        self.expect_reason(result, "v3.1", "fix-lost", merge, "merge")

    def test_merging_an_old_topic_does_not_undo_a_revert_or_a_restoral(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        for undone, tag in (fix, "v2.1"), ("HEAD~2", "v2.2"):
            self.switch(f"topic-{tag}", "main")
            self.commit("topic", {f"{tag}.c": "int topic;\n"})
            self.switch("main")
            self.replay("revert", "--no-edit", undone)
            self.replay("merge", "-q", "--no-edit", f"topic-{tag}")
            self.release(tag)
        self.expect(fix, "v2.0 v2.1")

    def test_bug_reverted_on_a_branch(self) -> None:
        fix = self.change(SUBJECT, (BUG[1], "i != end_of(in); i++)\n\t\tpacket"))
        self.switch("stable")
        revert = self.replay("revert", "--no-edit", self.bug)
        self.release("v2.1")
        self.expect_reason(self.expect(fix, "v2.0"), "v2.1", "bug-reverted", revert, "note")

    def test_a_revert_of_the_bug_does_not_clear_code_that_the_fix_changes(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        self.switch("stable")
        self.replay("revert", "--no-edit", self.bug)
        self.release("v2.1")
        self.expect_reason(self.expect(fix, "v2.0 v2.1?"), "v2.1", "has-code", None, None)

    def test_bug_reverted_and_landed_again(self) -> None:
        self.replay("revert", "--no-edit", self.bug)
        self.release("v2.1")
        self.change("second try", BUG)
        self.release("v2.2")
        self.expect(self.change(SUBJECT, GUARD), "v2.0 v2.1? v2.2")

    def test_a_revert_that_the_fix_disproves(self) -> None:
        self.replay("revert", "--no-edit", self.bug)
        self.change("second try", ("i < len;", "i != len + 1;"))
        self.release("v2.1")
        self.expect(self.change(SUBJECT, GUARD), "v2.0 v2.1")


class SeveralCommits(Releases):
    def test_half_of_a_fix_is_no_fix(self) -> None:
        first = self.change("first", FIX)
        self.release("v2.1")
        second = self.change("second", CLEAR)
        self.release("v2.2")
        result = self.expect([first, second], "v2.0 v2.1")
        self.expect_reason(result, "v2.1", "fix-incomplete", self.bug, "ancestry")

    def test_parts_and_their_copies(self) -> None:
        first, second = self.change("first", GUARD), self.change("second", CLEAR)
        self.switch("stable")
        copy = self.replay("cherry-pick", first)
        self.release("v2.1")
        self.switch("other", "v2.0")
        both = self.change("both", GUARD, CLEAR)
        self.release("v2.2")
        for fixes in [first, second], [both, copy, second, first]:
            codes = [warning["code"] for warning in self.expect(fixes, "v2.0 v2.1")["warnings"]]
            self.assertEqual(codes, ["contradiction"], "v1.0 lacks both checks too")

    def test_parts_on_two_topics(self) -> None:
        first = self.change("first", GUARD)
        self.git("tag", "v2.1")
        self.switch("topic", "v2.0")
        second = self.change("second", CLEAR)
        self.replay("merge", "-q", "--no-edit", "main")
        self.release("v2.2")
        self.expect([first, second], "v2.0 v2.1")

    def test_unlike_fixes_for_two_branches(self) -> None:
        on_main = self.change("rework", GUARD)
        self.release("v3.0")
        self.switch("stable")
        on_stable = self.change("stopgap", FIX)
        self.release("v2.1")
        warnings = self.expect([on_main, on_stable], "v1.0? v2.0 v2.1? v3.0?")["warnings"]
        self.assertIn("separate-fixes", [warning["code"] for warning in warnings])

    def test_fixes_for_two_branches_of_one_place(self) -> None:
        on_main = self.change("rework", (BUG[1], "i != end_of(in); i++)\n\t\tpacket"))
        self.release("v3.0")
        self.switch("stable")
        on_stable = self.change("stopgap", FIX)
        self.release("v2.1")
        warnings = self.expect([on_main, on_stable], "v2.0")["warnings"]
        self.assertEqual([warning["code"] for warning in warnings], ["separate-fixes"])

    def test_any_introducing_commit_exposes(self) -> None:
        result = self.ask("--introduced", self.bug, "--introduced=v1.0", self.change("fix", GUARD))
        self.assertEqual(result["affected"], ["v1.0", "v2.0"])


class Refs(Releases):
    def test_tags_of_every_kind(self) -> None:
        self.git("switch", "-q", "--detach")
        self.commit("on no branch", {})
        self.git("tag", "-am", "annotated", "v2.1")
        self.git("-c", "advice.nestedTag=false", "tag", "-am", "nested", "v2.2", "v2.1")
        self.git("tag", "tree", "HEAD^{tree}")
        self.git("tag", "key", "HEAD:NEWS")
        self.switch("main")
        result = self.expect(self.change(SUBJECT, FIX), "v2.0 v2.1 v2.2")
        self.assertEqual((len(result["tags"]), result["warnings"]), (4, []))

    def test_remote_branches(self) -> None:
        fix = self.change(SUBJECT, FIX)
        for name, commit in ("stable", "v2.0"), ("main", "v2.0"), ("next", fix):
            self.git("update-ref", f"refs/remotes/origin/{name}", commit)
        self.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
        self.assertEqual(self.expect(fix, "v2.0")["affected_branches"], ["origin/main", "stable"])

    def test_the_cache_remembers_no_ref(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.switch("stable")
        self.replay("cherry-pick", "-x", fix)
        self.assertEqual(len(self.expect(fix, "v2.0")["copies"]), 1)
        self.git("reset", "-q", "--hard", "v2.0")
        warm = self.expect(fix, "v2.0")
        self.assertEqual(warm["copies"], [])
        self.assertEqual(warm, self.ask("--no-cache", "--introduced", self.bug, fix))

    def test_patterns(self) -> None:
        self.release("nightly-7")
        self.release("v3.0")
        self.change(SUBJECT, FIX)
        self.assertEqual(self.ask("--tags=v[12]*", "--tags=n*")["affected"], ["v2.0", "nightly-7"])
        self.assertEqual(self.ask("--tags=none")["warnings"][0]["code"], "no-tags")

    def test_staged_fix(self) -> None:
        path = self.repo / "packet.c"
        path.write_text(path.read_text().replace(*FIX))
        self.git("add", "-A")
        result = self.ask("--staged", "--method=r")
        self.assertEqual(result["affected_branches"], ["main", "stable"])

    def test_sha256(self) -> None:
        self.init("wide", "--object-format=sha256")
        self.make_ring()
        self.switch("stable", self.other)
        self.git("tag", "v1")
        self.replay("cherry-pick", "-x", self.fix)
        self.git("tag", "v2")
        self.assertEqual(self.expect(self.fix, "v1")["copies"][0]["how"], "note")


class Gaps(Releases):
    def clone(self, *options: str) -> None:
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", "--bare", *options, self.repo.as_uri(), str(self.home / "clone"))
        self.repo = self.home / "clone"

    def test_shallow(self) -> None:
        bug = self.change("guard", GUARD)
        self.switch("next", "main")
        self.commit("replace", {"packet.c": "int replaced;\n"})
        self.commit("go on", {})
        self.release("v3.0")
        self.switch("main")
        fix = self.change(SUBJECT, ("len > packet", "len >= packet"))
        self.clone("--depth=2", "--no-single-branch")
        result = self.ask("--introduced", bug, fix)
        tag = next(tag for tag in result["tags"] if tag["name"] == "v3.0")
        self.assertEqual((tag["outcome"], tag["reason"]), ("possibly-affected", "lacks-code"))
        self.assertIn("shallow", [warning["code"] for warning in result["warnings"]])

    def test_blobless(self) -> None:
        fix = self.change(SUBJECT, GUARD)
        self.switch("stable")
        self.replay("cherry-pick", "-x", fix)
        self.release("v2.1")
        self.clone("--filter=blob:none")
        result = self.ask("--introduced", self.bug, fix)
        self.assertNotIn("cleared", [tag["outcome"] for tag in result["tags"][:2]])
        codes = {warning["code"] for warning in result["warnings"]} - {"contradiction"}
        self.assertEqual(codes, {"missing-object"})

    def test_no_introducing_commit(self) -> None:
        self.commit("add a file", {"new.c": "int added;\n"})
        result = self.ask("--method=r", status=1)
        self.assertEqual((result["status"], result["affected"]), ("unknown", []))
        self.assertEqual([tag["reason"] for tag in result["tags"]], ["unknown"] * 2)
        text = self.bugborn("affected", "--method=r").stdout
        self.assertIn("2 of 2 tags are possibly affected", text)

    def test_swapped(self) -> None:
        result = self.ask("--introduced", self.change(SUBJECT, GUARD), self.bug)
        self.assertIn("not-ancestor", [warning["code"] for warning in result["warnings"]])

    def test_mistakes(self) -> None:
        for args, words in (
            ("--introduced nowhere", "'nowhere' names no commit"),
            ("--introduced HEAD HEAD", "cannot both introduce the bug and fix it"),
            ("--introduced v1.0 --method r", "no method chooses"),
            ("--staged HEAD", "in one way"),
            ("--id X-1", "--format osv"),
        ):
            done = self.bugborn("affected", "--format=json", *args.split())
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
            self.assertRegex(done.stdout, r'"status": "error".*"affected": \[\]')


class Text(Releases):
    def test_ranges_copies_and_runners_up(self) -> None:
        self.release("v2.9")
        self.git("branch", "-f", "stable")
        self.change("packet: free first", ("\tnotify_peer(packet->peer);", "\tfree(packet);"))
        self.release("v2.10-rc1")
        self.release("v2.10")
        self.git("tag", "before-the-fix")
        fix = self.change(SUBJECT, FIX, ("\tfree(packet);\n", ""))
        self.release("v2.11")
        self.switch("stable")
        self.release("v2.9.1")
        self.git("branch", "vendor")
        copy = self.change(f"backport\n\n(cherry picked from commit {fix})", GUARD)
        self.release("v2.9.2")
        done = self.bugborn("affected", "--introduced", self.bug, fix)
        self.assertEqual(
            done.stdout,
            f"""\
fix  {fix[:12]}  2020-09-21  {SUBJECT}
bug  {self.bug[:12]}  2020-09-15  packet: copy the terminator too

6 of 9 tags are affected
  v2.0 to v2.9.1      no fixed release
  v2.10-rc1 to v2.10  fixed in v2.11
  before-the-fix

1 of 9 tags is possibly affected
  v2.9.2  (has only a part of the fix)

1 of 3 branches is affected
  vendor

1 of 3 branches is possibly affected
  stable (has only a part of the fix)

copies of the fix
  note, in part  {copy[:12]}  2020-09-24  backport
""",
        )
        text = self.bugborn("affected", "--method=r", "-v", fix).stdout
        self.assertIn("copy the terminator too\n      adds 3 tags: v2.0 to v2.9.1\n", text)
        self.assertRegex(text, rf"\n  v2.11 +cleared +has the fix {fix[:12]}\n")
        self.assertEqual(
            self.ask("--method=r", fix)["alternatives"],
            [{"commit": self.bug, "added": ["v2.0", "v2.9", "v2.9.1"], "removed": []}],
        )

    def test_a_line_that_was_never_fixed(self) -> None:
        self.release("v3.0")
        fix = self.change(SUBJECT, FIX)
        self.release("v3.1")
        self.switch("stable")
        self.release("v2.0.1")
        self.assertEqual(
            self.expect(fix, "v2.0 v2.0.1 v3.0")["ranges"],
            [
                {"first": "v2.0", "last": "v2.0.1", "fixed": None},
                {"first": "v3.0", "last": "v3.0", "fixed": "v3.1"},
            ],
        )

    def test_a_release_that_was_never_merged_is_no_stable_branch(self) -> None:
        self.switch("stable")
        self.release("v2.1")
        self.switch("main")
        self.release("v2.2")
        fix = self.change(SUBJECT, FIX)
        self.release("v2.3")
        self.assertEqual(
            self.expect(fix, "v2.0 v2.1 v2.2")["ranges"],
            [{"first": "v2.0", "last": "v2.2", "fixed": "v2.3"}],
        )
        text = self.bugborn("affected", "--tags=v2.3", "--introduced", self.bug, fix).stdout
        self.assertIn("\n0 of 1 tag is affected\n", text)

    def test_names_are_escaped(self) -> None:
        self.git("tag", "v2.1\u202e\u009b")
        self.change("\x1b[31mred", FIX)
        text = self.bugborn("affected", "-v", "--introduced", self.bug).stdout
        self.assertIn("\\u202e", text)
        self.assertTrue(text.replace("\n", "").isprintable())


if __name__ == "__main__":
    unittest.main()
