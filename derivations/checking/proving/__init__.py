"""Symbolic proofs."""

from derivations.claim import Claim
from derivations.verdict import Proof


def prove(claim: Claim, thorough: bool) -> Proof | None:
    return None
