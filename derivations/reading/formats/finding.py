"""The documents that a list of paths names."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from derivations.errors import explained
from derivations.reading.formats.ignoring import Patterns
from derivations.reading.formats.perimeter import Perimeter
from derivations.reading.formats.project import Project
from derivations.reading.formats.source import FORMATS, UNREAD_FORMATS, Source
from derivations.repository import real, repository_of
from derivations.results import Problem

type _Rules = tuple[Patterns, ...]  # of the .gitignore files in force, outermost first

_INSTALLED = ("node_modules", "site-packages", "__pycache__")


@dataclass(frozen=True)
class Collection:
    """`files` are the real paths of all that was opened or named, packages and .gitignore files among them."""

    sources: tuple[Source, ...]
    problems: tuple[Problem, ...]
    files: frozenset[Path]


def collect(
    paths: Iterable[str | os.PathLike[str]], encoding: str = "utf-8-sig", exclude: Patterns | None = None
) -> Collection:
    """Each document once, under the path by which it was named, followed by the files that it inputs."""
    named = [os.fspath(path) for path in paths]
    perimeter = Perimeter(filter(os.path.exists, named))
    search, project = _Search(perimeter, exclude or Patterns()), Project(encoding, perimeter)
    found: dict[Path, str] = {}
    for given in named:
        for document in search.documents(given):
            found.setdefault(real(document), document)
    sources, pending = [], list(found.values())
    for document in pending:
        try:
            sources.append(project.load(document))
            for included in project.inputs(document):
                if real(included) not in found and not search.exclude.excludes(included, False):
                    pending.append(found.setdefault(real(included), included))
        except Exception as error:  # neither a fault of ours nor a lack of memory may cost the other files
            search.report(document, f"could not be audited: {explained(error)}", fatal=True)
    return Collection(tuple(sources), tuple(search.problems), frozenset({*found, *search.files, *project.files}))


class _Search:
    """Finds the documents that a path names, and says which it passed over."""

    def __init__(self, perimeter: Perimeter, exclude: Patterns) -> None:
        self.perimeter, self.exclude = perimeter, exclude
        self.problems: dict[Problem, None] = {}
        self.files: set[Path] = set()

    def report(self, path: str, message: str, fatal: bool = False) -> None:
        self.problems[Problem(path, message, fatal=fatal)] = None

    def documents(self, given: str) -> list[str]:
        if (mode := self._mode(given)) is None:
            return []
        self.files.add(real(given))
        if self.exclude.excludes(given, stat.S_ISDIR(mode)) or not self._is_inside(given, fatal=True):
            return []
        if not stat.S_ISDIR(mode):
            return [given]
        files = list(self._walk(given))
        documents = [file for file in files if self._can_be_read(file, given)]
        if all(map(os.path.isdir, files)):
            self.report(given, f"has nothing to audit: no file that is not excluded ends in {', '.join(FORMATS)}")
        elif not documents:
            self.report(given, "holds no document that could be read", fatal=True)
        return documents

    def _mode(self, path: str) -> int | None:
        try:
            return os.stat(path).st_mode  # noqa: PTH116 - to Path, an empty name is the working folder
        except (OSError, ValueError) as error:
            self.report(path, f"cannot be opened: {getattr(error, 'strerror', error)}", fatal=True)
            return None

    def _is_inside(self, path: str, fatal: bool) -> bool:
        if (target := real(path)) in self.perimeter:
            return True
        self.report(path, f"is not read: it leads out of the project, to {target}; name that to audit it", fatal)
        return False

    def _can_be_read(self, file: str, top: str) -> bool:
        self.files.add(real(file))
        if (mode := self._mode(file)) is None:
            return False
        if stat.S_ISDIR(mode):
            if not real(file).is_relative_to(real(top)):  # or else the search comes to it anyway
                self.report(file, "is not read: links to folders are not followed; name it to audit it")
        elif not stat.S_ISREG(mode):  # opening a pipe would wait for ever
            self.report(file, "is not read: it is not a regular file")
        elif name := UNREAD_FORMATS.get(Path(file).suffix.lower()):
            self.report(file, f"is not read: {name} is not supported")
        else:
            return self._is_inside(file, fatal=False)
        return False

    def _walk(self, top: str) -> Iterator[str]:
        """The files with a document's suffix, and the links to folders, which as in Git are not followed."""
        pending = [(top, True, self._rules_above(real(top)))]
        while pending:
            path, is_folder, rules = pending.pop()
            if not is_folder:
                yield path
                continue
            here = real(path)
            rules += self._rules_in(here)
            for name, is_folder in reversed(self._listing(path)):
                inner = name if path == "." else os.path.join(path, name)  # noqa: PTH118 - keeps the path as given
                if not (_is_ignored(here / name, is_folder, rules) or self.exclude.verdict(inner, is_folder)):
                    pending.append((inner, is_folder, rules))

    def _listing(self, folder: str) -> list[tuple[str, bool]]:
        """The name of each folder and document inside, and whether it is a folder and no link."""
        try:
            with os.scandir(folder) as listing:
                return sorted(
                    (entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing if _is_sought(entry)
                )
        except OSError as error:
            self.report(folder, f"cannot be opened: {error.strerror}", fatal=True)
            return []

    def _rules_in(self, folder: Path) -> _Rules:
        if not (file := folder / ".gitignore").is_file():
            return ()
        self.files.add(real(file))
        try:
            return (Patterns.of_gitignore(file.read_text(encoding="utf-8-sig", errors="surrogateescape"), folder),)
        except OSError as error:
            self.report(str(file), f"cannot be opened: {error.strerror}")
            return ()

    def _rules_above(self, folder: Path) -> _Rules:
        """Those of the enclosing repository. They do not apply to a folder that they ignore, since it was asked for."""
        rules: _Rules = ()
        root = repository_of(folder) or folder
        for inner in reversed((folder, *folder.parents)[: len(folder.parts) - len(root.parts)]):
            rules += self._rules_in(inner.parent)
            if _is_ignored(inner, True, rules):
                return ()
        return rules


def _is_sought(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name in _INSTALLED:
        return False
    is_folder = Path(entry.path).is_dir() if entry.is_symlink() else entry.is_dir()  # the latter needs no system call
    return is_folder or entry.name.lower().endswith((*FORMATS, *UNREAD_FORMATS))


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)
