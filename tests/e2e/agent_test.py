#!/usr/bin/env python3
"""The agent's conversation. What each tool shows is in mcp_test.py."""

from __future__ import annotations

import unittest
from typing import Any

from scripted import TRANSPORTS, Raw, Request, Scripted


def act(tool: str, **arguments: Any) -> dict[str, Any]:
    return {"thought": "Let me see.", "action": {"tool": tool, **arguments}}


def answer_with(commit: str) -> dict[str, Any]:
    return act("answer", commit=commit, account="It let the index reach the size.")


class Agent(Scripted):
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
        self.assertIn("is a vulnerability", request.text)
        for candidate in ranking:
            self.assertIn(candidate["commit"][:12], request.quoted("candidates"))
        self.assertIn(ranking[0]["evidence"][0]["text"], request.quoted("candidates"))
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
            self.assertFalse(any("probability" in candidate for candidate in answer["candidates"]))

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
