"""Fills a timeline from a table of events, with no database. It holds the visits that the graph would."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints, offsets, run_numbers
from lpami.model.event_tables import ints
from lpami.model.graphs.labelled import number_alphabetically
from lpami.model.time.spans import SECOND
from lpami.model.timeline import UNLINKED, Timeline, VisitEvents
from lpami.model.visits import Visits


def timeline_of_events(events: pa.Table, merge_gap: int) -> Timeline:
    """The visits of events that are ordered by person, kind and instant. `merge_gap` is in microseconds.

    >>> from lpami.model.observations import as_events
    >>> calls = as_events(2, person="me", kind="activity", label="call", at=[0, 9 * SECOND], offset=[0, 0])
    >>> len(timeline_of_events(calls, 10 * SECOND)), len(timeline_of_events(calls, 5 * SECOND))
    (1, 2)
    """
    visits = Visits(events, merge_gap)
    events, first = visits.events, visits.bounds[:-1]
    (people, person), (kinds, kind), (labels, label) = (
        _numbered(events[name].take(first)) for name in ("person", "kind", "label")
    )
    order = np.lexsort((kind, person))
    visit_of_event = np.argsort(order)[run_numbers(visits.bounds)]
    offset = visits.offsets
    end_offset = np.where(events["end"].is_valid(), ints(pc.coalesce(events["end_offset"], events["offset"])), offset)
    gap_seconds = np.roll(visits.gap_seconds, -1)  # they lead up to each visit, and the first is never linked
    location = np.column_stack([np.asarray(events[name], float) for name in ("lat", "lon")])
    own_events = VisitEvents(visit_of_event, visits.starts, visits.ends, offset, location)
    return Timeline(
        people=people,
        kinds=kinds,
        labels=labels,
        person_start=offsets(np.bincount(person)),
        kind=kind[order],
        label=label[order],
        at=visits.starts[first[order]],
        offset=offset[first[order]],
        end=visits.ends[visits.latest[order]],
        end_offset=end_offset[visits.latest[order]],
        gap=np.where(gap_seconds < 0, UNLINKED, gap_seconds * SECOND)[order],
        paused=visits.paused_seconds[order] * SECOND,
        date_only=visits.date_only[first[order]],
        photos=_photos(events, visit_of_event),
        read_events=own_events.take(np.argsort(visit_of_event, kind="stable")).of,
    )


def _numbered(column: pa.ChunkedArray) -> tuple[tuple[str, ...], Ints]:
    """A column's distinct values in alphabetical order, and the position among them of each of its items."""
    values = tuple(number_alphabetically(column.unique().to_pylist()))
    return values, ints(pc.index_in(column, pa.array(values, pa.string())))


def _photos(events: pa.Table, visit_of_event: Ints) -> dict[int, tuple[str, ...]]:
    is_photo = np.asarray(pc.and_(events["photo"].is_valid(), pc.equal(events["kind"], "scene")), bool)
    paths: dict[int, list[str]] = defaultdict(list)
    for visit, path in zip(
        visit_of_event[is_photo].tolist(), events["photo"].filter(is_photo).to_pylist(), strict=True
    ):
        paths[visit].append(path)
    return {visit: tuple(own) for visit, own in paths.items()}
