"""Gather from a document's memory what bears on one step."""

from dataclasses import dataclass

from derivations.auditing.accusation import signs_of_place
from derivations.auditing.memory import Fact, Memory
from derivations.auditing.names import is_name
from derivations.auditing.premises import premises_for
from derivations.auditing.question import Question
from derivations.auditing.standing import is_loose, is_stale, standing_of
from derivations.auditing.statements import Statement, checked_relation, read_together
from derivations.formula.tree import Formula, relation
from derivations.reading.tokens import Unreadable


@dataclass(frozen=True)
class Posed:
    question: Question
    facts: tuple[Fact, ...]  # behind `question.facts`, in the same order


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
    antecedents = _antecedents(statement, claimed, memory) if first == 0 else []
    if antecedents and antecedents[0].offset == statement.mathematics.start:
        # A row follows from the row above. The result that both lead up to, stated beforehand, is no evidence.
        likely, others = ([facts for facts in sets if not _restates(facts, claimed)] for sets in (likely, others))
        antecedents = [f for f in antecedents if f.offset == statement.mathematics.start]
    premises = [*likely, *others]
    equations = [*antecedents, *(fact for facts in premises for fact in facts)]
    conditions = memory.conditions_on(claimed.symbols.union(*(fact.formula.symbols for fact in equations)), position)
    invoked = (*cited, *(antecedents[:1] if chain.connective else ()))
    question = Question(
        sign,
        (chain.sides[first], chain.sides[last]),
        statement.part.text,
        (left, right),
        statement.context,
        reading,
        signs=frozenset(signs_of_place(statement, first, claimed)),
        has_neighbours=len(chain.links) > 1,
        conditions=tuple(fact.formula for fact in conditions),
        loose=frozenset(fact.formula for fact in conditions if is_loose(fact, position)),
        premises=tuple(tuple(fact.formula for fact in facts) for facts in premises),
        likely=len(likely),
        antecedents=tuple(fact.formula for fact in antecedents),
        stale=frozenset(f.formula for f in equations if f not in invoked and is_stale(f, claimed, position)),
        standing=tuple(standing_of(statement, equations, cited, antecedents[:1], memory).items()),
    )
    behind = {fact.formula: fact for fact in sorted((*equations, *conditions), key=lambda fact: fact.position)}
    return Posed(question, tuple(behind[formula] for formula in question.facts))


def _restates(facts: tuple[Fact, ...], claimed: Formula) -> bool:
    return len(claimed.symbols) > 2 and any(fact.formula.symbols == claimed.symbols for fact in facts)


def _antecedents(statement: Statement, claimed: Formula, memory: Memory) -> list[Fact]:
    """The equation just before, if this one may be a rearrangement of it."""
    if claimed.name != "=" or statement.chain.system:
        return []
    found: list[Fact] = []
    for fact in memory.recent(statement.position):
        symbols = fact.formula.symbols
        arrow = bool(statement.chain.connective) and not found
        alike = bool(claimed.symbols) and claimed.symbols <= symbols and len(symbols - claimed.symbols) <= 1
        repeats = set(fact.formula.args) == set(claimed.args)
        redefines = fact.formula.args[0] == claimed.args[0] and is_name(claimed.args[0])
        if (
            not repeats
            and (arrow or (alike and not redefines and not fact.is_value))
            and fact.holds_at(statement.position)
        ):
            found.append(fact)
        if len(found) == 2 or statement.position - fact.position > 4:
            break
    return found
