"""Definite integrals: the range is put in order, and cut into finite parts and tails."""

from collections.abc import Sequence

from flint import arb, ctx

from derivations.checking.analysis.outcome import (
    BITS,
    Ball,
    Function,
    Outcome,
    Place,
    Status,
    better,
    total,
    unsettled,
)
from derivations.checking.analysis.probing import (
    Probe,
    beside,
    locate,
    working_precision,
)
from derivations.checking.analysis.quadrature import NO_VALUE, Holomorphic, Integrand, integrate_finite
from derivations.checking.analysis.tails import Tail, oscillates_far_out

_VAST = 2**24


def integrate(
    function: Function,
    lower: Place,
    upper: Place,
    *,
    holomorphic: Holomorphic | None = None,
    switches: Sequence[Function] = (),
    breaks: Sequence[Place] = (),
    bits: int = BITS,
) -> Outcome:
    """The integral, which is improper at every singular point: a principal value does not count.

    `holomorphic` is the integrand as `acb.integral` wants it, and must honour its flag. The sign changes of `switches`,
    and the `breaks`, are where the integrand has kinks, jumps or peaks.
    """
    with ctx.workprec(working_precision(bits)):
        integrand = Integrand(function, bits, holomorphic, switches)
        low, high = locate(lower), locate(upper)
        if low == high:
            return Outcome(Status.CERTIFIED, arb(0))
        if low < high:
            return _ascending(integrand, lower, upper, breaks)
        if low > high:
            return _ascending(integrand, upper, lower, breaks).negated()
        sliver = (high - low) * function(low.union(high))
        if sliver.is_finite():
            return Outcome(Status.CERTIFIED, sliver)
        return unsettled("the limits of integration cannot be told apart")


def _mirror(place: Place) -> Place:
    return lambda: -locate(place)


def _ascending(integrand: Integrand, lower: Place, upper: Place, breaks: Sequence[Place]) -> Outcome:
    low, high = locate(lower), locate(upper)
    if low.is_finite() and high.is_finite():
        return _bounded(integrand, lower, upper, breaks)
    if low.is_finite():
        return Tail(integrand, lower, breaks).integral()
    join = upper if high.is_finite() else arb(0)
    below = Tail(integrand.reflected(), _mirror(join), list(map(_mirror, breaks))).integral()
    if high.is_finite() or below.status is Status.UNSETTLED:
        return below
    return total([below, Tail(integrand, join, breaks).integral()])


def _bounded(integrand: Integrand, lower: Place, upper: Place, breaks: Sequence[Place]) -> Outcome:
    """An end at which the integrand oscillates without end, like sin(1/x), is turned into a tail."""
    if outcome := _across_scales(integrand, lower, upper, breaks):
        return outcome
    outcome = integrate_finite(integrand, lower, upper, breaks)
    if outcome.status is Status.DIVERGES or outcome.has_bits(integrand.bits // 2) or outcome.reason == NO_VALUE:
        return outcome
    width = locate(upper) - locate(lower)
    for end, direction in ((lower, 1), (upper, -1)):
        shifted = beside(integrand.function, end, integrand.bits)

        def inverted(t: arb, shifted: Function = shifted, direction: int = direction) -> Ball:
            return shifted(direction / t) / (t * t)

        if oscillates_far_out(Probe(inverted, integrand.bits)):
            return better(outcome, Tail(Integrand(inverted, integrand.bits), 1 / width, ()).integral())
    return outcome


def _across_scales(integrand: Integrand, lower: Place, upper: Place, breaks: Sequence[Place]) -> Outcome | None:
    """A range that spans many orders of magnitude, as on the way to a limit, is short in the logarithm of x."""
    low, high = locate(lower), locate(upper)
    if high < 0 and low < _VAST * high:
        return _bounded(integrand.reflected(), _mirror(upper), _mirror(lower), list(map(_mirror, breaks)))
    if not low > 0:
        join = arb(1) if high > _VAST else arb(-1) if low < -_VAST else None
        if join is None:
            return None
        return total(_bounded(integrand, a, b, breaks) for a, b in ((lower, join), (join, upper)))
    if not high > _VAST * low:
        return None

    def stretched(function: Function) -> Function:
        return lambda u: function(x := u.exp()) * x

    def logarithm(place: Place) -> Place:
        return lambda: locate(place).log()

    inside = [logarithm(place) for place in breaks if locate(place) > 0]
    short = Integrand(stretched(integrand.function), integrand.bits, None, list(map(stretched, integrand.switches)))
    return integrate_finite(short, logarithm(lower), logarithm(upper), inside)
