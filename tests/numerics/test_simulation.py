import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from numerics import simulate_deep, simulate_recurrent
from numerics import simulation as sim
from numerics.bounds import binomial_interval, dkw_radius, hoeffding_interval, kolmogorov_distance, variance_interval

METHODS = ["dense", "implicit"]
PAIR = sim.state_pair(40, 0.25)


@pytest.mark.parametrize("method", METHODS)
def test_runs_have_their_shape_and_depend_on_the_seed_alone(method):
    before = np.random.get_state()[1].copy()
    states = simulate_recurrent(PAIR, 4, 7, method)
    assert (states.shape, states.dtype, set(states.flat)) == ((5, 2, 40), np.int8, {-1, 1})
    assert np.array_equal(states[0], PAIR)
    assert np.array_equal(simulate_recurrent(PAIR, 0, 7, method), [PAIR])
    assert np.array_equal(simulate_deep("tanh", PAIR, 0, 2, 0.1, 7, method).outputs, PAIR)
    for run in (
        lambda seed: simulate_recurrent(PAIR, 4, seed, method),
        lambda seed: simulate_deep("tanh", PAIR, 3, 2, 0.1, seed, method).outputs,
    ):
        assert np.array_equal(run(7), run(7))
        assert not np.array_equal(run(7), run(8))
    assert np.array_equal(np.random.get_state()[1], before)


def test_the_dense_recurrent_network_is_literal(stream):
    weights, states = stream().standard_normal((40, 40)) + 0.1, simulate_recurrent(PAIR, 5, stream(), weight_mean=0.1)
    assert np.array_equal(states[1:], np.sign(states[:-1] @ weights.T))


@pytest.mark.parametrize("method", METHODS)
def test_a_symmetric_network_ends_in_a_cycle_of_at_most_two(method):
    states = simulate_recurrent(PAIR, 100, method=method, symmetric=True)
    assert np.array_equal(states[-1], states[-3])


def test_an_orbit_stops_at_its_first_repeat(stream):
    orbit = sim.orbit(stream(), n=14)
    assert np.array_equal(orbit.states, simulate_recurrent(np.ones((1, 14)), len(orbit.states) - 1, stream())[:, 0])
    assert np.array_equal(orbit.states[-1], orbit.states[orbit.transient])
    assert len(np.unique(orbit.states, axis=0)) == orbit.transient + orbit.period
    assert sim.cycle_lengths(stream(), n=14, trials=3)[0] == orbit.period


def test_one_layer(stream, alpha):
    rng, x = stream(), np.array([1.0, -2, 0.5])
    assert 2 * 5.25 in variance_interval(sim.weighted_sums(rng, inputs=x, units=20_000, weight_variance=2), alpha)
    fired = sim.threshold_units(rng, inputs=x, units=20_000, threshold=1, weight_mean=-1)
    assert special.ndtr(-0.5 / 5.25**0.5) in binomial_interval(fired.sum(), fired.size, alpha)
    differ = sim.sign_disagreements(rng, n=60, distance=0.5, units=20_000, threshold_variance=60)
    interval = binomial_interval(differ.sum(), differ.size, alpha)
    assert 1 / 3 in interval
    assert 1 / 2 not in interval


@pytest.mark.parametrize("law", ["uniform", "sign"])
def test_other_weight_laws_have_unit_variance(stream, alpha, law):
    weights = sim.weighted_sums(stream(), inputs=[1], units=50_000, law=law)
    assert 0 in hoeffding_interval(weights, alpha, low=-2, high=2)
    assert 1 in hoeffding_interval(weights**2, alpha, low=0, high=3)


def test_a_weight_mean_moves_the_activity(stream, alpha):
    means = sim.recurrent_activity(stream(), n=100, mean=0.2, steps=1, trials=300, weight_mean=0.25, method="implicit")
    assert special.ndtr(0.5) in binomial_interval(round(np.sum(50 * (1 + means[:, 1]))), 30_000, alpha)


@pytest.mark.parametrize("method", METHODS)
def test_derivatives_of_a_deep_network_match_finite_differences(stream, method):
    rng = stream()
    net = sim.DeepNetwork(rng, activation="tanh", n=15, depth=3, weight_variance=3, bias_variance=0.1, method=method)
    x, tangent, error = rng.standard_normal((3, 1, 15))
    signals = net.forward(x)
    pulled, pushed = net.backpropagate(signals, error), net.push(signals, tangent)
    ahead, behind = (net.forward(x + step * tangent).outputs for step in (1e-6, -1e-6))
    assert_allclose(pushed, (ahead - behind) / 2e-6, atol=1e-7)
    assert_allclose(np.sum(pulled * pushed, axis=(1, 2)), np.sum(error * pushed[-1]), rtol=1e-12)
    assert_allclose(net.jacobian(signals, 1) @ pushed[1, 0], pushed[2, 0], atol=1e-12)
    assert_allclose(net.weights(0) @ x[0] + net.biases[0], signals.pre_activations[0, 0], atol=1e-12)


def test_inputs_have_the_stated_activity(stream):
    points, tangents = sim.circle(stream(), n=9, activity=0.5, points=1000)
    for vectors in (points, tangents, sim.sphere_points(stream(), n=9, activity=0.5, points=3)):
        assert_allclose(np.mean(vectors**2, axis=1), 0.5)
    assert_allclose((points[2:] - points[:-2]) / (4 * np.pi / 1000), tangents[1:-1], atol=1e-4)


def test_the_rate_network_relaxes_on_the_time_scale_tau(stream):
    u = sim.rate_network(stream(), n=3, coupling=0, drive=2, start=0, duration=6, steps=100, tau=3)
    assert_allclose(u[:, 0], 2 * (1 - np.exp(-np.linspace(0, 2, 101))), atol=1e-8)
    u = sim.rate_network(stream(), n=3, coupling=2, drive=0.5, start=0, duration=40, steps=100)[-1]
    assert_allclose(u, 2 * special.expit(u) + 0.5, atol=1e-10)


def test_collisions_conserve_energy_and_make_velocities_normal(stream, alpha):
    velocities = sim.kac_collisions(stream(), n=5001, sweeps=30)
    assert_allclose(np.mean(velocities**2, axis=1), 1)
    distances = [kolmogorov_distance(velocities[t], special.ndtr) for t in (0, -1)]
    assert distances[0] > dkw_radius(5001, alpha) > distances[1]


def test_the_ring_relaxes_and_recurs(stream, alpha):
    colours = sim.kac_ring(stream(), n=20, marked=0.2, steps=40, trials=5000)
    assert 0.6**3 in hoeffding_interval(colours[:, 3], alpha, low=-1, high=1)
    assert np.all(colours[:, 40] == 1)


def test_an_exploding_network_says_where():
    with pytest.raises(OverflowError, match=r"at layer \d+ with weight_variance=100"):
        simulate_deep("relu", PAIR, 1000, 100, 0, method="implicit")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate_deep("tanh", [1, 2], 1, 1, 0), r"inputs must have shape \(k, n\) .* got shape \(2,\)"),
        (lambda: simulate_deep("tanh", [[1], [2, 3]], 1, 1, 0), "inputs must be a real number or an array of them"),
        (lambda: simulate_deep("tanh", [[np.nan]], 1, 1, 0), "inputs must be finite, got nan"),
        (lambda: simulate_deep("tanh", PAIR, -1, 1, 0), "depth must be an integer of at least 0, got -1"),
        (lambda: simulate_deep("tanh", PAIR, 1, -1, 0), "weight_variance must be non-negative, got -1"),
        (lambda: simulate_deep("tanh", PAIR, 0, 1, 0, method="fast"), "method must be one of .* got 'fast'"),
        (lambda: simulate_recurrent([[1, 0]], 1), r"states must be \+1 or -1, got 0\.0 at index \[0, 1\]"),
        (lambda: simulate_recurrent(PAIR, 1.5), r"steps must be an integer of at least 0, got 1\.5"),
        (lambda: simulate_recurrent(PAIR, 1, seed=-1), "seed must be an integer of at least 0, got -1"),
        (lambda: simulate_recurrent(PAIR, 1, method="fast"), "method must be one of .* got 'fast'"),
        (lambda: sim.orbit(np.random.default_rng(0), n=60, max_steps=9), "did not repeat within max_steps = 9"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
