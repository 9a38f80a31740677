#!/usr/bin/env python3
"""`bugborn affected` clears nothing on a guess: probabilities, evidence, and fixes of every form."""

from __future__ import annotations

import json
import unittest
from typing import Any

from releases import BUG, CLEAR, FIX, GUARD, SUBJECT, Releases

STEPS = [f"\tstage_{name}(out, in, len);\n" for name in ("read", "check", "decode", "store")]


def stages(steps: list[str]) -> dict[str, str]:
    return {
        "stages.c": "void run(char *out, const char *in, int len)\n{\n" + "".join(steps) + "}\n"
    }


def tag_of(result: Any, name: str) -> Any:
    return next(tag for tag in result["tags"] if tag["name"] == name)


def codes_of(result: Any) -> list[str]:
    return [warning["code"] for warning in result["warnings"]]


class Probabilities(Releases):
    """Four releases add a step each, and the fix changes all four: any may be the origin."""

    def setUp(self) -> None:
        super().setUp()
        for count in range(1, 5):
            self.commit(f"add stage {count}", stages(STEPS[:count]))
            self.git("tag", f"v3.{count}")
        self.fix = self.commit(SUBJECT, stages([s.replace("len)", "len - 1)") for s in STEPS]))
        self.git("tag", "v4.0")

    def test_every_candidate_counts(self) -> None:
        result = self.ask("--vulnerability", self.fix)
        *chances, fixed = [tag["probability"] for tag in result["tags"]]
        self.assertEqual((chances, fixed), (sorted(chances), 0))
        self.assertGreater(chances[-1], 0.95)
        self.assertGreater(chances[0], 0, "the bug's commit may be no candidate")
        uncleared = set(result["affected"] + result["possibly_affected"])
        self.assertLessEqual({"v3.1", "v3.2", "v3.3", "v3.4"}, uncleared)
        self.assertEqual(self.ask("--vulnerability", "--top=1", self.fix)["tags"], result["tags"])

    def test_the_risk_moves_the_line(self) -> None:
        wary, bold = self.ask("--risk=0", self.fix), self.ask("--risk=1", self.fix)
        self.assertEqual(len(wary["affected"] + wary["possibly_affected"]), 6)
        self.assertEqual((bold["affected"], bold["possibly_affected"]), (wary["affected"], []))
        self.assertIn("risk", self.bugborn("affected", "--risk=5", self.fix).stderr)

    def test_without_a_risk_the_ranking_clears_nothing(self) -> None:
        result = self.ask(self.fix)
        cleared = [tag["name"] for tag in result["tags"] if tag["outcome"] == "cleared"]
        self.assertEqual((cleared, result["risk"]), (["v4.0"], None))

    def test_the_last_line_settles_the_open_tags(self) -> None:
        result = self.ask(self.fix)
        [asked] = result["to_read"]
        self.assertEqual(
            asked["tags_with"] + asked["tags_without"], len(result["possibly_affected"])
        )
        text = self.bugborn("affected", self.fix).stdout
        self.assertIn(f"\nwas the flaw absent before {asked['commit'][:12]}?\n", text)
        self.assertNotIn("take care", text)
        settled = self.ask(*text.splitlines()[-1].split()[2:])
        self.assertEqual(len(settled["possibly_affected"]), asked["tags_with"])
        record = self.bugborn("affected", "--format=osv", self.fix)
        self.assertIn(text[text.index("was the flaw") :], record.stderr)

    def test_a_given_origin_leaves_nothing_possible(self) -> None:
        self.assertEqual(self.expect(self.fix, "v3.3 v3.4", "v3.3")["possibly_affected"], [])

    def test_a_method_without_probabilities_clears_only_what_is_fixed(self) -> None:
        result = self.ask("--method=r", self.fix)
        self.assertEqual(result["possibly_affected"], ["v1.0", "v2.0", "v3.1", "v3.2", "v3.3"])
        self.assertEqual(codes_of(self.ask("--method=r", "--risk=0.5", self.fix)), ["cannot-clear"])

    def test_what_is_known_to_be_good_is_cleared(self) -> None:
        result = self.ask("--good=v3.2", "--risk=0", self.fix)
        self.assertEqual({*result["affected"], *result["possibly_affected"]}, {"v3.3", "v3.4"})
        self.assertEqual(tag_of(result, "v3.1")["reason"], "lacks-bug")

    def test_good_against_the_given_origin(self) -> None:
        result = self.ask("--good=v3.4", "--introduced=v3.4", self.fix)
        self.assertEqual((result["affected"], codes_of(result)), (["v3.4"], ["contradiction"]))


class Guards(Releases):
    """The fix corrects a check. Releases from before the check are the most vulnerable."""

    def expect_caution(self, message: str, words: str) -> None:
        check = self.change(message, GUARD)
        self.release("v2.1")
        fix = self.change(SUBJECT, ("len > packet", "len >= packet"))
        result = self.ask(fix)
        self.assertEqual(
            (result["inducing"], result["possibly_affected"]), ([check], ["v1.0", "v2.0"])
        )
        self.assertIn(words, self.bugborn("affected", fix).stdout)

    def test_the_commit_only_adds_a_check(self) -> None:
        self.expect_caution("packet: mind the capacity", "only adds a check")

    def test_the_commit_is_a_fix(self) -> None:
        self.expect_caution("packet: fix an overflow", "is itself a fix")


class Evidence(Releases):
    """The user names a commit that is too late."""

    def setUp(self) -> None:
        super().setUp()
        self.late = self.change("packet: forget the data", CLEAR)

    def expect_doubt(self, fix: str, reason: str, tags: str) -> None:
        result = self.ask("--introduced", self.late, fix)
        self.assertEqual(result["possibly_affected"], tags.split())
        self.assertEqual(tag_of(result, "v2.0")["reason"], reason)
        self.assertEqual(codes_of(result), ["contradiction"])

    def test_the_very_code(self) -> None:
        self.expect_doubt(self.change(SUBJECT, FIX), "has-code", "v2.0")

    def test_a_declared_cause(self) -> None:
        fix = self.change(f"{SUBJECT}\n\nFixes: {self.bug[:12]}", ("= NULL", "= EMPTY"))
        self.expect_doubt(fix, "has-declared-cause", "v2.0")

    def test_the_spot_where_a_check_is_missing(self) -> None:
        self.expect_doubt(self.change(SUBJECT, GUARD), "has-code", "v1.0 v2.0")

    def test_a_backport(self) -> None:
        fix = self.change(SUBJECT, ("= NULL", "= EMPTY"))
        self.switch("stable")
        self.release("v2.1")
        self.change(f"backport\n\ncommit {fix} upstream.", ("(packet->data);", "(take(packet));"))
        self.release("v2.2")
        result = self.ask("--introduced", self.late, fix)
        self.assertEqual(tag_of(result, "v2.1")["reason"], "fix-backported")
        self.assertEqual(tag_of(result, "v2.2")["outcome"], "cleared")


class Relapses(Releases):
    """The fix has two places, and is in v3.0."""

    CHECK = GUARD[0], GUARD[1].replace("(len >", "(len < 0 || len >")

    def setUp(self) -> None:
        super().setUp()
        self.faulty = (self.repo / "packet.c").read_text()
        self.fix = self.change(SUBJECT, self.CHECK, CLEAR)
        self.release("v3.0")

    def expect_open(self, reason: str, *tags: str) -> None:
        result = self.ask("--introduced", self.bug, self.fix)
        found = [(name, tag_of(result, name)["reason"]) for name in result["possibly_affected"]]
        self.assertEqual(found, [("v1.0", "has-code")] + [(name, reason) for name in tags])
        done = self.bugborn("affected", "--format=osv", "--introduced", self.bug, self.fix)
        self.assertEqual(
            json.loads(done.stdout)["affected"][0]["versions"], ["v1.0", "v2.0", *tags]
        )

    def test_an_import_brings_the_old_code_back(self) -> None:
        self.commit("sync with the vendor", {"packet.c": self.faulty + "int extra;\n"})
        self.release("v4.0")
        self.change("mend it again", self.CHECK, CLEAR)
        self.release("v5.0")
        self.expect_open("fix-lost", "v4.0")

    def test_one_place_is_taken_back(self) -> None:
        self.change("speed up reading", self.CHECK[::-1])
        self.release("v4.0")
        self.expect_open("fix-lost", "v4.0")

    def test_the_file_is_deleted_and_restored(self) -> None:
        self.git("rm", "--quiet", "packet.c")
        self.release("v4.0")
        self.commit("bring packets back", {"packet.c": self.faulty})
        self.release("v5.0")
        self.expect_open("fix-lost", "v5.0")

    def test_later_work_on_the_fix_is_no_relapse(self) -> None:
        self.change("len is unsigned now", ("len < 0 || ", ""))
        self.release("v4.0")
        self.expect_open("")

    def test_the_check_is_switched_off(self) -> None:
        self.change(
            "disable", ("\tif (len < 0", "#if 0\n\tif (len < 0"), ("LONG);\n", "LONG);\n#endif\n")
        )
        self.release("v4.0")
        self.expect_open("fix-lost", "v4.0")

    def test_the_check_may_be_made_earlier_but_not_later_or_elsewhere(self) -> None:
        check = self.CHECK[1].removeprefix(GUARD[0])
        for tag, line, outcome in (
            ("v4.0", "\tpacket_lock(packet);\n", "cleared"),
            ("v4.1", "\tpacket_unlock(packet);\n", "possibly-affected"),
            ("v4.2", "\ttrace_output(packet->peer);\n", "possibly-affected"),
        ):
            self.switch(f"moved-{tag}", "v3.0")
            self.change("move the check", self.CHECK[::-1], (line, check + line))
            self.release(tag)
            self.assertEqual(tag_of(self.ask(self.fix), tag)["outcome"], outcome, tag)

    def test_a_removed_call_comes_back_two_lines_lower(self) -> None:
        call = "\tnotify_peer(packet->peer);\n"
        fix = self.change("notify once", (call, ""))
        self.change("notify", ("\tforget_packet", call + "\tforget_packet"))
        self.release("v4.0")
        self.assertEqual(tag_of(self.ask(fix), "v4.0")["reason"], "fix-lost")

    def test_a_fix_of_a_mode_is_reverted(self) -> None:
        (self.repo / "packet.c").chmod(0o755)
        fix = self.commit("mend the mode", {})
        self.release("v3.1")
        self.replay("revert", "--no-edit", fix)
        self.release("v4.0")
        result = self.ask("--introduced", self.bug, fix)
        self.assertEqual([tag["outcome"] for tag in result["tags"][-2:]], ["cleared", "affected"])

    def test_a_submodule_is_a_place(self) -> None:
        def pin(digit: str, *changes: tuple[str, str]) -> str:
            (self.repo / "zip").mkdir(exist_ok=True)
            self.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},zip")
            return self.change("pin", *changes)

        pin("1")
        fix = pin("2", ("= NULL", "= EMPTY"))
        self.release("v4.0")
        pin("1")
        self.release("v4.1")
        self.assertEqual(
            [tag["reason"] for tag in self.ask(fix)["tags"][-2:]], ["fixed", "fix-lost"]
        )

    def test_a_function_that_the_fix_appended_may_be_edited(self) -> None:
        helper = "int packet_fits(const struct packet *p, int len)\n{\n\treturn len < p->size;\n}\n"
        fix = self.commit(
            "add a check", {"packet.c": (self.repo / "packet.c").read_text() + helper}
        )
        self.change("rename", ("packet_fits", "packet_has_room"))
        self.release("v4.0")
        self.assertEqual(tag_of(self.ask("--introduced", self.bug, fix), "v4.0")["reason"], "fixed")

    def test_a_backport_leaves_a_clause_out(self) -> None:
        self.switch("stable")
        self.change(SUBJECT, GUARD, CLEAR)
        self.release("v2.1")
        self.expect_open("code-differs", "v2.1")


class FormsOfTheFix(Releases):
    def pick_one_by_one(self, *commits: str) -> None:
        self.switch("stable")
        for number, commit in enumerate(commits, 1):
            self.replay("cherry-pick", "-x", commit)
            self.release(f"v2.{number}")

    def test_a_range_needs_all_its_commits(self) -> None:
        first, second = self.change("first", FIX), self.change("second", CLEAR)
        self.release("v3.0")
        self.pick_one_by_one(second, first)
        self.switch("squashed", "v2.0")
        self.change("both", FIX, CLEAR)
        self.release("v2.0.1")
        self.expect(f"v2.0..{second}", "v2.0 v2.1?")

    def test_a_merge_needs_all_its_commits(self) -> None:
        self.switch("topic", "main")
        large, small = self.change("large", GUARD, CLEAR), self.change("small", FIX)
        self.switch("main")
        merge = self.merge("topic")
        self.pick_one_by_one(large, small)
        self.expect(merge, "v2.0 v2.1")

    def test_a_patch_is_found_where_it_was_applied(self) -> None:
        self.switch("stable")
        self.change(SUBJECT, FIX)
        self.release("v2.1")
        mail = self.home / "fix.mbox"
        mail.write_text(self.git("format-patch", "--stdout", "-1", "HEAD~") + "\n")
        self.switch("main")
        result = self.ask("--introduced", self.bug, f"--patch={mail}")
        self.assertEqual((result["affected"], result["affected_branches"]), (["v2.0"], ["main"]))
        self.assertEqual(tag_of(result, "v2.1")["reason"], "fixed")

    def test_a_part_that_changes_no_code_is_not_needed(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.write({"NEWS": "Linted.\n"})
        lint = self.change("lint", ("forget_packet(packet);", "forget_packet(packet); // nolint"))
        self.pick_one_by_one(fix)
        self.assertEqual(codes_of(self.expect([fix, lint], "v2.0")), ["part-not-required"])

    def test_a_source_file_named_like_a_change_log_is_needed(self) -> None:
        path, code = "app/history.rb", "def show(id)\n  render Entry.find(id)\nend\n"
        self.commit("add the history", {path: code})
        self.git("branch", "-f", "stable")
        self.write({path: code.replace("Entry", "current_user.entries")})
        fix = self.change(SUBJECT, GUARD)
        self.switch("stable")
        self.change("half of it", GUARD)
        self.release("v2.1")
        self.assertIn("v2.1", self.ask("--introduced", self.bug, fix)["affected"])

    def test_prose_is_no_note(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.switch("stable")
        self.commit(f"wait\n\nWe leave out the change that is\nupstream commit {fix}.", {"x": "x"})
        self.release("v2.1")
        self.expect(fix, "v2.0 v2.1")

    def test_a_line_that_is_toggled(self) -> None:
        fix = self.change(SUBJECT, FIX)
        for number, change in enumerate([BUG, FIX] * 2, 1):
            self.change("toggle", change)
            self.git("tag", f"v3.{number}")
        self.assertEqual(
            self.ask("--introduced", self.bug, fix)["affected"], ["v2.0", "v3.1", "v3.3"]
        )


if __name__ == "__main__":
    unittest.main()
