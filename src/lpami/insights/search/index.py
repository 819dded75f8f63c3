"""A timeline arranged for searching: by window, and merged by label."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lpami.model.arrays import Flags, Ints, offsets, spans
from lpami.model.graphs.queries import QueryShape
from lpami.model.graphs.view_graphs import ViewGraphs, view_graphs
from lpami.model.time.spans import SECOND
from lpami.model.timeline import Timeline

if TYPE_CHECKING:
    from lpami.miners import Miner

ABSENT = -1


class SearchIndex:
    """A timeline's visits sorted by window. A *position* counts in that order, and a *node* is one label in one window.

    A window's visits that have a date and no time come last, so only `moment` is sure to follow the clock.
    """

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.visit = np.argsort(timeline.window, kind="stable")  # travel can leave a window and come back to it
        self.window, self.label, self.at_second = (
            timeline.window[self.visit],
            timeline.label[self.visit],
            timeline.at_second[self.visit],
        )
        self.latest_at_second = timeline.latest_at_second[self.visit]
        self.windows = int(self.window.max(initial=-1)) + 1
        self.window_start = offsets(np.bincount(self.window))
        self.linked = timeline.is_linked[self.visit]  # to the next position
        self.linked[:-1] &= (np.diff(self.window) == 0) & (np.diff(self.visit) == 1)
        self.number = {label: number for number, label in enumerate(timeline.labels)}
        self._labels = max(len(timeline.labels), 1)

    @cached_property
    def moment(self) -> Ints:
        """For each position, its rank by window and then by time."""
        if not self.timeline.date_only.any():
            return np.arange(len(self.at_second))
        return np.argsort(np.lexsort((self.at_second, self.window)))

    @cached_property
    def _nodes(self) -> tuple[Ints, Ints]:
        keys, node = np.unique(self.window * self._labels + self.label, return_inverse=True)
        return keys, node

    @property
    def node(self) -> Ints:
        """For each position, its node."""
        return self._nodes[1]

    @cached_property
    def first_started(self) -> Ints:
        """For each node, the second by which one of its visits has surely started."""
        times = np.full(len(self._nodes[0]), np.iinfo(np.int64).max)
        np.minimum.at(times, self.node, self.latest_at_second)
        return times

    @cached_property
    def last_start(self) -> Ints:
        """For each node, the second before which one of its visits has surely not started."""
        times = np.full(len(self._nodes[0]), np.iinfo(np.int64).min)
        np.maximum.at(times, self.node, self.at_second)
        return times

    @cached_property
    def node_start(self) -> Ints:
        """Each window's first node, and then the number of nodes."""
        return np.searchsorted(self._nodes[0], np.arange(self.windows + 1) * self._labels)

    @cached_property
    def steps(self) -> tuple[Ints, Ints]:
        """The distinct linked pairs of nodes, as sorted keys, and the first position of each."""
        node, positions = self._nodes[1], np.flatnonzero(self.linked)
        keys, first = np.unique(node[positions] << 32 | node[positions + 1], return_index=True)
        return keys, positions[first]

    @cached_property
    def features(self) -> Ints:
        """Each window's size for similarity: its nodes count 1, and its distinct steps 2."""
        return np.diff(self.node_start) + 2 * np.bincount(self.window[self.steps[1]], minlength=self.windows)

    def node_of(self, windows: Ints, label: str) -> Ints:
        """The node with this label in each of the windows, or ABSENT."""
        if label not in self.number:
            return np.full(len(windows), ABSENT)
        return _position(self._nodes[0], windows * self._labels + self.number[label])

    def step_between(self, sources: Ints, targets: Ints) -> Ints:
        """For each pair of nodes, the first position at which one leads to the other, or ABSENT."""
        keys, positions = self.steps
        return np.append(positions, ABSENT)[_position(keys, sources << 32 | targets)]

    def has(self, label: str | None, positions: Ints | slice) -> Flags:
        """Whether the visit at each position has this label. None matches any."""
        labels = self.label[positions]
        return np.ones(len(labels), bool) if label is None else labels == self.number.get(label, ABSENT)

    def miner(self, shape: QueryShape, windows: Ints) -> "Miner":
        """A miner of these windows' graphs."""
        from lpami.miners import Miner  # which loads LLVM, and most of a view's answers need none

        return Miner(self.graphs(shape, windows))

    def graphs(self, shape: QueryShape, windows: Ints) -> ViewGraphs:
        """Some of the windows' graphs, as the Cypher procedures make them."""
        lengths = np.diff(self.window_start)[windows]
        positions, window = spans(self.window_start[windows], lengths), np.repeat(np.arange(len(windows)), lengths)
        keys = self._nodes[1][positions] if shape == "merged" else positions
        _, first, node, visits = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        sources = np.flatnonzero(self.linked[positions])
        return view_graphs(
            shape,
            self.timeline.labels,
            [*map(self.timeline.windows.__getitem__, windows.tolist())],
            node_window=window[first],
            node_label=self.label[positions[first]],
            node_visits=visits,
            sources=node[sources],
            targets=node[sources + 1],
            gaps=self.timeline.gap[self.visit[positions[sources]]] // SECOND,
        )


def _position(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key is among sorted keys, or ABSENT."""
    if not len(keys):
        return np.full(len(wanted), ABSENT)
    position = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[position] == wanted, position, ABSENT)
