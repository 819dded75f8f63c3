"""Reads where a photo was taken from EXIF and XMP, and finds the zone there."""

from collections.abc import Iterable
from contextlib import suppress
from math import copysign
from typing import Any
from zoneinfo import ZoneInfo

from PIL import ExifTags

from lpami.recognition.photos.xmp import xmp_value

Position = tuple[float, float]  # degrees north and east


def valid_position(latitude: float, longitude: float) -> Position | None:
    """Devices write 0, 0 when they have no fix."""
    known = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude, longitude) != (0, 0)
    return (latitude, longitude) if known else None


def gps_position(gps: dict[int, Any]) -> Position | None:
    """From EXIF's GPS block. Raises KeyError if it has no coordinates."""
    tag = ExifTags.GPS
    return valid_position(
        _degrees(gps[tag.GPSLatitude], gps.get(tag.GPSLatitudeRef, "")),
        _degrees(gps[tag.GPSLongitude], gps.get(tag.GPSLongitudeRef, "")),
    )


def xmp_position(xmp: str) -> Position | None:
    """XMP writes degrees as `53,7.95N` or `53,7,57N`. Apple Photos writes `53.1325`, and `N` in a property apart."""

    def degrees(axis: str) -> float:
        value = xmp_value(xmp, f"exif:GPS{axis}").upper()
        number = value.rstrip("NSEW")
        return _degrees(number.split(","), value[len(number) :] or xmp_value(xmp, f"exif:GPS{axis}Ref"))

    with suppress(ValueError):
        return valid_position(degrees("Latitude"), degrees("Longitude"))
    return None


def zone_at(position: Position | None) -> ZoneInfo | None:
    """The time zone at a position, if there is one."""
    if position is None:
        return None
    import tzfpy

    name = tzfpy.get_tz(position[1], position[0])
    return ZoneInfo(name) if name else None


def _degrees(parts: Iterable[Any], hemisphere: str | bytes) -> float:
    """From degrees, and any minutes and seconds. South or west may be said by a letter, a minus sign or both."""
    numbers = [float(part) for part in parts]
    size = sum(abs(number) / 60**place for place, number in enumerate(numbers))
    is_negative = hemisphere[:1].upper() in ("S", "W", b"S", b"W") or copysign(1, numbers[0]) < 0
    return -size if is_negative else size
