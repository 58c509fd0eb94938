"""The last resort: SymPy's closed forms, which count only where independent numerics agree with them."""

from dataclasses import replace

from derivations import checking
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import Range, across, is_smooth
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.tactics import Argument, Search
from derivations.checking.structure import ITERATED, is_equation, is_infinite, rewrite
from derivations.claim import Claim
from derivations.formula import tree
from derivations.formula.tree import Formula, Head
from derivations.limits import off_the_clock
lazy from derivations.checking.proving import suggestions

_OPERATORS = (Head.INTEGRAL, Head.LIMIT, *ITERATED)
_POINTS, _FEWEST_POINTS = 4, 3
_WORK = 150_000  # enough for an oscillating tail such as Fresnel's


def by_closed_forms(goal: Goal) -> Argument:
    """Not where a letter is an integer, since SymPy overlooks single values and so might the numerics."""
    statement, letters = goal.statement, goal.letters
    require(is_equation(statement) and statement.has(*_OPERATORS) and not statement.symbols & letters.integers)
    require(not (letters.arrays or letters.random or letters.nonreal or statement.has(Head.APPLY, Head.INDEXED)))
    algebra = goal.algebra()

    algebra.consults = True

    def rule(node: Formula) -> Formula | None:
        require(node.head not in (Head.DERIVATIVE, Head.AT, Head.BRACKET, Head.CASES) or not node.has(*_OPERATORS))
        if node.head not in _OPERATORS:
            return None
        try:
            value = algebra.value(node).formula
            require(not value.has(Head.INTEGRAL))
            return value
        except OutOfReach:
            found = _confirmed(goal, node)
            algebra.note(
                "a closed form that numerics confirm",
                "SymPy gives {} the value {}, and ball arithmetic agrees.",
                node,
                found,
            )
            return found

    closed = rewrite(statement, rule)
    rest = Search().settle(replace(goal, statement=closed))
    return Argument(algebra.methods, algebra.steps + rest.steps)


def _is_promising(algebra: Algebra, node: Formula) -> bool:
    """SymPy's tables are for products over an infinite range. Over other integrals it spends seconds, and fails."""
    if node.head is not Head.INTEGRAL:
        return True
    body, variable, *ends = node.args
    body, t = across(
        algebra, body, variable, Range(*(None if is_infinite(end) else algebra.value(end) for end in ends))
    )
    divisors = [factor for factor, _ in algebra.value(body).below.factors()[1] if factor.atom is None]
    is_product = all(algebra.coefficients(factor, t) is not None for factor in divisors)
    return is_product and any(map(is_infinite, ends)) and len(algebra.split(algebra.value(body), t)) <= 2


def _varies_smoothly(algebra: Algebra, node: Formula) -> bool:
    """Whether no value of a parameter stands out, as a = 0 does in the integral of sin(ax)/x."""
    if node.head is not Head.INTEGRAL:
        return False
    body, variable, *ends = node.args
    if any(end.symbols for end in ends):
        return False
    body, t = across(
        algebra, body, variable, Range(*(None if is_infinite(end) else algebra.value(end) for end in ends))
    )
    parts = [part for atom in algebra.value(body).atoms for part in (algebra.of(atom), *atom.args[:1])]
    scales = [scale for part in parts if t.name in part.symbols for scale, _ in algebra.split(part, t)]
    return is_smooth(algebra, body, None) and all(map(algebra.nonzero, scales))


def _confirmed(goal: Goal, node: Formula) -> Formula:
    algebra = goal.algebra()
    require(_is_promising(algebra, node) and (not node.symbols or _varies_smoothly(algebra, node)))
    with off_the_clock():
        closed_form = suggestions.closed_form  # imports SymPy
    found = closed_form(algebra, node)
    if found is None or any(part.name in ("i", "infinity") and not goal.letters.complex for part in found.walk()):
        raise OutOfReach
    require(not node.symbols or is_smooth(algebra, found, None))
    survey = checking.survey(Claim(tree.relation(node, "=", found), goal.facts), _POINTS, _WORK)
    enough = len(survey.trials) >= (_FEWEST_POINTS if node.symbols else 1)
    require(enough and survey.obstacle is None and all(trial.holds for trial in survey.trials))
    return found
