"""Writes patterns in gSpan's format: `t # NUMBER * SUPPORT`, then nodes, edges and perhaps `x` with the graphs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from os import PathLike
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from lpami.miners import shapes
from lpami.miners.corpus import Corpus
from lpami.model.arrays import Bytes, Ids, Ints, offsets
from lpami.model.errors import InputError
from lpami.model.graphs.labelled import Label, gspan_word
from lpami.runtime.compiled import kernel
from lpami.runtime.files import user_path, writing

SPACE, NEWLINE, ZERO, HASH, STAR, T, V, E = b" \n0#*tve"


class Words(NamedTuple):
    """Label l is text[start[l]:start[l + 1]]."""

    text: Bytes
    start: Ints


class Batch(NamedTuple):
    """Some consecutive patterns, as the kernel that writes them reads them."""

    first_number: int
    directed: int
    supports: Ids
    sizes: Ids
    edges: Ids  # rows of (tail, head, arc kind)
    edge_label: Ids
    node_counts: Ids
    node_label: Ids


def write_patterns(
    path: str | PathLike[str],
    corpus: Corpus,
    parts: Iterable[tuple[Ids, Ids, Ids]],
    where: Iterable[Sequence[Any]] | None,
) -> None:
    """Write patterns that were mined from `corpus`. The file is gzipped if its name ends in .gz.

    Each of `parts` is some patterns' supports, sizes and edges. `where` has the names of each pattern's graphs.
    """
    texts, path = _texts(corpus, parts), user_path(path)
    try:
        with writing(path) as file, _compressing(file) if path.suffix.lower() == ".gz" else nullcontext(file) as sink:
            sink.writelines((text.data for text, _ in texts) if where is None else _with_graphs(corpus, texts, where))
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None


def _compressing(file: BinaryIO) -> Any:
    import gzip

    return gzip.GzipFile("", "wb", 6, file)


def _with_graphs(
    corpus: Corpus, texts: Iterator[tuple[Bytes, Ints]], where: Iterable[Sequence[Any]]
) -> Iterator[bytes]:
    """Each pattern's text with its line `x`. Graphs whose names are not numbers go by their positions."""
    graphs, each = corpus.graphs, iter(where)
    names = graphs.names if all(isinstance(name, int) for name in graphs.names) else range(len(graphs))
    words = {name: f" {number}" for name, number in zip(graphs.names, names, strict=True)}
    for text, ends in texts:
        for piece, its_graphs in zip(np.split(text, ends[:-1]), each, strict=False):
            yield piece[:-1].tobytes() + f"x{''.join(map(words.__getitem__, its_graphs))}\n\n".encode()


def _texts(corpus: Corpus, parts: Iterable[tuple[Ids, Ids, Ids]]) -> Iterator[tuple[Bytes, Ints]]:
    """Batches of text, with where each pattern ends."""
    graphs, kinds, number = corpus.graphs, corpus.kinds, 0
    node_words, edge_words = _words(graphs.labels), _words(graphs.edge_labels or ["0"])
    for supports, sizes, edges in parts:
        nodes = shapes.node_labels(kinds, sizes, edges)
        batch = Batch(number, graphs.directed, supports, sizes, edges, kinds.label[edges[:, 2] >> 1], *nodes)
        labels = np.diff(node_words.start)[batch.node_label].sum() + np.diff(edge_words.start)[batch.edge_label].sum()
        text, ends = np.empty(labels + 48 * (len(edges) + len(sizes)), np.uint8), np.empty(len(sizes), np.int64)
        _write(batch, node_words, edge_words, text, ends)
        yield text[: ends[-1]], ends
        number += len(sizes)


def _words(labels: Sequence[Label]) -> Words:
    words = [gspan_word(label).encode() for label in labels]
    return Words(np.frombuffer(b"".join(words), np.uint8), offsets([*map(len, words)]))


@kernel
def _write(batch: Batch, node_words: Words, edge_words: Words, text: Bytes, ends: Ints) -> None:
    at, first_node, first_edge = 0, 0, 0
    for pattern in range(len(ends)):
        at = _put_number(text, _put(text, _put(text, at, T), HASH), batch.first_number + pattern)
        at = _put_number(text, _put(text, at, STAR), batch.supports[pattern] + 0)
        text[at - 1] = NEWLINE
        for node in range(batch.node_counts[pattern]):
            at = _put_number(text, _put(text, at, V), node + 0)
            at = _put_label(text, at, node_words, batch.node_label[first_node + node])
        for edge in range(first_edge, first_edge + batch.sizes[pattern]):
            turned = batch.edges[edge, 2] & 1 & batch.directed
            at = _put_number(text, _put(text, at, E), batch.edges[edge, turned] + 0)
            at = _put_number(text, at, batch.edges[edge, 1 - turned] + 0)
            at = _put_label(text, at, edge_words, batch.edge_label[edge])
        text[at], at = NEWLINE, at + 1
        ends[pattern], first_node, first_edge = (
            at,
            first_node + batch.node_counts[pattern],
            first_edge + batch.sizes[pattern],
        )


@kernel
def _put(text: Bytes, at: int, letter: int) -> int:
    text[np.uint64(at)], text[np.uint64(at + 1)] = letter, SPACE
    return at + 2


@kernel
def _put_number(text: Bytes, at: int, number: int) -> int:
    end, rest = at + 1, number
    while rest >= 10:
        end, rest = end + 1, rest // 10
    for place in range(end - 1, at - 1, -1):
        text[np.uint64(place)], number = ZERO + number % 10, number // 10
    text[np.uint64(end)] = SPACE
    return end + 1


@kernel
def _put_label(text: Bytes, at: int, words: Words, label: int) -> int:
    for place in range(words.start[label], words.start[label + 1]):
        text[np.uint64(at)], at = words.text[np.uint64(place)], at + 1
    text[np.uint64(at)] = NEWLINE
    return at + 1
