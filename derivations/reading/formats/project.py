r"""A LaTeX file among its fellows: what it inputs, which main file inputs it, and the definitions that reach it."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from derivations.reading.formats.extents import DEFINER, Extents
from derivations.reading.formats.perimeter import Perimeter
from derivations.reading.formats.source import FORMATS, Source, UnusableFile, format_of, read_text
from derivations.reading.formats.tex_comments import hide
from derivations.reading.macros import Macros, define
from derivations.reading.normalizing import normalized
from derivations.repository import real
from derivations.results import Problem

_EVENT = re.compile(
    rf"\\(?:\\|(?P<definer>{DEFINER})(?![A-Za-z@])"
    r"|(?P<input>input|include|subfile|subfileinclude|InputIfFileExists)"
    r"(?:\s*\{(?P<file>[^{}]*)\}| +(?P<bare>[\w./-]+))"
    r"|(?P<imports>(?:sub)?(?:import|inputfrom|includefrom))\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<within>[^{}]*)\}"
    r"|(?P<loader>usepackage|RequirePackage|documentclass|LoadClass)\s*(?:\[(?P<options>[^]]{0,999})\]\s*)?"
    r"\{(?P<names>[^{}]*)\})"
)
_EQUATION = re.compile(r"(?:\$|\\[\[(]|\\begin\{(?:equation|align|gather|eqnarray|multline))[^$=]{0,999}=")
_MAGIC_ROOT = re.compile(r"%\s*!\s*TeX\s+root\s*=\s*(.*\S)", re.IGNORECASE)
_FOLDERS_ABOVE = 3
_DEEPEST_INPUT = 100
_DISTRIBUTED = ("glyphtounicode", "xy", "xypic", "epsf", "amssym", "pictex")  # these come with TeX


class _Input(NamedTuple):
    offset: int
    line: int
    name: str
    folder: str | None = None  # of \import, which is also where the imported file's own inputs are found
    optional: bool = False  # a package or class may be installed anywhere


@dataclass
class _Outline:
    """A file's definitions and inputs, in order."""

    events: list[str | _Input] = field(default_factory=list)
    is_main: bool = False
    has_equation: bool = False
    root: str | None = None  # the main file, where the file itself names it


@dataclass
class _Visit:
    """Places in a book's list of definitions: where a file begins, and what each of its inputs adds."""

    inherited: int
    imports: list[tuple[int, int, int]] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class _Book:
    folder: Path
    definitions: list[str] = field(default_factory=list)
    visits: dict[Path, _Visit] = field(default_factory=dict)


class Project:
    """Loads files. It remembers what it learns of a folder, so use a new one for each run.

    A file outside `perimeter` gives its macros and nothing else.
    """

    def __init__(self, encoding: str = "utf-8-sig", perimeter: Perimeter | None = None) -> None:
        self.encoding, self._perimeter = encoding, perimeter
        self._outlines: dict[Path, _Outline | UnusableFile] = {}
        self._books: dict[Path, _Book] = {}
        self._mains: dict[Path, list[Path]] = {}

    @property
    def files(self) -> Iterable[Path]:
        """The LaTeX files that were opened for their macros and inputs."""
        return self._outlines.keys()

    def load(self, path: str | os.PathLike[str]) -> Source:
        path = os.fspath(path)
        try:
            text = read_text(Path(path), self.encoding)
        except UnusableFile as error:
            return Source(path, "", problems=(Problem(path, str(error), error.line, fatal=True),))
        if format_of(path) != "latex":
            return Source(path, text)
        book, visit = self._place(real(path))
        spans = [(0, 0, visit.inherited), *visit.imports]
        imports = tuple((offset, tuple(book.definitions[start:end])) for offset, start, end in spans if start < end)
        return Source(path, text, imports, tuple(Problem(path, message, line) for line, message in visit.problems))

    def inputs(self, path: str) -> list[str]:
        """The LaTeX files that `path` inputs, directly or not, named from where `path` is."""
        if format_of(path) != "latex":
            return []
        file = real(path)
        outline = self._outline(file)
        if isinstance(outline, UnusableFile) or not any(isinstance(event, _Input) for event in outline.events):
            return []
        book, visit = self._place(file)
        found: dict[Path, None] = {}
        pending = visit.inputs[::-1]
        while pending:
            if (included := pending.pop()) not in found:
                found[included] = None
                pending += book.visits[included].inputs[::-1]
        return [_named(included, path) for included in found if _is_audited(included)]

    def _place(self, file: Path) -> tuple[_Book, _Visit]:
        """The book that a file belongs to: that of its main file, or else its own."""
        outline = self._outline(file)
        if isinstance(outline, _Outline) and not outline.is_main:
            named = _locate(outline.root, [file.parent]) if outline.root else None
            if named and file not in (book := self._book(named)).visits:
                self._visit(file, book, [book.folder, file.parent], ())
            for main in [named] if named else self._mains_around(file):
                if file in (book := self._book(main)).visits:
                    return book, book.visits[file]
        return self._book(file), self._book(file).visits[file]

    def _mains_around(self, file: Path) -> list[Path]:
        mains = []
        for folder in file.parents[: _FOLDERS_ABOVE + 1]:
            if folder not in self._mains:
                self._mains[folder] = [real(other) for other in _tex_files(folder) if self._is_main(real(other))]
            mains += self._mains[folder]
            if any(file in self._book(main).visits for main in mains) or (folder / ".git").exists():
                break
        return mains

    def _is_main(self, file: Path) -> bool:
        outline = self._outline(file)
        return isinstance(outline, _Outline) and outline.is_main

    def _book(self, main: Path) -> _Book:
        if main not in self._books:
            self._books[main] = _Book(main.parent)
            self._visit(main, self._books[main], [main.parent], ())
        return self._books[main]

    def _visit(self, file: Path, book: _Book, folders: list[Path], callers: tuple[Path, ...]) -> None:
        visit = book.visits[file] = _Visit(len(book.definitions))
        outline = self._outline(file)
        for event in outline.events if isinstance(outline, _Outline) else ():
            if isinstance(event, str):
                book.definitions.append(event)
                continue
            start = len(book.definitions)
            if problem := self._follow(event, visit, book, folders, (*callers, file)):
                visit.problems.append((event.line, problem))
            visit.imports.append((event.offset, start, len(book.definitions)))

    def _follow(self, event: _Input, visit: _Visit, book: _Book, folders: list[Path], callers: tuple[Path, ...]) -> str:
        """Read the file that an input names. Returns what went wrong, if anything."""
        here = callers[-1].parent
        if event.folder is not None:
            folders = [here / event.folder, book.folder / event.folder, *folders]
        target = _locate(event.name, [*folders, here])
        if target is None:
            quiet = event.optional or Path(event.name).stem in _DISTRIBUTED
            return "" if quiet else f"cannot find {event.name}, which is input here; its macros and steps are left out"
        if target in callers:
            cycle = " → ".join(file.name for file in (*callers[callers.index(target) :], target))
            return "" if event.optional else f"inputs form a cycle, which is followed once: {cycle}"
        if len(callers) > _DEEPEST_INPUT:
            return f"inputs are nested past the limit of {_DEEPEST_INPUT} files"
        if target not in book.visits:
            self._visit(target, book, folders, callers)
        is_package = event.name.endswith((".sty", ".cls"))
        if self._perimeter and target not in self._perimeter:
            outside = f"only the macros of {event.name} are used: it lies outside the project; name it too to audit it"
            return "" if is_package else outside
        visit.inputs.append(target)
        if _is_audited(target):  # and so speaks for itself
            return ""
        if isinstance(outline := self._outline(target), UnusableFile):
            return f"{event.name} {outline}"
        skipped = f"only the macros of {event.name} are used: an input is audited if its name ends in .tex"
        return skipped if outline.has_equation and not is_package else ""

    def _outline(self, file: Path) -> _Outline | UnusableFile:
        if file not in self._outlines:
            try:
                self._outlines[file] = _read_outline(normalized(read_text(file, self.encoding)))
            except UnusableFile as error:
                self._outlines[file] = error
        return self._outlines[file]


def _is_audited(file: Path) -> bool:
    return FORMATS.get(file.suffix.lower()) == "latex"


def _named(file: Path, beside: str) -> str:
    """A path to a real file from where the path `beside` is, or from the working folder if a link is in the way."""
    name = os.path.normpath(Path(beside).parent / os.path.relpath(file, real(beside).parent))
    return name if real(name) == file else os.path.relpath(file)


def _tex_files(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.glob("*.tex") if file.is_file())
    except OSError:
        return []


def _locate(name: str, folders: list[Path]) -> Path | None:
    candidates = (folder / spelling for folder in folders for spelling in (f"{name}.tex", name))
    return next((real(file) for file in candidates if file.is_file()), None)


def _read_outline(text: str) -> _Outline:
    visible, _ = hide(text)
    magic = _MAGIC_ROOT.search(text, 0, 2000)
    outline, extents = _Outline(root=magic[1] if magic else None), Extents(visible)
    outline.has_equation = bool(_EQUATION.search(visible))
    position, counted, line = 0, 0, 1
    while match := _EVENT.search(visible, position):
        start, position = match.span()
        line, counted = line + text.count("\n", counted, start), start
        if match["definer"]:
            definition = extents.definition(start, position)
            outline.events.append(definition[: define(definition, Macros())])
            position = max(position, start + len(outline.events[-1]))
        elif match["loader"] == "documentclass" and match["names"].strip() == "subfiles":
            outline.root = (match["options"] or "").strip() or None
        elif match["loader"]:
            outline.is_main |= match["loader"] == "documentclass"
            suffix = ".cls" if "class" in match["loader"].lower() else ".sty"
            outline.events += [
                _Input(start, line, n.strip() + suffix, optional=True) for n in match["names"].split(",")
            ]
        elif name := (match["file"] or match["bare"] or match["within"] or "").strip().strip('"'):
            unknowable = match["input"] == "InputIfFileExists" or any(mark in name for mark in "\\#|")
            outline.events.append(_Input(start, line, name, match["folder"], unknowable))
    return outline
