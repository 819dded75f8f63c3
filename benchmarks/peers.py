"""The C++ miners, on all cores. They come from `pip install --no-deps fast-gspan submine`."""

import re
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from lpami.runtime.machine import cores


class Run(NamedTuple):
    patterns: int
    search_seconds: float  # without reading the file or writing the result
    process_seconds: float = 0
    megabytes: float = 0


def timed_process(*command: object) -> tuple[str, float, float]:
    """Its output, seconds and peak megabytes. GNU time measures memory, which a fork of this process would inflate."""
    started = time.perf_counter()
    result = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True, check=True
    )
    return result.stdout + result.stderr, time.perf_counter() - started, int(result.stderr.split()[-1]) / 1024


def gbolt(path: Path, support: int, graphs: int) -> Run:
    program = Path(find_spec("fast_gspan").origin).parent / "vendor/gbolt/build/gbolt"
    program.chmod(0o755)
    with tempfile.TemporaryDirectory() as folder:
        log, *process = timed_process(program, "-i", path, "-s", (support + 0.5) / graphs, "-d", "-o", f"{folder}/out")
        patterns = sum(part.read_bytes().count(b"t # ") for part in Path(folder).iterdir())
    return Run(patterns, float(re.search(r"execute time: ([\d.]+)", log)[1]), *process)


def sopagrami(path: Path, support: int, directed: bool) -> Run:
    from submine.algorithms.sopagrami_cpp import run_on_lg_file

    def run(tau: int) -> tuple[int, float]:
        started = time.perf_counter()
        options = {"max_edges": 100, "directed": directed, "num_threads": cores(), "compute_full_support": False}
        return len(run_on_lg_file(str(path), tau=tau, **options)), time.perf_counter() - started

    (patterns, seconds), (_, reading) = run(support), run(10**9)
    return Run(patterns, seconds - reading)
