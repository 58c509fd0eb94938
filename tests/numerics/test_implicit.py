"""The simulators that never form W have the law of those that do."""

import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special

from numerics import fixed_point, simulate_deep, simulate_recurrent
from numerics.bounds import dkw_radius, kolmogorov_distance, same_law, variance_interval
from numerics.simulation import DeepNetwork, consecutive_distances, deep, matrices, recurrent_distances, state_pair
from numerics.simulation.matrices import DenseMatrix, ImplicitMatrix, ImplicitSignMatrices, fresh_products

# Each example of these tests simulates thousands of networks.
few = settings(max_examples=settings.default.max_examples // 8)
TRIALS = 1200


def ask_adaptively(matrix, n, kinds):
    """Products whose vectors depend on the earlier answers, as (transposed, vector, answer)."""
    asked, answer = [], np.ones(n)
    for transposed, kind in kinds:
        earlier = [vector for _, vector, _ in asked] or [answer]
        vector = {
            "new": np.tanh(answer) + 0.1,
            "repeated": earlier[0],
            "dependent": earlier[0] - 2 * earlier[-1],
            "close": earlier[-1] + 1e-9 * np.cos(answer),
            "zero": np.zeros(n),
        }[kind]
        answer = (matrix.transpose_times if transposed else matrix.times)(vector[None])[0]
        asked.append((transposed, vector, answer))
    return asked


QUERIES = st.lists(st.tuples(st.booleans(), st.sampled_from(["new", "repeated", "dependent", "close", "zero"])))


@given(n=st.integers(1, 12), kinds=QUERIES)
@example(n=3, kinds=[(False, "new"), (True, "new")] * 10)
def test_all_answers_come_from_one_matrix(stream, n, kinds):
    matrix = ImplicitMatrix(stream(n, kinds), n)
    asked = ask_adaptively(matrix, n, kinds)
    whole = matrix.times(np.eye(n)).T
    for transposed, vector, answer in asked:
        assert_allclose(answer, (whole.T if transposed else whole) @ vector, atol=1e-12 * (1 + np.abs(vector).max()))


@few
@given(n=st.integers(2, 8), kinds=QUERIES.map(lambda kinds: kinds[:8]))
def test_that_matrix_is_standard_normal(stream, alpha, n, kinds):
    rng, entries = stream(n, kinds), []
    for _ in range(6000 // n**2):
        matrix = ImplicitMatrix(rng, n)
        ask_adaptively(matrix, n, kinds)
        entries.append(matrix.times(np.eye(n)))
    assert kolmogorov_distance(entries, special.ndtr) <= dkw_radius(np.size(entries), alpha)
    assert 1 in variance_interval(entries, alpha, mean=0)
    assert 1.3 not in variance_interval(entries, alpha, mean=0)


@given(n=st.integers(40, 200), networks=st.integers(1, 3))
def test_packed_signs_answer_as_the_general_matrix_does(stream, n, networks):
    states = stream(n).choice(np.int8([-1, 1]), (networks, 6, n))
    packed = ImplicitSignMatrices(stream(), n, 6, networks)
    answers = np.hstack([packed.times(states[:, :2]), packed.times(states[:, 2:])])
    normals = stream().standard_normal((6, networks, n))

    class Replay:
        def __init__(self, rows):
            self.rows = iter(rows)

        def standard_normal(self, _size):
            return next(self.rows)

    for k in range(networks):
        assert_allclose(answers[k], ImplicitMatrix(Replay(normals[:, k]), n).times(1.0 * states[k]), atol=1e-11)


def test_packed_signs_keep_linear_relations(stream):
    a, b, c, d = np.ones((4, 100_001), np.int8)
    b[0] = d[0] = c[1] = d[1] = -1
    wa, wb, wc, wd, again, opposite = ImplicitSignMatrices(stream(), a.size, 6, 1).times(
        np.array([[a, b, c, d, b, -c]])
    )[0]
    assert_allclose([wa + wd, again, opposite], [wb + wc, wb, -wc], atol=1e-6)
    assert np.std(wa - wb) > 1.9


def memory(distances):
    """Reusing W correlates each step's overlap with the next one's."""
    overlaps = 1 - 2 * distances
    return np.sum(overlaps[:, 1:] * overlaps[:, :-1], axis=1).round(9)


@few
@given(n=st.integers(2, 40), symmetric=st.booleans())
@example(n=3, symmetric=False)  # past full rank
@example(n=32, symmetric=False)  # packed
def test_recurrent_networks_agree_and_a_fresh_matrix_does_not(stream, alpha, n, symmetric):
    rng = stream(n, symmetric)
    dense, implicit = (
        consecutive_distances(rng, n=n, steps=5, trials=TRIALS, symmetric=symmetric, method=method)
        for method in ("dense", "implicit")
    )
    assert same_law(memory(dense), memory(implicit), alpha)
    assert same_law(dense[:, -1], implicit[:, -1], alpha)
    states = [np.ones((TRIALS, n, 1))]
    for _ in range(6):
        states.append(np.sign(rng.standard_normal((TRIALS, n, n)) @ states[-1]))
    fresh = np.mean(np.diff(states, axis=0) != 0, axis=(2, 3)).T
    assert not same_law(memory(dense), memory(fresh), alpha)


@few
@given(n=st.integers(4, 60), distance=st.floats(0, 1))
def test_two_trajectories_agree(stream, alpha, n, distance):
    dense, implicit = (
        recurrent_distances(stream(n, distance, method), n=n, distance=distance, steps=3, trials=TRIALS, method=method)
        for method in ("dense", "implicit")
    )
    assert all(same_law(dense[:, t], implicit[:, t], alpha) for t in (1, 2, 3))


def deep_statistics(rng, activation, n, weight, bias, method):
    """Of a signal, a neighbour, their sum and zero, which outnumber the dimensions when n is small."""
    x, y = np.cos(np.arange(n)), np.cos(np.arange(n) + 0.4)
    runs = [simulate_deep(activation, [x, y, x + y, 0 * x], 2, weight, bias, rng, method) for _ in range(TRIALS)]
    a, b, total, zero = np.array([run.outputs for run in runs]).swapaxes(0, 1)
    return [np.mean(v, axis=1) for v in (a * a, (a - b) ** 2, (a + b - total) ** 2, zero * zero, a * zero)]


@few
@given(
    activation=st.sampled_from(["tanh", "relu", "gelu", "sign"]),
    n=st.integers(1, 30),
    weight=st.floats(0.5, 4),
    bias=st.floats(0, 1),
)
@example(activation="tanh", n=2, weight=4, bias=0.5)
def test_deep_networks_agree(stream, alpha, activation, n, weight, bias):
    rng = stream(activation, n, weight, bias)
    dense, implicit = (deep_statistics(rng, activation, n, weight, bias, method) for method in ("dense", "implicit"))
    # Rounding must not decide a tie, as it would where a statistic is exactly 0.
    assert all(same_law(a.round(9), b.round(9), alpha) for a, b in zip(dense, implicit, strict=True))


@pytest.mark.parametrize(
    "fault",
    [
        lambda rng, vectors, n: np.vstack([fresh_products(rng, vector[None], n) for vector in vectors]),
        lambda rng, vectors, n: fresh_products(rng, vectors[:, :-1], n) + vectors[:, -1:] * rng.normal(size=(4, n)),
    ],
    ids=["unshared weights", "unshared bias"],
)
def test_a_faulty_deep_network_is_rejected(stream, alpha, monkeypatch, fault):
    monkeypatch.setattr(deep, "fresh_products", fault)
    dense, faulty = (deep_statistics(stream(method), "tanh", 12, 2, 0.3, method) for method in ("dense", "implicit"))
    assert not all(same_law(a, b, alpha) for a, b in zip(dense, faulty, strict=True))


def test_equal_and_opposite_signals_stay_so_through_chaos(stream):
    x, y = stream().standard_normal((2, 50))
    outputs = simulate_deep("tanh", [x, y, x, -y, 0 * x], 400, 9, 0, method="implicit").outputs
    assert np.array_equal(outputs[2:], [outputs[0], -outputs[1], 0 * x])


def test_close_signals_keep_their_distance(stream):
    x, step = stream().standard_normal((2, 20_000))
    a, b = simulate_deep("relu", [x, x + 1e-12 * step], 3, 2, 0, method="implicit").outputs
    assert np.std(a - b) == pytest.approx(1e-12, rel=0.2, abs=0)


def test_a_wide_network_settles_where_the_theory_says(stream):
    point, n = fixed_point("tanh", 4, 0.09), 100_000
    run = simulate_deep("tanh", stream().standard_normal((2, n)), 40, 4, 0.09, method="implicit")
    assert_allclose(run.activities[-1], point.activity, atol=0.01)
    assert (4 * run.overlaps[-1, 1] + 0.09) / (4 * point.activity + 0.09) == pytest.approx(point.correlation, abs=0.04)
    assert_allclose(run.activities[-1], np.mean(run.outputs**2, axis=1))


def test_a_dense_run_that_cannot_fit_is_refused_before_it_allocates(stream):
    n = 3_000_000
    calls = [
        lambda: simulate_recurrent(state_pair(n, 0.5), 1),
        lambda: simulate_deep("tanh", np.ones((1, n)), 1, 1, 0),
        lambda: DeepNetwork(stream(), activation="tanh", n=10**4, depth=10**6, weight_variance=1, bias_variance=0),
        lambda: DenseMatrix(stream(), n),
    ]
    for call in calls:
        with pytest.raises(MemoryError, match=r'needs [\d,.]+ GB .* use method="implicit"'):
            call()


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are a Linux feature")
def test_a_container_limit_counts(monkeypatch, tmp_path):
    monkeypatch.setattr(matrices, "_CONTAINER_LIMIT", tmp_path / "memory.max")
    (tmp_path / "memory.max").write_text("1000000000\n")
    with pytest.raises(MemoryError, match=r"needs 1\.2 GB"):
        simulate_recurrent(state_pair(12_000, 0.5), 1)


def test_a_million_units_take_one_vector_a_product():
    tracemalloc.start()
    states = simulate_recurrent(state_pair(10**6, 0.25), 3, method="implicit")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 8 * 10**6
    assert np.mean(states[1, 0] != states[1, 1]) == pytest.approx(1 / 3, abs=0.005)
