"""χ₀ and χ₁ to any number of digits.

The named activations reduce to closed forms and to moments of sech², which are computed in MPFR under a context local
to the call. Any other activation goes through `mpmath.quad`.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import gmpy2
import mpmath
import numpy as np
from gmpy2 import asin, const_pi, exp, mpfr, mpq, sqrt
from mpmath import libmp

from numerics.activations import ACTIVATIONS, Activation, Function
from numerics.arguments import count
from numerics.errors import ConvergenceError

_GUARD_BITS = 40


def evaluate(quantity: Callable[..., Any], phi: Activation, digits: int, *arguments: Any) -> Any:
    """`chi0` or `chi1` at each activity, weight variance and bias variance, all taken as exact."""
    bits = libmp.dps_to_prec(count("digits", digits))

    def entry(*values: Any) -> Any:
        activity, weight, bias = map(_exact, values)
        variance = weight * activity + bias
        # Far from variance 1 the formulas below subtract nearly equal numbers.
        lost = abs(variance.numerator.bit_length() - variance.denominator.bit_length())
        with gmpy2.context(precision=bits + _GUARD_BITS + lost):
            mantissa, exponent = mpfr(quantity(phi, mpfr(variance), weight, bits)).as_mantissa_exp()
        return mpmath.mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent), bits, libmp.round_nearest))

    return np.frompyfunc(entry, 3, 1)(*(np.asarray(argument, dtype=object) for argument in arguments))


def chi0(phi: Activation, q: Any, _weight: Any, bits: int) -> Any:
    return _NAMED[phi][0](q) if phi in _NAMED else _by_quadrature(phi, phi.function, q, bits)


def chi1(phi: Activation, q: Any, weight: Any, bits: int) -> Any:
    return weight * (_NAMED[phi][1](q) if phi in _NAMED else _by_quadrature(phi, phi.require_derivative(), q, bits))


def _exact(value: Any) -> Any:
    if hasattr(value, "_mpf_"):
        return mpq(*libmp.to_rational(value._mpf_))
    return mpq(Fraction(value.item() if isinstance(value, np.generic) else value))


def _sech_moment(q: Any, k: int) -> Any:
    """E[zᵏ sech²(√q z)] for even k, by the trapezoid rule with its error at the poles of sech² added back.

    With that correction the step need only resolve the Gaussian, so the number of nodes is linear in the digits.
    """
    if not q:
        return mpfr(math.prod(range(1, k, 2)))
    pi, budget = const_pi(), mpfr(gmpy2.get_context().precision * math.log(2))
    frequency = max(sqrt(2 * budget / q), mpfr(3))
    step = 2 * pi / frequency
    reach = budget / (1 + sqrt(1 + budget / (2 * q)))
    total = 4 * _trapezoid_sum(q, k, step, math.ceil(reach / step)) * step ** (k + 1)
    height = 2 * budget / (frequency + sqrt(max(frequency**2 - 2 * budget / q, 0)))
    for pole in range(math.floor(height / pi + 0.5)):
        y = pi * (pole + 0.5)
        alias = 1 / (exp(frequency * y) - 1)
        weight = (-y * y) ** (k // 2) * exp(y * y / (2 * q))
        total += 4 * pi * weight * alias * (k / y + y / q - frequency * (1 + alias))
    return total / (q ** (k // 2) * sqrt(2 * pi * q))


def _trapezoid_sum(q: Any, k: int, step: Any, nodes: int) -> Any:
    """Σ jᵏ exp(−x²/2q) sech²(x) / 4 over x = j · step and |j| ≤ nodes, with both exponentials by recurrence."""
    decay, shrink = exp(-2 * step), exp(-step * step / q)
    ratio, numerator, power, total = sqrt(shrink) * decay, mpfr(1), mpfr(1), mpfr(0)
    one = mpfr(1)
    for j in range(1, nodes + 1):
        numerator *= ratio
        ratio *= shrink
        power *= decay
        term = numerator / gmpy2.square(one + power)
        total += term * j**k if k else term
    return 2 * total + (0 if k else 0.25)


def _tanh_square(q: Any) -> Any:
    return 1 - _sech_moment(q, 0)


def _tanh_slope_square(q: Any) -> Any:
    # sech⁴ = (4 sech² − (sech²)″) / 6, and integration by parts moves the derivatives onto the Gaussian.
    m0, m2 = _sech_moment(q, 0), _sech_moment(q, 2)
    return (4 * m0 - (m2 - m0) / q) / 6 if q else mpfr(1)


def _swish_slope_square(q: Any) -> Any:
    # At u = 2y the slope is (1 + tanh y + y sech² y) / 2. Its square reduces by parts, as for tanh.
    m0, m2, m4 = (_sech_moment(q / 4, k) for k in (0, 2, 4))
    return (2 - m2 + (q * m2 - 2 * m0 + 5 * m2 - m4) / 6) / 4


def _gelu_square(q: Any) -> Any:
    return q / 4 + q * (asin(q / (1 + q)) + 2 * q / ((1 + q) * sqrt(1 + 2 * q))) / (2 * const_pi())


def _gelu_slope_square(q: Any) -> Any:
    return 0.25 + (asin(q / (1 + q)) + q * (3 + 5 * q) / ((1 + q) * sqrt(1 + 2 * q) ** 3)) / (2 * const_pi())


# E[φ²] and E[φ′²] at variance q.
_NAMED: dict[Activation, tuple[Function, ...]] = {
    ACTIVATIONS["tanh"]: (_tanh_square, _tanh_slope_square),
    ACTIVATIONS["erf"]: (
        lambda q: 2 / const_pi() * asin(2 * q / (1 + 2 * q)),
        lambda q: 4 / (const_pi() * sqrt(1 + 4 * q)),
    ),
    ACTIVATIONS["logistic"]: (lambda q: (1 + _tanh_square(q / 4)) / 4, lambda q: _tanh_slope_square(q / 4) / 16),
    ACTIVATIONS["relu"]: (lambda q: q / 2, lambda _: mpfr(0.5)),
    ACTIVATIONS["gelu"]: (_gelu_square, _gelu_slope_square),
    ACTIVATIONS["swish"]: (lambda q: q / 4 * (2 - _sech_moment(q / 4, 2)), _swish_slope_square),
    ACTIVATIONS["sign"]: (lambda _: mpfr(1),),
}


def _by_quadrature(phi: Activation, f: Function, q: Any, bits: int) -> Any:
    """Integrates twice on different nodes, since the error estimate of `mpmath.quad` can be far too small."""
    # A caller's function computes at mpmath's global precision, which `workprec` restores on every exit.
    with mpmath.workprec(gmpy2.get_context().precision):
        deviation = mpmath.sqrt(mpmath.fdiv(*map(int, q.as_integer_ratio()))) or mpmath.eps**2

        def integrand(u: Any) -> Any:
            return (mpmath.mpf(1) * f(u) ** 2 + f(-u) ** 2) * mpmath.npdf(u, 0, deviation)

        scale = mpmath.mag(deviation)
        cuts = [mpmath.ldexp(1, power) for power in range(min(scale, 0) - 1 if q else scale, scale + 5)]
        try:
            first = mpmath.quad(integrand, [0, *cuts, mpmath.inf])
            # quad's tolerance is absolute, so the second pass integrates to about 1.
            size = first or 1
            cuts = sorted(cuts + [3 * cut for cut in cuts])
            second = size * mpmath.quad(lambda u: integrand(u) / size, [0, *cuts, mpmath.inf])
        except (TypeError, AttributeError, OverflowError) as error:
            raise ValueError(f"with digits, activation {phi.name!r} must accept an mpmath number: {error}") from error
        if not (mpmath.isfinite(second) and abs(first - second) <= mpmath.ldexp(second, -bits)):
            raise ConvergenceError(
                f"the average of activation {phi.name!r} did not converge to {libmp.prec_to_dps(bits)} digits: "
                "it must be smooth away from 0 and compute in mpmath numbers, not in floats"
            )
        return _exact(second)
