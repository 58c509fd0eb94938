"""Put one step to the checker. One attempt that holds confirms it; a failure is examined before it is passed on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter

from derivations.auditing.attempts import Attempt, attempts, further_attempts, is_definition
from derivations.auditing.excuses import PARITY, rests_on_one_point, unspoken_condition, vanishing_side
from derivations.auditing.mending import search_for_repair
from derivations.auditing.names import is_array_condition, is_costly
from derivations.auditing.numbers import numerical_excuse
from derivations.auditing.outcome import ACCUSE, ASK, Outcome, Sign, weight_of
from derivations.auditing.question import Question
from derivations.auditing.repair_signs import is_worth_showing, repair_signs, with_repair
from derivations.auditing.respelling import repair_text
from derivations.auditing.signs import mismatch, signs_of, still_to_come
from derivations.checking import Effort, judge, unfold
from derivations.checking.repairs import Repair
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head
from derivations.verdict import Judgement, Reading, Verdict

_COSTLY_TRIES = 2
_PROVED_UP_TO = 24  # nodes
_EXAMINED = 2  # failed attempts of one step in which to look for a repair
_REDUCTIONS = {"termwise": ", term by term", "abstract": ", with shared terms taken as symbols"}
_DEFINITION = Judgement(Verdict.STATED, "a definition, or a result that its two sides do not settle")
_STALE = Judgement(Verdict.UNDECIDED, "it holds if an earlier equation still applies, which the text does not say")
_CONDITIONAL = Judgement(
    Verdict.UNDECIDED, "it holds for some values and not for others, and the text does not say which are meant"
)
_PRODUCT = Judgement(Verdict.UNDECIDED, "it holds if what looks like a function is a factor")
_EQUATION = Judgement(Verdict.STATED, "an equation or a condition between different quantities")


@dataclass(frozen=True)
class _Failure:
    attempt: Attempt
    claim: Claim
    judgement: Judgement


class Inquiry:
    def __init__(self, question: Question, effort: Effort) -> None:
        self.question, self.effort = question, effort
        self._judged: dict[Claim, Judgement] = {}
        self._failures: list[_Failure] = []
        self._obstacle: Judgement | None = None
        self._costly_tries = 0
        self._has_open_reading = False
        self._excuse: Outcome | None = None

    def outcome(self) -> Outcome:
        if confirmed := self._try(attempts(self.question)):
            return confirmed
        examined: list[Outcome] = []
        for failure in list(self._worth_examining()):
            examined.append(outcome := self._examine(failure))
            if outcome.judgement.verdict is not Verdict.REFUTED:
                return outcome
            if Sign.SLIP in outcome.signs or weight_of(outcome.signs) >= ACCUSE:
                break
        best = max(examined, key=lambda outcome: (Sign.SLIP in outcome.signs, weight_of(outcome.signs)), default=None)
        if self._excuse:
            return (
                replace(best, signs=best.signs | {Sign.EXCUSED}) if best and Sign.SLIP in best.signs else self._excuse
            )
        if is_definition(self.question) and not (best and weight_of(best.signs) > 0):
            return Outcome(_DEFINITION)
        return best or Outcome(self._obstacle or _EQUATION)

    def _try(self, candidates: Iterable[Attempt], is_exhaustive: bool = False) -> Outcome | None:
        """The first attempt that confirms the step."""
        for attempt in candidates:
            claim = attempt.claim
            if claim is None or claim in self._judged or (attempt.bare and self._failed_as_arrays()):
                continue
            if not is_exhaustive and not self._can_afford(attempt, claim):
                continue
            judgement = self._judged[claim] = judge(claim, self._effort_for(attempt, claim), simplest=False)
            if judgement.verdict is Verdict.REFUTED:
                self._failures.append(_Failure(attempt, claim, judgement))
            elif rests_on_one_point(claim, judgement):
                continue
            elif not judgement.verdict.confirms:
                self._has_open_reading |= attempt.question is not self.question and not attempt.reduction
                self._obstacle = self._obstacle or (None if attempt.reduction else judgement)
            elif _makes_a_function_a_factor(self.question.statement, attempt.question.statement):
                self._excuse = self._excuse or self._outcome(attempt, claim, _PRODUCT)
            elif self.question.stale.isdisjoint(attempt.equations):
                reason = judgement.reason + _REDUCTIONS.get(attempt.reduction, "")
                return self._outcome(attempt, claim, replace(judgement, reason=reason))
            else:
                self._excuse = self._excuse or self._outcome(attempt, claim, _STALE)
        return None

    def _can_afford(self, attempt: Attempt, claim: Claim) -> bool:
        """Quadrature, series and limits take most of an audit's time, so a step gets few tries that need them."""
        if self.effort is Effort.FULL or not any(map(is_costly, (claim.statement, *attempt.equations))):
            return True
        unfolded = unfold(claim)
        if any(is_costly(fact) for fact in unfolded.assuming):
            return False  # an equation that would have to be solved through them
        left, right = unfolded.statement.args
        is_hopeless = unfolded.statement.has(Head.APPLY) or bool(attempt.equations and left.symbols and right.symbols)
        if left.symbols != right.symbols and is_costly(unfolded.statement) and is_hopeless:
            return False
        self._costly_tries += is_costly(unfolded.statement)
        return self._costly_tries <= _COSTLY_TRIES or not is_costly(unfolded.statement)

    def _failed_as_arrays(self) -> bool:
        """A step about declared matrices is not saved by holding for numbers."""
        return any(is_array_condition(fact) for failure in self._failures for fact in failure.claim.assuming)

    def _effort_for(self, attempt: Attempt, claim: Claim) -> Effort:
        """An author wants the wrong steps soon, so only short steps are given a proof."""
        statement = claim.statement
        # An integral over a region is beyond the quick allowance, but rare enough to be given the full one.
        regions = statement.walk() if statement.has(Head.REGION_INTEGRAL) and not statement.has(Head.APPLY) else ()
        is_explicit = any(node.head is Head.REGION_INTEGRAL and node.args[1].has(Head.RELATION) for node in regions)
        if self.effort is Effort.FULL or (is_explicit and not mismatch(attempt, claim)):
            return Effort.FULL
        return self.effort if statement.size <= _PROVED_UP_TO and not is_costly(statement) else Effort.NUMERIC

    def _worth_examining(self) -> Iterator[_Failure]:
        """The failures in which the sides are most alike, and the premises most surely in the author's mind."""
        standing, symbols = dict(self.question.standing), self.question.statement.symbols
        best: dict[object, _Failure] = {}
        # Of one reading under one set of premises, the whole step with its conditions says most.
        for failure in sorted(self._failures, key=lambda f: (bool(f.attempt.reduction), f.attempt.bare)):
            attempt = failure.attempt
            firm = all(equation in standing or equation not in self.question.facts for equation in attempt.equations)
            # Another reading is held against the step only if it explains a letter, as j for the imaginary unit does.
            if firm and (attempt.question is self.question or attempt.question.statement.symbols < symbols):
                best.setdefault((attempt.question.statement, attempt.equations), failure)

        def rank(failure: _Failure) -> tuple[int, ...]:
            attempt = failure.attempt
            loose = any(Sign.LOOSE_PREMISE in standing.get(equation, ()) for equation in attempt.equations)
            return mismatch(attempt, failure.claim), loose, attempt.question is self.question, len(attempt.equations)

        ranked = sorted(((rank(failure), failure) for failure in best.values()), key=itemgetter(0))
        for (apart, *_), failure in ranked[:_EXAMINED]:
            attempt = replace(failure.attempt, loose=False)
            if apart <= min(2, ranked[0][0][0] + 1) and (claim := attempt.claim):
                judgement = self._judged.get(claim) or judge(claim, Effort.NUMERIC, simplest=False)
                if judgement.verdict is Verdict.REFUTED:
                    yield _Failure(attempt, claim, judgement)

    def _examine(self, failure: _Failure) -> Outcome:
        """Each stage costs more than the last, and is reached only while a finding is still possible."""
        attempt, claim = failure.attempt, failure.claim
        signs = signs_of(attempt, claim)
        if failure.judgement.rule == "undefined-side":
            signs = (signs - {Sign.ARITHMETIC, Sign.WORKED_OUT}) | {Sign.UNDEFINED}
            if not claim.statement.symbols:
                return Outcome(Judgement(Verdict.STATED, "a convention for something that has no value otherwise"))
        to_come = still_to_come(attempt, signs)
        if repair := search_for_repair(attempt, claim, signs, to_come):
            signs = with_repair(signs, repair_signs(repair, attempt))
        outcome = replace(self._outcome(attempt, claim, failure.judgement), signs=signs)
        if weight_of(signs) + to_come < (ASK[Sign.SLIP] if Sign.SLIP in signs else ASK[Sign.EDIT] - 1):
            return replace(outcome, signs=signs | {Sign.UNEXAMINED})
        may_be_a_finding = bool(signs & {Sign.SLIP, Sign.EDIT}) or weight_of(signs) >= ASK[Sign.EDIT] - bool(repair)
        if not may_be_a_finding and is_costly(claim.statement):
            return replace(outcome, signs=signs | {Sign.UNEXAMINED})
        if confirmed := self._try(further_attempts(attempt), is_exhaustive=may_be_a_finding):
            # Enough earlier equations, taken together, can pin the variables down until anything holds.
            is_forced = Sign.SLIP in signs and len(confirmed.premises) > len(outcome.premises) + 1
            if not is_forced:
                return confirmed
            signs |= {Sign.EXCUSED}
        signs |= {Sign.OTHER_READING} if self._has_open_reading else set()
        return self._unless_excused(failure, signs if may_be_a_finding else signs | {Sign.UNEXAMINED}, repair)

    def _unless_excused(self, failure: _Failure, signs: frozenset[Sign], repair: Repair | None) -> Outcome:
        attempt, claim = failure.attempt, failure.claim
        if excuse := numerical_excuse(claim) or vanishing_side(claim):
            return Outcome(Judgement(Verdict.UNDECIDED, excuse))
        condition = unspoken_condition(claim, exhaustive=Sign.UNEXAMINED not in signs)
        is_telling = Sign.SLIP in signs and bool(signs & {Sign.LATER_LINK, Sign.LONG, Sign.VERY_LONG})
        if condition and is_telling and PARITY not in condition:
            signs |= {Sign.EXCUSED}
        elif condition is not None:
            return Outcome(_CONDITIONAL, hint=condition or None)
        if Sign.UNEXAMINED in signs:
            return replace(self._outcome(attempt, claim, failure.judgement), signs=signs)
        simplest = judge(claim, self._effort_for(attempt, claim))
        outcome = replace(self._outcome(attempt, claim, simplest), signs=signs, hint=condition)
        if repair is None or not is_worth_showing(repair, attempt.question.statement):
            return outcome
        question = attempt.question
        side, other = question.sides[repair.side], question.syntaxes[1 - repair.side]
        text = repair_text(repair, claim, question.source, side, other, question.context)
        return replace(outcome, repair=text, repaired_side=repair.side) if text else outcome

    def _outcome(self, attempt: Attempt, claim: Claim, judgement: Judgement) -> Outcome:
        question, facts = attempt.question, self.question.facts
        implied = (f"${to_latex(equation)}$" for equation in attempt.equations if equation not in facts)
        reading = Reading(to_latex(question.statement), (*question.reading.choices.values(), *implied))
        if attempt.reduction and judgement.verdict is Verdict.REFUTED:
            reading = replace(reading, choices=(*reading.choices, f"compared as ${to_latex(claim.statement)}$"))
        used = tuple(place for place, fact in enumerate(facts) if fact in claim.assuming)
        return Outcome(replace(judgement, evidence=(*judgement.evidence, reading)), used)


def _makes_a_function_a_factor(default: Formula, other: Formula) -> bool:
    """Read so, f(x + y) = f(x) + f(y) would hold for every f."""
    before, after = ({node.args[0] for node in form.walk() if node.head is Head.APPLY} for form in (default, other))
    return any(function in other.walk() for function in before - after)
