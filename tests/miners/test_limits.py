import os
import signal
import threading
from itertools import product

import networkx as nx
import pytest

from lpami import LimitError, Limits, miners
from lpami.miners import running


def labelled(graph, label):
    nx.set_node_attributes(graph, {node: label(node) for node in graph}, "label")
    return graph


def dense(shape):
    """Graphs with countless patterns, for each engine."""
    if shape == "paths":
        return [labelled(nx.path_graph(20_000, nx.DiGraph), lambda node: node**3 // 97 % 31)] * 2
    if shape == "edge sets":
        return [labelled(nx.gnp_random_graph(40, 0.9, seed, directed=True), str) for seed in range(50)]
    return [labelled(nx.gnp_random_graph(40, 0.5, seed, directed=True), lambda node: node % 20) for seed in range(50)]


EXPLOSIONS = [
    *product(["frequent"], ["paths", "edge sets", "general"]),
    *product(["closed", "maximal"], ["edge sets", "general"]),
    ("induced", "general"),
    ("single", "general"),
]


def explode(algorithm, shape, limits, progress=lambda *_: None):
    options = {"nodes": 12} if algorithm == "induced" else {}
    return miners.Miner(miners.from_networkx(dense(shape)), progress).mine(2, algorithm, limits=limits, **options)


@pytest.mark.parametrize(("algorithm", "shape"), EXPLOSIONS)
@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(megabytes=1), "memory limit of 1 MB.*`limits.megabytes`"),
        (Limits(patterns=10**9, seconds=0.01), "time limit of 0.01 s.*`limits.seconds`"),
    ],
)
def test_an_explosion_ends_at_a_stated_limit(algorithm, shape, limits, message):
    with pytest.raises(LimitError, match=message):
        explode(algorithm, shape, limits)


@pytest.mark.parametrize("algorithm", ["frequent", "closed", "maximal", "induced", "single"])
def test_a_result_of_exactly_the_limit_is_whole(algorithm):
    miner = miners.Miner(miners.from_networkx(dense("general")[:9]))
    count = len(miner.mine(2, algorithm, max_edges=2))
    assert len(miner.mine(2, algorithm, max_edges=2, limits=Limits(patterns=count))) == count > 600
    for patterns in (count - 1, 10):
        with pytest.raises(LimitError, match=f"more than {patterns:,} patterns.*`limits.patterns`"):
            miner.mine(2, algorithm, max_edges=2, limits=Limits(patterns=patterns))


@pytest.mark.parametrize(("algorithm", "shape"), EXPLOSIONS)
def test_progress_shows_and_ctrl_c_ends_every_thread(algorithm, shape, monkeypatch):
    monkeypatch.setattr(running, "QUIET_SECONDS", 0)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        explode(algorithm, shape, Limits(patterns=10**9), lambda *_: os.kill(os.getpid(), signal.SIGINT))
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


@pytest.fixture(scope="module")
def two_to_the_ninety():
    """Fifty equal weeks of ninety edges."""
    return [labelled(nx.complete_graph("abcdefghij", nx.DiGraph), str)] * 50


def test_the_commonest_are_found_among_countless_ties(two_to_the_ninety):
    patterns = miners.frequent(two_to_the_ninety)
    assert (patterns.sizes.tolist(), str(patterns[0]), patterns.has_more) == ([1] * 30, "a → b", True)
    assert len(miners.frequent(two_to_the_ninety, 50, limit=5000)) == 5000


@pytest.mark.parametrize("mine", [miners.closed, miners.maximal])
def test_one_closed_pattern_is_found_without_its_countless_parts(two_to_the_ninety, mine):
    assert mine(two_to_the_ninety, 2).sizes.tolist() == [90]


def test_the_commonest_are_found_without_the_countless_occurrences_of_large_patterns():
    assert miners.frequent([labelled(nx.complete_graph(12), lambda _: "a")] * 2, limit=4).sizes.tolist() == [1, 2, 3, 3]


def test_ties_that_are_cut_off_do_not_count_against_the_limit(two_to_the_ninety):
    assert len(miners.frequent(two_to_the_ninety, limit=5, limits=Limits(patterns=50))) == 5
