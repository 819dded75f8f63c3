"""How alike a query and a window or pattern are, and how they differ.

Each of the query's labels counts 1 and each edge 2, of which an edge gets half if its ends come in that order but not
straight after one another. Similarity is the share of that which is there, a little less for all else that is there.
"""

from typing import Any, NamedTuple

import numpy as np

from lpami.drawing import diagrams
from lpami.drawing.diagrams import Diagram, Mark, Node, query_diagram
from lpami.insights.search.exact import comes_later, occurrences
from lpami.insights.search.index import ABSENT, SearchIndex
from lpami.miners.pattern import Pattern
from lpami.model.arrays import Ints
from lpami.model.graphs.notation import chain_text
from lpami.model.graphs.queries import Query, QueryEdge, make_query
from lpami.model.time.windows import Window
from lpami.model.wording import listed, some_of

MOST_NAMED = 4
_MARKS: tuple[Mark, ...] = ("missing", "loose", "")  # by an edge's credit

LabelPair = tuple[str | None, str | None]


class NearWindow(NamedTuple):
    """A window that nearly matches a query. Its similarity is from 0 to 1."""

    window: Window
    similarity: float
    differences: tuple[str, ...]
    diagram: Diagram  # the query, with what the window lacks marked

    def to_dict(self) -> dict[str, Any]:
        return self.window.to_dict() | {"similarity": self.similarity, "differences": list(self.differences)}


class NearPattern(NamedTuple):
    """A pattern that nearly contains a query, with the steps that it lacks and those that it has besides."""

    pattern: Pattern
    similarity: float
    differences: tuple[str, ...]
    lacking: tuple[LabelPair, ...]
    extra: tuple[LabelPair, ...]

    @property
    def diagram(self) -> Diagram:
        """The pattern, with its extra steps marked, and those that it lacks added."""
        labels = [*self.pattern.nodes]
        edges = [
            diagrams.Link(a, b, mark="extra" if (labels[a], labels[b]) in self.extra else "")
            for a, b in self.pattern.edges
        ]
        added = [*dict.fromkeys(label for step in self.lacking for label in step if label not in labels)]
        number = [*labels, *added].index
        edges += [diagrams.Link(number(a), number(b), mark="missing") for a, b in self.lacking]
        return Diagram([*map(Node, labels), *(Node(label, mark="missing") for label in added)], edges).placed()

    def to_dict(self) -> dict[str, Any]:
        return self.pattern.to_dict() | {"similarity": self.similarity, "differences": list(self.differences)}


def nearest_windows(index: SearchIndex, query: Query, exact: Ints, count: int, extras_matter: bool) -> list[NearWindow]:
    """The `count` windows most like a query, apart from the `exact` ones.

    Where `extras_matter`, as when the query is a whole day, a window's other labels count more against it.
    """
    everywhere = np.arange(index.windows)
    node = {label: index.node_of(everywhere, label) for label in query.nodes if label is not None}
    edges = {(query.nodes[a], query.nodes[b], later): 0 * everywhere for a, b, later in query.edges}
    for a, b, later in edges:
        credit = edges[a, b, later]
        if a is None or b is None:
            part = make_query([a, b], [QueryEdge(0, 1, later)], "sequence")
            credit[index.window[occurrences(index, part).rows[:, 0]]] = 2
        else:
            both = np.flatnonzero((node[a] != ABSENT) & (node[b] != ABSENT))
            in_order = comes_later(index, node[a][both], node[b][both])
            credit[both] = np.where(
                in_order if later else index.step_between(node[a][both], node[b][both]) != ABSENT, 2, in_order
            )
    shared = 0 * everywhere + sum(nodes != ABSENT for nodes in node.values()) + sum(edges.values())
    similarity = _similarity(shared, len(node) + 2 * len(edges), index.features, 0.5 if extras_matter else 0.1)
    similarity[exact] = 0
    best = np.lexsort((-everywhere, -similarity))[: min(count, np.count_nonzero(similarity))]

    def differences(window: int) -> tuple[str, ...]:
        missing = [label for label, nodes in node.items() if nodes[window] == ABSENT]
        notes = [f"no {listed(missing, 'or')}"] if missing else []
        notes += [
            _edge_difference(index, window, *edge, credit[window])
            for edge, credit in edges.items()
            if credit[window] < 2 and edge[0] not in missing and edge[1] not in missing
        ]
        notes = notes or ["every step is there, but they do not join up"]
        own = map(index.timeline.labels.__getitem__, index.label[slice(*index.window_start[window : window + 2])])
        return *notes, *_also([label for label in dict.fromkeys(own) if extras_matter and label not in node])

    plain = query_diagram(query)

    def marked(window: int) -> Diagram:
        absent = {label for label, nodes in node.items() if nodes[window] == ABSENT}
        credits = (edges[query.nodes[a], query.nodes[b], later][window] for a, b, later in query.edges)
        return Diagram(
            [each._replace(mark="missing") if each.label in absent else each for each in plain.nodes],
            [each._replace(mark=_MARKS[credit]) for each, credit in zip(plain.edges, credits, strict=True)],
        )

    return [
        NearWindow(index.timeline.windows[w], round(float(similarity[w]), 3), differences(w), marked(w))
        for w in best.tolist()
    ]


def _edge_difference(index: SearchIndex, window: int, a: str | None, b: str | None, later: bool, credit: int) -> str:
    """Says how a window fails the edge from `a` to `b`. `credit` is 1 if they at least come in that order."""
    if a is None or b is None:
        return f"nothing comes {'before' if a is None else 'after'} {a or b or 'anything'}"
    if credit:
        return f"{b} comes after {a}, but not straight after"
    if a == b:
        return f"{a} comes only once"
    nodes = [index.node_of(np.array([window]), label) for label in (b, a)]
    if comes_later(index, *nodes)[0]:
        return f"{b} comes before {a}, not after"
    if (index.first_started > index.last_start)[np.concatenate(nodes)].any():
        return f"{a} and {b} are on one day, in no known order"
    return f"{b} comes at the same time as {a}, not after"


def compare_pattern(query: Query, pattern: Pattern) -> NearPattern:
    """How alike a pattern and a query are, and how they differ."""
    labels = [*dict.fromkeys(label for label in query.nodes if label is not None)]
    wanted = [*dict.fromkeys((query.nodes[a], query.nodes[b]) for a, b, _ in query.edges)]
    steps = [*dict.fromkeys((pattern.nodes[a], pattern.nodes[b]) for a, b in pattern.edges)]

    def fits(edge: LabelPair, step: tuple[str, str]) -> bool:
        return edge[0] in (None, step[0]) and edge[1] in (None, step[1])

    lacking, extra = [], [*steps]
    for edge in sorted(wanted, key=lambda edge: edge.count(None)):
        if match := next((step for step in extra if fits(edge, step)), None):
            extra.remove(match)
        else:
            lacking.append(edge)
    shared = sum(label in pattern.nodes for label in labels) + 2 * (len(wanted) - len(lacking))
    similarity = _similarity(
        np.array(shared), len(labels) + 2 * len(wanted), np.array(len({*pattern.nodes}) + 2 * len(steps)), 0.5
    )
    notes = [f"no {listed(map(chain_text, lacking), 'or')}"] if lacking else []
    notes += _also([*map(chain_text, extra)])
    notes = notes or ["its steps are joined differently"]
    return NearPattern(pattern, round(float(similarity), 3), tuple(notes), tuple(lacking), tuple(extra))


def _similarity(shared: Any, wanted: int, held: Ints, weight_of_extras: float) -> Any:
    """The share of `wanted` that is `shared`, lowered by up to `weight_of_extras` for all else that is `held`."""
    precision = np.minimum(shared / np.maximum(held, 1), 1)
    return shared / max(wanted, 1) * (1 - weight_of_extras + weight_of_extras * precision)


def _also(names: list[str]) -> list[str]:
    return [f"also {some_of(names, MOST_NAMED)}"] if names else []
