"""One CSV file of an accelerometer's x, y and z."""

from lpami.ingest.formats.registry import Precedence, SensorFormat
from lpami.ingest.reading.readings import Readings
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.text.columns import names_a_label


def _fits(file: SourceFile) -> bool:
    """A table that has labels of its own is a log, whatever else it has."""
    from lpami.ingest.reading.sensor_tables import axes_header

    header = axes_header(file.head)
    return header is not None and not names_a_label(header.names)


def _read(file: SourceFile) -> Readings:
    from lpami.ingest.reading.axes import read_axes

    return read_axes(file)


ACCELEROMETER = SensorFormat(
    name="CSV with x, y and z",
    endings=("csv",),
    options=("start", "rate"),
    precedence=Precedence.HEADINGS,
    fits=_fits,
    read=_read,
    has_motion=True,
)
