"""An integral out to infinity, by the three kinds of tail: negligible, smooth and oscillating."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from flint import arb, ctx

from derivations.checking.analysis import features
from derivations.checking.analysis.extrapolation import FLOAT_BITS, Stage, windowed_total
from derivations.checking.analysis.outcome import (
    Abandoned,
    Ball,
    Outcome,
    Place,
    Status,
    better,
    diverges,
    estimated,
    size,
    tiny,
    total,
    unsettled,
)
from derivations.checking.analysis.probing import (
    Probe,
    far_point,
    infinite_mass,
    locate,
    working_precision,
)
from derivations.checking.analysis.quadrature import NO_VALUE, Integrand, Panels, integrate_finite

# Distances from the start of a tail. The odd factor keeps them off the zeros of sin(pi x).
_LADDER = [arb(1.0731) * 2**k for k in (*range(9), 10, 12, 16, 20, 28, 40, 64, 100)]
_VARIANTS = (0, 5, 13, 21, 31)
_WINDOW_CALLS = 12_000


def oscillates_far_out(probe: Probe[arb]) -> bool:
    """Whether the function fails to look like a straight line on a short stretch, far out."""
    values = [probe(_LADDER[-3] * (1 + k * arb(0.7391) * tiny(16))) for k in range(5)]
    bends = [size(a - 2 * b + c) for a, b, c in zip(values, values[1:], values[2:], strict=False)]
    return bool(max(bends) > max(map(size, values)) * tiny(16))


class Tail:
    """The integral from `start` to infinity. Positions are distances from the start."""

    def __init__(self, integrand: Integrand, start: Place, breaks: Sequence[Place]) -> None:
        self._integrand, self._start, self._bits = integrand, start, integrand.bits
        self._origin = locate(start)
        self._breaks = [place for place in breaks if locate(place) > self._origin]
        self._probe = Probe(self._shifted, 8)
        self._samples: list[tuple[arb, arb]] = []
        self._magnitude = arb(0)
        for distance in _LADDER:
            height = size(self._probe(distance, enough=self._magnitude * tiny(self._bits + 8) / distance))
            if height.is_finite():
                self._samples.append((distance, height))
                self._magnitude = self._magnitude.max(size(distance * height))

    def _shifted(self, distance: arb) -> Ball:
        return self._integrand.function(locate(self._start) + distance)

    def integral(self) -> Outcome:
        if len(self._samples) < 6:
            return unsettled(NO_VALUE)
        cut = self._cut()
        if cut is None and (sign := infinite_mass(self._mass)):
            return total([diverges("the integral diverges", sign), self._head(_LADDER[4])])
        oscillates = cut is None and oscillates_far_out(Probe(self._shifted, self._bits))
        clear = self._clear_of_features(oscillates)
        outcome = unsettled("the integral converges too slowly, if at all")
        if cut is not None:
            outcome = self._head(cut.max(clear))
            if outcome.settled:
                outcome = estimated(outcome.value, outcome.magnitude * tiny(self._bits), outcome.magnitude)
        elif not oscillates:
            outcome = self._smooth(clear)
        if outcome.status is Status.DIVERGES or outcome.has_bits(self._bits // 2) or outcome.reason == NO_VALUE:
            return outcome
        return better(self._oscillating(clear), outcome)

    def _head(self, reach: arb) -> Outcome:
        return integrate_finite(self._integrand, self._start, (self._origin + reach).mid(), self._breaks)

    def _mass(self, depth: int) -> list[Ball]:
        probe = Probe(self._shifted, 48)
        return [distance * probe(distance) for distance in (far_point(depth, variant) for variant in _VARIANTS)]

    def _cut(self) -> arb | None:
        """The distance beyond which the integrand is negligible and falling, if it falls faster than a power."""
        masses = [size(distance * height) for distance, height in self._samples]
        negligible = self._magnitude * tiny(self._bits + 6)
        if masses[-1] > negligible * tiny(600) and self._samples[-1][0] > _LADDER[-3]:
            return None
        last = 0
        for k, (distance, _) in enumerate(self._samples[1:], 1):
            rises = masses[k] > 2 * masses[k - 1] and distance * self._probe(distance).abs_lower() > 2 * masses[k - 1]
            if rises or masses[k] > negligible:
                last = k
        if last + 1 == len(masses):
            return None
        near, far = self._samples[last][0], self._samples[last + 1][0]
        for _ in range(2 if far <= 2 * near else 4):
            middle = (near * far).sqrt().mid()
            faint = all(
                size(d * self._probe(d, enough=negligible / d)) <= negligible for d in (middle, middle * 1.0625)
            )
            near, far = (near, middle) if faint and masses[last] > negligible else (middle, far)
        return far

    def _clear_of_features(self, oscillates: bool) -> arb:
        """A distance beyond every break, last sign change of a switch and distant peak. Peaks join the breaks."""
        clear = max((2 * size(locate(place) - self._origin) for place in self._breaks), default=arb(0))
        for switch in self._integrand.switches:
            places = [(self._origin + distance).mid() for distance in _LADDER[:-1]]
            zeros = list(islice((z for cell in pairwise(places) for z in features.zeros(switch, *cell, most=5)), 5))
            if 0 < len(zeros) < 5:  # with more it is periodic, and has no last one
                self._breaks += zeros
                clear = clear.max(2 * size(locate(zeros[-1]) - self._origin))
        shells = list(pairwise(_LADDER[0] * 2**k for k in range(max(self._bits // 3, 18))))
        samples = self._samples
        if oscillates:  # a sample may lie in a trough, so the few before it set the standard too
            samples = [(d, max(h for _, h in samples[max(k - 4, 0) : k + 1])) for k, (d, _) in enumerate(samples)]
        for _ in range(4):
            peak = features.hidden_peak(self._shifted, samples, shells, self._magnitude * tiny(self._bits))
            if peak is None:
                break
            self._breaks.append((self._origin + peak).mid())
            shells = [shell for shell in shells if not shell[0] <= peak <= shell[1]]
            clear = clear.max(2 * peak)
        return clear

    def _smooth(self, clear: arb) -> Outcome:
        """Beyond the bulk, x = reach / u brings infinity to the end of a finite interval."""
        bulk = max(self._samples[:12], key=lambda sample: size(sample[0] * sample[1]))[0]
        reach = (2 * bulk.max(clear)).mid()
        head = self._head(reach)
        if head.status is Status.UNSETTLED:
            return head
        inverted = Integrand(lambda u: self._shifted(reach / u) * reach / (u * u), self._bits)
        return total([head, Panels(inverted, head.magnitude).integrate(arb(0), arb(1))])

    def _oscillating(self, clear: arb) -> Outcome:
        near, far = (self._envelope(depth) for depth in (40, 160))
        dies = bool(far <= 0.6 * near)
        highest = max(height for _, height in self._samples)
        crests = [d for d, height in self._samples if height >= highest * (0.25 if d > 200 else 1)]
        crest = crests[-1] if dies else _LADDER[0]
        first = (crest if crest > 16 else _LADDER[0]).max(clear).mid()
        head = self._head(first)
        if not head.settled:
            return head if head.status is Status.UNSETTLED else unsettled("the integral seems to diverge")
        swings: list[arb] = []
        distant = [self._probe(far_point(60, variant)) for variant in range(48)]
        try:
            rest = windowed_total(self._stages(first, head.magnitude, swings), distant, min(self._bits + 8, FLOAT_BITS))
        except Abandoned as stop:
            return stop.outcome
        if dies or (len(swings) > 4 and all(b < 0.85 * a for a, b in zip(swings[-4:], swings[-2:], strict=False))):
            return total([head, rest])
        if rest.settled and far >= near * (1 - tiny(24)) and swings[-1] > 0.6 * max(swings[-4:-1]):
            return diverges("the integral oscillates without settling")
        return unsettled("the integrand oscillates without dying away")

    def _envelope(self, depth: int) -> arb:
        """On a ball that spans many periods, Arb bounds each sine by 1 and leaves the amplitude."""
        with ctx.workprec(working_precision(depth + 64)):
            bound = size(self._shifted(arb(tiny(-depth), tiny(30 - depth))))
            sampled = max(size(self._probe(far_point(depth, variant))) for variant in _VARIANTS)
        return bound if bound < 16 * sampled else sampled

    def _stages(self, first: arb, magnitude: arb, swings: list[arb]) -> Iterator[Stage]:
        """Quadrature nodes beyond `first`, stretch by stretch; notes how widely the running integral swings on each."""
        integrand = replace(self._integrand, function=self._shifted, bits=min(self._bits + 8, FLOAT_BITS))
        shift = self._origin if abs(self._origin) < 4 * first else 0  # powers of x extrapolate best
        calls, low, reach = 0, first, 8 * float(first)
        while calls < _WINDOW_CALLS and len(swings) < 40:
            masses, error = [], arb(0)
            # The first stretch is cut up, so that its nodes resolve the cut-off as well as the integrand.
            for high in [arb(reach)] if swings else [arb(reach) * k / 4 for k in range(1, 5)]:
                panels = Panels(integrand, magnitude, least_order=32)
                part = panels.integrate(low, high, rough=False)
                if not part.settled:
                    if len(swings) < 3:
                        raise Abandoned(unsettled(part.reason))
                    return
                masses += sorted(panels.masses(), key=lambda mass: mass[0])
                calls, low, error = calls + panels.calls, high, error + part.value.rad()
            running = list(accumulate(mass for _, mass in masses))
            mean = sum(running) / len(running)
            swings.append(max(size(value - mean) for value in running))
            yield reach, [*((place + shift, mass) for place, mass in masses), (arb(0), arb(0, size(error)))]
            reach *= 2**0.5
