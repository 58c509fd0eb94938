"""Run a file of derivations, and say where and why it fails."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from derivations.encoding.entries import Article, Derivation
from derivations.errors import DerivationsError


def load(source: Path | str) -> Article:
    """The article in a file, or in the module of that name. A file's bare derivations are gathered into one."""
    if isinstance(source, str):
        return _article(vars(import_module(source)), source)
    try:
        return _load_file(source, source.resolve(), source.read_bytes())
    except OSError as error:
        raise DerivationsError(f"cannot open {source}: {error.strerror}") from None


@cache
def _load_file(path: Path, *version: object) -> Article:
    """Workers outlive a run, so the cache is keyed by the file's full path and contents as well."""
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # as for a script, so that it can import its neighbours
    try:
        with located(str(path)):
            names = runpy.run_path(str(path), run_name="derivations_file")
    finally:
        sys.path.remove(folder)
    return _article(names, str(path))


def _article(names: dict[str, Any], source: str) -> Article:
    articles = list(dict.fromkeys(value for value in names.values() if isinstance(value, Article)))
    if len(articles) > 1:
        raise DerivationsError(f"{source}: it holds {len(articles)} articles, and a file may hold only one")
    derivations = dict.fromkeys(value for value in names.values() if isinstance(value, Derivation))
    title, _, introduction = (names.get("__doc__") or Path(source).name).strip().partition("\n")
    article = articles[0] if articles else Article(title.rstrip("."), *derivations, introduction=introduction.strip())
    if not article.derivations:
        raise DerivationsError(f"{source}: it holds no derivation: assign one to a name, as in main = Derivation(...)")
    return article


@contextmanager
def located(path: str, line: int | None = None) -> Iterator[None]:
    """Report a failure of an author's code at the last line of `path` that it passed through, or else at `line`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        cause = str(error) if isinstance(error, DerivationsError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == path:
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        line = lines[-1] if lines else line
        raise DerivationsError(f"{path}:{line}: {cause}" if line else f"{path}: {cause}") from error
