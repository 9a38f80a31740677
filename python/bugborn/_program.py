"""Find the program, run it, and turn its complaints into exceptions."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ._answers import Answer

StrPath = str | os.PathLike[str]
Option = StrPath | float | Iterable[StrPath] | None

POLL_SECONDS = 0.2
GRACE_SECONDS = 5

# Status 2 also ends a batch that is whole, but in which some answers are errors.
SOME_CASES_FAILED = re.compile(r"\d+ of \d+ cases failed;")


class Error(Exception):
    """A command failed.

    `message` says what failed and `hint`, which may be empty, what to do. `answers` is what a
    batch with no output file had finished by then.
    """

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint
        self.answers: list[Answer] = []

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class Killed(Error):
    """The program died of a signal, so that it may fare better a second time."""


def bundled() -> Path | None:
    """The program that pip built. An editable install spreads the package over two folders."""
    paths = (Path(folder, "bin", "bugborn") for folder in sys.modules["bugborn"].__path__)
    return next((path for path in paths if path.is_file()), None)


def locate() -> StrPath:
    if program := bundled() or shutil.which("bugborn"):
        return program
    raise Error(
        "the bugborn program is neither in this package nor on PATH",
        "run 'pip install .' in a clone of bugborn",
    )


def flags(options: Mapping[str, Option]) -> list[str]:
    """Keywords as options. Each is joined to its value, which so cannot pass for another option."""
    words = []
    for keyword, value in options.items():
        if keyword in ("format", "help", "dry_run", "osv"):
            raise TypeError(f"'{keyword}' is only for the command line: Python gets answers")
        flag = "--" + keyword.replace("_", "-")
        if hasattr(value, "tolist"):  # NumPy's numbers, truth values and arrays.
            value = value.tolist()  # type: ignore[union-attr]
        if value is True:
            words.append(flag)
        elif isinstance(value, os.PathLike):
            words.append(f"{flag}={os.fspath(value)}")
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words += (word for item in value for word in flags({keyword: item}))
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


@dataclass
class Outcome:
    status: int
    stdout: bytes
    stderr: str

    def failure(self) -> Error | None:
        """Why the command did not finish, if it did not. The last complaint is the fatal one."""
        if self.status < 0:
            return Killed(f"bugborn died: {signal.strsignal(-self.status)}")
        complaint = ("\n" + self.stderr).rpartition("\nbugborn: ")[2].strip()
        if not self.status or SOME_CASES_FAILED.match(complaint):
            return None
        message, _, hint = complaint.partition("\nhint: ")
        return Error(message or f"bugborn exited with status {self.status}", hint)

    def check(self) -> bytes:
        if failure := self.failure():
            raise failure
        return self.stdout


def stop(process: subprocess.Popen[bytes]) -> None:
    """Give it the time to leave its file whole and save its cache."""
    process.terminate()
    try:
        process.communicate(timeout=GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


def run(
    args: Sequence[str],
    *,
    stdin: bytes = b"",
    cwd: str | None = None,
    watch: Callable[[bytes], None] = lambda so_far: None,
) -> Outcome:
    """Run to the end, showing `watch` the output several times a second. No exception leaves the
    program running, and if this process is killed, its next write to the pipe ends it."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [locate(), *args], stdin=given, stdout=pipe, stderr=pipe, cwd=cwd
        )
    with process:
        try:
            while True:
                try:
                    stdout, stderr = process.communicate(timeout=POLL_SECONDS)
                    break
                except subprocess.TimeoutExpired as pause:
                    watch(pause.stdout or b"")
        except BaseException:
            stop(process)
            raise
    watch(stdout)
    return Outcome(process.returncode, stdout, stderr.decode(errors="replace"))


def main() -> None:
    """The command `bugborn` that pip installs."""
    program = bundled()  # Not the one on PATH, which is this function.
    if not program:
        sys.exit("bugborn: the package has lost its program\nhint: install it again")
    os.execv(program, ["bugborn", *sys.argv[1:]])
