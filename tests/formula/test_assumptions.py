"""The conditions that we emit, and the checker's values, against SymPy's own answers."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
import sympy as sp
from sympy.core.assumptions import _assume_defined
from sympy.core.facts import InconsistentAssumptions

from derivations import DerivationsError, evaluate
from derivations.checking import evaluate_at
from derivations.formula.conversion import conditions_of, from_sympy
from derivations.formula.conversion.inequalities import Inequalities
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, number

FACTS = list(product(sorted(_assume_defined), (True, False)))
REALS = [*map(sp.Integer, (-3, -2, -1, 0, 1, 2, 3, 4, 9)), sp.Rational(1, 2), sp.Rational(-5, 2)]
COMPLEXES = [sp.I, -2 * sp.I, 1 + sp.I / 2, -sp.Rational(3, 2) - sp.I]
SCALAR_FUNCTIONS = {"Pow": 2, "Heaviside": 1} | {
    row.sympy: row.arity or 2
    for row in FUNCTIONS.values()
    if isinstance(getattr(sp, row.sympy, None), sp.FunctionClass) or row.name == "sqrt"
}
REFUSED_ALONE = {
    *product(("algebraic", "antihermitian"), (True, False)),
    *product(("commutative", "complex", "finite", "hermitian", "rational"), (False,)),
    *product(("infinite", "irrational", "polar", "transcendental"), (True,)),
    *product(("composite", "prime", "transcendental", "irrational", "noninteger"), (False,)),
    *((fact, True) for fact in _assume_defined if fact.startswith("extended_")),
}


def holds(conditions, value):
    test = Formula(Head.AND, conditions).substitute({"x": from_sympy(value)})
    return bool(evaluate_at(Formula(Head.CASES, (number(1), test, number(0), Formula(Head.AND))), {}))


def assert_exact(facts):
    conditions = conditions_of(x := sp.Symbol("x", **facts))
    may_be_complex = x.is_real is False or (x.is_complex and not x.is_real)
    for value in REALS + COMPLEXES * bool(may_be_complex):
        meets = all(getattr(value, f"is_{fact}") is not (not truth) for fact, truth in facts.items())
        assert holds(conditions, value) == meets, (facts, value)


@pytest.mark.parametrize(("fact", "truth"), FACTS)
def test_each_assumption_is_expressed_exactly_or_refused(fact, truth):
    if (fact, truth) in REFUSED_ALONE:
        with pytest.raises(DerivationsError, match=r"Symbol\('x', .*(True|False) is not supported; "):
            conditions_of(sp.Symbol("x", **{fact: truth}))
    else:
        assert_exact({fact: truth})


def test_so_are_pairs_of_them():
    pairs = Random(0).sample(list(combinations(FACTS, 2)), 250) + [(("integer", True), fact) for fact in FACTS]
    honoured = 0
    for pair in pairs:
        try:
            conditions_of(sp.Symbol("x", **dict(pair)))
        except DerivationsError, InconsistentAssumptions:
            continue
        assert_exact(dict(pair))
        honoured += 1
    assert honoured > 80


def our_value(expression):
    """With I in a formula, the checker works in complex numbers."""
    return complex(*(evaluate(part(expression + sp.I, evaluate=False), {}) for part in (sp.re, sp.im))) - 1j


@pytest.mark.parametrize("name", SCALAR_FUNCTIONS)
def test_functions_have_sympys_values(name):
    function, compared = getattr(sp, name), 0
    points = list(product(REALS + COMPLEXES, repeat=SCALAR_FUNCTIONS[name]))
    for point in Random(0).sample(points, min(len(points), 60)):
        with suppress(ValueError, ZeroDivisionError, DerivationsError):  # one of the two gives it no value
            value = function(*point).evalf()
            if value.is_finite and not value.atoms(sp.Function):
                assert our_value(function(*point, evaluate=False)) == pytest.approx(complex(value)), point
                compared += 1
    assert compared >= 2


@pytest.mark.parametrize("kind", [sp.Sum, sp.Product])
def test_ranges_follow_karrs_convention(kind):
    j, k, m, n = sp.symbols("j k m n")
    inner = kind(2 * j + 1, (j, m, k))
    for first, last in product((-2, 0, 1, 3), repeat=2):
        for expression in (inner.subs(k, n), sp.Sum(inner, (k, 1, n))):
            point = {m: first, n: last}
            assert evaluate(expression, point) == pytest.approx(float(expression.subs(point).doit())), (
                expression,
                point,
            )


def test_only_what_cannot_hold_is_excluded():
    x, y, random, excluded = *sp.symbols("x y"), Random(0), 0
    grid = list(product([Fraction(k, 2) for k in range(-8, 9)], repeat=2))
    for _ in range(150):
        rows = [[random.randint(-2, 2) for _ in range(3)] + [random.random() < 0.5] for _ in range(4)]
        *given, asked = (
            from_sympy(sp.Rel(a * x + b * y, c, ">" if strict else ">=", evaluate=False)) for a, b, c, strict in rows
        )
        if Inequalities().given(given).exclude(asked.args[0], asked.name, asked.args[1]):
            excluded += 1
            for u, v in grid:
                assert not all(a * u + b * v > c if strict else a * u + b * v >= c for a, b, c, strict in rows)
    assert excluded > 20
