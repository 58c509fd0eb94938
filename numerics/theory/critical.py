"""The critical line, on which χ₁ = 1 at a fixed point of the activity.

Each variance q of u gives one point of it: weight_variance = 1 / E[φ′²] and bias_variance = q − E[φ²] / E[φ′²].
"""

import math
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from numerics.activations import Activation, resolve
from numerics.arguments import Floats, between, nonnegative
from numerics.errors import FixedPointError, UnstableFixedPointWarning
from numerics.theory.activity import finite_range
from numerics.theory.fixed_points import LARGEST_VARIANCE, depth_scale
from numerics.theory.maps import even_square, mean_square
from numerics.theory.quadrature import Rule, adapt
from numerics.theory.roots import solve

# A smaller bias moves the critical weight variance by less than 1e-13.
_NEGLIGIBLE_BIAS = 1e-40


@dataclass(frozen=True)
class CriticalPoint:
    """A point of the critical line for each bias variance. The correlation's depth scale is infinite there."""

    weight_variance: Any
    activity: Any
    """Infinite if χ₁ does not depend on the activity, as for ReLU, and there is a bias. Without one, any will do."""
    activity_slope: Any

    @property
    def activity_depth(self) -> Any:
        return depth_scale(self.activity_slope)

    @property
    def stable(self) -> Any:
        """False where nearby activities move away, so that a network does not stay critical."""
        return self.activity_slope < 1 + 1e-6


def critical_weight_variance(activation: str | Activation, bias_variance: ArrayLike) -> Any:
    """The weight variance at which χ₁ = 1 at a fixed point. Warns if that fixed point repels."""
    point = critical_point(activation, bias_variance)
    if not np.all(point.stable):
        bias = np.ravel(bias_variance)[np.argmin(point.stable)]
        message = f"activation {resolve(activation).name!r} at bias_variance={bias} is critical at an unstable activity"
        warnings.warn(message, UnstableFixedPointWarning, stacklevel=2)
    return point.weight_variance


def critical_point(activation: str | Activation, bias_variance: ArrayLike) -> CriticalPoint:
    """The critical weight variance with its activity. Raises FixedPointError unless there is exactly one."""
    phi = resolve(activation)
    phi.check_derivative()
    bias = between("bias_variance", nonnegative("bias_variance", bias_variance), 0, LARGEST_VARIANCE)
    columns = np.empty((3, *bias.shape))
    gain = float(mean_square(phi.slope, np.zeros(())))
    vanishing = (bias < _NEGLIGIBLE_BIAS) & (abs(phi(np.zeros(1))[0]) < 1e-15) & (gain > 0)
    if vanishing.any():
        columns[:, vanishing] = np.array([[1 / gain], [0], [1]])
    if not vanishing.all():
        columns[:, ~vanishing] = _search(phi, bias[~vanishing], gain)
    return CriticalPoint(*columns)


def _search(phi: Activation, bias: Floats, first_gain: float) -> Floats:
    """The fields of CriticalPoint. `first_gain` is E[φ′²] at variance 0."""
    low = math.log2(max(bias.min(), _NEGLIGIBLE_BIAS)) - 1
    for span in (1e3, 1e7, 1e11):
        high = max(math.log2(finite_range(phi, span * (1 + bias.max()))[0]), low + 1)
        levels = np.linspace(low, high, int(4 * (high - low)) + 2)
        rule = adapt(partial(_integrand, phi), np.exp2(levels))
        excess, gain = _moments(phi, rule, levels)[:2]
        if not gain.max() > 1e-100:
            raise FixedPointError(f"activation {phi.name!r} has no critical point: its derivative is 0")
        if np.allclose(gain, first_gain, rtol=1e-13, atol=0):
            return np.array([[1 / first_gain], [np.inf], [1]])
        # Where φ′ has all but vanished, no weight variance in range is critical.
        levels, excess, gain = (values[gain > 1e-100] for values in (levels, excess, gain))
        above = excess > np.outer(bias, gain)
        if above[:, -1].all():
            break
    crossings = above[:, :-1] != above[:, 1:]
    if np.any(counts := crossings.sum(axis=1) - 1):
        index = np.argmax(counts != 0)
        problem = "several critical points" if counts[index] > 0 else f"no critical point below variance {2**high:.0e}"
        raise FixedPointError(f"activation {phi.name!r} at bias_variance={bias[index]} has {problem}")
    left, rising = crossings.argmax(axis=1), above[:, -1]
    roots = solve(partial(_imbalance, phi, rule), levels[left + rising], levels[left + ~rising], bias)
    _, gain, _, _, activity, slope = _moments(phi, rule, roots)
    return np.array([1 / gain, activity, slope / (np.exp2(roots) * gain)])


def _integrand(phi: Activation, radii: Floats) -> Floats:
    # The last row shows a jump of φ′ that leaves its square continuous.
    return np.array([even_square(f, radii) for f in (phi, phi.slope, lambda u: phi.slope(u) + 1)])


def _imbalance(phi: Activation, rule: Rule, levels: Floats, bias: Floats) -> tuple[Floats, Floats]:
    excess, gain, excess_rate, gain_rate = _moments(phi, rule, levels)[:4]
    return excess - bias * gain, math.log(2) * (excess_rate - bias * gain_rate)


def _moments(phi: Activation, rule: Rule, levels: Floats) -> Floats:
    """The excess q E[φ′²] − E[φ²] and E[φ′²]; their derivatives by log q; and E[φ²] with its derivative."""
    u = np.array([rule.radii, -rule.radii])[:, None]
    values, slopes = phi(u), phi.slope(u)
    columns = []
    for q in rule.blocks(np.exp2(levels)):
        measure, squares = rule.measure(q)
        rate = measure * (squares - 1) / 2
        # The excess is the same for φ(u) − a·u. Taking a = E[φ′] avoids its cancellation at small q.
        a = measure @ slopes.mean(axis=0).T
        bend = q[:, None] * np.mean((slopes - a) ** 2, axis=0)
        excess = bend - np.mean((values - a * u) ** 2, axis=0)
        excess_rate = np.vecdot(rate, excess) + np.vecdot(measure, bend)
        (activity, gain), (slope, gain_rate) = rule.values[:2] @ measure.T, rule.values[:2] @ rate.T
        columns.append([np.vecdot(measure, excess), gain, excess_rate, gain_rate, activity, slope])
    return np.hstack(columns)
