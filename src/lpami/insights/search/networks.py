"""The occurrences of a network: a graph whose edges may come from anywhere in a window.

A node stands for several visits and an edge for several steps, so one match of a network can be several occasions:
`home → train → office` matches a working week once, and happens five times in it. It happens as often as its rarest
edge does, and each such step is joined by the nearest step of every other edge.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ints, spans


class Occurrences(NamedTuple):
    """The occurrences of a query, whose visits are given by their positions in the index."""

    rows: Ints  # the visits of each occasion
    steps: Sequence[Ints]  # for each edge, a row for every step that it stands for: the earlier visit and the later


class EdgeSteps(NamedTuple):
    """The steps that one edge of a network can stand for, and which of them each match has."""

    wanted: Ints  # a key for each match
    keys: Ints  # of the steps, sorted
    steps: Ints  # rows of two visits; those with one key are in order

    @classmethod
    def of(cls, wanted: Ints, keys: Ints, earlier: Ints, later: Ints) -> "EdgeSteps":
        """Sorts steps that come in any order, each given by its key and its two visits."""
        order = np.lexsort((earlier, keys))
        return cls(wanted, keys[order], np.column_stack((earlier, later))[order])

    def ranges(self, keys: Ints) -> tuple[Ints, Ints]:
        """Where the steps with each key start, and how many they are."""
        first = np.searchsorted(self.keys, keys)
        return first, np.searchsorted(self.keys, keys, "right") - first

    def steps_with(self, keys: Ints) -> Ints:
        """All the steps that have one of these keys."""
        return self.steps[spans(*self.ranges(keys))]

    def nearest(self, keys: Ints, visits: Ints) -> Ints:
        """For each key and visit, the step with that key which starts nearest to the visit."""
        first, count = self.ranges(keys)
        ordered = np.searchsorted(self.keys, self.keys) << 32 | self.steps[:, 0]
        after = np.searchsorted(ordered, first << 32 | visits)
        before, after = np.maximum(after - 1, first), np.minimum(after, first + count - 1)
        is_nearer = abs(self.steps[before, 0] - visits) < abs(self.steps[after, 0] - visits)
        return self.steps[np.where(is_nearer, before, after)]


def occasions_of(parts: Sequence[EdgeSteps]) -> Ints:
    """A row for each occasion of a network, with two visits for each edge, in order of time."""
    rarest = np.argmin([part.ranges(part.wanted)[1] for part in parts], axis=0)
    matches, anchors = [], []
    for number, part in enumerate(parts):
        own = np.flatnonzero(rarest == number)
        keys, first = np.unique(part.wanted[own], return_index=True)
        matches.append(np.repeat(own[first], part.ranges(keys)[1]))
        anchors.append(part.steps_with(keys)[:, 0])
    match, anchor = np.concatenate(matches), np.concatenate(anchors)
    rows = np.column_stack([part.nearest(part.wanted[match], anchor) for part in parts])
    return np.unique(np.sort(rows, axis=1), axis=0)
