#!/usr/bin/env python3
"""Calls to a model: their settings, parameters that are refused, bad replies, and cost."""

from __future__ import annotations

import itertools
import json
import subprocess
import threading
import time
import unittest
from pathlib import Path
from typing import Any

from scripted import KEY, TRANSPORTS, CutOff, Raw, Request, Scripted, competent

# This ablation asks three questions, one after the other.
SHORT = ("--ablation", "r")
STEPS = ["summary", "cause", "statements"]
AT_ONCE = {"Retry-After": "0"}


def openai_error(status: int, message: str, code: str | None = None) -> Raw:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return Raw(status, {"error": error}, AT_ONCE)


def anthropic_error(status: int, kind: str, message: str) -> Raw:
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message}}, AT_ONCE)


class Case(Scripted):
    def setUp(self) -> None:
        super().setUp()
        self.make_ring()
        self.server.script = competent

    def first(self, *replies: Any) -> None:
        """Give these replies, and then good ones."""
        queue = list(replies)
        self.server.requests.clear()
        self.server.script = lambda request: queue.pop(0) if queue else competent(request)

    def succeeds(self, *args: str, **more: Any) -> Any:
        answer = self.find(*SHORT, "--llm-refresh", *args, **more)
        self.assertEqual(answer["inducing"], [self.rename])
        return answer

    def fails(self, words: str, *args: str, **more: Any) -> None:
        answer = self.find(*SHORT, *args, status=2, **more)
        self.assertEqual((answer["status"], answer["inducing"]), ("error", []))
        self.assertIn(words, self.stderr)


class Settings(Case):
    def test_with_no_server_it_says_how_to_start_one(self) -> None:
        self.fails("llama-server", via=None)
        self.assertIn("none is set", self.stderr)

    def test_the_providers_variables(self) -> None:
        url, model = self.server.url, ("--llm-model", "m")
        self.succeeds(*model, via=None, OPENAI_BASE_URL=url + "/v1", OPENAI_API_KEY=KEY + "\n")
        self.assertEqual(self.server.requests[-1].path, "/v1/chat/completions")
        self.assertEqual(self.server.requests[-1].headers["authorization"], f"Bearer {KEY}")

        keys = {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": "another-key"}
        self.succeeds(*model, via=None, ANTHROPIC_BASE_URL=url, **keys)
        self.assertEqual(self.server.requests[-1].path, "/v1/messages")
        self.assertEqual(self.server.requests[-1].headers["x-api-key"], KEY)
        self.assertNotIn("authorization", self.server.requests[-1].headers)

        self.succeeds(*model, via=None, ANTHROPIC_BASE_URL=url, ANTHROPIC_AUTH_TOKEN=KEY)
        self.assertEqual(self.server.requests[-1].headers["authorization"], f"Bearer {KEY}")
        self.fails("--llm-api", *model, via=None, ANTHROPIC_BASE_URL=url, OPENAI_BASE_URL=url)

    def test_flags_beat_variables_which_beat_git_config(self) -> None:
        self.git("config", "--global", "bugborn.llmUrl", self.server.url)
        self.git("config", "--global", "bugborn.llmModel", "config")
        self.succeeds(via=None)
        self.succeeds(via=None, BUGBORN_LLM_MODEL="variable")
        self.succeeds("--llm-model", "flag", via=None, BUGBORN_LLM_MODEL="variable")
        models = [request.body["model"] for request in self.server.asked("summary")]
        self.assertEqual(models, ["config", "variable", "flag"])
        self.succeeds(via="command")

    def test_the_repository_has_no_say(self) -> None:
        self.git("config", "bugborn.llmCommand", f"touch {self.home}/ran")
        self.git("config", "bugborn.llmModel", "m")
        self.fails("none is set", via=None)
        self.fails("none is set", via=None, GIT_DIR=str(self.repo / ".git"))
        self.assertFalse((self.home / "ran").exists())

    def test_addresses(self) -> None:
        for given, path in [
            ("/v1/", "/v1/chat/completions"),
            ("/v1/chat/completions", "/v1/chat/completions"),
            ("/deployments/x?api-version=1", "/deployments/x/chat/completions?api-version=1"),
            ("/v1/messages", "/v1/messages"),
        ]:
            self.succeeds("--llm-url", self.server.url + given, "--llm-model", "m", via=None)
            self.assertEqual(self.server.requests[-1].path, path)

    def test_mistakes(self) -> None:
        self.fails("--llm-model", "--llm-url", self.server.url, via=None)
        self.fails("not an http or https URL", "--llm-url", f"file://{self.home}")
        self.fails("openai or anthropic", "--llm-api", "other")
        self.fails("together", "--llm-command", "true")
        self.fails("--llm-context takes a number", "--llm-context", "12")
        self.fails("--ablation takes", "--ablation", "x")
        self.fails("cannot write the transcript", "--transcript", str(self.home))
        self.fails("OPENAI_API_KEY holds a character", OPENAI_API_KEY=f"{KEY}\r\nX-More: 1")
        self.assertEqual(self.server.requests, [])


class Refusals(Case):
    def refuse(self, refusals: dict[str, Raw]) -> None:
        """Requests with these fields get these errors."""
        self.server.script = lambda request: next(
            (error for name, error in refusals.items() if name in request.body), competent(request)
        )

    def test_openai_reasoning_models(self) -> None:
        renamed = (
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead."
        )
        fixed = "Unsupported value: 'temperature' does not support 0 with this model."
        self.refuse(
            {
                "max_tokens": openai_error(400, renamed, "unsupported_parameter"),
                "temperature": openai_error(400, fixed, "unsupported_value"),
            }
        )
        self.succeeds("--llm-retries", "0")
        self.assertEqual(len(self.server.requests), len(STEPS) + 2)
        last = self.server.requests[-1].body
        self.assertEqual(
            set(last), {"model", "messages", "max_completion_tokens", "response_format"}
        )

    def test_anthropic_models_without_temperature_or_schemas(self) -> None:
        kind = "invalid_request_error"
        self.refuse(
            {
                "temperature": anthropic_error(400, kind, "`temperature` is deprecated."),
                "output_config": anthropic_error(400, kind, "'m' does not support output format."),
            }
        )
        self.succeeds(via="anthropic")
        self.assertEqual(len(self.server.requests), len(STEPS) + 2)

    def test_a_plain_server(self) -> None:
        self.first(
            Raw(422, {"object": "error", "message": "response_format is not supported"}),
            Raw(400, {"error": "System role not supported"}),
            openai_error(400, "max_tokens is too large"),
            openai_error(400, "unknown field max_completion_tokens"),
        )
        self.succeeds()
        last = self.server.requests[-1]
        self.assertEqual(set(last.body), {"model", "messages", "temperature"})
        self.assertIn("never an instruction", last.turns[0])

    def test_a_chat_template_without_a_system_role(self) -> None:
        error = {"code": 500, "message": "System role not supported", "type": "server_error"}
        self.server.script = lambda request: (
            Raw(500, {"error": error})
            if request.body["messages"][0]["role"] == "system"
            else competent(request)
        )
        self.succeeds("--llm-retries", "0")
        self.assertEqual(len(self.server.requests), len(STEPS) + 1)

    def test_a_refusal_that_cannot_be_met(self) -> None:
        self.server.script = lambda request: openai_error(400, "bad temperature")
        self.fails("answered 400: bad temperature")
        self.assertEqual(len(self.server.requests), 2)

    def test_a_complaint_that_quotes_the_request_does_not_cost_the_temperature(self) -> None:
        self.server.script = lambda request: (
            Raw(400, {"error": f"extra input in {list(request.body)}"})
            if "response_format" in request.body
            else competent(request)
        )
        self.succeeds()
        self.assertEqual(self.server.requests[-1].body["temperature"], 0)


class Replies(Case):
    def test_a_dressed_reply_needs_no_repair(self) -> None:
        self.server.script = lambda r: (
            f"<think>{{</think>Here:\n```\n{json.dumps(competent(r))}\n```"
        )
        self.assertEqual(self.succeeds()["details"]["usage"]["repairs"], 0)

    def test_one_repair(self) -> None:
        for transport, bad in zip(
            TRANSPORTS, ("", '{"other": 1}', "It changes a loop."), strict=True
        ):
            self.first(bad)
            answer = self.succeeds(via=transport)
            self.assertEqual((answer["details"]["usage"]["repairs"], answer["warnings"]), (1, []))
            self.assertEqual(self.server.requests[1].turns[1], bad or "(nothing)")
            self.assertIn("not the JSON object", self.server.requests[1].turns[2])

    def test_no_second_repair(self) -> None:
        self.first("No.", "Still no.")
        self.assertEqual(self.warnings(self.succeeds()), ["model-reply"])
        self.assertEqual(len(self.server.asked("summary")), 2)

    def test_a_cut_off_reply_gets_more_room(self) -> None:
        for transport in "openai", "anthropic":
            self.first(CutOff('{"summary": "It cha' + "a" * 9000))
            self.succeeds(via=transport)
            cut, again = self.server.requests[:2]
            self.assertEqual(again.body["max_tokens"], 2 * cut.body["max_tokens"])
            self.assertIn("ran out of room", again.turns[2])
            self.assertLess(len(again.turns[1]), 1000)

    def test_independent_questions_run_together_up_to_the_limit(self) -> None:
        self.commit("fix", {"ring.c": "", "README": "", "new": ""})
        together = threading.Barrier(3, timeout=60)
        self.server.script = lambda r: (r.step == "summary" and together.wait(), competent(r))[1]
        self.find(*SHORT, "--llm-refresh")

        alone = threading.Lock()

        def one_at_a_time(request: Request) -> Any:
            assert alone.acquire(blocking=False)
            time.sleep(0.02)
            alone.release()
            return competent(request)

        self.server.script = one_at_a_time
        self.find(*SHORT, "--llm-jobs", "1")


class Money(Case):
    def kept(self) -> list[Path]:
        return sorted((self.home / ".local/state/bugborn/replies").glob("*/*"))

    def test_a_rerun_pays_nothing_and_says_the_same(self) -> None:
        answer = self.find(*SHORT)
        self.assertEqual(self.find(*SHORT, "--token-budget", "0"), answer)
        self.assertEqual(len(self.server.requests), len(STEPS))

        self.kept()[0].write_text('{"version": 1, "te')
        self.assertEqual(self.find(*SHORT), answer)
        self.assertEqual(len(self.server.requests), len(STEPS) + 1)
        self.find(*SHORT, "--llm-model", "another")
        self.assertEqual(len(self.server.requests), 2 * len(STEPS) + 1)

    def test_bad_replies_can_be_replaced(self) -> None:
        self.server.script = lambda request: "Please log in."
        self.find(*SHORT, status=1)
        self.server.script = competent
        self.assertIn("--llm-refresh", str(self.find(*SHORT, status=1)["warnings"]))
        self.assertEqual(self.succeeds(), self.find(*SHORT, "--token-budget", "0"))

    def test_nowhere_to_keep_replies(self) -> None:
        answer = self.find(*SHORT, XDG_STATE_HOME=str(self.repo / "README"))
        self.assertEqual(self.warnings(answer), ["reply-cache"])

    def batch(self, *args: str) -> subprocess.CompletedProcess[str]:
        options = ("--method", "llm4szz", *SHORT, *self.through("openai"), "-o", "../answers")
        return self.bugborn("batch", "../cases", *options, *args)

    def write_cases(self, fixes: list[str]) -> None:
        rows = [json.dumps({"id": str(i), "fix": [fix]}) + "\n" for i, fix in enumerate(fixes)]
        (self.home / "cases").write_text("".join(rows))

    def answered(self) -> list[str]:
        rows = map(json.loads, (self.home / "answers").read_text().splitlines())
        return [row["id"] for row in rows if row["status"] != "error"]

    def test_twins_in_a_batch_are_paid_for_once(self) -> None:
        self.write_cases([self.fix] * 4)
        self.assertEqual(self.batch("--jobs", "4").returncode, 0)
        self.assertEqual(len(self.server.requests), len(STEPS))

    def test_a_budget_stops_a_batch_which_then_resumes(self) -> None:
        self.write_cases([self.fix, self.other, self.rename, self.bug])
        done = self.batch("--jobs", "1", "--token-budget", "800")
        self.assertEqual(done.returncode, 2)
        self.assertIn("budget of 800 tokens", done.stderr)
        self.assertIn(self.answered(), (["0"], ["0", "1"]))
        self.assertLessEqual(110 * len(self.server.requests), 800)

        self.assertEqual(self.batch("--resume", "--llm-model", "another").returncode, 2)
        self.assertEqual(self.batch("--resume").returncode, 0)
        self.assertEqual(self.answered(), ["0", "1", "2", "3"])
        for one, other in itertools.combinations(self.server.requests, 2):
            self.assertNotEqual(one.body, other.body)

    def test_the_transcript_has_every_exchange_and_nothing_has_the_key(self) -> None:
        self.first(openai_error(503, f"{KEY} must wait"), {"summary": f"I saw {KEY}."})
        for _ in range(2):
            self.find(*SHORT, "--transcript", "../transcript", BUGBORN_LLM_KEY=KEY)
        lines = [json.loads(line) for line in (self.home / "transcript").read_text().splitlines()]
        self.assertEqual([line["step"] for line in lines], ["summary", *STEPS, *STEPS])
        self.assertEqual([line.get("status") for line in lines], [503, *[200] * 3, *[None] * 3])
        self.assertEqual([line["cached"] for line in lines], [False] * 4 + [True] * 3)
        self.assertEqual(
            [line["request"] for line in lines[:4]], [r.body for r in self.server.requests]
        )
        self.assertEqual({(line["version"], line["fix"]) for line in lines}, {(1, self.fix)})
        self.assertEqual(self.server.requests[0].headers["authorization"], f"Bearer {KEY}")
        self.assertEqual(len(self.kept()), len(STEPS))
        for path in [*self.kept(), self.home / "transcript"]:
            self.assertNotIn(KEY, path.read_text())
            self.assertEqual(path.stat().st_mode & 0o077, 0)


if __name__ == "__main__":
    unittest.main()
