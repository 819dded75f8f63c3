"""Picks simple properties out of an XMP packet."""

import re


def xmp_value(xmp: str, name: str) -> str:
    """The property's text, whether it is written as an attribute or as an element. Empty if it is absent."""
    match = re.search(rf"""{name}(?:\s*=\s*["']|(?:\s+xmlns:[^<>]*)?\s*>)([^"'<]*)""", xmp) if name in xmp else None
    return match[1].strip() if match else ""
