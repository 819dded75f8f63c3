"""`log.view(...)`: some visits, as graphs and as patterns."""

from typing import TYPE_CHECKING, Any

from lpami.api.database import Database
from lpami.core.errors import InputError
from lpami.core.graphs import GraphSet, to_networkx
from lpami.core.limits import Limits
from lpami.core.overview import Overview
from lpami.core.patterns import Pattern
from lpami.core.progress import Progress
from lpami.core.selection import SHAPES, Selection, Shape, one_of
from lpami.cypher.views import read_view
from lpami.export import dot
from lpami.insights import overview, sentences

if TYPE_CHECKING:
    import networkx as nx

    from lpami.miners import Miner, Patterns, Support


class View:
    """Each shape is read from Neo4j once, when first used. Make a new view to see later imports."""

    def __init__(self, db: Database, selection: Selection, progress: Progress) -> None:
        self.selection = selection
        self._db = db
        self._progress = progress
        self._graphs: dict[Shape, GraphSet] = {}
        self._miners: dict[Shape, Miner] = {}

    def __repr__(self) -> str:
        return f"<View of {self.selection.kind} visits by {self.selection.granularity}>"

    def graphs(self, shape: Shape = "merged") -> GraphSet:
        """The view's graphs as arrays."""
        if one_of(shape, SHAPES, "shape") not in self._graphs:
            self._graphs[shape] = self._db.read(lambda client: read_view(client, self.selection, shape))
        return self._graphs[shape]

    def to_dicts(self, shape: Shape = "merged") -> list[dict[str, Any]]:
        """One graph per window; for `cumulated`, a single graph."""
        graphs = self.graphs(shape)
        return [graphs.to_dict()] if shape == "cumulated" else [*map(graphs.to_dict, range(len(graphs)))]

    def to_networkx(self, shape: Shape = "merged") -> "list[nx.DiGraph[int]]":
        """Nodes have `label` and `visits`; edges have `count` and `median_gap`, in seconds."""
        return [to_networkx(graph) for graph in self.to_dicts(shape)]

    def overview(self, labels: int = 20, edges: int = 40) -> Overview:
        """The cumulated graph summed by label over all windows and people: its strongest part."""
        return overview.strongest(self.graphs("cumulated"), labels, edges)

    def mine(
        self,
        support: "Support | None" = None,
        *,
        shape: Shape = "merged",
        max_edges: int | None = None,
        limit: int | None = None,
        limits: Limits | None = None,
    ) -> "Patterns":
        """The patterns in at least `support` windows: a count, or a share such as "5%".

        `limit` asks for only that many of the commonest. With no support, it finds the 30 commonest that
        have two or more labels. A search that passes its `limits` raises LimitError.
        """
        return self._miner(shape).mine(support, max_edges=max_edges, limit=limit, limits=limits)

    def highest_support(self, shape: Shape = "merged") -> int:
        """The support of the commonest pattern, or 0 if there is none."""
        return self._miner(shape).highest_support()

    def describe(self, pattern: Pattern, shape: Shape = "merged") -> list[str]:
        """A few sentences about a pattern that was mined from this view."""
        return sentences.describe(pattern, self.graphs(shape))

    def _miner(self, shape: Shape) -> "Miner":
        from lpami.miners import Miner

        if shape == "cumulated":
            raise InputError("Patterns are mined from the sequence and merged shapes. Choose one of those.")
        if shape not in self._miners:
            self._miners[shape] = Miner(self.graphs(shape), self._progress)
        return self._miners[shape]


def to_dot(drawn: Pattern | Overview) -> str:
    """A Graphviz drawing."""
    return dot.pattern_dot(drawn) if isinstance(drawn, Pattern) else dot.overview_dot(drawn)
