"""The aligned view: each window's days aligned, with one node per column and label."""

from functools import cached_property

import numpy as np

from lpami.miners.alignment.muscle import find_columns
from lpami.model.arrays import ids, run_numbers
from lpami.model.graphs.alignments import Alignment, WindowAlignment
from lpami.model.graphs.view_graphs import ViewGraphs, view_graphs
from lpami.model.limits import Limits
from lpami.model.time.windows import Granularity
from lpami.runtime.progress import Progress


class AlignedDays:
    """A view's days, aligned within each window so that like visits share a column."""

    def __init__(self, days: ViewGraphs, granularity: Granularity, limits: Limits, progress: Progress) -> None:
        """`days` is the sequence view by day, and `granularity` that of the windows."""
        around = [day.widened(granularity) for day in days.names]
        firsts = [day for day in range(len(days)) if day == 0 or around[day] != around[day - 1]]
        self._days = days
        self._windows = [around[day] for day in firsts]
        self._day_start = ids([*firsts, len(days)])
        self._column = find_columns(days.node_label, days.node_start, self._day_start, limits, progress)

    @cached_property
    def graphs(self) -> ViewGraphs:
        """An edge stands for the days on which its two nodes were linked visits."""
        days, width = self._days, int(self._column.max(initial=0)) + 1
        window = run_numbers(self._day_start)[days.node_graph]
        keys = (window.astype(np.int64) * width + self._column) * len(days.labels) + days.node_label
        _, example, node, visits = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        return view_graphs(
            "aligned",
            days.labels,
            self._windows,
            node_window=window[example],
            node_label=days.node_label[example],
            node_visits=visits,
            node_column=self._column[example],
            sources=node[days.edge_source],
            targets=node[days.edge_target],
            gaps=days.gaps,
        )

    def alignments(self) -> list[WindowAlignment]:
        days, day_start, columns = self._days, self._day_start.tolist(), self._column.tolist()
        labels, node_start = [*map(days.labels.__getitem__, days.node_label.tolist())], days.node_start.tolist()
        result = []
        for window, first, last in zip(self._windows, day_start, day_start[1:], strict=False):
            visits = [slice(node_start[day], node_start[day + 1]) for day in range(first, last)]
            alignment = Alignment.of([labels[part] for part in visits], [columns[part] for part in visits])
            result.append(WindowAlignment(window, tuple(day.start for day in days.names[first:last]), alignment))
        return result
