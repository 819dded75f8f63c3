"""The order of results: by falling support, then by rising size, then alphabetically."""

import numpy as np

from lpami.core.compiled import kernel
from lpami.core.graphs import Ints, offsets
from lpami.miners.engine import Table


@kernel
def group_by_key(keys: Ints, group_start: Ints) -> Ints:
    """A stable argsort by counting; `group_start` says where each key's group begins."""
    cursor = group_start.copy()
    order = np.empty_like(keys)
    for index, key in enumerate(keys):
        order[cursor[key]] = index
        cursor[key] += 1
    return order


def rank(table: Table, alphabetical: Ints) -> Ints:
    """`alphabetical` holds small numbers that order the rows of equal support and size."""
    order = np.arange(len(table.support))
    for column in (alphabetical, table.size, table.support.max(initial=0) - table.support):
        keys = column[order]
        order = order[group_by_key(keys, offsets(np.bincount(keys)))]
    return order


def alphabetical_rank(table: Table, item_count: int) -> Ints:
    """Rank a table whose rows are sets of items, comparing each set's items in rising order."""
    order = rank(table, np.zeros_like(table.size))
    _sort_ties(table, order, max(item_count, 1).bit_length())
    return order


@kernel
def items_of(table: Table, row: int) -> Ints:
    """A row's own item and those of its ancestors, in rising order."""
    members = np.empty(table.size[row], np.int64)
    _collect(table, row, members)
    return members


@kernel
def _collect(table: Table, row: int, members: Ints) -> None:
    for filled in range(len(members)):
        place = filled
        while place and members[place - 1] > table.extent[row]:
            members[place] = members[place - 1]
            place -= 1
        members[place], row = table.extent[row], table.anchor[row]


@kernel
def _sort_ties(table: Table, order: Ints, item_bits: int) -> None:
    low, per_word = 0, 63 // item_bits
    while low < len(order):
        support, size, high = table.support[order[low]], table.size[order[low]], low + 1
        while high < len(order) and table.support[order[high]] == support and table.size[order[high]] == size:
            high += 1
        if high - low > 1:
            members = np.empty(size, np.int64)
            packed = np.zeros(((size + per_word - 1) // per_word, high - low), np.int64)
            for tie in range(high - low):
                _collect(table, order[low + tie], members)
                for index in range(size):
                    packed[index // per_word, tie] = packed[index // per_word, tie] << item_bits | members[index]
            ties = np.arange(high - low)
            for word in range(len(packed) - 1, -1, -1):
                ties = ties[np.argsort(packed[word][ties], kind="mergesort")]
            order[low:high] = order[low:high][ties]
        low = high
