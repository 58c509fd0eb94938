"""From formulas to SymPy."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from derivations.errors import DerivationsError
from derivations.formula.conversion.nodes import node
from derivations.formula.conversion.reading import ATOMS
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head

_ATOMS = {formula: atom for atom, formula in ATOMS.items()}
_LARGEST_NUMBER = 10_000
_GROWING = ("factorial", "double_factorial", "gamma", "binomial", "zeta", "digamma", "polygamma")
_BUILDERS: dict[Head, Callable[..., Any]] = {
    Head.ADD: lambda first, *rest: sum(rest, first),
    Head.NEGATE: lambda operand: -operand,
    Head.MULTIPLY: lambda *factors: sympy.prod(factors),
    Head.DIVIDE: lambda numerator, denominator: numerator / denominator,
    Head.DERIVATIVE: lambda body, variable, order: sympy.Derivative(body, (variable, order)),
    Head.ANTIDERIVATIVE: sympy.Integral,
    Head.INTEGRAL: lambda body, *limits: sympy.Integral(body, limits),
    Head.SUM: lambda body, *limits: sympy.Sum(body, limits),
    Head.PRODUCT: lambda body, *limits: sympy.Product(body, limits),
    Head.AT: sympy.Subs,
    Head.CASES: lambda *parts: sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
    Head.MATRIX: lambda *rows: sympy.ImmutableMatrix([list(row) for row in rows]),
    Head.TUPLE: sympy.Tuple,
    Head.AND: sympy.And,
    Head.OR: sympy.Or,
}


def to_sympy(formula: Formula, symbols: Mapping[str, sympy.Basic] | None = None) -> Any:
    """The formula in SymPy. Letters that `symbols` does not name are real, and what SymPy lacks is an inert `Node`.

    Arithmetic is evaluated as usual. Relations, floors and the like are not, since SymPy may get them wrong.
    """
    try:
        return _write(formula, symbols or {})
    except (TypeError, ValueError) as error:
        raise DerivationsError(f"SymPy cannot hold {formula!r}: {error}") from error


def _write(formula: Formula, symbols: Mapping[str, sympy.Basic]) -> Any:
    if not formula.args and formula in _ATOMS:
        return _ATOMS[formula]
    head, name = formula.head, formula.name
    if head is Head.NUMBER:
        return sympy.Rational(*Fraction(name).as_integer_ratio())
    if head is Head.SYMBOL:
        return symbols[name] if name in symbols else sympy.Symbol(name, real=True)
    args = [_write(arg, symbols) for arg in formula.args]
    if head in _BUILDERS and all(arg.head is not Head.UNSTATED for arg in formula.args):
        return _BUILDERS[head](*args)
    built = _special(formula, args)
    return node(head, *args, name=name) if built is None else built


def _special(formula: Formula, args: list[Any]) -> Any:
    match formula.head:
        case Head.POWER:
            return _power(*args)
        case Head.CALL:
            return _call(formula.name, args)
        case Head.INDEXED if isinstance(args[0], sympy.MatrixExpr):
            return args[0][args[1] - 1, args[2] - 1 if len(args) > 2 else 0]
        case Head.INDEXED if isinstance(args[0], sympy.Symbol):
            return sympy.IndexedBase(args[0])[tuple(args[1:])]
        case Head.APPLY:
            return _application(formula.args[0], args)
        case Head.LIMIT:
            return sympy.Limit(*args, formula.name or ("+" if args[2].is_infinite else "+-"))
        case Head.RELATION if formula.name != "approx":
            return sympy.Rel(*args, "==" if formula.name == "=" else formula.name, evaluate=False)
        case Head.MEMBER if isinstance(args[1], sympy.Set):
            return sympy.Contains(*args, evaluate=False)
        case Head.INTERVAL:
            return sympy.Interval(*args, formula.name[0] == "(", formula.name[1] == ")")
    return None


def _power(base: Any, exponent: Any) -> Any:
    if exponent.is_Rational and abs(exponent) > _LARGEST_NUMBER:
        return sympy.Pow(base, exponent, evaluate=False)
    if exponent.is_Rational and exponent.q > 1 and exponent.q % 2 and base.is_real and not base.is_nonnegative:
        return sympy.real_root(base, exponent.q) ** exponent.p
    return base**exponent


def _call(name: str, args: list[Any]) -> Any:
    if name == "log_base":
        return sympy.log(args[0]) / sympy.log(args[1])
    if not FUNCTIONS[name].sympy or name == "gcd":  # SymPy's gcd of two letters is that of polynomials, 1
        return None
    function = getattr(sympy, FUNCTIONS[name].sympy)
    huge = name in _GROWING and any(arg.is_Rational and abs(arg) > _LARGEST_NUMBER for arg in args)
    rounds = name in ("floor", "ceiling", "mod", "sign", "max", "min") and not all(arg.is_Rational for arg in args)
    return function(*args, evaluate=False) if huge or rounds else function(*args)


def _application(function: Formula, args: list[Any]) -> Any:
    if function.head is Head.SYMBOL:
        return sympy.Function(function.name)(*args[1:])
    if function.head is Head.PRIME and function.args[0].head is Head.SYMBOL and len(args) == 2:
        dummy = sympy.Dummy("xi")
        slope = sympy.Derivative(sympy.Function(function.args[0].name)(dummy), (dummy, args[0].operands[1]))
        return sympy.Subs(slope, dummy, args[1])
    return None
