import json
from pathlib import Path

import jsonschema
import pytest

from derivations.reporting.github import to_annotations
from derivations.reporting.json_format import to_json
from derivations.reporting.sarif import to_sarif
from derivations.results import Problem, Results
from derivations.verdict import Verdict

SARIF = json.loads((Path(__file__).parent / "data" / "sarif-2.1.0-rtm.5.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def valid_run(results):
    log = strict(to_sarif(results))
    jsonschema.Draft4Validator(SARIF).validate(log)
    return log["runs"][0]


def test_json_has_the_fields_of_the_interface(results):
    written = strict(to_json(results))
    assert written["schema"] == 1
    assert written["summary"] == dict.fromkeys(Verdict, 1)
    assert written["problems"][1] == {
        "path": "notes.md",
        "message": "unclosed $",
        "line": 3,
        "cell": None,
        "fatal": False,
    }
    example = {"point": {"a": "1", "b": "1/2"}, "lhs": "2.25", "rhs": "1.75", "method": "interval arithmetic"}
    assert written["steps"][2] == {
        **{"id": "step", "path": "notes.md", "cell": None, "first_line": 6, "line": 7, "end_line": 7, "column": 4},
        **{"display": True, "lhs": "(a+b)(a+b)", "relation": "=", "rhs": "a^2 + ab + b^2", "verdict": "refuted"},
        **{
            "rule": "unequal-step",
            "reason": "the two sides differ",
            "evidence": [{"kind": "counterexample", **example}],
        },
        **{"repair": "a^2 + 2ab + b^2", "repaired_side": "rhs", "correction": None, "hint": None},
    }


def test_the_json_of_a_report_tells_of_its_entries(report):
    written = strict(to_json(report))
    first, _, last = written["steps"]
    assert (written["seed"], written["summary"]["refuted"]) == (7, 2)
    assert (last["title"], last["section"], last["grade"]) == ("The square", "Algebra", "wrong result")
    assert (last["correction"]["rhs"], last["correction"]["verdict"]) == ("a^2 + 2ab + b^2", "proved")
    assert first["remarks"][0]["grade"] == "missing condition"
    assert first["evidence"][1]["measurements"][1]["upper"] is None


def test_json_keeps_any_text_and_is_safe_to_print(hostile):
    text = to_json(hostile)
    assert strict(text)["steps"][0]["path"] == hostile.steps[0].path
    assert text.replace("\n", "").isprintable()


def test_empty_results_are_valid_too():
    assert strict(to_json(Results(())))["steps"] == valid_run(Results(()))["results"] == []


def test_sarif_lists_findings_and_problems(results):
    run = valid_run(results)
    error, warning = run["results"]
    assert (error["level"], warning["level"]) == ("error", "warning")
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"] == "unequal-step"
    region = {"startLine": 7, "startColumn": 4, "endLine": 7, "endColumn": 18}
    artifact = {"uri": "notes.md", "uriBaseId": "%SRCROOT%"}
    assert error["locations"][0]["physicalLocation"] == {"artifactLocation": artifact, "region": region}
    assert run["originalUriBaseIds"] == {"%SRCROOT%": {"uri": f"{Path.cwd().as_uri()}/"}}
    assert r"\sqrt{{x^2}}" in warning["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


@pytest.mark.parametrize(
    ("path", "uri"), [("a b/#円:.md", "a%20b/%23%E5%86%86%3A.md"), ("/a b.md", "file:///a%20b.md")]
)
def test_sarif_writes_paths_as_uris(audited, path, uri):
    [result] = valid_run(audited("p = q", ("p", "q"), path=path))["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_a_document_cannot_put_a_link_in_sarif(hostile):
    assert all("](" not in result["message"]["text"] for result in valid_run(hostile)["results"])


def test_lines_of_a_cell_are_not_passed_off_as_lines_of_the_file():
    results = Results((), (Problem("a.ipynb", "unclosed $", 1, 4),))
    [notification] = valid_run(results)["invocations"][0]["toolExecutionNotifications"]
    assert "region" not in notification["locations"][0]["physicalLocation"]
    assert notification["message"]["text"].startswith("cell 4:1: ")
    assert to_annotations(results).startswith("::warning file=a.ipynb,title=not audited::cell 4:1: ")


def test_annotations_are_escaped(audited):
    error, notice = to_annotations(audited("5\\% = q\nr", ("5\\%", "q\nr"), path="a,b:c%.md")).splitlines()
    assert error.startswith("::error file=a%2Cb%3Ac%25.md,line=1,endLine=2,title=refuted [unequal-step]::The two")
    assert "%0A5\\%25 = q%0Ar%0A" in error
    assert notice.startswith("::notice title=derivations::1 step: 1 refuted")


def test_a_document_cannot_forge_a_workflow_command(hostile):
    lines = to_annotations(hostile).splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::warning", "::notice"]
    assert all(map(str.isprintable, lines))
