"""CSV and TSV. Text that has no header is passed on, as raw lines."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lpami.ingest.formats.raw_lines import TIMESTAMP, match_raw_line, read_raw_lines
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading import headers
from lpami.ingest.reading.limits import check_width
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Row, TextTable, blocks_of
from lpami.model.errors import InputError

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_LINES_IN_HEADER = 8  # a heading may be wrapped


def read_delimited(text: TextFile, options: ImportOptions) -> TextTable:
    lines = text.lines()
    head = list(islice(lines, headers.ROWS_TO_JUDGE))
    raw = [bool(match_raw_line(line)) for line in head]
    candidates = [(at, separator) for at in range(len(head)) if not raw[at] for separator in _SEPARATORS]
    scores = [headers.header_score(_record(head[at:], separator)[0], options) for at, separator in candidates]
    if max(scores, default=(0, 0))[0] == 0 and sum(raw) * 4 >= headers.filled(head):
        return read_raw_lines(text, options)
    at, separator = candidates[headers.best_header(scores)]
    header, height = _record(head[at:], separator)
    check_width(len(header))
    strays = [
        (number, headers.ABOVE_HEADER, line.strip())
        for number, line in enumerate(head[:at], start=1)
        if headers.is_stray_row(_record([line], separator)[0], header)
    ]
    rows = _rows(chain(head[at + height :], lines), separator, header, at + height)
    return TextTable(
        f"text separated by {_SEPARATORS[separator]}" + f", with its header on line {at + 1}" * bool(at),
        header,
        blocks_of(chain(strays, rows)),
        text.assumed,
        decimal_commas=separator != ",",
    )


def _record(lines: list[str], separator: str) -> tuple[list[str], int]:
    """The cells that start on the first line, and how many lines they take."""
    for strict, taken in ((True, _LINES_IN_HEADER), (False, 1)):
        reader = csv.reader(lines[:taken], delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    return [], 1


def _rows(lines: Iterable[str], separator: str, header: list[str], number: int) -> Iterator[Row]:
    """`number` is that of the header's last line."""
    width, taken = len(header), list[str]()
    named = max((position for position, heading in enumerate(header, start=1) if heading.strip()), default=0)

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
            yield first, "misplaced quotes", taken[0].strip()
            continue
        if len(taken) > 1 and sum(_is_whole_row(line, separator, width) for line in taken) > 1:
            raise _unclosed_quote(first)
        if not "".join(cells).strip():
            continue
        if len(cells) == width or (len(cells) >= named and not "".join(cells[width:]).strip()):
            yield first, None, None, *cells[:width]
        else:
            yield first, "not as many fields as the header", "".join(taken).strip()


def _is_whole_row(line: str, separator: str, width: int) -> bool:
    return line.count(separator) >= width - 1 and re.search(TIMESTAMP, line) is not None


def _unclosed_quote(line: int) -> InputError:
    return InputError(f"line {line} opens a quote that swallows the rows after it. Close or remove it.")
