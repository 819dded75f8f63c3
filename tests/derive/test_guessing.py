"""The network's answers, with no log behind them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lpami


@pytest.fixture(scope="module")
def propose(tmp_path_factory):
    return lpami.open(tmp_path_factory.mktemp("none") / "home").timeuse.propose


@pytest.mark.parametrize(
    ("evidence", "activity", "reason"),
    [
        ({"at": "2024-03-05 03:00", "place": "home"}, "sleeping", "time"),
        ({"at": "2024-03-05 10:00", "place": "Office"}, "working", "place"),
        ({"at": "2024-03-09 19:00", "until": "2024-03-09 20:00", "place": "Pizza restaurant"}, "eating", "place"),
        ({"at": "2024-03-10 10:30", "place": "church"}, "worship", "place"),
        ({"place": "home", "scene": "kitchen", "motion": "standing"}, "cooking", "scene"),
        ({"motion": "jogging"}, "exercising", "motion"),
    ],
)
def test_the_likeliest_activity_comes_with_its_reason(propose, evidence, activity, reason):
    best = propose(**evidence).activities[0]
    assert (best.activity, best.reasons[0].evidence.partition(":")[0]) == (activity, reason)


def test_two_activities_can_go_on_at_once(propose):
    found = propose(at="2024-03-05 10:00", place="work", call=True)
    assert {each.activity for each in found.activities if each.probability > 0.8} == {"working", "telephoning"}


@given(
    st.fixed_dictionaries(
        {"music": st.booleans()},
        optional={
            "at": st.datetimes(),
            **{
                name: st.sampled_from(["home", "bus", "kids", "", "?", "(", "sitting"])
                for name in ("place", "motion", "scene", "companion")
            },
        },
    )
)
def test_any_evidence_gives_probabilities_that_add_up(propose, evidence):
    found = propose(**evidence)
    assert sum(each.as_main for each in found.activities) == pytest.approx(1, abs=0.01)
    assert sum(found.classes.values()) == pytest.approx(1, abs=0.01)
    assert all(each.as_main <= each.probability <= 1 for each in found.activities)
