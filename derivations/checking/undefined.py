"""Shows that a side is defined nowhere, by bounding its parts over the whole domain."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import inf, nextafter

from flint import arb

from derivations.checking.structure import ALWAYS_EVALUATED, whole_number
from derivations.formula.functions import FUNCTIONS
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head

type End = Fraction | float
type Range = tuple[End, End]  # closed, and holding every value that the formula takes where it is defined

_EVERYTHING: Range = (-inf, inf)
_KNOWN = {"sin": (-1, 1), "cos": (-1, 1), "cosh": (1, inf), "abs": (0, inf)}


def _product(first: Range, second: Range) -> Range:
    ends = [0 if 0 in (a, b) else a * b for a in first for b in second]
    return min(ends), max(ends)


def _image(name: str, end: End, direction: float) -> End:
    row = FUNCTIONS[name]
    assert row.arb is not None
    end = min(max(end, row.domain.lower), row.domain.upper)
    value = row.arb(arb(end) if isinstance(end, float) else arb(end.numerator) / end.denominator)
    if not abs(value) < 1e300:
        return direction
    bound = float(value.upper() if direction > 0 else value.lower())
    return Fraction(bound if value.is_integer() else nextafter(bound, direction))


def _range(node: Formula, known: dict[str, Range]) -> Range:
    if node.head is Head.NUMBER and len(node.name) < 100:
        return Fraction(node.name), Fraction(node.name)
    if node.head is Head.SYMBOL:
        return known.get(node.name, _EVERYTHING)
    if node.head is Head.CONSTANT:
        return {"pi": (Fraction(157, 50), Fraction(22, 7)), "e": (Fraction(27, 10), Fraction(11, 4))}.get(
            node.name, _EVERYTHING
        )
    if node.head not in ALWAYS_EVALUATED:
        return _EVERYTHING
    (low, high), *rest = parts = [_range(arg, known) for arg in node.args]
    match node.head:
        case Head.ADD:
            return sum(part[0] for part in parts), sum(part[1] for part in parts)
        case Head.NEGATE:
            return -high, -low
        case Head.MULTIPLY:
            return reduce(_product, parts)
        case Head.DIVIDE if rest[0][0] >= 0 and rest[0][1] > 0:
            return _product(
                (low, high), (0 if rest[0][1] == inf else 1 / rest[0][1], 1 / rest[0][0] if rest[0][0] else inf)
            )
        case Head.POWER if 0 < (exponent := whole_number(node.args[1]) or 0) <= 8:
            ends = [low**exponent, high**exponent]
            return 0 if exponent % 2 == 0 and low < 0 < high else min(ends), max(ends)
        case Head.POWER if low > 0:
            return 0, inf
        case Head.CALL if FUNCTIONS[node.name].increasing:
            return _image(node.name, low, -inf), _image(node.name, high, inf)
    return _KNOWN.get(node.name, _EVERYTHING)


def _parts(side: Formula) -> Iterator[Formula]:
    """Those without whose value the side has none."""
    if side.head in ALWAYS_EVALUATED:
        for arg in side.args:
            yield from _parts(arg)
        yield side


def _ranges(conditions: list[Formula]) -> dict[str, Range]:
    known: dict[str, Range] = {}
    for condition in conditions:
        if condition.head is Head.RELATION and condition.name[0] in "<>":
            small, large = condition.args if condition.name[0] == "<" else condition.args[::-1]
            low, high = _range(small, known), _range(large, known)
            if small.head is Head.SYMBOL:
                known[small.name] = low[0], min(low[1], high[1])
            if large.head is Head.SYMBOL:
                known[large.name] = max(low[0], high[0]), high[1]
    return known


def without_room(conditions: list[Formula]) -> str | None:
    """A letter whose lower bound is above its upper bound."""
    try:
        return next((name for name, (low, high) in _ranges(conditions).items() if low > high), None)
    except OverflowError:
        return None


def why_undefined(side: Formula, conditions: list[Formula]) -> str | None:
    """For a side in real scalars. None where that is not shown."""
    try:
        known = _ranges(conditions)
        for node in _parts(side):
            if node.head is Head.DIVIDE and _range(node.args[1], known) == (0, 0):
                return f"${to_latex(node)}$ divides by zero"
            if node.head is Head.CALL and not (domain := FUNCTIONS[node.name].domain).outside:
                low, high = _range(node.args[0], known)
                is_below = high < domain.lower or (high == domain.lower and domain.ends[0] == "(")
                if is_below or low > domain.upper or (low == domain.upper and domain.ends[1] == ")"):
                    return f"the argument of ${to_latex(node)}$ is never in its domain"
    except OverflowError:
        return None
    return None
