#!/usr/bin/env python3
"""How closely the default method reads the code, and whether its reasons are true."""

from __future__ import annotations

import unittest
from typing import Any

from history import History


def function(*statements: str, name: str = "submit") -> str:
    body = "".join(f"\t{statement}\n" for statement in statements)
    return f"int {name}(struct queue *queue, struct job *job)\n{{\n{body}\treturn 0;\n}}\n"


class Case(History):
    def answer(self, *args: str) -> Any:
        return self.printed("find", "--format=json", "--top=0", *args)[0]

    def reasons(self, commit: str) -> dict[str, str]:
        [candidate] = [c for c in self.answer()["candidates"] if c["commit"] == commit]
        return {reason["kind"]: reason["text"] for reason in candidate["evidence"]}

    def first(self) -> str:
        return str(self.answer()["candidates"][0]["commit"])

    def pass_time(self) -> None:
        for number in range(30):
            self.commit("update the notes", {"notes.txt": f"{number}\n"})


class Chains(Case):
    def sweep(self, old: str, new: str) -> str:
        files = {path.name: path.read_text().replace(old, new) for path in self.repo.glob("*.c")}
        return self.commit("tidy up", files)

    def test_another_spelling_of_a_type_is_a_renaming_but_another_type_is_not(self) -> None:
        for spelling, is_renaming in (
            ("__u8", True),
            ("guint8", True),
            ("int8_t", False),
            ("u16", False),
        ):
            self.init(spelling)
            born = self.commit("add a queue", {"a.c": function("uint8_t depth = count(queue);")})
            swept = self.sweep("uint8_t", spelling)
            self.edit("queue: allow deep ones", "a.c", spelling, "size_t")
            self.assertEqual(
                self.answer("--method=ra")["inducing"], [born if is_renaming else swept]
            )

    def test_a_sweep_over_the_line_is_not_the_cause(self) -> None:
        others = {f"{n}.c": function(*(f"wait_ms(job, {i});" for i in range(5))) for n in "bcd"}
        self.commit("add a queue", others | {"a.c": function("lock(queue);")})
        bug = self.edit(
            "queue: wait", "a.c", "\treturn", "\twait_ms(queue, job->delay / 10);\n\treturn"
        )
        self.sweep("wait_ms(", "sleep_on(clock, ")
        self.edit("queue: do not shorten it", "a.c", " / 10", "")
        self.assertEqual(self.first(), bug)

    def test_a_line_that_was_only_rewrapped_was_not_written(self) -> None:
        line = "if (queue->depth > job->limit && queue->is_open) drain(queue);"
        self.commit("add a queue", {"a.c": function(line)})
        pieces = (
            "if (",
            "queue->depth > job->limit &&",
            "(queue->is_open || job->is_urgent)",
            ") drain(queue);",
        )
        wrapped = self.commit("queue: drain for urgent jobs", {"a.c": function(*pieces)})
        self.edit("queue: drain at the limit", "a.c", "depth >", "depth >=")
        self.assertNotIn("wrote `queue->depth", " ".join(self.reasons(wrapped).values()))

    def test_code_is_followed_into_another_file_though_it_was_rewritten(self) -> None:
        steps = [f"prepare_stage_{number}(queue);" for number in range(6)]
        old = "if (pending_jobs > QUEUE_HIGH_WATER) throttle_producer(queue);"
        self.commit("add a queue", {"a.c": function(*steps), "b.c": "int level;\n"})
        born = self.commit("queue: throttle", {"a.c": function(*steps, old)})
        new = "queue->busy = QUEUE_HIGH_WATER < pending_jobs;"
        moved = self.commit(
            "rework",
            {
                "a.c": "",
                "b.c": "int level;\n" + function("a();", "b();", new, "c();", name="admit"),
            },
        )
        self.edit("queue: stop at the mark", "b.c", " < ", " <= ")
        self.assertIn("QUEUE_HIGH_WATER", " ".join(self.reasons(born).values()))
        self.assertIn("put `<` into", " ".join(self.reasons(moved).values()))


class Evidence(Case):
    def test_a_new_check_leads_to_the_operation_that_it_guards(self) -> None:
        start, share, audit = "lock(queue);", "cost = total / job->slices;", "record_entry(queue);"
        self.commit("add a queue", {"a.c": function(start, "run(job);")})
        bug = self.commit("queue: share the cost", {"a.c": function(start, share, "run(job);")})
        self.commit("queue: keep a record", {"a.c": function(start, audit, share, "run(job);")})
        self.pass_time()
        self.edit(
            "queue: do not divide by zero",
            "a.c",
            audit,
            f"if (!job->slices)\n\t\treturn -1;\n\t{audit}",
        )
        self.assertIn(share, self.reasons(bug)["wrote-guarded-line"])

    def test_a_commit_that_made_the_same_change_elsewhere_is_a_candidate(self) -> None:
        old, new = function("notify(queue, job, 0);"), function("notify(job, queue, 0);")
        self.commit("add two callers", {"a.c": old, "b.c": old.replace("submit", "cancel")})
        bug = self.commit("turn it round", {"a.c": new})
        for number in range(8):
            self.commit("add a part", {f"part{number}.c": "int level;\n"})
        self.edit("mend the other", "b.c", "queue, job, 0", "job, queue, 0")
        self.assertIn(bug, [candidate["commit"] for candidate in self.answer()["candidates"]])

    def test_the_commit_that_first_brought_a_name_anywhere_is_a_candidate(self) -> None:
        self.commit("start", {"a.c": function("run(job);"), "b.c": function(name="parse")})
        bug = self.edit("one", "b.c", "\treturn", "\tjob->follow_links = true;\n\treturn")
        for number in range(8):
            self.edit("two", "b.c", "\treturn", f"\tcount({number});\n\treturn")
        self.pass_time()
        self.edit("refuse them", "a.c", "run(job);", "if (!job->follow_links)\n\t\trun(job);")
        self.assertIn("`follow_links`", " ".join(self.reasons(bug).values()))

    def test_a_generated_file_dilutes_nothing(self) -> None:
        def table(step: int) -> str:
            return "/* Generated. DO NOT EDIT. */\n" + "".join(f"{n * step},\n" for n in range(300))

        self.commit(
            "add a queue", {"a.c": function("while (used < room) push(job);"), "t.c": table(3)}
        )
        self.edit("queue: fill it", "a.c", "<", "<=")
        self.pass_time()
        self.write({"t.c": table(7)})
        self.edit("queue: stop in time", "a.c", "<=", "<")
        self.assertEqual(self.answer()["candidates"], self.answer("--path=a.c")["candidates"])


class Reasons(Case):
    def test_recency_alone_names_nobody(self) -> None:
        self.pass_time()
        self.commit("add a tool", {"tool.py": "value = 1\n"})
        answer = self.answer()
        self.assertEqual((answer["status"], answer["inducing"]), ("unknown", []))
        self.assertTrue(answer["warnings"])

    def test_no_keyword_and_no_common_word(self) -> None:
        code = "def take(list)\n  return nil\nend\n"
        born = self.commit("Introduced because it should work", {"a.rb": code})
        self.edit(
            "It was introduced, because it should", "a.rb", "end", "ensure\n  list.close\nend"
        )
        for text in self.reasons(born).values():
            self.assertNotRegex(text, r'(?i)`(end|return nil)`|"(introduced|because|should)"')

    def test_the_code_comes_before_its_test(self) -> None:
        code, test = (
            "def size(text):\n{}    return len(text)\n",
            "def test_size():\n    assert size(' a') == {}\n",
        )
        self.commit("add size", {"size.py": code.format(""), "tests/test_size.py": test.format(2)})
        strip = code.format("    text = text.strip()\n")
        bug = self.commit("strip first", {"size.py": strip, "tests/test_size.py": test.format(1)})
        self.commit(
            "count spaces", {"size.py": code.format(""), "tests/test_size.py": test.format(2)}
        )
        self.assertIn("text.strip()", next(iter(self.reasons(bug).values())))

    def test_a_change_log_accuses_nobody_beside_other_files(self):
        self.commit("start", {"ChangeLog": "first\nlast\n", "ring.c": "int slots = 4;\n"})
        self.commit("grow", {"ring.c": "int slots = 8;\n"})
        self.commit("note", {"ChangeLog": "grown\nfirst\nlast\n"})
        self.commit("mend", {"ChangeLog": "mended\ngrown\nfirst\nlast\n", "stub.c": "int stub;\n"})
        self.assertNotIn("ChangeLog", self.bugborn("find").stdout)
        self.commit("typo", {"ChangeLog": "mended\ngrew\nfirst\nlast\n"})
        self.assertIn("ChangeLog", self.bugborn("find").stdout)

    def test_lines_that_predate_a_shallow_clone_lower_the_probability(self):
        def source(*values):
            return "".join(
                f"int {name}_count = {n};\n" for name, n in zip("abcde", values, strict=True)
            )

        self.commit("start", {"ring.c": source(1, 1, 1, 1, 1)})
        self.commit("other", {"other.c": "int other;\n"})
        seen = self.commit("raise", {"ring.c": source(2, 1, 1, 1, 1)})
        self.commit("mend", {"ring.c": source(3, 3, 3, 3, 3)})
        self.git("clone", "-q", "--no-local", "--depth=3", ".", "../shallow")
        first = self.printed("find", "-C", "../shallow", "--format=json")[0]["candidates"][0]
        self.assertEqual(first["commit"], seen)
        self.assertLess(first["probability"], 0.56)


if __name__ == "__main__":
    unittest.main()
