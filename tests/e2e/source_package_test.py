#!/usr/bin/env python3
"""Folders as tarballs and source packages are: quilt's patches, their base, and what hides code."""

from __future__ import annotations

import difflib
import json
import unittest
from typing import Any

from releases import CLEAR, GUARD, PACKET, SUBJECT, Change, Releases

ADAPTED = GUARD[0], GUARD[1].replace("packet_fail(packet, TOO_LONG)", "packet_fail(packet, E2BIG)")


class Package(Releases):
    """The fix adds a guard. The folder starts as v2.0, which lacks it."""

    def setUp(self) -> None:
        super().setUp()
        self.fix = self.change(SUBJECT, GUARD)
        self.release("v3.0")
        self.tree = self.home / "packets-2.0"
        self.unpack("v2.0")

    def put(self, path: str, text: str) -> None:
        (self.tree / path).parent.mkdir(parents=True, exist_ok=True)
        (self.tree / path).write_text(text)

    def unpack(self, revision: str) -> None:
        for path in self.git("ls-tree", "-r", "--name-only", revision).split():
            self.put(path, self.git("show", f"{revision}:{path}") + "\n" * (path != "NEWS"))

    def edit_source(self, change: Change) -> None:
        before = (self.tree / "packet.c").read_text()
        self.assertIn(change[0], before)
        self.put("packet.c", before.replace(*change))

    def apply(self, name: str, change: Change, header: str = "") -> None:
        before = (self.tree / "packet.c").read_text()
        self.edit_source(change)
        lines = [text.splitlines(True) for text in (before, before.replace(*change))]
        diff = "".join(difflib.unified_diff(lines[0], lines[1], "a/packet.c", "b/packet.c"))
        self.put(f"debian/patches/{name}", f"{header}\n{diff}")
        self.put(f".pc/{name}/packet.c", before)
        with (self.tree / ".pc/applied-patches").open("a") as applied:
            applied.write(name + "\n")

    def record(self, start: str = "2.0", fix: bool = True) -> str:
        events = [{"introduced": start}, {"fixed": "3.0"}]
        entry = {
            "package": {"name": self.repo.name},
            "ranges": [{"type": "ECOSYSTEM", "events": events}],
        }
        links = [{"type": "FIX", "url": f"https://example.org/a/b/commit/{self.fix}"}] * fix
        path = self.home / "records/record.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            json.dumps({"id": "CVE-2099-1234", "affected": [entry], "references": links})
        )
        return f"--advisory={path.parent}"

    def verdict(self, *args: str) -> Any:
        done = self.bugborn(
            "affected", "--format=json", f"--tree={self.tree}", *(args or [self.record()])
        )
        result = json.loads(done.stdout)
        self.warnings = " ".join(warning["message"] for warning in result["warnings"])
        return result["packages"][0]["asked"][0]


class Patches(Package):
    def test_the_patch_that_mends_is_named(self) -> None:
        self.apply("first.patch", CLEAR)
        self.assertEqual(self.verdict()["outcome"], "affected")
        self.apply("guard.patch", GUARD)
        found = self.verdict()
        self.assertEqual(found["reason"], "fixed")
        self.assertIn("'debian/patches/guard.patch'", found["text"])

    def test_an_adapted_patch_counts_only_if_it_names_the_fix_or_the_bug(self) -> None:
        self.apply("a.patch", ADAPTED)
        diff = (self.tree / "debian/patches/a.patch").read_text()
        for header, is_cleared in (
            ("Fixes CVE-2099-12345", False),
            (f"This reverts commit {self.fix}", False),
            ("Fixes cve-2099-1234.", True),
            (f"Origin: https://example.org/commit/{self.fix[:10]}", True),
        ):
            self.put("debian/patches/a.patch", header + diff)
            self.assertEqual(self.verdict()["outcome"] == "cleared", is_cleared, header)

    def test_a_name_excuses_neither_faulty_code_nor_an_edit_by_hand(self) -> None:
        self.apply("CVE-2099-1234.patch", CLEAR)
        found = self.verdict()
        self.assertEqual(found["outcome"], "affected")
        self.assertIn("check 'debian/patches/CVE-2099-1234.patch'", found["text"])
        self.edit_source(ADAPTED)
        self.assertNotEqual(self.verdict()["outcome"], "cleared")

    def test_a_later_patch_may_rework_the_fix_but_not_undo_it(self) -> None:
        self.apply("guard.patch", GUARD)
        self.apply("errors.patch", (GUARD[1], ADAPTED[1]))
        self.assertIn("guard.patch", self.verdict()["text"])
        self.apply("undo.patch", (ADAPTED[1], ADAPTED[0]))
        self.assertEqual(self.verdict()["outcome"], "affected")


class Base(Package):
    def base(self) -> str:
        text = self.bugborn("affected", self.record(), f"--tree={self.tree}").stdout
        return text.partition("(made from ")[2].partition(")")[0]

    def test_it_is_found_beneath_the_patches(self) -> None:
        self.apply("guard.patch", GUARD)
        self.put("configure", "generated")
        self.assertEqual(self.base(), "v2.0")

    def test_there_is_none_for_a_changed_source_or_between_two_tags(self) -> None:
        self.edit_source(CLEAR)
        self.assertEqual(self.base(), "")
        self.unpack(self.bug)
        self.git("tag", "v1.9", self.bug)
        self.put("NEWS", "neither")
        self.assertEqual(self.base(), "")

    def test_the_records_word_on_the_base_counts(self) -> None:
        self.put("packet.c", PACKET.replace("packet_reset", "packet_wipe"))
        for start, is_cleared in ("2.0", True), ("1.0", False):
            found = self.verdict(self.record(start, fix=False), "--base=v1.0")
            self.assertEqual(found["outcome"] == "cleared", is_cleared)


class Gaps(Package):
    def setUp(self) -> None:
        super().setUp()
        self.unpack("v3.0")

    def test_an_archive_may_hide_the_code(self) -> None:
        self.put("doc/manual.1.gz", "not code")
        self.assertEqual(self.verdict()["outcome"], "cleared")
        for path in "deps/old.tar.gz", "deps/old.zip", "deps/packet.c.xz":
            self.put(path, "packed")
            self.assertEqual(self.verdict()["reason"], "unread", path)
            self.assertIn(path, self.warnings)
            (self.tree / path).unlink()

    def test_the_projects_own_archive_is_none(self) -> None:
        self.commit("keep a sample", {"sample.zip": "packed"})
        for text, outcome in ("packed", "cleared"), ("packed anew", "possibly-affected"):
            self.put("sample.zip", text)
            self.assertEqual(self.verdict()["outcome"], outcome)

    def test_so_may_an_empty_submodule(self) -> None:
        self.put(".gitmodules", '[submodule "old"]\n\tpath = deps/old\n')
        (self.tree / "deps/old").mkdir(parents=True)
        self.assertEqual(self.verdict()["reason"], "unread")
        self.put("deps/old/README", "checked out")
        self.assertEqual(self.verdict()["outcome"], "cleared")


class ExitCode(Package):
    def test_only_what_is_asked_about_counts(self) -> None:
        for source in [self.record()], [self.fix]:
            for asked, status in (
                ("--tags=v3.0", 0),
                ("--tags=v[23].0", 1),
                (f"--tree={self.tree}", 1),
            ):
                done = self.bugborn("affected", "--exit-code", asked, *source)
                self.assertEqual(done.returncode, status, (source, asked))

    def test_nothing_is_cleared_by_asking_nothing(self) -> None:
        self.assertEqual(
            self.bugborn("affected", "--exit-code", "--tags=w*", self.fix).returncode, 1
        )
        self.assertEqual(self.bugborn("affected", "--exit-code", self.record()).returncode, 2)


if __name__ == "__main__":
    unittest.main()
