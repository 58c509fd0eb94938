"""What a report writes of a measured number: its meaning, and none of its noise."""

import math
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.encoding.rounding import rounded
from derivations.verdict import Comparison, Digits, Figure, Measurement, Series, Verdict

NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


def measured(*numbers):
    [comparison] = rounded([Comparison("", "", 0, (Measurement("", *numbers),))], Verdict.SUPPORTED)
    return comparison.measurements[0]


def plotted(values, scale="linear"):
    series = Series("", tuple(range(len(values))), values, "band", values, values)
    [figure] = rounded([Figure("", "", "", "", (series,), y_scale=scale)], Verdict.STATED)
    assert figure.series[0].y == figure.series[0].lower == figure.series[0].upper
    return figure.series[0].y


@pytest.mark.parametrize(
    ("exact", "written"),
    [
        ((1 / 3, 0.33915000000000006, 0.3138478625022, 0.3524569749257), (0.333333, 0.33915, 0.313848, 0.352457)),
        ((0, -3e-17, -1e-9, 1e-9), (0, 0, -1e-9, 1e-9)),
        ((0.3, 0.1 + 0.2, 0.3 - 3e-13, 0.3 + 3e-13), (0.3, 0.3, 0.3, 0.3)),
        ((2e-300, 2.1234567e-300, 1e-300, 3e-300), (2e-300, 2.1235e-300, 1e-300, 3e-300)),
        ((2e300, 2.1234567e300, 1e300, math.inf), (2e300, 2.1235e300, 1e300, math.inf)),
        ((1e6, 1e6 + 0.00123456, 1e6 - 0.002, 1e6 + 0.002), (1e6, 1000000.0012, 999999.998, 1000000.002)),
        ((1.2345678e-20, 0, 0, 0.01), (1.23457e-20, 0, 0, 0.01)),
        ((1, 3.2123456789e-7, 0.9, 1.1), (1, 3.2123e-7, 0.9, 1.1)),
        ((1, 1e-17, 0.9, 1.1), (1, 0, 0.9, 1.1)),
        ((0, 1.23456789012345e-17, 0, 0), (0, 1.2345678901e-17, 0, 0)),
        ((1, 1.1000000123, 0.9, 1.1), (1, 1.10000001, 0.9, 1.1)),
    ],
)
def test_a_measurement_keeps_what_its_bounds_resolve(exact, written):
    assert astuple(measured(*exact))[1:] == written


@given(NUMBERS, NUMBERS, NUMBERS, st.integers(-3, 3))
def test_rounding_never_moves_a_value_across_its_bound(predicted, lower, upper, bits):
    for bound in (lower, upper):
        numbers = predicted, math.nextafter(bound, math.copysign(math.inf, bits), steps=abs(bits)), lower, upper
        assert measured(*numbers).holds == Measurement("", *numbers).holds


@pytest.mark.parametrize("value", [0.1234375, 0.1234565, 0.5, 1.0, 0.0])
def test_noise_does_not_choose_the_digits(value):
    nearby = (value - 4e-16, value, value + 4e-16)
    assert len({repr(measured(value, near, near - 0.01, near + 0.01)) for near in nearby}) == 1
    assert len({repr(plotted((near, value + 0.1))) for near in nearby}) == 1


@pytest.mark.parametrize(
    ("scale", "exact", "written"),
    [
        ("linear", (3.21914e-12, 1 / 3, 7), (0, 0.33333, 7)),
        ("linear", (1e-200 / 3, 1e-200), (3.33333e-201, 1e-200)),
        ("linear", (1e9 + 1 / 3, 1e9 + 1), (1000000000.333, 1000000001)),
        ("linear", (0.1 + 0.2, 0.3), (0.3, 0.3)),
        ("linear", (1 / 3, 1, math.inf), (0.333333, 1, math.inf)),
        ("linear", (), ()),
        ("log", (1e-30 / 3, 0, 1e30 / 3), (3.33333e-31, 0, 3.33333e29)),
        ("log", (1000 + 1 / 3, 1001), (1000.333333, 1001)),
    ],
)
def test_a_figure_keeps_what_its_axis_resolves(scale, exact, written):
    assert plotted(exact, scale) == written


@pytest.mark.parametrize(("verdict", "written"), [(Verdict.PROVED, "0.0"), (Verdict.REFUTED, "4.1e-56")])
def test_what_is_left_of_zero_is_noise_only_if_the_claim_holds(verdict, written):
    assert rounded([Digits({}, "4.1e-56", "0.0", 50, 50)], verdict)[0].lhs == written
