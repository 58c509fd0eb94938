"""Rational functions over atoms, in lowest terms and reduced by the relations among the atoms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from derivations.checking.proving.failures import Budget, Crowded, require
from derivations.formula import tree
from derivations.formula.tree import Formula

type Polynomial = Any  # flint's fmpq_mpoly
type Operand = Value | int | Fraction

TERMS, DEGREE, BITS = 3000, 400, 200_000


@dataclass(frozen=True)
class Bound:
    value: Value
    side: int  # 1 if the atom lies above the value, -1 if below
    strict: bool = True


@dataclass(eq=False)
class Atom:
    """A quantity that is treated as an unknown of its own: a letter, sin x, a sum that has no closed form."""

    kind: str
    args: tuple[Value, ...]
    formula: Formula
    real: bool = True
    integer: bool = False
    bounds: Callable[[], Sequence[Bound]] = tuple
    rule: tuple[int, Polynomial] | None = None  # this power of the atom is that polynomial
    place: int = 0
    rank: int = 0  # an atom outranks those that it is made of


class Ring:
    def __init__(self, width: int, budget: Budget) -> None:
        self.spend = budget.spend
        self.context = fmpq_mpoly_ctx.get(("x", width), "lex")
        self.one = self.context.constant(1)
        self._generators: list[Polynomial] = []
        self._factored: dict[str, tuple[Any, list[tuple[Polynomial, int]]]] = {}
        self.atoms: list[Atom] = []
        self.ruled: list[Atom] = []
        self.revisions = 0  # counts the discoveries after which earlier work could come out simpler
        self.epoch = 0  # counts the relations, so that a value knows whether it is reduced by all of them

    def number(self, value: int | Fraction) -> Value:
        exact = value if isinstance(value, int) else fmpq(value.numerator, value.denominator)
        return Value(self, self.context.constant(exact))

    def total(self, values: Iterable[Value]) -> Value:
        return sum(values, self.number(0))

    def product(self, values: Iterable[Value]) -> Value:
        return prod(values, start=self.number(1))

    def adjoin(self, atom: Atom) -> Value:
        if len(self.atoms) == self.context.nvars():
            raise Crowded
        self._generators.append(self.context.gen(len(self.atoms)))
        atom.place = atom.rank = len(self.atoms)
        self.atoms.append(atom)
        return self.of(atom)

    def of(self, atom: Atom) -> Value:
        return self.quotient(self.generator(atom)) if atom.rule else Value(self, self.generator(atom))

    def generator(self, atom: Atom) -> Polynomial:
        return self._generators[atom.place]

    def live(self, kind: str) -> list[Atom]:
        """The atoms of a kind that have not been replaced by others."""
        return [atom for atom in self.atoms if atom.kind == kind and not (atom.rule and atom.rule[0] == 1)]

    def find(self, kind: str, *args: Value) -> Atom | None:
        return next((atom for atom in self.atoms if atom.kind == kind and atom.args == args), None)

    def relate(self, atom: Atom, degree: int, value: Value) -> None:
        """Record that a power of the atom equals a polynomial."""
        require(value.denominator.is_one())
        atom.rule = (degree, value.numerator)
        self.epoch += 1
        self.revisions += degree == 1
        if atom not in self.ruled:
            self.ruled.append(atom)

    def quotient(self, numerator: Polynomial, denominator: Polynomial = None) -> Value:
        numerator = self._reduce(numerator)
        if denominator is None or denominator.is_one():
            return Value(self, numerator)
        denominator = self._reduce(denominator)
        require(not denominator.is_zero())
        if not denominator.is_constant() and not (common := numerator.gcd(denominator)).is_one():
            numerator, denominator = numerator / common, denominator / common
        if (conjugate := self._conjugate(denominator)) is not None:
            return self.quotient(numerator * conjugate, denominator * conjugate)
        scale = denominator.leading_coefficient()
        return Value(self, numerator / scale, denominator / scale)

    def _conjugate(self, denominator: Polynomial) -> Polynomial | None:
        """A factor that clears a square root of a number from the denominator, and that cannot vanish."""
        surds = [] if denominator.is_constant() else [atom for atom in self.ruled if _is_surd(atom)]
        degrees = denominator.degrees() if surds else ()
        for atom in surds:
            if degrees[atom.place] == 1:
                free, bound = by_power(denominator, atom)
                if free.is_zero() or all(map(_is_surd, self.atoms_of(denominator))):
                    return free - bound * self.generator(atom)
        return None

    def _reduce(self, polynomial: Polynomial) -> Polynomial:
        require(len(polynomial) <= TERMS)
        self.spend(1 + len(polynomial) // 8)
        if not self.ruled or polynomial.is_constant():
            return polynomial
        degrees = polynomial.degrees()
        for atom in reversed(self.ruled):
            if atom.rule and degrees[atom.place] >= atom.rule[0]:
                degree, replacement = atom.rule
                high, low = divmod(polynomial, self.generator(atom) ** degree)
                return self._reduce(low + _product(high, replacement))
        return polynomial

    def factor(self, polynomial: Polynomial) -> tuple[Any, list[tuple[Polynomial, int]]]:
        if len(polynomial) <= 1:
            powers = zip(self._generators, polynomial.degrees(), strict=False)
            return polynomial.leading_coefficient(), [(x, int(k)) for x, k in powers if k > 0]
        if (key := polynomial.str()) not in self._factored:
            self.spend(10 + len(polynomial))
            self._factored[key] = polynomial.factor()
        return self._factored[key]

    def atoms_of(self, polynomial: Polynomial) -> list[Atom]:
        return [atom for atom, degree in zip(self.atoms, polynomial.degrees(), strict=False) if degree > 0]


def _is_surd(atom: Atom) -> bool:
    return atom.rule is not None and atom.rule[0] == 2 and atom.rule[1].is_constant() and atom.rule[1] != 1


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if right.is_one():
        return left
    require(len(left) * len(right) <= 30 * TERMS and left.total_degree() + right.total_degree() <= DEGREE)
    return left * right


def by_power(polynomial: Polynomial, atom: Atom) -> list[Polynomial]:
    """The coefficients of the atom's powers, from the constant term up."""
    coefficients: list[Polynomial] = []
    generator = polynomial.context().gen(atom.place)
    while not coefficients or not polynomial.is_zero():
        polynomial, remainder = divmod(polynomial, generator)
        coefficients.append(remainder)
    return coefficients


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Value:
    """A quotient of polynomials. `==` is true only where equality is certain; false means unknown."""

    def __init__(self, ring: Ring, numerator: Polynomial, denominator: Polynomial = None) -> None:
        self.ring, self.numerator = ring, numerator
        self.denominator = ring.one if denominator is None else denominator
        self._epoch = ring.epoch

    def _lift(self, other: Operand) -> Value:
        return other if isinstance(other, Value) else self.ring.number(other)

    def __add__(self, operand: Operand) -> Value:
        other = self._lift(operand)
        if self.denominator == other.denominator:
            return self.ring.quotient(self.numerator + other.numerator, self.denominator)
        numerator = _product(self.numerator, other.denominator) + _product(other.numerator, self.denominator)
        return self.ring.quotient(numerator, _product(self.denominator, other.denominator))

    def __mul__(self, operand: Operand) -> Value:
        other = self._lift(operand)
        for number, rest in ((other, self), (self, other)):
            if number.numerator.is_constant() and number.denominator.is_one() and not number.numerator.is_zero():
                rest = rest.current()
                return Value(self.ring, rest.numerator * number.numerator, rest.denominator)
        numerator = _product(self.numerator, other.numerator)
        return self.ring.quotient(numerator, _product(self.denominator, other.denominator))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return self * -1

    def __sub__(self, other: Operand) -> Value:
        return self + -other

    def __rsub__(self, other: Operand) -> Value:
        return -self + other

    def __truediv__(self, other: Operand) -> Value:
        return self * self._lift(other) ** -1

    def __rtruediv__(self, other: Operand) -> Value:
        return self**-1 * other

    def __pow__(self, exponent: int) -> Value:
        if exponent < 0:
            return self.ring.quotient(self.denominator, self.numerator) ** -exponent
        if exponent < 2:
            return self if exponent else self.ring.number(1)
        require(exponent * max((c.height_bits() for c in self.numerator.coeffs()), default=1) <= BITS)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int) and other == 0:
            return self.current().numerator.is_zero()
        return isinstance(other, Value | int | Fraction) and (self - other).numerator.is_zero()

    def __repr__(self) -> str:
        return repr(self.formula)

    def current(self) -> Value:
        """The same value, after any relations that were found since it was made."""
        return self if self._epoch == self.ring.epoch else self.ring.quotient(self.numerator, self.denominator)

    @property
    def rational(self) -> Fraction | None:
        if self.numerator.is_constant() and self.denominator.is_one():
            return fraction(self.numerator.leading_coefficient())
        return None

    @property
    def whole(self) -> int | None:
        value = self.rational
        return int(value) if value is not None and value.denominator == 1 else None

    @property
    def above(self) -> Value:
        return self._part(self.numerator)

    @property
    def below(self) -> Value:
        return self._part(self.denominator)

    def _part(self, polynomial: Polynomial) -> Value:
        part = Value(self.ring, polynomial)
        part._epoch = self._epoch
        return part

    @cached_property
    def atoms(self) -> list[Atom]:
        above = self.ring.atoms_of(self.numerator)
        if self.denominator.is_one():
            return above
        return list(dict.fromkeys(above + self.ring.atoms_of(self.denominator)))

    @property
    def atom(self) -> Atom | None:
        """The atom that this value is, if it is no more than that."""
        alone = len(self.atoms) == 1 and self.numerator == self.ring.generator(self.atoms[0])
        return self.atoms[0] if alone and self.denominator.is_one() else None

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset[str]().union(*(atom.formula.symbols for atom in self.atoms))

    @property
    def is_real(self) -> bool:
        return all(atom.real for atom in self.atoms)

    @property
    def is_integer(self) -> bool:
        whole = self.denominator.is_one() and all(c.q == 1 for c in self.numerator.coeffs())
        return whole and all(atom.integer for atom in self.atoms)

    def by_power(self, atom: Atom) -> list[Value]:
        """The coefficients as a polynomial in the atom, from the constant term up."""
        require(self.denominator.degrees()[atom.place] == 0)
        return [self.ring.quotient(part, self.denominator) for part in by_power(self.numerator, atom)]

    def terms(self) -> Iterator[tuple[Fraction, Value]]:
        """Rational coefficients, and what each multiplies. Only the denominator is ever divided by."""
        whole, rest = divmod(self.numerator, self.denominator)
        for part, denominator in ((whole, None), (rest, self.denominator)):
            for exponents, coefficient in part.terms():
                yield fraction(coefficient), self.ring.quotient(self.ring.context.term(1, exponents), denominator)

    def monomials(self) -> Iterator[tuple[Fraction, list[tuple[Atom, int]]]]:
        """The terms of the numerator."""
        for exponents, coefficient in self.numerator.terms():
            powers = [(atom, int(exponents[atom.place])) for atom in self.atoms if exponents[atom.place]]
            yield fraction(coefficient), powers

    def factors(self) -> tuple[Fraction, list[tuple[Value, int]]]:
        """A rational number, and irreducible polynomials with their exponents."""
        require(len(self.numerator) + len(self.denominator) <= 300)
        (top, above), (bottom, below) = map(self.ring.factor, (self.numerator, self.denominator))
        found = [(self._part(f), int(e)) for f, e in above] + [(self._part(f), -int(e)) for f, e in below]
        return fraction(top / bottom), found

    def replace(self, atom: Atom, value: Value) -> Value:
        """Put a value for the atom where it stands bare, leaving the insides of other atoms alone."""
        above, below = (horner(part.by_power(atom), value) for part in (self.above, self.below))
        return above / below

    @cached_property
    def formula(self) -> Formula:
        if not self.denominator.is_one():
            content, factors = self.below.factors()
            below = tree.multiply(*(_raised(factor.formula, exponent) for factor, exponent in factors))
            return tree.divide(Value(self.ring, self.numerator / fmpq(*content.as_integer_ratio())).formula, below)
        terms = []
        for coefficient, powers in self.monomials():
            scale = [tree.number(abs(coefficient))] * (abs(coefficient) != 1)
            term = tree.multiply(*scale, *(_raised(atom.formula, exponent) for atom, exponent in powers))
            terms.append(tree.negate(term) if coefficient < 0 else term)
        return tree.add(*terms)


def _raised(base: Formula, exponent: int) -> Formula:
    return base if exponent == 1 else tree.power(base, tree.number(exponent))


def horner(coefficients: Sequence[Value], point: Operand) -> Value:
    total = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        total = total * point + coefficient
    return total
