"""Lines 102 to 134: the rate equation, a unit's input, and the equation for the mean potential."""

from sympy import IndexedBase, MatrixSymbol, Piecewise, Rational, Symbol, exp, sqrt, symbols
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations import (
    Claim,
    Correction,
    Definition,
    Derivation,
    Equal,
    Expectation,
    Grade,
    Model,
    Normal,
    Observable,
    Simulation,
    Variance,
)
from derivations.amari.common import average, f, i, j, k, missing, n, normal_below, omega, standard_normal, t, total, x
from derivations.amari.experiments import continuous

u, z, s, velocity = IndexedBase("u"), IndexedBase("z"), IndexedBase("s"), IndexedBase(r"\dot{u}")
h, mu, mean_input, U, mean_velocity, W, S, H = symbols("h mu xbar U Udot W S H")
tau, sigma_w = symbols("tau sigma_w", positive=True)

logistic = Definition(f(t), 1 / (1 + exp(-t)))
weighted_sum = total(omega[j] * x[j], j)
random_weights = [Normal(omega, mu, sigma_w**2), Definition(mean_input, average(x[j], j))]
three_fifths_on = Definition(x[k], Piecewise((1, 5 * k <= 3 * n), (-1, True)))

weights = MatrixSymbol(r"\mathbf{W}", n, n)
rates, inputs, biases, potentials = (MatrixSymbol(rf"\mathbf{{{name}}}", n, 1) for name in "zshu")
row = i - 1  # SymPy counts from 0


def _sums(what: str, statistic: str) -> Simulation:
    return Simulation(
        f"The {what} of 20,000 weighted sums.",
        continuous.sums,
        {"n": n, "mean": mean_input, "weight_mean": mu, "weight_variance": sigma_w**2, "units": 20_000},
        at=[{n: size, mu: 1, sigma_w: 2} for size in (5, 50)],
        given=[three_fifths_on],
        statistic=statistic,
    )


mean_equation = Claim(
    Equal(mean_velocity, W * f(U) + S - H - U),
    title="The equation for the mean potential",
    line=134,
    printed=r"\dot{U} = Wf(U)+S-H-U",
    assuming=[
        Definition(mean_velocity, average(velocity[i], i)),
        Definition(u[k], U),
        Definition(omega[i, j], W / n),
        Definition(S, average(s[k], k)),
        Definition(h, H),
    ],
    correction=Correction(
        Equal(mean_velocity, (W * f(U) + S - H - U) / tau),
        why="The time constant of line 107 was dropped: the left side should be $\\tau \\dot{U}$. The line is right "
        "if time is counted in units of $\\tau$, and the equilibria are the same either way.",
    ),
    remarks=[
        missing("$f(U)$ stands for the mean of $f(u_i)$, which needs the potentials to lie close together."),
        "The notes do not define $W$, $S$ and $H$. We take $n$ times the mean weight, the mean input and the bias. "
        "The proof gives all units the same potential and weights; the simulation draws the weights at random.",
    ],
    simulation=Simulation(
        "The first velocity of each of 300 units that all start at $U$, with random weights of mean $W/n$.",
        continuous.first_velocities,
        {"n": 300, "coupling": W, "drive": S - H, "start": U, "tau": tau},
        at=[{W: 2, S: 1, H: Rational(1, 2), U: 0, tau: constant} for constant in (Rational(1, 2), 3)],
        given=[logistic],
        allowance=Rational(1, 10_000),
        allowance_for="the finite time step",
    ),
    figures=[continuous.spread_figure],
)

section = Derivation(
    "The continuous-time network",
    Definition(
        velocity[i],
        (-u[i] + total(omega[i, j] * z[j], j) + s[i] - h) / tau,
        title="The rate equation",
        line=107,
        printed=r"\tau \dot{u}_i(t) = - u_i(t) + \sum_j \mathbf{\omega} _{ij} z_j(t) + s_i(t) - h",
    ),
    Claim(
        Equal(z[j], f(u[i])),
        title="The firing rate",
        line=111,
        printed=r"z_j(t) = f[u_i(t)]",
        assuming=[i >= 1, j >= 1],
        correction=Correction(
            Equal(z[j], f(u[j])),
            why="A unit's rate depends on its own potential, as line 116 has it, so both sides need the same index.",
            grade=Grade.SLIP,
        ),
    ),
    Claim(
        Equal(
            MatrixElement(weights * rates + inputs - biases - potentials, row, 0),
            -potentials[row, 0] + total(weights[row, j - 1] * rates[j - 1, 0], j) + inputs[row, 0] - biases[row, 0],
        ),
        title="The rate equation in vector form",
        line=(115, 116),
        printed=r"\tau \dot{\mathbf{u}}(t) = \mathbf{W} \mathbf{f}(\mathbf{u}) + \mathbf{s} - \mathbf{h} -\mathbf{u}",
        assuming=[i >= 1, i <= n],
        remarks=[
            "Row $i$ is line 107. Here $\\mathbf{z} = \\mathbf{f}(\\mathbf{u})$ by the mended line 111, "
            "and every entry of $\\mathbf{h}$ is $h$."
        ],
    ),
    Claim(
        Equal(Observable(r"P(u \le t)"), normal_below(t / sqrt(n))),
        title="A weighted sum is normal",
        line=121,
        remarks=[
            missing(
                "It is exactly normal for normal weights. Otherwise it is so only as $n$ grows, and only if no "
                "single term dominates (Lindeberg's condition)."
            )
        ],
        simulation=Simulation(
            "The share of 20,000 sums below $t$, with uniform weights of variance 1 and inputs of $\\pm 1$.",
            continuous.uniform_sums_below,
            {"n": n, "level": t, "units": 20_000},
            at=[{n: 400, t: level} for level in (-20, 10, 30)],
            statistic="proportion",
            allowance=Rational(62, 100) / sqrt(n),
            allowance_for="the Berry–Esseen bound on such a sum",
        ),
    ),
    Claim(
        Equal(Expectation(weighted_sum), mu * mean_input),
        title="The mean of a weighted sum",
        line=(124, 125),
        printed=r"u_i = \sum_j \omega_{ij} x_j \sim \mathcal{N}(\mu \bar{x}, \sigma_w^2 \bar{x}^2)",
        assuming=random_weights,
        correction=Correction(
            Equal(Expectation(weighted_sum), mu * total(x[j], j)),
            why="Means add, which gives $n$ times the printed value. The printed mean is right if a weight has mean "
            "$\\mu/n$, a scaling that the notes do not state.",
        ),
        simulation=_sums("mean", "mean"),
    ),
    Claim(
        Equal(Variance(weighted_sum), sigma_w**2 * mean_input**2),
        title="The variance of a weighted sum",
        line=(124, 125),
        printed=r"u_i = \sum_j \omega_{ij} x_j \sim \mathcal{N}(\mu \bar{x}, \sigma_w^2 \bar{x}^2)",
        assuming=random_weights,
        correction=Correction(
            Equal(Variance(weighted_sum), sigma_w**2 * total(x[j] ** 2, j)),
            why="Variances add, so the squares of the inputs are summed. Even with weights of variance "
            "$\\sigma_w^2/n$ it is the mean of the squares, $\\overline{x^2}$, and not the square of the mean. "
            "As printed, balanced inputs would give no variance at all.",
            weight=1,
        ),
        simulation=_sums("variance", "variance"),
    ),
    Model(
        Equal(Symbol("U"), average(u[i], i)),
        title="The mean potential",
        line=133,
        printed=r"U = \frac{1}{n} \sum_i^n u_i",
    ),
    mean_equation,
    introduction="Each unit has a potential $u_i$ and a firing rate $z_i$. Averaging over units leaves one equation.",
    assuming=[*standard_normal, Definition(z[k], f(u[k]))],
    indices=[i, j],
)
