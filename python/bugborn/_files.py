"""Cases on their way to the program, and answers on their way back."""

import datetime
import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ._answers import SCHEMA, Answer
from ._program import Error, StrPath

if TYPE_CHECKING:
    import pandas

Cases: TypeAlias = "StrPath | pandas.DataFrame | Iterable[Mapping[Any, Any] | str]"


def is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")  # If it is not loaded, this is none of its values.
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return True
    return isinstance(value, float) and not math.isfinite(value)


def plain(value: Any) -> object:
    """A cell as JSON can hold it. What it means is for the program to say."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        value = value.tolist()
    if value is None or is_missing(value):
        return None
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return [plain(item) for item in sorted(value, key=str)]
    return str(value)


def case_input(cases: Cases) -> tuple[str, bytes]:
    """The operand that names these cases, and the standard input that goes with it."""
    if isinstance(cases, str | os.PathLike):
        path = os.fspath(cases)
        return ("-", sys.stdin.buffer.read()) if path == "-" else (path, b"")
    if isinstance(cases, Mapping):
        raise TypeError("cases are a list of dicts, a DataFrame or a path, not one dict")
    pandas = sys.modules.get("pandas")
    rows: Any = cases
    if pandas and isinstance(rows, pandas.DataFrame):
        rows = rows.to_dict("records")
    records = (row if isinstance(row, Mapping) else {"fix": row} for row in rows)
    return "-", "".join(json.dumps(plain(record)) + "\n" for record in records).encode()


def parse(text: bytes, name: str = "bugborn's output") -> list[Any]:
    """The answers on the whole lines of `text`."""
    answers = []
    for number, line in enumerate(text.split(b"\n")[:-1], 1):
        try:
            answer = json.loads(line)
            is_newer, _ = answer["schema"] > SCHEMA, answer["status"]
        except (ValueError, LookupError, TypeError):
            raise Error(
                f"line {number} of {name} is not an answer in JSON",
                "write answers with --format json, one a line",
            ) from None
        if is_newer:
            raise Error(
                f"{name} has schema {answer['schema']}, and this package reads up to {SCHEMA}",
                "upgrade bugborn",
            )
        answers.append(answer)
    return answers


def read(path: StrPath) -> list[Answer]:
    """The answers in a file of JSON Lines. A batch may still be writing it, or have been killed:
    a last line that is cut short is left out."""
    text = Path(path).read_bytes()
    try:
        json.loads(text.rpartition(b"\n")[2])
        text += b"\n"  # It lacks only that.
    except ValueError:
        pass
    return parse(text, f"'{os.fspath(path)}'")
