"""WhatsApp's export of a chat, as a table of times, senders and text."""

import re
from collections.abc import Iterator
from itertools import chain

from lpami.ingest.readers.streams import TextFile
from lpami.ingest.readers.table import Row, TextTable, blocks_of

_OPENING = re.compile(
    r"\W?\[?(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}),? (\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?)(?:\] | - )(?:([^:\n]{1,80}): )?"
)


def is_chat(head: str) -> bool:
    """Its first line opens a message, and some have a sender. A program's log has the year first."""
    openings = [*map(_OPENING.match, head[:5000].splitlines())]
    return bool(openings[0] and not openings[0][1][:4].isdigit() and any(each and each[3] for each in openings))


def read_chat(text: TextFile) -> TextTable:
    return TextTable("a WhatsApp chat", ["time", "sender", "text"], blocks_of(_messages(text)), text.assumed)


def _messages(text: TextFile) -> Iterator[Row]:
    start, time, sender, lines = 0, "", None, list[str]()
    for number, line in enumerate(
        chain(text.lines(), ["1/1/1 0:00 - "]), start=1
    ):  # the last closes the message before it
        if opening := _OPENING.match(line):
            if start:
                yield start, None if sender else "a notice", None, time, sender, "".join(lines)
            start, time, sender, lines = number, f"{opening[1]} {opening[2]}", opening[3], []
        lines.append(line[opening.end() if opening else 0 :])
