"""The points of a claim's domain, in a fixed order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random

from flint import fmpq

from derivations.checking.evaluation import compiler_for
from derivations.checking.evaluation.algebra import rational
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import Balls, precision
from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.conditions import condition
from derivations.checking.evaluation.failures import Budget, Exhausted, NoValue, Unsettled
from derivations.checking.premises.model import Model
from derivations.checking.sampling.constraints import Constraints
from derivations.checking.sampling.instances import Instances
from derivations.checking.sampling.rounds import Round
from derivations.checking.sampling.variables import Variables
from derivations.checking.structure import is_infinite, nodes, whole_number
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head

PRECISION = 256
_ROUNDS_FOR_EACH_POINT = 4
_HOPELESS_ROUNDS = 40
_HOPELESS_WORK = 200_000


@dataclass(frozen=True, eq=False)
class Point:
    """Every assumption that the model honours holds here."""

    round: Round
    scope: Scope

    def __getitem__(self, name: str) -> Value:
        return self.scope[name]


class Sampler:
    """Raises `NoValue` if the claim's form rules out any point. `work` bounds all that is evaluated through it."""

    def __init__(self, claim: Claim, *, work: float = float("inf"), bits: int = 70) -> None:
        self.model = model = Model(claim)
        self.numbers = Balls(model.is_complex, Budget(work), bits)
        self.numbers.admits_infinity = not model.statement.symbols or any(map(is_infinite, model.statement.args))
        self.compiler = compiler_for(self.numbers, model.letters)
        every = list(nodes(model.formulas))
        self.is_costly = bool(model.chance.laws) or any(n.head is Head.INVERSE or is_analytic_work(n) for n in every)
        self._mentioned = sorted(n for n in _mentioned(every) if not self.is_costly or 1 < 100 * n < 10_000)
        self._variables = Variables(model, self.compiler, self.is_costly)
        self.variables = self._variables.names
        self._instances = Instances(model, self.compiler)
        self._doubts: list[str] = []
        self._failure: NoValue | None = None
        self._constraints = self._solver() if model.equations else None
        self._prepared: dict[Formula, Code] = {}

    @property
    def doubts(self) -> list[str]:
        """The reasons why a point may lie outside the author's domain, so that a failure there refutes nothing."""
        return self.model.doubts + self._variables.doubts + self._doubts

    @property
    def ignores_assumptions(self) -> bool:
        """Whether some doubt is of an assumption that the points need not meet, and not merely of the reading."""
        return bool(self.model.ignored or self._variables.doubts or self._doubts)

    @property
    def failure(self) -> NoValue | None:
        """Why a round gave no point."""
        return self._failure or self._variables.failure

    @property
    def counts(self) -> frozenset[str]:
        """The variables that bound a sum or a product."""
        return self._variables.counts.intersection(self.variables) - self._variables.sizes

    @property
    def integers(self) -> frozenset[str]:
        return self._variables.integers

    def points(self, count: int) -> Iterator[Point]:
        """Up to `count` points. Where nothing varies there is only one."""
        count = count if self.variables or not self._instances.is_empty else 1
        found, budget = 0, self.numbers.budget
        patience = budget.spent + min(budget.left / 12, _HOPELESS_WORK)
        for number in range(max(count * _ROUNDS_FOR_EACH_POINT, _HOPELESS_ROUNDS)):
            if found == count or (not found and (number == _HOPELESS_ROUNDS or budget.spent > patience)):
                break
            this = Round(number, self.is_costly, self._mentioned)
            point = self.point(this) or (self.point(replace(this, is_small=True)) if self._constraints else None)
            if point is not None:
                found += 1
                yield point
        if not found and (self._variables.relax() or self._drop_equations()):
            yield from self.points(count)

    def _drop_equations(self) -> bool:
        """What holds without them holds with them."""
        if self._constraints is None:
            return False
        self._doubts.append(f"no point was found at which ${to_latex(self._constraints.equations[0])}$")
        self._constraints = None
        return True

    def point(self, this: Round, fixed: Mapping[str, Value] | None = None) -> Point | None:
        """The round's point, with the variables in `fixed` at those values, or None if it is outside the domain."""
        with precision(PRECISION):
            try:
                scope = self._numbers(this, fixed or {})
                return Point(this, scope) if scope is not None and self._complete(scope, this) else None
            except Exhausted:
                raise
            except NoValue as failure:
                self._failure = failure
                return None

    def _numbers(self, this: Round, fixed: Mapping[str, Value]) -> Scope | None:
        random = Random(this.number)
        scope: Scope = {}
        for position, name in enumerate(self.variables):
            if name in fixed:
                scope[name] = fixed[name]
                if not self._variables.passes(name, scope):
                    return None
            elif not self._variables.draw(position, scope, this, random):
                return None
        return scope

    def _complete(self, scope: Scope, this: Round) -> bool:
        self.add_instances(scope, this)
        if self._constraints:
            if not (self._constraints.solve(scope, Random(this.number)) and self._instances.still_hold(scope)):
                return False
            if not all(self._variables.passes(name, scope) for name in self.variables):
                return False
        return self._variables.passes(None, scope)

    def add_instances(self, scope: Scope, this: Round) -> None:
        if not self._instances.is_empty:
            self._instances.add(scope, this)

    def value(self, formula: Formula, point: Point, bits: int = PRECISION) -> Value | None:
        """Of any formula in the claim's letters: a fraction, a ball or a matrix, or None where there is none."""
        return self._run(Compiler.__call__, formula, point, bits)

    def meets(self, fact: Formula, point: Point) -> bool:
        """Whether a condition in the claim's letters is seen to hold there."""
        return bool(self._run(condition, fact, point, PRECISION))

    def _run(self, rule: Rule, formula: Formula, point: Point, bits: int) -> Value | None:
        with precision(bits):
            try:
                if formula not in self._prepared:
                    self._prepared[formula] = rule(self.compiler, self.model.prepare(formula))
                return self._prepared[formula](point.scope)
            except NoValue:
                return None

    def _solver(self) -> Constraints | None:
        variables = self._variables
        unknowns = {name: name for name in self.variables if name not in variables.sizes | variables.counts}
        try:
            return Constraints(self.model.equations, self._instances.movable(unknowns), self.compiler)
        except Unsettled:
            self._doubts.append(f"the assumption ${to_latex(self.model.equations[0])}$ could not be checked")
            return None


def _mentioned(every: list[Formula]) -> set[Value]:
    """The numbers in the formula, and its small powers of numbers."""
    found = {rational(node.name) for node in every if node.head is Head.NUMBER and len(node.name) < 100}
    for node in every:
        if node.head is Head.POWER and not node.symbols:
            base, exponent = map(whole_number, node.args)
            if base and exponent and abs(exponent) * base.bit_length() < 2000:
                found.add(abs(fmpq(base) ** exponent))
    return found - {fmpq(0)}
