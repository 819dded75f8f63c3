"""The errors that LPaMI raises on purpose. Each message names the cause and the remedy."""


class LpamiError(Exception):
    """The root of all of LPaMI's errors."""


class InputError(LpamiError):
    """A file, option or query cannot be used as given."""


class NotALogError(InputError):
    """A file holds something other than events. Among a folder's files, it is passed over."""


class DatabaseError(LpamiError):
    """Neo4j cannot be started, reached or used."""


class BrokenDatabaseError(DatabaseError):
    """Neo4j answers, but has failed inside. After a full disk it stays so until it is restarted."""


class LimitError(LpamiError):
    """A search or a query reached a limit, so its result would be incomplete."""


class RunawayQueryError(LimitError):
    """A query went on past its time limit, and the server cannot stop it."""
