"""Split the cases by repository, hand the shares to Dask, and gather the answers."""

import json
import logging
import os
import uuid
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._answers import Answer
from .._commands import Progress
from .._files import Cases, case_input, read
from .._program import Error, Option, StrPath, flags, run
from ._clone import check_pattern
from ._output import Output
from ._worker import Job, Result, answer_share, current_version

if TYPE_CHECKING:
    import distributed

RETRIES = 2

log = logging.getLogger("bugborn")

Shares = dict[str, list[bytes]]


@contextmanager
def connect(scheduler: "StrPath | distributed.Client") -> Iterator["distributed.Client"]:
    try:
        import distributed
    except ImportError:
        raise Error("a cluster needs Dask", "run 'pip install distributed'") from None
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    name = os.fspath(scheduler)
    hint = "give the address that 'dask scheduler' prints, or the file of its --scheduler-file"
    if ":" not in name and not os.path.isfile(name):  # Dask would wait for it for ever.
        raise Error(f"there is no scheduler file '{name}'", hint)
    way: dict[str, Any] = {"scheduler_file" if os.path.isfile(name) else "address": name}
    try:
        client = distributed.Client(**way, set_as_default=False)
    except (OSError, ValueError) as failure:
        raise Error(f"cannot reach the scheduler '{name}': {failure}", hint) from None
    with client:
        yield client


def result_of(future: "distributed.Future[Result]") -> Result:
    try:
        return future.result()
    except Error as failure:
        return Result([], failure, None)
    except CancelledError:
        return Result([], Error("the scheduler dropped the work", "see whether it runs"), None)
    except Exception as failure:  # noqa: BLE001 - whatever befell it, other shares are worth keeping
        reason = " ".join(f"{type(failure).__name__}: {failure}".split())
        return Result([], Error(reason, "see the logs of the scheduler and the workers"), None)


def results(
    client: "distributed.Client", job: Job, shares: Shares
) -> "Generator[tuple[str, Result]]":
    """The largest shares start first, so that none of them is left to run alone at the end."""
    import distributed

    if not client.nthreads():
        log.warning("the scheduler has no worker yet; waiting for one")
    names: dict[distributed.Future[Result], str] = {}
    group = f"bugborn-{uuid.uuid4().hex}"  # Dask holds a large group back for workers yet to come.
    try:
        for name, cases in sorted(shares.items(), key=lambda share: -len(share[1])):
            text = b"\n".join(cases) + b"\n"
            how: dict[str, Any] = {"priority": len(cases), "retries": RETRIES}
            key = (group, len(names))
            names[client.submit(answer_share, job, name, text, key=key, **how)] = name
        for future in distributed.as_completed(names, loop=client.loop):
            yield names.pop(future), result_of(future)
            future.release()
    finally:
        for future in names:
            future.release()


@dataclass
class Run:
    job: Job
    output: Output
    progress: Progress
    failures: list[tuple[str, Error]] = field(default_factory=list)

    def split(self) -> Shares:
        """What is left for the workers. A malformed row comes with its answer."""
        shares: Shares = {}
        malformed = []
        for case in self.output.cases:
            fields = json.loads(case)
            if "status" in fields:
                malformed.append((case, case))
            elif case not in self.output.journal:
                shares.setdefault(fields["repo"], []).append(case)
        self.output.add(malformed)
        left = sum(map(len, shares.values()))
        self.progress(self.output.kept + len(self.output.cases) - left)
        return shares

    def gather(self, client: "distributed.Client") -> None:
        shares = self.split()
        with closing(results(client, self.job, shares)) as arriving:
            for name, result in arriving:
                self.output.add(zip(shares[name], result.answers, strict=False))
                if result.warning:
                    log.warning("%s", result.warning)
                if result.failure:
                    self.note(name, result.failure)
                self.progress(len(result.answers))

    def note(self, name: str, failure: Error) -> None:
        """A lost scheduler fails every share alike, which is said once."""
        if not self.failures or self.failures[-1][1].message != failure.message:
            log.warning("%r is unfinished: %s", name, failure.message)
        self.failures.append((name, failure))

    def finish(self) -> None:
        if self.failures:
            name, first = self.failures[0]
            others = f" and {len(self.failures) - 1} more" if self.failures[1:] else ""
            advice = "the other answers are saved; resume to finish the rest"
            raise Error(
                f"the cases of {name!r}{others} are unfinished: {first.message}",
                f"{first.hint}; {advice}" if first.hint else advice,
            )
        self.output.finish()


def write_answers(
    cases: Cases,
    scheduler: "StrPath | distributed.Client",
    job: Job,
    path: StrPath,
    resume: bool,
    progress: Progress,
) -> None:
    """Nothing is cut from the file until the cases, the options and the scheduler prove good."""
    operand, stdin = case_input(cases)
    if os.path.exists(path) and os.path.exists(operand) and os.path.samefile(path, operand):
        raise Error(f"the answers would overwrite the cases in '{os.fspath(path)}'")
    if job.clone is not None:
        check_pattern(job.clone)
    with Output(path) as output:
        kept = flags({"output": Path(path).absolute(), "resume": resume})
        listing = run(["batch", "--dry-run", *job.flags, *kept, "--", operand], stdin=stdin).check()
        with connect(scheduler) as client:
            output.begin(listing.splitlines(), resume)
            this = Run(job, output, progress)
            this.gather(client)
        this.finish()


def job_for(repos: StrPath, clone: str | None, jobs: int, more: list[str]) -> Job:
    words = [*more, *flags({"repos": repos, "jobs": jobs}), "--format=json"]
    return Job(words, os.fspath(repos), clone, os.getcwd(), current_version())


def batch(
    cases: Cases,
    scheduler: "StrPath | distributed.Client",
    *,
    repos: StrPath,
    output: StrPath,
    clone: str | None = None,
    method: str | None = None,
    top: int | None = None,
    jobs: int = 1,
    resume: bool = False,
    progress: Progress | None = None,
    **options: Option,
) -> list[Answer]:
    """What bugborn.batch() gives, from the workers of a Dask cluster.

    `scheduler` is an address, a scheduler file or a Client. `repos` is the folder of clones as the
    workers see it. With `clone`, a pattern such as "https://github.com/{repo}", they clone what it
    lacks. Each repository is one task, which runs on `jobs` threads.

    If some repository cannot be finished, the others still are, and then Error is raised.
    """
    job = job_for(repos, clone, jobs, flags({"method": method, "top": top, **options}))
    write_answers(cases, scheduler, job, output, resume, progress or (lambda count: None))
    return read(output)
