"""Repairs: what is found first, how it is spelt, and which ones count as evidence of a slip."""

import re

import pytest

from derivations.checking import Effort, judge
from derivations.checking.repairs import find_repairs, respell
from derivations.formula.tree import Head
from derivations.reading import read_claim


def best(latex, *assume, **options):
    return next(find_repairs(read_claim(latex, assume), Effort.NUMERIC, **options), None)


def spelt(latex, *assume, **options):
    """The whole claim with the first spelling of the best repair."""
    repair = best(latex, *assume, **options)
    sign = latex.index(" = ")
    start, end = ((0, sign), (sign + 3, len(latex)))[repair.side]
    return latex[:start] + respell(latex, (start, end), repair)[0] + latex[end:]


MATRICES = (r"A \in \mathbb{R}^{n \times n}", r"B \in \mathbb{R}^{n \times n}")


@pytest.mark.parametrize(
    ("left", "wrong", "right", "assume"),
    [
        (r"2 \tan^{-1} \sqrt{\frac{x}{1-x}}", r"\sin^{-1} \sqrt{x}", r"2 \sin^{-1} \sqrt{x}", ["0 < x < 1"]),
        ("a^3 - b^3", r"(a-b)\left(a^2 - ab + b^2\right)", r"(a-b)\left(a^2 + ab + b^2\right)", []),
        (r"\cos 2t", r"\cos^2 t + \sin^2 t", r"\cos^2 t - \sin^2 t", []),
        (r"\frac{d}{dx} \sin 3x", r"3\sin 3x", r"3\cos 3x", []),
        (r"\frac{a/b}{1 + a/b}", r"\dfrac{b}{a+b}", r"\dfrac{a}{a+b}", []),
        (r"\frac{1}{1/a + 1/b}", r"\tfrac{a+b}{ab}", r"\tfrac{ab}{a+b}", []),
        ("c^2 + 6c + 9", "(c+3)", "(c+3)^2", []),
        (r"\int_0^\infty x^2 e^{-ax}\,dx", "2/a^2", "2/a^3", ["a > 0"]),
        (r"\sum_{k=0}^n 2^k", "2^n - 1", "2^{n + 1} - 1", [r"n \in \mathbb{N}"]),
        (r"\int x \cos x\,dx", r"x\sin x - \cos x + C", r"x\sin x + \cos x + C", []),
        (r"(AB)^\top", r"A^\top B^\top", r"B^\top A^\top", MATRICES),
        (r"\tan x", r"x - \frac{x^3}{3} + O(x^5)", r"x + \frac{x^3}{3} + O(x^5)", []),
    ],
)
def test_repair_keeps_the_authors_spelling(left, wrong, right, assume):
    assert spelt(f"{left} = {wrong}", *assume) == f"{left} = {right}"


def slips(side):
    for token in re.finditer(r"[-+\d]", side):
        swapped = {"+": "-", "-": "+"}.get(token[0]) or str(int(token[0]) + 1)
        yield side[: token.start()] + swapped + side[token.end() :]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("(2x - 3)^3", "8x^3 - 36x^2 + 54x - 27"),
        (r"\frac{d}{dx} e^{-x^2/2}\sin(3x+1)", r"e^{-x^2/2}\left(3\cos(3x+1) - x\sin(3x+1)\right)"),
        (r"\frac{e - 1}{2e}", r"\int_0^1 t e^{-t^2}\,dt"),
        (r"\frac{\pi^2}{8}", r"\sum_{k=0}^\infty \frac{1}{(2k+1)^2}"),
        (r"\frac{x_1^2 - x_2^2}{x_1 + x_2}", "x_1 - x_2"),
    ],
)
def test_every_flipped_sign_and_raised_digit_has_a_strong_repair(left, right):
    for wrong in slips(right):
        if "x_3" not in wrong:
            repair = best(f"{left} = {wrong}", one_token=True)
            assert repair is not None, wrong
            assert not repair.weak


@pytest.mark.parametrize(
    "latex", [r"\sin^2 x + \cos^2 x = 1 + \sqrt{y^2 + 7}", "x + 1 = x + 2", r"\int_0^1 x^6\,dx = \frac{5}{13}"]
)
def test_poor_evidence_is_weak(latex):
    assert best(latex).weak
    assert best(latex, one_token=True) is None


def test_each_repair_is_true_and_listed_once():
    claim = read_claim("(a+b)^2 = a^2 - 2ab + b^2")
    repairs = list(find_repairs(claim, Effort.NUMERIC))
    assert repairs[0].side == 1
    assert {repair.side for repair in repairs} == {0, 1}
    assert len({repair.formula for repair in repairs}) == len(repairs)
    for repair in repairs:
        sides = list(claim.statement.args)
        sides[repair.side] = repair.formula
        assert judge(type(claim)(claim.statement.with_args(*sides)), Effort.NUMERIC).verdict.confirms


def test_unrelated_sides_have_no_repair():
    assert best(r"\sin(x + y) + e^z = \frac{x^3}{7 + y z}") is None


def test_inequality_is_turned_only_on_request():
    latex, assume = r"x + \frac{1}{x} > 2", "x > 0"
    assert best(latex, assume, relations=True).new.name == ">="
    assert best(latex, assume).kind != "relation"


def test_one_divergent_candidate_does_not_end_the_search():
    latex = r"\frac{\pi}{8}\ln 2 = \int_0^1 \frac{\ln(1+x)}{1+x^3}\,dx"
    assert spelt(latex, one_token=True) == latex.replace("x^3", "x^2")


@pytest.mark.parametrize(
    ("left", "wrong", "right", "assume"),
    [
        ("x^4 + 2x^2 + 1", "(y - 1)^2", "(y + 1)^2", ["y = x^2"]),
        ("x^4 + x", "y^2 + y", "y^2 + x", ["y = x^2"]),
        ("a", "f(1)", "f(0)", ["f(0) = a"]),
        ("8", "f(3)", "f(2)", ["f(t) = t^3"]),
        ("6x", "y'' + 1 - 2", "y'' + 2 - 2", ["y = x^3"]),
        ("n^2 + n", r"\sum_{k=1}^n (a_k - k)", r"\sum_{k=1}^n (a_k + k)", ["a_k = k"]),
        (r"\int y\,dx", r"\frac{x^3}{4} + C", r"\frac{x^3}{3} + C", ["y = x^2"]),
    ],
)
def test_edit_is_screened_under_the_definitions(left, wrong, right, assume):
    repairs = find_repairs(read_claim(f"{left} = {wrong}", assume), Effort.NUMERIC, one_token=True)
    assert read_claim(f"{left} = {right}", assume).statement.args[1] in [repair.formula for repair in repairs]


def test_signs_of_the_left_side_are_tried_however_dear_the_right():
    right = r"\sum_{i=1}^n \sum_{j=1}^n \sum_{k=1}^n (x_i + y_j + z_k)^2"
    left = r"\sum_{i=1}^n \sum_{j=1}^n \sum_{k=1}^n \left((x_i + y_j)^2 + 2 (x_i + y_j) z_k - z_k^2\right)"
    repair = best(f"{left} = {right}")
    assert (repair.side, repair.kind) == (0, "sign")


@pytest.mark.parametrize(
    ("latex", "assume"),
    [(r"\int_0^1 e^x\,dx = 0", []), (r"\sqrt{x^2} = x", []), ("x^2 = x^4", ["x > 0"])],
)
def test_emptied_range_and_wrapping_are_weak(latex, assume):
    repairs = list(find_repairs(read_claim(latex, assume), Effort.NUMERIC))
    junk = [r for r in repairs if r.new.name in ("abs", "sqrt") or r.formula.head in (Head.SUM, Head.INTEGRAL)]
    assert junk
    assert all(repair.weak for repair in junk)


def test_name_of_a_function_is_not_offered_as_a_value():
    repairs = find_repairs(read_claim("P'(p) = 0", ["P(p) = 4p(1-p)^3"]), Effort.NUMERIC)
    assert not any("P" in repair.formula.symbols for repair in repairs if repair.side == 1)


def test_exponent_does_not_become_a_matrix():
    repairs = find_repairs(read_claim("e^{A} = e^{s}", MATRICES[:1]), Effort.NUMERIC)
    assert {repair.side for repair in repairs} == {0}


def test_misplaced_bracket_is_found_under_a_long_product():
    common = r"\frac{b^a}{\Gamma(a) y_i!}"
    left = rf"\prod_{{i=1}}^n \left({common} t^{{n m}} \exp(-n t) t^{{a-1}} \exp(-b t)\right)"
    right = rf"\prod_{{i=1}}^n \left({common} t^{{a + n m - 1}} \exp(-(b + n t))\right)"
    assert best(f"{left} = {right}").description == "write $t b$ for $b$"
