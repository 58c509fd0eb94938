"""Lines of the source with marks beneath them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from derivations.reporting.plain import harmless, width

COLUMNS = 110
_MARGIN = 16  # characters kept on either side of a mark when a line is too long
_MOST_LINES = 4  # of one mark


class Mark(NamedTuple):
    start: int
    end: int
    line: int  # on which it starts
    stroke: str
    label: str = ""


class Row(NamedTuple):
    """A line of source if it has a number, marks if it has a stroke, and else a gap."""

    text: str
    number: int | None = None
    stroke: str = ""


def excerpt(source: str, marks: Sequence[Mark]) -> Iterator[Row]:
    by_line = defaultdict(list)
    for mark in sorted(marks):
        for piece in _pieces(source, mark):
            by_line[piece.line].append(piece)
    for number in sorted(by_line):
        if number > min(by_line) and number - 1 not in by_line:
            yield Row("")
        yield from _line(source, by_line[number])


def _pieces(source: str, mark: Mark) -> list[Mark]:
    """The mark line by line, without white space at the ends. The last piece has the label."""
    pieces, start = [], mark.start
    for number, text in enumerate(source[mark.start : mark.end].split("\n"), mark.line):
        if text.strip():
            first = start + len(text) - len(text.lstrip())
            pieces.append(Mark(first, start + len(text.rstrip()), number, mark.stroke))
        start += len(text) + 1
    if not pieces:
        return [mark._replace(end=mark.start)]
    if len(pieces) > _MOST_LINES:
        del pieces[_MOST_LINES // 2 : -_MOST_LINES // 2]
    return [*pieces[:-1], pieces[-1]._replace(label=mark.label)]


def _line(source: str, marks: list[Mark]) -> Iterator[Row]:
    # The marks cut the line into stretches, of which every second is marked.
    start = source.rfind("\n", 0, marks[0].start) + 1
    end = source.find("\n", marks[-1].end)
    cuts = [start, *(offset for mark in marks for offset in mark[:2]), len(source) if end < 0 else end]
    stretches = [source[first:last] for first, last in pairwise(cuts)]
    stretches[-1] = stretches[-1].rstrip()
    stretches = [harmless(stretch).replace("\t", "    ") for stretch in stretches]
    if sum(map(width, stretches)) > COLUMNS:
        stretches = _window(stretches)
    yield Row("".join(stretches), marks[0].line)
    for k, mark in enumerate(marks):
        indent, length = sum(map(width, stretches[: 2 * k + 1])), width(stretches[2 * k + 1])
        yield Row(f"{' ' * indent}{mark.stroke * max(length, 1)} {mark.label}".rstrip(), stroke=mark.stroke)


def _window(stretches: list[str]) -> list[str]:
    """Cut the text round the marks first, and then the middle of the longest marks."""
    before, *inner, after = stretches
    before, after = _shorten(before, 0, _MARGIN), _shorten(after, _MARGIN, 0)
    inner[1::2] = [_shorten(between, _MARGIN // 2, _MARGIN // 2) for between in inner[1::2]]
    room = max(COLUMNS - sum(map(width, (before, after, *inner[1::2]))), 2 * _MARGIN)
    for left, k in reversed(list(enumerate(sorted(range(0, len(inner), 2), key=lambda k: -width(inner[k])), 1))):
        share = room // left - 3
        inner[k] = _shorten(inner[k], share - share // 3, share // 3)
        room -= width(inner[k])
    return [before, *inner, after]


def _shorten(text: str, head: int, tail: int) -> str:
    if width(text) <= head + tail + 3:
        return text
    return f"{_first_columns(text, head)}...{_first_columns(text[::-1], tail)[::-1]}"


def _first_columns(text: str, columns: int) -> str:
    text = text[:columns]
    while width(text) > columns:
        text = text[:-1]
    return text
