"""Text with no header, and a label and a timestamp on each line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Row, TextTable, blocks_of
from lpami.ingest.text.prose import is_message, is_sentence, lone_sentences
from lpami.model.errors import NotALogError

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
_A_MESSAGE, _A_SENTENCE, _OTHER_LINE = "a message", "a sentence", "not a label and a timestamp"


def read_raw_lines(text: TextFile, options: ImportOptions) -> TextTable:
    """Messages and sentences are rejected, unless the user asks for the column `label`."""
    sentences = None
    if "label" not in (options.label_column, *(options.keep_column or ())):
        sentences = lone_sentences(Counter(match["label"] for match in map(match_raw_line, text.lines()) if match))
    blocks = blocks_of(_rows(text.lines(), sentences))
    return TextTable("lines of a label and a timestamp", ["label", "time"], blocks, text.assumed, kind="scene")


def match_raw_line(line: str) -> re.Match[str] | None:
    line = line.strip()
    return None if len(line) > _LONGEST else _LABEL_FIRST.fullmatch(line) or _TIME_FIRST.fullmatch(line)


def storable_text(line: str) -> str:
    """A rejected line, or nothing if it may be a person's own writing."""
    rest = re.sub(TIMESTAMP, "", line[:_LONGEST]).strip()
    return line if _ERROR_OPENING.match(rest) or not (is_message(rest) or is_sentence(rest)) else ""


def _rows(lines: Iterable[str], sentences: set[str] | None) -> Iterator[Row]:
    flaws = Counter[str | None]()
    for number, line in enumerate(lines, start=1):
        if not (text := line.strip()):
            continue
        match = match_raw_line(text)
        flaws[flaw := _flaw(match["label"] if match else text, match is not None, sentences)] += 1
        if match and not flaw:
            yield number, None, text, match["label"].strip('"'), re.sub(r"[,;|]", " ", match["time"])
        else:
            yield number, flaw, text
    # The rest of a chat is its notices. One that puts each message below its sender has a line with no time for each.
    prose = flaws[_A_MESSAGE] + flaws[_A_SENTENCE]
    if sentences is not None and (prose > flaws[None] or prose + flaws[_OTHER_LINE] >= max(flaws[None], 4)):
        raise NotALogError(
            "many of its lines are messages or sentences, and not labels. A chat is read only as WhatsApp exports it, "
            "or as a table with the columns time, sender and text. To store it all the same, use --keep-column label."
        )


def _flaw(text: str, is_label: bool, sentences: set[str] | None) -> str | None:
    if _ERROR_WORDS.search(text):
        return "an error message"
    if sentences is not None and (is_message(text) or text in sentences):
        return _A_SENTENCE if text in sentences else _A_MESSAGE
    return None if is_label else _OTHER_LINE
