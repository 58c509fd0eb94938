"""Findings in SARIF 2.1.0, for code scanning and editors. A repair changes meaning, so none is offered as a `fix`."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from derivations.reporting import wording
from derivations.reporting.findings import Finding, findings
from derivations.reporting.plain import harmless
from derivations.results import Problem, Results, Step
from derivations.verdict import Verdict
from derivations.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def to_sarif(results: Results) -> str:
    found = findings(results.steps)
    rules = sorted({finding.rule for finding in found})
    run = {
        "tool": {"driver": {"name": "derivations", "version": __version__, "rules": [_rule(rule) for rule in rules]}},
        "invocations": [
            {
                "executionSuccessful": not any(problem.fatal for problem in results.problems),
                "toolExecutionNotifications": [_notification(problem) for problem in results.problems],
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, rules, results) for finding in found],
        "properties": {"summary": results.summary},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str) -> dict[str, Any]:
    levels = f"An error is {wording.MEANINGS[Verdict.REFUTED]}. A warning {wording.MEANINGS[Verdict.DOUBTED]}."
    return {
        "id": name,
        "shortDescription": {"text": name.replace("-", " ").capitalize()},
        "fullDescription": {"text": "A step of a derivation does not hold as written."},
        "help": {"text": levels},
    }


def _result(finding: Finding, rules: list[str], results: Results) -> dict[str, Any]:
    step = finding.step
    region = {"startLine": step.line, "startColumn": step.column, "endLine": step.end_line}
    if step.rhs_span and (text := results.texts.get((step.path or step.id, step.cell))):
        region["endColumn"] = step.rhs_span[1] - text.source.rfind("\n", 0, step.rhs_span[1])
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.index(finding.rule),
        "level": "error" if step.verdict is Verdict.REFUTED else "warning",
        **_located(step, region, finding.message()),
        "properties": {"verdict": step.verdict},
    }


def _notification(problem: Problem) -> dict[str, Any]:
    region = {"startLine": problem.line} if problem.line else {}
    return {"level": "error" if problem.fatal else "warning", **_located(problem, region, problem.message)}


def _located(item: Step | Problem, region: dict[str, int], message: str) -> dict[str, Any]:
    physical: dict[str, Any] = {"artifactLocation": {"uri": _uri(item.path or "")}}
    if item.cell:
        # A region would count the lines of the notebook's JSON, and we count those of a cell.
        message = f"{wording.place(None, item.cell, item.line)}: {message}"
    elif region:
        physical["region"] = region
    # In a SARIF message, single braces hold a placeholder and [text](target) is a link.
    text = harmless(message).replace("{", "{{").replace("}", "}}").replace("](", "] (")
    return {"message": {"text": text}, "locations": [{"physicalLocation": physical}]}


def _uri(name: str) -> str:
    path = Path(name)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
