"""Sets of graphs as rows of bits, one row for each frequent kind of edge (an *item*).

Items are numbered from the commonest. A search from one item, its *root*, sees a Projection: the items that are
frequent together with it, in bitsets that for a rare root cover only its own graphs and so stay short.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.criteria import Criteria
from lpami.miners.kinds import Edges, Kinds
from lpami.miners.output import Output, Space, reserve
from lpami.model.arrays import Ids, Ints, ids, offsets
from lpami.runtime.compiled import kernel, popcount

DENSE = 20  # a root in at least one graph of this many uses the bitsets over all graphs


class Items(NamedTuple):
    """The frequent kinds of edge, each with the graphs that have it."""

    kind: Ids
    of_kind: Ids  # an infrequent kind has the number after the last item's
    first_root: int  # the items at a required label come last, and only they are roots
    labels: int
    by_person: int
    graph_start: Ids  # a rare item's graphs are graphs[graph_start[item]:graph_start[item + 1]]
    graphs: Ids
    bits: Ints  # a row per item, then the row of ends; empty where the graphs are too sparse for that


class Projection(NamedTuple):
    """Members are numbered from 0, the root. A row of ends has a bit at each person's last graph."""

    kind: Ints  # per member
    row: Ints  # where its bitset starts in `bits`
    member_of: Ids  # per item: one more than its member, or 0
    graphs: Ids  # that each bit stands for; empty if the bits are for all graphs
    banned: Ints  # whether the search may not add it: it is rarer than the root, or was tried before
    bits: Ints
    words: int  # per bitset
    ends: Ints  # empty unless support is by person
    touching_start: Ints  # the unbanned members at label l are touching[touching_start[l]:touching_start[l + 1]]
    touching: Ints
    top: int  # the space above this is free


def frequent_items(edges: Edges, kinds: Kinds, labels: int, criteria: Criteria) -> Items:
    """The kinds of edge that have the least support that the criteria ask for, numbered from the commonest."""
    frequent = np.flatnonzero(kinds.support >= criteria.support)
    at_label = (kinds.source[frequent] == criteria.first_label) | (kinds.target[frequent] == criteria.first_label)
    kind = ids(frequent[np.lexsort((-kinds.graphs[frequent], at_label))])
    of_kind = np.full(len(kinds.source), len(kind), np.int32)
    of_kind[kind] = np.arange(len(kind))
    graphs, words = kinds.graphs[kind], (len(edges.owner) + 63) // 64
    dense = len(kind) * words <= len(edges.source) // 2
    listed = graphs * (graphs < len(edges.owner) / DENSE) if dense else graphs
    items = Items(
        kind,
        of_kind,
        first_root=int((~at_label).sum()) if criteria.first_label >= 0 else 0,
        labels=labels,
        by_person=bool(len(edges.owner) and edges.owner[-1] < len(edges.owner) - 1),
        graph_start=ids(offsets(listed)),
        graphs=np.empty(listed.sum(), np.int32),
        bits=np.zeros((len(kind) + 1) * words * dense, np.int64),
    )
    _fill(edges, kinds, items, np.append(items.graph_start[:-1], np.int32(-1)), np.zeros(len(kind) + 1, np.int64))
    return items


@kernel
def _fill(edges: Edges, kinds: Kinds, items: Items, cursor: Ids, column: Ints) -> None:
    """Take the graphs 64 at a time, which gives one word of each item's bitset."""
    count, words = len(items.kind), (len(edges.owner) + 63) // 64
    for word in range(words if len(items.bits) else 0):
        for graph in range(64 * word, min(64 * word + 64, len(edges.owner))):
            for kind in kinds.of_edge[edges.start[graph] : edges.start[graph + 1]]:
                column[np.uint32(items.of_kind[np.uint32(kind)])] |= 1 << (graph & 63)
            last = graph + 1 == len(edges.owner) or edges.owner[graph] != edges.owner[graph + 1]
            items.bits[count * words + word] |= last << (graph & 63)
        for item in range(count):
            bits = items.bits[item * words + word] = column[item]
            column[item] = 0
            while bits and cursor[item] < items.graph_start[item + 1]:
                items.graphs[cursor[item]] = 64 * word + popcount((bits - 1) & ~bits)
                cursor[item] += 1
                bits &= bits - 1
    for graph in range(0 if len(items.bits) else len(edges.owner)):
        for kind in kinds.of_edge[edges.start[graph] : edges.start[graph + 1]]:
            item = items.of_kind[kind]
            if item < count and column[item] <= graph:
                items.graphs[cursor[item]], column[item] = graph, graph + 1
                cursor[item] += 1


@kernel
def shared_support(first: Ints, second: Ints, ends: Ints) -> int:
    """How many graphs are in both bitsets; or, given the ends of their runs of bits, how many people."""
    support = 0
    if len(ends) == 0:
        for word in range(len(first)):
            support += popcount(first[word] & second[word])
        return support
    carry = 0
    for word in range(len(first)):  # adding ones to all of a run but its end carries any set bit into the end
        both, inside = first[word] & second[word], ~ends[word]
        total = (both & inside) + inside + carry
        carry = ((both & inside) | (inside & ~total)) >> 63 & 1
        support += popcount((total | both) & ends[word])
    return support


@kernel
def is_subset(part: Ints, whole: Ints) -> bool:
    """Whether every bit that is set in `part` is set in `whole` too."""
    for start in range(0, len(part), 64):
        its_words, others, missing = part[start : start + 64], whole[start:], 0
        for word in range(len(its_words)):
            missing |= its_words[word] & ~others[word]
        if missing:
            return False
    return True


@kernel
def bitset(projection: Projection, member: int) -> Ints:
    """The graphs that have both the root and this member, as a row of bits."""
    return projection.bits[projection.row[member] : projection.row[member] + projection.words]


@kernel
def project(
    edges: Edges,
    kinds: Kinds,
    items: Items,
    root: int,
    among: int,
    least: int,
    space: Space,
    output: Output,
    spare: Ids,
) -> Projection:
    """Of the first `among` items, those in `least` of the root's graphs. It has no members if memory runs out.

    `spare` has a zero per item and one more, and becomes `member_of`.
    """
    graphs = items.graphs[items.graph_start[root] : items.graph_start[root + 1]]
    most, words = len(items.kind) + 1, ((len(graphs) or len(edges.owner)) + 63) // 64
    top, count, bits = 6 * most + items.labels + 2, 0, items.bits
    item, kind, row, banned = _part(space, 0, most), _part(space, 1, most), _part(space, 2, most), _part(space, 3, most)
    touching, start = space.words[4 * most : 6 * most], space.words[6 * most : top]
    if reserve(output, space, top):
        item[0] = root
        if len(graphs):
            count = _list_members(edges, kinds, items, graphs, among, least, spare, item)
            bits, top = space.words[top : top + (count + 1) * words], top + (count + 1) * words
        else:
            count = _list_dense_members(items, among, least, words, item)
    count *= reserve(output, space, top)
    for member in range(count):
        kind[member], banned[member], spare[item[member]] = items.kind[item[member]], item[member] > root, member + 1
        row[member] = (member + 1 if len(graphs) else item[member]) * words
    if count:
        _index_by_label(kinds, kind[:count], banned, start, touching)
        if len(graphs):
            _gather_bits(edges, kinds, items, graphs, spare, bits, words)
    ends = (bits[:words] if len(graphs) else bits[len(bits) - words :])[: words * items.by_person]
    return Projection(kind[:count], row, spare, graphs, banned, bits, words, ends, start, touching, top)


@kernel
def release(items: Items, projection: Projection) -> None:
    """Clear a projection's members, so that it can be used for the next root."""
    for kind in projection.kind:
        projection.member_of[items.of_kind[kind]] = 0


@kernel
def _part(space: Space, number: int, length: int) -> Ints:
    return space.words[number * length : (number + 1) * length]


@kernel
def _list_dense_members(items: Items, among: int, least: int, words: int, member: Ints) -> int:
    root, count = member[0], 1
    root_bits = items.bits[root * words : (root + 1) * words]
    for item in range(among):
        if item != root and shared_support(root_bits, items.bits[item * words :], root_bits[:0]) >= least:
            member[count] = item
            count += 1
    return count


@kernel
def _list_members(
    edges: Edges, kinds: Kinds, items: Items, graphs: Ids, among: int, least: int, tally: Ids, member: Ints
) -> int:
    count, scanned = 1, 0
    for graph in graphs[: len(graphs) if among else 0]:
        scanned += edges.start[graph + 1] - edges.start[graph]
        for kind in kinds.of_edge[edges.start[graph] : edges.start[graph + 1]]:
            item = np.uint32(items.of_kind[np.uint32(kind)])
            tally[item] += 1
            if tally[item] == least and item < among and item != member[0]:
                member[count] = item
                count += 1
    if 16 * scanned > len(tally):
        tally[:] = 0
    else:
        for graph in graphs:
            for kind in kinds.of_edge[edges.start[graph] : edges.start[graph + 1]]:
                tally[items.of_kind[kind]] = 0
    return count


@kernel
def _gather_bits(edges: Edges, kinds: Kinds, items: Items, graphs: Ids, row: Ids, bits: Ints, words: int) -> None:
    """Row 0 first takes the items that are not members, and then becomes the row of ends."""
    bits[:] = 0
    for place in range(len(graphs)):
        word, bit = bits[place >> 6 :], 1 << (place & 63)
        for kind in kinds.of_edge[edges.start[graphs[place]] : edges.start[graphs[place] + 1]]:
            word[np.uint64(row[np.uint32(items.of_kind[np.uint32(kind)])] * words)] |= bit
    bits[:words] = 0
    for place in range(len(graphs) if items.by_person else 0):
        last = place + 1 == len(graphs) or edges.owner[graphs[place]] != edges.owner[graphs[place + 1]]
        bits[place >> 6] |= last << (place & 63)


@kernel
def _index_by_label(kinds: Kinds, members: Ints, banned: Ints, start: Ints, touching: Ints) -> None:
    start[:] = 0
    for member, kind in enumerate(members):
        if not banned[member]:
            start[kinds.source[kind] + 2] += 1
            start[kinds.target[kind] + 2] += 1 - kinds.loop[kind]
    for label in range(2, len(start)):
        start[label] += start[label - 1]
    for member, kind in enumerate(members):
        for end in range(0 if banned[member] else 2 - kinds.loop[kind]):
            cursor = (kinds.target[kind] if end else kinds.source[kind]) + 1
            touching[start[cursor]] = member
            start[cursor] += 1
