"""`derivations report`: verify encoded derivations, and write what was found."""

from pathlib import Path

import click

from derivations.api import audit_collection
from derivations.commands.options import jobs_option, timeout_option
from derivations.commands.output import refuse_to_replace, replace_files, show
from derivations.commands.progress import progress
from derivations.encoding.assembling import assemble
from derivations.encoding.quotations import mismatches, require_audited_text
from derivations.encoding.tasks import outline
from derivations.encoding.verifying import Settings
from derivations.limits import REPORT_STEP_SECONDS
from derivations.reading.formats import collect
from derivations.reporting.plain import one_line
from derivations.reporting.report import render
from derivations.results import Results
from derivations.running import run_all
from derivations.verified import Report

_DEFAULT_SOURCE = "derivations.amari"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("files", metavar="[FILE.py]...", nargs=-1, type=_FILE)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="reports", help="Folder to write to.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Seed of every simulation.")
@click.option("--notes", type=_FILE, help="The text that the derivations are about, to check their quotations against.")
@click.option("--digits", type=click.IntRange(5, 1000), default=50, metavar="N", help="Digits of closed-form values.")
@timeout_option(REPORT_STEP_SECONDS)
@jobs_option
def report(
    files: tuple[Path, ...], out: Path, seed: int, notes: Path | None, digits: int, timeout: float, jobs: int | None
) -> None:
    """Verify derivations encoded in SymPy, and write report.html, report.md and report.json.

    Each FILE.py is run as Python. With no file, the report is on the seminar notes.

    The status is 0 if each claim holds, is refuted with a correction that holds, or is recorded as open; 2 for input
    that cannot be used; and otherwise 1.
    """
    sources: list[Path | str] = [*{file.resolve(): file for file in files}.values()] or [_DEFAULT_SOURCE]
    # Loading has its own allowance, so that a short --timeout cuts claims short and not the file.
    outlines = list(run_all(outline, sources, jobs=jobs, seconds=max(REPORT_STEP_SECONDS, timeout)))
    if notes:
        for article in outlines:
            require_audited_text(notes, article.sha256)
    verified = assemble(
        outlines,
        Settings(seed, digits),
        seconds=timeout,
        jobs=jobs,
        watch=lambda entries, total: progress(entries, total, "Verifying"),
    )
    failures = [*_unsettled(verified), *(mismatches(verified, notes) if notes else ())]
    documents = collect([notes] if notes else [])
    pages = {
        out / name: page for name, page in render(verified, audit_collection(documents) if notes else None).items()
    }
    refuse_to_replace(pages, documents.files.union(files, *(article.imported for article in outlines)))
    replace_files(pages)
    wrote = f"{_summary(verified)}. Wrote {out / 'report.html'}, report.md and report.json."
    show("".join(f"{one_line(line)}\n" for line in (*failures, wrote)))
    if failures:
        raise SystemExit(1)


def _unsettled(verified: Report) -> list[str]:
    lines = []
    for entry in (entry for section in verified.sections for entry in section.entries if not entry.settled):
        step = entry.step
        correction = f"; its correction is {step.correction.verdict}" if step.correction else ""
        lines.append(f"{step.path}:{step.line}: {step.verdict}: {entry.title}: {step.reason}{correction}")
    return lines


def _summary(verified: Report) -> str:
    results = Results(tuple(entry.step for section in verified.sections for entry in section.entries))
    return ", ".join(f"{count} {verdict}" for verdict, count in results.summary.items() if count)
