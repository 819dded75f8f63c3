"""The built-in rules, on four weeks that are all alike."""

from datetime import date

import numpy as np
import pytest

from lpami import InputError
from lpami.core.events import KINDS
from lpami.core.local_time import midnight_of
from lpami.core.spans import DAY, HOUR
from lpami.core.tracks import Track
from lpami.insights.advice.judging import Judge
from lpami.insights.advice.rules import BUILT_IN, read_rules

LAST = date(2024, 3, 31)


def outcomes(name, *plan):
    """Each of `plan` is a label, and the hours of its start and end."""
    rows = [
        (
            number,
            midnight_of(LAST) - back * DAY + round(start * HOUR),
            midnight_of(LAST) - back * DAY + round(end * HOUR),
            0,
        )
        for back in range(27, -1, -1)
        for number, (_, start, end) in enumerate(plan)
    ]
    activities = Track([label for label, *_ in plan], *np.array(rows).T)
    tracks = dict.fromkeys(KINDS, activities.take(activities.label < 0)) | {"activity": activities}
    [rule] = (each for each in read_rules(BUILT_IN) if each.name == name)
    return [getattr(each, "evidence", "unknown") for each in Judge(tracks, LAST, list).judge(rule)]


def test_a_day_of_which_only_the_sleep_is_known_is_not_inactive():
    assert outcomes("active minutes", ("Sleeping", 0, 8)) == ["unknown"]
    assert outcomes("active minutes", ("sitting", 9, 17), ("biking", 17, 18)) == []
    assert "come to 84 minutes a week" in outcomes("active minutes", ("sitting", 9, 17), ("jogging", 17, 17.1))[0]


def test_a_walk_breaks_the_sitting_that_it_overlaps():
    assert outcomes("long sitting", ("sitting", 9, 11.5), ("walking", 10, 10.1)) == []
    assert "The longest was 2 hours" in outcomes("long sitting", ("sitting", 9, 12.5), ("walking", 11, 11.1))[0]


def test_rules_that_are_not_tables_are_refused(write):
    with pytest.raises(InputError, match="must begin with"):
        read_rules(write("rule = [1]"))
