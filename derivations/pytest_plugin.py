"""Makes each claim of a derivation module a pytest test. Until a file is named, it loads nothing else."""

from pathlib import Path

import pytest

_HELP = "Files of derivations whose claims are tests, as a pattern such as proofs/*.py"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--derivations", action="append", default=[], metavar="PATTERN", help=_HELP)
    parser.addini("derivation_files", _HELP, type="args", default=[])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    patterns = [*parent.config.getoption("derivations"), *parent.config.getini("derivation_files")]
    if file_path.suffix != ".py" or not any(map(file_path.match, patterns)):
        return None
    from derivations.pytest_items import DerivationFile

    return DerivationFile.from_parent(parent, path=file_path)
