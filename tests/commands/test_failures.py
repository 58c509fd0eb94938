"""Whatever goes wrong in us or around us gets one line and status 2."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import api
from derivations.cli import main
from derivations.reading.formats import Project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a limit on address space")

# Makes the checker fail, inside a worker, at any step with the number 4242.
SABOTAGE = """
import os, signal
from derivations import tasks
from derivations.auditing import inquiry

def audit_document(task):
    outcome = inquiry.Inquiry.outcome
    def failing(self):
        if "4242" in repr(self.question.statement):
            {failure}
        return outcome(self)
    inquiry.Inquiry.outcome = failing
    try:
        return tasks.audit_document(task)
    finally:
        inquiry.Inquiry.outcome = outcome
"""


@pytest.fixture(autouse=True)
def notes(write):
    write({"ok.md": "$$1 + 1 = 2$$\n", "odd.md": "$$4200 + 42 = 4242$$\n\n# Next\n\n$$x + x = 2x$$\n"})


def shell(command, **options):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(["bash", "-c", command], text=True, env={**os.environ, "PATH": path}, timeout=120, **streams)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("derivations audit ok.md > /dev/full", "standard output: No space left"),
        ("derivations audit ok.md --format json > /dev/full", "standard output: No space left"),
        ("derivations audit ok.md --output /dev/full", "No space left"),
        ("derivations audit ok.md --output ok.md/out", "cannot write ok.md/out"),
        ("derivations check 'x = x' > /dev/full", "standard output: No space left"),
        ("derivations check 'x = x' >&-", "closed"),
        ("derivations phase tanh > /dev/full", "standard output: No space left"),
        ("derivations --help > /dev/full", "No space left"),
        ("mkdir gone; cd gone; rmdir ../gone; derivations check 'x = x'", "working folder has been deleted"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 derivations audit . --no-cache --format html > out", "File too large"),
        ("ulimit -v 250000; derivations phase tanh --plot a.png", "too little memory"),
        ("ulimit -v 300000; derivations report", "too little memory"),
    ],
)
def test_a_failure_of_the_system(command, cause):
    done = shell(command)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (2, True)


def test_a_reader_that_has_left_is_no_refutation():
    reading, writing = os.pipe()
    os.close(reading)
    done = shell("derivations check 'x = x'", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write to standard output: Broken pipe\n")


def test_the_status_holds_when_even_the_message_cannot_be_written():
    assert shell("derivations check 2> /dev/full").returncode == 2
    assert shell("derivations check 'x = x' 2>&-").returncode == 0


@pytest.mark.parametrize("kilobytes", [30_000, 40_000, 50_000])
def test_too_little_memory(kilobytes):
    done = shell(f"ulimit -v {kilobytes}; derivations check 'x + x = 2x' --jobs 1")
    (line,) = (done.stdout + done.stderr).splitlines()
    assert (done.returncode, "too little memory" in line) == (2, True)


def test_standard_output_by_name_keeps_what_else_is_written_there():
    shell("(echo before; derivations audit ok.md --output /dev/stdout; echo after) > log")
    assert [line[:6] for line in Path("log").read_text().splitlines()] == ["before", "1 step", "after"]


def test_letters_that_the_locale_lacks_are_spelt_out(write):
    write({"式.md": "$$2 + 2 = 5$$"})
    done = shell("PYTHONIOENCODING=ascii derivations audit .")
    assert (done.returncode, r"\u5f0f.md" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("failure", "cause"), [("1 / 0", "ZeroDivisionError"), ("os.kill(os.getpid(), signal.SIGKILL)", "Killed")]
)
def test_a_step_that_fails_costs_only_itself_and_is_not_remembered(write, monkeypatch, failure, cause):
    module = f"sabotage_{cause.lower()}"
    write({f"{module}.py": SABOTAGE.format(failure=failure)})
    monkeypatch.syspath_prepend(Path.cwd())
    with monkeypatch.context() as patch:
        patch.setattr(api, "audit_document", __import__(module).audit_document)
        result = CliRunner().invoke(main, ["audit", ".", "--format", "json"])
    written = json.loads(result.stdout)
    (problem,) = written["problems"]
    assert (result.exit_code, written["summary"]["proved"]) == (2, 2)
    assert (problem["path"], problem["line"], cause in problem["message"]) == ("odd.md", 1, True)
    assert CliRunner().invoke(main, ["audit", "."]).exit_code == 0


@pytest.mark.parametrize(("error", "cause"), [(MemoryError, "too little memory"), (KeyError, "INTERNAL ERROR")])
def test_a_file_that_fails_to_load_costs_only_itself(monkeypatch, error, cause):
    load = Project.load

    def failing(self, path):
        if path == "odd.md":
            raise error
        return load(self, path)

    monkeypatch.setattr(Project, "load", failing)
    result = CliRunner().invoke(main, ["audit", "."])
    assert (result.exit_code, cause in result.stdout, "1 proved" in result.stdout) == (2, True, True)


def test_a_fault_of_ours_in_the_command_is_one_line(monkeypatch):
    monkeypatch.setattr(api, "audit_collection", lambda *_, **__: {}["two\nlines"])
    result = CliRunner().invoke(main, ["audit", "."])
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "INTERNAL ERROR" in line) == (2, True)


@pytest.mark.parametrize("pattern", ["[z-a]", "a\\", "!"])
def test_a_malformed_pattern_is_a_usage_error_but_in_gitignore(write, pattern):
    result = CliRunner().invoke(main, ["audit", "ok.md", "--exclude", pattern])
    assert (result.exit_code, "not a valid pattern" in result.stderr) == (2, True)
    write({".gitignore": f"{pattern}\nodd.md"})
    assert CliRunner().invoke(main, ["audit", "."]).stdout.startswith("1 step:")
