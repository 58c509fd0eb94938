"""Questions about the form of a formula that several parts of the checker ask."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import is_

from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, constant, negate, number, symbol

ZERO, ONE, TWO = number(0), number(1), number(2)
INFINITY = constant("infinity")
MINUS_INFINITY = negate(INFINITY)
ALWAYS = Formula(Head.AND)
ALWAYS_EVALUATED = (Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE, Head.POWER, Head.CALL)  # in all their parts
CONDITIONS = (Head.RELATION, Head.AND, Head.OR, Head.MEMBER)
EXPECTATIONS = (Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE, Head.PROBABILITY)
ITERATED = (Head.SUM, Head.PRODUCT)

# Sizes that a claim leaves unsaid become variables of their own, and a counterexample shows them by these names.
DIMENSION = symbol(r"\text{dimension}")
TERMS = symbol(r"\text{terms}")


def nodes(formulas: Iterable[Formula]) -> Iterator[Formula]:
    return chain.from_iterable(map(Formula.walk, formulas))


def symbols_of(formulas: Iterable[Formula]) -> frozenset[str]:
    return frozenset[str]().union(*[formula.symbols for formula in formulas])


def whole_number(node: Formula) -> int | None:
    """The value of a literal integer."""
    if node.head is Head.NEGATE:
        value = whole_number(node.args[0])
        return None if value is None else -value
    return int(node.name) if node.head is Head.NUMBER and node.name.isdigit() and len(node.name) < 100 else None


def is_call(node: Formula, *names: str) -> bool:
    return node.head is Head.CALL and node.name in names


def is_equation(node: Formula) -> bool:
    return node.head is Head.RELATION and node.name == "="


def is_infinite(node: Formula) -> bool:
    return node in (INFINITY, MINUS_INFINITY)


def is_rough(node: Formula) -> bool:
    """Whether this very node can make a jump or a kink."""
    return node.head is Head.CASES or (node.head is Head.CALL and not FUNCTIONS[node.name].smooth)


def letter_of(node: Formula) -> str | None:
    """The letter at the heart of x, x_i, f(x), f'(x) or f_k^{-1}(x)."""
    while node.head in (Head.INDEXED, Head.APPLY, Head.PRIME, Head.INVERSE):
        node = node.args[0]
    return node.name if node.head is Head.SYMBOL else None


def key_of(node: Formula) -> str:
    """The name under which a point holds a letter. x, x_i, x_{ij} and x(t) are four different things."""
    match node.head:
        case Head.SYMBOL:
            return node.name
        case Head.INDEXED:
            return f"{key_of(node.args[0])}[{len(node.args) - 1}]"
        case Head.APPLY:
            return f"{key_of(node.args[0])}({','.join('·' * (len(node.args) - 1))})"  # f(1) may name a value of f
        case Head.PRIME | Head.INVERSE:
            return key_of(node.args[0])
    return ""


def rewrite(node: Formula, rule: Callable[[Formula], Formula | None]) -> Formula:
    """Rebuild from the root down. Where `rule` gives a replacement, that is final."""
    if (replacement := rule(node)) is not None:
        return replacement
    if not node.args:
        return node
    args = [rewrite(arg, rule) for arg in node.args]
    return node if all(map(is_, args, node.args, strict=True)) else node.with_args(*args)


def varied(node: Formula) -> tuple[Formula, ...]:
    """The variables that this very node varies: by binding them, or by differentiating or integrating."""
    return node.args[1:2] if node.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE) else node.bound


def degree(node: Formula, names: frozenset[str]) -> int | None:
    """A bound on the total degree in those letters, or None if the formula is not visibly a polynomial in them."""
    if node.symbols.isdisjoint(names):
        return 0
    if node.head is Head.SYMBOL:
        return 1
    if node.head in EXPECTATIONS:
        return None
    first, *rest = (degree(arg, names) for arg in node.args)
    known = [value for value in (first, *rest) if value is not None]
    if first is None or len(known) < len(node.args):
        return None
    if node.head in (Head.ADD, Head.NEGATE, Head.MATRIX, Head.TUPLE) or is_call(node, "transpose", "trace"):
        return max(known)
    if node.head is Head.MULTIPLY or is_call(node, "inner"):
        return sum(known)
    if node.head in (Head.DIVIDE, Head.INDEXED, Head.SUM) and not any(rest):
        return first
    if node.head is Head.POWER and (exponent := whole_number(node.args[1])) is not None and exponent >= 0:
        return first * exponent
    return None
