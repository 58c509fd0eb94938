"""What one wide random layer does to the activity, the correlation and the distance of its inputs.

Throughout, u is normal with mean 0 and variance `weight_variance * activity + bias_variance`. Arguments broadcast.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from numerics.activations import Activation, resolve
from numerics.arguments import Floats, between, broadcast, nonnegative, require
from numerics.theory import precise
from numerics.theory.pairs import gaps
from numerics.theory.quadrature import ALMOST_ZERO, adapt


def chi0(
    activation: str | Activation,
    activity: ArrayLike,
    weight_variance: ArrayLike,
    bias_variance: ArrayLike,
    digits: int | None = None,
) -> Any:
    """E[φ(u)²], the activity of the next layer. With `digits` the result is an `mpf`, or an array of them."""
    phi = resolve(activation)
    variance = _layer(activity, weight_variance, bias_variance)[0]
    if digits is not None:
        return precise.evaluate(precise.chi0, phi, digits, activity, weight_variance, bias_variance)
    return next_activity(phi, variance)[()]


def chi1(
    activation: str | Activation,
    activity: ArrayLike,
    weight_variance: ArrayLike,
    bias_variance: ArrayLike,
    digits: int | None = None,
) -> Any:
    """weight_variance · E[φ′(u)²], the factor on a squared infinitesimal distance or a squared gradient."""
    phi = resolve(activation)
    phi.require_derivative()
    variance, _, weight, _ = _layer(activity, weight_variance, bias_variance)
    if digits is not None:
        return precise.evaluate(precise.chi1, phi, digits, activity, weight_variance, bias_variance)
    return (weight * mean_square(phi.slope, variance))[()]


def correlation_map(
    activation: str | Activation,
    correlation: ArrayLike,
    activity: ArrayLike,
    weight_variance: ArrayLike,
    bias_variance: ArrayLike,
) -> Any:
    """From the correlation between the inputs u of two signals of equal activity, that of the next layer's inputs."""
    phi, correlation = resolve(activation), between("correlation", correlation, -1, 1)
    variance, _, weight, bias, c = _layer(activity, weight_variance, bias_variance, correlation=correlation)
    following = weight * next_activity(phi, variance) + bias
    require("bias_variance", bias, following > 0, "positive where the signals vanish, or they have no correlation")
    return np.clip(1 - weight * _gap(phi, variance, np.arccos(c)) / (2 * following), -1, 1)[()]


def distance_map(
    activation: str | Activation,
    distance: ArrayLike,
    activity: ArrayLike,
    weight_variance: ArrayLike,
    bias_variance: ArrayLike,
) -> Any:
    """From the mean of (xᵢ − yᵢ)² for two signals of equal activity, the same mean after the layer.

    For ±1 states this is four times the Hamming distance. Unlike 1 − correlation, it keeps its digits when small.
    """
    phi, distance = resolve(activation), nonnegative("distance", distance)
    variance, level, weight, bias, d = _layer(activity, weight_variance, bias_variance, distance=distance)
    require("distance", d, d <= 4 * level * (1 + 1e-12), "at most 4 * activity")
    apart, together = weight * d, weight * np.maximum(4 * level - d, 0) + 4 * bias
    return _gap(phi, variance, 2 * np.arctan2(np.sqrt(apart), np.sqrt(together)))[()]


def next_activity(phi: Activation, variances: Floats) -> Floats:
    return np.where(variances > 0, mean_square(phi, variances), phi(np.zeros(1))[0] ** 2)


def mean_square(f: Callable[[Floats], Floats], variances: Floats) -> Floats:
    """E[f(u)²], and at variance 0 its limit."""
    result, positive = np.empty(variances.shape), variances > 0
    if positive.any():
        result[positive] = adapt(partial(even_square, f), variances[positive]).averages(variances[positive])[0]
    if not positive.all():
        result[~positive] = even_square(f, np.array([ALMOST_ZERO]))[0]
    return result


def even_square(f: Callable[[Floats], Floats], radii: Floats) -> Floats:
    return (f(radii) ** 2 + f(-radii) ** 2) / 2


def _gap(phi: Activation, variances: Floats, angles: Floats) -> Floats:
    result, apart = np.zeros(variances.shape), (variances > 0) & (angles > 0)
    # Closer than this, φ(u) − φ(v) has fewer correct digits than its linear approximation.
    close = apart & (angles * np.sqrt(np.maximum(variances, 1)) < 1e-8) & (phi.derivative is not None)
    if close.any():
        result[close] = variances[close] * angles[close] ** 2 * mean_square(phi.slope, variances[close])
    opposite = apart & (angles == np.pi)
    result[opposite] = mean_square(lambda u: phi(u) - phi(-u), variances[opposite])
    rest = apart & ~close & ~opposite
    result[rest] = gaps(phi, variances[rest], angles[rest])
    return result


def _layer(
    activity: ArrayLike, weight_variance: ArrayLike, bias_variance: ArrayLike, **others: Floats
) -> tuple[Floats, ...]:
    """The variance of u, followed by the arguments, checked and broadcast."""
    level, weight, bias, *rest = broadcast(
        activity=nonnegative("activity", activity),
        weight_variance=nonnegative("weight_variance", weight_variance),
        bias_variance=nonnegative("bias_variance", bias_variance),
        **others,
    )
    with np.errstate(over="ignore"):
        variance = np.asarray(weight * level + bias)
    require("weight_variance * activity + bias_variance", variance, np.isfinite(variance), "finite")
    return variance, level, weight, bias, *rest
