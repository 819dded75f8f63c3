"""Keeps text from becoming a formula when a CSV file is opened. The guard is an apostrophe, and can be taken off."""

import re

# The same to Python and to Arrow. Text that begins with an apostrophe gets one more, so that none is lost.
NEEDS_GUARD = r"^[=+\-@\t\r'＝＋－＠]"  # noqa: RUF001
IS_NUMBER = r"^-\d+(\.\d+)?$"
GUARD = "'"


def guarded(text: str) -> str:
    return GUARD + text if re.match(NEEDS_GUARD, text) and not re.fullmatch(IS_NUMBER, text) else text
