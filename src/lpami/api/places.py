"""`log.places`: where people stay, and what those places are called."""

from collections.abc import Sequence

from lpami.api.choices import names, require
from lpami.api.database import Database
from lpami.derive.places.recurring import nearest_place
from lpami.ingest.sync.sensed_events import SensedEvents
from lpami.model.errors import InputError, Option
from lpami.model.geography import in_space
from lpami.model.labels import as_known, tidy_label
from lpami.model.places import Place, PlaceName
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder
from lpami.store.live import LiveEvents


class Places:
    def __init__(self, folder: DataFolder, db: Database, progress: Progress) -> None:
        self._folder = folder
        self._db = db
        self._progress = progress

    def all(self, person: str | None = None) -> list[Place]:
        """Those found in location histories, with the most hours first."""
        return self._folder.read(lambda: self._all(person))

    def _all(self, person: str | None) -> list[Place]:
        live = LiveEvents(self._folder, ledger := self._folder.ledger())
        require(people := names(person, live.rows), live.rows, "person")
        sensed = SensedEvents(live, ledger)
        found = [place for each in people or live.with_sensors for place in sensed.places(each)]
        return sorted(found, key=lambda place: (place.person, -place.hours))

    def name(self, label: str, name: str | None, *, person: str | None = None) -> list[Place]:
        """Name the place that has this label; None takes the name back. `home` and `work` are roles too."""
        name = None if name is None else tidy_label(name)
        with self._folder.writing(self._progress):
            places, ledger = self.all(person), self._folder.ledger()
            known = {place.label for place in places}
            require([label := as_known(label, known)], known, "place")
            meant = [place for place in places if place.label == label]
            if len({place.person for place in meant}) > 1:
                raise InputError(f"Several people have a place {label!r}. Say whose it is with ", Option("person"), ".")
            others = _names_of_others(ledger.places, meant, places)
            new = [PlaceName(place.person, name, place.lat, place.lon) for place in meant if name]
            self._db.commit(ledger.changed(places=(*others, *new)))
        spots = {(place.lat, place.lon) for place in meant}
        return [place for place in self.all(meant[0].person) if (place.lat, place.lon) in spots]


def _names_of_others(chosen: Sequence[PlaceName], meant: list[Place], places: list[Place]) -> list[PlaceName]:
    """The user's names but for those of the places that are `meant`, which are one person's."""
    own = [place for place in places if place.person == meant[0].person]
    centres = in_space([place.lat for place in own], [place.lon for place in own])
    rows = {own.index(place) for place in meant}
    return [name for name in chosen if name.person != meant[0].person or nearest_place(centres, name) not in rows]
