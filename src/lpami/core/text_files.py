"""Turning a user's file into text."""

import charset_normalizer

from lpami.core.errors import InputError


def decode_text(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or "\0" in str(text)[:4096]:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252. If it is text, save it as UTF-8.")
    return str(text).removeprefix("\ufeff"), text.encoding
