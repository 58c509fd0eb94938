"""Tactics for inequalities. Each says whether it has shown that the larger side less the smaller is positive."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, pairwise

from derivations.checking.proving import limits, powers, probability, sums
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import Range, across, is_smooth, range_of, slope
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.identities import counters, from_least, is_zero, real_variables
from derivations.checking.proving.ring import Atom, Value
from derivations.checking.proving.signs import NONNEGATIVE, side_of
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_DERIVATIVES, _PIECES = 5, 20


def _has_tower(value: Value, names: frozenset[str]) -> bool:
    """Whether one of the letters is in the base of a power such as nⁿ, which only a logarithm makes tractable."""
    inner = (part for atom in value.atoms if atom.kind == "exp" for part in atom.args[0].atoms)
    return any(part.kind == "log" and part.formula.symbols & names for part in inner)


def _excess(goal: Goal, algebra: Algebra) -> tuple[Value, bool]:
    """What should be positive, and whether strictly."""
    gap = algebra.value(goal.gap)
    require(gap.is_real and all(algebra.value(side).is_real for side in goal.statement.args))
    return gap if ">" in goal.statement.name else -gap, "=" not in goal.statement.name


def _is_evident(algebra: Algebra, value: Value, strict: bool) -> bool:
    return algebra.positive(value) if strict else algebra.vanishes(value) or algebra.nonnegative(value)


def unequal(goal: Goal, algebra: Algebra) -> bool:
    gap = algebra.value(goal.gap)
    algebra.note("the sign of the difference", "No factor of the difference {} can vanish.", gap)
    return gap != 0 and algebra.nonzero(gap)


def evident_sign(goal: Goal, algebra: Algebra) -> bool:
    excess, strict = _excess(goal, algebra)
    if not _is_evident(algebra, excess, strict):
        return not strict and not excess.symbols and is_zero(algebra, excess)
    prose = "The difference is {}, and each of its factors keeps its sign on the domain."
    if excess.atoms and not excess.symbols:
        algebra.note("interval arithmetic", "An enclosure of the difference {} excludes 0.", excess)
    else:
        algebra.note("the sign of the difference", prose, excess)
    return True


def by_calculus(goal: Goal, algebra: Algebra) -> bool:
    return _Slopes(algebra).is_positive(*_excess(goal, algebra), _DERIVATIVES)


class _Slopes:
    """A function that is not negative at the end from which it rises, or at both ends if concave, is not so between."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self._pieces = algebra, 0

    def is_positive(self, value: Value, strict: bool, depth: int, only: Formula | None = None) -> bool:
        algebra = self.algebra
        if _is_evident(algebra, value, strict):
            return True
        if not depth or not value.is_real or algebra.nonnegative(-value):
            return False
        for form in self._forms(value, strict):
            for variable in [only] if only and only.name in form.symbols else real_variables(algebra, form)[:3]:
                with suppress(OutOfReach):
                    if self._along(form, variable, strict, depth - 1):
                        return True
        return False

    def _forms(self, value: Value, strict: bool) -> Iterator[Value]:
        """Values with the same sign, whose derivatives may be simpler."""
        algebra = self.algebra
        content, factors = value.factors()
        core = algebra.number(content)
        for factor, exponent in factors:
            signs = algebra.signs(factor)
            drop = side_of(signs) and (0 not in signs or not strict or exponent < 0)
            core *= side_of(signs) ** abs(exponent) if drop else factor**exponent
        inverse = [atom for atom in core.atoms if atom.kind in ("log", "atan", "asin") and atom not in core.below.atoms]
        weight = core.by_power(inverse[0])[-1] if inverse else algebra.number(1)
        if algebra.positive(weight) or algebra.positive(-weight):
            core /= weight * side_of(algebra.signs(weight))
        if not _has_tower(core, core.symbols) or len(core.numerator) > 2:
            yield core
        if any(atom.kind in ("exp", "power") for atom in core.atoms) and core.below == 1 and not inverse:
            gains = algebra.total(term * c for c, term in core.terms() if c > 0)
            if algebra.positive(gains) and algebra.positive(gains - core):
                yield powers.log(algebra, gains) - powers.log(algebra, gains - core)
        if (value / core).rational is None:
            yield value

    def _along(self, value: Value, variable: Formula, strict: bool, depth: int) -> bool:
        algebra = self.algebra
        span, ends = range_of(algebra, variable)
        body, t = across(algebra, value.formula, variable, span)
        require(is_smooth(algebra, body, t))
        for cuts in self._cuts(body, t, span):
            pieces = (Range(*pair) for pair in pairwise([span.lower, *cuts, span.upper]))
            if all(self._on_piece(body, t, piece, strict, depth) for piece in pieces):
                return all(self.is_positive(algebra.at(value.formula, variable, x), strict, depth) for x in ends + cuts)
        return False

    def _cuts(self, body: Formula, t: Formula, span: Range) -> Iterator[list[Value]]:
        """A point inside the interval at which the function is stationary, and then none."""
        algebra, rate = self.algebra, slope(self.algebra, body, t)
        lines = (algebra.coefficients(factor, t) or [] for factor, exponent in rate.factors()[1] if exponent > 0)
        points = [-line[0] / line[1] for line in lines if len(line) == 2 and algebra.nonzero(line[1])]
        points += [
            point for factor, exponent in rate.factors()[1] if exponent > 0 for point in _zero(algebra, factor, t)
        ]
        others = [algebra.symbol(other) for other in real_variables(algebra, algebra.value(body)) if other != t]
        candidates = [*points, algebra.number(0), algebra.number(1), algebra.number(powers.HALF), *others]
        for place, point in enumerate(candidates):
            try:
                useful = (
                    point not in candidates[:place]
                    and span.contains(algebra, point)
                    and algebra.at(rate.formula, t, point) == 0
                )
            except OutOfReach:
                continue
            if useful:
                yield [point]
                return
        yield []

    def _on_piece(self, body: Formula, variable: Formula, piece: Range, strict: bool, depth: int) -> bool:
        algebra = self.algebra
        self._pieces += 1
        require(self._pieces <= _PIECES)
        body, t = across(algebra, body, variable, piece)
        rate, sound_ends = slope(algebra, body, t), 0
        for end, side in ((piece.lower, 1), (piece.upper, -1)):
            with suppress(OutOfReach):
                limit = limits.finite(limits.approach(algebra, body, t, end, side))
                if self.is_positive(limit, False, depth):
                    sound_ends += 1
                    if self._rises(rate * side, strict and not algebra.positive(limit), depth, t):
                        prose = f"{{}} tends to {{}} at the {'lower' if side > 0 else 'upper'} end of an interval, "
                        algebra.note(
                            "monotonicity", prose + "and grows away from it: its slope is {}.", body, limit, rate
                        )
                        return True
        if sound_ends < 2 or not is_smooth(algebra, rate.formula, t):
            return False
        bend = slope(algebra, rate.formula, t)
        if concave := self.is_positive(-bend, strict, depth, t):
            algebra.note("concavity", "{} is not negative at either end, and its second derivative is {}.", body, bend)
        return concave

    def _rises(self, rate: Value, strict: bool, depth: int, t: Formula) -> bool:
        algebra = self.algebra
        # A polynomial in a sine and a cosine has isolated zeros, which do not keep its integral from growing.
        waves = all(atom.kind in ("cos", "sin") and (atom.args[0] / algebra.symbol(t)).rational for atom in rate.atoms)
        if waves and rate != 0 and algebra.nonnegative(rate):
            return True
        # A slope with the wrong sign at one point is not worth examining.
        for point in range_of(algebra, t)[0].inner_points(algebra)[-1:]:
            with suppress(OutOfReach):
                if algebra.positive(-algebra.at(rate.formula, t, point)):
                    return False
        return self.is_positive(rate, strict, depth, t)


def _zero(algebra: Algebra, factor: Value, t: Formula) -> Iterator[Value]:
    """Where a factor vanishes that is linear in the logarithm, the exponential or a root of t."""
    moving = [atom for atom in factor.atoms if t.name in atom.formula.symbols]
    if len(moving) == 1 and moving[0].args[:1] == (algebra.symbol(t),) and len(line := factor.by_power(moving[0])) == 2:
        level, kind = -line[0] / line[1], moving[0].kind
        if kind == "log":
            yield powers.exp(algebra, level)
        elif kind in ("exp", "root") and algebra.positive(level):
            yield powers.log(algebra, level) if kind == "exp" else powers.power(algebra, level, moving[0].args[1])


def by_clearing_roots(goal: Goal, algebra: Algebra) -> bool:
    """A letter under a root is a power of a new one."""
    excess, strict = _excess(goal, algebra)
    formula = excess.formula
    roots = [atom for atom in excess.atoms if atom.kind == "root" and atom.args[0].formula.head is Head.SYMBOL]
    require(roots)
    for root in roots:
        new = algebra.dummy(tree.symbol("u"), algebra.bounds(root)[:1], formula.symbols)
        formula = formula.substitute({root.args[0].formula.name: tree.power(new, root.args[1].formula)})
    cleared = algebra.value(formula)
    algebra.note("the sign of the difference", "With each root as a new variable, the difference is {}.", cleared)
    return _is_evident(algebra, cleared, strict)


def term_by_term(goal: Goal, algebra: Algebra) -> bool:
    """Sums over one range compare as their terms do."""
    excess, strict = _excess(goal, algebra)
    atoms = [atom for atom in excess.atoms if atom.kind == "sum" and len(atom.args) == 2]
    require(atoms and all(atom.args == atoms[0].args for atom in atoms))
    index = sums.index_of(algebra, atoms[0].formula, excess.symbols)
    require(algebra.positive(index.count) or not strict)
    term, rest = algebra.number(0), excess
    for atom in atoms:
        rest, *weights = rest.by_power(atom)
        require(len(weights) == 1)
        term += weights[0] * _summand(algebra, atom, index)
    share = rest / index.count
    require(algebra.nonnegative(index.count) and (algebra.positive(index.count) or share.below == rest.below))
    algebra.note(
        "comparing terms", "The difference is a sum of terms {}, each of which has the right sign.", term + share
    )
    return _is_evident(algebra, term + share, strict)


def _summand(algebra: Algebra, atom: Atom, index: sums.Index) -> Value:
    return algebra.at(atom.formula.args[0], atom.formula.args[1], algebra.symbol(index.variable))


def cauchy_schwarz(goal: Goal, algebra: Algebra) -> bool:
    excess, strict = _excess(goal, algebra)
    inside = [part for atom in excess.atoms if atom.kind in ("root", "abs") for part in atom.args[0].atoms]
    atoms = list(dict.fromkeys(excess.atoms + inside))
    total = next((atom for atom in atoms if atom.kind == "sum" and len(atom.args) == 2), None)
    if total is not None:
        index = sums.index_of(algebra, total.formula, excess.symbols)
        terms = [_summand(algebra, atom, index) for atom in atoms if atom.kind == "sum" and atom.args == total.args]
        average = partial(sums.sum_over, algebra, index=index)
    else:
        terms = [atom.args[0] for atom in atoms if atom.kind == "expectation"]
        average = partial(probability.mean, algebra)
    terms = [algebra.number(1), *(term for term in terms if algebra.nonnegative(term))]
    require(2 <= len(terms) <= 5)
    for first, second in combinations_with_replacement(terms, 2):
        square = algebra.product(f ** (e // 2) for f, e in (first * second).factors()[1])
        if first != second and square**2 == first * second:
            algebra.restrict(average(first) * average(second) - average(square) ** 2, NONNEGATIVE)
            prose = "The square of the total of {} is at most the product of the totals of {} and {}."
            algebra.note("the Cauchy–Schwarz inequality", prose, square, first, second)
    return _is_evident(algebra, excess, strict)


def induction(goal: Goal, known: Algebra) -> bool:
    """The difference starts on the right side of 0, and each step leaves it at least a multiple of what it was."""
    sign, strict = 1 if ">" in goal.statement.name else -1, "=" not in goal.statement.name
    for variable, least in counters(goal, known):
        with suppress(OutOfReach):
            algebra, gap = from_least(goal, variable, least)
            require(not _has_tower(gap, variable.symbols))
            if _stays_positive(algebra, (gap * sign).formula, variable, least, strict, 3):
                prose = "It holds for {}, and each step to the next value keeps the sign of the difference."
                known.note("induction", prose, tree.relation(variable, "=", tree.number(least)))
                return True
    return False


def _stays_positive(
    algebra: Algebra, formula: Formula, variable: Formula, least: int, strict: bool, depth: int
) -> bool:
    value = algebra.value(formula)
    if _is_evident(algebra, value, strict):
        return True
    if not depth or not _is_evident(algebra, algebra.at(formula, variable, algebra.number(least)), strict):
        return False
    following = algebra.at(formula, variable, algebra.symbol(variable) + 1)
    growing = [atom for atom in value.current().atoms if atom.kind in ("exp", "power", "rgamma")]
    ratios = [algebra.at(atom.formula, variable, algebra.symbol(variable) + 1) / algebra.of(atom) for atom in growing]
    for ratio in [*ratios, *(1 / ratio for ratio in ratios), algebra.number(1)]:
        step = following - value * ratio
        is_sound = algebra.nonzero(step.below) and _is_evident(algebra, ratio, strict)
        if is_sound and _stays_positive(algebra, step.formula, variable, least, False, depth - 1):
            return True
    has_sum = any(atom.kind == "sum" for atom in value.atoms)
    return has_sum and _Slopes(algebra).is_positive(following - value, False, _DERIVATIVES)
