"""Tactics for equations. Each says whether it has shown that the gap between the sides vanishes."""

from contextlib import suppress
from math import lcm

from flint import arb

from derivations.checking.proving import limits, powers
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import Range, across, is_smooth, range_of, slope
from derivations.checking.proving.enclosure import enclose
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.goals import Goal, assume
from derivations.checking.proving.ring import Value, by_power
from derivations.checking.proving.signs import ZERO
from derivations.checking.proving.waves import cos_sin
from derivations.checking.structure import INFINITY, ITERATED, is_infinite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_HIGHEST_ALGEBRAIC_DEGREE = 200


def normal_form(goal: Goal, algebra: Algebra) -> bool:
    if not algebra.vanishes(algebra.value(goal.gap)):
        return False
    right = goal.statement.args[1]
    if (common := algebra.value(right)).denominator.is_one() and not any(atom.kind == "atan" for atom in common.atoms):
        algebra.note("normal form", "Both sides reduce to {}.", common)
    else:
        algebra.note("normal form", "Expanded and put over a common denominator, the two sides cancel.")
    return True


def infinite_limit(goal: Goal, algebra: Algebra) -> bool:
    limit, infinity = sorted(goal.statement.args, key=is_infinite)
    require(limit.head is Head.LIMIT and is_infinite(infinity))
    found = limits.limit_of(algebra, limit)
    return isinstance(found, int) and (found > 0) == (infinity == INFINITY)


def transcendental_identity(goal: Goal, algebra: Algebra) -> bool:
    return is_zero(algebra, algebra.value(goal.gap))


def is_zero(algebra: Algebra, gap: Value, depth: int = 3) -> bool:
    if algebra.vanishes(gap):
        return True
    if any(atom.kind == "root" for atom in gap.atoms) and gap.symbols and algebra.signs(gap) == ZERO:
        algebra.note("squaring", "The two parts of {} have equal squares and opposite signs.", gap)
        return True
    for argument in (_as_an_algebraic_number, _by_adding_exponents, _by_exponentiating):
        with suppress(OutOfReach):
            if argument(algebra, gap):
                return True
    return depth > 0 and _by_equal_derivatives(algebra, gap, depth - 1)


def _as_an_algebraic_number(algebra: Algebra, gap: Value) -> bool:
    """The gap is a root of a polynomial, and is nearer to 0 than any other root can be."""
    require(not gap.symbols and gap.is_real and enclose(gap, 64).contains(0))
    z = algebra.atom_of(algebra.dummy(tree.symbol("z"), (), frozenset()))
    polynomial, degree = (algebra.of(z) - gap.above).numerator, 1
    while atoms := [atom for atom in algebra.atoms_of(polynomial) if atom is not z]:
        atom = max(atoms, key=lambda atom: atom.rank)
        if atom.rule is None or (degree := degree * atom.rule[0]) > _HIGHEST_ALGEBRAIC_DEGREE:
            return False
        relation = algebra.generator(atom) ** atom.rule[0] - atom.rule[1]
        polynomial = polynomial.resultant(relation, atom.place)
    sizes = [abs(c.leading_coefficient()) for c in by_power(polynomial, z) if not c.is_zero()]
    if not sizes or not abs(enclose(gap.above, 4096)) < arb(sizes[0] / (sizes[0] + max(sizes))):
        return False
    prose = "The difference is a root of a polynomial of degree {}, and is closer to 0 than any nonzero root can be."
    algebra.note("exact algebraic numbers", prose, algebra.number(degree))
    return True


def _by_adding_exponents(algebra: Algebra, gap: Value) -> bool:
    """Exponents over different denominators make different atoms, even where they add up to the same."""
    require(sum(atom.kind == "exp" for atom in gap.atoms) > 1)
    groups: list[tuple[Value, Value]] = []
    for coefficient, term in algebra.separate(gap.above, lambda atom: atom.kind == "exp"):
        algebra.spend(len(groups))
        exponent = algebra.total(atom.args[0].current() * k for atom, k in next(term.monomials())[1])
        like = [total for other, total in groups if other == exponent]
        groups = [group for group in groups if group[0] != exponent] + [(exponent, coefficient + algebra.total(like))]
    if any(total != 0 for _, total in groups):
        return False
    algebra.note("normal form", "With the exponents of each term added up, the two sides cancel.")
    return True


def _by_exponentiating(algebra: Algebra, gap: Value) -> bool:
    """A real sum of logarithms vanishes if its exponential is 1, and one of angles if it is also under a turn."""
    atom = next((atom for atom in gap.atoms if atom.kind in ("log", "atan", "asin")), None)
    if atom is None or not gap.is_real or len(line := gap.by_power(atom)) != 2 or not algebra.nonzero(line[1]):
        return False
    scaled = gap / line[1]
    scaled *= lcm(*(c.denominator for c, term in scaled.terms() if term.atom and term.atom.kind != "pi"))
    require(all(abs(c) <= 100 for c, _ in scaled.terms()))
    if atom.kind == "log":
        excess = powers.exp(algebra, scaled) - 1
        proved = excess == 0 or _as_an_algebraic_number(algebra, excess)
        prose = "The exponential of the real number {}, a multiple of the difference, is 1."
    else:
        within = all(algebra.positive(2 * algebra.pi - scaled * side) for side in (1, -1))
        proved = within and cos_sin(algebra, scaled)[0] == 1
        prose = "The angle {}, a multiple of the difference, has cosine 1 and is less than a full turn."
    if proved:
        algebra.note("exponentiating" if atom.kind == "log" else "the addition formulas", prose, scaled)
    return proved


def real_variables(algebra: Algebra, value: Value) -> list[Formula]:
    names = value.symbols - algebra.letters.nonreal - algebra.letters.random
    plain = [atom for atom in algebra.atoms if atom.formula.head is Head.SYMBOL and atom.formula.name in names]
    return [atom.formula for atom in reversed(plain) if atom not in algebra.solved]


def _by_equal_derivatives(algebra: Algebra, gap: Value, depth: int) -> bool:
    """On an interval where it is smooth, a function with zero derivative that vanishes once vanishes everywhere."""
    require(any(atom.kind in ("log", "atan", "asin", "erf") or atom.formula.has(Head.INTEGRAL) for atom in gap.atoms))
    for variable in real_variables(algebra, gap):
        span, ends = range_of(algebra, variable)
        with suppress(OutOfReach):
            body, t = across(algebra, gap.formula, variable, span)
            if is_smooth(algebra, body, t) and slope(algebra, body, t) == 0:
                anchor = _anchor(algebra, body, t, span, depth)
                if anchor is not None and all(_vanishes_at(algebra, gap, variable, end, depth) for end in ends):
                    prose = (
                        "The difference is smooth in {} throughout its interval, with derivative 0. It vanishes at {}."
                    )
                    algebra.note("equal derivatives and one equal value", prose, variable, anchor)
                    return True
    return False


def _vanishes_at(algebra: Algebra, gap: Value, variable: Formula, point: Value, depth: int) -> bool:
    return is_zero(algebra, algebra.at(gap.formula, variable, point), depth)


def _anchor(algebra: Algebra, body: Formula, t: Formula, span: Range, depth: int) -> Value | Formula | None:
    for point in span.inner_points(algebra)[:2]:
        with suppress(OutOfReach):
            if is_zero(algebra, algebra.at(body, t, point), depth):
                return point
    for end, side in ((span.lower, 1), (span.upper, -1)):
        with suppress(OutOfReach):
            if is_zero(algebra, limits.finite(limits.approach(algebra, body, t, end, side)), depth):
                return end if end is not None else INFINITY if side < 0 else tree.negate(INFINITY)
    return None


def repeated_derivative(goal: Goal, known: Algebra) -> bool:
    """An nth derivative, by induction on n."""
    node, result = sorted(goal.statement.args, key=lambda side: side.head is not Head.DERIVATIVE)
    require(goal.thorough and node.head is Head.DERIVATIVE and node.args[1].head is Head.SYMBOL)
    body, x, n = node.args
    least = next((least for variable, least in counters(goal, known) if variable == n), None)
    if least is None or n.name in body.symbols:
        return False
    algebra = goal.algebra(unless=n.name)
    assume(algebra, tree.relation(n, ">=", tree.number(least)))
    span, ends = range_of(algebra, x)
    first, t = across(algebra, tree.subtract(node, result), x, span)
    result = result.substitute({x.name: t})
    require(not ends and not any(x.name in tied for tied in goal.letters.tied) and is_smooth(algebra, result, t))
    require(algebra.at(first, n, algebra.number(least)) == 0)
    known.note("induction", "It holds for the lowest order, and differentiating {} raises {} by one.", result, n)
    return slope(algebra, result, t) == algebra.at(result, n, algebra.symbol(n) + 1)


def counters(goal: Goal, algebra: Algebra) -> list[tuple[Formula, int]]:
    """The integer letters that have a least value, with that value."""
    found = []
    for name in sorted(goal.statement.symbols & goal.letters.integers):
        if algebra.symbol(variable := tree.symbol(name)).atom is not None:
            span, ends = range_of(algebra, variable)
            if span.lower is not None and (least := span.lower.whole) is not None:
                least += span.lower not in ends
                found.append((variable, least + algebra.nonzero(algebra.symbol(variable) - least)))
    return found


def from_least(goal: Goal, variable: Formula, least: int) -> tuple[Algebra, Value]:
    """An algebra that knows of the letter only where it starts, and the gap, which is defined from there on."""
    algebra = goal.algebra(unless=variable.name)
    assume(algebra, tree.relation(variable, ">=", tree.number(least)))
    gap = algebra.settled(goal.gap)
    require(algebra.nonzero(gap.below))
    return algebra, gap


def induction(goal: Goal, known: Algebra) -> bool:
    """The gap at n + 1 is a multiple of the gap at n, once the new terms are taken out of its sums."""
    require(goal.gap.has(*ITERATED))
    for variable, least in counters(goal, known):
        with suppress(OutOfReach):
            algebra, gap = from_least(goal, variable, least)
            following = algebra.at(goal.gap, variable, algebra.symbol(variable) + 1)
            gap = gap.current()
            for atom in [atom for atom in gap.atoms if atom.formula.has(*ITERATED)]:
                line = gap.above.by_power(atom)
                if (
                    len(line) == 2
                    and algebra.nonzero(line[1])
                    and following.above.replace(atom, -line[0] / line[1]) == 0
                ):
                    require(algebra.nonzero(following.below))
                    require(is_zero(algebra, algebra.at(goal.gap, variable, algebra.number(least))))
                    prose = "It holds for {}, and adding the next term carries it from each value to the next."
                    known.methods, known.steps = [], []
                    known.note("induction", prose, tree.relation(variable, "=", tree.number(least)))
                    return True
    return False
