"""Simpler claims that imply a step. They confirm what cannot be evaluated, or only slowly; their failure shows less."""

from collections import Counter
from collections.abc import Iterator

from derivations.checking.structure import is_infinite, rewrite, whole_number
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, member, number, relation, symbol

_STAND_IN = r"\mathrm{term}_"
_LINEAR = (Head.INTEGRAL, Head.ANTIDERIVATIVE, Head.REGION_INTEGRAL, Head.SUM, Head.LIMIT)
_WRAPPERS = (Head.CALL, Head.APPLY, Head.OPAQUE, Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE, Head.PROBABILITY)
_VALUELESS = (Head.OPAQUE, Head.PROBABILITY)
_HARD = (*_VALUELESS, *_LINEAR, Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE, Head.DENSITY, Head.PRODUCT)


def restored(formula: Formula, statement: Formula) -> Formula | None:
    """A part of a reduced claim with the step's own terms back in, if each stand-in has one."""
    originals = {node.span: node for node in reversed(list(statement.walk())) if node.args and node.span}

    def original(node: Formula) -> Formula | None:
        return originals.get(node.span) if node.span and _is_stand_in(node.args[0] if node.args else node) else None

    whole = rewrite(formula, original)
    return None if any(map(_is_stand_in, whole.walk())) else whole


def _is_stand_in(node: Formula) -> bool:
    return node.head is Head.SYMBOL and node.name.startswith(_STAND_IN)


def termwise(claim: Claim) -> Claim | None:
    """Compare what stands under the same integral, sum, limit or function on both sides, if there is such a thing."""
    left, right = claim.statement.args
    while left.head in _WRAPPERS and (left.head, left.name, len(left.args)) == (
        right.head,
        right.name,
        len(right.args),
    ):
        differing = [pair for pair in zip(left.args, right.args, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1 or differing[0][0].head in (Head.RELATION, Head.AND, Head.TUPLE, Head.MEMBER):
            break
        left, right = differing[0]
    markers: dict[object, Formula] = {}
    sides = [_Opened(side, markers) for side in (left, right)]
    if sides[0].operators and sides[0].operators.keys() == sides[1].operators.keys():
        bound = {name for side in sides for name in side.variables}
        if bound.isdisjoint(name for side in sides for name in side.outside):
            assuming = [fact for fact in claim.assuming if fact.head is not Head.RELATION or not bound & fact.symbols]
            return Claim(relation(sides[0].formula, "=", sides[1].formula), (*assuming, *sides[0].ranges()))
    return None if left is claim.statement.args[0] else Claim(relation(left, "=", right), claim.assuming)


class _Opened:
    """A side in which each linear operator is replaced by its body times a symbol that stands for the operator."""

    def __init__(self, side: Formula, markers: dict[object, Formula]) -> None:
        self._markers = markers
        self.operators: dict[tuple[Formula, ...], Formula] = {}
        self.variables: set[str] = set()
        self.outside: set[str] = set()  # symbols outside every operator, or in its bounds
        self.formula = self._open(side, frozenset())

    def _open(self, node: Formula, bound: frozenset[str]) -> Formula:
        if node.head in _LINEAR:
            body, *rest = node.args
            variables = {v.name for v in (node.bound or node.args[1:2])}
            self.variables |= variables
            self.outside |= set().union(*(arg.symbols for arg in rest)) - variables - bound
            self.operators[(symbol(node.head + node.name), *rest)] = node
            fresh = symbol(f"{_STAND_IN}{{{node.head}{len(self._markers) + 1}}}")
            marker = self._markers.setdefault((node.head, node.name, *rest, bound), fresh)
            return Formula(Head.MULTIPLY, (marker, self._open(body, bound | variables)), span=node.span)
        carriers = [k for k, arg in enumerate(node.args) if arg.has(*_LINEAR)]
        if node.head in (Head.ADD, Head.NEGATE):
            return node.with_args(*(self._open(arg, bound) for arg in node.args))
        if (node.head is Head.MULTIPLY and len(carriers) == 1) or (node.head is Head.DIVIDE and carriers == [0]):
            opened = [self._open(arg, bound) for arg in node.args]
            return node.with_args(*opened)
        self.outside |= node.symbols - bound
        return node

    def ranges(self) -> Iterator[Formula]:
        """What every operator over a variable says of it."""
        uses = Counter(node.args[1] for node in self.operators.values())
        for node in self.operators.values():
            if node.head in (Head.INTEGRAL, Head.SUM) and uses[node.args[1]] == 1:
                _, variable, lower, upper = node.args
                first, last = whole_number(lower), whole_number(upper)
                if node.head is Head.SUM and first is not None:
                    yield member(variable, "Z")
                    yield relation(variable, ">=", lower)
                elif first is not None and (
                    last > first if last is not None else is_infinite(upper) and not upper.args
                ):
                    yield relation(variable, ">", number(first))
                    yield from () if last is None else (relation(variable, "<", upper),)


def abstracted(claim: Claim) -> Claim | None:
    """Put a symbol for each term that has no value for us, and for each costly one that both sides share."""
    left, right = claim.statement.args
    if not claim.statement.has(*_HARD, Head.APPLY):
        return None
    shared = {node for node in left.walk() if node.head in _HARD} & set(right.walk())
    bound = {variable.name for node in claim.statement.walk() for variable in node.bound}
    varied = {
        node.args[1].name for node in claim.statement.walk() if node.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE)
    }
    names: dict[Formula, Formula] = {}

    def stand_in(node: Formula) -> Formula | None:
        is_chance = node.head is Head.APPLY and any(arg.head in (Head.RELATION, Head.AND) for arg in node.args)
        if node.head not in _VALUELESS and not is_chance and node not in shared:
            return None
        name = names.setdefault(node, symbol(f"{_STAND_IN}{{{len(names) + 1}}}"))
        arguments = sorted(node.symbols & (bound | varied))
        if arguments:
            return Formula(Head.APPLY, (name, *map(symbol, arguments)), span=node.span)
        return Formula(Head.SYMBOL, name=name.name, span=node.span)

    statement = rewrite(claim.statement, stand_in)
    return Claim(statement, claim.assuming) if names else None
