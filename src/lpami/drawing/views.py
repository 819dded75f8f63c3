"""The picture of a whole view: its commonest labels in a ring, with the links between them."""

from lpami.drawing.diagrams import Diagram
from lpami.drawing.layouts import in_a_ring
from lpami.drawing.svg import Drawing, to_svg
from lpami.model.wording import counted


def view_svg(diagram: Diagram, visits: int) -> str:
    """The SVG of a view with this many visits. A box counts visits, and an arrow how often one came next."""
    edges = [edge._replace(note=f"{edge.weight:,}") for edge in sorted(diagram.edges, key=lambda edge: -edge.weight)]
    places = in_a_ring(len(diagram.nodes), [edge[:2] for edge in edges])
    nodes = [node._replace(note=f"{node.weight:,}", place=at) for node, at in zip(diagram.nodes, places, strict=True)]
    caption = (
        f"The strongest {len(nodes):,} of {counted(len(nodes) + diagram.hidden_nodes, 'label')} and "
        f"{len(edges):,} of {counted(len(edges) + diagram.hidden_edges, 'link')}, in {counted(visits, 'visit')}"
    )
    return to_svg([Drawing(caption, Diagram(nodes, edges))])
