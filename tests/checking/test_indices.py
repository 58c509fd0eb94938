import pytest
from sympy import IndexedBase, Max, Sum, symbols

from derivations import Equal, Expectation
from derivations.checking.indices import index_fault
from derivations.claim import Claim
from derivations.formula.conversion import from_sympy

i, j, k, n, c = symbols("i j k n c")
w, x, y, z = map(IndexedBase, "wxyz")


def rule(left, right, *assuming, indices="ijk"):
    fault = index_fault(Claim(from_sympy(Equal(left, right)), tuple(map(from_sympy, assuming))), frozenset(indices))
    return fault and fault.rule


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (z[j], 2 * x[i], "free-index"),
        (z[j], Sum(w[i, j] * x[j], (j, 1, n)), "free-index"),
        (z[i], x[i] + y[j], "free-index"),
        (c, Sum(x[k], (i, 1, n)) / n, "unused-index"),
        (z[j], Sum(w[j, k], (i, 1, n)), "unused-index"),
    ],
)
def test_an_index_out_of_place(left, right, expected):
    assert rule(left, right) == expected


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (z[i], w[i, j] * x[j] + y[i]),
        (z[i], w[j, j] * x[i]),
        (c, x[i] * y[i]),
        (x[i], 0),
        (c, x[i]),
        (x[i], x[j]),
        (x[i], x[j] + (i - j) * c),
        (z[i], Expectation(x[j])),
        (z[i], x[i] / Max(y[j], 0)),
        (Sum(x[k], (i, 1, n)), n * x[k]),
        (c, Sum(Sum(x[j], (i, 1, n)), (j, 1, n))),
        (c, Sum(x[k], (i, 1, k))),
    ],
)
def test_ordinary_notation_is_no_fault(left, right):
    assert rule(left, right) is None


def test_only_known_and_untied_indices_count():
    assert rule(z[j], x[i], indices="j") is None
    assert rule(z[j], x[i], Equal(j, i + 1)) is None
    assert rule(z[j], x[i], j >= 1, j <= n) == "free-index"
