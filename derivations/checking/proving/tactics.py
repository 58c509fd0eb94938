"""The order in which tactics are tried, and the ways of splitting a goal into easier ones."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from derivations.checking.proving import arrays, identities, inequalities
from derivations.checking.proving.algebra import Algebra, Step
from derivations.checking.proving.calculus import range_of
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.signs import EmptyDomain
from derivations.checking.structure import ZERO
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

type Tactic = Callable[[Goal, Algebra], bool]

_CHEAP: dict[str, tuple[Tactic, ...]] = {
    "=": (identities.normal_form,),
    "!=": (inequalities.unequal,),
    "<": (inequalities.evident_sign,),
}
_WITHOUT_A_VALUE = {"=": (identities.infinite_limit, arrays.matrix_normal_form, identities.repeated_derivative)}
_THOROUGH: dict[str, tuple[Tactic, ...]] = {
    "=": (identities.transcendental_identity, identities.induction),
    "!=": (),
    "<": (
        inequalities.by_clearing_roots,
        inequalities.term_by_term,
        inequalities.cauchy_schwarz,
        inequalities.induction,
        inequalities.by_calculus,
    ),
}
_FORKS, _GOALS, _FEW_VALUES = 4, 60, 12


@dataclass
class Argument:
    methods: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


class Search:
    """One attempt at a claim, with a bound on the number of goals."""

    def __init__(self) -> None:
        self._goals = 0

    def settle(self, goal: Goal, forks: int = _FORKS) -> Argument:
        """Raises OutOfReach on failure, and its subclass EmptyDomain if there is nothing to prove."""
        self._goals += 1
        require(self._goals <= _GOALS)
        statement = goal.statement
        if statement.head is Head.AND and statement.args:
            return _joined(self.settle(replace(goal, statement=part), forks) for part in statement.args)
        if statement.head is Head.OR:
            for part in statement.args:
                with suppress(OutOfReach):
                    return self.settle(replace(goal, statement=part), forks)
        require(statement.head is Head.RELATION and statement.name != "approx")
        algebra, kind = goal.algebra(), statement.name if statement.name in _CHEAP else "<"
        has_value = False
        with suppress(OutOfReach):
            algebra.settled(goal.gap)
            has_value = True
        if argument := _first_of(_CHEAP[kind] if has_value else _WITHOUT_A_VALUE.get(kind, ()), goal, algebra):
            return argument
        with suppress(OutOfReach):
            if goal.letters.has_bare_array(statement) or statement.has(Head.MATRIX, Head.TUPLE) or _has_entries(goal):
                parts = _joined(self.settle(part, forks) for part in arrays.entries(goal))
                return Argument(
                    ["comparing entries", *parts.methods],
                    [("The sides are compared entry by entry.", ()), *parts.steps],
                )
        require(goal.thorough)
        is_rough = any(atom.kind in ("abs", "sign") for atom in algebra.atoms)  # then cases come before calculus
        for attempt in (self._by_cases, self._by_tactics)[:: 1 if is_rough else -1]:
            with suppress(OutOfReach):
                return attempt(goal, algebra, forks) if has_value else self._by_cases(goal, algebra, forks)
            require(has_value)
        raise OutOfReach

    def _by_tactics(self, goal: Goal, algebra: Algebra, _: int) -> Argument:
        kind = goal.statement.name if goal.statement.name in _THOROUGH else "<"
        if argument := _first_of(_THOROUGH[kind], goal, algebra):
            return argument
        raise OutOfReach

    def _by_cases(self, goal: Goal, algebra: Algebra, forks: int) -> Argument:
        require(forks)
        (goal, cases), parts = _cases(goal, algebra), []
        for case in cases:
            with suppress(EmptyDomain):
                part = self.settle(goal.given(case), forks - 1)
                parts.append(Argument(part.methods, [("Suppose that {}.", (case,)), *part.steps]))
        if not parts:
            raise EmptyDomain
        whole = _joined(parts)
        return Argument([*whole.methods, "cases"], whole.steps)


def _has_entries(goal: Goal) -> bool:
    return any(node.head is Head.INDEXED and node.args[0].head is Head.CONSTANT for node in goal.statement.walk())


def _first_of(tactics: Iterable[Tactic], goal: Goal, algebra: Algebra) -> Argument | None:
    methods, steps = algebra.methods, algebra.steps
    for tactic in tactics:
        algebra.methods, algebra.steps = list(methods), list(steps)
        with suppress(OutOfReach):
            if tactic(goal, algebra):
                return Argument(algebra.methods, algebra.steps)
    algebra.methods, algebra.steps = methods, steps
    return None


def _joined(arguments: Iterable[Argument]) -> Argument:
    whole = Argument()
    for argument in arguments:
        whole.methods += argument.methods
        whole.steps += argument.steps
    return whole


def _cases(goal: Goal, algebra: Algebra) -> tuple[Goal, list[Formula]]:
    """Conditions of which one must hold: a stated choice, an integer's few values, or a sign that was wanted."""
    for fact in goal.facts:
        if fact.head is Head.OR:
            return replace(goal, facts=tuple(other for other in goal.facts if other != fact)), list(fact.args)
    for variable in map(tree.symbol, sorted(goal.statement.symbols & goal.letters.integers - goal.letters.random)):
        if (atom := algebra.symbol(variable).atom) and atom.formula == variable:
            span = range_of(algebra, variable)[0]
            lower, upper = (None if end is None else end.whole for end in (span.lower, span.upper))
            if lower is not None and upper is not None and upper - lower < _FEW_VALUES:
                return goal, [tree.relation(variable, "=", tree.number(k)) for k in range(lower, upper + 1)]
    known = goal.letters.free - goal.letters.random
    for fork in algebra.forks:
        for factor, _ in fork.current().factors()[1] if fork != 0 else ():
            if factor.symbols and factor.symbols <= known and factor.is_real and len(algebra.signs(factor)) > 1:
                cases = [tree.relation(factor.formula, name, ZERO) for name in (">", "<", "=")]
                if not any(case in goal.supposed for case in cases) and _is_always_defined(factor.formula, goal):
                    return goal, cases
    raise OutOfReach


def _is_always_defined(formula: Formula, goal: Goal) -> bool:
    """Otherwise the three signs would not cover the domain. A fork may come from a branch that is not taken."""
    partial = ("log", "sqrt", "root", "asin", "gamma", "digamma", "zeta")
    moving = [node for node in formula.walk() if node.symbols]
    is_total = not any(node.name in partial or (node.head is Head.DIVIDE and node.args[1].symbols) for node in moving)
    return is_total or not goal.statement.has(Head.CASES, Head.INTEGRAL, Head.LIMIT, Head.SUM)
