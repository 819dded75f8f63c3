"""Between tables of events and spans."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import EVENT_SCHEMA, instants, is_date_only, other
from lpami.model.events import Kind
from lpami.model.time.spans import Span
from lpami.model.time.tracks import Track


def track_of(events: pa.Table, kind: Kind, *, by_role: bool = False, date_only: bool = False) -> Track:
    """From one person's events that have a time of day, or else from those that are `date_only`.

    `by_role`, home and work go by those names, whatever the user calls them.
    """
    events = events.select(["kind", "label", "at", "end", "offset", "other"])
    events = events.filter(np.asarray(pc.equal(events["kind"], kind), bool) & (is_date_only(events) == date_only))
    return track_from(events, pc.coalesce(other(events, "role"), events["label"]) if by_role else events["label"])


def track_from(events: pa.Table, labels: pa.ChunkedArray) -> Track:
    """Of the events that have one of these labels."""
    events, encoded = events.filter(labels.is_valid()), labels.drop_null().combine_chunks().dictionary_encode()
    label, offset = (np.asarray(column, np.int64) for column in (encoded.indices, events["offset"]))
    track = Track(encoded.dictionary.to_pylist(), label, instants(events, "at"), instants(events, "end"), offset)
    return track.take(np.argsort(track.start, kind="stable"))


def spans_of(events: pa.Table) -> list[Span]:
    rows = events.select(["kind", "label", "lat", "lon", "confidence", "offset", "other"]).to_pylist()
    return [
        Span(
            r["kind"],
            r["label"],
            start,
            end,
            None if r["lat"] is None else (r["lat"], r["lon"]),
            r["confidence"],
            r["offset"],
            dict(r["other"]),
        )
        for r, start, end in zip(rows, instants(events, "at").tolist(), instants(events, "end").tolist(), strict=True)
    ]


def table_of(person: str, spans: Sequence[Span]) -> pa.Table:
    """Ids are made as Spark makes them, so that an exported event that is imported again is the same one."""
    offsets, positions = [span.offset for span in spans], [span.position or (None, None) for span in spans]
    columns = {
        "id": [_hash(f"{person}\x1f{s.kind}\x1f{s.start}\x1f{s.label.upper().lower()}").hex() for s in spans],
        "person": [person] * len(spans),
        "kind": [span.kind for span in spans],
        "label": [span.label for span in spans],
        "at": [span.start for span in spans],
        "offset": offsets,
        "end": [span.end for span in spans],
        "end_offset": offsets,
        "lat": [lat for lat, _ in positions],
        "lon": [lon for _, lon in positions],
        "confidence": [span.confidence for span in spans],
        "photo": [None] * len(spans),
        "other": [sorted(span.other.items()) for span in spans],
        "digest": [int.from_bytes(_hash(repr((person, span))), signed=True) for span in spans],
    }
    return pa.table(columns, EVENT_SCHEMA)


def with_spans(person: str, events: pa.Table, spans: Sequence[Span]) -> pa.Table:
    """A span and an event with one id are one event: it has the later end, and the properties of both."""
    added = table_of(person, spans)
    is_twin = pc.is_in(events["id"], added["id"])
    if pc.any(is_twin).as_py():
        twins = events.filter(is_twin)
        logged = dict(zip(twins["id"].to_pylist(), spans_of(twins), strict=True))
        pairs = zip(spans, map(logged.get, added["id"].to_pylist()), strict=True)
        added = table_of(person, [_combined(span, twin) if twin else span for span, twin in pairs])
        events = events.filter(pc.invert(is_twin))
    return pa.concat_tables([events, added])


def _combined(span: Span, twin: Span) -> Span:
    return span._replace(
        end=max(span.end, twin.end), position=span.position or twin.position, other={**span.other, **twin.other}
    )


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:8]
