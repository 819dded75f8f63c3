"""The battery's levels, wherever one person's events carry them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import instants, other
from lpami.model.time.spans import SECOND

_COLUMNS = ("battery", "battery_level", "batt", "batterylevel", "battery_percent", "lf_measurements_battery_level")


def battery_levels(events: pa.Table) -> np.ndarray:
    """Rows of an instant, a level in per cent and an offset, in order. A log's column may be from 0 to 1."""
    at, offset, rows = instants(events, "at"), np.asarray(events["offset"], np.int64), [np.zeros((0, 3))]
    logs = other(events, "battery_log")
    for event, log in zip(np.flatnonzero(np.asarray(logs.is_valid())), logs.drop_null().to_pylist(), strict=True):
        seconds, levels = np.array(re.findall(r"(-?\d+):(\d+)", log), float).reshape(-1, 2).T
        rows.append(np.column_stack((at[event] + seconds * SECOND, levels, np.full(len(levels), offset[event]))))
    text = pc.utf8_rtrim(pc.coalesce(*(other(events, name) for name in _COLUMNS)), "% ")
    is_number = pc.match_substring_regex(text, r"^\d{1,3}(\.\d+)?$").fill_null(False)
    if len(levels := np.asarray(text.filter(is_number).cast(pa.float64()))):
        own = np.asarray(is_number)
        rows.append(np.column_stack((at[own], levels * (100 if levels.max() <= 1 else 1), offset[own])))
    found = np.concatenate(rows)
    return np.asarray(found[np.unique(found[:, 0], return_index=True)[1]].round(1))
