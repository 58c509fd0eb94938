"""Pictures of the recurrent sign network, over short times and over whole orbits."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator

from derivations import Figure, Series
from numerics.simulation import cycle_lengths, hamming_distance, orbit, recurrent_distances

type Map = Callable[[float], float]


def _iterates(step: Map, start: float, steps: int) -> list[float]:
    values = [start]
    for _ in range(steps):
        values.append(step(values[-1]))
    return values


def distance_figure(rng: Generator, step: Map) -> Figure:
    series = [Series.of("the map, iterated", range(13), _iterates(step, 0.02, 12))]
    for label, symmetric in (("independent weights", False), ("symmetric weights", True)):
        runs = recurrent_distances(rng, n=400, distance=0.02, steps=12, trials=40, symmetric=symmetric)
        series.append(Series.of(label, range(13), runs.mean(axis=0), "points"))
    caption = "Two trajectories of one network drift apart. The points are means over 40 dense networks of 400 units."
    return Figure("distance-over-time", caption, "$t$", "$D_t$", tuple(series))


def convergence_figure(rng: Generator, start: float, limit: float, variance: float) -> Figure:
    sizes, errors = [10**power for power in range(2, 7)], []
    for n, trials in zip(sizes, (400, 200, 100, 40, 16), strict=True):
        ends = recurrent_distances(rng, n=n, distance=start, steps=3, trials=trials, method="implicit")[:, -1]
        errors.append(np.sqrt(np.mean((ends - limit) ** 2)))
    series = (
        Series.of("predicted", sizes, np.sqrt(variance / np.array(sizes))),
        Series.of("simulated", sizes, errors, "points"),
    )
    caption = "The root mean square of $D_3 - d_3$ against $\\sqrt{v_3/n}$. The last point rests on 16 networks."
    return Figure("weak-law", caption, "$n$", "error", series, x_scale="log", y_scale="log")


def cycle_figure(rng: Generator) -> Figure:
    sizes = np.arange(8, 37, 4)
    lengths = [cycle_lengths(rng, n=n, trials=40).mean() for n in sizes.tolist()]
    rate, offset = np.polyfit(sizes, np.log(lengths), 1)
    series = (
        Series.of("mean of 40 networks", sizes, lengths, "points"),
        Series.of(f"fit: exp({rate:.2f} n)", sizes, np.exp(offset + rate * sizes), "dashed"),
    )
    caption = "Every finite network ends in a cycle, but the cycle's length grows exponentially with $n$."
    return Figure("cycle-lengths", caption, "$n$", "length of the cycle", series, y_scale="log")


def order_figure(rng: Generator, step: Map) -> Figure:
    limit, times = np.array(_iterates(step, 1 / 8, 128)), 2 ** np.arange(8)
    series = []
    for n in (16, 32, 128):
        runs = recurrent_distances(rng, n=n, distance=1 / 8, steps=128, trials=100)
        series.append(Series.of(f"n = {n}", times, (n * np.mean((runs - limit) ** 2, axis=0))[times]))
    caption = (
        "The mean square of $D_t - F^t(D_0)$, times $n$, over 100 networks. It stays level in a wide network. "
        "In a narrow one it rises, as trajectories meet and stay together."
    )
    return Figure("order-of-limits", caption, "$t$", "scaled square error", tuple(series), x_scale="log")


def residual_figure(rng: Generator, step: Map) -> Figure:
    sizes, worst, typical = range(12, 37, 4), [], []
    step = cache(step)
    for n in sizes:
        residuals = []
        for _ in range(30):
            states = orbit(rng, n=n).states
            distances = hamming_distance(states[:-1], states[1:])
            if distances.size > 1:
                residuals.append(distances[1:] - [step(distance) for distance in distances[:-1].tolist()])
        worst.append(np.mean([np.abs(values).max() for values in residuals]))
        typical.append(np.mean([np.sqrt(np.mean(values**2)) for values in residuals]))
    series = (Series.of("worst", sizes, worst), Series.of("root mean square", sizes, typical))
    caption = (
        "$|D_{t+1} - F(D_t)|$ along a whole orbit, averaged over 30 networks. The strong law needs the worst value to "
        "tend to 0, which these small networks can neither show nor rule out."
    )
    return Figure("strong-law", caption, "$n$", "residual", series)
