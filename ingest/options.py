"""What the user says about a source, overriding what would be inferred."""

import zoneinfo
from dataclasses import dataclass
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

    def __post_init__(self) -> None:
        if self.person is not None and self.person_column is not None:
            raise InputError("--person and --person-column both say whose the events are. Give only one.")
        if self.person is not None and not self.person.strip():
            raise InputError("--person is empty. Give a name, or leave the option out.")
        if self.kind is not None:
            one_of(self.kind, KINDS, "kind")
        if self.date_order is not None:
            one_of(self.date_order, get_args(DateOrder), "date order")
        if self.timezone is not None and self.timezone not in (zones := zoneinfo.available_timezones()):
            raise InputError(
                f"{self.timezone!r} is not a time zone name such as Europe/Paris. " + did_you_mean(self.timezone, zones)
            )
