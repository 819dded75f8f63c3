"""The best alignment of two groups of sequences that are each already aligned.

An alignment's score sums over all pairs of items that share a column: SAME if their labels are equal, and
otherwise DIFFERENT. So a match is worth most, and two alternatives in one column beat two columns with gaps.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.output import Output, Space, reserve
from lpami.model.arrays import Ids, Ints
from lpami.runtime.compiled import kernel

SAME, DIFFERENT = 4, 1


class Sequences(NamedTuple):
    """Sequence s has the items from start[s] to start[s + 1]."""

    start: Ids
    label: Ids  # numbered from 0 within each family
    column: Ids


class Group(NamedTuple):
    """One of the two groups of sequences that are being aligned, with its columns renumbered from 0."""

    members: Ints
    place: Ints  # by column
    filled: Ints  # by place: how many items
    moved: Ints  # by place: its column in the joint alignment
    width: int


@kernel
def merge(
    sequences: Sequences, few: Ints, many: Ints, labels: int, space: Space, output: Output, only_if_better: bool
) -> int:
    """Align two groups, and return the score between them; or how far it rose, if they already share columns."""
    width = max(_width(sequences, few), _width(sequences, many))
    if not reserve(output, space, 6 * width):
        return 0
    rows, across = _side(sequences, few, space.words, width), _side(sequences, many, space.words[3 * width :], width)
    stride, used = across.width + 1, 6 * width
    if not reserve(output, space, used + (labels + rows.width + 1) * stride):
        return 0
    profile = space.words[used : used + labels * stride]
    scores = space.words[used + len(profile) : used + len(profile) + (rows.width + 1) * stride]
    profile[:], scores[:] = 0, 0
    for member in many:
        for item in range(sequences.start[member], sequences.start[member + 1]):
            profile[np.uint64(sequences.label[item] * stride + across.place[sequences.column[item]] + 1)] += 1
    before = _score_columns(sequences, rows, across, profile, scores, width) * only_if_better
    _accumulate(scores, rows.width, stride)
    gain = scores[len(scores) - 1] - before
    if gain > 0 or not only_if_better:
        _trace_back(scores, rows, across)
        _move(sequences, rows)
        _move(sequences, across)
    return int(gain)


@kernel
def _width(sequences: Sequences, members: Ints) -> int:
    width = 0
    for member in members:
        if sequences.start[member + 1] > sequences.start[member]:
            width = max(width, sequences.column[sequences.start[member + 1] - 1] + 1)
    return width


@kernel
def _side(sequences: Sequences, members: Ints, words: Ints, width: int) -> Group:
    place, filled, count = words[:width], words[width : 2 * width], 0
    filled[:] = 0
    for member in members:
        for column in sequences.column[sequences.start[member] : sequences.start[member + 1]]:
            filled[np.uint32(column)] += 1
    for column in range(width):
        items = filled[column]
        place[column], filled[count] = count if items else -1, items
        count += items > 0
    return Group(members, place, filled, words[2 * width : 3 * width], count)


@kernel
def _score_columns(sequences: Sequences, rows: Group, across: Group, profile: Ints, scores: Ints, width: int) -> int:
    """Score each pair of places, counted from 1. Return the total of the pairs that share a column now."""
    stride, total = across.width + 1, 0
    for member in rows.members:
        for item in range(sequences.start[member], sequences.start[member + 1]):
            row, same = (
                scores[(rows.place[sequences.column[item]] + 1) * stride :],
                profile[sequences.label[item] * stride :],
            )
            for place in range(across.width):
                row[place + 1] += (SAME - DIFFERENT) * same[place + 1] + DIFFERENT * across.filled[place]
    for column in range(width):
        total += scores[(rows.place[column] + 1) * stride + across.place[column] + 1]
    return total


@kernel
def _accumulate(scores: Ints, rows: int, stride: int) -> None:
    """Turn each score into the best total for the places up to that pair."""
    for row in range(rows):
        above, own, best = scores[row * stride :], scores[(row + 1) * stride :], 0
        for place in range(1, stride):
            best = own[place] = max(best, above[place], above[place - 1] + own[place])


@kernel
def _trace_back(scores: Ints, rows: Group, across: Group) -> None:
    """Number the joint columns from the right, and then turn the numbers round. Among equals, gaps go last."""
    row, place, stride, columns = rows.width, across.width, across.width + 1, 0
    while row or place:
        here = scores[row * stride + place]
        skips_row = row > 0 and here == scores[(row - 1) * stride + place]
        skips_place = not skips_row and place > 0 and here == scores[row * stride + place - 1]
        if not skips_place:
            row -= 1
            rows.moved[row] = columns
        if not skips_row:
            place -= 1
            across.moved[place] = columns
        columns += 1
    for side in (rows, across):
        for place in range(side.width):
            side.moved[place] = columns - 1 - side.moved[place]


@kernel
def _move(sequences: Sequences, side: Group) -> None:
    for member in side.members:
        for item in range(sequences.start[member], sequences.start[member + 1]):
            sequences.column[item] = side.moved[side.place[sequences.column[item]]]
