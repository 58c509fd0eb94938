"""Lines 141 to 185: how one layer of sign units changes the distance between two inputs."""

import numpy as np
from numpy.random import Generator
from sympy import (
    Abs,
    Contains,
    Derivative,
    FiniteSet,
    IndexedBase,
    Limit,
    Rational,
    asin,
    atan,
    exp,
    oo,
    pi,
    sign,
    sqrt,
    symbols,
)

from derivations import (
    Claim,
    Correction,
    Covariance,
    Definition,
    Derivation,
    Equal,
    Figure,
    Model,
    Normal,
    Observable,
    RegionIntegral,
    Series,
    Simulation,
    Variance,
    evaluate,
)
from derivations.amari.common import F, i, j, missing, n, omega, total, x, y
from numerics.simulation import sign_disagreements

c, D, alpha, u, v, h, p, q = symbols("c D alpha u v h p q")
sigma_h = symbols("sigma_h", nonnegative=True)

hamming = total(Abs(x[i] - y[i]), i) / (2 * n)
slope = sqrt(c * D / (1 - c * D))
wedge = RegionIntegral(exp(-(u**2 + v**2) / 2) / (2 * pi), Abs(u) < slope * Abs(v), u, v)
first, second = sqrt(1 - c * D) * u + sqrt(c * D) * v, sqrt(1 - c * D) * u - sqrt(c * D) * v

disagreements = Simulation(
    "The share of 20,000 sign units that tell apart two inputs at distance $D$, with thresholds that give this $c$.",
    sign_disagreements,
    {"n": n, "distance": D, "threshold_variance": n * (1 / c - 1), "units": 20_000},
    at=[
        {n: 100, c: share, D: Rational(hundredths, 100)}
        for share, hundredths in ((1, 2), (1, 25), (1, 80), (Rational(1, 2), 25))
    ],
    statistic="proportion",
)


def _map_figure(rng: Generator) -> Figure:
    grid, distances = np.linspace(0, 1, 81) ** 2, np.array([1, 4, 10, 20, 35, 50, 65, 80, 90, 97]) / 100
    series = [Series.of("no change", [0, 1], [0, 1], "dashed")]
    for share in (1, 0.5):
        curve = [evaluate(distance_map.result, {c: share, D: value}) for value in grid]
        variance = 100 * (1 / share - 1)
        seen = [sign_disagreements(rng, n=100, distance=d, units=4000, threshold_variance=variance) for d in distances]
        series.append(Series.of(f"c = {share}", grid, curve))
        series.append(Series.of(f"4,000 units, c = {share}", distances, np.mean(seen, axis=1), "points"))
    caption = "The distance after one layer. Small distances are magnified most."
    return Figure("distance-map", caption, "$D$", "$F(D)$", tuple(series))


def _wedge_figure(rng: Generator) -> Figure:
    point = {c: 1, D: Rational(1, 4)}
    edge = 3.5 * evaluate(slope, point)
    draws = rng.standard_normal((300, 2))
    differ = np.array([evaluate(first * second, {**point, u: across, v: up}) < 0 for across, up in draws])
    series = (
        Series.of("the wedge", [-edge, edge, -edge, edge], [3.5, 3.5, -3.5, -3.5], "area"),
        Series.of("signs agree", draws[~differ, 0], draws[~differ, 1], "points"),
        Series.of("signs differ", draws[differ, 0], draws[differ, 1], "points"),
    )
    caption = (
        "Each point is a unit, at $cD = 1/4$. Its two outputs differ inside two opposite wedges of angle $\\alpha$."
    )
    return Figure("wedge", caption, "$u$", "$v$", series, equal_axes=True)


distance_map = Claim(
    Equal(alpha / pi, 2 / pi * asin(sqrt(c * D))),
    title="The distance map",
    line=(175, 176),
    printed=r"F(D) = \frac{2}{\pi} \sin^{-1} \sqrt{cD}",
    remarks=["The factor 2 that line 169 lost is back, so the result is right."],
    simulation=disagreements,
    figures=[_map_figure],
)
map_slope = Claim(
    Equal(Derivative(distance_map.result, D), sqrt(c) / (pi * sqrt(D * (1 - c * D)))),
    title="The slope of the distance map",
    line=183,
)

section = Derivation(
    "The Hamming distance",
    Model(
        Equal(D, hamming),
        title="The distance between two inputs",
        line=147,
        printed=r"D = D(x,y) = \frac{1}{2n} \sum_i^n |x_i - y_i|",
    ),
    Claim(
        Equal(Abs(p - q) / 2, (1 - p * q) / 2),
        title="The distance counts the places that differ",
        line=147,
        assuming=[Contains(p, FiniteSet(-1, 1)), Contains(q, FiniteSet(-1, 1))],
        remarks=[
            "For two entries $p, q = \\pm 1$ this is 1 if they differ and 0 if not, so the factor $1/(2n)$ is right. "
            "Summing over the entries gives $\\sum_j x_j y_j = n(1 - 2D)$."
        ],
    ),
    Model(
        Equal(F(D), total(Abs(sign(IndexedBase("u^x")[i]) - sign(IndexedBase("u^y")[i])), i) / (2 * n)),
        title="The distance between the outputs",
        line=(153, 154),
        printed=r"F(D) = D(T_w x,T_w y) = \frac{1}{2n} \sum_i^n |T_w x_i - T_w y_i|"
        r" = \frac{1}{2n} \sum_i^n |\mathrm{sgn}(u^x_i) - \mathrm{sgn}(u^y_i)|",
        remarks=[
            missing("The right side is random, and $F(D)$ is its mean. The number of outputs that differ is binomial.")
        ],
    ),
    Claim(
        Equal(
            Covariance(total(omega[j] * x[j], j) - h, total(omega[j] * y[j], j) - h),
            total(x[j] * y[j], j) + sigma_h**2,
        ),
        title="The covariance of a unit's two inputs",
        line=(157, 158),
        assuming=[Normal(omega, 0, 1), Normal(h, 0, sigma_h**2)],
        remarks=[
            "The notes skip the way to the integral, which this entry and the next four supply. We allow a random "
            "threshold $h$. By line 147 the covariance is $n(1 - 2D) + \\sigma_h^2$, and each variance $n + "
            "\\sigma_h^2$."
        ],
    ),
    Claim(
        Equal((n * (1 - 2 * D) + sigma_h**2) / (n + sigma_h**2), 1 - 2 * c * D),
        title="Their correlation",
        line=(157, 158),
        assuming=[Definition(c, n / (n + sigma_h**2))],
    ),
    Claim(
        Equal(Covariance(first, second), 1 - 2 * c * D),
        title="A pair with that covariance, from independent parts",
        line=(157, 158),
        assuming=[Normal(u, 0, 1), Normal(v, 0, 1)],
    ),
    Claim(
        Equal(Variance(first), 1),
        title="Each has variance 1",
        line=(157, 158),
        assuming=[Normal(u, 0, 1), Normal(v, 0, 1)],
        remarks=[
            "So has the other, by symmetry. A normal pair of mean 0 is fixed by its variances and covariance, so this "
            "pair has the law of the two inputs, rescaled."
        ],
    ),
    Claim(
        Equal(first * second, (1 - c * D) * (u**2 - (slope * v) ** 2)),
        title="Their signs differ on a double wedge",
        line=(157, 158),
        remarks=["The product is negative exactly on the region of line 161."],
        figures=[_wedge_figure],
    ),
    Claim(
        Equal(Observable("F(D)"), wedge),
        title="The chance that the two signs differ",
        line=161,
        printed=r"F(D) = \int_{|u| < \sqrt{\frac{cD}{1-cD}}|v|} \frac{1}{2\pi}"
        r" \exp \biggl( - \frac{u^2+v^2}{2} \biggl) du dv",
        remarks=[
            missing(
                "$c$ is never defined. It is 1 for the model as stated. Weights of variance $\\sigma_w^2$ with normal "
                "thresholds of variance $\\sigma_h^2$ give $c = n\\sigma_w^2/(n\\sigma_w^2 + \\sigma_h^2)$."
            )
        ],
        simulation=disagreements,
    ),
    Claim(
        Equal(wedge, alpha / pi), title="The Gaussian measure of the wedge", line=162, printed=r"= \frac{\alpha}{\pi}"
    ),
    Definition(
        alpha,
        2 * atan(slope),
        title="The angle of the wedge",
        line=168,
        printed=r"\alpha = 2 \tan^{-1} \sqrt{\frac{cD}{1-cD}}",
    ),
    Claim(
        Equal(alpha, asin(sqrt(c * D))),
        title="The angle as an arcsine",
        line=169,
        printed=r"= \sin^{-1} \sqrt{cD}",
        correction=Correction(
            Equal(alpha, 2 * asin(sqrt(c * D))),
            why="The factor 2 was dropped. Taken at its word, this line would halve $F(D)$; line 176 restores the 2.",
            weight=1,
        ),
    ),
    distance_map,
    map_slope,
    Claim(
        Equal(Limit(map_slope.result, D, 0, "+"), oo),
        title="The slope is infinite at zero",
        line=183,
        remarks=["The cause is the square root. The arcsine, to which the notes credit it, has slope 1 at 0."],
    ),
    introduction="Two inputs that differ in a share $D$ of their places give outputs that differ in a share $F(D)$.",
    assuming=[c > 0, c <= 1, D > 0, D < 1],
    indices=[i, j],
)
