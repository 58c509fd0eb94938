"""Audit one document, inside a worker."""

from dataclasses import replace

from derivations.auditing.auditor import Auditor, Ruling
from derivations.auditing.outcome import Audited, Outcome
from derivations.auditing.outline import Outline
from derivations.auditing.placing import SIDES, step_of, text_of, unread_step
from derivations.checking import Effort
from derivations.reading.formats import Locator, Source, read_document
from derivations.results import Results, Step
from derivations.verdict import Verdict


def audit_source(source: Source, known: dict[bytes, Outcome], thorough: bool) -> Audited:
    document = read_document(source)
    outline = Outline(document)
    auditor = Auditor(outline, Effort.FULL if thorough else Effort.CHEAP, known)
    locator = Locator(source)
    steps = [_step(ruling, locator) for ruling in auditor.rulings()]
    for part, lost in outline.lost:
        assert lost.failure is not None
        steps.append(replace(unread_step("", part, lost.start, lost.end, lost.failure), display=lost.display))
    steps.sort(key=lambda step: (step.cell or 0, step.line, step.column))
    results = Results(
        tuple(replace(step, id=f"step-{number}", path=document.path) for number, step in enumerate(steps, 1)),
        (*document.problems, *outline.problems),
        {(document.path, part.cell): text_of(part) for part in document.parts},
    )
    return Audited(results, auditor.outcomes, source.fingerprint if auditor.complete else "")


def _step(ruling: Ruling, locator: Locator) -> Step:
    statement, outcome = ruling.statement, ruling.outcome
    step = step_of("", statement.part, statement.chain, ruling.link, ruling.judgement)
    flagged = step.verdict in (Verdict.REFUTED, Verdict.DOUBTED)
    return replace(
        step,
        display=statement.mathematics.display,
        repair=outcome.repair if flagged else None,
        repaired_side=SIDES[outcome.repaired_side] if flagged and outcome.repaired_side is not None else None,
        hint=outcome.hint,
        unread_span=(ruling.unread.start, ruling.unread.end) if ruling.unread else None,
        file_span=locator.locate(statement.part, *step.rhs_span) if flagged and step.rhs_span else None,
    )
