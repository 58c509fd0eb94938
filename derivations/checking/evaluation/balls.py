"""Certified arithmetic: exact rationals for as long as they last, then Arb balls at the current precision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flint import acb, arb, ctx, fmpq

from derivations.checking import analysis
from derivations.checking.evaluation.arithmetic import Arithmetic, Curve, Integrand, Place, Value
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Budget, Divergent, Imprecise, Undefined, Unsettled
from derivations.formula.functions import Function

LARGEST_EXACT_BITS = 20_000
LARGEST_WHOLE_BITS = 256
NESTED_BITS = 30
DEEPEST_NESTING = 3
CALL_OVERHEAD = 12  # what the analysis routines spend on each value that they ask for, in nodes
_NARROW = arb(2) ** -20
_TOO_WIDE = "rounding error swamps the value"


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def ball(value: Value) -> Value:
    return arb(value) if type(value) is fmpq else value


def may_be_zero(value: Value) -> bool:
    """On balls `!=` means "certainly differs", so this is not the same as `== 0`."""
    differs = value != 0
    return not differs


def rounded_if_long(value: Value) -> Value:
    """A ball in place of a fraction that has grown too long to be worth keeping exact."""
    return arb(value) if type(value) is fmpq and value.height_bits() > LARGEST_EXACT_BITS else value


def infinite_sign(value: Value) -> int:
    """1 or -1 for an infinity, and otherwise 0."""
    if type(value) is not arb or value.is_finite() or not value.rad().is_finite():
        return 0
    return 1 if value > 0 else -1 if value < 0 else 0


class Balls(Arithmetic):
    """`bits` is the accuracy asked of integrals, series and limits; `estimated` records that one had no enclosure."""

    def __init__(self, is_complex: bool, budget: Budget, bits: int = 70) -> None:
        super().__init__(is_complex, budget)
        self.bits = bits
        self.estimated = False
        self.admits_infinity = True  # otherwise an integral or series that diverges to it has no value
        self._depth = 0
        self._is_wide = False

    def lift(self, value: Value) -> Value:
        return fmpq(value) if type(value) is int else value

    def constant(self, name: str) -> Value:
        return {"pi": arb.pi, "e": arb.const_e, "infinity": arb.pos_inf, "i": lambda: acb(0, 1)}[name]()

    def sign(self, value: Value) -> int:
        if type(value) is acb:
            value = self.real(value)
        if value > 0:
            return 1
        if value < 0:
            return -1
        if value == 0:
            return 0
        raise Imprecise(_TOO_WIDE)

    def is_zero(self, value: Value) -> bool:
        if value == 0:
            return True
        if value != 0:
            return False
        raise Imprecise(_TOO_WIDE)

    def whole(self, value: Value) -> int | None:
        if type(value) is fmpq:
            return int(value.p) if value.q == 1 else None
        if type(value) is acb:
            return self.whole(value.real) if value.imag == 0 else None
        if type(value) is not arb:
            raise Unsettled("a matrix stands where a number is needed")
        return int(value.unique_fmpz()) if value.is_integer() and abs(value) < 2**LARGEST_WHOLE_BITS else None

    def floor(self, value: Value) -> Value:
        value = self.real(value)
        if type(value) is fmpq:
            return fmpq(value.floor())
        rounded = value.floor()
        return rounded if (whole := self.whole(rounded)) is None else fmpq(whole)

    def divide(self, numerator: Value, denominator: Value) -> Value:
        if denominator != 0:
            return numerator / denominator
        raise Undefined("it divides by zero") if denominator == 0 else Imprecise(_TOO_WIDE)

    def power(self, base: Value, exponent: Value) -> Value:
        if (whole := self.whole(exponent)) is not None:
            return self._whole_power(base, whole)
        if base == 0:
            if self.sign(self.parts(exponent)[0]) > 0:
                return fmpq(0)
            raise Undefined("it divides by zero")
        if type(base) is acb or type(exponent) is acb or (self.is_complex and not base > 0):
            return _finite(acb(base) ** acb(exponent))
        if base < 0:
            if type(exponent) is fmpq or not exponent.contains_integer():
                raise Undefined("it takes a fractional power of a negative number")
            raise Imprecise(_TOO_WIDE)
        if type(base) is fmpq and type(exponent) is fmpq and (root := _exact_root(base, int(exponent.q))) is not None:
            return self._whole_power(root, int(exponent.p))
        return _finite(ball(base) ** ball(exponent))

    def _whole_power(self, base: Value, exponent: int) -> Value:
        if exponent == 2:
            return base * base
        if exponent < 0:
            return self.divide(fmpq(1), self._whole_power(base, -exponent))
        if type(base) is fmpq:
            if base.q == 1 and abs(base) <= 1:
                return base ** (exponent and 2 - exponent % 2)
            if base.height_bits() * exponent <= LARGEST_EXACT_BITS:
                return base**exponent
            base = arb(base)
        if exponent.bit_length() > ctx.prec:
            raise Unsettled("a power is too large to work out")
        result = base**exponent
        if result.is_finite():
            return result
        # Arb gives up on a power of a ball round zero, though the bound is plain.
        bound = base.abs_upper() ** exponent
        return _finite(arb(0, bound) if type(base) is arb else acb(arb(0, bound), arb(0, bound)))

    def sqrt(self, value: Value) -> Value:
        root = _exact_root(value, 2) if type(value) is fmpq and value >= 0 else None
        return self.call("sqrt", value) if root is None else root

    def analytic(self, row: Function, value: Value) -> Value:
        assert row.arb is not None
        is_exact = type(value) is fmpq
        if type(value) is acb and row.name == "erfinv":
            value = self.real(value)
        result = row.arb(arb(value) if is_exact else value)
        if result.is_finite():
            return fmpq(whole) if is_exact and (whole := self.whole(result)) is not None else result
        if type(value) is not acb and self.is_outside(row.domain, value):
            if self.is_complex and row.name != "erfinv" and (result := row.arb(acb(value))).is_finite():
                return result
            raise Undefined(f"the argument of {row.name} is outside its domain")
        if value == 0:
            raise Undefined(f"{row.name} has a pole there")
        raise Imprecise(_TOO_WIDE)

    def polygamma(self, order: Value, value: Value) -> Value:
        result = _finite(acb(value).polygamma(self.integer(order)))
        return result if type(value) is acb else result.real

    def parts(self, value: Value) -> tuple[Value, Value]:
        if type(value) is acb:
            return value.real, value.imag
        if type(value) not in (fmpq, arb):
            raise Unsettled("a matrix stands where a number is needed")
        return value, fmpq(0)

    def arg(self, value: Value) -> Value:
        if self.is_zero(value):
            raise Undefined("zero has no argument")
        return acb(value).arg()

    def integrate(self, integrand: Integrand, lower: Place, upper: Place) -> Value:
        return self._analyse(
            lambda bits: analysis.integrate(
                self._total(integrand.curve),
                self._place(lower),
                self._place(upper),
                holomorphic=integrand.holomorphic,
                switches=[self._total(switch) for switch in integrand.switches],
                bits=min(bits, NESTED_BITS) if integrand.is_nested else bits,
            )
        )

    def series(self, term: Curve, first: int | None, last: int | None, product: bool) -> Value:
        routine = analysis.infinite_product if product else analysis.sum_series
        total = self._total(term)
        return self._analyse(lambda bits: routine(lambda k: total(fmpq(k)), first, last, bits=bits))

    def limit(self, curve: Curve, place: Place, side: str, integers: bool) -> Value:
        total = self._total((lambda n: curve(fmpq(self.integer(n)))) if integers else curve)
        return self._analyse(
            lambda bits: analysis.limit(total, self._place(place), side, integers=integers, bits=bits), is_limit=True
        )

    def _place(self, place: Place) -> Place:
        return lambda: ball(self.real(place()))

    def _total(self, curve: Curve) -> Curve:
        """The curve as the analysis routines want it: always a ball, and NaN where there is no value."""

        def total(point: Value) -> Value:
            self.budget.spend(CALL_OVERHEAD * (1 + ctx.prec // 128))
            was_wide = self._is_wide
            self._is_wide = type(point) is arb and point.rad() > _NARROW * abs(point.mid())
            try:
                value = ball(curve(point))
            except LOCAL_FAILURES:
                return arb.nan()
            finally:
                self._is_wide = was_wide
            return value if type(value) in (arb, acb) else arb.nan()

        return total

    def _analyse(self, routine: Callable[[int], analysis.Outcome], is_limit: bool = False) -> Value:
        if self._is_wide:
            raise Imprecise(_TOO_WIDE)
        if self._depth >= DEEPEST_NESTING:
            raise Unsettled("integrals, series and limits are nested too deeply")
        self._depth += 1
        try:
            outcome = routine(self.bits if self._depth == 1 else min(self.bits, NESTED_BITS + 10))
        finally:
            self._depth -= 1
        self.estimated |= outcome.status is not analysis.Status.CERTIFIED
        if outcome.settled or (infinite_sign(outcome.value) and (is_limit or self.admits_infinity)):
            return outcome.value
        raise (Divergent if outcome.status is analysis.Status.DIVERGES else Unsettled)(outcome.reason)


def _finite(value: Value) -> Value:
    if not value.is_finite():
        raise Imprecise(_TOO_WIDE)
    return value


def _exact_root(value: Value, degree: int) -> Value | None:
    if degree > 64:
        return None
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return root if root**degree == value else None
