"""Keep one step's trouble to that step."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.errors import explained
from derivations.limits import Breakdown, LimitExceeded
from derivations.running.worker import StepLost, limited
from derivations.verdict import INTERNAL_ERROR, Judgement, Verdict


@dataclass(frozen=True)
class Mishap:
    judgement: Judgement
    repeatable: bool = True


def guarded[Answer](work: Callable[[], Answer]) -> Answer | Mishap:
    """Do the work of one step within its limits."""
    try:
        with limited():
            return work()
    except Breakdown as breakdown:
        reason = str(breakdown)
    except LimitExceeded as limit:
        return Mishap(Judgement(Verdict.UNDECIDED, str(limit)), repeatable=not isinstance(limit, StepLost))
    except Exception as error:  # a fault of ours must not cost the author the rest of the run
        reason = explained(error)
    return Mishap(Judgement(Verdict.UNDECIDED, reason, rule=INTERNAL_ERROR), repeatable=False)
