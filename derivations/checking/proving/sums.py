"""Sums and products. A finite sum is split into sums of single terms, which are atoms unless they are polynomial."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, permutations
from math import factorial

from derivations.checking.proving import powers, special
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Atom, Bound, Value, horner
from derivations.checking.proving.series import geometric_primitive, hypergeometric, run_of_terms
from derivations.checking.proving.signs import side_of
from derivations.checking.structure import INFINITY, is_infinite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_WRITTEN_OUT, _LONGEST_OVERHANG, _MOST_INDICES = 400, 4, 5


@dataclass(frozen=True)
class Index:
    variable: Formula
    lower: Value
    upper: Value

    @property
    def count(self) -> Value:
        return self.upper - self.lower + 1


def is_finite(node: Formula) -> bool:
    return not any(map(is_infinite, node.args[2:]))


def index_of(algebra: Algebra, node: Formula, avoid: frozenset[str] = frozenset()) -> Index:
    """A dummy for the index of a finite sum or product."""
    variable, (lower, upper) = node.args[1], map(algebra.value, node.args[2:])
    bounds = [Bound(lower, 1, False), Bound(upper, -1, False)]
    return Index(algebra.dummy(variable, bounds, node.symbols | avoid, integer=True), lower, upper)


def written_out(algebra: Algebra, node: Formula) -> Iterator[Value] | None:
    body, variable, *ends = node.args
    lower, upper = map(algebra.value, ends)
    count = (upper - lower + 1).whole
    if count is None or count > _WRITTEN_OUT:
        return None
    require(count >= 0)
    return (algebra.at(body, variable, lower + k) for k in range(count))


def finite_sum(algebra: Algebra, node: Formula) -> Value:
    if (terms := written_out(algebra, node)) is not None:
        return algebra.total(terms)
    index = index_of(algebra, node)
    total = sum_over(algebra, algebra.value(node.args[0].substitute({node.args[1].name: index.variable})), index)
    if total.atom is None:
        algebra.note("linearity of sums", "Term by term, {} is {}.", node, total)
    return total


def sum_over(algebra: Algebra, summand: Value, index: Index) -> Value:
    return algebra.total(c * _of_term(algebra, term, index) for c, term in algebra.split(summand, index.variable))


def _of_term(algebra: Algebra, term: Value, index: Index) -> Value:
    variable = index.variable
    ordered = algebra.nonnegative(index.count) and index.count.is_integer
    if ordered and (coefficients := algebra.coefficients(term, variable)) is not None:
        return _of_polynomial(algebra, coefficients, index)
    for atom in term.above.atoms:
        if atom.kind == "kronecker" and (place := _place_of(algebra, atom, index)) is not None:
            return algebra.at(term.formula, variable, place)
    if ordered and (total := _of_logarithm(algebra, term, index)) is not None:
        return total
    if ordered and (total := _geometric(algebra, term, index)) is not None:
        return total
    if ordered and algebra.thorough and any(atom.kind == "rgamma" for atom in term.atoms):
        with suppress(OutOfReach):
            return hypergeometric(algebra, term, variable, index.lower, index.upper)
    return _atom(algebra, *_flattened(algebra, term, index))


def _of_polynomial(algebra: Algebra, coefficients: Sequence[Value], index: Index) -> Value:
    """Newton's forward differences."""
    require(len(coefficients) <= 30)
    row, total = [horner(coefficients, index.lower + k) for k in range(len(coefficients))], algebra.number(0)
    for k in range(len(coefficients)):
        total += row[0] * special.rising(index.count - k, k + 1) / factorial(k + 1)
        row = [after - before for before, after in pairwise(row)]
    return total


def _place_of(algebra: Algebra, delta: Atom, index: Index) -> Value | None:
    """The one value of the index that a Kronecker delta picks, if it is sure to be in the range."""
    line = algebra.coefficients(delta.args[0], index.variable)
    if line is None or len(line) != 2:
        return None
    place = -line[0] / line[1]
    inside = algebra.nonnegative(place - index.lower) and algebra.nonnegative(index.upper - place)
    return place if inside and place.is_integer else None


def _of_logarithm(algebra: Algebra, term: Value, index: Index) -> Value | None:
    line = algebra.coefficients(term.atom.args[0], index.variable) if term.atom and term.atom.kind == "log" else None
    if line is None or len(line) != 2 or not algebra.positive(line[1]):
        return None
    start = index.lower + line[0] / line[1]
    if not algebra.positive(start):
        return None
    ratio = special.gamma(algebra, start + index.count) / special.gamma(algebra, start)
    return powers.log(algebra, ratio) + index.count * powers.log(algebra, line[1])


def _geometric(algebra: Algebra, term: Value, index: Index) -> Value | None:
    own = algebra.atom_of(index.variable)
    if (
        not all(atom is own or atom.kind in ("exp", "power", "parity") for atom in term.atoms)
        or own in term.below.atoms
    ):
        return None
    degree = len(term.by_power(own)) - 1
    kernel = (term / algebra.of(own) ** degree).formula
    ratio = algebra.at(kernel, index.variable, algebra.of(own) + 1) / algebra.value(kernel)
    if index.variable.name in ratio.symbols or not algebra.nonzero(ratio - 1):
        return None
    ends = (index.upper + 1, index.lower)
    last, first = (algebra.at(kernel, index.variable, k) * geometric_primitive(k, degree, ratio) for k in ends)
    return last - first


def opened(algebra: Algebra, node: Formula, avoid: frozenset[str]) -> tuple[Formula, list[Index]]:
    """The term of a multiple sum, in dummies that avoid the given names."""
    indices: list[Index] = []
    while node.head is Head.SUM and is_finite(node):
        taken = frozenset(index.variable.name for index in indices)
        if taken & tree.add(*node.args[2:]).symbols:
            break
        indices.append(index_of(algebra, node, avoid | taken))
        node = node.args[0].substitute({node.args[1].name: indices[-1].variable})
    return node, indices


def _flattened(algebra: Algebra, term: Value, index: Index) -> tuple[Value, list[Index]]:
    """Inner sums over fixed ranges join the outer one, so that their order no longer matters."""
    indices, result = [index], term
    for atom, exponent in next(term.monomials())[1]:
        if atom.kind == "sum" and not any(index.variable.name in end.symbols for end in atom.args):
            for _ in range(exponent):
                avoid = term.symbols | {known.variable.name for known in indices}
                body, inner = opened(algebra, atom.formula, avoid)
                indices += inner
                require(len(indices) <= _MOST_INDICES)
                result = result / algebra.of(atom) * algebra.value(body)
    return result, indices


def _atom(algebra: Algebra, term: Value, indices: list[Index]) -> Value:
    formula = term.formula
    for index in indices:
        formula = Formula(Head.SUM, (formula, index.variable, index.lower.formula, index.upper.formula))
    for atom in algebra.live("sum"):
        if len(atom.args) == 2 * len(indices) and atom.formula.symbols == formula.symbols:
            body, own = opened(algebra, atom.formula, formula.symbols)
            if any(_is_renamed(algebra, term, order, body, own) for order in permutations(indices)):
                return algebra.resolved(atom)
    for atom in algebra.live("sum") if len(indices) == 1 else ():
        if len(atom.args) == 2 and (total := _overlapping(algebra, term, indices[0], atom)) is not None:
            return total
    atom = Atom("sum", tuple(end for index in indices for end in (index.lower, index.upper)), formula, term.is_real)
    atom.bounds = lambda: _sign_of_sum(algebra, term, indices)
    return algebra.adjoin(atom)


def _sign_of_sum(algebra: Algebra, term: Value, indices: list[Index]) -> list[Bound]:
    signs = algebra.signs(term)
    strict = 0 not in signs and all(algebra.positive(index.count) for index in indices)
    return [Bound(algebra.number(0), side_of(signs), strict)] if side_of(signs) else []


def _is_renamed(algebra: Algebra, term: Value, order: Sequence[Index], body: Formula, own: Sequence[Index]) -> bool:
    pairs = list(zip(own, order, strict=True))
    if any((known.lower, known.upper) != (index.lower, index.upper) for known, index in pairs):
        return False
    renamed = body.substitute({known.variable.name: index.variable for known, index in pairs})
    # Entries that the term lacks would each cost an atom, only to show a difference.
    return _entries(algebra, renamed) == _entries(algebra, term.formula) and algebra.value(renamed) == term


def _entries(algebra: Algebra, formula: Formula) -> set[object]:
    plain = [node for node in formula.walk() if node.head is Head.INDEXED and node.symbols <= formula.symbols]
    plain = [node for node in plain if not formula.has(Head.SUM) and not any(arg.args for arg in node.args)]
    return {(node.args[0], frozenset(node.args[1:])) if algebra.letters.is_symmetric(node) else node for node in plain}


def _overlapping(algebra: Algebra, term: Value, index: Index, atom: Atom) -> Value | None:
    """The sum as a known one, perhaps with its index shifted, and a few terms at the ends."""
    body, variable = atom.formula.args[:2]
    lower, upper = atom.args
    below, above = (lower - index.lower).whole, (upper - index.upper).whole
    if below is None or above is None or max(abs(below), abs(above)) > _LONGEST_OVERHANG:
        return None
    if not (algebra.nonnegative(index.count) and algebra.nonnegative(upper - lower + 1)):
        return None
    if body.symbols - {variable.name} != term.symbols - {index.variable.name}:
        return None
    for shift in dict.fromkeys((0, below, above, 1, -1)):
        try:
            if algebra.at(body, variable, algebra.symbol(index.variable) + shift) == term:
                head = run_of_terms(algebra, body, variable, lower, shift - below)
                return algebra.resolved(atom) - head + run_of_terms(algebra, body, variable, upper + 1, shift - above)
        except OutOfReach:
            continue
    return None


def product(algebra: Algebra, node: Formula) -> Value:
    if node.args[3] == INFINITY:
        last = tree.fresh_symbol("N", node.symbols | node.args[0].symbols)
        return algebra.value(Formula(Head.LIMIT, (node.with_args(*node.args[:3], last), last, INFINITY)))
    if (factors := written_out(algebra, node)) is not None:
        return algebra.product(factors)
    index = index_of(algebra, node)
    require(algebra.nonnegative(index.count) and index.count.is_integer)
    content, irreducible = algebra.value(node.args[0].substitute({node.args[1].name: index.variable})).factors()
    result = powers.power(algebra, algebra.number(content), index.count)
    for factor, exponent in irreducible:
        result *= _product_of(algebra, factor, index) ** exponent
    algebra.note("splitting products", "Factor by factor, {} is {}.", node, result)
    return result


def _product_of(algebra: Algebra, factor: Value, index: Index) -> Value:
    if index.variable.name not in factor.symbols:
        return powers.power(algebra, factor, index.count)
    if algebra.positive(factor):
        return powers.exp(algebra, sum_over(algebra, powers.log(algebra, factor), index))
    if algebra.positive(-factor):
        return _product_of(algebra, -factor, index) * _product_of(algebra, algebra.number(-1), index)
    if (atom := factor.atom) and atom.kind == "power" and index.variable.name not in atom.args[1].symbols:
        return powers.power(algebra, atom.args[1], sum_over(algebra, atom.args[0], index))
    formula = Formula(Head.PRODUCT, (factor.formula, index.variable, index.lower.formula, index.upper.formula))
    return algebra.unknown(f"product over {index.variable.name}", (factor, index.lower, index.upper), formula)
