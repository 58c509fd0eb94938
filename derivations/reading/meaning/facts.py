"""What assumptions say of the letters in them."""

from collections.abc import Iterable
from dataclasses import replace

from derivations.formula.tree import Formula, Head, call, conjuncts, constant, number, power
from derivations.reading.context import Context

_LETTERS = {"e": "e", "i": "i", "pi": r"\pi", "identity": "I"}
_MATRIX_PROPERTIES = frozenset(
    {"matrix", "vector", "symmetric", "positive definite", "orthogonal", "diagonal", "invertible", "idempotent"}
)


def knowing(facts: Iterable[Formula], context: Context = Context()) -> Context:  # noqa: B008
    """`context` with what these facts add: which letters are functions, variables, matrices, indices or imaginary."""
    found: dict[str, set[str]] = {
        field: set() for field in ("functions", "variables", "matrices", "indices", "imaginary", "complex")
    }
    for fact in facts:
        for part in conjuncts(fact):
            for field, name in _said(part):
                found[field].add(name)
    functions = (context.functions - found["variables"]) | found["functions"]
    imaginary = context.imaginary | found["imaginary"]
    return replace(
        context,
        functions=functions,
        variables=(context.variables | found["variables"]) - functions - imaginary - {""},
        matrices=context.matrices | found["matrices"] - {""},
        indices=context.indices | found["indices"] - {""},
        complex=context.complex | found["complex"] - {""},
        imaginary=imaginary,
    )


def imaginary_letter(fact: Formula) -> str:
    """The j of j^2 = -1 or j = \\sqrt{-1}, and "" for any other fact."""
    if fact.head is not Head.RELATION or fact.name != "=":
        return ""
    left, right = fact.args
    letter = left.args[0] if left.head is Head.POWER else left
    is_root = left is letter and right == call("sqrt", number(-1))
    if is_root or (left == power(letter, number(2)) and right == number(-1)):
        return "i" if letter == constant("i") else letter.name if letter.name in ("i", "j") else ""
    return ""


def _name(formula: Formula) -> str:
    if formula.head is Head.CONSTANT:
        return _LETTERS.get(formula.name, "")
    return formula.name if formula.head is Head.SYMBOL else ""


def _said(fact: Formula) -> Iterable[tuple[str, str]]:
    if letter := imaginary_letter(fact):
        yield "imaginary", letter
    elif fact.head is Head.RELATION:
        yield from _related(fact)
    elif fact.head is Head.MEMBER:
        element, where = fact.args
        name = _name(element)
        sequence = _name(element.args[0]) if element.head is Head.INDEXED else name
        yield "variables", name
        if where.head is Head.NUMBER_SET and where.args:
            yield "matrices", sequence
        if where.head is Head.NUMBER_SET and where.name == "C":
            yield "complex", sequence
        is_counted = where.head is Head.FINITE_SET and where.has(Head.DOTS)
        if is_counted or (where.head is Head.NUMBER_SET and where.name in "NZ" and not where.args):
            yield "indices", name
    elif fact.head is Head.DISTRIBUTED:
        yield "variables", _name(fact.args[0])
    elif fact.head is Head.PROPERTY and fact.name in _MATRIX_PROPERTIES:
        yield from (("matrices", _name(subject)) for subject in fact.args)


def _related(fact: Formula) -> Iterable[tuple[str, str]]:
    left, right = fact.args
    if fact.name == "=" and right.head is Head.APPLY and right.args[0] == left:
        left = right
    if left.head is Head.APPLY and fact.name == "=" and left.args[0].head in (Head.SYMBOL, Head.INDEXED):
        function = left.args[0]
        yield "functions", (function.args[0] if function.head is Head.INDEXED else function).name
    elif (
        left.head is Head.CALL
        and fact.name == "="
        and left.name in ("digamma", "beta", "zeta")
        and all(argument.head is Head.SYMBOL for argument in left.args)
    ):
        yield "functions", {"digamma": r"\psi", "beta": "B", "zeta": r"\zeta"}[left.name]
    if left.head is Head.INDEXED and fact.name == "=":
        yield from (("indices", index.name) for index in left.args[1:] if index.head is Head.SYMBOL)
    for side, other in ((left, right), (right, left)):
        if fact.name == "=" and side is not left:
            continue
        # x > e compares x with the constant, but 0 < e says that e is a variable.
        is_named = side.head is Head.SYMBOL or side.name == "i" or (side.name == "e" and other.head is Head.NUMBER)
        if is_named and not (fact.name == "=" and side.head is Head.SYMBOL and side.name not in ("d", "j", "I")):
            yield "variables", _name(side)
