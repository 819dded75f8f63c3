"""The errors that LPaMI raises on purpose. Each message names the cause and the remedy."""

from collections.abc import Callable
from typing import NamedTuple


class Option(NamedTuple):
    """An option that would mend an error, by its name in Python, with a value to give it if one is known."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


class LpamiError(Exception):
    """The root of all of LPaMI's errors. Its message is made of parts: text, options and other errors.

    Each interface names an option in its own way, and `str` gives Python's.

    >>> error = InputError("01/02/2024 is ambiguous. Give ", Option("date_order", "dmy"), ".")
    >>> str(error)
    "01/02/2024 is ambiguous. Give `date_order='dmy'`."
    >>> error.worded(lambda option: option.name.upper())
    '01/02/2024 is ambiguous. Give DATE_ORDER.'
    """

    def __init__(self, *parts: "str | Option | LpamiError") -> None:
        super().__init__(*(each for part in parts for each in (part.args if isinstance(part, LpamiError) else [part])))

    def __str__(self) -> str:
        return self.worded(str)

    @property
    def options(self) -> list[Option]:
        """Those that the message names."""
        return [part for part in self.args if isinstance(part, Option)]

    def worded(self, name: Callable[[Option], str]) -> str:
        """The message, with each option as `name` writes it."""
        return "".join(name(part) if isinstance(part, Option) else part for part in self.args)


class InputError(LpamiError):
    """A file, option or query cannot be used as given."""


class NotALogError(InputError):
    """A file holds something other than events."""


class EncodingError(InputError):
    """A file's bytes are not text, or there is no telling which text."""


class DamageError(LpamiError):
    """A source's stored files are missing, or are not as they were written."""


class DatabaseError(LpamiError):
    """Neo4j cannot be started, reached or used."""


class BrokenDatabaseError(DatabaseError):
    """Neo4j has failed inside. After a full disk it stays so until it is restarted, and after damage until rebuilt."""


class LimitError(LpamiError):
    """A search or a query reached a limit, so its result would be incomplete."""


class RunawayQueryError(LimitError):
    """A query went on past its time limit, and the server cannot stop it."""
