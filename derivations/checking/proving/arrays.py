"""Tactics for claims about vectors and matrices."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import require
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.matrices import matrices_of
from derivations.checking.proving.shapes import FITTING, Components, shape_of
from derivations.checking.structure import ONE, is_equation, whole_number
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_MOST_ENTRIES = 6


def matrix_normal_form(goal: Goal, algebra: Algebra) -> bool:
    require(goal.letters.arrays and shape_of(goal.letters, goal.gap))
    matrices = matrices_of(algebra)
    matrices.terms(goal.gap)  # so that the rules of every inverse are known from the start
    gaps = [matrices.terms(goal.gap)]
    if not gaps[0]:
        common = matrices.formula(matrices.terms(goal.statement.args[1]))
        algebra.note("matrix algebra", "With the factors of each product kept in order, both sides are {}.", common)
        return True
    rows, columns = shape_of(goal.letters, goal.gap) or (ONE, ONE)
    for _ in range(2 if goal.thorough else 0):
        factors = [(factor, matrices.size(factor)) for factor in matrices.inverted[:5]]
        left = [matrices.multiply(factor, gap) for factor, size in factors for gap in gaps if size == rows]
        gaps = left + [matrices.multiply(gap, factor) for factor, size in factors for gap in gaps if size == columns]
        if not all(gaps):
            algebra.note("matrix algebra", "Multiplied by matrices that the claim inverts, the difference vanishes.")
            return True
    return False


def entries(goal: Goal) -> Iterator[Goal]:
    """The same claim about numbers: one goal for each entry, or one for a general entry."""
    letters, statement = goal.letters, goal.statement
    names = frozenset(node.name for node in statement.walk() if node.head is Head.SYMBOL)
    components = Components(letters, letters.free | names)
    shape = shape_of(letters, goal.gap)
    require(shape is None or (is_equation(statement) and FITTING not in shape))
    rows, columns = (_places(components, size, like) for size, like in zip(shape or (ONE, ONE), "ij", strict=True))
    for i in rows:
        for j in columns:
            scalar = statement.with_args(*(components.entry(side, i, j) for side in statement.args))
            general = i.symbols | j.symbols
            wider = replace(letters, free=letters.free | general, integers=letters.integers | general)
            facts = [
                fact for fact in components.in_range if fact.symbols <= wider.free and not _is_captured(fact, statement)
            ]
            yield replace(goal.given(*facts), statement=scalar, letters=wider)


def _is_captured(fact: Formula, statement: Formula) -> bool:
    return any(variable.name in fact.symbols for node in statement.walk() for variable in node.bound)


def _places(components: Components, size: Formula, like: str) -> list[Formula]:
    if (count := whole_number(size)) is not None and count <= _MOST_ENTRIES:
        return [tree.number(k + 1) for k in range(count)]
    index = components.index(like)
    components.in_range += [tree.relation(ONE, "<=", index), tree.relation(index, "<=", size)]
    return [index]
