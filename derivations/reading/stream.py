"""Tokens taken one argument at a time, as TeX takes them."""

import re
from collections.abc import Iterable, Sequence

from derivations.reading.tokens import Token

_BRACES = {"{": 1, "}": -1}
_COMMAND_THEN_LETTER = re.compile(r"(\\[A-Za-z]+)\0(?=[A-Za-z])")


def named(names: str) -> frozenset[str]:
    return frozenset(names.split())


def spell(tokens: Iterable[Token]) -> str:
    """LaTeX that would be cut into these tokens."""
    return _COMMAND_THEN_LETTER.sub(r"\1 ", "\0".join([token.text for token in tokens])).replace("\0", "").strip()


class Stream:
    """`rest` holds the tokens in reverse, so that taking one and putting some back cost nothing."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.rest = list(reversed(tokens))
        self.end = 0  # how far into the source the arguments taken so far reach

    def push(self, tokens: Sequence[Token]) -> None:
        self.rest.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not white space, or "" at the end."""
        for token in reversed(self.rest):
            if token.text != " ":
                return token.text
        return ""

    def pop(self) -> Token:
        token = self.rest.pop()
        self.end = max(self.end, token.end)
        return token

    def take(self, text: str) -> Token | None:
        if self.peek() != text:
            return None
        while (token := self.pop()).text != text:
            pass
        return token

    def unit(self) -> list[Token]:
        """One token, or a group with its braces. Empty if there is neither."""
        if self.peek() in ("", "}"):
            return []
        rest = self.rest
        while (first := rest.pop()).text == " ":
            pass
        tokens = [first]
        depth = int(first.text == "{")
        while depth and rest:
            tokens.append(token := rest.pop())
            depth += _BRACES.get(token.text, 0)
        self.end = max(self.end, tokens[-1].end)
        return tokens

    def argument(self) -> list[Token]:
        return unbraced(self.unit())

    def name(self) -> str:
        return spell(self.argument())

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        """What stands between the two marks, if it comes next."""
        if self.peek() != opener:
            return None
        if opener == "{":
            return self.argument()
        self.take(opener)
        return self.enclosed(opener, closer)

    def enclosed(self, opener: str, closer: str) -> list[Token]:
        """What stands before the partner of an opener that was just taken."""
        taken: list[Token] = []
        depth = 1
        while self.rest and self.rest[-1].text != "}":
            text = self.rest[-1].text
            depth += -1 if text == closer else text == opener
            if not depth:
                self.pop()
                break
            taken += self.unit() if text == "{" else [self.pop()]
        return taken

    def until(self, marks: Sequence[str]) -> list[Token] | None:
        r"""The argument of a parameter of \def that these tokens end."""
        taken: list[Token] = []
        while self.rest and self.rest[-1].text != "}":
            if self.rest[-1].text == marks[0] and [t.text for t in self.rest[: -len(marks) - 1 : -1]] == list(marks):
                for _ in marks:
                    self.pop()
                return unbraced(taken) if len(Stream(taken).unit()) == len(taken) else taken
            taken += self.unit() if self.rest[-1].text == "{" else [self.pop()]
        self.push(taken)
        return None


def unbraced(unit: list[Token]) -> list[Token]:
    if unit and unit[0].text == "{":
        return unit[1:-1] if unit[-1].text == "}" else unit[1:]
    return unit
