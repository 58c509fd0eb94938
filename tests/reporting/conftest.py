"""Results made by hand, since reporting must work without the reader and the checker."""

import math
import re
from dataclasses import replace

import pytest

from derivations.results import Amendment, Location, Passage, Problem, Results, Step, Text
from derivations.verdict import (
    Comparison,
    Counterexample,
    Digits,
    Figure,
    Measurement,
    Proof,
    Reading,
    Region,
    Series,
    Verdict,
)
from derivations.verified import Entry, Grade, Remark, Report, Section

HOSTILE = (
    "\x1b[2J\u202e</title></style><script>window.hacked=1</script><img src=https://example.invalid/a onerror=alert(1)>"
    '" onfocus="alert(1) [link](javascript:alert(1))\n::error::forged'
)
NOTES = r"""# Squares

We have $1 + 1 = 2$, and so

$$\begin{align}
(a+b)^2 &= (a+b)(a+b) \\
&= a^2 + ab + b^2
\end{align}$$

Let $f(x) = x^2$.

Perhaps $\sqrt{x^2} = x$, or $\zeta(s) = 0$, or $a = \foo$.
"""


def _step(source, lhs, rhs, verdict=Verdict.REFUTED, **fields):
    left = source.index(lhs)
    right = source.index(rhs, left + len(lhs))
    first_line, line, end_line = (source.count("\n", 0, offset) + 1 for offset in (left, right, right + len(rhs)))
    defaults = {"id": "step", "path": "notes.md", "relation": "=", "reason": "the two sides differ"}
    if verdict is Verdict.REFUTED:
        defaults |= {"rule": "unequal-step", "evidence": (Counterexample({"a": "1", "b": "1/2"}, "2.25", "1.75"),)}
    column, end_column = (offset - source.rfind("\n", 0, offset) for offset in (right, right + len(rhs)))
    return Step(
        lhs=lhs,
        rhs=rhs,
        verdict=verdict,
        first_line=first_line,
        line=line,
        end_line=end_line,
        column=column,
        file_span=Location(line, column, end_line, end_column, "0:1"),
        lhs_span=(left, left + len(lhs)),
        rhs_span=(right, right + len(rhs)),
        **defaults | fields,
    )


def _passages(source):
    for match in re.finditer(
        r"\$\$(?P<display>.+?)\$\$|\$(?P<inline>.+?)\$|# (?P<heading>[^\n]+)|(?P<prose>[^$]+)", source, re.S
    ):
        yield Passage(match.lastgroup, match.start(), match.end(), match[match.lastgroup], level=1)


@pytest.fixture(scope="session")
def audited():
    """Makes the results for a source, from steps given as (lhs, rhs, verdict, further fields)."""

    def make(source, *steps, path="notes.md", cell=None, problems=()):
        made = tuple(_step(source, *step[:3], path=path, cell=cell, **dict(*step[3:])) for step in steps)
        return Results(made, problems, {(path, cell): Text(source, tuple(_passages(source)))})

    return make


@pytest.fixture(scope="session")
def results(audited):
    proof = (Reading("1 + 1 = 2"), Proof("arithmetic", ("Both sides are $2$.",)))
    return audited(
        NOTES,
        ("1 + 1", "2", Verdict.PROVED, {"reason": "by arithmetic", "evidence": proof}),
        ("(a+b)^2", "(a+b)(a+b)", Verdict.SUPPORTED, {"reason": "holds to 30 digits"}),
        ("(a+b)(a+b)", "a^2 + ab + b^2", Verdict.REFUTED, {"repair": "a^2 + 2ab + b^2", "repaired_side": "rhs"}),
        ("f(x)", "x^2", Verdict.STATED, {"reason": "a definition"}),
        (r"\sqrt{x^2}", "x", Verdict.DOUBTED, {"hint": "x > 0", "evidence": (Region(r"x \geq 0"),)}),
        (r"\zeta(s)", "0", Verdict.UNDECIDED, {"reason": "nothing is known of $s$"}),
        ("a = ", r"\foo", Verdict.UNREAD, {"reason": r"unknown command \foo"}),
        problems=(Problem("lost.tex", "the file is not UTF-8", fatal=True), Problem("notes.md", "unclosed $", 3)),
    )


@pytest.fixture(scope="session")
def hostile(audited):
    """Results in which every string that a document can reach is an attack."""
    formula = rf"\text{{{HOSTILE}}} \href{{javascript:alert(1)}}{{x}} \style{{background:url(//example.invalid)}}{{y}}"
    evidence = (Reading(formula, (HOSTILE,)), Counterexample({HOSTILE: HOSTILE}, HOSTILE, HOSTILE), Region(formula))
    fields = {"reason": HOSTILE, "repair": HOSTILE, "hint": HOSTILE, "evidence": evidence}
    source = f"# {HOSTILE}\n\n{HOSTILE} $${formula} = {HOSTILE}$$ and $z = 1$"
    steps = (formula, HOSTILE, Verdict.REFUTED, fields), ("z", "1", Verdict.DOUBTED, fields)
    return audited(source, *steps, path=HOSTILE + "\udcff", problems=(Problem(HOSTILE, HOSTILE, 1),))


@pytest.fixture(scope="session")
def report():
    x = tuple(k / 20 for k in range(21))
    curve = Series("$F(D)$", x, tuple(2 / math.pi * math.asin(math.sqrt(value)) for value in x))
    points = Series(r"simulated $\unknown$", x[::4], curve.y[::4], "points")
    figure = Figure("../Distance map", "The map $F$.", "$D$", "$F(D)$", (curve, points))
    measurements = (Measurement("$|D| = 1/4$", 1 / 3, 0.3341, 0.3301, 0.3366), Measurement("far", 1e-9, 2, 0, math.inf))
    digits = Digits({"D": "1/4"}, f"0.{'3' * 50}", f"0.{'3' * 50}", 50, 50)
    simulated = (digits, Comparison("one sign layer", "exact binomial bounds", 1e-8, measurements), figure)
    mended = Amendment("(a+b)^2", "=", "a^2 + 2ab + b^2", Verdict.PROVED, "by expansion", (Proof("expansion"),))
    wrong = _step("(a+b)^2 = a^2 + b^2", "(a+b)^2", "a^2 + b^2", correction=mended)
    law = r"\frac{2}{\pi} \operatorname{asin} \sqrt{D}"
    right = _step(f"F(D) = {law}", "F(D)", law, Verdict.SUPPORTED, evidence=simulated)
    entries = (
        Entry(right, "The distance map", remarks=(Remark("needs $D < 1$, or 5$", Grade.MISSING_CONDITION),)),
        Entry(replace(wrong, id="slip"), "An index", grade=Grade.SLIP, why="a_i is *not* emphasis"),
        Entry(wrong, "The square", r"(a+b)^2 &=& a^2 + b^2", Grade.WRONG_RESULT, "the cross term $2ab$ is lost"),
    )
    return Report("Some notes", "What they get right.", (Section("Algebra", "", entries),), 7, 50, {"sympy": "1.14"})
