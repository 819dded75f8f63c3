"""A minimum support, given as a count or a percentage."""

import math
import re
from fractions import Fraction

from lpami.core.errors import InputError

Support = int | str


def resolve_support(support: Support, total: int) -> int:
    """The count that `12` or `5%` of `total` stands for. A percentage rounds up, to at least 2."""
    text = str(support).strip()
    if re.fullmatch(r"\d{1,15}", text) and int(text) > 0:
        return int(text)
    if (match := re.fullmatch(r"(\d*\.?\d+) ?%", text)) and 0 < Fraction(match[1]) <= 100:
        return max(2, math.ceil(Fraction(match[1]) * total / 100))
    raise InputError(f"{text!r} is not a support. Give a count of windows such as 12, or a share such as 5%.")
