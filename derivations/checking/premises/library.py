"""Functions with a standard name and a short formula. Each is defined here unless the author defines it."""

from itertools import starmap

from derivations.checking.structure import ONE, ZERO, is_equation, key_of, nodes
from derivations.formula.tree import (
    Formula,
    Head,
    add,
    call,
    divide,
    multiply,
    negate,
    relation,
    subtract,
    symbol,
)

_X, _Y, _T = symbol("x"), symbol("y"), symbol("t")
_RAMP = call("max", _X, ZERO)
_LOGISTIC = divide(ONE, add(ONE, call("exp", negate(_X))))
_WORDS = {
    "sigmoid": _LOGISTIC,
    "expit": _LOGISTIC,
    "logit": call("log", divide(_X, subtract(ONE, _X))),
    "softplus": call("log", add(ONE, call("exp", _X))),
    "ReLU": _RAMP,
    "relu": _RAMP,
    "lcm": divide(call("abs", multiply(_X, _Y)), call("gcd", _X, _Y)),
    "Si": Formula(Head.INTEGRAL, (divide(call("sin", _T), _T), _T, ZERO, _X)),
}


def _definition(word: str, body: Formula) -> Formula:
    return relation(Formula(Head.APPLY, tuple(map(symbol, (rf"\mathrm{{{word}}}", *sorted(body.symbols))))), "=", body)


_DEFINITIONS = {key_of(fact.args[0]): fact for fact in starmap(_definition, _WORDS.items())}


def standard_definitions(formulas: list[Formula]) -> list[Formula]:
    """The statement comes first, and the assumptions after it."""
    used = {key_of(node) for node in nodes(formulas) if node.head is Head.APPLY} & _DEFINITIONS.keys()
    defined = {key_of(fact.args[0]) for fact in formulas[1:] if is_equation(fact)}
    return [_DEFINITIONS[key] for key in sorted(used - defined)]
