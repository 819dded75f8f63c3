"""XES event logs (IEEE 1849). An activity's `start` and the `complete` that follows it become one row."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from xml.parsers import expat

from lpami.ingest.reading import limits
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Record, TextTable, table_of_records
from lpami.model.errors import InputError, NotALogError

_NAME, _TIME, _STEP, _INSTANCE = "concept:name", "time:timestamp", "lifecycle:transition", "concept:instance"
_ENDINGS = ("complete", "ate_abort", "pi_abort")
_PIECE = 1 << 16


class _Element(NamedTuple):
    line: int
    attributes: dict[str, str]


def read_xes(text: TextFile) -> TextTable:
    note = "Each start and its complete are one row. If a trace is one person, say so with --person-column trace."
    records = (record for trace, events in _Parser().traces(text) for record in _paired(trace, events))
    table = table_of_records("XES", records, [*text.assumed, note])
    table.kind = "activity"
    return table


class _Parser:
    def __init__(self) -> None:
        self._expat = expat.ParserCreate("utf-8")
        self._expat.StartElementHandler = self._enter
        self._expat.EndElementHandler = self._leave
        self._expat.EntityDeclHandler = self._refuse_entity
        self._open: list[str] = []
        self._trace: dict[str, str] = {}
        self._events: list[_Element] = []
        self._finished: list[tuple[dict[str, str], list[_Element]]] = []
        self._since_tag = 0

    def traces(self, text: TextFile) -> Iterator[tuple[dict[str, str], list[_Element]]]:
        """The attributes and the events of each. Events outside any trace are given one with no attributes."""
        try:
            for number, piece in enumerate(text.pieces(_PIECE)):
                self._since_tag += len(piece)
                self._expat.Parse(piece if number else piece.lstrip())
                if self._since_tag > limits.LONGEST_LINE:
                    raise limits.too_long(self._expat.CurrentLineNumber)
                yield from self._finished
                self._finished.clear()
            self._expat.Parse("", True)
        except expat.ExpatError as error:
            raise InputError(f"it is not valid XML, or is cut short ({error}).") from error
        yield from self._finished

    def _enter(self, tag: str, given: dict[str, str]) -> None:
        tag, parent = tag.rpartition(":")[2].lower(), self._open[-1] if self._open else None
        self._open.append(tag)
        self._since_tag = 0
        if len(self._open) > limits.DEEPEST_NESTING:
            raise limits.too_deep(self._expat.CurrentLineNumber)
        if parent is None and tag != "log":
            raise NotALogError(f"it is XML, but not an XES log: it begins with <{tag[:40]}>.")
        if tag == "trace":
            self._finish_trace()
        elif tag == "event":
            self._events.append(_Element(self._expat.CurrentLineNumber, {}))
        elif parent in ("event", "trace") and "key" in given and "value" in given:
            owner = self._trace if parent == "trace" else self._events[-1].attributes
            owner[given["key"].strip()] = given["value"]

    def _leave(self, _: str) -> None:
        if self._open.pop() in ("trace", "log"):
            self._finish_trace()

    def _finish_trace(self) -> None:
        self._finished.append((self._trace, self._events))
        self._trace, self._events = {}, []

    def _refuse_entity(self, *_: object) -> None:
        raise InputError("it declares XML entities, which XES does not use and which can unpack without limit.")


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
    with suppress(ValueError, KeyError, TypeError):
        return sorted(events, key=lambda event: datetime.fromisoformat(event.attributes[_TIME].strip()))
    return events
