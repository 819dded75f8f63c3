"""The closed patterns, in two windows or more, that contain a query or come near it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lpami.insights.search.index import SearchIndex
from lpami.insights.search.nearest import NearPattern, compare_pattern
from lpami.miners.pattern import Pattern
from lpami.model.arrays import Ints
from lpami.model.graphs.queries import Query

if TYPE_CHECKING:
    from lpami.miners import Miner

POOL = 100  # of the commonest patterns, in which to look
MOST_LOOKED_AT = 6400


def containing(index: SearchIndex, query: Query, exact: Ints, count: int) -> list[Pattern]:
    """The `count` commonest closed patterns that contain a query. Only its `exact` windows need to be mined."""
    if len(exact) < 2:
        return []
    miner, pool = index.miner(query.shape, exact), POOL
    labels = [*dict.fromkeys(label for label in query.nodes if label is not None)][:20]
    while True:
        patterns = miner.mine(2, "closed", containing=labels, min_edges=max(len(query.nodes) - 1, 1), limit=pool)
        found = [pattern for pattern in patterns if contains(pattern, query)]
        if len(found) >= count or not patterns.has_more or pool >= MOST_LOOKED_AT:
            return found[:count]
        pool *= 8


def nearest_patterns(miner: "Miner", index: SearchIndex, query: Query, count: int) -> list[NearPattern]:
    """The `count` patterns most like a query, among the commonest with each of its three rarest labels.

    `miner` has all the windows.
    """
    visits = np.bincount(index.label)
    labels = sorted(
        {label for label in query.nodes if label and label in index.number},
        key=lambda label: (visits[index.number[label]], label),
    )
    pool = (
        p for label in labels[:3] for p in miner.mine(2, containing=[label], max_edges=len(query.edges) + 1, limit=POOL)
    )
    near = [compare_pattern(query, pattern) for pattern in dict.fromkeys(pool) if not contains(pattern, query)]
    return sorted(near, key=lambda each: (-each.similarity, -each.pattern.support))[:count]


def contains(pattern: Pattern, query: Query) -> bool:
    """Whether a query's nodes can be placed on a pattern's.

    A `later` edge needs a path there, and any other an edge.
    """
    steps = set(pattern.edges)
    reach = set(steps)
    while any(edge.later for edge in query.edges) and (
        more := {(a, d) for a, b in reach for c, d in steps if b == c} - reach
    ):
        reach |= more

    def placings(images: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        node = len(images) - 1
        edges = (edge for edge in query.edges if max(edge[:2]) == node)
        if all((images[a], images[b]) in (reach if later else steps) for a, b, later in edges):
            if len(images) == len(query.nodes):
                yield images
                return
            for image, label in enumerate(pattern.nodes):
                if query.nodes[len(images)] in (None, label) and image not in images:
                    yield from placings((*images, image))

    return next(placings(()), None) is not None
