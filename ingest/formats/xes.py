"""XES event logs (IEEE 1849). An activity's `start` and the `complete` that follows it become one row."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lpami.ingest.formats.registry import Precedence, TableFormat
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Record, TextTable, table_of_records
from lpami.ingest.reading.times import instant, is_wall_clock
from lpami.ingest.reading.xml_tags import XmlReader
from lpami.model.errors import Message, NotALogError, Option

_NAME, _TIME, _STEP, _INSTANCE = "concept:name", "time:timestamp", "lifecycle:transition", "concept:instance"
_ENDINGS = ("complete", "ate_abort", "pi_abort")


class _Element(NamedTuple):
    line: int
    attributes: dict[str, str]


def _read(file: SourceFile) -> TextTable:
    by_trace = Option("person_column", "trace")
    note = Message("Each start and its complete are one row. If a trace is one person, say so with ", by_trace, ".")
    records = (record for trace, events in _Xes().traces(file.text) for record in _paired(trace, events))
    table = table_of_records("XES", records, [*file.text.assumed, note])
    table.kind = "activity"
    return table


class _Xes(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self._trace: dict[str, str] = {}
        self._events: list[_Element] = []
        self._finished: list[tuple[dict[str, str], list[_Element]]] = []

    def traces(self, text: TextFile) -> Iterator[tuple[dict[str, str], list[_Element]]]:
        """The attributes and the events of each. Events outside any trace are given one with no attributes."""
        for _ in self.read_in_pieces(text):
            yield from self._finished
            self._finished.clear()

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag, parent = tag.lower(), self.open_tags[-1].lower() if self.open_tags else None
        if parent is None and tag != "log":
            raise NotALogError(f"it is XML, but not an XES log: it begins with <{tag[:40]}>.")
        if tag == "trace":
            self._finish_trace()
        elif tag == "event":
            self._events.append(_Element(self.line, {}))
        elif parent in ("event", "trace") and "key" in attributes and "value" in attributes:
            owner = self._trace if parent == "trace" else self._events[-1].attributes
            owner[attributes["key"].strip()] = attributes["value"]

    def leave(self, tag: str, text: str) -> None:
        if tag.lower() in ("trace", "log"):
            self._finish_trace()

    def _finish_trace(self) -> None:
        self._finished.append((self._trace, self._events))
        self._trace, self._events = {}, []


def _paired(trace: dict[str, str], events: list[_Element]) -> Iterator[Record]:
    """A `complete` ends the latest open `start` of its activity, so a missing one harms no other.

    Either one alone is an event with no end.
    """
    of_trace = {"trace" if key == _NAME else f"trace {key}": value for key, value in trace.items()}
    started: dict[tuple[str, str | None], list[dict[str, str | None]]] = defaultdict(list)
    records: list[Record] = []
    for line, attributes in _in_time_order(events):
        step = attributes.pop(_STEP, "complete").strip().lower()
        label, time = attributes.pop(_NAME, None), attributes.pop(_TIME, None)
        waiting = started[" ".join((label or "").casefold().split()), attributes.get(_INSTANCE)]
        if step in _ENDINGS and waiting:
            fields = waiting.pop(-2 if waiting[1:] and waiting[-1][_TIME] == time else -1)  # back to back
            fields |= attributes | fields | {"lifecycle:complete": time}
            continue
        fields = {_NAME: label, _TIME: time, **of_trace, **attributes}
        if step == "start":
            waiting.append(fields)
        is_event = step in ("start", "complete", "unknown", "")
        records.append((line, None if is_event else "a lifecycle step other than start or complete", None, fields))
    return iter(records)


def _in_time_order(events: list[_Element]) -> list[_Element]:
    """Spark judges the times. Where they cannot all be compared here, the file's order stands."""
    with suppress(ValueError, KeyError):
        if len({is_wall_clock(event.attributes[_TIME]) for event in events}) == 1:
            return sorted(events, key=lambda event: instant(event.attributes[_TIME]))
    return events


XES = TableFormat(
    name="XES",
    endings=("xes",),
    precedence=Precedence.SYNTAX,
    fits=lambda file: re.match(r"\s*<(\?xml|!|[\w:]+\s+[\w:.]+=|log>)", file.opening),
    read=_read,
)
