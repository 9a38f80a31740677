#!/usr/bin/env python3
"""The agent's conversation. What each tool shows is in mcp_test.py."""

from __future__ import annotations

import re
import unittest
from typing import Any

from scripted import TRANSPORTS, Raw, Request, Scripted

from history import RING


def call(tool: str, **arguments: Any) -> dict[str, Any]:
    return {"tool": tool, **arguments}


def act(tool: str, **arguments: Any) -> dict[str, Any]:
    return {"thought": "Let me see.", "actions": [call(tool, **arguments)]}


def answer_with(commit: str, **more: Any) -> dict[str, Any]:
    return act("answer", commit=commit, account="It let the index reach the size.", **more)


def probabilities(answer: Any) -> dict[str, float]:
    return {candidate["commit"]: candidate["probability"] for candidate in answer["candidates"]}


class Case(Scripted):
    method = "agent"

    def setUp(self) -> None:
        super().setUp()
        self.make_ring()

    def model(self, *replies: Any) -> None:
        queue = list(replies)
        self.server.requests.clear()
        self.server.script = lambda request: queue.pop(0)

    def last_told(self) -> list[str]:
        return [request.turns[-1] for request in self.server.requests[1:]]

    def auto(self) -> Any:
        return self.find("--method", "auto", via=None)


class Briefing(Case):
    def briefing(self, *args: str) -> Request:
        self.model(answer_with(self.born))
        self.find("--llm-refresh", *args)
        return self.server.requests[0]

    def letter(self, request: Request, commit: str) -> str:
        [letter] = re.findall(f"^(.) = {commit[:12]} ", request.quoted("candidates"), re.MULTILINE)
        return str(letter)

    def entry(self, request: Request, commit: str) -> str:
        entries = re.split(r"^. = ", request.quoted("candidates"), flags=re.MULTILINE)
        return next(entry for entry in entries if entry.startswith(commit[:12]))

    def test_each_line_has_its_number_and_its_commits(self) -> None:
        request = self.briefing()
        rename, bug, born = (self.letter(request, c) for c in (self.rename, self.bug, self.born))
        diff = request.quoted("diff")
        self.assertIn(f"17 {rename}{bug}{born}|-\tfor (i = 0; i <= slots; i++)\n|+\tfor", diff)
        self.assertIn(f"22 {born}| \tyield();", diff)
        self.assertNotIn("ring_is_empty", diff)
        self.assertIn(f"  {born}: for (i = 0; i < size; i++)\n", request.quoted("earlier"))

    def test_a_candidate_comes_with_the_hunk_that_matters(self) -> None:
        self.git("reset", "-q", "--hard", self.born)
        table = "".join(f"int entry_{i};\n" for i in range(2000))
        bug = self.commit("all\n\nMuch at once.", {"a.c": table, "ring.c": RING.replace("<", "<=")})
        self.edit("fix", "ring.c", "<=", "<")
        entry = self.entry(self.briefing(), bug)
        self.assertIn("Much at once.\n", entry)
        self.assertIn("-\tfor (i = 0; i < size; i++)\n+\tfor (i = 0; i <= size; i++)\n", entry)
        self.assertIn("[and 2000 more lines; files changed: 2]", entry)

    def test_reverts_and_copies_are_marked(self) -> None:
        self.git("reset", "-q", "--hard", self.bug)
        revert = self.edit("back out", "ring.c", "<=", "<")
        again = self.edit("once more", "ring.c", "<", "<=")
        self.edit("fix", "ring.c", "i <= size", "i + 1 <= size")
        request = self.briefing()
        first, undone, last = (self.letter(request, c) for c in (self.bug, revert, again))
        self.assertIn(f"it repeats the change of {first}\n", self.entry(request, again))
        self.assertIn(f"it was reverted by {undone}\n", self.entry(request, self.bug))
        self.assertIn(f"it was repeated by {last}\n", self.entry(request, self.bug))

    def test_a_report_is_shown_without_the_cause_that_it_names(self) -> None:
        self.assertNotIn("<report>", self.briefing().text)
        (self.home / "report").write_text(f"It crashes.\n\nFixes: {self.bug}\n")
        self.assertEqual(self.briefing("--report", "../report").quoted("report"), "It crashes.\n")

    def test_the_convention_is_that_of_the_kind_of_bug(self) -> None:
        self.assertIn("Fixes: tag", str(self.briefing().body["messages"][0]))
        self.assertIn("an advisory", str(self.briefing("--vulnerability").body["messages"][0]))

    def test_what_the_fix_calls_and_names_is_looked_up(self) -> None:
        self.git("reset", "-q", "--hard", self.other)
        chip = self.commit("drive the rtl8125", {"chip.c": "int rtl8125;\n"})
        self.commit("add limits", {"ring.h": "#define RING_LAST(n) ((n) - 1)\n"})
        self.git("tag", "v1.0")
        self.edit("fix\n\nIt fails on rtl8125.", "ring.c", "<= slots", "<= RING_LAST(slots)")
        self.git("tag", "v1.1")
        request = self.briefing()
        self.assertIn("#define RING_LAST(n) ((n) - 1)", request.quoted("definitions"))
        self.assertIn(request.quoted("origins")[len("rtl8125: ") :][:1], self.letter(request, chip))
        self.assertRegex(self.entry(request, self.bug), r"\(\d+%, 5 days old\)")
        self.assertNotIn("v1.", request.text)
        self.assertIn("20, and 6 in one turn", request.text)

    def test_a_long_fix_does_not_crowd_out_the_candidates(self) -> None:
        def tables(step: int) -> dict[str, str]:
            rows = "".join(f"int row{number} = {number * step};\n" for number in range(900))
            return {f"table{number}.c": rows for number in range(6)}

        for step in 3, 5, 7:
            self.commit("mend the tables", tables(step))
        listed = self.briefing("--llm-context", "8000").quoted("candidates")
        for candidate in self.auto()["candidates"][:2]:
            self.assertIn(candidate["commit"][:12], listed)

    def test_a_long_test_does_not_crowd_out_the_code(self) -> None:
        self.git("reset", "-q", "--soft", self.other)
        self.commit("fix", {"a/tests/ring_test.c": "check(ring_sum(ring, 1));\n" * 2000})
        text = self.briefing().text
        self.assertLess(text.index("file ring.c"), text.index("file a/tests/ring_test.c"))
        self.assertLess(len(text), 8000)


class Probabilities(Case):
    def after(self, reply: Any, *args: str) -> dict[str, float]:
        self.model(reply)
        chances = probabilities(self.find("--llm-refresh", "--top", "0", *args))
        self.assertEqual(list(chances.values()), sorted(chances.values(), reverse=True))
        self.assertLessEqual(sum(chances.values()), 1.00001)
        return chances

    def test_the_model_s_claims_are_mixed_with_the_ranking(self) -> None:
        before = probabilities(self.auto())
        second = {"second_commit": self.other, "second_probability": 0.1}
        after = self.after(answer_with(self.born, probability=0.9, **second))
        claims = {self.born: 0.9, self.other: 0.1}
        for commit, chance in before.items():
            self.assertAlmostEqual(after[commit], 0.85 * claims.get(commit, 0) + 0.15 * chance, 4)
        self.assertEqual(self.after(answer_with(self.born, probability="90%", **second)), after)

    def test_a_vulnerability_keeps_more_doubt(self) -> None:
        sure = answer_with(self.born, probability=1)
        self.assertLess(self.after(sure, "--vulnerability")[self.born], self.after(sure)[self.born])

    def test_a_hesitant_pick_is_first_but_no_likelier_than_what_it_overrules(self) -> None:
        best = self.auto()["inducing"][0]
        after = self.after(answer_with(self.other, probability=0.05))
        self.assertEqual((next(iter(after)), after[self.other]), (self.other, after[best]))

    def test_claims_that_cannot_hold_are_mended(self) -> None:
        for second in self.born, self.bug, "abcdef0123456":
            reply = answer_with(
                self.born, probability=7000, second_commit=second, second_probability=1
            )
            self.assertLess(self.after(reply)[self.born], 1)

    def test_a_reply_of_one_action_and_no_probability_is_read(self) -> None:
        after = self.after({"action": call("answer", commit=self.born)})
        self.assertEqual(next(iter(after)), self.born)


class Crash(Case):
    def test_the_model_gets_the_report_and_the_suspects(self) -> None:
        self.model(answer_with(self.bug, probability=0.9))
        options = [*self.through("openai"), "--bad", self.other, "--report", "-"]
        report = "#0 0x4011 in ring_sum /build/ring.c:18"
        [answer] = self.printed(
            "suspect", "--method=agent", "--format=json", *options, stdin=report
        )
        self.assertEqual((answer["inducing"], answer["bad"]), ([self.bug], self.other))
        [request] = self.server.requests
        self.assertIn("ring_sum", request.quoted("report"))
        self.assertIn("i <= size", request.quoted("candidates"))
        self.assertNotIn("stop at the last slot", request.text)


class Conversation(Case):
    def test_several_calls_in_a_turn(self) -> None:
        calls = [call("grep", text="yield"), call("grep"), call("answer", commit=self.born)]
        many = [call("read_file", path="ring.c", line=n, end=n) for n in range(1, 9)]
        self.model({"actions": calls}, {"actions": many}, {"actions": []}, answer_with(self.bug))
        answer = self.find()
        few, too_many, none = self.last_told()
        self.assertRegex(few, "(?s)22: yield.*'text' is required")
        self.assertEqual((too_many.count("<result>"), "too many" in too_many), (6, True))
        self.assertIn("give your answer", none)
        self.assertEqual((answer["inducing"], len(answer["details"]["steps"])), ([self.bug], 8))

    def test_it_looks_and_answers_over_each_transport(self) -> None:
        for transport in TRANSPORTS:
            self.model(
                act("line_history", path="ring.c", line=17, commit="", page=0),
                act("show_commit", commit=self.bug[:12]),
                answer_with(self.bug[:7]),
            )
            answer = self.find(via=transport)
            history, commit = self.last_told()
            self.assertRegex(history, f"(?s){self.rename[:12]}.*{self.bug[:12]}.*{self.born[:12]}")
            self.assertIn("+\tfor (i = 0; i <= size; i++)", commit)
            self.assertEqual(answer["inducing"], [self.bug])
            self.assertEqual(answer["account"], "It let the index reach the size.")
            details = answer["details"]
            self.assertEqual((details["path"], details["usage"]["calls"]), ("agent", 3))
            self.assertEqual(
                details["steps"],
                [
                    {
                        "tool": "line_history",
                        "arguments": {"path": "ring.c", "line": 17},
                        "ok": True,
                    },
                    {"tool": "show_commit", "arguments": {"commit": self.bug[:12]}, "ok": True},
                ],
            )
            if transport == "anthropic":
                self.assertIn(
                    "cache_control", self.server.requests[-1].body["messages"][-1]["content"][0]
                )

    def test_it_starts_from_the_fix_and_the_ranking(self) -> None:
        ranking = self.auto()["candidates"]
        self.model(answer_with(self.born))
        answer = self.find("--top", "1", "--vulnerability")
        [request] = self.server.requests
        self.assertEqual(request.quoted("message"), "ring: stop at the last slot\n")
        self.assertIn("-\tfor (i = 0; i <= slots; i++)", request.quoted("diff"))
        for candidate in ranking:
            self.assertIn(candidate["commit"][:12], request.quoted("candidates"))
        self.assertEqual(self.commits(answer), [self.born])

    def test_its_choice_goes_first_and_need_not_be_a_candidate(self) -> None:
        self.git("reset", "-q", "--hard", self.other)
        elsewhere = self.commit("docs", {"README": "Pass the number of slots.\n"})
        self.edit("fix", "ring.c", "<=", "<")
        ranked = self.commits(self.auto())
        for choice in elsewhere, ranked[-1]:
            self.model(answer_with(choice))
            answer = self.find("--llm-refresh")
            self.assertEqual(self.commits(answer), [choice] + [c for c in ranked if c != choice])
            self.assertEqual(answer["details"]["picks"], [{"commit": choice, "probability": None}])

    def test_only_doubtful_fixes_are_escalated(self) -> None:
        auto = self.auto()
        sureness = auto["candidates"][0]["probability"]
        answer = self.find("--escalate-below", str(sureness - 0.001))
        self.assertEqual(answer["candidates"], auto["candidates"])
        self.assertEqual((answer["details"]["path"], self.server.requests), ("auto", []))

        self.model(answer_with(self.born))
        answer = self.find("--escalate-below", str(min(sureness + 0.001, 1)))
        self.assertEqual(answer["inducing"], [self.born])
        self.assertEqual(answer["details"]["auto"]["commit"], auto["inducing"][0])

    def test_a_failed_call_is_explained_to_the_model(self) -> None:
        later = self.commit("later", {})
        self.model(act("show_commit", commit=later), act("grep"), answer_with(self.bug))
        answer = self.find(self.fix)
        self.assertIn("names no commit before the fix", self.last_told()[0])
        self.assertIn("'text' is required", self.last_told()[1])
        self.assertEqual([step["ok"] for step in answer["details"]["steps"]], [False, False])
        self.assertNotIn(later, str(answer))

    def test_a_wrong_answer_gets_one_more_chance(self) -> None:
        for wrong in "abcdef0123456", self.fix, "", "^", "main":
            self.model(answer_with(wrong), answer_with(self.bug))
            self.assertEqual(self.find("--llm-refresh")["inducing"], [self.bug])
            self.assertIn("No commit before the fix", self.last_told()[0])
        self.model(answer_with(self.other), answer_with(self.bug))
        self.assertEqual(self.find("--exclude", self.other)["inducing"], [self.bug])
        self.assertIn("ruled out", self.last_told()[0])

    def test_without_an_answer_the_ranking_stands_and_says_so(self) -> None:
        auto = self.auto()
        for replies in [answer_with("abcdef0123456")] * 2, ["Hm.", act("rm", path="ring.c")]:
            self.model(*replies)
            answer = self.find("--llm-refresh")
            self.assertEqual(answer["candidates"], auto["candidates"])
            self.assertEqual(answer["details"]["path"], "fallback")
            self.assertIn("model-undecided", self.warnings(answer))
            self.assertNotIn("abcdef0", str(answer))

    def test_a_shallow_boundary_is_not_accused(self) -> None:
        self.git("clone", "-q", "--depth=3", f"file://{self.repo}", "../shallow")
        self.model(answer_with(self.rename), answer_with(self.other))
        self.assertEqual(self.find("-C", "../shallow")["inducing"], [self.other])
        self.assertIn("History is cut", self.last_told()[0])

    def test_a_bad_key_is_an_error_not_a_ranking(self) -> None:
        self.model(act("read_file"), Raw(401, "Who?"))
        self.assertEqual(self.find(status=2)["inducing"], [])

    def until_told_to_stop(self, request: Request, otherwise: Any) -> Any:
        if "No more tool calls" not in request.turns[-1]:
            return otherwise
        self.assertNotIn("grep", str(request.body["response_format"]))
        return answer_with(self.bug)

    def test_steps_run_out(self) -> None:
        self.server.script = lambda r: self.until_told_to_stop(
            r, act("grep", text=str(len(r.turns)))
        )
        self.assertEqual(len(self.find("--max-steps", "4")["details"]["steps"]), 4)

    def test_going_in_circles_is_cut_short(self) -> None:
        self.server.script = lambda r: self.until_told_to_stop(r, act("grep", text="ring"))
        self.assertEqual(len(self.find()["details"]["steps"]), 3)

    def test_a_long_conversation_fits_the_context(self) -> None:
        self.git("reset", "-q", "--hard", self.other)
        self.commit("table", {"table.c": "".join(f"int entry_{i};\n" for i in range(9000))})
        self.edit("fix", "ring.c", "<=", "<")
        self.server.script = lambda request: self.until_told_to_stop(
            request, act("read_file", path="table.c", page=len(self.server.requests))
        )
        answer = self.find("--llm-context", "4096", "--max-steps", "40")
        self.assertEqual((answer["inducing"], self.warnings(answer)), ([self.bug], ["limit"]))
        for request in self.server.requests:
            size = sum(len(message["content"]) for message in request.body["messages"])
            self.assertLess(size / 3 + request.body["max_tokens"], 4096)
            self.assertIn("<candidates>", request.turns[0])
        self.assertTrue(all("[more on page" in told for told in self.last_told()))
        self.find("--llm-context", "2048", status=2)


if __name__ == "__main__":
    unittest.main()
