"""The uses of a supported SymPy class that no formula can express."""

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from derivations.errors import Inexpressible
from derivations.formula.conversion.letters import is_random, parts_of
from derivations.formula.conversion.nodes import Node

_DEFINE = "use a plain Function, and give its formula in a Definition"
_LARGEST = sympy.Integer(10) ** 4000  # a numeral is written out in full, and Python reads at most 4,300 digits


def unsupported(expression: Any) -> Inexpressible:
    kind = type(expression)
    remedy = "write it in other terms"
    if kind.__module__.startswith("sympy.physics.units"):
        remedy = "units are not checked, so divide them out"
    elif kind.__module__.startswith("sympy.physics.quantum"):
        remedy = "if it stands for a matrix or a vector, use a MatrixSymbol"
    return Inexpressible(f"cannot check {expression}: SymPy's {kind.__name__} is not supported; {remedy}")


def require_expressible(expression: Any) -> None:
    for part in parts_of(expression):
        if _is_too_long(part):
            raise Inexpressible("cannot check a number of over 4,000 digits; write it as Pow(a, b, evaluate=False)")
        for faults in (_of_class, _of_letter, _of_arguments, _of_variables, _of_limits, _of_matrices):
            if fault := next(faults(part), None):
                raise Inexpressible(f"cannot check {part}: {fault}")


def _is_too_long(part: Any) -> bool:
    if isinstance(part, sympy.Float):
        return bool(part) and not 1 / _LARGEST < abs(part) < _LARGEST
    return isinstance(part, sympy.Rational) and max(abs(part.p), part.q) > _LARGEST.p


def _of_class(part: Any) -> Iterator[str]:
    kind = type(part)
    if isinstance(part, sympy.Function) and hasattr(kind, "_imp_"):
        yield f"{kind.__name__} is an implemented_function, whose Python code cannot be read; {_DEFINE}"
    if isinstance(part, AppliedUndef):
        if kind.__bases__ != (AppliedUndef,) or "eval" in vars(kind):
            yield f"{kind.__name__} is a Function with code of its own; {_DEFINE}"
    elif not str(kind.__module__).startswith("sympy.") and not isinstance(part, sympy.Symbol | Node):
        remedy = _DEFINE if isinstance(part, sympy.Function) else "write it with SymPy's own classes"
        yield f"{kind.__name__} is a subclass of {kind.__bases__[0].__name__} whose meaning is not known; {remedy}"


def _of_letter(part: Any) -> Iterator[str]:
    if is_random(part):
        if not part.symbol.is_Symbol and type(getattr(part.pspace, "process", None)).__name__ != "BernoulliProcess":
            yield "the draws of this process may depend on each other; use an IndexedBase with derivations.Normal"
    elif isinstance(part, sympy.Wild) and (part.exclude or part.properties):
        yield "a Wild with exclude or properties is a pattern; use a Symbol"
    elif isinstance(part, sympy.IndexedBase) and not part.label.is_Symbol:
        yield "the label of this IndexedBase is not a symbol; give it a name"
    elif isinstance(part, sympy.Idx) and part.args[1:] and not part.label.is_Symbol:
        yield "this Idx gives a range to an expression; state the range in assuming"


def _of_arguments(part: Any) -> Iterator[str]:
    """Values that SymPy gives a function outside its usual domain."""
    if isinstance(part, sympy.Mod) and any(arg.is_extended_real is False for arg in part.args):
        yield "an argument is not real; take the remainders of its parts"
    if isinstance(part, sympy.polygamma) and (part.args[0].is_negative or part.args[0].is_integer is False):
        yield "the order is not a natural number; write it in terms of zeta or an Integral"
    if isinstance(part, sympy.beta) and any(
        x.is_integer and x.is_nonpositive for x in (*part.args, sympy.Add(*part.args))
    ):
        yield "one of its gamma functions has a pole; write it as a Limit"


def _of_variables(part: Any) -> Iterator[str]:
    if isinstance(part, ExprWithLimits | sympy.Subs | sympy.Limit):
        for variable in part.args[1:2] if isinstance(part, sympy.Limit) else part.variables:
            if not isinstance(variable, sympy.Symbol | sympy.Idx | sympy.MatrixSymbol):
                yield f"its variable {variable} is not a Symbol; put one in its place"
    if isinstance(part, sympy.Subs) and any(point.has(*part.variables[k + 1 :]) for k, point in enumerate(part.point)):
        yield "a value holds a later variable, so the order matters; use subs, or other names for the variables"


def _of_limits(part: Any) -> Iterator[str]:
    if isinstance(part, sympy.Limit) and part.args[2].has(sympy.oo, -sympy.oo) and not part.args[2].is_Number:
        yield "a limit at infinity must be at oo or -oo; change the variable"
    for _, *ends in part.limits if isinstance(part, ExprWithLimits) else ():
        if len(ends) == 1:
            yield "give the integral both limits, or neither"
        if any(end.is_extended_real is False or end.has(sympy.I) for end in ends):
            yield "a limit is not real; use a real parameter along the path"
        if ends and not isinstance(part, sympy.Integral):
            if any(end.is_finite and end.is_integer is False for end in ends):
                yield "a limit is not an integer; shift the index"
            if ends[0] is sympy.oo or ends[1] is -sympy.oo:
                yield "its infinite range is reversed; write the lower limit first"


def _of_matrices(part: Any) -> Iterator[str]:
    shapes = [arg.shape for arg in part.args if getattr(arg, "is_Matrix", False)]
    if isinstance(part, sympy.Abs) and shapes:
        yield "Abs of a matrix has several meanings; use Determinant, or Abs of an entry"
    if isinstance(part, sympy.KroneckerProduct) and part.has(sympy.ZeroMatrix):
        yield "a ZeroMatrix in a Kronecker product is not supported; call doit() on the product"
    if isinstance(part, Relational) and len(shapes) == 2:
        gaps = (sympy.Add(first, -second) for first, second in zip(*shapes, strict=True))
        if any(gap.is_zero is False for gap in gaps):
            yield f"its sides have the shapes {shapes[0]} and {shapes[1]}; give them the same"
