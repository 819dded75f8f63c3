"""Import a check-in log, compare the mined patterns with a count made from the CSV, and time the commands.

python -m benchmarks.checkins nyc_weeks.csv.gz nyc_dated.csv.gz
"""

import csv
import gzip
import json
import statistics
import sys
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from benchmarks.commands import lpami, scratch_data_folder
from tests import oracle

HUNDREDS = 300


def read_events(path: Path) -> list[tuple[str, str, datetime, None]]:
    def event(row: dict[str, str]) -> tuple[str, str, datetime, None]:
        if "utc_time" not in row:
            return row["user"], row["category"], datetime.fromisoformat(row["time"]).replace(tzinfo=UTC), None
        zone = timezone(timedelta(minutes=int(row["timezone_offset"])))
        label = " ".join(row["venue_category_name"].split())
        return row["user_id"], label, datetime.fromisoformat(row["utc_time"]).astimezone(zone), None

    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [event(row) for row in csv.DictReader(file)]


def compare(chains: dict[str, list[oracle.Visit]], shape: str, granularity: str) -> None:
    view = ("--shape", shape, "--granularity", granularity, "--json")
    support = max(2, json.loads(lpami("mine", *view, "--limit", HUNDREDS)[0])["patterns"][-1]["support"])
    output, seconds = lpami("mine", *view, "--support", support)
    mined = {
        oracle.key_of(p["nodes"], p["edges"], shape): (p["support"], {(w["person"], w["window"]) for w in p["windows"]})
        for p in json.loads(output)["patterns"]
    }
    steps = oracle.steps(chains, granularity)
    if shape == "sequence":
        counted = oracle.frequent_runs(oracle.paths_by_window(steps), support)
    else:
        counted = oracle.frequent_edge_sets(oracle.edges_by_window(steps), support)
    if mined != {pattern: (len(windows), windows) for pattern, windows in counted.items()}:
        raise SystemExit(f"{shape} by {granularity} differs from the brute-force count")
    print(f"  {shape} by {granularity}, support {support}: {len(mined)} patterns, all equal; {seconds:.2f} s")


def check(path: Path) -> None:
    events = read_events(path)
    output, seconds = lpami("import", path, "--timezone", "UTC", "--json")
    report = json.loads(output)
    counts = [report[name] for name in ("read", "stored", "already_known", "rejected")]
    if counts != [len(events), len(set(events)), len(events) - len(set(events)), 0]:
        raise SystemExit(f"{path.name}: the import's account is wrong: {counts}")
    print(f"{path.name}: read, stored, known, rejected = {counts}; {seconds:.1f} s with Neo4j's first start")
    for arguments in (["mine", "--support", "1%"], ["mine"], ["--help"]):
        times = [lpami(*arguments)[1] for _ in range(5)]
        print(f"  lpami {' '.join(arguments)}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
    chains = oracle.chains(events)
    for shape in ("merged", "sequence"):
        for granularity in ("day", "week", "month"):
            compare(chains, shape, granularity)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with scratch_data_folder():
            check(Path(argument))
