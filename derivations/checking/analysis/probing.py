"""Sampling a function at whatever precision it takes, and reading its growth from a few distant samples."""

from collections.abc import Callable, Sequence

from flint import acb, arb, ctx

from derivations.checking.analysis.outcome import Ball, Place, size, tiny

MOST_PRECISION = 4096


def working_precision(bits: int) -> int:
    """Few distinct precisions are used, since callers and rules cache their constants by precision."""
    return max(64, 1 << (bits + 30).bit_length())


def locate(place: Place) -> arb:
    return place() if callable(place) else arb(place)


def exponent(value: Ball) -> int:
    """The binary logarithm of the modulus, rounded up; 0 for zero."""
    mantissa, shift = size(value).man_exp()
    return int(mantissa.bit_length() + shift)


def far_point(depth: int, variant: int = 0) -> arb:
    """An exact number of about 2^depth. Its fractional part keeps it off the zeros of sin(pi x) and the like."""
    with ctx.workprec(depth + 128):
        return (tiny(-depth) * (1 + 0.0283 * variant) + arb(variant + 0.3).sqrt()).mid()


def sign_of(value: Ball) -> int:
    """1 or -1 if the value is certainly real and of that sign, else 0."""
    if isinstance(value, acb):
        return sign_of(value.real) if value.imag.is_zero() else 0
    return int(value > 0) - int(value < 0)


def common_sign(values: Sequence[Ball]) -> int:
    signs = set(map(sign_of, values))
    return signs.pop() if len(signs) == 1 else 0


class Probe[Argument]:
    """A function that is tried again at higher precision where cancellation spoils its value."""

    def __init__(self, function: Callable[[Argument], Ball], bits: int) -> None:
        self.function = function
        self.bits = bits
        self.calls = 0
        self._futile = 0  # an inner integral is no sharper at higher precision, so stop asking

    def __call__(self, argument: Argument, precision: int = 0, enough: arb | None = None) -> Ball:
        """The value, to `bits` bits or to within `enough`, if any precision up to the limit gives that."""
        self.calls += 1
        precision = max(precision, ctx.prec)
        value = self.function(argument) if precision == ctx.prec else self._at(argument, precision)
        while value.rel_accuracy_bits() < self.bits and precision < MOST_PRECISION:
            if value.is_finite() and (self._futile > 2 or (enough is not None and value.rad() <= enough)):
                break
            precision = min(4 * precision, MOST_PRECISION)
            previous, value = value, self._at(argument, precision)
            if previous.is_finite() and not value.rad() < previous.rad() * tiny(8):
                self._futile += 1
                return previous
            if previous.is_finite() and enough is None:
                enough = previous.rad() * tiny(self.bits)  # in case the value is zero
        return value

    def _at(self, argument: Argument, precision: int) -> Ball:
        with ctx.workprec(precision):
            return self.function(argument)


def beside(function: Callable[[arb], Ball], place: Place, bits: int) -> Callable[[arb], Ball]:
    """The function of an exact offset from `place`, with precision enough to tell the two apart."""
    centre = locate(place)
    scale = None if centre.is_zero() else exponent(centre)

    def shifted(offset: arb) -> Ball:
        needed = 0 if scale is None else working_precision(bits + scale - exponent(offset))
        if needed > MOST_PRECISION:
            return arb.nan()
        with ctx.workprec(max(needed, ctx.prec)):
            return function(locate(place) + offset)

    return shifted


def infinite_mass(mass: Callable[[int], Sequence[Ball]]) -> int:
    """The sign of the infinity that an integral or series certainly tends to, else 0.

    `mass(L)` gives a few values of x f(x) near x = 2^L, or the like towards a finite end. The total is infinite if
    they grow, or fall no faster than 1/L.
    """
    for depth in (128, 32, 16):
        clusters = [mass(depth << k) for k in range(3)]
        values = [value for cluster in clusters for value in cluster]
        if all(value.is_finite() and value.rel_accuracy_bits() > 40 for value in values):
            break
    else:
        return 0
    sign = common_sign(values)
    if not sign or not all(map(_steady, clusters)):
        return 0
    near, middle, far = (abs(cluster[0]) for cluster in clusters)
    slack = 1 + tiny(36)
    if far * slack >= middle and middle * slack >= near:
        # A power of L, beneath a slight decay that has yet to show, bends the other way.
        return sign if far * near * slack >= middle * middle else 0
    return sign if near > middle > far and 1 / far - 1 / middle <= 2 * (1 / middle - 1 / near) * slack else 0


def _steady(cluster: Sequence[Ball]) -> bool:
    """Whether the values are of one size, or else rise steeply in order; if not, they may well dip to zero."""
    sizes = [size(value) for value in cluster]
    return bool(max(sizes) < 8 * min(sizes)) or sizes == sorted(sizes)
