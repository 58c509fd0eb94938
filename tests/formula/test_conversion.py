import pytest
import sympy as sp
from sympy import stats

from derivations.errors import DerivationsError
from derivations.formula.conversion import conditions_of, embed, from_sympy, node, to_sympy
from derivations.formula.tree import Formula, Head, call, divide, number, power, relation, subtract, symbol

x, y, k, n = sp.symbols("x y k n", real=True)
f = sp.Function("f")
w = sp.IndexedBase(sp.Symbol("w", real=True))


@pytest.mark.parametrize(
    "expression",
    [
        -3 * x / (2 * y) + sp.sqrt(x) - 1 / sp.sqrt(y),
        sp.exp(-(x**2) / 2) * sp.pi + sp.I * sp.atan(x),
        sp.Integral(x * y, (y, 0, x), (x, 0, sp.oo)),
        sp.Integral(sp.sin(x), x),
        sp.Sum(w[k] ** 2, (k, 1, n)),
        sp.Product(1 + 1 / k, (k, 1, n)),
        sp.Limit(1 / x, x, 0, "-"),
        sp.Limit(sp.sin(x) / x, x, 0, "+-"),
        sp.Limit(1 / x, x, sp.oo),
        sp.Derivative(f(x), (x, 2)),
        f(x**2).diff(x),
        sp.Piecewise((x, x > 0), (0, True)),
        sp.ImmutableMatrix([[x, 1], [0, y]]),
        sp.And(x > 0, sp.Ne(y, 1)),
        sp.Contains(x, sp.Interval.Lopen(0, 1), evaluate=False),
        node("region_integral", x, x**2 + y**2 < 1, x, y),
    ],
    ids=str,
)
def test_round_trip(expression):
    assert to_sympy(from_sympy(expression)) == expression


def test_names_become_latex():
    assert from_sympy(sp.Symbol("sigma_b")) == symbol(r"\sigma_{b}")
    with pytest.raises(DerivationsError, match="written alike"):
        from_sympy(sp.Symbol("x1") + sp.Symbol("x_1"))


def test_assumptions_become_conditions():
    m, a, j = sp.Symbol("m", integer=True, positive=True), sp.Symbol("a", negative=True), sp.Symbol("j", positive=True)
    found = conditions_of(sp.Sum(a * j, (j, 1, m)), sp.MatrixSymbol("A", m, 2))
    assert list(map(repr, found)) == [
        "member(A, number_set[R](m, 2))",
        "relation[<](a, 0)",
        "member(m, N)",
        "relation[>](m, 0)",
    ]


def test_random_symbols_bring_their_laws():
    s = sp.Symbol("s", positive=True)
    spread = stats.Variance(stats.Normal("X", 0, s) + stats.Exponential("Y", 2))
    assert repr(from_sympy(spread)) == "variance(add(X, Y))"
    assert list(map(repr, conditions_of(spread))) == [
        "distributed(X, distribution[normal](0, power(s, 2)))",
        "distributed(Y, distribution[exponential](2))",
        "relation[>](s, 0)",
        "property[independent](X, Y)",
    ]


def test_matrix_products_keep_their_order():
    a, b = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2)
    assert repr(from_sympy(b.T * a.I)) == "multiply(transpose(B), power(A, negate(1)))"
    assert repr(from_sympy(a[0, 1])) == "indexed(A, 1, 2)"


def test_an_embedded_formula_is_not_simplified():
    quotient = divide(symbol("x"), symbol("x"))
    assert from_sympy(embed(quotient)) == quotient


def test_what_sympy_would_get_wrong_stays_unevaluated():
    almost_three = subtract(divide(call("log", number(8)), call("log", number(2))), power(number(10), number(-200)))
    assert isinstance(to_sympy(call("floor", almost_three)), sp.floor)
    assert isinstance(to_sympy(relation(number(1), "=", number(1))), sp.Eq)
    assert to_sympy(call("gcd", symbol("m"), symbol("n"))) != 1
    assert to_sympy(Formula(Head.NUMBER, name="0.1")) == sp.Rational(1, 10)


@pytest.mark.parametrize("bad", ["x + 1", sp.besselj(0, x), sp.nan, None])
def test_the_rest_is_refused(bad):
    with pytest.raises(DerivationsError):
        from_sympy(bad)
