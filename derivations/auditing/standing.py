"""How far an earlier fact can be relied on at a step: to accuse it, to confirm it, or only to excuse it."""

from derivations.auditing.language import Cue, says
from derivations.auditing.memory import Fact, Memory, key_of
from derivations.auditing.names import defined_symbol, is_name
from derivations.auditing.outcome import Sign
from derivations.auditing.statements import Statement
from derivations.formula.tree import Formula, Head, number

# The statements within which a definition, and a range such as x > 0, may still be held against a step.
_NEAR, _FIRM_RANGE = 16, 6


def standing_of(
    statement: Statement, equations: list[Fact], cited: list[Fact], antecedents: list[Fact], memory: Memory
) -> dict[Formula, frozenset[Sign]]:
    """The equations that the author surely has in mind here, each with the signs that using it gives."""
    found: dict[Formula, frozenset[Sign]] = {}
    for fact in (fact for fact in equations if not fact.tainted):
        if fact in cited:
            found[fact.formula] = frozenset({Sign.CITED, Sign.DEDUCED} if len(cited) == 1 else {Sign.CITED})
        elif fact in antecedents and _is_said_to_follow(statement, fact):
            found[fact.formula] = frozenset({Sign.DEDUCED})
        elif _is_given_value(fact, statement, memory):
            found[fact.formula] = frozenset({Sign.SUBSTITUTED})
        elif _is_current_definition(fact, statement, memory):
            found[fact.formula] = frozenset({Sign.DEFINED} if fact.declared else ())
        elif fact in antecedents and statement.mathematics.display and fact.position == statement.position - 1:
            found[fact.formula] = frozenset()
        elif statement.mathematics.display and fact.holds_at(statement.position) and not fact.is_value:
            found[fact.formula] = frozenset({Sign.LOOSE_PREMISE})
    return found


def _is_said_to_follow(statement: Statement, fact: Fact) -> bool:
    if statement.chain.connective:
        return True
    words = statement.sentence.before(statement.place).rpartition(".")[2][-60:]
    opens_display = statement.mathematics.display and fact.offset != statement.mathematics.start
    is_next = statement.position - fact.position == 1 and not is_name(fact.formula.args[0])
    return opens_display and is_next and bool(says(words, Cue.CONCLUDES))


def _is_given_value(fact: Fact, statement: Statement, memory: Memory) -> bool:
    """As in “with m = 3 and v = 4”: the one value that the letter has had, from this sentence or the last."""
    name, previous = fact.formula.args[0], statement.sentence.previous
    if not fact.is_value or name.head is not Head.SYMBOL or fact.position >= statement.position:
        return False
    start = (previous.formulas if previous and previous.formulas else statement.sentence.formulas)[0].start
    others = [f for f in memory.equations_for(name.name, statement.position) if f.holds_at(statement.position)]
    is_only = all(other.position == fact.position for other in others) and name not in statement.sides(0)[:1]
    return is_only and fact.cell == statement.part.cell and fact.offset >= start and fact.formula.args[1] != number(0)


def _is_current_definition(fact: Fact, statement: Statement, memory: Memory) -> bool:
    name = fact.formula.args[0]
    distance = statement.position - fact.position
    if fact.certain:
        return True
    is_condition = fact.conditional and (fact.is_value or not defined_symbol(name))
    if not is_name(name) or is_condition or not fact.holds_at(statement.position):
        return False
    if distance < 0:
        return fact.declared and not fact.is_value and statement.sentence.formulas[-1].end >= fact.offset
    if memory.equations_for(key_of(fact.formula), statement.position)[0].position != fact.position:
        return False
    if fact.is_value:
        return fact.declared and distance <= 2 and name.head is Head.SYMBOL and name not in statement.sides(0)[:1]
    return distance <= (_NEAR if fact.declared or fact.used else 3)


def is_stale(fact: Fact, claimed: Formula, position: int) -> bool:
    """Whether it may well have ceased to apply. A value holds on only where the step visibly puts it in."""
    distance = abs(position - fact.position)
    if fact.certain or not fact.holds_at(position):
        return not fact.certain
    if len(fact.formula.symbols) == 1 and all(side.symbols for side in fact.formula.args):
        return distance > 1  # an equation in one unknown pins it as a value does
    left, right = claimed.args
    key = key_of(fact.formula)
    has_gone = key in left.symbols - right.symbols or (key in right.symbols - left.symbols and not is_name(left))
    is_put_in = has_gone or isinstance(key, Formula)
    return fact.is_value and distance > (_NEAR if is_put_in else 2 * fact.declared)


def is_loose(condition: Fact, position: int) -> bool:
    ranges = (Head.RELATION, Head.AND)
    return condition.formula.head in ranges and not condition.certain and position - condition.position > _FIRM_RANGE
