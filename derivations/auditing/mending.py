"""Look for the repair of a failing step, spending no more than the chance of a finding warrants."""

from dataclasses import replace

from derivations.auditing.attempts import Attempt
from derivations.auditing.excuses import has_branches, positive, rests_on_one_point
from derivations.auditing.names import is_costly
from derivations.auditing.outcome import ACCUSE, ASK, Sign, weight_of
from derivations.auditing.reduction import restored
from derivations.auditing.repair_signs import SLIPS, signs_of_repair, with_repair
from derivations.checking import Effort
from derivations.checking.repairs import Repair, find_repairs
from derivations.checking.structure import rewrite
from derivations.claim import Claim
from derivations.formula.tree import Formula


def search_for_repair(attempt: Attempt, claim: Claim, signs: frozenset[Sign], to_come: int) -> Repair | None:
    """Terms are compared first, which spares quadrature."""
    by_slip, by_edit = (
        weight_of(with_repair(signs, signs_of_repair(attempt, kind))) + to_come for kind in (Sign.SLIP, Sign.EDIT)
    )
    if Sign.WEAK_EDIT in signs_of_repair(attempt, Sign.SLIP) and by_slip < ASK[Sign.WEAK_EDIT]:
        return None
    is_far_fetched = Sign.OTHER_SYMBOLS in signs and signs & {Sign.IN_PASSING, Sign.LOOSE_PREMISE, Sign.RESTATED}
    if is_far_fetched and Sign.LATER_LINK not in signs:
        return None
    if by_slip < ASK[Sign.SLIP] or (claim.statement.name != "=" and by_slip < ACCUSE):
        return None
    # Only a sign or a digit can tell where a premise is loose, or several things hinder the search.
    is_slow = any(map(is_costly, (claim.statement, *attempt.equations)))
    hindrances = is_slow + bool(attempt.equations) + len(signs & {Sign.OTHER_SYMBOLS, Sign.UNKNOWN_FUNCTION})
    slips_only = by_edit < ASK[Sign.EDIT] or Sign.LOOSE_PREMISE in signs or hindrances >= 2
    if is_slow and signs >= {Sign.OTHER_SYMBOLS, Sign.UNKNOWN_FUNCTION}:
        return None
    wide = by_edit >= ACCUSE - 1 and not slips_only
    simpler = replace(attempt, reduction="termwise").claim if claim.statement.name == "=" else None
    for candidate in dict.fromkeys(filter(None, (simpler, claim if by_edit >= ACCUSE - 1 or not simpler else None))):
        # Scales and counts are positive, though the text seldom says so.
        if wide and has_branches(candidate.statement):
            candidate = positive(candidate)
        found = next(find_repairs(candidate, Effort.NUMERIC, one_token=not wide, kinds=SLIPS * slips_only), None)
        is_fluke = found and not is_costly(candidate.statement) and rests_on_one_point(candidate, found.judgement)
        if found and not is_fluke and (lifted := _lifted(found, attempt.question.statement)):
            return lifted
    return None


def _lifted(repair: Repair, statement: Formula) -> Repair | None:
    """The repair of a reduced claim as one of the step itself, if it edits a part that both have."""
    side = statement.args[repair.side]
    old, new = restored(repair.old, statement), restored(repair.new, statement)
    if old is None or new is None:
        return None
    edited = rewrite(side, lambda node: new if node.span == old.span and node == old else None)
    return None if edited is side else replace(repair, formula=edited, old=old, new=new)
