"""Edits that are read off the values of the two sides: the factor that a term lacks, or the term that a side lacks."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, islice

from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.repairs.edits import Edit, Site, Vocabulary, sites
from derivations.checking.repairs.writing import factors_of, opposite, over, scaled, terms_of, times
from derivations.checking.structure import ONE, TWO, ZERO
from derivations.formula.tree import Formula, Head, add, call, constant, multiply, negate, number, power

type Evaluate = Callable[[Formula], complex | None]
_PI = constant("pi")
_CONSTANTS = (
    *(_PI, constant("e"), constant("i"), power(_PI, TWO), call("log", TWO)),
    *(call("sqrt", square) for square in (TWO, number(3), _PI, multiply(TWO, _PI))),
)
_MOST_PARTS = 40
_MOST_TERMS = 12


def fitted(side: Formula, other: Formula, vocabulary: Vocabulary, evaluate: Evaluate) -> Iterator[Edit]:
    """Each fits at one point, where `evaluate` works; most are coincidences that a second point will reject."""
    ours, theirs = evaluate(side), evaluate(other)
    if ours is None or theirs is None:
        return
    root = Site(side)
    pool = [(part, value) for part in _parts(side, other, vocabulary) if (value := evaluate(part))]
    terms = [Site(term, root, k) for k, term in enumerate(side.args[:_MOST_TERMS]) if side.head is Head.ADD]
    for site in (root, *terms):
        if value := evaluate(site.node):
            yield from _factors(site, (theirs - ours + value) / value, pool)
    for part, value in pool:
        if not _has_like_term(side, part) and (ratio := _simple((theirs - ours) / value, part)):
            yield Edit(root, add(*terms_of(side), _multiple(part, ratio)), "term", _cost(part, ratio), abs(ratio) != 1)
        if not side.symbols and not part.symbols and (ratio := _simple(theirs / value, part)):
            yield Edit(root, _multiple(part, ratio), "value", 2.4, weak=True)
    if not side.symbols and abs(theirs) < 1e-9:
        yield Edit(root, ZERO, "value", 2.9, weak=True)
    if side.head is Head.NUMBER and "." in side.name and theirs.real > 0 and not other.symbols:
        digits = f"{theirs.real:.{len(side.name.partition('.')[2])}f}"
        yield Edit(root, Formula(Head.NUMBER, name=digits), "value", 2.8, weak=True)


def _parts(side: Formula, other: Formula, vocabulary: Vocabulary) -> list[Formula]:
    """What a missing factor or term may be a multiple of."""
    letters = vocabulary.letters[:5]
    products = (power(a, TWO) if a == b else multiply(a, b) for a, b in combinations_with_replacement(letters, 2))
    written = (
        node
        for formula in (side, other)
        for node in (site.node for site in islice(sites(Site(formula)), 1, _MOST_PARTS))
        if node.symbols and node.head is not Head.NEGATE and not any(map(is_analytic_work, node.walk()))
    )
    return list(dict.fromkeys((ONE, *letters, *_CONSTANTS, *products, *written)))


def _factors(site: Site, needed: complex, pool: list[tuple[Formula, complex]]) -> Iterator[Edit]:
    above, below = _above_and_below(site.node)
    for part, value in pool:
        for is_divisor in (False, True)[: 1 + (part != ONE)]:
            if part in (above if is_divisor else below):
                continue  # it would only cancel, and deleting it is an edit of its own
            if ratio := _simple(needed * value if is_divisor else needed / value, part):
                new = _multiple(site.node, ratio)
                new = over(new, part) if is_divisor else new if part == ONE else times(part, new)
                is_plain = abs(ratio) == 1 or (part == ONE and abs(ratio) in (2, Fraction(1, 2)))
                yield Edit(site, new, "factor", _cost(part, ratio), weak=not is_plain)


def _above_and_below(term: Formula) -> list[tuple[Formula, ...]]:
    """The factors of the numerator and the denominator, without sign or numerals."""
    term = term.args[0] if term.head is Head.NEGATE else term
    parts = term.args if term.head is Head.DIVIDE else (term, ONE)
    return [tuple(factor for factor in factors_of(part) if factor.head is not Head.NUMBER) for part in parts]


def _has_like_term(side: Formula, part: Formula) -> bool:
    return _above_and_below(part) in map(_above_and_below, side.args if side.head is Head.ADD else (side,))


def _multiple(node: Formula, ratio: Fraction) -> Formula:
    if node == ONE:
        return negate(scaled(ONE, -ratio)) if ratio < 0 else scaled(ONE, ratio)
    sized = node if abs(ratio) == 1 else scaled(node, abs(ratio))
    return opposite(sized) if ratio < 0 else sized


def _simple(value: complex, part: Formula) -> Fraction | None:
    """The value as a fraction, if it is so plain a one that this is unlikely to be chance."""
    limit = 1000 if part == ONE else 24
    if not 0.9 / limit < abs(value) < limit * (1000 if part == ONE else 1) or abs(value.imag) > 1e-8:
        return None
    # The convergents of its continued fraction, in floats: `limit_denominator` is ten times as slow.
    rest, above, below, last_above, last_below = value.real, 1.0, 0.0, 0.0, 1.0
    while True:
        whole, rest = divmod(rest, 1)
        above, below, last_above, last_below = whole * above + last_above, whole * below + last_below, above, below
        if below > limit:
            return None
        if abs(value.real - above / below) < 1e-8 * min(abs(value), 1):
            return Fraction(int(above), int(below))
        rest = 1 / rest


def _cost(part: Formula, ratio: Fraction) -> float:
    return 2.5 + 0.3 * part.size * (part != ONE) + 0.02 * len(str(ratio))
