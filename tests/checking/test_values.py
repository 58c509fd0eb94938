"""Digits to quote, numbers to plot, and what a value varies with."""

import math
from fractions import Fraction

import mpmath
import pytest

from derivations.checking import digits_of, evaluate_at, unfold
from derivations.errors import DerivationsError
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import call, symbol
from derivations.reading import read_claim, read_formula

X = symbol("x")


def test_the_wedge_integral_agrees_to_many_digits_by_quadrature():
    claim = read_claim(r"\int_{|u| < k|v|} e^{-(u^2+v^2)/2} \,du\,dv = 4 \arctan k", ["k > 0"])
    assert digits_of(claim, 25).agreeing == 25


def test_digits_count_where_the_sides_part_and_leave_mpmath_as_it_was():
    before = mpmath.mp.dps
    assert digits_of(read_claim(r"\pi = \frac{355}{113}"), 50).agreeing == 7
    assert mpmath.mp.dps == before


def test_an_unknown_function_has_no_digits():
    assert digits_of(read_claim("f(x) + f(x) = 2f(x)"), 50) is None


@pytest.mark.parametrize("row", [row for row in FUNCTIONS.values() if row.arb], ids=lambda row: row.name)
def test_the_columns_of_a_function_agree_with_mpmath(row):
    point = 1.25 if row.domain.outside or row.domain.lower == 1 else 0.375
    reference = getattr(mpmath, row.mpmath)
    assert evaluate_at(call(row.name, X), {"x": point}) == pytest.approx(float(reference(point)))
    if row.derivative:
        assert evaluate_at(row.derivative(X), {"x": point}) == pytest.approx(float(mpmath.diff(reference, point)))


def test_evaluating_uses_definitions_and_ignores_spare_values():
    claim = read_claim("F(F(x)) = 0", [r"F(t) = \sin t + c", "c = 1"])
    value = evaluate_at(claim.statement.args[0], {"x": Fraction(1, 2), "spare": 3}, claim.assuming)
    assert value == pytest.approx(math.sin(math.sin(0.5) + 1) + 1)


@pytest.mark.parametrize(("latex", "message"), [(r"\frac{1}{x - 1}", "divides by zero"), ("x + y", "given for y")])
def test_evaluating_says_why_there_is_no_value(latex, message):
    with pytest.raises(DerivationsError, match=message):
        evaluate_at(read_formula(latex), {"x": 1})


def test_unfolding_drops_definitions_and_keeps_conditions_on_what_they_defined():
    assert unfold(read_claim("y^2 = z", ["y = 2x", "y > 0"])) == read_claim("(2x)^2 = z", ["2x > 0"])
