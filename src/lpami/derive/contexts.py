"""Lines up one person's activities, places and emotions in time, and says what they mean together."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from lpami.derive.meaning import ACTIVITIES_WITH_MEANING, PLACES_WITH_MEANING, meaning_of
from lpami.derive.tracks import track_of
from lpami.model.arrays import Ints
from lpami.model.event_tables import NO_EVENTS
from lpami.model.events import Kind
from lpami.model.inference import INCONSISTENT, OTHER, UNIDENTIFIED, ContextTable
from lpami.model.observations import as_events
from lpami.model.time.spans import DAY, MINUTE, aligned
from lpami.model.time.tracks import Track

CONTEXT = "context"  # the kind of these events
# An event with no end is taken to hold until the next of its kind, for at most this long.
HOLDS_FOR: dict[Kind, int] = {"activity": 5 * MINUTE, "place": 60 * MINUTE, "emotion": 60 * MINUTE}


def context_events(person: str, events: pa.Table, table: ContextTable | None) -> pa.Table:
    """An event for each stretch of one person's time that has a context. They have no ids yet."""
    found = find_contexts(events, table)
    found = found.take(~np.isin(found.labels, (UNIDENTIFIED, INCONSISTENT))[found.label])
    return as_events(
        len(found),
        {"origin": "inferred"},
        person=person,
        kind=CONTEXT,
        label=pa.array(found.labels).take(found.label),
        at=found.start,
        end=found.end,
        offset=found.offset,
        end_offset=found.offset,
    )


def may_give_contexts(activities: Iterable[str]) -> bool:
    """Whether the plain rules know any of these."""
    return not ACTIVITIES_WITH_MEANING.isdisjoint(map(str.casefold, activities))


def as_context_inputs(person: str, events: pa.Table, table: ContextTable | None) -> pa.Table:
    """The events with only what contexts depend on. Labels that mean the same there become one."""
    parts = [NO_EVENTS]
    for number, kind in enumerate(HOLDS_FOR):
        track = track_of(events, kind, by_role=True)
        meanings = [str(table.value(number, name)) if table else _plain_class(name) for name in track.labels]
        label = pa.array(meanings, pa.string()).take(track.label)
        times = {"at": track.start, "end": track.end, "offset": track.offset}
        parts.append(as_events(len(track), {}, person=person, kind=kind, label=label, **times))
    return pa.concat_tables(parts)


def find_contexts(events: pa.Table, table: ContextTable | None) -> Track:
    """By the ontology's table, or else by the plain rules. Each distinct combination is looked up once."""
    given = [track_of(events, kind, by_role=True) for kind in HOLDS_FOR]
    feelings = given[-1]  # format 1 has those with a date alone at midnight, and does not mark them
    given[-1] = feelings.take((feelings.local_start % DAY > 0) | (feelings.end > feelings.start))
    tracks = [track.held(longest) for track, longest in zip(given, HOLDS_FOR.values(), strict=True)]
    cuts, active = aligned([(track.start, track.end) for track in tracks])
    codes, offset = np.zeros_like(active), np.zeros(active.shape[1], np.int64)
    for code, track, on in reversed([*zip(codes, tracks, active, strict=True)]):
        code[:] = np.append(track.label, len(track.labels))[on]
        offset = np.where(on >= 0, np.append(track.offset, 0)[on], offset)
    names = [[*track.labels, None] for track in tracks]
    keys = (codes[0] * len(names[1]) + codes[1]) * len(names[2]) + codes[2]
    _, example, which = np.unique(keys, return_index=True, return_inverse=True)
    combinations = (tuple(map(list.__getitem__, names, row)) for row in codes[:, example].T.tolist())
    outcomes = [table.outcome(each) if table else meaning_of(*each[:2]) or UNIDENTIFIED for each in combinations]
    labels, outcome = np.unique([*outcomes, INCONSISTENT], return_inverse=True)
    label = outcome[which]
    if table:
        for kind, track in enumerate(given):
            values = np.array([table.value(kind, name) for name in track.labels], np.int64)
            label[_clashes(replace(track, label=values[track.label]), cuts)] = outcome[-1]
    return (
        Track(labels.tolist(), label, cuts[:-1], cuts[1:], offset)
        .take(np.flatnonzero((active >= 0).any(axis=0)))
        .flat()
    )


def _plain_class(label: str) -> str:
    return label.casefold() if label.casefold() in ACTIVITIES_WITH_MEANING | PLACES_WITH_MEANING else ""


def _clashes(track: Track, cuts: Ints) -> np.ndarray:
    """For each piece between two cuts, whether events say that two different classes are on at once."""
    classes_on = np.zeros(max(len(cuts) - 1, 0), np.int64)
    for value in np.unique(track.label[track.label > OTHER]):
        own = track.take(track.label == value)
        classes_on += np.searchsorted(own.start, cuts[:-1], "right") > np.searchsorted(
            np.sort(own.end), cuts[:-1], "right"
        )
    return classes_on > 1
