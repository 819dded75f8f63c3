import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami import LimitError, Limits
from lpami.miners import align
from tests.alignment_oracle import best_score, score, similar_days

DAY = st.text("abcd", max_size=7)


@given(st.lists(DAY, max_size=9))
def test_rows_are_the_sequences_with_gaps_and_no_column_is_empty(days):
    rows = align(days).rows
    assert ["".join(filter(None, row)) for row in rows] == days
    assert all(map(any, zip(*rows, strict=True)))


@given(DAY, DAY)
def test_two_sequences_align_optimally(first, second):
    assert score(align([first, second]).rows) == best_score([first, second])


@pytest.mark.parametrize("count", [3, 4])
def test_a_few_sequences_align_optimally_or_very_nearly(count):
    shares = [score(align(days).rows) / best_score(days) for days in (similar_days(seed, count) for seed in range(30))]
    assert max(shares) == 1
    assert min(shares) > 0.93
    assert shares.count(1) >= 24


def test_the_typical_day_is_what_half_of_the_days_share():
    days = ["home work gym home", "home cafe work home", "work bar home", "home work gym home"]
    alignment = align(day.split() for day in days)
    assert [(step.label, step.rows) for step in alignment.consensus] == [
        ("home", 3),
        ("work", 4),
        ("gym", 2),
        ("home", 4),
    ]
    assert alignment.rows[2] == (None, None, "work", "bar", "home")
    assert align(["ab", "cd"]).consensus == ()


@pytest.mark.parametrize(("limits", "message"), [(Limits(megabytes=1), "memory"), (Limits(seconds=0.01), "time")])
def test_the_limits_hold(limits, message):
    with pytest.raises(LimitError, match=f"{message} limit.*`granularity`"):
        align(similar_days(0, 3000), limits)
