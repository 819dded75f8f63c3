"""Summaries of what a log and a view hold."""

from dataclasses import dataclass

from lpami.core.events import Kind


@dataclass(frozen=True)
class Contents:
    """What a log holds of one kind."""

    kind: Kind
    visits: int
    people: tuple[str, ...]
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Overview:
    """The strongest part of a view, with one node per label. The totals count the whole view."""

    visits: dict[str, int]
    transitions: dict[tuple[str, str], int]
    total_labels: int
    total_edges: int
    total_visits: int
