"""What one statement gives the document's memory: conditions, equations and indices."""

from collections.abc import Iterator

from derivations.auditing.language import Cue, says
from derivations.auditing.memory import Fact
from derivations.auditing.names import is_name, subject
from derivations.auditing.statements import DEFINING, EQUALITIES, Statement
from derivations.checking.structure import ITERATED
from derivations.formula.tree import Formula, Head, relation

INEQUALITIES = ("<", "<=", ">", ">=", "!=")
_MEMBERSHIPS = (r"\in", r"\sim", r"\succ", r"\perp")
_CHECKABLE_SETS = (Head.NUMBER_SET, Head.INTERVAL, Head.FINITE_SET, Head.DISTRIBUTION)
_SMALL = 6  # nodes in a side of a condition
_FORMS_KEPT = 3


def conditions_of(statement: Statement) -> list[Formula]:
    """x > 0, n ∈ N, X ~ N(0, 1): statements that narrow a symbol down, where they stand as a hypothesis would."""
    links = statement.chain.links
    if len(links) == 1 and (links[0].relation in _MEMBERSHIPS or _is_range(statement)):
        return [condition for condition in statement.conditions(0) if _is_usable(condition)]
    if not links or len(links) > 3 or any(link.relation not in INEQUALITIES for link in links):
        return []
    bounds = [condition for number in range(len(links)) for condition in statement.conditions(number)]
    sides = [side for bound in bounds for side in bound.args]
    if not bounds or any(bound.head is not Head.RELATION or bound.has(Head.OPAQUE, Head.DOTS) for bound in bounds):
        return []
    if any(side.size > _SMALL for side in sides) or not all(bound.symbols for bound in bounds):
        return []
    plain = all(any(map(subject, bound.args)) and not _shares_symbols(bound) for bound in bounds)
    return bounds if plain or (not any(map(_shares_symbols, bounds)) and _is_hypothesis(statement)) else []


def _shares_symbols(bound: Formula) -> bool:
    return bool(bound.args[0].symbols & bound.args[1].symbols)


def _is_range(statement: Statement) -> bool:
    """i = 1, …, n"""
    sides = statement.sides(0)
    return bool(sides) and sides[1].head is Head.TUPLE and sides[1].has(Head.DOTS)


def _is_usable(condition: Formula) -> bool:
    if condition.has(Head.OPAQUE):
        return False
    if condition.head in (Head.MEMBER, Head.DISTRIBUTED):
        return bool(subject(condition.args[0])) and condition.args[1].head in _CHECKABLE_SETS
    return condition.head in (Head.PROPERTY, Head.RELATION)


def _is_hypothesis(statement: Statement) -> bool:
    words = f"{statement.sentence.before(statement.place)[-12:]}§{statement.sentence.after(statement.place)[:6]}"
    return not statement.leads or bool(says(words, Cue.ASSUMES))


def equations_of(statement: Statement) -> list[Fact]:
    """The first side of a chain of equalities equals each later side. The last is filed last, as the likeliest."""
    forms: list[tuple[int, Formula]] = []
    first: Formula | None = None
    for number, link in enumerate(statement.chain.links):
        if link.relation not in EQUALITIES or statement.chain.modulus or statement.is_condition:
            break
        if sides := statement.sides(number):
            first = first or sides[0]
            forms.append((number, sides[1]))
    if first is None:
        return []
    kept = forms if len(forms) <= _FORMS_KEPT else [forms[0], *forms[1 - _FORMS_KEPT :]]
    sentence, place = statement.sentence, statement.place
    words = f"{sentence.before(place)[-60:]} {statement.chain.words.lower()}§{sentence.after(place)[:12]}"
    declared = any(link.relation in (*DEFINING, r"\equiv") for link in statement.chain.links) or bool(
        says(words, Cue.DEFINES)
    )
    explains = not statement.leads or _explains(statement)
    return [
        Fact(
            relation(form, "=", first) if is_name(form) and not is_name(first) else relation(first, "=", form),
            statement.position,
            statement.line_of(number + 1),
            statement.part.cell,
            statement.scopes[-1],
            offset=statement.mathematics.start,
            link=number,
            declared=declared,
            explains=explains,
            conditional=statement.chain.system or (not declared and bool(says(words, Cue.EQUATION))),
        )
        for number, form in kept
        if form != first and not any(side.head is Head.TUPLE or side.has(Head.DOTS) for side in (first, form))
    ]


def _explains(statement: Statement) -> bool:
    sentence = statement.sentence
    if says(sentence.before(statement.place), Cue.EXPLAINS):
        return True
    opens = sentence.places[statement.place] == 0
    return opens and sentence.previous is not None and bool(says(sentence.previous.text[-80:], Cue.EXPLAINS))


def indices_of(statement: Statement) -> Iterator[str]:
    for number in range(len(statement.chain.links)):
        sides = statement.sides(number)
        if sides and _is_range(statement):
            yield from sides[0].symbols
        nodes = [node for side in sides for node in side.walk()]
        summed = {node.args[1].name for node in nodes if node.head in ITERATED}
        yield from summed
        for node in nodes:
            letters = {index.name for index in node.args[1:] if index.head is Head.SYMBOL}
            if node.head is Head.INDEXED and letters & summed:
                yield from letters
