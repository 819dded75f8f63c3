"""CSV in which text stays text. The guard against a formula is an apostrophe, and can be taken off."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

# The same to Python and to Arrow. Text that begins with an apostrophe gets one more, so that none is lost.
NEEDS_GUARD = r"^[=+\-@\t\r'＝＋－＠]"  # noqa: RUF001
IS_NUMBER = r"^-\d+(\.\d+)?$"
GUARD = "'"


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula.

    >>> print(guarded("=1+1"), guarded("-2"))
    '=1+1 -2
    """
    return GUARD + text if re.match(NEEDS_GUARD, text) and not re.fullmatch(IS_NUMBER, text) else text


def write_rows(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write a header and rows as CSV, with their text guarded. Lists and maps become JSON."""

    def cell(value: Any) -> Any:
        if isinstance(value, list | tuple | dict | bool):
            return json.dumps(value, ensure_ascii=False, default=str)
        return guarded(value) if isinstance(value, str) else value

    csv.writer(file).writerows(map(cell, row) for part in ([header], rows) for row in part)


def save_rows(file: IO[bytes], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """As `write_rows`, but into a binary file, in UTF-8 with the mark by which Excel knows it."""
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    write_rows(text, header, rows)
    text.detach()


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """What `save_rows` would write.

    >>> csv_bytes(["label", "visits"], [["gym", 3]]).decode("utf-8-sig").split()
    ['label,visits', 'gym,3']
    """
    save_rows(file := io.BytesIO(), header, rows)
    return file.getvalue()
