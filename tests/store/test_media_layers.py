"""Whatever the changes were, the layers give the last catalogue, and the events that a single layer would."""

import random
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from lpami.model.photos import Photo
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger, MediaLibrary
from lpami.store.media_catalogue import as_catalogue, as_photos
from lpami.store.media_layers import MOST_LAYERS, media_events, media_summary, place_catalogue, read_catalogue


def made_up(chance, number):
    taken = datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=chance.randint(-3, 3)))) + timedelta(hours=number)
    return Photo(
        path=f"/p/{chance.randrange(50)}\udcff.jpg",
        person=chance.choice(["ann", "bo"]),
        content=str(number),
        missing=chance.random() < 0.3,
        taken=taken,
        status=chance.choice(["used", "used", "unsure"]),
        label=chance.choice(["pond", "park"]),
        confidence=chance.choice([None, 0.5]),
        capture=str(number),
    )


def listing(layers):
    return Ledger(media=MediaLibrary(layers))


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_give_what_one_layer_would(tmp_path, seed):
    chance, folder, layers, history = random.Random(seed), DataFolder(tmp_path), (), []
    photos = [made_up(chance, number) for number in range(60)]
    for step in range(25):
        row, other = chance.randrange(len(photos)), made_up(chance, 100 + step)
        changed = replace(photos[row], label=other.label, confidence=other.confidence, status=other.status)
        photos[row : row + 1] = chance.choice([[], [changed], [changed], [photos[row], other]])
        layers = place_catalogue(folder, as_catalogue(photos), over=layers)
        history.append((listing(layers), sorted(photos, key=lambda each: (each.path, each.missing, each.content))))
    assert max(len(ledger.media.layers) for ledger, _ in history) == MOST_LAYERS
    for ledger, expected in history:
        assert as_photos(read_catalogue(folder, ledger)) == expected
        folded = listing(place_catalogue(folder, as_catalogue(expected)))
        assert media_events(folder, ledger).equals(media_events(folder, folded))
        assert media_summary(folder, ledger) == media_summary(folder, folded)


def test_a_change_writes_only_its_rows_and_is_news_only_for_its_person(tmp_path):
    chance, folder = random.Random(0), DataFolder(tmp_path)
    photos = [replace(made_up(chance, number), status="used") for number in range(40)]
    before = place_catalogue(folder, as_catalogue(photos))
    assert place_catalogue(folder, as_catalogue(photos[::-1]), over=before) == before
    photos[0] = replace(photos[0], label="a walk", kind="activity", medium="video")
    after = place_catalogue(folder, as_catalogue(photos), over=before)
    assert media_events(folder, listing(after[1:])).select(["kind", "label"]).to_pylist() == [
        {"kind": "activity", "label": "a walk"}
    ]
    old, new = (media_summary(folder, listing(layers)).versions for layers in (before, after))
    assert [person for person in old if old[person] != new[person]] == [photos[0].person]
