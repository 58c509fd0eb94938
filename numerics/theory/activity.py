"""Every fixed point of the variance map q ↦ weight_variance · V(q) + bias_variance, where V(q) = E[φ(√q z)²].

Between two inflections of V the map is convex or concave, and so meets the diagonal at most twice, once on each side of
the point where its slope is 1. Cutting there finds all the fixed points, however close together they lie.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from numerics.activations import Activation
from numerics.arguments import Floats
from numerics.errors import ConvergenceError
from numerics.theory.maps import even_square
from numerics.theory.quadrature import REACH, adapt
from numerics.theory.roots import solve
from numerics.theory.table import Table, tabulate

# The rows of the table: V, qV′, q²V″ and E[φ′²].
ACTIVITY, SLOPE, CURVATURE, GAIN = range(4)

ROUNDING = 1e-14
"""A ratio this close to 1 cannot be told from it."""

_LOWEST_LEVEL = -56
_HIGHEST_VARIANCE = 1e14
_HIGHEST_IF_OSCILLATING = 1e6


@dataclass(frozen=True)
class Census:
    """The fixed points of several maps. Each has an `owner`, the index of its map, and a level log₂ q."""

    table: Table
    owners: NDArray[np.intp]
    levels: Floats
    """−∞ for q = 0, which is listed only where it attracts."""
    neutral: NDArray[np.bool_]
    """For each map, whether it is the identity."""
    ceiling: float
    """The largest variance searched."""


def census(phi: Activation, weight: Floats, bias: Floats) -> Census:
    if phi.derivative:
        phi.check_derivative()
    smallest = np.where(bias > 0, bias, 2.0**_LOWEST_LEVEL * np.where(weight > 0, np.minimum(weight, 1), 1))
    low = np.log2(np.maximum(smallest, 1e-290)) - 1
    high, noise = max(math.log2(_ceiling(phi, weight.max(), bias.max())), low.max() + 2), _noise(phi)
    try:
        table = tabulate(partial(_averages, phi, noise), low.min(), high)
    except ConvergenceError:
        # An unbounded φ that oscillates, such as u + sin²u, cannot be resolved all the way out.
        if not low.max() + 10 < math.log2(_HIGHEST_IF_OSCILLATING) < high:
            raise
        high = math.log2(_HIGHEST_IF_OSCILLATING)
        table = tabulate(partial(_averages, phi, noise), low.min(), high)
    inner = [np.maximum(low, level) for level in _inflections(table, noise, low.min(), high)]
    knots, signs = _monotone_pieces(table, noise, np.array([low, *inner, np.full_like(low, high)]), weight, bias)
    piece, owners = np.nonzero(signs[:-1] != signs[1:])
    left, right, falling = knots[piece, owners], knots[piece + 1, owners], signs[piece, owners] > 0
    w, b = weight[owners], bias[owners]
    start = np.clip(np.log2(w + b), left, right)
    brackets = np.where(falling, left, right), np.where(falling, right, left)
    levels = solve(partial(_growth, table), *brackets, w, b, start=start)
    origins = np.flatnonzero(signs[0] < 0)
    levels = np.concatenate([np.full(origins.size, -np.inf), levels])
    return Census(table, np.concatenate([origins, owners]), levels, signs[0] == 0, 2**high)


def finite_range(phi: Activation, limit: float) -> tuple[float, float]:
    """The largest variance up to `limit` at which φ can be averaged without overflow, and the largest φ² met."""
    radii = np.geomspace(min(1e-6, limit**0.5), 2 * REACH * limit**0.5, 400)
    u = np.array([radii, -radii])
    finite = phi.is_finite(u).all(axis=0)
    # If even the first radius fails, φ itself says where.
    usable = radii.size if finite.all() else max(int(np.argmin(finite)), 1)
    return (radii[usable - 1] / (2 * REACH)) ** 2, float(np.max(phi(u[:, :usable]) ** 2))


def _ceiling(phi: Activation, weight: float, bias: float) -> float:
    limit, peak = finite_range(phi, _HIGHEST_VARIANCE * max(1, weight, bias))
    return min(limit, max(2 * (float(weight) * peak + bias), 1))


def _noise(phi: Activation) -> float:
    """The absolute rounding error of φ near 0: that of 1 for a formula such as softplus(u) − log 2, and else tiny."""
    return float(np.abs(np.diff(phi(np.linspace(1e-9, 1.01e-9, 32)), 4)).max())


def _averages(phi: Activation, noise: float, variances: Floats) -> Floats:
    functions = (phi, phi.slope) if phi.derivative else (phi,)
    rule = adapt(
        lambda radii: np.array([even_square(f, radii) for f in functions]),
        variances,
        1,
        lambda q: 1e-14 + noise / np.sqrt(q),
    )
    columns = []
    for block in rule.blocks(variances):
        # Differentiating the Gaussian rather than φ needs no smoothness.
        measure, squares = rule.measure(block)
        v, *gain = rule.values @ measure.T
        second, fourth = (measure * squares) @ rule.values[0], (measure * squares**2) @ rule.values[0]
        columns.append([v, (second - v) / 2, (fourth - 6 * second + 3 * v) / 4, *gain])
    return np.hstack(columns)


def _inflections(table: Table, noise: float, low: float, high: float) -> Floats:
    levels = np.linspace(low, high, int(8 * (high - low)) + 2)
    rows = table.rows(levels)
    size = np.abs(rows[ACTIVITY]) + ROUNDING * np.exp2(levels)
    clear = np.abs(rows[CURVATURE]) > 1e-12 * size + 100 * noise * np.sqrt(size)
    levels, convex = levels[clear], rows[CURVATURE, clear] > 0
    turns = np.flatnonzero(convex[:-1] != convex[1:])
    return solve(partial(table.row, CURVATURE), levels[turns + ~convex[turns]], levels[turns + convex[turns]])


def _monotone_pieces(table: Table, noise: float, ends: Floats, weight: Floats, bias: Floats) -> tuple[Floats, Floats]:
    """Levels with at most one fixed point between neighbours, and whether the map grows (+1) or shrinks (−1) there."""
    knots = np.repeat(ends, 2, axis=0)[:-1]
    signs = np.repeat([_direction(table, noise, levels, weight, bias) for levels in ends], 2, axis=0)[:-1]
    # Opposite signs at the ends of a piece already mean exactly one crossing.
    piece, owners = np.nonzero(signs[:-1:2] * signs[2::2] >= 0)
    left, right, w = ends[piece, owners], ends[piece + 1, owners], weight[owners]
    steep = _steepness(table, left, w)[0] > 0
    turns = steep != (_steepness(table, right, w)[0] > 0)
    brackets = np.where(steep, left, right)[turns], np.where(steep, right, left)[turns]
    middle = 2 * piece[turns] + 1, owners[turns]
    knots[middle] = solve(partial(_steepness, table), *brackets, w[turns])
    signs[middle] = _direction(table, noise, knots[middle], w[turns], bias[owners[turns]])
    # Where rounding hides the direction, it is that of the neighbours.
    for order in (signs, signs[::-1]):
        for k in range(1, len(order)):
            order[k] = np.where(order[k] == 0, order[k - 1], order[k])
    return knots, signs


def _direction(table: Table, noise: float, levels: Floats, weight: Floats, bias: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        growth = _growth(table, levels, weight, bias)[0]
    doubt = ROUNDING + 4 * noise * np.sqrt(weight) / np.exp2(levels / 2)
    return np.sign(growth) * (np.abs(growth) > np.minimum(doubt, 1e-3))


def _growth(table: Table, levels: Floats, weight: Floats, bias: Floats) -> tuple[Floats, Floats]:
    """log₂ of the factor by which one layer multiplies the variance, and its derivative by the level."""
    v, slope = table.row(ACTIVITY, levels)
    following = weight * np.maximum(v, 0) + bias
    return np.log2(following / np.exp2(levels)), weight * slope / (math.log(2) * following) - 1


def _steepness(table: Table, levels: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """The slope of the map less 1, and its derivative by the level."""
    value, slope = table.row(SLOPE, levels)
    scale = weight / np.exp2(levels)
    return scale * value - 1, scale * (slope - math.log(2) * value)
