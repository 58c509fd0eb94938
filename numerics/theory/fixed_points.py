"""The state that a wide random network settles into with depth."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from numerics.activations import Activation, no_derivative, resolve
from numerics.arguments import Floats, between, broadcast, nonnegative, number
from numerics.errors import FixedPointError
from numerics.theory.activity import ACTIVITY, GAIN, ROUNDING, SLOPE, Census, census
from numerics.theory.correlation import chaotic_correlation
from numerics.theory.maps import mean_square, next_activity

LARGEST_VARIANCE = 1e30


@dataclass(frozen=True, repr=False)
class FixedPoint:
    """A fixed point of the activity, with that of the correlation. Each number has the shape of the arguments."""

    activation: str
    count: Any
    """How many fixed points the activity has, leaving out a repelling 0: infinite if every activity is fixed."""
    activity: Any
    correlation: Any
    """The stable correlation between the inputs u of two signals. Where signals vanish, its limit at small bias: 1."""
    activity_slope: Any
    """The factor by which one layer multiplies a small deviation of the activity. Below 1 the point is stable."""
    correlation_slope: Any
    """The same for the correlation. In the ordered phase it is χ₁."""
    _chi1: Any
    """None if the activation has no derivative."""

    def __repr__(self) -> str:
        chi1 = "" if self._chi1 is None else f", chi1={self._chi1}"
        return f"FixedPoint(activity={self.activity}{chi1}, correlation={self.correlation})"

    @property
    def chi1(self) -> Any:
        """Below 1 in the ordered phase, and above 1 in the chaotic one."""
        if self._chi1 is None:
            raise no_derivative(self.activation)
        return self._chi1

    @property
    def activity_depth(self) -> Any:
        return depth_scale(self.activity_slope)

    @property
    def correlation_depth(self) -> Any:
        return depth_scale(self.correlation_slope)


def depth_scale(slope: ArrayLike) -> Any:
    """The number of layers over which a deviation shrinks by the factor e: infinite if it does not shrink so."""
    size = np.abs(np.asarray(slope))
    with np.errstate(divide="ignore"):
        return np.where(size >= 1 - ROUNDING, np.inf, -1 / np.log(size))[()]


def fixed_point(
    activation: str | Activation, weight_variance: ArrayLike, bias_variance: ArrayLike, *, strict: bool = True
) -> FixedPoint:
    """The fixed point that every positive activity leads to. On a grid of variances this is a phase diagram.

    Raises FixedPointError if some map has no such point, or several. With `strict=False` those entries are NaN
    instead, and `count` tells the cases apart.
    """
    phi, (weight, bias) = resolve(activation), _variances(weight_variance, bias_variance)
    shape, weight, bias = weight.shape, weight.ravel(), bias.ravel()
    columns = np.full((6, weight.size), np.nan)
    if weight.size:
        found = census(phi, weight, bias)
        columns[0] = counts = np.where(found.neutral, np.inf, np.bincount(found.owners, minlength=weight.size))
        if strict and np.any(counts != 1):
            raise _explain(phi, found, int(np.argmax(counts != 1)), weight, bias)
        single = counts[found.owners] == 1
        owners = found.owners[single]
        columns[1:, owners] = _describe(phi, found, found.levels[single], weight[owners], bias[owners])
    return _point(phi, *columns.reshape(6, *shape))


def fixed_points(activation: str | Activation, weight_variance: float, bias_variance: float) -> list[FixedPoint]:
    """Every fixed point of one map, stable or not, by rising variance. A repelling 0 is left out."""
    phi = resolve(activation)
    weight, bias = _variances([number("weight_variance", weight_variance)], [number("bias_variance", bias_variance)])
    found = census(phi, weight, bias)
    if found.neutral[0]:
        raise _explain(phi, found, 0, weight, bias)
    columns = _describe(phi, found, found.levels, weight[found.owners], bias[found.owners])
    return [_point(phi, found.levels.size, *point) for point in columns.T]


def _point(phi: Activation, *numbers: Any) -> FixedPoint:
    count, activity, correlation, activity_slope, correlation_slope, chi1 = numbers
    chi1 = chi1 if phi.derivative else None
    return FixedPoint(phi.name, count, activity, correlation, activity_slope, correlation_slope, chi1)


def _variances(weight_variance: ArrayLike, bias_variance: ArrayLike) -> tuple[Floats, ...]:
    named = {"weight_variance": weight_variance, "bias_variance": bias_variance}
    return broadcast(**{name: between(name, nonnegative(name, v), 0, LARGEST_VARIANCE) for name, v in named.items()})


def _describe(phi: Activation, found: Census, levels: Floats, weight: Floats, bias: Floats) -> Floats:
    """The fields of FixedPoint from `activity` on."""
    alive = levels > -np.inf
    activity, slope, gain = np.zeros((3, levels.size))
    activity[alive] = np.maximum(found.table.row(ACTIVITY, levels[alive])[0], 0)
    slope[alive] = found.table.row(SLOPE, levels[alive])[0] / np.exp2(levels[alive])
    activity[~alive] = next_activity(phi, np.zeros(1))
    if phi.derivative:
        gain[alive] = np.maximum(found.table.row(GAIN, levels[alive])[0], 0)
        slope[~alive] = gain[~alive] = mean_square(phi.slope, np.zeros(1))
    chi1 = weight * gain
    # Without a bias an odd φ keeps orthogonal signals orthogonal, and that is stable even if χ₁ rounds to 1.
    independent = alive & (bias == 0) & _is_odd(phi)
    chaotic = independent | alive & (chi1 > 1 + ROUNDING if phi.derivative else weight > 0)
    correlation = np.array([np.ones_like(chi1), chi1])
    if chaotic.any():
        correlation[:, chaotic] = chaotic_correlation(
            phi, levels[chaotic], weight[chaotic], chi1[chaotic], independent[chaotic]
        )
    return np.array([activity, correlation[0], weight * slope, correlation[1], chi1])


def _is_odd(phi: Activation) -> bool:
    u = np.geomspace(1e-3, 1e5, 200)
    u = u[phi.is_finite(u) & phi.is_finite(-u)]
    return np.allclose(phi(u), -phi(-u), rtol=1e-15, atol=1e-15)


def _explain(phi: Activation, found: Census, index: int, weight: Floats, bias: Floats) -> FixedPointError:
    levels = found.levels[found.owners == index]
    if found.neutral[index]:
        problem = "infinitely many fixed points: every activity is preserved"
    elif levels.size:
        activities = [found.table.row(ACTIVITY, level)[0][0] if level > -np.inf else 0 for level in levels[:, None]]
        listed = ", ".join(f"{activity:.8g}" for activity in activities)
        problem = f"several fixed points, at activities {listed}; fixed_points() describes each"
    else:
        problem = f"no finite fixed point that attracts: the variance of u grows past {found.ceiling:.0e}"
    place = f"weight_variance={weight[index]}, bias_variance={bias[index]}"
    advice = ". Pass strict=False to keep the other entries" if weight.size > 1 else ""
    return FixedPointError(f"activation {phi.name!r} at {place} has {problem}{advice}")
