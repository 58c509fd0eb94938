"""What reading Markdown and reading LaTeX share: gathering prose, and finding where a formula ends."""

import re
import unicodedata
from typing import NamedTuple

from derivations.reading.document import Boundary, Element, Heading, Mathematics, Part, Prose
from derivations.reading.formats.delimiters import display_end, inline_end, looks_unclosed
from derivations.reading.formats.extents import Extents
from derivations.reading.macros import Macros, define
from derivations.reading.mathematics import read_directive, read_formula
from derivations.reading.stream import named
from derivations.results import Problem

DISPLAYS = named(
    "equation align alignat xalignat flalign gather multline eqnarray IEEEeqnarray displaymath math dmath empheq"
    " numcases subnumcases split aligned alignedat gathered cases"
)
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_MOST_PIECES = 8  # of a formula that is typed as several; each one more reads them all again
_SPACES = re.compile(r"\s+")
_OPENS_WITH_OPERATOR = re.compile(r"(?:\s|\\q?quad|\{\})*(?:\+|\\times\b|\\cdot\b|-(?![^=<>]*(?:[=<>]|\\[lg]eq?\b)))")
_ENDS_WITH_OPERATOR = re.compile(r"(?<![\^_])(?:[-+]|\\times|\\cdot)\s*(?:\{\}\s*)?\Z")


class _Typed(NamedTuple):
    place: int  # among the elements
    start: int
    end: int
    offset: int  # of `latex`
    latex: str
    pieces: int
    display: bool


def blank(text: str) -> str:
    return " " * len(text)


class Scanner:
    """Walks `visible`, which is `text` with blanks for what is hidden. Text that no method claims is prose."""

    def __init__(self, text: str, visible: str, macros: Macros) -> None:
        self.text, self.visible, self.macros = text, visible, macros
        self.extents = Extents(visible)
        self.elements: list[Element] = []
        self.complaints: list[tuple[int, str]] = []
        self._pieces: list[str] = []
        self._last: _Typed | None = None
        self._prose_start = self._claimed = 0

    def result(self, path: str, cell: int | None) -> tuple[Part, list[Problem]]:
        self.end_prose(len(self.text))
        part = Part(self.text, cell, tuple(self.elements))
        return part, [Problem(path, message, part.place(offset)[0], cell) for offset, message in self.complaints]

    def plain(self, prose: str) -> str:
        """Prose without the markup that the scan itself passes over."""
        return prose

    def formula_text(self, start: int, end: int) -> str:
        return self.visible[start:end]

    def replace(self, start: int, end: int, words: str = "") -> int:
        """Have the prose hold `words` in place of some markup. Like most methods here, returns where to go on."""
        self._pieces += [self.visible[self._claimed : start], words]
        self._claimed = max(self._claimed, end)
        return end

    def take_prose(self, end: int) -> str:
        self.replace(end, end)
        paragraphs = _PARAGRAPH_END.split(self.plain("".join(self._pieces)))
        self._pieces = []
        return unicodedata.normalize("NFKC", "\n\n".join([_SPACES.sub(" ", words) for words in paragraphs]))

    def end_prose(self, end: int) -> None:
        if words := self.take_prose(end):
            self.elements.append(Prose(self._prose_start, max(end, self._prose_start), words))
        self._prose_start = self._claimed

    def emit(self, element: Element) -> int:
        self.end_prose(element.start)
        self.elements.append(element)
        self._prose_start = self._claimed = max(self._claimed, element.end)
        return element.end

    def boundary(self, start: int, end: int, kind: str, opening: bool) -> int:
        return self.emit(Boundary(start, end, kind, opening))

    def heading(self, start: int, end: int, level: int, words: str) -> int:
        return self.emit(Heading(start, end, level, unicodedata.normalize("NFKC", " ".join(words.split()))))

    def comment(self, span: tuple[int, int], inside: tuple[int, int]) -> int:
        directive = read_directive(self.text, span, inside, self.macros)
        return self.emit(directive) if directive else self.replace(*span)

    def cite(self, start: int, end: int) -> int:
        return self.replace(start, end, "(ref)")

    def definition(self, start: int, name_end: int) -> int:
        length = define(self.extents.definition(start, name_end), self.macros)
        return self.replace(start, max(start + length, name_end))

    def formula(self, span: tuple[int, int], inside: tuple[int, int], display: bool) -> int:
        self.end_prose(span[0])
        latex = self.formula_text(*inside)
        earlier = self._broken_off(latex, span[0], display)
        if earlier:
            del self.elements[earlier.place :]
            gap = blank(self.text[earlier.offset + len(earlier.latex) : inside[0]])
            latex = earlier.latex + "\\\\" + gap[2:] + latex
            span, inside = (earlier.start, span[1]), (earlier.offset, inside[1])
        pieces = earlier.pieces + 1 if earlier else 1
        self._last = _Typed(len(self.elements), *span, inside[0], latex, pieces, display)
        return self.emit_mathematics(read_formula(latex, inside[0], span, display, self.macros, self.text))

    def _broken_off(self, latex: str, start: int, display: bool) -> _Typed | None:
        """The formula just before, if its last side runs on into this one. Apart, both would be wrong."""
        earlier = self._last
        if earlier is None or earlier.display != display or start - earlier.end > 80:
            return None
        between = self.visible[earlier.end : start]
        if between.strip("> \t\n" if display else " \n") or not (display or between.count("\n") < 2):
            return None
        runs_on = _OPENS_WITH_OPERATOR.match(latex) or _ENDS_WITH_OPERATOR.search(earlier.latex[-80:])
        return earlier if runs_on and earlier.pieces < _MOST_PIECES else None

    def emit_mathematics(self, mathematics: Mathematics) -> int:
        return self.emit(mathematics)

    def unclosed(self, start: int, opener: str) -> int:
        self.complaints.append((start, f"{opener} is not closed, so the formula that it opens is not audited"))
        return start + len(opener)

    def is_display(self, start: int, end: int) -> bool:
        """Of a formula in double dollars."""
        return True

    def dollar(self, start: int) -> int:
        if self.visible.startswith("$$", start):
            end = display_end(self.extents, start + 2, r"(?<!\\)\$\$|(?<=\\\\)\$\$", "$$")
            if end is None:
                return self.unclosed(start, "$$") if looks_unclosed(self.visible, start + 2, True) else start + 2
            return self.formula((start, end + 2), (start + 2, end), self.is_display(start, end + 2))
        end = inline_end(self.visible, start)
        if end is None:
            return self.unclosed(start, "$") if looks_unclosed(self.visible, start + 1, False) else start + 1
        return self.formula((start, end + 1), (start + 1, end), False)

    def bracket_end(self, start: int, opener: str) -> int | None:
        r"""Where the closer of `\(` or `\[`, or of their spellings with two backslashes, begins."""
        closer = opener[:-1] + {"(": ")", "[": "]"}[opener[-1]]
        either = rf"(?<!\\){re.escape(opener)}(?![-\d.]+\w\w\])|{re.escape(closer)}"
        return display_end(
            self.extents, start + len(opener), either if opener[-1] == "[" else re.escape(closer), closer
        )

    def display_environment(self, start: int, name: str) -> int:
        end = self.extents.environments.get(start)
        if end is None:
            return self.unclosed(start, rf"\begin{{{name}}}")
        return self.formula((start, end), (start, end), name != "math")
