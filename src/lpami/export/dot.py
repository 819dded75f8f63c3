"""Graphviz drawings. Their colours read on both light and dark pages."""

import math
import textwrap
from collections.abc import Iterable

from lpami.core.overview import Overview
from lpami.core.patterns import Pattern
from lpami.core.wording import duration

_FONT = 'fontname="Helvetica"'
_NODE = f'shape=box, style="rounded,filled", fillcolor="#dbeafe", color="#60a5fa", fontcolor="#0f172a", {_FONT}'
_EDGE = f'color="#7c8ba1", fontcolor="#7c8ba1", arrowsize=0.7, {_FONT}'


def pattern_dot(pattern: Pattern) -> str:
    nodes = (f"{node} [label={_quoted(label)}, fontsize=11]" for node, label in enumerate(pattern.nodes))
    direction = "forward" if pattern.directed else "none"
    edges = (
        f'{source} -> {target} [label=" {duration(gap)} ", fontsize=9, dir={direction}]'
        for (source, target), gap in zip(pattern.edges, pattern.median_gaps, strict=True)
    )
    return _graph("rankdir=LR, ranksep=0.2", [*nodes, *edges])


def overview_dot(overview: Overview) -> str:
    """A label's size carries its visits, and an edge's width its count."""
    number = {label: node for node, label in enumerate(overview.visits)}
    most_visits = max(overview.visits.values(), default=1)
    most_transitions = max(overview.transitions.values(), default=1)
    nodes = (
        f"{number[label]} [label={_quoted(label, f'{visits:,}')}, tooltip={_quoted(label)}, "
        f"fontsize={11 + 8 * math.sqrt(visits / most_visits):.1f}]"
        for label, visits in overview.visits.items()
    )
    edges = (
        f'{number[source]} -> {number[target]} [label="  {count:,} ", fontsize=11, '
        f"penwidth={0.5 + 4 * count / most_transitions:.2f}, weight={1 + 20 * count // most_transitions}]"
        for (source, target), count in overview.transitions.items()
    )
    return _graph("rankdir=TB, ranksep=0.3, nodesep=0.25", [*nodes, *edges])


def _graph(layout: str, statements: Iterable[str]) -> str:
    defaults = [f'graph [bgcolor="transparent", {layout}]', f"node [{_NODE}]", f"edge [{_EDGE}]"]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in (*defaults, *statements)) + "}\n"


def _quoted(label: str, *more_lines: str) -> str:
    """Graphviz reads backslash escapes and character entities even inside quotes."""
    lines = [*textwrap.wrap(label, 20, max_lines=3, placeholder="…"), *more_lines]
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
