"""Newton's method on many bracketed equations at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerics.arguments import Floats
from numerics.errors import ConvergenceError

# Convergence is quadratic, so the error left by a step this small is at rounding level.
_LAST_STEP = 1e-9
_NEWTON_STEPS = 40
_BISECTIONS = 70


def solve(
    equation: Callable[..., tuple[Floats, Floats]],
    positive: Floats,
    negative: Floats,
    *parameters: NDArray[Any],
    start: Floats | None = None,
) -> Floats:
    """The root of each equation, between a point where it is `positive` and one where it is `negative`.

    `equation(x, *parameters)` returns values and slopes. The last axis of every parameter runs over the equations.
    """
    x = (positive + negative) / 2 if start is None else start
    roots, pending = np.empty_like(x), np.arange(x.size)
    for iteration in range(_NEWTON_STEPS + _BISECTIONS):
        if not pending.size:
            return roots
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            value, slope = equation(x, *parameters)
            above = value > 0
            positive, negative = np.where(above, x, positive), np.where(above, negative, x)
            step = value / slope
            x = x - step
            inside = ((x - positive) * (x - negative) <= 0) & (iteration < _NEWTON_STEPS)
        x = np.where(inside, x, (positive + negative) / 2)
        done = inside & (np.abs(step) < _LAST_STEP) | (np.abs(positive - negative) < 1e-15 * (1 + np.abs(x)))
        if done.any():
            roots[pending] = x
            keep = np.flatnonzero(~done)
            x, positive, negative, pending = x[keep], positive[keep], negative[keep], pending[keep]
            parameters = tuple(parameter.take(keep, axis=-1) for parameter in parameters)
    raise ConvergenceError(f"no root was found between {positive[0]} and {negative[0]}")
