#!/usr/bin/env python3
"""`bugborn affected` on what has no history to go by: folders, and refs of other projects."""

from __future__ import annotations

import unittest
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from releases import BUG, CLEAR, FIX, GUARD, PACKET, SUBJECT, Releases

from history import RING

FAULTY = PACKET.replace(*BUG)
# A fork's own change, after which the file is like no release's.
FORKED, FORKED_AND_FIXED = FAULTY.replace(*CLEAR), PACKET.replace(*CLEAR)


class Folders(Releases):
    def setUp(self) -> None:
        super().setUp()
        self.commit("add a twin", {"old/frame.c": FAULTY.replace("packet_read", "frame_read")})
        self.fix = self.change(SUBJECT, FIX)
        self.release("v3.0")

    def folder(self, files: Mapping[str, str | bytes]) -> Path:
        folder = self.home / f"tree{len(list(self.home.glob('tree*')))}"
        folder.mkdir()
        self.write({str(folder / name): content for name, content in files.items()})
        return folder

    def judge(self, folder: Path, *fix: str) -> Any:
        self.result = self.ask("--introduced", self.bug, f"--tree={folder}", *(fix or [self.fix]))
        return self.result["trees"][0]

    def expect_tree(self, files: Mapping[str, str | bytes], outcome: str, reason: str) -> str:
        tree = self.judge(self.folder(files))
        self.assertEqual((tree["outcome"], tree["reason"]), (outcome, reason), tree["text"])
        self.assertEqual(tree["affected"], outcome == "affected")
        return tree["text"]

    def test_any_path_and_any_layout(self) -> None:
        respaced = FORKED.replace("\t", "  ").replace(" <= ", "<=").replace("\n", " /* x */\r\n")
        text = self.expect_tree({"deps/net/packet.c": respaced}, "affected", "has-bug")
        self.assertEqual(text, "has the faulty code in 'deps/net/packet.c'")
        self.expect_tree({"deps/net/packet.c": FORKED_AND_FIXED}, "cleared", "fixed")

    def test_any_name_and_amid_other_code(self) -> None:
        self.expect_tree({"all_in_one.cc": RING + FORKED + RING}, "affected", "has-bug")

    def test_the_worst_of_two_copies_counts(self) -> None:
        files = {"a/packet.c": FORKED_AND_FIXED, "b/packet.c": FORKED}
        self.assertIn("'b/packet.c'", self.expect_tree(files, "affected", "has-bug"))

    def test_a_tarball_is_judged_as_its_release(self) -> None:
        self.expect_tree({"packet.c": FAULTY}, "affected", "has-bug")
        self.assertEqual(self.judge(self.folder({"packet.c": PACKET}))["outcome"], "cleared")

    def test_finding_no_code_clears_nothing(self) -> None:
        files = {"packet.c": RING, "fix.patch": FAULTY, ".git/packet.c": FAULTY}
        self.expect_tree(files, "possibly-affected", "lacks-code")

    def test_a_like_file_of_the_project_is_no_copy(self) -> None:
        twin = {"x/old/frame.c": (self.repo / "old/frame.c").read_text()}
        self.expect_tree(twin | {"x/packet.c": FORKED_AND_FIXED}, "cleared", "fixed")
        self.expect_tree(twin, "possibly-affected", "lacks-code")

    def test_the_file_with_other_code_in_that_place_is_not_cleared(self) -> None:
        loop = "for (int i = 0; i <= len; i++)\n\t\tpacket->data[copied++] = in[i];"
        rewritten = FAULTY.replace(loop, "memcpy(packet->data, in, copied = len + 1);")
        self.expect_tree({"packet.c": rewritten}, "possibly-affected", "code-differs")

    def test_half_of_the_fix(self) -> None:
        second = self.change("second", CLEAR)
        tree = self.judge(self.folder({"packet.c": FORKED}), self.fix, second)
        self.assertEqual((tree["affected"], tree["reason"]), (True, "has-bug"))

    def test_a_fix_that_only_adds(self) -> None:
        guard = self.change("guard", GUARD)
        for code, is_affected in (FORKED, True), (FORKED.replace(*GUARD), False):
            tree = self.judge(self.folder({"packet.c": code}), guard)
            self.assertEqual((tree["affected"], tree["doubtful"]), (is_affected, False))

    def test_a_fix_with_no_code_clears_no_folder(self) -> None:
        tree = self.judge(self.folder({"ring.c": RING}), self.commit("fix", {"logo.png": b"\0\1"}))
        self.assertEqual((tree["outcome"], tree["reason"]), ("possibly-affected", "lacks-code"))

    def test_what_cannot_be_searched_is_not_cleared(self) -> None:
        for name, content in ("packet.c", FAULTY.encode("utf-16")), ("packet.tar.gz", b"\0"):
            self.assertIn(name, self.expect_tree({name: content}, "possibly-affected", "unread"))
            self.assertIn(name, self.result["warnings"][0]["message"])

    def test_a_copy_under_another_ending(self) -> None:
        for name in "packet.inc", "packet.c.in", "gpu/packet.cu":
            self.expect_tree({name: "/* A copy. */\n" + FORKED}, "affected", "has-bug")
        self.expect_tree(
            {"packet.patch": FAULTY, "ring.c": RING}, "possibly-affected", "lacks-code"
        )

    def test_an_unreadable_source_beside_others_is_not_cleared(self) -> None:
        for name, content in ("old/packet.c", FAULTY.encode("utf-16")), ("packet.c.gz", b"\0\1"):
            self.expect_tree({name: content, "packet.c": PACKET}, "possibly-affected", "unread")

    def test_a_folder_without_sources_is_not_cleared(self) -> None:
        for files in {}, {"packet.o": b"\0\1"}:
            self.expect_tree(files, "possibly-affected", "lacks-code")

    def test_links(self) -> None:
        folder = self.folder({"packet.c": PACKET})
        (folder / "loop").symlink_to(".")
        (folder / "dead.c").symlink_to("nowhere")
        self.assertEqual(self.judge(folder)["outcome"], "cleared")
        (folder / "vendor").symlink_to(self.folder({"packet.c": FAULTY}))
        self.assertEqual(self.judge(folder)["reason"], "unread")

    def test_a_base_lends_its_history(self) -> None:
        reworked = PACKET.replace("i < len; i++)\n\t\tpacket", "in + i != end; i++)\n\t\tpacket")
        for code, base, outcome in (
            (reworked, [], "possibly-affected"),
            (reworked, ["--base=v3.0"], "cleared"),
            (reworked, ["--base=v2.0"], "possibly-affected"),
            (FORKED, ["--base=v3.0"], "affected"),
            (FORKED, ["--base=v1.0"], "possibly-affected"),
        ):
            tree = self.judge(self.folder({"packet.c": code}), *base, self.fix)
            self.assertEqual(tree["outcome"], outcome, base)

    def test_no_such_folder(self) -> None:
        for path, words in ("absent", "No such file"), ("packet.tgz", "unpack the archive"):
            done = self.bugborn("affected", f"--tree={path}", self.fix)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_text_and_page(self) -> None:
        trees = [
            f"--tree={self.folder(files)}"
            for files in ({"<\x1b/packet.c": FORKED}, {"ring.c": RING})
        ]
        text = self.bugborn("affected", *trees, self.fix).stdout
        self.assertRegex(
            text, r"\nfolders\n.*tree0 +affected .*\n.*tree1 +possibly affected +has no"
        )
        self.assertNotIn("\x1b", text)
        page = self.bugborn("affected", "--format=html", *trees, self.fix).stdout
        self.assertIn("Folders: 1 of 2 affected", page)
        self.assertIn("&lt;", page)


class UnrelatedRefs(Releases):
    def test_a_product_that_vendors_the_code(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.git("switch", "-q", "--orphan", "product")
        for tag, files in (
            ("product-1", {"main.c": RING}),
            ("product-2", {"third_party/net.c": FORKED}),
            ("product-3", {"third_party/net.c": FORKED_AND_FIXED}),
        ):
            self.commit("import", files)
            self.git("tag", tag)
        result = self.ask("--introduced", self.bug, "--tags=product*", fix)
        self.assertEqual([t["reason"] for t in result["tags"]], ["lacks-code", "has-bug", "fixed"])
        self.assertEqual(result["ranges"][0]["fixed"], "product-3")
        self.assertEqual(result, self.ask("--introduced", self.bug, "--tags=product*", fix))

    def test_no_word_clears_what_shares_no_history(self) -> None:
        fix = self.change(SUBJECT, FIX)
        self.git("switch", "-q", "--orphan", "pages")
        self.commit("publish", {"index.html": "<p>Packets</p>\n"})
        self.assertEqual(
            self.ask("--introduced", self.bug, fix)["possibly_affected_branches"], ["pages"]
        )


if __name__ == "__main__":
    unittest.main()
