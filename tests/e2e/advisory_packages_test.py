#!/usr/bin/env python3
"""The package and the version of each release, as its own manifest gives them."""

from __future__ import annotations

import json
import unittest
from typing import Any

from releases import BUG, PACKET, SUBJECT, URL

from history import History

MODULE = "example.org/team/packets"
GO = {"go.mod": f"module {MODULE}\n"}


class Packages(History):
    def setUp(self) -> None:
        super().setUp()
        self.git("remote", "add", "origin", URL)
        self.path = "packet.c"

    def grow(self, files: dict[str, str], steps: str) -> None:
        """Commit the files, and then each step: BUG, FIX or a tag."""
        start = {} if (self.repo / self.path).exists() else {self.path: PACKET}
        self.commit("describe the package", {**start, **files})
        for step in steps.split():
            if step == "BUG":
                self.bug = self.edit("copy the terminator too", self.path, *BUG)
            elif step == "FIX":
                self.fix = self.edit(SUBJECT, self.path, BUG[1], BUG[0])
            else:
                self.commit("news", {"NEWS": step})
                self.git("tag", step)

    def entries(self, kind: str = "osv") -> Any:
        self.done = self.bugborn("affected", "--format", kind, "--introduced", self.bug, self.fix)
        return json.loads(self.done.stdout)["affected"]

    def ranges(self) -> dict[str, str]:
        """The events of each package, such as "+1.1 -1.2"."""
        return {
            entry["package"]["name"]: " ".join(
                ("+" if kind == "introduced" else "-") + at
                for event in entry["ranges"][1]["events"]
                for kind, at in event.items()
            )
            for entry in self.entries()
        }

    def test_names_in_each_kind_of_manifest(self) -> None:
        script = 'NAME = "A.b"\nsetup(  # name="x"\n ext=[Ext(name="a._c", f=g())],\n name=NAME,\n)'
        pom = "<project><groupId>org</groupId><artifactId>{}</artifactId></project>"
        self.grow({}, "v1.0 BUG v1.1")
        for file, text, name in (
            ("pyproject.toml", '[project]\r\nname = "Packet__Tools.core"\r\n', "packet-tools-core"),
            ("setup.py", script, "a-b"),
            ("setup.py", 'Ext(name="a._c")\nsetup(name=read_name())\n', None),
            ("pom.xml", "\ufeff" + pom.format("net"), "org:net"),
            ("pom.xml", pom.format("net_${scala}"), None),
            ("net.gemspec", "Gem::Specification.new { |s| s.name = 'net' }", "net"),
            ("Net.csproj", "<Project><PackageId>Team.Net</PackageId></Project>", "Team.Net"),
        ):
            self.git("reset", "--hard", "v1.1")
            self.grow({file: text}, "FIX")
            self.assertEqual(self.entries()[0].get("package", {}).get("name"), name, text)
            self.assertEqual("names none" in self.done.stderr, name is None)

    def test_a_package_json_for_tools_owns_no_ruby(self) -> None:
        self.path = "lib/packet.rb"
        self.grow({"package.json": '{"name": "docs"}'}, "v1.0.0 BUG v1.1.0 FIX v1.2.0")
        self.assertNotIn("package", self.entries()[0])

    def test_each_name_has_its_own_entry(self) -> None:
        self.grow({"package.json": '{"name": "old"}'}, "v1.0.0 BUG v1.1.0")
        self.grow({"package.json": '{"name": "new"}'}, "v2.0.0 FIX v2.0.1")
        self.assertEqual(self.ranges(), {"new": "+0 -2.0.1", "old": "+1.1.0"})
        self.assertEqual([entry["packageName"] for entry in self.entries("cve")], ["new", "old"])

    def test_go_major_versions_and_pseudo_versions(self) -> None:
        self.grow(GO, "v1.0.0 BUG v1.1.0")
        self.grow({"go.mod": f"module {MODULE}/v2\n"}, "v2.0.0 FIX v2.0.1")
        self.assertEqual(self.ranges(), {f"{MODULE}/v2": "+0 -2.0.1", MODULE: "+1.0.1-0"})

    def test_go_names_a_commit_after_the_tag_behind_it(self) -> None:
        """The bug's commit is 1.0.1-0.TIME-HASH, which is below the clean 1.0.1 of a branch."""
        self.grow(GO, "v1.0.0")
        self.switch("stable", "v1.0.0")
        self.grow({"README": "stable"}, "v1.0.1")
        self.switch("main")
        self.grow({"README": "main"}, "BUG v1.1.0 FIX v1.2.0")
        self.assertEqual(self.ranges(), {MODULE: "+1.0.1-0 -1.0.1 +1.0.2-0 -1.2.0"})

    def test_the_manifests_version_counts_where_the_tag_has_another(self) -> None:
        for number, steps in (120, "r120 BUG"), (121, "r121 FIX"), (122, "r122"):
            self.grow({"package.json": f'{{"name": "p", "version": "0.{number}.0"}}'}, steps)
        self.assertEqual(self.ranges(), {"p": "+0.121.0 -0.122.0"})

    def test_a_version_that_the_ecosystem_cannot_read_bounds_no_range(self) -> None:
        crate = {"Cargo.toml": '[package]\nname = "md-5"\n'}
        self.grow(crate, "md-5-v1.0.0 BUG md-5-v1.1.0 FIX md-5-v1.1.0.1 md-5-v1.2.0")
        self.assertEqual(self.ranges(), {"md-5": "+1.1.0 -1.2.0"})
        self.assertEqual(self.entries()[0]["versions"], ["1.1.0"])


if __name__ == "__main__":
    unittest.main()
