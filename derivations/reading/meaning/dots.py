"""Sums and products written with dots, where the terms that are written leave no doubt of the others."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import factorial, prod
from zlib import crc32

from derivations.formula.tree import Formula, Head, add, constant, number, subtract, symbol
from derivations.reading.meaning.state import placed

_MOST_TERMS = 12
_MOST_NODES = 400


def without_dots(head: Head, parts: Sequence[Formula]) -> list[Formula]:
    """`parts` with a SUM or PRODUCT for the dots and the terms round them, or unchanged."""
    gaps = [k for k, part in enumerate(parts) if _is_dots(part)]
    is_endless = len(gaps) == 2 and gaps[1] == len(parts) - 1
    if len(gaps) != 1 + is_endless or not 0 < gaps[0] < len(parts) - 1 - is_endless or len(parts) > _MOST_TERMS:
        return list(parts)
    if sum(1 for part in parts for _ in part.walk()) > _MOST_NODES:
        return list(parts)
    before, after = parts[: gaps[0]], parts[gaps[0] + 1 : len(parts) - is_endless]
    if after[0] in before:
        return list(parts)  # like terms do not show how many there are
    try:
        found = _closed(head, before, after, is_endless)
        if found is None and head is Head.SUM and not is_endless:
            found = _closed(head, after[::-1], before[::-1], is_endless)
    except ArithmeticError:
        found = None
    return found or list(parts)


def _unplaced(formula: Formula) -> Formula:
    return formula.transform(lambda node: placed(node, None))


def _replaced(formula: Formula, old: Formula, new: Formula) -> Formula:
    return formula.transform(lambda node: new if node == old else node)


def _is_dots(part: Formula) -> bool:
    return (part.args[0] if part.head in (Head.NEGATE, Head.PLUS_MINUS) else part).head is Head.DOTS


def _closed(head: Head, before: Sequence[Formula], after: Sequence[Formula], is_endless: bool) -> list[Formula] | None:
    taken = {node.name for part in (*before, *after) for node in part.walk()}
    index = symbol(next((letter for letter in "kjmlr" if letter not in taken), r"\kappa"))
    fits = sorted(_fits(before, after[0], index), key=lambda fit: -fit[0])
    if not fits or (fits[1:] and fits[1][0] == fits[0][0] and fits[1][2] != fits[0][2]):
        return None if is_endless else _progression(head, before, after, index)
    count, start, last, term = fits[0]
    extra = 0
    while extra + 1 < len(after) and _value(after[extra + 1], {}) == _value(
        term, {index.name: _value(last, {}) + extra + 1}
    ):
        extra += 1
    if is_endless and extra + 1 < len(after):
        return None
    if head is Head.SUM and count < len(before) - 1:
        return None  # more than one odd term at the start suggests another rule
    upper = constant("infinity") if is_endless else add(last, number(extra)) if extra else last
    series = Formula(head, (_unplaced(term), index, number(start), _unplaced(upper)))
    return [*before[:-count], series, *after[extra + 1 :]]


def _fits(before: Sequence[Formula], general: Formula, index: Formula) -> Iterator[tuple[int, int, Formula, Formula]]:
    """Each way to read the term after the dots as a rule: how many terms it explains, from where, to where."""
    values = [_value(term, {}) for term in before]
    leaves = [
        node for node in general.walk() if node.head is Head.SYMBOL or (node.name.isdigit() and len(node.name) < 9)
    ]
    for last in dict.fromkeys(leaves):
        is_letter = last.head is Head.SYMBOL
        term = _replaced(general, last, index)
        is_evident = term == index or any(
            node.head in (Head.INDEXED, Head.APPLY) and index in node.args for node in term.walk()
        )
        for end in range(len(before) + 3):
            count = 0
            while (
                count < len(before)
                and count <= end
                and _try(term, {index.name: Fraction(end - count)}) == values[-1 - count]
            ):
                count += 1
            if count >= (1 if is_evident else 2 if is_letter else 3) and (is_letter or int(last.name) > end):
                yield count, end - count + 1, last, term


def _progression(
    head: Head, before: Sequence[Formula], after: Sequence[Formula], index: Formula
) -> list[Formula] | None:
    """n (n - 1) ... 2 \\cdot 1, whose terms go down by one."""
    pairs = [*pairwise(before), *pairwise(after)]
    if len(before) < 2 or any(_value(first, {}) - _value(second, {}) != 1 for first, second in pairs):
        return None
    first, last = _unplaced(before[0]), _unplaced(after[-1])
    if last.head is Head.NUMBER:
        return [Formula(head, (index, index, last, first))]
    if first.symbols & last.symbols:
        return [Formula(head, (subtract(first, index), index, number(0), subtract(first, last)))]
    return None


def _try(formula: Formula, values: dict[str, Fraction]) -> Fraction | None:
    try:
        return _value(formula, values)
    except ArithmeticError:
        return None


def _value(formula: Formula, values: dict[str, Fraction]) -> Fraction:
    """Exact arithmetic, with an arbitrary but fixed number for whatever is not arithmetic: equal terms agree."""
    parts = [_value(part, values) for part in formula.args]
    if any(abs(part.numerator) + part.denominator > 2**4000 for part in parts) or len(formula.name) > 100:
        raise OverflowError
    is_small = bool(parts) and parts[-1].denominator == 1 and abs(parts[-1]) <= 40
    match formula.head:
        case Head.NUMBER:
            return Fraction(formula.name)
        case Head.SYMBOL if formula.name in values:
            return values[formula.name]
        case Head.ADD:
            return sum(parts, Fraction(0))
        case Head.NEGATE:
            return -parts[0]
        case Head.MULTIPLY:
            return prod(parts, start=Fraction(1))
        case Head.DIVIDE:
            return parts[0] / parts[1]
        case Head.POWER if is_small:
            return parts[0] ** int(parts[1])
        case Head.POWER if parts[0] == 1:
            return parts[0]
        case Head.CALL if formula.name == "factorial" and is_small and parts[0] >= 0:
            return Fraction(factorial(int(parts[0])))
    return Fraction(crc32(f"{formula.head}{formula.name}{parts}".encode()) + 10**6, 1009)
