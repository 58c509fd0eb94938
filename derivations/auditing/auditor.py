"""The second pass over a document: each statement in turn, checked against what is remembered."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from derivations.auditing.accusation import decide, shown_as_false
from derivations.auditing.guard import guarded
from derivations.auditing.indices import index_signs, misplaced_index
from derivations.auditing.inquiry import Inquiry
from derivations.auditing.memory import Fact
from derivations.auditing.names import is_name
from derivations.auditing.outcome import ACCUSE, Outcome, Sign, weight_of
from derivations.auditing.outline import Outline
from derivations.auditing.posing import pose
from derivations.auditing.question import Question
from derivations.auditing.statements import DEFINING, Statement, checked_relation
from derivations.checking import Effort
from derivations.formula.latex import to_latex
from derivations.limits import LimitExceeded
from derivations.reading.tokens import Unreadable
from derivations.verdict import Judgement, Premise, Verdict, weigh

_NEAR = 25  # statements on either side whose fate bears on our reading of this one
_CROWD = 4  # failures among them
_UNITS_ASIDE = "its numbers agree; its SI units were set aside, not checked"
_ASSERTING = ("=", "<", "<=", ">", ">=", "approx")
_ECHO = "its left side is already in question in the step before"


@dataclass(eq=False)
class Ruling:
    """A step on its way to a verdict. While `signs` is not None, it has failed as written and awaits the rule."""

    statement: Statement
    link: int
    outcome: Outcome
    premises: tuple[Fact, ...] = ()
    signs: set[Sign] | None = None
    unread: Unreadable | None = None

    @property
    def holds(self) -> bool:
        return self.outcome.judgement.verdict.confirms

    @property
    def weight(self) -> int:
        return weight_of(self.signs or ())

    def settle(self, verdict: Verdict, reason: str) -> None:
        self.outcome, self.signs, self.premises = Outcome(Judgement(verdict, reason)), None, ()

    @property
    def judgement(self) -> Judgement:
        judgement = self.outcome.judgement
        if self.signs is not None:
            judgement = decide(judgement, frozenset(self.signs))
        premises = [Premise(to_latex(fact.formula), fact.line, fact.cell) for fact in self.premises]
        return replace(judgement, evidence=(*judgement.evidence, *premises)) if judgement.evidence else judgement


@dataclass
class Auditor:
    outline: Outline
    effort: Effort
    known: Mapping[bytes, Outcome]  # from an earlier run
    outcomes: dict[bytes, Outcome] = field(default_factory=dict)
    complete: bool = True  # no step was lost with its worker

    def __post_init__(self) -> None:
        self._deduced: set[int] = set()  # statements that follow from the one before

    def rulings(self) -> list[Ruling]:
        rulings = [ruling for statement in self.outline.statements for ruling in self._chain(statement)]
        failing = Counter(ruling.statement.position for ruling in rulings if ruling.weight >= ACCUSE)
        for ruling in (ruling for ruling in rulings if ruling.signs is not None):
            assert ruling.signs is not None
            position = ruling.statement.position
            if sum(bool(failing[near]) for near in range(position - _NEAR, position + _NEAR + 1)) > _CROWD:
                ruling.signs.add(Sign.CROWDED)
            if Sign.REARRANGED in ruling.signs and not self._deduced.isdisjoint({position - 1, position + 1}):
                ruling.signs.add(Sign.DEDUCED)
        return rulings

    def _chain(self, statement: Statement) -> list[Ruling]:
        rulings = [self._link(statement, link) for link in range(len(statement.chain.links))]
        failing = [ruling for ruling in rulings if ruling.signs is not None]
        for ruling in failing:
            assert ruling.signs is not None
            if any(other.holds for other in rulings[max(0, ruling.link - 1) : ruling.link + 2]):
                ruling.signs.add(Sign.NEIGHBOUR)
        for first, second in pairwise(rulings):
            self._charge_once(first, second)
        for ruling in rulings:
            self._remember(ruling)
        return rulings

    def _charge_once(self, first: Ruling, second: Ruling) -> None:
        """A wrong side breaks the links before and after it. If their outer sides are equal, it is one finding."""
        if first.signs is None or second.signs is None or max(first.weight, second.weight) < 0:
            return
        if Sign.INDEX in first.signs:
            if first.outcome.judgement == second.outcome.judgement:
                second.settle(Verdict.UNDECIDED, _ECHO)
            return
        middle = first.statement.sides(first.link)[1]
        wedged = not is_name(middle) and self._are_equal(first.statement, first.link, second.link + 1)
        if not wedged and not (first.outcome.repaired_side == 1 and second.outcome.repaired_side == 0):
            return
        if second.weight > first.weight and second.outcome.repaired_side == 0 and first.outcome.repair is None:
            first.outcome = replace(first.outcome, repair=second.outcome.repair, repaired_side=1)
        first.signs = set(max(first.signs, second.signs, key=weight_of))
        first.signs |= {Sign.WEDGED} if wedged else set()
        second.settle(Verdict.UNDECIDED, _ECHO)

    def _remember(self, ruling: Ruling) -> None:
        """What rests on a wrong step may excuse a later one, but neither confirm nor accuse it."""
        position = ruling.statement.position
        inherited = next((fact for fact in ruling.premises if fact.tainted), None)
        if inherited and ruling.holds:
            ruling.settle(Verdict.UNDECIDED, f"it follows from line {inherited.line}, which rests on a wrong step")
        elif inherited:
            ruling.settle(Verdict.UNDECIDED, f"it depends on line {inherited.line}, which rests on a wrong step")
        for fact in ruling.premises if ruling.holds else ():
            fact.used = True
        if ruling.weight >= ACCUSE:
            for fact in self.outline.memory.given_by(position):
                is_detour = Sign.WEDGED in (ruling.signs or ())
                fact.tainted |= fact.link == ruling.link or (fact.link > ruling.link and not is_detour)

    def _link(self, statement: Statement, link: int) -> Ruling:
        reading = statement.readings[link]
        if isinstance(reading, Unreadable):
            return Ruling(statement, link, Outcome(Judgement(Verdict.UNREAD, reading.reason)), unread=reading)
        if reason := _nothing_to_check(statement, link):
            return Ruling(statement, link, Outcome(Judgement(Verdict.STATED, reason)))
        found = guarded(lambda: self._check(statement, link))
        if isinstance(found, Ruling):
            return found
        self.complete &= found.repeatable
        return Ruling(statement, link, Outcome(found.judgement))

    def _check(self, statement: Statement, link: int) -> Ruling:
        posed = pose(statement, link, link + 1, self.outline.memory)
        assert posed is not None
        outcome = self._ask(posed.question)
        ruling = Ruling(statement, link, outcome, tuple(posed.facts[place] for place in outcome.premises))
        if ruling.holds:
            if any(fact.formula in posed.question.antecedents for fact in ruling.premises):
                self._deduced.add(statement.position)
            if statement.has_units(link):
                judgement = replace(outcome.judgement, verdict=Verdict.SUPPORTED, reason=_UNITS_ASIDE)
                ruling.outcome = replace(outcome, judgement=judgement)
        elif statement.chain.links[link].relation not in _ASSERTING:
            ruling.settle(Verdict.STATED, "a definition, a question or a remark rather than an identity")
        elif fault := misplaced_index(posed.question, frozenset(self.outline.memory.indices)):
            signs = posed.question.signs - {Sign.ANOTHER_CASE} | index_signs(fault, posed.question, statement.sentence)
            ruling.outcome, ruling.premises = Outcome(weigh(fault), signs=signs), ()
        if ruling.outcome.judgement.verdict is Verdict.REFUTED:
            ruling.signs = set(ruling.outcome.signs)
            if ruling.weight > 0 and (words := shown_as_false(statement, link)):
                ruling.settle(Verdict.UNDECIDED, f"it fails as written, and the text may mean it to (“{words}”)")
        return ruling

    def _are_equal(self, statement: Statement, first: int, last: int) -> bool:
        def work() -> bool:
            posed = pose(statement, first, last, self.outline.memory)
            return posed is not None and self._ask(posed.question).judgement.verdict.confirms

        found = guarded(work)
        self.complete &= isinstance(found, bool) or found.repeatable
        return found is True

    def _ask(self, question: Question) -> Outcome:
        key = question.key
        try:
            self.outcomes[key] = (
                self.outcomes.get(key) or self.known.get(key) or Inquiry(question, self.effort).outcome()
            )
        except LimitExceeded as limit:  # remembered, so that the next run does not wait for it again
            self.outcomes[key] = Outcome(Judgement(Verdict.UNDECIDED, str(limit)))
        return self.outcomes[key]


def _nothing_to_check(statement: Statement, link: int) -> str | None:
    sign = statement.chain.links[link]
    if statement.silenced:
        return "a comment asks us to ignore it"
    if statement.is_condition:
        return "a condition"
    if sign.relation in DEFINING:
        return "a definition"
    if statement.chain.modulus:
        return "a congruence, which we do not check"
    is_open_estimate = sign.relation == "approx" and bool(statement.sides(link)[1].symbols)
    if checked_relation(sign) in (None, "!=") or is_open_estimate:
        return "a relation that claims no identity or bound"
    return None
