"""A graph to search for, and its text form: `beach -> restaurant ~> sunset; beach -> *`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lpami.model.errors import InputError, Message, Option
from lpami.model.graphs.notation import ARROWS, written
from lpami.model.labels import as_known

if TYPE_CHECKING:
    import networkx as nx

QueryShape = Literal["sequence", "merged"]
MOST_NODES = 200
NO_DIRECTION = Message(
    "A search has a direction. Write -> between labels, or mine the pattern without ", Option("undirected"), "."
)
_TOKEN = re.compile(rf'\s*(?:({ARROWS}|[;\n])|"((?:[^"]|"")*)"(#\d+)?|((?:(?!{ARROWS})[^;\n])+))', re.DOTALL)


class QueryEdge(NamedTuple):
    """An arrow between two of a query's nodes, which are given by their positions."""

    source: int
    target: int
    later: bool = False  # at any later time in the window, and not just straight after


@dataclass(frozen=True)
class Query:
    """A graph to search for.

    In the shape `sequence`, nodes are visits, and those that only `later` edges join may be the same visit. In
    `merged`, they are different labels, and each edge may come from anywhere in the window.
    """

    nodes: tuple[str | None, ...]  # None is any label
    edges: tuple[QueryEdge, ...]
    shape: QueryShape

    def __post_init__(self) -> None:
        if not 0 < len(self.nodes) <= MOST_NODES:
            raise InputError(f"A query needs from 1 to {MOST_NODES} labels, as in 'beach -> restaurant'.")
        if self.shape == "sequence" and not self.runs:
            raise InputError(
                "In the sequence shape a visit has one neighbour each way, and time does not go round. "
                "Use ~> for branches, or ",
                Option("shape", "merged"),
                ".",
            )

    @cached_property
    def runs(self) -> list[list[int]]:
        """The groups of nodes that must be neighbouring visits, as `runs_in_order` gives them."""
        return runs_in_order(len(self.nodes), self.edges)

    def __str__(self) -> str:
        """The query as text that parses back to it."""
        pieces, last, mentions = [], None, [0] * len(self.nodes)
        steps: list[tuple[str, int]] = []
        for source, target, later in self.edges:
            if source != last:
                steps.append(("; ", source))
            steps.append((" ~> " if later else " → ", target))
            last = target
        steps += [("; ", node) for node in range(len(self.nodes)) if all(node != each for _, each in steps)]
        for _, node in steps:
            mentions[node] += 1
        chains = sum(joint == "; " for joint, _ in steps)
        for joint, node in steps:
            label = self.nodes[node]
            unclear = mentions[node] > 1 if label is None else self.nodes.count(label) > 1 and chains > 1
            pieces += [joint, written(label)]
            if unclear:
                pieces.append(f"#{self.nodes[: node + 1].count(label)}")
        return "".join(pieces)[2:]

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": str(self),
            "shape": self.shape,
            "nodes": list(self.nodes),
            "edges": [[source, target] for source, target, later in self.edges if not later],
            "later": [[source, target] for source, target, later in self.edges if later],
        }


def make_query(nodes: Sequence[str | None], edges: Sequence[QueryEdge], shape: QueryShape | None) -> Query:
    """A query with no repeated edge.

    If `shape` is None, it is `sequence` where the nodes could be visits, or else `merged`.

    >>> print(make_query(["home", "gym"], [QueryEdge(0, 1)], None))
    home → gym
    """
    if (shape or ("sequence" if runs_in_order(len(nodes), edges) else "merged")) == "sequence":
        return Query(tuple(nodes), tuple(dict.fromkeys(edges)), "sequence")
    keys = [node if label is None else label for node, label in enumerate(nodes)]
    number = {key: position for position, key in enumerate(dict.fromkeys(keys))}
    joined = (QueryEdge(number[keys[source]], number[keys[target]], later) for source, target, later in edges)
    return Query(tuple(key if isinstance(key, str) else None for key in number), tuple(dict.fromkeys(joined)), "merged")


def chain_query(labels: Sequence[str], later: bool, shape: QueryShape | None) -> Query:
    """A query for labels in a row, each straight after the last or else at any `later` time.

    >>> print(chain_query(["home", "gym"], later=True, shape=None))
    home ~> gym
    """
    return make_query(labels, [QueryEdge(*pair, later) for pair in pairwise(range(len(labels)))], shape)


def runs_in_order(nodes: int, edges: Sequence[QueryEdge]) -> list[list[int]]:
    """The runs of neighbouring nodes, each after those that must come before it; none if there is no such order.

    >>> runs_in_order(3, [QueryEdge(0, 1), QueryEdge(1, 2, later=True)])
    [[0, 1], [2]]
    """
    direct = {edge[:2] for edge in edges if not edge.later}
    following, targets = dict(direct), {target for _, target in direct}
    runs = [[node] for node in range(nodes) if node not in targets]
    if not len(direct) == len(following) == len(targets):
        return []
    for run in runs:
        while run[-1] in following:
            run.append(following[run[-1]])
    ordered: list[list[int]] = []
    placed: set[int] = set()
    while ready := [
        run
        for run in runs
        if run[0] not in placed and all(s in placed or s in run[: run.index(t)] for s, t, _ in edges if t in run)
    ]:
        ordered += ready
        placed.update(*ready)
    return ordered if len(placed) == nodes else []


def parse_query(text: str, shape: QueryShape | None = None, known: Sequence[str] = ()) -> Query:
    """Reads a query's text, and spells its labels as the `known` ones are spelt.

    Within a chain, each label is a new visit. In a later chain, it means the first such visit of the earlier ones.
    `a#2` names one node wherever it stands, unless that is itself a known label. Text that is just as LPaMI prints a
    query always reads as that query.

    >>> query = parse_query("beach -> cafe; beach -> *")
    >>> query.nodes, query.shape
    (('beach', 'cafe', None), 'merged')
    """
    with suppress(InputError):
        printed = _parsed(text, shape, ())
        if str(printed) == text and {*printed.nodes} <= {*known, None}:
            return printed
    return _parsed(text, shape, known)


def _parsed(text: str, shape: QueryShape | None, known: Sequence[str]) -> Query:
    nodes: list[str | None] = []
    edges: list[QueryEdge] = []
    named: dict[tuple[str | None, str], int] = {}
    earlier, last, arrow = 0, None, None
    for joint, quoted, number, bare in _TOKEN.findall(text.strip() + ";"):
        if joint and (arrow or (last is None and joint not in ";\n")):
            raise InputError(f"In {text!r}, an arrow lacks a label on one side. Write 'beach -> restaurant'.")
        if joint:
            earlier, last, arrow = (len(nodes), None, None) if joint in ";\n" else (earlier, last, joint)
            continue
        if known and re.search(r"(^| )— ", bare) and as_known(bare, known) not in known:
            raise InputError(NO_DIRECTION)
        if last is not None and not arrow:
            raise InputError(f"In {text!r}, two labels have no arrow between them.")
        label, number = _bare_label(bare, known) if bare else (_quoted_label(quoted, known), number)
        if number:
            node = named.setdefault((label, number), len(nodes))
        else:
            node = nodes.index(label) if label is not None and label in nodes[:earlier] else len(nodes)
        if node == len(nodes):
            nodes.append(label)
        if last is not None and arrow:
            edges.append(QueryEdge(last, node, later=arrow[0] in "~⇝"))
        last, arrow = node, None
    return make_query(nodes, edges, shape)


def _bare_label(text: str, known: Sequence[str]) -> tuple[str | None, str]:
    """The label, or None for any; and its number, as in `#2`, if it has one."""
    label, number = as_known(text, known), ""
    if label not in known and (numbered := re.fullmatch(r"(.+)(#\d+)", label)):
        label, number = as_known(numbered[1], known), numbered[2]
    return None if label == "*" else label, number


def _quoted_label(text: str, known: Sequence[str]) -> str:
    label = text.replace('""', '"')
    return as_known(label, known) if known else label


def query_from_networkx(graph: "nx.Graph[Any]", shape: QueryShape | None, known: Sequence[str] = ()) -> Query:
    """A DiGraph as a query. A node's label is its `label`, or else the node itself. An edge may have `later=True`.

    >>> import networkx as nx
    >>> print(query_from_networkx(nx.DiGraph([("home", "gym")]), None))
    home → gym
    """
    if not (hasattr(graph, "is_directed") and graph.is_directed()):
        raise InputError("Search by text such as 'beach -> restaurant', a networkx DiGraph, a pattern or a routine.")
    number = {node: position for position, node in enumerate(graph)}
    labels = [data.get("label", node) for node, data in graph.nodes(data=True)]
    edges = [QueryEdge(number[a], number[b], bool(data.get("later"))) for a, b, data in graph.edges(data=True)]
    return make_query([None if label in (None, "*") else as_known(str(label), known) for label in labels], edges, shape)
