"""`lpami db`."""

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING

from click import group, option

from lpami.cli.options import PORT, json_option, master_option
from lpami.cli.terminal import opened_log, print_json, say

if TYPE_CHECKING:
    from lpami.api.database import DatabaseStatus


@group()
def db() -> None:
    """Start, stop, check, rebuild or connect to Neo4j."""


@db.command()
@option("--port", type=PORT, help="By default the last one, or any free one.")
@option("--browser", is_flag=True, help="Also serve Neo4j Browser, on loopback.")
@json_option
def start(port: int | None, browser: bool, as_json: bool) -> None:
    """Start Neo4j. Commands that need it do this themselves.

    Example: lpami db start --port 7687
    """
    with opened_log() as log:
        state = log.db.start(port, browser=browser)
        address = log.db.info().browser if browser else None
    _print_status(state, as_json)
    if address and not as_json:
        say(f"Neo4j Browser is at {address}. `lpami db info` gives the password.")


@db.command()
@json_option
def info(as_json: bool) -> None:
    """Print what Neo4j Browser, cypher-shell and drivers need to connect, with the password. Starts Neo4j.

    Example: lpami db info --json
    """
    with opened_log() as log:
        found, managed = log.db.info(), log.db.external_uri is None
    if as_json:
        print_json(asdict(found))
        return
    elsewhere = "run `lpami db start --browser`, or connect from Neo4j Desktop" if managed else "as that server has it"
    lines = {
        "URL": found.uri,
        "User": found.username,
        "Password": found.password if managed else "that in NEO4J_PASSWORD",
        "Database": found.database,
        "cypher-shell": shlex.join(
            ["cypher-shell", "-a", found.uri, "-u", found.username, "-d", found.database, "--access-mode", "read"]
        ),
        "Neo4j Browser": found.browser or elsewhere,
    }
    for name, value in lines.items():
        say(f"{name:<15}{value}")
    say("The graph is derived from the data folder. If a client changes it, `lpami db rebuild` puts it right.")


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
