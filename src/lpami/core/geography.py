"""Distances on the Earth."""

from typing import Any

import numpy as np

EARTH_RADIUS = 6_371_000  # metres


def metres_between(lat: Any, lon: Any, other_lat: Any, other_lon: Any) -> Any:
    """Along a great circle. They are degrees, as numbers or as arrays."""
    north, other_north, east = np.radians(lat), np.radians(other_lat), np.radians(other_lon - lon)
    haversine = np.sin((other_north - north) / 2) ** 2 + np.cos(north) * np.cos(other_north) * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
