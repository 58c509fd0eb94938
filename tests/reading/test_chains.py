import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.reading.formats import read_mathematics
from derivations.reading.stream import spell


def bare(text):
    return re.sub(r"\s|\\q?quad|\\[,;]", "", text)


def outline(latex):
    """Chains parted by ¦, and sides by their relation in «»."""
    chains = []
    for chain in read_mathematics(latex).chains:
        signs = [f"«{link.relation}»" for link in chain.links]
        chains.append("".join(spell(side.tokens) + sign for side, sign in zip(chain.sides, [*signs, ""], strict=True)))
    return bare("¦".join(chains)).replace("«=»", "=")


def within(name, rows):
    return rf"\begin{{{name}}} {rows} \end{{{name.partition('}')[0]}}}"


ROWS = [
    ("align", r"a &= b \\ &= c", "a=b=c"),
    ("align*", r"a &= b \\[2pt] c &= d \\", "a=b ¦ c=d"),
    ("align", r"a &= b \\ [x] &= d", "a=b ¦ [x]=d"),
    ("eqnarray", r"a &=& b \nonumber \\ & & + c \\ &=& d", "a=b+c=d"),
    ("eqnarray", r"&& a \\ &=& b \\ &\sim& c", r"a=b«\sim»c"),
    ("eqnarray", r"\lefteqn{a + b} \\ &=& c", "a+b=c"),
    ("eqnarray", r"w &=& \sim N", r"w«\sim»N"),
    ("align", r"a &= b + \\ &\quad + c", "a=b+c"),
    ("align", r"a &= b - \\ &- c", "a=b-c"),
    ("align", r"a &= b + \\ &- c", "a=b+-c"),
    ("align", r"a &= b \times \\ &\quad \times c", r"a=b\times c"),
    ("align", r"a &= b \cdot \\ & \times c", r"a=b\cdot c"),
    ("align", r"a &= (b + c) \\ &\quad (d + e) \\ &= f", "a=(b+c)(d+e)=f"),
    ("align", r"a &= b = \\ &= c", "a=b=c"),
    ("align", r"a ={}& b \\ {}={}& c \\ & {}+ d", "a=b=c+d"),
    ("align", r"a &= b \\ &- c = d", "a=b-c=d"),
    ("align", r"a &= b \\ &\phantom{=} + c", "a=b+c"),
    ("align", r"x + y &= 1 \\ -x + y &= 2", "x+y=1 ¦ -x+y=2"),
    ("align", r"& x + y = 1 \\ & -x + y = 2", "x+y=1 ¦ -x+y=2"),
    ("align", r"a + b \\ - c &= d", "a+b-c=d"),
    ("align", r"a &= b \\ c \\ &= d", "a=b ¦ c=d"),
    ("align", r"a &= b \\ &\vdots \\ &= c", "a=b=c"),
    ("align", r"a &= b, \\ &= c.", "a=b=c"),
    ("align", r"a &= b^- \\ c &= d", "a=b^- ¦ c=d"),
    ("align", r"a &= \left( b + \right. \\ &\left. + c \right) d", r"a=\left(b+c\right)d"),
    ("align", r"a &= \bigl( b \\ &\quad + c \bigr)", r"a=\bigl(b+c\bigr)"),
    ("align", r"a &= (b \\ &= c) \\ &= d", "a=(b=c)=d"),
    ("align", r"a &= b & c &= d \\ &= e & &= f", "a=b=e ¦ c=d=f"),
    ("align", r"a &= b & c &= d \\ & & &= f \\ &= e", "a=b=e ¦ c=d=f"),
    ("align", r"a &= b & -c &= d \\ &+ e & &+ f", "a=b+e ¦ -c=d+f"),
    ("align", r"a &= b & c &= d \\ p &= q & &= f", "a=b ¦ c=d=f ¦ p=q"),
    ("align", r"a &= b && \text{since } x = 1 \\ &= c && \text{(by parts)}", "a=b=c ¦ x=1"),
    ("align", r"a &= b && x = 1 \\ &= c", "a=b=c ¦ x=1"),
    ("align", r"a &= b && \text{linearity} \\ &= c & \text{Fubini}", "a=b=c"),
    ("align", r"a &= b && | \cdot 2 \\ c &= d \quad |x|", "a=b ¦ c=d|x|"),
    ("align", r"a &= b \quad | -3 \\ c &= d \qquad /2", "a=b ¦ c=d"),
    ("align", r"a &= b \quad (x > 0) \\ &= c", "a=b=c ¦ x«>»0"),
    ("align", r"a &= b \Rightarrow c = d \\ &= e", "a=b ¦ c=d=e"),
    ("align", r"a = 1, \quad b &= 2 \\ &= c", "a=1 ¦ b=2=c"),
    ("align", r"H_0: &\; a = 0 \\ H_1: &\; a > 0", "H_0 ¦ a=0 ¦ H_1 ¦ a«>»0"),
    ("alignat}{2", r"a &= b &&= c \\ d &= e &&+ f", "a=b=c ¦ d=e+f"),
    ("array}{rcrcl", r"2x &+& y &=& 1 \\ -x &-& y &=& 2", "2x+y=1 ¦ -x-y=2"),
    ("array}{ll", r"a = 1 & b = 2 \\ c = 3 & 7", "a=1 ¦ b=2 ¦ c=3"),
    ("array}{rcl", r"a &=& b \\ && (c + d) \\ &=& e", "a=b(c+d)=e"),
    ("gather", r"a = b \\ c = d \\ = e", "a=b ¦ c=d=e"),
    ("gather", r"x + y = 1 \\ -x + y = 2", "x+y=1 ¦ -x+y=2"),
    ("multline", r"a = b \\ - c \\ (d) = e", "a=b-c(d)=e"),
    ("cases", r"x + y = 1 \\ x - y = 2", "x+y=1 ¦ x-y=2"),
]
LINES = [
    (r"a = 1, b = 2; c = 3", "a=1 ¦ b=2 ¦ c=3"),
    (r"a = 1 \qquad -b = 2", "a=1 ¦ -b=2"),
    (r"a = 1 \ \ \ b = 2", "a=1 ¦ b=2"),
    (r"a = b \; c = d", "a=bc=d"),
    (r"a = 1 \text{ and } b = 2", "a=1 ¦ b=2"),
    (r"a = 1 \text{かつ} b = 2", "a=1 ¦ b=2"),
    (r"a = 1 かつ b = 2", "a=1 ¦ b=2"),
    (r"a = 1 \quad and \quad b = 2", "a=1 ¦ b=2"),
    (r"a = 1 \quad \wedge \quad b = 2", "a=1 ¦ b=2"),
    (r"w = a \wedge b = -b \wedge a", r"w=a\wedge b=-b\wedge a"),
    (r"a \quad = \quad b \quad + c", "a=b+c"),
    (r"I = \int f \quad dx", r"I=\int f dx"),
    (r"B, C \in S", r"B,C«\in»S"),
    (r"x, y > 0", "x,y«>»0"),
    (r"i = 1, \dots, n", r"i=1,\dots,n"),
    (r"i = 1, \dots, n, j = 1, 2, k = 3", r"i=1,\dots,n ¦ j=1,2 ¦ k=3"),
    (r"x > 0, a, b \in S", r"x«>»0 ¦ a,b«\in»S"),
    (r"m = 1,500 = 15 \cdot 100", r"m=1,500=15\cdot100"),
    (r"a = 1, \quad \dots, \quad z = 26", "a=1 ¦ z=26"),
    (r"I = \int x \quad dx = 1", r"I=\int x dx=1"),
    (r"a = 2 \text{Si}(x) + \log \text{OR}", r"a=2\text{Si}(x)+\log\text{OR}"),
    (r"2 \text{ times } 3 = 6", r"2\text{times}3=6"),
    (r"a = 2 \text{(cost)} + 3", r"a=2\text{(cost)}+3"),
    (r"\text{(left side)} = a \quad (> 0)", r"\text{(leftside)}=a«>»0"),
    (r"\frac{1 \pm 3}{2} = 2 \text{ or } -1", r"\frac{1\pm3}{2}=2,\text{or}-1"),
    (r"a = b . \postdisplaypenalty=100", "a=b"),
    (r"a = b \kern-2pt c \hskip 1.5em d = e", "a=bc ¦ d=e"),
    (r"a = b \quad \eqref{x}", "a=b"),
    (r"a : b = 1 : 2", "a:b=1:2"),
    (r"x = 0.5.", "x=0.5"),
    (r"x = 1 + 2 + ...", "x=1+2+..."),
    (r"x = 2 \; . \qquad \blacksquare", "x=2"),
    (r"x = 2 \text{.}", "x=2"),
    (r"x = 2 \qquad (3.1)", "x=2"),
    (r"x = 2 \qquad \cdots (1)", "x=2"),
    (r"(1) \quad x = 2", "x=2"),
    (r"x = 2 \, (3)", "x=2(3)"),
    (r"x = 5 \text{ kg} = y", r"x=5\text{kg}=y"),
    (r"\text{Var}(X) = \text{rate in} - x_\text{if}", r"\text{Var}(X)=\text{ratein}-x_\text{if}"),
    (r"f(x) = 0 \quad \forall x \in S", r"f(x)=0 ¦ x«\in»S"),
    (r"f(x) = 0 \quad \text{if $x > 0$}", "f(x)=0 ¦ x«>»0"),
    (r"P(X = 1) = \sum_{i=1}^n \{ x < y \}", r"P(X=1)=\sum_{i=1}^n\{x<y\}"),
    (r"\left. f \right|_{x=0} = \left[ a = b \right]", r"\left.f\right|_{x=0}=\left[a=b\right]"),
    (r"x \in [0, 1), y \in (0, 1]", r"x«\in»[0,1) ¦ y«\in»(0,1]"),
    (r"x \in ]0, 1[, y \in [0, 1[, z = 2", r"x«\in»]0,1[ ¦ y«\in»[0,1[ ¦ z=2"),
    (r"f(x = (a) = b", "f(x=(a)=b"),
    (r"<x> = 2<y>^2 + <a, b>", r"\langle x\rangle=2\langle y\rangle^2+\langle a,b\rangle"),
    (r"<x>=0", r"\langle x\rangle=0"),
    (r"\left< x \right> = 0", r"\left<x\right>=0"),
    (r"x < 0, y > 0", "x«<»0 ¦ y«>»0"),
    (r"x<0, y>=0", "x«<»0 ¦ y«>=»0"),
    (r"0 < x ≤ 1 ≠ y ≈ z", "0«<»x«<=»1«!=»y«approx»z"),
    (r"a := b =: c \coloneqq d \overset{\text{def}}{=} e", "a«:=»b«=:»c«:=»d«:=»e"),
    (r"a \stackrel{?}{=} b \overset{!}= c \not= d != e", "a«?=»b«?=»c«!=»d«!=»e"),
    (r"n!=n(n-1)!", "n!=n(n-1)!"),
    (r"a =_{\text{def}} b \mathrel{\overset{d}{=}} c", r"a«:=»b«\overset{d}{=}»c"),
    (r"x^2 = 4 \rightarrow x = 2", "x^2=4 ¦ x=2"),
    (r"a_n = 1/n \to 0", r"a_n=1/n«\to»0"),
    (r"\boxed{a = b}", "a=b"),
    (r"{\displaystyle a = b}", "a=b"),
    (r"a = \underbrace{b}_{=1} \color{red} c", r"a=\underbrace{b}_{=1}c"),
    (r"f = \begin{cases} 1 & x = 0 \\ 0 \end{cases}", r"f=\begin{cases}1&x=0\\0\end{cases}"),
    (r"a = \begin{aligned}[t] & b \\ & + c \end{aligned}", "a=b+c"),
    (r"\left\{ \begin{aligned} a &= 1 \\ b &= 2 \end{aligned} \right.", "a=1 ¦ b=2"),
    (r"$$a = b$$", "a=b"),
    (r"\[ a = 25% \]", r"a=25\%"),
    ("a = b % = c", "a=b"),
    ("a\u3000＝\u200bb。", "a=b"),
]


@pytest.mark.parametrize(("environment", "rows", "expected"), ROWS)
def test_rows_join_into_chains(environment, rows, expected):
    assert outline(within(environment, rows)) == bare(expected)


@pytest.mark.parametrize(("latex", "expected"), LINES)
def test_a_line_is_cut_into_chains(latex, expected):
    assert outline(latex) == bare(expected)


def test_labels_citations_and_remarks():
    rows = r"a &\overset{\eqref{one}}{=} b \label{two} \\ \intertext{and by $x > 0$,} &= c && \text{by (3)} \tag{4}"
    (chain,) = read_mathematics(within("align", rows)).chains
    assert chain.labels == ("two", "4")
    assert [link.citations for link in chain.links] == [("one",), ("3",)]
    assert [link.remark for link in chain.links] == ["", "and by $x > 0$, by (3)"]


def test_conditions_are_chains_with_words():
    first, second, *conditions = read_mathematics(r"a = b, \; c = d \quad (x > 0, \; y < 1)").chains
    assert [chain.words for chain in conditions] == ["for", "for"]
    assert first.links[0].remark == second.links[0].remark == "for $x > 0$ for $y < 1$"


def test_connectives_lead_to_the_next_chain():
    rows = r"& a = b \iff \\ & c = d \\ \therefore\quad & e = f"
    chains = read_mathematics(within("aligned", rows)).chains
    assert [(chain.connective, chain.row) for chain in chains] == [("", 0), ("iff", 1), ("implies", 2)]


@pytest.mark.parametrize(
    "modulus",
    [r"\pmod{11}", r"\mod 11", r"\ (\text{mod } 11)", r"\;(\bmod 11)", r"(\mathrm{mod}\ 11)", r"\text{ (mod 11)}"],
)
def test_modulus(modulus):
    (chain,) = read_mathematics(f"56 = 1 {modulus}.").chains
    assert [spell(side.tokens) for side in (*chain.sides, chain.modulus)] == ["56", "1", "11"]


def test_continuations_and_systems_are_marked():
    assert read_mathematics("= a").chains[0].continues
    assert [chain.system for chain in read_mathematics(within("cases", r"a = 1 \\ b = 2")).chains] == [True, True]


def test_sides_point_at_the_source_as_typed():
    latex = r"\[ \abs{x}^2 \;=\; \mathclap{y} + \dv{f}{x} \, . \]"
    (chain,) = read_mathematics(latex).chains
    assert [latex[side.start : side.end] for side in chain.sides] == [r"\abs{x}^2", r"\mathclap{y} + \dv{f}{x}"]


PIECES = r"""a 1 = < > , . : ! + - & \\ ( ) [ ] { } ^ _ $ \left \right \right. \left. \quad \text \text{if} \overset
    \not \to \iff \mod \pmod \label \tag \boxed \begin{align} \end{align} \begin{cases} \end{cases} \intertext \dots
    \begin{array} \end{array} \def \a # \let \newcommand \dv \eqref \; \limits \wedge \mathrm \hspace \xrightarrow"""


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=25))
def test_any_formula_gives_well_formed_chains(pieces):
    latex = "".join(pieces)
    for chain in read_mathematics(latex).chains:
        assert len(chain.sides) == len(chain.links) + 1
        assert all(0 <= side.start <= side.end <= len(latex) for side in chain.sides)
