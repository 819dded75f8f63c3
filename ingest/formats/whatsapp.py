"""WhatsApp's export of a chat, as a table of times, senders and text."""

import re
from collections.abc import Iterator
from itertools import chain

from lpami.ingest.formats.registry import Precedence, TableFormat
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import Row, TextTable, blocks_of

_OPENING = re.compile(
    r"\W?\[?(?P<date>\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4})\.?[,\u060c]? (?P<word>[^\W\d]{1,8})? ?"
    r"(?P<time>\d\d?[:.]\d\d(?P<seconds>[:.]\d\d)?)"
    r"(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?(?P<closing>\] | - )(?:(?P<sender>[^:\n]{1,80}): )?"
)
# Chinese, Japanese and Korean put the part of the day before the time.
_HALVES = dict.fromkeys(("上午", "凌晨", "清晨", "早上", "半夜", "午前", "오전"), "A")
_HALVES |= dict.fromkeys(("中午", "下午", "傍晚", "晚上", "午後", "오후"), "P")
_LOG_LEVEL = re.compile(r"(?i)\W*(trace|debug|info|notice|warn(ing)?|\w*error|fatal|severe|critical|\w*exception)\W*")


def _fits(file: SourceFile) -> bool:
    """Its first line opens a message, and some have a sender.

    A program's log has seconds before a dash, or levels such as INFO in the senders' place.
    """
    first, *_ = openings = [*map(_OPENING.match, file.opening[:5000].splitlines())]
    if not first or (first["seconds"] and first["closing"] == " - "):
        return False
    return any(each and each["sender"] and not _LOG_LEVEL.fullmatch(each["sender"]) for each in openings)


def _read(file: SourceFile) -> TextTable:
    return TextTable("a WhatsApp chat", ["time", "sender", "text"], blocks_of(_messages(file.text)), file.text.assumed)


def _messages(text: TextFile) -> Iterator[Row]:
    start, time, sender, lines = 0, "", None, list[str]()
    closing = "1/1/1 0:00 - "  # ends the last message
    for number, line in enumerate(chain(text.lines(), [closing]), start=1):
        if opening := _OPENING.match(line):
            if start:
                yield start, None if sender else "a notice", None, time, sender, "".join(lines)
            start, time, sender, lines = number, _time(opening), opening["sender"], []
        lines.append(line[opening.end() if opening else 0 :])


def _time(opening: re.Match[str]) -> str:
    half = opening["half"] or _HALVES.get(opening["word"])
    return f"{opening['date'].replace(' ', '')} {opening['time']}" + (f" {half.upper()}M" if half else "")


WHATSAPP = TableFormat(
    name="WhatsApp chat",
    shared_endings=("txt",),
    options=("sender",),
    precedence=Precedence.LINES,
    fits=_fits,
    read=_read,
)
