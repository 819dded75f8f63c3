"""A view cut down to what can be read in one drawing, with the visits behind each node and edge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lpami.drawing.diagrams import Diagram, Link, Node
from lpami.insights.occasions import Occasions, aligned_columns
from lpami.model.arrays import Ints
from lpami.model.graphs.alignments import WindowAlignment
from lpami.model.graphs.notation import chain_text
from lpami.model.selection import Shape
from lpami.model.timeline import Timeline


@dataclass(frozen=True, kw_only=True)
class ViewDiagram(Diagram):
    """A diagram of a view that knows which visits each node and edge stands for."""

    timeline: Timeline = field(repr=False, compare=False)
    node_of: Ints = field(repr=False, compare=False)  # for each visit; -1 if its node is hidden
    steps: Ints = field(repr=False, compare=False)  # the visits that are linked to the next

    def behind_node(self, node: int) -> Occasions:
        """The visits that a node stands for."""
        return Occasions(str(self.nodes[node].label), self.timeline, np.flatnonzero(self.node_of == node)[:, None])

    def behind_edge(self, edge: int) -> Occasions:
        """The pairs of linked visits that an edge stands for."""
        source, target = self.edges[edge][:2]
        first = self.steps[(self.node_of[self.steps] == source) & (self.node_of[self.steps + 1] == target)]
        title = chain_text([self.nodes[source].label, self.nodes[target].label])
        return Occasions(title, self.timeline, np.column_stack((first, first + 1)))


def view_diagram(
    timeline: Timeline, shape: Shape, most_nodes: int, most_edges: int, alignments: Sequence[WindowAlignment] = ()
) -> ViewDiagram:
    """A diagram of the most visited nodes, or of a sequence's first ones, and the commonest links between them.

    The shape `merged` sums all the windows and people by label. The shape `aligned` needs `alignments`.
    """
    steps, visits = np.flatnonzero(timeline.is_linked), np.arange(len(timeline))
    slot = np.zeros_like(visits)  # visits with one slot and label are one node
    if shape == "cumulated":
        slot = timeline.window
    elif shape == "sequence":
        slot, steps = visits, steps[timeline.window[steps] == timeline.window[steps + 1]]
    elif shape == "aligned":
        slot = np.unique(timeline.window << 32 | aligned_columns(timeline, alignments), return_inverse=True)[1]
        steps = steps[timeline.day[steps] == timeline.day[steps + 1]]
    _, example, node, counts = np.unique(
        slot << 32 | timeline.label, return_index=True, return_inverse=True, return_counts=True
    )
    shown = np.argsort(-counts, kind="stable")[:most_nodes]
    number = np.full(len(counts), -1)
    number[shown] = np.arange(len(shown))
    pairs, weights = np.unique(node[steps] << 32 | node[steps + 1], return_counts=True)
    edges = _strongest_edges(number[pairs >> 32], number[pairs & 0xFFFFFFFF], weights, most_edges)
    nodes = _nodes(timeline, shape, example[shown].tolist(), counts[shown].tolist(), slot[example[shown]])
    if shape == "sequence":
        edges = [edge._replace(weight=0) for edge in edges]
    hidden = len(counts) - len(nodes), len(pairs) - len(edges)
    return ViewDiagram(nodes, edges, *hidden, timeline=timeline, node_of=number[node], steps=steps)


def _nodes(timeline: Timeline, shape: Shape, examples: list[int], counts: list[int], slots: Ints) -> list[Node]:
    """The nodes to draw, given for each one of its visits, its number of visits and its slot."""
    nodes, filled = [], Counter[int]()
    for visit, count, column in zip(examples, counts, np.unique(slots, return_inverse=True)[1].tolist(), strict=True):
        node, row = Node(timeline.name(visit), count), filled[column]
        filled[column] += 1
        if shape == "sequence":
            day = "" if timeline.granularity == "day" else f"{timeline.date(visit):%a} {timeline.date(visit).day}, "
            node = node._replace(weight=0, note=day + (timeline.clock(visit) or "no time"), place=(column, 0))
        elif shape == "aligned":  # the commonest in the middle, and the rest above and below by turns
            node = node._replace(place=(column, (row + 1) // 2 * (-1) ** row))
        elif shape == "cumulated":
            window = timeline.windows[timeline.window[visit]]
            node = node._replace(box=f"{window.person}, {window.name}" if len(timeline.people) > 1 else window.name)
        nodes.append(node)
    return nodes


def _strongest_edges(sources: Ints, targets: Ints, counts: Ints, most: int) -> list[Link]:
    """Up to `most` edges: first each shown node's commonest link to another, and then the commonest of the rest."""
    among_shown = np.flatnonzero((sources >= 0) & (targets >= 0))
    by_count = among_shown[np.argsort(-counts[among_shown], kind="stable")]
    between = by_count[sources[by_count] != targets[by_count]]
    _, first_mention = np.unique(np.column_stack((sources[between], targets[between])), return_index=True)
    drawn = [*dict.fromkeys([*between[np.sort(first_mention // 2)], *by_count[:most]])][:most]
    return [Link(int(sources[pair]), int(targets[pair]), int(counts[pair])) for pair in drawn]
