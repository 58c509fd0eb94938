"""Derivatives, and where a formula is smooth enough for the theorems that use them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from derivations.checking.evaluation.differentiation import Differentiator
from derivations.checking.evaluation.failures import NoValue
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Bound, Value
from derivations.checking.structure import EXPECTATIONS, ITERATED, is_infinite, rewrite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_HIGHEST_ORDER = 12
_EVERYWHERE = ("exp", "sin", "cos", "sinh", "cosh", "erf", "erfc")
_ON_THE_REAL_LINE = ("atan", "tanh", "sech", "asinh")
DIVISORS = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin", "coth": "sinh", "csch": "sinh"}
# What must be positive. Those that are continuous where it vanishes come first.
_CLOSED: dict[str, Callable[[Value], Value]] = {
    "sqrt": lambda x: x,
    "root": lambda x: x,
    "asin": lambda x: 1 - x**2,
    "acos": lambda x: 1 - x**2,
    "acosh": lambda x: x - 1,
}
_OPEN: dict[str, Callable[[Value], Value]] = {
    "log": lambda x: x,
    "gamma": lambda x: x,
    "digamma": lambda x: x,
    "factorial": lambda x: x + 1,
    "atanh": lambda x: 1 - x**2,
}
_ROOM = _CLOSED | _OPEN


@dataclass(frozen=True)
class Range:
    """An open interval. An end that is None is infinite."""

    lower: Value | None
    upper: Value | None

    @property
    def bounds(self) -> list[Bound]:
        return [Bound(end, side) for end, side in ((self.lower, 1), (self.upper, -1)) if end is not None]

    def contains(self, algebra: Algebra, point: Value) -> bool:
        return all(algebra.positive((point - bound.value) * bound.side) for bound in self.bounds)

    def inner_points(self, algebra: Algebra) -> list[Value]:
        ends = self.bounds
        simple = [algebra.number(k) for k in (0, 1, -1, Fraction(1, 2))]
        middle = [(ends[0].value + ends[1].value) / 2] if len(ends) == 2 else [end.value + end.side for end in ends]
        return [point for point in simple if self.contains(algebra, point)] + middle


def range_of(algebra: Algebra, variable: Formula) -> tuple[Range, list[Value]]:
    """An open interval that holds the variable, except at the ends that are listed."""
    bounds = algebra.bounds(algebra.atom_of(variable))
    ends = [_tightest(algebra, [bound for bound in bounds if bound.side == side]) for side in (1, -1)]
    lower, upper = (end.value if end else None for end in ends)
    return Range(lower, upper), [end.value for end in ends if end and not end.strict]


def _tightest(algebra: Algebra, bounds: list[Bound]) -> Bound | None:
    best = None
    for bound in sorted(bounds, key=lambda bound: not bound.strict):
        if best is None or algebra.positive((bound.value - best.value) * bound.side):
            best = bound
    return best


def across(algebra: Algebra, formula: Formula, variable: Formula, span: Range) -> tuple[Formula, Formula]:
    """The formula in a dummy that runs over the whole interval, and that dummy."""
    ends = frozenset[str]().union(*(bound.value.symbols for bound in span.bounds))
    dummy = algebra.dummy(variable, span.bounds, formula.symbols - {variable.name} | ends)
    return formula.substitute({variable.name: dummy}), dummy


def differentiate(formula: Formula, variable: Formula) -> Formula:
    try:
        return Differentiator(variable)(formula)
    except NoValue as error:
        raise OutOfReach from error


def slope(algebra: Algebra, formula: Formula, variable: Formula) -> Value:
    return algebra.value(differentiate(formula, variable))


def derivative(algebra: Algebra, node: Formula) -> Value:
    value = algebra.value(worked_out(algebra, node))
    algebra.note("differentiation", "By the rules of differentiation, {} is {}.", node, value)
    return value


def worked_out(algebra: Algebra, formula: Formula, elsewhere: bool = False) -> Formula:
    """The formula with its derivatives taken, to be evaluated here or, where no assumption reaches, `elsewhere`.

    That is done on the tree, so that what is known of one point cannot leak into its neighbourhood.
    """

    def rule(node: Formula) -> Formula | None:
        if node.bound and any(map(_is_limiting, node.walk())):
            return node
        if node.head is not Head.DERIVATIVE:
            return None
        body, variable, order = node.args
        count = algebra.value(order).whole
        require(count is not None and 0 <= count <= _HIGHEST_ORDER)
        # In dy/dx the author's y varies with x, though nothing here says how.
        require(body.symbols & variable.symbols or not body.symbols)
        body = _ready_to_differentiate(algebra, rewrite(body, rule), variable, elsewhere)
        for _ in range(count or 0):
            body = differentiate(body, variable)
        return body

    return rewrite(formula, rule)


def _is_limiting(node: Formula) -> bool:
    if node.head in ITERATED:
        return any(map(is_infinite, node.args[2:]))
    return node.head in (Head.INTEGRAL, Head.REGION_INTEGRAL, Head.LIMIT, Head.DENSITY, *EXPECTATIONS)


def _ready_to_differentiate(algebra: Algebra, body: Formula, variable: Formula, elsewhere: bool) -> Formula:
    """Limiting processes need not commute with a derivative, so they are evaluated first."""
    letters, names = algebra.letters, variable.symbols
    require(variable.head in (Head.SYMBOL, Head.INDEXED) and not letters.has_bare_array(tree.add(body, variable)))
    require(not any(names & tied and body.symbols & tied - names for tied in letters.tied))
    require(not any(map(_is_bare_prime, body.walk())))

    def rule(node: Formula) -> Formula | None:
        if not node.symbols & names:
            return node
        if not (_is_limiting(node) or (node.bound and any(map(_is_limiting, node.walk())))):
            return None
        if node.head is Head.INTEGRAL and not node.args[0].symbols & names - {node.args[1].name}:
            return node
        require(variable.head is Head.SYMBOL)
        moved, dummy = across(
            algebra, node, variable, Range(None, None) if elsewhere else range_of(algebra, variable)[0]
        )
        return algebra.value(moved).formula.substitute({dummy.name: variable})

    return rewrite(body, rule)


def _is_bare_prime(node: Formula) -> bool:
    return any(arg.head is Head.PRIME for arg in node.args[node.head is Head.APPLY :])


def is_smooth(algebra: Algebra, formula: Formula, variable: Formula | None) -> bool:
    """Whether the formula is differentiable wherever the variable may be. With None, every part must be defined."""
    return _is_regular(algebra, formula, variable, algebra.value, closed=False)


def is_continuous(algebra: Algebra, formula: Formula, variable: Formula) -> bool:
    return _is_regular(algebra, formula, variable, algebra.value, closed=True)


def is_regular_at(algebra: Algebra, formula: Formula, variable: Formula, point: Value, closed: bool) -> bool:
    """Smooth at the point or, if `closed`, continuous from the side on which the formula is defined."""
    return _is_regular(algebra, formula, variable, lambda part: algebra.at(part, variable, point), closed)


def _is_regular(
    algebra: Algebra, formula: Formula, variable: Formula | None, value: Callable[[Formula], Value], closed: bool
) -> bool:
    if variable is not None and variable.name not in formula.symbols:
        return True
    if formula.head is Head.INTEGRAL:
        inside = formula.args[0].has(Head.APPLY) or not (variable and variable.name in formula.args[0].symbols)
        return inside and all(_is_regular(algebra, end, variable, value, closed) for end in formula.args[2:])
    if formula.head in (Head.INDEXED, Head.SUM):
        return variable is None
    parts = formula.args[formula.head is Head.APPLY :]
    try:
        inner = all(_is_regular(algebra, part, variable, value, closed) for part in parts)
        return inner and _node_is_regular(algebra, formula, value, closed)
    except OutOfReach:
        return False


def _node_is_regular(algebra: Algebra, node: Formula, value: Callable[[Formula], Value], closed: bool) -> bool:
    if node.head is Head.DIVIDE:
        return _nonzero(algebra, value(node.args[1]))
    if node.head is Head.POWER:
        exponent = value(node.args[1])
        steady = exponent.is_integer and node.args[1].symbols <= algebra.integers
        if steady and algebra.nonnegative(exponent):
            return True
        base = value(node.args[0])
        touches = closed and algebra.nonnegative(base) and algebra.positive(exponent)
        return _nonzero(algebra, base) if steady else touches or algebra.positive(base)
    if node.head is Head.CALL:
        return _call_is_regular(algebra, node, value, closed)
    if node.head is Head.APPLY:
        return not node.args[0].has(Head.INVERSE)
    return node.head in (Head.NUMBER, Head.SYMBOL, Head.CONSTANT, Head.ADD, Head.NEGATE, Head.MULTIPLY)


def _call_is_regular(algebra: Algebra, node: Formula, value: Callable[[Formula], Value], closed: bool) -> bool:
    name = node.name
    if name in _EVERYWHERE:
        return True
    argument = value(node.args[0])
    if name in DIVISORS:
        return _nonzero(algebra, value(tree.call(DIVISORS[name], *node.args)))
    if name in _ROOM:
        room = _ROOM[name](argument)
        return algebra.nonnegative(room) if closed and name in _CLOSED else algebra.positive(room)
    if name == "abs":
        return closed or (argument.is_real and _nonzero(algebra, argument))
    return name in _ON_THE_REAL_LINE and argument.is_real


def _nonzero(algebra: Algebra, value: Value) -> bool:
    if value == 0:
        return False
    if not (known := algebra.nonzero(value)) and value.is_real:
        algebra.forks.append(value)
    return known
