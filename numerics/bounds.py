"""Confidence bounds, and the budget that their false alarms share.

Every `*_interval` misses the true value with probability at most `alpha`, half of it on each side, under the
assumption that its docstring states. A prediction outside the interval is rejected.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from numerics.arguments import Floats, between, count, finite, number


@dataclass(frozen=True)
class Interval:
    """An estimate with its confidence limits. `prediction in interval` is the test."""

    estimate: float
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)

    def widened(self, allowance: float) -> Interval:
        """Room on each side for a known systematic error, such as that of finite n."""
        allowance = number("allowance", allowance, low=0)
        return Interval(self.estimate, self.low - allowance, self.high + allowance)


@dataclass(frozen=True)
class Budget:
    """The chance that any comparison in a family raises a false alarm.

    Shares add up by the union bound, so the comparisons need not be independent.
    """

    alpha: float

    def __post_init__(self) -> None:
        _tail(self.alpha)

    def split(self, parts: int) -> Budget:
        """The share of each of `parts` comparisons, or families of them."""
        return Budget(self.alpha / count("parts", parts))


def binomial_interval(successes: int, trials: int, alpha: float) -> Interval:
    """The chance of success in independent trials (Clopper and Pearson). Exact."""
    tail, successes = _tail(alpha), count("successes", successes, least=0)
    failures = count("trials", trials, least=max(successes, 1)) - successes
    low = special.betaincinv(successes, failures + 1, tail) if successes else 0
    high = special.betainccinv(successes + 1, failures, tail) if failures else 1
    return Interval(successes / trials, float(low), float(high))


def variance_interval(samples: ArrayLike, alpha: float, *, mean: float | None = None) -> Interval:
    """The variance of independent normal samples, about a known `mean` or their own. Exact, by chi-square."""
    tail, values = _tail(alpha), _samples(samples, least=2 if mean is None else 1)
    freedom = values.size - (mean is None)
    squares = float(np.sum((values - (values.mean() if mean is None else number("mean", mean))) ** 2))
    upper, lower = 2 * special.gammainccinv(freedom / 2, tail), 2 * special.gammaincinv(freedom / 2, tail)
    return Interval(squares / freedom, squares / float(upper), squares / float(lower))


def normal_interval(samples: ArrayLike, alpha: float, *, variance: float) -> Interval:
    """The mean of independent normal samples of known variance. Exact."""
    values = _samples(samples)
    error = math.sqrt(number("variance", variance, low=0) / values.size)
    return _around(values, -special.ndtri(_tail(alpha)) * error)


def student_interval(samples: ArrayLike, alpha: float) -> Interval:
    """The mean of independent samples. Exact if they are normal, and otherwise only as their number grows."""
    values = _samples(samples, least=2)
    error = values.std(ddof=1) / math.sqrt(values.size)
    return _around(values, -special.stdtrit(values.size - 1, _tail(alpha)) * error)


def hoeffding_interval(samples: ArrayLike, alpha: float, *, low: float, high: float) -> Interval:
    """The mean of independent samples of any law on [low, high]."""
    values = between("samples", _samples(samples), number("low", low), number("high", high))
    return _around(values, (high - low) * dkw_radius(values.size, alpha))


def bernstein_interval(samples: ArrayLike, alpha: float, *, low: float, high: float) -> Interval:
    """As `hoeffding_interval`, and tighter for many samples of small variance (Maurer and Pontil's bound)."""
    values = between("samples", _samples(samples, least=2), number("low", low), number("high", high))
    logarithm = math.log(2 / _tail(alpha))
    spread = math.sqrt(2 * values.var(ddof=1) * logarithm / values.size)
    return _around(values, spread + 7 * (high - low) * logarithm / (3 * (values.size - 1)))


def dkw_radius(size: int, alpha: float) -> float:
    """How far the empirical distribution function of independent samples may stray from the true one, anywhere.

    This is the Dvoretzky–Kiefer–Wolfowitz inequality with Massart's constant, and holds for discrete laws too.
    """
    return math.sqrt(-math.log(_tail(alpha)) / (2 * count("size", size)))


def kolmogorov_distance(samples: ArrayLike, cdf: Callable[[Floats], Floats]) -> float:
    """The largest gap between the empirical distribution function and a continuous `cdf`."""
    values = np.sort(_samples(samples))
    gaps = between("cdf", cdf(values), 0, 1) - np.arange(values.size) / values.size
    return float(max(gaps.max(), 1 / values.size - gaps.min()))


def same_law(first: ArrayLike, second: ArrayLike, alpha: float) -> bool:
    """Whether two sets of independent samples may share a law: False with probability at most `alpha` if they do."""
    a, b = np.sort(_samples(first)), np.sort(_samples(second))
    points = np.concatenate([a, b])
    gap = np.abs(np.searchsorted(a, points, "right") / a.size - np.searchsorted(b, points, "right") / b.size).max()
    return bool(gap <= dkw_radius(a.size, _tail(alpha)) + dkw_radius(b.size, _tail(alpha)))


def _tail(alpha: float) -> float:
    if not 0 < number("alpha", alpha) < 1:
        raise ValueError(f"alpha must be strictly between 0 and 1, got {alpha}")
    return alpha / 2


def _samples(samples: ArrayLike, least: int = 1) -> Floats:
    values = finite("samples", samples).ravel()
    if values.size < least:
        raise ValueError(f"samples must hold at least {least} values, got {values.size}")
    return values


def _around(values: Floats, radius: float) -> Interval:
    mean = float(values.mean())
    return Interval(mean, mean - float(radius), mean + float(radius))
