"""Findings in SARIF 2.1.0, for code scanning and editors. A repair changes meaning, so none is offered as a `fix`."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from derivations.reporting import wording
from derivations.reporting.findings import Finding, findings
from derivations.reporting.paths import from_root, source_root
from derivations.reporting.plain import harmless
from derivations.results import Problem, Results, Step
from derivations.verdict import Verdict
from derivations.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "%SRCROOT%"


def to_sarif(results: Results) -> str:
    found, root = findings(results.steps), source_root(results)
    rules = sorted({finding.rule for finding in found})
    run = {
        "tool": {"driver": {"name": "derivations", "version": __version__, "rules": [_rule(rule) for rule in rules]}},
        "invocations": [
            {
                "executionSuccessful": not any(problem.fatal for problem in results.problems),
                "toolExecutionNotifications": [_notification(problem, root) for problem in results.problems],
            }
        ],
        "originalUriBaseIds": {_ROOT: {"uri": root.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, rules, root) for finding in found],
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


def _result(finding: Finding, rules: list[str], root: Path) -> dict[str, Any]:
    step, span = finding.step, finding.step.file_span
    assert span is not None
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.index(finding.rule),
        "level": "error" if step.verdict is Verdict.REFUTED else "warning",
        **_located(step, root, region, finding.message()),
        "partialFingerprints": {
            "primaryLocationLineHash": span.line_hash,
            "primaryLocationStartColumnFingerprint": str(span.column - 1),
        },
        "properties": {"verdict": step.verdict},
    }


def _notification(problem: Problem, root: Path) -> dict[str, Any]:
    region = {"startLine": problem.line} if problem.line and not problem.cell else {}
    return {"level": "error" if problem.fatal else "warning", **_located(problem, root, region, problem.message)}


def _located(item: Step | Problem, root: Path, region: dict[str, int], message: str) -> dict[str, Any]:
    physical: dict[str, Any] = {"artifactLocation": _artifact(from_root(item.path, root))}
    if region:
        physical["region"] = region
    if item.cell:
        message = f"{wording.place(None, item.cell, item.line)}: {message}"
    # In a SARIF message, single braces hold a placeholder and [text](target) is a link.
    text = harmless(message).replace("{", "{{").replace("}", "}}").replace("](", "] (")
    return {"message": {"text": text}, "locations": [{"physicalLocation": physical}]}


def _artifact(path: Path) -> dict[str, str]:
    return {"uri": path.as_uri()} if path.is_absolute() else {"uri": quote(os.fsencode(path)), "uriBaseId": _ROOT}
