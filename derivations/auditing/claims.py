"""Check a claim that is given outright, inside a worker. Unlike a step of a document, it is taken at its word."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.auditing.guard import Mishap, guarded
from derivations.auditing.placing import SIDES, step_of, unread_step
from derivations.auditing.respelling import repair_text
from derivations.auditing.statements import as_one_side, checked_relation, parse_side, read_together
from derivations.checking import Effort, judge
from derivations.checking.regions import where_it_holds
from derivations.checking.repairs import Repair, find_repairs
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, conjuncts, relation
from derivations.limits import LimitExceeded
from derivations.reading.context import Context
from derivations.reading.document import Chain, Part, Side
from derivations.reading.formats import read_mathematics
from derivations.reading.meaning import interpret, knowing
from derivations.reading.meaning.facts import imaginary_letter
from derivations.reading.syntax import Syntax
from derivations.reading.tokens import Unreadable, tokenize
from derivations.results import Step
from derivations.verdict import Judgement, Reading, Verdict

_QUALIFYING = ("for", "if", "where", "when", "with", "given", "provided", "assuming", "all", "ただし")


def check_latex(identifier: str, latex: str, assuming: Sequence[str]) -> tuple[Step, ...]:
    part = Part(latex, None, ())
    try:
        claimed, premises = _divide(_chains(latex))
        for text in assuming:
            premises += _assumption(text, len(latex))
    except Unreadable as failure:
        return (unread_step(identifier, part, 0, len(latex), failure),)
    return tuple(
        _check_link(step_of(identifier, part, chain, link, _PENDING), latex, chain, link, [*premises, *given])
        for chain, given in claimed
        for link in range(len(chain.links))
    )


def check_formula(identifier: str, claim: Claim) -> tuple[Step, ...]:
    """For a claim that was built in SymPy."""
    steps = []
    for statement in conjuncts(claim.statement):
        lhs, rhs = map(to_latex, statement.args)
        step = Step(id=identifier, lhs=lhs, relation=statement.name, rhs=rhs, verdict=Verdict.UNDECIDED, reason="")
        found = guarded(lambda statement=statement: _examine(Claim(statement, claim.assuming)))  # type: ignore[misc]
        judgement, repair = (found.judgement, None) if isinstance(found, Mishap) else found
        steps.append(_with(step, judgement, repair, repair and to_latex(repair.formula)))
    return tuple(steps)


_PENDING = Judgement(Verdict.UNDECIDED, "")


def _chains(latex: str) -> tuple[Chain, ...]:
    mathematics = read_mathematics(latex)
    if mathematics.failure:
        raise mathematics.failure
    if loose := next((chain.sides[0] for chain in mathematics.chains if not chain.links), None):
        parsed = parse_side(loose)
        raise parsed if isinstance(parsed, Unreadable) else Unreadable(_NO_RELATION, loose.start, loose.end)
    if not mathematics.chains:
        raise Unreadable(_NO_RELATION, 0, len(latex))
    return mathematics.chains


_NO_RELATION = "this claims nothing: it needs a relation such as = or <"


def _divide(chains: Sequence[Chain]) -> tuple[list[tuple[Chain, list[Side]]], list[Side]]:
    """The chains that are claimed, each with the one that leads to it, and the conditions that qualify them all."""
    claimed: list[tuple[Chain, list[Side]]] = []
    premises: list[Side] = []
    for number, chain in enumerate(chains):
        following = chains[number + 1] if number + 1 < len(chains) else None
        if number and not chain.connective and _qualifies(chain, chains[number - 1], bool(premises)):
            premises += _relations(chain)
        elif chain.connective and number:
            claimed.append((chain, list(_relations(chains[number - 1]))))
        if following and following.connective == "iff":
            claimed.append((chain, list(_relations(following))))
        elif not chain.connective and not (following and following.connective) and not premises:
            claimed.append((chain, []))
    return claimed or [(chains[0], [])], premises


def _qualifies(chain: Chain, previous: Chain, in_qualifier: bool) -> bool:
    bounds = all(link.relation != "=" for link in chain.links) and any(len(side.tokens) <= 3 for side in chain.sides)
    return (
        in_qualifier
        or any(word in _QUALIFYING for word in chain.words.lower().split())
        or (bounds and chain.row == previous.row)
    )


def _relations(chain: Chain) -> Iterator[Side]:
    return (as_one_side(chain.sides[k], link, chain.sides[k + 1]) for k, link in enumerate(chain.links))


def _assumption(text: str, length: int) -> list[Side]:
    """An assumption is read whole, since it may be words: A \\text{ symmetric}."""
    mathematics = read_mathematics(text)
    # Its spans lie past the claim's end, so that they are never shown as places in the claim.
    side = Side(tuple(tokenize(mathematics.latex, length + 1)), 0, length)
    parsed = mathematics.failure or parse_side(side)
    if isinstance(parsed, Unreadable):
        raise Unreadable(f"the assumption {text!r} cannot be read: {parsed.reason}", 0, length)
    return [side]


def _check_link(step: Step, latex: str, chain: Chain, link: int, premises: Sequence[Side]) -> Step:
    def work() -> Step:
        try:
            return _judged(step, latex, chain, link, premises)
        except Unreadable as failure:
            span = (failure.start, failure.end) if failure.end <= len(latex) else None
            return replace(step, verdict=Verdict.UNREAD, reason=failure.reason, unread_span=span)

    found = guarded(work)
    return _with(step, found.judgement) if isinstance(found, Mishap) else found


def _parsed(sides: Sequence[Side]) -> list[Syntax]:
    syntaxes = []
    for syntax in map(parse_side, sides):
        if isinstance(syntax, Unreadable):
            raise syntax
        syntaxes.append(syntax)
    return syntaxes


def _judged(step: Step, latex: str, chain: Chain, link: int, premises: Sequence[Side]) -> Step:
    sign, sides = checked_relation(chain.links[link]), chain.sides[link : link + 2]
    given = _parsed(premises)
    context = knowing(interpret(given).formulas) if given else Context()
    syntaxes = _parsed(sides if sign else [as_one_side(sides[0], chain.links[link], sides[1])])
    reading = interpret([*syntaxes, *given], context)
    statement = relation(reading.formulas[0], sign, reading.formulas[1]) if sign else reading.formulas[0]
    parts = (part for formula in reading.formulas[len(syntaxes) :] for part in conjuncts(formula))
    assuming = tuple(part for part in parts if not imaginary_letter(part))
    if chain.modulus:
        return _with(step, Judgement(Verdict.UNDECIDED, "congruences are not checked"))
    claim = Claim(statement, assuming)
    judgement, repair = _examine(claim)
    shown = Reading(to_latex(statement), (*reading.choices.values(), *(f"given ${to_latex(a)}$" for a in assuming)))
    text = None
    with suppress(LimitExceeded):
        if repair and sign:
            text = repair_text(repair, claim, latex, sides[repair.side], syntaxes[1 - repair.side], context)
    return _with(step, replace(judgement, evidence=(*judgement.evidence, shown)), repair, text)


def _examine(claim: Claim) -> tuple[Judgement, Repair | None]:
    judgement, repair = judge(claim), None
    if judgement.verdict is Verdict.REFUTED and claim.statement.head is Head.RELATION:
        with suppress(LimitExceeded):  # the refutation stands, whatever becomes of the search for advice
            repair = next(find_repairs(claim, Effort.NUMERIC), None)
            if region := where_it_holds(claim):
                judgement = replace(judgement, evidence=(*judgement.evidence, region))
    return judgement, repair


def _with(step: Step, judgement: Judgement, repair: Repair | None = None, text: str | None = None) -> Step:
    step = replace(
        step, verdict=judgement.verdict, rule=judgement.rule, reason=judgement.reason, evidence=judgement.evidence
    )
    return replace(step, repair=text, repaired_side=SIDES[repair.side]) if repair and text else step
