"""Builds the histories of all Python tests, as lib.sh does for those in shell."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Files = Mapping[str, "str | bytes | None"]
DAY = 86400


@dataclass
class Snapshot:
    """A commit for `import_commits`. It has all its files, and its parents by their position."""

    message: str
    files: Mapping[str, str]
    parents: Sequence[int]
    time: int


class Repository:
    """A repository with a private HOME, a fixed clock and none of the user's variables."""

    def create(self, home: Path) -> None:
        self.home = home
        kept = ("PATH", "G_SLICE", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
        self.env = {name: os.environ[name] for name in kept if name in os.environ}
        self.env |= {"HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C.UTF-8"}
        for role in "AUTHOR", "COMMITTER":
            self.env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.org"}
        self.clock = 1600000000
        self.init("repo")

    def init(self, name: str, *options: str) -> None:
        """Go on in a new, empty repository."""
        self.repo = self.home / name
        self.repo.mkdir(parents=True)
        self.git("init", "-q", "-b", "main", *options)

    def git(self, *args: str, stdin: str | None = None) -> str:
        dates = {f"GIT_{role}_DATE": f"{self.clock} +0000" for role in ("AUTHOR", "COMMITTER")}
        command = ["git", "-C", str(self.repo), *args]
        env = self.env | dates
        return subprocess.check_output(command, input=stdin, env=env, text=True).strip()

    def write(self, files: Files) -> None:
        """Write the files, or remove those given as None."""
        for name, content in files.items():
            path = self.repo / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def replay(self, *command: str) -> str:
        """Run a git command that makes a commit, a day later, and return that commit."""
        self.clock += DAY
        self.git(*command)
        return self.git("rev-parse", "HEAD")

    def commit(self, message: str, files: Files, author: str | None = None) -> str:
        self.write(files)
        self.git("add", "-A")
        by = [f"--author={author} <{author}@example.org>"] if author else []
        return self.replay("commit", "-q", "--allow-empty", "-m", message, *by)

    def edit(self, message: str, path: str, old: str, new: str) -> str:
        content = (self.repo / path).read_text()
        assert old in content, f"{path} lacks {old!r}"
        return self.commit(message, {path: content.replace(old, new)})

    def switch(self, branch: str, start: str | None = None) -> None:
        """With `start`, the branch is a new one."""
        self.git("switch", "-q", *(("-c", branch, start) if start else (branch,)))

    def merge(self, branch: str, message: str = "merge") -> str:
        return self.replay("merge", "-q", "--no-ff", "-m", message, branch)

    def lose(self, name: str) -> None:
        """Remove a loose object, such as the blob "HEAD~2:ring.c"."""
        lost = self.git("rev-parse", name)
        (self.repo / ".git/objects" / lost[:2] / lost[2:]).unlink()

    def import_commits(self, snapshots: Sequence[Snapshot], onto: Sequence[str] = ()) -> list[str]:
        """Make many commits with one run of git, each on a branch cN, and return them.

        `onto` are the parents of a snapshot that has none among the others.
        """
        stream = []
        for number, snapshot in enumerate(snapshots, 1):
            stream.append(f"commit refs/heads/c{number}\nmark :{number}\n")
            stream.append(f"committer Test <test@example.org> {snapshot.time} +0000\n")
            stream.append(data(snapshot.message + "\n"))
            for i, parent in enumerate([f":{n + 1}" for n in snapshot.parents] or onto):
                stream.append(f"{'merge' if i else 'from'} {parent}\n")
            stream.append("deleteall\n")
            stream += (f"M 100644 inline {path}\n{data(t)}" for path, t in snapshot.files.items())
            stream.append(f"\nget-mark :{number}\n")
        return self.git("fast-import", "--quiet", "--force", stdin="".join(stream)).split()

    def bugborn(
        self, *args: str, stdin: str | None = None, **env: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bugborn", *args],
            cwd=self.repo,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )

    def printed(self, *args: str, stdin: str | None = None) -> list[Any]:
        """The JSON Lines that the program prints."""
        return [json.loads(line) for line in self.bugborn(*args, stdin=stdin).stdout.splitlines()]

    def make_ring(self) -> None:
        """born -- bug -- rename -- other -- fix, where plain blame stops at the rename."""
        self.born = self.commit("ring: add the ring", {"ring.c": RING, "README": "A ring.\n"})
        self.bug = self.edit("ring: allow a full buffer", "ring.c", "i < size", "i <= size")
        self.rename = self.edit("ring: rename size", "ring.c", "size", "slots")
        self.other = self.edit("ring: start from one", "ring.c", "total = 0", "total = 1")
        message = (
            f'ring: stop at the last slot\n\nFixes: {self.bug[:12]} ("ring: allow a full buffer")'
        )
        self.fix = self.edit(message, "ring.c", "i <= slots", "i < slots")


def data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


class History(Repository, unittest.TestCase):
    """A test that starts in an empty repository."""

    maxDiff = None

    def setUp(self) -> None:
        self.create(Path(self.enterContext(tempfile.TemporaryDirectory())))


RING = """\
#include "ring.h"

int ring_is_empty(struct ring *ring)
{
	return ring->head == ring->tail;
}

int ring_sum(struct ring *ring, int size)
{
	int total = 0;
	int i;

	lock(ring);
	trace("summing");
	check_magic(ring);
	prefetch(ring->slot);
	for (i = 0; i < size; i++)
		total += ring->slot[i];
	unlock(ring);
	trace("summed");
	count_call(ring);
	yield();
	return total;
}
"""
