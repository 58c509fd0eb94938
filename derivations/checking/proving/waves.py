"""Sines and cosines as polynomials in those of a few basic angles, with sin² = 1 − cos²."""

from fractions import Fraction
from math import lcm

from flint import fmpz_poly

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import require
from derivations.checking.proving.ring import Atom, Bound, Value, horner
from derivations.checking.proving.signs import side_of
from derivations.formula import tree

type Pair = tuple[Value, Value]  # cosine and sine

_LARGEST_MULTIPLE = 64


def commensurate(kin: list[Atom], argument: Value) -> tuple[Atom | None, Fraction]:
    """The atom whose first argument this one is a modest rational multiple of, and that multiple."""
    for atom in kin:
        known = atom.args[0].current()
        ratio = (argument / known).rational if set(known.atoms) == set(argument.atoms) and known != 0 else None
        if ratio and max(abs(ratio.numerator), ratio.denominator) <= _LARGEST_MULTIPLE:
            return atom, ratio
    return None, Fraction(1)


def cos_sin(algebra: Algebra, angle: Value) -> Pair:
    pair = algebra.number(1), algebra.number(0)
    for coefficient, term in angle.terms():
        pair = _added(pair, _of_term(algebra, coefficient, term))
    return pair


def _added(first: Pair, second: Pair) -> Pair:
    return first[0] * second[0] - first[1] * second[1], first[1] * second[0] + first[0] * second[1]


def _multiple(pair: Pair, count: int) -> Pair:
    require(abs(count) <= 16 * _LARGEST_MULTIPLE)
    if count <= 1:
        return pair if count == 1 else _multiple((pair[0], -pair[1]), -count) if count else (pair[0] ** 0, pair[0] * 0)
    half = _multiple(pair, count // 2)
    return _added(_added(half, half), pair) if count % 2 else _added(half, half)


def _of_term(algebra: Algebra, coefficient: Fraction, term: Value) -> Pair:
    turns = term / algebra.pi if any(atom.kind == "pi" for atom in term.atoms) else None
    if turns == 1:
        return _cosine_of_pi(algebra, coefficient), _cosine_of_pi(algebra, Fraction(1, 2) - coefficient)
    if turns is not None and turns.is_integer and coefficient.denominator == 1:
        return _parity(algebra, turns) ** (coefficient.numerator % 2), algebra.number(0)
    if (atom := term.atom) and atom.kind in ("atan", "asin") and coefficient.denominator == 1:
        ratio = atom.args[0].current()
        root = algebra.value(tree.call("sqrt", (1 + ratio**2 if atom.kind == "atan" else 1 - ratio**2).formula))
        return _multiple((1 / root, ratio / root) if atom.kind == "atan" else (root, ratio), coefficient.numerator)
    return _of_basic_angle(algebra, term * coefficient)


def _parity(algebra: Algebra, count: Value) -> Value:
    ends = [Bound(algebra.number(-side), side, False) for side in (1, -1)]
    formula = tree.power(tree.number(-1), count.formula)
    parity = algebra.unknown("parity", (count,), formula, integer=True, bounds=lambda: ends)
    if parity.atom and not parity.atom.rule:
        algebra.relate(parity.atom, 2, algebra.number(1))
    return parity


def _of_basic_angle(algebra: Algebra, angle: Value) -> Pair:
    cosine, ratio = commensurate(algebra.live("cos"), angle)
    if cosine is None:
        sign = 1 if angle.numerator.leading_coefficient() > 0 else -1
        return _multiple(_new_angle(algebra, angle * sign), sign)
    sine = algebra.atoms[cosine.place + 1]
    pair = algebra.of(cosine), algebra.of(sine)
    if ratio.denominator > 1:
        pair = _new_angle(algebra, cosine.args[0] / ratio.denominator)
        algebra.atoms[-2].rank, algebra.atoms[-1].rank = cosine.rank, sine.rank
        for atom, value in zip((sine, cosine), reversed(_multiple(pair, ratio.denominator)), strict=True):
            algebra.relate(atom, 1, value)
    return _multiple(pair, ratio.numerator)


def _new_angle(algebra: Algebra, angle: Value) -> Pair:
    cosine, sine = (Atom(name, (angle,), tree.call(name, angle.formula), angle.is_real) for name in ("cos", "sin"))
    cosine.bounds = lambda: _bounds_of_sine(algebra, angle + algebra.pi / 2)
    sine.bounds = lambda: _bounds_of_sine(algebra, angle)
    pair = algebra.adjoin(cosine), algebra.adjoin(sine)
    algebra.relate(sine, 2, 1 - pair[0] ** 2)
    return pair


def half_turn(algebra: Algebra, angle: Value) -> tuple[int, bool] | None:
    """The k with kπ ≤ angle ≤ (k + 1)π, if there is a small one, and whether both inequalities are strict."""
    for k in (0, -1, 1, -2, 2, 3, 4):
        above = algebra.signs(angle - algebra.pi * k)
        if side_of(above) > 0 and side_of(below := algebra.signs(algebra.pi * (k + 1) - angle)) > 0:
            return k, 0 not in above | below
        if k == -1 and not side_of(above) and not side_of(algebra.signs(angle)):
            break
    return None


def _bounds_of_sine(algebra: Algebra, angle: Value) -> list[Bound]:
    peakless = half_turn(algebra, angle + algebra.pi / 2)
    ends = [Bound(algebra.number(-side), side, bool(peakless and peakless[1])) for side in (1, -1)]
    if (turn := half_turn(algebra, angle)) is None:
        return ends
    side = -1 if turn[0] % 2 else 1
    return [Bound(algebra.number(0), side, turn[1]), *(end for end in ends if end.side != side)]


def _cosine_of_pi(algebra: Algebra, turns: Fraction) -> Value:
    """cos(π·turns), in surds or as a polynomial in one algebraic number."""
    turns = min(turns % 2, -turns % 2)
    if turns > Fraction(1, 2):
        return -_cosine_of_pi(algebra, 1 - turns)
    if turns.denominator in (1, 2, 3, 4, 6):
        square = {1: 4, 2: 0, 3: 1, 4: 2, 6: 3}[turns.denominator]
        return algebra.value(tree.call("sqrt", tree.number(square))) / 2
    if turns.denominator == 12:
        quarter = _of_term(algebra, Fraction(1, 4), algebra.pi)
        return _added(quarter, _of_term(algebra, turns - Fraction(1, 4), algebra.pi))[0]
    kind = "cosine of a fraction of pi"
    coarse = next(iter(algebra.live(kind)), None)
    known = ((1 / coarse.args[0]).whole or 1) if coarse else 1
    parts = lcm(known, turns.denominator, 2)
    require(parts <= 180)
    atom = coarse
    if atom is None or parts != known:
        step = algebra.number(Fraction(1, parts))
        atom = Atom(kind, (step,), tree.call("cos", (algebra.pi * step).formula))
        minimal = _polynomial(fmpz_poly.cos_minpoly(2 * parts), algebra.adjoin(atom) * 2)
        degree = len(minimal.by_power(atom)) - 1
        algebra.relate(atom, degree, algebra.of(atom) ** degree - minimal / 2**degree)
        if coarse:
            algebra.relate(coarse, 1, _polynomial(fmpz_poly.chebyshev_t(parts // known), algebra.of(atom)))
    return _polynomial(fmpz_poly.chebyshev_t(int(turns * parts)), algebra.of(atom))


def _polynomial(polynomial: fmpz_poly, point: Value) -> Value:
    return horner([point.ring.number(int(c)) for c in polynomial.coeffs()], point)


def in_sines(algebra: Algebra, value: Value) -> Value:
    """The value with each factor 1 − cos² written as sin², and left unreduced so that it can be factored."""
    parts = [value.numerator, value.denominator]
    for cosine in [atom for atom in value.atoms if atom.kind == "cos"]:
        square, sine = (1 - algebra.of(cosine) ** 2).numerator, algebra.of(algebra.atoms[cosine.place + 1]).numerator
        for k in (0, 1):
            while not parts[k].is_zero() and (parts[k] % square).is_zero():
                parts[k] = parts[k] / square * sine**2
    return Value(algebra, *parts)


def half_angle_square(algebra: Algebra, value: Value) -> Value | None:
    """The y with value = 2y², if the value is 1 ± cos x."""
    if len(value.atoms) == 1 and (atom := value.atoms[0]).kind == "cos":
        for k, sign in enumerate((1, -1)):
            if value == 1 + algebra.of(atom) * sign:
                return cos_sin(algebra, atom.args[0] / 2)[k]
    return None
