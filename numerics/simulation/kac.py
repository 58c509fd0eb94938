"""Kac's two models of the H-theorem: collisions that make velocities normal, and a ring that relaxes yet recurs."""

import numpy as np
from numpy.random import Generator

from numerics.arguments import Floats, count, number


def kac_collisions(rng: Generator, *, n: int, sweeps: int) -> Floats:
    """Velocities, shape (sweeps + 1, n), starting from ±1.

    In a sweep the particles pair off at random, and each pair's velocities turn through a uniform angle, which
    conserves their energy. With odd n one particle sits out.
    """
    history = np.empty((count("sweeps", sweeps, least=0) + 1, count("n", n, least=2)))
    history[0] = velocities = rng.choice([-1.0, 1.0], n)
    for sweep in range(sweeps):
        first, second = rng.permutation(n)[: n - n % 2].reshape(2, -1)
        turned = (velocities[first] + 1j * velocities[second]) * np.exp(2j * np.pi * rng.random(n // 2))
        velocities[first], velocities[second] = turned.real, turned.imag
        history[sweep + 1] = velocities
    return history


def kac_ring(rng: Generator, *, n: int, marked: float, steps: int, trials: int = 1) -> Floats:
    """The mean colour over time, shape (trials, steps + 1), of n balls on a ring that all start at +1.

    Each edge is marked with probability `marked`. At every step each ball moves on one site, and changes colour if it
    crosses a marked edge.
    """
    shape = count("trials", trials), count("n", n)
    edges = np.where(rng.random(shape) < number("marked", marked, 0, 1), -1, 1).astype(np.int8)
    colours, history = np.ones(shape, np.int8), np.ones((trials, count("steps", steps, least=0) + 1))
    for step in range(steps):
        colours = np.roll(colours * edges, 1, axis=1)
        history[:, step + 1] = colours.mean(axis=1)
    return history
