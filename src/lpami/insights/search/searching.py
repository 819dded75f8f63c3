"""The result of a search: its exact matches, the patterns that contain it, and what comes nearest."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from lpami.insights.search import patterns
from lpami.insights.search.exact import occurrences
from lpami.insights.search.index import SearchIndex
from lpami.insights.search.nearest import NearPattern, NearWindow, nearest_windows
from lpami.insights.search.networks import Occurrences
from lpami.miners.pattern import Pattern
from lpami.model.arrays import Ints
from lpami.model.graphs.queries import Query, QueryShape
from lpami.model.time.windows import Window
from lpami.model.timeline import Timeline
from lpami.model.wording import counted

if TYPE_CHECKING:
    from lpami.miners import Miner

Listing = Literal["patterns", "nearest_windows", "nearest_patterns"]


class Searcher:
    """Keeps a timeline's indexes between searches."""

    def __init__(self, timeline: Timeline) -> None:
        self.index = SearchIndex(timeline)
        self._miners: dict[QueryShape, Miner] = {}

    def miner(self, shape: QueryShape) -> "Miner":
        """A miner of all the windows, in this shape."""
        if shape not in self._miners:
            self._miners[shape] = self.index.miner(shape, np.arange(self.index.windows))
        return self._miners[shape]


@dataclass(frozen=True, eq=False)
class SearchResult:
    """What a search found. Each part is worked out when it is first looked at."""

    query: Query
    searcher: Searcher = field(repr=False)
    limit: int  # of each sort of pattern, and of the nearest windows
    is_whole_day: bool
    write_cypher: Callable[[], str] = field(repr=False)

    def __repr__(self) -> str:
        windows, how = (
            counted(self.timeline.logged_windows, "window"),
            f"{self.query.shape}, by {self.timeline.granularity}",
        )
        return f"{self.query} occurs in {len(self.exact):,} of {windows} ({how})."

    @property
    def timeline(self) -> Timeline:
        return self.searcher.index.timeline

    @cached_property
    def visits(self) -> Ints:
        """A row for each occurrence, with its visits of the timeline in order of time."""
        index, rows = self.searcher.index, self._occurrences.rows
        return index.visit[np.take_along_axis(rows, np.argsort(index.moment[rows], axis=1), axis=1)]

    @property
    def steps(self) -> list[Ints]:
        """For each of the query's edges, all the pairs of visits that it stands for."""
        return [self.searcher.index.visit[steps] for steps in self._occurrences.steps]

    @cached_property
    def exact(self) -> tuple[Window, ...]:
        """The windows that match."""
        return tuple(map(self.timeline.windows.__getitem__, self._exact.tolist()))

    @property
    def patterns(self) -> list[Pattern]:
        """The commonest closed patterns that contain the query."""
        return self._patterns[: self.limit]

    @property
    def nearest_windows(self) -> list[NearWindow]:
        return self._nearest_windows[: self.limit]

    @property
    def nearest_patterns(self) -> list[NearPattern]:
        return self._nearest_patterns[: self.limit]

    def has_more(self, part: Listing) -> bool:
        """Whether the limit cut that list short."""
        return len(getattr(self, f"_{part}")) > self.limit

    @property
    def cypher(self) -> str:
        """A Cypher query that returns the same windows as `exact`."""
        return self.write_cypher()

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return patterns.containing(self.searcher.index, self.query, self._exact, self.limit + 1)

    @cached_property
    def _nearest_windows(self) -> list[NearWindow]:
        return nearest_windows(self.searcher.index, self.query, self._exact, self.limit + 1, self.is_whole_day)

    @cached_property
    def _nearest_patterns(self) -> list[NearPattern]:
        miner = self.searcher.miner(self.query.shape)
        return patterns.nearest_patterns(miner, self.searcher.index, self.query, self.limit + 1)

    @cached_property
    def _occurrences(self) -> Occurrences:
        return occurrences(self.searcher.index, self.query)

    @cached_property
    def _exact(self) -> Ints:
        return np.unique(self.timeline.window[self.visits[:, 0]])

    def to_dict(self) -> dict[str, Any]:
        timeline = self.timeline
        exact: list[dict[str, Any]] = [{**window.to_dict(), "occurrences": []} for window in self.exact]
        for place, row in zip(
            np.searchsorted(self._exact, timeline.window[self.visits[:, 0]]), self.visits.tolist(), strict=True
        ):
            exact[place]["occurrences"].append([*map(timeline.visit_dict, dict.fromkeys(row))])
        return {
            "query": self.query.to_dict(),
            "windows": timeline.logged_windows,
            "exact": exact,
            "patterns": [pattern.to_dict() for pattern in self.patterns],
            "nearest_windows": [near.to_dict() for near in self.nearest_windows],
            "nearest_patterns": [near.to_dict() for near in self.nearest_patterns],
            "has_more": {part: self.has_more(part) for part in get_args(Listing)},
            "cypher": self.cypher,
        }
