"""Sides that end in dots or an order term."""

import pytest

from derivations.checking import Effort, judge
from derivations.reading import read_claim
from derivations.verdict import Verdict


def verdict(latex):
    return judge(read_claim(latex), Effort.NUMERIC).verdict


@pytest.mark.parametrize(
    "latex",
    [
        r"\tan x = x + \frac{x^3}{3} + \frac{2x^5}{15} + \cdots",
        r"\ln x = (x-1) - \frac{(x-1)^2}{2} + O((x-1)^3)",
        r"\sqrt{x^2+1} = x + \frac{1}{2x} - \frac{1}{8x^3} + \cdots",
        r"f(x+h) = f(x) + h f'(x) + O(h^2)",
        r"\sin x = x + o(x^2)",
        r"e^x \sin x = \left(1 + x + O(x^2)\right)\left(x + O(x^3)\right)",
        r"\sum_{k=0}^\infty \frac{(-x)^k}{k!} = 1 - x + \frac{x^2}{2} - \frac{x^3}{6} + \cdots",
    ],
)
def test_right_terms_are_supported(latex):
    assert verdict(latex) is Verdict.SUPPORTED


@pytest.mark.parametrize(
    "latex",
    [
        r"\cos x = 1 - \frac{x^2}{2} + \frac{x^4}{12} + \cdots",
        r"\sin x = x - \frac{x^3}{3} + O(x^5)",
        r"\sin x = x + O(x^4)",
        r"\tan x = x\left(1 + \frac{x^2}{3} + \frac{x^4}{15} + \cdots\right)",
        r"\sin x = x + o(x^3)",
        r"\sum_{k=0}^\infty \frac{(-x)^k}{k!} = 1 - x + \frac{x^2}{2} + \frac{x^3}{6} + \cdots",
    ],
)
def test_wrong_term_is_refuted(latex):
    assert verdict(latex) is Verdict.REFUTED


@pytest.mark.parametrize(
    "latex",
    [
        r"(x + 1)^4 = 1 + x^4 + \cdots",
        r"e^{x+y} = 1 + x + \cdots",
        r"\frac{x}{2} = \sin x - \frac{\sin 2x}{2} + \cdots",
        r"e = 2 + \frac{1}{2} + \cdots",
        r"(x + y + z)^2 = x^2 + y^2 + \cdots",
        r"\sum_{k=0}^\infty \frac{x^k}{k!} = 1 + \frac{x^2}{2} + \frac{x^4}{24} + \cdots",
    ],
)
def test_dots_that_could_make_up_the_difference_are_not_refuted(latex):
    assert verdict(latex) is not Verdict.REFUTED
