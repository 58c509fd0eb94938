"""Where a stretch of a document stands in the file as saved, for tools that annotate that file."""

from collections import Counter
from functools import cached_property

from derivations.reading.document import Part
from derivations.reading.formats.notebooks import character_spans, string_offsets
from derivations.reading.formats.source import Source
from derivations.results import Location

_WINDOW = 100  # code units of UTF-16
_BASE = 37


class Locator:
    def __init__(self, source: Source) -> None:
        self._file = Part(source.text, None, ())
        self._characters: dict[int, list[tuple[int, int]]] = {}

    def locate(self, part: Part, start: int, end: int) -> Location:
        """`start` to `end` is a stretch of `part.text` that is not empty."""
        start, end = part.saved.original(start), part.saved.original(end)
        if part.cell:
            if part.cell not in self._characters:
                self._characters[part.cell] = character_spans(self._file.text, self._strings[part.cell - 1])
            start, end = self._characters[part.cell][start][0], self._characters[part.cell][end - 1][1]
        line, column = self._file.place(start)
        return Location(line, column, *self._file.place(end), self._line_hash(line))

    @cached_property
    def _strings(self) -> list[list[int]]:
        return string_offsets(self._file.text)

    def _line_hash(self, line: int) -> str:
        """As GitHub's upload action computes it, which warns of any other value."""
        window, repeat = self._windows[line - 1]
        value = 0
        for k in range(0, len(window), 2):
            value = (value * _BASE + int.from_bytes(window[k : k + 2])) % 2**64
        return f"{value:x}:{repeat}"

    @cached_property
    def _windows(self) -> list[tuple[bytes, int]]:
        """For each line, the text from its start without spaces and tabs, and how many lines so far begin alike."""
        text = self._file.text.replace(" ", "").replace("\t", "")
        units = (text + "\uffff" + "\0" * _WINDOW).encode("utf-16-be", errors="surrogatepass")
        windows, seen, start = [], Counter[bytes](), 0
        for line in text.split("\n"):
            seen[window := units[start : start + 2 * _WINDOW]] += 1
            windows.append((window, seen[window]))
            start += len(line.encode("utf-16-be", errors="surrogatepass")) + 2
        return windows
