"""Symbolic proofs. Each tactic is sound by itself, wherever the assumptions hold and both sides are defined.

Formulas are brought to rational functions over atoms (`ring`, `normal_form`), whose signs can be asked for (`signs`).
Sums, integrals and limits are evaluated on the way, each under conditions that are checked. `tactics` has the order.
"""

from derivations.checking.evaluation.failures import NoValue
from derivations.checking.premises.model import Model
from derivations.checking.proving import closed_forms
from derivations.checking.proving.goals import Goal
from derivations.checking.proving.letters import Letters
from derivations.checking.proving.ring import OutOfReach, require
from derivations.checking.proving.tactics import Search
from derivations.checking.proving.wording import written
from derivations.claim import Claim
from derivations.formula.tree import Head
from derivations.verdict import Proof

_MOST_NODES = 4000


def prove(claim: Claim, thorough: bool) -> Proof | None:
    """A proof, or None if none was found. Unless `thorough`, only normal forms are tried and SymPy is not imported."""
    try:
        require(not claim.statement.has(Head.OPAQUE, Head.DOTS, Head.ORDER))
        model = Model(claim)
        require(sum(1 for _ in model.statement.walk()) <= _MOST_NODES)
        goal = Goal(model.statement, (*model.formulas[1:], *model.implied), Letters.of(model), thorough)
        try:
            return written(Search().settle(goal))
        except OutOfReach:
            require(thorough)
            return written(closed_forms.by_closed_forms(goal))
    except (OutOfReach, NoValue, RecursionError):
        return None
