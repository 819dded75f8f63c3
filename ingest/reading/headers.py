"""Finds the header among a table's first rows, below any title."""

from collections.abc import Sequence

from lpami.ingest.options import ImportOptions
from lpami.ingest.text.columns import roles_named

ROWS_TO_JUDGE = 200
ABOVE_HEADER = "above the header"


def header_score(cells: Sequence[str], options: ImportOptions) -> tuple[int, int]:
    """Higher for a likelier header: how many of the time and the label it names, then how many cells it fills."""
    width = filled(cells)
    return roles_named(cells, options) if width > 1 else 0, width


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def best_header(scores: Sequence[tuple[int, int]]) -> int:
    """The first row that names both; failing that, the first with the best score."""
    return next((row for row, score in enumerate(scores) if score[0] == 2), scores.index(max(scores)))


def is_stray_row(cells: Sequence[str], header: Sequence[str]) -> bool:
    """A row above the header that is as full as the header may be data, so it is not dropped without a word."""
    return filled(cells) >= max(filled(header), 3)
