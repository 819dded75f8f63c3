"""Graph files for the mining benchmark: the standard workloads, real weeks, and others that nothing was tuned to."""

import random
import subprocess
import sys
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.checkins import read_events
from tests import oracle

Graph = tuple[list[int], list[tuple[int, int]]]


class Workload(NamedTuple):
    name: str  # ends in "directed" if it is
    support: int
    patterns: int | None = None  # the published count
    support_sum: int | None = None
    closed: int | None = None
    maximal: int | None = None

    @property
    def directed(self) -> bool:
        return self.name.endswith((" directed", "_dir.lg"))

    @property
    def single(self) -> bool:
        return self.name.startswith(("cumulated", "citeseer"))


PUBLISHED = [
    Workload("Chemical_340", 34, 844, 52_309),
    Workload("Chemical_340", 7, 136_949, 1_178_306),
    Workload("sequence 1000", 2, 1_482, 10_135),
    Workload("sequence 1000 directed", 2, 1_548),
    Workload("sequence 50000", 80, 942, 424_549),
    Workload("sequence 50000 directed", 80, 972),
    Workload("sequence 50000", 1, 344_001, 1_002_580),
    Workload("sequence 50000 directed", 1, 361_751),
    Workload("merged 1000", 60, 1_062, 102_299, 978, 397),
    Workload("merged 1000 directed", 60, 674, None, 555, 235),
    Workload("merged 1000", 9, 134_780, 1_910_307),
    Workload("merged 1000 directed", 9, 125_484),
    Workload("merged 50000", 3000, 996, 4_829_124),
    Workload("merged 50000 directed", 3000, 639),
    Workload("merged 50000", 350, 154_366, 95_657_931),
    Workload("merged 50000 directed", 350, 139_164),
    *(Workload("citeseer_und.lg", *pair) for pair in ((500, 3), (300, 9), (280, 12), (260, 17))),
    *(Workload("citeseer_dir.lg", *pair) for pair in ((200, 6), (160, 7), (140, 12))),
    Workload("cumulated 1000", 200, 60),
    Workload("cumulated 1000 directed", 200, 26),
    Workload("cumulated 1000 directed", 100, 155),
]


class Files:
    """Makes each workload's file once. `generator` is the standard workloads' make_graphs.py."""

    def __init__(self, generator: Path, data: Path, folder: Path) -> None:
        self._generator, self._data, self._folder = generator, data, folder

    def path(self, workload: Workload) -> Path:
        if (given := self._data / "graphs" / workload.name).exists():
            return given
        path, (shape, *words) = self._folder / workload.name.replace(" ", "_"), workload.name.split()
        if path.exists():
            return path
        if shape in ("sequence", "merged", "cumulated"):
            seed = ["--seed", words[2]] if "seed" in words else []
            command = [
                sys.executable,
                self._generator,
                shape,
                words[0],
                path,
                *seed,
                *["--directed"] * workload.directed,
            ]
            subprocess.run(command, check=True)
        else:
            graphs = self._real(shape) if words[0] == "real" else _many_labels(shape, int(words[0]))
            _write(graphs, path, workload.directed)
        return path

    def _real(self, windows: str) -> list[Graph]:
        """Merged weeks or months of check-ins. The peer cannot take self-loops, so they are left out."""
        chains = oracle.chains(read_events(self._data / "checkins" / "nyc_weeks.csv.gz"))
        found, number = oracle.edges_by_window(oracle.steps(chains, windows.removesuffix("s"))), {}
        return [
            _merged([tuple(number.setdefault(label, len(number)) for label in edge) for edge in sorted(edges)])
            for edges in found.values()
        ]


def _many_labels(windows: str, count: int) -> list[Graph]:
    """Days as paths, or merged weeks or months, over 500 Zipf labels. Half the steps follow a person's habit."""
    rng, weights, graphs = random.Random(5), list(accumulate(1 / rank for rank in range(1, 501))), []
    for window in range(count):
        if window % 200 == 0:
            habits = rng.choices(range(500), cum_weights=weights, k=500)
        days = []
        for _ in range({"days": 1, "weeks": 7, "months": 30}[windows]):
            day = [0]
            for free in rng.choices(range(500), cum_weights=weights, k=rng.randint(2, 9)):
                day.append(habits[day[-1]] if rng.random() < 0.5 else free)
            days.append(day)
        if windows == "days":
            graphs.append((days[0], list(pairwise(range(len(days[0]))))))
        else:
            graphs.append(_merged([step for day in days for step in pairwise(day)]))
    return graphs


def _merged(steps: list[tuple[int, ...]]) -> Graph:
    node: dict[int, int] = {}
    edges = [(node.setdefault(a, len(node)), node.setdefault(b, len(node))) for a, b in steps if a != b]
    return list(node), edges


def _write(graphs: list[Graph], path: Path, directed: bool) -> None:
    with path.open("w") as file:
        for number, (labels, edges) in enumerate(graph for graph in graphs if graph[1]):
            distinct = sorted({edge if directed else tuple(sorted(edge)) for edge in edges})
            file.write(f"t # {number}\n")
            file.writelines(f"v {node} {label}\n" for node, label in enumerate(labels))
            file.writelines(f"e {source} {target} 0\n" for source, target in distinct)
