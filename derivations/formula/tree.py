"""The immutable tree that holds a formula exactly as its author meant it, unsimplified."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from fractions import Fraction
from functools import cached_property
from itertools import chain, count

type Span = tuple[int, int]

_NO_NAMES = frozenset[str]()


class Head(StrEnum):
    """The kinds of node. Each comment gives the node's `args`, then its `name` where it has one."""

    NUMBER = auto()  # name: unsigned digits as typed, "3" or "0.250"
    SYMBOL = auto()  # name: canonical LaTeX with accents, boldness and labels, r"\bar{\mathbf{x}}" or r"\sigma_{b}"
    CONSTANT = auto()  # name: "pi", "e", "i", "infinity", "identity" (the matrix, of whatever size fits)
    INDEXED = auto()  # (base, *indices): a term of a sequence, or an entry of a vector or matrix expression

    ADD = auto()  # (*terms); a - b is ADD(a, NEGATE(b))
    NEGATE = auto()  # (operand,)
    PLUS_MINUS = auto()  # (operand,); name: "+-" or "-+". All such signs of a claim are chosen together
    MULTIPLY = auto()  # (*factors), in order, since matrices do not commute; name: "" or "dot" for a typed \cdot
    DIVIDE = auto()  # (numerator, denominator)
    POWER = auto()  # (base, exponent); a matrix inverse is the power -1
    CALL = auto()  # (*arguments); name: a key of `functions.FUNCTIONS`

    APPLY = auto()  # (function, *arguments); an unknown function is a SYMBOL, INDEXED, PRIME or INVERSE
    PRIME = auto()  # (function, order); name: "prime" or "dot". Without APPLY, y' or \dot{y} has no stated argument
    INVERSE = auto()  # (function,): the inverse function, as in G^{-1}(q)

    DERIVATIVE = auto()  # (body, variable, order); name: "total" or "partial". By a vector it is the gradient
    ANTIDERIVATIVE = auto()  # (body, variable)
    INTEGRAL = auto()  # (body, variable, lower, upper)
    REGION_INTEGRAL = auto()  # (body, region, *variables); the region is a condition, or a set
    SUM = auto()  # (body, index, lower, upper); a bound that is not written is UNSTATED
    PRODUCT = auto()  # as SUM
    LIMIT = auto()  # (body, variable, point); name: "+", "-" or "" for both sides
    AT = auto()  # (body, variable, value): body evaluated there
    BRACKET = auto()  # (body, variable, lower, upper): body at upper minus body at lower, as limits if need be
    UNSTATED = auto()  # ()
    DOTS = auto()  # (): terms or factors left out, where no general term could be inferred
    ORDER = auto()  # (argument,); name: "O" or "o"

    CASES = auto()  # (value, condition, value, condition, ...); "otherwise" is AND()
    MATRIX = auto()  # (*rows), each a TUPLE
    TUPLE = auto()  # (*items)

    EXPECTATION = auto()  # (body,) or (body, condition)
    VARIANCE = auto()  # (body,) or (body, condition)
    COVARIANCE = auto()  # (first, second)
    PROBABILITY = auto()  # (event,) or (event, condition)
    DISTRIBUTION = auto()  # (*parameters); name: a key of `distributions.DISTRIBUTIONS`
    DENSITY = auto()  # (point, DISTRIBUTION), as in N(x; mu, sigma^2)

    RELATION = auto()  # (left, right); name: one of RELATIONS
    AND = auto()  # (*conditions); 0 < x < 1 is the AND of two relations
    OR = auto()  # (*conditions)
    MEMBER = auto()  # (element, set)
    NUMBER_SET = auto()  # (*shape); name: "N", "Z", "Q", "R" or "C". R^{m x n} has the shape (m, n)
    INTERVAL = auto()  # (lower, upper); name: "[]", "[)", "(]" or "()"
    FINITE_SET = auto()  # (*elements); {1, ..., n} has DOTS among them
    DISTRIBUTED = auto()  # (variable, DISTRIBUTION). A symbol's indexed terms are independent draws
    PROPERTY = auto()  # (*subjects); name: one of PROPERTIES

    OPAQUE = auto()  # (*parts); name: what it is, in words. Read whole, but with no value: a union, a differential


RELATIONS = ("=", "!=", "<", "<=", ">", ">=", "approx")
PROPERTIES = (
    *("matrix", "vector", "symmetric", "positive definite", "orthogonal", "diagonal", "invertible", "idempotent"),
    *("random", "independent", "even", "odd"),
)
# In these, args[1] is bound in args[0].
BINDERS = frozenset({Head.INTEGRAL, Head.SUM, Head.PRODUCT, Head.LIMIT, Head.AT, Head.BRACKET})


@dataclass(frozen=True, init=False)
class Formula:
    """A node. `span` is its place in the source, without enclosing brackets, and plays no part in equality."""

    head: Head
    args: tuple[Formula, ...] = ()
    name: str = ""
    span: Span | None = field(default=None, compare=False)

    def __init__(self, head: Head, args: tuple[Formula, ...] = (), name: str = "", span: Span | None = None) -> None:
        self.__dict__.update(head=head, args=args, name=name, span=span)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Formula, (self.head, self.args, self.name, self.span)  # a remembered hash is of one process only

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.head, self.args, self.name))

    @cached_property
    def _nodes(self) -> tuple[Formula, ...]:
        found, stack = [], [self]
        while stack:
            found.append(node := stack.pop())
            stack += node.args[::-1]
        return tuple(found[1:])  # without itself, which would be a cycle for the garbage collector

    @cached_property
    def _heads(self) -> frozenset[Head]:
        return frozenset((self.head,)).union(*[arg._heads for arg in self.args])

    def __repr__(self) -> str:
        if not self.args:
            return self.name or self.head.value
        label = self.name if self.head is Head.CALL else f"{self.head.value}{f'[{self.name}]' if self.name else ''}"
        return f"{label}({', '.join(map(repr, self.args))})"

    @cached_property
    def symbols(self) -> frozenset[str]:
        """The names of the free symbols, those of unknown functions and sequences among them."""
        if self.head is Head.SYMBOL:
            return frozenset({self.name})
        if not (bound := self.bound):
            return _NO_NAMES.union(*[arg.symbols for arg in self.args])
        scope = 2 if self.head is Head.REGION_INTEGRAL else 1
        inside = frozenset[str]().union(*(arg.symbols for arg in self.args[:scope])) - {v.name for v in bound}
        return inside.union(*(arg.symbols for arg in self.args[scope + len(bound) :]))

    @property
    def bound(self) -> tuple[Formula, ...]:
        """The variables that this very node binds."""
        if self.head is Head.REGION_INTEGRAL:
            return self.args[2:]
        return self.args[1:2] if self.head in BINDERS else ()

    def walk(self) -> Iterator[Formula]:
        """Every node, parents first, left to right."""
        return chain((self,), self._nodes if self.args else ())

    @property
    def size(self) -> int:
        """The number of nodes."""
        return 1 + len(self._nodes)

    def has(self, *heads: Head) -> bool:
        return not self._heads.isdisjoint(heads)

    def with_args(self, *args: Formula) -> Formula:
        return Formula(self.head, args, self.name, self.span)

    def transform(self, rule: Callable[[Formula], Formula]) -> Formula:
        """Rebuild from the leaves up, passing each node through `rule`."""
        return rule(self.with_args(*(arg.transform(rule) for arg in self.args)) if self.args else self)

    def substitute(self, values: Mapping[str, Formula]) -> Formula:
        """Replace free symbols all at once. A bound variable that would capture one is renamed."""
        if self.head is Head.SYMBOL:
            return values.get(self.name, self)
        values = {name: value for name, value in values.items() if name in self.symbols}
        if not values:
            return self
        if self.bound:
            return self._substitute_under_binder(values)
        if self.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE) and self.args[1].name in values:
            # One cannot differentiate by a number, so the value goes in afterwards.
            return Formula(Head.AT, (self, self.args[1], self.args[1]), span=self.span).substitute(values)
        return self.with_args(*(arg.substitute(values) for arg in self.args))

    def _substitute_under_binder(self, values: Mapping[str, Formula]) -> Formula:
        scope = 2 if self.head is Head.REGION_INTEGRAL else 1
        names = {variable.name for variable in self.bound}
        scoped = frozenset[str]().union(*(arg.symbols for arg in self.args[:scope])) - names
        inner = {name: value for name, value in values.items() if name in scoped}
        incoming = frozenset[str]().union(*(value.symbols for value in inner.values()))
        fresh = {name: fresh_symbol(name, incoming | scoped | names) for name in names & incoming}
        return self.with_args(
            *(arg._rename(fresh).substitute(inner) for arg in self.args[:scope]),
            *(variable._rename(fresh) for variable in self.bound),
            *(arg.substitute(values) for arg in self.args[scope + len(self.bound) :]),
        )

    def _rename(self, fresh: Mapping[str, Formula]) -> Formula:
        return self.transform(lambda node: fresh.get(node.name, node) if node.head is Head.SYMBOL else node)


def fresh_symbol(like: str, taken: frozenset[str]) -> Formula:
    return symbol(next(name for k in count(1) if (name := f"{{{like}}}^{{[{k}]}}") not in taken))


def number(value: int | Fraction) -> Formula:
    if value < 0:
        return negate(number(-value))
    if value.denominator != 1:
        return divide(number(value.numerator), number(value.denominator))
    return Formula(Head.NUMBER, name=str(value))


def symbol(name: str) -> Formula:
    return Formula(Head.SYMBOL, name=name)


def constant(name: str) -> Formula:
    return Formula(Head.CONSTANT, name=name)


def add(*terms: Formula) -> Formula:
    return Formula(Head.ADD, terms) if len(terms) > 1 else terms[0] if terms else number(0)


def negate(operand: Formula) -> Formula:
    return Formula(Head.NEGATE, (operand,))


def subtract(left: Formula, right: Formula) -> Formula:
    return add(left, negate(right))


def multiply(*factors: Formula) -> Formula:
    return Formula(Head.MULTIPLY, factors) if len(factors) > 1 else factors[0] if factors else number(1)


def divide(numerator: Formula, denominator: Formula) -> Formula:
    return Formula(Head.DIVIDE, (numerator, denominator))


def power(base: Formula, exponent: Formula) -> Formula:
    return Formula(Head.POWER, (base, exponent))


def call(name: str, *arguments: Formula) -> Formula:
    return Formula(Head.CALL, arguments, name)


def relation(left: Formula, name: str, right: Formula) -> Formula:
    return Formula(Head.RELATION, (left, right), name)


def member(subject: Formula, numbers: str, *shape: Formula) -> Formula:
    """That the subject lies in a number set, such as "Z", or is an array of that shape over it."""
    return Formula(Head.MEMBER, (subject, Formula(Head.NUMBER_SET, shape, numbers)))


def conjuncts(condition: Formula) -> tuple[Formula, ...]:
    """The parts of a condition that must all hold."""
    if condition.head is not Head.AND:
        return (condition,)
    return tuple(part for arg in condition.args for part in conjuncts(arg))
