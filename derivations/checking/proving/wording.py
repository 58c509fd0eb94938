"""An argument as a reader sees it."""

from itertools import islice

from derivations.checking.evaluation.differentiation import orders_of
from derivations.checking.proving.ring import Value
from derivations.checking.proving.tactics import Argument
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, number
from derivations.verdict import Proof

_MOST_STEPS, _LARGEST_SHOWN, _MOST_METHODS = 12, 120, 3


def written(argument: Argument) -> Proof:
    methods = list(dict.fromkeys(argument.methods))
    methods = [method for method in methods if method != "normal form"][:_MOST_METHODS] or ["normal form"]
    steps, in_case = list[str](), set[str]()
    for step in (prose.format(*map(_shown, parts)) for prose, parts in argument.steps):
        if step.startswith("Suppose"):
            in_case.clear()
        if step not in in_case:
            steps.append(step)
            in_case.add(step)
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS - 2 : -1] = [f"({len(steps) - _MOST_STEPS + 1} more steps of the same kinds.)"]
    return Proof(" and ".join(filter(None, (", ".join(methods[:-1]), methods[-1]))), tuple(steps))


def _shown(part: Formula | Value) -> str:
    if isinstance(part, Value) and any(c.height_bits() > 400 for c in (part.numerator * part.denominator).coeffs()):
        return "an expression with very large numbers"
    formula = part.formula if isinstance(part, Value) else part
    if sum(1 for _ in islice(formula.walk(), _LARGEST_SHOWN + 1)) > _LARGEST_SHOWN:
        return "a long expression"
    return f"${to_latex(formula.transform(_with_primes))}$"


def _with_primes(node: Formula) -> Formula:
    """The derivatives of an unknown function, which differentiation keeps in the node's name, made visible."""
    if node.head is not Head.APPLY or not node.name:
        return node
    function, *arguments = node.args
    if len(arguments) == 1:
        return Formula(Head.APPLY, (Formula(Head.PRIME, (function, number(orders_of(node)[0])), "prime"), *arguments))
    places = [number(place + 1) for place, order in enumerate(orders_of(node)) for _ in range(order)]
    return Formula(Head.APPLY, (Formula(Head.INDEXED, (function, *places)), *arguments))
