"""Tell a name, which an equation can define, from an expression, which it can only be about."""

from derivations.checking.structure import EXPECTATIONS, INFINITY
from derivations.formula.tree import Formula, Head

OPERATORS = (
    *(Head.DERIVATIVE, Head.ANTIDERIVATIVE, Head.INTEGRAL, Head.REGION_INTEGRAL),
    *(Head.SUM, Head.PRODUCT, Head.LIMIT, Head.BRACKET, Head.AT),
)


def is_name(formula: Formula) -> bool:
    """x, x_i, f(x), y', E[X^2], σ², log L: things that an author introduces rather than works out."""
    match formula.head:
        case Head.SYMBOL | Head.APPLY | Head.OPAQUE | Head.PRIME:
            return True
        case Head.INDEXED | Head.DERIVATIVE | Head.AT:
            return is_name(formula.args[0])
        case Head.MATRIX | Head.TUPLE:
            return all(map(is_name, formula.args))
        case Head.POWER:
            return is_name(formula.args[0]) and not formula.args[1].symbols
        case Head.CALL:
            return formula.name in ("log", "norm", "abs", "det") and is_name(formula.args[0])
    return formula.head in EXPECTATIONS


def defined_symbol(formula: Formula) -> str | None:
    """The symbol that `formula = …` defines for all arguments: x, x_i or f(x, y), but not x_1 or f(2x)."""
    if formula.head is Head.SYMBOL:
        return formula.name
    if formula.head not in (Head.INDEXED, Head.APPLY):
        return None
    generic = all(arg.head is Head.SYMBOL for arg in formula.args) and len(set(formula.args)) == len(formula.args)
    return formula.args[0].name if generic else None


def subject(formula: Formula) -> str | None:
    """The symbol that a condition such as x > 0, r_k > 0 or |q| < 1 is about."""
    if formula.head is Head.INDEXED or (formula.head is Head.CALL and formula.name == "abs"):
        return subject(formula.args[0])
    return formula.name if formula.head is Head.SYMBOL else None


def is_array_condition(condition: Formula) -> bool:
    if condition.head is Head.MEMBER:
        return condition.args[1].head is Head.NUMBER_SET and bool(condition.args[1].args)
    return condition.head is Head.PROPERTY and condition.name not in ("random", "independent", "even", "odd")


def is_costly(statement: Formula) -> bool:
    """Whether it takes quadrature or extrapolation."""
    return statement.has(Head.INTEGRAL, Head.REGION_INTEGRAL, Head.LIMIT) or INFINITY in statement.walk()


def skeleton(formula: Formula) -> Formula:
    """The formula up to its signs, and the order and grouping of its terms and factors."""

    def tidy(node: Formula) -> Formula:
        if node.head is Head.NEGATE:
            return node.args[0]
        if node.head not in (Head.ADD, Head.MULTIPLY):
            return node
        parts = (part for arg in node.args for part in (arg.args if arg.head is node.head else (arg,)))
        return Formula(node.head, tuple(sorted(parts, key=repr)))

    return formula.transform(tidy)
