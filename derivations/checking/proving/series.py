"""Infinite series and binomial sums, recognised by the ratio of neighbouring terms or by partial fractions."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import factorial

from derivations.checking.proving import powers, special
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import slope
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.kernels import kernels
from derivations.checking.proving.ring import Bound, Value
from derivations.checking.proving.signs import side_of
from derivations.checking.structure import INFINITY, MINUS_INFINITY, ONE, ZERO
from derivations.formula import tree
from derivations.formula.tree import Formula

_LONGEST_RUN = 12


def run_of_terms(algebra: Algebra, body: Formula, variable: Formula, start: Value, count: int | None) -> Value:
    """The sum of `count` terms from `start` on, or minus that of so many terms before it."""
    if count is None or abs(count) > _LONGEST_RUN:
        raise OutOfReach
    total = algebra.total(algebra.at(body, variable, start + k) for k in range(min(count, 0), max(count, 0)))
    return total if count > 0 else -total


def infinite_sum(algebra: Algebra, node: Formula) -> Value:
    body, variable, lower, upper = node.args
    if lower == MINUS_INFINITY:
        mirrored = body.substitute({variable.name: tree.negate(variable)})
        if upper != INFINITY:
            return infinite_sum(algebra, node.with_args(mirrored, variable, tree.negate(upper), INFINITY))
        halves = node.with_args(body, variable, ZERO, upper), node.with_args(mirrored, variable, ONE, upper)
        return algebra.total(infinite_sum(algebra, half) for half in halves)
    require(upper == INFINITY)
    start = algebra.value(lower)
    k = algebra.dummy(variable, [Bound(start, 1, False)], node.symbols, integer=True)
    summand = algebra.settled(body.substitute({variable.name: k}))
    if all(atom.formula == k or atom.kind == "parity" for atom in summand.atoms if k.name in atom.formula.symbols):
        total = _rational(algebra, summand, k, start)
    else:
        total = algebra.total(c * _of_term(algebra, term, k, start) for c, term in algebra.split(summand, k))
    algebra.steps.append(("So {} is {}.", (node, total)))
    return total


def _of_term(algebra: Algebra, term: Value, k: Formula, start: Value) -> Value:
    if any(atom.kind in ("cos", "sin") for atom in term.atoms):
        return _of_waves(algebra, term, k, start)
    inner = (part for atom in term.atoms if atom.kind == "exp" for part in atom.args[0].atoms)
    if not any(part.kind == "log" and k.name in part.formula.symbols for part in inner):
        return hypergeometric(algebra, term, k, start, None)
    exponent = -powers.log(algebra, term) / powers.log(algebra, algebra.symbol(k))
    require(start == 1 and k.name not in exponent.symbols and algebra.positive(exponent - 1) and algebra.positive(term))
    algebra.methods.append("the zeta series")
    return special.zeta(algebra, exponent)


def geometric_primitive(k: Value, degree: int, ratio: Value) -> Value:
    """The p(k) for which p(k)·ratioᵏ has the forward difference k^degree · ratioᵏ."""
    require(degree <= 10)
    row, total = [(k + j) ** degree for j in range(degree + 1)], k * 0
    for j in range(degree + 1):
        total += row[0] * (-ratio) ** j / (ratio - 1) ** (j + 1)
        row = [after - before for before, after in pairwise(row)]
    return total


def _of_waves(algebra: Algebra, term: Value, k: Formula, start: Value) -> Value:
    """Damped sines and cosines are geometric series with complex ratios."""
    total = algebra.number(0)
    for kernel in kernels(algebra, term, k):
        line, degree = algebra.coefficients(kernel.exponent, k) or [], kernel.p.whole
        if len(line) != 2 or degree is None or degree < 0 or kernel.powers or kernel.logs:
            raise OutOfReach
        require(algebra.positive(-special.complex_parts(algebra, line[1])[0]))
        first = kernel.scale * powers.exp(algebra, line[0] + line[1] * start)
        total -= first * geometric_primitive(start, degree, powers.exp(algebra, line[1]))
    algebra.methods.append("the geometric series")
    return total


def _linear_factors(algebra: Algebra, value: Value, k: Formula) -> tuple[Value, list[Value], list[Value]]:
    """The z, a and b of z·Π(k + a)/Π(k + b)."""
    content, factors = value.factors()
    scale, above, below = algebra.number(content), list[Value](), list[Value]()
    for factor, exponent in factors:
        line = algebra.coefficients(factor, k)
        if line is None or len(line) > 2 or (len(line) == 2 and not algebra.nonzero(line[1])):
            raise OutOfReach
        scale *= line[-1] ** exponent
        (above if exponent > 0 else below).extend([line[0] / line[-1]] * abs(exponent) * (len(line) - 1))
    return scale, above, below


def _rational(algebra: Algebra, summand: Value, k: Formula, start: Value) -> Value:
    """Each partial fraction sums to a polygamma function. Terms that alternate, and tend to 0, are paired first."""
    own = algebra.atom_of(k)
    require(len(summand.above.by_power(own)) < len(summand.below.by_power(own)))
    require(algebra.nonzero(summand.below.by_power(own)[-1]))
    if any(atom.kind == "parity" and k.name in atom.formula.symbols for atom in summand.atoms):
        j = algebra.dummy(k, [Bound(algebra.number(0), 1, False)], summand.symbols | start.symbols, integer=True)
        pair = algebra.total(algebra.at(summand.formula, k, start + 2 * algebra.symbol(j) + step) for step in (0, 1))
        summand, k, own, start = pair, j, algebra.atom_of(j), algebra.number(0)
    require(len(summand.above.by_power(own)) + 2 <= len(summand.below.by_power(own)))
    poles, total = _linear_factors(algebra, summand.below, k)[1], algebra.number(0)
    for pole in [pole for place, pole in enumerate(poles) if pole not in poles[:place]]:
        require(all(other == pole or algebra.nonzero(other - pole) for other in poles))
        require(algebra.positive(start + pole) or ((start + pole).rational or 0) % 1)
        rest, order = summand * (algebra.of(own) + pole) ** poles.count(pole), poles.count(pole)
        for taken in range(order):
            m = order - taken - 1
            tail = special.polygamma(algebra, algebra.number(m), start + pole) * Fraction((-1) ** (m + 1), factorial(m))
            total += rest.replace(own, -pole) / factorial(taken) * tail
            rest = slope(algebra, rest.formula, k) if m else rest
    algebra.note("partial fractions", "Each partial fraction of {} sums to a polygamma function.", summand)
    return total


def hypergeometric(algebra: Algebra, term: Value, k: Formula, lower: Value, upper: Value | None) -> Value:
    """The sum from `lower` to infinity, or to an `upper` near which the terms stop."""
    body, index = term.formula, algebra.symbol(k)
    ratio = algebra.at(body, k, index + 1) / algebra.value(body)
    z, above, below = _linear_factors(algebra, ratio, k)
    weights = []  # the roots of the polynomial that multiplies a plain hypergeometric term
    while pair := min(_cancelling(above, below), key=lambda pair: pair[2], default=None):
        above.remove(pair[0])
        below.remove(pair[1])
        weights += [pair[1] + j for j in range(pair[2])]
    factorials = [b for b in below if b.whole is not None and not any(a.whole is not None for a in above)]
    start = 1 - factorials[0] if factorials else lower
    above = [a + start for a in above] + [algebra.number(1)] * (not factorials)
    below = [b + start for b in below]
    if factorials:
        below.remove(algebra.number(1))
    require(all(map(algebra.positive, below)))
    total = run_of_terms(algebra, body, k, lower, (start - lower).whole)
    if upper is not None:
        overhang = next((count for a in above if (count := (start - a - upper).whole) is not None), None)
        total -= run_of_terms(algebra, body, k, upper + 1, overhang)
    values = [algebra.product(start + j + root for root in weights) for j in range(len(weights) + 1)]
    first = next((j for j, value in enumerate(values) if algebra.nonzero(value)), None)
    if first is None:
        raise OutOfReach
    scale = algebra.at(body, k, start + first) * factorial(first) / values[first] / _pochhammer(above, below, z, first)
    for m in range(len(weights) + 1):
        if values[0] != 0:
            tail = _closed(algebra, [a + m for a in above], [b + m for b in below], z, stops=upper is not None)
            total += scale * values[0] / factorial(m) * _pochhammer(above, below, z, m) * tail
        values = [after - before for before, after in pairwise(values)]
    algebra.note("a known series", "Neighbouring terms of {} have the ratio {}, that of a known series.", term, ratio)
    return total


def _cancelling(above: Sequence[Value], below: Sequence[Value]) -> list[tuple[Value, Value, int]]:
    gaps = ((a, b, (a - b).whole) for a, b in product(above, below))
    return [(a, b, gap) for a, b, gap in gaps if gap is not None and 0 <= gap <= _LONGEST_RUN]


def _pochhammer(above: Sequence[Value], below: Sequence[Value], z: Value, m: int) -> Value:
    ring = z.ring
    return z**m * ring.product(special.rising(a, m) for a in above) / ring.product(special.rising(b, m) for b in below)


def _closed(algebra: Algebra, above: list[Value], below: list[Value], z: Value, stops: bool) -> Value:
    """The hypergeometric function pFq(above; below; z), in the elementary cases."""
    match above, below:
        case [], []:
            return powers.exp(algebra, z)
        case [a], []:
            require(stops or _is_small(algebra, z))
            return powers.power(algebra, 1 - z, -a)
        case [], [b] if b in (powers.HALF, 1 + powers.HALF):
            root, names = _signed_root(algebra, z), ("cosh", "sinh") if algebra.nonnegative(z) else ("cos", "sin")
            wave = algebra.value(tree.call(names[b != powers.HALF], (2 * root).formula))
            return wave if b == powers.HALF else wave / (2 * root)
        case [a, b], [c] if z == 1:
            require(algebra.positive(c - a - b))
            return _gauss(algebra, a, b, c)
        case [a, b], [c] if b == 1 and c == a + 1 and not stops:
            require(_is_small(algebra, z) or (z.is_real and algebra.nonnegative(z + 1) and algebra.positive(1 - z)))
            return a * _lerch(algebra, a, z)
    raise OutOfReach


def _gauss(algebra: Algebra, a: Value, b: Value, c: Value) -> Value:
    below = special.reciprocal_gamma(algebra, c - a) * special.reciprocal_gamma(algebra, c - b)
    return special.gamma(algebra, c) * special.gamma(algebra, c - a - b) * below


def _is_small(algebra: Algebra, z: Value) -> bool:
    if z.is_real and algebra.positive(1 - z) and algebra.positive(1 + z):
        return True
    x, y = special.complex_parts(algebra, z)
    return algebra.positive(1 - x**2 - y**2)


def _signed_root(algebra: Algebra, z: Value) -> Value:
    """Either square root of |z|, without absolute values where it is a square."""
    require(side_of(algebra.signs(z)))
    square = algebra.product(factor ** (exponent // 2) for factor, exponent in z.factors()[1])
    return square * powers.square_root(algebra, z / square**2 * side_of(algebra.signs(z)))


def _lerch(algebra: Algebra, a: Value, z: Value) -> Value:
    """Σ zʲ/(j + a) from j = 0."""
    require(a.rational is not None and 0 < a.rational <= _LONGEST_RUN)
    if a == 1:
        return -powers.log(algebra, 1 - z) / z
    if a == powers.HALF:
        root = _signed_root(algebra, z)
        return 2 * algebra.value(tree.call("atanh" if algebra.nonnegative(z) else "atan", root.formula)) / root
    return (_lerch(algebra, a - 1, z) - 1 / (a - 1)) / z
