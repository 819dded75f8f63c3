"""What an activity means at a place: sitting at work is working, and at home resting."""

_MEANINGS = {
    ("sitting", "work"): "working",
    ("sitting", "office"): "working",
    ("sitting", "home"): "resting",
    ("sitting", "park"): "resting in the park",
    ("sitting", "cafeteria"): "having a meal",
    ("sitting", "canteen"): "having a meal",
    ("sitting", "restaurant"): "having a meal",
    ("standing", "bus stop"): "waiting for a bus",
    ("sitting", "bus stop"): "waiting for a bus",
    **{(activity, "gym"): "exercising" for activity in ("standing", "walking", "jogging", "upstairs", "downstairs")},
}


def meaning_of(activity: str | None, place: str | None) -> str | None:
    return _MEANINGS.get(((activity or "").casefold(), (place or "").casefold()))


ACTIVITIES_WITH_MEANING, PLACES_WITH_MEANING = map(frozenset, zip(*_MEANINGS, strict=True))
