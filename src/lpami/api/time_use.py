"""`log.timeuse`: what a person was probably doing, and their word on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from os import PathLike
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np

from lpami.api.choices import choose_person, require
from lpami.api.database import Database
from lpami.derive.timeuse.activities import ACTIVITIES
from lpami.derive.timeuse.cases import Life
from lpami.derive.timeuse.clues import CLUES, combined
from lpami.derive.timeuse.personal_model import PersonalModel
from lpami.derive.timeuse.proposals import propose, without
from lpami.ingest.sync.graph_events import GraphEvents
from lpami.ingest.sync.time_use_events import clues_by_person
from lpami.model.errors import InputError, Option
from lpami.model.events import DEFAULT_PERSON
from lpami.model.inference import Lesson, Proposals
from lpami.model.labels import tidied
from lpami.model.time.local_time import wall_clock
from lpami.model.time.spans import DAY, SECOND
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder
from lpami.store.ledger import refuse_forgotten

if TYPE_CHECKING:
    from lpami.api.photos import Photos

__all__ = ["ACTIVITIES", "Occasion", "TimeUse"]


class Occasion(TypedDict, total=False):
    """A local time, an interval or an imported photo; and any evidence that the log lacks or has wrong."""

    at: datetime | str | None
    until: datetime | str | None
    photo: str | PathLike[str] | None
    person: str | None
    place: str | None
    motion: str | None
    scene: str | None
    companion: str | None
    call: bool | None
    message: bool | None
    music: bool | None
    charging: bool | None


@dataclass(frozen=True)
class _Question:
    """An occasion, with the life that it belongs to."""

    life: Life
    about: Lesson  # with no activities yet
    is_timed: bool


class TimeUse:
    """Guesses activities from the log's evidence, and learns from the ones that are confirmed."""

    def __init__(self, folder: DataFolder, db: Database, photos: Callable[[], "Photos"], progress: Progress) -> None:
        self._folder = folder
        self._db = db
        self._photos = photos
        self._progress = progress

    def propose(self, **occasion: Unpack[Occasion]) -> Proposals:
        """Each activity's probability, with the reasons. Anything may be unknown, even the time."""
        question = self._question(occasion)
        about = question.about
        lessons = self._folder.ledger().lessons_of(about.person)
        start, end = (np.array([time]) for time in about.local_times)
        case, model = question.life.cases(start, end, [about.said]), PersonalModel.taught(question.life, lessons)
        if not question.is_timed:
            return propose(without(without(case, "time"), "day"), model, confirmed=[])
        covering = sorted((each for each in lessons if each.covers(about)), key=lambda each: each.end - each.start)
        return propose(case, model, confirmed=covering[0].activities if covering else [])

    def confirm(self, *activities: str, **occasion: Unpack[Occasion]) -> None:
        """Say what was going on, the main activity first; with none, take back all that was said of that time."""
        activities = tuple(map(str.lower, activities))
        require(activities, ACTIVITIES, "activity")
        question = self._question(occasion)
        if not question.is_timed or self._folder.ledger().is_empty:
            cause = "Only a time or a dated photo of someone in the log can be confirmed."
            raise InputError(f"{cause} Give ", Option("at"), " or ", Option("photo"), ".")
        lesson = replace(question.about, activities=[*dict.fromkeys(activities)])
        with self._folder.writing(self._progress):
            ledger = self._folder.ledger()
            day = wall_clock(lesson.local_times[0]).date()
            if activities and day > date.today() + timedelta(1):
                raise InputError(f"{day} is yet to come, so nothing on it can be confirmed.")
            refuse_forgotten(ledger.gaps, lesson.person, day)
            if activities:
                lessons = (*(each for each in ledger.lessons if not lesson.covers(each)), lesson)
            else:
                lessons = tuple(each for each in ledger.lessons if not lesson.overlaps(each))
                if len(lessons) == len(ledger.lessons):
                    raise InputError("Nothing was confirmed for that time, so there is nothing to undo.")
            self._db.commit(ledger.changed(lessons=lessons))

    def _question(self, occasion: Occasion) -> _Question:
        require(occasion, Occasion.__optional_keys__, "evidence called")
        given = {name: value for name, value in occasion.items() if value is not None}
        said = {name: _as_evidence(given[name]) for name in CLUES if name in given}
        at, until, person = occasion.get("at"), occasion.get("until"), occasion.get("person")
        if (path := occasion.get("photo")) is not None:
            photo, *others = (each for each in self._photos().at(path) if each.status != "duplicate")
            if others:
                raise InputError(f"{path} holds {1 + len(others):,} photos. Name one.")
            at, person, said = at or photo.taken, photo.person, ({"scene": photo.tag} if photo.tag else {}) | said
        if at is None and (until or not said):
            raise InputError(
                *("Give a time with ", Option("at"), ", a photo with ", Option("photo")),
                *(", or some evidence such as ", Option("place"), "."),
            )
        ledger = self._folder.ledger()
        if at is None or ledger.is_empty:
            life = Life(combined({}))
            person = tidied(person or "") or (self._person(None) if ledger.lessons else DEFAULT_PERSON)
        else:
            person = self._person(person)
            life = self._life_of(person)
        start, end = (_local(time or at or "2000-01-01") for time in (at, until))
        if not 0 <= end - start <= DAY:
            raise InputError("An interval must end after it starts, and within 24 hours.")
        offset = life.offset_near(start)
        about = Lesson(person, start - offset * SECOND, end - offset * SECOND, offset, activities=[], said=said)
        return _Question(life, about, is_timed=at is not None)

    def _person(self, person: str | None) -> str:
        people = self._folder.read(lambda: GraphEvents(self._folder).live.rows)
        return choose_person(person, people, self._folder.path)

    def _life_of(self, person: str) -> Life:
        return Life(self._folder.read(lambda: clues_by_person([person], GraphEvents(self._folder)))[person])


def _as_evidence(value: object) -> str:
    return ("yes" if value else "no") if value in (True, False) else tidied(str(value))


def _local(time: datetime | str) -> int:
    """Microseconds since 1970 by the local clock. Any zone that the time has is ignored."""
    try:
        moment = time if isinstance(time, datetime) else datetime.fromisoformat(time)
    except ValueError:
        raise InputError(f"{time!r} is not a time. Write it as 2024-03-09 18:30.") from None
    return (moment.replace(tzinfo=None) - datetime(1970, 1, 1)) // timedelta(microseconds=1)
