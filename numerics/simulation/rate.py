"""The continuous-time rate network τ du/dt = −u + W f(u) + s − h."""

import math

import numpy as np
from numpy.random import Generator

from numerics.activations import Activation, resolve
from numerics.arguments import Floats, count, number
from numerics.simulation.matrices import require_memory


def rate_network(
    rng: Generator,
    *,
    n: int,
    coupling: float,
    drive: float,
    start: float,
    duration: float,
    steps: int,
    tau: float = 1,
    weight_variance: float = 0,
    drive_variance: float = 0,
    start_variance: float = 0,
    activation: str | Activation = "logistic",
) -> Floats:
    """The potentials u at equally spaced times from 0 to `duration`, shape (steps + 1, n).

    Weights are normal with mean coupling / n and variance weight_variance / n. Each unit's s − h is normal about
    `drive`, and its first potential about `start`. The classical Runge–Kutta rule takes the steps.
    """
    f, n, steps = resolve(activation), count("n", n), count("steps", steps)
    if number("tau", tau) <= 0:
        raise ValueError(f"tau must be positive, got {tau}")
    dt = number("duration", duration, low=0) / steps / tau
    if dt > 1:
        raise ValueError(f"steps must be at least duration / tau = {dt * steps:g} for a stable run, got {steps}")
    require_memory(n * (n + steps), f"a rate network of n = {n}", "use fewer units")
    weights = rng.normal(number("coupling", coupling) / n, _deviation("weight", weight_variance) / n**0.5, (n, n))
    drives = rng.normal(number("drive", drive), _deviation("drive", drive_variance), n)

    def velocity(u: Floats) -> Floats:
        return weights @ f(u) + drives - u

    history = np.empty((steps + 1, n))
    history[0] = u = rng.normal(number("start", start), _deviation("start", start_variance), n)
    for step in range(steps):
        k1 = velocity(u)
        k2 = velocity(u + dt / 2 * k1)
        k3 = velocity(u + dt / 2 * k2)
        k4 = velocity(u + dt * k3)
        history[step + 1] = u = u + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return history


def _deviation(name: str, variance: float) -> float:
    return math.sqrt(number(f"{name}_variance", variance, low=0))
