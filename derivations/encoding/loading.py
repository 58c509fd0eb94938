"""Run a file of derivations, and say where and why it fails."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from types import LazyImportType
from typing import Any

from derivations.encoding.entries import Article, Derivation, claims_written
from derivations.errors import DerivationsError
from derivations.limits import LimitExceeded

_imported: set[str | None] = set()  # a namespace package has no file


class NoDerivation(DerivationsError):
    """A file that runs and asserts nothing, such as one of helpers."""


class Skipped(DerivationsError):
    """The author's code asked pytest to skip it, as `pytest.importorskip` does."""


def load(source: Path | str) -> Article:
    """The article in a file, or in the module of that name. A file's bare derivations are gathered into one."""
    if isinstance(source, str):
        return _article(vars(import_module(source)), source)
    if source.suffix.lower() in (".md", ".tex", ".ipynb", ".txt", ".qmd"):
        raise DerivationsError(f"{source}: a report is made from Python files; for notes, use `derivations audit`")
    try:
        return _load_file(source, source.resolve(), source.read_bytes())
    except OSError as error:
        raise DerivationsError(f"cannot open {source}: {error.strerror}") from None


def imported_files() -> frozenset[Path]:
    """The neighbours that the files loaded so far have imported."""
    return frozenset(Path(file) for file in _imported if file)


@cache
def _load_file(path: Path, *version: object) -> Article:
    """Workers outlive a run, so the cache is keyed by the file's full path and contents as well."""
    with _as_script(path), claims_written() as written, located(str(path)):
        names = runpy.run_path(str(path), run_name="derivations_file")
        names = {name: value.resolve() if isinstance(value, LazyImportType) else value for name, value in names.items()}
    article = _article(names, str(path))
    listed = {entry.origin for derivation in article.derivations for entry in derivation.entries}
    if lost := [line for file, line in written - listed if file == str(path)]:
        raise DerivationsError(
            f"{path}:{min(lost)}: this claim would not be checked: put it in a Derivation, and give that "
            "a name of its own, or a place in the file's Article"
        )
    if not article.derivations:
        raise NoDerivation(f"{path}: it holds no derivation: assign one to a name, as in main = Derivation(...)")
    return article


@contextmanager
def _as_script(path: Path) -> Iterator[None]:
    """Let a file import its neighbours, and then forget them: another folder may have modules of the same names."""
    folder, before = str(path.resolve().parent), set(sys.modules)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        for name in set(sys.modules) - before:
            package = name.partition(".")[0]
            if package not in before and PathFinder.find_spec(package, [folder]):
                _imported.add(getattr(sys.modules.pop(name), "__file__", None))


def _article(names: dict[str, Any], source: str) -> Article:
    values = [item for value in names.values() for item in (value if isinstance(value, list | tuple) else [value])]
    articles = list(dict.fromkeys(value for value in values if isinstance(value, Article)))
    if len(articles) > 1:
        raise DerivationsError(f"{source}: it holds {len(articles)} articles, and a file may hold only one")
    if articles:
        return articles[0]
    derivations = dict.fromkeys(value for value in values if isinstance(value, Derivation))
    title, _, introduction = (names.get("__doc__") or Path(source).name).strip().partition("\n")
    with located(source, 1):
        return Article(title.rstrip("."), *derivations, introduction=introduction.strip())


@contextmanager
def located(path: str, line: int | None = None) -> Iterator[None]:
    """Report a failure of an author's code at its last line in `path` or a neighbouring file, or else at `line`."""
    try:
        yield
    except LimitExceeded:
        raise
    except BaseException as error:  # pytest's outcomes are no `Exception`, and nor is an exit
        trail = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        cause = str(error) if isinstance(error, DerivationsError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename:
            trail.append((error.filename, error.lineno))
            cause = f"SyntaxError: {error.msg}"
        folder = Path(path).resolve().parent
        own = [
            (file, number) for file, number in trail if Path(file).is_file() and Path(file).resolve().parent == folder
        ]
        path, line = own[-1] if own else (path, line)
        kind = Skipped if type(error).__name__ == "Skipped" else DerivationsError
        raise kind(f"{path}:{line}: {cause}" if line else f"{path}: {cause}") from error
