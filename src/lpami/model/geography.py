"""Distances on the Earth."""

from typing import Any

import numpy as np

EARTH_RADIUS = 6_371_000  # metres


def metres_between(lat: Any, lon: Any, other_lat: Any, other_lon: Any) -> Any:
    """The metres between two positions along a great circle. They are in degrees, as numbers or as arrays.

    >>> round(metres_between(0, 0, 0, 1))
    111195
    """
    north, other_north, east = np.radians(lat), np.radians(other_lat), np.radians(other_lon - lon)
    haversine = np.sin((other_north - north) / 2) ** 2 + np.cos(north) * np.cos(other_north) * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def in_space(lat: Any, lon: Any) -> Any:
    """Positions in degrees as rows of three coordinates, in metres from the Earth's centre.

    Over short ways, straight lines between them are true distances.

    >>> in_space([0], [0]).tolist()
    [[6371000.0, 0.0, 0.0]]
    """
    north, east, points = np.radians(lat), np.radians(lon), np.empty((np.size(lat), 3))
    points[:, 0], points[:, 1] = np.cos(east), np.sin(east)
    points[:, :2] *= np.cos(north).reshape(-1, 1)
    points[:, 2] = np.sin(north)
    points *= EARTH_RADIUS
    return points


def steps_between(points: Any) -> Any:
    """The metres from each point in space to the next.

    >>> steps_between(in_space([0, 0, 0], [0, 0.001, 0.003])).round().tolist()
    [111.0, 222.0]
    """
    return np.sqrt(sum(np.diff(axis) ** 2 for axis in points.T))


def on_earth(point: Any) -> tuple[float, float]:
    """The latitude and longitude beneath a point in space.

    >>> on_earth(in_space(48.85, 2.35)[0])
    (48.85, 2.35)
    """
    x, y, z = point
    return round(float(np.degrees(np.arctan2(z, np.hypot(x, y)))), 7), round(float(np.degrees(np.arctan2(y, x))), 7)
