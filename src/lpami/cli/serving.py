"""`lpami dashboard` and `lpami demo`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

import lpami
from lpami.cli.terminal import AsJson, note, opened_log, print_json, say, shown_progress
from lpami.core.ports import choose_port

Port = Annotated[int | None, Option(min=1, max=65535, help="By default 8501, or any free port if that is taken.")]
Browser = Annotated[bool, Option(help="Open it in a browser.")]


def dashboard(port: Port = None, browser: Browser = True, as_json: AsJson = False) -> None:
    """Open the dashboard, which only this machine can reach.

    Example: lpami dashboard --port 8600
    """
    choose_port(port, None)  # fail before anything is started
    with opened_log() as log:
        log.contents()  # a problem with the database is best told here
    _serve(log, port, browser, as_json)


def demo(
    folder: Annotated[Path | None, Option(help="Keep the demo's data here.")] = None,
    port: Port = None,
    browser: Browser = True,
    as_json: AsJson = False,
) -> None:
    """Load a synthetic year into a data folder of its own, and open the dashboard on it.

    Example: lpami demo --no-browser
    """
    choose_port(port, None)
    with shown_progress() as progress:
        log = lpami.open_demo(folder, progress=progress)
    note(f"The synthetic year is in {log.path}. Set LPAMI_HOME to that to try other commands on it.")
    try:
        _serve(log, port, browser, as_json)
    finally:
        note("Stopping the demo's Neo4j…")
        log.db.stop()


def _serve(log: "lpami.Lifelog", port: int | None, browser: bool, as_json: bool) -> None:
    import webbrowser

    from lpami.api.dashboard import serve

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serve(log, port) as served:
        if as_json:
            print_json({"url": served.url, "folder": str(log.path)})
        else:
            say(f"The dashboard is at {served.url}. Press Ctrl-C to stop it.")
        sys.stdout.flush()
        # With no desktop, webbrowser would take over the terminal with a text browser.
        if browser and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()):
            webbrowser.open(served.url)
        if served.process.wait():
            raise lpami.LpamiError("The dashboard stopped unexpectedly. Start it again.")
