"""The last resort: SymPy's closed forms, which count only where independent numerics agree with them."""

from dataclasses import replace

from derivations import checking
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.ring import OutOfReach, require
from derivations.checking.proving.tactics import Argument, Search
from derivations.checking.structure import ITERATED, is_equation, rewrite
from derivations.claim import Claim
from derivations.formula import tree
from derivations.formula.tree import Formula, Head
from derivations.limits import off_the_clock

_OPERATORS = (Head.INTEGRAL, Head.LIMIT, *ITERATED)
_POINTS, _FEWEST_POINTS = 4, 3


def by_closed_forms(goal: Goal) -> Argument:
    """Not where a letter is an integer, since SymPy overlooks single values and so might the numerics."""
    statement, letters = goal.statement, goal.letters
    require(is_equation(statement) and statement.has(*_OPERATORS) and not statement.symbols & letters.integers)
    require(not (letters.arrays or letters.random or letters.nonreal or statement.has(Head.APPLY, Head.INDEXED)))
    algebra, whole = goal.algebra(), Argument(["a closed form that numerics confirm"])

    def rule(node: Formula) -> Formula | None:
        require(node.head not in (Head.DERIVATIVE, Head.AT, Head.BRACKET, Head.CASES) or not node.has(*_OPERATORS))
        if node.head not in _OPERATORS:
            return None
        try:
            algebra.value(node)
        except OutOfReach:
            found = _confirmed(goal, node)
            whole.steps.append(("SymPy gives {} the value {}, and ball arithmetic agrees.", (node, found)))
            return found
        return node

    closed = rewrite(statement, rule)
    require(whole.steps)
    rest = Search().settle(replace(goal, statement=closed))
    return Argument(whole.methods, whole.steps + rest.steps)


def _confirmed(goal: Goal, node: Formula) -> Formula:
    with off_the_clock():
        from derivations.checking.proving import suggestions

    found = suggestions.closed_form(goal.algebra(), node)
    if found is None or any(part.name in ("i", "infinity") and not goal.letters.complex for part in found.walk()):
        raise OutOfReach
    survey = checking.survey(Claim(tree.relation(node, "=", found), goal.facts), _POINTS)
    enough = len(survey.trials) >= (_FEWEST_POINTS if node.symbols else 1)
    require(enough and survey.obstacle is None and all(trial.holds for trial in survey.trials))
    return found
