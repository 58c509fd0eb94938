import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.reading.document import Boundary, Code, Directive, Heading, Mathematics, Prose
from derivations.reading.formats import Source, read_document
from derivations.reading.stream import spell


def read(text, suffix=".md"):
    return read_document(Source(f"notes{suffix}", text))


def elements(text, suffix, kind):
    return [element for part in read(text, suffix).parts for element in part.elements if isinstance(element, kind)]


def formulas(text, suffix):
    """Each chain with its sides joined by =, in brackets if it is displayed."""
    found = []
    for mathematics in elements(text, suffix, Mathematics):
        for chain in mathematics.chains:
            sides = "=".join(spell(side.tokens).replace(" ", "") for side in chain.sides)
            found.append(f"[{sides}]" if mathematics.display else sides)
    return " ".join(found)


MARKDOWN = [
    ("So $a=b$ and\n$$\nc\n=\nd\n$$\nhold.", "a=b [c=d]"),
    (r"\(a\) \[b=c\] \\(d\_1\\) \\[e = \\{f\\} \\\\ = g\\]", r"a [b=c] d_1 [e=\{f\}=g]"),
    ("\\begin{align*}\na &= b \\\\[2pt]\n&= c\n\\end{align*}", "[a=b=c]"),
    ("```math\na=b\n```\n```{math}\n:label: x\n\nc=d\n```\n:::{math}\ne\n:::", "[a=b] [c=d] [e]"),
    ("$`a=b`$, {math}`c` and :math:`d`", "a=b c d"),
    ("Since $$a=b$$ we get\n\n$$c=d$$", "a=b [c=d]"),
    ("With $x$ we get $$a=b$$ at once", "x [a=b]"),
    ("> $$\n> a\n> > b\n> $$", "[a=b]"),
    ("1. First\n\n    $$a=b$$\n\n    - then $c$\n\n            $code$\n", "[a=b] c"),
    ("| $a=b$ | $5 |\n|---|---|\n| $6 | $|c|$ |", "a=b |c|"),
    ("````{prf:theorem}\n$a$\n```python\n$b$\n```\n````\n$c$", "a c"),
    ("!!! note\n\n    $a$\n", "a"),
    ("$ a = b $ and $2x $ and $3$", "a=b 2x 3"),
    ("式$a=b$と$c$は", "a=b c"),
    (r"$a \text{ if $b$}$ and $c$", "a c"),
    ("$a &lt; b$", "a=b"),
    ("$$\narea of circle = a\n$$", "[areaofcircle=a]"),
    ("$$a = b$$\n\n$$+ c = d$$\n\n$$-e = f$$", "[a=b+c=d] [-e=f]"),
    ("$$a = b +$$\n$$+ c$$", "[a=b+c]"),
    ('<script type="math/tex; mode=display">a=b</script>', "[a=b]"),
    ("\\newcommand{\\f}{b}\n\n$\\def\\g{c}$ $a=\\f\\g$", "a=bc"),
    ("---\nmath:\n  '\\f': 'b^{#1}'\ntitle: $x$\n---\n$a=\\f2$", "a=b^{2}"),
    ("---\nheader-includes:\n  - \\newcommand{\\f}{b}\n---\n$a=\\f$", "a=b"),
    ('<script>MathJax = {tex: {macros: {f: ["\\\\bar{#1}", 1]}}}</script>\n$\\f a$', r"\bar{a}"),
]
NOT_MATHEMATICS = [
    "It costs $5 and $6, or $1,000.50 to $2,000.",
    "$5 + $6 = $11",
    "~~$1+1=3$~~ <del>$2=3$</del>",
    "From $5-$10, or US$7 and 7$ each or 8$ later",
    r"\$a=b\$",
    "Set $HOME and $PATH, or $HOME/$USER",
    "`$a=b$` and ``a ` $c=d$``",
    "```\n$a=b$\n```\n~~~sh\n$$c$$\n~~~",
    "````\n```\n$a=b$\n```\n````",
    "> ```\n> $a=b$\n> ```",
    "Code:\n\n    $a=b$\n\n    $c=d$\n",
    "<!-- $a=b$\n\n$$c$$ -->",
    "{/* $a=b$ */} {% comment %} $c$ {% endcomment %}",
    "<pre>$a=b$</pre> <code>$c$</code>",
    "[link](https://example.org/$a=b$) https://example.org/?$c=d$",
    r"As shown in \[1\] and \[see below\]",
]
LATEX = [
    (r"$a$ \(b\) $$c$$ \[d\] \\[2pt] \begin{equation}e\end{equation} \ensuremath{f}", "a b [c] [d] [e] f"),
    ("50\\% $a % = c\n = b$ % $d$\n\\\\% $e$", "a=b"),
    ("\\[ a\n% remark\n= b \\]", "[a=b]"),
    (r"\verb|$a$| \url{x%y} $b$ \begin{verbatim}$c$\end{verbatim} \begin{comment}$d$\end{comment}", "b"),
    (r"\iffalse $a \iff b$ \ifx\x\y $c$ \fi $d$ \else $e$ \fi", "e"),
    (r"\newif\ifa \let\ifb\iffalse $a$", "a"),
    (r"\begin{tikzpicture} \node {$a=b$}; \end{tikzpicture} $c$", "c"),
    ("\\title{$a$}\\begin{document}$b$\\end{document}\n$c$", "b"),
    (r"$a$$b$", "a b"),
    (r"$a = b$ $+ c = d$ and $e$", "a=b+c=d e"),
    (r"\def\({\left(} \def\){\right)} \def\be{\[} \def\ee#1{\label{#1}\]} \be \(a\) \ee{x}", r"[\left(a\right)]"),
    (r"\def\v#1{\mbox{\boldmath $#1$}} $\v a = \mbox{$\frac12$}$", r"\boldsymbol{a}={\frac12}"),
    (r"\[ a = \begin{tikzpicture} \node {$b$}; \end{tikzpicture} + c \]", r"[a=\picture+c]"),
    (r"\def\be{\begin{eqnarray}} \def\ee{\end{eqnarray}} \be a &=& b \ee $c$ \be d \end{eqnarray}", "[a=b] c [d]"),
    (r"\def\ee{\end{equation}} \begin{equation} a \ee", "[a]"),
    (r"\def\bea{\begin{align}} \def\eea{\end{align}} \def\be{\bea} \def\ee{\eea} \be a \ee", "[a]"),
    (r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a &= b \ea", "[a=b]"),
    (r"\newcommand{\eq}[2][]{\begin{equation}\label{#1}#2\end{equation}} \eq[x]{a = b}", "[a=b]"),
    (r"\newenvironment{eqs}{\[\begin{aligned}}{\end{aligned}\]} \begin{eqs} a &= b \end{eqs}", "[a=b]"),
    (r"\newenvironment{eqs}{\align}{\endalign} \begin{eqs} a &= b \end{eqs}", "[a=b]"),
    (r"\newcommand{\f}{\ensuremath{a}\xspace} \f and $\f = b$", "a a=b"),
    (r"\newcommand{\both}[2]{$#1$ and $#2$} \both{a}{b}", "a b"),
    (r"\newcommand{\hide}[1]{} \newcommand{\show}[1]{\emph{#1}} \hide{$a$} \show{$b$}", "b"),
    (r"\newcommand{\f}{a} $\f$ \renewcommand{\f}{b} $\f$", "a b"),
    (r"{\newcommand{\f}{a}} \begin{proof}\renewcommand{\f}{b} $\f$\end{proof} $\f$", "b a"),
    (r"\makeatletter \let\old\abs \def\abs{\@ifstar{\old}{\old*}} \makeatother $\abs{a}$", r"\left|a\right|"),
    (r"$$\eqalignno{a &= b & (1) \cr &= c & (2) \cr}$$", "[a=b=c]"),
    (r"\[ a = \colorbox{yellow}{$b$} \mathpunct{.} \]", "[a={b}]"),
    (r"\begin{empheq}[box=\fbox]{align} a &= b \end{empheq}", "[a=b]"),
]


@pytest.mark.parametrize(("text", "expected"), MARKDOWN)
def test_markdown(text, expected):
    assert formulas(text, ".md") == expected
    assert not read(text).problems


@pytest.mark.parametrize("text", NOT_MATHEMATICS)
def test_code_comments_and_prices_are_not_mathematics(text):
    assert formulas(text, ".md") == ""
    assert not read(text).problems


@pytest.mark.parametrize(("text", "expected"), LATEX)
def test_latex(text, expected):
    assert formulas(text, ".tex") == expected
    assert not read(text, ".tex").problems


def test_a_display_may_hold_a_table_of_sentences():
    text = "$$\n\\begin{tabular}{l}\nthe mass of the cart\n\\end{tabular}\n$$\n\nThen $$a = b$$"
    assert not read(text, ".tex").problems
    assert formulas(text, ".tex").endswith("[a=b]")


def test_indentation_is_not_code_in_plain_text():
    assert formulas("So\n\n    $a=b$\n", ".txt") == "a=b"


@pytest.mark.parametrize("suffix", [".md", ".tex"])
@pytest.mark.parametrize(
    ("broken", "opener"),
    [
        ("Let $x = 1 and", "$"),
        ("Let $x = 1.\n\nThen", "$"),
        ("$$ x = 1\n\nThen we have\n", "$$"),
        ("\\[ x = 1\n\n", "\\["),
        ("Let \\(x = 1 and", "\\("),
        ("\\begin{align} x = 1\n\n", "\\begin{align}"),
    ],
)
def test_an_unclosed_delimiter_is_reported_and_the_rest_is_read(suffix, broken, opener):
    text = f"Intro\n{broken} $a=b$ and \\(c\\)\n\n$$d=e$$\n\\[f=g\\]\n"
    (problem,) = read(text, suffix).problems
    assert (problem.line, problem.fatal) == (2, False)
    assert problem.message.startswith(f"{opener} is not closed")
    assert formulas(text, suffix) == "a=b c [d=e] [f=g]"


@pytest.mark.parametrize(("text", "suffix"), [("$a$\n```\n$b$", ".md"), ("$a$\n\\iffalse $b$", ".tex")])
def test_hiding_the_rest_of_a_file_is_reported(text, suffix):
    assert [problem.line for problem in read(text, suffix).problems] == [2]
    assert formulas(text, suffix) == "a"


def structure(text, suffix):
    found = elements(text, suffix, Boundary | Heading)
    return " ".join(f"#{e.level}{e.text}" if isinstance(e, Heading) else f"{'-+'[e.opening]}{e.kind}" for e in found)


@pytest.mark.parametrize(
    ("text", "suffix", "expected"),
    [
        ("**Theorem:** a\n\n*Proof.* b\n\n## Next", ".md", "+theorem -theorem +proof -proof #2Next"),
        ("**例1:** a\n\n問題：b\n\n**例えば** c", ".md", "+example -example +exercise -exercise"),
        ("**Note that** a\n\n**Question marks** are rare", ".md", ""),
        ("::: {#thm-a}\na\n:::\n```{prf:lemma} A\nb\n```", ".qmd", "+theorem -theorem +lemma -lemma"),
        (":::details 証明\na\n:::\n:::message\nb\n:::", ".md", "+proof -proof"),
        ("- a\n  - b\n- c\n\nd", ".md", "+item +item -item -item +item -item"),
        ('---\ntitle: "A"\n---\nB\n===\n', ".md", "#1A #1B"),
        (r"\newtheorem{x}{Lemma} \section*{A} \begin{x} \end{x}", ".tex", "#2A +lemma -lemma"),
        (r"\begin{enumerate} \item a \item b \end{enumerate}", ".tex", "+item -item +item -item"),
    ],
)
def test_structure(text, suffix, expected):
    assert structure(text, suffix) == expected


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("By **Ｅuler's**\n[rule](a_(b)) \\eqref{e},\n\n\nwe <b>solve</b> &amp; get $x$", ".md"),
        ("By \\emph{Euler's}\\index{E} % no\nrule~\\eqref{e},\n\nwe solve \\& get $x$", ".tex"),
    ],
)
def test_prose_has_no_markup(text, suffix):
    (prose,) = elements(text, suffix, Prose)
    assert prose.text == "By Euler's rule (ref),\n\nwe solve & get "


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("% derivations: assume x > 0\n$a$", ".tex"),
        ("\\[ a %% derivations: assume $x > 0$\n\\]", ".tex"),
        ("\\newcommand{\\positive}{> 0}\n% derivations: assume $x \\positive$\n$a$", ".tex"),
        ("<!-- derivations: assume x > 0 -->\n$a$", ".md"),
        ("$$\na % derivations: assume x > 0\n$$", ".md"),
        ("$$\na <!-- derivations: assume x > 0 -->\n$$", ".md"),
        ("{/* derivations: assume x > 0 */} $a$", ".mdx"),
        ("[//]: # (derivations: assume x > 0)\n$a$", ".md"),
    ],
)
def test_directives(text, suffix):
    directive, mathematics = elements(text, suffix, Directive | Mathematics)
    assert directive.verb == "assume"
    assert directive.argument.strip("$ ").split() == ["x", ">", "0"]
    assert mathematics.latex == "a"


@pytest.mark.parametrize("text", ["$$a=b$$ {#eq-x}", "$$\na=b\n$$ (eq-x)\n", "```{math}\n:label: eq-x\na=b\n```"])
def test_labels_outside_a_formula(text):
    assert elements(text, ".md", Mathematics)[0].chains[0].labels == ("eq-x",)


def test_notebook_cells_share_macros_and_count_from_one():
    cells = [
        {"cell_type": "markdown", "source": r"$\newcommand{\f}{b}$"},
        {"cell_type": "code", "source": ["'$c=d$'"]},
        {"cell_type": "markdown", "source": 7},
        {"cell_type": "markdown", "source": ["So\r\n", r"$a=\f$"]},
    ]
    text = json.dumps({"cells": cells})
    document = read(text, ".ipynb")
    assert formulas(text, ".ipynb") == "a=b"
    assert isinstance(document.parts[1].elements[0], Code)
    assert [problem.cell for problem in document.problems] == [3]
    last = document.parts[-1]
    assert (last.cell, last.place(last.elements[-1].start)) == (4, (2, 1))


@pytest.mark.parametrize(("text", "line"), [('{"cells":\n[', 2), ("[]", None), ("[" * 100_000, None)], ids=range(3))
def test_a_broken_notebook(text, line):
    (problem,) = read(text, ".ipynb").problems
    assert (problem.line, problem.fatal) == (line, True)
    assert "not a notebook" in problem.message


PIECES = r"""$ $$ ` ``` ::: \[ \] \( \) \\ \\[ { } [ ] % # > - --- ** <!-- --> a = + 1 \begin{align} \end{align} \item
    \def\a \def\a{$} \def\a{\[} \def\b{\]} \a \b \iffalse \fi \verb \section \newcommand \begin{document} math
    \ensuremath \begin{itemize} \end{itemize} derivations:assume <pre> </pre> \eqref \newenvironment{e}{$}{$}
    \begin{e} \end{e} \begin{proof} \end{proof}"""


@pytest.mark.parametrize("suffix", [".md", ".tex"])
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n", "    "]), max_size=30))
def test_any_text_gives_elements_within_it(suffix, pieces):
    text = "".join(pieces)
    (part,) = read(text, suffix).parts
    assert all(0 <= element.start <= element.end <= len(text) for element in part.elements)
