"""The errors that LPaMI raises on purpose. Each message names the cause and the remedy."""


class LpamiError(Exception):
    """The root of all of LPaMI's errors."""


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
