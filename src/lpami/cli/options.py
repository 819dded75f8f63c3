"""Options and types that several commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
from click import option

from lpami.model.errors import InputError
from lpami.model.limits import Limits

Command = Callable[..., None]

PATH = click.Path(readable=False, path_type=Path)  # the library checks it, and words the error
PORT = click.IntRange(1, 65535)

json_option = option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
csv_option = option("--csv", "as_csv", is_flag=True, help="Print only CSV on standard output.")
master_option = option("--master", metavar="URL", help="Run Spark on this cluster, as in spark://host:7077.")
parameters_option = option(
    "--param",
    "-p",
    "parameters",
    metavar="NAME=VALUE",
    multiple=True,
    help="A parameter. Repeat a name to give a list.",
)


def parameters_given(pairs: tuple[str, ...]) -> dict[str, Any]:
    """From `NAME=VALUE` pairs to a query's parameters. A name that is repeated gives a list."""
    from lpami.api.arguments import Typed

    given: dict[str, list[Typed]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{pair!r} is not of the form NAME=VALUE.", param_hint="--param")
        given.setdefault(name.strip().removeprefix("$"), []).append(Typed(value))
    return {name: values if values[1:] else values[0] for name, values in given.items()}


def query_text(given: str | Path | None) -> str:
    """The text of a query, from Cypher itself, a file of it, or with `-` or nothing, standard input."""
    from lpami.runtime.text_files import decode_text

    if isinstance(given, str) and given != "-" and not given.endswith(".cypher"):
        return given
    if given is None and sys.stdin.isatty():
        raise InputError("Give a query: as text, with --file, or on standard input.")
    from_input = given is None or str(given) == "-"
    if not (from_input or Path(str(given)).exists()):
        raise InputError(f"There is no file {given}. Check its name and folder.")
    try:
        return decode_text(sys.stdin.buffer.read() if from_input else Path(str(given)).read_bytes())[0]
    except InputError as error:
        raise InputError("Cannot read the query: ", error) from error


def choice(literal: Any) -> "click.Choice[str]":
    """The type of an option that takes one of a Literal's values."""
    return click.Choice(get_args(literal))


def repeatable(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    """An option that may be given several times. Its value is None if it is not given."""
    return option(
        *names,
        metavar=metavar,
        multiple=True,
        help=f"{help} Repeatable.",
        callback=lambda _, __, values: values or None,
    )


def limit_option(default: int) -> Callable[[Command], Command]:
    return _limit("--limit", default, int, "N", "List at most this many.")


def _limit(name: str, default: float, kind: type, metavar: str, help: str) -> Callable[[Command], Command]:
    return option(name, default=default, type=kind, metavar=metavar, help=help, show_default=True)


max_patterns_option = _limit("--max-patterns", Limits.patterns, int, "N", "Give up past this many patterns.")
max_seconds_option = _limit("--max-seconds", Limits.seconds, float, "S", "Give up a search after this long.")
max_memory_option = _limit("--max-memory", Limits.megabytes, int, "MB", "Give up a search past this size.")
