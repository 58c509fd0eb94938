"""The limit of a sequence from its first terms, and the sum of oscillating masses under ever wider smooth cut-offs."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from flint import arb, ctx

from derivations.checking.analysis.outcome import (
    LEAST_BITS,
    Ball,
    Outcome,
    estimated,
    gap,
    size,
    tiny,
    unsettled,
)

type Stage = tuple[float, Sequence[tuple[int | arb, Ball]]]  # a reach, and the masses, by position, that it takes in
_SLOW = "it converges too slowly, if at all"
FLOAT_BITS = 48  # up to this accuracy, floats serve for the cut-off


def polynomial_limit(steps: Sequence[arb], values: Sequence[Ball]) -> Ball:
    """Neville's value at 0 of the polynomial through the points."""
    row = list(values)
    for order in range(1, len(row)):
        row = [
            (steps[i] * row[i + 1] - steps[i + order] * row[i]) / (steps[i] - steps[i + order])
            for i in range(len(row) - 1)
        ]
    return row[0]


def _epsilon(values: Sequence[Ball]) -> Ball:
    """Wynn's limit, exact for sums of geometric sequences with polynomial factors."""
    before: list[Ball] = [arb(0)] * len(values)
    column, best = list(values), values[-1]
    for order in range(1, len(values)):
        steps = [(b - a).mid() for a, b in pairwise(column)]
        if any(step.is_zero() for step in steps):
            break
        before, column = column, [(c + 1 / step).mid() for c, step in zip(before[1:], steps, strict=False)]
        if order % 2 == 0:
            best = column[-1]
    return best


def geometric_limit(values: Sequence[Ball]) -> tuple[Ball, arb] | None:
    """The limit and its error, if the steps shrink. Without that test a divergent sequence would get a limit too."""
    steps = [gap(a, b) for a, b in pairwise(values)]
    start = max((k + 1 for k, (earlier, later) in enumerate(pairwise(steps)) if not later < 0.95 * earlier), default=0)
    values = values[start:]
    if len(values) < 5:
        return None
    noise = 64 * max(value.rad() for value in values)
    found = []
    with ctx.workprec(2 * ctx.prec):
        for length in range(3, len(values) - 1, 2):
            last, *others = (_epsilon(values[: len(values) - back][-length:]) for back in range(3))
            found.append((last, size(16 * max(gap(last, other) for other in others) + noise)))
    value, error = min(found, key=lambda pair: pair[1])
    return (value, error) if gap(value, values[-1]) < gap(value, values[-2]) else None


def _cut_off(position: int | arb, reach: float, bits: int) -> arb | float:
    if bits <= FLOAT_BITS:
        return math.erfc((2 * float(position) / reach - 1) * math.sqrt(0.72 * (bits + 4))) / 2
    return ((2 * arb(position) / reach - 1) * (0.72 * arb(bits + 4)).sqrt()).erfc() / 2


def _bias(values: Sequence[Ball]) -> Ball:
    return sum(values, arb(0)) / sum(map(size, values), arb(0))


def windowed_total(stages: Iterable[Stage], distant: Sequence[Ball], bits: int) -> Outcome:
    """The sum of masses at positions from 0 on. Each stage adds those up to its reach, and reaches grow geometrically.

    A smooth cut-off removes every oscillation, whatever its frequency, faster than any power of the reach. What does
    not oscillate leaves powers of the reach, which are extrapolated away. The caller must know that the masses die
    away, since this would also give 1 - 1 + 1 - ... the sum 1/2. An oscillation too slow to show within reach is
    betrayed by the `distant` samples, whose signs are then more mixed.
    """
    masses: list[tuple[int | arb, Ball]] = []
    totals: list[Ball] = []
    best = unsettled(_SLOW)
    magnitude = arb(0)
    for reach, more in stages:
        masses += more
        magnitude = size(magnitude + sum(size(mass) for _, mass in more))
        totals.append(sum((mass * _cut_off(position, reach, bits) for position, mass in masses), arb(0)))
        if len(totals) < 3:
            continue
        tolerance = magnitude * tiny(bits)
        earlier, later = gap(totals[-3], totals[-2]), gap(totals[-2], totals[-1])
        if earlier <= 16 * (tolerance + totals[-1].rad()) and later <= 4 * (tolerance + totals[-1].rad()):
            return estimated(totals[-1], 4 * (later + tolerance), magnitude)
        found = geometric_limit(totals)
        if not found and later < earlier / 4:
            found = totals[-1], 4 * earlier
        elif found and gap(_bias([mass for _, mass in more]), _bias(distant)) > 0.45:
            found = None
        # A later stage may come upon something new, so only an estimate that it bears out is kept.
        if best.settled and gap(best.value, found[0] if found else totals[-1]) > 2 * best.value.rad():
            best = unsettled(_SLOW)
        if found and (not best.settled or found[1] < best.value.rad()):
            best = estimated(found[0], found[1] + tolerance, magnitude)
        if best.has_bits(bits * 3 // 4):
            break
    return best if best.has_bits(LEAST_BITS) else unsettled(_SLOW)
