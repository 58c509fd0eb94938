"""A matrix of independent standard normal entries: held whole, or revealed only where it is asked."""

from typing import Literal, Protocol

import numpy as np
import psutil

from numerics.arguments import Floats, one_of

Method = Literal["dense", "implicit"]
METHODS = ("dense", "implicit")

# What is left of a vector after projection is rounding noise below this fraction of its length.
_NOISE = 1e-14


class GaussianMatrix(Protocol):
    """A square matrix W that acts on each row of a (k, n) array."""

    def times(self, vectors: Floats) -> Floats: ...

    def transpose_times(self, vectors: Floats) -> Floats: ...


def gaussian_matrix(rng: np.random.Generator, n: int, method: Method) -> GaussianMatrix:
    one_of("method", method, METHODS)
    return DenseMatrix(rng, n) if method == "dense" else ImplicitMatrix(rng, n)


def require_memory(floats: int, purpose: str, remedy: str) -> None:
    """Refuse up front: the system may grant an allocation that it cannot fill, and kill the process later."""
    needed, available = 8 * floats, psutil.virtual_memory().available if floats > 2**20 else np.inf
    if needed > available:
        raise MemoryError(
            f"{purpose} needs {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is available: {remedy}"
        )


def require_dense_memory(n: int, matrices: int = 1) -> None:
    require_memory(matrices * n * n, f'method="dense" at n = {n}', 'use method="implicit", which never forms W')


class DenseMatrix:
    def __init__(self, rng: np.random.Generator, n: int) -> None:
        require_dense_memory(n)
        self.entries = rng.standard_normal((n, n))

    def times(self, vectors: Floats) -> Floats:
        return vectors @ self.entries.T

    def transpose_times(self, vectors: Floats) -> Floats:
        return vectors @ self.entries


class ImplicitMatrix:
    """W, drawn along each direction when that direction is first asked about. T products cost O(nT²).

    Given its products so far, W is still standard normal between the directions that neither side has asked about.
    So the answers have exactly the joint law that a dense matrix would give them, even for adaptive questions.
    """

    def __init__(self, rng: np.random.Generator, n: int) -> None:
        self._rng = rng
        self._right, self._left = _Revealed(n), _Revealed(n)

    def times(self, vectors: Floats) -> Floats:
        return np.array([self._product(vector, self._right, self._left) for vector in vectors])

    def transpose_times(self, vectors: Floats) -> Floats:
        return np.array([self._product(vector, self._left, self._right) for vector in vectors])

    def _product(self, vector: Floats, side: "_Revealed", other: "_Revealed") -> Floats:
        rest = vector
        for _ in range(2):  # One projection leaves a small remainder far from orthogonal; two are enough.
            rest = rest - (side.directions @ rest) @ side.directions
        length = np.linalg.norm(rest)
        if length > _NOISE * np.linalg.norm(vector) and len(side.directions) < len(vector):
            direction, image = rest / length, self._rng.standard_normal(len(vector))
            image += (other.images @ direction - other.directions @ image) @ other.directions
            side.add(direction, image)
        return (side.directions @ vector) @ side.images


class _Revealed:
    """Orthonormal directions, and their images under one side of W."""

    def __init__(self, n: int) -> None:
        self._store = np.empty((2, 0, n))
        self.directions, self.images = self._store

    def add(self, direction: Floats, image: Floats) -> None:
        rank, n = self.directions.shape
        if rank == self._store.shape[1]:
            room = min(2 * rank + 2, n)
            require_memory(2 * room * n, f"{room} products at n = {n}", "ask for fewer")
            store = np.empty((2, room, n))
            store[:, :rank] = self._store
            self._store = store
        self._store[:, rank] = direction, image
        self.directions, self.images = self._store[:, : rank + 1]
