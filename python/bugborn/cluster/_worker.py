"""What a worker does with its share: the cases of one repository."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from .._program import Error, Killed, run
from . import _clone


@dataclass(frozen=True)
class Job:
    """What all shares have in common."""

    flags: list[str]
    repos: str
    clone: str | None
    cwd: str
    version: bytes


@dataclass
class Result:
    answers: list[bytes]  # For the first cases of the share; all, unless there is a failure.
    failure: Error | None
    warning: str | None


def current_version() -> bytes:
    return run(["--version"]).check().strip()


def as_expected(answer: bytes, case: bytes) -> bytes:
    """A stamp's first half is the method's. Its second is the case's, as it stood in the file:
    that differs from the one here if the file had bytes that JSON cannot carry."""
    got, expected = (json.loads(line)["stamp"] for line in (answer, case))
    if got.partition("-")[0] != expected.partition("-")[0]:
        raise Error(
            "a worker has another model, or other settings for the method",
            "give the workers this machine's model files and environment",
        )
    before, _, after = answer.rpartition(got.encode())
    return b"".join((before, expected.encode(), after))


def with_hint(answer: bytes, hint: str) -> bytes:
    fields = json.loads(answer)
    return json.dumps(fields | {"hint": hint}).encode() if "error" in fields else answer


def try_clone(repos: Path, name: str, pattern: str) -> str | None:
    """A repository that cannot be had costs only its own cases, whose answers say why."""
    repos.mkdir(parents=True, exist_ok=True)
    try:
        _clone.ensure(repos, name, pattern)
    except Error as failure:
        return failure.message
    return None


def answer_share(job: Job, name: str, cases: bytes) -> Result:
    """Raises what is worth another try, perhaps on another worker."""
    if (version := current_version()) != job.version:
        raise Error(
            f"a worker has {version.decode()}, not {job.version.decode()}",
            "install the same version on every machine",
        )
    cwd = job.cwd if os.path.isdir(job.cwd) else os.getcwd()
    warning = try_clone(Path(cwd, job.repos), name, job.clone) if job.clone else None
    outcome = run(["batch", *job.flags, "-"], stdin=cases, cwd=cwd)
    if isinstance(failure := outcome.failure(), Killed):
        raise failure
    answers = list(map(as_expected, outcome.stdout.split(b"\n")[:-1], cases.splitlines()))
    if warning:
        answers = [with_hint(answer, warning) for answer in answers]
    return Result(answers, failure, warning)
