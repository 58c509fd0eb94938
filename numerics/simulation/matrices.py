"""A matrix of independent standard normal entries: held whole, or revealed only where it is asked."""

import sys
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
import psutil

from numerics.arguments import Floats, Signs, one_of

Method = Literal["dense", "implicit"]
METHODS = ("dense", "implicit")

# What is left of a vector after projection is rounding noise below this fraction of its length.
_NOISE = 1e-14
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class GaussianMatrix(Protocol):
    """A square matrix W that acts on each row of a (k, n) array."""

    def times(self, vectors: Floats) -> Floats: ...

    def transpose_times(self, vectors: Floats) -> Floats: ...


def gaussian_matrix(rng: np.random.Generator, n: int, method: Method) -> GaussianMatrix:
    one_of("method", method, METHODS)
    return DenseMatrix(rng, n) if method == "dense" else ImplicitMatrix(rng, n)


def require_memory(floats: int, purpose: str, remedy: str) -> None:
    """Refuse up front: the system may grant an allocation that it cannot fill, and kill the process later."""
    if floats > 2**20 and 8 * floats > (available := _available_memory()):
        needed = 8 * floats / 1e9
        raise MemoryError(
            f"{purpose} needs {needed:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free: {remedy}"
        )


def _available_memory() -> int:
    """The least of what the machine has free, the container's limit and the process's own."""
    limits = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        if (address_space := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            limits.append(address_space - process.memory_info().vms)
        if _CONTAINER_LIMIT.exists() and (container := _CONTAINER_LIMIT.read_text().strip()) != "max":
            limits.append(int(container) - process.memory_info().rss)
    return min(limits)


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

    def _product(self, vector: Floats, side: _Revealed, other: _Revealed) -> Floats:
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


class ImplicitSignMatrices:
    """Independent implicit matrices for far fewer than n vectors of ±1, in less time and half the memory.

    Packed into bits, such vectors give their inner products exactly and almost for free. The orthonormal directions
    then need never be formed: the inverse Cholesky factor of the Gram matrix stands for them.
    """

    def __init__(self, rng: np.random.Generator, n: int, products: int, networks: int) -> None:
        require_memory(networks * products * (n + products), f"{products} products at n = {n}", "ask for fewer")
        self._rng, self._n, self._asked = rng, n, 0
        self._bits = np.zeros((networks, products, -(-n // 64)), np.uint64)
        self._inverse_factor = np.zeros((networks, products, products))
        self._images = np.empty((products, networks, n))

    def times(self, states: Signs) -> Floats:
        """Each network's products with its own states, shape (networks, k, n)."""
        start, end = self._asked, self._asked + states.shape[1]
        self._bits.view(np.uint8)[:, start:end, : -(-self._n // 8)] = np.packbits(states > 0, axis=-1)
        coordinates = np.zeros((len(states), end - start, end))
        for row in coordinates.swapaxes(0, 1):
            self._locate(row)
        self._rng.standard_normal(out=self._images[start:end])
        return coordinates @ self._images[:end].swapaxes(0, 1)

    def _locate(self, coordinates: Floats) -> None:
        """Fill in the next state's coordinates. A state inside the span so far adds an empty direction."""
        j, inverse = self._asked, self._inverse_factor[:, : self._asked, : self._asked]
        differences = np.bitwise_count(self._bits[:, :j] ^ self._bits[:, j, None]).sum(axis=-1, dtype=np.uint32)
        coordinates[:, :j] = known = np.vecdot(inverse, self._n - 2.0 * differences[:, None])
        rest = self._n - np.vecdot(known, known)
        # Working with squared lengths, rounding leaves more behind than it does in ImplicitMatrix.
        scale = np.where(rest > 1e-11 * self._n, rest, np.inf) ** -0.5
        coordinates[:, j] = rest * scale
        self._inverse_factor[:, j, :j] = (known[:, None] @ inverse)[:, 0] * -scale[:, None]
        self._inverse_factor[:, j, j] = scale
        self._asked += 1


def fresh_products(rng: np.random.Generator, vectors: Floats, units: int) -> Floats:
    """The products of k vectors with a standard normal matrix that is used only once, shape (k, units).

    Each unit's k products are jointly normal, with the Gram matrix of the vectors as their covariance. QR factors it
    without forming it, which would square away the distance between close vectors.
    """
    factor = np.asarray(np.linalg.qr(vectors.T, mode="r")).T
    pivots = np.abs(factor.diagonal())
    if len(pivots) < len(vectors) or pivots.min() <= _NOISE * np.abs(factor).max():
        # Equal or opposite vectors must stay exactly so, or a chaotic network would pull them apart.
        signs = np.sign(vectors[np.arange(len(vectors)), np.argmax(vectors != 0, axis=1)])[:, None]
        first: dict[bytes, int] = {}
        twins = [first.setdefault(vector.tobytes(), k) for k, vector in enumerate(signs * vectors + 0.0)]
        return signs * (signs * factor @ rng.standard_normal((len(pivots), units)))[twins]
    return factor @ rng.standard_normal((len(pivots), units))
