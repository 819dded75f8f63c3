"""Reads when and where a photo was taken from EXIF and XMP."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

from PIL import ExifTags, Image

from lpami.core.photos import Precision, TimeSource

Position = tuple[float, float]

_TIME = re.compile(
    r"\s*(\d{4})[-:/.](\d\d)[-:/.](\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)? ?(Z|[+-]\d\d:?\d\d)?"
)
# Clocks that were never set start on these days.
_RESET_DAYS = {(1904, 1, 1), (1969, 12, 31), (1970, 1, 1), (1980, 1, 1), (2000, 1, 1)}
_FIRMWARE_DEFAULT = datetime(2002, 12, 8, 12)  # written by many Android cameras
_XMP_TIMES = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate", "xap:CreateDate")


class Clue(NamedTuple):
    """A time as one source gives it: a bare wall clock, one with its offset, or an instant `in_utc`."""

    time: datetime
    source: TimeSource
    precision: Precision
    in_utc: bool = False


class Embedded(NamedTuple):
    """What is inside the file. It holds only plain values, so that it can be cached as JSON."""

    original: str
    digitised: str
    xmp_times: list[str]
    position: Position | None
    camera: str
    screenshot: bool


def read_embedded(exif: Image.Exif, xmp: str) -> Embedded:
    """A block that is damaged counts as absent."""
    tags: dict[int, Any] = {}
    position = xmp_position(xmp)
    with suppress(Exception):
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    with suppress(Exception):
        position = _gps_position(exif.get_ifd(ExifTags.IFD.GPSInfo))  # if EXIF has coordinates, they decide

    def text(tag: int) -> str:
        value = tags.get(tag, "")
        return (value.decode("latin-1") if isinstance(value, bytes) else str(value)).replace("\0", "").strip()

    def time(clock: int, fraction: int, offset: int) -> str:
        return text(clock) + (f".{text(fraction)}" if text(fraction).isdigit() else "") + text(offset)

    base = ExifTags.Base
    return Embedded(
        original=time(base.DateTimeOriginal, base.SubsecTimeOriginal, base.OffsetTimeOriginal),
        digitised=time(base.DateTimeDigitized, base.SubsecTimeDigitized, base.OffsetTimeDigitized),
        xmp_times=xmp_times(xmp),
        position=position,
        camera=f"{text(base.Make)} {text(base.Model)}".strip(),
        screenshot=text(base.UserComment).endswith("Screenshot") or ">Screenshot</" in xmp,
    )


def parse_time(text: str, source: TimeSource) -> Clue | None:
    if not (match := _TIME.match(text)):
        return None
    *fields, fraction, offset = match.groups()
    year, month, day, hour, minute, second = (int(field or 0) for field in fields)
    try:
        time = datetime(year, month, day, hour, minute, second, int(f"{fraction or ''}000000"[:6]), _zone(offset))
    except ValueError:
        return None
    precision: Precision = "subsecond" if fraction else "second" if fields[5] else "minute" if fields[3] else "day"
    return believable(Clue(time, source, precision, in_utc=offset == "Z"))


def believable(clue: Clue) -> Clue | None:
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


def valid_position(latitude: float, longitude: float) -> Position | None:
    """Devices write 0, 0 when they have no fix."""
    known = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude, longitude) != (0, 0)
    return (latitude, longitude) if known else None


def xmp_times(xmp: str) -> list[str]:
    return [value for name in _XMP_TIMES if (value := _xmp_value(xmp, name))]


def xmp_position(xmp: str) -> Position | None:
    """XMP writes degrees as `53,7.95N` or `53,7,57N`."""
    values = [_xmp_value(xmp, f"exif:GPS{axis}") for axis in ("Latitude", "Longitude")]
    with suppress(ValueError):
        return valid_position(*(_degrees(value.rstrip("NSEW").split(","), value[-1:]) for value in values))
    return None


def _xmp_value(xmp: str, name: str) -> str:
    """A simple property, written as an attribute or as an element."""
    match = re.search(rf"""{name}\s*(?:=\s*["']|>)([^"'<]*)""", xmp) if name in xmp else None
    return match[1].strip() if match else ""


def _gps_position(gps: dict[int, Any]) -> Position | None:
    tag = ExifTags.GPS
    return valid_position(
        _degrees(gps[tag.GPSLatitude], gps.get(tag.GPSLatitudeRef, "")),
        _degrees(gps[tag.GPSLongitude], gps.get(tag.GPSLongitudeRef, "")),
    )


def _degrees(parts: Any, hemisphere: str) -> float:
    size = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -size if hemisphere[:1].upper() in ("S", "W") else size


def _zone(offset: str | None) -> timezone | None:
    if offset in (None, "Z"):
        return UTC if offset else None
    size = timedelta(hours=int(offset[1:3]), minutes=int(offset[-2:]))
    return timezone(-size if offset[0] == "-" else size) if size <= timedelta(hours=14) else None
