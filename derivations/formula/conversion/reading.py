"""From SymPy to formulas."""

from decimal import Decimal
from fractions import Fraction
from functools import singledispatch
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.errors import DerivationsError
from derivations.formula import tree
from derivations.formula.conversion.nodes import Node, as_sympy
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, call, constant, number, relation

_INFINITY = constant("infinity")
ATOMS = {
    sympy.pi: constant("pi"),
    sympy.E: constant("e"),
    sympy.I: constant("i"),
    sympy.oo: _INFINITY,
    -sympy.oo: tree.negate(_INFINITY),
    sympy.true: Formula(Head.AND),
    sympy.false: Formula(Head.OR),
    sympy.S.Naturals0: Formula(Head.NUMBER_SET, name="N"),
    sympy.S.Integers: Formula(Head.NUMBER_SET, name="Z"),
    sympy.S.Rationals: Formula(Head.NUMBER_SET, name="Q"),
    sympy.S.Reals: Formula(Head.NUMBER_SET, name="R"),
    sympy.S.Complexes: Formula(Head.NUMBER_SET, name="C"),
}
_REWRITTEN = {
    sympy.EulerGamma: tree.negate(call("digamma", number(1))),
    sympy.GoldenRatio: tree.divide(tree.add(number(1), call("sqrt", number(5))), number(2)),
}
_CALLS = {row.sympy: row.name for row in FUNCTIONS.values() if row.sympy} | {"transpose": "transpose"}
# By the name of the class, since importing sympy.stats takes as long as importing SymPy.
_HEADS = {
    "And": Head.AND,
    "Or": Head.OR,
    "Tuple": Head.TUPLE,
    "FiniteSet": Head.FINITE_SET,
    "Expectation": Head.EXPECTATION,
    "Variance": Head.VARIANCE,
    "Covariance": Head.COVARIANCE,
    "Probability": Head.PROBABILITY,
}


def from_sympy(expression: Any) -> Formula:
    """The formula that a SymPy expression, relation or set stands for. See `conditions_of` for its assumptions."""
    expression = as_sympy(expression)
    spelled: dict[str, sympy.Symbol] = {}
    for letter in sorted(expression.atoms(sympy.Symbol), key=sympy.default_sort_key):
        other = spelled.setdefault(latex_name(letter.name), letter)
        if other.name != letter.name:
            raise DerivationsError(f"the symbols {other} and {letter} are written alike; rename one of them")
    return _read(expression)


def latex_name(name: str) -> str:
    r"""The canonical LaTeX of a SymPy name: `sigma_b` is `\sigma_{b}`, and `xbar` is `\bar{x}`."""
    return sympy.latex(sympy.Symbol(name))


def _read(expression: Any) -> Formula:
    return ATOMS.get(expression) or _REWRITTEN.get(expression) or _convert(expression)


def _all(expressions: Any) -> tuple[Formula, ...]:
    return tuple(map(_read, expressions))


@singledispatch
def _convert(expression: Any) -> Formula:
    kind, args = type(expression).__name__, expression.args
    if kind in _HEADS and not (kind == "Covariance" and len(args) > 2):
        return Formula(_HEADS[kind], _all(args))
    if kind in ("RandomSymbol", "RandomIndexedSymbol"):
        return _read(expression.symbol)
    if kind == "log" and len(args) == 2:
        return call("log_base", *_all(args))
    if kind in _CALLS and FUNCTIONS[_CALLS[kind]].arity in (None, len(args)):
        return call(_CALLS[kind], *_all(args))
    if kind == "Heaviside":
        return _read(expression.rewrite(sympy.Piecewise))
    if kind == "loggamma" and args[0].is_positive:
        return call("log", call("gamma", _read(args[0])))
    if kind == "Identity":
        return constant("identity")
    if kind == "ZeroMatrix":
        return number(0)
    if kind in ("UnevaluatedExpr", "IndexedBase", "Idx"):
        return _read(args[0])
    raise DerivationsError(f"cannot check {expression}: SymPy's {kind} is not supported; write it in other terms")


@_convert.register(Node)
def _node(expression: Any) -> Formula:
    return Formula(expression.head, _all(expression.operands), expression.label)


@_convert.register(sympy.Symbol)
@_convert.register(sympy.MatrixSymbol)
def _symbol(expression: Any) -> Formula:
    name = latex_name(expression.name)
    return tree.fresh_symbol(name, frozenset()) if expression.is_Dummy else tree.symbol(name)


@_convert.register(sympy.Rational)
def _rational(expression: Any) -> Formula:
    return number(Fraction(int(expression.p), int(expression.q)))


@_convert.register(sympy.Float)
def _decimal(expression: Any) -> Formula:
    digits = Formula(Head.NUMBER, name=f"{Decimal(str(abs(expression))).normalize():f}")
    return tree.negate(digits) if expression < 0 else digits


@_convert.register(sympy.Add)
def _sum_of_terms(expression: Any) -> Formula:
    terms = _all(expression.args if expression.is_Matrix else expression.as_ordered_terms())
    return tree.add(*sorted(terms, key=lambda term: term.head is Head.NEGATE))


@_convert.register(sympy.Mul)
def _product_of_factors(expression: Any) -> Formula:
    above, below, negative = [], [], False
    for factor in expression.args:
        if factor.is_Number and factor.is_extended_negative:
            factor, negative = -factor, not negative
        if factor.is_Rational:
            above += [number(int(factor.p))] * (factor.p != 1)
            below += [number(int(factor.q))] * (factor.q != 1)
        elif _is_reciprocal(factor):
            below.append(_raised(factor.base, -factor.exp))
        else:
            above.append(_read(factor))
    product = tree.divide(tree.multiply(*above), tree.multiply(*below)) if below else tree.multiply(*above)
    return tree.negate(product) if negative else product


def _is_reciprocal(factor: Any) -> bool:
    return bool(factor.is_Pow and factor.is_commutative and factor.exp.is_Rational and factor.exp < 0)


def _raised(base: Any, exponent: Any) -> Formula:
    if exponent == 1:
        return _read(base)
    if exponent == sympy.S.Half:
        return call("sqrt", _read(base))
    if exponent.is_Rational and exponent.q > 1 and exponent.q % 2 and not base.is_nonnegative:
        # SymPy takes the principal root, where ours of a negative number is the real one.
        return call("exp", tree.multiply(_read(exponent), call("log", _read(base))))
    return tree.power(_read(base), _read(exponent))


@_convert.register(sympy.Pow)
@_convert.register(sympy.MatPow)
def _power(expression: Any) -> Formula:
    if _is_reciprocal(expression):
        return tree.divide(number(1), _raised(expression.base, -expression.exp))
    return _raised(expression.base, expression.exp)


@_convert.register(sympy.Indexed)
@_convert.register(MatrixElement)
def _indexed(expression: Any) -> Formula:
    if isinstance(expression, sympy.Indexed):
        return Formula(Head.INDEXED, _all(expression.args))
    # SymPy counts rows and columns from 0, and we from 1.
    matrix, row, column = expression.args
    if matrix.shape == (1, 1):
        return _read(matrix)
    return Formula(Head.INDEXED, _all((matrix, row + 1) if matrix.cols == 1 else (matrix, row + 1, column + 1)))


@_convert.register(AppliedUndef)
def _application(expression: Any) -> Formula:
    return Formula(Head.APPLY, (tree.symbol(latex_name(expression.name)), *_all(expression.args)))


@_convert.register(sympy.Derivative)
def _derivative(expression: Any) -> Formula:
    body = _read(expression.expr)
    if isinstance(expression.expr, AppliedUndef) and len(expression.variable_count) == 1:
        variable, order = expression.variable_count[0]
        if expression.expr.args == (variable,) and not isinstance(variable, sympy.Symbol):
            return Formula(Head.APPLY, (Formula(Head.PRIME, (body.args[0], _read(order)), "prime"), body.args[1]))
    kind = "total" if len(expression.expr.free_symbols) <= 1 else "partial"
    for variable, order in expression.variable_count:
        body = Formula(Head.DERIVATIVE, (body, _read(variable), _read(order)), kind)
    return body


@_convert.register(sympy.Subs)
def _evaluated_at(expression: Any) -> Formula:
    if any(point.has(*expression.variables[k + 1 :]) for k, point in enumerate(expression.point)):
        raise DerivationsError(f"cannot check {expression}: nest one Subs in another to fix their order")
    body = _read(expression.expr)
    for variable, point in zip(_all(expression.variables), _all(expression.point), strict=True):
        inner = body.args[0] if body.head is Head.DERIVATIVE and body.args[1] == variable else None
        if inner and inner.head is Head.APPLY and inner.args[1:] == (variable,):
            body = Formula(Head.APPLY, (Formula(Head.PRIME, (inner.args[0], body.args[2]), "prime"), point))
        else:
            body = Formula(Head.AT, (body, variable, point))
    return body


@_convert.register(sympy.Integral)
@_convert.register(sympy.Sum)
@_convert.register(sympy.Product)
def _over_a_range(expression: Any) -> Formula:
    head = Head(type(expression).__name__.lower())
    body = _read(expression.function)
    for limits in expression.limits:
        if len(limits) == 2:
            raise DerivationsError(f"cannot check {expression}: give the integral both limits, or neither")
        body = Formula(head if len(limits) == 3 else Head.ANTIDERIVATIVE, (body, *_all(limits)))
    return body


@_convert.register(sympy.Limit)
def _limit(expression: Any) -> Formula:
    body, variable, point, side = expression.args
    return Formula(
        Head.LIMIT, _all((body, variable, point)), "" if point.is_infinite or side.name == "+-" else side.name
    )


@_convert.register(sympy.Piecewise)
def _cases(expression: Any) -> Formula:
    return Formula(Head.CASES, _all(part for piece in expression.args for part in piece.args))


@_convert.register(sympy.ImmutableDenseMatrix)
@_convert.register(sympy.ImmutableSparseMatrix)
def _matrix(expression: Any) -> Formula:
    return Formula(Head.MATRIX, tuple(Formula(Head.TUPLE, _all(row)) for row in expression.tolist()))


@_convert.register(Relational)
def _relation(expression: Any) -> Formula:
    return relation(_read(expression.lhs), expression.rel_op.replace("==", "="), _read(expression.rhs))


@_convert.register(sympy.Contains)
def _member(expression: Any) -> Formula:
    element, collection = expression.args
    if collection is sympy.S.Naturals:
        natural = Formula(Head.MEMBER, _all((element, sympy.S.Naturals0)))
        return Formula(Head.AND, (natural, relation(_read(element), ">=", number(1))))
    return Formula(Head.MEMBER, _all(expression.args))


@_convert.register(sympy.Interval)
def _interval(expression: Any) -> Formula:
    ends = ("(" if expression.left_open else "[") + (")" if expression.right_open else "]")
    return Formula(Head.INTERVAL, _all((expression.start, expression.end)), ends)
