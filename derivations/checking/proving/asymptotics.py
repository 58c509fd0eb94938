"""Truncated expansions as t → 0⁺, with a stated error term. Coefficients may involve log t."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, factorial

from derivations.checking.proving import powers, special
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import require
from derivations.checking.proving.ring import Bound, Value
from derivations.checking.proving.signs import NEGATIVE, POSITIVE, side_of
from derivations.formula import tree

type Terms = dict[Fraction, Value]

NOUGHT, EXACT = Fraction(0), Fraction(10**6)
_SOME_POWER = Fraction(1, 10**9)  # stands for a positive exponent that is not known


@dataclass(frozen=True)
class Series:
    """exp(scale) · (Σ terms[k] tᵏ + O(t^error), up to powers of log t). The scale has only unbounded terms."""

    terms: Terms
    error: Fraction = EXACT
    scale: Series | None = None

    @property
    def lead(self) -> Fraction:
        return min(self.terms, default=self.error)


class Expansions:
    """Arithmetic that keeps `depth` powers of t beyond the leading one."""

    def __init__(self, algebra: Algebra, depth: int, avoid: frozenset[str]) -> None:
        self.algebra, self.depth = algebra, depth
        logarithm = algebra.dummy(tree.symbol("L"), [Bound(algebra.number(-(10**9)), -1)], avoid)
        self.log_atom, self.log_t = algebra.atom_of(logarithm), algebra.symbol(logarithm)

    def make(self, terms: Terms, error: Fraction = EXACT, scale: Series | None = None) -> Series:
        terms = {k: c for k, c in terms.items() if k < error and c != 0}
        if terms and max(terms) >= min(terms) + self.depth:
            error = min(terms) + self.depth
        require(len(terms) <= 60)
        return Series({k: c for k, c in terms.items() if k < error}, error, scale if scale and scale.terms else None)

    def constant(self, value: Value | int | Fraction) -> Series:
        return self.make({NOUGHT: self.algebra.number(0) + value})

    def times(self, series: Series, factor: Value | int | Fraction) -> Series:
        return self.multiply(series, self.constant(factor))

    def _exact_sum(self, first: Series | None, second: Series | None, sign: int = 1) -> Series | None:
        terms = dict(first.terms if first else {})
        for k, c in (second.terms if second else {}).items():
            terms[k] = c * sign + terms.get(k, 0)
        terms = {k: c for k, c in terms.items() if c != 0}
        return Series(terms) if terms else None

    def add(self, first: Series, second: Series) -> Series:
        if not first.terms and first.error == EXACT:
            return second
        if not second.terms and second.error == EXACT:
            return first
        if (excess := self._exact_sum(first.scale, second.scale, -1)) is None:
            total = self._exact_sum(first, second)
            return self.make(total.terms if total else {}, min(first.error, second.error), first.scale)
        large, small = (first, second) if self.sign(excess) > 0 else (second, first)
        # The smaller is below every power of t, or below some power if the scales differ by a multiple of log t.
        error = large.lead + self.depth if excess.lead < 0 else small.lead + _SOME_POWER
        return self.make(large.terms, min(large.error, error), large.scale)

    def multiply(self, first: Series, second: Series) -> Series:
        errors = [own.error + other.lead for own, other in ((first, second), (second, first)) if own.error != EXACT]
        error = min([*errors, EXACT])
        terms: Terms = {}
        for j, a in first.terms.items():
            for k, b in second.terms.items():
                if j + k >= first.lead + second.lead + self.depth:
                    error = min(error, j + k)
                elif j + k < error:
                    terms[j + k] = a * b + terms.get(j + k, 0)
        return self.make(terms, error, self._exact_sum(first.scale, second.scale))

    def growth(self, coefficient: Value) -> tuple[int, Value]:
        """The k and c with which a coefficient behaves like c·(−log t)ᵏ."""
        above, below = (part.by_power(self.log_atom) for part in (coefficient.above, coefficient.below))
        degree = len(above) - len(below)
        require(len(below) == 1 or self.algebra.nonzero(below[-1]))
        return degree, above[-1] / below[-1] * (-1 if degree % 2 else 1)

    def sign(self, series: Series) -> int:
        require(series.terms)
        leading = self.growth(series.terms[series.lead])[1]
        self.algebra.forks += [leading] * leading.is_real
        require(self.algebra.signs(leading) in (POSITIVE, NEGATIVE))
        return side_of(self.algebra.signs(leading))

    def taylor(self, small: Series, coefficient: Callable[[int], Value | Fraction]) -> Series:
        require(small.lead > 0)
        total, power = self.constant(coefficient(0)), self.constant(1)
        if small.lead == EXACT:
            return total
        count = min(ceil(self.depth / small.lead), 2 * self.depth) if small.terms else 0
        for k in range(1, count + 1):
            power = self.multiply(power, small)
            total = self._unbounded_add(total, self.times(power, coefficient(k)))
        return self.make(total.terms, min(total.error, small.error, small.lead * (count + 1)))

    def _unbounded_add(self, first: Series, second: Series) -> Series:
        total = self._exact_sum(first, second)
        return Series(total.terms if total else {}, min(first.error, second.error))

    def _relative(self, series: Series) -> tuple[Value, Series]:
        """The leading coefficient, and the rest relative to the leading term."""
        require(series.terms)
        lead, leading = series.lead, series.terms[series.lead]
        self.algebra.forks += [leading] * leading.is_real
        require(self.algebra.nonzero(self.growth(leading)[1]))
        rest = {k - lead: c / leading for k, c in series.terms.items() if k > lead}
        return leading, Series(rest, series.error if series.error == EXACT else series.error - lead)

    def power(self, series: Series, exponent: Fraction) -> Series:
        if exponent.denominator == 1 and 0 < exponent <= 3:
            return series if exponent == 1 else self.multiply(series, self.power(series, exponent - 1))
        leading, rest = self._relative(series)
        require(exponent.denominator == 1 or (self.log_atom not in leading.atoms and self.sign(series) > 0))
        top = self.algebra.number(exponent)
        binomials = self.taylor(rest, lambda k: special.rising(top - k + 1, k) / factorial(k))
        scale = series.scale and Series({k: c * exponent for k, c in series.scale.terms.items()})
        first = Series({series.lead * exponent: powers.rational_power(self.algebra, leading, exponent)}, EXACT, scale)
        return self.multiply(first, binomials)

    def log(self, series: Series) -> Series:
        leading, rest = self._relative(series)
        require(self.log_atom not in leading.atoms and self.sign(series) > 0)
        start = powers.log(self.algebra, leading) + self.log_t * series.lead
        tail = self.taylor(rest, lambda k: Fraction((-1) ** (k + 1), k) if k else start)
        return self.add(series.scale, tail) if series.scale else tail

    def plain(self, series: Series) -> Series:
        """The series without a scale, which is possible if that makes it vanish."""
        if series.scale is None:
            return series
        require(self.sign(series.scale) < 0)
        return Series({}, Fraction(self.depth) if series.scale.lead < 0 else series.lead + _SOME_POWER)

    def exp(self, series: Series) -> Series:
        series = self.plain(series)
        require(series.error > 0)
        start, *logs = series.terms.get(NOUGHT, self.algebra.number(0)).by_power(self.log_atom)
        require(len(logs) <= 1)
        shift = sum((c for c, term in logs[0].terms() if term == 1), NOUGHT) if logs else NOUGHT
        unbounded = {k: c for k, c in series.terms.items() if k < 0}
        if logs and logs[0] != shift:
            unbounded[NOUGHT] = (logs[0] - shift) * self.log_t
        require(all(c.is_real for c in unbounded.values()))
        first = Series({shift: powers.exp(self.algebra, start)}, EXACT, Series(unbounded) if unbounded else None)
        small = Series({k: c for k, c in series.terms.items() if k > 0}, series.error)
        return self.multiply(first, self.taylor(small, lambda k: Fraction(1, factorial(k))))

    def centre(self, series: Series) -> tuple[Value, Series] | None:
        """The finite limit and the remainder, if there is no term that grows."""
        if series.scale and self.sign(series.scale) > 0:
            return None
        series = self.plain(series)
        start = series.terms.get(NOUGHT, self.algebra.number(0))
        if series.lead < 0 or series.error <= 0 or self.log_atom in start.atoms:
            return None
        return start, replace(series, terms={k: c for k, c in series.terms.items() if k})

    def limit(self, series: Series) -> Value | int:
        """A value, or 1 or −1 for an infinite limit."""
        if series.scale and series.scale.lead == 0:  # a symbolic power of t, which the leading term adds to
            scale = Series({NOUGHT: series.scale.terms[NOUGHT] + self.log_t * series.lead})
            return self.algebra.number(0) if self.sign(scale) < 0 else self.sign(series)
        if series.scale:
            return self.algebra.number(0) if self.sign(series.scale) < 0 else self.sign(series)
        if series.lead:
            return self.algebra.number(0) if series.lead > 0 else self.sign(series)
        require(series.terms)
        degree, leading = self.growth(series.terms[NOUGHT])
        return self.sign(series) if degree > 0 else leading * int(degree == 0)
