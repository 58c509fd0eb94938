"""The deep network x ← φ(Wx + b), with new weights of variance weight_variance / n in every layer."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from numerics.activations import Activation, resolve
from numerics.arguments import Floats, count, generator, number, one_of, rows
from numerics.simulation.matrices import (
    METHODS,
    DenseMatrix,
    Method,
    fresh_products,
    gaussian_matrix,
    require_dense_memory,
)


@dataclass(frozen=True)
class DeepRun:
    outputs: Floats
    """The last layer, after the activation, shape (k, n)."""
    activities: Floats
    """The mean square of each signal from the inputs on, shape (depth + 1, k)."""
    overlaps: Floats
    """The mean product of each signal with the first, shape (depth + 1, k)."""


def simulate_deep(
    activation: str | Activation,
    inputs: ArrayLike,
    depth: int,
    weight_variance: float,
    bias_variance: float,
    seed: int | Generator = 0,
    method: Method = "dense",
) -> DeepRun:
    """Send k inputs, shape (k, n), through the same random network, keeping only one layer at a time.

    "dense" draws every weight. "implicit" draws the inputs u from their exact joint law, at O(nk²) a layer.
    """
    phi, x, rng = resolve(activation), rows("inputs", inputs), generator(seed)
    n = x.shape[1]
    weight, bias = _deviations(n, weight_variance, bias_variance)
    one_of("method", method, METHODS)
    activities, overlaps = np.empty((2, count("depth", depth, least=0) + 1, len(x)))
    # The bias is one more weight, on an input that all signals share.
    extended = np.full((len(x), n + 1), bias)
    for layer in range(depth + 1):
        if layer and method == "dense":
            x = phi(weight * DenseMatrix(rng, n).times(x) + bias * rng.standard_normal(n))
        elif layer:
            np.multiply(weight, x, out=extended[:, :n])
            x = phi(fresh_products(rng, extended, n))
        with np.errstate(over="ignore", invalid="ignore"):
            activities[layer], overlaps[layer] = np.vecdot(x, x) / n, x @ x[0] / n
        if activities[layer].max() == np.inf:
            raise OverflowError(f"the activity overflows at layer {layer} with weight_variance={weight_variance}")
    return DeepRun(x, activities, overlaps)


@dataclass(frozen=True)
class Signals:
    """`outputs` has shape (depth + 1, k, n) and starts with the inputs; `outputs[l + 1]` is φ(`pre_activations[l]`)."""

    pre_activations: Floats
    outputs: Floats


class DeepNetwork:
    """One random network that keeps its weights, so that signals, tangents and errors all meet the same ones."""

    def __init__(
        self,
        rng: Generator,
        *,
        activation: str | Activation,
        n: int,
        depth: int,
        weight_variance: float,
        bias_variance: float,
        method: Method = "dense",
    ) -> None:
        self.activation, self.n, self.depth = resolve(activation), count("n", n), count("depth", depth)
        self._scale, bias = _deviations(n, weight_variance, bias_variance)
        if method == "dense":
            require_dense_memory(n, matrices=depth)
        self._matrices = [gaussian_matrix(rng, n, method) for _ in range(depth)]
        self.biases = bias * rng.standard_normal((depth, n))

    def weights(self, layer: int = 0) -> Floats:
        """That layer's W, with one row for each of its units."""
        require_dense_memory(self.n, matrices=3)
        return self._scale * self._matrices[layer].transpose_times(np.eye(self.n))

    def forward(self, inputs: ArrayLike) -> Signals:
        pre_activations, outputs = [], [self._vectors("inputs", inputs)]
        for matrix, bias in zip(self._matrices, self.biases, strict=True):
            pre_activations.append(self._scale * matrix.times(outputs[-1]) + bias)
            outputs.append(self.activation(pre_activations[-1]))
        return Signals(np.array(pre_activations), np.array(outputs))

    def push(self, signals: Signals, tangents: ArrayLike) -> Floats:
        """Tangent vectors at every layer, shape (depth + 1, k, n): one for each signal, or many at a single one."""
        pushed = [self._vectors("tangents", tangents)]
        for matrix, u in zip(self._matrices, signals.pre_activations, strict=True):
            pushed.append(self.activation.slope(u) * self._scale * matrix.times(pushed[-1]))
        return np.array(pushed)

    def backpropagate(self, signals: Signals, errors: ArrayLike) -> Floats:
        """The gradient of errors · outputs[-1] with respect to each `outputs[l]`, shape (depth + 1, k, n)."""
        pulled = [self._vectors("errors", errors)]
        for matrix, u in zip(self._matrices[::-1], signals.pre_activations[::-1], strict=True):
            pulled.append(self._scale * matrix.transpose_times(self.activation.slope(u) * pulled[-1]))
        return np.array(pulled[::-1])

    def jacobian(self, signals: Signals, layer: int = 0) -> Floats:
        """∂outputs[layer + 1][a] / ∂outputs[layer][k] at [a, k], for the first signal."""
        return self.activation.slope(signals.pre_activations[layer, 0])[:, None] * self.weights(layer)

    def _vectors(self, name: str, value: ArrayLike) -> Floats:
        vectors = rows(name, value)
        if vectors.shape[1] != self.n:
            raise ValueError(f"{name} must have shape (k, {self.n}), got shape {vectors.shape}")
        return vectors


def _deviations(n: int, weight_variance: float, bias_variance: float) -> tuple[float, float]:
    weight, bias = number("weight_variance", weight_variance, low=0), number("bias_variance", bias_variance, low=0)
    return math.sqrt(weight / n), math.sqrt(bias)


def sphere_points(rng: Generator, *, n: int, activity: float, points: int = 1) -> Floats:
    """Inputs in random directions whose mean square is exactly `activity`, shape (points, n)."""
    x = rng.standard_normal((count("points", points), count("n", n)))
    return x * np.sqrt(number("activity", activity, low=0) / np.mean(x * x, axis=1, keepdims=True))


def circle(rng: Generator, *, n: int, activity: float, points: int) -> tuple[Floats, Floats]:
    """Evenly spaced points of a random great circle of that activity, and their derivatives by the angle."""
    q, r = np.linalg.qr(rng.standard_normal((count("n", n, least=2), 2)))
    # QR leaves the sign of each column to the library.
    plane = (q * np.sign(r.diagonal())).T * math.sqrt(n * number("activity", activity, low=0))
    angles = np.linspace(0, 2 * np.pi, count("points", points), endpoint=False)
    cos, sin = np.cos(angles), np.sin(angles)
    return np.column_stack([cos, sin]) @ plane, np.column_stack([-sin, cos]) @ plane
