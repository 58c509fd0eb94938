"""Infinite series and products: summed outright, by a fitted power-law tail, or under smooth cut-offs."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from flint import acb, arb, arb_mat, ctx

from derivations.checking.analysis.extrapolation import Stage, windowed_total
from derivations.checking.analysis.outcome import (
    BITS,
    Abandoned,
    Ball,
    Outcome,
    Status,
    diverges,
    estimated,
    size,
    tiny,
    total,
    unsettled,
)
from derivations.checking.analysis.probing import Probe, common_sign, infinite_mass, sign_of, working_precision

type Term = Callable[[int], Ball]
MOST_TERMS = 20_000
_MOST_WINDOWED = 3000
_SLOW = "the series converges too slowly, if at all"


def sum_series(term: Term, first: int | None, last: int | None = None, *, bits: int = BITS) -> Outcome:
    """The sum from `first` to `last`, where None is infinite. Each infinite end must converge on its own."""
    with ctx.workprec(working_precision(bits)):
        if first is None:
            below = sum_series(lambda k: term(-k), 1 if last is None else -last, bits=bits)
            return below if last is not None else total([below, sum_series(term, 0, bits=bits)])
        series = _Series(term, first, bits)
        try:
            return series.total() if last is None else series.finite(last - first + 1)
        except Abandoned as stop:
            return stop.outcome


def infinite_product(factor: Term, first: int | None, last: int | None = None, *, bits: int = BITS) -> Outcome:
    """The limit of the partial products, which may be 0."""
    seen: dict[int, Ball] = {}

    def logarithm(k: int) -> Ball:
        value = seen[k] = factor(k)
        return (acb(value) if sign_of(value) < 0 else value).log()

    with ctx.workprec(working_precision(bits)):
        logarithms = sum_series(logarithm, first, last, bits=bits)
        if any(value.is_zero() for value in seen.values()) and all(value.is_finite() for value in seen.values()):
            return Outcome(Status.ESTIMATED, arb(0))
        if logarithms.settled:
            value = logarithms.value.exp()
            real = all(isinstance(value, arb) for value in seen.values())
            return Outcome(logarithms.status, value.real if real else value, "", size(value))
        if logarithms.value < 0:
            return Outcome(Status.ESTIMATED, arb(0))
        if logarithms.value > 0 and common_sign([value for value in seen.values() if value.is_finite()]) > 0:
            return diverges("the product diverges", 1)
        return unsettled(logarithms.reason.replace("series", "product").replace("term", "factor"))


class _Series:
    """Terms are counted from 0, whatever the first index."""

    def __init__(self, term: Term, first: int, bits: int) -> None:
        self._probe: Probe[int] = Probe(lambda n: term(first + n), bits)
        self._first, self._bits = first, bits
        self._terms: list[Ball] = []
        self._magnitude = arb(0)

    def finite(self, length: int) -> Outcome:
        if length > MOST_TERMS:
            return unsettled("the sum has too many terms")
        return Outcome(Status.CERTIFIED, sum(self._take(length), arb(0)), "", self._magnitude)

    def total(self) -> Outcome:
        self._take(16)
        ladder = self._ladder()
        length = self._cut(ladder)
        if length is not None and length > 128:
            shortcut = self._geometric([n for n, _ in ladder]) or (self._first > -64 and self._power_law(64))
            if shortcut:
                return shortcut
        if length is not None and length <= MOST_TERMS:
            return self._outright(length)
        if length is None and (verdict := self._divergence()):
            return verdict
        if length is not None and common_sign(self._take(64)[32:]) and ladder[-1][1] < tiny(2000):
            return unsettled(_SLOW)
        highest = max(height for _, height in ladder)
        crest = max((n for (_, a), (n, b) in pairwise(ladder) if b > 4 * a or b > 0.9 * highest), default=0)
        for start in (64, 512, 4096):
            if start > abs(min(self._first, 0)) and (fitted := self._power_law(start)):
                return fitted
        near, far = self._envelope(32), self._envelope(128)
        if far > 0.6 * near or crest > _MOST_WINDOWED:
            return unsettled(_SLOW)
        if not far.is_finite() and not ladder[-1][1] < ladder[0][1] / 4:
            return unsettled(_SLOW)
        distant = [self._probe((1 << 60) + k * 12_345_678_910_111_213) for k in range(48)]
        return windowed_total(self._stages(max(64, 2 * crest)), distant, self._bits)

    def _take(self, length: int) -> list[Ball]:
        for n in range(len(self._terms), length):
            term = self._probe(n, enough=self._magnitude * tiny(self._bits + 16))
            if not term.is_finite():
                raise Abandoned(unsettled(f"the term of index {self._first + n} has no value"))
            self._terms.append(term)
            self._magnitude = size(self._magnitude + size(term))
        return self._terms[:length]

    def _ladder(self) -> list[tuple[int, arb]]:
        """The size of the terms at ever greater distances, as far as they can be had."""
        ladder = []
        for n in (1 << k for k in (*range(4, 13), 14, 17, 20, 30, 50)):
            enough = self._magnitude * tiny(self._bits + 8) / n
            heights = [size(self._probe(n + k, enough=enough)) for k in range(3 if n < 5000 else 2)]
            if not all(height.is_finite() for height in heights):
                break
            ladder.append((n, max(heights)))
        if len(ladder) < 4:
            self._take(131)
        return ladder

    def _cut(self, ladder: list[tuple[int, arb]]) -> int | None:
        """A number of terms beyond which the rest are negligible and falling."""
        negligible = max(self._magnitude, *(height for _, height in ladder)) * tiny(self._bits + 4)
        cut = None
        for (before, earlier), (n, height) in reversed(list(pairwise(ladder))):
            # After a rise the peak may lie on either side of this rung.
            if height * n > negligible or (height > earlier and self._probe(n).abs_lower() > earlier):
                break
            cut = before if before == ladder[0][0] and earlier * before <= negligible else n
        return cut

    def _outright(self, length: int) -> Outcome:
        # Sparse terms can slip between the rungs of the ladder, so a whole run of them must be negligible as well.
        while max(map(size, self._take(length + 16)[-16:])) > self._magnitude * tiny(self._bits + 4):
            length *= 2
            if length > MOST_TERMS:
                return unsettled(_SLOW)
        if self._magnitude.is_zero():
            self._take(1024)
        return estimated(sum(self._terms), self._magnitude * tiny(self._bits), self._magnitude)

    def _geometric(self, places: list[int]) -> Outcome | None:
        """A long series whose terms keep one ratio from the sixteenth on, however far out they are tried."""
        start, ratio = self._probe(16), self._probe(17) / self._probe(16)
        if not abs(ratio) < 1:
            return None
        misfit = max(size(self._probe(n) / (start * ratio ** (n - 16)) - 1) for n in (18, 19, 23, *places[1:12]))
        tail = start / (1 - ratio)
        magnitude = size(self._magnitude + size(tail))
        outcome = estimated(sum(self._take(16)) + tail, size(start) / (1 - abs(ratio)) * misfit, magnitude)
        return outcome if outcome.has_bits(self._bits) else None

    def _cluster(self, depth: int, length: int = 6) -> list[Ball]:
        return [self._probe((1 << depth) + k, working_precision(depth + 32)) for k in range(length)]

    def _envelope(self, depth: int) -> arb:
        return size(sum(map(size, self._cluster(depth, 12))))

    def _divergence(self) -> Outcome | None:
        if sign := infinite_mass(lambda depth: [term * (1 << depth) for term in self._cluster(depth)]):
            return diverges("the series diverges", sign)
        for depths in ((64, 128, 256), (16, 32, 60)):
            clusters = [self._cluster(depth) for depth in depths]
            near, middle, far = (sum(map(abs, cluster), arb(0)) for cluster in clusters)
            if far.is_finite():
                steady = abs(far / middle - 1) < tiny(30)
                mixed = {sign_of(term) for term in clusters[-1]} >= {1, -1}
                if mixed and (steady or (far > 1.5 * middle and middle > 1.5 * near)):
                    return diverges("the terms of the series do not tend to zero")
                break
        return None

    def _power_law(self, start: int) -> Outcome | None:
        """Fit k^-s times a polynomial in 1/k to the terms from `start` on, test it on others, and sum it exactly."""
        origin = max(self._first, 0) + start
        with ctx.workprec(2 * ctx.prec):

            def term(k: int) -> Ball:
                return sharp(k - self._first)

            sharp = Probe(self._probe.function, self._bits + 30)
            far = origin << (self._bits + 20)
            ratio = term(far) / term(2 * far)
            if not (isinstance(ratio, arb) and ratio > 2 and abs(term(far + 1) / term(far) - 1) < tiny(40)):
                return None
            power = (ratio.log() / arb.const_log2()).mid()
            count = self._bits // 6 + 3
            nodes = sorted({round(origin / math.cos(math.pi * (j + 0.5) / (2 * count)) ** 2) for j in range(count)})
            if not all(isinstance(term(k), arb) for k in nodes):
                return None
            basis = arb_mat([[(arb(origin) / k) ** j for j in range(len(nodes))] for k in nodes])
            heights = arb_mat([[term(k) * arb(k) ** power] for k in nodes])
            coefficients = [c.mid() for c in basis.solve(heights, nonstop=True).entries()]
            misfit = arb(0)
            for k in (origin + 1, origin + 2, *(origin * 3**j // 2**j + j for j in (*range(1, 12), 16, 24, 40, 64))):
                fitted = sum(c * (arb(origin) / k) ** j for j, c in enumerate(coefficients)) / arb(k) ** power
                misfit = misfit.max(size(fitted / term(k) - 1))
                if not misfit < tiny(self._bits - 8):
                    return None
            tail = sum(c * arb(origin) ** j * (power + j).zeta(origin) for j, c in enumerate(coefficients))
        error = size(tail) * (16 * misfit + tiny(self._bits) / (power - 1))
        head = sum(self._take(origin - self._first))
        return estimated(head + tail, error + self._magnitude * tiny(self._bits), size(self._magnitude + size(tail)))

    def _stages(self, reach: float) -> Iterator[Stage]:
        done = 0
        shift = self._first if abs(self._first) < 4 else 0  # powers of the index extrapolate best
        while reach < _MOST_WINDOWED:
            terms = self._take(int(reach))
            yield reach, list(enumerate(terms[done:], done + shift))
            done, reach = len(terms), reach * 2**0.5
