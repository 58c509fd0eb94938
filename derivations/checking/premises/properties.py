"""Assumptions that an instance honours by the way it is built: traits of functions and matrices, and recurrences."""

from dataclasses import dataclass, field

from derivations.checking.premises.arrays import SQUARE_PROPERTIES
from derivations.checking.structure import ONE, TWO, ZERO, is_equation, key_of, letter_of, whole_number
from derivations.formula.tree import Formula, Head, call, constant, multiply, negate, power


def trait_of(fact: Formula, arrays: frozenset[str]) -> list[tuple[str, str]]:
    """The letters that the assumption gives a trait, each with that trait."""
    if fact.head is Head.PROPERTY and fact.name in (*SQUARE_PROPERTIES, "even", "odd"):
        is_plain = all(subject.head in (Head.SYMBOL, Head.INDEXED) for subject in fact.args)
        return [(letter_of(subject) or "", fact.name) for subject in fact.args] if is_plain else []
    if fact.head is not Head.RELATION:
        return []
    for left, name, right in (
        (fact.args[0], fact.name, fact.args[1]),
        (fact.args[1], _mirrored(fact.name), fact.args[0]),
    ):
        if name == "=" and (
            found := _matrix_trait(left, right, arrays) or _parity(left, right) or _symmetry(left, right)
        ):
            return [found]
        is_general = left.head is Head.APPLY and all(argument.head is Head.SYMBOL for argument in left.args[1:])
        if is_general and name in (">", ">=", "!=") and right == ZERO and (letter := letter_of(left)):
            function = left.args[0]
            if function.head is Head.SYMBOL:
                return [(letter, "positive")]
            if function.head is Head.PRIME and whole_number(function.args[1]):
                return [(letter, "increasing")]
    return []


def _mirrored(name: str) -> str:
    return name.translate(str.maketrans("<>", "><"))


def _matrix_trait(left: Formula, right: Formula, arrays: frozenset[str]) -> tuple[str, str] | None:
    names = left.symbols | right.symbols
    if len(names) != 1 or not names <= arrays:
        return None
    subject = Formula(Head.SYMBOL, name=min(names))
    transposed, identity = call("transpose", subject), constant("identity")
    patterns = {
        (transposed, subject): "symmetric",
        (transposed, power(subject, negate(ONE))): "orthogonal",
        (multiply(transposed, subject), identity): "orthonormal columns",
        (multiply(subject, transposed), identity): "orthonormal rows",
        (multiply(transposed, subject), ONE): "orthonormal columns",
        (call("norm", subject), ONE): "unit",
        (power(subject, TWO), subject): "idempotent",
        (multiply(subject, subject), subject): "idempotent",
    }
    return (subject.name, patterns[left, right]) if (left, right) in patterns else None


def _parity(left: Formula, right: Formula) -> tuple[str, str] | None:
    value = right.args[0] if right.head is Head.NEGATE else right
    if value.head is not Head.APPLY or len(value.args) != 2 or any(arg.head is not Head.SYMBOL for arg in value.args):
        return None
    if left != value.with_args(value.args[0], negate(value.args[1])):
        return None
    return value.args[0].name, "even" if value is right else "odd"


def _symmetry(left: Formula, right: Formula) -> tuple[str, str] | None:
    is_entry = left.head is Head.INDEXED and len(left.args) == 3 and all(arg.head is Head.SYMBOL for arg in left.args)
    is_mirrored = is_entry and left != right and right == left.with_args(left.args[0], *left.args[:0:-1])
    return (left.args[0].name, "symmetric") if is_mirrored else None


def _offset(index: Formula, name: str) -> int | None:
    """d, where the index is n + d."""
    if index.head is Head.SYMBOL:
        return 0 if index.name == name else None
    if index.head is Head.ADD and len(index.args) == 2 and _offset(index.args[0], name) == 0:
        return whole_number(index.args[1])
    return None


@dataclass
class Recurrence:
    """The term at `index` + `offset` is `body`, which looks back `depth` terms."""

    equation: Formula
    index: str
    offset: int
    depth: int
    first_terms: dict[int, Formula] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return key_of(self.equation.args[0])

    def absorb(self, fact: Formula) -> bool:
        if fact == self.equation:
            return True
        if not is_equation(fact) or key_of(fact.args[0]) != self.key or fact.args[0].symbols & fact.args[1].symbols:
            return False
        index = whole_number(fact.args[0].args[1])
        if index is None or index in self.first_terms or len(self.first_terms) >= self.depth:
            return False
        self.first_terms[index] = fact.args[1]
        return max(self.first_terms) - min(self.first_terms) < self.depth


def recurrence_of(fact: Formula) -> Recurrence | None:
    if not is_equation(fact) or fact.args[0].head is not Head.INDEXED or len(fact.args[0].args) != 2:
        return None
    (base, index), body = fact.args[0].args, fact.args[1]
    if base.head is not Head.SYMBOL or len(index.symbols) != 1:
        return None
    name = min(index.symbols)
    offset = _offset(index, name)
    earlier = [_offset(node.args[1], name) for node in body.walk() if key_of(node) == key_of(fact.args[0])]
    known = [each for each in earlier if each is not None]
    if offset is None or len(known) < len(earlier) or any(each >= offset for each in known) or not (known or offset):
        return None
    return Recurrence(fact, name, offset, offset - min(known, default=offset))
