import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from derivations.cli import main

RIGHT = "$$w = (a - b)^2 = a^2 - 2ab + b^2$$\n"
WRONG = "$$w = (a - b)^2 = a^2 + 2ab + b^2$$\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drafts").mkdir()
    Path("right.md").write_text(RIGHT)
    Path("drafts/wrong.md").write_text(WRONG)


def audit(*arguments):
    return CliRunner().invoke(main, ["audit", *arguments])


@pytest.mark.parametrize(("paths", "status"), [(["right.md"], 0), (["."], 1), (["missing.md", "."], 2), ([], 2)])
def test_the_status_tells_what_was_found(paths, status):
    assert audit(*paths).exit_code == status


def test_a_file_that_cannot_be_read_does_not_cost_the_others():
    Path("broken.ipynb").write_text('{"cells": [')
    result = audit(".")
    assert result.exit_code == 2
    assert "broken.ipynb" in result.stdout
    assert "1 refuted" in result.stdout


def test_json_gives_each_step_its_place():
    *_, step = json.loads(audit("drafts/wrong.md", "--format", "json").stdout)["steps"]
    assert {key: step[key] for key in ("path", "line", "column", "lhs", "rhs", "verdict", "repair")} == {
        "path": "drafts/wrong.md",
        "line": 1,
        "column": 19,
        "lhs": "(a - b)^2",
        "rhs": "a^2 + 2ab + b^2",
        "verdict": "refuted",
        "repair": "a^2 - 2ab + b^2",
    }


@pytest.mark.parametrize("form", ["text", "json", "html", "sarif", "github"])
def test_a_file_gets_what_standard_output_would(form):
    assert audit(".", "--format", form, "--output", "out/results").stdout == ""
    assert Path("out/results").read_text(encoding="utf-8") == audit(".", "--format", form).stdout
    assert "wrong.md" in Path("out/results").read_text(encoding="utf-8")


def test_results_do_not_depend_on_the_number_of_jobs():
    one, three = (audit(".", "--format", "json", "--no-cache", "--jobs", jobs).stdout for jobs in "13")
    assert one == three


def test_another_encoding_must_be_named():
    Path("sjis.md").write_text("展開すると\n" + WRONG, encoding="shift_jis")
    assert "--encoding" in audit("sjis.md").stdout
    assert audit("sjis.md", "--encoding", "shift_jis").exit_code == 1
    assert audit("sjis.md", "--encoding", "klingon").exit_code == 2


def test_settings_are_found_above_the_working_folder_and_yield_to_options(monkeypatch):
    Path("pyproject.toml").write_text('[tool.derivations]\nexclude = ["drafts/"]\n')
    assert audit(".").exit_code == 0
    monkeypatch.chdir("drafts")
    assert audit("wrong.md").exit_code == 0
    assert audit("wrong.md", "--exclude", "other.md").exit_code == 1


@pytest.mark.parametrize("setting", ["exlude = []", 'timeout = "long"', "jobs = 0", "exclude = ["])
def test_a_bad_setting_is_refused(setting):
    Path("pyproject.toml").write_text(f"[tool.derivations]\n{setting}\n")
    result = audit(".")
    assert result.exit_code == 2
    assert "pyproject.toml" in result.stderr or "--jobs" in result.stderr


def test_an_interrupt_ends_the_run_and_its_workers():
    Path("long.md").write_text("".join(rf"$$\int_0^1 x^{{{k}}} e^x dx = {k}$$" + "\n\n" for k in range(5000)))
    command = [Path(sys.executable).with_name("derivations"), "audit", "long.md"]
    # A shell starts what it runs in the background with SIGINT ignored, and children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while not (workers := psutil.Process(process.pid).children()) or workers[0].cpu_times().user < 0.2:
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == ("Interrupted.", 130)
    assert not any(worker.is_running() for worker in workers)


def test_the_suffix_of_the_output_gives_the_format_unless_one_is_named():
    audit("right.md", "--output", "a.html")
    audit("right.md", "--output", "b.html", "--format", "json")
    audit("right.md", "--output", "c.log")
    assert "<html" in Path("a.html").read_text(encoding="utf-8")
    assert json.loads(Path("b.html").read_text())["steps"]
    assert Path("c.log").read_text().startswith("2 steps")
