"""Makes each entry of a file of derivations a pytest test. Until such a file is collected, it loads nothing else."""

import glob
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

lazy import derivations.pytest_items  # not `from`, since pytest looks at each name in a plugin and would load it

_HELP = "Files of derivations whose claims are tests: a folder, or a pattern such as proofs/*.py"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--derivations", action="append", default=[], metavar="PATTERN", help=_HELP)
    parser.addini("derivation_files", _HELP, type="args", default=[])


def pytest_configure(config: pytest.Config) -> None:
    here = config.invocation_params.dir
    named = _files(config.getoption("derivations"), here)
    configured = _files(config.getini("derivation_files"), config.rootpath)
    if not (named or configured):
        return
    config.pluginmanager.register(_Collection(frozenset(named | configured)))
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        # Otherwise `testpaths` would hide them, and a run would pass without them.
        searched = [(here / argument).resolve() for argument in config.args]
        wanted = named | {file for file in configured if file.is_relative_to(here.resolve())}
        config.args += [str(file) for file in sorted(wanted) if not any(map(file.is_relative_to, searched))]


def _files(patterns: Sequence[str], root: Path) -> set[Path]:
    files = set()
    for pattern in patterns:
        paths = [root / name for name in glob.glob(pattern, root_dir=root, recursive=True)]  # noqa: PTH207 - takes / and ..
        found = [file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])]
        if not (modules := {file.resolve() for file in found if file.suffix == ".py"}):
            raise pytest.UsageError(f"no file of derivations matches {pattern!r} in {root}")
        files |= modules
    return {file for file in files if file.name not in ("__init__.py", "conftest.py")}


@dataclass(frozen=True)
class _Collection:
    files: frozenset[Path]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any]:
        collectors = (yield).get_result()
        if file_path.resolve() not in self.files:
            return
        # pytest takes any file on its command line for a module of tests, and would run it outside a worker.
        if not any(map(file_path.match, parent.config.getini("python_files"))):
            collectors.clear()
        collectors.append(derivations.pytest_items.DerivationFile.from_parent(parent, path=file_path))
