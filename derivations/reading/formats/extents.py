"""Where groups, environments and definitions end in a text, at a cost that stays linear when they never do."""

import re
from functools import cached_property

from derivations.reading.macros import DEFINERS

DEFINER = "|".join(name[1:] for name in DEFINERS)

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(?:\\|(begin|end) ?\{([^{}\n]{1,40})\})")
_SPACE = re.compile(r"[ \t]*\n?[ \t]*")
_OPTION = re.compile(r"[ \t]*\[(?:[^][{}]|\{[^{}]{0,200}\}){0,300}\]")
_BETWEEN_GROUPS = re.compile(rf"(?:\s+|\\(?!(?:{DEFINER})(?![A-Za-z]))[A-Za-z@]+|\\[^A-Za-z]|[^\\{{}}\s]){{0,40}}")
_MOST_GROUPS = 5


class Extents:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    def search(self, pattern: str, start: int) -> re.Match[str] | None:
        """A search that went far is not repeated."""
        origin, match = self._found.get(pattern, (len(self.text) + 1, None))
        if start < origin or (match is not None and match.start() < start):
            match = re.compile(pattern).search(self.text, start)
            self._found[pattern] = (start, match)
        return match

    @cached_property
    def _groups(self) -> dict[int, int]:
        ends, opened = {}, []
        for match in _BRACE.finditer(self.text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                ends[opened.pop()] = match.end()
        return ends

    @cached_property
    def environments(self) -> dict[int, int]:
        r"""From the start of each \begin to the end of its \end."""
        ends: dict[int, int] = {}
        opened: dict[str, list[int]] = {}
        for match in _ENVIRONMENT.finditer(self.text):
            if match[1] == "begin":
                opened.setdefault(match[2], []).append(match.start())
            elif match[1] and opened.get(match[2]):
                ends[opened[match[2]].pop()] = match.end()
        return ends

    def group(self, position: int) -> tuple[int, int] | None:
        """The group in braces that comes next."""
        space = _SPACE.match(self.text, position)
        start = space.end() if space else position
        return (start, self._groups[start]) if self.text.startswith("{", start) and start in self._groups else None

    def after_option(self, position: int) -> int:
        position += self.text.startswith("*", position)
        option = _OPTION.match(self.text, position)
        return option.end() if option else position

    def after_arguments(self, position: int, groups: int) -> int:
        for _ in range(groups):
            position = self.after_option(position)
            if (group := self.group(position)) is None:
                break
            position = group[1]
        return position

    def definition(self, start: int, name_end: int) -> str:
        """Text that holds the whole definition that begins at `start`, and perhaps a little more."""
        position = name_end
        for _ in range(2 if self.text.endswith(("command", "def", "let"), start, name_end) else _MOST_GROUPS):
            between = _BETWEEN_GROUPS.match(self.text, position)
            position = between.end() if between else position
            if (group := self.group(position)) is None:
                break
            position = group[1]
        return self.text[start:position]
