#!/usr/bin/env python3
"""`bugborn mcp` with the official SDK's client."""

from __future__ import annotations

import asyncio
import importlib.util
import json
import sys
import unittest

from history import History

TOOLS = """find briefing affected suspect bisect why backports show_commit show_function read_file
blame line_history function_history use_history first_commit search_diffs search_messages grep"""


class Client(History):
    async def converse(self, mode: str, revision: str) -> None:
        import mcp

        command = ["mcp", "-C", str(self.repo)]
        server = mcp.StdioServerParameters(command="bugborn", args=command, env=self.env)
        async with mcp.Client(mcp.stdio_client(server), mode=mode) as client:
            self.assertEqual(client.protocol_version, revision)
            tools = (await client.list_tools()).tools
            self.assertEqual([tool.name for tool in tools], TOOLS.split())
            self.assertTrue(all(tool.annotations.read_only_hint for tool in tools))

            # The server was started before this history was made.
            self.make_ring()
            self.git("tag", "v1", self.other)
            found, affected, history, wrong = await asyncio.gather(
                client.call_tool("find", {"fix": [self.fix]}),
                client.call_tool("affected", {"introduced": [self.bug]}),
                client.call_tool("line_history", {"path": "ring.c", "line": 17}),
                client.call_tool("show_commit", {"commit": "0" * 40}),
            )
            expected = json.loads(self.bugborn("find", "--format", "json", self.fix).stdout)
            self.assertEqual((found.structured_content, expected["status"]), (expected, "ok"))
            self.assertEqual(affected.structured_content["affected"], ["v1"])
            self.assertIn(self.bug[:12], history.content[0].text)
            self.assertTrue(wrong.is_error)

            prompts = (await client.list_prompts()).prompts
            self.assertEqual([p.name for p in prompts], ["bug_origin", "vulnerability_origin"])
            [message] = (await client.get_prompt("bug_origin", {"fix": self.fix})).messages
            self.assertIn(self.bug[:12], message.content.text)

    def test_with_a_handshake(self) -> None:
        asyncio.run(self.converse("legacy", "2025-11-25"))

    def test_stateless(self) -> None:
        asyncio.run(self.converse("auto", "2026-07-28"))


if __name__ == "__main__":
    if not importlib.util.find_spec("mcp"):
        print("skipped: the MCP SDK is not installed; 'make test' installs it")
        sys.exit(77)
    unittest.main()
