"""Round what was measured to the digits that mean something, so that a report is the same on every machine.

The last bits of a float depend on the CPU and the libraries. Rounding comes after the verdict, and never changes it.
A digit's place is its power of ten: 0 for the units, -2 for the hundredths.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Context, Decimal
from itertools import count

from derivations.verdict import Comparison, Digits, Evidence, Figure, Measurement, Verdict

_DIGITS = 6  # of a number on its own, and of the range of an axis
_MARGIN_DIGITS = 5  # of the distance from a prediction to its bound
_MOST_MEASURED = 11  # a comparison allows for rounding in the twelfth digit
_MOST_PLOTTED = 13
_GUARD_DIGITS = 3
_EXACT = Context(prec=1000)  # holds any float


def rounded(evidence: Iterable[Evidence], verdict: Verdict) -> tuple[Evidence, ...]:
    """The evidence for a verdict, as it is written out."""
    return tuple(_rounded(item, verdict) for item in evidence)


def _rounded(item: Evidence, verdict: Verdict) -> Evidence:
    match item:
        case Comparison():
            return replace(item, measurements=tuple(map(_measurement, item.measurements)))
        case Figure():
            return _figure(item)
        case Digits() if verdict.confirms and item.agreeing == item.digits and "0.0" in (item.lhs, item.rhs):
            # The sides are known to be equal, so what is left of the other one is rounding noise.
            return replace(item, lhs="0.0", rhs="0.0")
    return item


def _measurement(exact: Measurement) -> Measurement:
    """With more digits, if it takes more to see that a miss is a miss."""
    candidates = (_with_digits(exact, extra) for extra in count())
    return next(candidate for candidate in candidates if candidate.holds == exact.holds)


def _with_digits(exact: Measurement, extra: int) -> Measurement:
    predicted, observed = exact.predicted, exact.observed
    margin = min(abs(exact.lower - predicted), abs(exact.upper - predicted))
    resolved = _first_place(margin) - _MARGIN_DIGITS

    def to_place(value: float, place: float, size: float) -> float:
        return _round(value, max(place, _first_place(size) - _MOST_MEASURED) + 1 - extra)

    def like_bounds(value: float) -> float:
        return to_place(value, resolved, max(abs(value), abs(predicted)))

    def on_its_own(value: float, size: float) -> float:
        return to_place(value, min(resolved, _first_place(value) - _DIGITS), size)

    # A prediction comes from interval arithmetic, so even a tiny one is not noise. Nor need a tiny miss be.
    return replace(
        exact,
        predicted=on_its_own(predicted, predicted),
        observed=like_bounds(observed) if exact.holds else on_its_own(observed, max(abs(observed), margin)),
        lower=like_bounds(exact.lower),
        upper=like_bounds(exact.upper),
    )


def _figure(figure: Figure) -> Figure:
    across = _axis([x for series in figure.series for x in series.x], figure.x_scale)
    up = _axis([y for series in figure.series for y in (*series.y, *series.lower, *series.upper)], figure.y_scale)
    return replace(
        figure,
        series=tuple(
            replace(series, x=across(series.x), y=up(series.y), lower=up(series.lower), upper=up(series.upper))
            for series in figure.series
        ),
    )


def _axis(values: Sequence[float], scale: str) -> Callable[[Sequence[float]], tuple[float, ...]]:
    """The rounding for an axis that shows these values: far finer than it can show, and far coarser than noise."""
    finite = [value for value in map(float, values) if math.isfinite(value)] or [0.0]
    span = max(finite) - min(finite)

    def shown(value: float) -> float:
        visible = min(span, abs(value)) if scale == "log" else span
        return _round(value, max(_first_place(visible) - _DIGITS, _first_place(value) - _MOST_PLOTTED) + 1)

    return lambda some: tuple(shown(float(value)) for value in some)


def _first_place(value: float) -> float:
    """The place of the leading digit, with 0.9999999999 taken for 1. Zero and infinity set no place, and give -∞."""
    return Decimal(f"{value:.8e}").adjusted() if value and math.isfinite(value) else -math.inf


def _round(value: float, place: float) -> float:
    """In two stages, since a mean of counts often lies halfway, where its last bit would choose the direction."""
    if not (math.isfinite(value) and math.isfinite(place)):
        return value + 0.0
    number = Decimal(value)
    for exponent in (int(place) - _GUARD_DIGITS, int(place)):
        number = _EXACT.quantize(number, Decimal(f"1e{exponent}"))
    return float(number) + 0.0  # the sum turns -0.0 into 0.0
