"""What every reader of sensors yields."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from math import nan

import numpy as np

from lpami.derive.places.fixes import Fixes
from lpami.model.time.spans import SECOND, Span
from lpami.recognition.motion.windows import Samples

_PACKED = struct.Struct("qddfiq")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass
class Readings:
    """Times are microseconds since 1970. Fixes are packed as they come, since there may be millions."""

    format: str
    samples: Samples | None = None
    is_timed: bool = True  # or else the samples' times count from an unknown start
    is_wall_clock: bool = False  # the samples' times were read in a zone, which so is theirs
    goes_on: bool = False  # it is part of a phone's unbroken record
    reach: int = 0  # as in the stays' Thresholds
    spans: list[Span] = field(default_factory=list)  # that the source has found itself
    battery: list[tuple[int, float]] = field(default_factory=list)  # per cent
    names: dict[tuple[float, float], str] = field(default_factory=dict)  # of positions
    first_position: tuple[float, float] | None = None
    zone: str | None = None
    offset: int | None = None  # seconds east of UTC
    notes: list[str] = field(default_factory=list)
    unreadable: int = 0  # records
    _fixes: bytearray = field(default_factory=bytearray)

    def add_fix(
        self, time: int, lat: float, lon: float, accuracy: float = nan, device: int = 0, stint: int = 0
    ) -> None:
        self._fixes += _PACKED.pack(time, lat, lon, 1e9 if abs(accuracy) > 1e9 else accuracy, device, stint)

    def fixes(self) -> Fixes:
        rows = np.frombuffer(self._fixes, "i8, f8, f8, f4, i4, i8")
        return Fixes(*(rows[f"f{column}"] for column in range(len(Fixes._fields))))


def instant(value: object, zone: tzinfo = UTC) -> int:
    """From ISO 8601, in `zone` unless it says otherwise; or from a count since 1970, in any unit."""
    text = str(value).strip()
    if "-" not in text[1:]:
        return round((number := float(text)) * (SECOND / _unit(number)))
    time = datetime.fromisoformat(text)
    return round(((time if time.tzinfo else time.replace(tzinfo=zone)) - _EPOCH).total_seconds() * SECOND)


def since_1970(numbers: np.ndarray) -> np.ndarray:
    """In microseconds."""
    unit = _unit(float(np.median(numbers)))
    return np.asarray(np.round(np.clip(numbers * (SECOND / unit), 0, 4e18)), np.int64)


def _unit(number: float) -> float:
    """How many make a second, if this is a time after 1973."""
    if not 0 <= number < 1e19:
        raise ValueError("no time")
    return next(unit for unit in (1, 1e3, 1e6, 1e9) if number / unit < 1e11)


def offset_in(texts: Sequence[object]) -> int | None:
    """The first that any of these times is written with. UTC's says nothing of the place."""
    times = (
        datetime.fromisoformat(text) for text in texts if isinstance(text, str) and "T" in text and text[-1] != "Z"
    )
    return next((int(offset.total_seconds()) for time in times if (offset := time.utcoffset())), None)
