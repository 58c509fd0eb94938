"""Letters and shorthand that all sections share."""

from typing import Any

from sympy import Function, IndexedBase, Sum, Symbol, erf, exp, pi, sqrt, symbols

from derivations import Definition, Grade, Remark

n = Symbol("n", integer=True, positive=True)
trials = Symbol(r"\mathrm{runs}", integer=True, positive=True)
i, j, k, a = symbols("i j k a", integer=True)
t = Symbol("t")
omega, x, y = IndexedBase("omega"), IndexedBase("x"), IndexedBase("y")
f, F = Function("f"), Function("F")

normal_density, normal_below = Function("p"), Function("Phi")
standard_normal = [
    Definition(normal_density(t), exp(-(t**2) / 2) / sqrt(2 * pi)),
    Definition(normal_below(t), (1 + erf(t / sqrt(2))) / 2),
]

FINITE_SIZE = "the bias of order $1/n$ in a finite network"


def total(term: Any, *indices: Any) -> Any:
    return Sum(term, *((index, 1, n) for index in reversed(indices)))


def average(term: Any, index: Any) -> Any:
    return total(term, index) / n


def missing(condition: str) -> Remark:
    return Remark(condition, Grade.MISSING_CONDITION)


def slip(text: str) -> Remark:
    return Remark(text, Grade.SLIP)
