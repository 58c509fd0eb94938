"""Hypothesis is quick and seeded by default; `--hypothesis-profile thorough` draws many fresh examples."""

import os
import pkgutil
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

# The tests run on every core already, and BLAS threads that wait for each other crawl on a busy machine.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# What the caller's shell may have set that changes how a command prints, or which repository git works on.
OUTPUT_SETTINGS = ("FORCE_COLOR", "NO_COLOR", "PY_COLORS", "PYTHON_COLORS", "COLUMNS", "LINES", "PYTHONIOENCODING")
GIT_SETTINGS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")

settings.register_profile(
    "quick", max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=250, derandomize=False)
settings.load_profile("quick")


def pytest_collection_finish(session):
    """Hypothesis draws constants from the modules loaded so far. With all loaded, the order of tests does not count."""
    if any(item.get_closest_marker("hypothesis") for item in session.items):
        for package in map(import_module, ("derivations", "numerics")):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in (*OUTPUT_SETTINGS, *GIT_SETTINGS):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own cache."""
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
