"""Inverse trigonometric, Gamma, error and integer functions in normal form."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial, floor, prod

from flint import arb, fmpq

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.enclosure import enclose
from derivations.checking.proving.failures import require
from derivations.checking.proving.powers import HALF, absolute, beside, log, power, square_root
from derivations.checking.proving.ring import Atom, Bound, Value, fraction
from derivations.checking.proving.signs import NEGATIVE, POSITIVE, ZERO, side_of
from derivations.checking.proving.waves import cos_sin, half_turn
from derivations.formula import tree

_LARGEST_SHIFT, _LARGEST_FACTORIAL = 40, 2000


def _odd(algebra: Algebra, name: str, argument: Value, limit: Value, reached: bool = False) -> Value:
    """An odd increasing function, with values between −limit and limit."""
    if argument == 0:
        return argument
    if argument.numerator.leading_coefficient() < 0:
        return -_odd(algebra, name, -argument, limit, reached)
    ends = [Bound(limit * -side, side, not reached) for side in (1, -1)]
    return algebra.function(name, argument, bounds=lambda: [*beside(algebra, 0, argument), *ends])


def erf(algebra: Algebra, argument: Value) -> Value:
    return _odd(algebra, "erf", argument, algebra.number(1))


def atan(algebra: Algebra, slope: Value) -> Value:
    require(slope.is_real)
    if (angle := _angle_with_slope(algebra, slope)) is not None:
        return angle
    signs = algebra.signs(slope)
    for atom in algebra.live("atan") if signs in (POSITIVE, NEGATIVE) else ():
        for sign in (1, -1):
            if slope * atom.args[0] == sign:
                return algebra.pi * side_of(signs) / 2 - algebra.of(atom) * sign
    if known := algebra.find("atan", -slope):
        return -algebra.of(known)
    return _odd(algebra, "atan", slope, algebra.pi / 2)


def _angle_with_slope(algebra: Algebra, slope: Value) -> Value | None:
    for angle in _guesses(algebra, slope, arb.atan):
        cosine, sine = cos_sin(algebra, angle)
        if cosine * slope == sine and (turn := half_turn(algebra, angle + algebra.pi / 2)):
            return angle - algebra.pi * turn[0]
    return None


def _guesses(algebra: Algebra, value: Value, inverse: Callable[[arb], arb]) -> list[Value]:
    """Angles of which the value might be a trigonometric function."""
    if not value.symbols and (ball := enclose(value, 64)).is_finite():
        turns = float(inverse(ball) / arb.pi()) * 24
        if abs(turns) < 12 and abs(turns - round(turns)) < 1e-9:
            return [algebra.pi * Fraction(round(turns), 24)]
    basic = [atom.args[0] * k for atom in value.atoms if atom.kind in ("cos", "sin") for k in (1, -1, 2)]
    return basic + [algebra.pi / 2 - angle for angle in basic]


def asin(algebra: Algebra, sine: Value) -> Value:
    require(sine.is_real)
    if sine**2 == 1 and sine.whole:
        return algebra.pi * sine / 2
    for angle in _guesses(algebra, sine, arb.asin):
        if cos_sin(algebra, angle)[1] == sine and (turn := half_turn(algebra, angle + algebra.pi / 2)):
            return (angle - algebra.pi * turn[0]) * (-1 if turn[0] % 2 else 1)
    room = algebra.signs(1 - sine**2)
    if room == POSITIVE:
        slope = tree.divide(sine.formula, tree.call("sqrt", (1 - sine**2).formula))
        prose = "Since {} lies strictly between −1 and 1, {} is {}."
        algebra.steps.append((prose, (sine, tree.call("asin", sine.formula), tree.call("atan", slope))))
        return atan(algebra, algebra.value(slope))
    require(room != NEGATIVE and not (algebra.letters.complex and -1 in room))
    return _odd(algebra, "asin", sine, algebra.pi / 2, reached=True)


def acot(algebra: Algebra, value: Value) -> Value:
    require(algebra.positive(value))  # elsewhere there are two conventions
    return algebra.pi / 2 - atan(algebra, value)


def argument(algebra: Algebra, value: Value) -> Value:
    x, y = complex_parts(algebra, value)
    if algebra.positive(x):
        return atan(algebra, y / x)
    if y == 0 and algebra.positive(-x):
        return algebra.pi
    require(algebra.signs(y) in (POSITIVE, NEGATIVE))
    return algebra.pi * side_of(algebra.signs(y)) / 2 - atan(algebra, x / y)


def complex_parts(algebra: Algebra, value: Value) -> tuple[Value, Value]:
    first, second = algebra.parts(value)
    require(first.is_real and second.is_real)
    return first, second


def rising(start: Value, count: int) -> Value:
    """start (start + 1) … (start + count − 1), and what extends it to negative counts."""
    require(abs(count) <= 10 * _LARGEST_SHIFT)
    return 1 / rising(start + count, -count) if count < 0 else prod((start + k for k in range(count)), start=start**0)


def gamma(algebra: Algebra, value: Value) -> Value:
    require(not (value.is_integer and algebra.nonnegative(-value)))
    return 1 / reciprocal_gamma(algebra, value)


def reciprocal_gamma(algebra: Algebra, value: Value) -> Value:
    """1/Γ has no poles, so shifting it upwards and doubling it hold without exception."""
    if (whole := value.whole) is not None:
        require(whole <= _LARGEST_FACTORIAL)
        return algebra.number(Fraction(1, factorial(whole - 1)) if whole > 0 else 0)
    if (ratio := value.rational) is not None and floor(ratio):
        start = value - floor(ratio)
        return reciprocal_gamma(algebra, start) / rising(start, floor(ratio))
    if ratio == HALF:
        return 1 / square_root(algebra, algebra.pi)
    moving = [c for c, term in value.terms() if term != 1]
    if moving and all(c % 2 == 0 and abs(c) <= 4 for c in moving):
        halves = reciprocal_gamma(algebra, value / 2) * reciprocal_gamma(algebra, (value + 1) / 2)
        return halves * power(algebra, algebra.number(2), 1 - value) * square_root(algebra, algebra.pi)
    for atom in algebra.live("rgamma"):
        known = atom.args[0]
        if (shift := (known - value).whole) is not None and abs(shift) <= _LARGEST_SHIFT:
            if shift >= 0:
                return rising(value, shift) * algebra.of(atom)
            if known.below == 1:
                higher = _new_gamma(algebra, value)
                algebra.atoms[-1].rank = atom.rank
                algebra.relate(atom, 1, rising(known, -shift) * higher)
                return higher
            return algebra.of(atom) / rising(known, -shift)
        if (shift := (known + value).whole) is not None and _reflects(algebra, known):
            reflected = cos_sin(algebra, algebra.pi * known)[1] / algebra.pi / algebra.of(atom)
            return reflected / rising(1 - known, shift - 1)
    return _new_gamma(algebra, value)


def _reflects(algebra: Algebra, value: Value) -> bool:
    """Reflection divides by factors that vanish at integers, which continuity repairs only if the value can move."""
    return not any(atom.integer for atom in value.atoms) or (value + HALF).is_integer


def _new_gamma(algebra: Algebra, value: Value) -> Value:
    atom = Atom("rgamma", (value,), tree.divide(tree.number(1), tree.call("gamma", value.formula)), value.is_real)
    atom.bounds = lambda: beside(algebra, 0, value) if algebra.nonnegative(value) else []
    return algebra.adjoin(atom)


def binomial(algebra: Algebra, top: Value, bottom: Value) -> Value:
    if (count := bottom.whole) is not None:
        return rising(top - count + 1, count) / factorial(count) if count >= 0 else _unless_negative(algebra, top)
    if not algebra.positive(top + 1) and (top.whole is not None or any(atom.integer for atom in top.atoms)):
        return algebra.function("binomial", top, bottom)
    below = reciprocal_gamma(algebra, bottom + 1) * reciprocal_gamma(algebra, top - bottom + 1)
    return below * gamma(algebra, top + 1)


def _unless_negative(algebra: Algebra, top: Value) -> Value:
    require(algebra.nonnegative(top))
    return algebra.number(0)


def beta(algebra: Algebra, first: Value, second: Value) -> Value:
    return gamma(algebra, first) * gamma(algebra, second) * reciprocal_gamma(algebra, first + second)


def double_factorial(algebra: Algebra, value: Value) -> Value:
    half = (value + 1) / 2
    require(half.is_integer or (value / 2).is_integer)
    if half.is_integer:
        return power(algebra, algebra.number(2), half) * gamma(algebra, half + HALF) / square_root(algebra, algebra.pi)
    return power(algebra, algebra.number(2), value / 2) * gamma(algebra, value / 2 + 1)


def polygamma(algebra: Algebra, order: Value, value: Value) -> Value:
    m = order.whole
    require(m is not None and 0 <= m <= 20)
    assert m is not None
    scale = (-1) ** m * factorial(m)
    shift = sum(floor(c) for c, term in value.terms() if term == 1) - (value.whole is not None)
    require(abs(shift) <= 10 * _LARGEST_SHIFT)
    if shift and (value.rational is not None or algebra.nonzero(rising(value - max(shift, 0), abs(shift)))):
        steps = algebra.total((value - max(shift, 0) + k) ** (-m - 1) for k in range(abs(shift)))
        return polygamma(algebra, order, value - shift) + steps * scale * (1 if shift > 0 else -1)
    if value == HALF:
        at_one = polygamma(algebra, order, value * 2)
        return at_one * (2 ** (m + 1) - 1) if m else at_one - 2 * log(algebra, algebra.number(2))
    if not m and (ratio := value.rational) is not None and ratio.denominator in (3, 4, 6):
        return _gauss_digamma(algebra, ratio)
    for atom in algebra.live("digamma") if not m else ():
        if atom.args[0] == -value and algebra.nonzero(value):  # reflection
            cosine, sine = cos_sin(algebra, algebra.pi * value)
            return algebra.of(atom) - 1 / value - algebra.pi * cosine / sine
    if not m:
        return algebra.function("digamma", value)
    return zeta(algebra, order + 1) * -scale if value == 1 else algebra.function("polygamma", order, value)


def _gauss_digamma(algebra: Algebra, ratio: Fraction) -> Value:
    cosine, sine = cos_sin(algebra, algebra.pi * ratio)
    q = ratio.denominator
    waves = algebra.total(
        cos_sin(algebra, algebra.pi * (2 * k * ratio))[0] * log(algebra, cos_sin(algebra, algebra.pi * k / q)[1])
        for k in range(1, (q + 1) // 2)
    )
    at_one = algebra.function("digamma", algebra.number(1))
    return at_one - log(algebra, algebra.number(2 * q)) - algebra.pi * cosine / sine / 2 + 2 * waves


def zeta(algebra: Algebra, value: Value) -> Value:
    n = value.whole
    require(n != 1)
    if n is None or abs(n) > 100 or (n > 0 and n % 2):
        return algebra.function("zeta", value)
    if n > 0:
        return (2 * algebra.pi) ** n * abs(fraction(fmpq.bernoulli(n))) / (2 * factorial(n))
    return algebra.number(-fraction(fmpq.bernoulli(1 - n)) / (1 - n) if n else -HALF)


def sign(algebra: Algebra, value: Value) -> Value:
    require(value.is_real)
    signs = algebra.signs(value)
    if len(signs) == 1:
        return algebra.number(min(signs))
    if 0 not in signs:
        return value / absolute(algebra, value)
    algebra.forks.append(value)
    return _odd(algebra, "sign", value, algebra.number(1), reached=True)


def floor_of(algebra: Algebra, value: Value) -> Value:
    require(value.is_real)
    if (ratio := value.rational) is not None:
        return algebra.number(floor(ratio))
    whole = algebra.total(term * floor(c) for c, term in value.terms() if term.is_integer)
    if whole != 0:
        return whole + floor_of(algebra, value - whole)
    if not value.symbols and (known := enclose(value, 1024).floor().unique_fmpz()) is not None:
        return algebra.number(int(known))
    for k in (0, -1, 1):
        if algebra.nonnegative(value - k) and algebra.positive(k + 1 - value):
            return algebra.number(k)
    return algebra.function("floor", value, integer=True, bounds=lambda: [Bound(value - 1, 1), Bound(value, -1, False)])


def maximum(algebra: Algebra, first: Value, *others: Value) -> Value:
    for other in others:
        require(first.is_real and other.is_real)
        first = (first + other + absolute(algebra, first - other)) / 2
    return first


def kronecker(algebra: Algebra, first: Value, second: Value) -> Value:
    gap = first - second
    signs = algebra.signs(gap)
    if signs == ZERO or 0 not in signs:
        return algebra.number(int(signs == ZERO))
    gap = gap if gap.numerator.leading_coefficient() > 0 else -gap
    algebra.forks.append(gap)
    ends = [Bound(algebra.number(0), 1, False), Bound(algebra.number(1), -1, False)]
    formula = tree.call("kronecker", first.formula, second.formula)
    delta = algebra.unknown("kronecker", (gap,), formula, integer=True, bounds=lambda: ends)
    if delta.atom and not delta.atom.rule:
        algebra.relate(delta.atom, 2, delta)
    return delta
