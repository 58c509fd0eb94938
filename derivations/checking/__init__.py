"""Claim -> verdict. There is one checker, whether the claim was typed, read from a document or encoded in SymPy."""

from derivations.checking.comparison import holds
from derivations.checking.effort import Effort
from derivations.checking.judging import Survey, judge, survey
from derivations.checking.premises.definitions import unfold
from derivations.checking.sampling.sampler import Point, Sampler
from derivations.checking.searching import Trial
from derivations.checking.values import digits_of, evaluate_at

__all__ = [
    "Effort",
    "Point",
    "Sampler",
    "Survey",
    "Trial",
    "digits_of",
    "evaluate_at",
    "holds",
    "judge",
    "survey",
    "unfold",
]
