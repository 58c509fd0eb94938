"""Names that the checker would read a meaning into, as it must in notes. In SymPy a name means nothing.

Braces round such a name hide it from those rules, and do not show in print.
"""

import re
from collections.abc import Iterator, Sequence

from derivations.formula.conversion.letters import plain_name, renamed
from derivations.formula.tree import Formula, Head, symbol

_NUMBERED_OR_MEAN = re.compile(r"(.+)_\{\d+\}|\\(?:bar|overline)\{(.+)\}(?:_\{[nN]\})?")
_PARTIAL = re.compile(r"(\\?[A-Za-z]+)_\{[xyzt]+\}")
_CONSTANT = re.compile(r"C(_\{\d\}|')*")
_SEQUENCE_INDICES = ("n", "k", "m", "N")
_OSCILLATING = ("sin", "cos", "tan", "cot", "sec", "csc", "floor", "ceiling", "mod")


def disguises(formulas: Sequence[Formula]) -> dict[str, Formula]:
    """For each such name in a claim, its replacement. The statement comes first."""
    free = frozenset[str]().union(*(formula.symbols for formula in formulas))
    return {name: symbol(f"{{{name}}}") for name in _meaningful(formulas, free) if name in free}


def _meaningful(formulas: Sequence[Formula], free: frozenset[str]) -> Iterator[str]:
    nodes = [node for formula in formulas for node in formula.walk()]
    sequences = {node.args[0].name for node in nodes if node.head is Head.INDEXED}
    functions = {node.args[0].name for node in nodes if node.head is Head.APPLY}
    lefts = [fact.args[0] for fact in formulas[1:] if fact.head is Head.RELATION and fact.name == "="]
    defined = {(left.args[0] if left.head is Head.APPLY else left).name for left in lefts}
    for name in free - defined:
        if (match := _NUMBERED_OR_MEAN.fullmatch(name)) and (match[1] or match[2]) in sequences:
            yield name  # a term of that sequence, or its mean
        elif (match := _PARTIAL.fullmatch(name)) and match[1] in defined:
            yield name  # a partial derivative
        elif _CONSTANT.fullmatch(name) and _is_added_to_both_sides(formulas[0]):
            yield name  # a constant of integration
        elif name == r"\delta" and name in functions:
            yield name  # Dirac's delta
    for node in nodes:
        if node.head is Head.MEMBER and node.args[0].name in ("I", r"\mathbf{I}") and node.args[1].args:
            yield node.args[0].name  # the identity


def _is_added_to_both_sides(statement: Formula) -> bool:
    return not statement.has(Head.ANTIDERIVATIVE) and any(
        all(side.head is Head.ADD and any(_CONSTANT.fullmatch(term.name) for term in side.args) for side in part.args)
        for part in statement.walk()
        if part.head is Head.RELATION
    )


def limit_variable(body: Formula, variable: Formula, is_integer: bool) -> Formula:
    """The checker tells the limit of a sequence at infinity by its letter. It matters if the body oscillates."""
    name = plain_name(variable.name)
    calls = (node for node in body.walk() if node.head is Head.CALL and node.name in _OSCILLATING)
    if is_integer == (name in _SEQUENCE_INDICES) or not any(variable.name in node.symbols for node in calls):
        return variable
    taken = {plain_name(node.name) for node in body.walk()}
    index = next((letter for letter in _SEQUENCE_INDICES if letter not in taken), name)
    return renamed(variable, index if is_integer else f"{{{name}}}")
