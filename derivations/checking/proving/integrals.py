"""Definite integrals: cut at kinks, brought to a classical form, or given an antiderivative that is checked."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from derivations.checking.proving import powers
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.antiderivatives import antiderivative
from derivations.checking.proving.calculus import Range, across, is_continuous, is_regular_at, is_smooth, slope
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.kernels import finite_part, integrate, kernels
from derivations.checking.proving.limits import approach, finite
from derivations.checking.proving.ring import Value
from derivations.checking.proving.signs import side_of
from derivations.checking.structure import INFINITY, MINUS_INFINITY, ONE, TWO, is_infinite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head, add, call, divide, multiply, negate, power

_SUBSTITUTIONS, _MOST_PIECES = 2, 24


def oriented(algebra: Algebra, body: Formula, variable: Formula, lower: Formula, upper: Formula) -> Value:
    require(not (is_infinite(lower) and lower == upper))
    if lower == INFINITY or upper == MINUS_INFINITY:
        return -oriented(algebra, body, variable, upper, lower)
    span = Range(*(None if is_infinite(end) else algebra.value(end) for end in (lower, upper)))
    require(all(bound.value.is_real for bound in span.bounds))
    if span.lower is None or span.upper is None:
        return _Integral(algebra, body, variable, span, _SUBSTITUTIONS).value()
    if span.lower == span.upper:
        return algebra.number(0)
    if not (side := side_of(algebra.signs(span.upper - span.lower))):
        algebra.forks.append(span.upper - span.lower)
        return _Integral(algebra, body, variable, span, 0, within=Range(None, None)).value()
    return _Integral(algebra, body, variable, Range(*(span.lower, span.upper)[::side]), _SUBSTITUTIONS).value() * side


class _Integral:
    """An integral over `span`. The integrand is examined on `within`, which is wider if the ends may be reversed."""

    def __init__(
        self, algebra: Algebra, body: Formula, variable: Formula, span: Range, spare: int, within: Range | None = None
    ) -> None:
        self.algebra, self.span, self.spare, self.ordered = algebra, span, spare, within is None
        ends = [bound.value.formula for bound in span.bounds]
        hidden = Formula(Head.TUPLE, (body, *(end for end in ends if variable.name not in end.symbols)))
        moved, self.t = across(algebra, hidden, variable, within or span)
        require(not any(self.t.name in end.symbols for end in ends))
        self.body = moved.args[0]

    def value(self) -> Value:
        algebra, seen = self.algebra, len(self.algebra.forks)
        algebra.spend(20)
        try:
            integrand = algebra.settled(self.body)
        except OutOfReach:
            integrand = None
        if self.ordered and integrand is not None:
            is_continuous(algebra, integrand.formula, self.t)  # its poles, too, are places to cut at
        if self.ordered and (kink := self._kink(algebra.forks[seen:])) is not None:
            return self._over(Range(self.span.lower, kink)) + self._over(Range(kink, self.span.upper))
        if integrand is None:
            raise OutOfReach
        ways: list[Callable[[Value], Value]] = [self._by_forms, self._of_unknown_functions]
        if self.ordered and algebra.thorough:
            ways += [self._by_finite_parts, self._by_oddness, self._by_periods, self._by_moving_an_end]
        for way in [*ways, self._by_antiderivative, self._by_a_new_variable, self._as_it_stands]:
            try:
                return way(integrand.current())
            except OutOfReach:
                continue
        raise OutOfReach

    def _over(self, span: Range) -> Value:
        return _Integral(self.algebra, self.body, self.t, span, self.spare).value()

    def _substituted(self, place: Formula, rate: Formula, span: Range) -> Value:
        require(self.spare)
        body = multiply(self.body.substitute({self.t.name: place}), rate)
        return _Integral(self.algebra, body, self.t, span, self.spare - 1).value()

    def _kink(self, forks: list[Value]) -> Value | None:
        """A point inside the range at which a case or a sign may change."""
        for fork in [fork for fork in forks if self.t.name in fork.symbols]:
            for factor, _ in fork.current().factors()[1]:
                for root in self._roots(factor) if factor.symbols <= self.body.symbols else ():
                    if self.span.contains(self.algebra, root):
                        return root
        return None

    def _roots(self, factor: Value) -> Iterator[Value]:
        terms = self.algebra.coefficients(factor, self.t) or []
        if len(terms) == 2 and self.algebra.nonzero(terms[1]):
            yield -terms[0] / terms[1]
        elif len(terms) == 3 and self.algebra.nonzero(terms[2]):
            c, b, a = terms
            if self.algebra.positive(b**2 - 4 * a * c):
                yield from ((powers.square_root(self.algebra, b**2 - 4 * a * c) * s - b) / (2 * a) for s in (1, -1))

    def _by_forms(self, integrand: Value) -> Value:
        found = []
        for kernel in kernels(self.algebra, integrand, self.t):
            if (form := integrate(self.algebra, kernel, self.t, self.span)) is None:
                raise OutOfReach
            found.append(form)
        for name in dict.fromkeys(name for name, _ in found):
            self.algebra.note(name, f"Terms of {{}} are integrated by {name}, whose conditions hold.", self.body)
        return self.algebra.total(value for _, value in found)

    def _by_finite_parts(self, integrand: Value) -> Value:
        algebra = self.algebra
        require(self.span.lower == 0 and self.span.upper is None)
        parts = [finite_part(algebra, kernel, self.t) for kernel in kernels(algebra, integrand, self.t)]
        require(all(part is not None for part in parts))
        finite(approach(algebra, self.body, self.t, algebra.number(0), 1))
        algebra.note("Frullani's integral", "{} is bounded at 0, so the finite parts of its terms add up.", self.body)
        return algebra.total(part for part in parts if part is not None)

    def _by_periods(self, integrand: Value) -> Value:
        """Over each half or quarter turn, the tangent of the angle or of its half runs over the positive numbers."""
        algebra, lower, upper = self.algebra, self.span.lower, self.span.upper
        periodic = algebra.atom_of(self.t) not in integrand.atoms and integrand.formula.has(Head.CALL)
        waves = [
            node for node in integrand.formula.walk() if node.name in ("sin", "cos") and self.t.name in node.symbols
        ]
        if lower is None or upper is None or not (periodic and waves):
            raise OutOfReach
        for step in (1, 2):
            start, count = (lower * 2 / algebra.pi / step).whole, ((upper - lower) * 2 / algebra.pi / step).whole
            if start is None or count is None or count > _MOST_PIECES or (step == 1 and _has_odd_poles(integrand)):
                continue
            angle, rate = (
                multiply(tree.number(step), call("atan", self.t)),
                divide(tree.number(step), secant_squared(self.t)),
            )
            starts = (algebra.pi * Fraction(k * step, 2) for k in range(start, start + count))
            half_line = Range(algebra.number(0), None)
            total = algebra.total(self._substituted(add(first.formula, angle), rate, half_line) for first in starts)
            algebra.note(
                "the tangent substitution", "Between its turning points the angle is {} and a constant.", angle
            )
            return total
        raise OutOfReach

    def _is_proper(self, integrand: Value) -> bool:
        """Whether the integrand is continuous on the range and at its finite ends."""
        algebra, body = self.algebra, integrand.formula
        at_ends = (is_regular_at(algebra, body, self.t, bound.value, closed=True) for bound in self.span.bounds)
        return is_continuous(algebra, body, self.t) and all(at_ends)

    def _by_oddness(self, integrand: Value) -> Value:
        algebra, t, ends = self.algebra, self.algebra.symbol(self.t), self.span.bounds
        require(len(ends) != 1 and algebra.total(end.value for end in ends) == 0)
        require(algebra.at(integrand.formula, self.t, -t) == -integrand and self._is_proper(integrand))
        if not ends:
            finite(approach(algebra, (integrand * t**2).formula, self.t, None, -1))
        algebra.note("symmetry", "{} is odd, and its integral converges.", self.body)
        return algebra.number(0)

    def _by_a_new_variable(self, integrand: Value) -> Value:
        """The tangent of half the angle, or the logarithm."""
        algebra, lower, upper = self.algebra, self.span.lower, self.span.upper
        require(self.ordered and algebra.thorough and lower is not None)
        calls = [node for node in integrand.formula.walk() if node.head is Head.CALL and node.args == (self.t,)]
        if any(node.name == "log" for node in calls) and algebra.nonnegative(algebra.symbol(self.t)):
            span = Range(*(None if end is None or end == 0 else powers.log(algebra, end) for end in (lower, upper)))
            return self._substituted(call("exp", self.t), call("exp", self.t), span)
        require(calls and upper is not None and algebra.atom_of(self.t) not in integrand.atoms)
        require(any(node.name in ("sin", "cos") for node in calls))
        require(all(Range(-algebra.pi, algebra.pi).contains(algebra, end.value) for end in self.span.bounds))
        span = Range(*(algebra.value(call("tan", (end.value / 2).formula)) for end in self.span.bounds))
        return self._substituted(multiply(TWO, call("atan", self.t)), divide(TWO, secant_squared(self.t)), span)

    def _as_it_stands(self, integrand: Value) -> Value:
        """A proper integral exists, and so may be an atom."""
        require(self.spare == _SUBSTITUTIONS or not self.ordered)
        require(len(self.span.bounds) == 2 and not integrand.formula.has(Head.INTEGRAL) and self._is_proper(integrand))
        return self.algebra.total(
            c * self._atom(term, self.t, self.span) for c, term in self.algebra.split(integrand, self.t)
        )

    def _by_moving_an_end(self, integrand: Value) -> Value:
        """Bring an end to 0, where the classical forms begin."""
        lower, upper, zero = self.span.lower, self.span.upper, self.algebra.number(0)
        if lower == 0:
            return self._by_symmetry(integrand)
        if lower is None and upper is None:
            return self._over(Range(None, zero)) + self._over(Range(zero, None))
        if lower is None:
            return self._substituted(add(upper.formula, negate(self.t)), ONE, Range(zero, None))  # type: ignore[union-attr]
        require(upper is None or any(atom.kind in ("root", "exp", "power") for atom in integrand.atoms))
        return self._substituted(add(lower.formula, self.t), ONE, Range(zero, None if upper is None else upper - lower))

    def _by_symmetry(self, integrand: Value) -> Value:
        algebra, upper = self.algebra, self.span.upper
        if upper is None:
            body, t = across(algebra, integrand.formula, self.t, Range(None, None))
            require(algebra.at(body, t, -algebra.symbol(t)) == algebra.value(body))
            return _Integral(algebra, body, t, Range(None, None), 0)._by_forms(algebra.value(body)) / 2
        # Reflection in the middle turns t·f(t) into a multiple of f(t), if f is symmetric.
        folded = (integrand + algebra.at(integrand.formula, self.t, upper - algebra.symbol(self.t))) / 2
        require(
            self.spare and algebra.atom_of(self.t) in integrand.atoms and algebra.atom_of(self.t) not in folded.atoms
        )
        require(is_continuous(algebra, integrand.formula, self.t) and algebra.nonnegative(integrand))
        algebra.note("symmetry", "With its mirror image, {} has the mean {}.", integrand, folded)
        return _Integral(algebra, folded.formula, self.t, self.span, self.spare - 1).value()

    def _by_antiderivative(self, integrand: Value) -> Value:
        algebra, t = self.algebra, self.t
        require(is_continuous(algebra, integrand.formula, t))
        for primitive in antiderivative(algebra, integrand, t):
            if is_smooth(algebra, primitive, None) and slope(algebra, primitive, t) == algebra.value(self.body):
                upper, lower = self._end(primitive, self.span.upper, -1), self._end(primitive, self.span.lower, 1)
                prose = "{} is smooth throughout the range, and its derivative is the integrand."
                algebra.note("the fundamental theorem of calculus", prose, primitive)
                return upper - lower
        raise OutOfReach

    def _end(self, primitive: Formula, end: Value | None, side: int) -> Value:
        if end is not None and is_regular_at(self.algebra, primitive, self.t, end, closed=True):
            return self.algebra.at(primitive, self.t, end)
        require(self.ordered)
        return finite(approach(self.algebra, primitive, self.t, end, side))

    def _of_unknown_functions(self, integrand: Value) -> Value:
        """Linearity. Integrals of unknown functions are taken to exist, as their author takes them to."""
        algebra, total = self.algebra, self.algebra.number(0)
        require(integrand.formula.has(Head.APPLY))
        for coefficient, term in algebra.split(integrand, self.t):
            unknown = any(node.head is Head.APPLY and self.t.name in node.symbols for node in term.formula.walk())
            total += coefficient * (self._unevaluated(term) if unknown else self._by_forms(term))
        algebra.methods.append("linearity of integrals")
        return total

    def _unevaluated(self, term: Value) -> Value:
        algebra, span = self.algebra, self.span
        require(is_continuous(algebra, term.formula, self.t))
        shifts = [algebra.coefficients(atom.args[-1], self.t) for atom in term.atoms if atom.formula.head is Head.APPLY]
        if not span.bounds and len(shifts) == 1 and (line := shifts[0]) and line[1:] == [1] and line[0] != 0:
            moved = term.formula.substitute({self.t.name: add(self.t, (-line[0]).formula)})
            return _Integral(algebra, moved, self.t, span, 0).value()
        body, t = across(algebra, term.formula, self.t, Range(None, None))
        if span.lower is None or span.upper is None or not is_continuous(algebra, body, t):
            return self._atom(term, self.t, span)
        ends = (Range(algebra.number(0), end) for end in (span.upper, span.lower))
        upper, lower = (self._atom(algebra.value(body), t, piece) for piece in ends)
        return upper - lower

    def _atom(self, term: Value, t: Formula, span: Range) -> Value:
        if span.lower is not None and span.upper is not None and span.lower == span.upper:
            return self.algebra.number(0)
        lower = MINUS_INFINITY if span.lower is None else span.lower.formula
        upper = INFINITY if span.upper is None else span.upper.formula
        kind = f"integral in {t.name} {[bound.side for bound in span.bounds]}"
        formula = Formula(Head.INTEGRAL, (term.formula, t, lower, upper))
        return self.algebra.unknown(kind, (term, *(bound.value for bound in span.bounds)), formula)


def _has_odd_poles(integrand: Value) -> bool:
    """Whether a quarter turn would leave a square root in the denominator."""
    factors = [factor for factor, exponent in integrand.factors()[1] if exponent < 0 and factor.atom is None]
    waves = [(factor, atom) for factor in factors for atom in factor.atoms if atom.kind in ("cos", "sin")]
    return any(part != 0 for factor, atom in waves for part in factor.by_power(atom)[1::2])


def secant_squared(slope: Formula) -> Formula:
    return add(ONE, power(slope, TWO))
