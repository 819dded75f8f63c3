"""Subgraph mining by trying every subset of edges. Shares no code with the product."""

from collections import defaultdict
from functools import cache
from itertools import combinations, permutations, product

import networkx as nx


def edges_of(graph):
    """As (source, target, label). Equal parallel edges are one."""
    ordered = (lambda *ends: ends) if graph.is_directed() else (lambda *ends: sorted(ends))
    return sorted({(*ordered(source, target), label or "") for source, target, label in graph.edges(data="label")})


@cache
def canonical(labels, edges, directed):
    """The least way to write a pattern, given as ((node, label), ...) and edges; and every node order that gives it."""
    groups = defaultdict(list)
    for node, label in labels:
        groups[label, sum(node in edge[:2] for edge in edges)].append(node)
    ways = defaultdict(list)
    for parts in product(*(permutations(groups[key]) for key in sorted(groups))):
        order = sum(parts, ())
        ends = ((order.index(source), order.index(target)) for source, target, _ in edges)
        ends = ends if directed else map(sorted, ends)
        ways[tuple(sorted((*pair, edge[2]) for pair, edge in zip(ends, edges, strict=True)))].append(order)
    least = min(ways)
    return (tuple(dict(labels)[node] for node in ways[least][0]), least), ways[least]


def form_of(pattern):
    """A mined pattern as `canonical` writes it, and one order of its nodes that gives that."""
    labels = pattern.edge_labels or [""] * len(pattern.edges)
    edges = tuple((*ends, label or "") for ends, label in zip(pattern.edges, labels, strict=True))
    form, orders = canonical(tuple(enumerate(pattern.nodes)), edges, pattern.directed)
    return form, orders[0]


class Census:
    """Every connected subgraph of some graphs."""

    def __init__(self, graphs):
        self.graphs = graphs
        self.occurrences = defaultdict(set)  # form: {(graph, nodes)}
        self.induced = defaultdict(set)
        self.parts = defaultdict(set)  # form: the forms of all the smaller patterns in it
        for number, graph in enumerate(graphs):
            self._count(number, graph)

    def _count(self, number, graph):
        edges, forms = edges_of(graph), {}
        for size in range(1, len(edges) + 1):
            for subset in combinations(edges, size):
                shape = nx.Graph([edge[:2] for edge in subset])
                if not nx.is_connected(shape):
                    continue
                labels = tuple((node, graph.nodes[node]["label"]) for node in sorted(shape))
                form, orders = canonical(labels, subset, graph.is_directed())
                self.occurrences[form].update((number, order) for order in orders)
                if size == sum(edge[0] in shape and edge[1] in shape for edge in edges):
                    self.induced[form].update((number, order) for order in orders)
                self.parts[form].update(other for part, other in forms.items() if part < set(subset))
                forms[frozenset(subset)] = form

    def where(self, algorithm):
        return self.induced if algorithm == "induced" else self.occurrences

    def support(self, algorithm, form, by):
        found = self.where(algorithm)[form]
        if algorithm == "single":
            return min(len({(graph, nodes[node]) for graph, nodes in found}) for node in range(len(form[0])))
        return len({self.graphs[graph].graph["person"] if by == "person" else graph for graph, _ in found})

    def mine(self, algorithm, support, by="window", min_edges=1, max_edges=None, nodes=3, containing=()):
        """{form: support}"""
        found = {form: self.support(algorithm, form, by) for form in list(self.where(algorithm))}
        found = {form: count for form, count in found.items() if count >= support and len(form[1]) <= (max_edges or 99)}
        eclipsed = {
            part
            for form in found
            for part in self.parts[form]
            if algorithm == "maximal" or (algorithm == "closed" and found[part] == found[form])
        }
        return {
            form: count
            for form, count in found.items()
            if form not in eclipsed
            and len(form[1]) >= min_edges
            and set(containing) <= set(form[0])
            and (algorithm != "induced" or len(form[0]) == nodes)
        }


def rank(form, support, directed):
    """The stated order: falling support, rising size, and then the sorted edges."""
    labels, edges = form
    ends = [(labels[source], labels[target]) for source, target, _ in edges]
    ends = ends if directed else map(sorted, ends)
    return -support, len(edges), sorted((*pair, e[2], e[0] == e[1]) for pair, e in zip(ends, edges, strict=True))
