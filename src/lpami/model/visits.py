"""Groups events into visits, and says which visits are known to follow one another.

A *chain* is one person's events of one kind, in order. Those that have a date and no time form a chain of their own.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Flags, Ints, offsets
from lpami.model.event_tables import differs, instants, ints, is_date_only, is_estimate
from lpami.model.time.spans import DAY, SECOND

UNLINKED = -1


class Visits:
    """A visit is a run of events with one label, each starting less than the merge gap after the latest end so far.

    Estimated events never share a visit with others. Times are in microseconds since 1970.
    """

    def __init__(self, events: pa.Table, merge_gap: int) -> None:
        """`events` are ordered by person, kind and instant."""
        self._merge_gap = merge_gap
        self._series = np.cumsum(differs(events["person"]) | differs(events["kind"]))  # one person and kind
        self.date_only = is_date_only(events)
        if self.date_only.any():
            order = np.lexsort((self.date_only, self._series))
            events, self.date_only = events.take(order), self.date_only[order]
        self.events = events
        self.opens_chain = changes(2 * self._series + self.date_only)
        self.starts, self.ends = instants(events, "at"), instants(events, "end")

    @cached_property
    def bounds(self) -> Ints:
        """The first event of each visit, and then the number of events."""
        after_pause = self.starts - np.roll(self.ends[self._latest_so_far], 1) >= self._merge_gap
        return np.append(np.flatnonzero(self._opens_run | after_pause), len(self.events))

    @cached_property
    def latest(self) -> Ints:
        """The event of each visit that ends last."""
        return np.asarray(self._latest_so_far[self.bounds[1:] - 1])

    @cached_property
    def paused_seconds(self) -> Ints:
        """The time inside each visit that none of its events covers, rounded up."""
        pauses = np.maximum(self.starts - np.roll(self.ends[self._latest_so_far], 1), 0)
        pauses[self.bounds[:-1]] = 0
        return np.asarray(-(-np.diff(offsets(pauses)[self.bounds]) // SECOND))

    @cached_property
    def gap_seconds(self) -> Ints:
        """From the end of the visit before to the start of each; UNLINKED where none is known to come just before."""
        first, before = self.bounds[:-1], np.roll(self.latest, 1)
        gaps, is_linked = self.starts[first] - self.ends[before], ~self.opens_chain[first]
        if (date_only := self.date_only[first]).any():
            offset = ints(self.events["offset"]) * SECOND
            end_offset = ints(pc.coalesce(self.events["end_offset"], self.events["offset"])) * SECOND
            gaps += (offset[first] - end_offset[before]) * date_only  # whole days, even across a change of the clocks
            days = (self._series[first] << 32) + (self.starts + offset)[first] // DAY
            is_linked &= ~date_only | _are_alone(days)
        return np.where(is_linked, np.maximum(gaps // SECOND, 0), UNLINKED)

    @cached_property
    def seqs(self) -> Ints:
        """Each event's rank among those of its chain at the same instant."""
        index = np.arange(len(self.events))
        return index - np.maximum.accumulate(np.where(self.opens_chain | changes(self.starts), index, 0))

    @cached_property
    def offsets(self) -> Ints:
        """Each event's. Neo4j orders equal instants by their offset, so simultaneous ones all take the first one's."""
        return np.asarray(ints(self.events["offset"])[np.arange(len(self.events)) - self.seqs])

    @cached_property
    def _opens_run(self) -> Flags:
        """A run of one label is one visit, but for its pauses."""
        opens = self.opens_chain | differs(self.events["label"])
        return opens | changes(is_estimate(self.events).astype(np.int64))

    @cached_property
    def _latest_so_far(self) -> Ints:
        """For each event, the one that ends last among it and those before it in its run."""
        count, by_end = len(self.events), np.argsort(self.ends, kind="stable")
        rank = np.empty(count, np.int64)
        rank[by_end] = np.arange(count)
        floor = np.cumsum(self._opens_run) * count  # so that no run's maximum carries over to the next
        return np.asarray(by_end[np.maximum.accumulate(floor + rank) - floor])


def outside_visits(events: pa.Table, merge_gap: int) -> pa.Table:
    """Moves each event whose time is a guess, if it would cut a visit in two, to just after that visit's last event.

    `events` are ordered by person, kind and instant, and so is the result. The gap is in microseconds.
    """
    if events["photo"].null_count == len(events) or not (is_guess := is_estimate(events)).any():
        return events
    real, guessed = np.flatnonzero(~is_guess & ~is_date_only(events)), np.flatnonzero(is_guess)
    bounds = Visits(events.take(real), merge_gap).bounds
    last_of_visit = np.append(-1, real[bounds[1:] - 1])[np.searchsorted(real[bounds[:-1]], guessed)]
    follows, at = np.arange(len(events)), instants(events, "at")
    follows[guessed] = np.maximum(last_of_visit, guessed)
    shift = at[follows] - at
    moved = {"at": pa.array(at + shift, events["at"].type), "digest": pc.bit_wise_xor(events["digest"], shift)}
    table = pa.table({name: moved.get(name, events[name]) for name in events.column_names})
    return table.take(np.lexsort((is_guess, follows)))


def _are_alone(days: Ints) -> Flags:
    """Whether each visit and the one before it are on two days, with no other visit on those days or between them."""
    ordered, before = np.sort(days), np.roll(days, 1)
    return np.asarray((before < days) & (ordered.searchsorted(days, "right") - ordered.searchsorted(before) == 2))


def changes(values: Ints) -> Flags:
    """Whether each value differs from the one before. The first does."""
    return np.asarray(np.diff(values, prepend=values[:1] - 1) != 0)
