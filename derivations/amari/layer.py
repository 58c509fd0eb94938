"""Lines 17 to 100: one unit, one layer, and a law for the mean activity."""

from sympy import Function, IndexedBase, Integral, Rational, Symbol, oo, sign, sqrt, symbols

from derivations import Claim, Definition, Derivation, Equal, Model, Observable, Simulation
from derivations.amari.common import (
    FINITE_SIZE,
    F,
    average,
    f,
    i,
    j,
    missing,
    n,
    normal_below,
    normal_density,
    omega,
    standard_normal,
    t,
    total,
    x,
)
from derivations.amari.experiments import binary

h, m, X, X_0, X_1 = symbols("h m X X_0 X_1")
z, w = IndexedBase("z"), IndexedBase("w")
mean_of, T = Function(r"\mathbf{X}"), Function("T_w")
scaled_weights = {"n": n, "weight_mean": m / sqrt(n)}

section = Derivation(
    "One unit and one layer",
    Model(
        Equal(Symbol("z"), f(total(w[j] * x[j], j) - h)),
        title="A threshold unit",
        line=23,
        printed=r"z = f(\mathbf{w} \cdot \mathbf{x} - h)",
    ),
    Claim(
        Equal(Observable("P(z = 1)"), normal_below(-h / sqrt(n))),
        title="A unit fires when its input reaches the threshold",
        line=(26, 27),
        remarks=["With standard normal weights and $n$ inputs of $\\pm 1$, the sum is normal with variance $n$."],
        simulation=Simulation(
            "The share of 20,000 random threshold units that fire.",
            binary.firing,
            {"n": n, "threshold": h, "units": 20_000},
            at=[{n: 25, h: threshold} for threshold in (-3, 0, 5)],
            statistic="proportion",
        ),
    ),
    Model(
        Equal(z[i], sign(total(omega[i, j] * x[j], j))),
        title="One layer of sign units",
        line=(36, 38),
        printed=r"\mathbf{z} \equiv T_w \mathbf{x} = \mathrm{sgn}(\mathbf{W} \mathbf{x})"
        r" = \mathrm{sgn} \biggl(\sum_{j=1}^n \mathbf{\omega} _{ij} x_j \biggl)",
        remarks=[
            missing("States were 0 or 1 on line 20. From here on they are $\\pm 1$, and the distance relies on that."),
            "The last expression is entry $i$ of the vector.",
        ],
    ),
    Model(
        Equal(X, average(x[i], i)),
        title="The mean input",
        line=58,
        printed=r"\mathbf{X} = \mathbf{X}(\mathbf{x}) = \frac{1}{n} \sum_i^n x_i",
    ),
    Model(
        Equal(Symbol("Z"), average(z[i], i)),
        title="The mean output",
        line=59,
        printed=r"\mathbf{Z} = \mathbf{Z}(\mathbf{z}) = \frac{1}{n} \sum_i^n z_i",
    ),
    Claim(
        Equal(Observable("Z"), F(X)),
        title="The macroscopic law",
        line=66,
        printed=r"\mathbf{Z} = F(\mathbf{X}(\mathbf{x}))",
        remarks=[
            missing(
                "It holds with probability tending to 1 as $n$ grows, and not for every $W$. With the zero-mean "
                "weights of line 49, $F$ is 0. It becomes a real law once the weights have mean $m/\\sqrt{n}$."
            )
        ],
        simulation=Simulation(
            "The mean output of 20,000 sign units, whose weights have mean $m/\\sqrt{n}$ and variance 1.",
            binary.layer_outputs,
            {**scaled_weights, "mean": X, "units": 20_000},
            at=[{n: 100, m: gain, X: Rational(tenths, 10)} for gain, tenths in ((0, 6), (1, 6), (2, -2), (2, 6))],
            statistic="sign mean",
        ),
    ),
    Claim(
        Equal(2 * Integral(normal_density(t), (t, -m * X, oo)) - 1, F(X)),
        title="The form of the macroscopic law",
        line=69,
        remarks=[
            "The notes leave $F$ unspecified. A unit's input is $\\sqrt{n}(mX + t)$ with $t$ standard normal, "
            "and its mean output is twice the chance that this is positive, less 1."
        ],
    ),
    Claim(
        Equal(Observable("X_4"), F(F(F(F(X_0))))),
        title="The state equation",
        line=82,
        printed=r"\mathbf{X}_{t+1} = F(\mathbf{X}_t)",
        remarks=[missing("It holds at a fixed time $t$, as $n$ grows.")],
        simulation=Simulation(
            "The mean state after four steps with one $W$, in each of 200 networks.",
            binary.later_activity,
            {**scaled_weights, "mean": X_0, "steps": 4, "trials": 200},
            at=[{n: 400, m: gain, X_0: Rational(1, 2)} for gain in (1, 2)],
            allowance=6 / n,
            allowance_for=FINITE_SIZE,
        ),
    ),
    Model(
        Equal(Symbol("X_3"), mean_of(T(T(Symbol(r"\mathbf{x}_1"))))),
        title="Two steps with the same weights",
        line=(91, 95),
        printed=r"\mathbf{X}_3 = \mathbf{X}(\mathbf{x}_3) = \mathbf{X}(T_w \mathbf{x}_2)"
        r" = \mathbf{X}(T_w T_w \mathbf{x}_1)",
    ),
    Claim(
        Equal(Observable("X_3"), F(F(X_1))),
        title="The law survives reuse of the weights",
        line=(98, 99),
        remarks=["The second step is the hard one, since its input was made by the very weights that it now meets."],
        simulation=Simulation(
            "The mean state after two steps with one $W$, in each of 200 networks.",
            binary.later_activity,
            {**scaled_weights, "mean": X_1, "steps": 2, "trials": 200},
            at=[{n: size, m: Rational(3, 2), X_1: Rational(2, 5)} for size in (100, 400)],
            allowance=3 / n,
            allowance_for=FINITE_SIZE,
        ),
    ),
    introduction="Networks with random weights differ in every detail, yet their mean activity follows one law.",
    assuming=[*standard_normal, Definition(F(t), 2 * normal_below(m * t) - 1)],
    indices=[i, j],
)
