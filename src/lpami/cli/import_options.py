"""Makes the options of `lpami import` from their declarations, and lists the formats in its help."""

from collections.abc import Callable
from typing import Any

import click

from lpami.api.importable import Declaration, declarations, endings_of, every_format
from lpami.cli.flags import flag_of
from lpami.cli.options import PATH, Command, repeatable


class ImportCommand(click.Command):
    """Its help ends with the formats."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for each in every_format():
            endings = " ".join(f".{ending}" for ending in endings_of(each))
            rows.append(
                (each.name, f"{endings} ({', '.join(map(flag_of, each.options))})" if each.options else endings)
            )
        with formatter.section("Formats, with their usual endings and their own options"):
            formatter.write_dl(rows)


def import_options(command: Command) -> Command:
    """Add every declared option to a command, which receives each as a keyword."""
    for declared in reversed(declarations()):
        command = import_option(declared.name)(command)
    return command


def import_option(name: str) -> Callable[[Command], Command]:
    """The decorator for one declared option, which other commands share."""
    declared = next(each for each in declarations() if each.name == name)
    if declared.type == "texts":
        return repeatable(flag_of(name), metavar=declared.metavar, help=declared.help)
    return click.option(flag_of(name), help=declared.help, **_details(declared))


def _details(declared: Declaration) -> dict[str, Any]:
    if declared.type == "flag":
        return {"is_flag": True}
    if declared.choices:
        return {"type": click.Choice(list(declared.choices))}
    return {"type": {"number": float, "path": PATH}.get(declared.type, str), "metavar": declared.metavar}
