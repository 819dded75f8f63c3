"""Time each procedure for one person, and the pull of every visit, on the data folder that LPAMI_HOME names.

python -m benchmarks.procedures [--make PEOPLE]      --make first imports a million events of that many people
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import networkx as nx

import lpami
from benchmarks.commands import scratch_data_folder
from benchmarks.event_logs import event_log, saved

_ONE_RECORD_PER_EDGE = """MATCH (a:Visit)-[then:THEN]->(b:Visit)
RETURN elementId(a), a.label, elementId(b), b.label, then.seconds"""


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def time_procedures(log: lpami.Lifelog) -> None:
    """Each call is for another person, with the commonest labels."""
    [held, *_] = log.contents()
    for procedure in log.procedures.all():
        labels = {k: v for k, v in log.procedures.example(procedure.name).items() if k not in ("person", "people")}
        calls = [labels | {"person": person} for person in held.people[:9]]
        times = [seconds(lambda: log.procedures.call(procedure.name, given)) * 1000 for given in calls]  # noqa: B023
        plan = log.db.query("PROFILE " + log.procedures.cypher(procedure.name, calls[0]))
        scans = sum("Scan" in step["operator"] for step in plan)
        print(
            f"  {procedure.name}: median {statistics.median(times):.0f} ms, first {times[0]:.0f} ms, {scans} scans",
            flush=True,
        )


def by_edges(log: lpami.Lifelog) -> None:
    graph = nx.DiGraph()
    with log.db.client().session(write=False) as session:
        for source, source_label, target, target_label, gap in session.run(_ONE_RECORD_PER_EDGE):
            graph.add_node(source, label=source_label)
            graph.add_node(target, label=target_label)
            graph.add_edge(source, target, seconds=gap)


def time_views(log: lpami.Lifelog) -> None:
    peer = seconds(lambda: by_edges(log))
    for shape in ("sequence", "merged"):
        ours = statistics.median(seconds(lambda: log.view().graphs(shape)) for _ in range(3))  # noqa: B023
        print(f"  every visit, {shape}: {ours:.2f} s; one record per edge {peer:.1f} s: {peer / ours:.1f}x", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--make", type=int, metavar="PEOPLE")
    people = parser.parse_args().make
    with (
        scratch_data_folder() if people else nullcontext(),
        tempfile.TemporaryDirectory() as folder,
        lpami.open() as log,
    ):
        if people:
            log.imports.add(saved(event_log(1_000_000, people), Path(folder, "log.csv")), timezone="UTC")
        time_procedures(log)
        time_views(log)
