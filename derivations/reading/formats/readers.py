"""A source read in its own format."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from derivations.reading.document import Code, Document, Part
from derivations.reading.formats.latex import LatexScanner
from derivations.reading.formats.markdown import MarkdownScanner
from derivations.reading.formats.notebooks import cells_of
from derivations.reading.formats.source import UNREAD_FORMATS, Source, UnusableFile, format_of
from derivations.reading.macros import standard_macros
from derivations.reading.normalizing import normalized, offsets_in
from derivations.results import Problem

type _Reading = tuple[Part, list[Problem]]


def read_document(source: Source) -> Document:
    if any(problem.fatal for problem in source.problems):
        return Document(source.path, (), source.problems)
    try:
        readings = list(_read_notebook(source)) if format_of(source.path) == "notebook" else [_read_file(source)]
    except UnusableFile as error:
        return Document(source.path, (), (Problem(source.path, str(error), error.line, fatal=True),))
    problems = (*source.problems, *(problem for _, found in readings for problem in found))
    return Document(source.path, tuple(part for part, _ in readings), problems)


def _read_file(source: Source) -> _Reading:
    text, suffix = normalized(source.text), Path(source.path).suffix.lower()
    if suffix == ".typ":  # its formulas stand between dollars too, and would be misread: there, 2^10 is 1024
        raise UnusableFile("is not read: Typst is not supported")
    dialect = "mdx" if suffix == ".mdx" else format_of(source.path)
    scanner: LatexScanner | MarkdownScanner
    if dialect == "latex" or (dialect == "text" and text.lstrip().startswith(r"\documentclass")):
        scanner = LatexScanner(text, standard_macros(), source.imports)
    else:
        scanner = MarkdownScanner(text, standard_macros(), dialect)
    part, problems = _scanned(scanner, source.text, source.path, None)
    if name := UNREAD_FORMATS.get(suffix):
        caveat = f"{name} is not supported: read as plain text, only formulas between LaTeX's delimiters are audited"
        problems.insert(0, Problem(source.path, caveat))
    return part, problems


def _read_notebook(source: Source) -> Iterator[_Reading]:
    """Macros defined in one cell serve the later ones, as they do in Jupyter."""
    macros = standard_macros()
    for number, (is_markdown, saved) in enumerate(cells_of(source.text), 1):
        if saved is None:
            yield Part("", number, ()), [Problem(source.path, "this cell's source is not text", cell=number)]
            continue
        text = normalized(saved)
        if is_markdown or text.startswith(("%%latex", "%%markdown")):
            yield _scanned(MarkdownScanner(text, macros), saved, source.path, number)
        else:
            yield Part(text, number, (Code(0, len(text), text),) if text else ()), []


def _scanned(scanner: LatexScanner | MarkdownScanner, saved: str, path: str, cell: int | None) -> _Reading:
    scanner.scan()
    part, problems = scanner.result(path, cell)
    return replace(part, saved=offsets_in(saved)), problems
