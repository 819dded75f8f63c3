"""Reads a photo's EXIF and XMP, and the times in them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from PIL import ExifTags, Image

from lpami.model.photos import Precision, TimeSource, ZoneSource
from lpami.recognition.photos.positions import Position, gps_position, xmp_position
from lpami.recognition.photos.xmp import xmp_value

_TIME = re.compile(
    r"\s*(\d{4})[-:/.](\d\d)[-:/.](\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)? ?(Z|[+-]\d\d:?\d\d)?"
)
# Clocks that were never set start on these days.
_RESET_DAYS = {(1904, 1, 1), (1969, 12, 31), (1970, 1, 1), (1980, 1, 1), (2000, 1, 1)}
_FIRMWARE_DEFAULT = datetime(2002, 12, 8, 12)  # written by many Android cameras


class TimeClue(NamedTuple):
    """A time as one source gives it: a bare wall clock, one with its offset, or an instant `in_utc`."""

    time: datetime
    source: TimeSource
    precision: Precision
    in_utc: bool = False
    likely_zone: tuple[timezone, ZoneSource] | None = None  # for when neither the user nor a position gives one


class XmpTimes(NamedTuple):
    """The three times that XMP may give."""

    original: TimeClue | None  # exif:DateTimeOriginal
    created: TimeClue | None  # photoshop:DateCreated, which means the same
    digitised: TimeClue | None  # xmp:CreateDate


class EmbeddedMetadata(NamedTuple):
    """What is inside the file. It holds only plain values, so that it can be cached as JSON."""

    original: str
    digitised: str
    xmp_times: list[str]
    position: Position | None
    camera: str
    screenshot: bool


def read_embedded(exif: Image.Exif, xmp: str) -> EmbeddedMetadata:
    """A block that is damaged counts as absent."""
    tags: dict[int, Any] = {}
    position = xmp_position(xmp)
    with suppress(Exception):
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    with suppress(Exception):
        position = gps_position(exif.get_ifd(ExifTags.IFD.GPSInfo))  # if EXIF has coordinates, they decide

    def text(tag: int) -> str:
        value = tags.get(tag, "")
        return (value.decode("latin-1") if isinstance(value, bytes) else str(value)).replace("\0", "").strip()

    def time(clock: int, fraction: int, offset: int) -> str:
        return text(clock) + (f".{text(fraction)}" if text(fraction).isdigit() else "") + text(offset)

    base = ExifTags.Base
    return EmbeddedMetadata(
        original=time(base.DateTimeOriginal, base.SubsecTimeOriginal, base.OffsetTimeOriginal),
        digitised=time(base.DateTimeDigitized, base.SubsecTimeDigitized, base.OffsetTimeDigitized),
        xmp_times=xmp_times(xmp),
        position=position,
        camera=f"{text(base.Make)} {text(base.Model)}".strip(),
        screenshot=text(base.UserComment).endswith("Screenshot") or ">Screenshot</" in xmp,
    )


def parse_time(text: str, source: TimeSource) -> TimeClue | None:
    """The time in a text from EXIF, XMP or a name, or None if it is malformed or is no evidence."""
    if not (match := _TIME.match(text)):
        return None
    *fields, fraction, offset = match.groups()
    year, month, day, hour, minute, second = (int(field or 0) for field in fields)
    try:
        time = datetime(year, month, day, hour, minute, second, int(f"{fraction or ''}000000"[:6]), _zone(offset))
    except ValueError:
        return None
    precision: Precision = "subsecond" if fraction else "second" if fields[5] else "minute" if fields[3] else "day"
    return believable(TimeClue(time, source, precision, in_utc=offset == "Z"))


def believable(clue: TimeClue) -> TimeClue | None:
    """None for a placeholder. Midnight exactly is how a date with no time of day gets written."""
    clock = clue.time.replace(tzinfo=None)
    midnight = clock.time() == datetime.min.time()
    if (
        not datetime(1826, 1, 1) < clock < datetime.now() + timedelta(days=2)
        or (clock.year, clock.month, clock.day) in _RESET_DAYS
        or clock == _FIRMWARE_DEFAULT
        or (midnight and (clock.month, clock.day) == (1, 1))
    ):
        return None
    return clue._replace(precision="day") if midnight else clue


def xmp_times(xmp: str) -> list[str]:
    """The texts of `XmpTimes`, in its order."""
    digitised = xmp_value(xmp, "xmp:CreateDate") or xmp_value(xmp, "xap:CreateDate")
    return [xmp_value(xmp, "exif:DateTimeOriginal"), xmp_value(xmp, "photoshop:DateCreated"), digitised]


def parse_xmp_times(texts: list[str]) -> XmpTimes:
    """The times in the texts that `xmp_times` returns."""
    return XmpTimes(*(parse_time(text, "xmp") for text in texts))


def _zone(offset: str | None) -> timezone | None:
    if offset in (None, "Z"):
        return UTC if offset else None
    size = timedelta(hours=int(offset[1:3]), minutes=int(offset[-2:]))
    return timezone(-size if offset[0] == "-" else size) if size <= timedelta(hours=14) else None
