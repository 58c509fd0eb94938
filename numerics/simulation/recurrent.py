"""The recurrent sign network x ← sgn(Wx), with one W of independent standard normal weights for all time."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from numerics.activations import sign
from numerics.arguments import Floats, Integers, Signs, count, generator, number, rows
from numerics.simulation.layer import hamming_distance, sign_state, state_pair
from numerics.simulation.matrices import DenseMatrix, Method, gaussian_matrix


def simulate_recurrent(
    states: ArrayLike,
    steps: int,
    seed: int | Generator = 0,
    method: Method = "dense",
    *,
    weight_mean: float = 0,
    symmetric: bool = False,
) -> Signs:
    """Run k states, shape (k, n), through the same network. The result has shape (steps + 1, k, n)."""
    x, mean = rows("states", states), number("weight_mean", weight_mean)
    history = np.empty((count("steps", steps, least=0) + 1, *x.shape), np.int8)
    history[0] = x
    weights = gaussian_matrix(generator(seed), x.shape[1], method)
    for step in range(steps):
        u = (weights.times(x) + weights.transpose_times(x)) / np.sqrt(2) if symmetric else weights.times(x)
        history[step + 1] = x = sign(u + mean * x.sum(axis=1, keepdims=True))
    return history


def recurrent_activity(
    rng: Generator, *, n: int, mean: float, steps: int, trials: int, weight_mean: float = 0, method: Method = "dense"
) -> Floats:
    """The mean state over time, from a state of that mean. Shape (trials, steps + 1), one network a row."""
    start = sign_state(n, mean)[None]
    runs = (simulate_recurrent(start, steps, rng, method, weight_mean=weight_mean) for _ in _trials(trials))
    return np.array([run[:, 0].mean(axis=1) for run in runs])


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
    pair = state_pair(n, distance)
    runs = (simulate_recurrent(pair, steps, rng, method, symmetric=symmetric) for _ in _trials(trials))
    return np.array([hamming_distance(run[:, 0], run[:, 1]) for run in runs])


def consecutive_distances(
    rng: Generator, *, n: int, steps: int, trials: int, symmetric: bool = False, method: Method = "dense"
) -> Floats:
    """The distance between the states at t and t + 1, for t from 0 to `steps`. Shape (trials, steps + 1)."""
    start, length = sign_state(n, 1)[None], count("steps", steps, least=0) + 1
    runs = (simulate_recurrent(start, length, rng, method, symmetric=symmetric) for _ in _trials(trials))
    return np.array([hamming_distance(run[:-1, 0], run[1:, 0]) for run in runs])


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
    return np.array([orbit(rng, n=n, max_steps=max_steps).period for _ in _trials(trials)])


def _trials(trials: int) -> range:
    return range(count("trials", trials))
