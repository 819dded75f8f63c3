"""Keeps the vectors of the library's captures and the recogniser's scores for them, so that a correction starts there.

It is one Arrow file, which is mapped into memory, and which any change of the photos or the recogniser replaces.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Floats
from lpami.runtime.files import private_folder, replacing
from lpami.store.layout import FolderLayout

_FILE = "scores.arrow"


class ScoredPhotos(NamedTuple):
    """Each array has one number or one row for each content."""

    recogniser: str  # a digest of its identity
    contents: pa.Array  # sorted
    vectors: Floats
    scores: Mapping[str, Floats]


def read_scores(folder: FolderLayout) -> ScoredPhotos | None:
    """What was last written, or None if that is missing or unreadable."""
    with suppress(OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        rows = pa.ipc.open_file(pa.memory_map(str(folder.cache / _FILE))).get_batch(0)
        rows.validate(full=True)
        arrays = {name: _as_numbers(rows[name]) for name in rows.schema.names if name != "content"}
        return ScoredPhotos(rows.schema.metadata[b"recogniser"].decode(), rows["content"], arrays.pop("vector"), arrays)
    return None


def write_scores(folder: FolderLayout, scored: ScoredPhotos) -> None:
    """Replace what the cache holds. Call it while the folder is `writing`."""
    columns = {name: _as_column(array) for name, array in {"vector": scored.vectors, **scored.scores}.items()}
    rows = pa.record_batch(columns | {"content": scored.contents})
    schema = rows.schema.with_metadata({"recogniser": scored.recogniser})
    with replacing(private_folder(folder.cache) / _FILE) as file, pa.ipc.new_file(file, schema) as writer:
        writer.write_batch(rows)


def scrub_scores(folder: FolderLayout, contents: pa.Array) -> None:
    """Delete the scores unless all are of these contents, and any that a killed command left half written."""
    scored = read_scores(folder)
    if scored is None or pc.is_in(scored.contents, contents).false_count:
        (folder.cache / _FILE).unlink(missing_ok=True)
    for draft in folder.cache.glob(f".{_FILE}.*"):
        draft.unlink()


def _as_column(array: Floats) -> pa.Array:
    values = pa.array(array.ravel())
    return values if array.ndim == 1 else pa.FixedSizeListArray.from_arrays(values, array.shape[1])


def _as_numbers(column: pa.Array) -> Floats:
    is_matrix = pa.types.is_fixed_size_list(column.type)
    numbers: Floats = column.values.to_numpy().reshape(len(column), -1) if is_matrix else column.to_numpy()
    return numbers
