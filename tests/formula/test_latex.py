import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, call, constant, divide, negate, number, power, symbol
from derivations.reading import read_formula
from derivations.reading.context import Context

NAMES = ["x", "y", "a", r"\alpha", r"\sigma_{b}", r"\hat{y}"]
CONTEXT = Context(functions=frozenset("f"), variables=frozenset(NAMES))
LEAVES = st.one_of(
    st.sampled_from(NAMES).map(symbol),
    st.integers(1, 12).map(number),  # with a zero, f(a + 0) is a limit from the right
    st.sampled_from(["pi", "e", "i"]).map(constant),
    st.just(Formula(Head.INDEXED, (symbol("c"), symbol("k")))),
)
FUNCTIONS = st.sampled_from(["sin", "log", "exp", "sqrt", "abs", "floor", "factorial", "atan", "gamma", "erf"])


def compound(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    x, k = symbol("x"), symbol("k")
    return st.one_of(
        several.map(lambda args: Formula(Head.ADD, args)),
        st.builds(Formula, st.just(Head.MULTIPLY), several, st.sampled_from(["", "dot"])),
        parts.map(negate),
        st.builds(divide, parts, parts),
        st.builds(power, parts, parts),
        st.builds(call, FUNCTIONS, parts),
        parts.map(lambda part: Formula(Head.APPLY, (symbol("f"), part))),
        parts.map(lambda part: Formula(Head.DERIVATIVE, (part, x, number(2)), "partial")),
        parts.map(lambda part: Formula(Head.LIMIT, (part, x, number(0)), "+")),
        parts.map(lambda part: Formula(Head.ANTIDERIVATIVE, (part, x))),
        st.builds(lambda body, top: Formula(Head.INTEGRAL, (body, x, number(0), top)), parts, parts),
        st.builds(lambda body, top: Formula(Head.BRACKET, (body, x, number(0), top)), parts, parts),
        parts.map(lambda part: Formula(Head.SUM, (part, k, number(1), symbol("n")))),
        parts.map(lambda part: Formula(Head.PRODUCT, (part, k, number(1), symbol("n")))),
    )


@settings(max_examples=10 * settings().max_examples)
@given(st.recursive(LEAVES, compound, max_leaves=8))
def test_a_printed_formula_reads_back(formula):
    assert read_formula(to_latex(formula), CONTEXT) == formula


EVERY_HEAD = [
    r"a \pm b + c_k^2 \pi - \frac{1}{2} + x + \dots + O(x^3)",
    r"f'(x) + G^{-1}(q) + \dot{u}_i + f^{(n)}(x) + x_j^{(i)}",
    r"\left. \frac{df}{dx} \right|_{x=0} + [x^2]_0^1 + \int x\,dx + \int_0^1 x\,dx + \int_{|u|<v} u\,du\,dv",
    r"\sum_i^n x_i + \prod_{k=1}^n k + \lim_{x \to 0^-} x",
    r"\begin{cases} x & x > 0 \text{ or } x < -1 \\ 0 & \text{otherwise} \end{cases}",
    r"\det \begin{pmatrix} a & b \\ c & 1 \end{pmatrix} + \|A^\top v\|_1 + \langle v, w \rangle + \log_2 x",
    r"E[X \mid Y] + \operatorname{Var}(X) + \operatorname{Cov}(X, Y) + \Pr(X < 1) + \mathcal{N}(x; 0, 1)",
    r"X \sim \mathrm{Gam}(a, b), A \in \mathbb{R}^{m \times n}, x \in (0, 1], k = 1, \dots, n",
    r"X, Y \text{ independent}",
    r"(A \cup B) + dx + p(x \mid y) + \max_x g(x)",
]


@pytest.mark.parametrize("latex", EVERY_HEAD)
def test_every_kind_of_node_reads_back(latex):
    formula = read_formula(latex)
    assert read_formula(to_latex(formula)) == formula


def test_the_examples_hold_every_head():
    assert {node.head for latex in EVERY_HEAD for node in read_formula(latex).walk()} == set(Head)


def test_common_formulas_print_as_people_write_them():
    assert to_latex(read_formula(r"2\sin^{-1}\sqrt{cD} - \cos^2 t")) == r"2 \arcsin(\sqrt{c D}) - \cos^{2}(t)"


@pytest.mark.parametrize("latex", [r"(\lim_{x \to 0} \sin x) + x", r"1 - (2 \lim_{x \to 0} \sin x) - x^2"])
def test_a_limit_is_not_printed_so_that_it_takes_in_a_later_term(latex):
    formula = read_formula(latex)
    assert read_formula(to_latex(formula)) == formula
