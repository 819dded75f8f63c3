"""What is shown of patterns and of a view."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lpami.core.diagrams import Diagram, pattern_diagram
from lpami.core.layouts import in_a_ring
from lpami.core.svg import Drawing, to_svg
from lpami.core.wording import counted

if TYPE_CHECKING:
    from lpami.core.patterns import Pattern


def patterns_svg(patterns: Sequence["Pattern"], most: int) -> str:
    drawings = [Drawing(f"Support {pattern.support:,}", pattern_diagram(pattern)) for pattern in patterns[:most]]
    if len(patterns) > most or not drawings:
        drawings.append(Drawing(f"Showing {len(drawings)} of {counted(len(patterns), 'pattern')}.", Diagram((), ())))
    return to_svg(drawings)


def view_svg(diagram: Diagram, visits: int) -> str:
    """A box counts visits, and an arrow how often one came next after the other."""
    edges = [edge._replace(note=f"{edge.weight:,}") for edge in sorted(diagram.edges, key=lambda edge: -edge.weight)]
    places = in_a_ring(len(diagram.nodes), [edge[:2] for edge in edges])
    nodes = [node._replace(note=f"{node.weight:,}", place=at) for node, at in zip(diagram.nodes, places, strict=True)]
    caption = (
        f"The strongest {len(nodes):,} of {counted(len(nodes) + diagram.hidden_nodes, 'label')} and "
        f"{len(edges):,} of {counted(len(edges) + diagram.hidden_edges, 'link')}, in {counted(visits, 'visit')}"
    )
    return to_svg([Drawing(caption, Diagram(nodes, edges))])
