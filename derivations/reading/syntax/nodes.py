"""The tree of what was typed. It knows brackets, scripts and precedence, and nothing of what a letter means."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from derivations.limits import NESTING
from derivations.reading.tokens import Unreadable


class Kind(StrEnum):
    """Each comment gives the node's `text`, then its `parts`."""

    EMPTY = auto()  # a script, cell or operand that is not there
    NUMBER = auto()  # digits, with any point or comma
    LETTER = auto()  # canonical LaTeX with its font: x, \alpha, \mathbf{x}
    WORD = auto()  # an upright name, however it was made upright: sin, d, RSS
    TEXT = auto()  # several words
    SIGN = auto()  # any other token, by its canonical spelling
    OPERATOR = auto()  # \sum, \int, \partial, \infty, \dots: signs that stand where a factor would
    GROUP = auto()  # opener and closer, "()" or "[)"; (content,). Braces that only group have no text
    COMMAND = auto()  # \frac, \sqrt, \binom, \cancel or an accent; its arguments
    SCRIPTED = auto()  # its primes; (base, subscript, superscript)
    POSTFIX = auto()  # "!", "!!" or "\%"; (operand,)
    RUN = auto()  # factors side by side, with any signs of multiplication and division among them
    SIGNED = auto()  # "+", "-", \pm or \mp; (term,)
    SUM = auto()  # its terms, all but the first SIGNED
    CHAIN = auto()  # the name of its `Level`; operands with a SIGN between each two
    TABLE = auto()  # the environment; ROWs
    ROW = auto()  # cells


class Level(IntEnum):
    """Binding powers of the infix signs, loosest first."""

    CLAUSE = 1
    SEMICOLON = 2
    GIVEN = 3
    OR = 4
    COMMA = 5
    RELATION = 6
    SET = 7


class Gap(IntEnum):
    NONE = 0
    BLANK = 1  # white space in the source, which does not show
    SPACE = 2  # \, and its kin


class Syntax(NamedTuple):
    kind: Kind
    text: str
    parts: tuple[Syntax, ...]
    start: int
    end: int
    gap: Gap = Gap.NONE  # what stands before it

    @property
    def span(self) -> tuple[int, int] | None:
        """None for a node that was put together from pieces, which no stretch of the source spells."""
        return (self.start, self.end) if 0 <= self.start <= self.end else None

    @property
    def core(self) -> Syntax:
        """The node without its scripts."""
        node = self
        while node.kind is Kind.SCRIPTED:
            node = node.parts[0]
        return node

    @property
    def subscript(self) -> Syntax | None:
        return self.parts[1] if self.kind is Kind.SCRIPTED and self.parts[1].kind is not Kind.EMPTY else None

    @property
    def superscript(self) -> Syntax | None:
        return self.parts[2] if self.kind is Kind.SCRIPTED and self.parts[2].kind is not Kind.EMPTY else None

    @property
    def primes(self) -> int:
        return len(self.text) if self.kind is Kind.SCRIPTED else 0

    @property
    def factors(self) -> tuple[Syntax, ...]:
        return self.parts if self.kind is Kind.RUN else (self,)

    @property
    def unsigned_factors(self) -> tuple[Syntax, ...]:
        return (self.parts[0] if self.kind is Kind.SIGNED else self).factors

    def is_a(self, kind: Kind, *texts: str) -> bool:
        return self.kind is kind and self.text in texts

    def is_chain(self, level: Level) -> bool:
        return self.kind is Kind.CHAIN and self.text == level.name

    def split(self, level: Level) -> tuple[Syntax, ...]:
        """The operands, if this is a chain of that level, and otherwise the node alone."""
        return self.parts[::2] if self.is_chain(level) else (self,)

    def walk(self) -> Iterator[Syntax]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(node.parts)

    def unreadable(self, reason: str) -> Unreadable:
        return Unreadable(reason, *(self.span or next((n.span for n in self.walk() if n.span), (0, 0))))

    def too_deep(self) -> Unreadable:
        return self.unreadable(f"the formula is nested more deeply than the limit of {NESTING} levels")


def empty(place: int) -> Syntax:
    return Syntax(Kind.EMPTY, "", (), place, place)


def spanning(kind: Kind, text: str, parts: Sequence[Syntax]) -> Syntax:
    return Syntax(kind, text, tuple(parts), parts[0].start, parts[-1].end, parts[0].gap)


def run_of(items: Sequence[Syntax]) -> Syntax:
    return items[0] if len(items) == 1 else spanning(Kind.RUN, "", items)
