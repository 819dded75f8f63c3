"""The built-in rules, on four weeks that are all alike."""

from datetime import date

import numpy as np
import pytest

from lpami import InputError
from lpami.insights.advice.judging import Adviser
from lpami.insights.advice.rules import BUILT_IN, read_rules
from lpami.model.event_timelines import timeline_of_events
from lpami.model.observations import as_events
from lpami.model.time.local_time import midnight_of
from lpami.model.time.spans import DAY, HOUR, MINUTE

LAST = date(2024, 3, 31)


def outcomes(name, *plan, long_ago=(), apart=()):
    """Each of `plan` is a label, and the hours of its start and end. `long_ago` is the plan of one earlier day.

    The labels in `apart` come from a source of their own.
    """
    labels = [label for label, *_ in (*plan, *long_ago)]
    rows = [
        (
            labels.index(label),
            midnight_of(LAST) - back * DAY + round(start * HOUR),
            midnight_of(LAST) - back * DAY + round(end * HOUR),
            0,
        )
        for back in (300, *range(27, -1, -1))
        for label, start, end in (plan if back < 28 else long_ago)
    ]
    label, at, end, offset = np.array(rows).T
    names = [labels[each] for each in label]
    events = as_events(len(rows), person="me", kind="activity", label=names, at=at, end=end, offset=offset)
    timeline = timeline_of_events(events.sort_by("at"), 30 * MINUTE)
    [rule] = (each for each in read_rules(BUILT_IN) if each.name == name)
    return [
        getattr(each, "evidence", "unknown")
        for each in Adviser(timeline, [set(labels) - set(apart), apart], LAST, list).judge(rule)
    ]


def test_a_day_of_which_only_the_sleep_is_known_is_not_inactive():
    assert outcomes("active minutes", ("Sleeping", 0, 8)) == ["unknown"]
    assert outcomes("active minutes", ("sitting", 9, 17), ("biking", 17, 18)) == []
    assert "come to 84 minutes a week" in outcomes("active minutes", ("sitting", 9, 17), ("jogging", 17, 17.1))[0]


def test_only_a_log_that_can_show_exercise_can_show_a_lack_of_it():
    at_home, hike = [("relax", 8, 12), ("outdoors", 12, 14), ("cooking", 18, 19)], ("hiking", 15, 17)
    assert outcomes("active minutes", *at_home) == ["unknown"]
    assert outcomes("active minutes", *at_home, long_ago=[at_home[0], hike], apart=["hiking"]) == ["unknown"]
    assert "come to 0 minutes" in outcomes("active minutes", *at_home, long_ago=[at_home[0], hike])[0]


def test_exercise_of_no_known_length_is_not_taken_for_two_minutes():
    assert outcomes("active minutes", ("sitting", 9, 17), ("running", 18, 18)) == ["unknown"]
    samples = [("walking", 17 + minute / 60, 17 + minute / 60) for minute in range(5)]
    assert "come to 42 minutes" in outcomes("active minutes", ("sitting", 9, 17), *samples)[0]


def test_a_walk_breaks_the_sitting_that_it_overlaps():
    assert outcomes("long sitting", ("sitting", 9, 11.5), ("walking", 10, 10.1)) == []
    assert "The longest was 2 hours" in outcomes("long sitting", ("sitting", 9, 12.5), ("walking", 11, 11.1))[0]


def test_rules_that_are_not_tables_are_refused(write):
    with pytest.raises(InputError, match="must begin with"):
        read_rules(write("rule = [1]"))
