"""The plugin as an author meets it: pytest in a process of its own, in a project of their own."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

HEADER = "from sympy import *\nfrom derivations import *\nx = Symbol('x')\n"
PAGE = """page = Derivation(
    "Squares",
    Claim(Equal((x + 1) ** 2, x**2 + 2 * x + 1), title="Right"),
    Claim(Equal((x + 1) ** 2, x**2 + 1), title="Wrong"),
    Claim(Equal(x * x, x), title="Mended", correction=Correction(Equal(x * x, x**2))),
    Claim(Equal(Observable("q"), 1), title="Open", open=True),
    Claim(Equal(Observable("q"), 1), title="Broken", simulation=Simulation("", lambda rng: 1 / 0)),
)
"""
MARKS = """import pytest

MARKS = {
    "right": pytest.mark.skip(reason="not today"),
    "wrong": pytest.mark.xfail(reason="known"),
    "mended": pytest.mark.skipif("sys.maxsize < 0", reason="never"),
    "open": pytest.mark.skipif(True, reason="too slow"),
    "broken": pytest.mark.xfail(run=False),
}

def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(MARKS[item.name])
"""
LIGHT = """import sys

def test_light():
    assert {name for name in sys.modules if name.split(".")[0] in ("derivations", "numerics", "sympy", "numpy")} == {
        "derivations", "derivations.version", "derivations.pytest_plugin"
    }
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "pytest.ini": "[pytest]\ntestpaths = tests\n",
        "tests/test_light.py": LIGHT,
        "proofs/__init__.py": "",
        "proofs/common.py": "two = 2\n",
        "proofs/page.py": HEADER + PAGE,
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def run(*arguments):
    """Other plugins are left out, since they may import anything."""
    command = [sys.executable, "-m", "pytest", "-p", "derivations", "-v", "-W", "error", *arguments]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)


def outcomes(result):
    return re.findall(r"^\S+::(\S+) ([A-Z]+)", result.stdout, flags=re.MULTILINE)


@pytest.mark.parametrize("arguments", [(), ("-o", "derivation_files=proofs", "tests")])
def test_it_loads_nothing_until_it_meets_a_derivation(arguments):
    assert outcomes(run(*arguments)) == [("test_light", "PASSED")]


def test_each_entry_is_a_test_even_outside_testpaths():
    result = run("--derivations", "proofs/*.py", "-k", "not light")
    assert outcomes(result) == [
        ("right", "PASSED"),
        ("wrong", "FAILED"),
        ("mended", "PASSED"),
        ("open", "XFAIL"),
        ("broken", "FAILED"),
    ]
    for message in ("the left side is", "page.py:7", "page.py:10: ZeroDivisionError"):
        assert message in result.stdout


def test_one_entry_of_a_configured_folder():
    result = run("-o", "derivation_files=proofs", "proofs/page.py::right")
    assert (result.returncode, outcomes(result)) == (0, [("right", "PASSED")])


def test_a_file_that_fails_to_load_is_one_error_with_its_line():
    Path("proofs/page.py").write_text(HEADER + "Claim(x == x)")
    result = run("--derivations", "proofs/page.py", "proofs/page.py")
    assert "page.py:4: the statement became True" in result.stdout
    assert " 1 error in " in result.stdout


def test_a_pattern_that_matches_nothing_is_refused():
    result = run("--derivations", "profs/*.py")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "no file of derivations matches 'profs/*.py'" in result.stderr


@pytest.mark.parametrize("arguments", [(), ("-p", "xdist", "--numprocesses", "1")])
def test_marks_apply_and_a_skip_names_its_line(arguments):
    Path("conftest.py").write_text(MARKS)
    result = run("--derivations", "proofs", "proofs", "-rs", *arguments)
    assert result.returncode == pytest.ExitCode.OK
    for line in ("1 passed, 2 skipped, 2 xfailed", "proofs/page.py:6: not today", "proofs/page.py:9: too slow"):
        assert line in result.stdout


def test_xdist_collects_outside_testpaths_too():
    result = run("--derivations", "proofs", "-k", "right", "-p", "xdist", "--numprocesses", "1")
    assert " 1 passed in " in result.stdout


def test_only_the_last_failures_run_again():
    run("--derivations", "proofs", "-k", "right or wrong")
    assert outcomes(run("--derivations", "proofs", "--last-failed")) == [("wrong", "FAILED")]


def test_collecting_alone_lists_the_entries():
    result = run("--derivations", "proofs", "proofs", "--collect-only", "-qq")
    assert re.findall(r"page.py::(\w+)", result.stdout) == ["right", "wrong", "mended", "open", "broken"]


def test_an_entry_is_located_where_python_makes_it():
    Path("proofs/common.py").write_text(HEADER + "\nshared = Claim(Equal(x, x), title='Shared', line=200)")
    Path("proofs/page.py").write_text(HEADER + "from common import shared\n" + PAGE.replace('s",', 's", shared,', 1))
    options = ("--junitxml", "results.xml", "-o", "junit_family=xunit1", "-k", "shared or right")
    run("--derivations", "proofs/page.py", *options)
    cases = ElementTree.parse("results.xml").iter("testcase")
    assert [(case.get("name"), case.get("file"), int(case.get("line")) + 1) for case in cases] == [
        ("shared", "proofs/common.py", 5),
        ("right", "proofs/page.py", 7),
    ]


def test_a_file_may_skip_itself():
    Path("proofs/optional.py").write_text("import pytest\npytest.importorskip('no_such_library')\n")
    done = run("--derivations", "proofs/optional.py", "-k", "not light")
    assert ("1 skipped" in done.stdout, "error" in done.stdout.splitlines()[-1]) == (True, False)
