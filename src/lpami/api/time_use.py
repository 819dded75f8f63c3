"""`log.timeuse`: what a person was probably doing, and their word on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np

from lpami.api.choices import choose_person, require
from lpami.api.database import Database
from lpami.derive.timeuse import answers
from lpami.derive.timeuse.activities import ACTIVITIES
from lpami.derive.timeuse.cases import CLUES, Observations
from lpami.derive.timeuse.clues import observations
from lpami.ingest.media.corrections import capture_of, find_captures
from lpami.ingest.sync.graph_events import GraphEvents
from lpami.model.errors import InputError
from lpami.model.event_tables import EVENT_SCHEMA
from lpami.model.events import DEFAULT_PERSON
from lpami.model.inference import Lesson, Proposals
from lpami.model.labels import tidied
from lpami.model.time.local_time import wall_clock
from lpami.model.time.spans import DAY, SECOND
from lpami.runtime.files import user_path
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
    life: Observations
    about: Lesson  # with no activities yet
    is_timed: bool


class TimeUse:
    def __init__(self, folder: DataFolder, db: Database, photos: Callable[[], "Photos"], progress: Progress) -> None:
        self._db = db
        self._photos = photos
        self._folder = folder
        self._progress = progress

    def propose(self, **occasion: Unpack[Occasion]) -> Proposals:
        """Each activity's probability, with the reasons. Anything may be unknown, even the time."""
        question = self._question(occasion)
        about = question.about
        lessons = self._folder.ledger().lessons_of(about.person)
        start, end = (np.array([time]) for time in about.local_times)
        case = question.life.cases(start, end, about.said)
        case = case if question.is_timed else answers.without(answers.without(case, "time"), "day")
        covering = sorted((each for each in lessons if each.covers(about)), key=lambda each: each.end - each.start)
        confirmed = covering[0].activities if covering and question.is_timed else []
        return answers.propose(case, answers.taught(question.life, lessons), confirmed)

    def confirm(self, *activities: str, **occasion: Unpack[Occasion]) -> None:
        """Say what was going on, the main activity first; with none, take back all that was said of that time."""
        activities = tuple(map(str.lower, activities))
        require(activities, ACTIVITIES, "activity")
        question = self._question(occasion)
        if not question.is_timed or self._folder.ledger().is_empty:
            raise InputError(
                "Only a time or a dated photo of someone in the log can be confirmed. Give --at or --photo."
            )
        lesson = replace(question.about, activities=[*dict.fromkeys(activities)])
        with self._folder.writing(self._progress):
            ledger = self._folder.ledger()
            day = wall_clock(lesson.local_times[0]).date()
            if activities and day > date.today() + timedelta(1):
                raise InputError(f"{day} is yet to come, so nothing on it can be confirmed.")
            refuse_forgotten(ledger.gaps, lesson.person, day)
            others = [each for each in ledger.lessons if not (lesson.covers if activities else lesson.overlaps)(each)]
            if not activities and len(others) == len(ledger.lessons):
                raise InputError("Nothing was confirmed for that time, so there is nothing to undo.")
            self._db.commit(ledger.changed(lessons=(*others, *[lesson] * bool(activities))))

    def _question(self, occasion: Occasion) -> _Question:
        require(occasion, Occasion.__optional_keys__, "evidence called")
        given = {name: value for name, value in occasion.items() if value is not None}
        said = {name: _as_evidence(given[name]) for name in CLUES if name in given}
        at, until, person = occasion.get("at"), occasion.get("until"), occasion.get("person")
        if (path := occasion.get("photo")) is not None:
            library = self._photos().find()
            captures = find_captures(library, [user_path(path)])
            if len(captures) > 1:
                raise InputError(f"{path} holds {len(captures):,} photos. Name one.")
            photo = next(each for each in library if capture_of(each) in captures and each.status != "duplicate")
            at, person, said = at or photo.taken, photo.person, ({"scene": photo.tag} if photo.tag else {}) | said
        if at is None and (until or not said):
            raise InputError("Give a time with --at, a photo with --photo, or some evidence such as --place.")
        if at is None or self._folder.ledger().is_empty:
            life = observations(EVENT_SCHEMA.empty_table())
            person = tidied(person or "") or (self._person(None) if self._folder.ledger().lessons else DEFAULT_PERSON)
        else:
            person = self._person(person)
            life = self._folder.read(partial(self._observations, person))
        start, end = (_local(time or at or "2000-01-01") for time in (at, until))
        if not 0 <= end - start <= DAY:
            raise InputError("An interval must end after it starts, and within 24 hours.")
        offset = life.offset_near(start)
        about = Lesson(person, start - offset * SECOND, end - offset * SECOND, offset, [], said)
        return _Question(life, about, at is not None)

    def _person(self, person: str | None) -> str:
        people = self._folder.read(lambda: GraphEvents(self._folder).live.rows)
        return choose_person(person, people, self._folder.path)

    def _observations(self, person: str) -> Observations:
        events = dict(GraphEvents(self._folder).observed([person])).get(person, EVENT_SCHEMA.empty_table())
        return observations(events)


def _as_evidence(value: object) -> str:
    return ("yes" if value else "no") if value in (True, False) else tidied(str(value))


def _local(time: datetime | str) -> int:
    try:
        moment = time if isinstance(time, datetime) else datetime.fromisoformat(time)
    except ValueError:
        raise InputError(f"{time!r} is not a time. Write it as 2024-03-09 18:30.") from None
    return (moment.replace(tzinfo=None) - datetime(1970, 1, 1)) // timedelta(microseconds=1)
