"""Samples from dense deep networks: one number, or one for each unit, from each of `trials` independent networks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from numerics.arguments import Floats
from numerics.simulation import DeepNetwork, Signals, circle, sphere_points

type Experiment = Callable[..., Floats]
_PROBES = 16  # tangents or errors sent through each network


def run(
    rng: Generator, *, n: int, activity: float, depth: int = 1, activation: str = "tanh", **variances: Any
) -> tuple[DeepNetwork, Signals]:
    """A new network, and what it makes of one input with that activity."""
    network = DeepNetwork(rng, activation=activation, n=n, depth=depth, **variances)
    return network, network.forward(sphere_points(rng, n=n, activity=activity))


def _repeated(measure: Callable[..., ArrayLike], *options: str) -> Experiment:
    """An experiment from a measurement of one network. The premises named in `options` go to the measurement."""

    def experiment(rng: Generator, *, trials: int, **premises: Any) -> Floats:
        chosen = [premises.pop(name) for name in options]
        return np.ravel([measure(rng, *run(rng, **premises), *chosen) for _ in range(trials)])

    return experiment


def activities(signals: Signals) -> Floats:
    return np.mean(signals.outputs[:, 0] ** 2, axis=-1)


def squared_errors(rng: Generator, network: DeepNetwork, signals: Signals) -> Floats:
    """At each layer, relative to the last."""
    squares = np.mean(network.backpropagate(signals, rng.standard_normal((_PROBES, network.n))) ** 2, axis=(1, 2))
    return squares / squares[-1]


def _stretch(rng: Generator, network: DeepNetwork, signals: Signals) -> float:
    before, after = np.linalg.norm(network.push(signals, rng.standard_normal((_PROBES, network.n))), axis=-1)
    return float(np.mean(after / before))


def _metric_entry(rng: Generator, network: DeepNetwork, signals: Signals, row: int, column: int) -> float:
    first, second = network.push(signals, np.eye(network.n)[[row - 1, column - 1]])[1]
    return float(first @ second)


inputs_to_units = _repeated(lambda rng, network, signals: signals.pre_activations[0, 0])
inputs_below = _repeated(lambda rng, network, signals, level: signals.pre_activations[0, 0] <= level, "level")
later_activity = _repeated(lambda rng, network, signals: activities(signals)[-1])
later_radius = _repeated(lambda rng, network, signals: np.linalg.norm(signals.outputs[-1, 0]))
jacobian_square = _repeated(lambda rng, network, signals: np.mean(network.jacobian(signals) ** 2))
metric_diagonal = _repeated(lambda rng, network, signals: np.sum(network.jacobian(signals) ** 2) / network.n)
metric_entry = _repeated(_metric_entry, "row", "column")
stretch = _repeated(_stretch)
error_growth = _repeated(lambda rng, network, signals: squared_errors(rng, network, signals)[0])


def late_growth(rng: Generator, *, trials: int, **premises: Any) -> Floats:
    histories = np.array([activities(run(rng, depth=20, **premises)[1]) for _ in range(trials)])
    return (histories[:, 20] / histories[:, 10]) ** (1 / 10)


def send_circle(rng: Generator, *, n: int, activity: float, points: int, **premises: Any) -> tuple[Floats, Floats]:
    """The points of a great circle at every layer of a tanh network, and the length of the curve there."""
    network = DeepNetwork(rng, activation="tanh", n=n, **premises)
    places, tangents = circle(rng, n=n, activity=activity, points=points)
    signals = network.forward(places)
    return signals.outputs, 2 * np.pi * np.linalg.norm(network.push(signals, tangents), axis=-1).mean(axis=-1)


def circle_growth(rng: Generator, *, trials: int, depth: int, **premises: Any) -> Floats:
    lengths = np.array([send_circle(rng, points=16, depth=depth, **premises)[1] for _ in range(trials)])
    return (lengths[:, -1] / lengths[:, 0]) ** (1 / depth)
