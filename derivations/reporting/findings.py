"""Refuted and doubted steps as findings: a slip in the middle of a chain breaks two steps, and is shown once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from derivations.reporting import wording
from derivations.results import Step
from derivations.verdict import Counterexample, Verdict


@dataclass(frozen=True)
class Finding:
    step: Step
    echo: Step | None = None  # its neighbour, which fails through the same side

    @property
    def rule(self) -> str:
        return self.step.rule or ("unequal-step" if self.step.verdict is Verdict.REFUTED else "doubted-step")

    def advice(self) -> Iterator[tuple[str, str]]:
        yield from wording.advice(self.step)
        if self.echo:
            yield "note", f"the neighbouring step, at line {self.echo.line}, fails through the same side"

    def message(self) -> str:
        """The whole finding in plain text, for formats that show no excerpt."""
        examples = map(wording.both_sides, wording.of_kind(self.step, Counterexample))
        headline, *values = map(wording.without_dollars, (wording.headline(self.step), *examples))
        advice = (f"{label}: {text}" for label, text in self.advice())
        return "\n".join([wording.sentence(headline), wording.statement(self.step), *values, *advice])


def findings(steps: Iterable[Step]) -> list[Finding]:
    """Refutations, then doubts, each in the order of the text."""
    found: list[Finding] = []
    for step in steps:
        if step.verdict not in (Verdict.REFUTED, Verdict.DOUBTED):
            continue
        if found and not found[-1].echo and _one_slip(first := found[-1].step, step):
            # The graver of the two speaks for both, and else the one that has a repair.
            found[-1] = Finding(*sorted((first, step), key=lambda s: (s.verdict is Verdict.DOUBTED, not s.repair)))
        else:
            found.append(Finding(step))
    return sorted(found, key=lambda finding: finding.step.verdict is Verdict.DOUBTED)


def _one_slip(first: Step, second: Step) -> bool:
    shared = first.rhs_span and (first.path, first.cell, first.rhs_span) == (second.path, second.cell, second.lhs_span)
    return bool(shared) and (first.repaired_side, second.repaired_side) in (
        ("rhs", "lhs"),
        ("rhs", None),
        (None, "lhs"),
    )
