"""Finds the least value of a smooth convex function, by L-BFGS (Nocedal, 1980).

SciPy has the same method, but importing it takes longer than a whole confirmation may.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from lpami.model.arrays import Doubles

TOLERANCE = 1e-4  # it stops once its next step would move no coordinate further than this
MOST_STEPS, REMEMBERED_STEPS = 60, 6


def minimum(function: Callable[[Doubles], tuple[float, Doubles]], curvature: Doubles) -> Doubles:
    """The point at which `function`, which gives a value and its gradient, is least. The search starts at zero.

    `curvature` is a rough second derivative along each coordinate. It gives the point's shape, and speeds the search.

    >>> minimum(lambda point: (((point - [1, 2]) ** 2).sum(), 2 * (point - [1, 2])), np.ones(2)).round(3).tolist()
    [1.0, 2.0]
    """
    point = np.zeros_like(curvature)
    value, gradient = function(point)
    history = deque[tuple[Doubles, Doubles, float]](maxlen=REMEMBERED_STEPS)
    for _ in range(MOST_STEPS):
        step = _next_step(gradient, curvature, history)
        while True:
            if np.abs(step).max(initial=0) <= TOLERANCE:
                return point + step
            next_value, next_gradient = function(point + step)
            if next_value <= value + 1e-4 * _dot(gradient, step):
                break
            step /= 2
        change = next_gradient - gradient
        history.append((step, change, _dot(step, change)))
        point, value, gradient = point + step, next_value, next_gradient
    return point


def _next_step(gradient: Doubles, curvature: Doubles, history: deque[tuple[Doubles, Doubles, float]]) -> Doubles:
    """Newton's step, as far as it can be told from some earlier steps and how the gradient changed over each."""
    direction, shares = -gradient, []
    for step, change, product in reversed(history):
        shares.append(_dot(step, direction) / product)
        direction -= shares[-1] * change
    direction /= curvature
    if history:
        _, change, product = history[-1]
        direction *= product / _dot(change, change / curvature)
    for step, change, product in history:
        direction += (shares.pop() - _dot(change, direction) / product) * step
    return direction


def _dot(first: Doubles, second: Doubles) -> float:
    """Not by BLAS, whose rounding depends on how many threads it has."""
    return float(np.einsum("i,i", first.ravel(), second.ravel()))
