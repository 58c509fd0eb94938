"""The report in reports/ is the one that the code writes."""

import json
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from derivations.amari import notes
from derivations.amari.experiments.deep_figures import widest_view
from derivations.cli import main

REPORTS = Path(__file__).parents[2] / "reports"


def contents(folder):
    files = [*folder.glob("report.*"), *folder.glob("figures/*.svg")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_new_run_writes_the_committed_files(tmp_path):
    result = CliRunner().invoke(main, ["report", "--out", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    new, old = contents(tmp_path), contents(REPORTS)
    stale = sorted(name for name in new | old if new.get(name) != old.get(name))
    assert stale == [], "the code or a library has changed the report: run `make report`, and see docs/report.md"


def test_every_entry_is_there_with_its_figures():
    steps = json.loads((REPORTS / "report.json").read_bytes())["steps"]
    drawn = [sum(item["kind"] == "figure" for item in step["evidence"]) for step in steps]
    assert drawn == [len(entry.figures) for section in notes.derivations for entry in section.entries]


def test_it_holds_none_of_the_notes_sentences():
    for name in ("report.html", "report.md"):
        assert "。" not in (REPORTS / name).read_text(encoding="utf-8")


def test_a_circle_looks_the_same_however_it_lies_in_space():
    angles = np.linspace(0, 2 * np.pi, 50, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for seed in range(10):
        plane = np.linalg.qr(np.random.default_rng(seed).standard_normal((6, 2))).Q.T
        np.testing.assert_allclose(widest_view(circle @ plane), circle, atol=1e-12)
