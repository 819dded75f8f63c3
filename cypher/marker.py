"""The marker node, which binds a database to one data folder and says which revision is complete."""

from typing import NamedTuple

from lpami.core.errors import DatabaseError
from lpami.cypher.client import Client

# Raise it when the graph's layout changes: every graph is then rewritten from its store.
GRAPH_VERSION = 1


class Marker(NamedTuple):
    folder: str
    revision: str | None  # None while a sync is under way
    syncs: int  # how many have begun, so that a reader notices one that came and went

    def holds(self, revision: str) -> bool:
        return self.revision == _versioned(revision)


def read_marker(client: Client, folder_id: str) -> Marker | None:
    """The marker, or None for a database that is free to bind. Any other database is refused."""
    [row] = client.read("upkeep/read_marker")
    remedy = "Give each data folder an empty database of its own, or unset NEO4J_URI to let LPaMI run one."
    if row["folder"] is None:
        if row["labels_in_use"]:
            raise DatabaseError(
                f"The database at {client.connection.uri} already has nodes labelled "
                f"{', '.join(row['labels_in_use'])}, which LPaMI needs for itself. {remedy}"
            )
        return None
    if row["folder"] != folder_id:
        raise DatabaseError(f"The database at {client.connection.uri} belongs to another data folder. {remedy}")
    return Marker(row["folder"], row["revision"], row["syncs"])


def begin_sync(client: Client, folder_id: str) -> int:
    """Mark the graph as incomplete, binding the database first if it is free. Return the sync's number."""
    if read_marker(client, folder_id) is None:
        client.write("upkeep/schema")
    client.write("upkeep/begin_sync", folder=folder_id)
    marker = read_marker(client, folder_id)  # another folder may have bound it in the same moment
    return marker.syncs if marker else 0


def finish_sync(client: Client, revision: str) -> None:
    client.write("upkeep/finish_sync", revision=_versioned(revision))


def _versioned(revision: str) -> str:
    return f"{GRAPH_VERSION}/{revision}"
