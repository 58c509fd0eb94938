"""Lines 287 to 336: how a layer changes small distances, and what that means for learning."""

from sympy import Derivative, IndexedBase, Integral, KroneckerDelta, Le, Subs, Symbol, oo, sqrt, symbols, tanh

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
    evaluate,
)
from derivations.amari.activity import (
    A,
    b,
    hyperbolic,
    input_spread,
    network,
    phi,
    settled_point,
    sigma,
    sigma_b,
    spread,
    weight_law,
    z,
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
    normal_density,
    omega,
    standard_normal,
    t,
    total,
    y,
)
from derivations.amari.experiments import deep, deep_figures

alpha, beta = symbols("alpha beta", integer=True)
epsilon, u = symbols("epsilon u")
q, chi_1 = Symbol(r"E[\varphi'^{2}]", positive=True), Symbol("chi_1", positive=True)
output_change, new_length, stretch = symbols(r"{d\tilde{y}_a} {d\tilde{s}^2} {d\tilde{s}/ds}")
error_ratio = Symbol(r"{|\delta_{l}|^2/|\delta_{l+1}|^2}")
B, g, new_g, partial = IndexedBase("B"), IndexedBase("g"), IndexedBase(r"\tilde{g}"), IndexedBase(r"{\partial\varphi}")
dy, new_dy, error = IndexedBase("{dy}"), IndexedBase(r"{d\tilde{y}}"), IndexedBase("delta")


def slope(at: Symbol) -> Subs:
    return Subs(Derivative(phi(t), t), t, at)


def variation(of: Symbol) -> Subs:
    """The first-order change of an expression in epsilon."""
    return Subs(Derivative(of, epsilon), epsilon, 0)


pushed = Definition(
    new_dy[i], total(B[i, k] * dy[k], k), title="The Jacobian", line=293, printed=r"= \sum_k B_k^a dy_k"
)
random_weights = Normal(omega, 0, weight_law.result)

mean_square_slope = Definition(q, Integral(slope(spread * z) ** 2 * normal_density(z), (z, -oo, oo)))
for_tanh = [hyperbolic, input_spread, mean_square_slope]
ordered, chaotic = settled_point(300, 1), settled_point(300, 2)


def _layers(what: str, experiment: deep.Experiment, allowance: int) -> Simulation:
    return Simulation(
        f"{what}, in each of 60 dense layers.",
        experiment,
        {**network, "trials": 60},
        at=[ordered, chaotic],
        given=for_tanh,
        allowance=allowance / n,
        allowance_for=FINITE_SIZE,
    )


pulled_back = Claim(
    Equal(new_length, total(g[i, j] * B[alpha, i] * B[beta, j] * dy[alpha] * dy[beta], i, j, alpha, beta)),
    title="The metric pulled back",
    line=309,
    printed=r"= \sum g_{ij} B_i^{\alpha} B_j^{\beta} dy_{\alpha} dy_{\beta}",
    correction=Correction(
        Equal(new_length, total(g[i, j] * B[i, alpha] * B[j, beta] * dy[alpha] * dy[beta], i, j, alpha, beta)),
        why="On line 293 the upper index is the output and the lower one the input, so this should read "
        "$B^i_\\alpha B^j_\\beta$. The new metric is $B^\\top g B$, and not $B g B^\\top$.",
        grade=Grade.SLIP,
    ),
)
gain = Claim(
    Equal(chi_1, q),
    title="The factor that multiplies the metric",
    line=(319, 320),
    printed=r"\sim E\biggl[\biggl(\frac{\partial \varphi(u_a)}{\partial y_k}\biggl)^2 \biggl] = \chi_1(A)",
    assuming=[random_weights, Definition(chi_1, total(q * Expectation(omega[a] ** 2), a))],
    correction=Correction(
        Equal(chi_1, sigma**2 * q),
        why="$E[\\omega_k^a \\omega_j^a]$ cannot be dropped. It is $\\sigma^2/n$ for $k = j$, and summing over the "
        "units gives $\\chi_1 = \\sigma^2 E[\\varphi'^2]$. Without $\\sigma^2$, a tanh network could never be chaotic. "
        "Read literally, with $\\partial\\varphi/\\partial y_k = \\varphi' \\omega_k^a$, this slip cancels that of "
        "line 292: the printed term is then $\\chi_1/n$, and its sum over the units is right.",
        weight=2,
    ),
    simulation=_layers("The mean diagonal entry of $B^\\top B$", deep.metric_diagonal, 4),
)
chi = Definition(chi_1, gain.result)

length_law = Claim(
    Equal(stretch, chi_1),
    title="The factor that multiplies a distance",
    line=331,
    assuming=[Definition(stretch, sqrt(total(chi_1 * dy[k] ** 2, k)) / sqrt(total(dy[k] ** 2, k)))],
    correction=Correction(
        Equal(stretch, sqrt(chi_1)),
        why="The metric gives squared lengths, so a length grows by $\\sqrt{\\chi_1}$, and only while it is small. "
        "The boundary $\\chi_1 = 1$ between growth and decay stays where it was.",
    ),
    simulation=_layers("The factor by which tangent vectors grow in length", deep.stretch, 4),
)

error_at_input = total(sqrt(q) * omega[a] * error[a], a)
backward_law: Claim = Claim(
    Equal(error_ratio, 1 / chi_1),
    title="Back-propagation",
    line=(335, 336),
    assuming=[random_weights, Definition(error_ratio, Expectation(error_at_input**2) / average(error[a] ** 2, a))],
    correction=Correction(
        Equal(error_ratio, chi_1),
        why="The notes have the error signal $\\delta_l$ of layer $l$ shrink on the way back when $\\chi_1 > 1$. "
        "But errors go back through the transpose of the Jacobian, not its inverse, so their squares are multiplied "
        "by $\\chi_1$ too. The conclusion is reversed: gradients explode when $\\chi_1 > 1$, and vanish when "
        "$\\chi_1 < 1$.",
        weight=5,
    ),
    remarks=[
        "By the last entry, the error at one of the $n$ inputs is $\\sum_a \\varphi' \\omega_a \\delta_a$. The proof "
        "replaces $\\varphi'^2$ by its mean, as line 317 does, and takes the errors $\\delta_a$ to be independent of "
        "this layer's weights. The figure follows errors through a whole network, which assumes neither.",
        "The factor $1/\\chi_1$ belongs to the inverse map, which traces a small step back to its source.",
    ],
    simulation=_layers("The factor by which squared errors grow on the way back", deep.error_growth, 5),
    figures=[
        lambda rng: deep_figures.gradients(
            rng, printed=at_rest(backward_law.statement.rhs), mended=at_rest(backward_law.result)
        )
    ],
)


def at_rest(expression: Symbol) -> deep_figures.Curve:
    """The expression as a function of sigma, for a tanh network at its settled activity."""
    return lambda deviation: evaluate(expression, settled_point(1, deviation), [*standard_normal, chi, *for_tanh])


section = Derivation(
    "The metric, chaos and back-propagation",
    Claim(
        Equal(output_change, total(partial[k] * omega[k] * dy[k], k)),
        title="The change in a unit's output",
        line=292,
        printed=r"d\tilde{y}_a = \sum_k \frac{\partial \varphi(u_a)}{\partial y_k} \omega_k^a dy_k",
        assuming=[
            Definition(output_change, variation(phi(total(omega[k] * (y[k] + epsilon * dy[k]), k) + b))),
            Definition(u, total(omega[j] * y[j], j) + b),
            Definition(partial[k], variation(phi(u + epsilon * omega[k]))),
        ],
        correction=Correction(
            Equal(output_change, total(slope(u) * omega[k] * dy[k], k)),
            why="$\\partial\\varphi/\\partial y_k$ is already $\\varphi'(u_a) \\omega_k^a$, so the weight is counted "
            "twice. The derivative should be by $u_a$, and we read lines 316 to 319 in that way.",
            weight=2,
        ),
    ),
    pushed,
    Model(
        Equal(Symbol("{ds}") ** 2, total(g[i, j] * dy[i] * dy[j], i, j)),
        title="The squared length of a small step",
        line=301,
        printed=r"ds^2 = \sum g_{ij} dy_i dy_j",
    ),
    Definition(
        new_length,
        total(g[i, j] * new_dy[i] * new_dy[j], i, j),
        title="Its squared length after the layer",
        line=(307, 308),
        printed=r"d\tilde{s}^2 = \sum g_{ij} d\tilde{y}_i d\tilde{y}_j",
    ),
    pulled_back,
    Claim(
        Equal(new_length, total(new_g[alpha, beta] * dy[alpha] * dy[beta], alpha, beta)),
        title="The new metric",
        line=310,
        printed=r"= \sum \tilde{g}_{\alpha \beta} dy_{\alpha} dy_{\beta}",
        assuming=[Definition(new_g[alpha, beta], total(g[i, j] * B[i, alpha] * B[j, beta], i, j))],
    ),
    Claim(
        Equal(Observable(r"E[\varphi'^{2} \omega^{2}]"), q * weight_law.result),
        title="The expectation factorises",
        line=(316, 318),
        printed=r"= E\biggl[\biggl(\frac{\partial \varphi(u_a)}{\partial y_k}\biggl)^2 \biggl]"
        r" E[\omega_k^a \omega_j^a]",
        remarks=[missing("Each weight is part of $u_a$, so the two factors are independent only up to a share $1/n$.")],
        simulation=Simulation(
            "The mean square of the Jacobian's entries, in each of 100 dense layers.",
            deep.jacobian_square,
            {**network, "trials": 100},
            at=[{**chaotic, n: size} for size in (30, 100, 300)],
            given=for_tanh,
            allowance=sigma**2 / n**2,
            allowance_for="the part that one weight has in $u_a$",
        ),
    ),
    gain,
    Claim(
        Equal(Observable(r"\tilde{g}_{\alpha\beta}"), chi_1 * KroneckerDelta(alpha, beta)),
        title="The metric is multiplied by a number",
        line=328,
        printed=r"\tilde{g}_{\alpha \beta} = \chi_1(A) g_{\alpha \beta}",
        remarks=[
            missing(
                "It holds entry by entry for the Euclidean $g$, and so on any fixed subspace of few dimensions. On the "
                "whole space the stretching is far from isotropic, however wide the layer."
            )
        ],
        simulation=Simulation(
            "One entry of $B^\\top B$, in each of 200 dense layers.",
            deep.metric_entry,
            {**network, "row": alpha, "column": beta, "trials": 200},
            at=[{**chaotic, alpha: 1, beta: column} for column in (1, 2)],
            given=for_tanh,
            allowance=sigma**2 / n,
            allowance_for=FINITE_SIZE,
        ),
        figures=[lambda rng: deep_figures.spectrum(rng, at_rest(chi_1))],
    ),
    length_law,
    Claim(
        Equal(Observable("A_{l+1}/A_l"), 1),
        title="What stops the space from expanding",
        line=332,
        correction=Correction(
            Le(average(tanh(IndexedBase("u")[a]) ** 2, a), 1),
            why="The notes say that a nonlinear layer cannot expand the space, so that the activity levels off. "
            "The cause is that $\\varphi$ is bounded, as tanh is, and not that it is nonlinear. ReLU is nonlinear, "
            "and its activity can grow at every layer without end.",
        ),
        simulation=Simulation(
            "The growth of the activity per layer, between layers 10 and 20, in each of 40 dense ReLU networks.",
            deep.late_growth,
            {**network, "activation": "relu", "trials": 40},
            at=[{n: 150, sigma: 2, sigma_b: chaotic[sigma_b], A: 1}],
            allowance=5 / n,
            allowance_for=FINITE_SIZE,
        ),
        remarks=["The notes say this in words. We test its weakest consequence, that the activity stops growing."],
        figures=[deep_figures.expansion],
    ),
    Claim(
        Equal(Observable("L_{l+1}/L_l"), length_law.result),
        title="A curve grows longer and has to bend",
        line=333,
        remarks=[missing("$\\varphi$ must be bounded, so that the curve stays on a sphere while it grows.")],
        simulation=Simulation(
            "The growth per layer of a circle's length $L$ over eight layers, in each of 30 dense networks.",
            deep.circle_growth,
            {**network, "depth": 8, "trials": 30},
            at=[ordered, chaotic],
            given=for_tanh,
            allowance=5 / n,
            allowance_for=FINITE_SIZE,
        ),
        figures=[deep_figures.curving_circle, deep_figures.circle_size, deep_figures.phases],
    ),
    Claim(
        Equal(total(error[a] * new_dy[a], a), total(total(B[a, k] * error[a], a) * dy[k], k)),
        title="Errors go back through the transpose",
        line=335,
        remarks=[
            "If $\\delta_a$ is the gradient of the loss by output $a$, the left side is the change in the loss. "
            "The coefficient of $dy_k$ on the right is the gradient by input $k$."
        ],
    ),
    backward_law,
    introduction="A layer acts on small steps through its Jacobian $B^a_k$, which we write as $B_{ak}$.",
    assuming=[*standard_normal, chi],
    indices=[i, j, k, a, alpha, beta],
)
