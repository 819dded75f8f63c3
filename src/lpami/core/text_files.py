"""Turning a user's file into text."""

import math

import charset_normalizer

from lpami.core.errors import InputError


def decode_text(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding. Valid Unicode is Unicode, however odd it looks."""
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False
    )
    text = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if text is None or "\0" in str(text)[:4096]:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252. If it is text, save it as UTF-8.")
    return str(text).removeprefix("\ufeff"), text.encoding
