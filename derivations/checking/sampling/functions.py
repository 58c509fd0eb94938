"""Concrete functions to stand for unknown ones. Each is smooth, and has no symmetry that was not asked for."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from derivations.checking.evaluation.differentiation import Differentiator
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.sampling.rounds import dice
from derivations.checking.structure import TWO
from derivations.formula.tree import (
    Formula,
    Head,
    add,
    call,
    divide,
    multiply,
    negate,
    number,
    power,
    subtract,
    symbol,
)

VARIANTS = 6


@dataclass(frozen=True, eq=False)
class Instance:
    parameters: tuple[str, ...]
    body: Formula
    inverse: Formula | None = None
    _derivatives: dict[tuple[tuple[int, ...], bool], Formula] = field(default_factory=dict)

    def formula(self, orders: tuple[int, ...], is_inverse: bool = False) -> Formula:
        """The function or its inverse, differentiated so many times in each argument."""
        if (orders, is_inverse) not in self._derivatives:
            formula = self.inverse if is_inverse else self.body
            if formula is None or sum(orders) > 6:
                raise Unsettled("no example of such a function is at hand")
            for parameter, order in zip(self.parameters, orders, strict=True):
                slope = Differentiator(symbol(parameter))
                for _ in range(order):
                    formula = slope(formula)
            self._derivatives[orders, is_inverse] = formula
        return self._derivatives[orders, is_inverse]


def _times(coefficient: int, *factors: Formula) -> Formula:
    return multiply(*([] if coefficient == 1 else [number(coefficient)]), *factors)


def _scalar(seed: tuple[object, ...], variant: int, variables: list[Formula], traits: frozenset[str]) -> Formula:
    random = dice(*seed)
    a, b, c = random.sample(range(1, 6), 3)
    weights = random.sample(range(1, len(variables) + 3), len(variables))
    line = add(*(_times(weight, x) for weight, x in zip(weights, variables, strict=True)))
    mixed = [multiply(*variables)] if len(variables) > 1 else []
    if "decaying" in traits:
        bell = call("exp", negate(add(*(power(subtract(x, number(Fraction(a, 4))), TWO) for x in variables))))
        return multiply(number(b) if traits & {"positive", "increasing"} else add(line, number(b)), bell)
    if "increasing" in traits:
        return add(_times(a, call("exp", divide(line, number(4)))), number(b))
    if "positive" in traits:
        bowl = add(power(subtract(line, number(c)), TWO), call("exp", divide(line, number(a + 3))), number(b))
        return divide(bowl, number(1000)) if variant % 2 else bowl  # or every example would exceed 1
    if variant == 0:
        cubes = [power(x, number(3 + k)) for k, x in enumerate(variables)]
        return add(*cubes, *mixed, _times(a, power(variables[0], TWO)), line, number(b))
    wave = _times(a, call("sin", add(divide(line, TWO), number(b))))
    growth = call("exp", divide(add(variables[0], *mixed), number(c + 2)))
    return add(wave, growth if variant % 2 else negate(growth), divide(power(variables[-1], TWO), number(c + 1)))


@lru_cache(maxsize=2048)
def instance(name: str, variant: int, arity: int, traits: frozenset[str], shape: tuple[int, int] = (1, 1)) -> Instance:
    """`traits` are among even, odd, positive, increasing, decaying and invertible."""
    parameters = ("s",) if arity == 1 else tuple(f"s{k + 1}" for k in range(arity))
    variables = list(map(symbol, parameters))
    if not _can_have(traits, arity, shape):
        raise Unsettled(f"no example of a function that is {' and '.join(sorted(traits))} is at hand")
    if "invertible" in traits:
        return _invertible(name, variant, variables[0], traits)

    def entry(*place: int) -> Formula:
        body = _scalar((name, variant, *place), variant, variables, traits)
        mirrored = body.substitute({parameters[0]: negate(variables[0])})
        return add(body, mirrored) if "even" in traits else subtract(body, mirrored) if "odd" in traits else body

    rows = (Formula(Head.TUPLE, tuple(entry(i, j) for j in range(shape[1]))) for i in range(shape[0]))
    return Instance(parameters, entry() if shape == (1, 1) else Formula(Head.MATRIX, tuple(rows)))


def _can_have(traits: frozenset[str], arity: int, shape: tuple[int, int]) -> bool:
    clashes = (
        *({"odd", other} for other in ("even", "positive", "increasing")),
        *({"invertible", other} for other in ("even", "decaying")),
        *({"increasing", other} for other in ("even", "decaying")),
    )
    is_known = traits <= {"even", "odd", "positive", "increasing", "decaying", "invertible"}
    is_simple = "invertible" not in traits or (arity == 1 and shape == (1, 1))
    return is_known and is_simple and not any(clash <= traits for clash in clashes)


def _invertible(name: str, variant: int, x: Formula, traits: frozenset[str]) -> Instance:
    a, b = map(number, dice(name, variant).sample(range(2, 6), 2))
    if traits & {"positive", "increasing"}:
        return Instance((x.name,), multiply(a, call("exp", x)), call("log", divide(x, a)))
    b = number(0) if "odd" in traits else b
    return Instance((x.name,), add(multiply(a, call("sinh", x)), b), call("asinh", divide(subtract(x, b), a)))
