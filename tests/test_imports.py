"""What is imported, and when. Each test needs an interpreter of its own."""

import subprocess
import sys

import pytest

HEAVY = {"sympy", "mpmath", "flint", "numpy", "matplotlib", "jinja2", "rich", "derivations.reading"}
# A finder that notes whether a step's clock is running whenever a library starts to load.
WATCHED = """
import signal, sys
from derivations import checking
from derivations.reading import read_claim

class Watch:
    def find_spec(name, *_):
        if name in ("sympy", "mpmath"):
            print(name, "timed" if signal.getitimer(signal.ITIMER_VIRTUAL)[0] else "untimed")

sys.meta_path.insert(0, Watch)
signal.setitimer(signal.ITIMER_VIRTUAL, 1000)
{call}
print("clock", "running" if signal.getitimer(signal.ITIMER_VIRTUAL)[0] else "stopped")
"""


def printed_by(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("call", ["derivations.check('x = x')", "derivations.Verdict, dir(numerics)"])
def test_the_calling_process_loads_no_heavy_library(call):
    loaded = printed_by(f"import sys, derivations, numerics; {call}; print(*sys.modules)").split()
    assert not HEAVY.intersection(loaded)


@pytest.mark.parametrize("package", ["derivations", "numerics"])
def test_every_public_name_resolves(package):
    names = printed_by(f"from {package} import *; print(*(type(v).__name__ for v in list(globals().values())))").split()
    assert "function" in names
    assert "lazy_import" not in names


@pytest.mark.parametrize(
    ("call", "library"),
    [
        (r"checking.judge(read_claim(r'\int_0^\infty \sin(x^2) dx = \sqrt{\pi / 8}'))", "sympy"),
        (r"checking.judge(read_claim(r'\int_0^1 \frac{2x}{1 + x^4} dx = \pi / 4'))", "sympy"),
        ("checking.digits_of(read_claim('x + x = 2x'), 20)", "mpmath"),
    ],
)
def test_a_library_is_imported_outside_the_time_limit(call, library):
    lines = printed_by(WATCHED.format(call=call)).splitlines()
    assert f"{library} untimed" in lines
    assert lines[-1] == "clock running"
