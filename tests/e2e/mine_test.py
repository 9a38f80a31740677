#!/usr/bin/env python3
"""Which commits `mine` takes for fixes, when they declare no cause."""

import json
import unittest

from history import History


class Mining(History):
    def setUp(self):
        super().setUp()
        self.commit("start", {"a.rb": "puts 0\n", "b.py": "if a:\n  b()\n  c()\n"})

    def change(self, message):
        return self.commit(message, {"a.rb": f"puts {self.clock}\n"})

    def fixes(self, *options, stdin=None):
        return [case["fix"][0] for case in reversed(self.printed("mine", *options, stdin=stdin))]

    def test_the_change_decides_and_not_its_topic(self):
        style = self.change("Fix the docs generator's handling of style comments")
        self.commit("Fix a wrong claim", {"a.rb": f"# Prints.\nputs  {self.clock - 86400}\n"})
        self.commit("Fix the job", {".github/workflows/ci.yml": "on: push\n", "Makefile": "a:\n"})
        self.commit("Fix a flaky test", {"spec/a_spec.rb": "run\n", "README.md": "Hi.\n"})
        self.commit("Fix the table", {"table.rb": "# @generated\nA = 1\n"})
        shifted = self.commit("fix: always call c", {"b.py": "if a:\n  b()\nc()\n"})
        self.change("chore: fix the version")
        self.assertEqual(self.fixes("--unlabelled"), [style, shifted])
        self.assertIn("changing no code: 4", self.bugborn("mine", "--pattern=.").stderr)

    def test_lint_is_no_bug(self):
        self.change("Fix linting for the new flake8")
        self.assertEqual(self.fixes("--unlabelled"), [])

    def test_a_range_leaves_out_its_base(self):
        old = self.change("fix a crash")
        new = self.change(f"count again\n\nFixes: {old}")
        self.assertEqual(self.fixes("--all", f"{old}.."), [new])
        self.assertEqual(self.printed("mine", f"{old}..{new}")[0]["inducing"], [old])
        self.assertEqual(self.bugborn("mine", "nothing..HEAD").returncode, 2)

    def test_a_reverted_pull_request_is_a_cause(self):
        bug = self.change("count twice (#4321)")
        self.change("fix: revert #4321 (#4400)")
        (case,) = self.printed("mine")
        self.assertEqual((case["inducing"], case["how"]), ([bug], "reverts"))

    def test_all_has_both_kinds(self):
        plain = self.change("fix the count")
        tagged = self.change(f"count again\n\nFixes: {plain}")
        self.assertEqual(self.fixes(), [tagged])
        self.assertEqual(self.fixes("--all"), [plain, tagged])

    def test_a_pattern_replaces_the_guess(self):
        self.change("fix the count")
        marked = self.change("count again\n\nType: Defect")
        self.assertEqual(self.fixes("--pattern", "(?i)^type: defect$"), [marked])
        done = self.bugborn("mine", "--pattern", "(")
        self.assertEqual(done.returncode, 2)
        self.assertIn("no regular expression", done.stderr)

    def test_issues_give_their_dates(self):
        self.change("fix RING-12 and XRING-1")
        fix = self.change("ring-1: count again\n\nAlso RING-2, and RING-1.")
        lists = [
            "RING-1 2020-09-15 10:00\nRING-2\t2020-09-14\n\n# A remark\nRING-3",
            'Summary,Issue id,Issue key,Created\n"a,\nb",7,RING-1,2020-09-15\nc,8,RING-2,2020-09-14\n',
            '[{"key": "RING-1"},\n {"key": "ring-2", "createdAt": "2020-09-14T00:00:00Z"}]',
        ]
        for issues in lists:
            (case,) = self.printed("mine", "--issues", "-", stdin=issues)
            self.assertEqual(
                (case["fix"], case["issues"], case["before"]),
                ([fix], ["RING-1", "RING-2"], "2020-09-14T00:00:00Z"),
            )
        self.assertIn("names: 2 of 3", self.bugborn("mine", "--issues=-", stdin=lists[0]).stderr)

    def test_a_number_needs_a_sign(self):
        named = [
            "count (#7)",
            "Bug 7: count",
            "GH-7 count",
            "a\n\nhttps://example.org/o/r/issues/7",
        ]
        fixes = [self.change(message) for message in named]
        self.change("count to 7, as #70 and other/repo#7 ask")
        for issues in json.dumps({"number": 7}), "#7\n", "number\n7\n":
            self.assertEqual(self.fixes("--issues=-", stdin=issues), fixes)

    def test_a_link_to_another_project_names_no_issue(self):
        self.git("remote", "add", "origin", "git@example.org:fork/Ring.git")
        links = ["acme/ring/issues/7", "group/acme/ring/-/issues/7", "issues/7"]
        fixes = [self.change(f"count, see https://example.org/{link}.") for link in links]
        other = self.change("count as in https://example.org/acme/tracker/issues/7")
        self.assertEqual(self.fixes("--issues=-", stdin="7"), fixes)
        issue = json.dumps({"number": 7, "url": "https://example.org/acme/tracker/issues/7"})
        self.assertEqual(self.fixes("--issues=-", stdin=issue), [*fixes, other])

    def test_exports_as_trackers_write_them(self):
        self.change("RING-7: count, for bug 12")
        jira = {"id": "1", "key": "RING-7", "fields": {"created": "2021-03-04T13:09:00.000+0100"}}
        bugzilla = {"id": 12, "creation_time": "2021-03-04T12:09:00Z", "summary": "x" * 2**20}
        for issues in [
            json.dumps([jira]),
            json.dumps({"total": 1, "issues": [jira]}, indent=2),
            json.dumps({"bugs": [bugzilla]}),
            "Issue key,Issue id,Created\nRING-7,1,04/Mar/21 12:09 PM\n",
            "Issue key,Issue id,Created\nRING-7,1,4/Mar/2021 12:09\n",
        ]:
            (case,) = self.printed("mine", "--issues=-", stdin=issues)
            self.assertEqual(case["before"], "2021-03-04T12:09:00Z")

    def test_a_list_that_is_misread_is_refused(self):
        for issues, cause in [
            ("", "there is no issue"),
            ("Title,State\nIt hangs,closed\n", "line 1: 'Title' is no issue's key"),
            ("key,created\nA-1,2020-01-01\nA-2,01/02/21\n", "line 3: the date '01/02/21'"),
            ('{"key": "A-1"}\n{"key": }\n', "line 2: malformed JSON"),
        ]:
            done = self.bugborn("mine", "--issues=-", stdin=issues)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
