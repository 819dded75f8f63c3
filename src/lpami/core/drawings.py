"""What is shown of patterns and of a view."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lpami.core.layouts import in_a_ring, in_columns
from lpami.core.overview import Overview
from lpami.core.svg import Drawing, Edge, Node, to_svg
from lpami.core.wording import counted, duration

if TYPE_CHECKING:
    from lpami.core.patterns import Pattern


def patterns_svg(patterns: Sequence["Pattern"], most: int) -> str:
    drawings = list(map(_pattern, patterns[:most]))
    if len(patterns) > most or not drawings:
        drawings.append(Drawing(f"Showing {len(drawings)} of {counted(len(patterns), 'pattern')}.", (), (), ()))
    return to_svg(drawings)


def overview_svg(overview: Overview) -> str:
    """A box counts visits, and an arrow's width how often one came next after the other."""
    number = {label: node for node, label in enumerate(overview.visits)}
    most = max(overview.transitions.values(), default=1)
    edges = [
        Edge(number[source], number[target], f"{count:,}", 0.8 + 4.2 * count / most)
        for (source, target), count in sorted(overview.transitions.items(), key=lambda item: -item[1])
    ]
    caption = (
        f"The strongest {len(number):,} of {counted(overview.total_labels, 'label')} and "
        f"{len(edges):,} of {counted(overview.total_edges, 'link')}, in {counted(overview.total_visits, 'visit')}"
    )
    nodes = [Node(label, f"{visits:,}") for label, visits in overview.visits.items()]
    return to_svg([Drawing(caption, nodes, edges, in_a_ring(len(nodes), [edge[:2] for edge in edges]))])


def _pattern(pattern: "Pattern") -> Drawing:
    labels = ["" if label is None else str(label) for label in pattern.edge_labels or [None] * len(pattern.edges)]
    notes = list(map(duration, pattern.median_gaps)) or labels
    edges = [Edge(*ends, note) for ends, note in zip(pattern.edges, notes, strict=True)]
    nodes = [Node(str(label)) for label in pattern.nodes]
    return Drawing(
        f"Support {pattern.support:,}", nodes, edges, in_columns(len(nodes), pattern.edges), pattern.directed
    )
