"""Chooses a photo's time among sources that may disagree.

Photo managers and Google Photos leave EXIF as the camera wrote it, and put a corrected time in XMP or in a sidecar.
They also repeat the camera's time, at times in another zone. This module tells the two apart.
"""

from dataclasses import dataclass
from datetime import UTC, timedelta, timezone
from zoneinfo import ZoneInfo

from lpami.recognition.photos.metadata import TimeClue, XmpTimes
from lpami.recognition.photos.positions import Position, zone_at
from lpami.recognition.photos.sidecars import Takeout

SLACK = timedelta(minutes=1)  # two records of one shot may differ by this much
_PART_HOURS = (-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_OFFSETS = [timedelta(hours=hours) for hours in (*range(-12, 15), *_PART_HOURS)]  # all that zones use


@dataclass(frozen=True)
class TimeEvidence:
    """All that is said of one photo's time."""

    original: TimeClue | None  # EXIF's DateTimeOriginal
    digitised: TimeClue | None
    inside: XmpTimes  # in the file
    beside: XmpTimes  # in a sidecar
    takeout: Takeout
    name: TimeClue | None
    position: Position | None
    home: ZoneInfo

    def of_camera(self) -> TimeClue | None:
        """The time that the file itself gives."""
        return _best(self._in_file())

    def correction(self) -> TimeClue | None:
        """The time that someone gave it in place of the camera's."""
        return self._fixed_beside() or self._fixed_in_google() or self._fixed_inside()

    def uncorrected(self) -> TimeClue | None:
        """The most trusted time. If it has no offset, a sidecar's instant may tell which it was."""
        written, instant = _known(self.original, *self.beside, *self.inside, self.digitised), self.takeout.time
        if instant and any(clue.precision == "day" and _offset_between(clue, instant) for clue in written):
            instant = None  # Google took a bare date for midnight
        best = _best([*written, *_known(instant, self.name)])
        if best is None or best.precision == "day":
            return best
        wall_clock = self.name if best is instant else best
        instants = (clue for clue in _known(*self.beside, instant) if clue.in_utc)
        zones = (_offset_between(wall_clock, each) for each in instants if wall_clock and not wall_clock.time.tzinfo)
        zone = next(filter(None, zones), None)
        return best._replace(likely_zone=(zone, "sidecar")) if zone else best

    def _in_file(self) -> list[TimeClue]:
        return _known(self.original, *self.inside, self.digitised)

    def _fixed_beside(self) -> TimeClue | None:
        said, camera = self.beside.original or self.beside.created, self.of_camera()
        if said is None or camera is None:
            return None
        if said.precision == "day":
            return None if said.time.date() == camera.time.date() else said
        if said.in_utc:
            return None if self._repeats(said, camera) else said
        if _same_clock(said, camera):
            is_rezoned = said.time.tzinfo and camera.time.tzinfo and said.time.utcoffset() != camera.time.utcoffset()
            return said if is_rezoned else None
        return None if self._is_outdated(said) or self._is_restated(said, camera) else said

    def _fixed_in_google(self) -> TimeClue | None:
        """Google gives an instant, whether or not anyone changed it."""
        instant, camera = self.takeout.time, self.of_camera()
        if not (instant and camera and self.takeout.may_correct):
            return None
        if any(self._repeats(instant, clue) for clue in self._in_file()):
            return None
        offset = None if camera.in_utc else camera.time.utcoffset()
        if offset is None or offset == camera.time.astimezone(self.home).utcoffset():
            return instant
        return instant._replace(likely_zone=(timezone(offset), "recorded"))

    def _fixed_inside(self) -> TimeClue | None:
        """Tools that shift EXIF's times shift XMP's CreateDate with them, but leave its DateCreated behind."""
        exif, xmp = self.original, self.inside
        if exif is None:
            return None
        said = xmp.original or (None if xmp.digitised and _same_clock(xmp.digitised, exif) else xmp.created)
        if said is None or said.precision == "day" or _same_clock(said, exif) or self._is_outdated(said):
            return None
        return None if (said.in_utc and self._repeats(said, exif)) or self._is_restated(said, exif) else said

    def _repeats(self, instant: TimeClue, wall_clock: TimeClue) -> bool:
        """Whether an instant in UTC is that wall clock, read in some zone.

        Where the photo tells its zone, a program has read it in that, or else in the home zone or in UTC. Any other
        difference is a correction.
        """
        if not (zone := _offset_between(wall_clock, instant)):
            return False
        own = [*filter(None, (None if wall_clock.in_utc else wall_clock.time.tzinfo, zone_at(self.position)))]
        usual = {instant.time.astimezone(each).utcoffset() for each in (*own, self.home, UTC)}
        return not own or wall_clock.precision == "day" or zone.utcoffset(None) in usual

    def _is_outdated(self, said: TimeClue) -> bool:
        """Whether it is EXIF that was corrected: `said` is the time of digitising, which EXIF has moved away from."""
        return bool(self.original and self.digitised and _same_clock(said, self.digitised))

    def _is_restated(self, said: TimeClue, camera: TimeClue) -> bool:
        """Whether `said` is the camera's instant in the computer's zone, as Apple Photos writes it."""
        there = zone_at(self.position)
        taken = camera.time if camera.time.tzinfo else camera.time.replace(tzinfo=there)
        if not (said.time.tzinfo and taken.tzinfo and abs(said.time - taken) < SLACK):
            return False
        if there:
            return said.time.utcoffset() != said.time.astimezone(there).utcoffset()
        return said.time.utcoffset() == said.time.astimezone(self.home).utcoffset()


def _known(*clues: TimeClue | None) -> list[TimeClue]:
    return [clue for clue in clues if clue]


def _apart(one: TimeClue, other: TimeClue) -> timedelta:
    """By their clocks as written, whatever their zones."""
    return one.time.replace(tzinfo=None) - other.time.replace(tzinfo=None)


def _same_clock(one: TimeClue, other: TimeClue) -> bool:
    """To the second, or to the minute if one gives no more."""
    unit = timedelta(minutes=1) if "minute" in (one.precision, other.precision) else timedelta(seconds=1)
    return abs(_apart(one, other)) < unit


def _offset_between(wall_clock: TimeClue, instant: TimeClue) -> timezone | None:
    """The zone in which an instant in UTC shows that wall clock, if there is one."""
    apart = _apart(wall_clock, instant)
    return next((timezone(offset) for offset in _OFFSETS if abs(apart - offset) < SLACK), None)


def _best(clues: list[TimeClue]) -> TimeClue | None:
    """The first with a time of day, with the offset of any other that shows the same wall clock."""
    timed = [clue for clue in clues if clue.precision != "day"]
    if not timed:
        return next(iter(clues), None)
    best = timed[0]
    if clues[0].precision == "day" and abs(best.time.date() - clues[0].time.date()).days > 1:
        return clues[0]  # a scan: it was given its real date, and the later time is the scanner's or the upload's
    for other in timed if best.time.tzinfo is None else ():
        if _same_clock(other, best) and other.time.tzinfo and not other.in_utc:
            return best._replace(time=best.time.replace(tzinfo=other.time.tzinfo))
    return best
