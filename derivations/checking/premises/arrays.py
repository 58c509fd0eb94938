"""The signs, in a formula's form alone, that it has vectors and matrices, and that a letter is none."""

from collections.abc import Sequence

from derivations.checking.premises.notation import is_bold, is_capital
from derivations.checking.structure import ITERATED, is_call, nodes
from derivations.formula.tree import Formula, Head

SQUARE_PROPERTIES = ("symmetric", "positive definite", "orthogonal", "diagonal", "invertible", "idempotent")
_ARRAY_FUNCTIONS = (
    *("transpose", "adjoint", "trace", "det", "diag", "norm"),
    *("inner", "cross", "hadamard", "kronecker_product"),
)


def has_arrays(formulas: Sequence[Formula]) -> bool:
    def is_sign(node: Formula) -> bool:
        if node.head is Head.SYMBOL:
            return "\\" in node.name and is_bold(node.name)
        if node.head is Head.PROPERTY:
            return node.name in ("matrix", "vector", *SQUARE_PROPERTIES)
        if node.head is Head.NUMBER_SET:
            return bool(node.args)
        if node.head is Head.INDEXED:
            return node.args[0].head in (Head.MULTIPLY, Head.ADD, Head.POWER)
        if node.head is Head.CONSTANT:
            return node.name == "identity"
        return node.head in (Head.MATRIX, Head.TUPLE) or is_call(node, *_ARRAY_FUNCTIONS)

    return any(map(is_sign, nodes(formulas)))


def scalar_letters(formulas: Sequence[Formula]) -> set[str]:
    """Letters that stand alone where only a number can."""
    found = {"N"}
    for node in nodes(formulas):
        places: Sequence[Formula] = ()
        if node.head in (Head.DIVIDE, Head.POWER, Head.INDEXED, Head.INTEGRAL, *ITERATED):
            places = node.args[1:]
        elif (
            node.head is Head.NUMBER_SET
            or (node.head is Head.RELATION and node.name[0] in "<>")
            or (node.head is Head.CALL and node.name not in (*_ARRAY_FUNCTIONS, "abs", "conjugate"))
        ):
            places = node.args
        if node.head is Head.POWER and not is_capital(node.args[0].name):
            places = node.args
        found.update(place.name for place in places if place.head is Head.SYMBOL)
    return found
