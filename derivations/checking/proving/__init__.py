"""Symbolic proofs. Each tactic is sound by itself, wherever the assumptions hold and both sides are defined.

Formulas are brought to rational functions over atoms (`ring`, `normal_form`), whose signs can be asked for (`signs`).
Sums, integrals and limits are evaluated on the way, each under conditions that are checked. `tactics` has the order.
"""

from contextlib import suppress

from derivations.checking.evaluation.failures import NoValue
from derivations.checking.premises.model import Model
from derivations.checking.proving import closed_forms
from derivations.checking.proving.failures import Budget, Crowded, OutOfReach, Overworked, require
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.letters import Letters
from derivations.checking.proving.tactics import Argument, Search
from derivations.checking.proving.wording import written
from derivations.claim import Claim
from derivations.formula.tree import Head
from derivations.verdict import Proof

_MOST_NODES = 4000
_QUICK_WORK, _THOROUGH_WORK = 1500, 30_000
_WIDTHS = (16, 48, 160)  # atoms


def prove(claim: Claim, thorough: bool, model: Model | None = None) -> Proof | None:
    """A proof, or None if none was found. Unless `thorough`, only normal forms are tried and SymPy is not imported."""
    with suppress(OutOfReach, Overworked, NoValue, RecursionError):
        require(not claim.statement.has(Head.OPAQUE, Head.DOTS, Head.ORDER))
        model = model or Model(claim)
        require(model.statement.size <= _MOST_NODES)
        facts, letters = (*model.formulas[1:], *model.implied), Letters.of(model)
        budget = Budget(_THOROUGH_WORK if thorough else _QUICK_WORK)
        for width in _WIDTHS if thorough else _WIDTHS[:2]:
            with suppress(Crowded):
                return written(_argument(Goal(model.statement, facts, letters, thorough, width, budget)))
    return None


def _argument(goal: Goal) -> Argument:
    try:
        return Search().settle(goal)
    except OutOfReach:
        require(goal.thorough)
        return closed_forms.by_closed_forms(goal)
