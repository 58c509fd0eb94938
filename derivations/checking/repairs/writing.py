"""Products and quotients put together as a person would write them."""

from fractions import Fraction

from derivations.checking.structure import ONE, ZERO, whole_number
from derivations.formula.tree import Formula, Head, divide, multiply, negate, number


def opposite(node: Formula) -> Formula:
    return node.args[0] if node.head is Head.NEGATE else negate(node)


def factors_of(node: Formula) -> tuple[Formula, ...]:
    return node.args if node.head is Head.MULTIPLY else () if node == ONE else (node,)


def terms_of(node: Formula) -> tuple[Formula, ...]:
    return node.args if node.head is Head.ADD else () if node == ZERO else (node,)


def times(factor: Formula, node: Formula) -> Formula:
    """The product as a person would write it: signs in front, and numbers before letters."""
    if factor.head is Head.NEGATE:
        return opposite(times(factor.args[0], node))
    if node.head is Head.NEGATE:
        return negate(times(factor, node.args[0]))
    if factor.head is Head.DIVIDE:
        return over(times(factor.args[0], node), factor.args[1])
    if node.head is Head.DIVIDE:
        return node.with_args(times(factor, node.args[0]), node.args[1])
    ours, theirs = factors_of(factor), factors_of(node)
    if ours and theirs and theirs[0].head is Head.NUMBER:
        first, second = whole_number(ours[0]), whole_number(theirs[0])
        if first is not None and second is not None:
            return multiply(number(first * second), *ours[1:], *theirs[1:])
        return multiply(theirs[0], *ours, *theirs[1:])
    return multiply(*ours, *theirs)


def over(node: Formula, divisor: Formula) -> Formula:
    if node.head is Head.NEGATE:
        return negate(over(node.args[0], divisor))
    if node.head is Head.DIVIDE:
        return node.with_args(node.args[0], times(divisor, node.args[1]))
    if node.head is Head.MULTIPLY and node.args[0].head is Head.DIVIDE:
        return node.with_args(over(node.args[0], divisor), *node.args[1:])
    return divide(node, divisor)


def scaled(node: Formula, ratio: Fraction) -> Formula:
    """The node times a positive rational, which merges with the numbers that it already has."""
    if node.head is Head.NEGATE:
        return negate(scaled(node.args[0], ratio))
    if node.head is Head.MULTIPLY and node.args[0].head is Head.DIVIDE:
        return multiply(*factors_of(scaled(node.args[0], ratio)), *node.args[1:])
    parts = [list(factors_of(part)) for part in (node.args if node.head is Head.DIVIDE else (node, ONE))]
    for part, exponent in zip(parts, (1, -1), strict=True):
        if part and part[0].head is Head.NUMBER and (value := whole_number(part[0])):
            ratio *= Fraction(value) ** exponent
            del part[0]
    above, below = (
        multiply(*factors_of(number(whole)), *part) for whole, part in zip(ratio.as_integer_ratio(), parts, strict=True)
    )
    return above if below == ONE else divide(above, below)
