import pytest
from distributed import Client, LocalCluster

import derivations

CLAIMS = [r"(a+b)^2 = a^2 + 2ab + b^2", (r"\sqrt{x^2} = x", ["x > 0"]), r"\sqrt{x^2} = x"]


@pytest.fixture(scope="module")
def executor():
    # The scheduler serves HTTP even without a dashboard, and with no address it takes port 8787. Port 0 is a free one.
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor(pure=False)


def test_claims_get_the_same_results_on_a_dask_cluster(executor):
    results = derivations.check_all(CLAIMS, executor=executor)
    assert [result.verdict for result in results] == ["proved", "proved", "refuted"]
    assert [result.steps for result in results] == [result.steps for result in derivations.check_all(CLAIMS)]


def test_limits_hold_on_a_dask_cluster(executor):
    slow = r"\int_0^1 \int_0^1 \int_0^1 \sin(xyz) \, dx \, dy \, dz = \sum_{k=1}^\infty \frac{\sin k}{k^3}"
    (result,) = derivations.check_all([slow], executor=executor, timeout=0.001)
    assert result.verdict == "undecided"
    assert "limit of 0.001 s" in result.reason


def test_documents_get_the_same_results_on_a_dask_cluster(executor, tmp_path):
    for power in range(2, 5):
        (tmp_path / f"{power}.md").write_text(rf"$$y = \frac{{d}}{{dx}} (x^{power} + x) = 3x^2 + 1$$")
    found = derivations.audit(tmp_path, executor=executor, cache=False)
    assert found.summary["refuted"] == 2
    assert found.steps == derivations.audit(tmp_path, cache=False).steps
