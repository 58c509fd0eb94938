"""One entry of a derivation through the checker, its simulation and its figures."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import sympy

from derivations import checking, claim, verified
from derivations.checking.indices import index_fault
from derivations.checking.repairs import Repair, find_repairs
from derivations.checking.statistics import FALSE_ALARM
from derivations.encoding.entries import Claim, Definition, Derivation, Entry
from derivations.encoding.notation import Expression, Observable
from derivations.encoding.premises import Fact, bearing_on, facts, to_claim
from derivations.encoding.requirements import require_figure
from derivations.encoding.rounding import rounded
from derivations.encoding.simulating import Samples, draw
from derivations.errors import DerivationsError, Inexpressible
from derivations.formula.conversion import from_sympy
from derivations.formula.latex import to_latex
from derivations.limits import Breakdown, LimitExceeded
from derivations.results import Amendment, Step
from derivations.running import limited
from derivations.verdict import Evidence, Figure, Judgement, Obstacle, Premise, Verdict, weigh
from derivations.verified import Grade


@dataclass(frozen=True)
class Settings:
    """`false_alarm` is the budget of a run, or an entry's share of it. With no `digits`, that stage is left out."""

    seed: int = 0
    digits: int | None = 50
    false_alarm: float = FALSE_ALARM


def verify(entry: Entry, derivation: Derivation, name: str, settings: Settings) -> verified.Entry:
    """`name` identifies the entry, and with the seed it fixes the entry's random numbers."""
    rng = np.random.default_rng([settings.seed, zlib.crc32(name.encode())])
    for_samples, *for_figures = rng.spawn(1 + len(entry.figures))
    examination = _Examination(entry, derivation, settings, for_samples)
    judgement, correction = examination.run()
    repair = examination.repair() if judgement.rule == "unequal-step" else None
    figures = tuple(_figure(plot, stream) for plot, stream in zip(entry.figures, for_figures, strict=True))
    (first, last), (lhs, relation, rhs) = entry.lines, _sides(entry.relation)
    step = Step(
        id=name,
        first_line=first,
        line=first,
        end_line=last,
        lhs=lhs,
        relation=relation,
        rhs=rhs,
        verdict=judgement.verdict,
        rule=judgement.rule,
        reason=judgement.reason,
        evidence=rounded(judgement.evidence + figures, judgement.verdict),
        repair=to_latex(repair.formula) if repair else None,
        repaired_side=("lhs", "rhs")[repair.side] if repair else None,
        correction=correction,
    )
    is_open = isinstance(entry, Claim) and entry.open and step.verdict is Verdict.UNDECIDED
    title = entry.title or f"Line {first}"
    listed = verified.Entry(step, title, entry.printed, remarks=entry.all_remarks, open=is_open)
    return _graded(listed, entry) if step.verdict is Verdict.REFUTED else listed


def _graded(refuted: verified.Entry, entry: Entry) -> verified.Entry:
    if isinstance(entry, Claim) and (correction := entry.correction):
        return replace(refuted, grade=correction.grade, why=correction.why, weight=correction.weight)
    slipped = refuted.step.rule in ("free-index", "unused-index")
    return replace(refuted, grade=Grade.SLIP if slipped else Grade.WRONG_RESULT)


def _sides(statement: Expression) -> tuple[str, str, str]:
    try:
        formula = from_sympy(statement)
    except Inexpressible:
        return sympy.latex(statement.lhs), statement.rel_op.replace("==", "="), sympy.latex(statement.rhs)
    return to_latex(formula.args[0]), formula.name, to_latex(formula.args[1])


def _within_limits[Result](work: Callable[[], Result]) -> Result | Obstacle:
    try:
        with limited():
            return work()
    except Breakdown as breakdown:
        raise DerivationsError(str(breakdown)) from None
    except (LimitExceeded, Inexpressible) as cause:
        return Obstacle(str(cause))


def _figure(plot: Callable[[np.random.Generator], Figure], rng: np.random.Generator) -> Evidence:
    figure = _within_limits(lambda: plot(rng))
    if not isinstance(figure, Obstacle):
        require_figure(figure)
    return figure


class _Examination:
    """Judges an entry's statement and then, if that is refuted, its correction."""

    def __init__(self, entry: Entry, derivation: Derivation, settings: Settings, rng: np.random.Generator) -> None:
        self.entry, self.settings = entry, settings
        self.indices = frozenset(from_sympy(index).name for index in derivation.indices)
        self.own = facts(entry.assuming if isinstance(entry, Claim) else ())
        redefined = frozenset[str]().union(*(fact.subjects for fact in self.own if fact.definition))
        self.known = [
            fact for fact in facts(derivation.assuming) if not (fact.definition and fact.subjects & redefined)
        ]
        self.known += self.own
        self.samples: Samples | Obstacle | None = None
        if isinstance(entry, Claim) and (simulation := entry.simulation):
            self.samples = _within_limits(lambda: draw(simulation, self.known, rng))

    def run(self) -> tuple[Judgement, Amendment | None]:
        entry = self.entry
        if not isinstance(entry, Claim):
            with suppress(Inexpressible):
                if fault := index_fault(claim.Claim(from_sympy(entry.relation)), self.indices):
                    return weigh(fault), None
            role = "a definition" if isinstance(entry, Definition) else "part of the model"
            return Judgement(Verdict.STATED, role), None
        judgement = self._judge(entry.statement)
        if judgement.verdict is not Verdict.REFUTED or not entry.correction:
            return judgement, None
        mended = self._judge(entry.correction.statement)
        evidence = rounded(mended.evidence, mended.verdict)
        return judgement, Amendment(*_sides(entry.correction.statement), mended.verdict, mended.reason, evidence)

    def repair(self) -> Repair | None:
        """The checker's own suggestion, which knows nothing of a recorded correction."""
        statement = self.entry.relation
        refuted = to_claim(statement, bearing_on(from_sympy(statement), self.known))
        found = _within_limits(lambda: next(find_repairs(refuted, one_token=True), None))
        return None if isinstance(found, Obstacle) else found

    def _judge(self, statement: Expression) -> Judgement:
        try:
            return self._weigh_evidence(statement)
        except Inexpressible as refusal:
            return weigh(Obstacle(str(refusal)))

    def _weigh_evidence(self, statement: Expression) -> Judgement:
        premises = bearing_on(from_sympy(statement), self.known)
        asserted, simulated = to_claim(statement, premises), tuple(self._simulate(statement))
        if any(part.has(Observable) for part in (statement, *(fact.expression for fact in premises))):
            unmeasured = Obstacle("no proof is given, and no simulation puts it to the test")
            judgement = weigh(*simulated or (unmeasured,))
        else:
            judgement = _together(self._check(asserted), simulated)
        return replace(judgement, evidence=(*_cited(premises), *judgement.evidence))

    def _simulate(self, statement: Expression) -> Iterator[Evidence]:
        samples = self.samples
        if samples is None or statement.rel_op != "==" or statement.lhs != self.entry.relation.lhs:
            return
        if isinstance(samples, Obstacle):
            yield samples
        else:
            # At most one of a claim and its correction predicts the true value, so they need only one share.
            yield _within_limits(lambda: samples.evidence_on(statement.rhs, self.settings.false_alarm))

    def _check(self, asserted: claim.Claim) -> Judgement:
        judgement = _within_limits(lambda: checking.judge(asserted))
        if isinstance(judgement, Obstacle):
            return weigh(judgement)
        if not judgement.verdict.confirms and (fault := index_fault(asserted, self.indices)):
            judgement = weigh(fault, *judgement.evidence)
        if (digits := self.settings.digits) and (
            values := _within_limits(lambda: checking.digits_of(asserted, digits))
        ):
            judgement = replace(judgement, evidence=(*judgement.evidence, values))
        return judgement


def _together(checked: Judgement, simulated: Sequence[Evidence]) -> Judgement:
    """A simulation can settle what the checker left open, and can contradict what it confirmed."""
    evidence, alone = (*checked.evidence, *simulated), weigh(*simulated)
    if checked.verdict.confirms and alone.verdict is Verdict.REFUTED:
        reason = f"the formula is {checked.verdict}, yet {alone.reason}: the experiment may not measure the left side"
        return Judgement(Verdict.UNDECIDED, reason, evidence, "simulation")
    settled = checked.verdict is Verdict.UNDECIDED and checked.rule is None and alone.verdict is not Verdict.UNDECIDED
    return replace(alone if settled else checked, evidence=evidence)


def _cited(premises: Sequence[Fact]) -> Iterator[Premise]:
    for fact in premises:
        line = fact.definition.lines[0] if fact.definition and fact.definition.line else None
        yield Premise(to_latex(fact.formula), line)
