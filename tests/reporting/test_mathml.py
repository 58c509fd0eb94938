import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.reporting.latex import for_github, tidy
from derivations.reporting.markdown import display, prose, within_budget
from derivations.reporting.mathml import typeset


def tree(latex):
    return ElementTree.fromstring(f"<p>{typeset(latex, True)}</p>".replace("&nbsp;", " "))


def letters(latex):
    return "".join(tree(latex).itertext())


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        (r"\begin{eqnarray*} a &=& b \\[2pt] &<& c \end{eqnarray*}", r"\begin{aligned} a &= b \\ &< c \end{aligned}"),
        (r"\begin{equation} a = b \label{eq:{1}} \nonumber % why" "\n" r"\end{equation}", "a = b"),
        (r"&=& \sin x \\", r"= \sin x"),
        (r"a \\ b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\text{if $x_{1}$ is}", r"{\text{if } x_{1} \text{ is}}"),
        (r"\begin{matrix} a & b & c \end{matrix}", r"\begin{matrix} a & b & c \end{matrix}"),
        (r"5\% + \color{red} x", r"5\% + x"),
    ],
)
def test_layout_is_rewritten(typed, tidied):
    assert tidy(typed) == tidied


def test_an_alignment_is_a_table_with_no_numbers_of_its_own():
    table = tree(r"\begin{align} a &= b \\ &= c \end{align}").find(".//mtable")
    assert table.get("class") == "aligned"
    assert [["".join(cell.itertext()) for cell in row] for row in table] == [["a", "=b"], ["", "=c"]]


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\mathbf{Wx} \boldsymbol\omega", "𝐖𝐱𝝎"),
        (r"\mathcal L \mathbb R \mathfrak g", "ℒℝ𝔤"),
        (r"\bigl\{ a < b \bigr\rangle", "{a<b⟩"),
        (r"\text{<b>&amp;</b>}", "<b>&amp;</b>"),
    ],
)
def test_letters_are_those_that_a_browser_draws(latex, shown):
    assert letters(latex) == shown


def test_a_line_may_break_before_a_sign_outside_brackets():
    assert ["".join(line.itertext()) for line in tree("-a + (b + c) = -d")] == ["−a", "+(b+c)", "=−d"]


@pytest.mark.parametrize("latex", [r"\left( <i>", "x^", "{" * 5000, "x" * 20_001, r"\def\a{\a\a}\a"], ids=range(5))
def test_what_cannot_be_converted_is_shown_as_source(latex):
    assert (tree(latex)[0].tag, letters(latex)) == ("code", latex)


PIECES = [
    *(r"\text{", r"\href{", r"\style{", r"\class{", r"\unicode{", r"\hspace{", r"\verb|", r"\frac", r"\color{", "$"),
    *("{", "}", "}", "^", "&", r"\\", "<script>", "</math>", '" onclick="', "javascript:", "&#x3c;", "x", "\x1b"),
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_formula_brings_markup_of_its_own(latex):
    for element in list(tree(latex).iter())[1:]:
        assert element.tag == "code" or re.fullmatch("m[a-z]+", element.tag)
        assert not [name for name in element.attrib if name.startswith("on") or name in ("href", "style", "src")]


def test_github_gets_no_macro_that_it_refuses_and_no_bar():
    written = for_github(r"\operatorname{sgn} |x| < \|y\| \phantom{0}")
    assert written == r"\mathop{\mathrm{sgn}}\nolimits \vert x\vert \lt \Vert y\Vert{}"


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("the $n$th a_b", r"the $`n`$ th a\_b"),
        ("non-$x_i$ ($y$)", "non- $`x_i`$ ($`y`$)"),
        ("5$ | <b>", r"5<span>$</span> \| \<b\>"),
        ("1. no list", r"1\. no list"),
        ("- no list", r"\- no list"),
    ],
)
def test_prose_stays_prose_in_markdown(words, written):
    assert prose(words) == written


def test_github_gets_no_needless_brace():
    written = for_github(r"\frac{1}{\pi}x_{i}^{2} \mathbb{E}y \frac{a+b}{n} x^{10} \text{if }")
    assert written == r"\frac 1 \pi x_i^2 \mathbb E y \frac{a+b} n x^{10} \text{if }"


def test_a_page_within_githubs_budget_is_left_alone():
    page = prose("$x$ " * 2000)
    assert within_budget(page) == page


def test_past_the_budget_simple_formulas_become_text_and_displays_are_served_first():
    simple, root = prose(r"$\sigma_{w}^{2} < 2ab$"), prose(r"$\sqrt{2n}$")
    lines = within_budget("\n".join([simple, *[root] * 1000, display(r"\sqrt{2n}")])).splitlines()
    assert lines[0] == r"*σ*<sub>*w*</sub><sup>2</sup> \< 2*ab*"
    assert lines[999:] == [root, r"`\sqrt{2n}`", "```math", r"\sqrt{2n}", "```"]
