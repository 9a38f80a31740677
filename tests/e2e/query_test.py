#!/usr/bin/env python3
"""The fix as people have it, what they know of the bug, and causes as they write them."""

from __future__ import annotations

import base64
import json
import quopri
import unittest

from history import RING, History

BAD, GOOD = "i <= size", "i < size"


class Broken(History):
    """born -- bug, with the fix still to come."""

    def setUp(self):
        super().setUp()
        self.born = self.commit("ring: add the ring", {"ring.c": RING, "README": "A ring.\n"})
        self.bug = self.edit("ring: allow a full buffer", "ring.c", GOOD, BAD)

    def mend(self, message="ring: stop at the last slot"):
        return self.edit(message, "ring.c", BAD, GOOD)

    def find(self, *args, stdin=None):
        (answer,) = self.printed("find", "--format=json", *args, stdin=stdin)
        return answer

    def expect(self, commit, *args, stdin=None):
        answer = self.find(*args, stdin=stdin)
        self.assertEqual(answer["inducing"], [commit], answer)
        return answer

    def expect_nobody(self, code, *args):
        answer = self.find(*args)
        self.assertEqual(answer["inducing"], [])
        self.assertIn(code, [warning["code"] for warning in answer["warnings"]])
        return answer

    def expect_error(self, words, *args):
        done = self.bugborn("find", *args)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(words, done.stderr)


class Fixes(Broken):
    def make_pull_request(self):
        self.switch("topic", "main")
        first = self.edit("ring: stop earlier", "ring.c", BAD, "i < size - 1")
        return first, self.edit("ring: but not so early", "ring.c", "size - 1", "size")

    def test_a_range_is_one_change_from_where_it_branched(self):
        first, tip = self.make_pull_request()
        self.expect(first, "--method=r", tip)
        self.switch("main")
        self.edit("ring: start from one", "ring.c", "total = 0", "total = 1")
        for revisions in "main..topic", "main...topic", "..topic":
            self.assertEqual(self.expect(self.bug, "--method=r", revisions)["fix"], [tip])
        self.expect(self.bug, "main..topic")
        self.expect_error("has no commit", "topic..topic")

    def test_a_tip_that_blames_its_own_branch_is_told_of_the_range(self):
        self.git("update-ref", "refs/remotes/origin/HEAD", "main")
        _, tip = self.make_pull_request()
        self.assertIn(f"origin/HEAD..{tip[:12]}", self.bugborn("find", "--method=r").stderr)
        self.assertEqual(self.bugborn("find", "--method=r", "origin/HEAD..").stderr, "")

    def test_a_url(self):
        fix = self.mend()
        for path in f"-/commit/{fix}#diff-1234abcd", f"commit/?id={fix[:9]}", f"+/{fix}%5E%21/":
            self.expect(self.bug, f"https://example.org/acme/ring/{path}")
        self.expect_error("holds no commit's hash", "https://example.org/acme/ring/pull/12")

    def test_a_url_with_other_hashes(self):
        fix, other = self.mend(), self.bug
        for path in [
            f"?p=ring.git;a=commitdiff;h={fix};hp={other}",
            f"?p=ring.git;a=blobdiff;f=ring.c;h={'a' * 40};hp={'b' * 40};hb={fix};hpb={other}",
            f"diff/?id={fix}&id2={other}",
            f"commit/?id={fix}&h={other}",
            f"commit/{fix}?short_path=1234abc",
            f"+/{fix}/tests/20210314.c",
        ]:
            self.assertEqual(self.expect(self.bug, f"https://example.org/{path}")["fix"], [fix])
        self.expect_error("holds no commit's hash", f"https://example.org/diff/?id2={other}")

    def test_a_second_file_is_not_dropped(self):
        for option in "--patch", "--report":
            self.expect_error(f"{option} can be given only once", option, "a", option, "b")

    def test_the_work_tree(self):
        self.expect_nobody("nothing-to-trace", "--worktree")
        self.assertEqual(self.bugborn("find").stderr, "")
        self.write({"ring.c": RING})
        self.expect(self.bug, "--worktree")
        self.assertIn("answering for HEAD", self.bugborn("find").stderr)
        self.assertEqual(self.bugborn("find", "HEAD").stderr, "")
        self.git("add", "ring.c")
        self.expect(self.bug, "--worktree", "-m", "ring: stop")
        self.expect_error("in one way", "--worktree", "--staged")

    def test_the_work_tree_runs_no_filter_of_the_repository(self):
        self.write({"ring.c": RING, ".git/info/attributes": "*.c filter=own diff=own\n"})
        for setting in "filter.own.clean", "diff.own.textconv", "diff.own.command":
            self.git("config", setting, f"touch {self.home}/ran; cat")
        self.expect(self.bug, "--worktree")
        self.assertFalse((self.home / "ran").exists())


class Bounds(Broken):
    def test_no_ancestor_of_a_good_release_is_a_candidate(self):
        self.switch("stable", self.born)
        release = self.commit("Release 1.0", {"README": "Ring 1.0.\n"})
        self.switch("main")
        self.mend()
        unbounded = self.find("--top=0")["candidates"]
        self.assertIn(self.born, [candidate["commit"] for candidate in unbounded])
        (only,) = self.expect(self.bug, "--top=0", "--good", release)["candidates"]
        self.assertGreaterEqual(only["probability"], unbounded[0]["probability"])
        self.expect_nobody("nothing-to-trace", "--method=r", "--good", self.bug)
        self.expect_error("already has the fix", "--good", "HEAD")
        self.expect_error("v9", "--good", "v9")

    def test_a_branch_that_was_mended_is_good_for_another_reason(self):
        fix = self.mend()
        for note in [], ["-x"]:
            self.switch(f"stable{len(note)}", self.bug)
            self.replay("cherry-pick", *note, fix)
            if note:  # Now only the note tells.
                self.write({"ring.c": "int ring;\n"})
                self.git("commit", "--all", "--amend", "--no-edit")
            self.expect_error("a copy of the fix", "--good", "HEAD", fix)
        self.switch("reworded", self.born)
        self.commit("Mend it otherwise", {"ring.c": "int ring;\n"})
        warnings = self.expect(self.bug, "--good", "HEAD", fix)["warnings"]
        self.assertEqual([warning["code"] for warning in warnings], ["good-on-branch"])

    def test_before(self):
        self.mend()
        self.expect(self.bug, "--method=r", "--before=2020-09-16")
        self.expect_nobody("nothing-to-trace", "--method=r", "--before=2020-09-15")
        self.expect_error("malformed or ambiguous", "--before=3/4/20")

    def test_paths(self):
        other = self.commit("Add a tool", {"tools/show.c": "int width = 80;\n"})
        self.commit("Mend both", {"ring.c": RING, "tools/show.c": "int width = 72;\n"})
        for path, commit in ("tools", other), ("*show.c", other), (":!tools", self.bug):
            self.expect(commit, "--method=b", "--path", path)
        self.expect(other, "--method=b", "-C", "tools", "--path=.")
        self.expect_nobody("nothing-to-trace", "--path=docs")

    def test_a_weak_verdict_is_withheld_and_the_ranking_stays(self):
        self.mend()
        sure = self.expect(self.bug, "--min-probability=0.3")
        weak = self.expect_nobody("unsure", "--min-probability=1")
        self.assertEqual(weak["candidates"], sure["candidates"])
        done = self.bugborn("find", "--min-probability=1", "--format=fixes")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.expect_nobody("unsure", "--method=r", "--min-probability=0.1")
        self.expect_error("min-probability", "--min-probability=80")

    def test_a_reason_says_how_many_lines_it_is_about(self):
        self.commit("Log it", {"ring.c": RING + "int one;\nint two;\nint three;\n"})
        self.commit("Do not", {"ring.c": RING})
        (reason,) = self.find("--method=b")["candidates"][0]["evidence"]
        self.assertEqual((reason["line"], reason["lines"]), (25, 3))


class Mail(Broken):
    def mailed(self, *options):
        """The mail for the last commit, which is then taken back."""
        mail = self.git("format-patch", "--stdout", "-1", *options) + "\n"
        self.git("reset", "-q", "--hard", "HEAD^")
        return mail

    def test_encodings(self):
        self.mend(f"ring: stop\n\nBroken by {self.bug}, where i = size.")
        head, body = self.mailed().split("\n\n", 1)
        stuffed = body.replace("\n ", "\n  ")
        for header, text in (
            ("Content-Transfer-Encoding: base64", base64.encodebytes(body.encode()).decode()),
            (
                "Content-Transfer-Encoding: quoted-printable",
                quopri.encodestring(body.encode()).decode(),
            ),
            ("Content-Type: text/plain; format=flowed", stuffed),
        ):
            answer = self.expect(self.bug, "--patch=-", stdin=f"{head}\n{header}\n\n{text}")
            self.assertEqual([cause["commit"] for cause in answer["declared"]], [self.bug])

    def test_a_thread_counts_by_the_patches_of_its_last_version(self):
        attempt = self.edit("ring: skip one", "ring.c", "i = 0;", "i = 1;")
        first = self.mailed()
        self.mend()
        second = self.mailed("-v2", "--cover-letter", f"--interdiff={attempt}")
        reply = first.replace("Subject: [PATCH]", "Subject: Re: [PATCH v2 1/1]")
        alone = self.find("--patch=-", stdin=second)
        self.assertEqual(self.expect(self.bug, "--patch=-", stdin=first + second + reply), alone)

    def test_base_commit(self):
        self.mend()
        mail = self.mailed(f"--base={self.bug}")
        elsewhere = mail.replace(f"base-commit: {self.bug}", "base-commit: " + "1234abcd" * 5)
        (warning,) = self.expect(self.bug, "--patch=-", stdin=elsewhere)["warnings"]
        self.assertEqual(warning["code"], "other-base")
        self.edit("ring: count down", "ring.c", "i++", "i--")
        self.expect(self.bug, "--patch=-", stdin=mail)


class Causes(Broken):
    def reword(self, message):
        self.bug = self.replay("commit", "-q", "--amend", "-m", message)

    def merge_as(self, message, extra_commits=0):
        self.switch("topic", "main")
        for number in range(extra_commits):
            self.commit("Describe it", {"README": f"A ring, {number}.\n"})
        self.git("branch", "-f", "main", self.born)
        self.switch("main")
        self.commit("Add a licence", {"COPYING": "Free.\n"})
        return self.merge("topic", message)

    def declared(self, body):
        self.mend(f"ring: stop at the last slot\n\n{body}")
        return [(cause["commit"], cause["agrees"]) for cause in self.find()["declared"]]

    def test_a_pull_request_of_one_commit_is_that_commit(self):
        self.merge_as("Merge pull request #43 from acme/topic")
        body = "A regression from https://example.org/acme/ring/pull/43."
        self.assertEqual(self.declared(body), [(self.bug, True)])
        self.assertEqual([case["inducing"] for case in self.printed("mine")], [[self.bug]])

    def test_a_longer_one_is_its_merge_and_agrees_with_what_that_brought(self):
        merge = self.merge_as("Merge branch 'topic'\n\nSee merge request acme/ring!43", 1)
        self.assertEqual(self.declared("Broken by !43."), [(merge, True)])

    def test_a_merge_does_not_agree_with_what_was_there_before(self):
        self.switch("topic", "main")
        self.commit("Describe it", {"README": "Round.\n"})
        self.switch("main")
        merge = self.merge("topic")
        self.assertEqual(self.declared(f"Broken by {merge}."), [(merge, False)])

    def test_a_squash_counts_before_a_mention(self):
        self.reword("ring: allow a full buffer (#43)")
        self.commit("Describe #43", {"README": "It may be full.\n"})
        self.assertEqual(self.declared("This was introduced by #43."), [(self.bug, True)])

    def test_a_change_id(self):
        change = "I" + "5c0ffee1" * 5
        self.reword(f"ring: allow a full buffer\n\nChange-Id: {change}")
        self.assertEqual(self.declared(f"I broke it in {change[:11]}."), [(self.bug, True)])

    def test_a_trailer_never_contradicts_the_message_in_silence(self):
        self.mend(f"ring: stop at the last slot\n\nThis was introduced by {self.born}.")
        done = self.bugborn("find", "--format=fixes")
        self.assertIn(self.bug[:12], done.stdout)
        self.assertIn(f"names another cause: {self.born[:12]}", done.stderr)


class Files(Broken):
    def test_a_conversion_is_not_accused(self):
        text = RING.replace(GOOD, BAD)
        for name, saved in ("wide.c", text.encode("utf-16")), ("mac.c", text.replace("\n", "\r")):
            self.commit("Add it", {name: saved})
            self.commit("Convert it", {name: text})
            self.commit("Mend it", {name: RING})
            for method in "auto", "b", "ma", "tracevic":
                self.expect_nobody("skipped-file", f"--method={method}")

    def test_files_whose_lines_are_not_their_own(self):
        pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n"
        for kind, text in ("Git LFS", pointer), ("CR-terminated", "int a;\rint b = {};\r"):
            self.commit("Add it", {"data.c": text.format(1)})
            self.commit("Mend it", {"data.c": text.format(2)})
            self.assertIn(kind, json.dumps(self.expect_nobody("skipped-file")))

    def test_an_ignore_list_in_utf_16(self):
        self.commit("List it", {".git-blame-ignore-revs": f"{self.born}\n".encode("utf-16")})
        self.mend()
        self.assertEqual(self.expect(self.bug, "--method=ma")["warnings"], [])

    def test_an_ignore_list_that_cannot_be_read(self):
        self.commit("List it", {".git-blame-ignore-revs": f"{self.born[:12]}\n"})
        self.mend()
        (warning,) = self.expect(self.bug, "--method=ma")["warnings"]
        self.assertEqual(warning["code"], "ignore-list")

    def test_a_lock_file_does_not_use_up_the_limit_on_lines(self):
        def lock(n):
            return {"Cargo.lock": "".join(f"{i}, {i * n % 97}, {n},\n" for i in range(20000))}

        self.commit("Lock", lock(1))
        self.commit("ring: stop at the last slot", lock(2) | {"ring.c": RING})
        self.expect(self.bug, "--method=b")

    def test_a_fix_that_renames_and_edits_2000_files(self):
        texts = ["".join(f"int v{n}_{i};\n" for i in range(9)) for n in range(2000)]
        self.commit("Add them", {f"old/{n}.js": text for n, text in enumerate(texts)})
        bug = self.edit("Break one", "old/1999.js", "v1999_4;", "v1999_4 = 1;")
        self.git("rm", "-rq", "old")
        self.commit(
            "Port them", {f"new/m{n}.ts": text + "int ts;\n" for n, text in enumerate(texts)}
        )
        self.assertEqual(self.expect(bug, "--method=b")["warnings"], [])

    def test_a_lost_old_version_is_told(self):
        self.edit("ring: trace more", "ring.c", '"summed"', '"all summed"')
        self.mend()
        self.lose(f"{self.born}:ring.c")
        codes = [warning["code"] for warning in self.find("--no-cache")["warnings"]]
        self.assertIn("missing-object", codes)

    def test_no_learned_method_follows_a_tag_or_misses_a_cve(self):
        def rankings(message, *options):
            self.replay("commit", "-q", "--amend", "-m", f"ring: stop\n\n{message}")
            answers = (self.find(f"--method={m}", *options) for m in ("auto", "tracevic", "neural"))
            return [(answer["inducing"], answer.get("details")) for answer in answers]

        self.mend()
        self.assertEqual(
            rankings(f'Fixes: {self.born[:12]} ("ring: add the ring")'),
            rankings(f'Fixes: {self.bug[:12]} ("ring: allow a full buffer")'),
        )
        self.assertEqual(rankings("CVE-2099-0001"), rankings("CVE-2099-0001", "--vulnerability"))


if __name__ == "__main__":
    unittest.main()
