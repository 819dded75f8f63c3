"""The miners as functions of networkx graphs, or of graphs from `read_graphs`.

Labels are the attribute `label` of nodes, and of edges where they have one. A support is a count, or a share such
as "5%"; with none, the 30 commonest patterns are found. The other options are those of `Options`.
"""

from typing import TYPE_CHECKING, Unpack

from lpami.miners.miner import Miner
from lpami.miners.options import Options
from lpami.miners.results import Patterns
from lpami.model.graphs.algorithms import Support

if TYPE_CHECKING:
    from lpami.miners.miner import AnyGraphs


def frequent(graphs: "AnyGraphs", support: Support | None = None, **options: Unpack[Options]) -> Patterns:
    """The connected patterns that are subgraphs of at least `support` of the graphs.

    >>> import networkx as nx
    >>> short, long = nx.DiGraph([(0, 1)]), nx.DiGraph([(0, 1), (1, 2)])
    >>> for day in short, long:
    ...     nx.set_node_attributes(day, {0: "home", 1: "work", 2: "gym"}, "label")
    >>> [(str(each), each.support) for each in frequent([short, long, long], support=2)]
    [('home → work', 3), ('work → gym', 2), ('home → work → gym', 2)]
    """
    return Miner(graphs).mine(support, "frequent", **options)


def closed(graphs: "AnyGraphs", support: Support | None = None, **options: Unpack[Options]) -> Patterns:
    """The frequent patterns that no larger pattern with the same support contains.

    >>> import networkx as nx
    >>> short, long = nx.DiGraph([(0, 1)]), nx.DiGraph([(0, 1), (1, 2)])
    >>> for day in short, long:
    ...     nx.set_node_attributes(day, {0: "home", 1: "work", 2: "gym"}, "label")
    >>> [(str(each), each.support) for each in closed([short, long, long], support=2)]
    [('home → work', 3), ('home → work → gym', 2)]
    """
    return Miner(graphs).mine(support, "closed", **options)


def maximal(graphs: "AnyGraphs", support: Support | None = None, **options: Unpack[Options]) -> Patterns:
    """The frequent patterns that no larger frequent pattern contains.

    >>> import networkx as nx
    >>> short, long = nx.DiGraph([(0, 1)]), nx.DiGraph([(0, 1), (1, 2)])
    >>> for day in short, long:
    ...     nx.set_node_attributes(day, {0: "home", 1: "work", 2: "gym"}, "label")
    >>> [(str(each), each.support) for each in maximal([short, long, long], support=2)]
    [('home → work → gym', 2)]
    """
    return Miner(graphs).mine(support, "maximal", **options)


def induced(
    graphs: "AnyGraphs", k: int | None = None, support: Support | None = None, **options: Unpack[Options]
) -> Patterns:
    """The `k` commonest connected patterns of `nodes` nodes (by default 3) that occur with no other edge among them.

    Among equal supports, fewer edges come first, and then the alphabet decides.

    >>> import networkx as nx
    >>> short, long = nx.DiGraph([(0, 1)]), nx.DiGraph([(0, 1), (1, 2)])
    >>> for day in short, long:
    ...     nx.set_node_attributes(day, {0: "home", 1: "work", 2: "gym"}, "label")
    >>> [(str(each), each.support) for each in induced([short, long, long], k=1, nodes=2)]
    [('home → work', 3)]
    """
    if k is not None:
        options["limit"] = k
    return Miner(graphs).mine(support, "induced", **options)


def single(graph: "AnyGraphs", support: Support | None = None, **options: Unpack[Options]) -> Patterns:
    """The connected patterns of one graph in which every node has at least `support` different images (MNI).

    >>> import networkx as nx
    >>> week = nx.DiGraph([(0, 1), (1, 2), (2, 3)])
    >>> nx.set_node_attributes(week, {0: "home", 1: "work", 2: "home", 3: "work"}, "label")
    >>> [(str(each), each.support) for each in single(week, support=2)]
    [('home → work', 2)]
    """
    return Miner(graph).mine(support, "single", **options)
