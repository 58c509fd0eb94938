"""A document as the auditor meets it: words, structure and chains of relations, in order, each with its place."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from derivations.reading.normalizing import Offsets
from derivations.reading.tokens import Token, Unreadable
from derivations.results import Problem


@dataclass(frozen=True)
class Side:
    """`tokens` are expanded, free of layout, tags and closing punctuation; `start` to `end` is the text as typed."""

    tokens: tuple[Token, ...]
    start: int
    end: int


@dataclass(frozen=True)
class Link:
    r"""The sign between two sides.

    `relation` is one of `tree.RELATIONS`, ":=" or "=:" for a definition by any spelling, "?=" for a sign marked with
    ? or !, and otherwise the command as typed: \sim, \in, \equiv, \propto, \to, \subset.
    """

    relation: str
    citations: tuple[str, ...] = ()  # labels or tags cited over the sign or in the row's remark
    remark: str = ""  # words over the sign, beside its row, or in an \intertext just before; mathematics in dollars


@dataclass(frozen=True)
class Chain:
    """`sides[k]`, `links[k]`, `sides[k + 1]` are a step. A lone expression is a chain with no link."""

    sides: tuple[Side, ...]
    links: tuple[Link, ...] = ()
    connective: str = ""  # "implies" or "iff", where such a sign leads to this chain
    words: str = ""  # \text before this chain and after the one before it: "for", "and", "where", "if"
    labels: tuple[str, ...] = ()  # its \label and \tag
    row: int = 0  # the row of the display on which it begins
    continues: bool = False  # it opens with a sign, so its left side, which is empty, ended an earlier formula
    system: bool = False  # one of several under a brace, or in `cases` standing alone
    modulus: Side | None = None  # from \pmod or (mod n)


@dataclass(frozen=True)
class Mathematics:
    start: int
    end: int
    display: bool
    latex: str  # macros expanded, delimiters left out, environments kept: fit for typesetting
    chains: tuple[Chain, ...]
    failure: Unreadable | None = None  # a limit or an endless macro lost the whole formula


@dataclass(frozen=True)
class Prose:
    """Words between formulas, without markup, in NFKC. A blank line ends a paragraph, and a reference reads "(ref)"."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    level: int
    text: str


@dataclass(frozen=True)
class Boundary:
    """Where a theorem, proof, example, exercise or list item opens or closes. `kind` is its name in lower case."""

    start: int
    end: int
    kind: str
    opening: bool


@dataclass(frozen=True)
class Directive:
    """A comment `derivations: VERB ARGUMENT` in the document's own syntax, with the author's macros expanded.

    One that stands inside a formula is listed just before that formula.
    """

    start: int
    end: int
    verb: str
    argument: str


@dataclass(frozen=True)
class Code:
    start: int
    end: int
    text: str


type Element = Mathematics | Prose | Heading | Boundary | Directive | Code


@dataclass(frozen=True)
class Part:
    """A whole file, or one cell of a notebook. Every offset points into `text`."""

    text: str
    cell: int | None
    elements: tuple[Element, ...]
    saved: Offsets = field(default=Offsets(), compare=False)  # from `text` to the file or cell as it was saved

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1. The column counts the code points that were saved."""
        line = bisect_right(self._line_starts, offset)
        return line, self.saved.original(offset) - self.saved.original(self._line_starts[line - 1]) + 1


@dataclass(frozen=True)
class Document:
    path: str
    parts: tuple[Part, ...]
    problems: tuple[Problem, ...] = ()
