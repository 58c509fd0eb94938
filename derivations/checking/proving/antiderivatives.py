"""Candidates for an antiderivative. None is trusted: the caller differentiates it back."""

from collections.abc import Iterator
from contextlib import suppress

from derivations.checking.proving import powers, special
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import slope
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Atom, Value, horner
from derivations.formula import tree
from derivations.formula.tree import Formula, Head
from derivations.limits import off_the_clock
lazy from derivations.checking.proving import suggestions

_DEPTH = 5


def antiderivative(algebra: Algebra, integrand: Value, t: Formula) -> Iterator[Formula]:
    found = None
    with suppress(OutOfReach):
        found = _primitive(algebra, integrand, t, _DEPTH).formula
    if found is not None:
        yield found
    elif algebra.consults and _is_promising(integrand, t):
        with off_the_clock():
            suggested = suggestions.antiderivatives  # imports SymPy
        yield from suggested(algebra, integrand.formula, t)


def _is_promising(integrand: Value, t: Formula) -> bool:
    """A transcendental function over a sum seldom has an antiderivative, and SymPy takes seconds to find that out."""
    moving = [atom for atom in integrand.atoms if t.name in atom.formula.symbols]
    is_algebraic = all(atom.formula == t or atom.kind == "root" for atom in moving)
    return (is_algebraic or len(integrand.denominator) == 1) and not integrand.formula.has(Head.APPLY)


def _primitive(algebra: Algebra, value: Value, t: Formula, depth: int) -> Value:
    require(depth)
    algebra.spend(10)
    value, own = value.current(), algebra.atom_of(t)
    inner = [atom for atom in value.atoms if t.name in atom.formula.symbols and atom is not own]
    if not inner:
        return _rational(algebra, value, own)
    for way in (_by_substitution, _by_parts, _by_a_second_root):
        for atom in sorted(inner, key=lambda atom: -atom.rank)[:3]:
            with suppress(OutOfReach):
                return way(algebra, value, t, atom, depth - 1)
    terms = algebra.split(value, t)
    require(len(terms) > 1)
    return algebra.total(c * _primitive(algebra, term, t, depth - 1) for c, term in terms)


def _by_substitution(algebra: Algebra, value: Value, t: Formula, atom: Atom, depth: int) -> Value:
    """Take the atom for the new variable."""
    own = algebra.atom_of(t)
    u = algebra.dummy(tree.symbol("u"), algebra.bounds(atom)[:1] if atom.kind in ("exp", "root") else (), value.symbols)
    new = algebra.symbol(u)
    rest = (value / slope(algebra, atom.formula, t)).replace(atom, new)
    if atom.kind == "sin":
        cosine = algebra.atoms[atom.place - 1]
        rest = _eliminate(algebra, rest, cosine, 2, 1 - new**2)
    elif atom.kind == "root" and own in rest.atoms:
        base, degree = atom.args[0].current(), atom.args[1].whole or 1
        free, *middle, top = base.by_power(own)
        require(all(part == 0 for part in middle))
        rest = _eliminate(algebra, rest, own, len(middle) + 1, (new**degree - free) / top)
    require(t.name not in rest.symbols)
    return algebra.at(_primitive(algebra, rest, u, depth).formula, u, algebra.of(atom))


def _by_a_second_root(algebra: Algebra, value: Value, t: Formula, atom: Atom, depth: int) -> Value:
    """Euler's substitution: the ratio of the roots of two linear factors makes both their product and t rational."""
    roots = [other for other in value.atoms if other.kind == "root" and t.name in other.formula.symbols]
    require(len(roots) == 2 and atom is roots[0] and all(root.args[1] == 2 for root in roots))
    (b, a), (d, c) = (_line(algebra, root.args[0], t) for root in roots)
    u = algebra.dummy(tree.symbol("u"), algebra.bounds(atom)[:1], value.symbols)
    new, ratio = algebra.symbol(u), algebra.of(roots[0]) / algebra.of(roots[1])
    rest = (value / slope(algebra, ratio.formula, t)).replace(atom, new * algebra.of(roots[1]))
    rest = rest.replace(algebra.atom_of(t), (b - d * new**2) / (c * new**2 - a))
    require(t.name not in rest.symbols)
    return algebra.at(_primitive(algebra, rest, u, depth).formula, u, ratio)


def _line(algebra: Algebra, value: Value, t: Formula) -> list[Value]:
    line = algebra.coefficients(value, t) or []
    require(len(line) == 2)
    return line


def _eliminate(algebra: Algebra, value: Value, atom: Atom, degree: int, power: Value) -> Value:
    """Replace that power of the atom, which must be the only way it occurs."""
    parts = [part.by_power(atom) for part in (value.above, value.below)]
    require(all(c == 0 for part in parts for k, c in enumerate(part) if k % degree))
    return horner(parts[0][::degree], power) / horner(parts[1][::degree], power)


def _by_parts(algebra: Algebra, value: Value, t: Formula, atom: Atom, depth: int) -> Value:
    """Differentiate away the highest power of a logarithm or an inverse function."""
    require(atom.kind in ("log", "atan", "asin", "erf"))
    *lower, top = value.by_power(atom)
    factor, cofactor = algebra.of(atom) ** len(lower), _primitive(algebra, top, t, depth)
    require(atom not in cofactor.atoms)
    rest = value - top * factor - cofactor * slope(algebra, factor.formula, t)
    return cofactor * factor + _primitive(algebra, rest, t, depth)


def _rational(algebra: Algebra, value: Value, own: Atom) -> Value:
    """Partial fractions, for factors of degree one and two."""
    t, total = algebra.of(own), algebra.number(0)
    for factor, _ in [pair for pair in value.below.factors()[1] if own in pair[0].atoms]:
        terms = factor.by_power(own)
        require(len(terms) <= 3)
        while order := next((e for f, e in value.below.factors()[1] if f == factor), 0):
            algebra.spend(10)
            top = _remainder(value * factor**order, own, terms)
            piece, left = _fraction(algebra, top, terms, order, t)
            total, value = total + piece, value - horner(top, t) / factor**order + left
    return total + algebra.total(c * t ** (k + 1) / (k + 1) for k, c in enumerate(value.by_power(own)))


def _remainder(value: Value, own: Atom, modulus: list[Value]) -> list[Value]:
    """The coefficients of a rational function modulo a linear or quadratic polynomial."""
    if len(modulus) == 2:
        return [value.replace(own, -modulus[0] / modulus[1])]
    q, p = (term / modulus[2] for term in modulus[:2])

    def reduced(polynomial: Value) -> tuple[Value, Value]:
        low = high = polynomial * 0
        for coefficient in reversed(polynomial.by_power(own)):
            low, high = coefficient - high * q, low - high * p
        return low, high

    (a, b), (c, d) = reduced(value.above), reduced(value.below)
    norm = c**2 - c * d * p + d**2 * q
    return [(a * (c - d * p) + b * d * q) / norm, (b * c - a * d) / norm]


def _fraction(algebra: Algebra, top: list[Value], terms: list[Value], order: int, t: Value) -> tuple[Value, Value]:
    """Part of the antiderivative of top/factor^order, and the fraction of lower order that is left to integrate."""
    factor, zero = horner(terms, t), algebra.number(0)
    weight = top[-1] / (terms[-1] * (len(terms) - 1))
    size = powers.absolute(algebra, factor)
    exact = weight * (powers.log(algebra, size) if order == 1 else factor ** (1 - order) / (1 - order))
    if len(terms) == 2 or (rest := top[0] - weight * terms[1]) == 0:
        return exact, zero
    c, b, a = terms
    room, rate = 4 * a * c - b**2, 2 * a * t + b
    if order > 1:
        scale = rest / (room * (order - 1)) / factor ** (order - 1)
        return exact + scale * rate, scale * 2 * a * (2 * order - 3)
    root = powers.square_root(algebra, powers.absolute(algebra, room))
    if algebra.positive(room):
        return exact + 2 * rest / root * special.atan(algebra, rate / root), zero
    return exact + rest / root * powers.log(algebra, powers.absolute(algebra, (rate - root) / (rate + root))), zero
