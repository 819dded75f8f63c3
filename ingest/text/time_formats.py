"""The ways a time can be written, and the choice of one for a whole column."""

from collections.abc import Callable
from typing import Literal, get_args

import pyarrow as pa
import pyarrow.compute as pc

from lpami.ingest.options import DateOrder
from lpami.ingest.reading.times import EPOCH_UNITS
from lpami.model.errors import InputError, Message, Option, joined

TimeFormat = Literal[
    "iso", "compact", "dmy", "mdy", "ymd", "day_month_name", "month_name_day", "ctime",
    "epoch_seconds", "epoch_milliseconds", "epoch_microseconds", "epoch_nanoseconds",
]  # fmt: skip

# These patterns mean the same to Arrow, which chooses a format, and to Spark, which parses with it.
_CLOCK = r"([01]?\d|2[0-4])[:.]([0-5]\d)(?:[:.]([0-5]\d(?:[.,]\d+)?))?"
_HALF_DAY = r"(?: ?([ap])\.? ?m\.?)?"
_OFFSET = r"(?: ?(?:(?:utc|gmt)?([+-]\d\d?(?::?\d\d)?)|(z|utc|gmt)))?"
_TIME_OF_DAY = rf"(?:(?:t|,? (?:at )?){_CLOCK}{_HALF_DAY}{_OFFSET})?"
_THREE_NUMBERS = r"^(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?(?P<third>\d{4}|\d\d)\b"
_YEAR_LAST = rf"(?i)^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}|\d\d){_TIME_OF_DAY}$"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"
# 8.50 may be eight and a half hours, so a column of its own needs a colon or seconds.
CLOCK_ONLY = rf"(?i)^\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?|\.\d\d\.\d\d){_HALF_DAY}{_OFFSET}$"

# Each pattern, with the replacement that gives `year|month|day|hour|minute|seconds|a or p|offset|utc`.
_TIME = "$4|$5|$6|$7|$8|$9"
CALENDAR_FORMATS: dict[TimeFormat, tuple[str, str]] = {
    "iso": (rf"(?i)^(\d{{4}})[-/.:](\d\d?)[-/.:](\d\d?){_TIME_OF_DAY}$", f"$1|$2|$3|{_TIME}"),
    "compact": (
        rf"(?i)^((?:19|20)\d\d)(\d\d)(\d\d)[t_ ]?([01]\d|2[0-4]):?([0-5]\d):?([0-5]\d)?{_OFFSET}$",
        "$1|$2|$3|$4|$5|$6||$7|$8",
    ),
    "dmy": (_YEAR_LAST, f"$3|$2|$1|{_TIME}"),
    "mdy": (_YEAR_LAST, f"$3|$1|$2|{_TIME}"),
    "ymd": (_YEAR_LAST, f"$1|$2|$3|{_TIME}"),
    "day_month_name": (rf"(?i)^{_WEEKDAY}{_DAY}[-/ ]{_MONTH},?[-/ ](\d{{4}}|\d\d){_TIME_OF_DAY}$", f"$3|$2|$1|{_TIME}"),
    "month_name_day": (rf"(?i)^{_WEEKDAY}{_MONTH} {_DAY},? (\d{{4}}){_TIME_OF_DAY}$", f"$3|$1|$2|{_TIME}"),
    "ctime": (rf"(?i)^{_WEEKDAY}{_MONTH} {_DAY} {_CLOCK}{_OFFSET} (\d{{4}})$", "$8|$1|$2|$3|$4|$5||$6|$7"),
}
WITH_MONTH_NAMES = ("day_month_name", "month_name_day", "ctime")
# Each pattern, with the nanoseconds in its unit. They end in 2033, so that 2024030918 is not taken for one.
EPOCH_FORMATS: dict[TimeFormat, tuple[str, int]] = {
    "epoch_seconds": (r"^1?\d{9}([.,]\d+)?$", EPOCH_UNITS["seconds"]),
    "epoch_milliseconds": (r"^1\d{12}([.,]\d+)?$", EPOCH_UNITS["milliseconds"]),
    "epoch_microseconds": (r"^1\d{15}$", EPOCH_UNITS["microseconds"]),
    "epoch_nanoseconds": (r"^1\d{18}$", EPOCH_UNITS["nanoseconds"]),
}
DESCRIPTIONS: dict[TimeFormat, str] = {
    "iso": "year-month-day",
    "compact": "year, month, day and time run together",
    "dmy": "day/month/year",
    "mdy": "month/day/year",
    "ymd": "year/month/day",
    "day_month_name": "in the style of 9 March 2024",
    "month_name_day": "in the style of March 9, 2024",
    "ctime": "in the style of Tue Apr 03 18:00:09 +0000 2012",
    **{name: f"{name.removeprefix('epoch_')} since 1970" for name in EPOCH_FORMATS},
}
_SPOILED_BY_SPREADSHEET = r"(?i)^([2-6]\d{4}([.,]\d+)?|\d[.,]\d+e\+\d+|0[.,]\d+)$"


def count_matches(values: pa.ChunkedArray, pattern: str) -> int:
    """How many of the values the regular expression finds something in."""
    return int(pc.sum(pc.match_substring_regex(values, pattern)).as_py() or 0)


def choose_format(
    sample: pa.ChunkedArray, everything: Callable[[], pa.ChunkedArray], name: str, order: DateOrder | None
) -> TimeFormat:
    """The format that most values in the `sample` of the column `name` have.

    `everything` gives all of the column, and is called only to tell day from month where no `order` is given.

    >>> values = pa.chunked_array([["01/02/2024 18:30", "13/02/2024 09:00"]])
    >>> choose_format(values, lambda: values, "time", None)
    'dmy'
    """
    patterns = {key: pattern for key, (pattern, _) in (*CALENDAR_FORMATS.items(), *EPOCH_FORMATS.items())}
    fitting = {key: count_matches(sample, pattern) for key, pattern in patterns.items()}
    best = max(fitting, key=fitting.__getitem__)
    if not fitting[best]:
        remedy: str = Message(
            "Write times as 2024-03-09 18:30:00, or name another column with ", Option("time_column"), "."
        )
        if count_matches(sample, _SPOILED_BY_SPREADSHEET):
            remedy = "A spreadsheet may have shown them as plain numbers: format them as dates, and save it again."
        raise InputError(
            f"column {name!r} holds no time that LPaMI can read, such as {sample[0].as_py()[:60]!r}. ", remedy
        )
    if patterns[best] != _YEAR_LAST:
        return best
    return order or _date_order(everything(), name)


def _date_order(values: pa.ChunkedArray, name: str) -> DateOrder:
    """The one order in which every date makes sense."""
    dates = values.filter(pc.match_substring_regex(values, _YEAR_LAST))
    parts = pc.extract_regex(pc.replace_substring_regex(dates, r"(?i)(\d)t", r"\1 "), _THREE_NUMBERS)
    texts = pa.Table.from_struct_array(parts).group_by(["first", "second", "third"]).aggregate([]).to_pylist()
    triples = [(each["first"], each["second"], each["third"]) for each in texts]
    fits = {order: {triple for triple in triples if _fits(triple, order)} for order in get_args(DateOrder)}
    sensible = set.union(*fits.values())  # the rest are slips, in any order
    possible = [order for order, fitting in fits.items() if fitting == sensible]
    firsts, thirds = ({triple[place] for triple in sensible} for place in (0, 2))
    if "ymd" in possible and len(firsts) >= 3 * len(thirds):  # years change far more slowly than days
        possible.remove("ymd")
    if len(possible) == 1:
        return possible[0]  # type: ignore[no-any-return]
    problem = f"holds dates such as {dates[0].as_py()!r}" if possible else "has dates of both orders"
    choices = joined(" or ", (Option("date_order", order) for order in possible or ("dmy", "mdy")))
    doubt = "the year" if possible == ["dmy", "ymd"] else "the month"
    raise InputError(
        f"column {name!r} {problem}, so there is no telling the day from {doubt}. Say which with ", choices, "."
    )


def _fits(triple: tuple[str, str, str], order: DateOrder) -> bool:
    part = dict(zip(order, triple, strict=True))
    return 1 <= int(part["d"]) <= 31 and 1 <= int(part["m"]) <= 12 and len(part["y"]) > 1
