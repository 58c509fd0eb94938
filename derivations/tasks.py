"""What a worker is asked to do. The checker is imported on first use, so the calling process never loads it."""

from dataclasses import dataclass

from derivations.auditing.outcome import Audited, Outcome
from derivations.results import Problem, Results, Step
from derivations.verdict import INTERNAL_ERROR, Verdict
lazy from derivations.auditing.claims import check_formula, check_latex
lazy from derivations.auditing.document_task import audit_source
lazy from derivations.claim import Claim
lazy from derivations.reading.formats import Source

# A dataclass would resolve a lazy import in its annotations, but does not look inside an alias.
type _Claim = Claim
type _Source = Source


@dataclass(frozen=True)
class ClaimTask:
    id: str
    claim: str | _Claim
    assuming: tuple[str, ...] = ()


@dataclass(frozen=True)
class DocumentTask:
    source: _Source
    known: dict[bytes, Outcome]
    thorough: bool


def check_claim(task: ClaimTask) -> tuple[Step, ...]:
    if isinstance(task.claim, str):
        return check_latex(task.id, task.claim, task.assuming)
    return check_formula(task.id, task.claim)


def audit_document(task: DocumentTask) -> Audited:
    return audit_source(task.source, task.known, task.thorough)


def lost_claim(task: ClaimTask, reason: str) -> tuple[Step, ...]:
    lhs = task.claim[:200] if isinstance(task.claim, str) else ""
    verdict = Verdict.UNDECIDED
    return (Step(id=task.id, lhs=lhs, relation="", rhs="", verdict=verdict, rule=INTERNAL_ERROR, reason=reason),)


def lost_document(task: DocumentTask, reason: str) -> Audited:
    problem = Problem(task.source.path, f"could not be audited: {reason}", fatal=True)
    return Audited(Results((), (problem,)), {}, "")
