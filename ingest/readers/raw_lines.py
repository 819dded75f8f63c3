"""Text with no header, and a label and a timestamp on each line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lpami.core.errors import NotALogError
from lpami.ingest.prose import is_message, is_sentence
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
_ERROR_WORDS = re.compile(
    r"^\W*(WARN|WARNING|INFO|DEBUG|FATAL|SEVERE|Traceback)\b"
    r"|(?i:\b(errors?|failed|failure|cannot|could not|unable to|timeout|not found|(not |un)recogni[sz]ed)\b)"
    r"|Error\b|Exception\b"
)
# How a program's line begins, and a person's does not.
_ERROR_OPENING = re.compile(
    r"\W*(WARN|WARNING|INFO|DEBUG|FATAL|SEVERE|Traceback|\S*(ERROR|Error|Exception)|Failed to|Unable to|Could not)\b"
)
_A_MESSAGE = "a message"


def read_raw_lines(text: TextFile) -> TextTable:
    blocks = blocks_of(_rows(text.lines()))
    return TextTable("lines of a label and a timestamp", ["label", "time"], blocks, text.assumed, kind="scene")


def match_raw_line(line: str) -> re.Match[str] | None:
    line = line.strip()
    return None if len(line) > _LONGEST else _LABEL_FIRST.fullmatch(line) or _TIME_FIRST.fullmatch(line)


def storable_text(line: str) -> str:
    """A rejected line, or nothing if it may be a person's own writing."""
    rest = re.sub(TIMESTAMP, "", line[:_LONGEST]).strip()
    return line if _ERROR_OPENING.match(rest) or not (is_message(rest) or is_sentence(rest)) else ""


def _rows(lines: Iterable[str]) -> Iterator[Row]:
    flaws = Counter[str | None]()
    for number, line in enumerate(lines, start=1):
        if not (text := line.strip()):
            continue
        match = match_raw_line(text)
        flaws[flaw := _flaw(match["label"] if match else text, match is not None)] += 1
        if match and not flaw:
            yield number, None, text, match["label"].strip('"'), re.sub(r"[,;|]", " ", match["time"])
        else:
            yield number, flaw, text
    if flaws[_A_MESSAGE] > 4 * flaws[None]:  # its other lines are then the chat's notices
        raise NotALogError(
            "its lines are messages, as in a chat, and not labels. A chat is read only as WhatsApp exports it, "
            "or as a table with the columns time, sender and text."
        )


def _flaw(text: str, is_label: bool) -> str | None:
    if _ERROR_WORDS.search(text):
        return "an error message"
    if is_message(text):
        return _A_MESSAGE
    return None if is_label else "not a label and a timestamp"
