"""Gather from a document's memory what bears on one step."""

from dataclasses import dataclass

from derivations.auditing.memory import Fact, Memory
from derivations.auditing.names import is_name
from derivations.auditing.premises import premises_for
from derivations.auditing.question import Question
from derivations.auditing.statements import Statement, checked_relation, read_together
from derivations.formula.tree import Formula, Head, relation
from derivations.reading.tokens import Unreadable

_FIRM_RANGE = 6  # statements within which "x > 0" may still be held against a step


@dataclass(frozen=True)
class Posed:
    question: Question
    facts: tuple[Fact, ...]  # behind `question.facts`, in the same order
    invoked: tuple[Fact, ...]  # cited by the step, or leading to it by an arrow


def pose(statement: Statement, first: int, last: int, memory: Memory) -> Posed | None:
    """The relation between two sides of a chain, which need not be neighbours."""
    chain, position = statement.chain, statement.position
    left, right = statement.syntaxes[first], statement.syntaxes[last]
    reading = statement.readings[first] if last == first + 1 else read_together((left, right), statement.context)
    signs = {checked_relation(link) for link in chain.links[first:last]}
    if isinstance(reading, Unreadable) or isinstance(left, Unreadable) or isinstance(right, Unreadable):
        return None
    if len(signs) > 1 or (sign := signs.pop()) is None:
        return None
    claimed = relation(reading.formulas[0], sign, reading.formulas[1])
    cited = memory.cited(label for link in chain.links[first:last] for label in link.citations)
    likely, others = premises_for(claimed, position, memory, cited)
    premises = [*likely, *others]
    antecedents = _antecedents(statement, claimed, memory) if first == 0 else []
    equations = [*antecedents, *(fact for facts in premises for fact in facts)]
    conditions = memory.conditions_on(claimed.symbols.union(*(fact.formula.symbols for fact in equations)), position)
    question = Question(
        sign,
        (chain.sides[first], chain.sides[last]),
        statement.part.text,
        (left, right),
        statement.context,
        reading,
        asserted=bool(first or cited or chain.connective or antecedents),
        conditions=tuple(fact.formula for fact in conditions),
        loose=frozenset(fact.formula for fact in conditions if _is_loose(fact, position)),
        premises=tuple(tuple(fact.formula for fact in facts) for facts in premises),
        likely=len(likely),
        antecedents=tuple(fact.formula for fact in antecedents),
    )
    behind = {fact.formula: fact for fact in sorted((*equations, *conditions), key=lambda fact: fact.position)}
    invoked = (*cited, *(antecedents[:1] if chain.connective else ()))
    return Posed(question, tuple(behind[formula] for formula in question.facts), invoked)


def _is_loose(condition: Fact, position: int) -> bool:
    ranges = (Head.RELATION, Head.AND)
    return condition.formula.head in ranges and not condition.certain and position - condition.position > _FIRM_RANGE


def _antecedents(statement: Statement, claimed: Formula, memory: Memory) -> list[Fact]:
    """The equation just before, if this one may be a rearrangement of it."""
    if claimed.name != "=" or statement.chain.system:
        return []
    found = []
    for fact in memory.recent(statement.position):
        symbols = fact.formula.symbols
        arrow = bool(statement.chain.connective) and not found
        alike = len(symbols & claimed.symbols) >= max(len(symbols | claimed.symbols) - 1, 1)
        repeats = set(fact.formula.args) == set(claimed.args)
        redefines = fact.formula.args[0] == claimed.args[0] and is_name(claimed.args[0])
        if not repeats and (arrow or (alike and not redefines)) and fact.holds_at(statement.position):
            found.append(fact)
        if len(found) == 2 or statement.position - fact.position > 4:
            break
    return found
