"""Reads the numeric columns of a sensor's CSV file, quickly and in any of the usual dialects."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lpami.ingest.reading.streams import TextFile, open_bytes
from lpami.model.errors import InputError

_UNIT = r"\s*([(\[].*[)\]])?"
_ACCELERATION = r"(?:(?:linear|user|total|raw)[ _.]?)?(?:acceleration|accelerometer|accel|acc|a|gf)?"
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_LINES_TO_JUDGE = 20


class Header(NamedTuple):
    """One way to read one line of a CSV file as its header."""

    names: list[str]
    separator: str
    line: int  # from 0

    def find(self, *patterns: str) -> int | None:
        """The column that fits the earliest pattern, with any unit after it."""
        fitting = (
            n for each in patterns for n, name in enumerate(self.names) if re.fullmatch(each + _UNIT, name, re.I)
        )
        return next(fitting, None)

    @property
    def axes(self) -> list[int]:
        """The columns of x, y and z, or none unless all three are there."""
        found = [self.find(rf"{_ACCELERATION}[ _.-]?{axis}(?:[ _-]?axis)?", rf"{axis}[ _-]?acc\w*") for axis in "xyz"]
        return [] if None in found else [column for column in found if column is not None]


def headers_in(text: str) -> list[Header]:
    """Each way to read each of the first lines, the widest first."""
    lines = enumerate(islice(re.split(r"\r\n?|\n", text[:20_000]), _LINES_TO_JUDGE))
    ways = [
        Header(
            [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])],
            separator,
            number,
        )
        for number, line in lines
        for separator in ",;\t"
    ]
    return sorted(ways, key=lambda way: (way.line, -len(way.names)))


def axes_header(text: str) -> Header | None:
    """The first header in the text that has the columns x, y and z."""
    return next((header for header in headers_in(text) if header.axes), None)


def small_table(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file, by heading. A file that is missing has none."""
    lines = [*TextFile(path).lines()] if path.is_file() else []
    return [*csv.DictReader(lines, delimiter=headers_in(lines[0])[0].separator)] if lines else []


class SensorTable:
    """The chosen columns of a CSV file. Rows with too few or too many cells are `skipped`, as a last one often is."""

    def __init__(self, path: Path, header: Header, columns: Sequence[int]) -> None:
        names, self.skipped = [str(column) for column in range(len(header.names))], 0
        wanted = [*dict.fromkeys(map(str, columns))]

        def skip(_: object) -> str:
            self.skipped += 1
            return "skip"

        with open_bytes(path) as file:
            self._table = pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    skip_rows=header.line + 1, column_names=names, encoding=TextFile(path).encoding
                ),
                pyarrow.csv.ParseOptions(delimiter=header.separator, invalid_row_handler=skip),
                pyarrow.csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())),
            )
        if self.skipped > max(len(self._table), 2):
            raise InputError("most of its rows have not as many cells as its header.")

    def text(self, column: int) -> pa.ChunkedArray:
        """A column's cells as they are written."""
        return self._table[str(column)]

    def numbers(self, column: int) -> np.ndarray:
        """A column as numbers, with NaN where a cell holds none."""
        try:
            numbers = self.text(column).cast(pa.float64())
        except pa.ArrowInvalid:
            cells = pc.replace_substring(pc.utf8_trim_whitespace(self.text(column)), ",", ".")
            cells = pc.replace_substring(cells, "\u2212", "-")
            numbers = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None).cast(pa.float64())
        return np.asarray(numbers.to_numpy())
