"""Samples from weighted sums and from the continuous-time network."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from derivations import Figure, Series
from numerics.arguments import Floats
from numerics.simulation import rate_network, sign_state, weighted_sums

_INSTANT = 1e-6


def sums(rng: Generator, *, n: int, mean: float, **premises: Any) -> Floats:
    return weighted_sums(rng, inputs=sign_state(n, mean), **premises)


def uniform_sums_below(rng: Generator, *, n: int, level: float, units: int) -> ArrayLike:
    return sums(rng, n=n, mean=0, units=units, law="uniform") <= level


def first_velocities(rng: Generator, **premises: Any) -> Floats:
    before, after = rate_network(rng, duration=_INSTANT, steps=1, weight_variance=0.1, drive_variance=0.1, **premises)
    return (after - before) / _INSTANT


def end_states(rng: Generator, *, coupling: float, drive: float) -> list[float]:
    """The mean potential at which one network settles, from far below and from far above."""
    seed = rng.integers(2**63)
    network: dict[str, Any] = {"n": 50, "coupling": coupling, "drive": drive, "weight_variance": 1e-3}
    runs = (rate_network(np.random.default_rng(seed), start=u, duration=80, steps=100, **network) for u in (-20, 20))
    return [float(run[-1].mean()) for run in runs]


def stable_states(rng: Generator, **premises: float) -> list[int]:
    low, high = end_states(rng, **premises)
    return [2 if high - low > 0.01 else 1]


def spread_figure(rng: Generator) -> Figure:
    deviations = np.linspace(0, 3, 7)
    network: dict[str, Any] = {"n": 500, "coupling": 2, "drive": 0.5, "start": 0, "duration": 15, "steps": 20}
    rates = []
    for deviation in deviations:
        u = rate_network(rng, drive_variance=deviation**2, **network)[-1]
        rates.append((np.mean(1 / (1 + np.exp(-u))), 1 / (1 + np.exp(-u.mean()))))
    true, assumed = np.transpose(rates)
    series = (Series.of("the mean of f(u)", deviations, true), Series.of("f(U)", deviations, assumed, "dashed"))
    caption = (
        "A network at rest, with $W = 2$ and $S - H = 1/2$. As the inputs spread, $f(U)$ overstates the mean rate."
    )
    return Figure("spread", caption, "standard deviation of the inputs", "rate", series)
