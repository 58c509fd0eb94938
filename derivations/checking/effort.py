"""How hard the checker tries."""

from enum import IntEnum, auto


class Effort(IntEnum):
    NUMERIC = auto()  # a few points, and no proof
    CHEAP = auto()  # a few points, and the proofs that take a millisecond
    FULL = auto()  # many points, a search for narrow failures, and every tactic
