"""The shapes of the program's JSON, for type checkers. docs/formats.md says what the fields mean.

A class whose name starts with an underscore holds the fields that are always present.
"""

from typing import Any, Literal, TypedDict

SCHEMA = 1


class _Evidence(TypedDict):
    kind: str
    path: str | None
    line: int | None
    text: str


class Evidence(_Evidence, total=False):
    """One reason to suspect a commit."""

    lines: int
    path_base64: str


class Commit(TypedDict):
    commit: str
    subject: str
    date: str


class _Candidate(Commit):
    evidence: list[Evidence]


class Candidate(_Candidate, total=False):
    """A commit that may have introduced the bug."""

    probability: float


class Declared(Commit):
    how: str
    rank: int | None
    agrees: bool | None


class _Notice(TypedDict):
    code: str
    message: str


class Notice(_Notice, total=False):
    hint: str


class _Answer(TypedDict):
    schema: int
    fix: list[str]
    method: str
    status: Literal["ok", "unknown", "error"]
    inducing: list[str]
    candidates: list[Candidate]
    declared: list[Declared]
    warnings: list[Notice]


class Answer(_Answer, total=False):
    """What is known of one bug. `inducing` is the verdict, and `candidates` the ranking."""

    id: str | float
    repo: str | None
    stamp: str
    error: str
    hint: str
    account: str
    details: dict[str, Any]


class Grounds(TypedDict):
    candidates: float
    unlisted: float
    forerunners: float
    code: float


class _Verdict(TypedDict):
    name: str
    commit: str | None
    affected: bool
    outcome: Literal["affected", "possibly-affected", "cleared"]
    probability: float | None
    doubtful: bool
    reason: str
    cause: str | None
    how: str | None
    text: str


class _Frame(TypedDict):
    function: str | None
    path: str
    line: int
    exact: bool
    doubtful: bool


class Frame(_Frame, total=False):
    """A frame of a report, as it was found in the bad commit."""

    path_base64: str


class Suspects(Answer):
    """An answer for a crash. Its `fix` is empty."""

    bad: str
    frames: list[Frame]
    frames_reported: int


class Bisection(Suspects):
    """One step. `next` is None once `culprit` is known, or when no commit can be tested."""

    next: str | None
    next_fails: float | None
    culprit: str | None
    remaining: int
    tests_left: float


class Verdict(_Verdict, total=False):
    """Whether a tag, branch or folder carries the bug, and why. Only "cleared" means safe."""

    grounds: Grounds


class Range(TypedDict):
    first: str
    last: str
    fixed: str | None


class Echo(Commit):
    of: Literal["fix", "bug"]
    original: str | None
    how: str
    doubtful: bool


class FollowUp(Commit):
    how: str
    probability: float | None


class _Alternative(TypedDict):
    commit: str
    added: list[str]
    removed: list[str]


class Alternative(_Alternative, total=False):
    probability: float


class Reading(TypedDict):
    commit: str
    subject: str
    probability: float | None
    tags_with: int
    tags_without: int
    is_fix: bool
    only_adds_check: bool


class Affected(Answer):
    """An answer, and the releases that carry the bug. `affected` has the tags' names."""

    affected: list[str]
    affected_branches: list[str]
    possibly_affected: list[str]
    possibly_affected_branches: list[str]
    risk: float | None
    ranges: list[Range]
    possible_ranges: list[Range]
    copies: list[Echo]
    reverts: list[Echo]
    follow_ups: list[FollowUp]
    alternatives: list[Alternative]
    to_read: list[Reading]
    tags: list[Verdict]
    branches: list[Verdict]
    trees: list[Verdict]
