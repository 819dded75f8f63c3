"""Serves the dashboard, on loopback unless it has a password."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from socket import create_connection

from lpami.api.lifelog import Lifelog
from lpami.core.errors import InputError, LpamiError
from lpami.core.ports import LOOPBACK, choose_port
from lpami.core.settings import dashboard_password

USUAL_PORT = 8501
_FOLDER = files("lpami") / "dashboard"
_OPTIONS = (
    "--server.headless=true",
    "--server.showEmailPrompt=false",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--client.showErrorLinks=false",
    "--client.toolbarMode=minimal",
    "--logger.hideWelcomeMessage=true",
    "--logger.level=warning",
    "--logger.enableRich=false",  # which would print errors on standard output
    "--runner.magicEnabled=false",
    "--server.enableStaticServing=true",
    "--server.enableAgentApi=false",
    "--server.baseUrlPath=",
    "--client.disableDataExport=true",  # its CSV would let a label be a formula
    "--client.showErrorDetails=none",
    f"--theme.base={_FOLDER / 'theme.toml'}",
)


@dataclass(frozen=True)
class Dashboard:
    url: str
    process: "subprocess.Popen[bytes]"


@contextmanager
def serve(log: Lifelog, port: int | None = None, host: str = LOOPBACK) -> Iterator[Dashboard]:
    """Serve `log` for as long as the block lasts. It is entered once the dashboard answers."""
    where = listening_options(host)
    port = choose_port(port, USUAL_PORT)
    app = _FOLDER / "server.py"
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "streamlit", "run", str(app), f"--server.port={port}", *where, *_OPTIONS],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=os.environ | log.db.environment(),
    )
    host = LOOPBACK if host == "0.0.0.0" else host
    try:
        while not _answers(host, port):
            if process.poll() is not None:
                raise LpamiError("The dashboard stopped while starting. Its own message is above.")
            time.sleep(0.05)
        yield Dashboard(f"http://{host}:{port}", process)
    finally:
        process.terminate()
        process.wait()


def listening_options(host: str) -> list[str]:
    if host in (LOOPBACK, "localhost"):  # other names would let a web page reach it by rebinding its own
        return [f"--server.address={LOOPBACK}", f"--server.allowedHosts={LOOPBACK}", "--server.allowedHosts=localhost"]
    if len(dashboard_password()) < 8:
        raise InputError(
            f"Other machines could reach the dashboard at {host}, so it needs a login. "
            "Set LPAMI_DASHBOARD_PASSWORD to a password of at least 8 characters."
        )
    return [f"--server.address={host}"]


def _answers(host: str, port: int) -> bool:
    try:
        create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
