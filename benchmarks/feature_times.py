"""Times each feature once as a whole process, and once in a Python process that has the log open."""

import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import lpami
from benchmarks.commands import scratch_data_folder

Features = dict[str, Callable[[lpami.Lifelog], object] | None]  # by command line
# A small parent, since a child's peak starts at its parent's size. A child that is still running is not counted.
_MEASURED = """import resource, subprocess, sys
failed = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(failed)"""


def time_features(features: Features, write_inputs: Callable[[], object]) -> None:
    """Memory is the command's own peak, without Neo4j and Spark."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), scratch_data_folder(), lpami.open() as log:
        write_inputs()
        for line, feature in features.items():
            print(f"  {line:56}{as_command(line)} {in_python(feature, log)}", flush=True)


def as_command(line: str) -> str:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("lpami")), *shlex.split(line)]
    measured = [sys.executable, "-S", "-c", _MEASURED, *command]
    finished = subprocess.run(measured, capture_output=True, text=True, check=False)
    if finished.returncode:
        return f"failed: {finished.stderr.splitlines()[-1]}"
    return f"{time.perf_counter() - started:7.2f} s {int(finished.stdout) >> 10:5} MB"


def in_python(feature: Callable[[lpami.Lifelog], object] | None, log: lpami.Lifelog) -> str:
    if feature is None:
        return ""
    started = time.perf_counter()
    feature(log)
    return f"{time.perf_counter() - started:7.2f} s"
