"""Keep one step's trouble to that step."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.limits import LimitExceeded
from derivations.running.worker import StepLost, limited
from derivations.verdict import Judgement, Verdict


@dataclass(frozen=True)
class Mishap:
    judgement: Judgement
    repeatable: bool = True


def guarded[Answer](work: Callable[[], Answer]) -> Answer | Mishap:
    """Do the work of one step within its limits."""
    try:
        with limited():
            return work()
    except LimitExceeded as limit:
        return Mishap(Judgement(Verdict.UNDECIDED, str(limit)), repeatable=not isinstance(limit, StepLost))
    except Exception as error:  # a fault of ours must not cost the author the rest of the run
        reason = f"INTERNAL ERROR, please report it: {type(error).__name__}: {error}"
        return Mishap(Judgement(Verdict.UNDECIDED, reason, rule="internal-error"))
