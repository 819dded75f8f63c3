"""What every reader yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from lpami.core.events import Kind

BLOCK_ROWS = 65_536

# Says whether some column names include one that holds the time or the label.
HeaderTest = Callable[[Sequence[str]], bool]


@dataclass
class TextTable:
    """A source as blocks of text. Each block follows `text_schema`."""

    columns: list[str]
    blocks: Iterator[pa.RecordBatch]
    assumed: list[str] = field(default_factory=list)
    kind: Kind | None = None  # where the format itself says


def text_schema(width: int) -> pa.Schema:
    """`row` is the line or row number. A row that is no event has a `flaw`, and its text in `raw`."""
    cells = [(cell_name(position), pa.string()) for position in range(width)]
    return pa.schema([("row", pa.int64()), ("flaw", pa.string()), ("raw", pa.string()), *cells])


def cell_name(position: int) -> str:
    """Columns are named by position, so that no header is ever read as Spark SQL."""
    return f"c{position}"
