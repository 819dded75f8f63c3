"""Puts derived events among the logged ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints, scrambled
from lpami.model.event_tables import EVENT_SCHEMA, chain_order, instants, reordered, with_labels
from lpami.model.observations import with_ids


def merged(logged: pa.Table, derived: Sequence[pa.Table]) -> pa.Table:
    """All the events, by person, kind and instant, as `logged` is already. At one instant the logged come first.

    A derived and a logged event with the same id are one event. It has the later end, and the properties of both.
    """
    if not any(map(len, derived)):
        return logged
    events = pa.concat_tables([logged, *derived])
    order, is_tied = chain_order(events)
    ties = order[is_tied]
    at = instants(events, "at")[ties]
    ties = ties[np.isin(at, at[ties >= len(logged)])]  # most are among the logged alone
    twins = _twins(with_ids(events.take(ties)), ties, is_logged=ties < len(logged))
    if twins:
        both = (events.take(list(rows)) for rows in (twins.keys(), twins.values()))
        combined = [*map(_combined, *(with_ids(each).to_pylist() for each in both))]
        place = np.arange(len(events))
        place[[*twins]], place[[*twins.values()]] = len(events) + np.arange(len(twins)), -1
        events = pa.concat_tables([events, pa.Table.from_pylist(combined, EVENT_SCHEMA)])
        order = place[order][place[order] >= 0]
    return reordered(events, order)


def renamed(events: pa.Table, renames: Mapping[str, str]) -> pa.Table:
    """Under the user's names for their labels. They must have no ids yet, since an id comes from the label."""
    if not renames:
        return events
    return with_labels(events, [*renames.values()], pc.index_in(events["label"], pa.array(list(renames))))


def _twins(events: pa.Table, rows: Ints, is_logged: np.ndarray) -> dict[int, int]:
    """From the row of each derived event to that of the logged event with its id, if there is one."""
    logged, derived = events["id"].filter(is_logged), events["id"].filter(~is_logged)
    twin = pc.index_in(derived, logged.combine_chunks()).fill_null(-1).to_numpy()
    return dict(zip(rows[~is_logged][twin >= 0].tolist(), rows[is_logged][twin[twin >= 0]].tolist(), strict=True))


def _combined(derived: dict[str, Any], logged: dict[str, Any]) -> dict[str, Any]:
    located = logged if derived["lat"] is None else derived
    return derived | {
        "end": max(each["end"] or each["at"] for each in (derived, logged)),
        "lat": located["lat"],
        "lon": located["lon"],
        "other": sorted((dict(derived["other"]) | dict(logged["other"])).items()),
        "digest": int(scrambled(np.array([derived["digest"]]))[0]) ^ logged["digest"],
    }
