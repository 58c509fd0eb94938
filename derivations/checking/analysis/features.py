"""Finding the places where an integrand does something that a rule would miss: kinks, peaks and poles."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from flint import arb, ctx

from derivations.checking.analysis.outcome import Abandoned, Function, Place, size, tiny, unsettled
from derivations.checking.analysis.probing import sign_of

_SPARE_CELLS = 60
_PEAK_CELLS = 60
_POLE_BITS = 320


def between(low: arb, high: arb) -> arb:
    return arb(((low + high) / 2).mid(), size(high - low) / 2)


def zeros(switch: Function, low: arb, high: arb, most: int = 200) -> list[Place]:
    """Where the function changes sign, strictly inside. One that is missed costs time, since a rule still sees it."""
    margin = (high - low) * tiny(48)
    low, high = (low + margin).mid(), (high - margin).mid()
    found: list[Place] = []
    cells = [(low, high, sign_of(switch(low)), sign_of(switch(high)), 0)]
    spare = _SPARE_CELLS  # for two zeros close together, which leave the sign as it was
    while cells and len(found) < most:
        left, right, left_sign, right_sign, depth = cells.pop()
        if left_sign * right_sign >= 0 and sign_of(switch(between(left, right))):
            continue
        spare -= depth >= 8 and left_sign * right_sign > 0
        if depth < 8 or (left_sign * right_sign > 0 and spare > 0 and depth < 30):
            # Off centre, so that a zero at a round number is not met exactly.
            middle = (left + (right - left) * 0.4871).mid()
            sign = sign_of(switch(middle))
            cells += [(middle, right, sign, right_sign, depth + 1), (left, middle, left_sign, sign, depth + 1)]
        elif left_sign * right_sign < 0:
            found.append(_zero_between(switch, left, right))
    return found


def _zero_between(switch: Function, left: arb, right: arb) -> Callable[[], arb]:
    if left < 0 < right and switch(arb(0)).is_zero():
        return arb

    @cache
    def at(precision: int) -> arb:
        with ctx.workprec(precision + 32):
            return _illinois(lambda x: switch(x).real, left, right, size(left).max(size(right)) * tiny(precision))

    return lambda: at(ctx.prec)


def _illinois(function: Callable[[arb], arb], old: arb, new: arb, tolerance: arb) -> arb:
    old_value, new_value = function(old).mid(), function(new).mid()
    for _ in range(100):
        trial = ((old * new_value - new * old_value) / (new_value - old_value)).mid()
        value = function(trial)
        if not sign_of(value) or size(trial - new) <= tolerance:
            return arb(trial, tolerance)
        old, old_value = (new, new_value) if value * new_value < 0 else (old, old_value / 2)
        new, new_value = trial, value.mid()
    return new


def hidden_peak(
    function: Function, samples: Sequence[tuple[arb, arb]], cells: Sequence[tuple[arb, arb]], negligible: arb
) -> arb | None:
    """A point of the cells where the function towers over the neighbouring samples (place, size), which are in order.

    Interval arithmetic bounds the function on a whole cell, and the cell with the highest bound is halved first.
    """
    places, heights = [place for place, _ in samples], [height for _, height in samples]
    queue: list[tuple[arb, arb, arb, arb, int]] = []

    def consider(left: arb, right: arb, doubts: int) -> None:
        first, last = max(bisect_right(places, left) - 1, 0), bisect_left(places, right)
        nearby = heights[max(first - 1, 0) : last + 2]
        if not nearby:  # so far out that the precision no longer tells the places apart
            raise Abandoned(unsettled("the range lies too far out for its length"))
        ceiling = (1.25 * max(nearby) + 7 * (max(nearby) - min(nearby))).max(negligible / (right - left))
        bound = size(function(between(left, right)))
        if not bound.is_finite():
            if doubts:  # most often a denominator that is merely overestimated
                heapq.heappush(queue, (arb(0), left, right, ceiling, doubts - 1))
        elif bound > ceiling:
            heapq.heappush(queue, (-bound, left, right, ceiling, doubts))

    for left, right in cells:
        consider(left, right, 2 if len(cells) == 1 else 0)
    for _ in range(_PEAK_CELLS + 2 * len(cells)):
        if not queue:
            break
        _, left, right, ceiling, doubts = heapq.heappop(queue)
        middle = ((left + right) / 2).mid()
        if bisect_left(places, right) - bisect_right(places, left) < 2 and function(middle).abs_lower() > ceiling:
            return middle
        if left < middle < right:
            consider(left, middle, doubts)
            consider(middle, right, doubts)
    return None


def pole(function: Function, low: arb, high: arb) -> arb | None:
    """The point inside at which the function is unbounded, by golden-section search for its largest value."""
    with ctx.workprec(512):
        ratio = (arb(5).sqrt() - 1) / 2
        rim = size(function(low)).max(size(function(high)))
        far, near, best = low, high, (low + ratio * (high - low)).mid()
        height = size(function(best))
        for step in range(_POLE_BITS * 3 // 2):
            if step == 60 and not height > 1.5 * rim:
                return None
            trial = (far + ratio * (best - far)).mid()
            trial_height = size(function(trial))
            if not trial_height.is_finite():
                break
            if trial_height > height:
                near, best, height = best, trial, trial_height
            else:
                far, near = near, trial
        return between(far, near) if low < best < high else None
