#!/usr/bin/env python3
"""`backports` from Python and over MCP."""

import json
import os
import sys
import unittest
from pathlib import Path
from unittest import mock

from history import History

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))

from bugborn import Error
from bugborn._backports import backports


class Fronts(History):
    def setUp(self) -> None:
        super().setUp()
        self.make_ring()

    def test_python(self) -> None:
        with mock.patch.dict(os.environ, self.env, clear=True):
            plan = backports("main", onto=self.other, repo=self.repo)
            self.assertEqual(plan["series"], [self.fix])
            self.assertEqual(backports("main", repo=self.repo)["commits"], [])
            with self.assertRaisesRegex(Error, "nowhere"):
                backports("nowhere", repo=self.repo)

    def test_mcp(self) -> None:
        call = {"name": "backports", "arguments": {"upstream": "main", "onto": self.other}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        (reply,) = self.printed("mcp", stdin=json.dumps(request) + "\n")
        self.assertIn(f"Needed:\n{self.fix[:12]}", reply["result"]["content"][0]["text"])


if __name__ == "__main__":
    unittest.main()
