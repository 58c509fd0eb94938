import pytest

from derivations.formula.tree import Head
from derivations.reading import read_claim, read_formula
from derivations.reading.context import Ambiguity, Choice, Context
from derivations.reading.meaning import interpret
from derivations.reading.syntax import parse
from derivations.reading.tokens import tokenize


@pytest.mark.parametrize(
    ("latex", "tree"),
    [
        ("F(D)", "apply(F, D)"),
        ("a(b+c)", "multiply(a, add(b, c))"),
        ("n(n+1)", "multiply(n, add(n, 1))"),
        ("h(x+1) - h(x)", "add(apply(h, add(x, 1)), negate(apply(h, x)))"),
        (r"\sin^2 2t \cos t", "multiply(power(sin(multiply(2, t)), 2), cos(t))"),
        (r"\sin^{-1} x", "asin(x)"),
        (r"x_n + \sigma_b + v_{in}", r"add(indexed(x, n), \sigma_{b}, v_{\mathrm{in}})"),
        ("x_{t+1} x_t", "multiply(indexed(x, add(t, 1)), indexed(x, t))"),
        ("(Cu)_j^2", "power(indexed(multiply(C, u), j), 2)"),
        (r"\sum_i^n x_i + b", "add(sum(indexed(x, i), i, unstated, n), b)"),
        (r"\sum_{\substack{j=1 \\ j \ne k}}^n j", "sum(cases(j, relation[!=](j, k), 0, and), j, 1, n)"),
        (r"\int_{u<v} u \, du \, dv", "region_integral(u, relation[<](u, v), u, v)"),
        (r"\frac{\partial^2 f}{\partial x \partial y}", "derivative[partial](derivative[partial](f, y, 1), x, 1)"),
        (r"(5 + d) d", "multiply(add(5, d), d)"),
        (r"E[X \mid Y = y]", "expectation(X, relation[=](Y, y))"),
        (r"X \sim \chi^2_k", "distributed(X, distribution[chi_square](k))"),
        (r"A \succ 0", "property[positive definite](A)"),
        (r"X \text{ and } Y \text{ are independent}", "property[independent](X, Y)"),
        (r"i = 1, \dots, n", "member(i, finite_set(1, dots, n))"),
        (r"1 - x + \frac{x^2}{2} + \cdots", "add(1, negate(x), divide(power(x, 2), 2), dots)"),
        (r"1 + \dots + n^2", "add(1, dots, power(n, 2))"),
    ],
)
def test_the_likeliest_reading(latex, tree):
    assert repr(read_formula(latex)) == tree


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"\int_0^1 dx \, x^2", r"\int_0^1 x^2 \, \mathrm{d}x"),
        (r"\int \frac{x\,dx}{1+x}", r"\int \frac{x}{1+x} dx"),
        (r"\int x + 1 \, dx", r"\int (x + 1) dx"),
        (r"\frac{d}{dx} \int_0^x t \, dt", r"\frac{d}{dx} \left( \int_0^x t \, dt \right)"),
        ("dy/dx", r"\frac{dy}{dx}"),
        (r"x^2 + x \Big|_0^1", r"[x^2 + x]_{x=0}^{1}"),
        (r"\prod_i a_i \prod_i b_i", r"(\prod_i a_i) (\prod_i b_i)"),
        (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=i+1}^n a_{i,j}"),
        (r"1 + x + x^2 + \cdots + x^n", r"\sum_{k=0}^n x^k"),
        (r"s(s+1) \cdots (s+n)", r"\prod_{k=0}^n (s+k)"),
        (r"x_1 + \dots + x_N", r"\sum_{k=1}^N x_k"),
        ("(AB)^T - B^T", r"(AB)^\top - B^\top"),
        (r"\overline{zw} - \bar{w}", r"\overline{(zw)} - \overline{(w)}"),
        ("E[X] - E(X)", r"\mathbb{E}[X] - \mathbb{E}[X]"),
        (r"x, y > 0", "x > 0, y > 0"),
        (r"0 < p, q < 1", "0 < p, p < 1, 0 < q, q < 1"),
        (r"x \in \mathbb{R}_+", r"x \in \mathbb{R}, x > 0"),
        (r"{}_n C_k", r"\binom nk"),
    ],
)
def test_notations_that_mean_the_same(typed, plain):
    assert read_formula(typed) == read_formula(plain)


@pytest.mark.parametrize(
    "latex",
    [
        r"A \cup B",
        r"f \circ g",
        "f * g",
        r"u \, dv",
        r"5 \, \mathrm{kg}",
        r"\mathcal{L}\{f\}",
        r"\arg\max_x f(x)",
        r"\sum_{i \ne j} a_i a_j",
        r"\sum_{x \in A} x - \sum_{x \in B} x",
        r"\mathbb{E}_p[X] - \mathbb{E}_q[X]",
        r"p(x \mid y)",
        "f(a + 0)",
        "(a + 1)_k",
    ],
)
def test_notation_without_a_value_is_opaque(latex):
    assert read_formula(latex).has(Head.OPAQUE)


@pytest.mark.parametrize(
    ("latex", "ambiguity", "subject", "other"),
    [
        ("a(b+c)", Ambiguity.CALL, "a", "apply(a, add(b, c))"),
        ("h^l", Ambiguity.SUPERSCRIPT, "l", r"indexed(h^{\cdot}, l)"),
        ("A^T", Ambiguity.SUPERSCRIPT, "T", "power(A, T)"),
        ("f^{-1}(x)", Ambiguity.INVERSE, "f", "power(apply(f, x), negate(1))"),
        ("2j", Ambiguity.CONSTANT, "j", "multiply(2, i)"),
        (r"\psi(x)", Ambiguity.KNOWN_FUNCTION, r"\psi", r"apply(\psi, x)"),
        (r"\Delta x", Ambiguity.DIFFERENTIAL, r"\Delta", r"multiply(\Delta, x)"),
        (r"\log x", Ambiguity.LOG_BASE, "2", "log_base(x, 2)"),
        ("a/2b", Ambiguity.SLASH, "", "multiply(divide(a, 2), b)"),
        (r"\ln 2 \pi", Ambiguity.ARGUMENT, "factor", "multiply(log(2), pi)"),
        (r"\sum_k k + b", Ambiguity.SUM_SCOPE, "sum", "sum(add(k, b), k, unstated, unstated)"),
        (r"3\frac12", Ambiguity.MIXED_NUMBER, "", "multiply(3, divide(1, 2))"),
        ("1,500", Ambiguity.COMMA, "", "1.500"),
        ("x'", Ambiguity.PRIME, "x", "x'"),
        (r"w \bar{w}", Ambiguity.BAR, "w", "multiply(w, conjugate(w))"),
    ],
)
def test_an_ambiguity_is_offered_and_can_be_flipped(latex, ambiguity, subject, other):
    syntaxes, choice = [parse(tokenize(latex))], Choice(ambiguity, subject)
    first = interpret(syntaxes)
    second = interpret(syntaxes, Context(flipped=frozenset({choice})))
    assert repr(first.formulas[0]) != repr(second.formulas[0]) == other
    assert first.choices[choice] != second.choices[choice]


@pytest.mark.parametrize("latex", [r"x^2 + 2xy", r"\sin 2x + \ln x", r"e^{i \pi x}", r"\int_0^1 x \, dx"])
def test_plain_notation_offers_no_choice(latex):
    assert not interpret([parse(tokenize(latex))]).choices


def test_assumptions_say_what_letters_are():
    assert read_claim("2j = 0", ["j^2 = -1"]) == read_claim("2i = 0")
    assert read_claim("2i = 0", ["i > 0"]).statement.symbols == {"i"}
    assert read_claim("x > 2e", ["x > e"]).statement.symbols == {"x"}
    assert read_claim("a(b+c) = 0", ["a(t) = t^2"]).statement.has(Head.APPLY)
    assert read_claim("A + I = 0", [r"A \in \mathbb{R}^{n \times n}"]).statement.symbols == {"A"}
