"""A view's diagram is its Cypher graph, and the occasions behind each part add up to its weight."""

from collections import Counter

import pytest

from tests.lives import random_events, write_events


@pytest.fixture(scope="module")
def life(new_log, tmp_path_factory):
    with new_log() as log:
        log.imports.add(write_events(tmp_path_factory.mktemp("diagrams") / "log.csv", random_events(7)))
        yield log


@pytest.mark.parametrize("shape", ["merged", "sequence", "aligned", "cumulated"])
@pytest.mark.parametrize("granularity", ["day", "month"])
def test_it_equals_the_views_graph(life, shape, granularity):
    whole = life.view(granularity=granularity, max_gap="20h")
    for window, graph in [*zip(whole.graphs("merged").names, whole.to_dicts(shape), strict=False)][:4]:
        diagram = (whole if shape == "cumulated" else whole.during(window)).diagram(shape, 10_000, 10_000)
        assert not diagram.hidden
        assert Counter(zip(graph["nodes"], graph["visits"], strict=True)) == Counter(
            (node.label, len(diagram.behind_node(number))) for number, node in enumerate(diagram.nodes)
        )
        assert Counter(
            (graph["nodes"][a], graph["nodes"][b], n) for (a, b), n in zip(graph["edges"], graph["counts"], strict=True)
        ) == Counter(
            (diagram.nodes[edge.source].label, diagram.nodes[edge.target].label, len(diagram.behind_edge(number)))
            for number, edge in enumerate(diagram.edges)
        )


def test_a_cut_keeps_the_strongest_and_counts_the_rest(life):
    view = life.view()
    whole, cut = view.diagram(nodes=1000, edges=1000), view.diagram(nodes=2, edges=1)
    assert cut.nodes == sorted(whole.nodes, key=lambda node: -node.weight)[:2]
    assert (cut.hidden_nodes, cut.hidden_edges) == (len(whole.nodes) - 2, len(whole.edges) - 1)


@pytest.mark.parametrize("choice", [{"algorithm": "induced"}, {"shape": "aligned"}, {"directed": False}, {}])
def test_a_patterns_occasions_lie_in_its_own_windows(life, choice):
    view = life.view()
    patterns = view.mine(2, limit=20, **choice)
    assert patterns
    for pattern in patterns:
        timeline, rows = view.timeline, view.occasions(pattern).visits
        assert {timeline.windows[window] for window in timeline.window[rows[:, 0]]} == {*pattern.windows}
