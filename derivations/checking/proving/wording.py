"""An argument as a reader sees it."""

from derivations.checking.proving.ring import Value
from derivations.checking.proving.tactics import Argument
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula
from derivations.verdict import Proof

_MOST_STEPS, _LARGEST_SHOWN, _MOST_METHODS = 12, 120, 3


def written(argument: Argument) -> Proof:
    methods = list(dict.fromkeys(argument.methods))
    methods = [method for method in methods if method != "normal form"][:_MOST_METHODS] or ["normal form"]
    steps = list(dict.fromkeys(prose.format(*map(_shown, parts)) for prose, parts in argument.steps))
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS - 2 : -1] = [f"({len(steps) - _MOST_STEPS + 1} more steps of the same kinds.)"]
    return Proof(" and ".join(filter(None, (", ".join(methods[:-1]), methods[-1]))), tuple(steps))


def _shown(part: Formula | Value) -> str:
    if isinstance(part, Value) and any(c.height_bits() > 400 for c in (part.numerator * part.denominator).coeffs()):
        return "an expression with very large numbers"
    formula = part.formula if isinstance(part, Value) else part
    return f"${to_latex(formula)}$" if sum(1 for _ in formula.walk()) <= _LARGEST_SHOWN else "a long expression"
