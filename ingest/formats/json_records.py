"""JSON Lines. Records that are spread over several lines, or listed in an array, are read too."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lpami.ingest.formats.registry import Precedence, TableFormat
from lpami.ingest.reading import limits
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Record, TextTable, cell_text, table_of_records
from lpami.model.errors import InputError

_DECODER = json.JSONDecoder(parse_int=str, parse_float=lambda number: number.removesuffix(".0"), strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def _read(file: SourceFile) -> TextTable:
    text, head = file.text, file.opening
    first_lines = islice(filter(str.strip, head.splitlines()), 10)
    if head.lstrip().startswith("[") or not any(map(_is_one_record, first_lines)):
        return table_of_records("JSON", _spread_records(text), text.assumed)
    return table_of_records("JSON Lines", _line_records(text), text.assumed)


def _is_one_record(line: str) -> bool:
    return line.startswith("{") and line.rstrip().endswith(("}", "},"))


def _line_records(text: TextFile) -> Iterator[Record]:
    for number, line in enumerate(text.lines(), start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield _record(number, _DECODER.decode(line.removesuffix(",")), line)
            except ValueError:
                yield number, "not JSON", line, {}
            except RecursionError:
                raise limits.too_deep(number) from None


def _spread_records(text: TextFile) -> Iterator[Record]:
    whole = next(text.pieces(limits.LARGEST_JSON_DOCUMENT + 1))
    if len(whole) > limits.LARGEST_JSON_DOCUMENT:
        raise InputError(f"it has over {limits.LARGEST_JSON_DOCUMENT:,} characters. Save it with one record to a line.")
    number, start, end = 1, 0, 0
    while (following := _BETWEEN_RECORDS.match(whole, end).end()) < len(whole):  # type: ignore[union-attr]
        number, start = number + whole.count("\n", start, following), following
        if whole.count("[", end, start) > limits.DEEPEST_NESTING:
            raise limits.too_deep(number)
        try:
            value, end = _DECODER.raw_decode(whole, start)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}).") from error
        except RecursionError:
            raise limits.too_deep(number) from None
        if end - start > limits.LONGEST_LINE:
            raise limits.too_long(number)
        yield _record(number, value, whole[start:end])


def _record(number: int, value: object, raw: str) -> Record:
    if not isinstance(value, dict):
        return number, "not a JSON object", raw, {}
    if raw.count("{") + raw.count("[") > limits.DEEPEST_NESTING and _depth(value) > limits.DEEPEST_NESTING:
        raise limits.too_deep(number)
    fields = _flattened(value)
    if "\\u" in raw and _LONE_SURROGATE.search("".join([*fields, *filter(None, fields.values())])):
        return number, "half of a Unicode character", raw, {}
    return number, None, None, fields


def _flattened(value: dict[str, Any], prefix: str = "") -> dict[str, str | None]:
    """`{"place": {"lat": 1}}` has the column `place.lat`."""
    fields: dict[str, str | None] = {}
    for key, item in value.items():
        if isinstance(item, dict):
            fields |= _flattened(item, f"{prefix}{key}.")
        else:
            fields[prefix + key] = item if isinstance(item, str) else cell_text(item)
    return fields


def _depth(value: object) -> int:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if items is None else 1 + max(map(_depth, items), default=0)


JSON = TableFormat(
    name="JSON Lines",
    endings=("jsonl", "ndjson"),
    shared_endings=("json",),
    options=("encoding",),
    precedence=Precedence.SYNTAX,
    fits=lambda file: re.match(r"\s*((#|//|```).*\n\s*){0,9}(\{|\[\s*[\[\]{])", file.opening),
    read=_read,
)
