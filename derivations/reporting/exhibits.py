"""Evidence laid out for a reader, once for all the pages. Every string here is prose, with mathematics in dollars."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from derivations.reporting import wording
from derivations.verdict import (
    Agreement,
    Comparison,
    Counterexample,
    Digits,
    Evidence,
    Fault,
    Figure,
    Measurement,
    Obstacle,
    Premise,
    Proof,
    Reading,
    Region,
)


@dataclass(frozen=True)
class Exhibit:
    label: str
    text: str
    steps: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()  # a side's name, and its digits
    rows: tuple[tuple[str, str, str, str, bool], ...] = ()  # setting, theory, simulation, bounds, within them
    note: str = ""


def exhibits(evidence: Sequence[Evidence], said: str = "", shown: Sequence[Evidence] = ()) -> Iterator[Exhibit]:
    """All but the figures, and but what the reader knows from the reason `said` or the evidence `shown` above."""
    evidence = [item for item in evidence if item not in shown]
    if premises := [wording.premise(item) for item in evidence if isinstance(item, Premise)]:
        yield Exhibit("Given", ";\u2002".join(premises) + ".")
    for item in evidence:
        if (exhibit := _exhibit(item)) and exhibit.text != wording.sentence(said):
            yield exhibit


def figures_in(evidence: Iterable[Evidence]) -> list[Figure]:
    return [item for item in evidence if isinstance(item, Figure)]


def _exhibit(item: Evidence) -> Exhibit | None:
    match item:
        case Proof():
            method = wording.sentence(f"by {item.method}")
            if len(item.steps) == 1:
                return Exhibit("Proof", f"{method} {item.steps[0]}")
            return Exhibit("Proof", method, item.steps)
        case Agreement():
            where = f" at all {item.points} points tried" if item.points > 1 else ""
            return Exhibit("Numerically", f"Holds to {item.digits} digits{where}.")
        case Counterexample():
            values = f"the left side is {_value(item.lhs)} and the right {_value(item.rhs)}, by {item.method}"
            return Exhibit("Counterexample", wording.sentence(_at(item.point) + values))
        case Digits():
            agreement = f"the sides agree in {item.agreeing} of {item.digits} digits"
            sides = (("left", item.lhs), ("right", item.rhs))
            return Exhibit("Digits", wording.sentence(_at(item.point) + agreement), values=sides)
        case Comparison():
            rows, note = tuple(map(_row, item.measurements)), wording.sentence(item.bound)
            if item.false_alarm:
                chance = _number(item.false_alarm, 2)
                note += f" If they apply and the theory is right, the chance of falling outside is at most {chance}."
            return Exhibit("Simulation", wording.sentence(item.experiment), rows=rows, note=note)
        case Fault():
            return Exhibit("Fault", wording.sentence(item.detail))
        case Obstacle():
            return Exhibit("Obstacle", wording.sentence(item.reason))
        case Region():
            return Exhibit("Region", f"It does hold for ${item.holds_for}$.")
        case Reading():
            return Exhibit("Read as", f"${item.latex}$", note=" ".join(map(wording.sentence, item.choices)))
    return None


def _at(point: Mapping[str, str]) -> str:
    return f"at {', '.join(_assigned(name, value) for name, value in point.items())}, " if point else ""


def _assigned(name: str, value: str) -> str:
    """A number or a polynomial is typeset. Any other value is in words, or in a notation that LaTeX would garble."""
    if re.fullmatch(r"(?:[-+\d./ ]|\^\d(?!\d)|[a-z](?![a-z]))+", value):
        return f"${name} = {value}$"
    return f"${name}$ = {_value(value)}"


def _value(text: str) -> str:
    return re.sub(r"(?<![\da-z])-", "−", text)


def _row(measurement: Measurement) -> tuple[str, str, str, str, bool]:
    numbers = (measurement.predicted, measurement.observed, measurement.lower, measurement.upper)
    # Enough figures to tell the bounds apart, and to see that a value outside them is outside.
    apart = {*numbers[2:], *(() if measurement.holds else numbers[1:2])}
    figures = next((n for n in range(4, 17) if len({f"{value:.{n - 1}g}" for value in apart}) == len(apart)), 17)
    predicted, observed, lower, upper = (_number(value, figures) for value in numbers)
    return re.sub("(?<== )-", "−", measurement.setting), predicted, observed, f"{lower} to {upper}", measurement.holds


def _number(value: float, figures: int) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value:.{figures}g}".partition("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else mantissa.replace("-", "−")
