"""The walker's rules for conditions, whose code gives True or False, and for formulas that branch on them."""

import operator
from collections.abc import Callable

from flint import acb, fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.differentiation import OFF_THE_BORDERS
from derivations.checking.evaluation.failures import Imprecise, Undefined, Unsettled
from derivations.checking.evaluation.matrices import ARRAYS, Identity, as_matrix
from derivations.checking.structure import CONDITIONS, ZERO, is_infinite, is_rough, whole_number
from derivations.formula.tree import Formula, Head, call, constant, member, multiply, relation, subtract

ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_condition(node: Formula) -> bool:
    return node.head in CONDITIONS


def condition(compiler: Compiler, node: Formula) -> Code:
    """An event that is only a letter is a random variable that is 1 where it happens."""
    if node.head is Head.SYMBOL and node.name in compiler.letters.random:
        return _relation(compiler, relation(node, ">", ZERO))
    if not is_condition(node):
        compiler(node)
        raise Unsettled("a value stands where a condition is needed")
    return compiler.condition(node, _TESTS[node.head])


def _relation(compiler: Compiler, node: Formula) -> Code:
    left, right = map(compiler, node.args)
    numbers = compiler.numbers

    def are_equal(scope: Scope) -> bool:
        gap = left(scope) - right(scope)
        entries = [gap.scale] if isinstance(gap, Identity) else as_matrix(gap).entries
        return not any(entry != 0 for entry in entries) and all(map(numbers.is_zero, entries))

    def is_ordered(scope: Scope) -> bool:
        if isinstance(gap := left(scope) - right(scope), ARRAYS):
            raise Unsettled("an inequality between matrices has several meanings")
        return ORDERINGS[node.name](numbers.sign(gap), 0)

    if node.name == "approx":
        raise Unsettled("an approximation is no condition")
    return are_equal if node.name == "=" else (lambda scope: not are_equal(scope)) if node.name == "!=" else is_ordered


def _junction(compiler: Compiler, node: Formula) -> Code:
    parts = [condition(compiler, part) for part in node.args]
    combine = all if node.head is Head.AND else any
    return lambda scope: combine(part(scope) for part in parts)


def as_relations(node: Formula) -> Formula | None:
    """Membership of an interval or a listed set, in terms of relations."""
    element, collection = node.args
    items = collection.args
    if collection.head is Head.INTERVAL:
        lower = relation(items[0], "<=" if collection.name[0] == "[" else "<", element)
        upper = relation(element, "<=" if collection.name[1] == "]" else "<", items[1])
        ends = [end for end, item in zip((lower, upper), items, strict=True) if not is_infinite(item)]
        return Formula(Head.AND, tuple(ends))
    if collection.head is not Head.FINITE_SET:
        return None
    if not any(item.head is Head.DOTS for item in items):
        return Formula(Head.OR, tuple(relation(element, "=", item) for item in items))
    first, second = whole_number(items[0]), whole_number(items[1]) if len(items) > 1 else None
    if first is None or len(items) < 2 or (items[1].head is not Head.DOTS and second != first + 1):
        return None
    parts = [member(element, "Z"), relation(items[0], "<=", element)]
    if items[-1].head is not Head.DOTS:
        parts.append(relation(element, "<=", items[-1]))
    return Formula(Head.AND, tuple(parts))


def _member(compiler: Compiler, node: Formula) -> Code:
    if (relations := as_relations(node)) is not None:
        return condition(compiler, relations)
    collection, numbers = node.args[1], compiler.numbers
    if collection.head is not Head.NUMBER_SET:
        raise Unsettled("it speaks of a set that is not spelt out")
    element = compiler(node.args[0])

    def belongs(value: Value) -> bool:
        if collection.name == "C":
            return True
        if type(value) is acb and not numbers.is_zero(value.imag):
            return False
        if collection.name == "Q" and type(value) is not fmpq:
            raise Unsettled("a value is not known to be rational")
        if collection.name in ("R", "Q"):
            return True
        return numbers.is_zero(value - numbers.floor(value)) and (collection.name == "Z" or numbers.sign(value) >= 0)

    return lambda scope: all(map(belongs, as_matrix(element(scope)).entries))


def _cases(compiler: Compiler, node: Formula) -> Code:
    branches = [
        (condition(compiler, test), compiler(value))
        for value, test in zip(node.args[::2], node.args[1::2], strict=True)
    ]
    is_strict = node.name == OFF_THE_BORDERS
    borders = [compiler(switch) for test in node.args[1::2] for switch in switches(test)] if is_strict else []

    def choose(scope: Scope) -> object:
        if any(compiler.numbers.is_zero(border(scope)) for border in borders):
            raise Imprecise("a derivative is taken on the border between two cases")
        for test, value in branches:
            if test(scope):
                return value(scope)
        raise Undefined("none of its cases applies")

    return choose


def switches(node: Formula) -> list[Formula]:
    """Formulas that change sign wherever this one has a kink or a jump. Those under a binder are out of reach."""
    found: list[Formula] = []
    if node.head is Head.RELATION:
        found.append(subtract(*node.args))
    elif node.head is Head.MEMBER and (relations := as_relations(node)) is not None:
        return switches(relations)
    elif node.head is Head.CALL and is_rough(node):
        first = node.args[0]
        if node.name in ("abs", "sign"):
            found.append(first)
        elif node.name in ("floor", "ceiling"):
            found.append(call("sin", multiply(constant("pi"), first)))
        elif node.name in ("max", "min"):
            found.extend(subtract(a, b) for k, a in enumerate(node.args) for b in node.args[:k])
    return found if node.bound else found + [switch for arg in node.args for switch in switches(arg)]


_TESTS: dict[Head, Rule] = {
    Head.RELATION: _relation,
    Head.AND: _junction,
    Head.OR: _junction,
    Head.MEMBER: _member,
}
RULES: dict[Head, Rule] = {Head.CASES: _cases}
