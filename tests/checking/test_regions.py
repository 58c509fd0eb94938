"""Where a false claim does hold."""

import pytest

from derivations.checking.regions import where_it_holds
from derivations.reading import read_claim


@pytest.mark.parametrize(
    ("latex", "assume", "region"),
    [
        (r"\sqrt{x^2} = x", [], r"x \ge 0"),
        (r"\sqrt{(v-4)^2} = v - 4", [], r"v \ge 4"),
        (r"\arccos(\cos x) = x", [], r"0 \le x \le \pi"),
        (r"\sqrt{a^2 b^2} = ab", [], r"ab \ge 0"),
        ("|a - b| = a - b", [], r"a \ge b"),
        (r"2^n \ge n^2", [r"n \in \mathbb{N}"], r"n \ge 4"),
        (r"\arctan x + \arctan\frac{1}{x} = \frac{\pi}{2}", [], r"x \ge 0"),
        (r"\int_{-\infty}^\infty e^{-x^2/s^2}\,dx = s\sqrt{\pi}", [], r"s \ge 0"),
    ],
)
def test_region(latex, assume, region):
    found = where_it_holds(read_claim(latex, assume))
    assert read_claim(found.holds_for).statement == read_claim(region).statement


@pytest.mark.parametrize("latex", ["(a+b)^2 = a^2 + b^2", "x^2 = x", "1 + 1 = 3", "x^2 = 2x", "x + x = 2x"])
def test_isolated_successes_are_no_region(latex):
    assert where_it_holds(read_claim(latex)) is None
