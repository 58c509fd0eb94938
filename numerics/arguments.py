"""Checks of arguments. Every message names the argument and the value at fault."""

import operator
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Signs = NDArray[np.int8]


def require(name: str, values: NDArray[Any], valid: NDArray[np.bool_], requirement: str) -> None:
    """Raise a ValueError that shows the first of `values` which is not `valid`."""
    if not valid.all():
        index = np.unravel_index(np.argmin(valid), valid.shape)
        place = f" at index {[int(i) for i in index]}" if index else ""
        raise ValueError(f"{name} must be {requirement}, got {values[index]}{place}")


def finite(name: str, value: ArrayLike) -> Floats:
    """`value` as an array of finite real numbers."""
    try:
        if value is None or np.iscomplexobj(value):
            raise TypeError("not real")
        values = np.asarray(value, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise ValueError(f"{name} must be a real number or an array of them, got {value!r:.80}") from None
    require(name, values, np.isfinite(values), "finite")
    return values


def nonnegative(name: str, value: ArrayLike) -> Floats:
    values = finite(name, value)
    require(name, values, values >= 0, "non-negative")
    return values


def between(name: str, value: ArrayLike, low: float, high: float) -> Floats:
    values = finite(name, value)
    require(name, values, (low <= values) & (values <= high), f"between {low} and {high}")
    return values


def number(name: str, value: ArrayLike, low: float = -np.inf, high: float = np.inf) -> float:
    """One finite number in a closed range."""
    values = nonnegative(name, value) if (low, high) == (0, np.inf) else between(name, value, low, high)
    if values.ndim:
        raise ValueError(f"{name} must be one number, got shape {values.shape}")
    return float(values)


def count(name: str, value: int, least: int = 1) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        whole = None
    if whole is None or isinstance(value, bool) or whole < least:
        raise ValueError(f"{name} must be an integer of at least {least}, got {value!r}")
    return whole


def rows(name: str, value: ArrayLike) -> Floats:
    """k vectors of length n."""
    values = finite(name, value)
    if values.ndim != 2 or not values.size:
        raise ValueError(f"{name} must have shape (k, n) with k and n at least 1, got shape {values.shape}")
    return values


def one_of(name: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, got {value!r}")


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the arguments do not broadcast together: {shapes}") from None


def generator(seed: int | np.random.Generator) -> np.random.Generator:
    """A private stream for `seed`. SFC64 draws normals fastest, and drawing them is most of a simulation."""
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.Generator(np.random.SFC64(count("seed", seed, least=0)))
