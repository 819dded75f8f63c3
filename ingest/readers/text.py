"""Text files: CSV with a header, or raw lines of a label and a timestamp."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from lpami.core.errors import InputError
from lpami.core.text_files import decode_text
from lpami.ingest.readers.table import BLOCK_ROWS, HeaderTest, TextTable, text_schema

_Row = Sequence[int | str | None]

_SEPARATORS = ",;\t|"
_LINES_TO_JUDGE = 200
_TIMESTAMP = (
    r"(?:\d{4}[-/:.]\d\d?[-/:.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ ,;\t|]+|T)"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?"
)
_LABEL = r"(?P<label>(?:[^,;\t|]|, (?=\D))*?)"
_RAW_LINES = (
    re.compile(rf"{_LABEL}[ ,;\t|]+(?P<time>{_TIMESTAMP})"),
    re.compile(rf"(?P<time>{_TIMESTAMP})[ ,;\t|]+{_LABEL}"),
)
_ERROR_LINE = re.compile(
    r"^\W*(WARN|WARNING|INFO|DEBUG|FATAL|SEVERE|Traceback)\b|[A-Za-z\]]: "
    r"|(?i:\b(errors?|failed|failure|cannot|could not|unable to|timeout|not found|(not |un)recogni[sz]ed)\b)"
    r"|Error\b|Exception\b"
)


def read_text(path: Path, is_header: HeaderTest) -> TextTable:
    lines, encoding = _lines(path)
    head = list(islice(lines, _LINES_TO_JUDGE))
    filled = [line for line in head if line.strip()]
    if not filled:
        raise InputError("it is empty.")
    notes = ["The text is in Windows-1252, as it is not valid UTF-8."] if encoding == "cp1252" else []
    headers = {separator: next(csv.reader(filled[:1], delimiter=separator)) for separator in _SEPARATORS}
    separator = max(headers, key=lambda each: (is_header(headers[each]), len(headers[each])))
    if _match(filled[0]) or (not is_header(headers[separator]) and any(map(_match, filled))):
        return TextTable(["label", "time"], _blocks(_raw_rows(chain(head, lines)), 2), notes, kind="scene")
    header, skipped = headers[separator], head.index(filled[0]) + 1
    rows = _csv_rows(chain(head[skipped:], lines), separator, len(header), skipped)
    return TextTable(header, _blocks(rows, len(header)), notes)


def _lines(path: Path) -> tuple[Iterator[str], str]:
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    text, encoding = decode_text(content)
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=""), encoding


def _match(line: str) -> re.Match[str] | None:
    return _RAW_LINES[0].fullmatch(line.strip()) or _RAW_LINES[1].fullmatch(line.strip())


def _raw_rows(lines: Iterable[str]) -> Iterator[_Row]:
    for number, line in enumerate(lines, start=1):
        if not (text := line.strip()):
            continue
        match = _match(text)
        if _ERROR_LINE.search(match["label"] if match else text):
            yield number, "an error message", text, None, None
        elif match:
            yield number, None, text, match["label"], re.sub(r"[,;|]", " ", match["time"])
        else:
            yield number, "not a label and a timestamp", text, None, None


def _csv_rows(lines: Iterable[str], separator: str, width: int, number: int) -> Iterator[_Row]:
    """`number` is that of the header's line."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        first = number + reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error) and len(taken) == 1:
                raise InputError(f"line {first} has a field of over {csv.field_size_limit():,} characters.") from error
            if len(taken) > 1:  # the quote swallowed other rows, and there is no telling where it should end
                raise _unclosed_quote(first) from error
            yield first, "misplaced quotes", taken[0].strip(), *[None] * width
            continue
        if len(taken) > 1 and sum(_is_whole_row(line, separator, width) for line in taken) > 1:
            raise _unclosed_quote(first)
        if not "".join(cells).strip():
            continue
        if len(cells) == width or (len(cells) > width and not any(cells[width:])):
            yield first, None, None, *cells[:width]
        else:
            yield first, "not as many fields as the header", "".join(taken).strip(), *[None] * width


def _is_whole_row(line: str, separator: str, width: int) -> bool:
    return line.count(separator) >= width - 1 and re.search(_TIMESTAMP, line) is not None


def _unclosed_quote(line: int) -> InputError:
    return InputError(f"line {line} opens a quote that swallows the rows after it. Close or remove it.")


def _blocks(rows: Iterator[_Row], width: int) -> Iterator[pa.RecordBatch]:
    while block := list(islice(rows, BLOCK_ROWS)):
        yield pa.record_batch(list(zip(*block, strict=True)), schema=text_schema(width))
