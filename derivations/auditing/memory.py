"""What a document has said, and where each saying holds."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from derivations.auditing.names import defined_symbol, subject
from derivations.formula.tree import Formula, Head
from derivations.reading.context import Context

_POSITION = attrgetter("position")
_LOOK_BACK = 12  # facts under one key, which keeps the cost of a step independent of the document's length
_LOOK_AHEAD = 6  # statements, for a symbol that is explained just after its use


@dataclass(eq=False)
class Scope:
    """A section, theorem, example or list item."""

    kind: str = "document"
    level: int = 0  # of a section
    title: str = ""
    context: Context = field(default_factory=Context)
    foreign: set[str] = field(default_factory=set)  # symbols that its words call operators, sets or the like
    other_system: bool = False  # its words speak of groups, residues or the like
    is_abstract: bool = False  # and do so throughout
    end: int | None = None  # the first statement after it


@dataclass(eq=False)
class Fact:
    formula: Formula
    position: int  # the number of the statement that gave it, or from which it holds
    line: int
    cell: int | None
    scope: Scope
    offset: int = 0  # in its file or cell
    link: int = 0  # how far along its chain it rests
    declared: bool = False  # introduced by "let", ":=" or the like, and so not merely some equation
    certain: bool = False  # the author told us, in a comment
    explains: bool = False  # introduced by "where", and so about what came before
    conditional: bool = False  # the words make it an equation to solve, or one case of several
    used: bool = False  # it has confirmed a step
    tainted: bool = False  # it rests on a step that we found wrong

    @cached_property
    def is_value(self) -> bool:
        """x = 0 and f(L) = 0 give a value for the moment, and do not define."""
        name, value = self.formula.args
        arguments = {arg.name for arg in name.args[1:]} if defined_symbol(name) else set()
        is_plain = bool(defined_symbol(name)) or name.head is Head.INDEXED
        return is_plain and not value.has(Head.MATRIX) and (not value.symbols or not arguments <= value.symbols)

    def holds_at(self, position: int) -> bool:
        return self.scope.end is None or position < self.scope.end


def key_of(equation: Formula) -> str | Formula:
    """A definition is filed under its symbol, and any other equation under its whole left side."""
    return defined_symbol(equation.args[0]) or equation.args[0]


def _kind(condition: Formula) -> tuple[Head, str]:
    return condition.head, condition.name if condition.head is Head.PROPERTY else ""


def _subjects(condition: Formula) -> set[str]:
    about = condition.args[:1] if condition.head in (Head.MEMBER, Head.DISTRIBUTED) else condition.args
    return {name for arg in about if (name := subject(arg))} or set(condition.symbols)


class Memory:
    def __init__(self) -> None:
        self._conditions: defaultdict[str, list[Fact]] = defaultdict(list)
        self._equations: defaultdict[str | Formula, list[Fact]] = defaultdict(list)
        self._by_position: defaultdict[int, list[Fact]] = defaultdict(list)
        self._by_label: dict[str, list[Fact]] = {}
        self._in_order: list[Fact] = []
        self.indices: set[str] = set()  # letters that the document sums over or gives a range

    def assume(self, fact: Fact) -> None:
        for name in _subjects(fact.formula):
            insort(self._conditions[name], fact, key=_POSITION)

    def record(self, facts: list[Fact], labels: Iterable[str]) -> None:
        """The equations of one statement."""
        for fact in facts:
            self._equations[key_of(fact.formula)].append(fact)
            self._by_position[fact.position].append(fact)
        self._in_order.extend(facts[-1:])
        for label in labels:
            self._by_label.setdefault(label, []).extend(facts[-1:])

    def conditions_on(self, symbols: Iterable[str], position: int) -> list[Fact]:
        """The latest condition of each kind on each symbol, and on the symbols that those mention."""
        found: dict[Formula, Fact] = {}
        waiting = sorted(symbols)
        seen = set(waiting)
        for name in waiting:
            latest: dict[tuple[Head, str], int] = {}
            for fact in _before(self._conditions.get(name, []), position + 1):
                if fact.holds_at(position) and latest.setdefault(_kind(fact.formula), fact.position) == fact.position:
                    found.setdefault(fact.formula, fact)
                    if len(seen) < 40:
                        waiting.extend(sorted(fact.formula.symbols - seen))
                        seen |= fact.formula.symbols
        return list(found.values())

    def equations_for(self, key: str | Formula, position: int) -> list[Fact]:
        """Nearest first: an explanation that follows at once, then what came before."""
        facts = self._equations.get(key)
        if not facts:
            return []
        start = bisect_right(facts, position, key=_POSITION)
        ahead = [f for f in facts[start : start + 2] if f.explains and f.position <= position + _LOOK_AHEAD]
        return [*(f for f in ahead if f.position == ahead[0].position), *_before(facts, position)]

    def recent(self, position: int) -> Iterator[Fact]:
        return _before(self._in_order, position)

    def cited(self, labels: Iterable[str]) -> list[Fact]:
        return [fact for label in labels for fact in self._by_label.get(label, [])[:_LOOK_BACK]]

    def given_by(self, position: int) -> list[Fact]:
        return self._by_position.get(position, [])


def _before(facts: list[Fact], position: int) -> Iterator[Fact]:
    end = bisect_left(facts, position, key=_POSITION)
    return reversed(facts[max(0, end - _LOOK_BACK) : end])
