#!/usr/bin/env python3
"""`bugborn affected --advisory`, on records in the shapes that the databases publish."""

from __future__ import annotations

import json
import unittest
from typing import Any

from releases import CLEAR, FIX, SUBJECT, Releases

LINK = "https://example.org/team/packets"
MANIFEST = '[package]\nname = "packets"\nversion = "{}"\n'

YAML = """\
id: PYSEC-2099-1
details: Reading a packet overflows.
affected:
- package: {{name: packets, ecosystem: crates.io}}
  ranges:
  - type: ECOSYSTEM
    events:
    - introduced: 0
    - fixed: 3.10
  versions: [1.0, 2.0, 2.1]
references:
- type: FIX
  url: {link}/commit/{fix}
"""


class Case(Releases):
    """v1.0 -- bug -- v2.0 -- v2.1 -- three commits, of which one is the fix -- v3.10"""

    def setUp(self) -> None:
        super().setUp()
        self.git("remote", "add", "origin", LINK)
        self.commit("name the crate", {"Cargo.toml": MANIFEST.format("2.1.0")})
        self.release("v2.1")
        self.commit("log: say less", {"log.c": "int level;\n"})
        self.fix = self.change(f"{SUBJECT} (#41)", FIX)
        self.commit("log: say more", {"log.c": "int level = 2;\n"})
        self.release("v3.10")

    def osv(self, start: str = "0", fixed: str = "3.10.0", link: str | None = None) -> Any:
        events = [{"introduced": start}, {"fixed": fixed}]
        package = {"name": "packets", "ecosystem": "crates.io"}
        return {
            "id": "RUSTSEC-2099-1",
            "details": "The input of a packet is overrun.",
            "affected": [{"package": package, "ranges": [{"type": "SEMVER", "events": events}]}],
            "references": [{"type": "WEB", "url": link or f"{LINK}/commit/{self.fix}"}],
        }

    def save(self, record: Any, name: str = "record.json") -> str:
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(record if isinstance(record, str) else json.dumps(record))
        return str(path)

    def audit(self, record: Any, *args: str, status: int = 0) -> Any:
        """The finding on the record's package, with the narrowed record."""
        given = [] if status or args else ["--introduced", self.bug]
        result = self.ask("--advisory", self.save(record), *given, *args, status=status)
        return result["packages"][0] | {"record": result["record"]}

    def outcomes(self, record: Any, *args: str, status: int = 0) -> dict[str, str]:
        asked = self.audit(record, *args, status=status)["asked"]
        return {verdict["name"]: verdict["outcome"] for verdict in asked}

    def commits(self, finding: Any, field: str) -> list[str]:
        return [commit["commit"] for commit in finding[field]]


class Reading(Case):
    def test_yaml_keeps_its_versions_as_text(self) -> None:
        path = self.save(YAML.format(link=LINK, fix=self.fix), "record.yaml")
        words = "affected", "--advisory", path, "--introduced", self.bug
        [entry] = json.loads(self.bugborn(*words).stdout)["affected"]
        self.assertEqual(entry["versions"], ["2.0", "2.1"])
        self.assertEqual(entry["ranges"][0]["events"], [{"introduced": "2.0.0"}, {"fixed": "3.10"}])
        again = self.save(self.bugborn(*words, "--format=yaml").stdout, "again.yaml")
        self.assertEqual(
            json.loads(self.bugborn("affected", "--advisory", again).stdout)["affected"], [entry]
        )

    def test_a_cve_record(self) -> None:
        span = {"version": "0", "lessThan": "3.10", "status": "affected", "versionType": "semver"}
        cna = {
            "affected": [{"vendor": "team", "product": "packets", "versions": [span]}],
            "references": [{"url": f"{LINK}/commit/{self.fix}"}],
        }
        record = {"dataType": "CVE_RECORD", "cveMetadata": {"cveId": "CVE-2099-1"}}
        narrowed = self.audit(record | {"containers": {"cna": cna}})["record"]["containers"]["cna"]
        self.assertEqual(
            [
                (v["version"], v["lessThan"], v["status"])
                for v in narrowed["affected"][0]["versions"]
            ],
            [("0", "2.0.0", "unaffected"), ("2.0.0", "3.10", "affected")],
        )

    def test_an_error_names_the_field(self) -> None:
        broken = self.osv()
        broken["affected"][0]["ranges"][0]["events"][1] = {"fixed": ["3.10"]}
        for record, words in (
            (broken, "'affected[0].ranges[0].events[1].fixed' is a list"),
            ({"affected": [7]}, "'affected[0]' is a number"),
            ([self.osv()], "is a list"),
            ('{"id": "A",\n"affected": [}', "line 2"),
            ("id: A\naffected: [\n  {]\n", "line 3"),
            ({"affected": [{"package": {"name": "other"}}]}, "no package of this repository"),
        ):
            done = self.bugborn("affected", "--advisory", self.save(record))
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(words, done.stderr)


class CveVersions(Case):
    def cve(self, *versions: Any, default: str | None = "unaffected", fix: bool = False) -> Any:
        """A version that is a string is an affected one."""
        entries = [{"version": v} if isinstance(v, str) else v for v in versions]
        product = {"product": "packets", "versions": [{"status": "affected"} | e for e in entries]}
        product |= {"defaultStatus": default} if default else {}
        links = [{"url": f"{LINK}/commit/{self.fix}"}] * fix
        return {"containers": {"cna": {"affected": [product], "references": links}}}

    def by_record(self, record: Any) -> dict[str, str]:
        return self.outcomes(record, "--tags=v*", "--branch=main", status=1)

    def test_what_cannot_be_read_clears_nothing(self) -> None:
        for version in (
            "2.x",
            "2.*",
            "1.0-2.1",
            "1.0+",
            "2.0,2.1",
            "2.1 and earlier",
            "before 3.10",
            ">= 2.0, < 2.2, >= 4.0, < 4.1",
            "4be91c0",
            {"version": "0", "lessThan": "1.0-3", "versionType": "rpm"},
            {"version": "2.1", "lessThanOrEqual": "2.1"},
            {"version": "1.0", "lessThanOrEqual": "2.x"},
            {"version": "> 2.0", "status": "unaffected"},
            {"version": "n/a", "lessThan": "n/a", "status": "unaffected"},
        ):
            self.assertNotIn("cleared", self.by_record(self.cve(version, "9.0")).values(), version)

    def test_plain_versions_and_ranges_clear_the_rest(self) -> None:
        for version in (
            "2.0",
            "= v2.0",
            "<= 2.1",
            ">= 2.0-rc.1, < 3.10",
            {"version": "unspecified", "lessThan": "3.10"},
            {"version": "3.10", "lessThan": "3.10"},
            {"version": "2.0", "lessThanOrEqual": "2.*"},
        ):
            found = self.by_record(self.cve(version))
            self.assertEqual((found["v2.0"], found["v3.10"]), ("affected", "cleared"), version)

    def test_only_what_is_called_unaffected_is_cleared(self) -> None:
        fixed = {"version": "3.10", "status": "unaffected"}
        for record in (
            self.cve("2.1", fixed, default="unknown"),
            self.cve("2.1", fixed, default=None),
            self.cve(fixed),
        ):
            found = self.by_record(record)
            self.assertEqual([name for name in found if found[name] == "cleared"], ["v3.10"])

    def test_an_open_range_hides_no_version_that_is_named_after_it(self) -> None:
        self.assertIsNotNone(self.audit(self.cve("< 3.10", fix=True))["record"])
        self.assertIsNone(self.audit(self.cve("< 3.10", "1.0", fix=True))["record"])

    def test_what_cannot_be_read_is_not_narrowed(self) -> None:
        finding = self.audit(self.cve("< 3.10", "1.x", fix=True))
        self.assertIsNone(finding["record"])
        self.assertIn("'1.x'", finding["reason"])


class FindingTheFix(Case):
    def test_in_a_limit_event(self) -> None:
        record = self.osv(link=LINK)
        events = [{"introduced": "0"}, {"limit": self.fix}]
        record["affected"][0]["ranges"].append({"type": "GIT", "repo": LINK, "events": events})
        finding = self.audit(record)
        self.assertEqual(
            (finding["fix_source"], self.commits(finding, "fixes")), ("events", [self.fix])
        )

    def test_in_a_link_to_a_commit_or_a_pull_request(self) -> None:
        for link in f"commit/{self.fix[:10]}", "pull/41", "pull/41/files":
            finding = self.audit(self.osv(link=f"{LINK}/{link}"))
            self.assertEqual(self.commits(finding, "fixes"), [self.fix])

    def test_a_link_to_the_bugs_commit_is_not_the_fix(self) -> None:
        record = self.osv()
        record["references"].insert(0, {"type": "WEB", "url": f"{LINK}/commit/{self.bug}"})
        self.assertEqual(self.commits(self.audit(record), "fixes"), [self.fix])

    def test_without_one_the_likeliest_are_offered_and_none_is_taken(self) -> None:
        finding = self.audit(self.osv(link=f"{LINK}/pull/4"), status=1)
        self.assertEqual((finding["status"], finding["record"]), ("no-fix", None))
        self.assertEqual(self.commits(finding, "possible_fixes")[0], self.fix)

    def test_a_guess_gives_the_estimate_and_clears_nothing(self) -> None:
        self.switch("stable")
        self.replay("cherry-pick", self.fix)
        finding = self.audit(self.osv(link=LINK), "--branch=stable", "--risk=1", status=1)
        self.assertEqual(finding["estimate"]["affected"], ["v2.0", "v2.1"])
        self.assertEqual((finding["fixes"], finding["record"]), ([], None))
        self.assertEqual(finding["asked"][0]["outcome"], "possibly-affected")

    def test_a_commit_of_code_that_names_the_record_is_the_fix(self) -> None:
        record = self.osv(link=LINK) | {"aliases": ["CVE-2099-1234"]}
        self.git("reset", "--hard", "v2.1")
        self.commit("log: mend CVE-2099-12345", {"log.c": "int level;\n"})
        self.switch("private", "HEAD")
        self.change(SUBJECT, FIX)
        self.switch("main")
        merge = self.merge("private", "Merge the fix of CVE-2099-1234")
        self.commit("Tell of CVE-2099-1234", {"NEWS": "mended", "site/security.xml": "<p>one</p>"})
        self.git("tag", "--force", "v3.10")
        finding = self.audit(record)
        self.assertEqual(
            (finding["fix_source"], self.commits(finding, "fixes")), ("message", [merge])
        )

    def test_a_settled_fix_counts_in_place_of_the_records(self) -> None:
        record = self.osv(link=f"{LINK}/commit/{self.git('rev-parse', 'v3.10~1')}")
        text = f"\ufeff# settled\r\nOTHER-1 1234567\r\nrustsec-2099-1,{self.fix[:9]} # checked\r\n"
        finding = self.audit(record, "--fixes", self.save(text, "fixes.csv"))
        self.assertEqual(
            (finding["fix_source"], self.commits(finding, "fixes")), ("settled", [self.fix])
        )
        for text, words in ("RUSTSEC-2099-1 1234567", "1234567"), ("\nRUSTSEC-2099-1", "line 2"):
            fixes = self.save(text, "fixes.csv")
            done = self.bugborn("affected", "--advisory", self.save(record), "--fixes", fixes)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_a_revision_in_a_record_names_nothing(self) -> None:
        record = self.osv(link=LINK)
        events = [{"introduced": "0"}, {"fixed": "HEAD~2"}]
        record["affected"][0]["ranges"].append({"type": "GIT", "repo": LINK, "events": events})
        self.assertEqual(self.audit(record, status=1)["fixes"], [])


class Parts(Case):
    """The fix has two parts. The branch "stable" and v2.0.1 have the second."""

    def setUp(self) -> None:
        super().setUp()
        self.git("tag", "--delete", "v3.10")
        self.last = self.change("packet: forget the buffer", CLEAR)
        self.release("v3.10")
        self.switch("stable")
        self.replay("cherry-pick", self.last)
        self.release("v2.0.1")
        self.switch("main")

    def linking(self, *links: tuple[str, str], start: str = "0", event: bool = False) -> Any:
        record = self.osv(start)
        record["references"] = [{"type": kind, "url": f"{LINK}/commit/{to}"} for kind, to in links]
        events = [{"introduced": "0"}, {"fixed": self.last}]
        record["affected"][0]["ranges"] += [{"type": "GIT", "repo": LINK, "events": events}] * event
        return record

    def stable(self, record: Any) -> list[str]:
        found = self.outcomes(record, "--tags=v2.0.1", "--branch=stable", "--branch=main")
        self.assertEqual(found.pop("main"), "cleared")
        return sorted(set(found.values()))

    def test_events_and_links_of_any_kind_are_united(self) -> None:
        for record in (
            self.linking(("FIX", self.fix), event=True),
            self.linking(("WEB", self.fix), event=True),
            self.linking(("FIX", self.last), ("WEB", self.fix)),
        ):
            finding = self.audit(record)
            self.assertCountEqual(self.commits(finding, "fixes"), [self.fix, self.last])
            self.assertEqual(finding["removed"], [], "v1.0 lacks the second part, so it stays")
            self.assertEqual(self.stable(record), ["affected"])

    def test_a_link_to_the_release_is_no_part(self) -> None:
        release = self.git("rev-parse", "v3.10")
        record = self.linking(("WEB", release), ("WEB", self.fix), event=True)
        finding = self.audit(record, "--method=auto")
        self.assertCountEqual(self.commits(finding, "fixes"), [self.fix, self.last])

    def test_a_link_to_the_bug_or_to_another_branch_is_no_part(self) -> None:
        self.switch("proposal", "v2.1")
        aside = self.commit("log: try another way", {"log.c": "long level;\n"})
        record = self.linking(("WEB", self.bug), ("WEB", aside), event=True)
        del record["affected"][0]["ranges"][0]
        self.assertEqual(self.commits(self.audit(record), "fixes"), [self.last])

    def test_a_part_that_is_not_in_the_clone_is_told(self) -> None:
        record = self.linking(("FIX", self.last), ("FIX", "1234567890" * 4))
        result = self.ask("--advisory", self.save(record), "--introduced", self.bug)
        self.assertEqual(result["warnings"][0]["code"], "missing-fix")
        self.assertIsNone(result["record"])
        self.assertEqual(self.stable(record), ["possibly-affected"])

    def test_a_copy_does_not_overrule_the_record(self) -> None:
        listing = self.linking(event=True)
        listing["affected"][0]["versions"] = ["2.0.0", "2.0.1"]
        stating = self.linking(start="2.0.0", event=True)
        for record in listing, stating:
            self.assertEqual(self.stable(record), ["possibly-affected"])
        self.assertIsNone(self.audit(stating)["record"])

    def test_a_branch_that_took_the_whole_fix_is_cleared(self) -> None:
        self.switch("stable")
        self.replay("cherry-pick", self.fix)
        record = self.linking(("FIX", self.fix), start="2.0.0", event=True)
        self.assertEqual(self.outcomes(record, "--branch=stable"), {"stable": "cleared"})


class Auditing(Case):
    def test_a_stated_start_that_is_too_late_is_told_and_kept(self) -> None:
        finding = self.audit(self.osv(start="2.1.0"))
        self.assertEqual((finding["missing"], finding["record"]), (["2.0.0"], None))

    def test_a_stated_start_vouches_for_older_releases(self) -> None:
        self.git("checkout", "--quiet", "--detach", "v1.0")
        self.git(
            "tag", "v1.0.1", self.change("count down", ("i = 0; i < len; i++", "i = len; i--;"))
        )
        by_commit = self.osv()
        events = [{"introduced": self.bug}, {"fixed": self.fix}]
        by_commit["affected"][0]["ranges"].append({"type": "GIT", "repo": LINK, "events": events})
        for record, is_cleared in (self.osv(), False), (self.osv("2.0.0"), True), (by_commit, True):
            found = self.outcomes(record, "--tags=v1.0.1")
            self.assertEqual(found["v1.0.1"] == "cleared", is_cleared, record)

    def test_entries_of_one_package_are_one_claim(self) -> None:
        record = self.osv("2.0.0", "2.1.0")
        record["affected"] += self.osv("2.1.0")["affected"]
        finding = self.audit(record)
        self.assertEqual((finding["status"], finding["missing"]), ("checked", []))
        words = "--advisory", self.save(record), "--tags=v2.0", "--format=vex"
        statements = json.loads(self.bugborn("affected", *words).stdout)["statements"]
        self.assertEqual([statement["status"] for statement in statements], ["affected"])

    def test_a_stated_start_is_never_narrowed(self) -> None:
        finding = self.audit(self.osv(start="1.0.0"))
        self.assertEqual((finding["disputed"], finding["record"]), (["1.0.0"], None))

    def test_a_record_that_contradicts_its_fix_comes_back_unchanged(self) -> None:
        for fixed, words in ("2.1.0", "lacks the fix"), ("4.0.0", "calls 3.10.0 affected"):
            record = self.osv(fixed=fixed)
            done = self.bugborn(
                "affected", "--advisory", self.save(record), "--introduced", self.bug
            )
            self.assertEqual((done.returncode, json.loads(done.stdout)), (1, record))
            self.assertIn(words, done.stderr)

    def test_a_version_without_a_tag_beside_an_affected_one_is_kept(self) -> None:
        record = self.osv()
        record["affected"][0]["versions"] = ["1.0.0", "1.5.0", "2.0.0"]
        [entry] = self.audit(record)["record"]["affected"]
        self.assertEqual(entry["versions"], ["1.5.0", "2.0.0"])
        self.assertEqual(entry["ranges"][0]["events"][0], {"introduced": "1.0.1"})

    def test_a_new_record_has_the_package_and_its_versions(self) -> None:
        done = self.bugborn("affected", "--format=osv", "--introduced", self.bug, self.fix)
        [entry] = json.loads(done.stdout)["affected"]
        self.assertEqual(entry["package"]["purl"], "pkg:cargo/packets")
        events = [{"introduced": "2.0.0"}, {"fixed": "3.10.0"}]
        self.assertEqual(entry["ranges"][1], {"type": "SEMVER", "events": events})


class UnknownVersions(Case):
    """Versions may have been published that neither a tag nor the manifest names."""

    def written(self, kind: str, *args: str) -> list[str]:
        """Where the ranges of versions in a new record change."""
        done = self.bugborn("affected", "--format", kind, "--introduced", self.bug, *args, self.fix)
        [entry] = json.loads(done.stdout)["affected"]
        if kind == "cve":
            return [f"{span['status']} {span['version']}" for span in entry["versions"][1:]]
        return [" ".join(*event.items()) for event in entry["ranges"][1]["events"]]

    def test_a_range_opens_right_after_the_last_cleared_release(self) -> None:
        self.git("tag", "--delete", "v2.0")
        for tag, start in ("v1.0", "1.0.1"), ("v1.9.4", "1.9.5"), ("v2.0-rc1", "2.0.0"):
            self.git("tag", "--force", tag, "v1.0")
            [entry] = self.audit(self.osv())["record"]["affected"]
            self.assertEqual(entry["ranges"][0]["events"][0], {"introduced": start})
            self.assertEqual(self.written("osv"), [f"introduced {start}", "fixed 3.10.0"])
            self.assertEqual(self.written("cve")[1:3], [f"unknown {start}", "affected 2.1.0"])

    def test_a_fixed_line_stays_fixed(self) -> None:
        self.git("tag", "v2.3", "v2.1")
        self.switch("old", "v2.1")
        self.replay("cherry-pick", self.fix)
        self.release("v2.1.1")
        self.assertEqual(self.written("osv")[1:3], ["fixed 2.1.1", "introduced 2.2.0"])

    def test_a_backport_does_not_speak_for_the_next_line(self) -> None:
        self.git("tag", "--delete", "v2.1")
        self.switch("stable")
        self.replay("cherry-pick", self.fix)
        self.release("v2.0.1")
        self.assertEqual(
            self.written("osv")[1:], ["fixed 2.0.1", "introduced 2.1.0", "fixed 3.10.0"]
        )

    def test_the_bug_may_come_and_go_between_tags_or_before_them(self) -> None:
        self.git("tag", "--delete", "v2.0", "v2.1")
        self.assertEqual(self.written("osv"), ["introduced 1.0.1", "fixed 3.10.0"])
        self.git("tag", "--delete", "v1.0")
        self.assertEqual(self.written("cve"), ["unknown 0", "unaffected 3.10.0"])

    def test_versions_past_the_judged_lines_are_unknown(self) -> None:
        self.switch("stable")
        self.replay("cherry-pick", self.fix)
        self.release("v2.0.1")
        self.assertEqual(self.written("cve")[-1], "unaffected 3.10.0")
        found = self.written("cve", "--tags=v2.0*")
        self.assertEqual(found[-2:], ["unaffected 2.0.1", "unknown 2.1.0"])
        self.assertEqual(self.written("osv", "--tags=v2.0*")[-1], "introduced 2.1.0")
        found = self.written("osv", "--tags=v[13].*")
        self.assertEqual(found, ["introduced 2.0.0", "fixed 3.10.0"])
        self.git("tag", "--delete", "v2.0", "v2.0.1", "v2.1", "v3.10")
        self.assertEqual(self.written("cve")[:2], ["unaffected 0", "unknown 1.0.1"])


class OtherPackages(Case):
    STRANGERS = (
        ("Debian:12", "packets"),
        ("npm", "packets"),
        ("npm", "@bindings/packets"),
        ("crates.io", "packets-sys"),
    )

    def about(self, *packages: tuple[str, str]) -> Any:
        record = self.osv()
        [entry] = record["affected"]
        names = [{"ecosystem": ecosystem, "name": name} for ecosystem, name in packages]
        return record | {"affected": [entry | {"package": name} for name in names]}

    def narrowed(self, record: Any, *args: str) -> list[str]:
        result = self.ask("--advisory", self.save(record), "--introduced", self.bug, *args)
        return [
            found["ecosystem"] + " " + found["name"]
            for found in result["packages"]
            if found["status"] == "narrowed"
        ]

    def test_only_the_manifests_package_is_narrowed(self) -> None:
        record = self.about(*self.STRANGERS, ("crates.io", "packets"))
        for args in [], ["--package=packets"]:
            self.assertEqual(self.narrowed(record, *args), ["crates.io packets"])
        for stranger in self.STRANGERS:
            self.assertEqual(self.narrowed(self.about(stranger)), [], stranger)

    def test_vex_does_not_speak_for_anothers_version(self) -> None:
        words = "--advisory", self.save(self.about(("npm", "packets"))), "--format=vex"
        done = self.bugborn("affected", *words, "--tags=v*")
        self.assertIn("#v2.0", done.stdout)
        self.assertNotIn("pkg:", done.stdout)

    def test_a_siblings_fix_narrows_nothing(self) -> None:
        manifest = MANIFEST.replace("packets", "frames").format("3.10.0")
        self.commit("add frames", {"frames/Cargo.toml": manifest, "frames/a.c": "int a[2];\n"})
        record = self.about(("crates.io", "packets"), ("crates.io", "frames"))
        self.assertEqual(self.narrowed(record), ["crates.io packets"])
        second = self.commit("frames: make room", {"frames/a.c": "int a[3];\n"})
        self.git("tag", "--force", "v3.10")
        self.assertEqual(self.narrowed(record, self.fix, second), [])


class Folders(Case):
    def setUp(self) -> None:
        super().setUp()
        self.save(self.osv(), "vulns/ours.json")
        self.save({"affected": [{"package": {"name": "other"}}]}, "vulns/theirs.json")
        self.save(self.osv() | {"id": "B", "withdrawn": "2020-01-01T00:00:00Z"}, "vulns/gone.json")
        self.folder = self.home / "vulns"

    def test_which_a_branch_still_has(self) -> None:
        self.save(self.osv(link=LINK) | {"id": "A-UNFIXED"}, "vulns/unfixed.json")
        words = "--advisory", str(self.folder), "--branch=stable", "--branch=main"
        lines = self.bugborn("affected", *words).stdout.splitlines()
        self.assertEqual(
            [line.split("  has ")[0].split("  the ")[0] for line in lines[-5:]],
            [
                "stable: affected by 2, possibly affected by 0, cleared of 0",
                "  affected           RUSTSEC-2099-1",
                "  affected           A-UNFIXED",
                "",
                "main: affected by 0, possibly affected by 0, cleared of 2",
            ],
        )

    def test_vex_for_a_tag(self) -> None:
        words = "--advisory", str(self.folder), "--tags=v2.0", "--format=vex"
        [statement] = json.loads(self.bugborn("affected", *words).stdout)["statements"]
        self.assertEqual(
            (
                statement["vulnerability"]["name"],
                statement["products"][0]["@id"],
                statement["status"],
            ),
            ("RUSTSEC-2099-1", "pkg:cargo/packets@2.0.0", "affected"),
        )

    def test_a_malformed_record_costs_no_other_and_nothing_is_overwritten(self) -> None:
        self.save("{", "vulns/broken.json")
        before = {path.name: path.read_text() for path in self.folder.iterdir()}
        for output in self.home / "out", self.folder:
            words = "--advisory", str(self.folder), "--risk=1", "-o", str(output)
            done = self.bugborn("affected", *words)
            self.assertEqual(done.returncode, 2)
            self.assertIn("broken.json", done.stderr)
            self.assertEqual(
                {path.name: path.read_text() for path in self.folder.iterdir()}, before
            )
        self.assertEqual([path.name for path in (self.home / "out").iterdir()], ["ours.json"])


if __name__ == "__main__":
    unittest.main()
