"""Integration over a finite interval: Arb's enclosure where the integrand is holomorphic, else adaptive panels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from flint import acb, arb

from derivations.checking.analysis import features, rules
from derivations.checking.analysis.outcome import (
    LEAST_BITS,
    Abandoned,
    Ball,
    Function,
    Outcome,
    Place,
    Status,
    diverges,
    estimated,
    size,
    tiny,
    total,
    unsettled,
)
from derivations.checking.analysis.probing import Probe, beside, infinite_mass, locate

type Holomorphic = Callable[[acb, bool], acb]
_CALLS_PER_BIT = 90
_MOST_POLES = 6
NO_VALUE = "the integrand has no value on part of the range"
IRREGULAR = "the integrand is too irregular for quadrature"


@dataclass(frozen=True)
class Integrand:
    function: Function
    bits: int
    holomorphic: Holomorphic | None = None
    switches: Sequence[Function] = ()

    def reflected(self) -> Integrand:
        def mirror(function: Function) -> Function:
            return lambda x: function(-x)

        holomorphic = self.holomorphic
        mirrored = None if holomorphic is None else lambda z, analytic: holomorphic(-z, analytic)
        return Integrand(mirror(self.function), self.bits, mirrored, [mirror(switch) for switch in self.switches])


def integrate_finite(integrand: Integrand, lower: Place, upper: Place, breaks: Sequence[Place] = ()) -> Outcome:
    low, high = locate(lower), locate(upper)
    if not breaks and (enclosure := _enclose(integrand, low, high, patience=4 if integrand.switches else 24)):
        return enclosure
    inner = [*breaks, *(zero for switch in integrand.switches for zero in features.zeros(switch, low, high))]
    if low < 0 < high and not integrand.function(arb(0)).is_finite():
        inner.append(arb(0))
    places = [lower]
    for place in sorted(inner, key=lambda place: locate(place).mid()):
        if locate(places[-1]) < locate(place) < high:
            places.append(place)
    again = len(places) > 1 or bool(breaks or integrand.switches)
    return total(
        (again and _enclose(integrand, locate(a), locate(b), patience=24)) or Panels(integrand).integrate(a, b)
        for a, b in pairwise([*places, upper])
    )


def _enclose(integrand: Integrand, low: arb, high: arb, patience: int) -> Outcome | None:
    holomorphic, bits = integrand.holomorphic, integrand.bits
    if holomorphic is None:
        return None
    blur = arb(0, size(high - low) * tiny(40))
    if not all(holomorphic(acb(end + blur, blur), True).is_finite() for end in (low, high)):
        return None
    values = [integrand.function(low + (high - low) * part) for part in (0.0931, 0.3817, 0.6573, 0.9281)]
    magnitude = size(sum(map(size, values)) * (high - low) / 4)
    if not magnitude.is_finite():
        return None
    raised: list[BaseException] = []

    def guarded(z: acb, analytic: bool) -> acb:
        # An exception cannot pass through Arb's C code, so it waits here while zeros end the integration.
        try:
            return acb(0) if raised else acb(holomorphic(z, analytic))
        except BaseException as error:
            raised.append(error)
            return acb(0)

    try:
        goals = {"rel_tol": tiny(bits + 4), "abs_tol": magnitude * tiny(bits + 4)}
        value = acb.integral(guarded, low, high, eval_limit=patience * bits, use_heap=True, **goals)
    except SystemError as error:  # a signal's exception, raised just outside the guard
        raise error.__cause__ or error from None
    if raised:
        raise raised[0]
    if not any(isinstance(sample, acb) for sample in values) and value.imag.contains(0):
        value = value.real
    outcome = Outcome(Status.CERTIFIED, value, "", magnitude)
    return outcome if value.is_finite() and outcome.has_bits(bits - 10) else None


@dataclass(eq=False)
class _Panel:
    ends: tuple[Place, Place]
    rough: tuple[bool, bool]  # whether the integrand may be singular at each end
    depth: int = 0
    estimate: rules.Estimate | None = None
    searched: bool = False
    bounds: tuple[arb, arb] = field(init=False)

    def __post_init__(self) -> None:
        self.bounds = locate(self.ends[0]), locate(self.ends[1])

    def split(self, place: Place, rough: bool = False) -> list[_Panel]:
        depth = 0 if rough else self.depth + 1
        return [
            _Panel((self.ends[0], place), (self.rough[0], rough), depth),
            _Panel((place, self.ends[1]), (rough, self.rough[1]), depth),
        ]

    def nodes(self) -> Iterator[tuple[arb, rules.Node]]:
        for node in self.estimate.nodes if self.estimate else ():
            yield (self.bounds[node.end] + (-node.distance if node.end else node.distance)).mid(), node


class Panels:
    """Adaptive quadrature. The worst panel is split until the rules agree and no peak hides between their nodes."""

    def __init__(self, integrand: Integrand, magnitude: arb | None = None, least_order: int = 8) -> None:
        self._integrand = integrand
        self._least_order = least_order
        self._probe = Probe(integrand.function, integrand.bits - 8)
        self._floor = arb(0) if magnitude is None else magnitude
        self._panels: list[_Panel] = []
        self._poles = 0
        self.calls = 0

    def integrate(self, lower: Place, upper: Place, rough: bool = True) -> Outcome:
        try:
            self._add([_Panel((lower, upper), (rough, rough))])
            while self.calls < _CALLS_PER_BIT * self._integrand.bits and (self._refine() or self._search()):
                pass
        except Abandoned as stop:
            return stop.outcome
        parts = [panel.estimate for panel in self._panels if panel.estimate]
        magnitude = size(sum(part.magnitude for part in parts))
        error = sum(part.error * (4 if part.converged else 32) for part in parts)
        outcome = estimated(
            sum(part.value for part in parts), error + magnitude * tiny(self._integrand.bits - 4), magnitude
        )
        sound = len(parts) == len(self._panels) and replace(outcome, magnitude=magnitude.max(self._floor)).has_bits(
            LEAST_BITS
        )
        return outcome if sound else unsettled(IRREGULAR)

    def masses(self) -> list[tuple[arb, Ball]]:
        return [(place, node.weight * node.value) for panel in self._panels for place, node in panel.nodes()]

    @property
    def _magnitude(self) -> arb:
        return size(
            self._floor + sum(p.estimate.magnitude for p in self._panels if p.estimate and p.estimate.converged)
        )

    def _add(self, panels: list[_Panel]) -> None:
        floor = self._magnitude
        self._panels += panels
        stops = []
        for panel in panels:
            try:
                panel.estimate = self._estimate(panel, floor)
            except Abandoned as stop:
                stops.append(stop.outcome)
        if stops:
            raise Abandoned(self._with_the_rest(total(stops)))

    def _with_the_rest(self, outcome: Outcome) -> Outcome:
        """A divergence has a direction only if no other part of the range could diverge the other way."""
        signs = {value.real > 0 for _, value in self.masses() if not value.contains(0)}
        doubtful = any(p.estimate and not p.estimate.converged for p in self._panels)
        if (
            outcome.status is Status.DIVERGES
            and not outcome.value.is_nan()
            and doubtful
            and signs - {outcome.value > 0}
        ):
            return unsettled(IRREGULAR)
        return outcome

    def _estimate(self, panel: _Panel, floor: arb) -> rules.Estimate | None:
        bits = self._integrand.bits
        width = panel.bounds[1] - panel.bounds[0]
        probes = [Probe(beside(self._integrand.function, end, bits), bits - 8) for end in panel.ends]
        close = width * tiny(16)

        def sample(end: int, distance: arb) -> Ball:
            self.calls += 1
            offset = -distance if end else distance
            if distance < close:
                return probes[end](offset)
            return self._probe((panel.bounds[end] + offset).mid())

        smooth = rules.clenshaw_curtis(sample, width, bits, floor, self._least_order)
        if (smooth and smooth.converged) or not any(panel.rough):
            return smooth
        try:
            singular = rules.tanh_sinh(sample, width, bits, floor)
        except rules.Unbounded:
            raise Abandoned(self._divergence(sample, width)) from None
        return singular if not smooth or (singular and singular.error < smooth.error) else smooth

    def _divergence(self, sample: rules.Sampler, width: arb) -> Outcome:
        def towards(end: int) -> int:
            def mass(depth: int) -> list[Ball]:
                distances = [(width * tiny(depth) / factor).mid() for factor in (1, 1.13, 1.37, 1.61, 1.89)]
                return [distance * sample(end, distance) for distance in distances]

            return infinite_mass(mass)

        signs = {towards(0), towards(1)} - {0}
        if not signs:
            defined = all(sample(end, (width / 1000).mid()).is_finite() for end in (0, 1))
            return unsettled("the integral converges too slowly, if at all" if defined else NO_VALUE)
        inside = [sample(end, (width * k / 33).mid()) for end in (0, 1) for k in range(1, 17)]
        if not all(value.is_finite() for value in inside):
            return unsettled(NO_VALUE)
        return diverges("the integral diverges", signs.pop() if len(signs) == 1 else 0)

    def _refine(self) -> bool:
        tolerance = self._magnitude * tiny(self._integrand.bits)
        failing = [
            p for p in self._panels if not p.estimate or not (p.estimate.converged or p.estimate.error <= tolerance)
        ]
        if not failing:
            return False
        worst = max(failing, key=lambda panel: panel.estimate.error if panel.estimate else arb.pos_inf())
        low, high = worst.bounds
        if not worst.estimate and worst.depth > 5:
            raise Abandoned(unsettled(NO_VALUE))
        place = None
        if worst.depth in (6, 14) and self._poles < _MOST_POLES and not any(worst.rough):
            self._poles += 1
            if not self._integrand.function(features.between(low, high)).is_finite():
                place = features.pole(self._integrand.function, low, high)
        self._panels.remove(worst)
        # Off centre, so that a singular point at a round number does not become an end that passes for smooth.
        self._add(worst.split((low + (high - low) * 0.4871).mid()) if place is None else worst.split(place, rough=True))
        return True

    def _search(self) -> bool:
        function = self._integrand.function
        negligible = self._magnitude * tiny(self._integrand.bits)
        for panel in self._panels:
            if panel.searched:
                continue
            panel.searched = True
            samples = sorted((place, size(node.value)) for place, node in panel.nodes())
            margin = (panel.bounds[1] - panel.bounds[0]) * tiny(12)
            cell = (panel.bounds[0] + margin * panel.rough[0]).mid(), (panel.bounds[1] - margin * panel.rough[1]).mid()
            if (peak := features.hidden_peak(function, samples, [cell], negligible)) is not None:
                self._panels.remove(panel)
                self._add(panel.split(peak))
                return True
        return False
