"""From SymPy to formulas."""

from decimal import Decimal
from fractions import Fraction
from functools import singledispatch
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.formula import tree
from derivations.formula.conversion.letters import (
    free_letters,
    is_random,
    letter_of,
    require_distinct_names,
    tagged,
    untagged,
)
from derivations.formula.conversion.names import limit_variable
from derivations.formula.conversion.nodes import Node, as_sympy
from derivations.formula.conversion.refusals import require_expressible, unsupported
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
_CALLS = {getattr(sympy, row.sympy): row.name for row in FUNCTIONS.values() if row.sympy} | {
    sympy.transpose: "transpose"
}
_HEADS = {sympy.And: Head.AND, sympy.Or: Head.OR, sympy.Tuple: Head.TUPLE, sympy.FiniteSet: Head.FINITE_SET}
_ON_SCALARS = {
    sympy.MatAdd: sympy.Add,
    sympy.MatMul: sympy.Mul,
    sympy.MatPow: sympy.Pow,
    sympy.Inverse: sympy.Pow,
    sympy.Transpose: sympy.Mul,
    sympy.Adjoint: sympy.conjugate,
}
# By the name of the class, since importing sympy.stats takes as long as importing SymPy.
_MOMENTS = {
    f"sympy.stats.symbolic_probability.{head.title()}": head
    for head in (Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE, Head.PROBABILITY)
}


def from_sympy(expression: Any) -> Formula:
    """The formula that a SymPy expression, relation or set is written as.

    A claim also needs `conditions_of` for its assumptions, and `with_sympy_meaning` where the conventions differ.
    """
    return _reading(expression)[0]


def letters_in(expression: Any) -> list[Any]:
    """Its free symbols, sequences, functions, matrices and random variables."""
    return _reading(expression)[1]


def _reading(expression: Any) -> tuple[Formula, list[Any]]:
    require_expressible(expression := as_sympy(expression))
    formula = _read(expression)
    require_distinct_names(letters := free_letters(expression, formula))
    return untagged(formula), letters


def _read(expression: Any) -> Formula:
    return ATOMS.get(expression) or _REWRITTEN.get(expression) or _convert(expression)


def _all(expressions: Any) -> tuple[Formula, ...]:
    return tuple(map(_read, expressions))


@singledispatch
def _convert(expression: Any) -> Formula:
    kind, args = type(expression), expression.args
    if (letter := letter_of(expression)) is not None:
        is_draw = is_random(letter) and not expression.symbol.is_Symbol
        return Formula(Head.INDEXED, (tagged(letter), _read(expression.key))) if is_draw else tagged(letter)
    if kind in _HEADS:
        return Formula(_HEADS[kind], _all(args))
    if (moment := _MOMENTS.get(f"{kind.__module__}.{kind.__name__}")) and len(args) <= 2:
        return Formula(moment, _all(args))
    if kind is sympy.log and len(args) == 2:
        return call("log_base", *_all(args))
    if kind in _CALLS and FUNCTIONS[_CALLS[kind]].arity in (None, len(args)):
        return call(_CALLS[kind], *_all(args))
    if kind is sympy.loggamma and args[0].is_positive:
        return call("log", call("gamma", _read(args[0])))
    if kind is sympy.Identity:
        return constant("identity")
    if kind is sympy.ZeroMatrix:
        return number(0)
    if kind in (sympy.UnevaluatedExpr, sympy.Idx):
        return _read(args[0])
    raise unsupported(expression)


@_convert.register(Node)
def _node(expression: Any) -> Formula:
    return Formula(expression.head, _all(expression.operands), expression.label)


@_convert.register(sympy.Heaviside)
def _step(expression: Any) -> Formula:
    argument, at_zero = _all(expression.args)
    zero, one = number(0), number(1)
    middle = () if at_zero in (zero, one) else (at_zero, relation(argument, "=", zero))
    below = relation(argument, "<=" if at_zero == zero else "<", zero)
    return Formula(Head.CASES, (zero, below, *middle, one, ATOMS[sympy.true]))


@_convert.register(sympy.Trace)
@_convert.register(sympy.Determinant)
def _of_square_matrix(expression: Any) -> Formula:
    """Our identity takes its size from its neighbours, and in a multiple of it there are none."""
    (matrix,) = expression.args
    if (scale := _multiple_of_identity(matrix)) is None:
        return call(_CALLS[type(expression)], _read(matrix))
    combine = tree.multiply if isinstance(expression, sympy.Trace) else tree.power
    return combine(_read(scale), _read(matrix.rows))


def _multiple_of_identity(matrix: Any) -> Any:
    if not matrix.is_Matrix:
        return matrix
    if isinstance(matrix, sympy.Identity | sympy.ZeroMatrix):
        return sympy.Integer(isinstance(matrix, sympy.Identity))
    if (operation := _ON_SCALARS.get(type(matrix))) is None:
        return None
    scales = list(map(_multiple_of_identity, matrix.args))
    return None if None in scales else operation(*scales, evaluate=False)


@_convert.register(sympy.Rational)
def _rational(expression: Any) -> Formula:
    return number(Fraction(int(expression.p), int(expression.q)))


@_convert.register(sympy.Float)
def _decimal(expression: Any) -> Formula:
    written = f"{Decimal(str(expression)).copy_abs():f}"  # arithmetic on a Decimal would round it to 28 digits
    digits = Formula(Head.NUMBER, name=written.rstrip("0").rstrip(".") if "." in written else written)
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
    is_odd_root = exponent.is_Rational and exponent.q > 1 and exponent.q % 2
    if (is_odd_root and not base.is_nonnegative) or (base.is_negative and not exponent.as_numer_denom()[1].is_number):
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
    matrix, *place = expression.args
    row, column = (k + size if k.is_negative else k for k, size in zip(place, matrix.shape, strict=True))
    if matrix.shape == (1, 1):
        return _read(matrix)
    return Formula(Head.INDEXED, _all((matrix, row + 1) if matrix.cols == 1 else (matrix, row + 1, column + 1)))


@_convert.register(AppliedUndef)
def _application(expression: Any) -> Formula:
    return Formula(Head.APPLY, (tagged(expression.func), *_all(expression.args)))


@_convert.register(sympy.Derivative)
def _derivative(expression: Any) -> Formula:
    body = _read(expression.expr)
    if isinstance(expression.expr, AppliedUndef) and len(expression.variable_count) == 1:
        variable, order = expression.variable_count[0]
        if expression.expr.args == (variable,) and not isinstance(variable, sympy.Symbol):
            return Formula(Head.APPLY, (Formula(Head.PRIME, (body.args[0], _read(order)), "prime"), body.args[1]))
    # By f(x), SymPy holds x fixed.
    is_total = len(expression.expr.free_symbols) <= 1 and not any(by.has(AppliedUndef) for by in expression.args[1:])
    kind = "total" if is_total else "partial"
    for variable, order in expression.variable_count:
        body = Formula(Head.DERIVATIVE, (body, _read(variable), _read(order)), kind)
    return body


@_convert.register(sympy.Subs)
def _evaluated_at(expression: Any) -> Formula:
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
    if type(expression) not in (sympy.Integral, sympy.Sum, sympy.Product):
        raise unsupported(expression)
    head = Head(type(expression).__name__.lower())
    body = _read(expression.function)
    for limits in expression.limits:
        body = Formula(head if len(limits) == 3 else Head.ANTIDERIVATIVE, (body, *_all(limits)))
    return body


@_convert.register(sympy.Limit)
def _limit(expression: Any) -> Formula:
    _, letter, place, side = expression.args
    body, variable, point = _all(expression.args[:3])
    if not place.is_infinite:
        return Formula(Head.LIMIT, (body, variable, point), "" if side.name == "+-" else side.name)
    running = limit_variable(body, variable, bool(letter.is_integer))
    return Formula(Head.LIMIT, (body.substitute({variable.name: running}), running, point))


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
