"""One person's events as the evidence for time use."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.derive.contexts import HOLDS_FOR
from lpami.derive.tables import track_from, track_of
from lpami.derive.timeuse.cases import Observations
from lpami.derive.timeuse.vocabulary import PHONE_WORDS, has_word
from lpami.model.event_tables import is_date_only, other, without_estimates
from lpami.model.time.spans import MINUTE
from lpami.model.time.tracks import Track

SCENE_LASTS, SIGNAL_LASTS = 20 * MINUTE, 10 * MINUTE
_COMPANY = ("companion", "companions", "company", "with")


def observations(events: pa.Table) -> Observations:
    """Calls, messages and music are activities with such labels, or columns, as are charging and company."""
    events = without_estimates(events.filter(~is_date_only(events)))
    activities = track_of(events, "activity")
    tracks = {
        "place": track_of(events, "place", by_role=True).held(HOLDS_FOR["place"]),
        "scene": track_of(events, "scene").held(SCENE_LASTS),
        "companion": track_from(events, pc.coalesce(*(other(events, name) for name in _COMPANY))).held(SCENE_LASTS),
        "charging": _flags(events, "charging"),
    }
    of_phone = np.zeros(len(activities), bool)
    for name, words in PHONE_WORDS.items():
        own = np.array([has_word(words, label) for label in activities.labels], bool)[activities.label]
        logged = replace(activities.take(own), labels=["yes"], label=np.zeros(own.sum(), np.int64))
        tracks[name], of_phone = logged.held(SIGNAL_LASTS) if own.any() else _flags(events, name), of_phone | own
    tracks["motion"] = activities.take(~of_phone).held(HOLDS_FOR["activity"])
    return Observations({name: track.flat() for name, track in tracks.items()})


def _flags(events: pa.Table, column: str) -> Track:
    is_off = pc.match_substring_regex(other(events, column), r"^(?i:no?|false|off|0(\.0)?)$")
    return track_from(events, pc.if_else(is_off, "no", "yes")).held(SIGNAL_LASTS)
