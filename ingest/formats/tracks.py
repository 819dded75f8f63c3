"""GPX, and OwnTracks' records."""

import json
import re
from math import nan
from typing import Any
from xml.parsers import expat
from zoneinfo import ZoneInfo

import numpy as np

from lpami.ingest.reading import limits
from lpami.ingest.reading.json_items import items
from lpami.ingest.reading.readings import Readings, instant
from lpami.ingest.reading.streams import TextFile
from lpami.model.errors import InputError
from lpami.model.time.spans import MINUTE
from lpami.recognition.clocks import in_time_order

METRES_PER_HDOP = 5
SIGNIFICANT_MOVE = 1000  # metres. By default OwnTracks is silent until the phone has gone some hundreds


def read_gpx(text: TextFile, zone: str | None) -> Readings:
    """Times with no offset are in `zone`, or else in UTC, as the format has it."""
    reader = _Gpx(ZoneInfo(zone or "UTC"))
    try:
        for number, piece in enumerate(text.pieces(1 << 16)):
            reader.parser.Parse(piece if number else piece.lstrip())
        reader.parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(f"it is not valid XML, or is cut short ({error}).") from error
    fixes = reader.readings.fixes()
    if not len(fixes.times):
        raise InputError("none of its track points has a time. A planned route is no record of where one was.")
    for stint in np.split(np.arange(len(fixes.times)), np.flatnonzero(np.diff(fixes.stint)) + 1):
        in_time_order(fixes.times[stint], np.column_stack((fixes.lat[stint], fixes.lon[stint])), 2 * MINUTE)
    return reader.readings


class _Gpx:
    def __init__(self, zone: ZoneInfo) -> None:
        self._zone = zone
        self.readings = Readings("GPX")
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._enter, self._leave
        self.parser.CharacterDataHandler, self.parser.EntityDeclHandler = self._hear, self._refuse_entity
        self._point: dict[str, str] = {}
        self._text, self._segment, self._depth = "", 0, 0

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        name, self._text, self._depth = tag.rpartition(":")[2], "", self._depth + 1
        self._segment += name == "trkseg"
        if name in ("trkpt", "wpt"):
            self._point = attributes
        if self._depth > limits.DEEPEST_NESTING:
            raise limits.too_deep(self.parser.CurrentLineNumber)

    def _hear(self, text: str) -> None:
        self._text = (self._text + text.lstrip("\n"))[:2000]

    def _leave(self, tag: str) -> None:
        name, point, self._depth = tag.rpartition(":")[2], self._point, self._depth - 1
        if name in ("time", "name", "hdop"):
            point.setdefault(name, self._text.strip())
        elif name in ("trkpt", "wpt"):
            try:
                position = float(point["lat"]), float(point["lon"])
                if name == "trkpt":
                    accuracy = METRES_PER_HDOP * float(point.get("hdop") or nan)
                    self.readings.add_fix(instant(point["time"], self._zone), *position, accuracy, stint=self._segment)
                elif point.get("name"):
                    self.readings.names[position] = point["name"]
            except (KeyError, ValueError):
                self.readings.unreadable += 1

    def _refuse_entity(self, *_: object) -> None:
        raise InputError("it declares XML entities, which GPX has no use for.")


def read_owntracks(text: TextFile, head: str) -> Readings:
    """The Recorder's lines, or the same records as JSON. Nothing about Wi-Fi is kept."""
    readings, devices = Readings("OwnTracks", goes_on=True, reach=SIGNIFICANT_MOVE), dict[object, int]()
    listed = re.match(r'\s*(\[|\{[^{\[]*"(data|locations)"\s*:\s*\[)', head)
    for record in (
        items(text, f"{listed[2]}.item" if listed[2] else "item") if listed else filter(str.strip, text.lines())
    ):
        try:
            said: Any = record if listed else json.loads(record[record.index("{") :])
            if said.get("_type") == "location":
                time, position = instant(said["tst"]), (float(said["lat"]), float(said["lon"]))
                device = devices.setdefault(said.get("tid"), len(devices))
                readings.add_fix(time, *position, float(said.get("acc") or nan), device)
                if said.get("inregions"):
                    readings.names[round(position[0], 4), round(position[1], 4)] = str(said["inregions"][0])
                if said.get("batt") is not None:
                    readings.battery.append((time, float(said["batt"])))
        except (KeyError, ValueError, TypeError, AttributeError, RecursionError):
            readings.unreadable += 1
    return readings
