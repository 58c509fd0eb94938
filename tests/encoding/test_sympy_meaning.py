"""A SymPy object means to the checker what it means to SymPy, or is refused by name."""

import pytest
import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Function,
    Identity,
    IndexedBase,
    Integral,
    Limit,
    Rational,
    Sum,
    Symbol,
    Trace,
    oo,
    stats,
)
from sympy.physics import quantum, units
from sympy.utilities.lambdify import implemented_function

from derivations import (
    Claim,
    Correction,
    Definition,
    Derivation,
    DerivationsError,
    Equal,
    Expectation,
    Model,
    Verdict,
    check,
    check_all,
    evaluate,
)
from derivations.checking import judge
from derivations.encoding.mixed import claim_from
from derivations.encoding.verifying import Settings, verify

x, t, j, k, N, C, L = sp.symbols("x t j k N C L")
m, n = sp.symbols("m n", integer=True)
size, p = Symbol("q", integer=True, positive=True), Symbol("p", positive=True)
prime, composite = Symbol("r", prime=True), Symbol("c", composite=True)
w, z = Symbol("w", imaginary=True), Symbol("z", complex=True)
f, g, a, b = Function("f"), Function("g", positive=True), IndexedBase("a"), IndexedBase("b", positive=True)
A, B, M = sp.MatrixSymbol("A", size, size), sp.MatrixSymbol("B", size, size), sp.MatrixSymbol("M", 2, 2)
U, V = sp.symbols("U V", commutative=False)
X, flips = stats.Normal("X", 0, 1), stats.BernoulliProcess("F", p)
first, second, whole_k = sp.Dummy("k"), sp.Dummy("k"), Symbol("k", integer=True)
doubled, speed = implemented_function("h", lambda value: 2 * value), f(t).diff(t)


def stated(left, sign, right):
    return sp.Rel(left, right, sign, evaluate=False)


def magnitude(value):
    return Abs(value, evaluate=False)


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table.keys())


def verdict(case):
    statement, *assuming = case if isinstance(case, tuple) else (case,)
    return judge(claim_from(statement, assuming)).verdict


PROVED = {
    "prime": stated(prime, ">=", 2),
    "imaginary": Equal(sp.re(w, evaluate=False), 0),
    "positive function": Equal(magnitude(g(x)), g(x)),
    "positive function, defined": (Equal(Derivative(g(x), x), -g(x)), Definition(g(t), sp.exp(-t))),
    "positive terms": stated(Sum(b[k], (k, 1, size)), ">=", 0),
    "terms beside LaTeX": (r"|b_3| = b_3", stated(b[1], ">=", 0)),
    "prime beside LaTeX": (r"r \ge 2", stated(prime, ">=", 0)),
    "range of an index": stated(sp.Idx("i", size), "<", size),
    "wild": Equal(magnitude(sp.Wild("s", positive=True)), sp.Wild("s", positive=True)),
    "reversed sum": Equal(Sum(k, (k, 5, 1)), -9),
    "reversed product": Equal(sp.Product(k, (k, 5, 1)), Rational(1, 24)),
    "sum to any integer": Equal(Sum(k, (k, 1, n)), n * (n + 1) / 2),
    "sum to a count": Equal(Sum(1, (k, 1, N)), Abs(N)),
    "sum kept forward by LaTeX": (Equal(Sum(1, (k, 1, n)), Abs(n)), "n > 0"),
    "sum reversed by a condition": (Equal(Sum(1, (k, 1, N)), N), N < -1),
    "sum reversed by a definition": (Equal(Sum(k, (k, 1, N)), 3), Definition(N, -3)),
    "sum reversed by an argument": (Equal(f(-3), 3), Definition(f(N), Sum(k, (k, 1, N)))),
    "sum reversed by an outer index": Equal(Sum(1, (j, 3, k), (k, 0, 4)), 0),
    "triangular sums": Equal(Sum(a[j, k], (j, 1, k), (k, 1, size)), Sum(a[j, k], (k, j, size), (j, 1, size))),
    "free index within the range": Equal(Sum(sp.KroneckerDelta(k, j), (k, 1, N)), 1),
    "bound namesakes": Equal(Sum(first * second, (first, 1, 2), (second, 1, 3)), 18),
    "bound and free namesakes": Equal(Sum(k * whole_k, (whole_k, 1, 3)), 6 * k),
    "namesake of a parameter": (Equal(f(p), p), Definition(f(Symbol("p")), Abs(Symbol("p")))),
    "a bound variable has its range": Equal(Integral(p, (p, -1, 1)), 0),
    "limit from the right": Equal(Limit(Abs(x) / x, x, 0), 1),
    "acot": (Equal(sp.acot(x), sp.pi / 2 - sp.atan(x)), x > 0),
    "root of zero": (Equal(x ** Rational(1, 3), 0), Definition(x, 0)),
    "factorial": Equal(sp.factorial(x + 1), (x + 1) * sp.factorial(x)),
    "step": Equal(sp.Heaviside(x) + sp.Heaviside(-x), 1),
    "complex floor": Equal(sp.floor(z + sp.I, evaluate=False), sp.floor(z) + sp.I),
    "trace of the identity": Equal(Trace(Identity(60)), 60),
    "determinant of its multiple": Equal(sp.Determinant(x * Identity(size)), x**size),
    "scalar capital": Equal(Trace(C * A), C * Trace(A)),
    "entry from the end": Equal(M[-1, -1], M[1, 1]),
    "derivative by a function": Equal(Derivative(x * f(x), f(x)), x),
    "Euler and Lagrange": (
        Equal(Derivative(L, speed, t) - Derivative(L, f(t)), speed.diff(t) + sp.sin(f(t))),
        Definition(L, speed**2 / 2 + sp.cos(f(t))),
    ),
    "standard deviation": Equal(sp.sqrt(stats.Variance(stats.Normal("W", 0, x))), x),
    "independent flips": Equal(stats.Expectation(flips[1] * flips[2]), p**2),
}
CONFIRMED = {
    "nine is no prime": stated(prime, "!=", 9),
    "seven is not composite": stated(composite, "!=", 7),
    "positive everywhere": stated(Integral(g(x), (x, 0, 1)), ">", 0),
    "limit of a sequence": Equal(
        Limit(sp.cos(2 * sp.pi * (i := Symbol("i", integer=True)) + 1 / i, evaluate=False), i, oo), 1
    ),
    "complex sign": Equal(sp.sign(1 + sp.I, evaluate=False), (1 + sp.I) / sp.sqrt(2)),
    "Pascal's rule": Equal(sp.binomial(N, k), sp.binomial(N - 1, k) + sp.binomial(N - 1, k - 1)),
    "binomial by factorials": Equal(sp.binomial(N, k), sp.factorial(N) / sp.factorial(k) / sp.factorial(N - k)),
    "adjoint": Equal(sp.Adjoint(A * B), sp.Adjoint(B) * sp.Adjoint(A)),
    "conditional mean": Equal(stats.Expectation(X, X > 0), sp.sqrt(2 / sp.pi)),
    "long float": Equal(sp.pi, sp.pi.evalf(50)),
}
REFUTED = {
    "seven is prime": stated(prime, "!=", 7),
    "nine is composite": stated(composite, "!=", 9),
    "imaginary square": Equal(w**2, Abs(w) ** 2),
    "small positive function": g(x) > 1,
    "complex terms": Equal(sp.im(IndexedBase("u", complex=True)[n]), 0),
    "end of a range": stated(sp.Idx("i", 3), "<=", 1),
    "reversed sum": Equal(Sum(k, (k, 5, 1)), 0),
    "sum to any integer": Equal(Sum(1, (k, 1, n)), sp.Max(n, 0)),
    "limit of a function": Equal(Limit(sp.sin(sp.pi * N), N, oo), 0),
    "acot": sp.acot(x) > 0,
    "factorial": stated(sp.factorial(p), ">=", 1),
    "delta of real numbers": Equal(sp.KroneckerDelta(x, Rational(1, 2)), 0),
    "binomial of a real number": stated(sp.binomial(p, 2), ">=", 0),
    "double factorial": stated(sp.factorial2(n), ">", 0),
    "negative binomial": Equal(sp.binomial(n, m), sp.binomial(n, n - m)),
    "principal root": (Equal((-8) ** (1 / N), -2), Definition(N, 3)),
    "step": Equal(sp.Heaviside(x, 1) + sp.Heaviside(-x, 1), 1),
    "adjoint": Equal(sp.Adjoint(A), A.T),
    "long float": Equal(sp.pi, sp.pi.evalf(50) + sp.Float("1e-40", 50)),
    "name of the identity": Equal(sp.MatrixSymbol("I", 2, 2) * M, M),
    "name of a constant": Equal(x + C, x + 1 + C),
    "name of a term": Equal(Symbol("a_1"), a[1]),
    "name of a mean": Equal(Symbol("abar") * size, Sum(a[k], (k, 1, size))),
    "name of a derivative": (Equal(Symbol("u_x"), t), Definition(Symbol("u"), x * t)),
    "name of Dirac's delta": Equal(Integral(Function("delta")(t) * sp.cos(t), (t, -1, 1)), 1),
    "name of the sine": Equal(Function("sin")(x), sp.sin(x)),
}


@cases(PROVED)
def test_proved(case):
    assert verdict(case) is Verdict.PROVED


@cases(CONFIRMED)
def test_confirmed(case):
    assert verdict(case).confirms


@cases(REFUTED)
def test_refuted(case):
    assert verdict(case) is Verdict.REFUTED


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (U * V, r"Symbol\('U', commutative=False\): commutative=False .* use a MatrixSymbol"),
        (IndexedBase("u", irrational=True)[1], r"IndexedBase\('u', irrational=True\)"),
        (Function("h", nonzero=True)(x), r"Function\('h', nonzero=True\): nonzero=True"),
        (Symbol("s", postive=True), "postive=True"),
        (sp.Wild("s", exclude=[x]), "pattern"),
        (doubled(x), "h is an implemented_function.*Definition"),
        (type("gamma", (Function,), {})(x), "gamma is a subclass of Function"),
        (type("h", (f,), {})(x), "code of its own"),
        (p + Symbol("p"), r"Symbol\('p', positive=True\) .*written alike"),
        (first + second, r"Dummy\('k'\) .*written alike"),
        (f(x) + Symbol("f"), r"Symbol\('f'\) and Function\('f'\)"),
        (X + stats.Normal("X", 1, 1), "random variable X .*written alike"),
        (stats.Normal("W", X, 1), "depends on a random variable"),
        (stats.given(X, X > 0), "distribution of X"),
        (stats.WienerProcess("W")(1), "may depend on each other"),
        (Sum(k, (k, Rational(1, 2), 3)), "not an integer"),
        (Sum(2**k, (k, 0, -oo)), "reversed"),
        (Integral(x, (x, 0, sp.I)), "not real"),
        (Limit(1 / x, x, sp.I * oo), "oo or -oo"),
        (sp.Subs(f(x) + 1, f(x), 2), "not a Symbol"),
        (sp.polygamma(-2, x), "order"),
        (magnitude(M), "Abs of a matrix"),
        (units.km, "Quantity"),
        (quantum.Operator("H"), "Operator"),
        (sp.Float(1e22 / 3), "rounded float"),
        (sp.Float(10.0) ** 10**9, "4,000 digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_by_name(expression, message):
    with pytest.raises(DerivationsError, match=message):
        claim_from(Equal(expression, 1), [])


def test_a_statement_and_its_premises_must_agree():
    with pytest.raises(DerivationsError, match="written alike"):
        claim_from(Equal(p, 1), [Symbol("p") < 3])
    with pytest.raises(DerivationsError, match="shapes"):
        claim_from(Equal(Identity(2), Identity(3)), [])


def test_each_way_in_agrees():
    backwards = Sum(k, (k, 5, 1))
    assert [result.verdict for result in check_all([Equal(backwards, -9), Equal(backwards, 0)], jobs=1)] == [
        Verdict.PROVED,
        Verdict.REFUTED,
    ]
    with pytest.raises(DerivationsError, match="commutative=False"):
        check(Equal(U * V, V * U))
    with pytest.raises(DerivationsError, match="implemented_function"):
        check(Equal(C, 2 * x), [Definition(C, doubled(x))])
    with pytest.raises(DerivationsError, match="implemented_function"):
        check("x = 1", [doubled(x) > 1])


def test_a_refusal_costs_a_derivation_only_the_claims_that_it_touches():
    derivation = Derivation(
        "Mixed",
        Model(Equal(U * V, doubled(x))),
        Definition(C, doubled(x)),
        Definition(a[k], doubled(k)),
        Claim(Equal(x + x, 2 * x)),
        Claim(Equal(U * V, V * U)),
        Claim(Equal(doubled(x), 2 * x)),
        Claim(Equal(C, 2 * x)),
        Claim(Equal(a[1], 2)),
        Claim(t > 0, assuming=[doubled(t) > 0]),
        Claim(Equal(x + x, x), correction=Correction(Equal(x + x, doubled(x)))),
    )
    *listed, plain, commuting, direct, defined, term, assumed, wrong = (
        verify(entry, derivation, "entry", Settings(digits=None)).step for entry in derivation.entries
    )
    assert [step.verdict for step in (*listed, plain, wrong)] == [*["stated"] * 3, "proved", "refuted"]
    assert (commuting.verdict, "commutative=False" in commuting.reason) == ("undecided", True)
    for step in (direct, defined, term, assumed, wrong.correction):
        assert (step.verdict, "implemented_function" in step.reason) == ("undecided", True)


def test_evaluate_has_sympys_values():
    assert evaluate(Sum(k, (k, 5, N)), {N: 1}) == -9
    assert evaluate(x ** Rational(1, 3), {x: 0}) == 0
    assert evaluate(sp.acot(x), {x: -1}) == pytest.approx(float(-sp.pi / 4))
    assert evaluate(Symbol("a_1") + a[1], {Symbol("a_1"): 5}, [Definition(a[k], k)]) == 6
    with pytest.raises(DerivationsError, match="implemented_function"):
        evaluate(doubled(x), {x: 1})
    with pytest.raises(DerivationsError, match="finite real number"):
        evaluate(x, {x: oo})


@pytest.mark.parametrize(
    ("formula", "point"),
    [
        (f(x), {x: 2}),
        (a[1], {}),
        (Derivative(C, x), {x: 2, C: 1}),
        (Expectation(X**2), {}),
        (Expectation(x**2), {x: 1}),
    ],
)
def test_evaluate_makes_up_no_value(formula, point):
    with pytest.raises(DerivationsError, match="no value is given for"):
        evaluate(formula, point)


def test_a_point_names_only_symbols():
    with pytest.raises(DerivationsError, match="use a Definition"):
        evaluate(a[1], {a[1]: 10})


@pytest.mark.parametrize(
    ("statement", "assuming"),
    [
        (Equal(sp.KroneckerDelta(n, 0), 0), []),
        (Equal(sp.KroneckerDelta(n, -1), 0), []),
        (Equal(sp.KroneckerDelta(n**2, m**2), sp.KroneckerDelta(n, m)), []),
        (Equal(a[n], a[Abs(n)]), []),
        (Equal(Sum(sp.KroneckerDelta(k, n), (k, 1, 3)), 1), [n >= 0, n <= 9]),
        (Equal(Sum(sp.KroneckerDelta(k, sp.Idx("j", (0, 9))), (k, 1, 3)), 1), []),
    ],
)
def test_an_index_has_the_range_that_it_was_given(statement, assuming):
    assert check(statement, assuming).verdict is Verdict.REFUTED


def test_a_moment_of_plain_symbols_is_not_taken_for_that_of_random_ones():
    with pytest.raises(DerivationsError, match="its symbols are constants"):
        check(Equal(stats.Variance(x), 0))
