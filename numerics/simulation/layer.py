"""Single units and one layer of them. Here `weight_mean` and `weight_variance` are those of one weight, unscaled."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from numerics.activations import sign
from numerics.arguments import Floats, Signs, count, finite, number, one_of, rows

# Each has mean 0 and variance 1.
_WEIGHT_LAWS: dict[str, Callable[[Generator, tuple[int, int]], Floats]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "uniform": lambda rng, shape: rng.uniform(-math.sqrt(3), math.sqrt(3), shape),
    "sign": lambda rng, shape: rng.choice([-1.0, 1.0], shape),
}
_BLOCK = 2**20


def sign_state(n: int, mean: float) -> Signs:
    """n values ±1 whose mean is the nearest possible to `mean`."""
    state = np.full(count("n", n), -1, np.int8)
    state[: round(n * (1 + number("mean", mean, -1, 1)) / 2)] = 1
    return state


def state_pair(n: int, distance: float) -> Signs:
    """Two ±1 states, shape (2, n), that differ in round(n · distance) places."""
    pair = np.ones((2, count("n", n)), np.int8)
    pair[1, : round(n * number("distance", distance, 0, 1))] = -1
    return pair


def hamming_distance(x: Signs, y: Signs) -> Floats:
    """The fraction of places, along the last axis, at which ±1 states differ."""
    return np.mean(x != y, axis=-1)


def weighted_sums(
    rng: Generator,
    *,
    inputs: ArrayLike,
    units: int,
    weight_mean: float = 0,
    weight_variance: float = 1,
    law: str = "gaussian",
) -> Floats:
    """Σⱼ wᵢⱼ xⱼ for independent units i: shape (units,) for one input, and (k, units) for k that share the weights."""
    x = finite("inputs", inputs)
    n = rows("inputs", np.atleast_2d(x)).shape[1]
    mean, deviation = number("weight_mean", weight_mean), math.sqrt(number("weight_variance", weight_variance, low=0))
    one_of("law", law, _WEIGHT_LAWS)
    block = max(_BLOCK // n, 1)
    sizes = [min(block, units - start) for start in range(0, count("units", units), block)]
    return np.concatenate([x @ (mean + deviation * _WEIGHT_LAWS[law](rng, (size, n))).T for size in sizes], axis=-1)


def threshold_units(
    rng: Generator,
    *,
    inputs: ArrayLike,
    units: int,
    threshold: float,
    weight_mean: float = 0,
    weight_variance: float = 1,
) -> Signs:
    """1 for each unit whose weighted sum reaches the threshold, and 0 for the others."""
    sums = weighted_sums(rng, inputs=inputs, units=units, weight_mean=weight_mean, weight_variance=weight_variance)
    return (sums >= number("threshold", threshold)).astype(np.int8)


def sign_layer(
    rng: Generator,
    *,
    inputs: ArrayLike,
    units: int,
    weight_mean: float = 0,
    weight_variance: float = 1,
    threshold_variance: float = 0,
) -> Signs:
    """sgn(Wx − h), with one centred normal threshold for each unit. Shapes are those of `weighted_sums`."""
    deviation = math.sqrt(number("threshold_variance", threshold_variance, low=0))
    sums = weighted_sums(rng, inputs=inputs, units=units, weight_mean=weight_mean, weight_variance=weight_variance)
    return sign(sums - deviation * rng.standard_normal(units)).astype(np.int8)


def sign_disagreements(
    rng: Generator, *, n: int, distance: float, units: int, weight_variance: float = 1, threshold_variance: float = 0
) -> Signs:
    """1 for each unit of a sign layer that tells two inputs at that distance apart, and 0 for the others."""
    pair = state_pair(n, distance)
    x, y = sign_layer(
        rng, inputs=pair, units=units, weight_variance=weight_variance, threshold_variance=threshold_variance
    )
    return (x != y).astype(np.int8)
