"""What a relation means when it has ± signs, constants of integration or sums without bounds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.premises.substitution import derivative
from derivations.checking.structure import ITERATED, ONE, TERMS, is_equation, nodes, rewrite, symbols_of
from derivations.formula.tree import Formula, Head, negate, symbol

SIZE_LETTERS = frozenset("nNmMKdDpTL")
_CONSTANT = re.compile(r"C(_\{\d\}|')*")
_VARIABLES = re.compile(r"[r-z]|\\theta|\\phi|\\varphi")
_LINEAR = (Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE, Head.SUM)


def _with_sign(formula: Formula, kept: str) -> Formula:
    def rule(node: Formula) -> Formula:
        return node if node.head is not Head.PLUS_MINUS else node.args[0] if node.name == kept else negate(node.args[0])

    return formula.transform(rule)


def _offers_choice(side: Formula) -> bool:
    """Whether the side lists two answers, as the quadratic formula does, and is not an identity for either sign."""
    if side.head in (Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE):
        return any(map(_offers_choice, side.args))
    return side.head is Head.PLUS_MINUS


def without_double_signs(condition: Formula, *, assumed: bool = False) -> Formula:
    """Both choices of sign must hold, unless one side alone offers the choice."""
    if not condition.has(Head.PLUS_MINUS):
        return condition
    if condition.head is not Head.RELATION and not assumed:
        return condition.with_args(*map(without_double_signs, condition.args))
    signed = [side for side in condition.args if side.has(Head.PLUS_MINUS)]
    is_choice = assumed or (len(signed) == 1 and _offers_choice(signed[0]))
    return Formula(Head.OR if is_choice else Head.AND, (_with_sign(condition, "+-"), _with_sign(condition, "-+")))


def _open_antiderivatives(side: Formula) -> list[Formula]:
    """The variables of the indefinite integrals whose constant is a constant of the whole side, outermost first."""
    if side.head is Head.ANTIDERIVATIVE:
        return [side.args[1], *_open_antiderivatives(side.args[0])]
    inner = [_open_antiderivatives(arg) for arg in side.args] if side.head in _LINEAR else []
    if len({variables[0] for variables in inner if variables}) > 1:
        raise Unsettled("its indefinite integrals are in different variables")
    return max(inner, key=len, default=[])


def _has_constant(side: Formula) -> bool:
    terms = side.args if side.head is Head.ADD else ()
    constants = [term for term in terms if term.head is Head.SYMBOL and _CONSTANT.fullmatch(term.name)]
    return len(constants) == 1 and sum(node == constants[0] for node in side.walk()) == 1


def may_lack_bounds(statement: Formula) -> bool:
    """Whether an indefinite integral stands opposite a side without its variable, as in ∫ p(x) dx = 1."""
    return is_equation(statement) and any(
        variable.name not in other.symbols and not other.has(Head.ANTIDERIVATIVE)
        for side, other in (statement.args, statement.args[::-1])
        for variable in _open_antiderivatives(side)
    )


def up_to_constant(statement: Formula) -> Formula:
    """An equation between antiderivatives says that their derivatives are equal."""
    if statement.head in (Head.AND, Head.OR):
        return statement.with_args(*map(up_to_constant, statement.args))
    if not is_equation(statement):
        return statement
    left, right = statement.args
    if variables := _open_antiderivatives(Formula(Head.ADD, statement.args)):
        for variable in variables:
            left, right = derivative(left, variable), derivative(right, variable)
        return statement.with_args(left, right)
    if _has_constant(left) and _has_constant(right):
        free = [symbol(name) for name in sorted(statement.symbols) if _VARIABLES.fullmatch(name)]
        slopes = tuple(
            statement.with_args(derivative(left, variable), derivative(right, variable)) for variable in free
        )
        return Formula(Head.AND, slopes) if slopes else statement
    return statement


@dataclass
class Ranges:
    """Gives bounds to the sums that lack them: those stated elsewhere in the claim, or else one size for all."""

    stated: dict[str, tuple[Formula, ...]]
    default: tuple[Formula, ...]
    doubts: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, formulas: Sequence[Formula], not_sizes: frozenset[str]) -> Ranges:
        sums = [node for node in nodes(formulas) if node.head in ITERATED]
        if not sums:
            return cls({}, (ONE, TERMS))
        free = symbols_of(formulas)
        bounded = [node for node in sums if node.args[3].head is not Head.UNSTATED and node.args[3].symbols <= free]
        ranges = cls({node.args[1].name: _from_one(node.args[2:]) for node in reversed(bounded)}, (ONE, TERMS))
        choices = list(dict.fromkeys(ranges.stated.values()))
        choices = choices or [(ONE, symbol(name)) for name in sorted(scalar_names(formulas) & SIZE_LETTERS - not_sizes)]
        if choices:
            ranges.default = choices[0]
        open_ended = [
            node for node in sums if node.args[3].head is Head.UNSTATED and node.args[1].name not in ranges.stated
        ]
        if open_ended and len(choices) > 1:
            ranges.doubts.append("a sum does not say how many terms it has")
        if any(node.args[1].name in scalar_names(node.args[:1]) for node in open_ended):
            ranges.doubts.append("a sum does not say which values its index takes")
        return ranges

    def filled(self, formula: Formula, sizes: dict[int, Formula]) -> Formula:
        """`sizes` has the upper bound of each sum, by its id, that runs over the entries of an array."""

        def rule(node: Formula) -> Formula | None:
            if node.head not in ITERATED or all(bound.head is not Head.UNSTATED for bound in node.args[2:]):
                return None
            body, index, *bounds = node.args
            usual = (ONE, sizes[id(node)]) if id(node) in sizes else self.stated.get(index.name, self.default)
            if bounds[1].head is not Head.UNSTATED:
                usual = (ONE, bounds[1])
            given = (
                known if bound.head is Head.UNSTATED else bound for bound, known in zip(bounds, usual, strict=True)
            )
            return node.with_args(rewrite(body, rule), index, *given)

        return rewrite(formula, rule)


def _from_one(bounds: tuple[Formula, ...]) -> tuple[Formula, ...]:
    return (ONE, bounds[1]) if bounds[0].head is Head.UNSTATED else bounds


def scalar_names(formulas: Sequence[Formula]) -> frozenset[str]:
    """The free symbols that are used for their value, and not only as a subscript or in a Kronecker delta."""

    def names(node: Formula) -> frozenset[str]:
        if node.head is Head.SYMBOL:
            return node.symbols
        if node.head is Head.INDEXED:
            return frozenset() if node.args[0].head is Head.SYMBOL else names(node.args[0])
        if node.head is Head.CALL and node.name == "kronecker":
            return frozenset()
        parts = node.args[1:] if node.head is Head.APPLY else node.args
        return frozenset[str]().union(*map(names, parts)) & node.symbols

    return frozenset[str]().union(*map(names, formulas))
