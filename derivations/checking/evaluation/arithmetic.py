"""What the walker needs of a number type, and the functions that can be built from that alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from math import gcd, prod
from typing import Any

from derivations.checking.evaluation.failures import Budget, Undefined, Unsettled
from derivations.formula.functions import FUNCTIONS, Domain, Function

type Value = Any  # a number of the arithmetic in use, or a matrix of them
type Curve = Callable[[Value], Value]
type Holomorphic = Callable[[Value, bool], Value]  # an integrand as Arb's rigorous quadrature wants it
type Place = Callable[[], Value]  # worked out afresh whenever the precision rises

LARGEST_EXACT_FACTORIAL = 2000


@dataclass(frozen=True)
class Integrand:
    curve: Curve
    switches: Sequence[Curve] = ()  # they change sign where it has a kink, a jump or a peak
    is_nested: bool = False  # it holds another integral
    holomorphic: Holomorphic | None = None


class Arithmetic(ABC):
    """Real unless `is_complex`: then roots, logarithms and the like take their principal values."""

    def __init__(self, is_complex: bool, budget: Budget) -> None:
        self.is_complex = is_complex
        self.budget = budget

    @abstractmethod
    def lift(self, value: Value) -> Value:
        """An integer, or a value held by a point, as a number of this type."""

    @abstractmethod
    def constant(self, name: str) -> Value: ...

    @abstractmethod
    def sign(self, value: Value) -> int:
        """Of a real number."""

    @abstractmethod
    def is_zero(self, value: Value) -> bool: ...

    @abstractmethod
    def whole(self, value: Value) -> int | None:
        """The value as an integer, or None if it is not known to be one."""

    @abstractmethod
    def floor(self, value: Value) -> Value: ...

    @abstractmethod
    def divide(self, numerator: Value, denominator: Value) -> Value: ...

    @abstractmethod
    def power(self, base: Value, exponent: Value) -> Value: ...

    @abstractmethod
    def analytic(self, row: Function, value: Value) -> Value: ...

    @abstractmethod
    def polygamma(self, order: Value, value: Value) -> Value: ...

    @abstractmethod
    def parts(self, value: Value) -> tuple[Value, Value]:
        """The real and the imaginary part."""

    @abstractmethod
    def arg(self, value: Value) -> Value: ...

    @abstractmethod
    def integrate(self, integrand: Integrand, lower: Place, upper: Place) -> Value: ...

    @abstractmethod
    def series(self, term: Curve, first: int | None, last: int | None, product: bool) -> Value:
        """An infinite sum or product. None stands for an infinite bound."""

    @abstractmethod
    def limit(self, curve: Curve, place: Place, side: str, integers: bool) -> Value: ...

    def function(self, name: str) -> Callable[..., Value]:
        if hasattr(self, name):
            return getattr(self, name)
        return partial(self.analytic, FUNCTIONS[name])

    def call(self, name: str, value: Value) -> Value:
        return self.analytic(FUNCTIONS[name], value)

    def integer(self, value: Value) -> int:
        if (whole := self.whole(value)) is None:
            if not self.is_zero(value - self.floor(value)):
                raise Undefined("an index, bound or count is not an integer")
            raise Unsettled("an index, bound or count is too large")
        return whole

    def is_outside(self, domain: Domain, value: Value) -> bool:
        above = 1 if domain.lower == -float("inf") else self.sign(value - int(domain.lower))
        below = 1 if domain.upper == float("inf") else self.sign(int(domain.upper) - value)
        inside = above >= (domain.ends[0] == "(") and below >= (domain.ends[1] == ")")
        return inside == domain.outside

    def abs(self, value: Value) -> Value:
        return abs(value)

    def ceiling(self, value: Value) -> Value:
        return -self.floor(-value)

    def max(self, *values: Value) -> Value:
        return reduce(lambda a, b: a if a >= b else b if b >= a else (a + b + abs(a - b)) / 2, map(self.real, values))

    def min(self, *values: Value) -> Value:
        return -self.max(*(-value for value in values))

    def mod(self, value: Value, modulus: Value) -> Value:
        return value - modulus * self.floor(self.divide(value, modulus))

    def gcd(self, first: Value, second: Value) -> Value:
        return self.lift(gcd(self.integer(first), self.integer(second)))

    def kronecker(self, first: Value, second: Value) -> Value:
        return self.lift(int(self.is_zero(first - second)))

    def log_base(self, value: Value, base: Value) -> Value:
        ratio = self.divide(self.call("log", value), self.call("log", base))
        # An exact power has an exact logarithm, on which a floor or a strict inequality may turn.
        if not self.is_complex and abs(ratio) < 10_000:
            nearest = self.lift(round(float(ratio)))
            if self.power(base, nearest) == value:
                return nearest
        return ratio

    def root(self, value: Value, degree: Value) -> Value:
        exponent = self.divide(self.lift(1), degree)
        if (self.whole(degree) or 0) % 2 and self.parts(value)[1] == 0 and self.parts(value)[0] < 0:
            return -self.power(-value, exponent)
        return self.power(value, exponent)

    def acot(self, value: Value) -> Value:
        if self.sign(self.parts(value)[0]) < 0:
            raise Unsettled("authors differ on the arccotangent of a negative number")
        return self.constant("pi") / 2 if self.is_zero(value) else self.call("acot", value)

    def gamma(self, value: Value) -> Value:
        whole = self.whole(value)
        if whole is not None and whole <= 0:
            raise Undefined("the gamma function has a pole there")
        if whole is not None and whole <= LARGEST_EXACT_FACTORIAL:
            return self.lift(prod(range(2, whole)))
        return self.call("gamma", value)

    def factorial(self, value: Value) -> Value:
        return self.gamma(value + 1)

    def double_factorial(self, value: Value) -> Value:
        whole = self.integer(value)
        if not -1 <= whole <= LARGEST_EXACT_FACTORIAL:
            raise Unsettled("the double factorial is out of range")
        return self.lift(prod(range(whole, 0, -2)))

    def binomial(self, upper: Value, lower: Value) -> Value:
        top, count = self.whole(upper), self.whole(lower)
        if count is not None and top is not None and top >= 0:
            count = min(count, top - count)
        if count is not None and count < 0:
            if top is not None and top < 0:
                raise Unsettled("authors differ on a binomial coefficient of two negative integers")
            return self.lift(0)
        if count is not None and count <= LARGEST_EXACT_FACTORIAL // 4:
            self.budget.spend(count)
            return prod(((upper - j) / (j + 1) for j in range(count)), start=self.lift(1))
        return self.divide(self.factorial(upper), self.factorial(lower) * self.factorial(upper - lower))

    def beta(self, first: Value, second: Value) -> Value:
        return self.divide(self.gamma(first) * self.gamma(second), self.gamma(first + second))

    def real(self, value: Value) -> Value:
        """The value itself, where only a real one makes sense."""
        real, imaginary = self.parts(value)
        if imaginary != 0:
            raise Undefined("a complex number stands where a real one is needed")
        return real

    def re(self, value: Value) -> Value:
        return self.parts(value)[0]

    def im(self, value: Value) -> Value:
        return self.parts(value)[1]

    def conjugate(self, value: Value) -> Value:
        return value.conjugate() if hasattr(value, "conjugate") else value

    def signum(self, value: Value) -> Value:
        return self.lift(self.sign(value))
