"""The story of a line, a function or a text."""

from __future__ import annotations

import json
import os
from typing import Any, Literal, TypedDict, cast

from ._program import Option, StrPath, flags, run


class Step(TypedDict):
    commit: str
    subject: str
    date: str
    release: str | None
    action: str
    path: str
    line: int
    removed: list[str]
    added: list[str]


class Story(TypedDict):
    schema: int
    subject: str
    kind: Literal["line", "lines", "function", "text"]
    rev: str
    steps: list[Step]
    has_more: bool
    warnings: list[dict[str, Any]]


def why(
    subject: str,
    *,
    repo: StrPath = ".",
    rev: str | None = None,
    text: bool = False,
    top: int | None = None,
    **options: Option,
) -> Story:
    """List the commits that changed `subject`, newest first, as `bugborn why` does.

    `subject` is PATH:LINE, PATH:FUNCTION, or a text to look for in every diff. With `text` it is a
    text whatever it looks like. `rev` is HEAD by default.
    """
    options.update(directory=os.fspath(repo), rev=rev, text=text, top=top)
    outcome = run(["why", "--format=json", *flags(options), "--", subject])
    has_no_step = outcome.status == 1 and outcome.stdout
    return cast(Story, json.loads(outcome.stdout if has_no_step else outcome.check()))
