"""The kernel that splits a file in gSpan's format into columns."""

from typing import NamedTuple

import numpy as np

from lpami.miners.formats.numbering import IdGraphs
from lpami.miners.kinds import SCRAMBLE
from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled import kernel

GRAPHS, NODES, EDGES, LABELS, POSITION = range(5)  # what `Scanned.counts` holds
WHOLE, UNKNOWN_LINE, BAD_ID, NO_LABEL, AFTER_THE_END, TOO_MANY_LABELS = range(6)
NOT_A_NUMBER = -2
SPACE, TAB, NEWLINE, RETURN, ZERO, HASH, MINUS, PERCENT, T, V, E, X = b" \t\n\r0#-%tvex"


class Scanned(NamedTuple):
    """Labels are numbered as they appear, those of nodes and edges together."""

    listing: IdGraphs
    graph_id: Ids
    node_label: Ids
    edge_label: Ids
    label_spans: Ints  # rows of (start, end) in the text
    label_slots: Ids  # an open hash table of label numbers plus one
    counts: Ints


def scan(content: bytes) -> tuple[Scanned, int]:
    """The columns and WHOLE, or what is wrong with the line at `counts[POSITION]`. The text ends in a newline."""
    text = np.frombuffer(content, np.uint8)
    lines, labels = _count_line_ends(text) + 2, 1 << 12
    while True:
        listing = IdGraphs(*(np.empty(lines, np.int32) for _ in IdGraphs._fields))
        by_line = (np.empty(lines, np.int32) for _ in range(3))
        tables = np.empty((labels, 2), np.int64), np.zeros(2 * labels, np.int32), np.zeros(5, np.int64)
        columns = Scanned._make((listing, *by_line, *tables))
        if (outcome := _scan(text, columns)) != TOO_MANY_LABELS:
            return columns, outcome
        labels *= 32


@kernel
def _count_line_ends(text: Bytes) -> int:
    count = 0
    for at in range(len(text)):
        count += (text[at] == NEWLINE) | (text[at] == RETURN)
    return count


@kernel
def _scan(text: Bytes, columns: Scanned) -> int:
    listing, at, graphs, nodes, edges, number = columns.listing, 0, 0, 0, 0, 0
    while at < len(text):
        at = columns.counts[POSITION] = _skip_blanks(text, at)
        letter = _byte(text, at) | 32 if _byte(text, at) >= 64 else _byte(text, at) + 0
        if letter in (NEWLINE, RETURN, HASH, PERCENT):
            at = _line_end(text, at) + 1
            continue
        if letter not in (T, V, E, X) or _byte(text, at + 1) > SPACE:
            return UNKNOWN_LINE
        at = _skip_blanks(text, at + 1)
        if letter != T and number == -1:
            return AFTER_THE_END
        if letter == T or graphs == 0:
            number = _graph_id(text, at) if letter == T else NOT_A_NUMBER
            listing.node_start[graphs], listing.edge_start[graphs] = nodes, edges
            columns.graph_id[graphs] = graphs if number == NOT_A_NUMBER else number
            graphs += number != -1
        if letter in (T, X):
            at = _line_end(text, at) + 1
            continue
        first, at = _number(text, at)
        second, at = _number(text, at) if letter == E else (0, at)
        if min(first, second) < 0:
            return BAD_ID
        end = _line_end(text, at)
        label = _label(text, columns, at, end)
        if label < 0 or (letter == V and at == end):
            return TOO_MANY_LABELS if label < 0 else NO_LABEL
        if letter == V:
            listing.node_id[nodes], columns.node_label[nodes] = first, label
            nodes += 1
        else:
            listing.edge_source[edges], listing.edge_target[edges], columns.edge_label[edges] = first, second, label
            edges += 1
        at = end + 1
    listing.node_start[graphs], listing.edge_start[graphs] = nodes, edges
    columns.counts[GRAPHS], columns.counts[NODES], columns.counts[EDGES] = graphs, nodes, edges
    return WHOLE


@kernel
def _byte(text: Bytes, at: int) -> int:
    return np.int64(text[np.uint64(at)])  # type: ignore[return-value]


@kernel
def _skip_blanks(text: Bytes, at: int) -> int:
    while _byte(text, at) == SPACE or _byte(text, at) == TAB:
        at += 1
    return at


@kernel
def _line_end(text: Bytes, at: int) -> int:
    while _byte(text, at) != NEWLINE and _byte(text, at) != RETURN:
        at += 1
    return at


@kernel
def _number(text: Bytes, at: int) -> tuple[int, int]:
    """The word at `at` as a number below 2**31, or NOT_A_NUMBER; and where the next word starts."""
    start, value = at, 0
    while ZERO <= _byte(text, at) <= ZERO + 9 and value < 1 << 31:
        value = 10 * value + _byte(text, at) - ZERO
        at += 1
    valid = at > start and value < 1 << 31 and _byte(text, at) <= SPACE
    return value if valid else NOT_A_NUMBER, _skip_blanks(text, at)


@kernel
def _graph_id(text: Bytes, at: int) -> int:
    """From `t # 7` or `t 7`. Some files end with `t # -1`, which opens no graph."""
    at = _skip_blanks(text, at + 1) if _byte(text, at) == HASH else at
    if _byte(text, at) == MINUS:
        return -1 if _number(text, at + 1)[0] == 1 else NOT_A_NUMBER
    return _number(text, at)[0]


@kernel
def _label(text: Bytes, columns: Scanned, start: int, end: int) -> int:
    """The number of the label between two positions; -1 if there is no room for another."""
    key, mask = 0, len(columns.label_slots) - 1
    for at in range(start, end):
        key = (key + _byte(text, at)) * SCRAMBLE
    slot = (key >> 32) & mask
    while columns.label_slots[slot]:
        label = np.uint32(columns.label_slots[slot] - 1)
        known, at = columns.label_spans[label, 0] - start, start
        if columns.label_spans[label, 1] - known == end:
            while at < end and _byte(text, at) == _byte(text, known + at):
                at += 1
            if at == end:
                return int(label)
        slot = (slot + 1) & mask
    count = columns.counts[LABELS]
    if count == len(columns.label_spans):
        return -1
    columns.label_spans[count, 0], columns.label_spans[count, 1] = start, end
    columns.counts[LABELS] = columns.label_slots[slot] = count + 1
    return int(count)
