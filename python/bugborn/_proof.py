"""Proving an answer with the fix's own test."""

from collections.abc import Iterable
from typing import Literal, TypedDict, cast

from ._answers import Answer
from ._commands import Commits, ask
from ._program import Option, StrPath


class Run(TypedDict):
    """One run of the test. `commit` is None for a fix that is not yet committed."""

    commit: str | None
    subject: str
    outcome: Literal["passed", "showed-bug", "failed-otherwise", "skipped"]
    carried: str | None
    detail: str | None


class Bounds(TypedDict):
    fails: str
    passes: str | None


class _Proof(Answer):
    next: None
    next_fails: None
    culprit: str | None
    remaining: int
    tests_left: float
    runs: list[Run]


class Proof(_Proof, total=False):
    """An answer with the runs of a test. Where `culprit` is None, it has `bounds`."""

    bounds: Bounds


def prove(
    *fix: Commits,
    run: str,
    repo: StrPath = ".",
    fails_with: str | None = None,
    carry: str | Iterable[str] = (),
    flaky: bool = False,
    timeout: float | None = None,
    **options: Option,
) -> Proof:
    """Find the commit at which the fix's test starts to fail, as `bugborn bisect FIX --run` does.

    `fix` is as for `find`. The shell command `run` runs in a temporary checkout. Unless it passes
    at the fix and fails before it, this raises Error. Only a "culprit" is proved.
    """
    is_given = fix or any(options.get(form) for form in ("staged", "worktree", "patch"))
    options.update(run=run, fails_with=fails_with, carry=carry, flaky=flaky, timeout=timeout)
    return cast(Proof, ask("bisect", fix if is_given else ["HEAD"], repo, options))
