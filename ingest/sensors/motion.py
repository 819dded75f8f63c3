"""Puts an accelerometer's samples on the calendar, and has the recognisers find the activities in them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pyarrow as pa

from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.readings import Readings
from lpami.ingest.recognisers.registry import recognise_motion
from lpami.model.errors import InputError, Option
from lpami.model.sensing import SensedEvent
from lpami.model.time.spans import SECOND


def motion_events(readings: Readings, options: ImportOptions, home_zone: str) -> list[SensedEvent]:
    """The activities in the readings' samples. It adds its notes to theirs, and raises InputError if it cannot tell."""
    from lpami.recognition.motion.windows import cut_windows

    if readings.samples is None:
        return []
    pa.default_memory_pool().release_unused()  # the file's text, which is three times the size of its numbers
    windows = cut_windows(readings.samples)
    if options.start:
        start, readings.is_wall_clock = datetime.fromisoformat(options.start), True
        start = start if start.tzinfo else start.replace(tzinfo=ZoneInfo(options.timezone or home_zone))
        shift = round(start.timestamp() * SECOND) - readings.samples.times.min()
        windows = windows._replace(starts=windows.starts + shift)
    elif not readings.is_timed:
        example = Option("start", "2024-03-09 18:30")
        raise InputError("its times count from its own start. Say when that was, as in ", example, ".")
    readings.notes += windows.notes
    return recognise_motion(windows, options.stated())
