"""CSV and TSV: text with a header, separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lpami.ingest.formats.registry import Precedence, TableFormat
from lpami.ingest.reading import headers
from lpami.ingest.reading.limits import check_width
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.table import Row, TextTable, blocks_of
from lpami.ingest.text.stray_lines import TIMESTAMP
from lpami.model.errors import InputError


def _read(file: SourceFile) -> TextTable:
    lines = file.text.lines()
    head = list(islice(lines, headers.ROWS_TO_JUDGE))
    candidates = headers.candidates_in(head, file.options)
    at, separator, _ = candidates[headers.best_header([each.score for each in candidates])]
    header, height = headers.first_record(head[at:], separator)
    check_width(len(header))
    strays = [
        (number, headers.ABOVE_HEADER, line.strip())
        for number, line in enumerate(head[:at], start=1)
        if headers.is_stray_row(headers.first_record([line], separator)[0], header)
    ]
    rows = _rows(chain(head[at + height :], lines), separator, header, at + height)
    described = f"text separated by {headers.SEPARATORS[separator]}"
    if at:
        described += f", with its header on line {at + 1}"
    blocks = blocks_of(chain(strays, rows))
    return TextTable(described, header, blocks, file.text.assumed, decimal_commas=separator != ",")


def _rows(lines: Iterable[str], separator: str, header: list[str], number: int) -> Iterator[Row]:
    """The rows below the header. `number` is that of the header's last line."""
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


DELIMITED = TableFormat(
    name="CSV, TSV",
    endings=("csv", "tsv", "tab"),
    shared_endings=("txt", "log"),
    other_names=r"part-[\w-]+",  # as Hadoop and Spark write them
    options=("encoding",),
    precedence=Precedence.ANY_TEXT,
    fits=lambda _: True,
    read=_read,
)
