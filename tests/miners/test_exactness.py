"""Every algorithm, on every engine that can take the graphs, against brute force."""

import os
import random
from itertools import pairwise

import networkx as nx
import pytest

from lpami.miners import Miner, commonest, from_networkx
from lpami.miners.corpus import Corpus
from tests.graph_oracle import Census, form_of, rank

SEEDS = range(int(os.environ.get("LPAMI_TEST_SEEDS", "60")))
ALGORITHMS = ("frequent", "closed", "maximal", "induced", "single")


def random_graphs(shape, rng):
    """Altered copies of one or two graphs, so that large patterns recur, each with its nodes shuffled."""
    directed, node_labels = rng.random() < 0.5, "abcde"[: 5 if shape == "edge_sets" else rng.randint(1, 3)]
    edge_labels = rng.choice([[None], [None], ["x", "y"]])

    def draw():
        count = rng.randint(2, 7 if shape == "paths" else 5 if shape == "edge_sets" else 6)
        labels = rng.sample(node_labels, count) if shape == "edge_sets" else rng.choices(node_labels, k=count)
        pairs = [(rng.randrange(count), rng.randrange(count)) for _ in range(rng.randint(1, 7))]
        return labels, [
            (*ends, rng.choice(edge_labels)) for ends in (pairwise(range(count)) if shape == "paths" else pairs)
        ]

    models, graphs = [draw() for _ in range(rng.randint(1, 2))], []
    for _ in range(rng.randint(1, 6)):
        labels, edges = rng.choice(models) if rng.random() < 0.75 else draw()
        graph = (nx.MultiDiGraph if directed else nx.MultiGraph)(person=rng.choice("pqr"))
        graph.add_nodes_from((node, {"label": labels[node]}) for node in rng.sample(range(len(labels)), len(labels)))
        graph.add_edges_from((a, b, {"label": label}) for a, b, label in edges if rng.random() < 0.9)
        graphs.append(graph)
    return graphs


def random_options(algorithm, graphs, rng):
    labels = sorted({label for graph in graphs for _, label in graph.nodes(data="label")})
    options = {
        "by": "window" if algorithm == "single" else "person",
        "min_edges": rng.randint(1, 2),
        "max_edges": rng.randint(2, 5),
        "containing": rng.sample(labels, min(len(labels), rng.randint(1, 2))),
    }
    options = {name: value for name, value in options.items() if rng.random() < 0.3}
    return options | ({"nodes": rng.randint(2, 5)} if algorithm == "induced" else {})


def forms(patterns):
    return [(form_of(pattern)[0], pattern.support) for pattern in patterns]


def check(graphs, census, algorithm, rng):
    support, options = rng.randint(1, 3), random_options(algorithm, graphs, rng)
    expected, miner = census.mine(algorithm, support, **options), Miner(from_networkx(graphs))
    patterns = miner.mine(support, algorithm, **options)
    found = forms(patterns)
    assert sorted(found) == sorted(expected.items()), (algorithm, support, options)

    ranks = [rank(*row, graphs[0].is_directed()) for row in found]
    assert ranks == sorted(ranks)
    limit = rng.randint(1, len(found) + 1)
    first = miner.mine(support, algorithm, limit=limit, **options)
    assert (forms(first), first.has_more) == (found[:limit], limit < len(found))

    for pattern in rng.sample(list(patterns), min(len(found), 5)):
        form, order = form_of(pattern)
        places = [(graph, tuple(nodes[node] for node in order)) for graph, nodes in pattern.occurrences()]
        assert sorted(places) == sorted(census.where(algorithm)[form])
        assert list(pattern.graphs) == sorted({graph for graph, _ in places})


@pytest.mark.parametrize("shape", ["paths", "edge_sets", "general"])
def test_patterns_supports_order_and_occurrences_equal_brute_force(shape, monkeypatch):
    for seed in SEEDS:
        rng = random.Random(f"{shape} {seed}")
        graphs = random_graphs(shape, rng)
        census = Census(graphs)
        assert getattr(Corpus(from_networkx(graphs), by_person=False), shape)
        monkeypatch.setattr(commonest, "FEW", seed % 2 * 1000)  # so that even small cases are bisected
        for unused in ([], ["paths"], ["paths", "edge_sets"]):
            with monkeypatch.context() as patch:
                for engine in unused:
                    patch.setattr(Corpus, engine, None)
                for algorithm in ALGORITHMS:
                    check(graphs, census, algorithm, rng)


@pytest.mark.parametrize("by", ["window", "person"])
@pytest.mark.parametrize("algorithm", ["frequent", "closed", "maximal"])
@pytest.mark.parametrize(("labels", "edges", "support"), [(6, 9, 25), (30, 9, 5), (150, 4, 2)])
def test_the_engines_agree_on_many_graphs(labels, edges, support, algorithm, by, monkeypatch):
    """Bitsets of many words: dense ones, those projected for a rare edge, and those too sparse to hold whole."""
    rng, graphs = random.Random(labels), []
    weights = [1 / (label + 1) for label in range(labels)]
    for number in range(900):
        graph = nx.DiGraph([rng.choices(range(labels), weights, k=2) for _ in range(edges)], person=number**2 // 9000)
        nx.set_node_attributes(graph, {node: f"{node:03}" for node in graph}, "label")
        graphs.append(graph)

    def mined():
        patterns = Miner(from_networkx(graphs)).mine(support, algorithm, by=by)
        return [(pattern.nodes, pattern.edges, pattern.support) for pattern in patterns]

    by_bitsets = mined()
    monkeypatch.setattr(Corpus, "edge_sets", None)
    assert by_bitsets == mined()
    assert len(by_bitsets) > 50


@pytest.mark.parametrize("seed", range(6))
def test_minimum_image_support_in_larger_graphs_equals_that_of_networkx_matches(seed):
    rng = random.Random(seed)
    graph = nx.gnm_random_graph(70, 85, seed, directed=seed % 2)  # over 64 nodes, so masks of them collide
    nx.set_node_attributes(graph, {node: rng.choice("aab") for node in graph}, "label")
    matcher = nx.isomorphism.DiGraphMatcher if graph.is_directed() else nx.isomorphism.GraphMatcher
    miner, supports = Miner(from_networkx(graph)), {}
    for pattern in miner.mine(1, max_edges=4):  # every subgraph, by another engine
        matches = matcher(graph, pattern.to_networkx(), lambda a, b: a == b).subgraph_monomorphisms_iter()
        images = {pair for match in matches for pair in match.items()}
        supports[form_of(pattern)[0]] = min(sum(node == n for _, n in images) for node in range(len(pattern.nodes)))
    for least in (1, 6):
        expected = {form: support for form, support in supports.items() if support >= least}
        assert dict(forms(miner.mine(least, "single", max_edges=4))) == expected
