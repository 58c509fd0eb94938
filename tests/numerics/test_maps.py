import subprocess
import sys
from fractions import Fraction

import gmpy2
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special

from numerics import Activation, ConvergenceError, chi0, chi1, correlation_map, distance_map
from numerics.activations import ACTIVATIONS

DIFFERENTIABLE = ["tanh", "erf", "logistic", "relu", "gelu", "swish"]
VARIANCES = np.logspace(-8, 8, 33)
SINE = Activation(np.sin, np.cos)
IN_MPMATH = {
    "tanh": Activation(mpmath.tanh, lambda u: mpmath.sech(u) ** 2),
    "erf": Activation(mpmath.erf, lambda u: 2 * mpmath.exp(-u * u) / mpmath.sqrt(mpmath.pi)),
    "logistic": Activation(mpmath.sigmoid, lambda u: mpmath.sigmoid(u) * mpmath.sigmoid(-u)),
    "relu": Activation(lambda u: max(u, 0), lambda u: u > 0),
    "gelu": Activation(lambda u: u * mpmath.ncdf(u), lambda u: mpmath.ncdf(u) + u * mpmath.npdf(u)),
    "swish": Activation(lambda u: u * mpmath.sigmoid(u), lambda u: mpmath.sigmoid(u) * (1 + u * mpmath.sigmoid(-u))),
}


def as_custom(name):
    """The same function, without any shortcut that its name would give it."""
    return Activation(ACTIVATIONS[name].function, ACTIVATIONS[name].derivative)


def test_reference_value_of_tanh():
    value = chi0("tanh", 1, 1, 0, digits=45)
    assert isinstance(value, mpmath.mpf)
    assert mpmath.nstr(value, 45) == "0.394294490397841174416459772444119560573790749"


@pytest.mark.parametrize("chi", [chi0, chi1])
@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_double_precision_holds_over_sixteen_decades(name, chi):
    exact = chi(name, VARIANCES, 1, 0, digits=25).astype(float)
    assert_allclose(chi(name, VARIANCES, 1, 0), exact, rtol=1e-14)
    assert_allclose([chi(name, q, 1, 0) for q in VARIANCES], exact, rtol=1e-14)


@pytest.mark.parametrize("chi", [chi0, chi1])
@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_named_formulas_agree_with_quadrature_in_mpmath(name, chi):
    named, integrated = (chi(phi, 0.75, 3, "0.1", digits=22) for phi in (name, IN_MPMATH[name]))
    assert abs(named - integrated) < 1e-22 * named


@pytest.mark.parametrize("variance", ["1e-30", "1e-8", "0.3", "25", "1e8", "1e30"])
@pytest.mark.parametrize("name", ["tanh", "swish"])
def test_every_digit_asked_for_is_right(name, variance):
    for chi in (chi0, chi1):
        longer = chi(name, variance, 1, 0, digits=330)
        for digits in (1, 15, 100, 300):
            assert abs(chi(name, variance, 1, 0, digits=digits) - longer) < longer * 10.0**-digits


def test_arguments_are_exact_with_digits():
    with mpmath.workdps(60):
        tenth = mpmath.mpf(1) / 10
        for bias in ("0.1", Fraction(1, 10), tenth):
            assert abs(chi0("relu", 0, 0, bias, digits=50) - tenth / 2) < 1e-51
        assert chi0("relu", 0, 0, np.float64(0.1), digits=50) == 0.1 / 2


@pytest.mark.parametrize("digits", [None, 20])
def test_zero_variance_gives_the_limit(digits):
    assert_allclose([float(chi0(name, 0, 2, 0, digits)) for name in ACTIVATIONS], [0, 0, 0.25, 0, 0, 0, 1])
    assert_allclose([float(chi1(name, 0, 4, 0, digits)) for name in DIFFERENTIABLE], [4, 16 / np.pi, 0.25, 2, 1, 1])


def test_arguments_broadcast():
    grid = chi1("tanh", [[0.1], [0.7]], [1, 2, 3], 0.2)
    assert grid.shape == (2, 3)
    assert grid[1, 2] == pytest.approx(chi1("tanh", 0.7, 3, 0.2), rel=1e-14)
    assert isinstance(chi0("tanh", 1, 1, 0), float)
    assert chi0("tanh", [], 1, 0).shape == (0,)


def test_an_activation_may_work_in_place():
    assert chi0(Activation(lambda u: np.maximum(u, 0, out=u), None), 3, 1, 0) == pytest.approx(1.5, rel=1e-14)


def test_oscillation_is_resolved():
    assert_allclose(chi0(SINE, VARIANCES, 1, 0), -np.expm1(-2 * VARIANCES) / 2, rtol=1e-12)


@given(st.floats(0.05, 20), st.floats(-2, 8))
def test_an_undeclared_kink_is_found(edge, exponent):
    clipped = Activation(lambda u: np.clip(u, -edge, edge), lambda u: np.abs(u) < edge)
    q = 10**exponent
    assert chi1(clipped, q, 1, 0) == pytest.approx(special.erf(edge / np.sqrt(2 * q)), rel=1e-12, abs=0)


def test_mass_far_in_the_tail_is_found():
    assert chi0(Activation(np.exp, np.exp), 36, 1, 0) == pytest.approx(np.exp(72), rel=1e-12)
    assert chi0(Activation(lambda u: u > 1, None), 1 / 400, 1, 0) == pytest.approx(special.ndtr(-20), rel=1e-10, abs=0)


@pytest.mark.parametrize("q", [1e-8, 0.3, 25, 1e4, 1e8])
def test_correlation_map_of_erf_is_the_arcsine_law(q):
    c = np.array([-1, -0.6, 0, 0.3, 0.99, 1])
    expected = np.arcsin(2 * q * c / (1 + 2 * q)) / np.arcsin(2 * q / (1 + 2 * q))
    assert_allclose(correlation_map("erf", c, q, 1, 0), expected, rtol=0, atol=2e-12 if q > 1e4 else 1e-13)


def test_correlation_map_counts_the_bias():
    c, q = np.linspace(-1, 1, 300), 3 * 0.5 + 0.2
    covariance = np.exp(-q) * np.sinh(q * c)
    assert_allclose(
        correlation_map(SINE, c, 0.5, 3, 0.2), (3 * covariance + 0.2) / (3 * covariance[-1] + 0.2), 0, 1e-13
    )


@pytest.mark.parametrize("name", ["relu", "sign"])
def test_general_method_meets_the_closed_forms(name):
    distances = np.array([1e-10, 1e-5, 0.01, 1, 2.5, 3.99, 4])
    assert_allclose(distance_map(as_custom(name), distances, 1, 2, 0), distance_map(name, distances, 1, 2, 0), 1e-10)


def test_a_jump_away_from_zero_gives_owens_function():
    step, c = Activation(lambda u: u > 0.3, None), np.array([-0.5, 0.2, 0.99])
    expected = 4 * special.owens_t(0.3, np.sqrt((1 - c) / (1 + c)))
    assert_allclose(distance_map(step, 2 * (1 - c), 1, 1, 0), expected, rtol=1e-11)


def test_an_even_activation_cannot_tell_opposite_signals_apart():
    assert_allclose(correlation_map(Activation(np.abs, np.sign), [-1, -1 + 1e-12], 1, 1, 0), 1, atol=1e-11)


def test_hamming_distance_follows_the_arcsine_of_its_root():
    hamming = np.array([0, 1e-30, 0.02, 0.25, 1])
    assert_allclose(distance_map("sign", 4 * hamming, 1, 1, 1) / 4, 2 / np.pi * np.arcsin(np.sqrt(hamming / 2)), 1e-14)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_a_small_distance_is_multiplied_by_chi1(name):
    distances = np.array([1e-14, 1e-18, 1e-100])
    assert_allclose(distance_map(name, distances, 0.5, 4, 0.09) / distances, chi1(name, 0.5, 4, 0.09), rtol=1e-7)


def test_relu_correlation_converges_as_the_inverse_square_of_depth():
    def shrinking(angle):
        distance = 4 * np.sin(angle / 2) ** 2
        return distance_map("relu", distance, 1, 2, 0) / distance

    # A polynomial in the angle stands in for 100,000 separate calls.
    factor = np.polynomial.Chebyshev.interpolate(shrinking, 16, domain=[0, np.pi / 2])
    powers, distance = factor.convert(kind=np.polynomial.Polynomial).coef[::-1].tolist(), 2.0
    for _ in range(100_000):
        angle, value = 2 * np.arcsin(distance**0.5 / 2).item(), 0
        for power in powers:
            value = value * angle + power
        distance *= value
    assert 1e10 * distance / 2 == pytest.approx(44.39, abs=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: chi0("tanh", 1, -2, 0), r"weight_variance must be non-negative, got -2\.0"),
        (lambda: chi0("tanh", [1, np.nan], 1, 0), r"activity must be finite, got nan at index \[1\]"),
        (lambda: chi1("tanh", 1, 1, np.inf, digits=20), "bias_variance must be finite, got inf"),
        (lambda: chi0("tanh", 1j, 1, 0), "activity must be a real number .* got 1j"),
        (lambda: chi0("tanh", None, 1, 0), "activity must be a real number .* got None"),
        (lambda: chi0("tanh", 1e200, 1e200, 0), r"weight_variance \* activity \+ bias_variance must be finite"),
        (lambda: chi0("tanh", [1, 2], [1, 2, 3], 0), r"activity has shape \(2,\), weight_variance has shape \(3,\)"),
        (lambda: chi0("tahn", 1, 1, 0), "activation must be one of tanh, .* got 'tahn'"),
        (lambda: chi1("sign", 1, 1, 0), "activation 'sign' has no derivative"),
        (lambda: chi0("tanh", 1, 1, 0, digits=0), "digits must be an integer of at least 1, got 0"),
        (lambda: chi0(Activation(np.log, np.reciprocal), 1, 1, 0), "the function of activation 'custom' is nan at u"),
        (lambda: chi0(IN_MPMATH["tanh"], 1, 1, 0), "must map a NumPy array"),
        (lambda: chi0(SINE, 1, 1, 0, digits=30), "must accept an mpmath number"),
        (lambda: Activation("tanh", np.cos), "function must be callable, got 'tanh'"),
        (lambda: correlation_map("tanh", 1.5, 1, 1, 0), r"correlation must be between -1 and 1, got 1\.5"),
        (lambda: correlation_map("tanh", 0.5, 0, 1, 0), "bias_variance must be positive where the signals vanish"),
        (lambda: distance_map("tanh", 5, 1, 1, 0), r"distance must be at most 4 \* activity, got 5\.0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "function",
    [lambda u: np.abs(u) ** -0.5, lambda u: np.exp(u * u / 4.01), lambda u: np.tanh(u.astype(np.float32))],
    ids=["divergent", "heavy tail", "single precision"],
)
def test_a_quadrature_that_does_not_converge_raises(function):
    with pytest.raises(ConvergenceError):
        chi0(Activation(function, None), 1, 1, 0)


def test_floats_cannot_pass_for_many_digits_and_no_precision_leaks():
    before = mpmath.mp.prec, gmpy2.get_context().precision, np.geterr()
    chi0("tanh", 1, 1, 0, digits=100)
    with pytest.raises(ConvergenceError, match="not in floats"):
        chi0(Activation(lambda u: np.tanh(float(u)), None), 1, 1, 0, digits=20)
    assert (mpmath.mp.prec, gmpy2.get_context().precision, np.geterr()) == before


def test_importing_the_package_loads_no_library():
    code = "import sys, numerics; sys.exit(bool({'numpy', 'scipy', 'mpmath'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
