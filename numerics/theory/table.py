"""Functions of the variance, interpolated to full precision.

However rough φ is, its Gaussian averages are analytic in the logarithm of the variance. So a polynomial for each octave
replaces the quadrature, and a grid of any size costs only a few hundred averages.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from numerics.arguments import Floats
from numerics.errors import ConvergenceError

_SIZE = 16
_POINTS = chebyshev.chebpts1(_SIZE)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_POINTS, _SIZE - 1)).T
_TO_POWERS = np.array([np.pad(chebyshev.cheb2poly(row), (0, _SIZE - 1 - k)) for k, row in enumerate(np.eye(_SIZE))])


@dataclass(frozen=True)
class Table:
    """Several functions of the level, which is log₂ of the variance."""

    first_octave: int
    coefficients: Floats
    """Shape (rows, octaves, powers)."""

    def row(self, row: int, levels: Floats) -> tuple[Floats, Floats]:
        """One function, and its derivative by the level."""
        octaves, x = self._locate(levels)
        highest, *others = self.coefficients[row].T[::-1].take(octaves, axis=1)
        value, slope = highest, np.zeros_like(x)
        for coefficient in others:
            slope *= x
            slope += value
            value *= x
            value += coefficient
        return value, 2 * slope

    def rows(self, levels: Floats) -> Floats:
        """Every function at ascending levels, shape (rows, levels)."""
        octaves, x = self._locate(levels)
        ends = np.searchsorted(octaves, np.arange(1, self.coefficients.shape[1]))
        powers = np.split(polynomial.polyvander(x, _SIZE - 1).T, ends, axis=1)
        return np.hstack([self.coefficients[:, octave] @ block for octave, block in enumerate(powers)])

    def _locate(self, levels: Floats) -> tuple[np.ndarray, Floats]:
        whole = np.floor(levels)
        return whole.astype(np.intp) - self.first_octave, 2 * (levels - whole) - 1


def tabulate(functions: Callable[[Floats], Floats], low: float, high: float) -> Table:
    """A table for the levels from `low` to `high`. `functions` maps ascending variances to shape (rows, variances)."""
    octaves = np.arange(math.floor(low), math.floor(high) + 1)
    variances = np.outer(np.exp2(octaves), np.exp2((_POINTS + 1) / 2))
    values = functions(variances.ravel()).reshape(-1, *variances.shape)
    series = values @ _TO_CHEBYSHEV
    resolved = np.abs(series[..., -1]).max(axis=0) <= 1e-10 * (1 + np.abs(values).max(axis=(0, 2)))
    if not resolved.all():
        variance = variances[np.argmin(resolved), 0]
        raise ConvergenceError(f"the averages change too fast near variance {variance:.3g} to be interpolated")
    return Table(int(octaves[0]), series @ _TO_POWERS)
