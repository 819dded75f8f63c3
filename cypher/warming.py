"""Has a server plan the statements that users will wait for. Planning one takes far longer than running it does."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

from lpami.cypher.client import Client
from lpami.cypher.library import parameters_in, procedure
from lpami.cypher.views import read_view
from lpami.model.selection import Selection

_OF_EDITS = ("write_chunks", "tally", "delete_chunks", "split_chunks", "unlink_chunks", "find_starts", "read_pieces")
# A plan is kept for the types of its parameters, so these have the types that a sync's have.
_EXAMPLES = {"sync": 0, "beginning": 0, "keys": [0], "items": [[]], "changes": [[]], "events": [{}]}


def warm_up(client: Client) -> None:
    """Reads an empty view. Meanwhile LPaMI's own server plans the steps of an edit."""
    with ThreadPoolExecutor(1) as thread:
        planned = thread.map(lambda name: _plan(client, name), _OF_EDITS if client.managed else ())
        client.read("lookup/catalogue")
        read_view(client, Selection("scene", since=date.max), "merged")
        list(planned)


def _plan(client: Client, name: str) -> None:
    text = procedure(f"upkeep/{name}")
    with client.session(write=True) as session:
        session.run(f"EXPLAIN {text}", {each: _EXAMPLES[each] for each in parameters_in(text)}).consume()
