"""The `lpami` command. Heavy libraries load inside the commands, so that help is instant."""

import gc
import sys
import warnings
from typing import Annotated

import typer

from lpami.cli import database, importing, mining, photos, recognising, serving, viewing
from lpami.cli.terminal import plain
from lpami.core.errors import LpamiError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("import")(importing.import_)
app.command()(importing.rejected)
app.command()(photos.photos)
app.command()(photos.relabel)
app.command()(recognising.recognize)
app.command()(recognising.train)
app.command()(recognising.evaluate)
app.command()(mining.mine)
app.command()(viewing.view)
app.command()(database.query)
app.command()(serving.dashboard)
app.command()(serving.demo)
app.add_typer(database.app, name="db")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("lpami"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Turn photos and life logs into a graph and find the routines in it.

    LPAMI_HOME chooses the data folder. NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD choose an existing
    Neo4j in place of the one that LPaMI runs.
    """


def main() -> None:
    gc.set_threshold(200_000)  # commands build many objects and few cycles
    warnings.filterwarnings("ignore", module="PIL")  # about odd metadata, which is passed over
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="lpami")
    except (LpamiError, OSError) as error:
        lines = str(error).splitlines()
        print("Error:", "\n".join(map(plain, lines)), file=sys.stderr)
        sys.exit(1)
