"""Lines 187 to 228: the H-theorem, and whether the distance map may be iterated for ever."""

from sympy import Function, Limit, Piecewise, Rational, Symbol, oo, pi, symbols

from derivations import Claim, Definition, Derivation, Equal, Model, Observable, Simulation, evaluate
from derivations.amari.common import FINITE_SIZE, F, missing, n, normal_below, slip, standard_normal, t, trials
from derivations.amari.distance import D, c, distance_map, map_slope
from derivations.amari.experiments import binary, gases, orbits

mu, D_0 = symbols("mu D_0")
mean = [D_0, *symbols("d_1:4")]
variance, bias = [0, *symbols("v_1:4")], [0, *symbols("b_1:4")]
slope, curvature, T = Function("F'"), Function("F''"), Function("T_w")

definitions = [
    Definition(F(D), distance_map.result.subs(c, 1)),
    Definition(slope(D), map_slope.result.subs(c, 1)),
    Definition(curvature(D), map_slope.result.subs(c, 1).diff(D).simplify()),
]
# Expand F to second order about the limiting orbit, and add binomial noise at each step.
for step in range(1, 4):
    before, now = mean[step - 1], mean[step]
    definitions += [
        Definition(now, F(before)),
        Definition(variance[step], slope(before) ** 2 * variance[step - 1] + now * (1 - now)),
        Definition(bias[step], slope(before) * bias[step - 1] + curvature(before) * variance[step - 1] / 2),
    ]

half, start = Rational(1, 2), Rational(1, 50)
stationary = pi**2 / (4 * (pi**2 - 4))
without_matrix = {"n": n, "distance": D_0, "steps": 3, "trials": trials, "method": "implicit"}


def _map(distance: float) -> float:
    return evaluate(F(D), {D: distance}, definitions[:1])


section = Derivation(
    "The H-theorem, and the weak and strong laws",
    Claim(
        Equal(Observable(r"P(v \le t)"), normal_below(t)),
        title="Collisions make velocities normal",
        line=(189, 190),
        remarks=["We use Kac's model: random pairs collide and keep their total energy."],
        simulation=Simulation(
            "The share of velocities below $t$ in each of 40 gases, after 50 collisions a particle, from $\\pm 1$.",
            gases.velocities_below,
            {"n": n, "level": t, "sweeps": 50, "trials": 40},
            at=[{n: 2000, t: level} for level in (-0.5, 0.5, 1.5)],
            allowance=1 / n,
            allowance_for="the fixed total energy of a finite gas",
        ),
        figures=[gases.entropy_figure],
    ),
    Model(
        Equal(Symbol("D_t"), Function("D")(Symbol("x_t"), T(Symbol("x_t")))),
        title="The distance between consecutive states",
        line=(198, 199),
        printed=r"D_t = D(T^t_w x, T^{t+1}_w x)",
    ),
    Claim(
        Equal(Observable("D_3"), F(F(F(half)))),
        title="Consecutive states follow the distance map",
        line=(198, 199),
        remarks=[
            "They are two trajectories of one network, a step apart, so the map applies. The first state is "
            "unrelated to the weights, which starts the distance at the fixed point $1/2$."
        ],
        simulation=Simulation(
            "The distance between the states at times 3 and 4, in each of 100 networks.",
            binary.later_stride,
            {"n": n, "steps": 3, "trials": 100},
            at=[{n: 300}],
            allowance=1 / n,
            allowance_for=FINITE_SIZE,
        ),
    ),
    Claim(
        Equal(Observable("D_3"), F(F(F(D_0)))),
        title="The distance map can be iterated",
        line=205,
        printed=r"D_{t+1} = F(D_t)",
        remarks=[missing("All weights must be independent. A symmetric $W$ breaks the law.")],
        simulation=Simulation(
            "The distance between two trajectories after three steps with one dense $W$, in each of 150 networks.",
            binary.later_distance,
            {"n": n, "distance": D_0, "steps": 3, "trials": 150},
            at=[{n: 400, D_0: distance} for distance in (start, Rational(9, 10))],
            allowance=2 / n,
            allowance_for=FINITE_SIZE,
        ),
        figures=[lambda rng: orbits.distance_figure(rng, _map)],
    ),
    Claim(
        Equal(Limit(Limit(Observable("D_t"), t, oo), n, oo), half),
        title="The order of the two limits",
        line=(208, 217),
        open=True,
        remarks=[
            "With $n \\to \\infty$ first, the weak law gives $D_t \\to 1/2$. With $t \\to \\infty$ first, every "
            "network ends in a cycle, and the limit can only mean an average over that cycle. The notes ask this "
            "question and do not answer it. The figures are evidence, no more."
        ],
        figures=[orbits.cycle_figure, lambda rng: orbits.order_figure(rng, _map)],
    ),
    Claim(
        Equal(Observable("M_t"), Piecewise(((1 - 2 * mu) ** t, t <= n), ((1 - 2 * mu) ** (2 * n - t), True))),
        title="A finite system returns",
        line=210,
        remarks=[
            "In Kac's ring, $n$ balls circle and change colour at marked edges. Their mean colour $M_t$ decays as "
            "the macroscopic law says until $t = n$, and is then restored in full at $t = 2n$."
        ],
        simulation=Simulation(
            "The mean colour at time $t$ in each of 4,000 rings, whose edges are marked with probability $\\mu$.",
            gases.ring_colour,
            {"n": n, "marked": mu, "steps": t, "trials": 4000},
            at=[{n: 40, mu: Rational(1, 20), t: time} for time in (5, 40, 75, 80)],
            statistic="bounded mean",
        ),
        figures=[gases.ring_figure],
    ),
    Claim(
        Equal(Observable("D_3"), mean[3]),
        title="The weak law",
        line=(221, 225),
        printed=r"\lim_{n \to \infty} D_{t+1} = F(D_t)",
        remarks=[
            slip("The right side still depends on $n$. What is meant is $D_{t+1} - F(D_t) \\to 0$ in probability."),
            "These runs never form $W$, and have the same law as the dense ones of line 205.",
        ],
        simulation=Simulation(
            "The distance after three steps with one $W$, from a hundred units to a million.",
            binary.later_distance,
            without_matrix,
            at=[{n: 10**power, D_0: start, trials: runs} for power, runs in enumerate((1000, 300, 60, 16, 8), 2)],
            allowance=1 / n,
            allowance_for=FINITE_SIZE,
        ),
        figures=[
            lambda rng: orbits.convergence_figure(
                rng, float(start), *(evaluate(value, {D_0: start}, definitions) for value in (mean[3], variance[3]))
            )
        ],
    ),
    Claim(
        Equal(Observable(r"n \mathrm{Var}(D_3)"), variance[3]),
        title="The variance in the weak law",
        line=(221, 222),
        remarks=["Each step carries the old variance forward by the slope, and adds that of a binomial count."],
        simulation=Simulation(
            "The variance of $\\sqrt{n} D_3$ over independent networks.",
            binary.scaled_distance,
            without_matrix,
            at=[{n: size, D_0: start, trials: runs} for size, runs in ((200, 20_000), (1000, 5000), (10_000, 1000))],
            statistic="variance",
            allowance=8 / n,
            allowance_for="terms of the next order",
        ),
    ),
    Claim(
        Equal(Observable("E[D_{3}]"), mean[3] + bias[3] / n),
        title="The bias in the weak law",
        line=(221, 222),
        remarks=["$F$ is concave below $1/2$, so noise pulls the mean distance down."],
        simulation=Simulation(
            "The mean of $D_3$ over enough networks to tell it from $d_3$.",
            binary.later_distance,
            without_matrix,
            at=[{n: 100, D_0: start, trials: 200_000}],
            allowance=10 / n**2,
            allowance_for="terms of the next order",
        ),
    ),
    Claim(
        Equal(slope(half) ** 2 * stationary + F(half) * (1 - F(half)), stationary),
        title="The variance levels off",
        line=(221, 222),
        remarks=["At the fixed point $1/2$ the recursion for $v_t$ has a fixed point of its own."],
    ),
    Claim(
        Equal(Limit(Observable(r"\sup_t |D_{t+1} - F(D_t)|"), n, oo), 0),
        title="The strong law",
        line=228,
        open=True,
        remarks=[missing("To differ from the weak law, it must say that the convergence is uniform in $t$.")],
        figures=[lambda rng: orbits.residual_figure(rng, _map)],
    ),
    introduction="A macroscopic law can hold at every fixed time and still fail in the long run. Here $c = 1$.",
    assuming=[*standard_normal, *definitions],
)
