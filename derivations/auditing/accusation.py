"""The rule for accusing: weigh what speaks for a failing step being an error against what the text may supply."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.auditing.language import Cue, after_last, is_understood, says
from derivations.auditing.outcome import ACCUSE, ASK, Sign, weight_of
from derivations.auditing.sentences import Sentence
from derivations.auditing.statements import Statement
from derivations.formula.tree import Formula
from derivations.verdict import Judgement, Verdict

_LENGTHS = frozenset({Sign.LONG, Sign.VERY_LONG})
_ALWAYS_IN_DOUBT = frozenset(
    {Sign.LOOSE_PREMISE, Sign.EXCUSED, Sign.APPROXIMATE, Sign.SPARE_INDEX, Sign.ANOTHER_CASE, Sign.UNEXAMINED}
)
# An edit other than a sign or a digit proves little beside the first signs of a pair, unless with one of the second.
_DOUBTFUL_EDITS = (
    ({Sign.UNKNOWN_FUNCTION}, {Sign.LATER_LINK, Sign.NEIGHBOUR, Sign.DEDUCED}),
    ({Sign.REARRANGED}, _LENGTHS),
    ({Sign.UNUSUAL, Sign.ASSISTED}, frozenset[Sign]()),
)
_NOT_WORTH_ASKING = (
    {Sign.UNEXAMINED},
    {Sign.INEQUALITY, Sign.SLIP},  # a drastic enough change mends any inequality
    {Sign.IN_PASSING, Sign.REARRANGED},
    {Sign.EDIT, Sign.UNUSUAL, Sign.ASSISTED, Sign.NEIGHBOUR},
    {Sign.EDIT, Sign.OTHER_SYMBOLS, Sign.SUBSTITUTED},
    {Sign.EDIT, Sign.OTHER_SYMBOLS, Sign.UNUSUAL},
)
# Without a telling repair, it takes one of the first signs and none of the second.
_SUFFICIENT = frozenset({Sign.ARITHMETIC, Sign.ELEMENTARY, Sign.WEDGED, Sign.CITED, Sign.INDEX, Sign.ESCAPED})
_NEEDING_A_REPAIR = frozenset({Sign.UNKNOWN_FUNCTION, Sign.TERMWISE, Sign.REREAD, Sign.UNUSUAL, Sign.OTHER_READING})
_BRACES = (r"\underbrace", r"\overbrace")  # under which a term is often said to vanish
_HYPOTHETICAL_SCOPES = ("exercise", "problem", "question")


def shown_as_false(statement: Statement, link: int) -> str | None:
    """The words, if any, with which the author marks the step as wrong or in question."""
    sentence, place = statement.sentence, statement.place
    if statement.chain.links[link].relation == "?=":
        return "?"
    nearby = (
        sentence.previous.text[-200:] if sentence.previous else "",
        f"{sentence.before(place)}§{sentence.after(place)}",
        " ".join(later.text for later in _following(sentence))[:200],
        statement.chain.links[link].remark.lower(),
        *(scope.title for scope in statement.scopes),
    )
    return says(" . ".join(nearby), Cue.FALSEHOOD)


def _following(sentence: Sentence) -> Iterator[Sentence]:
    """The next sentence, and the one after it while no new formula has changed the subject."""
    if first := sentence.following:
        yield first
        if first.following and not first.formulas and not first.following.formulas:
            yield first.following


def signs_of_place(statement: Statement, link: int, claimed: Formula) -> Iterator[Sign]:
    sentence, place, chain = statement.sentence, statement.place, statement.chain
    before, after = sentence.before(place), sentence.after(place)
    previous = sentence.previous.text[-200:] if sentence.previous else ""
    lead_in = before[-120:] if any(map(str.isalpha, before)) else f"{previous[-120:]} {before}"
    around = f"{previous} . {before}§{after}"
    in_exercise = any(scope.kind in _HYPOTHETICAL_SCOPES for scope in statement.scopes)
    if link > 0:
        yield Sign.LATER_LINK
    elif says(lead_in[-50:], Cue.REWRITES):
        yield Sign.REWRITTEN
    if not statement.mathematics.display:
        yield Sign.IN_PASSING
    if chain.links[link].relation == "approx":
        yield Sign.APPROXIMATE
    if says(lead_in[-60:], Cue.ANOTHER):
        yield Sign.ANOTHER_CASE
    # In "if …, then …" the condition ends at "then".
    clause = after_last(lead_in, Cue.CONCLUDES)
    if says(f"{clause} {chain.words.lower()}§{after[:16]}", Cue.EQUATION) or chain.system or in_exercise:
        yield Sign.EQUATION
    elif chain.links[link].remark or any(token.text in _BRACES for token in chain.sides[link].tokens):
        yield Sign.REMARK
    elif says(around, Cue.APPROXIMATION):
        yield Sign.APPROXIMATION
    elif says(around, Cue.CONSTRAINT):
        yield Sign.CONSTRAINT
    if statement.scopes[0].is_abstract or says(around, Cue.OTHER_SYSTEM):
        yield Sign.OTHER_SYSTEM
    elif any(scope.other_system or scope.foreign & claimed.symbols for scope in statement.scopes):
        yield Sign.FOREIGN
    if not is_understood(around):
        yield Sign.UNKNOWN_WORDS


def _is_clear(signs: frozenset[Sign]) -> bool:
    """Weight alone never accuses: something must show that our reading is the author's."""
    if signs & _ALWAYS_IN_DOUBT or (Sign.INEQUALITY in signs and Sign.ARITHMETIC not in signs):
        return False
    if Sign.WEDGED in signs and signs & {Sign.SLIP, Sign.EDIT}:
        return True
    is_telling = bool(signs & {Sign.NEIGHBOUR, Sign.WEDGED}) or (Sign.SLIP in signs and bool(signs & _LENGTHS))
    if Sign.OTHER_SYMBOLS in signs or (Sign.UNKNOWN_WORDS in signs and not is_telling):
        return False
    if Sign.SLIP in signs:
        return not signs >= {Sign.IN_PASSING, Sign.REARRANGED}
    if Sign.EDIT in signs:
        return not any(signs >= these and not signs & unless for these, unless in _DOUBTFUL_EDITS)
    if Sign.IN_PASSING in signs and Sign.LATER_LINK not in signs:
        return False
    return bool(signs & _SUFFICIENT) and not signs & _NEEDING_A_REPAIR


def _is_worth_asking(signs: frozenset[Sign]) -> bool:
    weight = weight_of(signs)
    if any(signs >= these for these in _NOT_WORTH_ASKING):
        return False
    if weight < ACCUSE and (Sign.OTHER_SYSTEM in signs or (Sign.FOREIGN in signs and Sign.SLIP not in signs)):
        return False
    if signs >= {Sign.EDIT, Sign.REARRANGED} and not signs & _LENGTHS:
        return False
    if signs & {Sign.SLIP, Sign.EDIT, Sign.INDEX}:
        return any(weight >= ASK[sign] for sign in signs & ASK.keys())
    if signs & {Sign.EQUATION, Sign.OTHER_READING, Sign.OTHER_SYMBOLS, Sign.UNKNOWN_FUNCTION}:
        return Sign.WEDGED in signs and weight > ACCUSE
    is_plainly_worked_out = Sign.WORKED_OUT in signs and not signs & {Sign.UNUSUAL, Sign.IN_PASSING, Sign.LOOSE_PREMISE}
    return (is_plainly_worked_out and weight >= ACCUSE) or any(weight >= ASK[sign] for sign in signs & ASK.keys())


def decide(failed: Judgement, signs: frozenset[Sign]) -> Judgement:
    """The verdict on a step that fails as written."""
    weight = weight_of(signs)
    against = sorted((sign for sign in signs if sign.weight < 0), key=lambda sign: (sign.weight, sign.name))
    doubt = against[0].words if against else "nothing shows that it is meant as an identity"
    if weight >= ACCUSE and _is_clear(signs):
        return failed
    if _is_worth_asking(signs):
        return replace(failed, verdict=Verdict.DOUBTED, reason=f"it fails as written, but {doubt}", rule="doubted-step")
    if weight <= 0 and signs & {Sign.OTHER_SYMBOLS, Sign.EQUATION, Sign.RESTATED, Sign.CONSTANT_SIDE, Sign.INEQUALITY}:
        return Judgement(Verdict.STATED, f"not an identity: {doubt}")
    return Judgement(Verdict.UNDECIDED, f"it does not hold for all values, but {doubt}")
