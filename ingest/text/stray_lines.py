"""Judges a line that has no columns: whether it has a timestamp, and whether its text may be stored."""

import re

from lpami.ingest.text.prose import is_message, is_sentence

TIMESTAMP = (
    r"(?:\d{4}[-/:.]\d\d?[-/:.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ ,;\t|]{1,9}|T)"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?"
)
_LONGEST = 1_000  # characters. No label is that long, and patterns slow down on longer lines
_LABEL = r"(?P<label>(?:[^,;\t|]|, (?=\D))*?)"
_LABEL_FIRST = re.compile(rf"{_LABEL}[ ,;\t|]+(?P<time>{TIMESTAMP})")
_TIME_FIRST = re.compile(rf"(?P<time>{TIMESTAMP})[ ,;\t|]+{_LABEL}")
# How a program's line begins, and a person's does not.
_ERROR_OPENING = re.compile(
    r"\W*(WARN|WARNING|INFO|DEBUG|FATAL|SEVERE|Traceback|\S*(ERROR|Error|Exception)|Failed to|Unable to|Could not)\b"
)


def label_and_time(line: str) -> re.Match[str] | None:
    """The groups `label` and `time`, if the line is just those two, in either order.

    >>> label_and_time("tall building 2017-06-03 10:15:00")["label"]
    'tall building'
    """
    line = line.strip()
    return None if len(line) > _LONGEST else _LABEL_FIRST.fullmatch(line) or _TIME_FIRST.fullmatch(line)


def storable_text(line: str) -> str:
    """A rejected line, or nothing if it may be a person's own writing.

    >>> storable_text("Error: object not found"), storable_text("Kim: see you")
    ('Error: object not found', '')
    """
    rest = re.sub(TIMESTAMP, "", line[:_LONGEST]).strip()
    return line if _ERROR_OPENING.match(rest) or not (is_message(rest) or is_sentence(rest)) else ""
