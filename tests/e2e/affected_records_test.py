#!/usr/bin/env python3
"""OSV and CVE records: written new, and narrowed. affected_schema_test.py has their schemas."""

from __future__ import annotations

import copy
import json
import unittest
from typing import Any

from releases import BUG, FIX, GUARD, SUBJECT, URL, Records


class NewRecords(Records):
    def test_osv(self) -> None:
        events = [
            {"introduced": self.bug},
            {"fixed": self.fix},
            {"fixed": self.backport},
            {"introduced": self.revert},
        ]
        entry = {
            "ranges": [{"type": "GIT", "repo": URL, "events": events}],
            "versions": ["v2.0", "v2.2"],
            "database_specific": {"bugborn": self.provenance()},
        }
        self.assertEqual(
            self.record("--format=osv", "--introduced", self.bug, self.fix),
            {
                "schema_version": "1.7.0",
                "id": f"x_BUGBORN-{self.fix[:12]}",
                "modified": "2033-05-18T03:33:20Z",
                "summary": SUBJECT,
                "affected": [entry],
            },
        )
        self.assertEqual(
            self.record("--format=osv", "--id=CVE-2099-1", self.fix)["id"], "CVE-2099-1"
        )

    def test_cve(self) -> None:
        commits = self.bug, self.fix, self.backport, self.revert
        statuses = "affected", "unaffected", "unaffected", "affected"
        changes = [{"at": at, "status": status} for at, status in zip(commits, statuses)]  # noqa: B905
        version = {"version": "0", "lessThan": "*", "status": "unaffected", "versionType": "git"}
        product = {
            "vendor": "team",
            "product": "packets",
            "repo": URL,
            "programFiles": ["packet.c"],
        }
        self.assertEqual(
            self.record("--format=cve", "--introduced", self.bug, self.fix),
            {
                "affected": [product | {"versions": [version | {"changes": changes}]}],
                "x_bugborn": self.provenance(),
            },
        )

    def test_what_is_only_possibly_affected_is_kept_or_unknown(self) -> None:
        self.git("reset", "-q", "--hard", "v2.0")
        self.git("tag", "--delete", "v2.1", "v3.0")
        self.fix = self.change("use pointers", (BUG[1], "in + i != end; i++)\n\t\tpacket"))
        [entry] = self.record("--format=osv", self.fix)["affected"]
        self.assertEqual(entry["versions"], ["v1.0", "v2.0", "v2.2"])
        self.assertEqual(entry["ranges"][0]["events"][0], {"introduced": "0"})
        self.assertEqual(
            entry["database_specific"]["bugborn"]["possibly_affected"], [{"name": "v1.0"}]
        )
        [version] = self.record("--format=cve", self.fix)["affected"][0]["versions"]
        self.assertEqual(version["status"], "unknown")
        self.assertEqual(version["changes"][0], {"at": self.bug, "status": "affected"})

    def test_the_probability_is_recorded(self) -> None:
        [entry] = self.record("--format=osv", "--method=auto", self.fix)["affected"]
        [bug] = self.ask(self.fix)["candidates"][:1]
        recorded = entry["database_specific"]["bugborn"]
        self.assertEqual(recorded["method"], "auto")
        self.assertEqual(
            recorded["inducing"][0], {key: bug[key] for key in ("commit", "probability")}
        )

    def test_no_fix_gives_an_open_range(self) -> None:
        self.git("reset", "-q", "--hard", "v2.0")
        done = self.bugborn("affected", "--format=osv", "--introduced", self.bug)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("--no-fix", done.stderr)
        [entry] = self.record("--format=osv", "--no-fix", "--introduced", self.bug)["affected"]
        self.assertEqual(entry["ranges"][0]["events"][0], {"introduced": self.bug})
        self.assertIn("v2.0", entry["versions"])

    def test_vex(self) -> None:
        def statuses(*args: str) -> dict[str, str]:
            statements = self.record("--format=vex", *args, self.fix)["statements"]
            return {s["products"][0]["@id"].partition("#")[2]: s["status"] for s in statements}

        expected = dict.fromkeys(("v2.0", "v2.2", "stable"), "affected")
        expected |= dict.fromkeys(("v2.1", "v3.0", "main"), "fixed")
        self.assertEqual(statuses("--introduced", self.bug), expected | {"v1.0": "not_affected"})
        empty = self.git(
            "commit-tree", "-p", self.born, "-m", "empty", self.git("mktree", stdin="")
        )
        self.git("tag", "-f", "v1.0", empty)
        self.assertEqual(statuses(), expected | {"v1.0": "under_investigation"})

    def test_a_fix_in_parts_is_fixed_by_the_last(self) -> None:
        second = self.change("second", GUARD)
        record = self.record("--format=osv", "--introduced", self.bug, self.fix, second)
        events = record["affected"][0]["ranges"][0]["events"]
        self.assertEqual(events, [{"introduced": "0"}, {"introduced": self.bug}, {"fixed": second}])

    def test_no_credential_is_written(self) -> None:
        secret = URL.replace("//", "//user:s3cret@") + "?token=s3cret"
        self.git("remote", "set-url", "origin", secret)
        for args in ["--format=osv"], ["--format=cve"], ["--format=cve", "--url", secret]:
            done = self.bugborn("affected", *args, self.fix)
            self.assertIn(f'"repo": "{URL}"', done.stdout)
            self.assertNotIn("s3cret", done.stdout + done.stderr)
        done = self.bugborn("affected", "--format=osv", "--url=ext::helper s3cret")
        self.assertEqual(done.returncode, 2)
        self.assertNotIn("s3cret", done.stderr)

    def test_without_a_remote(self) -> None:
        self.git("remote", "remove", "origin")
        done = self.bugborn("affected", "--format=osv", self.fix)
        self.assertIn(f'"repo": "{self.repo.resolve().as_uri()}"', done.stdout)
        self.assertIn("--url", done.stderr)


class Narrowing(Records):
    def narrowed(self, record: Any) -> Any:
        return self.record("--advisory", self.save(record), "--introduced", self.bug)["affected"][0]

    def test_all_else_is_kept(self) -> None:
        record = self.open_record()
        expected = copy.deepcopy(record) | {"modified": "2033-05-18T03:33:20Z"}
        expected["affected"][0]["versions"] = ["v2.0", "2.0-vendor"]
        expected["affected"][0]["ranges"][0]["events"] = [
            {"introduced": self.bug},
            {"introduced": self.revert},
            {"fixed": self.fix},
            {"fixed": self.backport},
        ]
        expected["affected"][0]["ranges"][1]["events"][:1] = [
            {"introduced": "2.0.0-vendor"},
            {"fixed": "2.1.0"},
            {"introduced": "2.2.0"},
        ]
        expected["affected"][0]["database_specific"] = {"bugborn": self.provenance()}
        path = self.save(record)
        narrowed = self.record("--advisory", path, "--introduced", self.bug)
        self.assertEqual(json.dumps(narrowed), json.dumps(expected))
        with open(path) as file:
            self.assertEqual(json.load(file), record)

    def test_as_windows_saves_it(self) -> None:
        record = self.open_record()
        expected = self.record("--advisory", self.save(record))
        path = self.home / "windows.json"
        for encoding in "utf-8-sig", "utf-16":
            path.write_text(
                json.dumps(record, indent=1, ensure_ascii=False), encoding, newline="\r\n"
            )
            self.assertEqual(self.record("--advisory", str(path)), expected)

    def test_zero_may_be_a_number(self) -> None:
        record = self.open_record()
        expected = self.record("--advisory", self.save(record))
        record["affected"][0]["ranges"][0]["events"][0] = {"introduced": 0}
        self.assertEqual(self.record("--advisory", self.save(record)), expected)

    def test_a_range_of_another_repository_keeps_every_version(self) -> None:
        record = self.open_record()
        other = {"type": "GIT", "repo": "x", "events": [{"introduced": "0"}, {"fixed": "a" * 40}]}
        record["affected"][0]["ranges"].append(other)
        self.assertEqual(self.narrowed(record), record["affected"][0])

    def test_a_later_life_of_the_bug_is_kept(self) -> None:
        record = self.open_record()
        later = [
            {"introduced": self.change("again", FIX[::-1])},
            {"fixed": self.change("mend", GUARD)},
        ]
        record["affected"][0]["ranges"][0]["events"] += later
        events = self.narrowed(record)["ranges"][0]["events"]
        self.assertEqual((events[0], events[3:5]), ({"introduced": self.bug}, later))

    def test_unknown_leaves_it_as_it_was(self) -> None:
        self.fix = self.commit("add a file", {"new.c": "int added;\n"})
        record = self.open_record()
        self.assertEqual(self.record("--advisory", self.save(record), status=1), record)

    def test_a_release_given_as_the_fix_narrows_nothing(self) -> None:
        self.commit("start a version", {"version.h": '#define VERSION "3.0"\n'})
        for tag, subject, files in (
            ("v3.1", "bump", {"version.h": '#define VERSION "3.1"\n'}),
            ("packets-3_2", "packets 3.2", {"version.h": "#define MINOR 2\n"}),
            ("v3.3", "sync the news", {"NEWS": "all is well"}),
        ):
            self.fix = self.commit(subject, dict(files))
            self.git("tag", tag)
            record = self.open_record()
            done = self.bugborn("affected", "--method=r", "--advisory", self.save(record))
            self.assertEqual((done.returncode, json.loads(done.stdout)), (1, record))
            self.assertIn(f"mark the release '{tag}'", done.stderr)
        del record["affected"][0]["ranges"][1]
        self.assertEqual(self.narrowed(record)["ranges"][0]["events"][0], {"introduced": self.bug})

    def test_a_fix_may_be_tagged(self) -> None:
        self.git("tag", "--force", "v3.0", self.fix)
        entry = self.narrowed(self.open_record())
        self.assertEqual(entry["ranges"][0]["events"][0], {"introduced": self.bug})


if __name__ == "__main__":
    unittest.main()
