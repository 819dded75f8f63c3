"""Finds which names of places and confirmed activities are still about something, after events are forgotten."""

from collections.abc import Iterator
from datetime import date

import pyarrow.compute as pc

from lpami.model.event_tables import local_days
from lpami.model.geography import metres_between
from lpami.model.inference import Lesson
from lpami.model.places import PLACE_RADIUS, PlaceName
from lpami.model.time.local_time import wall_clock
from lpami.model.time.spans import STAY
from lpami.store import batches
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger
from lpami.store.media_layers import media_events


def lessons_left(after: Ledger, before: Ledger, folder: DataFolder) -> Iterator[Lesson]:
    """What the user said of some time goes with that period, with the person, or with their last event of that day."""
    for person in dict.fromkeys(lesson.person for lesson in after.lessons):
        logged = _logged_days(person, after, folder)
        emptied = _logged_days(person, before, folder) - logged
        for lesson in after.lessons_of(person) if logged else ():
            days = {wall_clock(time).date() for time in lesson.local_times}
            is_in_gap = any(gap.holds(person, day) for gap in after.gaps for day in days)
            if not is_in_gap and (days & logged or not days & emptied):
                yield lesson


def _logged_days(person: str, ledger: Ledger, folder: DataFolder) -> set[date]:
    found = (batches.read_events(folder.batches / e.batch, ["at", "offset"], person=[person]) for e in ledger.entries)
    photos = media_events(folder, ledger)
    own_photos = photos.filter(pc.equal(photos["person"], person))
    return {day for events in (*found, own_photos) for day in local_days(events).unique().to_pylist()}


def is_still_visited(name: PlaceName, ledger: Ledger, folder: DataFolder) -> bool:
    """A place's name and position go with its last stay."""
    logs = (folder.batches / entry.batch for entry in ledger.entries)
    found = (batches.read_events(log, ["lat", "lon"], person=[name.person], label=[STAY]) for log in logs)
    metres = (metres_between(name.lat, name.lon, stays["lat"].to_numpy(), stays["lon"].to_numpy()) for stays in found)
    return any((each <= PLACE_RADIUS).any() for each in metres)
