"""Run a claim's experiment, and compare its samples with what the claim predicts."""

from collections.abc import Sequence
from dataclasses import dataclass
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
from derivations.verdict import Comparison
from numerics.arguments import Floats


@dataclass(frozen=True)
class Samples:
    """What an experiment gave at each of its points. A claim and its correction meet the same samples."""

    simulation: Simulation
    known: Sequence[Fact]
    drawn: Sequence[Floats]

    def against(self, prediction: Expression, false_alarm: float) -> Comparison:
        simulation = self.simulation
        trials = [
            Trial(_setting(point), drawn, *(value_at(x, point, self.known) for x in (prediction, simulation.allowance)))
            for point, drawn in zip(simulation.at, self.drawn, strict=True)
        ]
        allowance = ""
        if simulation.allowance != 0:
            allowance = f"widened by ${to_latex(from_sympy(simulation.allowance))}$ for {simulation.allowance_for}"
        return compare(self._description(), trials, simulation.statistic, false_alarm, allowance)

    def _description(self) -> str:
        given = ", ".join(f"${to_latex(fact.formula)}$" for fact in facts(self.simulation.given))
        return f"{self.simulation.description} Here {given}." if given else self.simulation.description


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
