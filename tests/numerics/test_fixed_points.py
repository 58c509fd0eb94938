import pickle

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special

from numerics import (
    Activation,
    ConvergenceError,
    FixedPointError,
    UnstableFixedPointWarning,
    chi0,
    chi1,
    correlation_map,
    critical_point,
    critical_weight_variance,
    fixed_point,
    fixed_points,
)

ELU = Activation(lambda u: np.where(u > 0, u, np.expm1(u)), lambda u: np.where(u > 0, 1, np.exp(u)))
HARD_TANH = Activation(lambda u: np.clip(u, -1, 1), lambda u: np.abs(u) < 1)
SINE = Activation(np.sin, np.cos)


def test_reference_values():
    point = fixed_point("tanh", 4, 0.09)
    assert_allclose([point.activity, point.chi1], [0.540938344056973, 1.327070391015427], rtol=1e-14)
    assert_allclose(critical_weight_variance("tanh", [0.05, 0.09]), [1.760954639606739, 1.947654631709159], rtol=1e-14)
    assert critical_weight_variance("tanh", 2.0105213e-5) == pytest.approx(1.05, abs=1e-9)
    assert critical_weight_variance("erf", 0.09) == pytest.approx(1.521947851663128, rel=1e-14)
    assert critical_weight_variance("gelu", 0.17292239) == pytest.approx(1.98305826, abs=1e-8)


@pytest.mark.parametrize(("weight", "bias"), [(1, 1e-3), (1.53, 0.09), (4, 0.09), (25, 1e-4), (25, 16), (400, 1)])
def test_erf_against_its_closed_forms(weight, bias):
    point = fixed_point("erf", weight, bias)
    with mpmath.workdps(40):

        def covariance(q, c):
            return weight * 2 / mpmath.pi * mpmath.asin(2 * q * c / (1 + 2 * q)) + bias

        q = mpmath.findroot(lambda q: covariance(q, 1) - q, weight + bias)
        c = mpmath.findroot(lambda c: (covariance(q, c) / q - c) / (1 - c), (0, 1 - 1e-9), solver="anderson")
        slopes = mpmath.diff(lambda q: covariance(q, 1), q), mpmath.diff(lambda c: covariance(q, c) / q, c)
        depths = [float(-1 / mpmath.log(slope)) for slope in slopes]
    assert point.activity == pytest.approx(float((q - bias) / weight), rel=1e-13)
    assert point.correlation == pytest.approx(float(c), abs=1e-12)
    assert_allclose([point.activity_depth, point.correlation_depth], depths, rtol=1e-9)


@given(st.sampled_from(["tanh", "erf", "logistic", "sign", SINE]), st.floats(0, 30), st.floats(1e-6, 20))
def test_the_fixed_point_is_fixed_and_stable(activation, weight, bias):
    point = fixed_point(activation, weight, bias)
    layer = point.activity, weight, bias
    assert chi0(activation, *layer) == pytest.approx(point.activity, rel=1e-13)
    assert correlation_map(activation, point.correlation, *layer) == pytest.approx(point.correlation, abs=1e-8)
    assert abs(point.activity_slope) < 1
    assert point.correlation_slope <= 1 + 1e-12
    if activation != "sign":
        assert point.chi1 == pytest.approx(chi1(activation, *layer), rel=1e-13)


@pytest.mark.parametrize(
    ("activation", "weight", "bias"), [(ELU, 1.8, 0.02), (HARD_TANH, 1.3, 0.01), ("logistic", 200, 1)]
)
def test_chaos_with_kinks_or_a_mean(activation, weight, bias):
    point = fixed_point(activation, weight, bias)
    assert 0 < point.correlation < 0.99
    following = correlation_map(activation, point.correlation, point.activity, weight, bias)
    assert following == pytest.approx(point.correlation, abs=1e-12)


def test_a_grid_is_the_same_as_its_points():
    weights, biases = np.linspace(0, 25, 90)[:, None], np.linspace(0, 4, 70) ** 2
    grid = fixed_point("tanh", weights, biases)
    assert grid.activity.shape == grid.chi1.shape == grid.correlation.shape == (90, 70)
    assert np.array_equal(grid.correlation < 1, weights > critical_weight_variance("tanh", biases))
    for i, j in [(0, 0), (3, 0), (4, 0), (7, 1), (89, 1), (50, 35), (89, 69)]:
        point = fixed_point("tanh", weights[i, 0], biases[j])
        expected = [point.activity, point.chi1, point.correlation]
        assert_allclose([grid.activity[i, j], grid.chi1[i, j], grid.correlation[i, j]], expected, rtol=0, atol=1e-12)
    assert fixed_point("tanh", [], 0).activity.shape == critical_weight_variance("tanh", []).shape == (0,)


def test_the_correlation_leaves_one_linearly_at_the_critical_line():
    excess = np.array([-1e-9, 0, 1e-9, 1e-7, 1e-5])
    point = fixed_point("tanh", critical_weight_variance("tanh", 0.05) + excess, 0.05)
    assert_allclose(point.correlation[:2], 1, rtol=0, atol=1e-14)
    assert point.correlation_depth[1] == np.inf
    rates = (1 - point.correlation[2:]) / excess[2:]
    assert_allclose(rates, rates[1], rtol=1e-4)
    # Two roots that merge have slopes on either side of 1, equally far from it.
    assert_allclose(1 - point.correlation_slope[2:], point.chi1[2:] - 1, rtol=1e-3)


def test_zero_bias():
    point = fixed_point("tanh", [0, 0.5, 1, 1 + 1e-8, 4], 0)
    assert_allclose(point.activity[:4], [0, 0, 0, 0.5e-8], rtol=1e-6)
    assert_allclose(point.chi1[:4], [0, 0.5, 1, 1], rtol=1e-14)
    assert point.correlation.tolist() == [1, 1, 1, 0, 0]
    assert point.activity_depth[2] == np.inf
    critical = [critical_weight_variance(name, 0) for name in ("tanh", "erf", "relu", "gelu", "swish")]
    assert_allclose(critical, [1, np.pi / 4, 2, 4, 4], rtol=1e-14)


def test_the_critical_line_keeps_its_digits_at_tiny_bias():
    bias = np.array([1e-21, 1e-27, 1e-36, 1e-300])
    assert_allclose(critical_weight_variance("tanh", bias), 1 + np.cbrt(6 * bias), rtol=1e-13)


@pytest.mark.parametrize("activation", ["tanh", "erf", "logistic", "gelu", "swish", ELU, HARD_TANH, SINE])
def test_chi1_is_one_at_a_fixed_point_all_along_the_critical_line(activation):
    bias = np.array([0, 1e-6, 0.09, 4, 1e3])
    point = critical_point(activation, bias)
    assert_allclose(chi1(activation, point.activity, point.weight_variance, bias), 1, rtol=1e-12)
    assert_allclose(chi0(activation, point.activity, point.weight_variance, bias), point.activity, rtol=1e-12)


def test_relu():
    point = fixed_point("relu", [1, 1.999], 0.1)
    assert_allclose(point.activity, [0.1, 100], rtol=1e-11)
    assert_allclose(critical_weight_variance("relu", [0, 0.1]), 2, rtol=1e-14)
    assert critical_point("relu", 0.1).activity == np.inf


@pytest.mark.parametrize(
    ("activation", "weight", "bias", "message"),
    [
        ("relu", 4, 0.1, "no finite fixed point"),
        ("relu", 4, 0, "no finite fixed point"),
        ("relu", 2, 1e-6, "no finite fixed point"),
        ("relu", 2, 0, "every activity is preserved"),
        ("gelu", 4, 0, "no finite fixed point"),
        ("gelu", 2.5, 0, "several fixed points, at activities 0, "),
        ("gelu", 1.98305826, 0.17292239, r"several fixed points, at activities 1\.44\d+, 1\.70\d+, 1\.71\d+"),
        ("relu", [1, 3], 1, r"weight_variance=3\.0, bias_variance=1\.0 .* strict=False"),
    ],
)
def test_a_map_without_one_fixed_point_says_so(activation, weight, bias, message):
    with pytest.raises(FixedPointError, match=message):
        fixed_point(activation, weight, bias)


def test_three_fixed_points_of_gelu():
    points = fixed_points("gelu", 1.98305826, 0.17292239)
    assert [point.activity_slope < 1 for point in points] == [True, False, True]
    activities = [point.activity for point in points]
    assert_allclose(chi0("gelu", activities, 1.98305826, 0.17292239), activities, rtol=1e-14)
    assert fixed_points("relu", 3, 1) == []


@pytest.mark.parametrize("name", ["gelu", "swish"])
def test_the_count_agrees_with_a_fine_scan(name):
    weight, bias = np.linspace(1.9, 2.6, 30)[:, None], np.linspace(0.01, 0.8, 30)
    q = np.geomspace(1e-3, 1e8, 3000)
    grows = weight[..., None] * chi0(name, q, 1, 0) + bias[:, None] > q
    point = fixed_point(name, weight, bias, strict=False)
    assert np.array_equal(point.count, np.sum(grows[..., 1:] != grows[..., :-1], axis=-1))
    assert {0, 1, 2} <= set(point.count.flat)
    assert np.array_equal(np.isnan(point.activity), point.count != 1)


def test_an_unstable_critical_point_warns():
    with pytest.warns(UnstableFixedPointWarning, match=r"bias_variance=0\.05"):
        critical_weight_variance("gelu", [1, 0.05])


def test_a_result_can_cross_to_another_process():
    point = fixed_point(ELU, 1, 0.1)
    assert pickle.loads(pickle.dumps(point)).chi1 == point.chi1


def test_gelu_does_not_pass_for_relu_at_a_huge_bias():
    with pytest.raises(FixedPointError, match="no critical point below variance"):
        critical_weight_variance("gelu", 1e30)


def test_activations_as_people_write_them():
    overflowing = Activation(lambda u: np.log(1 + np.exp(u)), lambda u: np.exp(u) / (1 + np.exp(u)))
    softplus = Activation(lambda u: np.logaddexp(0, u), special.expit)
    assert fixed_point(overflowing, 1.5, 0).activity == pytest.approx(fixed_point(softplus, 1.5, 0).activity, rel=1e-13)
    with pytest.raises(FixedPointError, match="no critical point"):
        critical_weight_variance(softplus, 0.1)
    cancelling = Activation(lambda u: 2 / (1 + np.exp(-u)) - 1, lambda u: 0.5 / np.cosh(u / 2) ** 2)
    assert_allclose(fixed_point(cancelling, [2, 4, 8], 0).activity, fixed_point("tanh", [0.5, 1, 2], 0).activity, 1e-12)


def test_sign_has_a_correlation_but_no_chi1():
    point = fixed_point("sign", 3, 1)
    assert 4 * point.correlation == pytest.approx(3 * 2 / np.pi * np.arcsin(point.correlation) + 1, rel=1e-12)
    for call in (lambda: point.chi1, lambda: critical_weight_variance("sign", 1)):
        with pytest.raises(ValueError, match="'sign' has no derivative"):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fixed_point("tanh", -1, 0), "weight_variance must be non-negative, got -1"),
        (lambda: fixed_point("tanh", 1, 1e40), r"bias_variance must be between 0 and 1e\+30, got 1e\+40"),
        (lambda: fixed_points("tanh", [1, 2], 0), r"weight_variance must be one number, got shape \(2,\)"),
        (lambda: critical_weight_variance("tanh", np.nan), "bias_variance must be finite, got nan"),
        (lambda: fixed_point(Activation(np.sin, np.sin), 1, 1), "derivative .* where its function has slope"),
        (lambda: critical_point(Activation(np.tanh, np.cos), 1), "derivative .* where its function has slope"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_correlation_out_of_reach_names_the_cause():
    with pytest.raises(ConvergenceError, match="the limit is 1e"):
        fixed_point("erf", 1e30, 1e30)
    with pytest.raises(ConvergenceError, match="unless it has jumps, give its derivative"):
        fixed_point(Activation(np.tanh, None), 2, 0.1)
