"""Where SymPy gives a formula another value than the checker would, a formula that has SymPy's value.

A part stays as it is written wherever the assumptions keep it clear of the difference, which keeps proofs in reach.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from derivations.formula import tree
from derivations.formula.conversion.derivatives import by_a_symbol
from derivations.formula.conversion.inequalities import Inequalities
from derivations.formula.tree import (
    Formula,
    Head,
    call,
    divide,
    member,
    multiply,
    negate,
    number,
    relation,
    subtract,
    symbol,
)

_ZERO, _ONE, _TWO = map(number, range(3))
_I, _INFINITY, _OTHERWISE = tree.constant("i"), tree.constant("infinity"), Formula(Head.AND)
_ITERATED = (Head.SUM, Head.PRODUCT)
_TERMS = (Head.APPLY, Head.INDEXED)


@dataclass(frozen=True)
class _Scope:
    """What is known at a place in a formula."""

    known: Inequalities
    whole: frozenset[str]  # letters that are integers, of either sign
    counts: frozenset[str]  # undeclared letters in an index or a limit of a sum: the checker's natural numbers
    is_complex: bool
    values: Mapping[str, Formula]  # of the letters that are defined
    bound: frozenset[str] = frozenset()
    uses: list[tuple[Formula, _Scope]] = field(default_factory=list)  # of functions and sequences, as they are met

    def binding(self, name: str, *ends: Formula, whole: bool = False) -> _Scope:
        limits = [relation(symbol(name), sign, end) for sign, end in zip((">=", "<="), ends, strict=False)]
        return replace(
            self,
            known=self.known.without(name).given(limit for limit in limits if name not in limit.args[1].symbols),
            whole=self.whole | {name} if whole else self.whole - {name},
            counts=self.counts - {name},
            bound=self.bound | {name},
        )

    def is_nonnegative(self, value: Formula) -> bool:
        naturals = (relation(symbol(name), ">=", _ZERO) for name in sorted(self.counts & value.symbols))
        return not self.is_complex and (
            self.known.exclude(value, "<", _ZERO)
            or (self.known.given(naturals).exclude(value, "<", _ZERO) and not self.known.exclude(value, ">=", _ZERO))
        )


def with_sympy_meaning(formulas: Sequence[Formula], facts: Sequence[Formula]) -> list[Formula]:
    """`formulas` are a statement and its premises, as read from SymPy. `facts` is all else that is assumed."""
    assumed = [part for fact in (*formulas[1:], *facts) for part in tree.conjuncts(fact)]
    scope = _scope(formulas, assumed)
    meant = [_rewritten(formula, _general(formula, scope) if k else scope) for k, formula in enumerate(formulas)]
    return [
        formula if new == formula or (k and _is_used_as_written(formula, scope.uses)) else new
        for k, (formula, new) in enumerate(zip(formulas, meant, strict=True))
    ]


def _scope(formulas: Sequence[Formula], assumed: Sequence[Formula]) -> _Scope:
    sets = [(fact.args[0], fact.args[1].name) for fact in assumed if fact.head is Head.MEMBER]
    whole = frozenset(subject.name for subject, name in sets if name in ("N", "Z"))
    whole |= {subject.args[0].name for subject, name in sets if name in ("N", "Z") and subject.head is Head.INDEXED}
    values = {fact.args[0].name: fact.args[1] for fact in assumed if _is_definition(fact, Head.SYMBOL)}
    nodes = [node for formula in (*formulas, *assumed) for node in formula.walk()]
    counts = {name for node in nodes if node.head in _ITERATED for end in node.args[2:] for name in end.symbols}
    indices = (index for node in nodes if node.head is Head.INDEXED for index in node.args[1:])
    counts = counts.union(*(index.symbols for index in indices))
    while more := {name for defined in counts & values.keys() for name in values[defined].symbols} - counts:
        counts |= more
    is_complex = _I in nodes or any(name == "C" for _, name in sets)
    return _Scope(Inequalities().given(assumed), whole, frozenset(counts - whole - values.keys()), is_complex, values)


def _is_definition(fact: Formula, *heads: Head) -> bool:
    return fact.head is Head.RELATION and fact.name == "=" and fact.args[0].head in heads


def _parameters(premise: Formula) -> list[str]:
    arguments = premise.args[0].args[1:] if _is_definition(premise, *_TERMS) else ()
    return [argument.name for argument in arguments] if all(arg.head is Head.SYMBOL for arg in arguments) else []


def _general(premise: Formula, scope: _Scope) -> _Scope:
    """The definition of f(t) or z[k] holds for all arguments."""
    for name in _parameters(premise):
        scope = scope.binding(name, whole=premise.args[0].head is Head.INDEXED)
    return scope


def _is_used_as_written(premise: Formula, uses: Sequence[tuple[Formula, _Scope]]) -> bool:
    """Whether it defines a function or a sequence, and needs no rewriting at the arguments that it is given."""
    if not (names := _parameters(premise)):
        return False
    left, body = premise.args
    for use, scope in uses:
        if use is not left and use.args[0] == left.args[0] and len(use.args) == len(left.args):
            value = body.substitute(dict(zip(names, use.args[1:], strict=True)))
            plain = frozenset[str]().union(*(arg.symbols for arg in use.args[1:])) - scope.whole - scope.bound
            counted = plain if value.has(*_ITERATED) else frozenset()
            if _rewritten(value, replace(scope, counts=scope.counts | counted, uses=[])) != value:
                return False
    return True


def _rewritten(node: Formula, scope: _Scope) -> Formula:
    if node.head in _ITERATED:
        return _by_karr(node, scope)
    if node.head is Head.DERIVATIVE and (held := by_a_symbol(node, scope.values)):
        return _rewritten(held, scope)
    if node.head in _TERMS:
        scope.uses.append((node, scope))
    inner, reach = scope, 2 if node.head is Head.REGION_INTEGRAL else 1
    for variable in node.bound:
        is_upward = node.head is Head.INTEGRAL and _is_upward(node.args[2], node.args[3], scope)
        inner = inner.binding(variable.name, *node.args[2:] if is_upward else (), whole=node.head is Head.LIMIT)
    node = node.with_args(*(_rewritten(arg, inner if k < reach else scope) for k, arg in enumerate(node.args)))
    return _called(node, scope) if node.head is Head.CALL else node


def _is_upward(lower: Formula, upper: Formula, scope: _Scope) -> bool:
    return upper == _INFINITY or lower == negate(_INFINITY) or scope.known.exclude(upper, "<", lower)


def _by_karr(node: Formula, scope: _Scope) -> Formula:
    """In SymPy a sum from a down to b is minus the sum from b + 1 to a - 1, and a product the reciprocal."""
    body, index = node.args[:2]
    lower, upper = (_rewritten(end, scope) for end in node.args[2:])
    after, before = _shifted(upper, 1), _shifted(lower, -1)
    length = _shifted(upper, 1 - int(lower.name)) if _is_numeral(lower) else subtract(after, lower)
    letters = lower.symbols | upper.symbols

    def over(first: Formula, last: Formula) -> Formula:
        return node.with_args(_rewritten(body, scope.binding(index.name, first, last, whole=True)), index, first, last)

    if _is_upward(lower, upper, scope) or scope.known.exclude(after, "<=", before):
        return over(lower, upper)
    if scope.known.exclude(after, ">", lower):
        return negate(over(after, before)) if node.head is Head.SUM else divide(_ONE, over(after, before))
    # The checker itself keeps a range from being reversed, unless it moves with a bound variable.
    is_counted = letters & scope.counts and letters.isdisjoint(scope.bound)
    if is_counted or scope.is_nonnegative(length):
        return over(lower, upper)
    either, direction = over(call("min", lower, after), call("max", upper, before)), call("sign", length)
    return multiply(direction, either) if node.head is Head.SUM else tree.power(either, direction)


def _called(node: Formula, scope: _Scope) -> Formula:
    x = node.args[0]
    if node.name == "acot" and not scope.is_nonnegative(x):
        return _cases(divide(tree.constant("pi"), _TWO), relation(x, "=", _ZERO), call("atan", divide(_ONE, x)))
    if node.name == "exp" and x.head is Head.MULTIPLY and len(x.args) == 2 and x.args[1].name == "log":
        # An odd root was read as a principal one, which leaves it no value at 0.
        exponent, base = x.args[0], x.args[1].args[0]
        if x.args[1].head is Head.CALL and not exponent.symbols and scope.is_nonnegative(base):
            return tree.power(base, exponent)
    if scope.is_complex and node.name == "sign":
        return _cases(_ZERO, relation(x, "=", _ZERO), divide(x, call("abs", x)))
    if scope.is_complex and node.name in ("floor", "ceiling") and (_I in x.walk() or x.symbols - scope.whole):
        return tree.add(node.with_args(call("re", x)), multiply(_I, node.with_args(call("im", x))))
    return _at_negative_integers(node, scope)


def _at_negative_integers(node: Formula, scope: _Scope) -> Formula:
    """With the values on which authors differ, and which the checker therefore passes over."""
    n, usual = node.args[-1], _at_real_numbers(node, scope)
    is_negative = Formula(Head.AND, (member(n, "Z"), relation(n, "<", _ZERO)))
    if node.name == "binomial" and not any(map(scope.is_nonnegative, node.args)):
        return _cases(_ZERO, is_negative, usual)
    if node.name == "double_factorial" and n.symbols <= scope.whole and not scope.is_nonnegative(_shifted(n, 1)):
        sign = tree.power(negate(_ONE), divide(subtract(_ONE, n), _TWO))
        return _cases(divide(multiply(sign, n), node.with_args(negate(n))), is_negative, usual)
    return usual


def _at_real_numbers(node: Formula, scope: _Scope) -> Formula:
    """In a form whose letters the checker does not take for natural numbers."""
    if not (reals := node.symbols - scope.whole - scope.counts - scope.bound):
        return node
    if node.name == "factorial":
        return call("gamma", _shifted(node.args[0], 1))
    if node.name == "kronecker" and node.symbols.isdisjoint(scope.bound):  # or else it picks out a term
        return _cases(_ONE, relation(node.args[0], "=", node.args[1]), _ZERO)
    if node.name == "binomial" and not node.has(*_TERMS):
        for name in sorted(reals):
            variable = tree.fresh_symbol(name, node.symbols)
            node = Formula(Head.AT, (node.substitute({name: variable}), variable, symbol(name)))
    return node


def _shifted(value: Formula, step: int) -> Formula:
    """With the step taken into a final numeral, as a reader would write it."""
    *terms, last = value.args if value.head is Head.ADD else (value,)
    numeral = last.args[0] if last.head is Head.NEGATE else last
    if not _is_numeral(numeral):
        return tree.add(*terms, last, number(step)) if step else value
    total = step + int(numeral.name) * (1 if numeral is last else -1)
    return tree.add(*terms, *([number(total)] if total else []))


def _is_numeral(value: Formula) -> bool:
    return value.head is Head.NUMBER and value.name.isdigit()


def _cases(value: Formula, condition: Formula, otherwise: Formula) -> Formula:
    return Formula(Head.CASES, (value, condition, otherwise, _OTHERWISE))
