"""Integrals, series, products and limits of functions on Arb balls, each with an honest error or with no value.

A function must compute at the current `flint.ctx.prec`, enclose its values on a wide ball, and return NaN where it is
undefined or cannot tell. `bits` is the accuracy aimed at; a hard case comes back as a wider ball.
"""

from derivations.checking.analysis.integrals import integrate
from derivations.checking.analysis.limits import limit
from derivations.checking.analysis.outcome import Ball, Outcome, Place, Status
from derivations.checking.analysis.series import infinite_product, sum_series

__all__ = ["Ball", "Outcome", "Place", "Status", "infinite_product", "integrate", "limit", "sum_series"]
