"""A read plan says how Spark is to understand a source's text columns, and what that assumes."""

import re
import zoneinfo
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.errors import InputError
from lpami.core.events import DEFAULT_PERSON, Kind
from lpami.ingest.columns import TEXT, find_column, find_columns, infer_kind, property_names
from lpami.ingest.decoded import MIDNIGHT, Decoded
from lpami.ingest.options import ImportOptions
from lpami.ingest.readers.table import TextTable
from lpami.ingest.time_formats import (
    CLOCK_ONLY,
    DESCRIPTIONS,
    EPOCH_FORMATS,
    TimeFormat,
    choose_format,
    count_matches,
)

DECIMAL_COMMA = r"^[+-]?(\d+|\d{1,3}([. ]\d{3})+),\d+$"
_WITH_OFFSET = r"(?i)\d:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)? ?(utc|gmt)?[+-]\d"
_IN_UTC = r"(?i)\d ?(z|utc|gmt)( \d{4})?$"


class TimePlan(NamedTuple):
    columns: tuple[int, ...]  # joined by a space
    format: TimeFormat
    utc: bool  # the column's name says that its clock is UTC's, not the person's
    within_start_day: bool = False  # an end that has only a time of day
    shown_offset: int | None = None  # a column of seconds east of UTC, for this time alone


class PhotoColumns(NamedTuple):
    capture: int | None  # what the event's id is made from
    path: int


@dataclass(frozen=True)
class ReadPlan:
    width: int
    kind: Kind | int  # or a column
    label: int
    person: int | str  # a column, or everyone's name
    person_prefix: str
    start: TimePlan
    end: TimePlan | None
    coordinates: tuple[int, int] | None
    other: dict[str, int]  # Event property to column
    assumed: list[str] = field(compare=False)
    zone: str = "UTC"  # of times that have no offset
    offset: int | None = None
    offset_unit: int | None = None  # seconds in one unit of a numeric offset; None where 0530 is 5 h 30
    zones: list[str] = field(default_factory=list)  # the zone names in the offset column
    decimal_commas: frozenset[int] = frozenset()  # other columns whose numbers have them
    photo: PhotoColumns | None = None
    confidence: int | None = None
    id: int | None = None  # a column of ids that LPaMI gave


def make_plan(table: TextTable, decoded: Decoded, options: ImportOptions, home_zone: str) -> ReadPlan:
    """`decoded` holds the table's blocks."""
    header = table.columns
    columns = find_columns(header, options)
    times = TimePlanner(header, decoded, options)
    start = times.plan(columns.time, columns.date)
    if start is None:
        raise InputError(f"no row has a time in column {header[columns.time]!r}.")
    if options.time_column is None:
        times.refuse_lost_clock(start, columns.end)
    end = None if columns.end is None else times.plan(columns.end, columns.end_date, start)
    kind = options.kind or table.kind or infer_kind(header, columns)
    zone = options.timezone or home_zone
    person = options.person or DEFAULT_PERSON if columns.person is None else columns.person
    coordinates = (
        None if columns.latitude is None or columns.longitude is None else (columns.latitude, columns.longitude)
    )
    used = {columns.label, columns.person, columns.offset, *start.columns, *(end.columns if end else ())}

    other = {name: column for column, name in enumerate(property_names(header)) if column not in used}

    assumed = [f"It is read as {table.format}.", *table.assumed]
    assumed.append(
        f"Labels are in {header[columns.label]!r}" + ("." if options.kind else f", of kind {kind} (--kind).")
    )
    if columns.person is not None:
        assumed.append(f"People are in {header[columns.person]!r}.")
    elif not options.person:
        assumed.append(f"There is no person column, so the events belong to {person!r} (--person).")
    if (text := find_column(header, TEXT)) in other.values():
        assumed.append(f"The text in {header[text or 0]!r} is stored too. To keep only its emotion, use --text-column.")
    assumed += times.describe(start, end)
    assumed += times.describe_zone(start, columns.offset, zone)
    assumed += _odd_coordinates(decoded, coordinates or ())
    return ReadPlan(
        width=len(header),
        kind=kind,
        label=columns.label,
        person=person,
        person_prefix=options.person_prefix or "",
        start=start,
        end=end,
        zone=zone,
        offset=columns.offset,
        offset_unit=60 if columns.offset is None else times.offset_unit(columns.offset),
        zones=[] if columns.offset is None else times.zones(columns.offset),
        coordinates=coordinates,
        other=other,
        assumed=assumed,
        decimal_commas=frozenset(
            column for column in other.values() if table.decimal_commas and _has_decimal_commas(decoded, column)
        ),
    )


def _odd_coordinates(decoded: Decoded, columns: tuple[int, ...]) -> list[str]:
    for values in map(decoded.values, columns):
        is_number = pc.match_substring_regex(values, r"^[-+\x{2212}]?(1[0-7]\d|\d?\d?|180)([.,]\d*)?([eE]-\d+)?$")
        if len(odd := values.filter(pc.invert(is_number))):
            return [f"Coordinates such as {odd[0].as_py()[:40]!r} are not decimal degrees, so they give no location."]
    return []


def _has_decimal_commas(decoded: Decoded, column: int) -> bool:
    """1,234 alone may be a thousand and more, and stays as it is written."""
    sample = decoded.sample(column)
    with_comma = sample.filter(pc.match_substring(sample, ","))
    surely_decimal = count_matches(with_comma, r"^[+-]?0,|\d{4},|[. ]|,(\d\d?|\d{4,})$")
    return bool(surely_decimal) and count_matches(with_comma, DECIMAL_COMMA) == len(with_comma)


class TimePlanner:
    def __init__(self, header: list[str], decoded: Decoded, options: ImportOptions) -> None:
        self._header = header
        self._decoded = decoded
        self._options = options

    def plan(self, time: int, date: int | None, start: TimePlan | None = None) -> TimePlan | None:
        """None if the column is empty. An end column is given the plan of its `start`."""
        values = self._decoded.sample(time)
        if not len(values):
            return None
        name = self._header[time]
        columns: tuple[int, ...] = (time,)
        if count_matches(values, CLOCK_ONLY) * 2 > len(values):
            if date not in (None, time):
                columns = (date, time)
            elif start:
                return TimePlan(columns, "iso", start.utc, within_start_day=True)
        order = start.format if start and start.format in ("dmy", "mdy", "ymd") else self._options.date_order
        time_format = choose_format(
            self._decoded.sample(*columns), partial(self._decoded.values, *columns), name, order
        )
        utc = "utc" in re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=UTC)", " ", name).lower()) or bool(
            start and start.utc
        )
        return TimePlan(columns, time_format, utc)

    def refuse_lost_clock(self, start: TimePlan, end: int | None) -> None:
        """With bare dates, a column of clock times that goes unused would put every event at midnight."""
        dates = self._decoded.sample(*start.columns)
        if start.format in (*EPOCH_FORMATS, "compact") or count_matches(
            pc.replace_substring_regex(dates, MIDNIGHT, ""), r"\d:\d| \d\d?\.\d\d"
        ):
            return
        for column, name in enumerate(self._header):
            values = self._decoded.sample(column)
            if column not in (*start.columns, end) and count_matches(values, CLOCK_ONLY) * 2 > len(values):
                raise InputError(
                    f"{self._header[start.columns[0]]!r} holds only dates, and {name!r} looks like times of day. "
                    "Name either with --time-column, as the one that says when."
                )

    def offset_unit(self, column: int) -> int | None:
        """Offsets reach 14 hours, and are whole quarters of an hour."""
        values = pc.replace_substring(self._decoded.sample(column), ",", ".")
        numbers = values.filter(pc.match_substring_regex(values, r"^[+-]?\d{1,6}(\.\d+)?$"))
        sizes = pc.abs(pc.utf8_ltrim(numbers, "+").cast(pa.float64()))
        if count_matches(numbers, r"^[+-]?(0|(0?\d|1[0-4])(00|30|45))$") == len(numbers) and (
            count_matches(numbers, r"^[+-]?0\d\d\d$") or any(size % 15 or size > 840 for size in sizes.to_pylist())
        ):
            return None
        typical = pc.approximate_median(sizes.filter(pc.greater(sizes, 0))).as_py() or 60
        return 3600 if typical <= 14 else 60 if typical <= 14 * 60 else 1

    def zones(self, column: int) -> list[str]:
        return sorted(zoneinfo.available_timezones().intersection(pc.unique(self._decoded.values(column)).to_pylist()))

    def describe(self, start: TimePlan, end: TimePlan | None) -> list[str]:
        def names(plan: TimePlan) -> str:
            return " and ".join(repr(self._header[column]) for column in plan.columns)

        ends = f", and ends in {names(end)}" if end else ""
        notes = [f"Times are in {names(start)} ({DESCRIPTIONS[start.format]}){ends}."]
        values = self._decoded.sample(*start.columns)
        if count_matches(values, r"^\d+[-/.:]\d+[-/.:]\d{2,4}$") > count_matches(values, CLOCK_ONLY):
            notes.append("A date with no time of day is read as 00:00.")
        return notes

    def describe_zone(self, start: TimePlan, offset: int | None, zone: str) -> list[str]:
        if offset is not None:
            units = {3600: ", in hours east of UTC", 60: ", in minutes east of UTC", 1: ", in seconds east of UTC"}
            numeric = count_matches(self._decoded.sample(offset), r"^[+-]?[\d.,]+$")
            unit = units.get(self.offset_unit(offset) or 0, "") if numeric else ""
            return [f"Zones are in {self._header[offset]!r}{unit}; {zone} where that is empty."]
        values = self._decoded.sample(*start.columns)
        zone += "" if self._options.timezone else ", the data folder's home zone (--timezone)"
        if start.utc or start.format in EPOCH_FORMATS or count_matches(values, _IN_UTC):
            return [f"Times in UTC were converted to local time in {zone}."]
        if count_matches(values, _WITH_OFFSET) < count_matches(values, r"\d[-/.:]\d"):
            return [f"Times with no offset are local to {zone}."]
        return ["Each time has its own offset."]
