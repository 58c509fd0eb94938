"""Gather from a document's memory what bears on one step."""

from dataclasses import dataclass

from derivations.auditing.accusation import signs_of_place
from derivations.auditing.memory import Fact, Memory, key_of
from derivations.auditing.names import is_name
from derivations.auditing.outcome import Sign
from derivations.auditing.premises import premises_for
from derivations.auditing.question import Question
from derivations.auditing.statements import Statement, checked_relation, read_together
from derivations.formula.tree import Formula, Head, relation
from derivations.reading.tokens import Unreadable

# The statements within which a definition, and a range such as x > 0, may still be held against a step.
_NEAR, _FIRM_RANGE = 16, 6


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
        loose=frozenset(fact.formula for fact in conditions if _is_loose(fact, position)),
        premises=tuple(tuple(fact.formula for fact in facts) for facts in premises),
        likely=len(likely),
        antecedents=tuple(fact.formula for fact in antecedents),
        stale=frozenset(f.formula for f in equations if f not in invoked and _is_stale(f, claimed, position)),
        standing=tuple(_standing(statement, equations, cited, antecedents[:1], memory).items()),
    )
    behind = {fact.formula: fact for fact in sorted((*equations, *conditions), key=lambda fact: fact.position)}
    return Posed(question, tuple(behind[formula] for formula in question.facts))


def _restates(facts: tuple[Fact, ...], claimed: Formula) -> bool:
    return len(claimed.symbols) > 2 and any(fact.formula.symbols == claimed.symbols for fact in facts)


def _standing(
    statement: Statement, equations: list[Fact], cited: list[Fact], antecedents: list[Fact], memory: Memory
) -> dict[Formula, frozenset[Sign]]:
    """The equations that the author surely has in mind here, each with the signs that using it gives."""
    found: dict[Formula, frozenset[Sign]] = {}
    for fact in (fact for fact in equations if not fact.tainted):
        if fact in cited:
            found[fact.formula] = frozenset({Sign.CITED, Sign.DEDUCED} if len(cited) == 1 else {Sign.CITED})
        elif fact in antecedents and statement.chain.connective:
            found[fact.formula] = frozenset({Sign.DEDUCED})
        elif _is_current_definition(fact, statement, memory):
            found[fact.formula] = frozenset({Sign.DEFINED} if fact.declared else ())
        elif fact in antecedents and statement.mathematics.display and fact.position == statement.position - 1:
            found[fact.formula] = frozenset()
        elif statement.mathematics.display and fact.holds_at(statement.position) and not fact.is_value:
            found[fact.formula] = frozenset({Sign.LOOSE_PREMISE})
    return found


def _is_current_definition(fact: Fact, statement: Statement, memory: Memory) -> bool:
    name = fact.formula.args[0]
    distance = statement.position - fact.position
    if fact.certain:
        return True
    if not is_name(name) or fact.conditional or not fact.holds_at(statement.position):
        return False
    if distance < 0:
        return statement.sentence.formulas[-1].end >= fact.offset
    if memory.equations_for(key_of(fact.formula), statement.position)[0].position != fact.position:
        return False
    if fact.is_value:
        return fact.declared and distance <= 2 and name.head is Head.SYMBOL
    return distance <= (_NEAR if fact.declared or fact.used else 3)


def _is_stale(fact: Fact, claimed: Formula, position: int) -> bool:
    """Whether it may well have ceased to apply. A value holds on only where the step visibly puts it in."""
    distance = abs(position - fact.position)
    if fact.certain or not fact.holds_at(position):
        return not fact.certain
    left, right = claimed.args
    key = key_of(fact.formula)
    is_put_in = (key in left.symbols) != (key in right.symbols) or isinstance(key, Formula)
    return fact.is_value and distance > (_NEAR if is_put_in else 2 * fact.declared)


def _is_loose(condition: Fact, position: int) -> bool:
    ranges = (Head.RELATION, Head.AND)
    return condition.formula.head in ranges and not condition.certain and position - condition.position > _FIRM_RANGE


def _antecedents(statement: Statement, claimed: Formula, memory: Memory) -> list[Fact]:
    """The equation just before, if this one may be a rearrangement of it."""
    if claimed.name != "=" or statement.chain.system:
        return []
    found: list[Fact] = []
    for fact in memory.recent(statement.position):
        symbols = fact.formula.symbols
        arrow = bool(statement.chain.connective) and not found
        alike = len(symbols & claimed.symbols) >= max(len(symbols | claimed.symbols) - 1, 1)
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
