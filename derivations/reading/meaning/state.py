"""What the parts of the reader share while they read one step."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from derivations.formula.tree import Formula, Head, Span
from derivations.reading.context import Ambiguity, Choice, Context
from derivations.reading.meaning import names
from derivations.reading.meaning.usage import Usage
from derivations.reading.syntax.nodes import Kind, Syntax


class Run:
    """A place in a row of factors."""

    def __init__(self, items: Sequence[Syntax]) -> None:
        self.items, self.position = items, 0

    def peek(self, ahead: int = 0) -> Syntax | None:
        place = self.position + ahead
        return self.items[place] if place < len(self.items) else None

    def take(self) -> Syntax:
        self.position += 1
        return self.items[self.position - 1]

    def take_many(self, count: int) -> Sequence[Syntax]:
        self.position += count
        return self.items[self.position - count : self.position]

    @property
    def rest(self) -> Sequence[Syntax]:
        return self.items[self.position :]

    def span_from(self, first: Syntax) -> Span | None:
        return between(first, self.items[self.position - 1])


class Reader(ABC):
    def __init__(self, usage: Usage, context: Context) -> None:
        self.usage, self.context = usage, context
        self.choices: dict[Choice, str] = {}
        self.bound: list[str] = []

    @abstractmethod
    def value(self, syntax: Syntax) -> Formula: ...

    @abstractmethod
    def condition(self, syntax: Syntax) -> Formula: ...

    @abstractmethod
    def product(self, items: Sequence[Syntax]) -> Formula: ...

    @abstractmethod
    def factor(self, run: Run) -> Formula:
        """The next factor, with all that it takes in: a function its argument, a sum its term."""

    def choose(self, ambiguity: Ambiguity, subject: str, default: bool, yes: str, no: str) -> bool:
        """Answer a question that the notation leaves open, and record the answer in words."""
        choice = Choice(ambiguity, subject)
        answer = default != (choice in self.context.flipped)
        self.choices.setdefault(choice, yes if answer else no)
        return answer

    @contextmanager
    def binding(self, letters: Iterable[str]) -> Iterator[None]:
        count = len(self.bound)
        self.bound += letters
        try:
            yield
        finally:
            del self.bound[count:]

    def is_quantity(self, name: str) -> bool:
        return name in self.usage.bare or name in self.context.variables or name in self.context.matrices

    def is_matrix(self, formula: Formula) -> bool:
        """Whether a vector or matrix is known to stand anywhere in it."""
        return any(names.is_bold(name) or name in self.context.matrices for name in formula.symbols) or formula.has(
            Head.MATRIX
        )

    @property
    def among_matrices(self) -> bool:
        return self.usage.has_matrices or not self.context.matrices.isdisjoint(self.usage.bare)

    def values(self, syntaxes: Iterable[Syntax | None]) -> tuple[Formula, ...]:
        return tuple(self.value(syntax) for syntax in syntaxes if syntax and syntax.kind is not Kind.EMPTY)


def between(first: Syntax, last: Syntax) -> Span | None:
    return (first.start, last.end) if 0 <= first.start <= last.end and last.start >= 0 else None


def opaque(what: str, parts: Iterable[Formula], span: Span | None) -> Formula:
    return Formula(Head.OPAQUE, tuple(parts), what, span)


def called(name: str, span: Span | None, *arguments: Formula) -> Formula:
    return Formula(Head.CALL, arguments, name, span)


def placed(formula: Formula, span: Span | None) -> Formula:
    return Formula(formula.head, formula.args, formula.name, span)


def multiplied(factors: Sequence[Formula], span: Span | None, name: str = "") -> Formula:
    return factors[0] if len(factors) == 1 else Formula(Head.MULTIPLY, tuple(factors), name, span)
