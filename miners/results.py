"""Mined patterns, held in columns and turned into objects only when looked at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from lpami.core.compiled import kernel
from lpami.core.graphs import GraphSet, Ints
from lpami.core.patterns import Pattern
from lpami.miners.engine import Found


@dataclass(frozen=True, eq=False)
class Patterns(Sequence[Pattern]):
    """The commonest first; among equals the smaller first, and then alphabetically."""

    graphs: GraphSet
    found: Found
    rows: Ints
    min_support: int | None  # as a count; None if only the commonest were asked for
    has_more: bool = False  # a `limit` left some out
    hint: str | None = None  # if there are none, what would give some

    @property
    def windows(self) -> int:
        """How many windows were searched."""
        return len(self.graphs)

    @property
    def supports(self) -> Ints:
        return self.found.table.support[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<{len(self):,} patterns in {self.windows:,} windows>"

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> "Patterns": ...
    def __getitem__(self, index: int | slice) -> "Pattern | Patterns":
        if isinstance(index, slice):
            return replace(self, rows=self.rows[index])
        graphs, row = self.graphs, self.rows[index]
        labels, edges, occurrences = self.found.search.structure(self.found.table, row)
        windows, gaps = _evidence(occurrences, graphs.edge_window, graphs.gap_start, graphs.gaps)
        return Pattern(
            nodes=tuple(map(graphs.labels.__getitem__, labels.tolist())),
            edges=tuple(map(tuple, edges.tolist())),
            support=int(self.found.table.support[row]),
            median_gaps=tuple(gaps.tolist()),
            windows=tuple(map(graphs.windows.__getitem__, windows.tolist())),
        )

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

    def summary(self) -> dict[str, Any]:
        return {
            "windows": self.windows,
            "min_support": self.min_support,
            "has_more": self.has_more,
            "hint": self.hint,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {"patterns": [pattern.to_dict() for pattern in self]}


@kernel
def _evidence(occurrences: Ints, edge_window: Ints, gap_start: Ints, gaps: Ints) -> tuple[Ints, Any]:
    """The distinct windows of the occurrences, and the median gap of each pattern edge."""
    windows, count = np.empty(len(occurrences), np.int64), 0
    for edge in occurrences[:, 0]:
        if count == 0 or windows[count - 1] != edge_window[edge]:
            windows[count] = edge_window[edge]
            count += 1
    medians = np.empty(occurrences.shape[1])
    for column in range(len(medians)):
        transitions = 0
        for edge in occurrences[:, column]:
            transitions += gap_start[edge + 1] - gap_start[edge]
        seconds = np.empty(transitions)
        for edge in occurrences[:, column]:
            for transition in range(gap_start[edge], gap_start[edge + 1]):
                transitions -= 1
                seconds[transitions] = gaps[transition]
        medians[column] = np.median(seconds)
    return windows[:count], medians
