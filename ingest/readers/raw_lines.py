"""Text with no header, and a label and a timestamp on each line."""

import re
from collections.abc import Iterable, Iterator

from lpami.ingest.readers.streams import TextFile
from lpami.ingest.readers.table import Row, TextTable, blocks_of

TIMESTAMP = (
    r"(?:\d{4}[-/:.]\d\d?[-/:.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ ,;\t|]{1,9}|T)"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?"
)
_LONGEST = 1_000  # no label is that long, and the patterns below slow down on longer lines
_LABEL = r"(?P<label>(?:[^,;\t|]|, (?=\D))*?)"
_LABEL_FIRST = re.compile(rf"{_LABEL}[ ,;\t|]+(?P<time>{TIMESTAMP})")
_TIME_FIRST = re.compile(rf"(?P<time>{TIMESTAMP})[ ,;\t|]+{_LABEL}")
_ERROR_LINE = re.compile(
    r"^\W*(WARN|WARNING|INFO|DEBUG|FATAL|SEVERE|Traceback)\b|[A-Za-z\]]: "
    r"|(?i:\b(errors?|failed|failure|cannot|could not|unable to|timeout|not found|(not |un)recogni[sz]ed)\b)"
    r"|Error\b|Exception\b"
)


def read_raw_lines(text: TextFile) -> TextTable:
    blocks = blocks_of(_rows(text.lines()))
    return TextTable("lines of a label and a timestamp", ["label", "time"], blocks, text.assumed, kind="scene")


def match_raw_line(line: str) -> re.Match[str] | None:
    line = line.strip()
    return None if len(line) > _LONGEST else _LABEL_FIRST.fullmatch(line) or _TIME_FIRST.fullmatch(line)


def _rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        if not (text := line.strip()):
            continue
        match = match_raw_line(text)
        if _ERROR_LINE.search(match["label"] if match else text):
            yield number, "an error message", text
        elif match:
            yield number, None, text, match["label"].strip('"'), re.sub(r"[,;|]", " ", match["time"])
        else:
            yield number, "not a label and a timestamp", text
