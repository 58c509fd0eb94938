"""Findings point into the file as it was saved, by the path that GitHub knows."""

import json
import unicodedata
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import main

WRONG = r"$$ 6 \cdot 7 + 2 = 42 + 2 = 45 $$"


def audit(*arguments):
    return CliRunner().invoke(main, ["audit", *arguments]).stdout


def findings(*paths):
    results = json.loads(audit(*paths, "--format", "sarif"))["runs"][0]["results"]
    return [{**result, **result["locations"][0]["physicalLocation"]} for result in results]


def marked(path):
    (finding,) = findings(path)
    region = finding["region"]
    assert region["startLine"] == region["endLine"]
    line = Path(path).read_text(encoding="utf-8-sig").split("\n")[region["startLine"] - 1]
    return line[region["startColumn"] - 1 : region["endColumn"] - 1]


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_columns_count_the_code_points_of_the_file(write, name):
    for form, column in (("NFC", 36), ("NFD", 38)):  # the second run has the cache of the first
        write({name: "\ufeff" + unicodedata.normalize(form, f"Résumé {WRONG}\r\n")})
        assert marked(name) == "45"
        assert json.loads(audit(name, "--format", "json"))["steps"][-1]["column"] == column
        assert f",col={column}," in audit(name, "--format", "github")


@pytest.mark.parametrize("layout", [{"indent": 1}, {"indent": 1, "ensure_ascii": False}, {}])
@pytest.mark.parametrize("join", [list, "".join])
def test_a_notebook_is_marked_in_its_own_lines(write, layout, join):
    source = join(['"Quoted": 😀\r\n', "\r\n", f"Re\u0301sume\u0301 𝑥 {WRONG}"])
    code = {"cell_type": "code", "source": [WRONG], "outputs": [{"source": WRONG}]}
    write({"a.ipynb": json.dumps({"cells": [code, {"cell_type": "markdown", "source": source}]}, **layout)})
    assert marked("a.ipynb") == "45"
    (finding,) = findings("a.ipynb")
    assert finding["message"]["text"].startswith("cell 2:3: ")
    assert f"file=a.ipynb,line={finding['region']['startLine']}," in audit("a.ipynb", "--format", "github")


def test_fingerprints_tell_findings_apart_and_survive_lines_added_above(write):
    text = f"{WRONG} and {WRONG}\n" + f"\nAgain:\n\n{WRONG}\n" * 9
    write({"a.md": text})
    before = [finding["partialFingerprints"] for finding in findings("a.md")]
    write({"a.md": f"# Title\n\nWords.\n\n{text}"})
    assert [finding["partialFingerprints"] for finding in findings("a.md")] == before
    assert len(set(map(str, before))) == len(before) > 1


def test_the_fingerprint_is_that_of_the_upload_action(write):
    """The value is from `hash` in src/fingerprints.ts of github/codeql-action."""
    write({"a.md": f"Title\r\n\r\n😀\t {WRONG}\r\nEnd"})
    assert findings("a.md")[0]["partialFingerprints"]["primaryLocationLineHash"] == "459228a7152b1703:1"


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("repo", "./sub/a.md"),
        ("repo/sub", "a.md"),
        ("repo/other", "../sub"),
        ("repo", "other/link.md"),
        ("repo/sub", "{}/repo/sub/a.md"),
        (".", "repo/sub/a.md"),
    ],
)
def test_a_path_starts_at_the_root_of_the_repository(write, tmp_path, monkeypatch, folder, name):
    write({"repo/.git/config": "", "repo/sub/a.md": WRONG, "repo/other/file": ""})
    Path("repo/other/link.md").symlink_to("../sub/a.md")
    monkeypatch.chdir(folder)
    (finding,) = findings(name.format(tmp_path))
    assert finding["artifactLocation"] == {"uri": "sub/a.md", "uriBaseId": "%SRCROOT%"}
    assert audit(name.format(tmp_path), "--format", "github").startswith("::error file=sub/a.md,")


def test_a_broken_link_is_reported_under_its_own_name(write):
    Path("broken.md").symlink_to("nowhere")
    assert audit(".", "--format", "github").startswith("::error file=broken.md,")
