"""The search for a point at which a claim fails, and for the simplest such point."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from flint import fmpq

from derivations.checking.comparison import EXACT, Outcome, criterion, decide
from derivations.checking.descent import descents, is_ordinary, touches
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.failures import Exhausted, NoValue, Undefined, Unsettled
from derivations.checking.sampling.rounds import SIMPLEST
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.structure import whole_number
from derivations.checking.trial import Trial
from derivations.formula.tree import Formula, Head

_FINEST = 4096
_SIMPLIFYING_WORK = 30_000
_DEAR_FAILURE = 15_000
_LONG_SUMS_WORK = 120_000


__all__ = ["Search", "Trial"]


@dataclass
class Search:
    """Tries a sampler's points. `failures` keeps why some of them gave no answer."""

    sampler: Sampler
    is_thorough: bool = False
    failures: list[NoValue] = field(default_factory=list)
    valueless: list[Point] = field(default_factory=list)  # where a side certainly had no value
    tie: Trial | None = None  # where the sides of a strict relation could not be told apart

    def __post_init__(self) -> None:
        self.statement = self.sampler.model.statement
        self._test = criterion(self.sampler.compiler, self.statement)
        is_constant = not self.statement.symbols and not self.sampler.is_costly
        start = PRECISION * (8 if is_constant else 1) + 2 * _longest_constant(self.statement)
        self._precisions = (
            (start,) if self.sampler.is_costly else (start, 4 * start, 16 * start)[: 2 + self.is_thorough]
        )

    def trial(self, point: Point | None, precisions: tuple[int, ...] = ()) -> Trial | None:
        if point is None:
            return None
        numbers = self.sampler.numbers
        try:
            outcome = decide(self._test, point.scope, precisions or self._precisions)
            if not outcome.holds and numbers.estimated and not _is_clear(outcome):
                raise Unsettled("the sides differ by little more than the error of the numerical method")
        except Exhausted:
            raise
        except NoValue as failure:
            self.failures.append(failure)
            self.valueless += [point] if isinstance(failure, Undefined) else []
            return None
        method = "two numerical methods that agree" if numbers.estimated else "interval arithmetic"
        if self.sampler.model.compares_derivatives:
            method += ", on the derivatives of the two sides"
        return Trial(point, outcome, method, tuple(self.sampler.variables))

    def trials(self, count: int) -> Iterator[Trial]:
        """Up to `count` of them. A narrow domain gets more rounds, but what cannot be evaluated is soon given up."""
        found, patience = 0, (2 if self.sampler.is_costly else 6) * (1 + self.is_thorough)
        for point in self.sampler.points(max(4 * count, 40)):
            if (trial := self.trial(point)) is not None:
                if trial.outcome.is_tied and not self.tie and is_ordinary(trial):
                    self.tie = trial
                yield trial
                found += 1
            if found == count or (not found and self._is_hopeless(patience)):
                return

    def _is_hopeless(self, patience: int) -> bool:
        is_dear = not self.is_thorough and self.sampler.numbers.budget.spent > _DEAR_FAILURE
        return sum(isinstance(failure, Unsettled) for failure in self.failures) >= (1 if is_dear else patience)

    def simplest(self, trial: Trial) -> Trial:
        """A failing trial with each variable in turn made as simple as it can be."""
        candidates, budget = SIMPLEST[:4] if self.sampler.is_costly else SIMPLEST, self.sampler.numbers.budget
        budget.left = min(budget.left, _SIMPLIFYING_WORK * (10 if self.is_thorough else 1))
        try:
            for name in self.sampler.variables:
                for value in (*candidates, *_roundings(trial.sample[name])):
                    if value == trial.sample[name]:
                        break
                    simpler = self.moved(trial, {name: value})
                    if simpler is not None and not simpler.holds and simpler.sample[name] == value:
                        trial = simpler
                        break
        except Exhausted:
            pass
        return trial

    def narrow_failure(self, trials: list[Trial]) -> Trial | None:
        """Looks where sampling is blind: beyond the working precision, at long sums, and where a gap is least."""
        if self.sampler.is_costly or not trials:
            return None
        try:
            return next((trial for trial in self._closer_looks(trials) if trial and not trial.holds), None)
        except Exhausted:
            return None

    def _closer_looks(self, trials: list[Trial]) -> Iterator[Trial | None]:
        is_ordering, first = self.statement.name in ORDERINGS, trials[0]
        for trial in trials[:2]:
            if trial.outcome.digits < EXACT and self.statement.symbols:
                yield self.trial(trial.sample, (_FINEST,))
        if is_ordering:
            is_strict = self.statement.name in ("<", ">") and all(c.name != "!=" for c in self.sampler.model.conditions)
            for end in descents(trials, self._nearby, self.sampler.integers):
                yield end
                if is_strict and end and not self.tie and touches(end, self._nearby):
                    self.tie = end
        budget = self.sampler.numbers.budget
        budget.left = min(budget.left, _LONG_SUMS_WORK)
        for terms in (25, 100, 1000, 10_000) if is_ordering else (25,):
            for name in sorted(self.sampler.counts) if not self.sampler.model.chance.random else ():
                yield self.moved(first, {name: fmpq(terms)})

    def _nearby(self, trial: Trial, values: Mapping[str, Value]) -> Trial | None:
        """A descent leaves the number of terms alone, since each step would cost more than the last."""
        changes = {name: value for name, value in values.items() if name not in self.sampler.counts}
        return self.moved(trial, changes) if changes else None

    def moved(self, trial: Trial, values: Mapping[str, Value]) -> Trial | None:
        return self.trial(self.sampler.point(trial.sample.round, {**trial.point, **values}))


def _roundings(value: Value) -> list[Value]:
    if type(value) is not fmpq or value == 0:
        return []
    unit = fmpq(10) ** (len(str(abs(value.p))) - len(str(value.q)))
    return [unit * (1 if value > 0 else -1), *(fmpq((value * 10**k / unit).round()) * unit / 10**k for k in range(4))]


def _is_clear(outcome: Outcome) -> bool:
    """Whether a difference far exceeds an error that was only estimated."""
    with precision(_FINEST):
        sides = [ball(side) for side in (outcome.lhs, outcome.rhs)]
        if not all(hasattr(side, "rad") and side.is_finite() for side in sides):
            return True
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
