"""WhatsApp's export of a chat, as a table of times, senders and text."""

import re
from collections.abc import Iterator
from itertools import chain

from lpami.ingest.readers.streams import TextFile
from lpami.ingest.readers.table import Row, TextTable, blocks_of

_OPENING = re.compile(
    r"\W?\[?(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4})(?P<comma>,)? (?P<time>\d\d?:\d\d(?P<seconds>:\d\d)?)"
    r"(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?(?P<closing>\] | - )(?:(?P<sender>[^:\n]{1,80}): )?"
)


def is_chat(head: str) -> bool:
    """Its first line opens a message, and some have a sender.

    A program's log has seconds before a dash, or the year first and no comma after the date.
    """
    first, *_ = openings = [*map(_OPENING.match, head[:5000].splitlines())]
    if not first or (first["seconds"] and first["closing"] == " - "):
        return False
    return bool(
        (first["comma"] or not first["date"][:4].isdigit()) and any(each and each["sender"] for each in openings)
    )


def read_chat(text: TextFile) -> TextTable:
    return TextTable("a WhatsApp chat", ["time", "sender", "text"], blocks_of(_messages(text)), text.assumed)


def _messages(text: TextFile) -> Iterator[Row]:
    start, time, sender, lines = 0, "", None, list[str]()
    closing = "1/1/1 0:00 - "  # ends the last message
    for number, line in enumerate(chain(text.lines(), [closing]), start=1):
        if opening := _OPENING.match(line):
            if start:
                yield start, None if sender else "a notice", None, time, sender, "".join(lines)
            half = f" {opening['half'].upper()}M" if opening["half"] else ""
            start, time, sender, lines = number, f"{opening['date']} {opening['time']}{half}", opening["sender"], []
        lines.append(line[opening.end() if opening else 0 :])
