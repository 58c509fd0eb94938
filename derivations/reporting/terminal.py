"""Verdicts for the terminal, as a compiler would put them."""

import os
from collections.abc import Iterable, Iterator
from typing import TextIO

from derivations.reporting import wording
from derivations.reporting.excerpt import COLUMNS, Mark, excerpt
from derivations.reporting.findings import Finding, findings
from derivations.reporting.plain import one_line, width
from derivations.results import Problem, Results, Step
from derivations.verdict import Counterexample, Proof, Reading, Verdict

_RED, _GREEN, _YELLOW, _BLUE, _CYAN, _BOLD = "1;31", "1;32", "1;33", "1;34", "1;36", "1"
_COLOURS = {
    Verdict.PROVED: _GREEN,
    Verdict.SUPPORTED: _GREEN,
    Verdict.REFUTED: _RED,
    Verdict.DOUBTED: _YELLOW,
    Verdict.UNDECIDED: _CYAN,
    Verdict.STATED: _BOLD,
    Verdict.UNREAD: _YELLOW,
}


def print_check(results: Results, file: TextIO) -> None:
    """One claim with all its evidence, or a batch at a line a step."""
    printer = _Printer(results, file)
    if len({step.id for step in results.steps}) > 1:
        blocks = [printer.batch()]
    else:
        blocks = [printer.diagnostic(step, _explanation(step)) for step in results.steps if not step.fault]
    counts = [printer.tally()] if len(results.steps) != 1 else []
    printer.write(*blocks, map(printer.problem, results.problems), counts)


def print_audit(results: Results, file: TextIO, verbose: bool = False) -> None:
    """Refutations in full, doubts briefly, problems and counts. `verbose` adds what was undecided or unread."""
    printer = _Printer(results, file)
    unsettled = [step for step in results.steps if step.verdict in (Verdict.UNDECIDED, Verdict.UNREAD)]
    counts = [printer.tally()]
    if unsettled and not verbose:
        counts.append("Undecided and unread steps may be right or wrong; --verbose lists them with the reason.")
    printer.write(
        *map(printer.finding, findings(results.steps)),
        *map(printer.unsettled, unsettled if verbose else ()),
        map(printer.problem, results.problems),
        counts,
    )


def print_problems(results: Results, file: TextIO) -> None:
    printer = _Printer(results, file)
    file.writelines(f"{printer.problem(problem)}\n" for problem in results.problems)


def _explanation(step: Step) -> Iterator[tuple[str, str]]:
    for reading in wording.of_kind(step, Reading):
        yield "read as", reading.latex
        yield from (("note", wording.without_dollars(choice)) for choice in reading.choices)
    for proof in wording.of_kind(step, Proof):
        yield from (("proof", wording.without_dollars(line)) for line in proof.steps)
    yield from wording.advice(step)


def _values(step: Step) -> list[tuple[str, str]]:
    return [("", wording.without_dollars(wording.both_sides(item))) for item in wording.of_kind(step, Counterexample)]


def _marked_source(step: Step, results: Results) -> tuple[str, list[Mark]]:
    """The text to quote and what to underline: the place that was not read, or else both sides with their values."""
    example = next(iter(wording.of_kind(step, Counterexample)), None)
    left, right = (one_line(example.lhs), one_line(example.rhs)) if example else ("", "")
    text = results.texts.get((step.path or step.id, step.cell)) or results.texts.get((step.id, None))
    if text and step.unread_span:
        known, line = (step.lhs_span[0], step.first_line) if step.lhs_span else (0, 1)
        start = step.unread_span[0]
        line += text.source.count("\n", known, start) - text.source.count("\n", start, known)
        return text.source, [Mark(*step.unread_span, line, "^")]
    if text and step.lhs_span and step.rhs_span and step.lhs_span[1] <= step.rhs_span[0]:
        marks = [Mark(*step.lhs_span, step.first_line, "-", left), Mark(*step.rhs_span, step.line, "^", right)]
        return text.source, marks
    lhs, source = one_line(step.lhs), one_line(wording.statement(step))
    rhs_start = len(source) - len(one_line(step.rhs))
    return source, [Mark(0, len(lhs), step.line, "-", left), Mark(rhs_start, len(source), step.line, "^", right)]


class _Printer:
    """Makes lines, in colour if the file is a terminal. All text from outside passes through `one_line`."""

    def __init__(self, results: Results, file: TextIO) -> None:
        self.results, self.file = results, file
        self.coloured = file.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def write(self, *blocks: Iterable[str]) -> None:
        self.file.write("\n\n".join(filter(None, map("\n".join, blocks))) + "\n")

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.coloured else text

    def finding(self, finding: Finding) -> Iterator[str]:
        if finding.step.verdict is Verdict.REFUTED:
            return self.diagnostic(finding.step, finding.advice())
        return self.brief(finding.step, [*_values(finding.step), *finding.advice()])

    def unsettled(self, step: Step) -> Iterator[str]:
        """A step that was not read is quoted with a mark at the place."""
        return self.diagnostic(step, ()) if step.unread_span else self.brief(step, wording.advice(step))

    def diagnostic(self, step: Step, notes: Iterable[tuple[str, str]]) -> Iterator[str]:
        label = f"error[{Finding(step).rule}]" if step.verdict is Verdict.REFUTED else step.verdict.value
        headline = one_line(wording.without_dollars(wording.headline(step)))
        yield self.paint(label, _COLOURS[step.verdict]) + self.paint(f": {headline}", _BOLD)
        margin = " "
        if step.verdict.confirms:
            yield f"  {self.paint('|', _BLUE)} {one_line(wording.statement(step), COLUMNS)}"
        else:
            rows = list(excerpt(*_marked_source(step, self.results)))
            margin *= len(str(max(row.number or 0 for row in rows)))
            if step.path:
                yield f"{margin}{self.paint('-->', _BLUE)} {one_line(wording.place_of(step))}"
            for text, number, stroke in rows:
                gutter = f"{number or '':>{len(margin)}} |" if number or stroke else "..."
                colour = _COLOURS[step.verdict] if stroke == "^" else _BLUE
                yield f"{self.paint(gutter, _BLUE)} {self.paint(text, colour) if stroke else text}".rstrip()
        points = [wording.point(item.point) for item in wording.of_kind(step, Counterexample)[:1] if item.point]
        yield from self.notes(margin, [*(("", f"at {wording.without_dollars(point)}") for point in points), *notes])

    def brief(self, step: Step, notes: Iterable[tuple[str, str]]) -> Iterator[str]:
        verdict = self.paint(step.verdict.value, _COLOURS[step.verdict])
        yield f"{one_line(wording.place_of(step))}: {verdict}: {one_line(wording.without_dollars(step.reason))}"
        yield f"    {self.paint('|', _BLUE)} {one_line(wording.statement(step), COLUMNS)}"
        yield from self.notes("   ", notes)

    def batch(self) -> Iterator[str]:
        names = [one_line(step.id, 40) for step in self.results.steps]
        column = max(map(width, names))
        for name, step in zip(names, self.results.steps, strict=True):
            verdict = self.paint(f"{step.verdict:9}", _COLOURS[step.verdict])
            yield f"{name}{' ' * (column - width(name))}  {verdict}  {one_line(wording.statement(step), COLUMNS)}"
            if not step.verdict.confirms:
                cause = _values(step) or [("", wording.without_dollars(step.reason))]
                yield from self.notes(" " * (column + 12), [*cause, *wording.advice(step)])

    def notes(self, margin: str, notes: Iterable[tuple[str, str]]) -> Iterator[str]:
        for label, text in notes:
            lead = f"{self.paint(label, _BOLD)}: " if label else ""
            yield f"{margin} {self.paint('=', _BLUE)} {lead}{one_line(text)}"

    def problem(self, problem: Problem) -> str:
        label = self.paint("error", _RED) if problem.fatal else self.paint("warning", _YELLOW)
        return ": ".join(filter(None, (one_line(wording.place_of(problem)), label, one_line(problem.message))))

    def tally(self) -> str:
        return self.paint(wording.tally(self.results.summary), _BOLD)
