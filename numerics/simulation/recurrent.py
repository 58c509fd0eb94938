"""The recurrent sign network x ← sgn(Wx), with one W of independent standard normal weights for all time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from numerics.arguments import Floats, Integers, Signs, count, generator, number, require, rows
from numerics.simulation.layer import hamming_distance, sign_state, state_pair
from numerics.simulation.matrices import DenseMatrix, ImplicitSignMatrices, Method, gaussian_matrix

# Small networks run together until they hold this many numbers.
_BATCH = 2**18


def simulate_recurrent(
    states: ArrayLike,
    steps: int,
    seed: int | Generator = 0,
    method: Method = "dense",
    *,
    weight_mean: float = 0,
    symmetric: bool = False,
) -> Signs:
    """Run k states of ±1, shape (k, n), through the same network. The result has shape (steps + 1, k, n).

    "dense" draws every weight. "implicit" has the same law, and draws W only along the states that it meets.
    `symmetric` replaces W by (W + Wᵀ) / √2.
    """
    start = rows("states", states)
    require("states", start, np.abs(start) == 1, "+1 or -1")
    return next(_runs(generator(seed), start.astype(np.int8), steps, 1, method, weight_mean, symmetric))[0]


def recurrent_activity(
    rng: Generator, *, n: int, mean: float, steps: int, trials: int, weight_mean: float = 0, method: Method = "dense"
) -> Floats:
    """The mean state over time, from a state of that mean. Shape (trials, steps + 1), one network a row."""
    batches = _runs(rng, sign_state(n, mean)[None], steps, trials, method, weight_mean=weight_mean)
    return np.vstack([runs[:, :, 0].mean(axis=-1) for runs in batches])


def recurrent_distances(
    rng: Generator,
    *,
    n: int,
    distance: float,
    steps: int,
    trials: int,
    symmetric: bool = False,
    method: Method = "dense",
) -> Floats:
    """The distance over time between two trajectories of one network. Shape (trials, steps + 1)."""
    batches = _runs(rng, state_pair(n, distance), steps, trials, method, symmetric=symmetric)
    return np.vstack([hamming_distance(runs[:, :, 0], runs[:, :, 1]) for runs in batches])


def consecutive_distances(
    rng: Generator, *, n: int, steps: int, trials: int, symmetric: bool = False, method: Method = "dense"
) -> Floats:
    """The distance between the states at t and t + 1, for t from 0 to `steps`. Shape (trials, steps + 1)."""
    batches = _runs(rng, sign_state(n, 1)[None], count("steps", steps, least=0) + 1, trials, method, 0, symmetric)
    return np.vstack([hamming_distance(runs[:, :-1, 0], runs[:, 1:, 0]) for runs in batches])


def _runs(
    rng: Generator,
    start: Signs,
    steps: int,
    trials: int,
    method: Method,
    weight_mean: float = 0,
    symmetric: bool = False,
) -> Iterator[Signs]:
    """Independent networks in batches, each of shape (networks, steps + 1, k, n)."""
    (k, n), mean, remaining = start.shape, number("weight_mean", weight_mean), count("trials", trials)
    products = k * count("steps", steps, least=0)
    packed = method == "implicit" and not symmetric and 0 < 4 * products <= n
    while remaining:
        networks = min(remaining, max(_BATCH // (products * n), 1)) if packed else 1
        field = ImplicitSignMatrices(rng, n, products, networks).times if packed else _field(rng, n, method, symmetric)
        history = np.empty((steps + 1, networks, k, n), np.int8)
        history[0] = start
        for x, following in pairwise(history):
            firing = field(x) >= (-mean * x.sum(axis=-1, keepdims=True) if mean else 0)
            following[:] = 2 * firing.view(np.int8) - 1
        # Free this W before the next one is drawn.
        del field
        remaining -= networks
        yield history.swapaxes(0, 1)


def _field(rng: Generator, n: int, method: Method, symmetric: bool) -> Callable[[Signs], Floats]:
    """The function x ↦ Wx, for a batch of one network."""
    weights = gaussian_matrix(rng, n, method)

    def field(states: Signs) -> Floats:
        x = states[0].astype(np.float64)
        return (weights.times(x) + weights.transpose_times(x)) / np.sqrt(2) if symmetric else weights.times(x)

    return field


@dataclass(frozen=True)
class Orbit:
    """A trajectory up to and including its first repeated state: `states[-1]` is `states[transient]`."""

    states: Signs
    transient: int

    @property
    def period(self) -> int:
        return len(self.states) - 1 - self.transient


def orbit(rng: Generator, *, n: int, max_steps: int = 1_000_000) -> Orbit:
    """Follow one dense network until it repeats, which takes a time exponential in n."""
    weights = DenseMatrix(rng, count("n", n)).entries
    firing, levels = np.ones(n, np.bool_), np.array([-1.0, 1.0])
    seen: dict[bytes, int] = {}
    for time in range(count("max_steps", max_steps) + 1):
        key = firing.tobytes()
        if (first := seen.setdefault(key, time)) < time:
            states = np.frombuffer(b"".join([*seen, key]), np.int8).reshape(-1, n)
            return Orbit(2 * states - 1, first)
        firing = weights.dot(levels.take(firing)) >= 0
    raise ValueError(f"the network of n = {n} did not repeat within max_steps = {max_steps}")


def cycle_lengths(rng: Generator, *, n: int, trials: int, max_steps: int = 1_000_000) -> Integers:
    """The period that each of `trials` networks falls into."""
    return np.array([orbit(rng, n=n, max_steps=max_steps).period for _ in range(count("trials", trials))])
