"""Gaussian averages for many variances from one set of function values.

The half-line is cut into octaves, on each of which a Gaussian of any variance is smooth. Panels are then halved until
the Clenshaw–Curtis rule resolves the integrand, which takes care of kinks, jumps and oscillation.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.polynomial import chebyshev

from numerics.activations import Activation
from numerics.arguments import Floats
from numerics.errors import ConvergenceError

type Integrand = Callable[[Floats], Floats]
"""Takes N radii and returns shape (rows, N), so that several averages share one rule."""

REACH = 13
"""Standard deviations that hold all the mass, unless the integrand grows exponentially."""

ALMOST_ZERO = 1e-300
"""Stands for 0⁺, so that the value at 0 itself never matters."""

_UNDERFLOW = 37.5
_MAX_HALVINGS = 160
_MAX_PANELS = 2**16
_BLOCK = 2**16

_POINTS = chebyshev.chebpts2(33)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_POINTS, 32))
_WEIGHTS = np.array([0 if k % 2 else 1 / (1 - k * k) for k in range(33)]) @ _TO_COEFFICIENTS
_TAIL = _TO_COEFFICIENTS[-3:]


@dataclass(frozen=True)
class Rule:
    """Averages of f(|u|), for u a centred normal vector of one or two dimensions."""

    radii: Floats
    weights: Floats
    values: Floats
    dimension: Literal[1, 2]

    def measure(self, variances: Floats) -> tuple[Floats, Floats]:
        """The weight of each radius under each variance, and radius² / variance. Both have shape (variances, N)."""
        density, squares = _density(self.radii, variances[:, None], self.dimension)
        return density * (self.weights / self.radii), squares

    def averages(self, variances: Floats) -> Floats:
        """Shape (rows, variances)."""
        return np.hstack([self.values @ self.measure(block)[0].T for block in self.blocks(variances)])

    def blocks(self, variances: Floats) -> list[Floats]:
        """`variances` in pieces whose measure fits the cache."""
        size = max(_BLOCK // self.radii.size, 1)
        return [variances[start : start + size] for start in range(0, variances.size, size)]


def adapt(
    integrand: Integrand,
    variances: Floats,
    dimension: Literal[1, 2] = 1,
    tolerance: Callable[[Floats], Floats | float] = lambda _: 1e-14,
) -> Rule:
    """A rule for a non-negative integrand over the range of these positive variances.

    `tolerance` maps variances to the relative error allowed in one panel, for each row if it wishes.
    """
    probes = _probes(variances)
    for reach in (REACH, _UNDERFLOW):
        edges = _octaves(math.sqrt(probes[0]), reach * math.sqrt(probes[-1]))
        rule = _refine(integrand, edges, probes, dimension, tolerance(probes))
        last, total = np.argmax(rule.radii), rule.averages(probes[-1:])[:, 0]
        beyond = rule.values[:, last] * _density(rule.radii[last], probes[-1:], dimension)[0]
        # A total of zero may only mean that the integrand starts further out.
        if np.all(beyond <= 1e-15 * total + ALMOST_ZERO) and (total.all() or reach == _UNDERFLOW):
            return rule
    raise ConvergenceError(f"the Gaussian average at variance {probes[-1]:.6g} did not converge: it grows too fast")


def kinks(phi: Activation, reach: float) -> Floats:
    """The values of |u| in (0, reach] at which φ is not smooth: where halving a panel does not soon resolve it."""
    f = phi.slope if phi.derivative else phi
    edges = _octaves(min(reach, 1) / 1024, reach)[1:]
    left, right, scale, narrow = edges[:-1], edges[1:], 0.0, [np.empty(0)]
    while 0 < left.size <= _MAX_PANELS:
        radii = _nodes(left, right)
        values = np.array([f(radii), f(-radii)])
        scale = max(scale, np.abs(values).max())
        rough = np.abs(values @ _TAIL.T).max(axis=(0, 2)) > 1e-13 * scale * np.maximum(right, 1)
        left, right = left[rough], right[rough]
        middle, width = (left + right) / 2, (right - left) / right
        narrow.append(middle[width < 1e-5])
        left, right = _halves(left[width > 1e-15], right[width > 1e-15])
    # Each kink was met at many widths, and the last meeting places it best.
    found = np.concatenate(narrow[::-1])
    places = []
    while found.size:
        places.append(found[0])
        found = found[np.abs(found - found[0]) > 2e-5 * found[0]]
    return np.sort(places)


def _refine(
    integrand: Integrand, edges: Floats, probes: Floats, dimension: Literal[1, 2], tolerance: Floats | float
) -> Rule:
    left, right = edges[:-1], edges[1:]
    panels = _panels(integrand, left, right, probes, dimension)
    for _ in range(_MAX_HALVINGS):
        radii, values, sums, errors = panels
        left, right = radii[:, 0], radii[:, -1]
        excess = (errors / (tolerance * sums.sum(axis=0) + ALMOST_ZERO)).max(axis=(1, 2))
        # A jump cannot be placed more finely than the spacing of floats.
        rough = excess > np.where(right - left > 1e-15 * right, 1, 50)
        if not rough.any():
            weights = np.outer(right - left, _WEIGHTS)
            return Rule(radii.ravel(), weights.ravel(), np.hstack(list(values)), dimension)
        if left.size + rough.sum() > _MAX_PANELS:
            break
        halves = _panels(integrand, *_halves(left[rough], right[rough]), probes, dimension)
        panels = [np.concatenate([old[~rough], new]) for old, new in zip(panels, halves, strict=True)]
    raise ConvergenceError(
        f"the Gaussian average did not converge near |u| = {right[np.argmax(excess)]:.3g}: "
        "the activation is singular there, or noisy, or oscillates too fast"
    )


def _panels(integrand: Integrand, left: Floats, right: Floats, probes: Floats, dimension: int) -> list[Floats]:
    """Each panel's radii and values, and its share of each row's average at each probe with the error of that share."""
    radii = _nodes(left, right)
    with np.errstate(over="ignore"):
        values = integrand(radii.ravel()).reshape(-1, *radii.shape).swapaxes(0, 1)
    if not np.isfinite(values).all():
        raise ConvergenceError(f"the Gaussian average at variance {probes[-1]:.6g} overflows")
    shares, size = [], max(_BLOCK // (probes.size * _POINTS.size), 1)
    for start in range(0, left.size, size):
        block = slice(start, start + size)
        density = _density(radii[block, :, None], probes, dimension)[0]
        density *= ((right - left)[block, None] / radii[block])[..., None]
        shares.append([(values[block] * functional) @ density for functional in (_WEIGHTS, *_TAIL)])
    sums, *tail = np.concatenate(shares, axis=1)
    return [radii, values, sums, np.abs(tail).sum(axis=0)]


def _density(radii: Floats, variances: Floats, dimension: int) -> tuple[Floats, Floats]:
    """The density of log |u|, and |u|² / variance."""
    with np.errstate(over="ignore", under="ignore"):
        z = radii * (1 / np.sqrt(variances))
        # Zeroing z makes the density 0 too, without the slow path that exp takes when it underflows.
        z[z > _UNDERFLOW + 0.1] = 0
        squares = z * z
        return (squares if dimension == 2 else math.sqrt(2 / math.pi) * z) * np.exp(-0.5 * squares), squares


def _probes(variances: Floats) -> Floats:
    """The variances at which convergence is checked: all of a few, or a spread over the range of many."""
    if variances.size <= 8:
        return np.sort(variances)
    low, high = math.log2(variances.min()), math.log2(variances.max())
    return np.exp2(np.linspace(low, high, 2 + int((high - low) / 2)))


def _octaves(smallest: float, largest: float) -> Floats:
    powers = np.exp2(np.arange(math.floor(math.log2(min(smallest, 1))), math.ceil(math.log2(largest))))
    return np.concatenate([[powers[0] * 2.0**-200], powers, [largest]])


def _nodes(left: Floats, right: Floats) -> Floats:
    return np.outer(left, (1 - _POINTS) / 2) + np.outer(right, (1 + _POINTS) / 2)


def _halves(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    middle = (left + right) / 2
    return np.concatenate([left, middle]), np.concatenate([middle, right])
