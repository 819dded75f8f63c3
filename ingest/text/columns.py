"""Finds which of a source's columns holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lpami.ingest.options import ImportOptions
from lpami.model.errors import Message, NotALogError, Option
from lpami.model.events import Kind, property_name

# The earlier a name stands, the more it is preferred.
_PERSON = ("user_id", "user", "person_id", "person", "participant_id", "participant", "subject_id", "username")
_TIME = (
    *("time:timestamp", "start", "start_time", "started_at", "timestamp", "datetime", "local_time", "time"),
    *("utc_time", "utc_timestamp", "time_utc", "timestamp_utc", "at", "date", "start_date"),
)
_DATE = ("start_date", "date", "day")
_END = ("lifecycle:complete", "end", "end_time", "ended_at", "finished_at", "stop_time", "end_date")
_OFFSET = ("timezone_offset", "utc_offset", "tz_offset", "timezone", "tz")
# The names of a column of notes or messages, which stands in for a label.
TEXT = ("text", "message", "note", "notes", "body", "content", "entry", "journal", "diary")
_LATITUDE = ("lat", "latitude")
_LONGITUDE = ("lon", "lng", "long", "longitude")
_LABEL_KINDS: dict[str, Kind | None] = {
    "concept:name": "activity",
    "label": None,
    "activity": "activity",
    "category": "place",
    "venue_category_name": "place",
    "venue_category": "place",
    "place": "place",
    "scene": "scene",
    "ooi": "scene",
    "emotion": "emotion",
    "mood": "emotion",
    "context": "context",
}


@dataclass(frozen=True)
class Columns:
    """The position in the header of the column that has each role, or None where there is no such column."""

    time: int
    label: int
    person: int | None
    date: int | None  # the day, where `time` may hold only a time of day
    end: int | None
    end_date: int | None
    offset: int | None
    latitude: int | None
    longitude: int | None


def roles_named(cells: Sequence[str], options: ImportOptions) -> int:
    """How many of the time and the label these cells would name, as a header."""
    keys = set(map(heading_key, cells[:2_000]))
    roles = ((options.time_column, _TIME), (options.label_column or options.text_column, [*_LABEL_KINDS, *TEXT]))
    return sum(not keys.isdisjoint(map(heading_key, [named] if named else usual)) for named, usual in roles)


def names_a_label(cells: Sequence[str]) -> bool:
    """Whether one of these headings is a usual name for a column of labels."""
    return not set(map(heading_key, cells)).isdisjoint(map(heading_key, _LABEL_KINDS))


def only_notes(header: Sequence[str]) -> bool:
    """Whether reading the table as notes would drop nothing that looks like its point."""
    expected = (*_PERSON, *_TIME, *_DATE, *_OFFSET, *TEXT, "id", "title", "subject", "tags", "weekday")
    return set(map(heading_key, header)) <= {"", *map(heading_key, expected)}


def find_columns(header: Sequence[str], options: ImportOptions) -> Columns:
    """Which column has which role, by the options or else by the usual names. It needs a time and a label.

    >>> columns = find_columns(["User ID", "Timestamp", "Activity"], ImportOptions())
    >>> columns.person, columns.time, columns.label, columns.end
    (0, 1, 2, None)
    """

    def choose(what: str, named: str | None, usual: Sequence[str]) -> int:
        position = find_column(header, [named] if named else usual)
        if position is None:
            missing = f"column {named!r}" if named else f"{what} column"
            listing = ", ".join(repr(name[:40]) for name in header[:20])
            remedy = Message("Name one with ", Option(f"{what}_column"), " or, if that is a row of data, add a header.")
            if what == "label":
                for_notes = " For notes, of which only the emotions are to be kept, use "
                remedy = Message(remedy, for_notes, Option("text_column"), ".")
            raise NotALogError(f"it has no {missing}. Its columns are {listing}. ", remedy)
        return position

    def optional(what: str, named: str | None, usual: Sequence[str]) -> int | None:
        return choose(what, named, ()) if named else find_column(header, usual)

    time = choose("time", options.time_column, _TIME)
    innermost = [heading.rpartition(".")[2] for heading in header]  # JSON's location.lat
    latitude, longitude = find_column(innermost, _LATITUDE), find_column(innermost, _LONGITUDE)
    located = latitude is not None and longitude is not None
    return Columns(
        time=time,
        label=choose("label", options.label_column, tuple(_LABEL_KINDS)),
        person=None if options.person else optional("person", options.person_column, _PERSON),
        date=find_column(header, _DATE),
        end=optional("end", options.end_column, _END),
        end_date=find_column(header, ["end_date"]),
        offset=find_column(header, _OFFSET),
        latitude=latitude if located else None,
        longitude=longitude if located else None,
    )


def kept_columns(header: Sequence[str], options: ImportOptions) -> set[int]:
    """The positions of the columns that the user named to be stored, whatever they hold."""
    return {column for name in options.keep_column or () if (column := find_column(header, [name])) is not None}


def infer_kind(header: Sequence[str], columns: Columns) -> Kind:
    """The kind that the label column's name suggests; or else `place` if there are positions, or else `activity`."""
    by_name = {heading_key(name): kind for name, kind in _LABEL_KINDS.items()}.get(heading_key(header[columns.label]))
    return by_name or ("activity" if columns.latitude is None else "place")


def property_names(header: Sequence[str]) -> list[str]:
    """A distinct Event property for each column.

    >>> property_names(["Root Category", "root category", "id"])
    ['root_category', 'root_category_2', 'source_id']
    """
    names: list[str] = []
    for position, name in enumerate(map(property_name, header), start=1):
        while name in names:
            name = f"{name}_{position}"
        names.append(name)
    return names


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    """The position of the first of these names that the header has, or None.

    >>> find_column(["when", "User ID"], ["person", "user_id"])
    1
    """
    keys = [heading_key(heading) for heading in header]
    for name in names:
        if name in header:
            return header.index(name)
        if heading_key(name) and heading_key(name) in keys:
            return keys.index(heading_key(name))
    return None


@lru_cache(4_096)
def heading_key(name: str) -> str:
    """The form in which headings are compared.

    >>> heading_key("User ID") == heading_key("userId") == heading_key("user_id")
    True
    """
    return re.sub(r"[\W_]", "", name.casefold())
