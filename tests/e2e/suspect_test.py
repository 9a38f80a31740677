#!/usr/bin/env python3
"""`bugborn suspect`. How each kind of trace is read is in unit/stack_trace_test.c."""

from __future__ import annotations

import json
import unittest
from typing import Any

from history import RING, History

LOOP = "\tfor (i = 0; i < size; i++)\n\t\ttotal += ring->slot[i];\n"

DRAIN = """\
#include "ring.h"

int drain(struct ring *ring)
{
	int sum;

	wait_for_writers(ring);
	sum = ring_sum(ring, ring->size);
	reset(ring);
	return sum;
}
"""

REPORT = """\
Hello, it dies at once:

> ==41==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602000000020
>     #0 0x7f01 in __interceptor_memcpy ../../libsanitizer/interceptors.inc:827
>     #1 0x4011 in ring_sum /home/build/ring-1.2/src/ring.c:17:12
>     #2 0x4022 in drain /home/build/ring-1.2/src/drain.c:8:8
>     #3 0x7f02 in __libc_start_main ../csu/libc-start.c:308
"""


class Case(History):
    def setUp(self) -> None:
        super().setUp()
        stub = RING.replace(LOOP, "")
        self.born = self.commit("add the ring", {"src/ring.c": stub, "src/drain.c": DRAIN})
        self.clock += 400 * 86400
        self.before = self.commit("add a log", {"src/log.c": "int level;\n"})
        self.bug = self.commit(
            "allow a full buffer", {"src/ring.c": RING.replace("i < size", "i <= size")}
        )
        self.log = self.edit("log: be quiet", "src/log.c", "level", "level = 0")
        self.tip = self.commit("describe the log", {"README": "It logs.\n"})

    def suspect(self, *args: str, report: str | None = None) -> Any:
        given = [] if report is None else ["--report", "-"]
        [answer] = self.printed("suspect", "--format=json", "--top=0", *given, *args, stdin=report)
        return answer

    def frames(self, *args: str, report: str | None = None) -> list[str]:
        frames = self.suspect(*args, report=report)["frames"]
        return [f"{frame['function']} {frame['path']}:{frame['line']}" for frame in frames]

    def ranking(self, *args: str) -> dict[str, float]:
        candidates = self.suspect(*args, report=REPORT)["candidates"]
        return {candidate["commit"]: candidate["probability"] for candidate in candidates}

    def assert_refused(self, cause: str, *args: str, stdin: str | None = None) -> None:
        done = self.bugborn("suspect", *args, stdin=stdin)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn(cause, done.stderr)


class Frames(Case):
    def test_those_of_other_projects_are_passed_over(self) -> None:
        self.assertEqual(
            self.frames(report=REPORT), ["ring_sum src/ring.c:17", "drain src/drain.c:8"]
        )
        self.assertEqual(self.suspect(report=REPORT)["frames_reported"], 4)

    def test_a_line_that_has_drifted_gives_way_to_the_name_and_the_call(self) -> None:
        self.commit("add a licence", {"src/drain.c": "/*\n" + " * Free.\n" * 18 + " */\n" + DRAIN})
        frame = self.suspect(report=REPORT)["frames"][1]
        self.assertEqual((frame["function"], frame["line"], frame["exact"]), ("drain", 28, False))

    def test_a_name_alone_is_found_and_so_is_a_renamed_file(self) -> None:
        expected = ["ring_sum src/ring.c:8", "drain src/drain.c:8"]
        self.assertEqual(self.frames(report="Crash state:\nring_sum\ndrain\n"), expected)
        self.commit("rename", {"src/ring.c": None, "src/buffer.c": RING})
        self.assertEqual(self.frames(report=REPORT)[0], "ring_sum src/buffer.c:8")

    def test_a_foreign_file_of_the_same_name_is_not_ours(self) -> None:
        report = (
            "#0 0x1 in io_uring_peek /usr/src/liburing/ring.c:17\n#1 0x2 in drain src/drain.c:8"
        )
        self.assertEqual(self.frames(report=report), ["drain src/drain.c:8"])

    def test_an_installed_package_counts_only_if_it_is_this_one(self) -> None:
        python = "def pop():\n    return items[0]\n"
        files = {
            "py/ring/__init__.py": "",
            "py/ring/pop.py": python,
            "ring.gemspec": "",
            "lib/pop.rb": "def pop\n  items.first\nend\n",
            "go.mod": "module example.org/Acme/ring/v2\n",
            "pop.go": "package ring\nfunc pop() {\n}\n",
            "js/package.json": '{"name": "@acme/ring"}\n',
            "js/lib/pop.js": "function pop() {\n  return items[0];\n}\n",
        }
        self.commit("add bindings", files)
        for frame, ours, others in [
            ('File "/lib/site-packages/{}.py", line 2, in pop', "ring/pop", ["a/pop", "pop"]),
            ("/gems/3.1.0/gems/{}-1.2/lib/pop.rb:2:in 'pop'", "ring", ["ring-test"]),
            ("\t/go/pkg/mod/example.org/{}@v2.1.0/pop.go:2 +0x3c", "!acme/ring/v2", ["b/ring"]),
            ("at pop (/app/node_modules/{}/lib/pop.js:2:3)", "@acme/ring", ["@b/ring", "a"]),
        ]:
            self.assertEqual(len(self.frames(report=frame.format(ours))), 1, frame)
            for other in others:
                self.assertEqual(self.frames(report=frame.format(other)), [], frame)

    def test_a_base_name_alone_is_doubtful(self) -> None:
        for path, is_doubtful in ("/opt/other/ring.c", True), ("/opt/src/ring.c", False):
            [frame] = self.suspect(report=f"{path}:17:2: runtime error: overflow")["frames"]
            self.assertEqual(frame["doubtful"], is_doubtful)

    def test_the_class_tells_namesakes_apart(self) -> None:
        code = "class {}:\n    def pop(self):\n        return self.items[0]\n"
        self.commit("add two", {"a.py": code.format("Queue"), "b.py": code.format("Stack")})
        self.assertEqual(self.frames("--at", "Stack.pop"), ["pop b.py:2"])

    def test_places(self) -> None:
        places = ["--at", "ring.c:18", "--at", "src/drain.c:drain", "--at", "ring_is_empty"]
        expected = ["ring_sum src/ring.c:18", "drain src/drain.c:3", "ring_is_empty src/ring.c:3"]
        self.assertEqual(self.frames(*places), expected)
        for place in "ring.c:999", "nowhere.c:1", "no_such_function", "ring.c:no_such_function":
            self.assert_refused(f"cannot find '{place}'", "--at", place)

    def test_a_place_may_be_a_file_a_range_or_a_class(self) -> None:
        self.commit("add a queue", {"q.py": "import os\n\nclass Queue:\n    size = 1\n"})
        self.assertEqual(
            self.frames("--at=q.py:Queue", "--at=log.c"), ["Queue q.py:3", "None src/log.c:1"]
        )
        self.assertEqual(self.suspect("--at=ring.c:16-18")["inducing"], [self.bug])

    def test_every_place_is_used_however_many_there_are(self) -> None:
        self.assertEqual(len(self.frames(*(f"--at=ring.c:{n}" for n in range(10, 25)))), 15)

    def test_a_bundle_s_frame_is_found_by_name_if_the_package_is_ours(self) -> None:
        self.commit("add", {"package.json": '{"name": "kit"}', "k.ts": "function tidy() {\n}\n"})
        frame = "    at tidy (/app/node_modules/{}/dist/index.js:4120:14)"
        self.assertEqual(self.frames(report=frame.format("kit")), ["tidy k.ts:1"])
        self.assertEqual(self.frames(report=frame.format("other")), [])

    def test_a_long_log_is_read_around_its_failure(self) -> None:
        noise = "[ OK ] a case passed in 3 ms\n" * 40000
        for log in noise + REPORT, REPORT + noise, REPORT.replace("\n", "\r"):
            self.assertEqual(self.frames(report=log), self.frames(report=REPORT))

    def test_a_console_s_log_and_utf_16(self) -> None:
        for data in b"\0\0" + REPORT.replace("\n", "\r\n").encode(), REPORT.encode("utf-16"):
            (self.home / "log").write_bytes(data)
            self.assertEqual(
                self.frames("--report", str(self.home / "log")), self.frames(report=REPORT)
            )


class Ranking(Case):
    def test_the_writer_of_the_crashing_line_leads_and_is_explained(self) -> None:
        answer = self.suspect(report=REPORT)
        self.assertEqual(
            (answer["inducing"], answer["fix"], answer["bad"]), ([self.bug], [], self.tip)
        )
        reason = answer["candidates"][0]["evidence"][0]
        self.assertEqual(
            (reason["kind"], reason["path"], reason["line"]), ("wrote-frame-line", "src/ring.c", 17)
        )
        self.assertLessEqual(sum(self.ranking().values()), 1.00001)

    def test_a_line_is_quoted_as_the_suspect_left_it(self) -> None:
        self.edit("count from one", "src/ring.c", "i = 0", "i = 1")
        [bug] = [c for c in self.suspect(report=REPORT)["candidates"] if c["commit"] == self.bug]
        self.assertIn("wrote `for (i = 0;", bug["evidence"][0]["text"])

    def test_the_bad_commit_is_a_candidate_and_nothing_later_counts(self) -> None:
        ranking = self.ranking("--bad", self.bug)
        self.assertEqual(next(iter(ranking)), self.bug)
        self.edit("stop in time", "src/ring.c", "i <= size", "i < size")
        self.assertEqual(self.ranking("--bad", self.bug, "--no-cache"), ranking)

    def test_a_good_commit_clears_its_ancestors_and_raises_the_rest(self) -> None:
        given = self.ranking("--good", self.before)
        self.assertFalse({self.born, self.before} & set(given))
        self.assertGreater(given[self.bug], self.ranking()[self.bug])
        self.assert_refused("is a good one", "--at=drain", "--bad", self.bug, "--good", self.tip)

    def test_the_last_commit_that_is_left_is_not_taken_for_certain_if_others_are_unlisted(
        self,
    ) -> None:
        self.assertLess(self.ranking("--good", self.bug)[self.log], 1)

    def test_without_a_frame_the_words_rank_and_it_warns(self) -> None:
        answer = self.suspect(report="The log is too quiet.")
        self.assertEqual([warning["code"] for warning in answer["warnings"]], ["no-frames"])
        self.assertEqual(answer["inducing"], [self.log])

    def test_a_shallow_boundary_is_not_accused(self) -> None:
        (self.repo / ".git/shallow").write_text(self.bug + "\n")
        answer = self.suspect(report=REPORT)
        self.assertIn("shallow", [warning["code"] for warning in answer["warnings"]])
        self.assertNotIn(self.bug, self.ranking())
        self.assertLess(sum(self.ranking().values()), 0.6)


class Words(Case):
    def hints(self, *args: str, report: str) -> dict[str, str]:
        warnings = self.suspect(*args, report=report)["warnings"]
        return {warning["hint"]: warning["code"] for warning in warnings}

    def test_a_missing_name_accuses_its_removal(self) -> None:
        self.commit("brush: add", {"brush.py": "SOFT_EDGE = 1\nHARD_EDGE = 2\n"})
        self.git("tag", "v1")
        bug = self.commit("tidy", {"brush.py": "HARD_EDGE = 2\n"})
        for n in range(12):
            self.commit(f"tune {n}", {"part.py": f"step = {n}\n"})
        answer = self.suspect("--good=v1", report="AttributeError: no attribute 'SOFT_EDGE'")
        self.assertEqual(answer["inducing"], [bug])
        reason = answer["candidates"][0]["evidence"][0]["text"]
        self.assertEqual(reason, "removed `SOFT_EDGE`, which the report has")

    def test_recency_alone_accuses_nobody(self) -> None:
        answer = self.suspect(report="It is slower than it used to be.")
        self.assertEqual(answer["inducing"], [])
        self.assertIn("no-evidence", [warning["code"] for warning in answer["warnings"]])

    def test_named_versions_are_offered_and_not_applied(self) -> None:
        self.git("tag", "ring-7_0", self.before)
        self.git("tag", "ring-7_1", self.log)
        for report in "It worked in 7.0, but 7.1 does not work.", "After upgrading from 7.0 to 7.1":
            offers = [
                h.split(", add ")[1]
                for h, c in self.hints(report=report).items()
                if c == "named-bound"
            ]
            self.assertEqual(offers, ["--good ring-7_0", "--bad ring-7_1"])
        report = f"The ring: {self.born[:10]} is fine."
        self.assertIn(f"if that is so, add --good {self.born[:10]}", self.hints(report=report))
        self.assertNotIn("named-bound", self.hints("--good", self.born, report=report).values())

    def test_it_says_which_version_the_lines_fit(self) -> None:
        self.git("tag", "v1.2")
        self.assertEqual(self.hints(report=REPORT), {})
        licence = "/*\n" + " * Free.\n" * 30 + " */\n"
        self.commit("add a licence", {"src/drain.c": licence + DRAIN, "src/ring.c": licence + RING})
        [(hint, code)] = self.hints(report=REPORT).items()
        self.assertEqual((code, hint.split(", add ")[1]), ("other-version", "--bad v1.2"))

    def test_where_it_cannot_see_it_accuses_nobody(self) -> None:
        self.lose(f"{self.tip}:src/ring.c")
        answer = self.suspect(report=REPORT)
        self.assertEqual(answer["inducing"], [])
        self.assertIn("missing-object", [warning["code"] for warning in answer["warnings"]])
        self.assert_refused("cannot read 'src/ring.c'", "--at=src/ring.c:17")

    def test_a_shallow_clone_accuses_only_with_a_good_commit_in_it(self) -> None:
        (self.repo / ".git/shallow").write_text(self.bug + "\n")
        report = "The log is too quiet."
        self.assertEqual(self.suspect(report=report)["inducing"], [])
        self.assertEqual(self.suspect("--good", self.bug, report=report)["inducing"], [self.log])


class Command(Case):
    def test_formats(self) -> None:
        def printed(name: str) -> str:
            report = REPORT + "<script>\n"
            return self.bugborn("suspect", "--report=-", "--format", name, stdin=report).stdout

        self.assertEqual(printed("hash"), self.bug + "\n")
        self.assertEqual(printed("fixes"), f'Fixes: {self.bug[:12]} ("allow a full buffer")\n')
        self.assertIn("at   src/ring.c:17  ring_sum()\n", printed("text"))
        self.assertIn("2 more frames are passed over", printed("text"))
        self.assertNotIn("Fixes:", printed("text") + printed("html"))
        self.assertIn("i &lt;= size", printed("html"))
        self.assertIn("&lt;script&gt;", printed("html"))

    def test_a_bare_verdict_comes_with_its_doubt(self) -> None:
        for name in "fixes", "hash":
            done = self.bugborn("suspect", "--at=drain", "--format", name)
            self.assertRegex(done.stderr, r"is only a suspect, at \d+%")

    def test_bad_questions(self) -> None:
        self.assert_refused("there is no report")
        self.assert_refused("the report is empty", "--report=-", stdin=" \n")
        self.assert_refused("needs a fix", "--at=drain", "--method=b")

    def test_batch_eval_and_train_take_crashes(self) -> None:
        case = {"bad": self.tip, "report": REPORT, "inducing": [self.bug]}
        cases = "".join(json.dumps(case | {"id": i}) + "\n" for i in range(24))
        [first, *_] = self.printed("batch", "-", "--method=suspect", stdin=cases)
        self.assertEqual(first["inducing"], [self.bug])
        [scores] = self.printed("eval", "-", "--method=suspect", "--format=json", stdin=cases)
        self.assertEqual((scores["cases"], scores["methods"][0]["errors"]), (24, 0))

        # A model that is taught otherwise answers otherwise.
        model = str(self.home / "model")
        taught = cases.replace(self.bug, self.log)
        done = self.bugborn(
            "train", "-", "--method=suspect", "--rounds=40", "-o", model, stdin=taught
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(next(iter(self.ranking("--model", model))), self.log)
        self.assertIn(
            "add --method suspect", self.bugborn("train", "-", "-o", model, stdin=cases).stderr
        )


if __name__ == "__main__":
    unittest.main()
