"""Time use through a whole life, and what lessons do to it, on seeded lives and with no database."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from lpami.derive.timeuse.activities import ACTIVITIES
from lpami.derive.timeuse.cases import Life
from lpami.derive.timeuse.clues import clues_of
from lpami.derive.timeuse.events import time_use_events
from lpami.derive.timeuse.minimising import minimum
from lpami.derive.timeuse.personal_model import PersonalModel
from lpami.model.event_tables import NO_EVENTS, instants
from lpami.model.inference import Lesson
from lpami.model.observations import as_events
from lpami.model.time.spans import DAY, HOUR, MINUTE

MONDAY = 19_723 * DAY
LABELS = {
    "place": ["home", "home", "office", "cafe", "place 3"],
    "activity": ["sitting", "walking", "in vehicle", "lying down", "phone call"],
    "scene": ["food", "desk", "beach"],
}


def random_life(chance):
    tables = []
    for kind, labels in LABELS.items():
        at = MONDAY + np.sort(chance.choice(3 * 1440, 30, replace=False)) * MINUTE
        company = chance.choice(np.array([None, None, "kids", "friends"]), 30).tolist()
        times = {"at": at, "end": at + chance.choice([0, 10, 200], 30) * MINUTE, "offset": [3600] * 30}
        label = chance.choice(labels, 30).tolist()
        tables.append(as_events(30, {"with": company}, person="me", kind=kind, label=label, **times))
    return Life(clues_of(pa.concat_tables(tables)))


def random_lessons(chance):
    """Each lies in an hour of its own."""
    return [
        Lesson(
            "me",
            start=MONDAY + hour * HOUR,
            end=MONDAY + hour * HOUR + int(chance.choice([0, 40])) * MINUTE,
            offset=3600,
            activities=chance.choice(ACTIVITIES, chance.integers(1, 3), replace=False).tolist(),
            said=[{}, {"place": "boat"}, {"motion": ""}][chance.integers(3)],
        )
        for hour in chance.choice(72, chance.integers(8), replace=False).tolist()
    ]


@pytest.mark.parametrize("seed", range(6))
def test_the_events_say_what_each_moment_asked_alone_would(seed):
    chance = np.random.default_rng(seed)
    life, lessons = random_life(chance), random_lessons(chance)
    events, model, slots = time_use_events("me", life, lessons), PersonalModel.taught(life, lessons), life.slots()
    starts, ends, rows = instants(events, "at"), instants(events, "end"), events.to_pylist()
    assert (starts[1:] >= ends[:-1]).all()
    for slot in chance.choice(len(slots), 40):
        found = [rows[each] for each in np.flatnonzero((starts <= slots.start[slot]) & (slots.start[slot] < ends))]
        if not any(("confirmed", "yes") in row["other"] for row in found):
            case = life.cases(slots.local_start[[slot]], slots.local_end[[slot]], as_moments=True)
            [as_main], _ = model.chances(case)
            assert [row["label"] for row in found] == [ACTIVITIES[each] for each in np.flatnonzero(as_main >= 0.5)]
    confirmed = [row for row in rows if ("confirmed", "yes") in row["other"]]
    assert [(row["label"], dict(row["other"]).get("alongside"), row["confidence"]) for row in confirmed] == [
        (*[*each.activities, None][:2], 1) for each in sorted(lessons, key=lambda each: each.start)
    ]
    assert time_use_events("me", life, lessons[::-1]).equals(events)


def test_a_life_with_no_clues_has_only_what_was_confirmed():
    nothing, lesson = Life(clues_of(NO_EVENTS)), Lesson("me", MONDAY, MONDAY, 0, ["eating"], {})
    assert len(time_use_events("me", nothing, [])) == 0
    assert time_use_events("me", nothing, [lesson])["label"].to_pylist() == ["eating"]


@pytest.mark.parametrize("seed", range(4))
def test_the_minimum_is_the_one_that_scipy_finds(seed):
    chance = np.random.default_rng(seed)
    slopes, wanted = 3 * chance.normal(size=(30, 12)), softmax(chance.normal(size=30))

    def loss(point):
        scores = slopes @ point
        return logsumexp(scores) - wanted @ scores + point @ point / 20, (
            softmax(scores) - wanted
        ) @ slopes + point / 10

    expected = minimize(loss, np.zeros(12), jac=True, tol=1e-10).x
    assert minimum(loss, np.ones(12)) == pytest.approx(expected, abs=2e-3)
