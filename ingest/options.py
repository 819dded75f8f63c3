"""What the user says about a source, overriding what would be inferred."""

import shlex
import unicodedata
import zoneinfo
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from lpami.model.errors import InputError
from lpami.model.events import KINDS, Kind
from lpami.model.selection import one_of
from lpami.model.wording import did_you_mean

DateOrder = Literal["dmy", "mdy", "ymd"]

# Options that answer one question in two ways.
_RIVALS = ({"person", "person_column"}, {"label_column", "text_column"})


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
    keep_column: list[str] | None = None  # to be stored although they are prose
    encoding: str | None = None  # of text that is not Unicode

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
        try:
            b"a".decode(self.encoding or "utf-8", "ignore")
        except (LookupError, UnicodeError):
            raise InputError(f"{self.encoding!r} is not the name of an encoding, such as cp1251.") from None
        if self.kind is not None:
            one_of(self.kind, KINDS, "kind")
        if self.date_order is not None:
            one_of(self.date_order, get_args(DateOrder), "date order")
        if self.timezone is not None and self.timezone not in (zones := zoneinfo.available_timezones()):
            raise InputError(
                f"{self.timezone!r} is not a time zone name such as Europe/Paris. " + did_you_mean(self.timezone, zones)
            )

    def stated(self) -> dict[str, Any]:
        """Those that have a value, as the ledger keeps them."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def over(self, earlier: Mapping[str, Any]) -> "ImportOptions":
        """These, and those of the earlier options that they do not overrule."""
        stated = self.stated()
        overruled = {name for rivals in _RIVALS if rivals & stated.keys() for name in rivals}
        return ImportOptions(**{name: value for name, value in earlier.items() if name not in overruled} | stated)


def as_flags(options: Mapping[str, Any]) -> str:
    """As they are typed on the command line."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    flags = ((f"--{name.replace('_', '-')}", str(value)) for name in lists for value in lists[name])
    return " ".join(shlex.join(flag) for flag in flags if flag[0] != "--model-hash")
