"""The battery's levels, wherever one person's events carry them.

A sensor's levels travel with its events, in the property `battery_log`. That is a list such as `0:80 600:79`: the
seconds from the event's start, and the level in per cent.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints, offsets
from lpami.model.event_tables import instants, other
from lpami.model.sensed_tables import starts_and_ends
from lpami.model.time.spans import DAY, MINUTE, SECOND, runs

_LOG = r"^-?\d{1,12}:\d{1,3}( -?\d{1,12}:\d{1,3})*$"
_COLUMNS = ("battery", "battery_level", "batt", "batterylevel", "battery_percent", "lf_measurements_battery_level")


def battery_levels(events: pa.Table) -> np.ndarray:
    """Rows of an instant, a level in per cent and an offset, in order. A log's column may be from 0 to 1."""
    at, offset = instants(events, "at"), np.asarray(events["offset"], np.int64)
    event, times, logged = _read_logs(other(events, "battery_log"), at)
    rows = [np.column_stack((times, logged, offset[event])).astype(float)]
    text = pc.utf8_rtrim(pc.coalesce(*(other(events, name) for name in _COLUMNS)), "% ")
    is_number = pc.match_substring_regex(text, r"^\d{1,3}(\.\d+)?$").fill_null(False)
    if len(levels := np.asarray(text.filter(is_number).cast(pa.float64()))):
        own = np.asarray(is_number)
        rows.append(np.column_stack((at[own], levels * (100 if levels.max() <= 1 else 1), offset[own])))
    found = np.concatenate(rows)
    return np.asarray(found[np.unique(found[:, 0], return_index=True)[1]].round(1))


def battery_logs(sensed: pa.Table, times: Ints, levels: Ints) -> pa.Array:
    """The log of each row of a sensed table, which is in order of time and cut at midnight.

    A level goes with the last row that starts before it, or else with the next, but only with one of its own local
    day. The levels are in order of time, and of those in one minute the first is kept.

    >>> from lpami.model.sensed_tables import sensed_table
    >>> stay = sensed_table(1, at=[0], end=[9 * MINUTE], offset=[0])
    >>> battery_logs(stay, np.array([0, 10 * MINUTE, DAY]), np.array([80, 79, 20])).to_pylist()
    ['0:80 600:79']
    """
    if not len(sensed):
        return pa.nulls(0, pa.string())
    starts, shift = starts_and_ends(sensed)[0], np.asarray(sensed["offset"], np.int64) * SECOND
    days, after = (starts + shift) // DAY, np.searchsorted(starts, times, "right")
    before, after = np.maximum(after - 1, 0), np.minimum(after, len(starts) - 1)
    row = np.where((times + shift[before]) // DAY == days[before], before, after)
    kept = np.flatnonzero((times + shift[row]) // DAY == days[row])
    kept = kept[np.argsort(row[kept], kind="stable")]
    return _written(len(sensed), row[kept], (times - starts[row])[kept] // MINUTE * 60, levels[kept])


def moved_logs(old: pa.Table, old_group: Ints, new: pa.Table, new_group: Ints) -> pa.Array:
    """The logs of the rows of `new`, where each group of them takes the place of the group of `old` with its number.

    Both are sensed tables in order of time, whose groups are runs of rows.
    """
    old_starts, new_starts = starts_and_ends(old)[0], starts_and_ends(new)[0]
    event, times, levels = _read_logs(old["battery_log"], old_starts)
    first, beyond = np.searchsorted(new_group, old_group), np.searchsorted(new_group, old_group, "right")
    row = (np.searchsorted(new_starts, times, "right") - 1).clip(first[event], beyond[event] - 1)
    kept = np.flatnonzero((beyond > first)[event])
    for key in (times, row):
        kept = kept[np.argsort(key[kept], kind="stable")]
    return _written(len(new), row[kept], (times[kept] - new_starts[row[kept]]) // SECOND, levels[kept])


def _read_logs(logs: pa.ChunkedArray, starts: Ints) -> tuple[Ints, Ints, Ints]:
    """For each level in any of the logs: the number of its log, its instant, and the level."""
    rows = np.flatnonzero(np.asarray(pc.match_substring_regex(logs, _LOG).fill_null(False)))
    numbers = pc.split_pattern(pc.replace_substring(logs.take(rows).combine_chunks(), ":", " "), " ")
    seconds, levels = np.asarray(numbers.flatten().cast(pa.int64())).reshape(-1, 2).T
    row = np.repeat(rows, np.asarray(numbers.value_lengths()) // 2)
    return row, starts[row] + seconds * SECOND, levels


def _written(count: int, row: Ints, seconds: Ints, levels: Ints) -> pa.Array:
    """`count` logs, of levels that are in order of row and time. One with no levels is null."""
    kept = runs(row, seconds)[0]
    entries = pc.binary_join_element_wise(*(pa.array(each[kept]).cast(pa.string()) for each in (seconds, levels)), ":")
    lengths = np.bincount(row[kept], minlength=count)
    logs = pc.binary_join(pa.ListArray.from_arrays(offsets(lengths).astype(np.int32), entries), " ")
    return pc.if_else(lengths > 0, logs, None)
