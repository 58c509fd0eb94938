"""A SymPy class for the nodes that SymPy lacks, or would evaluate while it builds them."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from derivations.errors import DerivationsError
from derivations.formula.tree import Formula, Head


class Node(sympy.Expr, Boolean):  # type: ignore[misc]
    """Any node of a formula, inert inside a SymPy expression. Build one with `node`."""

    is_commutative = True
    is_number = False

    @property
    def head(self) -> Head:
        return Head(self.args[0].name)

    @property
    def label(self) -> str:
        return self.args[1].name

    @property
    def operands(self) -> tuple[sympy.Basic, ...]:
        return self.args[2:]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        shape = Formula(self.head, tuple(Formula(Head.SYMBOL, name=str(k)) for k in range(len(self.operands))))
        bound = {self.operands[int(variable.name)] for variable in shape.bound}
        scope = 2 if self.head is Head.REGION_INTEGRAL else 1
        inside = set().union(*(operand.free_symbols for operand in self.operands[:scope])) - bound
        return inside.union(*(operand.free_symbols for operand in self.operands[scope + len(bound) :]))

    def _sympystr(self, printer: Any) -> str:
        return f"{self.label or self.head.value}({', '.join(map(printer.doprint, self.operands))})"


def node(head: Head | str, *operands: Any, name: str = "") -> Node:
    """The node with this head, as in `node("region_integral", body, x**2 + y**2 < 1, x, y)`."""
    if head not in tuple(Head):
        raise DerivationsError(f"{head!r} is not a kind of node; choose one of {', '.join(Head)}")
    return Node(Str(str(head)), Str(name), *map(as_sympy, operands))


def embed(formula: Formula, symbols: Mapping[str, sympy.Basic] | None = None) -> sympy.Basic:
    """The formula as an inert SymPy expression, which `from_sympy` turns back into exactly this tree."""
    if formula.head is Head.SYMBOL and symbols and formula.name in symbols:
        return symbols[formula.name]
    return node(formula.head, *(embed(arg, symbols) for arg in formula.args), name=formula.name)


def as_sympy(value: Any) -> sympy.Basic:
    """A SymPy object for a SymPy object, a formula or a Python number, and never for text."""
    if isinstance(value, Formula):
        return embed(value)
    if isinstance(value, sympy.FunctionClass):
        return sympy.Symbol(value.__name__)
    if isinstance(value, sympy.MatrixBase):
        return value.as_immutable()
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    if isinstance(value, float):
        return sympy.Float(value)
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    raise DerivationsError(f"expected a SymPy expression or a number, but got the {type(value).__name__} {value!r}")
