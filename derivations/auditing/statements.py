"""A chain of relations in its place in a document, with each of its steps read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from derivations.auditing.memory import Scope
from derivations.auditing.sentences import Sentence
from derivations.auditing.units import without_units
from derivations.formula.tree import RELATIONS, Formula, conjuncts
from derivations.reading.context import Context, Interpretation
from derivations.reading.document import Chain, Link, Mathematics, Part, Side
from derivations.reading.meaning import interpret
from derivations.reading.syntax import Syntax, parse
from derivations.reading.tokens import Token, Unreadable

DEFINING = (":=", "=:")
EQUALITIES = ("=", r"\equiv", *DEFINING)
_SPELLINGS = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "approx": r"\approx"}


def parse_side(side: Side) -> Syntax | Unreadable:
    try:
        if not side.tokens:
            raise Unreadable("one side of the sign is empty", side.start, side.end)
        return parse(side.tokens)
    except Unreadable as failure:
        return failure


def read_together(syntaxes: Sequence[Syntax | Unreadable], context: Context) -> Interpretation | Unreadable:
    if failure := next((syntax for syntax in syntaxes if isinstance(syntax, Unreadable)), None):
        return failure
    try:
        return interpret([syntax for syntax in syntaxes if not isinstance(syntax, Unreadable)], context)
    except Unreadable as error:
        return error


def as_one_side(left: Side, link: Link, right: Side) -> Side:
    """A relation whose sides mean nothing apart, such as x, y ∈ R or i = 1, …, n."""
    sign = Token(_SPELLINGS.get(link.relation, link.relation), left.end, right.start)
    return Side((*left.tokens, sign, *right.tokens), left.start, right.end)


def checked_relation(link: Link) -> str | None:
    """The relation to hand to the checker, if it knows this one."""
    if link.relation in (*EQUALITIES, "?="):
        return "="
    return link.relation if link.relation in RELATIONS else None


@dataclass(eq=False)
class Statement:
    position: int
    chain: Chain
    mathematics: Mathematics
    part: Part
    sentence: Sentence
    place: int  # of its formula in the sentence
    scopes: tuple[Scope, ...]  # outermost first
    context: Context
    previous: Statement | None = None
    is_condition: bool = False
    silenced: bool = False

    @cached_property
    def syntaxes(self) -> tuple[Syntax | Unreadable, ...]:
        return tuple(parse_side(without_units(side)) for side in self.chain.sides)

    @cached_property
    def readings(self) -> tuple[Interpretation | Unreadable, ...]:
        """One for each link: of its two sides, or of the whole relation if the checker does not know its sign."""
        return tuple(
            read_together(pair, self.context) if checked_relation(link) else self._read_whole(number)
            for number, (link, pair) in enumerate(zip(self.chain.links, pairwise(self.syntaxes), strict=True))
        )

    def read_again(self, context: Context) -> None:
        self.context = context
        vars(self).pop("readings", None)

    def _read_whole(self, number: int) -> Interpretation | Unreadable:
        sides = self.chain.sides
        whole = as_one_side(sides[number], self.chain.links[number], sides[number + 1])
        return read_together([parse_side(whole)], self.context)

    def conditions(self, number: int) -> Iterator[Formula]:
        """A link read as conditions."""
        reading = self._read_whole(number) if checked_relation(self.chain.links[number]) else self.readings[number]
        if isinstance(reading, Interpretation):
            yield from conjuncts(reading.formulas[0])

    def sides(self, number: int) -> tuple[Formula, ...]:
        """The two sides of a link, or nothing if they were not read."""
        reading = self.readings[number]
        return reading.formulas if isinstance(reading, Interpretation) and len(reading.formulas) == 2 else ()

    def has_units(self, number: int) -> bool:
        return any(without_units(side) is not side for side in self.chain.sides[number : number + 2])

    @property
    def leads(self) -> bool:
        """Whether it opens its row, as a remark or qualifier does not."""
        previous = self.previous
        return not (previous and previous.mathematics is self.mathematics and previous.chain.row == self.chain.row)

    def line_of(self, side: int) -> int:
        return self.part.place(self.chain.sides[side].start)[0]
