"""Events whose time is a guess, or is only a date. They must not change the visits that were observed."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import codes, is_estimate


def outside_visits(events: pa.Table, merge_gap: int) -> pa.Table:
    """An estimate that would cut a visit in two moves to just after its last event. The gap is in microseconds."""
    if events["photo"].null_count == len(events):
        return events
    if not (is_guess := is_estimate(events)).any():
        return events
    at, ends = (pc.coalesce(events[name], events["at"]).cast(pa.int64()).to_numpy() for name in ("at", "end"))
    chain = np.cumsum(np.diff(codes(events["person"]) << 8 | codes(events["kind"]), prepend=-1) != 0)
    label, after, shift = codes(events["label"]), np.arange(len(events)), np.zeros(len(events), np.int64)
    for each in np.unique(chain[is_guess]):
        real, guessed = (np.flatnonzero((chain == each) & (is_guess == flag)) for flag in (False, True))
        if len(real):
            goes_on = (np.diff(label[real]) == 0) & (at[real[1:]] - np.maximum.accumulate(ends[real])[:-1] < merge_gap)
            lasts = real[np.append(~goes_on, True)]
            guessed = guessed[guessed > real[0]]
            last = lasts[np.searchsorted(lasts, real[np.searchsorted(real, guessed) - 1])]
            after[guessed], shift[guessed] = np.maximum(last, guessed), np.maximum(at[last] - at[guessed], 0)
    moved = {"at": pa.array(at + shift, events["at"].type), "digest": pc.bit_wise_xor(events["digest"], shift)}
    table = pa.table({name: moved.get(name, events[name]) for name in events.column_names})
    return table.take(np.lexsort((is_guess, after)))
