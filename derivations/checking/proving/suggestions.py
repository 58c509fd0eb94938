"""What SymPy suggests where direct arguments fail. Every suggestion is checked by other means before it counts."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy.integrals.manualintegrate import manualintegrate

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.signs import NEGATIVE, POSITIVE
from derivations.checking.structure import is_call
from derivations.errors import DerivationsError
from derivations.formula import tree
from derivations.formula.conversion import from_sympy, latex_name, to_sympy
from derivations.formula.tree import Formula, Head

_LARGEST = 40  # nodes. SymPy takes seconds over anything larger, and then mostly fails
# SymPy has no one way of giving up.
_FAILURES = (
    DerivationsError,
    ArithmeticError,
    NotImplementedError,
    ValueError,
    TypeError,
    AttributeError,
    sympy.BasePolynomialError,
    sympy.PoleError,
    RecursionError,
)


def _ask(algebra: Algebra, formula: Formula, work: Callable[[Any, dict[str, Any]], Any]) -> Formula | None:
    if formula.size > _LARGEST:
        return None
    symbols = {}
    for place, name in enumerate(sorted({node.name for node in formula.walk() if node.head is Head.SYMBOL})):
        signs = algebra.signs(algebra.symbol(tree.symbol(name))) if name in formula.symbols else None
        known = {"positive": True} if signs == POSITIVE else {"negative": True} if signs == NEGATIVE else {}
        symbols[name] = sympy.Symbol(f"v{place}", real=True, **known)
    try:
        answer = from_sympy(work(to_sympy(formula, symbols), symbols))
    except _FAILURES:
        return None
    if answer.has(Head.INTEGRAL, Head.ANTIDERIVATIVE, Head.SUM, Head.PRODUCT, Head.LIMIT):
        return None
    return answer.substitute({latex_name(letter.name): tree.symbol(name) for name, letter in symbols.items()})


def antiderivatives(algebra: Algebra, integrand: Formula, t: Formula) -> Iterator[Formula]:
    def work(expression: Any, symbols: dict[str, Any]) -> Any:
        variable = symbols[t.name]
        if expression.is_rational_function(variable):
            return sympy.integrate(expression, variable)
        return manualintegrate(sympy.powsimp(expression), variable)

    def real(node: Formula) -> Formula:
        if node.head is Head.CASES:
            return node.args[0]
        return node.with_args(tree.call("abs", *node.args)) if is_call(node, "log") else node

    if t.name in integrand.symbols and (answer := _ask(algebra, integrand, work)) is not None:
        yield answer.transform(real)


def closed_form(algebra: Algebra, node: Formula) -> Formula | None:
    """For an integral, a sum, a product or a limit."""

    def work(expression: Any, _: object) -> Any:
        if isinstance(expression, sympy.Integral):
            return expression.doit(meijerg=True)
        return expression.doit()

    return _ask(algebra, node, work)
