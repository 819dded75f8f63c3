"""Reads graphs in gSpan's format, of which GraMi's .lg is the case with one graph.

t # 0
v 0 home
v 1 coffee shop
e 0 1 walk
"""

import json
import re
import zlib
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from lpami.miners.formats import gspan_scanning as scanning
from lpami.miners.formats.numbering import IdGraphs, resolve_ends, sort_labels
from lpami.model.arrays import Ids
from lpami.model.errors import InputError
from lpami.model.graphs.labelled import Graphs
from lpami.runtime.files import user_path

MOST_BYTES = 1 << 30
_PROBLEMS = {
    scanning.UNKNOWN_LINE: "it should start with t, v or e, as in `t # 0`, `v 0 home` and `e 0 1 walk`",
    scanning.BAD_ID: "a node's id must be a whole number from 0 to 2,147,483,647, and an edge needs two",
    scanning.NO_LABEL: "the node has no label",
    scanning.AFTER_THE_END: "it comes after `t # -1`, which closed the last graph",
}


class _LineError(Exception):
    def __init__(self, content: bytes, position: int, problem: str) -> None:
        before = content[: position + 1].splitlines()
        line = content[position + 1 - len(before[-1]) :][:80].splitlines()[0].decode(errors="replace")
        super().__init__(f"line {len(before):,} is {line!r}, but {problem}.")


def read_graphs(path: str | PathLike[str], directed: bool = True) -> Graphs:
    r"""The graphs of a file in gSpan's text format, which may be gzipped. Their labels are text.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "days.txt").write_text("t # 0\nv 0 home\nv 1 work\ne 0 1 0\n")
    ...     graphs = read_graphs(Path(folder, "days.txt"))
    >>> len(graphs), list(graphs.labels)
    (1, ['home', 'work'])
    """
    try:
        return _parse(_content(user_path(path)), directed)
    except (_LineError, InputError) as error:
        raise InputError(f"{path} cannot be read as graphs: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _content(path: Path) -> bytes:
    """In UTF-8, with a newline at the end."""
    with path.open("rb") as file:
        if file.peek(2).startswith(b"\x1f\x8b"):
            import gzip

            content = gzip.GzipFile(fileobj=file).read(MOST_BYTES + 1)
        else:
            content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"it holds more than the limit of {MOST_BYTES >> 30} GB.")
    if not content.isascii():
        from lpami.runtime.text_files import decode_text

        content = decode_text(content)[0].encode()
    return content if content.endswith(b"\n") else content + b"\n"


def _parse(content: bytes, directed: bool) -> Graphs:
    columns, outcome = scanning.scan(content)
    graphs, nodes, edges, labels, position = columns.counts.tolist()
    if outcome != scanning.WHOLE:
        raise _LineError(content, position, _PROBLEMS[outcome])
    if not graphs:
        raise InputError("it holds no graph.")
    lengths = (graphs + 1, nodes, graphs + 1, edges, edges)
    listing = IdGraphs(*(column[:length] for column, length in zip(columns.listing, lengths, strict=True)))
    if (wrong := resolve_ends(listing)) > 0:
        raise _LineError(content, _find_line(content, b"v", wrong - 1), "its graph already has a node with that id")
    if wrong < 0:
        raise _LineError(content, _find_line(content, b"e", -wrong - 1), "its graph has no node with one of those ids")
    texts = [_label(content, *span) for span in columns.label_spans[:labels].tolist()]
    node_labels, node_label = _in_use(texts, columns.node_label[:nodes])
    edge_labels, edge_label = _in_use(texts, columns.edge_label[:edges])
    names = columns.graph_id[:graphs].tolist()
    labelled = edge_labels not in ((), ("",))
    return Graphs(
        names=names if len(set(names)) == graphs else range(graphs),
        labels=node_labels,
        node_start=listing.node_start,
        node_label=node_label,
        node_names=memoryview(listing.node_id),  # type: ignore[arg-type]
        edge_start=listing.edge_start,
        edge_source=listing.edge_source,
        edge_target=listing.edge_target,
        directed=directed,
        edge_labels=edge_labels if labelled else (),
        edge_label=edge_label if labelled else None,
    )


def _label(content: bytes, start: int, end: int) -> str:
    """The rest of a line, or the JSON string that it holds."""
    text = content[start:end].decode().strip()
    if re.fullmatch(r"-?[\d.]+(\s+-?[\d.]+)+", text):
        raise _LineError(content, start, "it has too many numbers. If they are one label, put it in double quotes")
    if not text.startswith('"'):
        if re.search(r"(^|\s)[#%](\s|$)|\s#\D", text):
            raise _LineError(
                content, start, "a comment needs a line of its own. If it is a label, put it in double quotes"
            )
        return text
    try:
        return str(json.loads(text))
    except ValueError:
        raise _LineError(content, start, "its label opens a quotation and is not a JSON string") from None


def _in_use(texts: list[str], numbers: Ids) -> tuple[tuple[str, ...], Ids]:
    used = np.zeros(len(texts), bool)
    used[numbers] = True
    stand_in = texts[used.argmax()] if len(numbers) else None
    return sort_labels(
        [text if is_used else stand_in for text, is_used in zip(texts, used, strict=True) if len(numbers)], numbers
    )


def _find_line(content: bytes, letter: bytes, index: int) -> int:
    return next(islice(re.finditer(rb"(?:^|[\r\n])[ \t]*(?i:%b)" % letter, content), index, None)).end() - 1
