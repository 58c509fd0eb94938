"""Samples from Kac's two models of the H-theorem."""

from typing import Any

import numpy as np
from numpy.random import Generator

from derivations import Figure, Series
from numerics.arguments import Floats
from numerics.simulation import kac_collisions, kac_ring


def velocities_below(rng: Generator, *, n: int, sweeps: int, level: float, trials: int) -> Floats:
    return np.array([np.mean(kac_collisions(rng, n=n, sweeps=sweeps)[-1] <= level) for _ in range(trials)])


def ring_colour(rng: Generator, *, steps: float, **premises: Any) -> Floats:
    return kac_ring(rng, steps=round(steps), **premises)[:, -1]


def entropy_figure(rng: Generator) -> Figure:
    width, entropies = 0.1, []
    for velocities in kac_collisions(rng, n=100_000, sweeps=12)[1:]:
        shares = np.unique(np.floor(velocities / width), return_counts=True)[1] / velocities.size
        entropies.append(-np.sum(shares * np.log(shares / width)))
    series = (
        Series.of("100,000 particles", range(1, 13), entropies, "points"),
        Series.of("the normal law", [1, 12], [np.log(2 * np.pi * np.e) / 2] * 2, "dashed"),
    )
    caption = "The entropy of the velocities, from their histogram, rises to that of the normal law."
    return Figure("entropy", caption, "collisions a particle", "entropy", series)


def ring_figure(rng: Generator) -> Figure:
    colours = kac_ring(rng, n=40, marked=0.05, steps=80, trials=2000)
    series = (Series.of("mean of 2,000 rings", range(81), colours.mean(axis=0)),)
    return Figure("ring", "Rings of 40 balls forget their start, and then recover it.", "$t$", "$M_t$", series)
