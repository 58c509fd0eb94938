"""The statement at one point of its domain."""

from dataclasses import dataclass
from functools import cached_property

from flint import arb, fmpq

from derivations.checking.comparison import Outcome, shared_digits
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.sampling.description import DIGITS, describe, show
from derivations.checking.sampling.sampler import Point
from derivations.verdict import Counterexample


@dataclass(frozen=True, eq=False)
class Trial:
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
            digits = max(DIGITS, shared_digits(left, right) + 3)
            sides = show(left, digits), "outside the set" if right is None else show(right, digits)
            return Counterexample(describe(self.sample.scope), *sides, self.method)
