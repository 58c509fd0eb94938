"""Real roots of a continuous curve: exact where they are simple fractions, and otherwise enclosed by a sign change."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from random import Random

from flint import acb, arb, ctx, fmpq

from derivations.checking.evaluation.arithmetic import Curve, Value
from derivations.checking.evaluation.balls import may_be_zero
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Unsettled

_SIZES = [
    fmpq(1, 1000),
    fmpq(1, 10),
    *(fmpq(k, 4) for k in range(1, 13)),
    *map(fmpq, (4, 5, 6, 7, 8, 10, 15, 30, 100, 10**4)),
]
_GRID = [*(-size for size in reversed(_SIZES)), fmpq(0), *_SIZES]
_STEPS = 80


def fraction_near(value: Value, largest_denominator: int = 10**6) -> Value:
    if type(value) is not fmpq:
        if not abs(value) < 2**4000:
            raise Unsettled("a value is too large")
        value = fmpq(0) if abs(value) < arb(2) ** -4000 else value.mid().fmpq()
    near = Fraction(int(value.p), int(value.q)).limit_denominator(largest_denominator)
    return fmpq(near.numerator, near.denominator)


def _value(curve: Curve, point: Value) -> Value:
    try:
        value = curve(point)
    except LOCAL_FAILURES:
        return arb.nan()
    if type(value) is acb and value.imag == 0:
        return value.real
    return value if type(value) in (fmpq, arb) else arb.nan()


def roots(curve: Curve, random: Random | None = None) -> Iterator[Value]:
    """Those that a scan finds, each refined only when it is asked for. `random` shuffles them."""
    scan = [(point, _value(curve, point)) for point in _GRID]
    signed = [(point, value) for point, value in scan if value >= 0 or value <= 0 or not value.is_finite()]
    brackets = [(end, end) for end in scan if end[1] == 0]
    brackets += [(low, high) for low, high in pairwise(signed) if low[1] * high[1] < 0]
    if random:
        random.shuffle(brackets)
    for (low, at_low), (high, at_high) in brackets:
        if (root := low if at_low == 0 else _refined(curve, low, high, at_low, at_high)) is not None:
            yield root


def only_root(curve: Curve) -> Value:
    found = list(roots(curve))
    if len(found) != 1:
        raise Unsettled("the function is not seen to have an inverse there")
    return found[0]


def _refined(curve: Curve, low: Value, high: Value, at_low: Value, at_high: Value) -> Value | None:
    """The secant method within the bracket, then the narrowest interval on which the sign is seen to change."""
    is_rising, size = at_high > 0, abs(arb(at_low)) + abs(arb(at_high))
    left, right = arb(low).mid(), arb(high).mid()
    last, at_last, point, at_point = left, arb(at_low).mid(), right, arb(at_high).mid()
    for _ in range(_STEPS):
        guess = (point - at_point * (point - last) / (at_point - at_last)).mid()
        if abs(guess - point) < abs(point) * arb(2) ** (8 - ctx.prec):
            break
        guess = guess if left < guess < right else ((left + right) / 2).mid()
        value = arb(_value(curve, guess))
        if not value.is_finite():
            return None
        last, at_last, point, at_point = point, at_point, guess, value.mid()
        if may_be_zero(value):
            break
        left, right = (left, guess) if (value > 0) == is_rising else (guess, right)
    if _value(curve, simple := fraction_near(point, 10**4)) == 0:
        return simple
    for bits in (ctx.prec - 24, ctx.prec // 2, 56, 36):
        radius = ((abs(point) + arb(2) ** -20) * arb(2) ** -bits).mid()
        before, after = _value(curve, point - radius), _value(curve, point + radius)
        # Across a pole or a jump the sign changes too, but the values are not small.
        if before * after < 0 and abs(before) + abs(after) < size * arb(2) ** -20:
            return arb(point, 2 * radius)
    return None
