"""Turns the labels and node ids that graphs come with into the numbers that `Graphs` holds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ids, ids
from lpami.model.graphs.labelled import Label, number_alphabetically
from lpami.runtime.compiled import kernel


class IdGraphs(NamedTuple):
    """Graphs whose edges name their ends by id. Ids are not negative, and need be unique only within a graph."""

    node_start: Ids
    node_id: Ids
    edge_start: Ids
    edge_source: Ids
    edge_target: Ids


def sort_labels(labels: Sequence[Label], numbers: Ids) -> tuple[tuple[Label, ...], Ids]:
    """The distinct labels in order, and `numbers`, which index `labels`, changed to index those."""
    number = number_alphabetically(labels)
    return tuple(number), ids([number[label] for label in labels]).take(numbers)


def resolve_ends(listing: IdGraphs) -> int:
    """Replace the ids at the ends of edges by node numbers.

    Return 0; or n + 1 if node n repeats an id; or -e - 1 if edge e names no node.
    """
    if (listing.node_start[-1], listing.edge_start[-1]) != (len(listing.node_id), len(listing.edge_target)):
        raise ValueError("The graphs' sizes do not add up.")
    bound = int(listing.node_id.max(initial=0)) + 1
    if bound > 8 * len(listing.node_id):
        known = np.unique(listing.node_id)
        for ends in (listing.edge_source, listing.edge_target):
            ends[:] = np.where(np.isin(ends, known), np.searchsorted(known, ends), len(known))
        listing, bound = listing._replace(node_id=ids(np.searchsorted(known, listing.node_id))), len(known)
    return _resolve(listing, np.full(bound + 1, -1, np.int32))


@kernel
def _resolve(listing: IdGraphs, node_of_id: Ids) -> int:
    unknown = len(node_of_id) - 1
    for graph in range(len(listing.node_start) - 1):
        first = listing.node_start[graph]
        for node in range(first, listing.node_start[graph + 1]):
            if node_of_id[np.uint32(listing.node_id[node])] >= first:
                return node + 1
            node_of_id[np.uint32(listing.node_id[node])] = node
        for edge in range(listing.edge_start[graph], listing.edge_start[graph + 1]):
            source = node_of_id[min(listing.edge_source[edge], unknown)]
            target = node_of_id[min(listing.edge_target[edge], unknown)]
            if min(source, target) < first:
                return -edge - 1
            listing.edge_source[edge], listing.edge_target[edge] = source, target
    return 0
