"""Samples from networks of threshold and sign units."""

import math
from typing import Any

from numpy.random import Generator

from numerics import simulation
from numerics.arguments import Floats, Signs


def firing(rng: Generator, *, n: int, threshold: float, units: int) -> Signs:
    return simulation.threshold_units(rng, inputs=simulation.sign_state(n, 0), units=units, threshold=threshold)


def layer_outputs(rng: Generator, *, n: int, mean: float, weight_mean: float, units: int) -> Signs:
    return simulation.sign_layer(rng, inputs=simulation.sign_state(n, mean), units=units, weight_mean=weight_mean)


def later_activity(rng: Generator, **premises: Any) -> Floats:
    return simulation.recurrent_activity(rng, **premises)[:, -1]


def later_distance(rng: Generator, **premises: Any) -> Floats:
    return simulation.recurrent_distances(rng, **premises)[:, -1]


def scaled_distance(rng: Generator, *, n: int, **premises: Any) -> Floats:
    return math.sqrt(n) * later_distance(rng, n=n, **premises)


def later_stride(rng: Generator, **premises: Any) -> Floats:
    return simulation.consecutive_distances(rng, **premises)[:, -1]
