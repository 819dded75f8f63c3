"""`lpami query` and `lpami db`."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from click import argument, command, group, option

from lpami.cli.options import PORT, json_option, master_option
from lpami.cli.terminal import opened_log, print_json, print_table, say

if TYPE_CHECKING:
    from lpami.api.database import DatabaseStatus


@command()
@argument("cypher")
@json_option
def query(cypher: str, as_json: bool) -> None:
    """Run a Cypher query that reads the graph.

    Example: lpami query 'MATCH (o:OOI) RETURN o.label, o.visits ORDER BY o.visits DESC LIMIT 5'
    """
    with opened_log() as log:
        rows = log.db.query(cypher)
    if as_json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say("No rows.")


@group()
def db() -> None:
    """Start, stop, check or rebuild Neo4j."""


@db.command()
@option("--port", type=PORT, help="By default the last one, or any free one.")
@json_option
def start(port: int | None, as_json: bool) -> None:
    """Start Neo4j. Commands that need it do this themselves.

    Example: lpami db start --port 7687
    """
    with opened_log() as log:
        state = log.db.start(port)
    _print_status(state, as_json)


@db.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop Neo4j. The data stays.

    Example: lpami db stop
    """
    with opened_log() as log:
        stopped = log.db.stop()
    if as_json:
        print_json({"running": False, "stopped": stopped})
    else:
        say("Neo4j has stopped." if stopped else "Neo4j is not running.")


@db.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether Neo4j is running, and where. Starts nothing.

    Example: lpami db status --json
    """
    with opened_log() as log:
        state = log.db.status()
    _print_status(state, as_json)


@db.command()
@master_option
@json_option
def rebuild(master: str | None, as_json: bool) -> None:
    """Make the graph anew from the data folder's Parquet files.

    Example: lpami db rebuild
    """
    with opened_log(master) as log:
        state = log.db.rebuild()
    if not as_json:
        say("The graph is rebuilt.")
    _print_status(state, as_json)


def _print_status(state: "DatabaseStatus", as_json: bool) -> None:
    if as_json:
        print_json(asdict(state))
        return
    if state.running:
        owner = f"process {state.pid}" if state.managed else "chosen by NEO4J_URI"
        say(f"Neo4j {state.version} is running at {state.uri} ({owner}).")
        if not state.up_to_date:
            say("The graph is behind the data folder; the next command that reads it brings it up to date.")
    else:
        say("Neo4j is not running. It starts when a command needs it.")
    say(f"Data folder: {state.folder}")
