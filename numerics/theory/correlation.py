"""The stable fixed point of the correlation map in the chaotic phase.

At a fixed activity, two inputs at the angle θ keep it when weight_variance · H = 1, where the stretch H is the mean
square gap between the outputs over that between the inputs. The root θ = 0 is thereby divided out, so nothing stalls
near the critical line. H falls as θ grows to π/2, which makes the remaining root unique.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.polynomial import chebyshev

from numerics.activations import Activation
from numerics.arguments import Floats
from numerics.errors import ConvergenceError
from numerics.theory.pairs import gap_grid
from numerics.theory.roots import solve
from numerics.theory.table import tabulate

_TOLERANCE = 3e-13
_GUESSES = np.linspace(-1, 1, 25)
_BLOCK = 2**11
_LARGEST_VARIANCE = 1e17
"""Beyond it, the angles at which a smooth φ tells two inputs apart are lost in rounding."""


@dataclass(frozen=True)
class _Angles:
    """Maps x in [−1, 1] onto θ in [0, π/2], opening up the layer of this width near 0 in which H changes fastest."""

    width: float
    pole: int
    """1 if φ jumps, for H then behaves as 1/θ. The series is that of log(H θ^pole)."""

    def __call__(self, x: Floats) -> tuple[Floats, Floats]:
        """θ and dθ/dx."""
        rate = math.asinh(math.pi / 2 / self.width) / 2
        return self.width * np.sinh(rate * (x + 1)), self.width * rate * np.cosh(rate * (x + 1))

    def log_stretch(self, x: Floats, series: Floats) -> tuple[Floats, Floats]:
        """log H and its derivative by x, for one Chebyshev series a column."""
        second_kind = np.empty_like(series)
        second_kind[0], second_kind[1] = 1, 2 * x
        for k in range(2, len(series)):
            np.multiply(second_kind[1], second_kind[k - 1], out=second_kind[k])
            second_kind[k] -= second_kind[k - 2]
        # Tₖ = Uₖ − x Uₖ₋₁ and Tₖ′ = k Uₖ₋₁.
        shifted = series[1:] * second_kind[:-1]
        value = np.einsum("kp,kp->p", series, second_kind) - x * shifted.sum(axis=0)
        slope = np.arange(1.0, len(series)) @ shifted
        if self.pole:
            angle, rate = self(x)
            return value - np.log(angle), slope - rate / angle
        return value, slope


def chaotic_correlation(
    phi: Activation, levels: Floats, weight: Floats, chi1: Floats, independent: np.ndarray
) -> Floats:
    """The correlation and the slope of its map there, shape (2, points), at the variances 2^levels.

    `independent` marks the points at which the correlation is known to be 0.
    """
    if phi.derivative and (variance := 2 ** levels.max()) > _LARGEST_VARIANCE:
        raise ConvergenceError(
            f"the correlation of chaotic signals is out of reach at a variance of u of {variance:.3g}: "
            f"the limit is {_LARGEST_VARIANCE:g}"
        )
    angles = _Angles(min(1, 2 ** (1 - levels.max() / 2)), pole=int(phi.derivative is None))
    table = tabulate(partial(_series, phi, angles), levels.min(), levels.max())
    result, order = np.empty((2, levels.size)), np.argsort(levels)
    for start in range(0, levels.size, _BLOCK):
        block = order[start : start + _BLOCK]
        series = table.rows(levels[block])
        series[0] += np.log(weight[block])
        coarse = chebyshev.chebvander(_GUESSES, len(series) - 1) @ series
        if phi.derivative and not np.allclose(coarse[0], np.log(chi1[block]), rtol=0, atol=1e-6):
            raise ValueError(
                f"the derivative of activation {phi.name!r} misses some of its change; give None if it has jumps"
            )
        guess = np.where(independent[block], 1, _guess(angles, coarse))
        x = solve(angles.log_stretch, np.where(independent[block], 1.0, -1.0), np.ones(block.size), series, start=guess)
        angle, rate = angles(x)
        result[0, block] = np.where(independent[block], 0, np.maximum(np.cos(angle), 0))
        result[1, block] = 1 + np.tan(angle / 2) * angles.log_stretch(x, series)[1] / rate
    return result


def _series(phi: Activation, angles: _Angles, variances: Floats) -> Floats:
    """The Chebyshev coefficients in x, shape (terms, variances)."""
    first = 16 + math.ceil(8 * math.asinh(math.pi / 2 / angles.width))
    for size in (first, 3 * first // 2, 3 * first, 6 * first):
        x = chebyshev.chebpts1(size)
        theta = angles(x)[0][:, None]
        stretch = gap_grid(phi, variances, theta[:, 0]) / (4 * variances * np.sin(theta / 2) ** 2)
        series = np.linalg.solve(chebyshev.chebvander(x, size - 1), np.log(stretch * theta**angles.pole))
        # Terms at rounding level would only slow the solver down.
        sizes = np.abs(series).max(axis=1)
        if sizes[-3:].max() < _TOLERANCE:
            return series[: max(np.flatnonzero(sizes > 2e-15).max(initial=0) + 1, 2)]
    advice = (
        "if it has jumps, give None as its derivative" if phi.derivative else "unless it has jumps, give its derivative"
    )
    raise ConvergenceError(f"the correlation map of activation {phi.name!r} did not converge; {advice}")


def _guess(angles: _Angles, coarse: Floats) -> Floats:
    """Interpolates in (x + 1)², since for smooth φ the stretch is even in θ."""
    if angles.pole:
        return np.zeros(coarse.shape[1])
    after = np.clip(np.sum(coarse > 0, axis=0), 1, len(coarse) - 1)
    above, below = np.take_along_axis(coarse, np.array([after - 1, after]), axis=0)
    fraction = np.clip(above / np.maximum(above - below, 1e-300), 0, 1)
    squares = (_GUESSES + 1) ** 2
    return np.sqrt(squares[after - 1] + fraction * (squares[after] - squares[after - 1])) - 1
