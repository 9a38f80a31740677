#!/usr/bin/env python3
"""`bugborn mcp` on the wire, and the history tools that it shares with the agent."""

from __future__ import annotations

import json
import re
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

from scripted import Scripted

from history import RING, History


def request(number: Any, method: str, **params: Any) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


class Case(History):
    def setUp(self) -> None:
        super().setUp()
        self.make_ring()

    def exchange(self, *messages: Any) -> list[Any]:
        lines = "".join((m if isinstance(m, str) else json.dumps(m)) + "\n" for m in messages)
        command = ["bugborn", "mcp", "-C", str(self.repo)]
        output = subprocess.check_output(command, input=lines, env=self.env, text=True)
        return [json.loads(line) for line in output.splitlines()]

    def call(self, tool: str, fails: bool = False, **arguments: Any) -> str:
        [response] = self.exchange(request(1, "tools/call", name=tool, arguments=arguments))
        text: str = response["result"]["content"][0]["text"]
        self.assertEqual(response["result"]["isError"], fails, text)
        return text

    def assert_lists(self, text: str, *commits: str) -> None:
        listed = re.findall(r"^([0-9a-f]{12}) \d{4}-", text, re.MULTILINE)
        self.assertEqual(listed, [commit[:12] for commit in commits], text)


class Protocol(Case):
    def test_revisions(self) -> None:
        future = {"io.modelcontextprotocol/protocolVersion": "2999-01-01"}
        old, unknown, refused = self.exchange(
            request(1, "initialize", protocolVersion="2024-11-05"),
            request(2, "initialize", protocolVersion="1999-01-01"),
            request(3, "tools/list", _meta=future),
        )
        self.assertEqual(old["result"]["protocolVersion"], "2024-11-05")
        self.assertEqual(unknown["result"]["protocolVersion"], "2025-11-25")
        self.assertEqual(refused["error"]["code"], -32022)
        self.assertIn("2026-07-28", refused["error"]["data"]["supported"])

    def test_the_form_of_a_request_is_checked(self) -> None:
        version = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
        whole = version | {"io.modelcontextprotocol/clientCapabilities": {}}
        responses = self.exchange(
            request(1, "tools/list", _meta=whole),
            request(2, "tools/list", _meta=version),
            request(3, "server/discover"),
            request(4, "tools/list", cursor="2"),
            request(5, "tools/list") | {"params": [1]},
            request(6, "ping", _meta=whole),
        )
        codes = [response.get("error", {}).get("code") for response in responses]
        self.assertEqual(codes, [None, *[-32602] * 4, -32601])

    def test_a_whole_number_may_have_a_point(self) -> None:
        self.assertEqual(len(json.loads(self.call("find", top=1.0))["candidates"]), 1)
        self.assertIn("whole number", self.call("find", fails=True, top=1.5))

    def test_bad_messages_do_not_end_the_session(self) -> None:
        responses = self.exchange(
            "{not json",
            "",
            "[]",
            "3",
            {"id": 1, "method": "ping"},
            {"jsonrpc": "2.0", "method": "notifications/initialized"},
            {"jsonrpc": "2.0", "method": "notifications/cancelled"},
            {"jsonrpc": "2.0", "id": 9, "result": {}},
            request("two", "resources/list"),
            request(3, "ping"),
            request(4, "tools/call", name="rm"),
        )
        self.assertEqual(
            [(r.get("id", "none"), r.get("error", {}).get("code")) for r in responses],
            [
                ("none", -32700),
                *[("none", -32600)] * 2,
                (1, -32600),
                ("two", -32601),
                (3, None),
                (4, -32602),
            ],
        )

    def test_a_batch(self) -> None:
        notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
        [responses] = self.exchange([request(1, "ping"), notification, request(2, "tools/list")])
        self.assertEqual([response["id"] for response in responses], [1, 2])

    def test_bad_arguments_are_explained(self) -> None:
        self.assertIn("'text' is required", self.call("grep", fails=True))
        self.assertIn("no argument 'regex'", self.call("grep", fails=True, text="a", regex=True))
        self.assertIn("whole number", self.call("read_file", fails=True, line=-1))
        self.assertIn("list of strings", self.call("find", fails=True, fix=[1]))
        self.assertIn("names no commit", self.call("find", fails=True, fix="--output=x"))

    def test_find_gives_the_commands_answer(self) -> None:
        options = ("--top", "2", "--vulnerability", "--exclude", self.born, self.fix)
        expected = json.loads(self.bugborn("find", "--format", "json", *options).stdout)
        found = self.call("find", fix=[self.fix], top=2, vulnerability=True, exclude=[self.born])
        self.assertEqual(json.loads(found), expected)

        patch = self.git("show", "--format=") + "\n"
        self.git("reset", "-q", "--soft", "HEAD^")
        staged = json.loads(self.call("find", staged=True, message="stop"))
        self.assertEqual(json.loads(self.call("find", patch=patch, message="stop")), staged)
        self.assertEqual(staged["status"], "ok")

    def test_suspect_and_bisect_give_the_commands_answers(self) -> None:
        place = ["--format=json", "--at=ring.c:17", "--bad", self.other, "--good", self.born]
        asked: dict[str, Any] = {"at": ["ring.c:17"], "bad": self.other, "good": [self.born]}
        self.assertEqual(
            [json.loads(self.call("suspect", **asked))], self.printed("suspect", *place)
        )
        step = json.loads(self.call("bisect", **asked, earliest_bad=self.bug))
        self.assertEqual([step], self.printed("bisect", *place, "--bad", self.bug))
        self.assertEqual(step["culprit"], self.bug)
        self.assertIn("no report", self.call("suspect", fails=True))

    def test_affected_gives_the_commands_answer(self) -> None:
        for tag, commit in ("v1", self.born), ("v2", self.bug), ("v3", self.fix), ("x", self.other):
            self.git("tag", tag, commit)
        done = self.bugborn("affected", "--format", "json", "--introduced", self.bug, self.fix)
        expected = json.loads(done.stdout)
        del expected["tags"], expected["branches"]
        self.assertEqual(json.loads(self.call("affected", introduced=[self.bug])), expected)

        some = json.loads(self.call("affected", introduced=[self.bug], tags=["v*"]))
        self.assertEqual((some["affected"], len(some["tags"])), (["v2"], 3))
        self.assertIn("x", json.loads(self.call("affected", fix=["v3"]))["affected"])
        self.call("affected", fails=True, introduced=["nothing"])


class Briefing(Case):
    def test_it_tells_the_releases_from_before_the_fix(self) -> None:
        self.git("tag", "v1.0", self.rename)
        self.git("tag", "v1.1")
        text = self.call("briefing")
        self.assertRegex(text, rf"= {self.bug[:12]} .* first in v1.0\)")
        self.assertNotIn("v1.1", text)

    def prompt(self, name: str, **arguments: str) -> Any:
        [response] = self.exchange(request(1, "prompts/get", name=name, arguments=arguments))
        return response.get("error") or response["result"]["messages"][0]["content"]["text"]

    def test_the_prompts_are_the_tool_s_text(self) -> None:
        text = self.prompt("vulnerability_origin", fix=self.fix, report="It crashes.")
        same = self.call("briefing", fix=[self.fix], report="It crashes.", vulnerability=True)
        self.assertEqual(text, same)
        for part in "an advisory", "It crashes.", f"= {self.bug[:12]}", f'"fix": ["{self.fix}"]':
            self.assertIn(part, text)
        self.assertNotIn('"actions"', text)

    def test_a_staged_fix(self) -> None:
        self.git("reset", "-q", "--soft", "HEAD^")
        self.assertIn('"staged": true', self.prompt("bug_origin", fix="staged"))

    def test_bad_requests_are_errors(self) -> None:
        self.commit("empty", {})
        for error, words in (
            (self.prompt("other"), "no prompt"),
            (self.prompt("bug_origin", fix="nothing"), "names no commit"),
            (self.prompt("bug_origin", top="1"), "no argument 'top'"),
            (self.prompt("bug_origin"), "changes no text file"),
        ):
            self.assertEqual(error["code"], -32602)
            self.assertIn(words, error["message"])

    def test_cut_history_is_said(self) -> None:
        self.git("clone", "-q", "--depth=3", f"file://{self.repo}", "../shallow")
        self.repo = self.home / "shallow"
        self.assertRegex(self.call("briefing"), "<warning>\n.*shallow")


class Canceling(Scripted):
    def test_a_slow_call_blocks_nothing_and_can_be_canceled(self) -> None:
        self.make_ring()
        arrived = self.stall()
        command = ["bugborn", "mcp", "--method", "llm4szz", *self.through("openai")]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.repo, env=self.env, **pipes) as server:
            print(json.dumps(request(1, "tools/call", name="find")), file=server.stdin, flush=True)
            self.assertTrue(arrived.wait(60))
            cancel = {
                "jsonrpc": "2.0",
                "method": "notifications/cancelled",
                "params": {"requestId": 1},
            }
            rest = f"{json.dumps(request(2, 'ping'))}\n{json.dumps(cancel)}\n"
            output, _ = server.communicate(rest, timeout=60)
        self.assertEqual(json.loads(output), {"jsonrpc": "2.0", "id": 2, "result": {}})
        self.assertEqual(server.returncode, 0)

    def test_a_signal_ends_a_model_s_command_too(self) -> None:
        self.make_ring()
        relay = "echo $$ >../pid; exec " + self.through("command")[1]
        command = ["bugborn", "mcp", "--method", "llm4szz", "--llm-command", relay]
        for closes_first in False, True:
            arrived = self.stall()
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "text": True}
            with subprocess.Popen(command, cwd=self.repo, env=self.env, **pipes) as server:
                call = request(1, "tools/call", name="find")
                print(json.dumps(call), file=server.stdin, flush=True)
                if closes_first and server.stdin:
                    server.stdin.close()
                self.assertTrue(arrived.wait(60))
                server.terminate()
                self.assertEqual(server.wait(60), -signal.SIGTERM)
            self.assertFalse(Path("/proc", (self.home / "pid").read_text().strip()).exists())


class Browsing(Case):
    """Without a fix, nothing is being judged."""

    def test_any_revision_is_seen_with_its_whole_message(self) -> None:
        self.git("tag", "v1", self.bug)
        self.switch("side", self.born)
        self.commit("side", {"side.c": "int side;\n"})
        self.switch("main")
        self.assertIn(f"Fixes: {self.bug[:12]}", self.call("show_commit", commit="HEAD"))
        self.assertIn("i <= size", self.call("read_file", path="ring.c", commit="v1"))
        self.assertIn("int side", self.call("read_file", path="side.c", commit="side"))
        self.assertIn("i <= size", self.call("show_commit", commit="v1", fix=self.fix))
        self.assert_lists(self.call("search_diffs", text="A ring"), self.born)

    def test_why_gives_the_commands_answer(self) -> None:
        story = json.loads(self.call("why", subject="ring.c:17", rev="HEAD^"))
        self.assertEqual([story], self.printed("why", "--format=json", "--rev=HEAD^", "ring.c:17"))

    def test_a_long_answer_is_cut_to_a_page_and_says_so(self) -> None:
        refs = "".join(f"create refs/tags/v1.{n} {self.bug}\n" for n in range(900))
        self.git("update-ref", "--stdin", stdin=refs)
        text = self.call("affected", tags=["v*"])
        answer = json.loads(text)
        self.assertLess(len(text), 24000)
        self.assertEqual(len(answer["tags"]) + answer["left_out"]["tags"], 900)
        self.assertIn("page", [warning["code"] for warning in answer["warnings"]])

    def test_affected_judges_only_folders_inside_the_served_one(self) -> None:
        self.git("tag", "v1", self.other)
        self.write({"copy/ring.c": self.git("show", "v1:ring.c") + "\n"})
        answer = json.loads(self.call("affected", trees=["copy"], base="v1"))
        self.assertEqual(len(answer["trees"]), 1)
        self.assertIn("inside the served", self.call("affected", fails=True, trees=[".."]))


class Tools(Case):
    def call(self, tool: str, fails: bool = False, **arguments: Any) -> str:
        """HEAD is the fix, unless the test says otherwise."""
        vantage = {} if "staged" in arguments else {"fix": "HEAD"}
        return super().call(tool, fails, **(vantage | arguments))

    def test_show_commit(self) -> None:
        shown = self.call("show_commit", commit=self.rename[:8] + "^")
        self.assert_lists(shown, self.bug)
        self.assertIn(f"parent {self.born[:12]}", shown)
        self.assertIn("@@ -14 +14 @@\n", shown)
        self.assertIn("-\tfor (i = 0; i < size; i++)\n+\tfor (i = 0; i <= size; i++)\n", shown)
        root = self.call("show_commit", commit=self.other + "~3")
        self.assertLess(root.index("file ring.c (new)"), root.index("file README (new)"))
        self.call("show_commit", fails=True, commit=self.born + "^")

    def test_show_commit_shows_just_what_is_asked_for(self) -> None:
        self.assertNotIn("ring.c", self.call("show_commit", commit=self.born, path="README"))
        around = self.call("show_commit", commit=self.born, text="yield")
        self.assertIn("@@ in ring_sum\n", around)
        self.assertIn("+\tyield();\n", around)
        self.assertNotIn("ring_is_empty", around)
        self.assertIn("none of its changes", self.call("show_commit", commit=self.bug, path="lib"))

    def test_show_function(self) -> None:
        shown = self.call("show_function", path="ring.c", function="ring_sum", commit=self.bug)
        self.assertIn("-\tfor (i = 0; i < size; i++)\n+\tfor (i = 0; i <= size; i++)\n", shown)
        self.assertTrue(shown.endswith(" \treturn total;\n }\n"))
        same = self.call("show_function", path="ring.c", function="5", commit=self.bug)
        self.assertIn("the same as in its parent", same)
        new = self.call("show_function", path="ring.c", function="ring_sum", commit=self.born)
        self.assertIn("no such function", new)

    def move_ring_sum(self) -> str:
        head, name, body = (self.repo / "ring.c").read_text().partition("int ring_sum")
        moved = self.commit("split", {"ring.c": head, "lib/sum.c": name + body})
        self.edit("fix", "lib/sum.c", "total = 1", "total = 0")
        return moved

    def test_show_function_finds_where_it_came_from(self) -> None:
        moved = self.move_ring_sum()
        shown = self.call("show_function", path="lib/sum.c", function="ring_sum", commit=moved)
        self.assertIn("[its parent has it in ring.c]\n[the same as in its parent]\n", shown)

    def test_blame(self) -> None:
        blamed = self.call("blame", path="ring.c", line=16, end=18)
        self.assert_lists(blamed, self.born, self.rename)
        self.assertIn(f"size\n  first written by {self.born[:12]}\n  17: \tfor", blamed)
        self.assertEqual(re.findall(r"^  (\d+): ", blamed, re.MULTILINE), ["16", "17", "18"])

    def test_use_history(self) -> None:
        call = "int mean(struct ring *r)\n{\n\treturn ring_sum(r, 4) / 4;\n}\n"
        caller = self.commit("mean", {"mean.c": call + "int ring_sums;\n/* ring_sum */\n"})
        later = self.edit("five", "mean.c", "4", "5")
        self.commit("fix", {})
        uses = self.call("use_history", name="ring_sum")
        self.assert_lists(uses, caller, self.born)
        self.assertIn("mean.c:3 in mean\n    return ring_sum(r, 5) / 5;\n", uses)
        self.assertIn(f"last changed by {later[:12]}", uses)
        self.assertIn("bare name", self.call("use_history", fails=True, name="a->b"))

    def test_first_commit(self) -> None:
        self.move_ring_sum()
        self.assert_lists(self.call("first_commit", text="total = 1"), self.other)
        self.assert_lists(self.call("first_commit", text="check_magic"), self.born)
        gone = self.call("first_commit", text="i <= size")
        self.assert_lists(gone, self.bug)
        self.assertIn("removed later", gone)
        self.assertEqual(self.call("first_commit", text="absent"), "[nothing found]\n")

    def test_read_file(self) -> None:
        self.commit("more", {"lib/a.bin": b"\0", "lib/latin": b"caf\xe9\n"})
        self.commit("fix", {})
        old = self.call("read_file", path="./ring.c", commit=self.born, line=17)
        self.assertTrue(old.startswith("17: \tfor (i = 0; i < size; i++)\n18: "))
        two = self.call("read_file", path="ring.c", line=4, end=5)
        self.assertEqual(two, "4: {\n5: \treturn ring->head == ring->tail;\n")
        self.assertEqual(self.call("read_file"), "README\nlib/\nring.c\n")
        self.assertEqual(self.call("read_file", path="lib/latin"), "1: caf\ufffd\n")
        self.assertIn("has 24 lines", self.call("read_file", path="ring.c", line=99))
        self.assertIn("binary", self.call("read_file", fails=True, path="lib/a.bin"))
        for outside in "../repo/README", str(self.repo / "README"), ".git/config":
            self.assertIn("there is no file", self.call("read_file", fails=True, path=outside))

    def rename_and_fix(self) -> None:
        self.git("reset", "-q", "--hard", self.other)
        self.git("mv", "ring.c", "sum.c")
        self.commit("move", {})
        self.edit("fix", "sum.c", "<=", "<")

    def test_line_history(self) -> None:
        self.rename_and_fix()
        history = self.call("line_history", path="sum.c", line=17)
        self.assert_lists(history, self.rename, self.bug, self.born)
        self.assertIn("changed ring.c:17: for (i = 0; i <= size; i++)\n", history)
        self.assertIn("wrote ring.c:17: for (i = 0; i < size; i++)\n", history)
        self.assertIn("only 24 lines", self.call("line_history", fails=True, path="sum.c", line=25))

    def test_function_history(self) -> None:
        self.rename_and_fix()
        history = self.call("function_history", path="sum.c", function="ring_sum")
        self.assert_lists(history, self.other, self.rename, self.bug, self.born)
        self.assertNotIn("ring_is_empty", history)
        self.assert_lists(self.call("function_history", path="sum.c", function="5"), self.born)
        self.call("function_history", fails=True, path="sum.c", function="sum")

    def test_branches_are_followed_and_merges_are_not_blamed(self) -> None:
        self.git("checkout", "-q", "-b", "side", self.rename)
        side = self.edit("side", "ring.c", "yield()", "relax()")
        self.git("checkout", "-q", "--detach", self.other)
        self.git("merge", "-q", "-m", "merge", "side")
        self.edit("fix", "ring.c", "<=", "<")
        history = self.call("function_history", path="ring.c", function="ring_sum")
        self.assert_lists(history, side, self.other, self.rename, self.bug, self.born)
        self.assert_lists(self.call("search_diffs", text="relax"), side)

    def test_search_diffs(self) -> None:
        self.rename_and_fix()
        found = self.call("search_diffs", text="i <= size")
        self.assert_lists(found, self.rename, self.bug)
        self.assertIn("file ring.c\n  +17: for (i = 0; i <= size; i++)\n", found)
        self.assertEqual(self.call("search_diffs", text="A ring."), "[nothing found]\n")
        self.assert_lists(self.call("search_diffs", text="A ring.", path="."), self.born)

    def test_search_messages(self) -> None:
        self.assert_lists(self.call("search_messages", words="FULL ring"), self.bug)
        self.assert_lists(self.call("search_messages", path="README"), self.born)

    def test_a_mistyped_path_is_not_taken_for_an_empty_one(self) -> None:
        for tool, wanted in (
            ("grep", "text"),
            ("search_diffs", "text"),
            ("search_messages", "words"),
        ):
            arguments: dict[str, Any] = {wanted: "absent"}
            self.assertIn("'*.c' to search", self.call(tool, fails=True, path="*.c", **arguments))
            self.assertEqual(self.call(tool, path="ring.c", **arguments), "[nothing found]\n")

    def test_grep(self) -> None:
        self.assertEqual(self.call("grep", text="= 1;"), "file ring.c\n  10: int total = 1;\n")
        self.assertEqual(self.call("grep", text="= 1;", commit=self.bug), "[nothing found]\n")
        self.assertEqual(
            self.call("grep", text="ring", path="README"), "file README\n  1: A ring.\n"
        )
        self.assertIn("more]", self.call("grep", text="ring"))
        whole = self.call("grep", text="ring", path="ring.c")
        self.assertEqual(len(whole.splitlines()) - 1, sum("ring" in x for x in RING.splitlines()))

    def test_nothing_after_the_fix_shows(self) -> None:
        self.git("checkout", "-q", "-b", "side", self.bug)
        side = self.commit("secret side", {"side.c": "secret\n"})
        self.git("checkout", "-q", "main")
        self.git("merge", "-q", "-m", "merge", "side")
        later = self.commit("secret", {"ring.c": RING + "secret\n"})
        self.assertIn("secret", self.call("search_messages", words="secret", staged=True))
        for commit in later, side, self.fix, "HEAD", "main", "main~2", "0" * 40:
            refusal = self.call("show_commit", fails=True, fix=self.fix, commit=commit)
            self.assertIn(f"'{commit}' names no commit before the fix", refusal)
        for tool, arguments in {
            "search_messages": {"words": "secret"},
            "search_diffs": {"text": "secret", "path": "."},
            "grep": {"text": "secret"},
            "first_commit": {"text": "secret"},
            "use_history": {"name": "secret"},
        }.items():
            self.assertEqual(self.call(tool, fix=self.fix, **arguments), "[nothing found]\n")

    def test_declared_causes_are_masked(self) -> None:
        self.commit("second fix", {})
        self.assertNotIn(self.bug[:7], self.call("show_commit", commit=self.fix))
        self.assertNotIn("full buffer", self.call("show_commit", commit=self.fix))
        self.assertEqual(self.call("search_messages", words=self.bug[:7]), "[nothing found]\n")

    def test_pages_are_bounded_and_lose_nothing(self) -> None:
        self.commit(
            "big", {"big": "".join(f"line {i}\n" for i in range(1500)), "wide": "x" * 99999}
        )
        self.commit("fix", {})
        pages = [self.call("read_file", path="big", page=page) for page in range(1, 6)]
        self.assertTrue(pages[0].endswith("[more on page 2]\n"))
        self.assertLess(max(map(len, pages)), 20000)
        self.assertEqual(re.findall(r"line (\d+)", "".join(pages)), list(map(str, range(1500))))
        self.assertEqual(pages[-1], "[there is no such page]\n")
        self.assertLess(len(self.call("read_file", path="wide")), 500)

    def test_cut_history_is_said(self) -> None:
        self.git("clone", "-q", "--depth=3", f"file://{self.repo}", "../shallow")
        self.repo = self.home / "shallow"
        for text in (
            self.call("line_history", path="ring.c", line=17),
            self.call("function_history", path="ring.c", function="ring_sum"),
            self.call("show_commit", commit=self.rename),
            self.call("search_diffs", text="slots"),
            self.call("blame", path="ring.c", line=17, end=17),
            self.call("use_history", name="slots"),
            self.call("first_commit", text="slots"),
        ):
            self.assertRegex(text, "history is cut|cut off")
            self.assertNotIn("+\tint i;", text)


if __name__ == "__main__":
    unittest.main()
