"""Columns of times as ISO 8601 text."""

import pyarrow as pa
import pyarrow.compute as pc


def iso_text(instants: pa.ChunkedArray, offset: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each instant as its local time and offset, as in `2024-03-09T18:30:00.000000+01:00`. Offsets are in seconds.

    >>> noon = pa.chunked_array([[43_200_000_000]], pa.timestamp("us", "UTC"))
    >>> iso_text(noon, pa.chunked_array([[3600]])).to_pylist()
    ['1970-01-01T13:00:00.000000+01:00']
    """
    offset = pc.multiply(pc.divide(offset, 60), 60)  # old local mean times have seconds
    local = pc.add(instants.cast(pa.timestamp("us")), offset.cast(pa.int64()).cast(pa.duration("s")))
    distinct = pc.unique(offset).drop_null()
    suffixes = pa.array([_offset_text(seconds) for seconds in distinct.to_pylist()], pa.string())
    clock = pc.replace_substring(local.cast(pa.string()), " ", "T")
    return pc.binary_join_element_wise(clock, suffixes.take(pc.index_in(offset, distinct)), "")


def _offset_text(seconds: int) -> str:
    minutes = abs(seconds) // 60
    return f"{'-' if seconds < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}"
