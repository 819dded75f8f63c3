"""Check the miners against the published counts, and time them beside gBolt and SoPaGraMi.

python -m benchmarks.mining make_graphs.py DATA [WORD...]    # only the workloads whose names have one of the words
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import networkx as nx

from benchmarks import peers
from benchmarks.workloads import PUBLISHED, Files, Workload
from lpami import miners
from lpami.model.graphs.labelled import Graphs

TARGETS = [
    *(Workload("merged 50000", support) for support in (3000, 350)),
    *(Workload("sequence 50000", support) for support in (80, 1)),
    *(Workload("weeks real", support) for support in (4, 3)),
    Workload("Chemical_340", 7),
    Workload("cumulated 1000", 200),
    Workload("cumulated 1000 directed", 100),
    Workload("citeseer_und.lg", 260),
]
OTHERS = [
    Workload("merged 20000 seed 2", 300),
    Workload("sequence 30000 seed 3", 2),
    Workload("cumulated 600 seed 4", 100),
    Workload("cumulated 600 seed 5 directed", 70),
    Workload("days 40000", 3),
    Workload("weeks 20000", 40),
    Workload("months 3000", 200),
    Workload("months real", 7),
    Workload("merged 50000 directed", 350),
    Workload("sequence 50000 directed", 1),
]


def median_seconds(work: Callable[[], object], rounds: int = 7) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median([once() for _ in range(rounds + 1)][1:])


def check_counts(workload: Workload, path: Path) -> None:
    graphs = miners.read_graphs(path, workload.directed)
    patterns = (miners.single if workload.single else miners.frequent)(graphs, workload.support)
    condensed = (len(mine(graphs, workload.support)) for mine in (miners.closed, miners.maximal) if workload.closed)
    for published, found in zip(workload[2:], (len(patterns), patterns.supports.sum(), *condensed), strict=False):
        if published not in (None, found):
            raise SystemExit(f"{workload}: found {found}, not {published}")


def compare(workload: Workload, path: Path) -> None:
    graphs, support = miners.read_graphs(path, workload.directed), workload.support
    mine = miners.single if workload.single else miners.frequent
    count, seconds = len(mine(graphs, support)), median_seconds(lambda: mine(graphs, support))
    print(f"{workload.name}, support {support}: {count:,} patterns in {1000 * seconds:.1f} ms", flush=True)
    if not workload.single:
        costs = [median_seconds(lambda m=m: m(graphs, support)) / seconds for m in (miners.closed, miners.maximal)]
        print(f"  closed {costs[0]:.2f} and maximal {costs[1]:.2f} times that")
        if workload.directed:
            return  # no peer mines these

    def run_peer() -> peers.Run:
        if workload.single:
            return peers.sopagrami(path, support, workload.directed)
        return peers.gbolt(path, support, len(graphs))

    runs = [run_peer()]
    runs += [run_peer() for _ in range(4 if runs[0].search_seconds < 1 else 0)]
    peer = peers.Run(*map(statistics.median, zip(*runs, strict=True)))
    if peer.patterns != count:
        raise SystemExit(f"The peer finds {peer.patterns} patterns")
    print(f"  peer {peer.search_seconds:.2f} s: {peer.search_seconds / seconds:.0f}x")
    if len(graphs) == 50_000:
        compare_whole(path, graphs, support, peer)


def compare_whole(path: Path, graphs: Graphs, support: int, peer: peers.Run) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("lpami"), "mine", "--graphs", path, "--undirected"]
        runs = [peers.timed_process(*command, "--support", support, "--output", f"{folder}/{n}")[1:] for n in range(5)]
    seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
    print(f"  process {seconds:.2f} s and {megabytes:.0f} MB; ", end="")
    print(f"peer {peer.process_seconds:.2f} s and {peer.megabytes:.0f} MB: {peer.process_seconds / seconds:.1f}x")
    listed = to_networkx(graphs)
    seconds = median_seconds(lambda: miners.frequent(listed, support), 3)
    print(f"  from networkx {seconds:.2f} s: {peer.process_seconds / seconds:.1f}x the peer's process")


def to_networkx(graphs: Graphs) -> list[nx.Graph]:
    listed, first = [nx.Graph() for _ in graphs.names], graphs.node_start.tolist()
    for node, (graph, label) in enumerate(zip(graphs.node_graph.tolist(), graphs.node_label.tolist(), strict=True)):
        listed[graph].add_node(node - first[graph], label=graphs.labels[label])
    ends = (graphs.node_graph[graphs.edge_source], graphs.edge_source, graphs.edge_target)
    for graph, source, target in zip(*(column.tolist() for column in ends), strict=True):
        listed[graph].add_edge(source - first[graph], target - first[graph])
    return listed


if __name__ == "__main__":
    generator, data, *words = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        files = Files(Path(generator), Path(data), Path(scratch))
        if not words:
            for each in PUBLISHED:
                check_counts(each, files.path(each))
            print(f"All {len(PUBLISHED)} published answers are reproduced.")
        for each in (*TARGETS, *OTHERS):
            if not words or any(word in each.name for word in words):
                compare(each, files.path(each))
