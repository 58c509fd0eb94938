"""The documents that a list of paths names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

lazy from pathspec import GitIgnoreSpec

from derivations.reading.formats.project import Project
from derivations.reading.formats.source import FORMATS
from derivations.results import Problem

type Rules = list[tuple[Path, GitIgnoreSpec]]  # outermost folder first

_INSTALLED = ("node_modules", "site-packages", "__pycache__")


def find_documents(
    paths: Iterable[str | os.PathLike[str]], project: Project | None = None
) -> tuple[list[str], list[Problem]]:
    """Each document once, under the path by which it was named, followed by the files that it inputs."""
    project = project or Project()
    found: dict[str, str] = {}
    problems: list[Problem] = []
    for given in (os.fspath(path) for path in paths):
        documents = [given]
        if os.path.isdir(given):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            documents = list(_search(given, _rules_above(Path(given).resolve()), problems))
            if not documents:
                problems.append(Problem(given, f"has nothing to audit: no file ends in {', '.join(FORMATS)}"))
        elif not os.path.exists(given):  # noqa: PTH110
            problems.append(Problem(given, "cannot be opened: No such file or directory", fatal=True))
            continue
        for document in documents:
            found.setdefault(os.path.realpath(document), document)
    for document in list(found.values()):
        for included in project.inputs(document):
            found.setdefault(os.path.realpath(included), included)
    return list(found.values()), problems


def _search(folder: str, rules: Rules, problems: list[Problem]) -> Iterator[str]:
    """Links to folders are not followed, as in Git."""
    here = Path(folder).resolve()
    rules = rules + _rules_in(here)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        problems.append(Problem(folder, f"cannot be opened: {error.strerror}", fatal=True))
        return
    for entry in entries:
        path = entry.name if folder == "." else entry.path
        if entry.name.startswith(".") or entry.name in _INSTALLED:
            continue
        if entry.is_dir(follow_symlinks=False):
            if not _is_ignored(here / entry.name, "/", rules):
                yield from _search(path, rules, problems)
        elif Path(path).suffix.lower() in FORMATS and entry.is_file() and not _is_ignored(here / entry.name, "", rules):
            yield path


def _is_ignored(path: Path, ending: str, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False


def _rules_in(folder: Path) -> Rules:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return []

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:  # Git passes over a malformed pattern too
            return False
        return True

    return [(folder, GitIgnoreSpec.from_lines(filter(is_valid, lines)))]


def _rules_above(folder: Path) -> Rules:
    """Those of the enclosing repository. They do not apply to a folder that they ignore, since it was asked for."""
    lineage = [folder, *folder.parents]
    root = next((k for k, ancestor in enumerate(lineage) if os.path.exists(ancestor / ".git")), 0)  # noqa: PTH110
    rules = [rule for ancestor in reversed(lineage[1 : root + 1]) for rule in _rules_in(ancestor)]
    return [] if _is_ignored(folder, "/", rules) else rules
