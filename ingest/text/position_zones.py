"""The time zone at each row's position."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.observations import is_position

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$"


def zones_at(latitudes: pa.Array, longitudes: pa.Array) -> pa.Array:
    """The name of the zone at each row's position, which is given as text. A row with no position has none."""
    lat, lon = _degrees(latitudes), _degrees(longitudes)
    is_located = is_position(lat, lon)
    if not is_located.any():
        return pa.nulls(len(lat), pa.string())
    import tzfpy

    # To about ten metres, so that the rows at one spot need one look-up.
    spots, spot_of = np.unique(np.round(lat + 1j * lon, 4)[is_located], return_inverse=True)
    zones = pa.array([tzfpy.get_tz(spot.imag, spot.real) or None for spot in spots.tolist()], pa.string())
    chosen = np.zeros(len(lat), np.int64)
    chosen[is_located] = spot_of
    return zones.take(pa.array(chosen, mask=~is_located))


def with_those_of_the_day(zones: pa.Array, people: pa.Array, times: pa.Array) -> pa.Array:
    """The zones, where a row with none takes that of a row with the same person and the same written date."""
    if zones.null_count in (0, len(zones)):
        return zones
    dates = pc.struct_field(pc.extract_regex(times, r"^\s*(?P<date>\d+[-/.]\d+[-/.]\d+)"), "date")
    days = pc.binary_join_element_wise(people.fill_null(""), dates, " ")
    known = pc.and_(zones.is_valid(), days.is_valid())
    return pc.coalesce(zones, zones.filter(known).take(pc.index_in(days, days.filter(known))))


def _degrees(cells: pa.Array) -> np.ndarray:
    """Cells as numbers, or NaN. They may have a decimal comma or a typeset minus."""
    text = pc.replace_substring(pc.replace_substring(pc.utf8_trim_whitespace(cells), ",", "."), "\u2212", "-")
    return np.asarray(pc.if_else(pc.match_substring_regex(text, _NUMBER), text, "nan").fill_null("nan").cast("double"))
