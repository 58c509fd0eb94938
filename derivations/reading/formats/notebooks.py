"""The cells of a Jupyter notebook, and where their text stands in its JSON."""

import json
import re
from typing import Any, NamedTuple

from derivations.reading.formats.source import UnusableFile

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<is_key>\s*:)?')
_CHARACTER = re.compile(r'\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.|[^"]|(?P<end>")', re.IGNORECASE)


class Cell(NamedTuple):
    is_markdown: bool
    text: str | None  # None if its source is not text


def cells_of(notebook: str) -> list[Cell]:
    cells = []
    for cell in _cells(notebook):
        lines = _lines(cell)
        is_text = all(isinstance(line, str) for line in lines)
        # JSON can spell half of a surrogate pair, which could not be printed.
        text = "".join(lines).encode(errors="replace").decode() if is_text else None
        cells.append(Cell(is_text and cell.get("cell_type") == "markdown", text))
    return cells


def string_offsets(notebook: str) -> list[list[int]]:
    """For each cell, the offsets in the JSON at which the strings of its source open."""
    skeleton = _STRING.sub(lambda string: string[0] if string["is_key"] else str(string.start()), notebook)
    return [_lines(cell) for cell in _cells(skeleton)]


def character_spans(notebook: str, strings: list[int]) -> list[tuple[int, int]]:
    """Where the JSON spells each character of the strings that open at these offsets."""
    spans = []
    for start in strings:
        for character in _CHARACTER.finditer(notebook, start + 1):
            if character["end"]:
                break
            spans.append(character.span())
    return spans


def _cells(text: str) -> list[Any]:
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


def _lines(cell: object) -> list[Any]:
    """A cell's source is one string or a list of them."""
    source = cell.get("source", cell.get("input", [])) if isinstance(cell, dict) else None
    return source if isinstance(source, list) else [source]
