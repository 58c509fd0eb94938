"""Time numerics beside the usual way of doing each job, on one core, and check that the two agree.

Run `python benchmarks/numerics_speed.py`. Times are CPU times. A baseline marked * is scaled up from a sample.
"""

import os

# BLAS reads these when NumPy loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import statistics
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
from scipy import integrate, optimize

import numerics
from numerics.bounds import student_interval
from numerics.simulation import state_pair

TANH = numerics.Activation(np.tanh, lambda u: 1 - np.tanh(u) ** 2)
ARCTAN = numerics.Activation(np.arctan, lambda u: 1 / (1 + u * u))


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median CPU time, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return statistics.median(times), result


def report(work: str, baseline: float, ours: float, agreement: str) -> None:
    print(f"| {work} | {baseline:,.3f} s | {ours * 1e3:.2f} ms | {baseline / ours:,.0f}× | {agreement} |", flush=True)


def within(difference: float, limit: float, what: str) -> str:
    if not difference <= limit:
        raise SystemExit(f"{what} differs from the baseline by {difference:.3g}, and the limit is {limit:.3g}")
    return f"{what} within {difference:.1e}"


def scipy_fixed_point(phi: numerics.Activation, weight: float, bias: float) -> tuple[float, float, float]:
    """The activity, χ₁ and the correlation, by `quad`, `dblquad` and `brentq` with their default tolerances."""
    f = phi.function

    def density(z: float) -> float:
        return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)

    def mean_square(g: Any, q: float) -> float:
        return integrate.quad(lambda z: g(np.sqrt(q) * z) ** 2 * density(z), -np.inf, np.inf)[0]

    def correlation_map(c: float) -> float:
        def integrand(y: float, x: float) -> float:
            return f(np.sqrt(q) * x) * f(np.sqrt(q) * (c * x + np.sqrt(1 - c**2) * y)) * density(x) * density(y)

        return (weight * integrate.dblquad(integrand, -np.inf, np.inf, -np.inf, np.inf)[0] + bias) / q

    q = optimize.brentq(lambda q: weight * mean_square(f, q) + bias - q, bias, 3 * weight + bias)
    chi1 = weight * mean_square(phi.derivative, q)
    return mean_square(f, q), chi1, optimize.brentq(lambda c: correlation_map(c) - c, 0, 1 - 1e-4) if chi1 > 1 else 1


def phase_diagram(title: str, activation: Any, phi: numerics.Activation, size: int, sample: int = 24) -> None:
    weight, bias = np.meshgrid(np.linspace(0.5, 5, size) ** 2, np.linspace(0.01, 4, size) ** 2)
    ours, point = timed(lambda: numerics.fixed_point(activation, weight, bias), 15)
    # Evenly spaced in χ₁, so that the sample has the grid's share of the costly chaotic points.
    chosen = np.argsort(point.chi1, axis=None)[((np.arange(sample) + 0.5) * size**2 / sample).astype(int)]
    baseline, expected = timed(lambda: [scipy_fixed_point(phi, weight.flat[k], bias.flat[k]) for k in chosen])
    found = [(point.activity.flat[k], point.chi1.flat[k], point.correlation.flat[k]) for k in chosen]
    agreement = within(np.abs(np.subtract(found, expected)).max(), 1e-7, "activity, χ₁ and correlation")
    report(f"{title} phase diagram, {size} × {size} *", baseline * size**2 / sample, ours, agreement)


def many_digits(digits: int = 200) -> None:
    def by_mpmath() -> Any:
        return mpmath.quad(lambda z: mpmath.tanh(z) ** 2 * mpmath.npdf(z), [-mpmath.inf, 0, mpmath.inf])

    ours, found = timed(lambda: numerics.chi0("tanh", 1, 1, 0, digits=digits), 51)
    with mpmath.workdps(digits):
        first, expected = timed(by_mpmath)
        agreement = within(float(abs(found - expected)), 10.0 ** (2 - digits), "value")
        report(f"χ₀ of tanh to {digits} digits", first, ours, agreement)
        report("the same, once mpmath has cached its nodes", timed(by_mpmath)[0], ours, agreement)


def among(value: float, samples: list[float], what: str) -> str:
    """A dense run is one more draw from the law of the implicit ones, so it lies in their prediction interval."""
    interval = student_interval(samples, 1e-6)
    limit = (interval.high - interval.estimate) * np.sqrt(len(samples) + 1)
    return within(abs(value - interval.estimate), limit, what) + f" (σ = {np.std(samples, ddof=1):.1e})"


def deep_network(n: int = 4000, depth: int = 50, weight: float = 4, bias: float = 0.09) -> None:
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((2, n))

    def dense() -> Any:
        x = inputs
        for _ in range(depth):
            x = np.tanh(np.sqrt(weight / n) * (x @ rng.standard_normal((n, n))) + rng.normal(0, np.sqrt(bias), n))
        return x

    def implicit(seed: int = 0) -> Any:
        return numerics.simulate_deep("tanh", inputs, depth, weight, bias, seed, "implicit").outputs

    (baseline, x), ours = timed(dense), timed(implicit, 31)[0]
    runs = [implicit(seed) for seed in range(60)]
    activity = among(np.mean(x * x), [np.mean(y * y) for y in runs], "activity")
    overlap = among(np.mean(x[0] * x[1]), [np.mean(y[0] * y[1]) for y in runs], "overlap")
    report(f"deep network, width {n}, depth {depth}, two inputs", baseline, ours, f"{activity}, {overlap}")


def recurrent_network(n: int = 20_000, steps: int = 20) -> None:
    pair = state_pair(n, 0.02)

    def dense() -> Any:
        weights, states = np.random.default_rng(0).standard_normal((n, n)), [pair.astype(float)]
        for _ in range(steps):
            states.append(np.sign(states[-1] @ weights.T))
        return np.array(states)

    def implicit(seed: int = 0) -> Any:
        return numerics.simulate_recurrent(pair, steps, seed, "implicit")

    def distance(states: Any, t: int) -> float:
        return np.mean(states[t, 0] != states[t, 1])

    (baseline, states), ours = timed(dense), timed(implicit, 31)[0]
    runs = [implicit(seed) for seed in range(60)]
    checks = [among(distance(states, t), [distance(run, t) for run in runs], f"distance {t}") for t in (3, steps)]
    report(f"recurrent network, n = {n:,}, {steps} steps, two states", baseline, ours, ", ".join(checks))


def recurrent_growth(steps: int = 20) -> None:
    print("\n| Implicit recurrent network | Time | Time per unit | Peak allocation |\n|---|---|---|---|")
    for n in (10**4, 10**5, 10**6):

        def run(n: int = n) -> Any:
            return numerics.simulate_recurrent(state_pair(n, 0.02), steps, method="implicit")

        seconds = timed(run, 3)[0]
        tracemalloc.start()
        run()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| n = {n:,} | {seconds * 1e3:.1f} ms | {seconds / n * 1e9:.0f} ns | {peak / 1e6:.0f} MB |")


if __name__ == "__main__":
    print("| Work | Baseline | numerics | Ratio | Agreement |\n|---|---|---|---|---|")
    phase_diagram("tanh", "tanh", TANH, 100)
    phase_diagram("a user's own arctan", ARCTAN, ARCTAN, 40)
    many_digits()
    deep_network()
    recurrent_network()
    recurrent_growth()
