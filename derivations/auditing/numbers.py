"""Innocent reasons for two numbers to differ: rounding, a change of unit, a whole turn, a running total."""

import cmath
import math
from fractions import Fraction

from derivations.auditing.names import OPERATORS
from derivations.checking import survey
from derivations.checking.structure import is_call, rewrite, whole_number
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, number

_WHOLE_ROUNDING = 0.05  # a whole number this close to the other side, and within its last digit, may be rounded
_FRACTION_ROUNDING = 1e-3  # as in 22/7 for π
_ROUGHLY = 0.1  # what ≈ allows
_UNIT_RATIOS = (*(10.0**k for k in (2, 3, 4, 6, 9, 12)), 60, 3600, 3.6, 180 / math.pi, 1024)
_ANGLES = ("atan", "acot", "asin", "acos", "arg")

type Values = tuple[complex, complex]


def numerical_excuse(claim: Claim) -> str | None:
    statement = claim.statement
    has_figure = any(map(_is_figure, statement.args)) or any(map(_is_decimal, statement.walk()))
    if not (has_figure or not statement.symbols) or not (values := _values(claim)):
        return None
    if not all(map(cmath.isfinite, values)):
        return "one side diverges, which the text may be about"
    if _may_be_rounded(claim, values):
        return "the sides differ by no more than rounding could explain"
    if statement.has(*OPERATORS) or (statement.symbols and not any(map(_is_figure, statement.args))):
        return None
    small, large = sorted(map(abs, values))
    if any(math.isclose(large, ratio * small, rel_tol=0.02) for ratio in _UNIT_RATIOS):
        return "the sides may be in different units"
    if _differ_by_turns(statement, values):
        return "the sides may be the same angle, or one in another quadrant"
    if _carries_on(claim, values[0]):
        return "the right side carries on from the value of the left, as in a running total"
    return None


def _is_decimal(node: Formula) -> bool:
    return node.head is Head.NUMBER and "." in node.name


def _is_figure(side: Formula) -> bool:
    return side.head is Head.NUMBER or whole_number(side) is not None


def _values(claim: Claim) -> Values | None:
    trial = next((trial for trial in survey(claim, 3).trials if not trial.holds), None)
    try:
        return (complex(trial.lhs), complex(trial.rhs)) if trial else None
    except TypeError, OverflowError:  # a matrix, or a number too large to have been worked out by hand
        return None


def _may_be_rounded(claim: Claim, values: Values) -> bool:
    """Whether changing each figure by one in its last place could close the gap between the sides."""
    statement, gap, scale = claim.statement, values[0] - values[1], max(map(abs, values))
    slack = _ROUGHLY * scale * (statement.name == "approx")
    for decimal in [node for node in statement.walk() if _is_decimal(node)][:12]:
        left, right = _values(Claim(_nudged(statement, decimal), claim.assuming)) or values
        slack += abs(left - right - gap)
    for side, other in zip(statement.args, reversed(values), strict=True):
        if side.head is Head.DIVIDE and all(map(whole_number, side.args)):
            slack += _FRACTION_ROUNDING * scale
        elif whole := whole_number(side):
            last_digit = 10 ** (len(str(whole)) - len(str(whole).rstrip("0")))
            if last_digit > 1 or not other.real.is_integer():
                slack += min(last_digit, _WHOLE_ROUNDING * scale)
    return abs(gap) <= min(slack, 0.2 * scale)


def _nudged(statement: Formula, decimal: Formula) -> Formula:
    larger = number(Fraction(decimal.name) + Fraction(1, 10 ** len(decimal.name.partition(".")[2])))
    return rewrite(statement, lambda node: larger if node is decimal else None)


def _differ_by_turns(statement: Formula, values: Values) -> bool:
    is_inverse = any(is_call(node, *_ANGLES) for node in statement.walk())
    turns = abs(values[0] - values[1]) / (math.pi if is_inverse else 2 * math.pi)
    return statement.has(Head.CONSTANT, Head.CALL) and 0.5 < turns < 9 and abs(turns - round(turns)) < 1e-3


def _carries_on(claim: Claim, left: complex) -> bool:
    """3 × 4 = 12 + 2 = 14"""
    right = claim.statement.args[1]
    first = right.args[0] if right.head in (Head.ADD, Head.MULTIPLY, Head.DIVIDE) else right
    return first is not right and first.head is Head.NUMBER and abs(left - float(first.name)) < 1e-9 < abs(left - 1)
