"""An experiment that the app phyphox exported as CSV: a zip file, or the folder that it unpacks to."""

from dataclasses import replace

from lpami.ingest.formats.registry import Precedence, SensorFormat
from lpami.ingest.reading.bundles import Bundle
from lpami.ingest.reading.readings import Readings
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.times import written_offset
from lpami.model.errors import NotALogError
from lpami.model.events import MICROSECONDS

_CLOCK = "meta/time.csv"


def _read(folder: SourceFile) -> Readings:
    """Its clock stops in a pause, and a file of its own says when it was started each time."""
    import numpy as np

    from lpami.ingest.reading.axes import header_of, read_axes
    from lpami.ingest.reading.sensor_tables import small_table

    headers = {path: header_of(path) for path in sorted(folder.path.glob("*.csv"))}
    found = sorted((header.names[header.axes[0]].lower(), path) for path, header in headers.items() if header)
    if not found:
        raise NotALogError("it is an experiment of phyphox's that has no acceleration.")
    readings = read_axes(replace(folder, path=found[0][1]))
    readings.format = "phyphox"
    starts = [row for row in small_table(folder.path / _CLOCK) if row.get("event") == "START"]
    if starts and (samples := readings.samples):
        own, system = (
            np.array([float(row[column].replace(",", ".")) for row in starts]) * MICROSECONDS
            for column in ("experiment time", "system time")
        )
        run = np.maximum(np.searchsorted(own, samples.times, "right") - 1, 0)
        readings.samples = samples._replace(times=samples.times + (system - own).astype(np.int64)[run])
        readings.is_timed = True
        readings.offset = written_offset(starts[0].get("system time text", "").replace(" UTC", ""))
    return readings


PHYPHOX = SensorFormat(
    name="phyphox",
    shared_endings=("zip",),
    options=("start",),
    precedence=Precedence.OWN_NAMES,
    bundle=Bundle(main=("*.csv",), beside=(_CLOCK, "meta/device.csv")),
    read=_read,
    has_motion=True,
)
