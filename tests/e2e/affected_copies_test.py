#!/usr/bin/env python3
"""Which commits `bugborn affected` takes for copies of a fix or a bug, and which it does not."""

from __future__ import annotations

import unittest

from releases import BUG, CLEAR, FIX, GUARD, PACKET, SUBJECT, Change, Releases

OTHER_FIX = "\tpacket_lock(packet);\n", "\tlen = clamp_length(len) - 1;\n\tpacket_lock(packet);\n"
LOGGING = "\tforget_packet(packet);\n", '\tlog_event("closed");\n\tforget_packet(packet);\n'


class Backports(Releases):
    def fix_main(self, *changes: Change, message: str = SUBJECT) -> None:
        self.fix = self.change(message, *changes)
        self.switch("stable")

    def expect_copy(self, how: str) -> None:
        """Release what is on stable, whose last commit must be a copy of the fix."""
        copy = self.git("rev-parse", "HEAD")
        self.release("v2.1")
        result = self.expect(self.fix, "v2.0")
        self.expect_reason(result, "v2.1", "fixed", copy, how)
        self.assertEqual([found["commit"] for found in result["copies"]], [copy])
        self.assertEqual(result["affected_branches"], [])

    def expect_no_copy(self, doubt: str = "") -> None:
        self.release("v2.1")
        self.assertEqual(self.expect(self.fix, f"v2.0 v2.1{doubt}")["copies"], [])

    def note(self, subject: str = "backport") -> str:
        return f"{subject}\n\n(cherry picked from commit {self.fix})"

    def expect_incomplete(self, reason: str = "fix-incomplete") -> None:
        claim = self.git("rev-parse", "HEAD")
        self.release("v2.1")
        result = self.expect(self.fix, "v2.0 v2.1?")
        self.expect_reason(result, "v2.1", reason, claim, "note")
        self.assertEqual([copy["doubtful"] for copy in result["copies"]], [True])


class Copies(Backports):
    def test_cherry_pick(self) -> None:
        self.fix_main(FIX)
        self.replay("cherry-pick", self.fix)
        self.expect_copy("patch-id")

    def test_a_string_hides_no_part_of_the_fix(self) -> None:
        self.change("add a route", ('#include "packet.h"', 'char *route = "GET /*";'))
        self.commit("add totals", {"total.c": "int total = sum(in, 100);\n"})
        self.git("branch", "-f", "stable")
        part = {"total.c": "int total = sum(in, count_of(in));\n"}
        whole = part | {"packet.c": (self.repo / "packet.c").read_text().replace(*FIX)}
        self.fix = self.commit(SUBJECT, whole)
        self.switch("stable")
        self.commit("use the count", part)
        self.release("v2.1")
        self.assertEqual(self.ask("--introduced", self.bug, self.fix)["affected"], ["v2.0", "v2.1"])

    def test_cherry_pick_with_a_note(self) -> None:
        self.fix_main(FIX)
        self.replay("cherry-pick", "-x", self.fix)
        self.expect_copy("note")

    def test_note_on_a_change_in_another_file(self) -> None:
        self.fix_main(FIX)
        self.commit(f"check early\n\ncommit {self.fix} upstream.", {"early.c": "check(len);\n"})
        self.expect_incomplete()

    def test_change_id(self) -> None:
        trailer = "\n\nChange-Id: I" + "0123456789" * 4
        self.fix_main(FIX, message=SUBJECT + trailer)
        self.change("something else" + trailer, FIX)
        self.expect_copy("note")

    def test_reworded_and_reindented(self) -> None:
        self.fix_main(GUARD)
        self.change("use spaces", ("\t", "    "))
        self.change("hardening", (GUARD[0].replace("\t", "    "), GUARD[1].replace("\t", "    ")))
        self.expect_copy("patch-id")

    def test_rewrapped_and_commented(self) -> None:
        self.fix_main(GUARD)
        self.change("hardening", GUARD, ("(packet, TOO", "(packet, /* not ours */\n\t\t\tTOO"))
        self.expect_copy("content")

    def test_edited_for_other_names(self) -> None:
        self.fix_main(FIX)
        self.change("rename", ("len", "size"))
        self.change(self.note(), (FIX[0].replace("len", "size"), FIX[1].replace("len", "size")))
        self.expect_copy("note")

    def test_an_adapted_copy_is_lost_again(self) -> None:
        self.fix_main(FIX)
        own = BUG[1], "in + i <= end; i++)\n\t\tpacket"
        mended = own[1], "in + i != end; i++)\n\t\tpacket"
        self.change("use pointers", own)
        self.change(self.note(), mended)
        self.release("v2.1")
        self.change("tidy", mended[::-1])
        self.release("v2.2")
        self.expect(self.fix, "v2.0 v2.2?")

    def test_a_subject_excuses_no_other_code_but_a_note_does(self) -> None:
        self.fix_main(GUARD)
        self.change(f"[2.0] {SUBJECT}", GUARD, ("packet_fail(packet, TOO_LONG)", "-TOO_LONG"))
        self.expect_no_copy("?")
        self.git("tag", "-d", "v2.1")
        self.git("reset", "-q", "--hard", "HEAD~")
        self.replay("commit", "-q", "--amend", "-m", self.note())
        self.expect_copy("note")

    def test_a_note_excuses_no_lost_condition(self) -> None:
        self.fix_main((GUARD[0], GUARD[1].replace("(len >", "(len < 0 || len >")))
        self.change(self.note(), GUARD)
        self.expect_incomplete("fix-weakened")

    def test_a_note_excuses_no_place_that_its_commit_left_alone(self) -> None:
        self.fix_main(FIX, CLEAR)
        self.change("use pointers", (BUG[1], "in + i <= end; i++)\n\t\tpacket"))
        self.change(self.note(), CLEAR)
        self.expect_incomplete()

    def test_the_same_long_message_excuses_no_other_code(self) -> None:
        message = (
            f"{SUBJECT}\n\nA remote peer can announce any length, after which one stray byte "
            "behind its buffer gets copied into our checksum and later sent back over the wire."
        )
        self.fix_main(FIX, message=message)
        self.change(message, ("i <= len; i++)\n\t\tpacket", "in + i != end; i++)\n\t\tpacket"))
        self.expect_no_copy("?")

    def test_squashed(self) -> None:
        self.fix_main(FIX)
        self.change("fixes for 2.1", LOGGING, FIX, CLEAR, GUARD)
        self.expect_copy("content")

    def test_split_in_two(self) -> None:
        self.fix_main(GUARD, CLEAR)
        self.change("first half", GUARD)
        self.release("v2.0.1")
        copy = self.change("second half", CLEAR)
        self.release("v2.1")
        self.expect_reason(self.expect(self.fix, "v2.0 v2.0.1"), "v2.1", "fixed", copy, "content")

    def test_without_its_tests_and_news(self) -> None:
        (self.repo / "NEWS").write_text("A fix.\n")
        self.commit("wip", {"tests/long.c": "check(packet_read(p, in, 4) == 4);\n"})
        self.change(SUBJECT, FIX)
        self.git("reset", "-q", "--soft", "HEAD~2")
        self.fix_main()
        self.change("backport", FIX)
        self.expect_copy("patch-id")

    def test_under_the_older_name(self) -> None:
        self.git("mv", "packet.c", "frame.c")
        self.commit("rename", {})
        self.fix = self.change(SUBJECT, FIX, path="frame.c")
        self.switch("stable")
        self.change("backport", FIX)
        self.expect_copy("patch-id")

    def test_under_a_later_name(self) -> None:
        self.fix_main(FIX)
        self.git("mv", "packet.c", "frame.c")
        self.commit("rename", {})
        self.change("backport", FIX, path="frame.c")
        self.expect_copy("patch-id")

    def test_in_the_file_that_the_code_was_moved_from(self) -> None:
        content = (self.repo / "packet.c").read_text()
        cut = content.index("int packet_write")
        self.commit("split", {"read.c": content[:cut], "packet.c": content[cut:]})
        self.fix = self.change(SUBJECT, FIX, path="read.c")
        self.switch("stable")
        self.change("backport", FIX)
        self.expect_copy("patch-id")

    def test_fix_of_whitespace_alone(self) -> None:
        code = "def close(peer):\n    if peer.open:\n        notify(peer)\n        forget(peer)\n"
        self.commit("add a client", {"client.py": code})
        self.git("branch", "-f", "stable")
        indent = "        forget", "    forget"
        self.fix = self.change(SUBJECT, indent, path="client.py")
        self.switch("stable")
        self.commit("log", {"client.py": "import log\n\n" + code})
        self.git("tag", "v2.0.1")
        self.change("backport", indent, path="client.py")
        self.release("v2.1")
        self.expect(self.fix, "v2.0 v2.0.1")

    def test_fix_of_a_binary_file(self) -> None:
        self.fix = self.commit(SUBJECT, {"table.bin": b"\0\1"})
        self.switch("stable")
        self.commit("backport", {"table.bin": b"\0\1"})
        self.expect_copy("patch-id")

    def test_given_a_backport_its_source_and_siblings_count(self) -> None:
        self.fix_main(OTHER_FIX)
        note = f"\n\n[ Upstream commit {self.fix} ]"
        given = self.change("backport" + note, FIX)
        self.switch("other", "v2.0")
        self.change("another" + note, GUARD)
        self.assertEqual(self.expect(given, "v2.0")["affected_branches"], [])


class LookAlikes(Backports):
    def test_same_subject(self) -> None:
        self.fix_main(FIX)
        self.commit(SUBJECT, {"other.c": "int other;\n"})
        self.expect_no_copy()

    def test_same_subject_in_the_same_file(self) -> None:
        self.fix_main(FIX)
        self.change(SUBJECT, LOGGING)
        self.expect_no_copy()

    def test_same_patch_in_another_function(self) -> None:
        self.fix_main(FIX)
        self.change("write less", ("i <= len; i++)\n\t\tout", "i < len; i++)\n\t\tout"))
        self.expect_no_copy()

    def test_same_line_removed_just_below(self) -> None:
        twice = "\tflush(packet);\n\tforget_packet(packet);\n\tflush(packet);\n"
        self.change("flush", ("\tforget_packet(packet);\n", twice))
        self.git("branch", "-f", "stable")
        self.fix_main(("\tflush(packet);\n\tforget", "\tforget"))
        self.change("tidy", ("forget_packet(packet);\n\tflush(packet);", "forget_packet(packet);"))
        self.expect_no_copy()

    def test_a_line_added_where_the_fix_removes_one_that_never_came(self) -> None:
        self.change("log", LOGGING)
        self.fix_main(LOGGING[::-1])
        self.change("clear", CLEAR)
        self.expect_no_copy()

    def test_same_patch_in_a_twin_file(self) -> None:
        self.commit("add a twin", {"twin.c": PACKET.replace(*BUG)})
        self.git("branch", "-f", "stable")
        self.fix_main(FIX)
        self.change(SUBJECT, FIX, path="twin.c")
        self.expect_no_copy()

    def test_another_check_at_the_same_place(self) -> None:
        self.fix_main(GUARD)
        self.change("be ready", GUARD, ("len > packet->capacity", "!in"), ("TOO_LONG", "NO_INPUT"))
        self.expect_no_copy("?")

    def test_half_of_it(self) -> None:
        self.fix_main(GUARD, CLEAR)
        self.change("backport", GUARD)
        self.expect_no_copy()

    def test_half_of_it_under_its_own_message_and_date(self) -> None:
        self.fix_main(GUARD, CLEAR)
        self.change("backport", GUARD)
        self.replay("commit", "-q", "--amend", "-C", self.fix)
        self.expect_no_copy()

    def test_a_mention_is_no_note(self) -> None:
        self.fix_main(FIX)
        self.change(f"log\n\nThis was not cherry picked from commit {self.fix}.", LOGGING)
        self.expect_no_copy()

    def test_the_mended_line_is_rewritten(self) -> None:
        self.fix_main(FIX)
        rewrite = self.change("go on", (BUG[1], "in + i != end; i++)\n\t\tpacket"))
        self.release("v2.1")
        self.expect_reason(
            self.expect(self.fix, "v2.0 v2.1?"), "v2.1", "code-differs", rewrite, None
        )

    def test_the_faulty_line_is_reworded(self) -> None:
        self.fix_main(FIX)
        self.change("go on", (BUG[1], "i <= len; ++i)\n\t\tpacket"))
        self.expect_no_copy()


class CopiesOfTheBug(Releases):
    def test_bug_and_fix_both_backported(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.switch("old", "v1.0")
        self.release("v1.1")
        copy = self.replay("cherry-pick", self.bug)
        self.release("v1.2")
        self.replay("cherry-pick", fix)
        self.release("v1.3")
        self.expect_reason(self.expect(fix, "v1.2 v2.0"), "v1.2", "has-bug", copy, "patch-id")

    def test_only_the_hunk_that_the_fix_goes_back_to_matters(self) -> None:
        self.switch("next", "v1.0")
        bug = self.change("three things", BUG, CLEAR, LOGGING)
        fix = self.change(SUBJECT, FIX)
        self.switch("old", "v1.0")
        self.change("the harmless things", CLEAR, LOGGING)
        self.release("v1.1")
        self.change("the other", BUG)
        self.release("v1.2")
        self.expect(fix, "v1.2 v2.0", bug)

    def test_new_code_backported_with_the_fix_folded_in(self) -> None:
        self.switch("next", "v1.0")
        self.commit("start again", {"packet.c": None})
        self.git("branch", "old")
        bug = self.commit("add frames", {"frame.c": PACKET.replace(*BUG)})
        self.git("tag", "v3.0")
        fix = self.change(SUBJECT, FIX, path="frame.c")
        self.switch("old")
        self.commit(f"add frames\n\n(cherry picked from commit {bug})", {"frame.c": PACKET})
        self.release("v1.1")
        self.expect(fix, "v3.0", bug)


if __name__ == "__main__":
    unittest.main()
