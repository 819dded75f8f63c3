"""The errors that LPaMI raises on purpose. Each message names the cause and the remedy."""


class LpamiError(Exception):
    """The root of all of LPaMI's errors."""


class InputError(LpamiError):
    """A file, option or query cannot be used as given."""


class DatabaseError(LpamiError):
    """Neo4j cannot be started, reached or used."""


class LimitError(LpamiError):
    """A search reached its pattern, memory or time limit, so its result would be incomplete."""
