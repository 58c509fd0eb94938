"""Equations between unknown functions of one variable, as equations between their derivatives at one point.

A differential equation, or a curve such as x² + y² = 1, holds all along, so its derivatives hold as well.
"""

from derivations.checking.evaluation.differentiation import Differentiator, orders_of
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.premises.arrays import has_arrays
from derivations.checking.structure import is_equation, nodes, varied, whole_number
from derivations.formula.tree import Formula, Head, number

HIGHEST_ORDER = 4


def _expanded(formula: Formula, slope: Differentiator) -> Formula:
    def rule(node: Formula) -> Formula:
        if node.head is Head.APPLY and node.args[0].head is Head.PRIME:
            body, order = node.with_args(node.args[0].args[0], *node.args[1:]), node.args[0].args[1]
        elif node.head is Head.DERIVATIVE:
            body, order = node.args[0], node.args[2]
        else:
            return node
        if (times := whole_number(order)) is None or not 0 <= times <= HIGHEST_ORDER:
            raise Unsettled("the order of a derivative is out of range")
        for _ in range(times):
            body = slope(body)
        return body

    return formula.transform(rule)


def _orders(formulas: list[Formula]) -> dict[Formula, int]:
    """The highest of each function."""
    applications = sorted((node for node in nodes(formulas) if node.head is Head.APPLY), key=orders_of)
    return {node.args[0]: orders_of(node)[0] for node in applications}


def _with_primes(node: Formula) -> Formula:
    if node.head is not Head.APPLY or not (order := orders_of(node)[0]):
        return node
    return Formula(Head.APPLY, (Formula(Head.PRIME, (node.args[0], number(order)), "prime"), *node.args[1:]))


def as_jets(formulas: list[Formula]) -> list[Formula] | None:
    """The statement and the assumptions with derivatives worked out, and with as many more equations as that needs."""
    every = list(nodes(formulas))
    variables = {part for node in every for part in (node.args[1:] if node.head is Head.APPLY else varied(node))}
    is_local = not any(node.bound or node.head in (Head.INVERSE, Head.ANTIDERIVATIVE) for node in every)
    if (
        len(variables) != 1
        or not is_local
        or has_arrays(formulas)
        or (variable := variables.pop()).head is not Head.SYMBOL
    ):
        return None
    slope = Differentiator(variable)
    try:
        formulas = [_expanded(formula, slope) for formula in formulas]
        latest = [fact for fact in formulas[1:] if is_equation(fact) and fact.has(Head.APPLY)]
        for _ in range(HIGHEST_ORDER):
            highest = _orders(formulas)
            behind = [k for k, fact in enumerate(latest) if any(highest[f] > n for f, n in _orders([fact]).items())]
            if not behind:
                return [formula.transform(_with_primes) for formula in formulas]
            for k in behind:
                latest[k] = latest[k].with_args(*map(slope, latest[k].args))
                formulas.append(latest[k])
    except Unsettled:
        return None
    return None
