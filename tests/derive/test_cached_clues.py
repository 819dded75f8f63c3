"""The cache of clues never changes what time use rests on, and spares the kinds that a change leaves alone."""

import numpy as np
import pyarrow as pa
import pytest

from lpami.derive.timeuse.clues import clues_of
from lpami.ingest.sync import time_use_events
from lpami.ingest.sync.graph_events import GraphEvents
from lpami.model.event_tables import NO_EVENTS
from lpami.model.observations import as_events, with_ids
from lpami.model.places import PlaceName
from lpami.model.time.spans import DAY, MINUTE
from lpami.runtime.progress import silent
from lpami.store import batches
from lpami.store.ledger import digest, new_entry
from tests.sensors.made_up import GYM, commute, gpx
from tests.sensors.stores import Store

PEOPLE = ["me", "ann"]
LABELS = {"place": ["cafe", "Cafe", "park"], "activity": ["sitting", "Sitting", "music"], "mood": ["fine"]}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(time_use_events, "FEWEST_CACHED", 0)
    return Store(tmp_path)


def change(store, **fields):
    with store.folder.writing(silent):
        store.folder.commit(store.folder.ledger().changed(**fields))


def add_log(store, kind, chance):
    at = 19_723 * DAY + chance.integers(0, 200, 20) * 10 * MINUTE
    columns = {"person": chance.choice(PEOPLE, 20).tolist(), "label": chance.choice(LABELS[kind], 20).tolist()}
    other = {name: chance.choice(np.array([None, None, "no", "kids"]), 20).tolist() for name in ("with", "charging")}
    events = with_ids(as_events(20, other, kind=kind, at=at, offset=[0] * 20, **columns))
    entry = new_entry(kind, digest(at.tobytes()), {}, [])
    with store.folder.writing(silent):
        batches.write_rows(store.folder.scratch / kind, events.append_column("rejected", pa.nulls(20, pa.string())))
        batches.place(store.folder.scratch / kind, entry.batch, store.folder)
        ledger = store.folder.ledger()
        store.folder.commit(ledger.changed(entries=(*ledger.entries, entry)))


def spelt_out(clues):
    return {
        name: [*zip([track.labels[each] for each in track.label], track.start, track.end, track.offset, strict=True)]
        for name, track in clues.items()
    }


def check(store):
    events = GraphEvents(store.folder)
    observed, found = dict(events.observed(PEOPLE)), time_use_events.clues_by_person(PEOPLE, events)
    for person in PEOPLE:
        assert spelt_out(found[person]) == spelt_out(clues_of(observed.get(person, NO_EVENTS)))


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_the_clues_are_those_of_the_events(store, seed):
    chance = np.random.default_rng(seed)
    store.add(gpx(commute(2)))
    for step in chance.choice([*LABELS, "rename", "name", "drop"], 14).tolist():
        if step == "rename":
            change(store, renames={str(chance.choice(["sitting", "cafe", "in vehicle"])): "phone call"})
        elif step == "name":
            change(store, places=(PlaceName("me", str(chance.choice(["gym", "school"])), *GYM),))
        elif step == "drop":
            change(store, entries=store.folder.ledger().entries[:1])
        else:
            add_log(store, step, chance)
        check(store)


def test_a_kind_that_has_not_changed_is_not_read_and_a_damaged_cache_is_made_anew(store):
    chance = np.random.default_rng(0)
    add_log(store, "activity", chance)
    check(store)
    add_log(store, "place", chance)
    events, asked = GraphEvents(store.folder), []
    read = events.observed
    events.observed = lambda people, kinds: asked.append(kinds) or read(people, kinds=kinds)
    time_use_events.clues_by_person(PEOPLE, events)
    assert asked == [("place",)]
    for file in store.folder.cache.rglob("*.zip"):
        assert file.stat().st_mode & 0o077 == 0
        file.write_bytes(file.read_bytes()[:100])
    check(store)
