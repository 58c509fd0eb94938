import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.formula.latex import to_latex
from derivations.reading import read_formula
from derivations.reading.tokens import Unreadable

PIECES = r"""x y d e i f E P N B n 0 1 2 12 . , ; : + - = < * / | \| ! ' ^ _ { } ( ) [ ] \{ \} & \\ \, \frac \sqrt \sin
\log \max \sum \prod \int \iint \lim \to \in \sim \ne \partial \nabla \cdot \times \dots \infty \left \right \big \bar
\dot \mathbf \mathrm \text \mathbb{R} \Delta \delta \Gamma \top \langle \rangle \over \underbrace \overset \substack
\begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} \text{if} \forall \cup ² α ° ½ \frac{d}{dx} dx _{i=1} (x) {}
^{(2)} ^{-1} _0^1 \text{even} \unit \pm""".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"\frac12 + \tfrac pq", r"\frac{1}{2} + \frac{p}{q}"),
        (r"{a \over b} + {n \choose 2}", r"\frac{a}{b} + \binom{n}{2}"),
        (r"\biggl( a + b \biggl)^2", "(a + b)^2"),
        (r"\left( a \right. \left. + b \right) c", "(a + b) c"),
        ("(α − β)² + x₁", r"(\alpha - \beta)^2 + x_1"),
        (r"x^2_1 + {x_1}^2", "x_1^2 + x_1^2"),
        (r"\bm{x} + {\bf x} + \boldsymbol x + 𝐱", r"\mathbf{x} + \mathbf{x} + \mathbf{x} + \mathbf{x}"),
        (r"\mathbf{\hat{x}_i} + \hat{y_i}", r"\hat{\mathbf{x}}_i + \hat{y}_i"),
        (r"\mathrm{e}^{\mathrm{i} x} \sigma_\mathrm{b}", r"e^{ix} \sigma_{b}"),
        (r"\color{red} \underbrace{a + b}_{=1} \cdot \cancel{c}", r"(a + b) \cdot c"),
        (r"||x| - |y|| + 2|x||y|", r"\left| \left|x\right| - \left|y\right| \right| + 2 \lvert x\rvert \lvert y\rvert"),
        (r"||v||^2", r"\lVert v \rVert^2"),
        (r"12{,}000 + 0{,}25 + 1,500 + 1\,000 + .5", "12000 + 0.25 + 1500 + 1000 + 0.5"),
        ("sin(x) + exp(x)", r"\sin x + \exp x"),
        (r"f^{\prime\prime}(x)", "f''(x)"),
    ],
)
def test_spellings_of_one_formula_agree(typed, plain):
    assert read_formula(typed) == read_formula(plain)


@pytest.mark.parametrize(
    ("latex", "place", "cause"),
    [
        (r"a + \unheard b", r"\unheard", "not a known command"),
        ("a (b + c", "(", "never closed"),
        ("a + b)", ")", "closes nothing"),
        ("a + |b", "|", "no partner"),
        (r"\frac{a}", r"\frac", "lacks an argument"),
        ("a + b -", "-", "nothing follows"),
        (r"(2\;5)", "5", "side by side"),
    ],
)
def test_what_cannot_be_read_has_a_place_and_a_cause(latex, place, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        read_formula(latex)
    assert latex[caught.value.start : caught.value.end] == place


@pytest.mark.parametrize(
    "latex",
    [
        "(" * 5000 + "x" + ")" * 5000,
        "x+" * 10_001 + "x",
        "-" * 5000 + "x",
        r"\sqrt" * 3000 + " x",
        r"\sin " * 3000 + "x",
        "x" + "!" * 5000,
        "1" + "/2" * 5000,
        r"\sum_i " * 2000 + "x",
    ],
    ids=lambda latex: latex[:8],
)
def test_input_past_a_limit_names_it(latex):
    with pytest.raises(Unreadable, match="limit of"):
        read_formula(latex)


@settings(max_examples=20 * settings().max_examples)
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)))
def test_any_text_is_read_or_unreadable(latex):
    with contextlib.suppress(Unreadable):
        assert to_latex(read_formula(latex))


@pytest.mark.parametrize(
    "latex",
    [r"2 (a + b)^2 - \frac{x_i^2}{3} \sin 2t", r"\int_0^1 \frac{dt}{1 + t} + f(x)^2 / 2c", r"\sqrt[3]{n!} - |y|"],
)
def test_the_span_of_a_node_spells_that_node(latex):
    nodes = [node for node in read_formula(latex).walk() if node.span]
    assert len(nodes) > 5
    assert [read_formula(latex[slice(*node.span)]) for node in nodes if node.name != "i"] == [
        node for node in nodes if node.name != "i"
    ]
