"""The report on encoded derivations: one page of HTML, the same in Markdown with its figures, and JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from derivations.reporting import figures, wording
from derivations.reporting.audit_page import view
from derivations.reporting.exhibits import figures_in
from derivations.reporting.json_format import to_json
from derivations.reporting.markdown import render_markdown
from derivations.reporting.pages import render_html
from derivations.results import Results
from derivations.verdict import Figure, Premise, Verdict
from derivations.verified import Entry, Grade, Report

_HEADINGS = {
    Grade.WRONG_RESULT: "Wrong results",
    Grade.SLIP: "Slips of notation",
    Grade.MISSING_CONDITION: "Missing conditions",
}
_VERSIONS = "report-versions.txt"  # a file apart, so that the others are the same on every machine
_LAYOUT = re.compile(r"[\s{}&]|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])|\\[,;!]")


class Plate(NamedTuple):
    """A figure, numbered and drawn."""

    number: int
    path: str
    caption: str
    svg: str
    inline: Markup


@dataclass(frozen=True)
class Item:
    """An entry with its place in the report."""

    number: str
    entry: Entry
    plates: tuple[Plate, ...]

    @property
    def anchor(self) -> str:
        return f"entry-{self.number.replace('.', '-')}"

    @property
    def lines(self) -> str:
        step = self.entry.step
        if step.line < 1:
            return ""
        return f"line {step.line}" if step.end_line <= step.line else f"lines {step.line}–{step.end_line}"

    @property
    def caption(self) -> str:
        """What stands beside the verdict: the lines, and of a stated entry what it states."""
        step = self.entry.step
        return ", ".join(filter(None, (step.reason if step.verdict is Verdict.STATED else "", self.lines)))

    @property
    def definitions(self) -> str:
        """The premises that say what the letters of a finding stand for."""
        step = self.entry.step
        evidence = (*step.evidence, *(step.correction.evidence if step.correction else ()))
        equations = (f"${item.latex}$" for item in evidence if isinstance(item, Premise) and " = " in item.latex)
        return ";\u2002".join(dict.fromkeys(equations))

    @property
    def formulas(self) -> list[tuple[str, str]]:
        """The entry as printed and as it was checked, each with its label. Where the two look alike, just one."""
        step, printed = self.entry.step, self.entry.printed.strip()
        checked = wording.statement(step)
        if not printed:
            return [("As claimed", checked)]
        if printed.startswith("="):
            printed = rf"\cdots {printed}"
        if step.verdict is Verdict.STATED or _LAYOUT.sub("", checked) in _LAYOUT.sub("", printed):
            return [("As printed", printed)]
        return [("As printed", printed), ("Taken as", checked)]

    @property
    def explained(self) -> bool:
        """Whether the caption or the evidence says all that the reason would."""
        step = self.entry.step
        telling = any(not isinstance(item, Premise | Figure) for item in step.evidence)
        return step.verdict is Verdict.STATED or (telling and not self.entry.open)


class Finding(NamedTuple):
    """A refuted entry, or a graded remark on any entry."""

    grade: Grade
    item: Item
    remark: str = ""


def render(report: Report, notes: Results | None = None) -> dict[str, str | bytes]:
    """The files of the report by relative path. With `notes`, the page also shows that document, step by step."""
    sections = list(zip(report.sections, _numbered(report), strict=True))
    items = [item for _, numbered in sections for item in numbered]
    found = [finding for item in items for finding in _findings(item)]
    found.sort(key=lambda finding: (1, 0) if finding.remark else (0, -finding.item.entry.weight))
    values = {
        "report": report,
        "versions_file": _VERSIONS,
        "sections": sections,
        "grades": [(_HEADINGS[grade], group) for grade in Grade if (group := [f for f in found if f.grade is grade])],
        "unsettled": [item for item in items if item.entry.step.verdict in (Verdict.UNDECIDED, Verdict.UNREAD)],
        "summary": Results(tuple(item.entry.step for item in items)).summary,
    }
    return {
        "report.html": render_html("report.html", notes=notes and view(notes), **values),
        "report.md": render_markdown("report.md", **values),
        "report.json": to_json(report),
        _VERSIONS: "".join(f"{name} {number}\n" for name, number in {**report.versions, **report.libraries}.items()),
        **{plate.path: plate.svg for item in items for plate in item.plates},
    }


def _numbered(report: Report) -> Iterator[list[Item]]:
    paths: list[str] = []
    for s, section in enumerate(report.sections, 1):
        yield [Item(f"{s}.{e}", entry, tuple(_plates(entry, paths))) for e, entry in enumerate(section.entries, 1)]


def _plates(entry: Entry, paths: list[str]) -> Iterator[Plate]:
    """The entry's figures, each once. Their files are added to `paths`."""
    correction = entry.step.correction
    evidence = (*entry.step.evidence, *(correction.evidence if correction else ()))
    for figure in {figure.name: figure for figure in figures_in(evidence)}.values():
        number, stem = len(paths) + 1, re.sub(r"[^a-z0-9]+", "-", figure.name.lower()).strip("-")[:80] or "figure"
        while f"figures/{stem}.svg" in paths:
            stem += f"-{number}"
        paths.append(f"figures/{stem}.svg")
        svg = figures.to_svg(figure)
        yield Plate(number, paths[-1], figure.caption, svg, figures.inline(svg, f"figure-{number}", figure.caption))


def _findings(item: Item) -> Iterator[Finding]:
    if item.entry.step.verdict is Verdict.REFUTED:
        yield Finding(item.entry.grade or Grade.WRONG_RESULT, item)
    yield from (Finding(remark.grade, item, remark.text) for remark in item.entry.remarks if remark.grade)
