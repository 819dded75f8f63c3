"""`log.places`: where people stay, and what those places are called."""

from lpami.api.choices import names, require
from lpami.api.database import Database
from lpami.derive.sensed import longest_of_each, places_of, whole_stays
from lpami.model.errors import InputError
from lpami.model.geography import metres_between
from lpami.model.labels import as_known, tidy_label
from lpami.model.places import PLACE_RADIUS, Place, PlaceName
from lpami.model.time.spans import STAY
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
        live, chosen, found = LiveEvents(self._folder), self._folder.ledger().places, list[Place]()
        require(people := names(person, live.rows), live.rows, "person")
        for each in people or sorted(live.with_label("place", STAY)):
            if stays := whole_stays(longest_of_each(live.sensed(each)))[0]:
                found += places_of(each, stays, chosen)[0]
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
                raise InputError(f"Several people have a place {label!r}. Say whose it is with --person.")
            others = [old for old in ledger.places if not any(_is_about(old, place, places) for place in meant)]
            new = [PlaceName(place.person, name, place.lat, place.lon) for place in meant if name]
            self._db.check_ready()
            self._db.commit(ledger.changed(places=(*others, *new)))
        return [
            place for place in self.all(meant[0].person) if (place.lat, place.lon) in {(p.lat, p.lon) for p in meant}
        ]


def _is_about(name: PlaceName, place: Place, places: list[Place]) -> bool:
    def metres(to: Place) -> float:
        return float(metres_between(name.lat, name.lon, to.lat, to.lon)) if to.person == name.person else float("inf")

    return metres(place) <= PLACE_RADIUS and min(places, key=metres) == place
