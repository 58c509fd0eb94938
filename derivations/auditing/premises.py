"""Choose the earlier equations worth trying on a step: those that bring its two sides onto the same symbols."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from derivations.auditing.memory import Fact, Memory, key_of
from derivations.auditing.names import is_name, skeleton
from derivations.checking.structure import rewrite
from derivations.formula.tree import Formula, Head, number

type Premises = tuple[Fact, ...]

_CLOSE = 1  # symbols that may be left on one side only
_FAR = 160  # statements, beyond which only what was declared is remembered
_SMALL = 30  # nodes
_DEPTH = 5  # definitions in a set
_VERSIONS = 3  # of one symbol's definition
_LEAVES = (Head.SYMBOL, Head.NUMBER, Head.CONSTANT)


@dataclass(frozen=True)
class _State:
    """The symbols of the two sides once `facts` are put in."""

    left: frozenset[str]
    right: frozenset[str]
    facts: tuple[Fact, ...] = ()

    @property
    def mismatch(self) -> int:
        """What rests on a wrong step comes last: it can only excuse a step."""
        return len(self.left ^ self.right) + (_CLOSE + 1) * any(fact.tainted for fact in self.facts)


class _Search:
    def __init__(self, statement: Formula, position: int, memory: Memory) -> None:
        self.statement, self.position, self.memory = statement, position, memory
        self.terms = dict.fromkeys(node for side in statement.args for node in side.walk() if node.head not in _LEAVES)
        self._known: dict[str | Formula, list[Fact]] = {}

    def versions(self, key: str | Formula) -> list[Fact]:
        if key not in self._known:
            facts = [
                fact
                for fact in self.memory.equations_for(key, self.position)
                if self.is_new(fact) and self.is_near(fact)
            ]
            usable = [fact for fact in facts if not isinstance(key, str) or key not in fact.formula.args[1].symbols]
            self._known[key] = usable[:_VERSIONS]
        return self._known[key]

    def is_near(self, fact: Fact) -> bool:
        if fact.declared and fact.formula.args[1] != number(0):
            return True
        left, right = self.statement.args
        if fact.is_value and not fact.certain and key_of(fact.formula) in left.symbols & right.symbols:
            return False  # the step has visibly not put it in
        lasting = fact.holds_at(self.position) and not fact.is_value
        return self.position - fact.position <= (_FAR if lasting else _FAR // 8)

    def is_new(self, fact: Fact) -> bool:
        """A statement is no evidence for its own repetition."""
        (name, value), (left, right) = fact.formula.args, self.statement.args
        if name == left and value.symbols == right.symbols:
            return skeleton(value) != skeleton(right)
        return (name, value) != (right, left)

    def successors(self, state: _State) -> Iterator[_State]:
        used = {key_of(fact.formula) for fact in state.facts}
        keys: list[str | Formula] = [*self.terms, *sorted(state.left | state.right)]
        for key in keys:
            if key not in used:
                for fact in self.versions(key):
                    if used.isdisjoint(fact.formula.args[1].symbols):
                        yield self.apply(state, fact, key)

    def apply(self, state: _State, fact: Fact, key: str | Formula) -> _State:
        name, value = fact.formula.args
        sides = []
        for symbols, side in zip((state.left, state.right), self.statement.args, strict=True):
            if isinstance(key, str):
                arguments = name.symbols - {key}
                sides.append(symbols - {key} | (value.symbols - arguments) if key in symbols else symbols)
            else:
                rest = rewrite(side, lambda node: number(1) if node == key else None)
                sides.append(symbols if rest is side else symbols - (name.symbols - rest.symbols) | value.symbols)
        return _State(sides[0], sides[1], (*state.facts, fact))

    def extended(self, state: _State) -> _State:
        while state.mismatch and len(state.facts) < _DEPTH:
            best = min(self.successors(state), key=lambda successor: successor.mismatch, default=None)
            if best is None or best.mismatch > state.mismatch:
                break
            state = best
        return state


def premises_for(
    statement: Formula, position: int, memory: Memory, cited: list[Fact]
) -> tuple[list[Premises], list[Premises]]:
    """The sets of facts that are likely to settle the step, and those that only might."""
    search = _Search(statement, position, memory)
    start = _State(statement.args[0].symbols, statement.args[1].symbols)
    singles = sorted(search.successors(start), key=lambda state: (state.mismatch, abs(position - _age(state)[0])))
    states = sorted([*map(search.extended, singles[:4]), *singles[:2]], key=lambda state: state.mismatch)
    nearest = {key_of(state.facts[0].formula): state.facts[0] for state in sorted(singles, key=_age)}
    cited = [fact for fact in cited if fact.position != position and search.is_new(fact)]
    # A symbol may vanish from one side, but a large step seldom loses one.
    allowed = _CLOSE if statement.size <= _SMALL and statement.args[0].head is not Head.SYMBOL else 0
    close = _distinct(state.facts for rank, state in enumerate(states) if state.mismatch <= allowed * (rank == 0))
    likely = _distinct([tuple(cited), *close[:2], *((fact,) for fact in _constraints(search))])
    others = [*((fact,) for fact in cited[:3]), *(state.facts for state in states), tuple(nearest.values())[-_DEPTH:]]
    return likely, _distinct([*likely, *others])[len(likely) :]


def _distinct(sets: Iterable[Premises]) -> list[Premises]:
    return list({frozenset(facts): facts for facts in sets if facts}.values())


def _age(state: _State) -> tuple[int, int]:
    return state.facts[0].position, state.facts[0].link


def _constraints(search: _Search) -> list[Fact]:
    """The nearest equations that tie the step's own symbols together, as p + q = 1 does."""
    symbols = search.statement.symbols
    recent = (fact for fact in search.memory.recent(search.position) if search.is_new(fact))
    return [fact for fact in recent if fact.formula.symbols <= symbols and _is_implicit(fact.formula)][:2]


def _is_implicit(equation: Formula) -> bool:
    left, right = equation.args
    return bool(left.symbols & right.symbols) or (len(equation.symbols) > 1 and not is_name(left))
