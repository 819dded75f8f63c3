"""The battery's levels, wherever one person's events carry them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.spans import SECOND
from lpami.ingest.derived.tables import instants, other

_COLUMNS = ("battery", "battery_level", "batt", "batterylevel", "battery_percent", "lf_measurements_battery_level")


def battery_levels(events: pa.Table) -> np.ndarray:
    """Rows of a local time and a level in per cent, in order. A log's column may be from 0 to 1."""
    local, rows = instants(events, "at") + np.asarray(events["offset"], np.int64) * SECOND, [np.zeros((0, 2))]
    logs = other(events, "battery_log")
    for start, log in zip(local[np.asarray(logs.is_valid())], logs.drop_null().to_pylist(), strict=True):
        rows.append(np.array(re.findall(r"(-?\d+):(\d+)", log), float).reshape(-1, 2) * (SECOND, 1) + (start, 0))
    text = pc.utf8_rtrim(pc.coalesce(*(other(events, name) for name in _COLUMNS)), "% ")
    is_number = pc.match_substring_regex(text, r"^\d{1,3}(\.\d+)?$").fill_null(False)
    if len(levels := np.asarray(text.filter(is_number).cast(pa.float64()))):
        rows.append(np.column_stack((local[np.asarray(is_number)], levels * (100 if levels.max() <= 1 else 1))))
    found = np.concatenate(rows)
    return np.asarray(found[np.unique(found[:, 0], return_index=True)[1]].round(1))
