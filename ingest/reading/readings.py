"""What the reader of a sensor's format returns: values that are typed already."""

import struct
from dataclasses import dataclass, field
from math import nan
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lpami.derive.places.fixes import Fixes
    from lpami.model.time.spans import Span
    from lpami.recognition.motion.windows import Samples

_PACKED_FIX = struct.Struct("qddfiq")


@dataclass
class Readings:
    """Times are microseconds since 1970, and positions are (latitude, longitude) in degrees."""

    format: str  # for the report, as in "It is read as GPX"
    samples: "Samples | None" = None  # of an accelerometer
    is_timed: bool = True  # or else the samples' times count from an unknown start
    is_wall_clock: bool = False  # the samples' times were read in a zone, which so is theirs
    goes_on: bool = False  # it is part of a phone's unbroken record
    reach: int = 0  # metres that the phone may move without giving a fix
    spans: "list[Span]" = field(default_factory=list)  # that the source has found itself
    battery: list[tuple[int, float]] = field(default_factory=list)  # times, and the level then in per cent
    names: dict[tuple[float, float], str] = field(default_factory=dict)  # of positions
    first_position: tuple[float, float] | None = None
    zone: str | None = None  # where the source names one
    offset: int | None = None  # seconds east of UTC, where the source gives them
    notes: list[str] = field(default_factory=list)  # for the report
    unreadable: int = 0  # records that lacked a time or a value
    _fixes: bytearray = field(default_factory=bytearray)  # packed as they come, since there may be millions

    def add_fix(
        self, time: int, lat: float, lon: float, accuracy: float = nan, device: int = 0, stint: int = 0
    ) -> None:
        """`accuracy` is in metres. Fixes of one `stint` were recorded with no pause between them."""
        self._fixes += _PACKED_FIX.pack(time, lat, lon, 1e9 if abs(accuracy) > 1e9 else accuracy, device, stint)

    def fixes(self) -> "Fixes":
        """In the order in which they were added."""
        import numpy as np

        from lpami.derive.places.fixes import Fixes

        rows = np.frombuffer(self._fixes, "i8, f8, f8, f4, i4, i8")
        return Fixes(*(rows[f"f{column}"] for column in range(len(Fixes._fields))))

    def check_clock(self) -> None:
        """Raise InputError if the clock was set back within a stint, so that two parts claim the same time."""
        import numpy as np

        from lpami.model.time.spans import MINUTE
        from lpami.recognition.clocks import in_time_order

        fixes = self.fixes()
        for stint in np.split(np.arange(len(fixes.times)), np.flatnonzero(np.diff(fixes.stint)) + 1):
            in_time_order(fixes.times[stint], np.column_stack((fixes.lat[stint], fixes.lon[stint])), 2 * MINUTE)
