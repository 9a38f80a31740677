#!/usr/bin/env python3
"""The index is built once, and survives kills, damage and other runs."""

import contextlib
import os
import pty
import re
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from history import History, Repository, data

COMMITS = 14000


class IndexTest(History):
    @classmethod
    def setUpClass(cls):
        """born -- bug -- ... -- a long line of commits that change another file -- fix"""
        cls.model = model = Repository()
        model.create(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))
        model.make_ring()
        stream = [f"reset refs/heads/long\nfrom {model.other}\n"]
        for number in range(COMMITS):
            stream.append(f"commit refs/heads/long\ncommitter T <t@example.org> {number} +0000\n")
            stream += [data(f"note {number}"), "M 100644 inline notes\n", data(f"{number % 50}")]
        model.git("-c", "pack.compression=0", "fast-import", "--quiet", stdin="".join(stream))
        model.switch("long")
        model.edit("ring: stop at the last slot", "ring.c", "i <= slots", "i < slots")

    def setUp(self):
        super().setUp()
        shutil.copytree(self.model.repo, self.repo, dirs_exist_ok=True)
        self.cache = self.home / ".cache/bugborn"

    @contextlib.contextmanager
    def on_terminal(self, *args):
        """The process, and the counts of commits (indexed, found) that it shows."""
        terminal, its_end = pty.openpty()
        process = subprocess.Popen(
            ["bugborn", *args],
            cwd=self.repo,
            env=self.env,
            stdout=subprocess.DEVNULL,
            stderr=its_end,
        )
        os.close(its_end)

        def counts():
            with contextlib.suppress(OSError):
                while shown := os.read(terminal, 65536):
                    for indexed, found in re.findall(rb"(\d+) of (\d+) commits", shown):
                        yield int(indexed), int(found)

        with process:
            try:
                yield process, counts()
            finally:
                process.kill()
                os.close(terminal)

    def commits_indexed_by(self, *args):
        """A short build shows no progress, and counts as 0."""
        with self.on_terminal(*args) as (_, counts):
            return max((found for _, found in counts), default=0)

    def answer(self, *args, **env):
        return self.bugborn("find", "--format=json", *args, **env).stdout

    def index_files(self):
        return sorted(self.cache.glob("*.index-*"))

    def test_it_is_built_once(self):
        self.assertGreater(self.commits_indexed_by("find"), COMMITS)
        self.assertEqual(self.commits_indexed_by("find"), 0)

    def test_clones_of_one_history_share_it(self):
        expected = self.answer()
        self.git("clone", "-q", "--shared", ".", "../copy")
        self.assertEqual(self.commits_indexed_by("find", "-C", "../copy"), 0)
        self.assertEqual(self.answer("-C", "../copy"), expected)
        self.assertEqual(len(list(self.cache.glob("*.pool-0"))), 1)

    def test_a_clone_learns_nothing_from_the_commits_of_another(self):
        self.git("clone", "-q", "--no-local", "--single-branch", "-b", "main", ".", "../behind")
        self.git("clone", "-q", "--no-local", "--depth=3", ".", "../shallow")
        self.answer()
        for clone in "../behind", "../shallow":
            self.assertEqual(self.answer("-C", clone), self.answer("-C", clone, "--no-cache"))
        tip = self.git("rev-parse", "HEAD")
        self.assertIn("names no commit", self.bugborn("find", "-C", "../behind", tip).stderr)

    def test_building_ahead_covers_all_refs_and_no_answer_sees_them(self):
        self.switch("main")
        self.git("tag", "a-tree", "HEAD^{tree}")
        expected = self.answer("--no-cache")
        done = self.bugborn("index")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))
        self.assertEqual(self.commits_indexed_by("find", "long"), 0)
        self.assertEqual(self.answer(), expected)
        self.assertIn("names no commit", self.bugborn("index", "nonesuch").stderr)

    def test_threads_do_not_change_it(self):
        contents = []
        for jobs in "1", "4":
            self.bugborn("index", "-j", jobs)
            contents.append([file.read_bytes() for file in self.index_files()[1:]])
            shutil.rmtree(self.cache)
        self.assertTrue(contents[0] and contents[0] == contents[1])

    def test_a_killed_build_goes_on_where_it_was(self):
        expected = self.answer("--no-cache")
        tree = self.git("rev-parse", "HEAD^{tree}")
        file = self.repo / ".git/objects" / tree[:2] / tree[2:]
        file.rename(self.home / "tree")
        os.mkfifo(file)  # Opening it blocks, so the build cannot finish before the kill.
        with self.on_terminal("index", "-j", "1", "HEAD") as (_, counts):
            next(indexed for indexed, _ in counts if indexed > 8192)
        (self.home / "tree").replace(file)
        self.assertIn(self.commits_indexed_by("find"), range(1, COMMITS - 8000))
        self.assertEqual(self.answer(), expected)

    def test_a_lost_commit_does_not_keep_it_from_being_saved(self):
        self.lose(self.model.born)
        self.assertGreater(self.commits_indexed_by("find"), COMMITS)
        self.assertEqual(self.commits_indexed_by("find"), 0)

    def test_a_cache_that_cannot_be_written_is_told(self):
        nowhere = {"XDG_CACHE_HOME": "/dev/null/none"}
        done = self.bugborn("find", "--format=hash", **nowhere)
        self.assertEqual(done.stdout.split()[0], self.model.bug)
        self.assertEqual(done.stdout, self.bugborn("find", "--format=hash").stdout)
        self.assertEqual(done.stderr.count("warning: cannot save the index"), 1)
        done = self.bugborn("index", **nowhere)
        self.assertEqual((done.returncode, done.stderr.count("cannot save the index")), (2, 1))

    def test_damage_to_any_file_changes_no_answer(self):
        expected = self.answer()
        damages = [
            lambda content: bytes(len(content)),
            lambda content: content[: len(content) // 2],
            lambda content: content.replace(b"\0", b"\1"),
        ]
        self.assertGreater(len(self.index_files()), 5)
        for number, file in enumerate(self.index_files()):
            file.write_bytes(damages[number % len(damages)](file.read_bytes()))
            self.assertEqual(self.answer(), expected, file.name)
        self.assertEqual(self.commits_indexed_by("find"), 0)

    def test_runs_may_build_it_at_the_same_time(self):
        expected = self.answer("--no-cache")
        runs = [
            subprocess.Popen(["bugborn", "index", tip], cwd=self.repo, env=self.env)
            for tip in ("main", "long", "long~3000", "long~9000")
        ]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.assertEqual(self.answer(), expected)

    def test_running_out_of_memory_is_an_error(self):
        if b"san.so" in subprocess.check_output(["ldd", shutil.which("bugborn")]):
            self.skipTest("sanitizers reserve too much")
        self.commit("bug", {"lines.txt": "\n" * 12_000_000})
        self.commit("fix", {"lines.txt": "\n" * 12_000_001})
        done = subprocess.run(
            ["bugborn", "find"],
            cwd=self.repo,
            env=self.env,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (100 << 20, 100 << 20)),
            check=False,
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("bugborn: out of memory\nhint:", done.stderr)


if __name__ == "__main__":
    unittest.main()
