"""What stands at the top level of a formula: terms, signs, spaces, the marks of rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from derivations.reading.tokens import Token


class Kind(Enum):
    TERM = auto()
    GROUP = auto()  # in braces, or boxed
    ENVIRONMENT = auto()
    OPEN = auto()
    CLOSE = auto()
    BRACKET = auto()  # from an OPEN to its CLOSE
    OPERATOR = auto()
    TEXT = auto()  # \text, which may be a symbol or a unit
    WORDS = auto()  # text that is known to be no part of a side
    INTERTEXT = auto()
    SIGN = auto()
    CONNECTIVE = auto()
    COMMA = auto()
    STOP = auto()
    COLON = auto()
    GAP = auto()
    TAB = auto()
    ROW = auto()
    LAYOUT = auto()  # the rows that follow are arranged as `text` says
    LABEL = auto()
    MODULUS = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and sets of kinds are tested for every item


@dataclass(slots=True)
class Item:
    kind: Kind
    tokens: list[Token]  # with the space that follows
    text: str = ""  # the token, the name of a relation or environment, or the words
    space: int = 0  # the width of the space that follows, in mu
    inner: Sequence[Token] = ()  # the content of a group, text or environment, or the note over a sign
    parts: Sequence[Item] = ()  # of a BRACKET, its two ends included


OPERANDS = frozenset({Kind.TERM, Kind.GROUP, Kind.ENVIRONMENT, Kind.BRACKET, Kind.TEXT, Kind.OPEN, Kind.CLOSE})
SPACING = frozenset({Kind.GAP, Kind.TAB})


def tokens_of(items: Iterable[Item]) -> list[Token]:
    tokens: list[Token] = []
    for item in items:
        tokens += item.tokens
    return tokens
