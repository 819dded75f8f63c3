"""Draws small graphs as SVG, with no other program."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from lpami.drawing.diagrams import Diagram, Link, Node

_ROW, _GAP, _MARGIN, _LINE, _CAPTION = 66, 92, 44, 16, 26
_INK, _FILL, _BORDER, _MUTED = "#0f172a", "#dbeafe", "#60a5fa", "#64748b"


class Drawing(NamedTuple):
    """A diagram under a caption."""

    caption: str
    diagram: Diagram  # whose nodes have places


class _Box(NamedTuple):
    centre: complex
    width: float
    height: float

    def border_towards(self, point: complex) -> complex:
        way = point - self.centre
        return self.centre + way / max(
            abs(way.real) / (self.width / 2 + 2), abs(way.imag) / (self.height / 2 + 2), 1e-9
        )


def to_svg(drawings: Sequence[Drawing]) -> str:
    """One SVG picture of the drawings, one below another, on white."""
    parts, width, height = [], 1.0, 0.0
    for drawing in drawings:
        body, size = _draw(*drawing)
        parts.append(f'<g transform="translate(0 {height:.0f})">{body}</g>')
        width, height = max(width, size.real), height + size.imag
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
        f'height="{height:.0f}" style="max-width:100%;height:auto" font-family="system-ui, sans-serif" font-size="13" '
        f'text-anchor="middle" class="tex2jax_ignore mathjax_ignore"><rect width="100%" height="100%" fill="white"/>'
        + "\n".join(parts)
        + "</svg>\n"
    )


def _draw(title: str, drawing: Diagram) -> tuple[str, complex]:
    """The SVG of one diagram, and its size. Sizes and points are complex numbers of pixels: x + y * 1j."""
    places = [node.place or (0, 0) for node in drawing.nodes]
    most = max([1, *(edge.weight for edge in drawing.edges)])
    lines = [
        textwrap.wrap(str(node.label), 18, max_lines=2, placeholder="…") + ([node.note] if node.note else [])
        for node in drawing.nodes
    ]
    widths = [20 + max(map(_text_width, each), default=0) for each in lines]
    widest, (xs, ys) = max(widths, default=0), zip(*places or [(0, 0)], strict=True)
    longest = max((abs(xs[edge.source] - xs[edge.target]) for edge in drawing.edges), default=0)
    margin = (
        _MARGIN + 10 * any(edge.source == edge.target for edge in drawing.edges) + 12 * min(longest, 4) * (longest > 1)
    )
    corner = complex(16 + widest / 2, _CAPTION + margin)
    boxes = [
        _Box(corner + complex((x - min(xs)) * (widest + _GAP), (y - min(ys)) * _ROW), width, 14 + _LINE * len(text))
        for (x, y), width, text in zip(places, widths, lines, strict=True)
    ]
    pairs = [edge[:2] for edge in drawing.edges]
    edges = [
        _edge(
            edge,
            boxes,
            0.8 + 4.2 * edge.weight / most if edge.weight else 1.4,
            pairs[:number].count(edge[:2]) + (edge[1::-1] in pairs),
        )
        for number, edge in enumerate(drawing.edges)
    ]
    caption = f'<text x="16" y="22" text-anchor="start" fill="{_MUTED}">{_text(title)}</text>'
    body = [
        caption,
        *(line for line, _ in edges),
        *map(_node, drawing.nodes, boxes, lines),
        *(note for _, note in edges),
    ]
    width = max(32 + widest + (max(xs) - min(xs)) * (widest + _GAP), 32 + _text_width(title))
    return "".join(body), complex(width, _CAPTION + 2 * margin + (max(ys) - min(ys)) * _ROW)


def _node(node: Node, box: _Box, lines: list[str]) -> str:
    x, y = box.centre.real, box.centre.imag
    texts = (
        f'<text x="{x:.0f}" y="{y + 4.5 + _LINE * (row - (len(lines) - 1) / 2):.0f}" '
        f'fill="{_MUTED if node.note and row == len(lines) - 1 else _INK}">{_text(line)}</text>'
        for row, line in enumerate(lines)
    )
    return (
        f'<g><title>{_text(str(node.label))}</title><rect x="{x - box.width / 2:.0f}" y="{y - box.height / 2:.0f}" '
        f'width="{box.width:.0f}" height="{box.height:.0f}" rx="8" fill="{_FILL}" stroke="{_BORDER}"/>'
        f"{''.join(texts)}</g>"
    )


def _edge(edge: Link, boxes: Sequence[_Box], width: float, rivals: int) -> tuple[str, str]:
    """Its line and its note. It bends to clear `rivals` between the same nodes, and the nodes in its way."""
    source, target = boxes[edge.source], boxes[edge.target]
    if edge.source == edge.target:
        top = source.centre - 0.5j * source.height
        points = [top - 9, top - 26 - 28j, top + 26 - 28j, top + 9 - 1j]
    else:
        bends = (34 * rivals + more for more in (0, 45, 90, 135, 180, -45, -90, -135)[: 5 if rivals else None])
        points = min((_curve(source, target, bend) for bend in bends), key=lambda curve: _crossings(curve, boxes))
    tip, head = points[3], ""
    if not edge.undirected:
        back = (points[2] - tip) / abs(points[2] - tip) * (7 + 1.4 * width)
        head = (
            f'<path d="M{_at(tip)}L{_at(tip + back * (1 + 0.42j))}L{_at(tip + back * (1 - 0.42j))}Z" fill="{_MUTED}"/>'
        )
        points[3] = tip + back * 0.8
    middle = _along(points, 0.5)
    line = (
        f'<path d="M{_at(points[0])}C{" ".join(map(_at, points[1:]))}" fill="none" '
        f'stroke="{_MUTED}" stroke-width="{width:.1f}"/>'
    )
    note = (
        f'<text x="{middle.real:.0f}" y="{middle.imag - 4 - width / 2:.0f}" font-size="11" '
        f'fill="{_MUTED}" stroke="white" stroke-width="3" paint-order="stroke">{_text(edge.note)}</text>'
    )
    return line + head, note if edge.note else ""


def _curve(source: _Box, target: _Box, bend: float) -> list[complex]:
    way = target.centre - source.centre
    control = source.centre + way / 2 - 1j * way / abs(way) * bend
    start, end = source.border_towards(control), target.border_towards(control)
    return [start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]


def _crossings(curve: Sequence[complex], boxes: Sequence[_Box]) -> int:
    """How many of some points along the curve lie on a box, or nearly."""
    points = [_along(curve, step / 24) for step in range(4, 21)]
    offsets = ((point - box.centre, box) for point in points for box in boxes)
    return sum(abs(way.real) < box.width / 2 + 5 and abs(way.imag) < box.height / 2 + 5 for way, box in offsets)


def _along(curve: Sequence[complex], share: float) -> complex:
    return sum(math.comb(3, n) * share**n * (1 - share) ** (3 - n) * point for n, point in enumerate(curve))


def _at(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _text(text: str) -> str:
    """XML has no way to hold control characters."""
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))


def _text_width(text: str) -> float:
    return math.fsum(
        13 if unicodedata.east_asian_width(each) in "WF" else 9 if each.isupper() else 7.2 for each in text
    )
