import statistics
from datetime import date, timedelta
from itertools import combinations, pairwise, product
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami import InputError, LimitError, Limits
from lpami.core.graphs import GraphSet
from lpami.core.windows import Window
from lpami.miners import Miner, resolve_support, search
from tests import oracle

LABEL = st.sampled_from("abcd")
SEQUENCES = st.lists(st.lists(st.lists(LABEL, min_size=1, max_size=7), min_size=1, max_size=2), max_size=8)
NETWORKS = st.lists(st.sets(st.tuples(LABEL, LABEL), min_size=1, max_size=7), max_size=8)


def graph_set(graphs):
    """From (labels, edges) for each window. The n-th edge of the set has a gap of n seconds."""
    labels = sorted({label for nodes, _ in graphs for label in nodes})
    windows, node_labels, edges = [], [], []
    for window, (nodes, its_edges) in enumerate(graphs):
        edges += [(len(windows) + source, len(windows) + target) for source, target in sorted(its_edges)]
        windows += [window] * len(nodes)
        node_labels += map(labels.index, nodes)
    columns = (windows, node_labels, [1] * len(windows), [e[0] for e in edges], [e[1] for e in edges])
    return GraphSet(
        tuple(labels),
        tuple(Window("me", date.min + timedelta(days), "day") for days in range(len(graphs))),
        *(np.array(column, np.int64) for column in columns),
        gap_start=np.arange(len(edges) + 1),
        gaps=np.arange(len(edges)),
    )


def sequences(windows):
    graphs = []
    for paths in windows:
        nodes, edges = [], []
        for path in paths:
            edges += pairwise(range(len(nodes), len(nodes) + len(path)))
            nodes += path
        graphs.append((nodes, edges))
    return graph_set(graphs)


def networks(windows):
    graphs = []
    for edges in windows:
        nodes = sorted({label for edge in edges for label in edge})
        graphs.append((nodes, [(nodes.index(source), nodes.index(target)) for source, target in edges]))
    return graph_set(graphs)


def all_connected_subsets(windows, support, max_edges):
    found = {}
    for window, edges in enumerate(windows):
        for size in range(1, (max_edges or len(edges)) + 1):
            for subset in combinations(sorted(edges), size):
                if nx.is_weakly_connected(nx.DiGraph(subset)):
                    found.setdefault(subset, set()).add(window)
    return {pattern: where for pattern, where in found.items() if len(where) >= support}


CASES = st.one_of(SEQUENCES.map(lambda w: ("sequence", w)), NETWORKS.map(lambda w: ("merged", w)))


def expected_in_rank_order(shape, windows, support, max_edges):
    if shape == "sequence":
        found = oracle.frequent_runs(dict(enumerate(windows)), support, max_edges)
    else:
        found = all_connected_subsets(windows, support, max_edges)
        assert found == oracle.frequent_edge_sets(dict(enumerate(windows)), support, max_edges)
    ranked = sorted(found, key=lambda pattern: (-len(found[pattern]), len(pattern), pattern))
    return [(pattern, len(found[pattern]), sorted(found[pattern])) for pattern in ranked]


def mined(shape, windows, *arguments, **options):
    graphs = sequences(windows) if shape == "sequence" else networks(windows)
    return [
        (oracle.key_of(p.nodes, p.edges, shape), p.support, [graphs.windows.index(window) for window in p.windows])
        for p in Miner(graphs).mine(*arguments, **options)
    ]


@given(CASES, st.integers(1, 3), st.none() | st.integers(1, 4), st.none() | st.integers(1, 20))
def test_patterns_supports_windows_and_order_equal_brute_force(case, support, max_edges, limit):
    expected = expected_in_rank_order(*case, support, max_edges)
    assert mined(*case, support, max_edges=max_edges, limit=limit) == expected[:limit]


@given(CASES, st.none() | st.integers(1, 40))
def test_with_no_support_the_commonest_with_two_labels_are_found(case, limit):
    everything = expected_in_rank_order(*case, 1, None)
    varied = [row for row in everything if len({label for part in row[0] for label in part}) > 1]
    assert mined(*case, limit=limit) == varied[: limit or 30]
    with patch.object(search, "FEW", 0):  # so that even these small cases are bisected
        assert mined(*case, limit=limit) == varied[: limit or 30]


@given(CASES)
def test_each_edge_carries_its_median_gap(case):
    shape, windows = case
    graphs = sequences(windows) if shape == "sequence" else networks(windows)
    whole = nx.DiGraph()
    whole.add_nodes_from((node, {"label": graphs.labels[label]}) for node, label in enumerate(graphs.node_label))
    for gap, edge in enumerate(zip(graphs.edge_source.tolist(), graphs.edge_target.tolist(), strict=True)):
        whole.add_edge(*edge, gap=gap)
    for pattern in Miner(graphs).mine(1, limit=12):
        matcher = nx.isomorphism.DiGraphMatcher(whole, pattern.to_networkx(), lambda a, b: a["label"] == b["label"])
        places = [{node: image for image, node in found.items()} for found in matcher.subgraph_monomorphisms_iter()]
        medians = [statistics.median(whole[at[a]][at[b]]["gap"] for at in places) for a, b in pattern.edges]
        assert list(pattern.median_gaps) == medians


def test_bitsets_longer_than_a_word():
    random = np.random.default_rng(5)
    windows = [{edge for edge in product("abcde", repeat=2) if random.random() < 0.5} for _ in range(700)]
    expected = oracle.frequent_edge_sets(dict(enumerate(windows)), 70)
    assert len(expected) > 500
    assert {pattern: set(where) for pattern, _, where in mined("merged", windows, 70)} == expected


@pytest.fixture(scope="module")
def two_to_the_ninety():
    """Fifty equal weeks of ninety edges."""
    return Miner(networks([{(a, b) for a, b in product("abcdefghij", repeat=2) if a != b}] * 50))


def test_the_commonest_are_found_among_countless_ties(two_to_the_ninety):
    patterns = two_to_the_ninety.mine()
    assert [len(pattern.edges) for pattern in patterns] == [1] * 30
    assert str(patterns[0]) == "a → b"
    assert patterns.has_more
    assert len(two_to_the_ninety.mine(50, limit=5000)) == 5000


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(), "more than 1,000,000 patterns.*--max-patterns"),
        (Limits(megabytes=1), "memory limit of 1 MB.*--max-memory"),
        (Limits(patterns=10**7, seconds=0.01), "time limit of 0.01 s.*--max-seconds"),
    ],
)
def test_an_explosion_ends_at_a_stated_limit(two_to_the_ninety, limits, message):
    with pytest.raises(LimitError, match=message):
        two_to_the_ninety.mine(2, limits=limits)


def test_a_result_of_exactly_the_limit_is_whole():
    miner = Miner(sequences([[list("abcd")]]))
    assert len(miner.mine(1, limits=Limits(patterns=6))) == 6
    with pytest.raises(LimitError):
        miner.mine(1, limits=Limits(patterns=5))


def test_an_empty_result_names_a_support_that_works():
    miner = Miner(sequences([[list("ab")], [list("abc")], [list("c")]]))
    assert "--support 2" in miner.mine(3).hint
    assert len(miner.mine(2)) == 1
    assert "no support gives" in Miner(sequences([[["a"]]])).mine(1).hint


def test_a_pattern_reads_as_chains():
    [pattern] = Miner(networks([{("z", "b"), ("b", "b"), ("b", "a"), ("b", "c"), ("c", "d")}])).mine(1)[-1:]
    assert str(pattern) == "z → b → b → c → d; b → a"


@pytest.mark.parametrize(
    ("support", "total", "count"), [(7, 9, 7), ("1", 9, 1), ("5%", 3079, 154), ("7%", 100, 7), ("0.1%", 50, 2)]
)
def test_a_percentage_rounds_up_to_at_least_two(support, total, count):
    assert resolve_support(support, total) == count


@pytest.mark.parametrize("support", [0, -1, "0%", "101%", "0.05", 0.5, "five", ""])
def test_other_supports_are_refused(support):
    with pytest.raises(InputError, match="such as 5%"):
        resolve_support(support, 10)
