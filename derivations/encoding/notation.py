"""What derivations need and SymPy lacks, or would work out before the checker sees it."""

from typing import Any

import sympy

from derivations.formula.conversion import node
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.tree import Head

type Expression = Any  # SymPy has no type annotations


class Observable(sympy.Symbol):  # type: ignore[misc]
    """A quantity that only an experiment can give. A claim about one is judged by its simulation alone."""


def Equal(left: Expression, right: Expression) -> Expression:
    """An equation kept as written, where `sympy.Eq` may collapse to true or false."""
    return sympy.Eq(as_sympy(left), as_sympy(right), evaluate=False)


def Expectation(body: Expression) -> Expression:
    return node(Head.EXPECTATION, body)


def Variance(body: Expression) -> Expression:
    return node(Head.VARIANCE, body)


def Covariance(first: Expression, second: Expression) -> Expression:
    return node(Head.COVARIANCE, first, second)


def Normal(variable: Expression, mean: Expression, variance: Expression) -> Expression:
    """The assumption that a symbol, or each term of an `IndexedBase`, is a normal draw independent of all others."""
    return node(Head.DISTRIBUTED, variable, node(Head.DISTRIBUTION, mean, variance, name="normal"))


def RegionIntegral(body: Expression, region: Expression, *variables: Expression) -> Expression:
    """The integral over all values of the variables that meet the condition `region`."""
    return node(Head.REGION_INTEGRAL, body, region, *variables)
