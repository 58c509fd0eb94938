"""The points of a claim's domain, in a fixed order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random

from flint import acb, arb, fmpq

from derivations.checking._latex import to_latex
from derivations.checking.evaluation import compiler_for
from derivations.checking.evaluation.algebra import rational
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import Balls, precision
from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.evaluation.compiler import Code, Scope
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Budget, Exhausted, NoValue, Unsettled
from derivations.checking.evaluation.roots import fraction_near
from derivations.checking.premises.dependence import bare_nodes
from derivations.checking.premises.model import Model
from derivations.checking.sampling.constraints import Constraints
from derivations.checking.sampling.instances import Instances
from derivations.checking.sampling.rounds import Kind, Round
from derivations.checking.structure import (
    EXPECTATIONS,
    ITERATED,
    TERMS,
    degree,
    is_equation,
    is_infinite,
    nodes,
    symbols_of,
    whole_number,
)
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, subtract, symbol

PRECISION = 256
_ATTEMPTS = 24
_ROUNDS_FOR_EACH_POINT = 4
_HOPELESS_ROUNDS = 40


@dataclass(frozen=True, eq=False)
class Point:
    """Every assumption that the model honours holds here."""

    round: Round
    scope: Scope

    def __getitem__(self, name: str) -> Value:
        return self.scope[name]


@dataclass(frozen=True)
class _Test:
    """A condition, checked as soon as its last variable is drawn. If it is linear in that, it also gives a bound."""

    holds: Code
    gap: Code | None  # positive where it holds
    is_implied: bool


class Sampler:
    """Raises `NoValue` if the claim's form rules out any point. `work` bounds all that is evaluated through it."""

    def __init__(self, claim: Claim, *, work: float = float("inf"), bits: int = 70) -> None:
        self.model = model = Model(claim)
        self.numbers = Balls(model.is_complex, Budget(work), bits)
        self.numbers.admits_infinity = not model.statement.symbols or any(map(is_infinite, model.statement.args))
        self.compiler = compiler_for(self.numbers, model.letters)
        self.doubts = list(model.doubts)
        self.failure: NoValue | None = None  # why the last round gave no point
        every = list(nodes(model.formulas))
        has_laws = bool(model.chance.laws) or any(node.head is Head.INVERSE for node in every)
        self.is_costly = has_laws or any(map(is_analytic_work, every))
        self._mentioned = sorted(_mentioned(every))
        self._sizes = symbols_of(model.dimensions)
        self._counts = symbols_of(bound for node in every if node.head in ITERATED for bound in node.args[2:])
        self._has_terms = any(node.head is Head.INDEXED for node in every)
        declared = {name.name for name, kind in model.numbers.items() if kind in "NZ" and name.head is Head.SYMBOL}
        self.integers = model.integers | declared
        self.variables = self._ordered_variables()
        self._instances = Instances(model, self.compiler)
        self._tests: dict[str | None, list[_Test]] = {}
        for condition in model.conditions + model.implied:
            self._add_test(condition, condition not in model.conditions)
        self._constraints = self._solver()
        self._uses_implied = True
        self._prepared: dict[Formula, Code] = {}

    def points(self, count: int) -> Iterator[Point]:
        """Up to `count` points. Where nothing varies there is only one."""
        count = count if self.variables or not self._instances.is_empty else 1
        found = 0
        for number in range(max(count * _ROUNDS_FOR_EACH_POINT, _HOPELESS_ROUNDS)):
            if found == count or (number == _HOPELESS_ROUNDS and not found):
                break
            if (point := self.point(Round(number, self.is_costly, self._mentioned))) is not None:
                found += 1
                yield point
        if not found and self._relax():
            yield from self.points(count)

    def _relax(self) -> bool:
        """Drop what the assumptions seem to contradict; then the equations, since what holds without them holds."""
        if self._uses_implied and self.model.implied:
            self._uses_implied = False
            self.doubts.append("a sum's range is reversed or an index lies outside it, and authors differ on those")
            return True
        if self._constraints:
            self.doubts.append(f"no point was found at which ${to_latex(self._constraints.equations[0])}$")
            self._constraints = None
            return True
        return False

    def point(self, this: Round, fixed: Mapping[str, Value] | None = None) -> Point | None:
        """The round's point, with the variables in `fixed` at those values, or None if it is outside the domain."""
        random, scope = Random(this.number), {}
        with precision(PRECISION):
            try:
                for position, name in enumerate(self.variables):
                    if fixed is not None and name in fixed:
                        scope[name] = fixed[name]
                        if not self._passes(name, scope):
                            return None
                    elif not self._draw(name, position, scope, this, random):
                        return None
                if not self._instances.is_empty:
                    self._instances.add(scope, this)
                if self._constraints and not self._constraints.solve(scope, Random(this.number)):
                    return None
                moved = self.variables if self._constraints else ()
                return Point(this, scope) if all(self._passes(name, scope) for name in (*moved, None)) else None
            except Exhausted:
                raise
            except NoValue as failure:
                self.failure = failure
                return None

    def completed(self, values: Mapping[str, Value], this: Round) -> Scope:
        """The given numbers with the round's instances, whether or not they lie in the domain."""
        scope = dict(values)
        self._instances.add(scope, this)
        return scope

    def value(self, formula: Formula, point: Point, bits: int = PRECISION) -> Value | None:
        """Of any formula in the claim's letters: a fraction, a ball or a matrix, or None where there is none."""
        with precision(bits):
            try:
                if formula not in self._prepared:
                    self._prepared[formula] = self.compiler(self.model.prepare(formula))
                return self._prepared[formula](point.scope)
            except NoValue:
                return None

    def _ordered_variables(self) -> list[str]:
        """Sizes first, then other integers, then what is most tightly bounded."""
        model = self.model
        bare = {node.name for formula in model.formulas for node in bare_nodes(formula) if node.head is Head.SYMBOL}
        bare |= symbols_of(i for node in nodes(model.formulas) if node.head is Head.INDEXED for i in node.args[1:])
        names = (bare & symbols_of(model.formulas) | self._sizes) - model.shapes.keys() - model.chance.random
        names -= {name for name in model.traits if name not in model.statement.symbols}
        lone = [condition.symbols for condition in model.conditions if len(condition.symbols) == 1]
        return sorted(
            names,
            key=lambda name: (
                name not in self._sizes | self._counts,
                name not in self.integers,
                -lone.count(frozenset({name})),
                name,
            ),
        )

    def _add_test(self, condition: Formula, is_implied: bool) -> None:
        try:
            holds = self.compiler(condition)
        except Unsettled:
            self.doubts.append(f"the assumption ${to_latex(condition)}$ could not be checked")
            return
        if is_equation(condition):
            side = self.compiler(condition.args[0])

            def holds(scope: Scope) -> bool:
                return side(scope) is not None

        is_scalar = condition.symbols <= set(self.variables) and not condition.has(
            Head.INDEXED, Head.APPLY, *EXPECTATIONS
        )
        last = max(condition.symbols, key=self.variables.index) if is_scalar and condition.symbols else None
        gap = None
        if last is not None and condition.head is Head.RELATION and condition.name[0] in "<>":
            difference = subtract(*(condition.args if condition.name[0] == ">" else condition.args[::-1]))
            gap = self.compiler(difference) if degree(difference, frozenset({last})) == 1 else None
        self._tests.setdefault(last, []).append(_Test(holds, gap, is_implied))

    def _solver(self) -> Constraints | None:
        model = self.model
        if not model.equations:
            return None
        unknowns = {name: name for name in self.variables if name not in self._sizes | self._counts}
        unknowns |= {name: name for name in sorted(model.letters.whole_arrays - model.chance.random)}
        unknowns |= {
            node.args[0].name: key for key, node in self._instances.sequences.items() if key not in model.recurrences
        }
        # What was built to meet a condition would no longer meet it once moved.
        built = set(model.traits) | symbols_of(fact for facts in model.term_conditions.values() for _, fact in facts)
        built |= symbols_of(value for _, value in (*model.chance.means.values(), *model.chance.variances.values()))
        built |= symbols_of(
            f for rule in model.recurrences.values() for f in (rule.equation, *rule.first_terms.values())
        )
        rechecked = {
            node.args[0].name for key, node in self._instances.sequences.items() if self._instances.is_simple(key)
        }
        try:
            return Constraints(
                model.equations, {n: k for n, k in unknowns.items() if n not in built - rechecked}, self.compiler
            )
        except Unsettled:
            self.doubts.append(f"the assumption ${to_latex(model.equations[0])}$ could not be checked")
            return None

    def _passes(self, name: str | None, scope: Scope) -> bool:
        if name is None:
            if self._constraints and not self._instances.still_hold(scope):
                return False
        elif name in self.integers:
            whole, least = self.numbers.whole(scope[name]), self._least(name)
            if whole is None or (least is not None and whole < least):
                return False
        elif self.model.numbers.get(symbol(name)) == "Q" and type(scope[name]) is not fmpq:
            return False
        try:
            return all(
                test.holds(scope) for test in self._tests.get(name, ()) if self._uses_implied or not test.is_implied
            )
        except LOCAL_FAILURES as failure:
            self.failure = failure
            return False

    def _least(self, name: str) -> int | None:
        """A letter that is only seen to be an integer is taken to be a natural number."""
        kind = self.model.numbers.get(symbol(name))
        if name in self._sizes:
            return 2
        return None if kind == "Z" or (kind != "N" and not self._uses_implied) else 0

    def _bounds(self, name: str, scope: Scope) -> tuple[Value | None, Value | None]:
        lower: list[Value] = []
        upper: list[Value] = []
        for test in self._tests.get(name, ()):
            if test.gap is not None and (self._uses_implied or not test.is_implied):
                try:
                    at_zero, at_one = (test.gap({**scope, name: fmpq(k)}) for k in (0, 1))
                    if type(at_one) in (fmpq, arb) and (slope := at_one - at_zero) != 0:
                        edge = -at_zero / slope
                        (lower if slope > 0 else upper).append(edge if type(edge) is fmpq else fraction_near(edge))
                except LOCAL_FAILURES:
                    continue
        return max(lower, default=None), min(upper, default=None)

    def _draw(self, name: str, position: int, scope: Scope, this: Round, random: Random) -> bool:
        lower, upper = self._bounds(name, scope)
        if lower is not None and upper is not None and lower > upper:
            return False
        for attempt in range(_ATTEMPTS):
            if name in self.integers:
                scope[name] = fmpq(self._integer(name, position, attempt, (lower, upper), this, random))
            elif self.model.numbers.get(symbol(name)) == "C":
                parts = (arb(this.real(random, position + k, attempt, None, None)).mid() for k in (0, 1))
                scope[name] = acb(*((part * 8).floor() / 8 for part in parts))
            elif this.kind is Kind.SPECIAL and position and attempt == 0 and random.random() < 0.3:
                scope[name] = random.choice((1, 1, -1)) * self.numbers.re(scope[self.variables[position - 1]])
            else:
                scope[name] = this.real(random, position, attempt, lower, upper)
            if self._passes(name, scope):
                return True
        return False

    def _integer(
        self, name: str, position: int, attempt: int, bounds: tuple[Value, Value], this: Round, random: Random
    ) -> int:
        lowest = [int(bounds[0].ceil())] if bounds[0] is not None else []
        lowest += [least] if (least := self._least(name)) is not None else []
        lower, upper = max(lowest, default=None), None if bounds[1] is None else int(bounds[1].floor())
        if name in self._sizes and attempt == 0 and upper is None:
            # Distinct sizes in both orders, and equal ones, so that only what fits by accident is passed over.
            assert lower is not None
            return lower + (len(self._sizes) - 1 - position, 1, position, 0, random.randrange(3))[this.number % 5] % 4
        if name in self._sizes or (self.model.chance.random and name in self._counts | {TERMS.name}):
            cap = 3
        elif self._has_terms or self.is_costly or self.model.letters.has_arrays:
            cap = 6
        else:
            cap = 60 if name in self._counts else 10**12
        return this.integer(random, position, attempt, lower, upper, cap)


def _mentioned(every: list[Formula]) -> set[Value]:
    """The numbers in the formula, and its small powers of numbers."""
    found = {rational(node.name) for node in every if node.head is Head.NUMBER and len(node.name) < 100}
    for node in every:
        if node.head is Head.POWER and not node.symbols:
            base, exponent = map(whole_number, node.args)
            if base and exponent and abs(exponent) * base.bit_length() < 2000:
                found.add(abs(fmpq(base) ** exponent))
    return found - {fmpq(0)}
