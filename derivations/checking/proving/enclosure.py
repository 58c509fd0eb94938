"""Arb balls round the constants of a ring, from which their signs and bounds are read."""

from math import prod
from typing import Any

from flint import arb, ctx

from derivations.checking.proving.ring import Atom, Value

_ARB_FUNCTIONS = ("exp", "log", "cos", "sin", "atan", "asin", "erf", "rgamma", "digamma", "zeta")


def enclose(value: Value, bits: int) -> Any:
    """An Arb ball round a real constant, or NaN."""
    with ctx.workprec(bits):
        return _ball(value)


def _ball(value: Value) -> Any:
    balls = {atom: _ball_of_atom(atom) for atom in value.atoms}
    above, below = (
        sum(
            prod((balls[atom] ** k for atom, k in powers), start=arb(c.numerator)) / c.denominator
            for c, powers in terms
        )
        for terms in (value.above.monomials(), value.below.monomials())
    )
    return arb(above) / below


def _ball_of_atom(atom: Atom) -> Any:
    if atom.kind == "pi":
        return arb.pi()
    if atom.kind == "root":
        return _ball(atom.args[0]).root(atom.args[1].whole)
    if atom.kind == "abs":
        return abs(_ball(atom.args[0]))
    if atom.kind == "cosine of a fraction of pi":
        return _ball(atom.args[0]).cos_pi()
    return getattr(_ball(atom.args[0]), atom.kind)() if atom.kind in _ARB_FUNCTIONS else arb.nan()
