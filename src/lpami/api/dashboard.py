"""Serves the dashboard, on loopback only."""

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
from lpami.core.errors import LpamiError
from lpami.core.ports import LOOPBACK, choose_port

USUAL_PORT = 8501
_OPTIONS = (
    f"--server.address={LOOPBACK}",
    f"--server.allowedHosts={LOOPBACK}",
    "--server.allowedHosts=localhost",
    "--server.headless=true",
    "--server.showEmailPrompt=false",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--client.showErrorLinks=false",
    "--client.toolbarMode=minimal",
    "--logger.hideWelcomeMessage=true",
    "--logger.level=warning",
    "--runner.magicEnabled=false",
    "--theme.light.primaryColor=#2563eb",
    "--theme.dark.primaryColor=#60a5fa",
)


@dataclass(frozen=True)
class Dashboard:
    url: str
    process: "subprocess.Popen[bytes]"


@contextmanager
def serve(log: Lifelog, port: int | None = None) -> Iterator[Dashboard]:
    """Serve `log` for as long as the block lasts. It is entered once the dashboard answers."""
    port = choose_port(port, USUAL_PORT)
    app = files("lpami") / "dashboard" / "app.py"
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "streamlit", "run", str(app), f"--server.port={port}", *_OPTIONS],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=os.environ | log.db.environment(),
    )
    try:
        while not _answers(port):
            if process.poll() is not None:
                raise LpamiError("The dashboard stopped while starting. Its own message is above.")
            time.sleep(0.05)
        yield Dashboard(f"http://{LOOPBACK}:{port}", process)
    finally:
        process.terminate()
        process.wait()


def _answers(port: int) -> bool:
    try:
        create_connection((LOOPBACK, port), timeout=1).close()
    except OSError:
        return False
    return True
