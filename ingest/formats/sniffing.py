"""Tells from its content whether a file comes from a sensor. Names will not do: Google translates them."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Literal

from lpami.ingest.formats.bundles import bundle_in_zip
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.sensor_tables import headers_in
from lpami.ingest.reading.streams import open_bytes
from lpami.ingest.text.columns import names_a_label
from lpami.model.errors import InputError
from lpami.runtime.text_files import decode_text

SensorFormat = Literal[
    "gpx", "owntracks", "records", "edits", "semantic", "android", "ios", "settings", "logger json", "axes", "bundle"
]
RECORDINGS = ("logger json", "axes", "bundle")

_SIGNS: dict[SensorFormat, str] = {
    "gpx": r"\s*<(?s:.){0,2000}?(?<=<|:)gpx[\s>]|\s*<gpx[\s>]",
    "owntracks": r'(?s:.)*?"_type"\s*:\s*"(location|transition|lwt)"',
    "records": r'\s*\{(?s:.)*?"locations"\s*:\s*\[\s*(\]\s*\}\s*$|\{(?s:.)*?"latitudeE7")',
    "semantic": r'\s*\{\s*"timelineObjects"',
    "edits": r'\s*\{\s*"timelineEdits"',
    "android": r'\s*\{\s*"(semanticSegments|rawSignals|userLocationProfile)"',
    "ios": r'\s*\[(?=(?s:.)*?"startTime")(?s:.)*?"(topCandidate|timelinePath|timelineMemory)"',
    "settings": r'\s*\{(?s:.)*?"(deviceSettings|timelineEnabled|historyEnabled)"',
    "logger json": r'\s*\[(?=(?s:.)*?"sensor"\s*:)(?s:.)*?"seconds_elapsed"',
}


def sensor_format(path: Path, options: ImportOptions) -> SensorFormat | None:
    """A table that has labels of its own is a log, whatever else it has."""
    if path.is_dir():
        return "bundle"
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return "bundle" if bundle_in_zip(archive) else None
        head = head_of(path)
    except (InputError, OSError, EOFError, zipfile.BadZipFile, zlib.error):
        return None  # the readers of logs will say what is wrong
    if options.label_column:
        return None
    if found := next((name for name, sign in _SIGNS.items() if re.match(sign, head)), None):
        return found
    header = next((header for header in headers_in(head) if header.axes), None)
    return "axes" if header and not names_a_label(header.names) else None


def head_of(path: Path) -> str:
    with open_bytes(path) as file:
        head = file.read(8192)
    return decode_text(head if b"\0" in head else head.decode(errors="ignore").encode())[0]
