import zlib

import numpy as np
import pytest

from numerics.bounds import Budget

# The shares of this folder's 4e-7: tests that ask for `alpha`, examples in one, and comparisons in an example.
TESTS, EXAMPLES, COMPARISONS = 20, 250, 10


@pytest.fixture(scope="session")
def alpha(request):
    """The false-alarm chance of one comparison, small enough for the thorough profile."""
    users = [item for item in request.session.items if item.path.parent.name == "numerics"]
    assert sum("alpha" in item.fixturenames for item in users) <= TESTS
    return Budget(4e-7).split(TESTS).split(EXAMPLES).split(COMPARISONS).alpha


@pytest.fixture(scope="session")
def stream():
    """A generator fixed by the parameters, so that Hypothesis cannot search for an unlucky seed."""
    return lambda *parameters: np.random.default_rng(zlib.crc32(repr(parameters).encode()))
