"""One account of what a person's sensors say: whole stays at named places, and activities that do not overlap."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.derive.fusion import fused, overlapping
from lpami.derive.tables import spans_of, with_spans
from lpami.model.arrays import Ints, joined
from lpami.model.event_tables import id_numbers, instants, is_sensed, other
from lpami.model.labels import LONGEST_NAME
from lpami.model.places import Place, PlaceName
from lpami.model.time.spans import HOUR, SECOND, STAY, Span

SAME_ZONE_FOR = 12 * HOUR


def longest_of_each(events: pa.Table) -> pa.Table:
    """In order of time. Of the rows that share an id, the one that ends last is kept, or else the first of them."""
    order = np.argsort(-instants(events, "end"), kind="stable")
    return events.take(order[np.unique(id_numbers(events)[order], return_index=True)[1]]).sort_by("at")


def whole_stays(events: pa.Table) -> tuple[list[Span], pa.Table]:
    """The stays, each joined from its pieces in several days and files; and the other events."""
    is_stay = pc.and_(pc.and_(is_sensed(events), events["lat"].is_valid()), pc.equal(events["label"], STAY))
    if not pc.any(is_stay).as_py():
        return [], events
    from lpami.derive.places.stays import is_fragment, joined_stays

    stays = map(_as_one, joined_stays(sorted(spans_of(events.filter(is_stay)), key=lambda stay: stay[2:5])))
    return [stay for stay in stays if not is_fragment(stay)], events.filter(pc.invert(is_stay))


def places_of(person: str, stays: Sequence[Span], names: Sequence[PlaceName]) -> tuple[list[Place], Ints]:
    from lpami.derive.places.recurring import Stays, find_places

    local, length = np.array([(s.start + (s.offset or 0) * SECOND, s.end - s.start) for s in stays]).T
    lat, lon = np.array([stay.position for stay in stays]).T
    given = [stay.other.get("name", "")[:LONGEST_NAME] for stay in stays]
    return find_places(person, Stays(local, length, lat, lon, given), [name for name in names if name.person == person])


def settled(person: str, events: pa.Table, names: Sequence[PlaceName], renames: Mapping[str, str]) -> pa.Table:
    """Two shops side by side are one place to us, so a stay keeps any name that its source gave it."""
    stays, others = whole_stays(events := longest_of_each(events))
    if not stays:
        return _with_fusion(person, others)
    pieces = events.filter(pc.and_(is_sensed(events), events["lat"].is_valid())).sort_by("at")
    places, place_of = places_of(person, stays, names)
    named = []
    for stay, place in zip(stays, map(places.__getitem__, place_of), strict=True):
        label = (
            place.label if place.role or place.named_by == "you" else stay.other.get("name", place.label)[:LONGEST_NAME]
        )
        properties = {
            name: value for name, value in (*stay.other.items(), ("role", place.role)) if value and name != "open"
        }
        named.append(stay._replace(label=renames.get(label, label), other=properties))
    return with_spans(person, _with_fusion(person, _in_zones_of(pieces, others)), named)


def _as_one(pieces: list[Span]) -> Span:
    first, longest = pieces[0], max(pieces, key=lambda piece: piece.end - piece.start)
    if not pieces[1:]:
        return first
    levels = {
        int(seconds) + (piece.start - first.start) // SECOND: level
        for piece in pieces
        for seconds, level in re.findall(r"(-?\d+):(\d+)", piece.other.get("battery_log", ""))
    }
    properties = {name: value for piece in pieces for name, value in piece.other.items()}
    properties["battery_log"] = " ".join(f"{seconds}:{level}" for seconds, level in sorted(levels.items()))
    return first._replace(end=max(piece.end for piece in pieces), position=longest.position, other=properties)


def _in_zones_of(stays: pa.Table, events: pa.Table) -> pa.Table:
    """A recording that says nothing of its zone takes that of the stay at the time, or of the last before it."""
    start, end, offset = instants(stays, "at"), instants(stays, "end"), np.asarray(stays["offset"], np.int64)
    at, own = instants(events, "at"), np.asarray(events["offset"], np.int64)
    stay = np.maximum(np.searchsorted(start, at, "right") - 1, 0)
    is_assumed = np.asarray(pc.and_(is_sensed(events), pc.equal(other(events, "zone_source"), "home")).fill_null(False))
    shift = (offset[stay] - own) * (is_assumed & (start[stay] - SAME_ZONE_FOR < at) & (at < end[stay] + SAME_ZONE_FOR))
    moved = {name: pc.add(events[name], shift.astype(np.int32)) for name in ("offset", "end_offset")}
    moved["digest"] = pc.bit_wise_xor(events["digest"], shift)
    return pa.table({name: moved.get(name, events[name]) for name in events.column_names}, events.schema)


def _with_fusion(person: str, events: pa.Table) -> pa.Table:
    rows = np.flatnonzero(pc.and_(is_sensed(events), pc.equal(events["kind"], "activity")))
    sensed = events.take(rows)
    if not (groups := overlapping(instants(sensed, "at"), instants(sensed, "end"))):
        return events
    spans = spans_of(sensed.take(joined(groups)))
    ends = np.cumsum([*map(len, groups)]).tolist()
    agreed = [span for first, beyond in zip([0, *ends], ends, strict=False) for span in fused(spans[first:beyond])]
    return with_spans(person, events.take(np.delete(np.arange(len(events)), rows[joined(groups)])), agreed)
