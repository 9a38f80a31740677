"""The file of answers, and the journal of those that came before their turn.

The file is always the head of what a local batch would write, so either kind of batch can resume
it. Repositories finish in any order, though, and one slow one holds back all cases after its
first. So answers go to a journal beside the file as they arrive, where a later run finds them:

    bugborn journal 1
    <SHA-256 of the case, as --dry-run prints it> <its answer>

That line of the case has its stamp, so an answer from another method or case is never taken.
"""

import errno
import fcntl
import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from .._program import Error, StrPath

HEADER = b"bugborn journal 1\n"


def key_of(case: bytes) -> bytes:
    return hashlib.sha256(case).hexdigest().encode()


def lock(file: BinaryIO) -> None:
    """The lock that a local batch takes. Some cluster file systems have none to give."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as failure:
        if failure.errno == errno.EWOULDBLOCK:
            raise Error(f"another batch is writing to '{file.name}'") from None


class Journal:
    """Only offsets are kept in memory."""

    def __init__(self, file: BinaryIO, resume: bool) -> None:
        self.file = file
        self.offsets: dict[bytes, int] = {}
        file.seek(0)
        header = file.readline()
        if not HEADER.startswith(header.rstrip(b"\0")):
            raise Error(
                f"'{file.name}' is not a journal that this version can read",
                "move it away, or write the answers to another file",
            )
        if resume and header == HEADER:
            file.truncate(self.scan())
        else:
            file.truncate(0)
            file.write(HEADER)

    def scan(self) -> int:
        """Index the entries up to the first that a crash has damaged, and return its offset."""
        offset = len(HEADER)
        for line in self.file:
            key, _, answer = line.partition(b" ")
            try:
                json.loads(answer)
            except ValueError:
                break
            if not line.endswith(b"\n"):
                break
            self.offsets[key] = offset
            offset += len(line)
        return offset

    def __contains__(self, case: bytes) -> bool:
        return key_of(case) in self.offsets

    def add(self, answered: Iterable[tuple[bytes, bytes]]) -> None:
        offset = self.file.seek(0, os.SEEK_END)
        for case, answer in answered:
            self.offsets[key_of(case)] = offset
            offset += self.file.write(b"%s %s\n" % (key_of(case), answer))
        self.file.flush()

    def answer_to(self, case: bytes) -> bytes:
        self.file.seek(self.offsets[key_of(case)])
        return self.file.readline().partition(b" ")[2]


class Output(ExitStack):
    """Locked from the start, but left as it is until begin()."""

    def __init__(self, path: StrPath) -> None:
        super().__init__()
        if os.path.exists(path) and not os.path.isfile(path):
            raise Error(f"cannot write to '{os.fspath(path)}': it is not a plain file")
        self.journal_path = Path(f"{os.fspath(path)}.journal")
        with ExitStack() as opening:
            self.file = opening.enter_context(open(path, "a+b"))
            lock(self.file)
            self.push(opening.pop_all())

    def begin(self, cases: list[bytes], resume: bool) -> None:
        """`cases` are those that the file lacks, in their order."""
        self.journal = Journal(self.enter_context(self.journal_path.open("a+b")), resume)
        self.cases = cases
        self.written = 0
        self.file.seek(0)
        sizes = [len(line) for line in self.file if line.endswith(b"\n")] if resume else []
        self.kept = len(sizes)
        self.file.truncate(sum(sizes))

    def add(self, answered: Iterable[tuple[bytes, bytes]]) -> None:
        """Take pairs of a case and its answer, and write all those whose turn has come."""
        self.journal.add(answered)
        while self.written < len(self.cases) and self.cases[self.written] in self.journal:
            self.file.write(self.journal.answer_to(self.cases[self.written]))
            self.written += 1
        self.file.flush()

    def finish(self) -> None:
        if self.written < len(self.cases):
            raise Error("the workers left some cases without an answer", "resume to finish them")
        os.fsync(self.file.fileno())
        self.journal_path.unlink()
