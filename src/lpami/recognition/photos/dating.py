"""Weighs a photo's metadata, sidecars and name into one time and place."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

from lpami.core.photos import Photo, TimeSource, ZoneSource
from lpami.recognition.photos.metadata import Clue, Embedded, Position, parse_time, xmp_position, xmp_times
from lpami.recognition.photos.names import is_screenshot, time_in_name
from lpami.recognition.photos.sidecars import Sidecars, Takeout

FEWEST_PIXELS = 64 * 64


@dataclass
class Dater:
    home_zone: str
    _sidecars: Sidecars = field(default_factory=Sidecars)

    def dated(self, photo: Photo, embedded: Embedded) -> Photo:
        """The photo with all that its file, sidecars and name say."""
        path = Path(photo.path)
        takeout, xmp = self._sidecars.takeout(path), self._sidecars.xmp(path)
        said = takeout or Takeout()
        position = embedded.position or xmp_position(xmp) or said.position
        candidates = (
            parse_time(embedded.original, "exif"),
            *(parse_time(text, "xmp") for text in (*xmp_times(xmp), *embedded.xmp_times)),
            parse_time(embedded.digitised, "exif"),
            said.time,
            time_in_name(path.name),
        )
        clue = _best([clue for clue in candidates if clue])
        taken, zone_source = (
            self._local(clue, position, photo.chosen_zone) if clue and clue.precision != "day" else (None, None)
        )
        lat, lon = position or (None, None)
        return replace(
            photo,
            taken=taken,
            day=(taken or clue.time).date() if clue else None,
            time_source=clue.source if clue else None,
            precision=clue.precision if clue else None,
            zone_source=zone_source,
            lat=lat,
            lon=lon,
            has_sidecar=bool(takeout or xmp),
            camera=embedded.camera,
            flaw=_flaw(photo, embedded) or said.flaw,
        )

    def estimated(self, photo: Photo, wall_clock: datetime | None) -> Photo:
        """With a time that the user has accepted; or, given none, undated as it was. A time of its own stays."""
        if photo.taken and not photo.is_estimated:
            return photo
        day = photo.day_before_estimate if photo.is_estimated else photo.day
        if wall_clock is None:
            source: TimeSource | None = "name" if day else None
            bare = replace(photo, taken=None, day=day, day_before_estimate=None, zone_source=None)
            return replace(bare, time_source=source, precision="day" if day else None) if photo.taken else photo
        position = None if photo.lat is None or photo.lon is None else (photo.lat, photo.lon)
        taken, zone_source = self._local(Clue(wall_clock, "estimate", "minute"), position, photo.chosen_zone)
        timed = replace(photo, taken=taken, day=taken.date(), day_before_estimate=day, zone_source=zone_source)
        return replace(timed, time_source="estimate", precision="minute")

    def _local(self, clue: Clue, position: Position | None, chosen: str | None) -> tuple[datetime, ZoneSource]:
        if clue.time.tzinfo and not clue.in_utc:
            return clue.time, "recorded"
        zone, source = self._zone(position, chosen)
        local = clue.time.astimezone(zone) if clue.in_utc else clue.time.replace(tzinfo=zone)
        minutes = round(local.utcoffset().total_seconds() / 60)  # type: ignore[union-attr]
        return local.replace(tzinfo=timezone(timedelta(minutes=minutes)), fold=0), source

    def _zone(self, position: Position | None, chosen: str | None) -> tuple[ZoneInfo, ZoneSource]:
        if chosen:
            return ZoneInfo(chosen), "option"
        if position:
            import tzfpy

            if name := tzfpy.get_tz(position[1], position[0]):
                return ZoneInfo(name), "position"
        return ZoneInfo(self.home_zone), "home"


def _flaw(photo: Photo, embedded: Embedded) -> str | None:
    if embedded.screenshot or is_screenshot(Path(photo.path)):
        return "screenshot"
    return "too small to be a photo" if photo.pixels < FEWEST_PIXELS else None


def _best(clues: list[Clue]) -> Clue | None:
    """The first with a time of day, with the offset of any other that shows the same wall clock."""
    timed = [clue for clue in clues if clue.precision != "day"]
    if not timed:
        return next(iter(clues), None)
    best = timed[0]
    if clues[0].precision == "day" and abs(best.time.date() - clues[0].time.date()).days > 1:
        return clues[0]  # a scan: it was given its real date, and the later time is the scanner's or the upload's
    for other in timed if best.time.tzinfo is None else ():
        same_clock = other.time.replace(tzinfo=None, microsecond=0) == best.time.replace(microsecond=0)
        if same_clock and other.time.tzinfo and not other.in_utc:
            return best._replace(time=best.time.replace(tzinfo=other.time.tzinfo))
    return best
