"""The walker's rules for expectations, probabilities and densities.

An expectation runs its body until that reads a random variable not yet drawn, and then averages over that variable's
law. So only the terms that a body really uses are enumerated, however its sums and indices are written.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.conditions import condition, is_condition, switches
from derivations.checking.evaluation.densities import density_of, indicator
from derivations.checking.evaluation.failures import NoValue, Unsettled
from derivations.checking.structure import EXPECTATIONS, ONE, ZERO, degree, rewrite
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.tree import Formula, Head, call, divide, multiply, relation, subtract, symbol

DRAWS = object()  # the key of what has been drawn so far
_GIVEN = symbol(r"\text{given}")


@dataclass(frozen=True)
class Quantity:
    """What is being averaged, as a function of one draw."""

    at: Callable[[Value], Value]
    degree: int | None  # as a polynomial in the draw
    switches: Sequence[Callable[[Value], Value]]


class Source(Protocol):
    """One source of randomness."""

    def average(self, compiler: Compiler, scope: Scope, quantity: Quantity) -> Value: ...


class Undrawn(NoValue):
    def __init__(self, source: Source) -> None:
        super().__init__("a random variable stands outside every expectation")
        self.source = source


def law_of(scope: Scope, name: str) -> Any:
    """A point gets its laws last, so a size or a range that depends on chance finds none."""
    if (name, "law") not in scope:
        raise Unsettled(f"${name}$ is random, and stands where a fixed value is needed")
    return scope[name, "law"]


def drawn(scope: Scope, source: Source) -> Value:
    draws = scope.get(DRAWS, {})
    if source not in draws:
        raise Undrawn(source)
    return draws[source]


def _averager(compiler: Compiler, body: Formula) -> Code:
    """The mean of `body` over all that the scope has not drawn."""
    code, random = compiler.metered(body), compiler.letters.random
    settled = _without_means(body)
    order = degree(settled, random)
    kinks = [compiler(switch) for switch in dict.fromkeys(switches(settled)) if len(switch.symbols & random) == 1]

    def average(scope: Scope) -> Value:
        try:
            return code(scope)
        except Undrawn as undrawn:
            source = undrawn.source

        def given(function: Code) -> Callable[[Value], Value]:
            return lambda draw: function({**scope, DRAWS: {**scope[DRAWS], source: draw}})

        only_source = len(body.symbols & random) == 1 and not body.has(Head.INDEXED)
        quantity = Quantity(given(average), order, list(map(given, kinks)) if only_source else ())
        return source.average(compiler, scope, quantity)

    return average


def _without_means(formula: Formula) -> Formula:
    """What is left to chance: an expectation is a constant unless it is conditional."""

    def is_constant(node: Formula) -> bool:
        return node.head in EXPECTATIONS and len(node.args) == 1 + (node.head is Head.COVARIANCE)

    return rewrite(formula, lambda node: ZERO if is_constant(node) else None)


def _mean(compiler: Compiler, node: Formula, body: Formula) -> Code:
    average = _averager(compiler, body)
    free = sorted((node.symbols | compiler.letters.parameters) - compiler.letters.random)
    known: dict[tuple[int, ...], tuple[Value, ...]] = {}

    def mean(scope: Scope) -> Value:
        # An inner mean is the same for every draw of the outer one. Holding the inputs keeps their ids in use.
        inputs = (
            *(law_of(scope, name) for name in sorted(node.symbols & compiler.letters.random)),
            *map(scope.get, free),
        )
        key = tuple(map(id, inputs))
        if key not in known or not inputs:
            known.clear()
            known[key] = average({**scope, DRAWS: {}}), inputs
        return known[key][0]

    has_instances = any(part.head in (Head.INDEXED, Head.APPLY) for part in node.walk())
    if has_instances and node.symbols.isdisjoint(compiler.letters.random):
        return lambda scope: average({**scope, DRAWS: {}})
    return mean


def _expectation(compiler: Compiler, node: Formula) -> Code:
    body, *given = node.args
    if not given:
        return _mean(compiler, node, body)
    if is_condition(given[0]):
        weight = Formula(Head.PROBABILITY, (given[0],))
        return compiler(divide(node.with_args(indicator(given[0], body)), weight))
    # Given a random variable, the mean is itself random: it is the mean given the value that the variable has now.
    now, then = compiler(given[0]), compiler(node.with_args(body, relation(given[0], "=", _GIVEN)))

    def conditional(scope: Scope) -> Value:
        if not all(law_of(scope, name).is_discrete for name in given[0].symbols & compiler.letters.random):
            raise Unsettled("conditioning on a continuous variable is not evaluated")
        return then({**scope, _GIVEN.name: now(scope)})

    return conditional


def _covariance(first: Formula, second: Formula, given: tuple[Formula, ...] = ()) -> Formula:
    def mean(body: Formula) -> Formula:
        return Formula(Head.EXPECTATION, (body, *given))

    product = multiply(first, call("transpose", second))
    return subtract(mean(product), multiply(mean(first), call("transpose", mean(second))))


def _probability(compiler: Compiler, node: Formula) -> Code:
    events = [Formula(Head.AND, event.args if event.head is Head.TUPLE else (event,)) for event in node.args]
    for event in events:
        condition(compiler, event)
    general = compiler(Formula(Head.EXPECTATION, (indicator(events[0]), *events[1:])))
    event = node.args[0]
    if len(events) > 1 or event.head is not Head.RELATION or event.name[0] not in "<>":
        return general
    random = compiler.letters.random
    side = int(event.args[1].name in random)
    variable, bound = event.args[side], event.args[1 - side]
    if variable.head is not Head.SYMBOL or variable.name not in random or _without_means(bound).symbols & random:
        return general
    return _tail(compiler, variable.name, bound, (event.name[0] == "<") != bool(side), general)


def _tail(compiler: Compiler, name: str, bound: Formula, is_lower: bool, general: Code) -> Code:
    """Pr(X < c) or Pr(X > c) by the distribution function, where the law has one in closed form."""

    @cache
    def code(law: Formula | None) -> Code:
        row = DISTRIBUTIONS[law.name] if law else None
        if law is None or row is None or row.cumulative is None or law.symbols & compiler.letters.random:
            return general
        below = row.cumulative(bound, *law.args)
        return compiler(
            Formula(
                Head.CASES, (below if is_lower else subtract(ONE, below), Formula(Head.AND, row.requires(*law.args)))
            )
        )

    return lambda scope: code(law_of(scope, name).distribution)(scope)


RULES: dict[Head, Rule] = {
    Head.EXPECTATION: _expectation,
    Head.VARIANCE: lambda compiler, node: compiler(_covariance(node.args[0], node.args[0], node.args[1:])),
    Head.COVARIANCE: lambda compiler, node: compiler(_covariance(node.args[0], node.args[1], node.args[2:])),
    Head.PROBABILITY: _probability,
    Head.DENSITY: lambda compiler, node: compiler.variant(in_sum=True)(density_of(*node.args)),
}
