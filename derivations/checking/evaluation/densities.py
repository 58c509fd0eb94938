"""Indicators and densities, written out as cases."""

from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.structure import ONE, is_infinite
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.tree import Formula, Head, number, relation


def indicator(event: Formula, value: Formula = ONE) -> Formula:
    return Formula(Head.CASES, (value, event, number(0), Formula(Head.AND)))


def density_of(point: Formula, distribution: Formula) -> Formula:
    """Zero outside the support, and undefined for parameters that make no distribution."""
    row, parameters = DISTRIBUTIONS[distribution.name], distribution.args
    if len(parameters) != len(row.parameters):
        raise Unsettled(f"the {row.name} distribution has {len(row.parameters)} parameters")
    lower, upper = row.support(*parameters)
    within = [
        relation(*pair) for pair in ((lower, "<=", point), (point, "<=", upper)) if not any(map(is_infinite, pair[::2]))
    ]
    density = indicator(Formula(Head.AND, tuple(within)), row.density(point, *parameters))
    return Formula(Head.CASES, (density, Formula(Head.AND, row.requires(*parameters))))
