"""Options and types that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
from click import option

from lpami.core.errors import InputError
from lpami.core.limits import Limits

Command = Callable[..., None]

PATH = click.Path(readable=False, path_type=Path)  # the library checks it, and words the error
PORT = click.IntRange(1, 65535)

json_option = option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
master_option = option("--master", metavar="URL", help="Run Spark on this cluster, as in spark://host:7077.")


def choice(literal: Any) -> "click.Choice[str]":
    return click.Choice(get_args(literal))


def repeatable(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    """Its value is None if it is not given."""
    return option(
        *names,
        metavar=metavar,
        multiple=True,
        help=f"{help} Repeatable.",
        callback=lambda _, __, values: values or None,
    )


def require_writable(path: Path) -> None:
    """So that a slip in an output's name shows before the work is done."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: give the name of a file in a folder that exists.")


def limit_option(default: int) -> Callable[[Command], Command]:
    return _limit("--limit", default, int, "N", "List at most this many.")


def _limit(name: str, default: float, kind: type, metavar: str, help: str) -> Callable[[Command], Command]:
    return option(name, default=default, type=kind, metavar=metavar, help=help, show_default=True)


max_patterns_option = _limit("--max-patterns", Limits.patterns, int, "N", "Give up past this many patterns.")
max_seconds_option = _limit("--max-seconds", Limits.seconds, float, "S", "Give up a search after this long.")
max_memory_option = _limit("--max-memory", Limits.megabytes, int, "MB", "Give up a search past this size.")
