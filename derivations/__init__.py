"""Find the wrong step in mathematical notes.

Each name is imported on first use, so that a run which needs no proof never loads SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from derivations.version import __version__ as __version__

if TYPE_CHECKING:
    from derivations.api import audit as audit
    from derivations.api import check as check
    from derivations.api import check_all as check_all
    from derivations.encoding.entries import Article as Article
    from derivations.encoding.entries import Claim as Claim
    from derivations.encoding.entries import Correction as Correction
    from derivations.encoding.entries import Definition as Definition
    from derivations.encoding.entries import Derivation as Derivation
    from derivations.encoding.entries import Model as Model
    from derivations.encoding.entries import Simulation as Simulation
    from derivations.encoding.notation import Covariance as Covariance
    from derivations.encoding.notation import Equal as Equal
    from derivations.encoding.notation import Expectation as Expectation
    from derivations.encoding.notation import Normal as Normal
    from derivations.encoding.notation import Observable as Observable
    from derivations.encoding.notation import RegionIntegral as RegionIntegral
    from derivations.encoding.notation import Variance as Variance
    from derivations.encoding.premises import evaluate as evaluate
    from derivations.errors import DerivationsError as DerivationsError
    from derivations.verdict import Figure as Figure
    from derivations.verdict import Series as Series
    from derivations.verdict import Verdict as Verdict
    from derivations.verified import Grade as Grade
    from derivations.verified import Remark as Remark

_HOMES = {
    "audit": "derivations.api",
    "check": "derivations.api",
    "check_all": "derivations.api",
    "Article": "derivations.encoding.entries",
    "Claim": "derivations.encoding.entries",
    "Correction": "derivations.encoding.entries",
    "Definition": "derivations.encoding.entries",
    "Derivation": "derivations.encoding.entries",
    "Model": "derivations.encoding.entries",
    "Simulation": "derivations.encoding.entries",
    "Covariance": "derivations.encoding.notation",
    "Equal": "derivations.encoding.notation",
    "Expectation": "derivations.encoding.notation",
    "Normal": "derivations.encoding.notation",
    "Observable": "derivations.encoding.notation",
    "RegionIntegral": "derivations.encoding.notation",
    "Variance": "derivations.encoding.notation",
    "evaluate": "derivations.encoding.premises",
    "Figure": "derivations.verdict",
    "Series": "derivations.verdict",
    "Grade": "derivations.verified",
    "Remark": "derivations.verified",
    "DerivationsError": "derivations.errors",
    "Verdict": "derivations.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
