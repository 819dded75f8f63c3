"""How many planted routines and changes are found, how often nothing passes for something, and how long it takes.

python -m benchmarks.routines            # accuracy, on seeds that no setting was chosen on
python -m benchmarks.routines speed      # through Neo4j, for one long life and for many short ones
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import lpami
from benchmarks.commands import lpami as command
from benchmarks.commands import scratch_data_folder
from lpami.insights.differences.changes import find_changes
from lpami.insights.routines.finder import RoutineFinder
from tests.lives import write_events
from tests.planted import is_dated, is_found, planted_life, timeline_of

SEEDS = range(10_000, 10_400)
QUERIES = ("place 0 -> place 1 -> place 2", "place 3 ~> place 9 ~> place 0", "place 1 -> *; place 1 -> place 2")


def accuracy() -> None:
    found = dated = false_routines = false_changes = false_in_groups = 0
    for seed in SEEDS:
        steady, changing = planted_life(seed), planted_life(seed, change=True)
        life = RoutineFinder(timeline_of(steady.events))
        found += sum(is_found(plant, life.routines()) for plant in steady.routines)
        false_changes += bool(find_changes(life))
        dated += is_dated(changing.changes[0], changing, find_changes(RoutineFinder(timeline_of(changing.events))))
        aimless = RoutineFinder(timeline_of(planted_life(seed, routines=0).events))
        false_routines += bool(aimless.routines() or find_changes(aimless))
    for seed in SEEDS[:40]:
        group = RoutineFinder(
            timeline_of([e for n in range(10) for e in planted_life(10 * seed + n, 0, person=f"p{n}").events])
        )
        false_in_groups += bool(group.routines() or find_changes(group))
    print(f"Planted routines in the top ten, with their rhythms: {found:,} of {5 * len(SEEDS):,}")
    print(f"Planted changes dated within two weeks: {dated} of {len(SEEDS)}")
    print(f"Lives with nothing planted that report anything: {false_routines} of {len(SEEDS)}")
    print(f"Groups of ten such lives that do: {false_in_groups} of 40")
    print(f"Lives with steady routines that report a change: {false_changes} of {len(SEEDS)}")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def speed(people: int, days: int, noise: float) -> None:
    lives = (planted_life(number, days=days, noise=noise, person=f"p{number}") for number in range(people))
    events = [event for life in lives for event in life.events]
    with scratch_data_folder(), tempfile.TemporaryDirectory() as folder:
        command("import", write_events(Path(folder, "log.csv"), events))
        print(f"{people:,} people, {len(events):,} events")
        for arguments in (["routines"], ["search", QUERIES[0]]):
            print(f"  lpami {arguments[0]}: {statistics.median(command(*arguments)[1] for _ in range(3)):.2f} s")
        with lpami.open() as log:
            view = log.view()
            print(f"  loading the view: {seconds(lambda: view.timeline):.2f} s")
            for answer in (view.routines, view.changes, view.compare, view.unusual, view.story):
                print(f"  {answer.__name__}: {seconds(answer):.2f} s")
            for query in (*QUERIES, *QUERIES):
                parts = ("exact", "patterns", "nearest_windows", "nearest_patterns")
                found = view.search(query)
                print(f"  search {query!r}: {seconds(lambda: [getattr(found, part) for part in parts]):.3f} s")  # noqa: B023
            print(f"  suggest, with loading: {seconds(log.view(people='p0').suggest):.2f} s")


if __name__ == "__main__":
    if sys.argv[1:] == ["speed"]:
        speed(people=1, days=3650, noise=13.5)
        speed(people=1000, days=180, noise=1.5)
    else:
        accuracy()
