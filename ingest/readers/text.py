"""Text files: CSV with a header, or raw lines of a label and a timestamp."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import charset_normalizer
import pyarrow as pa

from lpami.core.errors import InputError
from lpami.ingest.readers.table import BLOCK_ROWS, HeaderTest, TextTable, text_schema

_Row = Sequence[int | str | None]

_SEPARATORS = ",;\t|"
_LINES_TO_JUDGE = 200
_TIMESTAMP = (
    r"(?:\d{4}[-/:.]\d\d?[-/:.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ ,;\t|]+|T)"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?"
)
_LABEL = r"(?P<label>[^,;\t|]*?)"
_RAW_LINES = (
    re.compile(rf"{_LABEL}[ ,;\t|]+(?P<time>{_TIMESTAMP})"),
    re.compile(rf"(?P<time>{_TIMESTAMP})[ ,;\t|]+{_LABEL}"),
)
_ERROR_LINE = re.compile(
    r"^\W*(error|warning|traceback)\b|\berror\W*$|exception\b|\bnot (found|recogni[sz]ed)\b|\bunrecogni[sz]ed\b",
    re.IGNORECASE,
)


def read_text(path: Path, has_time: HeaderTest) -> TextTable:
    lines = _lines(path)
    head = list(islice(lines, _LINES_TO_JUDGE))
    filled = [line for line in head if line.strip()]
    if not filled:
        raise InputError("it is empty.")
    headers = {separator: next(csv.reader(filled[:1], delimiter=separator)) for separator in _SEPARATORS}
    separator = max(headers, key=lambda each: (has_time(headers[each]), len(headers[each])))
    if not has_time(headers[separator]) and _are_raw_lines(filled):
        return TextTable(["label", "time"], _blocks(_raw_rows(chain(head, lines)), 2), kind="scene")
    header, skipped = headers[separator], head.index(filled[0]) + 1
    rows = _csv_rows(chain(head[skipped:], lines), separator, len(header), skipped)
    return TextTable(header, _blocks(rows, len(header)))


def _lines(path: Path) -> Iterator[str]:
    with pa.input_stream(path) as stream:  # decompresses by the file's extension
        content = stream.read()
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    if text is None or "\0" in str(text)[:4096]:
        raise InputError("it is not text. LPaMI reads CSV, Parquet, and lines of a label and a timestamp.")
    return io.TextIOWrapper(io.BytesIO(text.output().removeprefix(b"\xef\xbb\xbf")), "utf-8", newline="")


def _are_raw_lines(lines: list[str]) -> bool:
    """The first line that is not an error message is an event already, or most lines are."""
    events = [_match(line) is not None for line in lines if not _ERROR_LINE.search(line.strip())]
    return not events or events[0] or (sum(events) * 2 > len(events) and "," not in lines[0])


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
            if len(taken) > 1:  # the quote swallowed other rows, and there is no telling where it should end
                raise InputError(f"line {first} opens a quote that is not closed. Close or remove it.") from error
            yield first, "misplaced quotes", taken[0].strip(), *[None] * width
            continue
        if not "".join(cells).strip():
            continue
        if len(cells) == width or (len(cells) > width and not any(cells[width:])):
            yield first, None, None, *cells[:width]
        else:
            yield first, "not as many fields as the header", "".join(taken).strip(), *[None] * width


def _blocks(rows: Iterator[_Row], width: int) -> Iterator[pa.RecordBatch]:
    while block := list(islice(rows, BLOCK_ROWS)):
        yield pa.record_batch(list(zip(*block, strict=True)), schema=text_schema(width))
