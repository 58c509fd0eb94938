"""Sides that end in dots or an order term: the written terms against the other side's series or local behaviour."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from flint import acb, arb, fmpq

from derivations.checking.comparison import holds
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.failures import NoValue
from derivations.checking.sampling.description import describe, show
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.structure import INFINITY, ZERO, is_equation, rewrite, whole_number
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, add, negate, number, relation, subtract
from derivations.verdict import Agreement, Counterexample, Evidence, Obstacle

_POINTS = 3
_WORK = 200_000
_DEPTHS = (40, 80)  # the small quantity is 2^-depth
_DIGITS = 12  # a coefficient that is off by less than 2^-40 could pass
_FINE_PRECISION = 2048
_UNCLEAR = Obstacle("it leaves terms out, and no reading of them could be checked")


def judge_expansion(claim: Claim) -> tuple[Evidence, ...]:
    """A counterexample only if the terms that are left out could not make up the difference, however they are read."""
    statement = claim.statement
    if not (is_equation(statement) or statement.name == "approx"):
        return (_UNCLEAR,)
    written = [_filled(side) for side in statement.args]
    remainders = [remainder for side in statement.args for remainder in _remainders(side)]
    if any(side.has(Head.DOTS, Head.ORDER) for side in written) or not remainders:
        return (_UNCLEAR,)
    try:
        # The order terms may have letters of their own, which need values too.
        everything = relation(written[0], "=", add(written[1], *(remainder.scale for remainder in remainders)))
        sampler = Sampler(Claim(everything, claim.assuming), work=_WORK)
        points = list(sampler.points(_POINTS))
        evidence = _Expansion(statement, written, remainders, sampler, points).evidence() if points else None
    except NoValue as failure:
        return (Obstacle(str(failure)),)
    if isinstance(evidence, Counterexample) and sampler.doubts:
        return (Obstacle(sampler.doubts[0]),)
    return (evidence or _UNCLEAR,)


@dataclass(frozen=True)
class _Remainder:
    scale: Formula  # how much the side would gain from a remainder as large as its last term, or its order
    is_strict: bool  # the true remainder is smaller than that, not merely no larger


def _unsigned(term: Formula) -> Formula:
    return _unsigned(term.args[0]) if term.head in (Head.NEGATE, Head.PLUS_MINUS) else term


def _tail(node: Formula) -> Formula | None:
    """The dots or order term that end a sum."""
    last = _unsigned(node.args[-1]) if node.head is Head.ADD and len(node.args) > 1 else ZERO
    return last if last.head in (Head.DOTS, Head.ORDER) else None


def _filled(side: Formula, chosen: Formula | None = None, extra: Formula = ZERO) -> Formula:
    """The side without its remainders, except that the `chosen` sum ends in `extra`."""

    def rule(node: Formula) -> Formula | None:
        if _tail(node) is None:
            return None
        terms = [rewrite(term, rule) for term in node.args[:-1] if _unsigned(term).head is not Head.DOTS]
        return add(*terms, *([extra] if node is chosen else [])) if len(terms) == len(node.args) - 1 else node

    return rewrite(side, rule)


def _row(side: Formula) -> tuple[Formula, ...]:
    """The written terms, each with any factor that stands outside the whole row."""
    if _tail(side) is not None:
        return side.args[:-1]
    factors = (
        side.args if side.head in (Head.MULTIPLY, Head.NEGATE) else side.args[:1] if side.head is Head.DIVIDE else ()
    )
    return tuple(
        side.with_args(*side.args[:k], term, *side.args[k + 1 :])
        for k, factor in enumerate(factors)
        for term in _row(factor)
    )


def _remainders(side: Formula) -> Iterator[_Remainder]:
    for node in side.walk():
        if (tail := _tail(node)) is not None:
            extra = tail.args[0] if tail.head is Head.ORDER else _filled(node.args[-2])
            scale = extra if node is side else subtract(_filled(side, node, extra), _filled(side))
            yield _Remainder(scale, tail.name != "O")


@dataclass(frozen=True)
class _Approach:
    """One reading of what is small: each variable's distance from `centre`, or with no centre its reciprocal."""

    variables: tuple[str, ...]
    centre: Formula | None


@dataclass
class _Expansion:
    statement: Formula
    written: list[Formula]
    remainders: list[_Remainder]
    sampler: Sampler
    points: list[Point]

    def __post_init__(self) -> None:
        self._residual = subtract(*self.written)
        open_sides = [k for k, side in enumerate(self.statement.args) if side.has(Head.DOTS, Head.ORDER)]
        side = self.statement.args[open_sides[0]]
        # Only one plain row of terms, against a side that is complete, is understood well enough to be refuted.
        self._terms = _row(side) if len(self.remainders) == 1 else ()
        self._other = self.written[1 - open_sides[0]]
        self._has_dots = self.statement.has(Head.DOTS)

    def evidence(self) -> Evidence | None:
        if self._other.head is Head.SUM and self._other.args[3] == INFINITY and self._terms:
            return self._against_series() if self._has_dots else None
        if self.sampler.is_costly:
            return None
        refuting = None
        for approach in self._approaches():
            verdicts = [self._fits(approach, point) for point in self.points]
            if all(verdicts):
                return Agreement(len(verdicts), _DIGITS)
            if verdicts == [False] * len(verdicts) and self._is_meant(approach, self.points[0]):
                refuting = refuting or approach
        return self._counterexample(refuting) if refuting else None

    def _against_series(self) -> Evidence | None:
        """Terms could be regrouped, so only a single misfit among three or more is a slip."""
        body, index, lower, _ = self._other.args
        if (first := whole_number(lower)) is None:
            return None
        places = map(number, range(first, first + 4 * len(self._terms) + 2))
        general = [self._other.with_args(body, index, place, place) for place in places]
        misfits: list[tuple[Point, Value, Value]] = []
        for point in self.points:
            theirs: list[Value] = [self.sampler.value(term, point) for term in general]
            ours: list[Value] = [self.sampler.value(term, point) for term in self._terms]
            if any(value is None for value in (*theirs, *ours)):
                return None
            with precision(PRECISION):
                if any(holds("=", partial, sum(ours)) for partial in accumulate(theirs)):
                    continue
                theirs = list(islice((term for term in theirs if term != 0), len(ours)))
                if len(ours) < 3 or sum(not holds("=", a, b) for a, b in zip(ours, theirs, strict=False)) != 1:
                    return None
                misfits.append((point, sum(theirs), sum(ours)))
        if not misfits:
            return Agreement(len(self.points), 30)
        point, *sums = misfits[0]
        left, right = sums if self._other is self.written[0] else sums[::-1]
        method = f"interval arithmetic, on the first {len(self._terms)} terms of each side"
        return Counterexample(describe(point.scope), show(left), show(right), method)

    def _approaches(self) -> Iterator[_Approach]:
        names = [name for name in self.sampler.variables if any(name in r.scale.symbols for r in self.remainders)]
        for name in names:
            centres = [ZERO]
            for node in (node for remainder in self.remainders for node in remainder.scale.walk()):
                if node.head is Head.ADD and len(node.args) == 2:
                    for ours, theirs in (node.args, node.args[::-1]):
                        if _unsigned(ours).name == name and name not in theirs.symbols:
                            is_difference = (ours.head is Head.NEGATE) != (theirs.head is Head.NEGATE)
                            centres.append(_unsigned(theirs) if is_difference else negate(_unsigned(theirs)))
            if name not in self.sampler.integers:
                yield from (_Approach((name,), centre) for centre in dict.fromkeys(centres))
            yield _Approach((name,), None)
        if len(names) > 1:
            yield _Approach(tuple(name for name in names if name not in self.sampler.integers), ZERO)

    def _near(self, approach: _Approach, point: Point, depth: int) -> Point | None:
        centre = None if approach.centre is None else self.sampler.value(approach.centre, point, _FINE_PRECISION)
        for sign in (1, -1):
            values = {name: point[name] for name in self.sampler.variables}
            with precision(_FINE_PRECISION):
                for k, name in enumerate(approach.variables):
                    small = fmpq(sign * (2 * k + 1), 2**depth)
                    values[name] = 1 / small if centre is None else centre + small
            if near := self.sampler.point(point.round, values):
                return near
        return None

    def _order(self, formula: Formula, approach: _Approach, point: Point) -> float | None:
        """The power of the small quantity that the formula behaves like; infinite if it is zero."""
        logarithms = []
        for depth in _DEPTHS:
            near = self._near(approach, point, depth)
            value = ball(self.sampler.value(formula, near, _FINE_PRECISION)) if near else None
            if not isinstance(value, arb | acb) or not value.is_finite():
                return None
            if value.contains(0):
                return float("inf") if value.abs_upper() < arb(2) ** (-_FINE_PRECISION // 2) else None
            logarithms.append(value.abs_upper().log())
        return float((logarithms[0] - logarithms[1]) / arb.const_log2()) / (_DEPTHS[1] - _DEPTHS[0])

    def _fits(self, approach: _Approach, point: Point) -> bool | None:
        """Whether the sides differ by no more than a remainder; None if the reading makes no sense."""
        residual = self._order(self._residual, approach, point)
        scales = [self._order(remainder.scale, approach, point) for remainder in self.remainders]
        leading = self._order(self._terms[0] if self._terms else self.written[0], approach, point)
        if residual is None or leading is None or None in scales:
            return None
        allowed = min(
            s + (0.01 if r.is_strict else -0.001) for s, r in zip(scales, self.remainders, strict=True) if s is not None
        )
        is_lone = self._has_dots and len(self._terms) == 1
        if allowed == float("inf") or not (allowed > leading + 0.02 or is_lone or (allowed > 0.02 and leading > 1e9)):
            return None
        # A logarithm shifts an order slightly, and may or may not count as a smaller term.
        return True if residual >= allowed else None if residual > allowed - 0.005 else False

    def _is_meant(self, approach: _Approach, point: Point) -> bool:
        """Whether the terms are in order of size under this reading, and the first of them is right."""
        if len(approach.variables) > 1 or len(self._terms) < 1 + self._has_dots:
            return False
        if any(_is_wave(term, approach.variables[0]) for term in self._terms):
            return False
        found = [self._order(formula, approach, point) for formula in (*self._terms, self._residual)]
        *orders, residual = (order for order in found if order is not None) if None not in found else (0.0, 0.0)
        if self._has_dots and not any(abs(residual - order) < 0.01 for order in orders):
            return False  # no written term is wrong: one is missing, and the dots may stand for it
        return residual > orders[0] + 0.1 and all(later > earlier + 0.1 for earlier, later in pairwise(orders))

    def _counterexample(self, approach: _Approach) -> Counterexample | None:
        """Shows, where both have settled down, the difference of the sides beside the most that may be left out."""
        near = self._near(approach, self.points[0], 10)
        values = [self.sampler.value(side, near, _FINE_PRECISION) for side in self.written] if near else [None]
        if near is None or any(value is None for value in values):
            return None
        with precision(_FINE_PRECISION):
            digits = next((d for d in (8, 15, 25, 40) if show(values[0], d) != show(values[1], d)), 60)
            place = r"\infty" if approach.centre is None else to_latex(approach.centre)
            method = (
                f"the terms written, which differ by more than those left out as ${approach.variables[0]} \\to {place}$"
            )
            return Counterexample(describe(near.scope), show(values[0], digits), show(values[1], digits), method)


def _is_wave(term: Formula, name: str) -> bool:
    """The terms of a Fourier series are in no order of size, whatever the first few seem."""
    return any(node.name in ("sin", "cos") and name in node.symbols for node in term.walk() if node.head is Head.CALL)
