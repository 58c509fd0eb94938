"""Exponentials, logarithms, roots and absolute values in normal form. Nothing is split unless its sign allows it."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, lcm

from flint import fmpz

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Atom, Bound, Value
from derivations.checking.proving.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, side_of
from derivations.checking.proving.waves import commensurate, cos_sin, half_angle_square, in_sines
from derivations.formula import tree

HALF = Fraction(1, 2)


def beside(algebra: Algebra, level: Value | int, tendency: Value) -> list[Bound]:
    """The bound of an atom that lies on the side of `level` that the sign of `tendency` gives."""
    signs = algebra.signs(tendency)
    return [Bound(algebra.number(0) + level, side_of(signs), 0 not in signs)] if side_of(signs) else []


def exp(algebra: Algebra, value: Value) -> Value:
    growth, angle = algebra.parts(value)
    size = algebra.product(_exp_of_term(algebra, c, term) for c, term in growth.terms())
    if angle == 0:
        return size
    cosine, sine = cos_sin(algebra, angle)
    return size * (cosine + algebra.i * sine)


def _exp_of_term(algebra: Algebra, coefficient: Fraction, term: Value) -> Value:
    if (atom := term.atom) and atom.kind == "log" and (atom.real or coefficient.denominator == 1):
        return rational_power(algebra, atom.args[0], coefficient)

    def make(exponent: Value) -> Atom:
        atom = Atom("exp", (exponent,), tree.call("exp", exponent.formula), exponent.is_real)
        atom.bounds = lambda: [*beside(algebra, 1, exponent), Bound(algebra.number(0), 1)]
        return atom

    return _graded(algebra, algebra.live("exp"), term * coefficient, make)


def _graded(algebra: Algebra, kin: list[Atom], exponent: Value, make: Callable[[Value], Atom]) -> Value:
    """A whole power of the one atom that serves all rational multiples of this exponent, refined if need be."""
    atom, ratio = commensurate(kin, exponent)
    if atom is None:
        sign = 1 if exponent.numerator.leading_coefficient() > 0 else -1
        return algebra.adjoin(make(exponent * sign)) ** sign
    if ratio.denominator > 1:
        coarse, atom = atom, make(atom.args[0] / ratio.denominator)
        finer = algebra.adjoin(atom)
        atom.rank = coarse.rank
        algebra.relate(coarse, 1, finer**ratio.denominator)
    return algebra.of(atom) ** ratio.numerator


def log(algebra: Algebra, value: Value) -> Value:
    """In a real claim a logarithm is defined only of positive numbers, where it is that of the absolute value."""
    signs = algebra.signs(value)
    require(value != 0)
    if signs == NEGATIVE and algebra.letters.complex:
        return log(algebra, -value) + algebra.i * algebra.pi
    require(not signs <= NONPOSITIVE)
    if not value.is_real and _has_plain_angle(algebra, value):
        return log(algebra, absolute(algebra, value)) + algebra.i * algebra.value(tree.call("arg", value.formula))
    if not value.is_real or (algebra.letters.complex and -1 in signs):
        return algebra.function("log", value, real=False)
    content, factors = in_sines(algebra, value).factors()
    numbers = algebra.total(algebra.function("log", algebra.number(p)) * e for p, e in _primes(abs(content)))
    return numbers + algebra.total(_log_of_factor(algebra, _size(algebra, f)) * e for f, e in factors)


def _has_plain_angle(algebra: Algebra, value: Value) -> bool:
    x, y = algebra.parts(value)
    return x.is_real and y.is_real and (algebra.positive(x) or algebra.signs(y) in (POSITIVE, NEGATIVE))


def _log_of_factor(algebra: Algebra, factor: Value) -> Value:
    match factor.atom:
        case Atom(kind="exp", args=(exponent,)):
            return exponent.current()
        case Atom(kind="root", args=(base, degree)):
            return log(algebra, base.current()) / degree
        case Atom(kind="power", args=(exponent, base)) if algebra.nonnegative(base):
            return log(algebra, base.current()) * exponent
    return algebra.function("log", factor, bounds=lambda: beside(algebra, 0, factor - 1))


def _primes(number: Fraction) -> list[tuple[int, int]]:
    """A large cofactor stays whole, which is sound."""
    require(number.numerator.bit_length() + number.denominator.bit_length() < 2000)
    parts = ((number.numerator, 1), (number.denominator, -1))
    return [(int(p), sign * int(e)) for part, sign in parts for p, e in fmpz(part).factor_smooth(24)]


def absolute(algebra: Algebra, value: Value) -> Value:
    if not value.is_real:
        first, second = algebra.parts(value)
        if first.is_real and second.is_real:
            return rational_power(algebra, first**2 + second**2, HALF)
        return algebra.function("abs", value, real=True, bounds=lambda: [Bound(algebra.number(0), 1, False)])
    if side := side_of(algebra.signs(value)):
        return value * side
    content, factors = value.factors()
    return algebra.product((_size(algebra, f) if e % 2 else f) ** e for f, e in factors) * abs(content)


def _size(algebra: Algebra, factor: Value) -> Value:
    if side := side_of(algebra.signs(factor)):
        return factor * side
    growth = (factor + 1).atom
    algebra.forks.append(growth.args[0] if growth and growth.kind == "exp" else factor)
    size = algebra.function("abs", factor, bounds=lambda: [Bound(algebra.number(0), 1, algebra.nonzero(factor))])
    if size.atom and not size.atom.rule:
        algebra.relate(size.atom, 2, factor**2)
    return size


def power(algebra: Algebra, base: Value, exponent: Value) -> Value:
    if (ratio := exponent.rational) is not None:
        return rational_power(algebra, base, ratio)
    if base == 0:
        return base if algebra.positive(exponent) else _opaque_power(algebra, base, exponent)
    touches_zero = any(algebra.signs(factor) in (NONNEGATIVE, NONPOSITIVE) for factor, _ in base.factors()[1])
    if (algebra.positive(base) and not touches_zero) or (
        not base.symbols and not base.is_real and _has_plain_angle(algebra, base)
    ):
        return exp(algebra, exponent * log(algebra, base))
    if not base.is_real and (angle := _angle_of_unit(algebra, base)) is not None and exponent.is_integer:
        return exp(algebra, algebra.i * angle * exponent)
    content, factors = base.factors()
    result, rest = power(algebra, algebra.number(abs(content)), exponent), algebra.number(1 if content > 0 else -1)
    for factor, multiplicity in factors:
        signs = algebra.signs(factor)
        side = side_of(signs) or int(exponent.is_integer)
        if side:
            size = power if signs in (POSITIVE, NEGATIVE) else _power_of_factor
            result *= size(algebra, factor * side, exponent * multiplicity)
        rest *= (algebra.number(side) if side else factor) ** multiplicity
    if rest == -1 and exponent.is_integer:
        return result * cos_sin(algebra, algebra.pi * exponent)[0]
    return result if rest == 1 else result * _power_of_factor(algebra, rest, exponent)


def _angle_of_unit(algebra: Algebra, base: Value) -> Value | None:
    for atom in [atom for atom in base.atoms if atom.kind == "cos"]:
        for multiple in (1, -1, 2, -2):
            if exp(algebra, algebra.i * atom.args[0] * multiple) == base:
                return atom.args[0] * multiple
    return None


def _opaque_power(algebra: Algebra, base: Value, exponent: Value) -> Value:
    return algebra.unknown("opaque power", (exponent, base), tree.power(base.formula, exponent.formula))


def _power_of_factor(algebra: Algebra, base: Value, exponent: Value) -> Value:
    """A base that may vanish or be negative has no logarithm, but its exponents still add."""

    def make(part: Value) -> Atom:
        real = base.is_real and part.is_real and (part.is_integer or algebra.nonnegative(base))
        atom = Atom("power", (part, base), tree.power(base.formula, part.formula), real)
        atom.bounds = lambda: beside(algebra, 0, base) if algebra.nonnegative(base) else []
        return atom

    result = algebra.number(1)
    for coefficient, term in exponent.terms():
        if term == 1:
            require(coefficient.denominator == 1 or algebra.nonnegative(base) or not algebra.letters.complex)
            result *= rational_power(algebra, base, coefficient)
        else:
            kin = [atom for atom in algebra.live("power") if atom.args[1] == base]
            result *= _graded(algebra, kin, term * coefficient, make)
    return result


def square_root(algebra: Algebra, value: Value) -> Value:
    return rational_power(algebra, value, HALF)


def rational_power(algebra: Algebra, base: Value, exponent: Fraction) -> Value:
    if exponent.denominator == 1 or base == 0:
        return base**exponent.numerator
    require(exponent.denominator <= 120)
    if not base.is_real:
        return _root_of_unknown_sign(algebra, base, exponent.denominator) ** exponent.numerator
    content, factors = in_sines(algebra, base).factors()
    result = algebra.product(_of_size(algebra, algebra.number(p), exponent * e) for p, e in _primes(abs(content)))
    rest = algebra.number(1 if content > 0 else -1)
    for factor, multiplicity in factors:
        side = side_of(algebra.signs(factor))
        whole = multiplicity if side else multiplicity - multiplicity % 2
        result *= _of_size(algebra, _size(algebra, factor), exponent * whole) if whole else 1
        rest *= (algebra.number(side) if side else factor) ** (multiplicity % 2)
    return result * _root_of_unknown_sign(algebra, rest, exponent.denominator) ** exponent.numerator


def _root_of_unknown_sign(algebra: Algebra, base: Value, degree: int) -> Value:
    if base == 1:
        return base
    if algebra.nonnegative(base):
        return _radical(algebra, base, degree)
    if algebra.letters.complex or not base.is_real:
        require(degree % 2 == 0)  # an odd root may be the real one or the principal one
        return algebra.i if base == -1 and degree == 2 else _branch(algebra, "principal root", base, degree)
    if degree % 2:
        return base if base == -1 else _branch(algebra, "odd root", base, degree)
    if algebra.signs(base) == NEGATIVE:
        raise OutOfReach
    return _radical(algebra, base, degree)


def _branch(algebra: Algebra, kind: str, base: Value, degree: int) -> Value:
    formula = tree.call("root", base.formula, tree.number(degree))
    root = algebra.unknown(kind, (base, algebra.number(degree)), formula, real=kind == "odd root")
    if root.atom and not root.atom.rule and base.below == 1:
        algebra.relate(root.atom, degree, base)
    return root


def _of_size(algebra: Algebra, size: Value, exponent: Fraction) -> Value:
    """A rational power of something irreducible that is not negative."""
    if exponent.denominator == 1:
        return size**exponent.numerator
    match size.atom:
        case Atom(kind="exp", args=(argument,)):
            return exp(algebra, argument * exponent)
        case Atom(kind="root", args=(base, degree)):
            return _of_size(algebra, base.current(), exponent / (degree.whole or 1))
    if exponent.denominator == 2 and (root := _denested(algebra, size)) is not None:
        return root**exponent.numerator
    part = exponent - floor(exponent)
    return size ** floor(exponent) * _radical(algebra, size, part.denominator) ** part.numerator


def _denested(algebra: Algebra, size: Value) -> Value | None:
    if (half := half_angle_square(algebra, size)) is not None:
        return absolute(algebra, half) * square_root(algebra, algebra.number(2))
    inner = [atom for atom in size.atoms if atom.kind == "root" and atom.args[1] == 2]
    if len(inner) != 1:
        return None
    free, bound = size.by_power(inner[0])
    norm = free**2 - (bound * algebra.of(inner[0])) ** 2
    content, factors = norm.factors()
    is_square = content > 0 and not any(e % 2 for _, e in [*factors, *_primes(content)])
    if not (is_square and algebra.nonnegative(free) and (side := side_of(algebra.signs(bound)))):
        return None
    spread = square_root(algebra, norm)
    return square_root(algebra, (free + spread) / 2) + square_root(algebra, (free - spread) / 2) * side


def _radical(algebra: Algebra, base: Value, degree: int) -> Value:
    """All roots of one base are powers of one atom."""
    coarse = next((atom for atom in algebra.live("root") if atom.args[0] == base), None)
    known = (coarse.args[1].whole or 1) if coarse else 1
    if coarse and known % degree == 0:
        return algebra.of(coarse) ** (known // degree)
    finest = lcm(known, degree)
    formula = tree.call("sqrt", base.formula) if finest == 2 else tree.call("root", base.formula, tree.number(finest))
    atom = Atom("root", (base, algebra.number(finest)), formula)
    atom.bounds = lambda: [Bound(algebra.number(0), 1, algebra.positive(base)), *beside(algebra, 1, base - 1)]
    root = algebra.adjoin(atom)
    algebra.relate(atom, finest, base)
    if coarse:
        atom.rank = coarse.rank
        algebra.relate(coarse, 1, root ** (finest // known))
    return root ** (finest // degree)
