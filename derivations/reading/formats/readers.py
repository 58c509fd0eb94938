"""A source read in its own format."""

import json
from collections.abc import Iterator

from derivations.reading.document import Code, Document, Part
from derivations.reading.formats.latex import LatexScanner
from derivations.reading.formats.markdown import MarkdownScanner
from derivations.reading.formats.source import Source, UnusableFile, format_of, normalized
from derivations.reading.macros import standard_macros
from derivations.results import Problem

_Reading = tuple[Part, list[Problem]]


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
    dialect = "mdx" if source.path.lower().endswith(".mdx") else format_of(source.path)
    scanner: LatexScanner | MarkdownScanner
    if dialect == "latex" or (dialect == "text" and source.text.lstrip().startswith(r"\documentclass")):
        scanner = LatexScanner(source.text, standard_macros(), source.imports)
    else:
        scanner = MarkdownScanner(source.text, standard_macros(), dialect)
    scanner.scan()
    return scanner.result(source.path, None)


def _read_notebook(source: Source) -> Iterator[_Reading]:
    """Macros defined in one cell serve the later ones, as they do in Jupyter."""
    macros = standard_macros()
    for number, cell in enumerate(_cells(source.text), 1):
        text = _cell_text(cell)
        if text is None or not isinstance(cell, dict):
            yield Part("", number, ()), [Problem(source.path, "this cell's source is not text", cell=number)]
        elif cell.get("cell_type") == "markdown" or text.startswith(("%%latex", "%%markdown")):
            scanner = MarkdownScanner(text, macros)
            scanner.scan()
            yield scanner.result(source.path, number)
        else:
            yield Part(text, number, (Code(0, len(text), text),) if text else ()), []


def _cells(text: str) -> list[object]:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnusableFile(
            f"is not a notebook: its JSON breaks off at column {error.colno}: {error.msg}", error.lineno
        ) from error
    except (RecursionError, ValueError) as error:
        raise UnusableFile("is not a notebook: its JSON is nested too deeply or holds a huge number") from error
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            return cells
    raise UnusableFile('is not a notebook: it has no list of "cells"')


def _cell_text(cell: object) -> str | None:
    lines = cell.get("source", cell.get("input", "")) if isinstance(cell, dict) else None
    if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
        return None
    # JSON can spell half of a surrogate pair, which could not be printed.
    text = "".join(lines).encode(errors="replace").decode()
    return normalized(text.replace("\r\n", "\n").replace("\r", "\n"))
