"""Each simulator against the prediction that the encoded claim makes, at parameters that Hypothesis draws.

The random stream is derived from the parameters, so Hypothesis cannot search for an unlucky sample.
"""

import zlib
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.amari import activity, distance, layer, limits, metric, notes, rate
from derivations.amari.common import n, t, trials
from derivations.encoding.premises import facts
from derivations.encoding.simulating import draw

ENTRIES = {entry.title: (entry, section) for section in notes.derivations for entry in section.entries}


def steps(low, high, denominator):
    return st.integers(low, high).map(lambda numerator: Fraction(numerator, denominator))


def points(*ranges):
    return st.tuples(*(st.tuples(st.just(symbol), values) for symbol, values in ranges)).map(dict)


def size(units):
    return n, st.just(units)


def layers(*more, deviations=(5, 25), units=60):
    own = (activity.sigma, steps(*deviations, 10)), (activity.sigma_b, steps(1, 10, 10)), (activity.A, steps(2, 20, 10))
    return points(size(units), *own, *more)


def at_rest(units, *deviations):
    pairs = st.tuples(st.one_of(*(st.floats(*limits) for limits in deviations)), st.floats(0.2, 0.4))
    return pairs.map(lambda pair: activity.settled_point(units, *pair))


@dataclass
class Case:
    """The wrong formula is the notes' own where they have one, and otherwise the right one moved by `shift`."""

    title: str
    points: st.SearchStrategy
    premises: dict = field(default_factory=dict)
    shift: float = 0.15


GAINS = layer.m, steps(0, 20, 10)
SUMS = points((n, st.sampled_from([5, 10, 20])), (rate.mu, steps(5, 20, 10)), (rate.sigma_w, steps(5, 20, 10)))
CASES = [
    Case("A unit fires when its input reaches the threshold", points(size(16), (layer.h, steps(-8, 8, 1)))),
    Case("The macroscopic law", points(size(20), GAINS, (layer.X, steps(-10, 10, 10)))),
    Case(
        "The law survives reuse of the weights",
        points(size(100), GAINS, (layer.X_1, steps(20, 45, 50))),
        {"trials": 100},
        shift=0.4,
    ),
    Case("The mean of a weighted sum", SUMS),
    Case("The variance of a weighted sum", SUMS),
    Case(
        "The equation for the mean potential",
        points(
            (rate.W, steps(1, 8, 1)),
            (rate.S, steps(2, 4, 1)),
            (rate.H, steps(0, 5, 10)),
            (rate.U, steps(-10, 5, 10)),
            (rate.tau, steps(2, 9, 1) | steps(1, 5, 10)),
        ),
    ),
    Case(
        "The condition for two stable states",
        points((rate.W, steps(1, 7, 2)), (rate.S, steps(0, 4, 1)), (rate.H, st.just(0)))
        | points((rate.W, st.just(8)), (rate.S, st.just(0)), (rate.H, steps(41, 49, 10))),
    ),
    Case(
        "The distance map", points(size(20), (distance.c, steps(2, 10, 10)), (distance.D, steps(1, 19, 20))), shift=0.06
    ),
    Case("The distance map can be iterated", points(size(100), (limits.D_0, steps(2, 98, 100))), {"trials": 100}),
    Case("The weak law", points(size(2000), (limits.D_0, steps(2, 98, 100)), (trials, st.just(30))), shift=0.06),
    Case("Collisions make velocities normal", points(size(200), (t, steps(-20, 20, 10))), {"trials": 25, "sweeps": 30}),
    Case(
        "A finite system returns",
        points(size(15), (limits.mu, steps(1, 9, 20)), (t, st.integers(0, 30))),
        shift=0.35,
    ),
    Case("The variance of a unit's input", layers(), shift=4),
    Case("The activity map", layers()),
    Case("The factor that multiplies the metric", at_rest(100, (1.8, 2.5))),
    Case("Back-propagation", at_rest(100, (0.5, 0.9), (2.5, 3)), {"trials": 100}),
    Case("The factor that multiplies a distance", at_rest(150, (0.4, 0.7))),
]
FALSE_ALARM = 4e-7 / (len(CASES) + 1) / settings().max_examples


def sampled(title, point, **premises):
    claim, section = ENTRIES[title]
    simulation = replace(claim.simulation, at=[point], premises={**claim.simulation.premises, **premises})
    rng = np.random.default_rng(zlib.crc32(f"{title} {point}".encode()))
    return claim, draw(simulation, facts([*section.assuming, *claim.assuming]), rng)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
@given(data=st.data())
def test_simulation_accepts_the_encoded_formula_and_rejects_a_wrong_one(case, data):
    claim, samples = sampled(case.title, data.draw(case.points), **case.premises)
    wrong = claim.statement.rhs if claim.correction else claim.result + case.shift
    assert samples.against(claim.result, FALSE_ALARM).holds
    assert not samples.against(wrong, FALSE_ALARM).holds


@given(points(size(20), (distance.c, steps(5, 10, 10)), (distance.D, steps(2, 19, 20))))
def test_the_printed_angle_predicts_the_wrong_distance(point):
    _, samples = sampled("The distance map", point)
    printed_angle = ENTRIES["The angle as an arcsine"][0].statement.rhs
    assert not samples.against(printed_angle / np.pi, FALSE_ALARM).holds


@given(layers(deviations=(10, 25)))
def test_the_printed_weights_miss_the_variance_of_a_units_input(point):
    printed = n * activity.weight_law.statement.rhs
    claim, samples = sampled("The variance of a unit's input", point, weight_variance=printed, trials=30)
    assert not samples.against(claim.result, FALSE_ALARM).holds


def test_the_bias_of_the_weak_law_is_told_from_none():
    claim, _ = ENTRIES["The bias in the weak law"]
    _, samples = sampled(claim.title, claim.simulation.at[0])
    assert not samples.against(limits.mean[3], FALSE_ALARM).holds


def test_chi_1_as_encoded_is_the_published_value():
    assert metric.at_rest(metric.chi_1)(2) == pytest.approx(1.327070391015427, rel=1e-10)
