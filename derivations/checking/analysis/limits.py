"""Limits, from values so near the point that high precision does the work of extrapolation."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, takewhile

from flint import acb, arb, ctx

from derivations.checking.analysis.extrapolation import geometric_limit, polynomial_limit
from derivations.checking.analysis.outcome import (
    BITS,
    LEAST_BITS,
    Ball,
    Function,
    Outcome,
    Place,
    Status,
    diverges,
    estimated,
    gap,
    size,
    tiny,
    unsettled,
)
from derivations.checking.analysis.probing import Probe, beside, common_sign, far_point, locate, working_precision

_UNDEFINED = "the expression has no value near the point"
_SLOW = "the limit is approached too slowly, if at all"
_INFINITE = "the expression grows without bound"


def limit(function: Function, point: Place, side: str = "", *, integers: bool = False, bits: int = BITS) -> Outcome:
    """The limit from above ("+"), from below ("-"), or from every side on which the function is defined."""
    with ctx.workprec(working_precision(bits)):
        centre = locate(point)
        if centre.is_nan():
            return unsettled("the point of the limit has no value")
        if not centre.is_finite():
            direction = 1 if centre > 0 else -1
            return _Approach(lambda t: function(t if direction > 0 else t.neg(exact=True)), integers, bits).limit()
        shifted = beside(function, point, bits)
        above, below = (
            _Approach(lambda t, sign=sign: shifted((sign / t).mid()), False, bits)  # type: ignore[misc]
            for sign in (1, -1)
        )
        if side:
            return (above if side == "+" else below).limit()
        return _both_sides(above.limit(), below.limit())


def _both_sides(above: Outcome, below: Outcome) -> Outcome:
    for one, other in ((above, below), (below, above)):
        if one.reason == _UNDEFINED:
            return other
    for one in (above, below):
        if one.status is Status.UNSETTLED or (one.status is Status.DIVERGES and one.value.is_nan()):
            return one
    if above.settled and below.settled and acb(above.value).overlaps(acb(below.value)):
        return above if above.value.rad() >= below.value.rad() else below
    return above if above.value == below.value else diverges("the limits from the two sides differ")


class _Approach:
    """A function of t as t grows. At depth L, t is about 2^L."""

    def __init__(self, function: Function, integers: bool, bits: int) -> None:
        self._probe = Probe(function, bits + 8)
        self._integers, self._bits = integers, bits

    def limit(self) -> Outcome:
        for depths in ((48, 96, 192), (12, 24, 48)):
            # Deepest first, since a value that is out of reach costs nothing, and one just within it a great deal.
            values = list(takewhile(lambda value: value.is_finite(), map(self._at, reversed(depths))))[::-1]
            if len(values) == len(depths):
                return self._quick(values, depths[-1]) or self._slow(depths[-1])
        return self._from_small_arguments()

    def _at(self, depth: int, variant: int = 0) -> Ball:
        """Variants run through the residues of whole numbers, or else avoid every round number."""
        argument = arb((1 << depth) + variant) if self._integers else far_point(depth, variant)
        return self._probe(argument, working_precision(min(depth, 2000) + self._bits))

    def _quick(self, values: Sequence[Ball], depth: int) -> Outcome | None:
        """The limit, if the steps shrink like a power of t, and other points as deep and far deeper bear it out."""
        near, middle, far = values
        noise = 4 * max(value.rad() for value in values[1:])
        step = gap(middle, far)
        if not step <= gap(near, middle) * tiny(depth // 12) + noise:
            return None
        magnitude = max(map(size, values))
        outcome = estimated(far, (2 * step + noise).max(size(far) * tiny(self._bits + 8)), magnitude)
        witnesses = [self._at(depth, variant) for variant in (1, 2, 3, 5, 10, 21)]
        with ctx.workprec(2048):
            witnesses.append(self._probe.function(tiny(-1000) if self._integers else far_point(1000)))
        if all(acb(outcome.value).overlaps(acb(witness)) for witness in witnesses):
            return outcome if outcome.has_bits(min(LEAST_BITS, depth // 6)) or size(far) < tiny(200) else None
        return None

    def _slow(self, depth: int) -> Outcome:
        cluster = [self._at(depth, variant) for variant in range(32)]
        if not all(value.is_finite() for value in cluster):
            return unsettled(_SLOW)
        if not _monotone(cluster):
            return self._oscillating(cluster, depth)
        # Arb's exponents are unbounded, so unless terms cancel, even 1/log t can be made negligible.
        tower = [self._probe(tiny(-(1 << k)) * factor) for k, factor in ((24, 1), (48, 1.375), (96, 1.75))]
        if all((value.is_finite() and value.rel_accuracy_bits() > 40) or size(value) < tiny(200) for value in tower):
            if gap(tower[1], tower[2]) <= gap(tower[0], tower[1]) * tiny(8) + 4 * tower[2].rad():
                error = 2 * gap(tower[1], tower[2]) + size(tower[2]) * tiny(self._bits)
                return estimated(tower[2], error, size(cluster[0]))
            return _unbounded(tower, 1) or unsettled(_SLOW)
        values = [value for k in range(4, 12) if (value := self._at(1 << k)).is_finite()]
        if len(values) < 3 or gap(cluster[0], cluster[-1]) > 4 * max(gap(a, b) for a, b in pairwise(values)):
            return unsettled(_SLOW)  # it varies between powers of two in a way that they do not show
        return _unbounded(values[-3:], 2) or self._in_powers(self._at, (48, 60), 24, 8) or self._extrapolated(values)

    def _oscillating(self, cluster: Sequence[Ball], depth: int) -> Outcome:
        if self._integers:  # whole numbers far beyond 2^240 may not be known as such
            cluster, depth = [self._at(48, variant) for variant in range(32)], 48
        deeper = [self._at(5 * depth, variant) for variant in range(32)]
        if not all(
            (value.is_finite() and value.rel_accuracy_bits() > 20) or size(value) < tiny(60) for value in deeper
        ):
            return unsettled(_SLOW)
        sizes = [size(value) for value in deeper]
        if (sign := common_sign([*cluster, *deeper])) and min(sizes) > 2 * max(map(size, cluster)):
            return diverges(_INFINITE, sign) if max(sizes) < 16 * min(sizes) else unsettled(_SLOW)
        near, far = (max(gap(a, b) for a in values for b in values) for values in (cluster, deeper))
        if far > max(sizes) * tiny(20) and far >= near * (1 - tiny(40 if self._integers and _few(deeper) else 5)):
            return diverges("the expression oscillates without settling")
        return unsettled(_SLOW)

    def _from_small_arguments(self) -> Outcome:
        """For a function that is too costly or too large far out, such as a sum of t terms."""
        if not any(self._probe(arb(t)).is_finite() for t in (17, 100)):
            return unsettled(_UNDEFINED)

        @cache
        def at(t: int) -> Ball:
            return self._probe(arb(t))

        with ctx.workprec(2 * ctx.prec):
            if outcome := self._in_powers(at, (16, 21), 8, self._bits // 8 + 4):
                return outcome
            values: list[Ball] = []
            while len(values) < 9 and at(8 << len(values)).is_finite():
                values.append(at(8 << len(values)))
                if len(values) > 4 and gap(*values[-2:]) <= size(values[-1]) * tiny(self._bits):
                    break
            # Powers of two alone would not show a difference between odd and even.
            if len(values) < 5 or not gap(at(129), at(128)) <= gap(at(64), at(128)) / 8 + 2 * at(128).rad():
                return self._alternating([at(t) for t in range(64, 96)])
            return self._extrapolated(values)

    def _alternating(self, values: list[Ball]) -> Outcome:
        """Averaging neighbours again and again removes an alternation, which must itself be dying away."""
        swing, earlier = gap(*values[-2:]), gap(self._probe(arb(12)), self._probe(arb(13)))
        while len(values) > 8:
            values = [(a + b) / 2 for a, b in pairwise(values)]
        magnitude = size(values[0]).max(swing)
        outcome = estimated(values[-1], 4096 * gap(values[0], values[-1]) + magnitude * tiny(self._bits), magnitude)
        return outcome if swing < earlier / 4 and outcome.has_bits(self._bits // 2) else unsettled(_SLOW)

    def _in_powers(self, at: Callable[[int], Ball], starts: tuple[int, int], step: int, count: int) -> Outcome | None:
        """The limit of a power series in 1/k, extrapolated from two sets of points that have none in common."""
        routes = [range(start, start + step * count, step) for start in starts]
        first, second = (polynomial_limit([1 / arb(k) for k in route], list(map(at, route))) for route in routes)
        magnitude = size(at(starts[0]))
        outcome = estimated(second, 64 * gap(first, second) + magnitude * tiny(self._bits), magnitude)
        return outcome if second.is_finite() and outcome.has_bits(max(self._bits // 2, LEAST_BITS + 4)) else None

    def _extrapolated(self, values: Sequence[Ball]) -> Outcome:
        if len(values) < 5:
            return unsettled(_SLOW)
        magnitude = max(map(size, values))
        step = gap(values[-2], values[-1])
        if step <= gap(values[-3], values[-2]) * tiny(8) + 4 * values[-1].rad():
            found: tuple[Ball, arb] | None = values[-1], 2 * step
        else:
            found = geometric_limit(values)
        outcome = found and estimated(found[0], found[1] + magnitude * tiny(self._bits), magnitude)
        return outcome if outcome and outcome.has_bits(LEAST_BITS) else unsettled(_SLOW)


def _monotone(values: Sequence[Ball]) -> bool:
    steps = [b - a for a, b in pairwise(values)]
    return not any(
        any(step > 0 for step in part) and any(step < 0 for step in part)
        for part in ([step.real for step in steps], [step.imag for step in steps])
    )


def _few(values: Sequence[Ball]) -> bool:
    """Whether the values repeat, so that their spread is known exactly and any shrinking is real."""
    return any(gap(values[0], value) <= size(values[0]) * tiny(40) for value in values[1:])


def _unbounded(values: Sequence[Ball], growth: int) -> Outcome | None:
    """Infinite, if the second of two steps away from zero is `growth` times the first or more."""
    if len(values) < 3 or not (sign := common_sign(values)):
        return None
    near, middle, far = (value.real * sign for value in values)
    if growth > 1 and far * near < 0.98 * middle * middle:
        return None  # a power of the logarithm, beneath a slight decay that has yet to win
    return (
        diverges(_INFINITE, sign)
        if middle > near and far - middle > (middle - near) * growth * (1 - tiny(24))
        else None
    )
