"""The one walker. It turns a formula into a function of a point, once, so that each further point is cheap."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from derivations.checking.evaluation.arithmetic import Arithmetic, Value
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.structure import CONDITIONS
from derivations.formula.tree import Formula, Head

type Scope = dict[Any, Any]  # a point, with the bound variables and the random draws of the moment
type Code = Callable[[Scope], Value]
type Rule = Callable[[Compiler, Formula], Code]

SHARED = object()  # the key of the values that the parts of one derivative have in common


@dataclass(frozen=True)
class Letters:
    """What the letters of a claim stand for."""

    arrays: frozenset[str] = frozenset()  # letters that are vectors or matrices, alone or with an index or argument
    whole_arrays: frozenset[str] = frozenset()  # those whose index picks an entry
    has_arrays: bool = False
    random: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()  # of the laws, on which an expectation depends without naming them


@dataclass(frozen=True)
class Compiler:
    numbers: Arithmetic
    rules: Mapping[Head, Rule]
    letters: Letters = Letters()
    in_sum: bool = False  # there 0^0 is 1
    sharing: bool = False  # each node is evaluated once for each SHARED table
    _compiled: dict[int, tuple[Formula, Code]] = field(default_factory=dict, init=False)
    _conditions: dict[int, tuple[Formula, Code]] = field(default_factory=dict, init=False)
    _variants: dict[tuple[bool, bool], Compiler] = field(default_factory=dict, init=False)

    def __call__(self, node: Formula) -> Code:
        if id(node) not in self._compiled:
            code = self.rules.get(node.head, _without_value)(self, node)
            self._compiled[id(node)] = node, _shared(code) if self.sharing and node.args else code
        return self._compiled[id(node)][1]

    def condition(self, node: Formula, rule: Rule) -> Code:
        """Kept apart from the values, so that True or False never reaches the arithmetic."""
        if id(node) not in self._conditions:
            self._conditions[id(node)] = node, rule(self, node)
        return self._conditions[id(node)][1]

    def variant(self, *, in_sum: bool = False, sharing: bool = False) -> Compiler:
        key = (in_sum or self.in_sum, sharing)
        if key not in self._variants:
            self._variants[key] = replace(self, in_sum=key[0], sharing=sharing)
        return self._variants[key]

    def integer(self, node: Formula) -> Callable[[Scope], int]:
        code, integer = self(node), self.numbers.integer
        return lambda scope: integer(code(scope))

    def metered(self, node: Formula) -> Code:
        """The code of a formula that will be run many times, each at the expense of the budget."""
        code, spend, size = self(node), self.numbers.budget.spend, node.size

        def metered(scope: Scope) -> Value:
            spend(size)
            return code(scope)

        return metered


def _shared(code: Code) -> Code:
    def shared(scope: Scope) -> Value:
        known = scope[SHARED]
        if code not in known:
            known[code] = code(scope)
        return known[code]

    return shared


def _without_value(_: Compiler, node: Formula) -> Code:
    reasons = {
        Head.OPAQUE: f"it contains something that has no numerical value: {node.name}",
        Head.ANTIDERIVATIVE: "an indefinite integral stands where its constant matters",
        Head.DOTS: "it leaves terms out, and their pattern is not clear",
        Head.ORDER: "it contains a term that is known only by its order",
        Head.UNSTATED: "a bound is not stated",
        Head.PRIME: "a derivative is taken by a variable that is not stated",
        **dict.fromkeys(CONDITIONS, "a condition stands where a value is needed"),
    }
    raise Unsettled(reasons.get(node.head, f"a {node.head.replace('_', ' ')} stands where a value is needed"))
