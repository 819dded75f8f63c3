"""Sequences of labels set out in columns, so that equal labels stand under one another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from lpami.model.time.windows import Window


class TypicalStep(NamedTuple):
    """A label that most rows of an alignment have in one column."""

    label: Any
    column: int
    rows: int  # how many have this label in this column


@dataclass(frozen=True)
class Alignment:
    """Sequences as rows of one length."""

    rows: tuple[tuple[Any, ...], ...]  # all of one length, with None for a gap

    @classmethod
    def of(cls, sequences: Sequence[Sequence[Any]], columns: Sequence[Sequence[int]]) -> "Alignment":
        """Sets out sequences, given the column of each of their items.

        >>> Alignment.of(["ab", "b"], [[0, 1], [1]]).rows
        (('a', 'b'), (None, 'b'))
        """
        width = max((its_columns[-1] + 1 for its_columns in columns if its_columns), default=0)
        rows = (dict(zip(*pair, strict=True)) for pair in zip(columns, sequences, strict=True))
        return cls(tuple(tuple(map(row.get, range(width))) for row in rows))

    @cached_property
    def consensus(self) -> tuple[TypicalStep, ...]:
        """Each column's commonest label, if half of the rows have it. Among several rows, at least two must."""
        steps, least = [], max(len(self.rows) / 2, min(len(self.rows), 2))
        for column, cells in enumerate(zip(*self.rows, strict=True)):
            counts = Counter(sorted((cell for cell in cells if cell is not None), key=str))
            steps += [TypicalStep(label, column, rows) for label, rows in counts.most_common(1) if rows >= least]
        return tuple(steps)


class WindowAlignment(NamedTuple):
    """The days of one window, aligned."""

    window: Window
    days: tuple[date, ...]  # one per row
    alignment: Alignment

    @property
    def typical_day(self) -> tuple[TypicalStep, ...]:
        return self.alignment.consensus

    def to_dict(self) -> dict[str, Any]:
        return self.window.to_dict() | {
            "days": {day.isoformat(): list(row) for day, row in zip(self.days, self.alignment.rows, strict=True)},
            "typical_day": [
                {"label": label, "column": column, "days": rows} for label, column, rows in self.typical_day
            ],
        }
