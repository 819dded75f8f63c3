"""The ways a time can be written, and the choice of one for a whole column."""

import re
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.errors import InputError
from lpami.ingest.options import DateOrder

TimeFormat = Literal["ymd", "compact", "dmy", "mdy", "ctime", "epoch_seconds", "epoch_milliseconds"]

# These patterns mean the same to Arrow, which chooses a format, and to Spark, which parses with it.
_CLOCK = r"(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)"
_HALF_DAY = r"(?: ?([ap])\.? ?m\.?)?"
_OFFSET = r"(?: ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?))?"
_TIME_OF_DAY = rf"(?:(?:t|,? ){_CLOCK}{_HALF_DAY}{_OFFSET})?"
_YEAR_LAST = rf"(?i)^(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}){_TIME_OF_DAY}$"
CLOCK_ONLY = rf"(?i)^{_CLOCK}{_HALF_DAY}{_OFFSET}$"

# Each pattern, with the replacement that gives `year|month|day|clock|a or p|offset`.
CALENDAR_FORMATS: dict[TimeFormat, tuple[str, str]] = {
    "ymd": (rf"(?i)^(\d{{4}})[-/.:](\d\d?)[-/.:](\d\d?){_TIME_OF_DAY}$", "$1|$2|$3|$4|$5|$6"),
    "compact": (rf"(?i)^((?:19|20)\d\d)(\d\d)(\d\d)[t_ ]?(\d\d)(\d\d)(\d\d)?{_OFFSET}$", "$1|$2|$3|$4:$5:0$6||$7"),
    "dmy": (_YEAR_LAST, "$3|$2|$1|$4|$5|$6"),
    "mdy": (_YEAR_LAST, "$3|$1|$2|$4|$5|$6"),
    "ctime": (rf"(?i)^[a-z]{{3}} ([a-z]{{3}}) (\d\d?) {_CLOCK}{_OFFSET} (\d{{4}})$", "$5|$1|$2|$3||$4"),
}
# Each pattern, with the microseconds in its unit. They end in 2033, so that 2024030918 is not taken for one.
EPOCH_FORMATS: dict[TimeFormat, tuple[str, int]] = {
    "epoch_seconds": (r"^1?\d{9}(\.\d+)?$", 1_000_000),
    "epoch_milliseconds": (r"^1\d{12}(\.\d+)?$", 1_000),
}
DESCRIPTIONS: dict[TimeFormat, str] = {
    "ymd": "year-month-day",
    "compact": "year, month, day and time run together",
    "dmy": "day/month/year",
    "mdy": "month/day/year",
    "ctime": "in the style of Tue Apr 03 18:00:09 +0000 2012",
    "epoch_seconds": "seconds since 1970",
    "epoch_milliseconds": "milliseconds since 1970",
}


def count_matches(values: pa.ChunkedArray, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(values, pattern)).as_py() or 0)


def choose_format(values: pa.ChunkedArray, name: str, order: DateOrder | None) -> TimeFormat:
    """The format that most of the column's values have."""
    sample = values.take(np.arange(0, len(values), len(values) // 5000 + 1))
    patterns = {key: pattern for key, (pattern, _) in (*CALENDAR_FORMATS.items(), *EPOCH_FORMATS.items())}
    fitting = {key: count_matches(sample, pattern) for key, pattern in patterns.items()}
    best = max(fitting, key=fitting.__getitem__)
    if not fitting[best]:
        raise InputError(
            f"column {name!r} holds no time that LPaMI can read, such as {values[0].as_py()[:60]!r}. "
            "Write times as 2024-03-09 18:30:00, or name another column with --time-column."
        )
    if patterns[best] != _YEAR_LAST:
        return best
    return order or _date_order(values, name)


def _date_order(values: pa.ChunkedArray, name: str) -> DateOrder:
    above_twelve = r"(1[3-9]|2\d|3[01])"
    day_first = count_matches(values, rf"^{above_twelve}[-/.](0?\d|1[012])[-/.]\d{{4}}")
    month_first = count_matches(values, rf"^(0?\d|1[012])[-/.]{above_twelve}[-/.]\d{{4}}")
    if bool(day_first) == bool(month_first):
        example = next(value for value in values.to_pylist() if re.match(_YEAR_LAST, value))
        problem = "has dates of both orders" if day_first else f"holds dates such as {example!r}"
        raise InputError(
            f"column {name!r} {problem}, so there is no telling the day from the month. "
            "Say which with --date-order dmy or --date-order mdy."
        )
    return "dmy" if day_first else "mdy"
