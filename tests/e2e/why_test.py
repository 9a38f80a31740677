#!/usr/bin/env python3
"""`bugborn why`, and the search over what commits changed."""

from __future__ import annotations

import json
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from history import RING, History, Snapshot

SUM = RING[RING.index("int ring_sum") :]


class Case(History):
    def why(self, *args: str) -> Any:
        [story] = self.printed("why", "--format=json", *args)
        return story

    def steps(self, *args: str) -> list[tuple[str, str]]:
        return [(step["commit"], step["action"]) for step in self.why(*args)["steps"]]


class Places(Case):
    def setUp(self) -> None:
        super().setUp()
        self.born = self.commit("add the ring", {"ring.c": RING})
        self.git("tag", "v1.0")
        self.bug = self.edit("allow a full buffer", "ring.c", "i < size", "i <= size")
        self.git("tag", "v1.1-rc1")
        moved = SUM.replace("i < size", "i <= size").replace("\t", "    ")
        self.commit("split", {"ring.c": RING.replace(SUM, ""), "sum.c": moved})
        self.git("tag", "-a", "-m", "release", "v1.1")
        self.git("tag", "nightly")
        self.last = self.edit("start from one", "sum.c", "total = 0", "total = 1")

    def test_a_line_is_followed_into_another_file(self) -> None:
        changed, wrote = self.why("sum.c:10")["steps"]
        self.assertEqual((wrote["commit"], wrote["release"]), (self.born, "v1.0"))
        self.assertEqual(
            changed,
            {
                "commit": self.bug,
                "subject": "allow a full buffer",
                "date": "2020-09-15T12:26:40Z",
                "release": "v1.1",
                "action": "changed",
                "path": "ring.c",
                "line": 17,
                "removed": ["for (i = 0; i < size; i++)"],
                "added": ["for (i = 0; i <= size; i++)"],
            },
        )

    def test_so_is_a_function_and_new_line_breaks_are_no_step(self) -> None:
        self.edit("wrap", "sum.c", "ring, int size)", "ring,\n             int size)")
        expected = [(self.last, "changed"), (self.bug, "changed"), (self.born, "wrote")]
        self.assertEqual(self.steps("sum.c:ring_sum"), expected)
        self.assertEqual(self.steps("--rev=v1.0", "ring.c:ring_sum"), expected[2:])
        self.assertEqual(self.steps("--rev", self.last, "sum.c:3-4")[0], expected[0])

    def test_what_is_printed(self) -> None:
        done = self.bugborn("why", "--top=1", "sum.c:ring_sum")
        self.assertEqual(
            done.stdout,
            f"{self.last[:12]}  2020-09-17  start from one\n"
            "    changed at sum.c:3, in no release\n"
            "    - int total = 0;\n"
            "    + int total = 1;\n",
        )
        self.assertIn("there are older steps", done.stderr)

    def test_a_place_that_is_not_there_is_an_error(self) -> None:
        for place, cause in {
            "sun.c:3": "there is no file 'sun.c'",
            "sum.c:0": "has no line 0",
            "sum.c:99": "has no line 99",
            "sum.c:4-2": "has no line 4-2",
            "sum.c:lock": "defines no 'lock'",
            " ": "not an empty one",
        }.items():
            done = self.bugborn("why", place)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)

    def test_cut_history_is_told_and_its_edge_is_no_step(self) -> None:
        (self.repo / ".git/shallow").write_text(self.bug + "\n")
        for subject in "sum.c:10", "sum.c:ring_sum", "check_magic":
            story = self.why(subject)
            self.assertEqual([warning["code"] for warning in story["warnings"]], ["shallow"])
            self.assertNotIn(self.bug, [step["commit"] for step in story["steps"]])

    def test_a_stub_or_a_prototype_is_not_the_function(self) -> None:
        sources = {
            "n.py": "@overload\ndef f(x: int):\n    pass\n\ndef f(x):\n    return 1\n",
            "n.ts": "function f(x: number): number;\nfunction f(x: any) {\n  return 1;\n}\n",
            "n.c": "int f(int x,\n      int y);\n\nint f(int x, int y)\n{\n\treturn 1;\n}\n",
            "n.lua": "local M = {}\nfunction M.f(x)\n  return 1\nend\n",
        }
        self.commit("add", sources)
        change = self.commit(
            "two", {p: s.replace("return 1", "return 2") for p, s in sources.items()}
        )
        for path in sources:
            self.assertEqual(self.steps(f"{path}:f")[0], (change, "changed"), path)

    def test_python_gives_the_same(self) -> None:
        script = "import json; from bugborn._why import why; print(json.dumps(why('sum.c:10')))"
        env = self.env | {"PYTHONPATH": str(Path(__file__).resolve().parents[2] / "python")}
        printed = subprocess.check_output([sys.executable, "-Bc", script], cwd=self.repo, env=env)
        self.assertEqual(json.loads(printed), self.why("sum.c:10"))


class Texts(Case):
    def test_only_coming_and_going_are_steps(self) -> None:
        came = self.commit("add", {"a.py": "SOFT_EDGE = 1\n", "NOTES": "A soft edge.\n"})
        self.commit("move", {"a.py": None, "b/a.py": "x = 1\nSOFT_EDGE = 1\n"})
        self.edit("change", "b/a.py", "EDGE = 1", "EDGE = 2")
        self.commit("others", {"c.py": "NO_SOFT_EDGE = soft_edge\n", "d": b"\0SOFT_EDGE\n"})
        went = self.commit("drop", {"b/a.py": "x = 1\n"})
        self.assertEqual(self.steps("SOFT_EDGE"), [(went, "removed"), (came, "added")])
        self.assertEqual(self.steps("soft edge."), [(came, "added")])
        self.assertEqual(self.bugborn("why", "SOFT_EDG").returncode, 1)

    def test_a_text_may_look_like_a_place_or_have_no_word(self) -> None:
        came = self.commit("add", {"a.c": "/* See b.c:12, std::sort and x <=> y. */\n"})
        for args in ["--text", "b.c:12"], ["std::sort"], ["<=>"]:
            self.assertEqual(self.steps(*args), [(came, "added")])

    def test_a_long_history_agrees_with_git_whatever_the_cache_holds(self) -> None:
        def files(n: int) -> dict[str, str]:
            return {"a": "".join(f"w{i} = {i}\n" for i in range(20) if n * (i + 3) % 37 > 9)}

        snapshots = [Snapshot("c", files(n), [n - 1][:n], self.clock + n) for n in range(300)]
        commits = self.import_commits(snapshots)
        expected = self.git("log", "--format=%H", "-Sw7 ", commits[-1]).split()
        self.why("--rev", commits[150], "w7")
        for options in [], [], ["--no-cache"]:
            steps = self.steps("--rev", commits[-1], *options, "w7")
            self.assertEqual([commit for commit, _ in steps], expected)

    def test_a_missing_object_is_told_and_not_remembered(self) -> None:
        came = self.commit("add", {"a.py": "SOFT_EDGE = 1\n"})
        self.lose("HEAD:a.py")
        self.assertEqual([w["code"] for w in self.why("SOFT_EDGE")["warnings"]], ["missing-object"])
        self.git("hash-object", "-w", "a.py")
        self.assertEqual(self.steps("SOFT_EDGE"), [(came, "added")])


if __name__ == "__main__":
    unittest.main()
