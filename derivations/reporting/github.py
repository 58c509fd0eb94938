"""Workflow commands that GitHub Actions shows as annotations on a pull request."""

from pathlib import Path

from derivations.reporting import wording
from derivations.reporting.findings import findings
from derivations.reporting.paths import from_root, source_root
from derivations.reporting.plain import harmless
from derivations.results import Problem, Results, Step
from derivations.verdict import Verdict

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans({**_IN_MESSAGE, ":": "%3A", ",": "%2C"})


def to_annotations(results: Results) -> str:
    lines, root = [], source_root(results)
    for finding in findings(results.steps):
        step = finding.step
        level = "error" if step.verdict is Verdict.REFUTED else "warning"
        lines.append(_annotation(level, step, root, f"{step.verdict} [{finding.rule}]", finding.message()))
    for problem in results.problems:
        level = "error" if problem.fatal else "warning"
        lines.append(_annotation(level, problem, root, "not audited", problem.message))
    lines.append(_command("notice", {"title": "derivations"}, wording.tally(results.summary)))
    return "".join(lines)


def _annotation(level: str, item: Step | Problem, root: Path, title: str, message: str) -> str:
    properties: dict[str, object] = {"file": from_root(item.path, root)}
    if isinstance(item, Step) and (span := item.file_span):
        # A column is allowed only on an annotation of one line.
        column = span.column if span.line == span.end_line else None
        properties |= {"line": span.line, "endLine": span.end_line, "col": column}
    elif not item.cell:
        properties |= {"line": item.line}
    if item.cell:
        message = f"{wording.place(None, item.cell, item.line)}: {message}"
    return _command(level, {**properties, "title": title}, message)


def _command(name: str, properties: dict[str, object], message: str) -> str:
    pairs = (f"{key}={harmless(str(value)).translate(_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{name} {','.join(pairs)}::{harmless(message).translate(_MESSAGE)}\n"
