"""Letters and shorthand that all sections share."""

from typing import Any

from sympy import Function, IndexedBase, Sum, Symbol, erf, exp, pi, sqrt, symbols

from derivations import Grade, Remark

n = Symbol("n", integer=True, positive=True)
trials = Symbol(r"\mathrm{runs}", integer=True, positive=True)
i, j, k, a = symbols("i j k a", integer=True)
t = Symbol("t")
omega, x, y = IndexedBase("omega"), IndexedBase("x"), IndexedBase("y")
f, F = Function("f"), Function("F")

FINITE_SIZE = "the bias of order $1/n$ in a finite network"


def total(term: Any, *indices: Any) -> Any:
    return Sum(term, *((index, 1, n) for index in reversed(indices)))


def average(term: Any, index: Any) -> Any:
    return total(term, index) / n


def normal_density(value: Any) -> Any:
    return exp(-(value**2) / 2) / sqrt(2 * pi)


def normal_below(value: Any) -> Any:
    return (1 + erf(value / sqrt(2))) / 2


def missing(condition: str) -> Remark:
    return Remark(condition, Grade.MISSING_CONDITION)


def slip(text: str) -> Remark:
    return Remark(text, Grade.SLIP)
