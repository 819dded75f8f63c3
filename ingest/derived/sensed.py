"""Gives one person's stays their places, and settles the activities that sensors disagree about."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.arrays import Ints, joined
from lpami.core.labels import LONGEST_NAME
from lpami.core.places import Place, PlaceName
from lpami.core.spans import SECOND, STAY
from lpami.ingest.derived.tables import instants, other, spans_of, table_of
from lpami.recognition.fusion import fused, overlapping


def is_sensed(events: pa.Table) -> pa.ChunkedArray:
    return pc.and_(other(events, "sensor").is_valid(), pc.equal(other(events, "origin"), "recognised")).fill_null(False)


def is_stay(events: pa.Table) -> pa.ChunkedArray:
    return pc.and_(pc.and_(is_sensed(events), events["lat"].is_valid()), pc.equal(events["label"], STAY))


def places_of(person: str, stays: pa.Table, names: Sequence[PlaceName]) -> tuple[list[Place], Ints]:
    from lpami.recognition.places.recurring import Stays, find_places

    start = instants(stays, "at")
    local, length = start + stays["offset"].to_numpy().astype(np.int64) * SECOND, instants(stays, "end") - start
    given = [name and name[:LONGEST_NAME] for name in other(stays, "name").to_pylist()]
    own_names = [name for name in names if name.person == person]
    return find_places(person, Stays(local, length, stays["lat"].to_numpy(), stays["lon"].to_numpy(), given), own_names)


def with_places(person: str, events: pa.Table, names: Sequence[PlaceName], renames: Mapping[str, str]) -> pa.Table:
    """Two shops side by side are one place to us, so a stay keeps any name that its source gave it."""
    if not len(stays := events.filter(chosen := is_stay(events))):
        return events
    places, place_of = places_of(person, stays, names)
    labels, others, changes = [], [], []
    for place, properties in zip(map(places.__getitem__, place_of), map(dict, stays["other"].to_pylist()), strict=True):
        label = (
            place.label if place.role or place.named_by == "you" else properties.get("name", place.label)[:LONGEST_NAME]
        )
        labels.append(renames.get(label, label))
        others.append(sorted((properties | ({"role": place.role} if place.role else {})).items()))
        changes.append(zlib.crc32(f"{labels[-1]} {place.role}".encode()))
    new = {"label": labels, "other": others, "digest": stays["digest"].to_numpy() ^ changes}
    stays = pa.table({name: new.get(name, stays[name]) for name in stays.column_names}, stays.schema)
    return pa.concat_tables([events.filter(pc.invert(chosen)), stays])


def with_fusion(person: str, events: pa.Table) -> pa.Table:
    rows = np.flatnonzero(pc.and_(is_sensed(events), pc.equal(events["kind"], "activity")))
    sensed = events.take(rows)
    if not (groups := overlapping(instants(sensed, "at"), instants(sensed, "end"))):
        return events
    settled = [span for group in groups for span in fused(spans_of(sensed.take(group)))]
    return pa.concat_tables(
        [events.take(np.delete(np.arange(len(events)), rows[joined(groups)])), table_of(person, settled)]
    )
