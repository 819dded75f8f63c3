"""Runs and times `lpami` as a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def lpami(*arguments: object) -> tuple[str, float]:
    """Its output, and the seconds it took."""
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("lpami")), *map(str, arguments)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return output, time.perf_counter() - started


@contextmanager
def scratch_data_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LPAMI_HOME=folder, NEO4J_URI="")
        try:
            yield
        finally:
            lpami("db", "stop")
