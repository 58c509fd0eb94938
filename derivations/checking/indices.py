"""Indices out of place, which make an equation wrong whatever the values are."""

from collections.abc import Iterator

from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, symbol
from derivations.verdict import Fault

# Under these an index may be used up with no sign of it: E[X_i] is the same for every i, and max x_i has no i left.
_ABSORBING_HEADS = (Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE, Head.PROBABILITY, Head.OPAQUE, Head.FINITE_SET)
_ABSORBING_CALLS = ("max", "min", "norm", "det", "trace", "diag")


def index_fault(claim: Claim, indices: frozenset[str]) -> Fault | None:
    """A sum that misses its index, or an index free on one side only. `indices` are the letters known to be indices.

    An index repeated in a product is summed by convention, and one that an assumption fixes or ties to another is
    not free. A left side with no index, or a right side with fewer, may be the same for all values of the rest.
    """
    statement = claim.statement
    if statement.head is not Head.RELATION or statement.name != "=" or statement.has(Head.DOTS):
        return None
    indices -= _tied(claim.assuming, indices)
    left, right = statement.args
    return _unused(left, right, indices) or _unused(right, left, indices) or _one_sided(left, right, indices)


def _tied(assuming: tuple[Formula, ...], indices: frozenset[str]) -> frozenset[str]:
    relations = (node for fact in assuming for node in fact.walk() if node.head is Head.RELATION)
    return frozenset().union(
        *(
            node.symbols
            for node in relations
            if not node.has(Head.INDEXED, Head.DOTS, Head.TUPLE)
            and (node.name == "=" or len(node.symbols & indices) > 1)
        )
    )


def _subscripts(formula: Formula) -> Iterator[str]:
    """Each occurrence of a letter in a subscript that nothing binds, sums by convention or absorbs."""
    if formula.head in _ABSORBING_HEADS or (formula.head is Head.CALL and formula.name in _ABSORBING_CALLS):
        return
    parts = [list(_subscripts(arg)) for arg in formula.args]
    if formula.head is Head.INDEXED:
        parts[1:] = [sorted(index.symbols) for index in formula.args[1:] if not index.has(Head.INDEXED)]
    names = [name for part in parts for name in part]
    hidden = {variable.name for variable in formula.bound}
    if formula.head in (Head.MULTIPLY, Head.INDEXED, Head.DERIVATIVE, Head.DIVIDE):
        hidden |= {name for name in names if sum(name in part for part in parts) > 1}
    yield from (name for name in names if name not in hidden)


def _unused(side: Formula, other: Formula, indices: frozenset[str]) -> Fault | None:
    loose = (set(_subscripts(side)) & indices) - other.symbols
    for node in side.walk():
        if node.head not in (Head.SUM, Head.PRODUCT):
            continue
        body, index, *bounds = node.args
        stray = (loose & set(_subscripts(body))).difference(*(bound.symbols for bound in bounds))
        if index.head is Head.SYMBOL and index.name not in body.symbols and stray:
            kind = "sum" if node.head is Head.SUM else "product"
            detail = f"the {kind} runs over ${index.name}$, but its term is indexed by ${min(stray)}$"
            return Fault("unused-index", detail)
    return None


def _one_sided(left: Formula, right: Formula, indices: frozenset[str]) -> Fault | None:
    on_left, on_right = ([name for name in _subscripts(side) if name in indices] for side in (left, right))
    only_left, only_right = set(on_left) - right.symbols, set(on_right) - left.symbols
    if not on_left or not only_right:
        return None
    stray = min(only_right)
    if only_left:
        # x_i = x_j says that all terms are alike.
        if any(left.substitute({name: symbol(other)}) == right for name in only_left for other in only_right):
            return None
        return Fault("free-index", f"the left side has the index ${min(only_left)}$ and the right side ${stray}$")
    defines_a_term = left.head is Head.INDEXED and not left.args[0].symbols & right.symbols
    if defines_a_term and sum(node == symbol(stray) for node in right.walk()) == 1:
        return Fault("free-index", f"the index ${stray}$ is free on the right side only")
    return None
