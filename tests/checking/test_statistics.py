import numpy as np
import pytest
from scipy.stats import binom

from derivations.checking.statistics import Trial, compare


def holds(samples, predicted, statistic, false_alarm=0.05, allowance=0, copies=1):
    trial = Trial("", np.array(samples, float), predicted, allowance)
    return compare("", [trial] * copies, statistic, false_alarm).holds


@pytest.mark.parametrize(("statistic", "low"), [("proportion", 0), ("sign mean", -1), ("bounded mean", -1)])
@pytest.mark.parametrize("chance", [0.05, 0.5, 0.8])
def test_false_alarms_stay_within_the_budget(statistic, low, chance):
    mean = low + (1 - low) * chance
    alarms = [k for k in range(201) if not holds([1] * k + [low] * (200 - k), mean, statistic)]
    assert alarms
    assert binom.pmf(alarms, 200, chance).sum() <= 0.05


def test_the_budget_is_shared_among_the_settings():
    samples = [1] * 62 + [0] * 38
    assert not holds(samples, 0.5, "proportion")
    assert holds(samples, 0.5, "proportion", copies=10)


def test_bounds_on_a_variance_are_lopsided():
    samples = [-1, 1] * 5
    assert holds(samples, 3, "variance")
    assert not holds(samples, 0.4, "variance")


def test_an_exact_prediction_must_be_met_by_every_run():
    assert holds([2, 2], 2, "exact")
    assert not holds([1, 3], 2, "exact")
    assert holds([1, 3], 2, "exact", allowance=1)


@pytest.mark.parametrize(("samples", "statistic"), [([0.5, 1], "proportion"), ([np.nan, 1], "mean"), ([], "exact")])
def test_unfit_samples_are_refused(samples, statistic):
    with pytest.raises(ValueError, match="sample"):
        holds(samples, 0.5, statistic)
