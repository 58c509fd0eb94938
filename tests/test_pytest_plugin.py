"""The plugin as an author meets it: pytest in a process of its own, in a project of their own."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
