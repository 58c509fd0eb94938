"""Find the wrong step in mathematical notes.

Each name is imported on first use, so that a run which needs no proof never loads SymPy.
"""

from derivations.version import __version__ as __version__
lazy from derivations.api import audit, check, check_all
lazy from derivations.encoding.entries import Article, Claim, Correction, Definition, Derivation, Model, Simulation
lazy from derivations.encoding.notation import (
    Covariance,
    Equal,
    Expectation,
    Normal,
    Observable,
    RegionIntegral,
    Variance,
)
lazy from derivations.encoding.premises import evaluate
lazy from derivations.errors import DerivationsError
lazy from derivations.verdict import Figure, Series, Verdict
lazy from derivations.verified import Grade, Remark

__all__ = [
    "Article",
    "Claim",
    "Correction",
    "Covariance",
    "Definition",
    "Derivation",
    "DerivationsError",
    "Equal",
    "Expectation",
    "Figure",
    "Grade",
    "Model",
    "Normal",
    "Observable",
    "RegionIntegral",
    "Remark",
    "Series",
    "Simulation",
    "Variance",
    "Verdict",
    "audit",
    "check",
    "check_all",
    "evaluate",
]
