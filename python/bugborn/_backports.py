"""The upstream fixes that a branch needs."""

import json
import os
from typing import Literal, TypedDict, cast

from ._program import Option, StrPath, flags, run


class Backport(TypedDict):
    """An upstream commit. docs/backports.md describes the fields."""

    commit: str
    subject: str
    status: Literal["needed", "present", "unlikely"]
    reason: str | None
    probability: float
    fix_probability: float
    harm: Literal["vulnerability", "crash"] | None
    inducing: list[str]
    declared: list[str]
    follows: list[str]
    on_branch: str | None
    reverted_by: str | None
    applies: bool | None
    conflicts: list[str]
    requires: list[str]


class Backports(TypedDict):
    schema: int
    onto: str
    upstream: str
    commits: list[Backport]
    series: list[str]
    warnings: list[dict[str, str]]


def backports(
    upstream: str,
    *,
    onto: str | None = None,
    repo: StrPath = ".",
    min_probability: float | None = None,
    **options: Option,
) -> Backports:
    """Judge each commit of `upstream` that a branch lacks, as `bugborn backports` does.

    The branch is `onto`, or else HEAD. "series" has the hashes to cherry-pick, in an order in which
    they apply. An "unlikely" commit is not proved needless. A failure raises Error.
    """
    options.update(directory=os.fspath(repo), onto=onto, min_probability=min_probability)
    outcome = run(["backports", "--format=json", *flags(options), "--", upstream])
    needs_nothing = outcome.status == 1 and outcome.stdout
    return cast(Backports, json.loads(outcome.stdout if needs_nothing else outcome.check()))
