"""What an event is called and made of."""

import re
import unicodedata
from typing import Literal, get_args

Kind = Literal["scene", "place", "activity", "emotion", "context", "timeuse"]
KINDS: tuple[Kind, ...] = get_args(Kind)

PhotoStatus = Literal["used", "duplicate", "undated", "unsure", "set_aside", "unreadable"]
PHOTO_STATUSES: tuple[PhotoStatus, ...] = get_args(PhotoStatus)
MotionMethod = Literal["network", "naive-bayes"]
TrainingMethod = Literal["embedding", "glac", "network", "naive-bayes"]

# How an export of events begins. No source's column can have these names in the graph.
EXPORTED_COLUMNS = ("id", "person", "kind", "label", "at", "end", "location.lat", "location.lon", "confidence", "photo")
EXPORTED_OFFSETS = ("at.offset", "end.offset")  # in Parquet, whose times are UTC

DEFAULT_PERSON = "me"
ESTIMATED = "estimated"  # the `origin` of an event whose time is a guess
DATE_ONLY = "date_only"  # a property, "true" where an event has no time of day. It is stored at local midnight
MICROSECONDS = 1_000_000

# Properties of an Event node that a source's other columns must not overwrite.
_OWN_PROPERTIES = frozenset(
    {"id", "person", "kind", "label", "at", "seq", "end", "location", "confidence", "photo", "origin", DATE_ONLY}
)


def property_name(heading: str) -> str:
    """The Event property that keeps a source's column: `Root Category` gives `root_category`."""
    name = "_".join(re.findall(r"\w+", unicodedata.normalize("NFC", heading).lower()))[:100] or "unnamed"
    return f"source_{name}" if name in _OWN_PROPERTIES else name
