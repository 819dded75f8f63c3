"""Time every feature on logs of several sizes: python -m benchmarks.tour [EVENTS:PEOPLE]...

Each runs once as a whole process, and once in a Python process that has the log open.
Memory is the command's own peak, without Neo4j and Spark.
"""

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
from benchmarks.two_years import write_lives

SIZES = ("1000:1", "100000:10", "1000000:100")
PLACES = "--kind place"
# A small parent, since a child's peak starts at its parent's size. A child that is still running is not counted.
_MEASURED = """import resource, subprocess, sys
failed = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(failed)"""
FEATURES: dict[str, Callable[[lpami.Lifelog], object] | None] = {
    "import lives --timezone UTC": None,
    "import lives --timezone UTC --json": lambda log: log.imports.add("lives", timezone="UTC"),
    "imports": lambda log: log.imports.all(),
    f"routines {PLACES}": lambda log: log.view(kind="place").routines(),
    f"changes {PLACES}": lambda log: log.view(kind="place").changes(),
    f"compare {PLACES}": lambda log: log.view(kind="place").compare(),
    f"unusual {PLACES}": lambda log: log.view(kind="place").unusual(),
    f"suggest {PLACES} --person p0": lambda log: log.view(kind="place", people="p0").suggest(),
    f"search 'office -> gym' {PLACES}": lambda log: log.view(kind="place").search("office -> gym").to_dict(),
    f"story {PLACES} --html story.html": lambda log: log.view(kind="place").story(),
    f"mine {PLACES}": lambda log: log.view(kind="place").mine(),
    f"mine {PLACES} --algorithm single": lambda log: log.view(kind="place").mine(algorithm="single"),
    f"view {PLACES} --json": lambda log: log.view(kind="place").to_dicts(),
    f"view {PLACES} --shape aligned --json": lambda log: log.view(kind="place").alignments(),
    "query 'MATCH (v:Visit) RETURN v.label, count(*)'": lambda log: log.db.query(
        "MATCH (v:Visit) RETURN v.label, count(*)"
    ),
    "call follows -p label=gym": lambda log: log.procedures.call("follows", {"label": "gym"}),
    "call timeline -p person=p0 --csv": lambda log: log.procedures.call("timeline", {"person": "p0"}).to_dataframe(),
    "call time_spent --csv": lambda log: log.procedures.call("time_spent"),
    "timeline --person p0 --usual": lambda log: log.timeline("p0").usual_day(),
    "guess --person p0 --at 2023-01-10T12:50": lambda log: log.timeuse.propose(person="p0", at="2023-01-10 12:50"),
    "advise --person p0": lambda log: log.advise("p0"),
    "export events events.csv": lambda log: log.export.events("events.csv"),
    "export visits visits.parquet": lambda log: log.export.visits("visits.parquet"),
    f"export view view.graphml {PLACES}": lambda log: log.export.view("view.graphml", log.view(kind="place")),
    "export rdf life.ttl": lambda log: log.export.rdf("life.ttl"),
    "backup backup.zip --replace": lambda log: log.backup("backup.zip", replace=True),
    "relabel --from canteen --to lunch": None,
    "forget --period 2023-01-20 --yes": None,
    "infer": None,
}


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


def tour(events: int, people: int) -> None:
    print(f"{events:,} events of {people:,} people: the command, and Python")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), scratch_data_folder(), lpami.open() as log:
        write_lives(Path("lives"), events, people)
        for line, feature in FEATURES.items():
            print(f"  {line:56}{as_command(line)} {in_python(feature, log)}", flush=True)


if __name__ == "__main__":
    for size in sys.argv[1:] or SIZES:
        tour(*map(int, size.split(":")))
