"""Pictures of deep networks. Unless a caption says otherwise, they use tanh and a bias of deviation 0.3."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import numerics
from derivations import Figure, Series
from derivations.amari.experiments import deep
from numerics.arguments import Floats
from numerics.simulation import simulate_deep, weighted_sums

type Curve = Callable[[float], float]
_BIAS_VARIANCE = 0.09


def _at_rest(n: int, deviation: float) -> dict[str, Any]:
    activity = float(numerics.fixed_point("tanh", deviation**2, _BIAS_VARIANCE).activity)
    return {"n": n, "activity": activity, "weight_variance": deviation**2, "bias_variance": _BIAS_VARIANCE}


def input_variance(rng: Generator, *, printed: Curve, mended: Curve) -> Figure:
    sizes, series = (25, 100, 400, 1600), []
    for label, variance in (("as printed", printed), ("corrected", mended)):
        seen = [weighted_sums(rng, inputs=np.ones(n), units=2000, weight_variance=variance(n)).var() for n in sizes]
        series.append(Series.of(label, sizes, seen))
    caption = "The variance of the inputs to 2,000 units, with $\\sigma^2 = 2.25$, $A = 1$ and no bias."
    return Figure("weight-variance", caption, "$n$", "variance", tuple(series), x_scale="log", y_scale="log")


def depth_against_width(rng: Generator) -> Figure:
    series = []
    for n in (30, 100):
        runs = [simulate_deep("relu", np.ones((1, n)), 150, 2, 0, rng).activities[:, 0] for _ in range(15)]
        series.append(Series.of(f"n = {n}", range(0, 151, 5), np.median(runs, axis=0)[::5]))
    series.append(Series.of("infinite width", [0, 150], [1, 1], "dashed"))
    caption = (
        "ReLU with $\\sigma^2 = 2$ and no bias keeps its activity at infinite width. "
        "At a fixed width, the median of 15 networks dies away."
    )
    return Figure("depth-against-width", caption, "layer", "$A$", tuple(series), y_scale="log")


def activity_map(rng: Generator, chi_0: Callable[[float, float], float]) -> Figure:
    grid, inputs = np.linspace(0, 1, 16) ** 2, np.linspace(0.05, 0.95, 7)
    series = [Series.of("no change", [0, 1], [0, 1], "dashed")]
    for deviation in (1, 2):
        layer = {**_at_rest(300, deviation), "trials": 5}
        seen = [deep.later_activity(rng, **{**layer, "activity": activity}).mean() for activity in inputs]
        series.append(Series.of(f"σ = {deviation}", grid, [chi_0(activity, deviation) for activity in grid]))
        series.append(Series.of(f"dense layers, σ = {deviation}", inputs, seen, "points"))
    caption = "The activity map for tanh with $\\sigma_b = 0.3$. The activity settles where it meets the diagonal."
    return Figure("activity-map", caption, "$A$", "$\\chi_0(A)$", tuple(series))


def spectrum(rng: Generator, chi_1: Curve) -> Figure:
    series = [Series.of("isotropic", [0, 1], [chi_1(2)] * 2, "dashed")]
    for n in (100, 800):
        network, signals = deep.run(rng, **_at_rest(n, 2))
        jacobian = network.jacobian(signals)
        shares = np.linspace(0, 1, 101)
        series.append(Series.of(f"n = {n}", shares, np.quantile(np.linalg.eigvalsh(jacobian.T @ jacobian), shares)))
    caption = (
        "The eigenvalues of $B^\\top B$ at $\\sigma = 2$, in order. Their mean is $\\chi_1$, but most lie far from it."
    )
    return Figure("jacobian-spectrum", caption, "share of directions", "eigenvalue", tuple(series))


def expansion(rng: Generator) -> Figure:
    series = []
    for label, activation in (("ReLU", "relu"), ("tanh", "tanh")):
        signals = deep.run(rng, depth=20, activation=activation, **_at_rest(300, 2))[1]
        series.append(Series.of(label, range(21), deep.activities(signals)))
    caption = "Two nonlinear networks with $\\sigma = 2$. Only the bounded one stays put."
    return Figure("expansion", caption, "layer", "$A$", tuple(series), y_scale="log")


def widest_view(curve: Floats) -> Floats:
    """The points of a curve in the plane of its two principal axes, starting on the right and setting off upwards.

    The curve fixes the view, since eigenvectors have arbitrary signs, and those of a circle an arbitrary rotation.
    """
    centred = curve - curve.mean(axis=0)
    points = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, -2:] @ [1, 1j]
    points *= abs(points[0]) / points[0]
    return np.column_stack([points.real, np.copysign(1, points[1].imag) * points.imag])


def curving_circle(rng: Generator) -> Figure:
    outputs, series = deep.send_circle(rng, points=500, depth=20, **_at_rest(300, 2))[0], []
    for place, layer in enumerate((0, 12, 20)):
        flat = widest_view(outputs[layer])
        flat = np.vstack([flat, flat[:1]]) / np.abs(flat).max()
        series.append(Series.of(f"layer {layer}", flat[:, 0] + 2.3 * place, flat[:, 1]))
    caption = (
        "A circle sent through a network with $\\sigma = 2$. Each curve is seen in its own widest plane, rescaled."
    )
    return Figure("curving-circle", caption, "", "", tuple(series), equal_axes=True)


def circle_size(rng: Generator) -> Figure:
    outputs, lengths = deep.send_circle(rng, points=32, depth=20, **_at_rest(400, 2))
    series = (
        Series.of("length", range(21), lengths),
        Series.of("distance from the origin", range(21), np.linalg.norm(outputs, axis=-1).mean(axis=-1)),
    )
    caption = "At $\\sigma = 2$ the curve's length grows exponentially, on a sphere of constant radius."
    return Figure("circle-length", caption, "layer", "size", series, y_scale="log")


def phases(rng: Generator) -> Figure:
    biases = np.linspace(0, 1, 41) ** 2
    critical = np.sqrt(numerics.critical_weight_variance("tanh", biases**2))
    series = [
        Series.of("chaos", [*critical, 3, 3], [*biases, 1, 0], "area"),
        Series.of("the critical line", critical, biases),
    ]
    grid = np.array([(sigma, bias) for sigma in np.linspace(0.6, 2.8, 9) for bias in np.linspace(0.1, 0.9, 5)])
    grows = np.zeros(len(grid), bool)
    for place, (sigma, bias) in enumerate(grid):
        lengths = deep.send_circle(
            rng, n=150, activity=0.5, points=4, depth=20, weight_variance=sigma**2, bias_variance=bias**2
        )[1]
        grows[place] = lengths[20] > lengths[5]
    series.append(Series.of("a circle shrinks", grid[~grows, 0], grid[~grows, 1], "points"))
    series.append(Series.of("a circle grows", grid[grows, 0], grid[grows, 1], "points"))
    caption = "The phases of a tanh network, divided by $\\chi_1 = 1$. Each point is one dense network of 150 units."
    return Figure("phase-diagram", caption, "$\\sigma$", "$\\sigma_b$", tuple(series))


def gradients(rng: Generator, *, printed: Curve, mended: Curve) -> Figure:
    back, series = np.arange(21), []
    for deviation in (1, 2):
        runs = [deep.squared_errors(rng, *deep.run(rng, depth=20, **_at_rest(300, deviation))) for _ in range(8)]
        series += [
            Series.of(f"corrected, σ = {deviation}", back, mended(deviation) ** back),
            Series.of(f"as printed, σ = {deviation}", back, printed(deviation) ** back, "dashed"),
            Series.of(f"simulated, σ = {deviation}", back, np.mean(runs, axis=0)[::-1], "points"),
        ]
    caption = (
        "Squared errors on their way back through 20 layers. $\\chi_1$ is below 1 at $\\sigma = 1$ and above it at 2."
    )
    return Figure("gradients", caption, "layers back from the output", "squared error", tuple(series), y_scale="log")
