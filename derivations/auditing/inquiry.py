"""Put one step to the checker. One attempt that holds confirms it; a failure is examined before it is passed on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from derivations.auditing.attempts import Attempt, attempts, further_attempts, is_definition
from derivations.auditing.excuses import has_branches, may_be_rounded, positive, unspoken_condition
from derivations.auditing.outcome import ACCUSE, ASK, Outcome, Sign, weight_of
from derivations.auditing.question import Question
from derivations.auditing.reduction import has_stand_ins
from derivations.auditing.respelling import repair_text
from derivations.auditing.signs import mismatch, repair_signs, signs_of, signs_of_repair, still_to_come
from derivations.checking import Effort, judge
from derivations.checking.repairs import Repair, find_repairs
from derivations.checking.structure import rewrite
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula
from derivations.verdict import Counterexample, Judgement, Reading, Verdict

_EXAMINED = 2  # failed attempts of one step in which to look for a repair
_REDUCTIONS = {"termwise": ", term by term", "abstract": ", with shared terms taken as symbols"}
_DEFINITION = Judgement(Verdict.STATED, "a definition, or a result that its two sides do not settle")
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

    def outcome(self) -> Outcome:
        if confirmed := self._try(attempts(self.question)):
            return confirmed
        examined = [self._examine(failure) for failure in self._worth_examining()]
        if excused := next((outcome for outcome in examined if outcome.judgement.verdict is not Verdict.REFUTED), None):
            return excused
        best = max(examined, key=lambda outcome: weight_of(outcome.signs), default=None)
        if is_definition(self.question) and not (best and weight_of(best.signs) > 0):
            return Outcome(_DEFINITION)
        return best or Outcome(self._obstacle or _EQUATION)

    def _try(self, candidates: Iterable[Attempt]) -> Outcome | None:
        for attempt in candidates:
            claim = attempt.claim
            if claim is None or claim in self._judged:
                continue
            judgement = self._judged[claim] = judge(claim, self.effort)
            if judgement.verdict.confirms:
                reason = judgement.reason + _REDUCTIONS.get(attempt.reduction, "")
                return self._outcome(attempt, claim, replace(judgement, reason=reason))
            if judgement.verdict is Verdict.UNDECIDED and not attempt.reduction:
                self._obstacle = self._obstacle or judgement
            elif judgement.verdict is Verdict.REFUTED and attempt.question is self.question:
                self._failures.append(_Failure(attempt, claim, judgement))
        return None

    def _worth_examining(self) -> Iterator[_Failure]:
        """The failures in which the sides are most alike, under nothing but what the author surely has in mind."""
        standing = dict(self.question.standing)
        whole = {failure.attempt.equations for failure in self._failures if not failure.attempt.reduction}
        best: dict[object, _Failure] = {}
        for failure in self._failures:
            attempt = failure.attempt
            firm = all(equation in standing or equation not in self.question.facts for equation in attempt.equations)
            if firm and (not attempt.reduction or attempt.equations not in whole):
                if not attempt.bare or attempt.equations not in best:
                    best[attempt.equations] = failure
        ranked = sorted((mismatch(f.claim), len(f.attempt.equations), k, f) for k, f in enumerate(best.values()))
        for apart, _, _, failure in ranked[:_EXAMINED]:
            attempt = replace(failure.attempt, loose=False)
            if apart <= min(2, ranked[0][0] + 1) and (claim := attempt.claim):
                judgement = self._judged.get(claim) or judge(claim, Effort.NUMERIC)
                if any(isinstance(item, Counterexample) for item in judgement.evidence):
                    yield _Failure(attempt, claim, judgement)

    def _examine(self, failure: _Failure) -> Outcome:
        """Each stage costs more than the last, and is reached only while a finding is still possible."""
        attempt, claim = failure.attempt, failure.claim
        signs = signs_of(attempt, claim)
        to_come = still_to_come(attempt)
        best_case = weight_of(signs) + to_come + weight_of(signs_of_repair(attempt, Sign.SLIP))
        repair = self._repair(attempt, claim, wide=best_case > ACCUSE) if best_case >= ASK else None
        signs |= repair_signs(repair, attempt) if repair else frozenset()
        outcome = replace(self._outcome(attempt, claim, failure.judgement), signs=signs)
        if weight_of(signs) + to_come < ASK - 1:
            return replace(outcome, signs=signs | {Sign.UNEXAMINED})
        if confirmed := self._try(further_attempts(attempt)):
            return confirmed
        if may_be_rounded(claim):
            return Outcome(Judgement(Verdict.UNDECIDED, "the sides differ by no more than rounding could explain"))
        if (condition := unspoken_condition(claim)) is not None:
            reason = "it holds for some values and not for others, and the text does not say which are meant"
            return Outcome(Judgement(Verdict.UNDECIDED, reason), hint=condition or None)
        return self._with_repair(outcome, repair, attempt, claim) if repair else outcome

    def _repair(self, attempt: Attempt, claim: Claim, wide: bool) -> Repair | None:
        """Terms are compared first where they can be, which spares the quadrature."""
        simpler = replace(attempt, reduction="termwise").claim if claim.statement.name == "=" else None
        for candidate in filter(None, (simpler, claim if wide or not simpler else None)):
            found = next(find_repairs(candidate, Effort.NUMERIC, one_token=not wide), None)
            if found is None and wide and has_branches(candidate.statement):
                found = next(find_repairs(positive(candidate), Effort.NUMERIC, one_token=True), None)
            if found and (lifted := _lifted(found, attempt.question.statement)):
                return lifted
        return None

    def _with_repair(self, outcome: Outcome, repair: Repair, attempt: Attempt, claim: Claim) -> Outcome:
        question = attempt.question
        side, other = question.sides[repair.side], question.syntaxes[1 - repair.side]
        text = repair_text(repair, claim, question.source, side, other, question.context)
        return replace(outcome, repair=text, repaired_side=repair.side)

    def _outcome(self, attempt: Attempt, claim: Claim, judgement: Judgement) -> Outcome:
        question, facts = attempt.question, self.question.facts
        implied = (f"${to_latex(equation)}$" for equation in attempt.equations if equation not in facts)
        reading = Reading(to_latex(question.statement), (*question.reading.choices.values(), *implied))
        used = tuple(place for place, fact in enumerate(facts) if fact in claim.assuming)
        return Outcome(replace(judgement, evidence=(*judgement.evidence, reading)), used)


def _lifted(repair: Repair, statement: Formula) -> Repair | None:
    """The repair of a reduced claim as one of the step itself, if it edits a part that both have."""
    side = statement.args[repair.side]
    edited = rewrite(side, lambda node: repair.new if node == repair.old and node.span == repair.old.span else None)
    return replace(repair, formula=edited) if edited is not side and not has_stand_ins(repair.new) else None
