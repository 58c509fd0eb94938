"""The signs that a value can take on the domain.

A polynomial is factored. In each factor the range of the last atom is mapped onto the positive numbers, and the
coefficients, which have one atom fewer, are examined in the same way.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb, floor
from typing import Any

from flint import fmpq_poly

from derivations.checking.proving.enclosure import enclose
from derivations.checking.proving.failures import Budget, OutOfReach
from derivations.checking.proving.ring import Atom, Bound, Ring, Value, fraction, horner

Signs = frozenset[int]
POSITIVE, NEGATIVE, ZERO = Signs({1}), Signs({-1}), Signs({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO
RELATION_SIGNS = {"=": ZERO, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}


class EmptyDomain(OutOfReach):
    """The conditions contradict each other."""


def times(left: Signs, right: Signs) -> Signs:
    return Signs(a * b for a in left for b in right)


def side_of(signs: Signs) -> int:
    """1 if never negative, -1 if never positive, and otherwise 0."""
    return 1 if -1 not in signs else -1 if 1 not in signs else 0


class Domain(Ring):
    """A ring with what is known of its atoms."""

    def __init__(self, width: int, budget: Budget) -> None:
        super().__init__(width, budget)
        self._facts: list[tuple[Value, Signs]] = []
        self._bounds: dict[Atom, list[Bound]] = {}
        self._answers: dict[str, Signs] = {}
        self._natural: dict[Atom, Sequence[Bound]] = {}

    def _reconsider(self) -> None:
        self._answers.clear()
        self._natural.clear()

    def positive(self, value: Value) -> bool:
        return self.signs(value) <= POSITIVE

    def nonnegative(self, value: Value) -> bool:
        return self.signs(value) <= NONNEGATIVE

    def signs(self, value: Value) -> Signs:
        """The possible signs, wherever the value is defined. One that may not be real has them all."""
        value = value.current()
        if value.numerator.is_constant() and value.denominator.is_one():
            number = value.numerator.leading_coefficient()
            return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO
        if not value.is_real:
            return ANY
        key = f"{value.numerator}/{value.denominator}"
        if key not in self._answers:
            self._answers[key] = ANY  # what a circular question is told
            self.spend(3)
            self._answers[key] = self._by_factors(value)
        return self._answers[key]

    def relate(self, atom: Atom, degree: int, value: Value) -> None:
        own = self.signs(self.of(atom)) if degree == 1 and atom.kind in ("cos", "sin") and self._bounds else ANY
        super().relate(atom, degree, value)
        if degree == 1:
            stale = [entry for entry in self._facts if atom in entry[0].atoms]
            self._facts = [entry for entry in self._facts if atom not in entry[0].atoms]
            for fact, signs in stale + [(value, own)] * (own != ANY):
                self.restrict(fact, signs)

    def stated_nonzero(self, factor: Value) -> bool:
        return any(0 not in signs and fact == factor for fact, signs in self._facts)

    def restrict(self, value: Value, signs: Signs) -> None:
        """From now on the value has one of these signs."""
        value = value.current()
        if not self.signs(value) & signs:
            raise EmptyDomain
        content, factors = value.factors()
        if 0 not in signs:
            self._facts += [(factor, NONZERO) for factor, _ in factors]
        self._reconsider()
        if signs == NONZERO or not value.is_real:
            return
        rest = self.number((content > 0) - (content < 0))
        for factor, exponent in factors:
            known = self.signs(factor) - (ZERO if exponent < 0 else Signs())
            if 0 in known or not (side_of(known) or exponent % 2 == 0):
                rest *= factor ** abs(exponent)
            elif exponent % 2:
                rest *= side_of(known)
        if rest.symbols:
            self._record(rest * side_of(signs), strict=0 not in signs)

    def _record(self, gap: Value, strict: bool) -> None:
        """Keep gap > 0, or gap >= 0, also as a bound on its last atom and as what that means for the others."""
        self._facts.append((gap, POSITIVE if strict else NONNEGATIVE))
        self._reconsider()
        atom = _last_atom(gap)
        coefficients = gap.by_power(atom)
        slope = self.signs(coefficients[-1])
        if len(coefficients) != 2 or slope not in (POSITIVE, NEGATIVE):
            return
        bound = Bound(-coefficients[0] / coefficients[1], side_of(slope), strict)
        if atom.integer and (end := (bound.value * bound.side).rational) is not None:
            bound = Bound(self.number(bound.side * (floor(end) + 1 if strict else -floor(-end))), bound.side, False)
        elif atom.integer and strict and bound.value.is_integer:
            bound = Bound(bound.value + bound.side, bound.side, False)
        others = self._bounds.setdefault(atom, [])
        if bound not in others:
            others.insert(0, bound)
            for other in [other for other in others if other.side != bound.side]:
                width = (other.value - bound.value) * bound.side
                self.restrict(width, POSITIVE if bound.strict or other.strict else NONNEGATIVE)
        self._reconsider()

    def confine(self, atom: Atom, bounds: Sequence[Bound]) -> None:
        """Bound a dummy variable. Its range may be empty, so nothing follows for the ends."""
        self._bounds[atom] = list(bounds)

    def bounds(self, atom: Atom) -> list[Bound]:
        if not atom.formula.symbols and atom not in self._bounds and (ball := enclose(self.of(atom), 100)).is_finite():
            ends = ((_exact(ball.mid()) - side * _exact(ball.rad()) * 2, side) for side in (1, -1))
            self._bounds[atom] = [Bound(self.number(end), side, False) for end, side in ends]
        if not atom.formula.symbols and atom in self._bounds:
            return self._bounds[atom]
        if atom not in self._natural:
            self._natural[atom] = ()
            self._natural[atom] = atom.bounds()
        found = [*self._bounds.get(atom, ()), *self._natural.get(atom, ())]
        return [bound for bound in found if atom not in bound.value.current().atoms]

    def _by_factors(self, value: Value) -> Signs:
        if not value.symbols:
            for bits in (64, 1024, 8192):
                if (ball := enclose(value, bits)) > 0 or ball < 0:
                    return POSITIVE if ball > 0 else NEGATIVE
            return ANY
        content, factors = value.factors()
        signs = POSITIVE if content > 0 else NEGATIVE
        for factor, exponent in factors:
            own = self._of_irreducible(factor) if len(factors) == 1 and exponent == 1 else self.signs(factor)
            own -= ZERO if exponent < 0 else Signs()
            signs = times(signs, own if exponent % 2 else Signs(map(abs, own)))
        return signs & self._by_facts(value) if len(factors) > 1 and len(signs) > 1 else signs

    def _by_facts(self, value: Value) -> Signs:
        signs = ANY
        for fact, known in self._facts:
            if not set(fact.atoms) <= set(value.atoms):
                continue
            if len(fact.numerator) == len(value.numerator) and (ratio := value / fact).rational is not None:
                signs &= times(known, self.signs(ratio))
            elif known == POSITIVE and len(fact.factors()[1]) > 1:
                # A product of factors whose signs are known only together.
                cofactor, remainder = divmod(value.numerator * value.denominator, fact.numerator)
                signs &= self.signs(self.quotient(cofactor)) if remainder.is_zero() else ANY
        return signs

    def _of_irreducible(self, factor: Value) -> Signs:
        signs = ANY
        for found in self._arguments(factor):
            signs &= found
            if len(signs) <= 1:
                break
        return signs

    def _arguments(self, factor: Value) -> Iterator[Signs]:
        yield self._by_facts(factor)
        atom = _last_atom(factor)
        coefficients, bounds = factor.by_power(atom), self.bounds(atom)
        for bound in bounds:
            yield self._from_an_end(coefficients, bound)
        lows, highs = ([bound for bound in bounds if bound.side == side] for side in (1, -1))
        for low, high in product(lows, highs):
            yield self._between(coefficients, low, high)
        if len(coefficients) == 2 and atom.rule and atom.rule[0] == 2 and not coefficients[0].numerator.is_zero():
            yield self._by_squaring(coefficients[0], coefficients[1] * self.of(atom))
        if len(coefficients) > 2 and len(factor.atoms) == 1:
            yield _by_roots(coefficients, bounds)
        elif len(coefficients) == 3:
            yield self._by_discriminant(*coefficients)
        if len(coefficients) > 3 and not bounds:
            halves = (self._from_an_end(coefficients, Bound(self.number(0), side, False)) for side in (1, -1))
            yield Signs().union(*halves)
        for fact, known in self._facts:
            if known != NONZERO and len(fact.atoms) > 1 and set(fact.atoms) <= set(factor.atoms):
                yield from self._beyond(factor, fact, known)

    def _beyond(self, factor: Value, fact: Value, known: Signs) -> Iterator[Signs]:
        """The factor as a multiple of a fact, and a remainder with fewer atoms."""
        multiple, remainder = map(self.quotient, divmod(factor.numerator, fact.numerator))
        if multiple.rational and len(remainder.atoms) < len(factor.atoms):
            yield _total([times(known, self.signs(multiple)), self.signs(remainder)], [True, True])

    def _from_an_end(self, coefficients: Sequence[Value], end: Bound) -> Signs:
        """With the atom at end ± u, for u > 0."""
        shifted = (c * end.side**k for k, c in enumerate(_shifted(coefficients, end.value)))
        return self._of_terms(shifted, [True] + [end.strict] * (len(coefficients) - 1))

    def _between(self, coefficients: Sequence[Value], low: Bound, high: Bound) -> Signs:
        """With the atom at (low + high·u) / (1 + u), for u > 0."""
        degree = len(coefficients) - 1
        scaled = [c * (high.value - low.value) ** k for k, c in enumerate(_shifted(coefficients, low.value))]
        mapped = [self.total(scaled[j] * comb(degree - j, k - j) for j in range(k + 1)) for k in range(degree + 1)]
        signs = self._of_terms(iter(mapped), [True] * (degree + 1))
        for end, value in ((low, mapped[0]), (high, mapped[-1])):
            signs |= Signs() if end.strict or signs == ANY else self.signs(value)
        return signs

    def _of_terms(self, terms: Iterator[Value], felt: list[bool]) -> Signs:
        found: list[Signs] = []
        for term in terms:
            found.append(self.signs(term))
            if Signs().union(*found) >= NONZERO:
                return ANY
        return _total(found, felt)

    def _by_squaring(self, first: Value, second: Value) -> Signs:
        excess = self.signs(first**2 - second**2)
        if not side_of(excess):
            return ANY
        if excess == ZERO and side_of(self.signs(first)) * side_of(self.signs(second)) < 0:
            return ZERO
        larger = self.signs(first if side_of(excess) > 0 else second)
        return larger | ZERO if 0 in excess else larger - ZERO

    def _by_discriminant(self, constant: Value, linear: Value, square: Value) -> Signs:
        leading = self.signs(square)
        if leading not in (POSITIVE, NEGATIVE):
            return ANY
        discriminant = self.signs(linear**2 - 4 * constant * square)
        return ANY if 1 in discriminant else leading | (discriminant & ZERO)


def _last_atom(value: Value) -> Atom:
    return max(value.atoms, key=lambda atom: (bool(atom.formula.symbols), atom.rank))


def _total(terms: list[Signs], felt: list[bool]) -> Signs:
    """The sign of a sum with nonnegative weights. Those that are `felt` are positive."""
    signs = Signs().union(*terms) - ZERO
    if signs == NONZERO:
        return ANY
    return signs if any(strict and 0 not in term for term, strict in zip(terms, felt, strict=True)) else signs | ZERO


def _shifted(coefficients: Sequence[Value], origin: Value) -> Iterator[Value]:
    for k in range(len(coefficients)):
        yield horner([c * comb(j, k) for j, c in enumerate(coefficients) if j >= k], origin)


def _by_roots(coefficients: Sequence[Value], bounds: Sequence[Bound]) -> Signs:
    """A polynomial in one atom keeps its sign if its real roots all lie beyond the atom's bounds."""
    if len(coefficients) > 40:
        return ANY
    polynomial = fmpq_poly([c.numerator.leading_coefficient() for c in coefficients])
    ends = [(enclose(bound.value, 64), bound.side) for bound in bounds if not bound.value.symbols]
    above = 0
    for root, multiplicity in polynomial.complex_roots():
        beyond = [side for end, side in ends if (root.real - end) * side < 0]
        if root.imag.contains(0) and not (beyond and root.imag.is_zero()):
            return ANY
        above += multiplicity * (root.imag.is_zero() and beyond[0] < 0)
    return POSITIVE if (polynomial.leading_coefficient() > 0) == (above % 2 == 0) else NEGATIVE


def _exact(point: Any) -> Fraction:
    return fraction(point.fmpq())
