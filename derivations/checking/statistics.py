"""Raw samples against a predicted value, with a stated chance of a false alarm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from derivations.verdict import Comparison, Measurement
from numerics import bounds
from numerics.arguments import Floats, finite
from numerics.bounds import Budget, Interval

FALSE_ALARM = 1e-6  # the chance that a whole report refutes any true claim by simulation


@dataclass(frozen=True)
class Statistic:
    """What is estimated from independent samples, and the law behind its bounds."""

    law: str
    interval: Callable[[Floats, float], Interval]
    relative: bool = False  # the error is a factor, not a difference


def _two_valued(low: int) -> Callable[[Floats, float], Interval]:
    def interval(samples: Floats, alpha: float) -> Interval:
        if (others := samples[(samples != low) & (samples != 1)]).size:
            raise ValueError(f"each sample must be {low} or 1, got {others[0]:g}")
        share = bounds.binomial_interval(int(np.sum(samples == 1)), samples.size, alpha)
        return Interval(*(low + (1 - low) * value for value in (share.estimate, share.low, share.high)))

    return interval


def _exact(samples: Floats, alpha: float) -> Interval:
    """Every sample must equal the prediction, so the limits cross if the samples differ."""
    return Interval(float(samples.mean()), float(samples.max()), float(samples.min()))


STATISTICS = {
    "proportion": Statistic("exact binomial bounds", _two_valued(0)),
    "sign mean": Statistic("exact binomial bounds", _two_valued(-1)),
    "mean": Statistic("Student's bounds, exact for normal samples", bounds.student_interval),
    "bounded mean": Statistic(
        "Bernstein's bounds, valid for any law on $[-1, 1]$",
        lambda samples, alpha: bounds.bernstein_interval(samples, alpha, low=-1, high=1),
    ),
    "variance": Statistic("chi-square bounds, exact for normal samples", bounds.variance_interval, relative=True),
    "exact": Statistic("every run must give the predicted value", _exact),
}


@dataclass(frozen=True)
class Trial:
    """One setting of an experiment. `allowance` is room for a known systematic error, such as that of finite size."""

    setting: str
    samples: Floats
    predicted: float
    allowance: float = 0


def compare(
    experiment: str, trials: Sequence[Trial], statistic: str, false_alarm: float, allowance: str = ""
) -> Comparison:
    """If every prediction is right, the comparison fails with probability at most `false_alarm`."""
    alpha, kind = Budget(false_alarm).split(len(trials)).alpha, STATISTICS[statistic]
    measurements = tuple(_measure(trial, kind, alpha) for trial in trials)
    return Comparison(experiment, f"{kind.law}, {allowance}" if allowance else kind.law, false_alarm, measurements)


def _measure(trial: Trial, statistic: Statistic, alpha: float) -> Measurement:
    if not (samples := finite("samples", trial.samples).ravel()).size:
        raise ValueError("the experiment gave no samples")
    interval = statistic.interval(samples, alpha)
    observed, near = interval.estimate, Interval(*[trial.predicted] * 3).widened(trial.allowance)
    # The interval holds a prediction exactly when its mirror image about that prediction holds the estimate.
    if statistic.relative and observed > 0:
        lower, upper = near.low * observed / interval.high, near.high * observed / interval.low
    else:
        lower, upper = near.low - (interval.high - observed), near.high + (observed - interval.low)
    return Measurement(trial.setting, trial.predicted, observed, lower, upper)
