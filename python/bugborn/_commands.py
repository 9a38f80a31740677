"""A function for each of the program's commands."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from ._answers import Affected, Answer, Bisection, Suspects
from ._files import Cases, case_input, parse, read
from ._program import Error, Option, StrPath, flags, run

Commits = str | Iterable[str]
Report = str | bytes | os.PathLike[str] | None
Progress = Callable[[int], object]


def revisions(given: Iterable[Commits]) -> list[str]:
    """An empty cell of a table must not come to mean HEAD, or a commit called 'nan'."""
    found: list[str] = []
    for item in given:
        parts = list(item) if isinstance(item, Iterable) and not isinstance(item, str) else [item]
        if not parts or not all(part and isinstance(part, str) for part in parts):
            raise Error(f"{item!r} names no commit", "give each fix as text, such as its hash")
        found += parts
    return found


def ask(
    command: str,
    fix: Iterable[Commits],
    repo: StrPath,
    options: Mapping[str, Option],
    stdin: bytes = b"",
) -> Any:
    words = flags({"directory": os.fspath(repo), **options})
    outcome = run([command, "--format=json", *words, "--", *revisions(fix)], stdin=stdin)
    is_unknown = outcome.status == 1 and outcome.stdout
    return parse(outcome.stdout if is_unknown else outcome.check())[0]


def find(
    *fix: Commits,
    repo: StrPath = ".",
    method: str | None = None,
    vulnerability: bool = False,
    exclude: Commits = (),
    good: Commits = (),
    min_probability: float | None = None,
    top: int | None = None,
    **options: Option,
) -> Answer:
    """Name the commit that introduced the bug which `fix` repairs, as `bugborn find` does.

    `fix` is a revision, HEAD by default, or a commit's URL, or a range such as "main..topic".
    Several are parts or copies of one fix. The bug is known to be absent from `good`. If no commit
    can be named, or none reaches `min_probability`, the answer's status is "unknown". A failure
    raises Error.
    """
    options.update(method=method, vulnerability=vulnerability, exclude=exclude, top=top)
    options.update(good=good, min_probability=min_probability)
    return cast(Answer, ask("find", fix, repo, options))


def affected(
    *fix: Commits,
    repo: StrPath = ".",
    introduced: Commits = (),
    tags: str | Iterable[str] = (),
    method: str | None = None,
    vulnerability: bool = False,
    risk: float | None = None,
    tree: StrPath | Iterable[StrPath] = (),
    base: str | None = None,
    **options: Option,
) -> Affected:
    """List the tags and branches that carry the bug, as `bugborn affected` does.

    The introducing commit is chosen as by find(), unless `introduced` names it. `tags` are globs
    of the tags to judge, and `tree` are folders to judge, made from the release `base`. A tag is
    cleared only if it is in neither "affected" nor "possibly_affected". Only the fix, `introduced`,
    `good`, `run` or `risk` clears a release. A failure raises Error.
    """
    options.update(introduced=introduced, tags=tags, method=method, vulnerability=vulnerability)
    options.update(risk=risk, tree=tree, base=base)
    return cast(Affected, ask("affected", fix, repo, options))


def advisories(
    path: StrPath,
    *,
    repo: StrPath = ".",
    tags: str | Iterable[str] = (),
    branch: str | Iterable[str] = (),
    **options: Option,
) -> list[dict[str, Any]]:
    """Check a published OSV or CVE record, or a folder of them, as `affected --advisory` does.

    Each record of this repository gets a result, whose "outcome" is the worst of `tags` and
    `branch`. A malformed one's "result" is "error". Error is raised if no record could be read.
    """
    options.update(directory=repo, advisory=Path(path).absolute(), tags=tags, branch=branch)
    outcome = run(["affected", "--format=json", *flags(options)])
    results = [json.loads(line) for line in outcome.stdout.splitlines()]
    if outcome.status == 2 and all(result["result"] == "error" for result in results):
        outcome.check()
    return results


def ask_of_crash(command: str, report: Report, repo: StrPath, options: Mapping[str, Option]) -> Any:
    if isinstance(report, str):
        report = report.encode(errors="replace")
    if isinstance(report, bytes):
        return ask(command, (), repo, {**options, "report": "-"}, report)
    return ask(command, (), repo, {**options, "report": report and Path(report).absolute()})


def suspect(
    report: Report = None,
    *,
    at: str | Iterable[str] = (),
    repo: StrPath = ".",
    bad: str | None = None,
    good: Commits = (),
    method: str | None = None,
    top: int | None = None,
    **options: Option,
) -> Suspects:
    """Rank the commits that may have caused a crash, as `bugborn suspect` does.

    `report` is the text of a stack trace, such as traceback.format_exc() gives, or the Path of a
    file that holds it. `at` is PATH:LINE or a function. `bad` is HEAD by default.
    """
    options.update(at=at, bad=bad, good=good, method=method, top=top)
    return cast(Suspects, ask_of_crash("suspect", report, repo, options))


def bisect(
    report: Report = None,
    *,
    at: str | Iterable[str] = (),
    repo: StrPath = ".",
    bad: Commits = (),
    good: Commits = (),
    skip: Commits = (),
    **options: Option,
) -> Bisection:
    """Choose the commit to test next, as `bugborn bisect` does.

    Test the answer's "next", append it to `good`, `bad` or `skip`, and ask again until "next" is
    None. The first of `bad` is where the report comes from. With `run="COMMAND"`, the program
    does all that itself, in the work tree.
    """
    options.update(at=at, bad=bad, good=good, skip=skip)
    return cast(Bisection, ask_of_crash("bisect", report, repo, options))


def index(*revision: Commits, repo: StrPath = ".", jobs: int | None = None) -> None:
    """Index the history ahead of time, as `bugborn index` does: by default, every branch and tag.

    Nothing needs this, but processes that share a repository then need not each index it.
    """
    words = flags({"directory": os.fspath(repo), "jobs": jobs})
    run(["index", *words, "--", *revisions(revision)]).check()


class Meter:
    """Tells `progress` of the answers that are new, in the output file or else on the pipe."""

    def __init__(self, progress: Progress | None, output: StrPath | None) -> None:
        self.progress = progress
        self.output = output
        self.seen = 0

    def __call__(self, piped: bytes) -> None:
        if not self.progress:
            return
        new = piped[self.seen :]
        if self.output and os.path.isfile(self.output):
            with open(self.output, "rb") as file:
                file.seek(self.seen)
                new = file.read()
        self.seen += new.rfind(b"\n") + 1
        if count := new.count(b"\n"):
            self.progress(count)


def batch(
    cases: Cases,
    *,
    repos: StrPath | None = None,
    repo: StrPath | None = None,
    method: str | None = None,
    top: int | None = None,
    jobs: int | None = None,
    output: StrPath | None = None,
    resume: bool = False,
    progress: Progress | None = None,
    **options: Option,
) -> list[Answer]:
    """One answer for each case, in their order, as `bugborn batch` gives them.

    `cases` is a file's path, a DataFrame, or an iterable of dicts or of revisions. A case's
    repository is `repos`/<its repo>, or `repo` for all. With `output` the answers are also saved
    as they come, and `resume` keeps those that are there. `progress` is called with the number
    of answers since its last call, as tqdm's update() expects.

    A bad case gets an answer whose status is "error". Error is raised only if the batch cannot
    start or finish. The answers so far are then in `output`, or without one in the exception.
    """
    operand, stdin = case_input(cases)
    options.update(repos=repos, directory=repo, method=method, top=top, jobs=jobs)
    options.update(output=output and Path(output).absolute(), resume=resume)
    outcome = run(
        ["batch", *flags(options), "--", operand], stdin=stdin, watch=Meter(progress, output)
    )
    if failure := outcome.failure():
        failure.answers = parse(outcome.stdout)
        raise failure
    return read(output) if output else parse(outcome.stdout)
