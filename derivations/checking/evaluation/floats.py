"""mpmath's arithmetic: a second opinion to many digits, without enclosures. Import it only when it is wanted."""

from itertools import pairwise

import mpmath
from flint import acb, arb, fmpq

from derivations.checking.evaluation.arithmetic import Arithmetic, Curve, Integrand, Place, Value
from derivations.checking.evaluation.failures import Budget, Undefined, Unsettled
from derivations.checking.evaluation.matrices import Matrix
from derivations.formula.functions import Function

_SCAN = 64


class Floats(Arithmetic):
    """It has a context of its own, so mpmath's global precision is left alone."""

    def __init__(self, is_complex: bool, budget: Budget, digits: int) -> None:
        super().__init__(is_complex, budget)
        self.context = mpmath.mp.clone()
        self.context.dps = digits

    def lift(self, value: Value) -> Value:
        if type(value) is fmpq:
            return self.context.mpf(int(value.p)) / int(value.q)
        if type(value) is arb:
            return self.context.ldexp(*map(int, value.mid().man_exp()))
        if type(value) is acb:
            return self.context.mpc(self.lift(value.real), self.lift(value.imag))
        if isinstance(value, Matrix):
            return value.map(self.lift)
        return self.context.mpf(value) if type(value) is int else value

    def constant(self, name: str) -> Value:
        return +getattr(self.context, {"infinity": "inf", "i": "j"}.get(name, name))

    def sign(self, value: Value) -> int:
        return int(self.context.sign(self.real(value)))

    def is_zero(self, value: Value) -> bool:
        return value == 0

    def whole(self, value: Value) -> int | None:
        return int(value.real) if self.context.isint(value) and abs(value) < 2**256 else None

    def floor(self, value: Value) -> Value:
        return self.context.floor(self.real(value))

    def divide(self, numerator: Value, denominator: Value) -> Value:
        if denominator == 0:
            raise Undefined("it divides by zero")
        return numerator / denominator

    def power(self, base: Value, exponent: Value) -> Value:
        if base == 0 and exponent.real < 0:
            raise Undefined("it divides by zero")
        return self._checked(base**exponent)

    def analytic(self, row: Function, value: Value) -> Value:
        try:
            return self._checked(getattr(self.context, row.mpmath)(value))
        except (ZeroDivisionError, ValueError) as error:
            raise Undefined(f"{row.name} has no value there") from error

    def _checked(self, value: Value) -> Value:
        return value if self.is_complex else self.real(value)

    def polygamma(self, order: Value, value: Value) -> Value:
        return self.context.psi(self.integer(order), value)

    def parts(self, value: Value) -> tuple[Value, Value]:
        return value.real, value.imag

    def arg(self, value: Value) -> Value:
        return self.context.arg(value)

    def integrate(self, integrand: Integrand, lower: Place, upper: Place) -> Value:
        start, end = lower(), upper()
        if start > end:
            return -self.integrate(integrand, upper, lower)
        kinks = {kink for switch in integrand.switches for kink in self._zeros(switch, start, end)}
        if start < 0 < end and self.context.isinf(end - start):
            kinks.add(self.context.zero)

        def total(point: Value) -> Value:
            try:
                return integrand.curve(point)
            except Undefined:
                # Abscissae crowd so close to an end that they round onto its singularity; their weight is nil.
                if any(self.context.almosteq(point, edge) for edge in (start, end, *kinks)):
                    return self.context.zero
                raise

        ends = [start, *sorted(kinks), end]
        if integrand.is_nested and self.context.isfinite(end - start):
            # Each abscissa is dear here, and Gauss's rule needs far fewer of them wherever it converges.
            value, error = self.context.quad(total, ends, method="gauss-legendre", maxdegree=5, error=True)
            if error <= 1000 * self.context.eps * abs(value):
                return value
        return self.context.quad(total, ends)

    def _zeros(self, switch: Curve, start: Value, end: Value) -> list[Value]:
        first, last = self.context.atan(start), self.context.atan(end)
        grid = [self.context.tan(first + (last - first) * (k + 0.382) / _SCAN) for k in range(_SCAN)]
        return [
            self.context.findroot(switch, (a, b), solver="anderson", verify=False)
            for a, b in pairwise(grid)
            if switch(a) * switch(b) < 0
        ]

    def series(self, term: Curve, first: int | None, last: int | None, product: bool) -> Value:
        bounds = [-self.context.inf if first is None else first, self.context.inf if last is None else last]
        return (self.context.nprod if product else self.context.nsum)(term, bounds)

    def limit(self, curve: Curve, place: Place, side: str, integers: bool) -> Value:
        raise Unsettled("mpmath's limits are too unreliable to quote")
