"""Check a claim that is given outright, inside a worker. Unlike a step of a document, it is taken at its word."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from derivations.auditing.assertions import Assertion, assertions_in, assumption
from derivations.auditing.customs import customary_assumptions
from derivations.auditing.guard import Mishap, guarded
from derivations.auditing.placing import SIDES, step_of, unread_step
from derivations.auditing.respelling import repair_text
from derivations.auditing.statements import as_one_side, checked_relation, parse_side
from derivations.checking import Effort, judge
from derivations.checking.regions import where_it_holds
from derivations.checking.repairs import Repair, find_repairs
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.notation import RELATION_SIGNS
from derivations.formula.tree import Formula, Head, call, conjuncts, number, relation, symbol
from derivations.limits import LimitExceeded
from derivations.reading.context import Ambiguity, Choice, Context
from derivations.reading.document import Part, Side
from derivations.reading.meaning import interpret, knowing
from derivations.reading.meaning.facts import imaginary_letter
from derivations.reading.stream import spell
from derivations.reading.syntax import Syntax
from derivations.reading.tokens import Unreadable
from derivations.results import Step
from derivations.verdict import Judgement, Reading, Verdict

_PENDING = Judgement(Verdict.UNDECIDED, "")
_WORTH_A_NOTE = (Ambiguity.LOG_BASE, Ambiguity.DEGREES, Ambiguity.SLASH, Ambiguity.ARGUMENT, Ambiguity.SUM_SCOPE)
_MOST_OTHER_READINGS = 3


@dataclass(frozen=True)
class _Understood:
    claim: Claim
    syntaxes: list[Syntax]
    context: Context
    choices: dict[Choice, str]


@dataclass(frozen=True)
class _Finding:
    judgement: Judgement
    repair: Repair | None = None
    notes: tuple[str, ...] = ()


def check_latex(identifier: str, latex: str, assuming: Sequence[str]) -> tuple[Step, ...]:
    part = Part(latex, None, ())
    try:
        assertions = assertions_in(latex, assuming)
    except Unreadable as failure:
        return (unread_step(identifier, part, 0, len(latex), failure),)
    steps = []
    for assertion in assertions:
        step = step_of(identifier, part, assertion.typed, 0, _PENDING)
        found = guarded(partial(_checked, step, latex, assertion))
        steps.append(_with(step, found.judgement) if isinstance(found, Mishap) else found)
    return tuple(steps)


def check_formula(identifier: str, claim: Claim) -> tuple[Step, ...]:
    """For a claim that was built in SymPy."""
    steps = []
    for statement in conjuncts(claim.statement):
        lhs, rhs = map(to_latex, statement.args)
        step = Step(id=identifier, lhs=lhs, relation=statement.name, rhs=rhs, verdict=Verdict.UNDECIDED, reason="")
        part = Claim(statement, claim.assuming)
        found = guarded(partial(_examine, part))
        found = _Finding(found.judgement) if isinstance(found, Mishap) else found
        repair = found.repair
        steps.append(_with(step, _with_reading(found, part), repair, to_latex(repair.formula) if repair else None))
    return tuple(steps)


def _parsed(sides: Sequence[Side]) -> list[Syntax]:
    syntaxes = []
    for syntax in map(parse_side, sides):
        if isinstance(syntax, Unreadable):
            raise syntax
        syntaxes.append(syntax)
    return syntaxes


def _understand(assertion: Assertion, flipped: frozenset[Choice] = frozenset()) -> _Understood:
    sides, link = assertion.sides, assertion.link
    sign = checked_relation(link) if len(sides) == 2 else None
    given = _parsed(assertion.premises)
    context = replace(knowing(interpret(given).formulas) if given else Context(), flipped=flipped)
    syntaxes = _parsed(sides if sign or len(sides) == 1 else [as_one_side(sides[0], link, sides[1])])
    reading = interpret([*syntaxes, *given], context)
    statement = relation(reading.formulas[0], sign, reading.formulas[1]) if sign else reading.formulas[0]
    parts = (part for formula in reading.formulas[len(syntaxes) :] for part in conjuncts(formula))
    assuming = tuple(part for part in parts if not imaginary_letter(part))
    return _Understood(Claim(statement, assuming), syntaxes, context, reading.choices)


def _checked(step: Step, latex: str, assertion: Assertion) -> Step:
    try:
        read = _understand(assertion)
    except Unreadable as failure:
        span = (failure.start, failure.end) if 0 <= failure.start <= failure.end <= len(latex) else None
        return replace(step, verdict=Verdict.UNREAD, reason=failure.reason, unread_span=span)
    if modulus := assertion.typed.modulus:
        if (congruence := _congruence(read.claim, spell(modulus.tokens).strip())) is None:
            reason = "a congruence is checked only between whole numbers, modulo a numeral"
            return _with(step, Judgement(Verdict.UNDECIDED, reason))
        found = _Finding(judge(congruence))
        return _with(step, _with_reading(found, congruence, *read.choices.values()))
    found, text = _examine(read.claim), None
    if found.judgement.verdict is Verdict.REFUTED:
        if excuse := _excuse(assertion, read.claim, len(latex)):
            found = _Finding(excuse)
        else:
            with suppress(LimitExceeded):
                text = _repair_text(found.repair, latex, assertion, read) if found.repair else None
                found = replace(found, notes=(*found.notes, *_other_readings(assertion, read)))
    return _with(step, _with_reading(found, read.claim, *read.choices.values()), found.repair, text)


def _congruence(claim: Claim, modulus: str) -> Claim | None:
    """Equal remainders. Letters are natural numbers, since a fraction would mean an inverse."""
    statement = claim.statement
    whole = (Head.NUMBER, Head.SYMBOL, Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.POWER)
    parts = [node for side in statement.args for node in side.walk()]
    if statement.name != "=" or not re.fullmatch(r"[1-9]\d{0,99}", modulus):
        return None
    if any(node.head not in whole and node.name not in ("factorial", "binomial") for node in parts):
        return None
    if any(node.head is Head.POWER and node.args[1].has(Head.NEGATE) for node in parts):
        return None
    remainders = (call("mod", side, number(int(modulus))) for side in statement.args)
    naturals = Formula(Head.NUMBER_SET, name="N")
    declared = (Formula(Head.MEMBER, (symbol(name), naturals)) for name in sorted(statement.symbols))
    return Claim(statement.with_args(*remainders), (*claim.assuming, *declared))


def _holds(assertion: Assertion, flipped: frozenset[Choice] = frozenset()) -> _Understood | None:
    with suppress(Unreadable, LimitExceeded):
        read = _understand(assertion, flipped)
        return read if judge(read.claim, Effort.NUMERIC).verdict.confirms else None
    return None


def _excuse(assertion: Assertion, claim: Claim, length: int) -> Judgement | None:
    customs = customary_assumptions(claim)
    premises = (*assertion.premises, *(assumption(text, length) for text in customs))
    if not customs or not _holds(replace(assertion, premises=premises)):
        return None
    needed = " and ".join(f"${text}$" for text in customs)
    return Judgement(Verdict.UNDECIDED, f"it fails in general, but holds if you assume {needed}")


def _other_readings(assertion: Assertion, read: _Understood) -> Iterator[str]:
    choices = (choice for choice in read.choices if choice.ambiguity in _WORTH_A_NOTE)
    for choice in islice(choices, _MOST_OTHER_READINGS):
        if (other := _holds(assertion, frozenset({choice}))) and choice in other.choices:
            yield f"it would hold if {other.choices[choice]}"


def _repair_text(repair: Repair, latex: str, assertion: Assertion, read: _Understood) -> str | None:
    side = assertion.sides[repair.side] if len(read.syntaxes) == 2 else None
    if side is None or side != assertion.typed.sides[repair.side]:
        return None
    return repair_text(repair, read.claim, latex, side, read.syntaxes[1 - repair.side], read.context)


def _examine(claim: Claim) -> _Finding:
    found = _Finding(judgement := judge(claim))
    if judgement.verdict is Verdict.REFUTED and claim.statement.head is Head.RELATION:
        with suppress(LimitExceeded):  # the refutation stands, whatever becomes of the search for advice
            repairs = find_repairs(claim, Effort.CHEAP, relations=True)
            repair = next(repairs, None)
            if repair and repair.kind == "relation":
                signs = RELATION_SIGNS[repair.new.name], RELATION_SIGNS[repair.old.name]
                found = replace(found, notes=("it holds with ${}$ in place of ${}$".format(*signs),))
                # Beside the right sign, a drastic change of one side is no help.
                repair = next((other for other in islice(repairs, 3) if other.kind != "relation"), None)
                repair = None if repair and repair.weak else repair
            found = replace(found, repair=repair)
            if region := where_it_holds(claim):
                found = replace(found, judgement=replace(judgement, evidence=(*judgement.evidence, region)))
    return found


def _with_reading(found: _Finding, claim: Claim, *choices: str) -> Judgement:
    notes = (*choices, *(f"given ${to_latex(fact)}$" for fact in claim.assuming), *found.notes)
    return replace(found.judgement, evidence=(*found.judgement.evidence, Reading(to_latex(claim.statement), notes)))


def _with(step: Step, judgement: Judgement, repair: Repair | None = None, text: str | None = None) -> Step:
    step = replace(
        step, verdict=judgement.verdict, rule=judgement.rule, reason=judgement.reason, evidence=judgement.evidence
    )
    return replace(step, repair=text, repaired_side=SIDES[repair.side]) if repair and text else step
