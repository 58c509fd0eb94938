"""Lines 137 to 139: when the mean potential has two stable states."""

import numpy as np
from numpy.random import Generator
from sympy import Abs, Derivative, Function, Piecewise, Rational, Subs, log, sqrt, symbols

from derivations import (
    Claim,
    Correction,
    Definition,
    Derivation,
    Equal,
    Figure,
    Observable,
    Series,
    Simulation,
    evaluate,
)
from derivations.amari.common import f, missing, t
from derivations.amari.experiments import continuous
from derivations.amari.rate import H, S, U, W, logistic, mean_equation, tau

v = Function("v")
r, turn, half_width = symbols("r U_0 Delta")
stable_states = Observable(r"N_{\mathrm{stable}}")

definitions = [
    logistic,
    Definition(v(U), tau * mean_equation.result),
    Definition(r, sqrt(1 - 4 / W)),
    Definition(turn, log((1 + r) / (1 - r))),
    Definition(half_width, W * r / 2 - turn),
]
resting_bias = W * f(U) + S - U


def _velocity_figure(rng: Generator) -> Figure:
    grid = np.linspace(-6, 6, 61)
    series = [Series.of("rest", [-6, 6], [0, 0], "dashed")]
    for coupling, bias in ((2, -0.5), (8, 4.5)):
        curve = [evaluate(v(U), {U: value, W: coupling, S: 0, H: bias}, definitions) for value in grid]
        series.append(Series.of(f"W = {coupling}, S − H = {-bias}", grid, curve))
        ends = continuous.end_states(rng, coupling=coupling, drive=-bias)
        series.append(Series.of(f"where networks with W = {coupling} settle", ends, [0, 0], "points"))
    caption = (
        "Both curves take both signs. What separates one stable state from two is whether the curve ever rises. "
        "The points are networks started far below and far above."
    )
    return Figure("two-stable-states", caption, "$U$", "$\\tau \\dot{U}$", tuple(series))


def _hysteresis_figure(rng: Generator) -> Figure:
    grid, biases = np.linspace(-6.5, 6.5, 66), np.linspace(1.8, 6.2, 23)
    curve = [evaluate(resting_bias, {U: value, W: 8, S: 0}, definitions) for value in grid]
    low, high = np.transpose([continuous.end_states(rng, coupling=8, drive=-bias) for bias in biases])
    series = (
        Series.of("equilibria", curve, grid),
        Series.of("started low", biases, low, "points"),
        Series.of("started high", biases, high, "points"),
    )
    caption = "At $W = 8$, where a network settles depends on where it started, as long as the bias is in the window."
    return Figure("hysteresis", caption, "$H - S$", "$U$", series)


section = Derivation(
    "Two stable states",
    Claim(
        Equal(stable_states, Piecewise((1, v(0) < 0), (2, True))),
        title="The condition for two stable states",
        line=(137, 138),
        correction=Correction(
            Equal(stable_states, Piecewise((1, W <= 4), (2, Abs(S - H + W / 2) < half_width), (1, True))),
            why="The notes give one stable state when $W$ is small and $\\dot{U} < 0$, and two when "
            "$\\dot{U} \\ge 0$. They are right that a small $W$ leaves one state. But "
            "$v(U) = \\tau \\dot{U}$ takes both signs for every $W$; we test it at $U = 0$. The slope decides. Two "
            "stable states need $W \\max f' > 1$, which is $W > 4$ for the logistic function, and also $S - H$ inside "
            "a window of half-width $\\Delta$. Reading $\\dot{U}$ as $d\\dot{U}/dU$ gives only the first condition.",
            weight=3,
        ),
        simulation=Simulation(
            "The number of different states in which a network of 50 units settles, from far below and far above.",
            continuous.stable_states,
            {"coupling": W, "drive": S - H},
            at=[
                {W: coupling, S: 0, H: bias}
                for coupling, bias in ((2, -0.5), (3, 2), (8, 2.7), (8, 3.1), (8, 4.5), (8, 4.9), (8, 5.3))
            ],
            statistic="exact",
        ),
        remarks=["The next three entries prove the steps that lead to the corrected condition."],
        figures=[_velocity_figure],
    ),
    Claim(
        Equal(Derivative(v(U), U), W / 4 - 1 - W * (f(U) - Rational(1, 2)) ** 2),
        title="Weak coupling leaves one state",
        line=137,
        remarks=["For $0 \\le W < 4$ the slope is at most $W/4 - 1 < 0$, so $v$ only falls and has a single zero."],
    ),
    Claim(
        Equal(Subs(Derivative(v(t), t), t, turn), 0),
        title="Strong coupling gives turning points",
        line=138,
        assuming=[W > 4],
        remarks=["The slope is even in $U$, so $v$ has a minimum at $-U_0$ and a maximum at $U_0$."],
    ),
    Claim(
        Equal(v(turn) * v(-turn), (S - H + W / 2) ** 2 - half_width**2),
        title="The window for two stable states",
        line=138,
        assuming=[W > 4],
        remarks=[
            "There are three zeros, the outer two stable, exactly when the minimum and the maximum differ in sign: "
            "when $|S - H + W/2| < \\Delta$."
        ],
    ),
    Claim(
        Derivative(resting_bias, U) < 0,
        title="The bias moves the rate",
        line=139,
        assuming=[W > 0, W < 4],
        remarks=[
            "At rest $H = Wf(U) + S - U$. This falls as $U$ rises, so a larger bias means a lower potential and rate.",
            missing("For $W > 4$ the rate jumps, and inside the window it depends on the past."),
        ],
        figures=[_hysteresis_figure],
    ),
    introduction="Write the mended line 134 as $\\tau \\dot{U} = v(U)$, with the logistic function for $f$.",
    assuming=definitions,
)
