"""A LaTeX file's prose, structure and mathematics."""

import re
import unicodedata
from collections import deque

from derivations.reading.chains.vocabulary import REFERENCES
from derivations.reading.document import Code, Mathematics
from derivations.reading.formats.blocks import kind_of
from derivations.reading.formats.calls import Calls
from derivations.reading.formats.scanner import DISPLAYS, Scanner
from derivations.reading.formats.source import Imports
from derivations.reading.formats.tex_comments import hide
from derivations.reading.macros import DEFINERS, Macro, Macros, define
from derivations.reading.mathematics import read_directive

_MARK = re.compile(r"\$|\\(?:(begin|end) ?\{([^{}\n]{1,40})\}|[A-Za-z]+|.)", re.DOTALL)
_LEVELS = {
    f"\\{name}": level
    for level, names in enumerate(["part chapter", "section frametitle", "subsection", "subsubsection", "paragraph"], 1)
    for name in names.split()
}
_LISTS = ("itemize", "enumerate", "description", "tasks", "parts", "questions", "compactitem", "compactenum")
_ITEMS = (r"\item", r"\task", r"\question")
# Commands whose first arguments are not words of the text, by how many those are.
_SILENT = {
    f"\\{name}": groups
    for groups, names in {
        1: "label index cite citep citet nocite pageref url href input include subfile includegraphics usepackage"
        " documentclass vspace hspace color textcolor bibliography bibliographystyle bibitem pagestyle thispagestyle"
        " hypersetup tikzset theoremstyle newcounter usetikzlibrary tikz xymatrix",
        2: "setlength addtolength setcounter addtocounter import subimport numberwithin rule",
        3: "definecolor addcontentsline",
    }.items()
    for name in names.split()
}
_ENVIRONMENT_ARGUMENTS = {"tabular": 1, "tabularx": 2, "longtable": 1, "minipage": 1, "wrapfigure": 2, "multicols": 1}
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}
_ACCENTED = re.compile(r"\{?([A-Za-z])\}?")
_SYMBOLS = {
    **{f"\\{mark}": mark for mark in "%&#_$"},
    **dict.fromkeys(("\\\\", "\\ ", "\\\n", r"\,", r"\;", r"\quad", r"\qquad", r"\newline"), " "),
    **{r"\par": "\n\n", r"\ldots": "…", r"\dots": "…", r"\S": "§", r"\ss": "ß", r"\LaTeX": "LaTeX", r"\TeX": "TeX"},
}
_PLAIN = str.maketrans({"{": None, "}": None, "~": " "})


class LatexScanner(Scanner):
    def __init__(self, text: str, macros: Macros, imports: Imports = ()) -> None:
        visible, hidden = hide(text)
        super().__init__(text, visible, macros)
        self.hidden, self.imports = deque(hidden), deque(imports)
        self.calls = Calls(self)
        self.lists: list[bool] = []  # for each open list, whether an item is open in it
        self.scopes: list[dict[str, Macro] | None] = []  # for each open environment, the meanings to restore at its end
        body = re.search(r"\\begin ?\{document\}", visible)
        self.body = body.end() if body else 0

    def scan(self) -> None:
        position = 0
        while match := _MARK.search(self.visible, position):
            self._catch_up(match.start())
            position = self._preamble(match) if match.start() < self.body else self._command(match)
        self._catch_up(len(self.text))

    def plain(self, prose: str) -> str:
        return prose.translate(_PLAIN).replace("``", '"').replace("''", '"')

    def emit_mathematics(self, mathematics: Mathematics) -> int:
        self.end_prose(mathematics.start)
        while self.hidden and self.hidden[0].start < mathematics.end:
            start, end, _ = self.hidden.popleft()
            if directive := read_directive(self.text, (start, end), self._inside(start, end), self.macros):
                self.elements.append(directive)
        return self.emit(mathematics)

    def _inside(self, start: int, end: int) -> tuple[int, int]:
        return end - len(self.text[start:end].lstrip("%")), end

    def _catch_up(self, position: int) -> None:
        while self.imports and self.imports[0][0] <= position:
            for definition in self.imports.popleft()[1]:
                define(definition, self.macros)
        while self.hidden and self.hidden[0].start < position:
            start, end, kind = self.hidden.popleft()
            if kind == "comment" and "derivations" in self.text[start:end].lower():
                self.comment((start, end), self._inside(start, end))
            elif kind == "code":
                self.emit(Code(start, end, self.text[start:end].partition("\n")[2].rpartition("\n")[0]))
            elif kind == "unclosed":
                opener = re.split(r"(?<=\})|\s", self.text[start : start + 40])[0]
                self.complaints.append((start, f"{opener} is not closed, so the rest of the file is not audited"))

    def _preamble(self, match: re.Match[str]) -> int:
        if match[0] in DEFINERS:
            self.definition(*match.span())
        self._pieces.clear()
        self._prose_start = self._claimed = max(self._claimed, match.end())
        return self._claimed

    def _command(self, match: re.Match[str]) -> int:
        name, (start, end) = match[0].replace(" {", "{"), match.span()
        if name == "$":
            return self.dollar(start)
        if name in (r"\(", r"\["):
            closer = self.bracket_end(start, name)
            if closer is None:
                return self.unclosed(start, name)
            return self.formula((start, closer + 2), (end, closer), name == r"\[")
        if name in DEFINERS:
            if self.scopes and self.scopes[-1] is None and name not in (r"\gdef", r"\xdef"):
                self.scopes[-1] = dict(self.macros.commands)
            return self.definition(start, end)
        if match[1] == "begin" and match[2].rstrip("*") in DISPLAYS:
            return self.calls.display(start, end, match[2])
        if (self.macros.is_authors(name) or name == r"\ensuremath") and (after := self.calls.read(name, start, end)):
            return after
        if match[1]:
            return self._environment(match[2].rstrip("*"), start, end, match[1] == "begin")
        return self._markup(name, start, end)

    def _markup(self, name: str, start: int, end: int) -> int:
        if name in _ITEMS and self.lists:
            self._close_item(start)
            self.lists[-1] = True
            return self.boundary(start, end, "item", True)
        if name in _LEVELS and (title := self.extents.group(self.extents.after_option(end))):
            words = re.sub(r"\\(?:label|index)\{[^{}]*\}|\\[A-Za-z]+|\$", "", self.visible[title[0] : title[1]])
            return self.heading(start, title[1], _LEVELS[name], self.plain(words))
        if name in REFERENCES and (label := self.extents.group(end + self.visible.startswith("*", end))):
            return self.cite(start, label[1])
        if name[1:] in _ACCENTS and (letter := _ACCENTED.match(self.visible, end)):
            return self.replace(start, letter.end(), unicodedata.normalize("NFC", letter[1] + _ACCENTS[name[1:]]))
        if name in ("\\\\", r"\hyperref"):
            end = self.extents.after_option(end)
        return self.replace(start, self.extents.after_arguments(end, _SILENT.get(name, 0)), _SYMBOLS.get(name, ""))

    def _close_item(self, position: int) -> None:
        if self.lists[-1]:
            self.boundary(position, position, "item", False)

    def _environment(self, name: str, start: int, end: int, opening: bool) -> int:
        if opening:
            self.scopes.append(None)
        elif self.scopes:
            self.macros.commands.update(self.scopes.pop() or {})
        title = self.macros.theorems.get(name)
        if kind := kind_of(title or name) or kind_of(name) or (title and title.lower()):
            return self.boundary(start, end, kind, opening)
        if name in _LISTS and opening:
            self.lists.append(False)
        elif name in _LISTS and self.lists:
            self._close_item(start)
            self.lists.pop()
        if opening:
            end = self.extents.after_arguments(self.extents.after_option(end), _ENVIRONMENT_ARGUMENTS.get(name, 0))
        return self.replace(start, end, " ")
