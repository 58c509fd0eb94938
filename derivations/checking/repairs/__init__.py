"""The likely fix of a false claim: a small edit of one side, checked again, and spelt as its author would."""

from derivations.checking.repairs.search import Repair, find_repairs
from derivations.checking.repairs.spelling import respell

__all__ = ["Repair", "find_repairs", "respell"]
