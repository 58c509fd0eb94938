import pytest

from derivations.reading.formats import read_mathematics


def expanded(latex):
    return read_mathematics(latex).latex.replace(" ", "")


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\newcommand{\f}[2][n]{#1^#2} \f{2} + \f[m]3", "n^2+m^3"),
        (r"\newcommand*\f{a} \renewcommand\f{b} \providecommand\f{c} \f", "b"),
        (r"\def\f(#1,#2){#2-#1} \f(a,{b,c})", "b,c-a"),
        (r"\def\f#1/#2;{\frac{#1}{#2}} \f a+b/c;", r"\frac{a+b}{c}"),
        (r"\def\f#1{\def\g##1{#1##1}} \f{a} \g{b}", "ab"),
        (r"\let\old\exp \def\exp#1{\old(#1)} \exp{x}", r"\exp(x)"),
        (r"\def\a{1} \let\b=\a \def\a{2} \a\b", "21"),
        (r"\DeclareMathOperator*{\Var}{Var} \Var X", r"\operatorname{Var}X"),
        (r"\DeclarePairedDelimiter\p() \p*{a} \p[\big]{b}", r"\left(a\right)\left(b\right)"),
        (r"\DeclarePairedDelimiterX\p[2]{[}{]}{#1,#2} \p{a}{b}", r"\left[a,b\right]"),
        (r"\NewDocumentCommand\f{s O{2} m}{\IfBooleanT{#1}{-}#3^#2} \f*{a} + \f[3]{b}", "-a^2+b^3"),
        (r"\newcommand\f[1][]{E\ifthenelse{\equal{#1}{}}{}{_{#1}}} \f \f[x]", "EE_{x}"),
        (r"\def\f{\ifmmode a\else b\fi} \f", "a"),
        (r"\newenvironment{m}{\begin{pmatrix}}{\end{pmatrix}} \begin{m}a\end{m}", r"\begin{pmatrix}a\end{pmatrix}"),
        (r"\def\a{x+y} \def\b{2z} \frac\a\b + \frac{1}\b \b", r"\frac{x+y}{2z}+\frac{1}{2z}2z"),
        (r"\renewcommand{\frac}{\mathpalette\tall} \frac12", r"\frac12"),
        (r"\newcommand\abs{A} \abs{x}", "A{x}"),
        (r"\dv{f}{x} \dv[2]{x}", r"\frac{\mathrm{d}f}{\mathrm{d}x}\frac{\mathrm{d}^{2}}{\mathrm{d}x^{2}}"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2f}{\partialx\partialy}"),
        (r"\diffp[2]{f}{x}", r"\frac{\partial^{2}f}{\partialx^{2}}"),
        (r"\diff x", r"\diffx"),
        (r"\qty(a) \qty{b} \qty{3e8}{m}", r"(a)\left\{b\right\}{3\times10^{8}}\,\text{m}"),
        (r"\num{1.5} \bm x \norm*{v}", r"1.5\boldsymbolx\left\|v\right\|"),
        (r"\E[X] \amp= \VAR[X]", r"\mathbb{E}[X]&=\operatorname{Var}[X]"),
        (r"\def\E{e} \E", "e"),
        (r"\root 3 \of{x} \pmatrix{a \cr b}", r"\sqrt[3]{x}\begin{pmatrix}a\\b\end{pmatrix}"),
        (r"a \pause \onslide<2->{= b} \onslide<3> = \alert<3>{c}", "a=b=c"),
        (r"\mqty[a & b]", r"\begin{bmatrix}a&b\end{bmatrix}"),
    ],
)
def test_expansion(latex, expected):
    assert expanded(latex) == expected


def test_a_command_stays_apart_from_the_letter_after_it():
    assert read_mathematics(r"\def\f#1{\alpha#1}\f{x}").latex == r"\alpha x"


def test_one_claim_does_not_define_macros_for_the_next():
    read_mathematics(r"\def\abs{A}")
    assert expanded(r"\abs{x}") == r"\left|x\right|"


@pytest.mark.parametrize(
    ("latex", "limit"),
    [
        (r"\def\a{\a} \a", "100 levels"),
        (r"\def\a#1{\b{#1}} \def\b#1{x\a{#1}} \a1", "100 levels"),
        (r"\def\a#1{\a{#1#1}} \a1", "100,000 tokens"),
        (r"\def\d#1{#1#1#1#1} " + r"\d{" * 12 + "x" + "}" * 12, "100,000 tokens"),
        ("x+" * 10_001, "20,000 characters"),
        ("{" * 3000 + "a = b" + "}" * 3000, "200 levels"),
    ],
    ids=range(6),
)
def test_limits_are_named(latex, limit):
    mathematics = read_mathematics(latex)
    assert limit in mathematics.failure.reason
    assert not mathematics.chains


def test_many_calls_in_a_row_are_not_nesting():
    assert expanded(r"\def\a{\b} \def\b#1{#1}" + r"\a x" * 500) == "x" * 500
