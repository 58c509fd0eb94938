"""Lines 230 to 285: the activity of a deep network."""

from sympy import Function, IndexedBase, Integral, Rational, Symbol, oo, sqrt, symbols, tanh

import numerics
from derivations import (
    Claim,
    Correction,
    Covariance,
    Definition,
    Derivation,
    Equal,
    Grade,
    Model,
    Normal,
    Observable,
    Simulation,
    Variance,
    evaluate,
)
from derivations.amari.common import (
    FINITE_SIZE,
    a,
    average,
    i,
    j,
    k,
    missing,
    n,
    normal_below,
    normal_density,
    omega,
    slip,
    standard_normal,
    t,
    total,
    x,
    y,
)
from derivations.amari.experiments import deep, deep_figures

sigma, sigma_b, A = symbols("sigma sigma_b A", positive=True)
b, z, settled, spread, weight_variance, radius, next_activity = symbols(
    r"b z Abar sigma_A \mathrm{Var}(\omega) R \tilde{A}"
)
phi, chi_0 = Function("varphi"), Function("chi_0")
output, next_weights = IndexedBase(r"\tilde{y}"), IndexedBase(r"\tilde{\omega}")
unscaled = IndexedBase("xi")

u = total(omega[k] * y[k], k) + b
hyperbolic = Definition(phi(t), tanh(t))
activity_map = Definition(
    chi_0(t), Integral(phi(sqrt(sigma**2 * t + sigma_b**2) * z) ** 2 * normal_density(z), (z, -oo, oo))
)

network = {"n": n, "activity": A, "weight_variance": sigma**2, "bias_variance": sigma_b**2}
SIGMA_B = Rational(3, 10)


def settled_point(size: int, deviation: float, bias: float = float(SIGMA_B)) -> dict[Symbol, float]:
    """A tanh network whose input already has the activity at which it settles."""
    activity = float(numerics.fixed_point("tanh", deviation**2, bias**2).activity)
    return {n: size, sigma: deviation, sigma_b: bias, A: activity}


def _from_afar(deviation: float) -> dict[Symbol, float]:
    point = settled_point(300, deviation)
    return {**point, settled: point[A], A: 1}


some_layers = [{n: 200, sigma: 2, sigma_b: SIGMA_B, A: Rational(1, 2)}, {n: 200, sigma: 1, sigma_b: 1, A: 2}]

weight_law: Claim = Claim(
    Equal(weight_variance, sigma**2 / sqrt(n)),
    title="The variance of a weight",
    line=240,
    printed=r"\omega_{ij}^l = \sim \mathcal{N}(0, \sigma^2/\sqrt{n})",
    assuming=[
        Normal(unscaled, 0, 1),
        Definition(weight_variance, sigma**2 * A / Variance(total(unscaled[k] * y[k], k))),
    ],
    remarks=[
        "A law for the weights is a choice, and cannot be false by itself: this line is judged against line 275. Write "
        "a weight as $\\sqrt{v} \\xi_k$ with $\\xi_k$ standard normal, and solve for the $v$ that line 275 needs."
    ],
    correction=Correction(
        Equal(weight_variance, sigma**2 / n),
        why="Weights of variance $v$ give the sum $\\sum_k \\omega_k y_k$ the variance $v \\sum_k y_k^2$, and line "
        "275 needs this to be $\\sigma^2 A$. As printed it would grow like $\\sqrt{n}$, and wide layers would "
        "saturate. The square root belongs to the standard deviation, $\\sigma/\\sqrt{n}$.",
        weight=4,
    ),
    figures=[
        lambda rng: deep_figures.input_variance(
            rng,
            printed=lambda size: evaluate(weight_law.statement.rhs, {n: size, sigma: 1.5}),
            mended=lambda size: evaluate(weight_law.result, {n: size, sigma: 1.5}),
        )
    ],
)
random_layer = [Normal(omega, 0, weight_law.result), Normal(b, 0, sigma_b**2)]

input_variance = Claim(
    Equal(Variance(u), sigma**2 * A + sigma_b**2),
    title="The variance of a unit's input",
    line=275,
    printed=r"\sigma_A^2 = \sigma^2 A + \sigma_b^2",
    assuming=random_layer,
    remarks=["This rests on the mended line 240."],
    simulation=Simulation(
        "The variance of the inputs to the units of 100 dense layers.",
        deep.inputs_to_units,
        {**network, "weight_variance": n * weight_law.result, "trials": 100},
        at=some_layers,
        statistic="variance",
    ),
)
input_spread = Definition(spread, sqrt(input_variance.result))

section = Derivation(
    "The activity of a deep network",
    Model(
        Equal(IndexedBase("x^{l+1}")[i], phi(total(omega[i, j] * IndexedBase("x^l")[j], j) + omega[0, i])),
        title="A deep network",
        line=236,
        printed=r"x_i^{l+1} = \varphi(\sum_j \omega_{ij}^l x_j^l + \omega_{0i})",
    ),
    weight_law,
    Model(
        Equal(Variance(omega[0, i]), sigma_b**2),
        title="The variance of a bias",
        line=(240, 241),
        printed=r"\omega_{0i} = \sim \mathcal{N}(0, \sigma_b^2)",
        remarks=[slip("Both lines have $= \\sim$ where $\\sim$ alone is meant.")],
    ),
    Claim(
        Equal(Covariance(total(omega[k] * x[k], k), total(next_weights[k] * y[k], k)), 0),
        title="Independent layers are uncorrelated",
        line=248,
        assuming=[Normal(omega, 0, weight_law.result), Normal(next_weights, 0, weight_law.result)],
        remarks=[
            missing(
                "The order of the limits still matters. Where no stable fixed point damps them, errors of order $1/n$ "
                "add up from layer to layer, and the theory needs a depth that is small beside the width."
            )
        ],
        figures=[deep_figures.depth_against_width],
    ),
    Definition(
        A, average(y[k] ** 2, k), title="The activity", line=255, printed=r"A_l = \frac{1}{n_l} \sum_i (x_i^l)^2"
    ),
    Model(
        Equal(output[a], phi(omega[a, k] * y[k] + IndexedBase("b")[a])),
        title="One layer",
        line=263,
        printed=r"\tilde{y}_a = \varphi(\omega_{ak} y_k + b_a) = \varphi(u_a)",
        remarks=["The repeated index $k$ is summed."],
    ),
    Claim(
        Equal(Observable(r"P(u \le t)"), normal_below(t / spread)),
        title="A unit's input is normal",
        line=269,
        printed=r"u_a = \sum_k \omega_{ak} y_k + b_a \sim \mathcal{N}(0, \sigma_A^2)",
        remarks=["For normal weights this is exact at every width, with no need of the central limit theorem."],
        simulation=Simulation(
            "The share of the units of 100 dense layers whose input is below $t$.",
            deep.inputs_below,
            {**network, "level": t, "trials": 100},
            at=[{**some_layers[0], t: level} for level in (-2, Rational(1, 2), 3)],
            statistic="proportion",
        ),
    ),
    input_variance,
    Claim(
        Equal(next_activity, average(output[a] ** 2, i)),
        title="The activity of the next layer",
        line=281,
        printed=r"\tilde{A} = \frac{1}{n_{l+1}} \sum_i \tilde{y}_a^2",
        assuming=[Definition(next_activity, average(output[k] ** 2, k))],
        correction=Correction(
            Equal(next_activity, average(output[a] ** 2, a)),
            why="The sum must run over the index of its term. As printed it is the square of a single output.",
            grade=Grade.SLIP,
        ),
    ),
    Claim(
        Equal(Observable(r"\tilde{A}"), chi_0(A)),
        title="The activity map",
        line=282,
        printed=r"= \chi_0(A)",
        remarks=[
            missing(
                "$\\chi_0$ is never defined. It is $E[\\varphi(\\sigma_A z)^2]$ for a standard normal $z$, "
                "and gives the mean of $\\tilde{A}$."
            )
        ],
        simulation=Simulation(
            "The activity after each of 100 dense layers.",
            deep.later_activity,
            {**network, "depth": 1, "trials": 100},
            at=some_layers,
            given=[hyperbolic],
        ),
        figures=[
            lambda rng: deep_figures.activity_map(
                rng,
                lambda activity, deviation: evaluate(
                    chi_0(A),
                    {A: activity, sigma: deviation, sigma_b: SIGMA_B},
                    [*standard_normal, activity_map, hyperbolic],
                ),
            )
        ],
    ),
    Claim(
        Equal(Observable("A_{10}"), chi_0(settled)),
        title="The activity converges",
        line=285,
        remarks=[
            missing(
                "It does for tanh. For ReLU it grows without bound if $\\sigma^2 > 2$, or if $\\sigma^2 = 2$ and "
                "there is a bias."
            )
        ],
        simulation=Simulation(
            "The activity at the tenth layer of each of 40 dense networks, with $\\bar{A}$ the fixed point.",
            deep.later_activity,
            {**network, "depth": 10, "trials": 40},
            at=[_from_afar(2)],
            given=[hyperbolic],
            allowance=1 / n,
            allowance_for=FINITE_SIZE,
        ),
    ),
    Claim(
        Equal(radius, settled),
        title="The radius of the sphere",
        line=285,
        assuming=[Definition(radius, sqrt(total(y[k] ** 2, k))), Definition(settled, average(y[k] ** 2, k))],
        correction=Correction(
            Equal(radius, sqrt(n * settled)),
            why="The notes take the settled activity for the radius $R$. But the activity is a mean square, and the "
            "radius the root of a sum of squares. In the norm that divides by $n$, the radius is $\\sqrt{\\bar{A}}$.",
        ),
        simulation=Simulation(
            "The length of the output at the tenth layer of each of 40 dense tanh networks.",
            deep.later_radius,
            {**network, "depth": 10, "trials": 40},
            at=[_from_afar(2)],
            allowance=1 / sqrt(n),
            allowance_for="a relative bias of order $1/n$",
        ),
    ),
    introduction="Each layer has new random weights. Where one unit is meant, we drop its index $a$.",
    assuming=[*standard_normal, activity_map, input_spread],
    indices=[i, j, k, a],
)
