"""Ordering, on made-up embeddings whose true order is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami.model.time.parts_of_day import PARTS, part_of
from lpami.recognition.arranging.arranger import arrange
from lpami.recognition.arranging.retrieval import Features, PastFeatures

AXES = {name: axis for axis, name in enumerate(("home", "train", "office", "gym", "cafe", "dusk", "new"))}


def features(shots, chance, noise=0.03):
    """A shot is a scene, or a scene and how much of the `dusk` axis it has, or those and a position."""
    shots = [shot if isinstance(shot, tuple) else (shot, 0) for shot in shots]
    vectors = chance.normal(0, noise, (len(shots), 32)) + 0.2
    for vector, (scene, dusk, *_) in zip(vectors, shots, strict=True):
        vector[[AXES[scene], AXES["dusk"]]] += 1, dusk
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Features(vectors.astype(np.float32), np.array([shot[2:] or (np.nan, np.nan) for shot in shots], float))


def past_of(plan, days=30):
    chance = np.random.default_rng(0)
    rows = [(day, int(60 * hour + chance.normal(0, 3)), shot) for day in range(days) for hour, shot in plan(chance)]
    seen = features([shot for *_, shot in rows], chance)
    day, minute = (np.array([row[column] for row in rows]) for column in (0, 1))
    return PastFeatures(seen.vectors, seen.positions, day, minute, np.ones(days, np.float32))


def arranged(shots, past, method="habits"):
    chance = np.random.default_rng(1)
    shuffled = [shots[each] for each in chance.permutation(len(shots))]
    found = arrange(features(shuffled, chance), past, method)
    return [shuffled[each] for each in found.order], found


@pytest.mark.parametrize("method", ["habits", "paper"])
def test_scenes_go_to_their_usual_times_and_are_voted_for_by_their_like(method):
    past = past_of(lambda _: [(8.5, "train"), (14.5, "office"), (18.5, "gym"), (23.5, "home")])
    day = ["train", "office", "office", "gym", "home"]
    order, found = arranged(day, past, method)
    assert order == day
    assert [PARTS[part] for part in found.part] == ["morning", "afternoon", "afternoon", "evening", "night"]
    assert found.times.earliest[0] <= 8.5 * 60 <= found.times.latest[0] <= found.times.earliest[0] + 120
    assert found.times.confidence[:4].min() > 0.9
    assert set(found.voters[3] % 4) == {2}


@pytest.mark.parametrize(
    ("morning", "evening"),
    [("home", "home"), (("home", 0), ("home", 0.5)), (("home", 0, 48.8, 2.3), ("home", 0, 48.9, 2.3))],
    ids=["alike", "by the light", "by the place"],
)
def test_a_scene_that_comes_twice_is_split(morning, evening):
    day = [morning, morning, "office", "office", evening, evening]
    assert arranged(day, past_of(lambda _: [(7, morning), (13, "office"), (20, evening)]))[0] == day


def test_a_scene_that_comes_at_one_of_two_times_is_not():
    past = past_of(lambda chance: sorted([(chance.choice([7, 20]), "gym"), (13, "office")]))
    assert len(set(arranged(["gym"] * 4 + ["office"], past)[1].occasion)) == 2


def test_photos_of_one_scene_follow_its_gradual_change():
    day = [("cafe", dusk) for dusk in (0, 0.2, 0.4, 0.6)]
    order, found = arranged(day, past_of(lambda _: zip((18, 18.5, 19, 19.5), day, strict=True)))
    assert (order, len(set(found.occasion))) == (day, 1)


def test_transitions_decide_where_the_clock_misleads():
    def plan(chance):
        """The cafe follows the gym, but on its own it is a morning's habit."""
        hour = chance.uniform(12, 20)
        return [(hour, "gym"), (hour + 0.5, "cafe")] if chance.random() < 0.4 else [(8, "cafe")]

    past = past_of(plan, 60)
    assert arranged(["gym", "cafe"], past)[0] == ["gym", "cafe"]
    assert arranged(["gym", "cafe"], past, "paper")[0] == ["cafe", "gym"]


def test_a_scene_like_nothing_before_is_unsure():
    order, found = arranged(["new", "office"], past_of(lambda _: [(8, "train"), (14, "office"), (19, "gym")]))
    confidence = dict(zip(order, found.times.confidence, strict=True))
    assert confidence["new"] < 0.6 < confidence["office"]


@given(st.lists(st.sampled_from([*AXES]), min_size=1, max_size=9), st.integers(1, 4), st.integers(1, 5))
def test_any_day_gets_an_order_whose_times_and_parts_agree(day, days, shots):
    past = past_of(
        lambda chance: sorted((chance.uniform(0.3, 23.7), chance.choice([*AXES])) for _ in range(shots)), days
    )
    _, found = arranged(day, past)
    likeliest, earliest, latest, confidence = found.times
    assert sorted(found.order) == [*range(len(day))]
    assert (np.diff(likeliest) >= 0).all()
    assert (found.part == part_of(likeliest)).all()
    assert (
        (earliest <= likeliest) & (likeliest <= latest) & (latest < 1440) & (confidence > 0) & (confidence <= 1)
    ).all()
