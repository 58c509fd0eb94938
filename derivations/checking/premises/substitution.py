"""Putting one definition into a formula, as its author would.

Unlike `Formula.substitute`, it lets a binder capture: with y = x², ∫ y dx is ∫ x² dx.
"""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.checking.structure import ONE, ZERO, rewrite, varied, whole_number
from derivations.formula.tree import Formula, Head, divide, multiply, number, subtract, symbol

UNCLEAR_DERIVATIVE = Formula(Head.OPAQUE, name="a derivative for which it is not clear what varies with what")
_USUAL_VARIABLES = ("x", "t")

type Reach = Callable[[Formula], frozenset[str]]  # the symbols of a formula, and of the definitions that it leads to


def derivative(body: Formula, variable: Formula, order: Formula = ONE) -> Formula:
    return body if order == ZERO else Formula(Head.DERIVATIVE, (body, variable, order), "total")


def main_variable(names: frozenset[str], preferred: tuple[str, ...] = _USUAL_VARIABLES) -> Formula | None:
    """The only letter, or else the usual one."""
    found = sorted(names) if len(names) == 1 else [name for name in preferred if name in names]
    return symbol(found[0]) if found else None


def by_chain_rule(node: Formula, body: Formula, quantity: Formula, common: frozenset[str]) -> Formula:
    """The derivative of `body` by a `quantity` with which it has a variable in common."""
    variable, order = main_variable(common), whole_number(node.args[2])
    if variable is None or order is None or order > 4:
        return UNCLEAR_DERIVATIVE
    for _ in range(order):
        body = divide(derivative(body, variable), derivative(quantity, variable))
    return body


@dataclass(frozen=True)
class Definition:
    """`left` is a symbol, or a function, derivative, indexed term or bracket of distinct symbols."""

    left: Formula
    body: Formula
    letter: str
    is_array: bool = False  # its indexed terms are its entries
    is_generic: bool = False  # it only says what the letter depends on, as y = y(x) does
    held_in: frozenset[str] = frozenset()  # a partial derivative by one of these holds the letter fixed

    @property
    def parameters(self) -> tuple[Formula, ...]:
        return self.left.args if self.left.head is Head.CALL else self.left.args[1:]

    @property
    def needs(self) -> frozenset[str]:
        return self.body.symbols - {parameter.name for parameter in self.parameters}

    def put_into(self, formula: Formula, reach: Reach) -> Formula:
        def put(node: Formula) -> Formula:
            return rewrite(node, rule)

        def rule(node: Formula) -> Formula | None:
            if self.left.head is not Head.CALL and self.letter not in node.symbols:
                return node
            if self.left.head is Head.SYMBOL:
                return self._as_symbol(node, put, reach)
            return self._as_pattern(node, put)

        return put(formula)

    def _as_symbol(self, node: Formula, put: Callable[[Formula], Formula], reach: Reach) -> Formula | None:
        if node.head is Head.SYMBOL:
            return self.body
        is_term = node.head is Head.INDEXED and node.args[0].head is Head.SYMBOL and not self.is_array
        if is_term or node.head is Head.APPLY:
            return node.with_args(node.args[0], *map(put, node.args[1:]))
        if node.head is Head.DERIVATIVE and node.name == "partial" and node.args[1].name in self.held_in:
            return Formula(Head.AT, (node, self.left, self.body))
        if self.left not in varied(node):
            return None
        if node.bound:
            scope = len(node.args) if node.head is Head.REGION_INTEGRAL else 2
            return node.with_args(*node.args[:scope], *map(put, node.args[scope:]))
        return self._as_variable(node, put, reach)

    def _as_variable(self, node: Formula, put: Callable[[Formula], Formula], reach: Reach) -> Formula:
        """The defined letter is the very variable of a derivative or an antiderivative."""
        body, sources = node.args[0], reach(self.body) - {self.letter}
        if node.head is Head.ANTIDERIVATIVE:
            if (variable := main_variable(sources)) is not None:
                return node.with_args(multiply(put(body), derivative(self.body, variable)), variable)
            return Formula(Head.AT, (node, self.left, self.body))
        others = frozenset[str]().union(*(reach(symbol(name)) for name in body.symbols - {self.letter}))
        common = sources & others
        is_tangled = any(part.head is Head.DERIVATIVE and part.args[1].name in sources for part in body.walk())
        arguments = body.args[1:] if body.head is Head.APPLY else ()
        is_slot = [argument for argument in arguments if self.letter in argument.symbols] == [self.left]
        is_slot &= not any(argument.name in sources for argument in arguments)
        if node.name == "partial" and (is_tangled or (common and not self.is_generic and not is_slot)):
            return UNCLEAR_DERIVATIVE
        if common and node.name != "partial":
            return by_chain_rule(node, put(body), self.body, common)
        return Formula(Head.AT, (node, self.left, self.body), span=node.span)

    def _as_pattern(self, node: Formula, put: Callable[[Formula], Formula]) -> Formula | None:
        left = self.left
        if node.head is not left.head or len(node.args) != len(left.args):
            return None
        if left.head is Head.CALL:
            return self._at(self.body, tuple(map(put, node.args))) if node.name == left.name else None
        function, arguments = node.args[0], tuple(map(put, node.args[1:]))
        if function == left.args[0]:
            return self._at(self.body, arguments)
        if len(arguments) == 1 and function.head is Head.INVERSE and function.args[0] == left.args[0]:
            defined = Formula(Head.AT, (self.body, left.args[1], Formula(Head.UNSTATED)))
            return node.with_args(function.with_args(defined), *arguments)
        if len(arguments) == 1 and function.head is Head.PRIME and (order := self._order_beyond(function)):
            return self._at(derivative(self.body, left.args[1], order), arguments)
        return None

    def _order_beyond(self, prime: Formula) -> Formula | None:
        """How many derivatives lead from the defined function to this one."""
        defined = self.left.args[0]
        if prime.args[0] == defined:
            return prime.args[1]
        if defined.head is not Head.PRIME or prime.args[0] != defined.args[0]:
            return None
        wanted, known = whole_number(prime.args[1]), whole_number(defined.args[1])
        if wanted is None or known is None:
            return subtract(prime.args[1], defined.args[1])
        return number(wanted - known) if wanted >= known else None

    def _at(self, body: Formula, arguments: tuple[Formula, ...]) -> Formula:
        pairs = zip(self.parameters, arguments, strict=True)
        return body.substitute({parameter.name: value for parameter, value in pairs if parameter != value})
