"""The search for a point at which a claim fails, and for the simplest such point."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from flint import arb, fmpq

from derivations.checking.comparison import EXACT, Outcome, criterion, decide
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, infinite_sign, precision
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.failures import Exhausted, NoValue, Unsettled
from derivations.checking.evaluation.roots import fraction_near
from derivations.checking.sampling.description import DIGITS, describe, show
from derivations.checking.sampling.rounds import SIMPLEST
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.structure import whole_number
from derivations.formula.tree import Formula, Head
from derivations.verdict import Counterexample

_DESCENT_STEPS = 120


@dataclass(frozen=True, eq=False)
class Trial:
    """The statement at one point of its domain."""

    sample: Point
    outcome: Outcome
    method: str
    variables: tuple[str, ...]

    @property
    def holds(self) -> bool:
        return self.outcome.holds

    @property
    def lhs(self) -> Value:
        return ball(self.outcome.lhs)

    @property
    def rhs(self) -> Value:
        return ball(self.outcome.rhs)

    @property
    def point(self) -> dict[str, Value]:
        """The scalar variables' values: flint's fractions, unless they are complex or solve an equation."""
        return {name: self.sample[name] for name in self.variables}

    @property
    def signs(self) -> dict[str, int]:
        real = {name: value for name, value in self.point.items() if type(value) in (fmpq, arb)}
        return {name: (value > 0) - (value < 0) for name, value in real.items()}

    @cached_property
    def counterexample(self) -> Counterexample | None:
        if self.holds:
            return None
        left, right = self.outcome.lhs, self.outcome.rhs
        with precision(4096):
            for digits in (DIGITS, 15, 25, 40, 60, 100, 300, EXACT):
                sides = show(left, digits), "outside the set" if right is None else show(right, digits)
                if sides[0] != sides[1] or left == right:
                    break
            return Counterexample(describe(self.sample.scope), *sides, self.method)


@dataclass
class Search:
    """Tries a sampler's points. `failures` keeps why some of them gave no answer."""

    sampler: Sampler
    is_thorough: bool = False
    failures: list[NoValue] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.statement = self.sampler.model.statement
        self._test = criterion(self.sampler.compiler, self.statement)
        is_constant = not self.statement.symbols and not self.sampler.is_costly
        start = PRECISION * (8 if is_constant else 1) + 2 * _longest_constant(self.statement)
        self._precisions = (
            (start,) if self.sampler.is_costly else (start, 4 * start, 16 * start)[: 2 + self.is_thorough]
        )

    def trial(self, point: Point | None) -> Trial | None:
        if point is None:
            return None
        numbers = self.sampler.numbers
        try:
            outcome = decide(self._test, point.scope, self._precisions)
            if not outcome.holds and numbers.estimated and not _is_clear(outcome):
                raise Unsettled("the sides differ by little more than the error of the numerical method")
        except Exhausted:
            raise
        except NoValue as failure:
            self.failures.append(failure)
            return None
        method = "two numerical methods that agree" if numbers.estimated else "interval arithmetic"
        if self.sampler.model.compares_derivatives:
            method += ", on the derivatives of the two sides"
        return Trial(point, outcome, method, tuple(self.sampler.variables))

    def trials(self, count: int) -> Iterator[Trial]:
        """Up to `count` of them. A narrow domain gets more rounds, but what cannot be evaluated is soon given up."""
        found, patience = 0, 3 if self.sampler.is_costly else 12
        for point in self.sampler.points(max(4 * count, 40)):
            if (trial := self.trial(point)) is not None:
                yield trial
                found += 1
            if found == count or (not found and sum(isinstance(f, Unsettled) for f in self.failures) >= patience):
                return

    def simplest(self, trial: Trial) -> Trial:
        """A failing trial with each variable in turn made as simple as it can be."""
        candidates = SIMPLEST[:4] if self.sampler.is_costly else SIMPLEST
        try:
            for name in self.sampler.variables:
                for value in (*candidates, *_roundings(trial.sample[name])):
                    if value == trial.sample[name]:
                        break
                    simpler = self.trial(self.sampler.point(trial.sample.round, trial.point | {name: value}))
                    if simpler is not None and not simpler.holds and simpler.sample[name] == value:
                        trial = simpler
                        break
        except Exhausted:
            pass
        return trial

    def narrow_failure(self, trials: list[Trial]) -> Trial | None:
        """For an inequality: descend from the points where it is tightest, to where it fails or cannot be settled."""
        real = [name for name in self.sampler.variables if name not in self.sampler.integers]
        if self.statement.name not in ORDERINGS or self.sampler.is_costly or not real:
            return None
        usable = [trial for trial in trials if all(type(v) is fmpq and abs(v) < 10**4 for v in trial.point.values())]
        usable = [trial for trial in usable if 1e-20 < _gap(trial) < float("inf")]
        starts = sorted(usable, key=_gap)[:3] + usable[:3]
        for start in starts:
            end = self._descend(start, real)
            for denominator in (1, 12, 1000):
                rounded = {name: fraction_near(value, denominator) for name, value in end.point.items()}
                for trial in (end, self.trial(self.sampler.point(end.sample.round, rounded))):
                    if trial is not None and not trial.holds:
                        return trial
        return None

    def _descend(self, best: Trial, names: list[str]) -> Trial:
        steps = {name: fmpq(1, 4) for name in names}
        for k in range(_DESCENT_STEPS):
            name = names[k % len(names)]
            moved = self.trial(
                self.sampler.point(best.sample.round, best.point | {name: best.sample[name] + steps[name]})
            )
            if moved is not None and not moved.holds:
                return moved
            if moved is not None and _gap(moved) < _gap(best) and all(type(v) is fmpq for v in moved.point.values()):
                best, steps[name] = moved, steps[name] * 2
            else:
                steps[name] /= -2
        return best


def _gap(trial: Trial) -> float:
    if infinite_sign(trial.lhs) or infinite_sign(trial.rhs):
        return float("inf")
    with precision(PRECISION):
        return float(abs(trial.lhs - trial.rhs) / (abs(trial.lhs) + abs(trial.rhs) + arb(2) ** -10))


def _roundings(value: Value) -> list[Value]:
    if type(value) is not fmpq or value == 0:
        return []
    unit = fmpq(10) ** (len(str(abs(value.p))) - len(str(value.q)))
    return [unit * (1 if value > 0 else -1), *(fmpq((value * 10**k / unit).round()) * unit / 10**k for k in range(4))]


def _is_clear(outcome: Outcome) -> bool:
    """Whether a difference far exceeds an error that was only estimated."""
    sides = [ball(side) for side in (outcome.lhs, outcome.rhs)]
    if not all(hasattr(side, "rad") and side.is_finite() for side in sides):
        return True
    with precision(PRECISION):
        return bool(abs(sides[0] - sides[1]) > 100 * (sides[0].rad() + sides[1].rad()))


def _longest_constant(statement: Formula) -> int:
    """In bits. A perturbation as small as 10^-200 shows only at a precision that can hold it."""
    longest = 0
    for node in statement.walk():
        if node.head is Head.NUMBER:
            longest = max(longest, 4 * len(node.name))
        elif node.head is Head.POWER and not node.symbols and (exponent := whole_number(node.args[1])):
            longest = max(longest, abs(exponent) * (whole_number(node.args[0]) or 3).bit_length())
    return min(longest, 4096) if longest > 32 else 0
