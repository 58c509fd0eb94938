"""Integrals, series, products and limits against known values. Each error bound must contain the truth."""

import pytest
from flint import acb, arb, ctx

from derivations.checking.analysis import Status, infinite_product, integrate, limit, sum_series
from derivations.limits import LimitExceeded

INFINITY, NO_VALUE = arb.pos_inf(), arb.nan()
with ctx.workprec(300):
    PI, E, LOG2, ROOT_PI = arb.pi(), arb.const_e(), arb.const_log2(), arb.const_sqrt_pi()


def square(x):
    return x * x


def bell(x):
    return (-x * x).exp()


def alternating(k):
    return arb(1 - 2 * (k % 2))


def harmonic(n):
    return sum(1 / arb(k) for k in range(1, int(n.unique_fmpz()) + 1)) if n < 5000 else arb.nan()


def borwein(x):
    product = arb(1)
    for k in range(8):
        product *= (x / (2 * k + 1)).sinc()
    return product


def half_pi():
    return arb.pi() / 2


def assert_comes_to(outcome, expected, digits):
    with ctx.workprec(300):
        truth = acb(expected())
    if truth.is_finite():
        assert outcome.settled, outcome.reason
        assert acb(outcome.value).overlaps(truth)
        assert outcome.has_bits(int(3.32 * digits))
    else:
        assert outcome.status is Status.DIVERGES
        assert str(outcome.value) == str(truth.real)


INTEGRALS = {
    "smooth": (lambda x: x * x.exp(), 0, 1, lambda: 1),
    "backwards": (square, 1, 0, lambda: arb(-1) / 3),
    "gaussian": (bell, -INFINITY, INFINITY, lambda: ROOT_PI),
    "distant peak": (lambda x: bell(x - 10**6), -INFINITY, INFINITY, lambda: ROOT_PI),
    "peak behind a tail": (lambda x: bell(x - 700) + (-x).exp(), 0, INFINITY, lambda: ROOT_PI + 1),
    "peak on a slow tail": (lambda x: bell(x - 700) + 1 / (1 + x * x), 0, INFINITY, lambda: ROOT_PI + PI / 2),
    "narrow peak": (lambda x: 1 + bell(10**4 * (x - 0.3)), 0, 1, lambda: 1 + ROOT_PI / 10**4),
    "tiny scale": (lambda x: x * (-(10**6) * x).exp(), 0, INFINITY, lambda: arb(10) ** -12),
    "vast scale": (lambda x: 1 / (10**12 + x * x), 0, INFINITY, lambda: PI / 2 / 10**6),
    "cancellation": (lambda x: x**3 / (x.exp() - 1), 0, INFINITY, lambda: PI**4 / 15),
    "singular at an inexact end": (lambda x: x.tan().sqrt(), 0, half_pi, lambda: PI / arb(2).sqrt()),
    "nearly divergent end": (lambda x: x ** (arb(-999) / 1000) * x.log(), 0, 1, lambda: -(10**6)),
    "nearly divergent tail": (lambda x: 1 / (x * square(x.log())), 2, INFINITY, lambda: 1 / LOG2),
    "singular inside": (lambda x: 1 / abs(3 * x - 1).sqrt(), 0, 1, lambda: (2 + arb(8).sqrt()) / 3),
    "singular in the middle": (lambda x: abs(x - 1).log(), 0, 2, lambda: -2),
    "kink near an end": (lambda x: abs(1000 * x - 1), 0, 1, lambda: (1 + arb(999) ** 2) / 2000),
    "jump": (lambda x: x.tan().atan(), 0, arb.pi, lambda: 0),
    "complex": (lambda x: acb(-x * x, x).exp(), -INFINITY, INFINITY, lambda: ROOT_PI * arb(-0.25).exp()),
    "divergent tail": (lambda x: 1 / (x * x.log()), 2, INFINITY, lambda: INFINITY),
    "divergent end": (lambda x: -1 / x, 0, 1, lambda: -INFINITY),
    "double pole": (lambda x: 1 / square(3 * x - 1), 0, 1, lambda: INFINITY),
    "principal value": (lambda x: 1 / x, -1, 1, lambda: NO_VALUE),
    "symmetric poles": (lambda x: x / (x * x - 1), -2, 2, lambda: NO_VALUE),
    "opposite tails": (lambda x: x / (1 + x * x), -INFINITY, INFINITY, lambda: NO_VALUE),
    "undamped": (arb.sin, 0, INFINITY, lambda: NO_VALUE),
}
OSCILLATING = {
    "Dirichlet": (lambda x: x.sin() / x, 0, INFINITY, half_pi),
    "slow": (lambda x: (x / 100).sin() / x, 0, INFINITY, half_pi),
    "with a mean": (lambda x: square(x.sin() / x), -INFINITY, INFINITY, lambda: PI),
    "Fourier": (lambda x: acb(0, x).exp() / (1 + x * x), -INFINITY, INFINITY, lambda: PI / E),
    "at a finite end": (lambda x: (1 / x).sin(), 0, 1, lambda: arb(1).sin() - arb(1).ci()),
}
SERIES = {
    "Basel": (lambda k: 1 / arb(k) ** 2, 1, lambda: PI**2 / 6),
    "nearly divergent": (lambda k: arb(k) ** (arb(-1001) / 1000), 1, lambda: (arb(1001) / 1000).zeta()),
    "both ways": (lambda k: 1 / (1 - 16 * arb(k) ** 2), None, lambda: PI / 4),
    "late to settle": (lambda k: 1 / (arb(k) ** 2 + 10**4), None, lambda: PI / 100 * (100 * PI).coth()),
    "late peak": (lambda k: arb(1000) ** k / arb(k + 1).gamma(), 0, lambda: E**1000),
    "second peak": (lambda k: arb(2) ** -k + arb(2) ** -abs(k - 700), 0, lambda: 5 - arb(2) ** -700),
    "ratio near one": (lambda k: (arb(999) / 1000) ** k, 0, lambda: 1000),
    "alternating": (lambda k: alternating(k) / k, 1, lambda: -LOG2),
    "Fourier": (lambda k: arb(k).sin() / k, 1, lambda: (PI - 1) / 2),
    "odd terms only": (lambda k: arb(k % 2) / k**2, 1, lambda: PI**2 / 8),
    "powers of two": (lambda k: arb(2) ** k, 0, lambda: INFINITY),
    "harmonic": (lambda k: 1 / arb(k), 1, lambda: INFINITY),
    "barely divergent": (lambda k: 1 / (k * arb(k).log()), 2, lambda: INFINITY),
    "Grandi": (alternating, 0, lambda: NO_VALUE),
}
PRODUCTS = {
    "Wallis": (lambda k: 1 / (1 - 1 / (4 * arb(k) ** 2)), 1, half_pi),
    "negative factors": (lambda k: 1 - 2.25 / arb(k) ** 2, 1, lambda: -2 / (3 * PI)),
    "vanishing": (lambda k: 1 - 1 / arb(k), 2, lambda: 0),
    "divergent": (lambda k: 1 + 1 / arb(k), 1, lambda: INFINITY),
}
LIMITS = {
    "cancellation": (lambda x: (x - x.sin()) / x**3, 0, "", lambda: arb(1) / 6),
    "inexact point": (lambda x: (x - half_pi()) * x.tan(), half_pi, "", lambda: -1),
    "one side only": (lambda x: x * x.log(), 0, "", lambda: 0),
    "logarithmic": (lambda x: (2 * x).log() / x.log(), INFINITY, "", lambda: 1),
    "late to turn": (lambda x: x.log() / x ** (arb(1) / 1000), INFINITY, "", lambda: 0),
    "false plateau": (lambda x: x / (x + arb(10) ** -200), 0, "+", lambda: 0),
    "downwards": (lambda x: (x * x + 1).sqrt() / x, -INFINITY, "", lambda: -1),
    "squeezed": (lambda x: x * (1 / x).sin(), 0, "", lambda: 0),
    "slowly infinite": (lambda x: x.log().log(), INFINITY, "", lambda: INFINITY),
    "from below": (lambda x: 1 / x, 0, "-", lambda: -INFINITY),
    "sides differ": (lambda x: abs(x) / x, 0, "", lambda: NO_VALUE),
    "opposite infinities": (lambda x: 1 / x, 0, "", lambda: NO_VALUE),
    "zero at round numbers": (arb.sin_pi, INFINITY, "", lambda: NO_VALUE),
}


@pytest.mark.parametrize("bits", [30, 70])
@pytest.mark.parametrize("name", INTEGRALS)
def test_integral(name, bits):
    *problem, expected = INTEGRALS[name]
    assert_comes_to(integrate(*problem, bits=bits), expected, bits // 4)


@pytest.mark.parametrize("bits", [30, 70])
@pytest.mark.parametrize("name", OSCILLATING)
def test_oscillating_integral(name, bits):
    *problem, expected = OSCILLATING[name]
    assert_comes_to(integrate(*problem, bits=bits), expected, bits // 6)


@pytest.mark.parametrize("name", SERIES)
def test_series(name):
    *problem, expected = SERIES[name]
    assert_comes_to(sum_series(*problem), expected, 9)


@pytest.mark.parametrize("name", PRODUCTS)
def test_product(name):
    *problem, expected = PRODUCTS[name]
    assert_comes_to(infinite_product(*problem), expected, 18)


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name):
    *problem, expected = LIMITS[name]
    assert_comes_to(limit(*problem), expected, 12)


def test_borwein_integral_falls_short_of_half_pi():
    assert 2.3e-11 < PI / 2 - integrate(borwein, 0, INFINITY).value < 2.4e-11


def test_limits_along_the_integers():
    assert_comes_to(limit(arb.sin_pi, INFINITY, integers=True), lambda: 0, 18)
    assert_comes_to(limit(arb.cos_pi, INFINITY, integers=True), lambda: NO_VALUE, 0)
    assert_comes_to(limit(lambda n: harmonic(n) - n.log(), INFINITY, integers=True), arb.const_euler, 18)
    assert not limit(harmonic, INFINITY, integers=True).settled


def test_holomorphic_integrand_is_certified_across_a_branch_cut_flag():
    outcome = integrate(arb.sqrt, 1, 4, holomorphic=lambda z, analytic: z.sqrt(analytic=analytic))
    assert outcome.status is Status.CERTIFIED
    assert_comes_to(outcome, lambda: arb(14) / 3, 20)


def test_switches_locate_jumps():
    assert_comes_to(integrate(arb.floor, 0, 40, switches=[arb.sin_pi]), lambda: 780, 18)


def test_undefined_stretch_is_not_integrated():
    outcome = integrate(arb.sqrt, -1, 1)
    assert outcome.status is Status.UNSETTLED
    assert "no value" in outcome.reason


def test_interruption_passes_through_arb_and_precision_is_restored():
    def interrupted(z, _):
        if z.real > 0.4 and z.real < 0.6:
            raise LimitExceeded
        return z.exp()

    precision = ctx.prec
    with pytest.raises(LimitExceeded):
        integrate(arb.exp, 0, 1, holomorphic=interrupted)
    assert ctx.prec == precision


def test_switch_with_two_close_zeros_far_out():
    def switch(x):
        return square(x - 100) - arb(1) / 10**4

    def indicator(x):
        return arb(1) if switch(x) < 0 else arb(0) if switch(x) > 0 else arb.nan()

    assert_comes_to(integrate(indicator, 0, INFINITY, switches=[switch]), lambda: arb(1) / 50, 15)


def test_range_of_many_scales():
    assert_comes_to(limit(lambda b: integrate(lambda x: 1 / (1 + x * x), 0, b).value, INFINITY), half_pi, 15)


def test_oscillation_too_slow_to_see_is_not_extrapolated_away():
    outcome = integrate(lambda x: (x / 10**6).cos() / (1 + x * x), 0, INFINITY)
    assert not outcome.settled or outcome.value.overlaps(PI / 2 * (-1 / arb(10**6)).exp())


def test_what_lies_out_of_reach_is_unsettled():
    assert not sum_series(lambda k: alternating(k) / (square(arb(k) - 10**7) + 1), 0).settled
    assert not integrate(lambda x: x.cos() / (square(x - 10**7) + 1), 0, INFINITY).settled
    assert limit(lambda x: (x - 1) ** (arb(1) / 1000) * (x - 1).log() ** 10, 1, "+").status is Status.UNSETTLED
