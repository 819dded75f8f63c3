"""A mined pattern, as people and programs see it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lpami.core.windows import Window

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Pattern:
    """A connected, directed graph. Each edge is a pair of positions in `nodes`.

    `median_gaps` gives, for each edge, the median seconds over all the pattern's occurrences.
    """

    nodes: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    support: int
    median_gaps: tuple[float, ...]
    windows: tuple[Window, ...] = field(repr=False)

    def __str__(self) -> str:
        """The edges as chains, such as `home → work → gym; work → bar`."""
        chains: list[list[int]] = []
        for source, target in self.edges:
            if chains and chains[-1][-1] == source:
                chains[-1].append(target)
            else:
                chains.append([source, target])
        return "; ".join(" → ".join(self.nodes[node] for node in chain) for chain in chains)

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self.nodes),
            "edges": [list(edge) for edge in self.edges],
            "support": self.support,
            "median_gaps": list(self.median_gaps),
            "windows": [window.to_dict() for window in self.windows],
        }

    def to_networkx(self) -> "nx.DiGraph[int]":
        import networkx as nx

        graph: nx.DiGraph[int] = nx.DiGraph(support=self.support)
        graph.add_nodes_from((node, {"label": label}) for node, label in enumerate(self.nodes))
        for (source, target), gap in zip(self.edges, self.median_gaps, strict=True):
            graph.add_edge(source, target, median_gap=gap)
        return graph
