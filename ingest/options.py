"""What the user says about a source, overriding what would be inferred."""

import unicodedata
import zoneinfo
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from lpami.core.errors import InputError
from lpami.core.events import KINDS, Kind
from lpami.core.selection import one_of
from lpami.core.wording import did_you_mean

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class ImportOptions:
    person_column: str | None = None
    time_column: str | None = None
    end_column: str | None = None
    label_column: str | None = None
    person: str | None = None  # every row is this person's
    person_prefix: str | None = None
    kind: Kind | None = None
    timezone: str | None = None
    date_order: DateOrder | None = None
    sheet: str | None = None
    text_column: str | None = None  # of notes or messages
    sender: str | None = None  # whose messages
    start: str | None = None  # of a recording whose times count from 0
    rate: float | None = None  # of one that has no times
    model: str | None = None  # of motion: a file, or a built-in one's name
    model_hash: str | None = None

    def __post_init__(self) -> None:
        for name in ("person", "person_prefix", "sender"):  # composed, as the names in a file are
            if typed := getattr(self, name):
                object.__setattr__(self, name, unicodedata.normalize("NFC", typed))
        if self.person is not None and self.person_column is not None:
            raise InputError("--person and --person-column both say whose the events are. Give only one.")
        if self.person is not None and not self.person.strip():
            raise InputError("--person is empty. Give a name, or leave the option out.")
        if self.rate is not None and not 0 < self.rate < 1e5:
            raise InputError("--rate is in readings a second, as in 50.")
        try:
            datetime.fromisoformat(self.start or "2000-01-01")
        except ValueError:
            raise InputError(f"--start {self.start!r} is not a time. Write it as 2024-03-09 18:30.") from None
        if self.kind is not None:
            one_of(self.kind, KINDS, "kind")
        if self.date_order is not None:
            one_of(self.date_order, get_args(DateOrder), "date order")
        if self.timezone is not None and self.timezone not in (zones := zoneinfo.available_timezones()):
            raise InputError(
                f"{self.timezone!r} is not a time zone name such as Europe/Paris. " + did_you_mean(self.timezone, zones)
            )
