from datetime import date, timedelta

import pytest

from lpami import InputError
from lpami.model.selection import parse_date, parse_duration, parse_hours, parse_weekdays
from lpami.model.time.windows import Window
from lpami.model.wording import duration, percentage


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_weekdays, "Sat, sunday", (6, 7)),
        (parse_weekdays, "fri-mon", (1, 5, 6, 7)),
        (parse_weekdays, "weekdays", (1, 2, 3, 4, 5)),
        (parse_hours, "22-2,8", (0, 1, 8, 22, 23)),
        (parse_hours, "0-24", tuple(range(24))),
        (parse_duration, "1.5h", timedelta(minutes=90)),
        (parse_date, "2024-02-29", date(2024, 2, 29)),
    ],
)
def test_filters_are_read(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_weekdays, "0"), (parse_weekdays, "s"), (parse_hours, "24"), (parse_duration, "30"), (parse_date, "1/2/24")],
)
def test_ambiguous_filters_are_refused(parse, text):
    with pytest.raises(InputError, match="Write"):
        parse(text)


def test_a_week_is_named_by_its_iso_year():
    assert Window("me", date(2024, 12, 30), "week").name == "2025-W01"


def test_rounding_never_claims_all_or_nothing():
    assert [percentage(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [duration(seconds) for seconds in (1, 60, 5400, 86400, 864000)] == [
        "1 second",
        "1 minute",
        "90 minutes",
        "24 hours",
        "10 days",
    ]
