"""LaTeX mathematics as tokens that remember their place in the source."""

import re
from typing import NamedTuple

from derivations.errors import DerivationsError


class Token(NamedTuple):
    """A command, one character, or " " for a run of white space. What a macro adds has the span of the macro's call."""

    text: str
    start: int
    end: int


class Unreadable(DerivationsError):
    """Mathematics that is not understood, with the cause and the place."""

    def __init__(self, reason: str, start: int, end: int) -> None:
        super().__init__(reason, start, end)
        self.reason, self.start, self.end = reason, start, end

    def __str__(self) -> str:
        return self.reason


_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)


def tokenize(text: str, offset: int = 0, pattern: re.Pattern[str] = _TOKEN) -> list[Token]:
    matches = pattern.finditer(text)
    return [Token(" " if m[0].isspace() else m[0], offset + m.start(), offset + m.end()) for m in matches]
