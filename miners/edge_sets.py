"""The engine for graphs whose labels are unique within a window, as in the merged view.

An edge is then known by its two labels (an *item*), a pattern is a connected set of items, and its
support is the size of an intersection of bitsets. Each pattern is found once, from its rarest item
(the *root*), in bitsets that cover only the root's windows and so stay short.

A table row is its parent pattern (`anchor`, or -1) plus one item (`extent`). A row's children are its
later siblings' items, and the items that touch only the node it added, where those stay frequent.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.core.compiled import kernel, popcount
from lpami.core.graphs import GraphSet, Ints, offsets
from lpami.miners.engine import NEVER, OUT_OF_MEMORY, STOP, Structure, Table, claim_rows, next_task
from lpami.miners.ranking import alphabetical_rank, group_by_key, items_of

Words = NDArray[np.uint64]


class Items(NamedTuple):
    """Items are numbered alphabetically; `rarity` is their place when the rarest come first."""

    source: Ints
    target: Ints
    rarity: Ints
    by_rarity: Ints
    edge_start: Ints  # item i's edges are edges[edge_start[i]:edge_start[i + 1]], in window order
    edges: Ints
    edge_item: Ints
    edge_window: Ints
    window_start: Ints  # the edges of window w are window_start[w] to window_start[w + 1]


class Projection(NamedTuple):
    """The items that are commoner than a root and frequent with it."""

    slot: Ints  # an item's row in `bits`
    bits: Words  # [slots, words]: in which of the root's windows each item is
    touching_start: Ints  # the items at label l are touching[touching_start[l]:touching_start[l + 1]]
    touching: Ints


class EdgeSetEngine:
    def __init__(self, graphs: GraphSet) -> None:
        self._labels = len(graphs.labels)
        pairs = graphs.node_label[graphs.edge_source] * self._labels + graphs.node_label[graphs.edge_target]
        names, edge_item = _number(pairs, self._labels**2)
        supports = np.bincount(edge_item, minlength=len(names))
        by_rarity = np.argsort(supports, kind="stable")
        edge_start = offsets(supports)
        self._items = Items(
            *np.divmod(names, self._labels),
            rarity=np.argsort(by_rarity),
            by_rarity=by_rarity,
            edge_start=edge_start,
            edges=group_by_key(edge_item, edge_start),
            edge_item=edge_item,
            edge_window=graphs.edge_window,
            window_start=offsets(np.bincount(graphs.edge_window, minlength=len(graphs))),
        )
        self.largest_size = int(np.diff(self._items.window_start).max(initial=0))

    def prepare(self) -> "EdgeSetEngine":
        return self

    def run(self, needed: Ints, table: Table, counters: Ints, spare_bytes: int) -> None:
        _search(self._items, self._labels, needed, table, counters, spare_bytes)

    def has_two_labels(self, table: Table) -> NDArray[np.bool_]:
        return np.asarray((table.size > 1) | (self._items.source != self._items.target)[table.extent])

    def ranking(self, table: Table) -> Ints:
        return alphabetical_rank(table, len(self._items.source))

    def structure(self, table: Table, row: int) -> Structure:
        return Structure(*_structure(self._items, table, row))


def _number(values: Ints, bound: int) -> tuple[Ints, Ints]:
    """np.unique with the inverse, but without a sort where a table of all values is small."""
    if bound > 4 * len(values):
        return np.unique(values, return_inverse=True)
    present = np.bincount(values, minlength=bound) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[values]


@kernel
def _search(items: Items, labels: int, needed: Ints, table: Table, counters: Ints, spare_bytes: int) -> None:
    slot = np.full(len(items.source), -1)
    shared = np.zeros(len(items.source), np.int64)
    while True:
        task = next_task(counters)
        if task >= len(items.source):
            return
        root = items.by_rarity[len(items.source) - 1 - task]
        support = items.edge_start[root + 1] - items.edge_start[root]
        if support < needed[1]:
            return
        row, last = claim_rows(table, counters, 1)
        if row < last:
            _fill(table, row, -1, root, support)
        if row >= last or support < needed[2]:
            continue
        companions = _companions(items, root, needed[2], shared)
        depth, words = min(len(companions) + 2, len(needed)), (support + 63) // 64
        if 8 * words * (len(companions) + depth) > spare_bytes:
            counters[STOP] = OUT_OF_MEMORY
            return
        projection = _project(items, labels, root, companions, slot, words)
        _grow(items, projection, row, np.empty((depth, words), np.uint64), needed, table, counters)
        slot[companions] = -1


@kernel
def _fill(table: Table, row: int, parent: int, item: int, support: int) -> None:
    table.anchor[row], table.extent[row], table.support[row] = parent, item, support
    table.size[row] = table.size[parent] + 1 if parent >= 0 else 1


@kernel
def _companions(items: Items, root: int, needed: int, shared: Ints) -> Ints:
    """The commoner items that share enough windows with the root. `shared` is left all zero."""
    for edge in items.edges[items.edge_start[root] : items.edge_start[root + 1]]:
        window = items.edge_window[edge]
        for item in items.edge_item[items.window_start[window] : items.window_start[window + 1]]:
            shared[item] += 1
    commoner = items.by_rarity[items.rarity[root] + 1 :]
    companions = commoner[shared[commoner] >= needed]
    shared[:] = 0
    return companions


@kernel
def _project(items: Items, labels: int, root: int, companions: Ints, slot: Ints, words: int) -> Projection:
    slot[companions] = np.arange(len(companions))
    bits = np.zeros((len(companions) + 1, words), np.uint64)  # slot -1, the last row, takes all other items
    for bit, edge in enumerate(items.edges[items.edge_start[root] : items.edge_start[root + 1]]):
        window, mask = items.edge_window[edge], np.uint64(1) << np.uint64(bit & 63)
        for item in items.edge_item[items.window_start[window] : items.window_start[window + 1]]:
            bits[slot[item], bit >> 6] |= mask
    start = np.zeros(labels + 2, np.int64)
    for item in companions:
        start[items.source[item] + 2] += 1
        start[items.target[item] + 2] += items.source[item] != items.target[item]
    start = np.cumsum(start)
    touching = np.empty(start[-1], np.int64)
    for item in companions:
        source, target = items.source[item], items.target[item]
        touching[start[source + 1]] = item
        start[source + 1] += 1
        if target != source:
            touching[start[target + 1]] = item
            start[target + 1] += 1
    return Projection(slot, bits, start, touching)


@kernel
def _grow(
    items: Items,
    projection: Projection,
    root_row: int,
    windows: Words,
    needed: Ints,
    table: Table,
    counters: Ints,
) -> None:
    """Depth first from the root. At depth d, `windows[d]` is the bitset of the pattern in hand."""
    degree = np.zeros(len(projection.touching_start), np.int64)  # of each label in the pattern in hand
    cursor, limit = np.empty(len(windows), np.int64), np.empty(len(windows), np.int64)
    children = np.empty((2, len(projection.bits)), np.int64)
    windows[0] = ~np.uint64(0)
    depth, cursor[0], limit[0] = 0, root_row, root_row + 1
    while not counters[STOP]:
        if cursor[depth] == limit[depth]:
            if depth == 0:
                return
            depth -= 1
            left = table.extent[cursor[depth]]
            degree[items.source[left]] -= 1
            degree[items.target[left]] -= 1
            cursor[depth] += 1
            continue
        row, least = cursor[depth], needed[depth + 2]
        if table.support[row] < least:
            cursor[depth] += 1
            continue
        if depth:
            added = projection.slot[table.extent[row]]
            for word in range(windows.shape[1]):
                windows[depth, word] = windows[depth - 1, word] & projection.bits[added, word]
        count = _children(items, projection, table, row, limit[depth], degree, windows, depth, least, children)
        first, last = claim_rows(table, counters, count) if count else (0, 0)
        for child in range(last - first):
            _fill(table, first + child, row, children[0, child], children[1, child])
        depth += 1
        cursor[depth], limit[depth] = first, last


@kernel
def _children(
    items: Items,
    projection: Projection,
    table: Table,
    row: int,
    siblings_end: int,
    degree: Ints,
    windows: Words,
    depth: int,
    needed: int,
    children: Ints,
) -> int:
    """List the row's frequent extensions as (item, support) columns, and add its item to `degree`."""
    count = 0
    for sibling in range(row + 1, siblings_end):
        children[0, count] = table.extent[sibling]
        count += 1
    for label in (items.source[table.extent[row]], items.target[table.extent[row]]):
        if degree[label] == 0:
            for index in range(projection.touching_start[label], projection.touching_start[label + 1]):
                item = projection.touching[index]
                if degree[items.source[item]] == 0 and degree[items.target[item]] == 0:
                    children[0, count] = item
                    count += 1
        degree[label] += 1
    frequent = 0
    for candidate in range(count):
        item = children[0, candidate]
        slot, support = projection.slot[item], 0
        for word in range(windows.shape[1]):
            support += popcount(windows[depth, word] & projection.bits[slot, word])
        children[0, frequent], children[1, frequent] = item, support
        frequent += support >= needed
    return frequent


@kernel
def _structure(items: Items, table: Table, row: int) -> tuple[Ints, Ints, Ints]:
    members = _in_walking_order(items, items_of(table, row))
    labels, edges, nodes = np.empty(len(members) + 1, np.int64), np.empty((len(members), 2), np.int64), 0
    for index, item in enumerate(members):
        for end, label in enumerate((items.source[item], items.target[item])):
            labels[nodes], node = label, 0
            while labels[node] != label:
                node += 1
            edges[index, end], nodes = node, max(nodes, node + 1)
    return labels[:nodes], edges, _occurrences(items, members, table.support[row])


@kernel
def _in_walking_order(items: Items, members: Ints) -> Ints:
    """Order edges so that they read as a few long chains."""
    sources, targets = items.source[members], items.target[members]
    walk, here = np.empty_like(members), -1
    for step in range(len(members)):
        best, best_appeal = -1, -NEVER
        for edge in range(len(members)):
            appeal = _appeal(sources, targets, edge, here) if sources[edge] >= 0 else -NEVER
            if appeal > best_appeal:
                best, best_appeal = edge, appeal
        walk[step], here = members[best], targets[best]
        sources[best] = targets[best] = -1
    return walk


@kernel
def _appeal(sources: Ints, targets: Ints, edge: int, here: int) -> int:
    """Go on from `here` if possible, or else start where more edges leave than arrive. Avoid dead ends."""
    leaving, arriving, onward = 0, 0, 0
    for other in range(len(sources)):
        leaving += sources[other] == sources[edge]
        arriving += targets[other] == sources[edge]
        onward |= sources[other] == targets[edge]
    start = 4 * len(sources) if sources[edge] == here else 2 * (leaving - arriving) + (arriving == 0)
    return int(4 * start + onward + (sources[edge] == targets[edge]))


@kernel
def _occurrences(items: Items, members: Ints, support: int) -> Ints:
    """Look for the other items in each window of the rarest. A window's edges are in item order."""
    rarest = members[np.argmin(items.rarity[members])]
    found, count = np.empty((support + 1, len(members)), np.int64), 0
    for edge in items.edges[items.edge_start[rarest] : items.edge_start[rarest + 1]]:
        low, high = (
            items.window_start[items.edge_window[edge]],
            items.window_start[items.edge_window[edge] + 1],
        )
        for column, item in enumerate(members):
            place = low + np.searchsorted(items.edge_item[low:high], item)
            if place == high or items.edge_item[place] != item:
                break
            found[count, column] = place
        else:
            count += 1
    return found[:count]
