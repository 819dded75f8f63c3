"""The form that every label and person's name has."""

import re
import unicodedata

from lpami.core.errors import InputError

LONGEST_NAME = 500


def tidy_label(text: str) -> str:
    """A label that the user typed, spaced and composed as an import would leave it."""
    label = re.sub(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+", " ", unicodedata.normalize("NFC", text)).strip()
    if not 0 < len(label) <= LONGEST_NAME:
        raise InputError(f"A label or name must have from 1 to {LONGEST_NAME} characters.")
    return label
