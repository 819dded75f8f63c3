import networkx as nx
import pytest

from lpami import InputError, miners
from lpami.miners.support import resolve_support


def path(labels, kind=nx.DiGraph, **attributes):
    graph = nx.path_graph(len(labels), kind)
    graph.graph.update(attributes)
    nx.set_node_attributes(graph, dict(enumerate(labels)), "label")
    return graph


def network(*edges, kind=nx.DiGraph):
    graph = kind([tuple(edge) for edge in edges])
    nx.set_node_attributes(graph, {node: node.lower() for node in graph}, "label")
    return graph


def test_the_papers_names_choose_the_algorithms():
    miner = miners.Miner(miners.from_networkx([path("abc")]))
    chosen = [miner.mine(1, name).algorithm for name in ("gSpan", "gaston", "kFISM", "grami")]
    assert chosen == ["frequent", "maximal", "induced", "single"]


@pytest.mark.parametrize(
    ("graph", "text"),
    [
        (network("zb", "bb", "ba", "bc", "cd"), "z → b → b → c → d; b → a"),
        (path("aba"), "a → b → a"),
        (network("ab", "ba", "bA"), "b → a#1 → b → a#2"),
        (network("ab", "cb", "bd", kind=nx.Graph), "a — b — c; b — d"),
        (network(("a", "b", {"label": "bus"}), ("b", "c", {"label": "walk"})), "a —[bus]→ b —[walk]→ c"),
    ],
)
def test_a_pattern_reads_as_chains_and_converts_back(graph, text):
    [pattern] = miners.maximal(graph, 1)
    assert str(pattern) == text
    assert nx.is_isomorphic(pattern.to_networkx(), graph, lambda a, b: a == b, lambda a, b: a == b)


def test_results_slice_and_convert():
    patterns = miners.frequent([path("abc"), path("ab"), path("cd")], 1)
    texts = ["a → b", "b → c", "c → d", "a → b → c"]
    assert [*map(str, patterns)] == texts
    assert ([*map(str, patterns[::-1][:3])], str(patterns[-1]), [*patterns[9:]]) == (texts[:0:-1], texts[-1], [])
    frame = patterns.to_dataframe(where=True)
    assert frame["pattern"].tolist() == texts
    assert frame.iloc[0].tolist() == ["a → b", 2, 1, ("a", "b"), ((0, 1),), (0, 1)]
    assert patterns[:0].to_dataframe().columns.tolist() == ["pattern", "support", "size", "nodes", "edges"]
    assert [graph.graph["support"] for graph in patterns.to_networkx()] == [2, 1, 1, 1]


def test_labels_and_nodes_keep_their_types():
    graph = nx.DiGraph([("x", (1, 2))])
    nx.set_node_attributes(graph, {"x": 7, (1, 2): "7"}, "element")
    [pattern] = miners.frequent(miners.from_networkx(graph, node_label="element"), 1, containing=7)
    assert (pattern.nodes, [*pattern.occurrences()]) == ((7, "7"), [(0, ("x", (1, 2)))])


def test_views_generators_and_multigraphs_are_taken():
    whole = network("ab", "bc", "cd", "de", "ef")
    graphs = iter([whole.subgraph("ba"), nx.reverse_view(network("ba")), nx.MultiDiGraph(whole)])
    assert [(str(pattern), pattern.graphs) for pattern in miners.frequent(graphs, 2)] == [("a → b", (0, 1, 2))]
    assert miners.frequent([whole.subgraph("ba"), nx.reverse_view(network("ba"))], 2)[0].nodes == ("a", "b")


@pytest.mark.parametrize("kind", [nx.MultiDiGraph, nx.MultiGraph])
def test_a_view_that_hides_edges_of_a_multigraph(kind):
    graph = nx.complete_graph(40, kind)
    nx.set_node_attributes(graph, "a", "label")
    assert miners.maximal(graph.edge_subgraph([(node, node + 1, 0) for node in range(39)]), 1).sizes.tolist() == [39]


def test_a_graph_with_too_few_leaves_is_ruled_out_without_trying_their_orders():
    stars = [nx.star_graph(leaves) for leaves in (39, 40)]
    for star in stars:
        nx.set_node_attributes(star, {node: min(node, 1) for node in star}, "label")
    assert miners.frequent(stars, 1)[-1].graphs == (1,)


def test_a_share_by_person_is_of_the_people():
    graphs = [path("ab", person=1), path("cd", person=2), path("ab", person=1), path("cd", person=3)]
    assert [(str(p), p.support, p.graphs) for p in miners.frequent(graphs, "60%", by="person")] == [
        ("c → d", 2, (1, 3))
    ]


def test_with_no_support_maximal_takes_that_of_the_commonest():
    patterns = miners.maximal([path("abc"), path("abc"), path("cd")], limit=3)
    assert ([*map(str, patterns)], patterns.min_support) == (["a → b → c"], 2)


def test_occurrences_come_as_they_are_asked_for():
    star = nx.star_graph(200)
    nx.set_node_attributes(star, {node: min(node, 1) for node in star}, "label")
    [pattern] = miners.single(star, 1, min_edges=9, max_edges=9)
    found = {occurrence.nodes for _, occurrence in zip(range(10_000), pattern.occurrences(), strict=False)}
    assert len(found) == 10_000


@pytest.mark.parametrize(
    ("graphs", "options", "hint"),
    [
        ([path("ab"), path("abc"), path("c")], {"support": 3}, "try `support=2`"),
        ([path("a")], {}, "no edges"),
        ([], {"support": "5%"}, "no edges"),
        ([path("ab"), path("abc")], {"support": 2, "containing": "c"}, "fits `containing`. Try a lower"),
        ([path("ab")], {"min_edges": 2}, "fits `min_edges`, at any support"),
    ],
)
@pytest.mark.parametrize("mine", [miners.frequent, miners.closed, miners.single])
def test_an_empty_result_says_what_to_try(mine, graphs, options, hint):
    assert hint in mine(graphs, **options).hint


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        ([path("ab"), nx.path_graph(2, nx.DiGraph)], {}, "Node 0 of graph 1 has no attribute 'label'"),
        ([path("ab"), path("ab", nx.Graph)], {}, "directed and some are not"),
        ([path([[], []])], {}, "hashable"),
        ("graphs.lg", {}, "read_graphs"),
        ([path("ab")], {"by": "person"}, "whose each graph is"),
        ([path(["home", "work"])], {"containing": "Home"}, "Did you mean 'home'"),
        ([path("ab")], {"min_edges": 3, "max_edges": 2}, "above `max_edges`"),
        ([path("ab")], {"max_edges": 0}, "at least 1"),
        ([path("ab")], {"nodes": 3}, "for induced"),
    ],
)
def test_a_mistake_is_named(graphs, options, message):
    with pytest.raises(InputError, match=message):
        miners.frequent(graphs, 1, **options)


@pytest.mark.parametrize(
    ("support", "total", "count"), [(7, 9, 7), ("1", 9, 1), ("5%", 3079, 154), ("7%", 100, 7), ("0.1%", 50, 2)]
)
def test_a_percentage_rounds_up_to_at_least_two(support, total, count):
    assert resolve_support(support, total) == count


@pytest.mark.parametrize("support", [0, -1, "0%", "%", "101%", "0.05", 0.5, "five", ""])
def test_other_supports_are_refused(support):
    with pytest.raises(InputError, match="such as 5%"):
        resolve_support(support, 10)
