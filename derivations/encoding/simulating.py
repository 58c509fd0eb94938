"""Run a claim's experiment, and compare its samples with what the claim predicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy
from numpy.random import Generator

from derivations.checking.statistics import Trial, compare
from derivations.encoding.entries import Point, Simulation
from derivations.encoding.notation import Expression
from derivations.encoding.premises import Fact, facts, value_at
from derivations.errors import DerivationsError
from derivations.formula.conversion import from_sympy
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.latex import to_latex
from derivations.verdict import Comparison, Obstacle
from numerics.arguments import Floats

_ROUNDING = 1e-12  # relative: an experiment computes in floats


@dataclass(frozen=True)
class Samples:
    """What an experiment gave at each of its points. A claim and its correction meet the same samples."""

    simulation: Simulation
    known: Sequence[Fact]
    drawn: Sequence[Floats]

    def evidence_on(self, prediction: Expression, false_alarm: float) -> Comparison | Obstacle:
        """A miss refutes nothing where the samples plainly lack the law that the bounds assume."""
        comparison = self.against(prediction, false_alarm)
        missed = (drawn for drawn, row in zip(self.drawn, comparison.measurements, strict=True) if not row.holds)
        doubts = [_doubt(drawn, self.simulation.statistic) for drawn in missed]
        return Obstacle(f"the simulation misses, but {doubts[0]}") if doubts and all(doubts) else comparison

    def against(self, prediction: Expression, false_alarm: float) -> Comparison:
        simulation, trials = self.simulation, []
        for point, drawn in zip(simulation.at, self.drawn, strict=True):
            predicted, room = (value_at(value, point, self.known) for value in (prediction, simulation.allowance))
            if room < 0:
                raise DerivationsError(f"the allowance must not be negative, and is {room:g}")
            trials.append(Trial(_setting(point), drawn, predicted, room + _ROUNDING * abs(predicted)))
        allowance = ""
        if simulation.allowance != 0:
            allowance = f"widened by ${to_latex(from_sympy(simulation.allowance))}$ for {simulation.allowance_for}"
        comparison = compare(self._description(), trials, simulation.statistic, false_alarm, allowance)
        return replace(comparison, false_alarm=0) if simulation.statistic == "exact" else comparison

    def _description(self) -> str:
        given = ", ".join(f"${to_latex(fact.formula)}$" for fact in facts(self.simulation.given))
        return f"{self.simulation.description} Here {given}." if given else self.simulation.description


def _doubt(samples: Floats, statistic: str) -> str | None:
    """Why bounds for normal samples do not apply. Each moment must be off by five of its standard errors."""
    if statistic not in ("mean", "variance"):
        return None
    if np.ptp(samples) == 0:
        return 'its samples are all equal: use statistic="exact", or "proportion" for a rare event'
    scores, size = (samples - samples.mean()) / samples.std(), samples.size
    if statistic == "variance" and np.mean(scores**4) - 3 > 5 * np.sqrt(24 / size):
        return 'its tails are too heavy for chi-square bounds: use statistic="mean" on the squared deviations'
    # Cochran's rule: a mean is nearly normal once the size exceeds 25 times the squared skewness.
    if statistic == "mean" and np.mean(scores**3) ** 2 > max(size / 25, 25 * 6 / size):
        return 'its samples are too skewed for Student\'s bounds: draw more, or use statistic="proportion" for events'
    return None


def draw(simulation: Simulation, known: Sequence[Fact], rng: Generator) -> Samples:
    """The experiment sees the premises as numbers, and never the claim."""
    given = facts(simulation.given)
    redefined = frozenset[str]().union(*(fact.subjects for fact in given))
    known = [*given, *(fact for fact in known if not fact.subjects & redefined)]
    drawn = []
    for point, stream in zip(simulation.at, rng.spawn(len(simulation.at)), strict=True):
        _require_in_domain(point, known)
        premises = {name: _argument(value, point, known) for name, value in simulation.premises.items()}
        drawn.append(np.asarray(simulation.experiment(stream, **premises), dtype=float))
    return Samples(simulation, known, drawn)


def _require_in_domain(point: Point, known: Sequence[Fact]) -> None:
    """Outside its assumptions a true claim may fail, and would be accused."""
    values = {symbol: as_sympy(value) for symbol, value in point.items()}
    for symbol, value in values.items():
        if not value.is_real or not value.is_number or sympy.check_assumptions(value, symbol) is False:
            raise DerivationsError(f"the simulation sets {symbol} to {value}, which is not a value that it can take")
    for fact in known:
        if not fact.definition and fact.expression.subs(values) is sympy.false:
            raise DerivationsError(f"the simulation's point {values} does not meet the assumption {fact.expression}")


def _argument(value: Any, point: Point, known: Sequence[Fact]) -> Any:
    if not isinstance(value, sympy.Basic):
        return value
    number = value_at(value, point, known)
    return round(number) if value.is_integer else number


def _setting(point: Point) -> str:
    def shown(value: Any) -> str:
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    return ", ".join(f"${to_latex(from_sympy(symbol))}$ = {shown(value)}" for symbol, value in point.items())
