"""The mean square gap E (φ(u) − φ(v))² between two normal inputs of equal variance and correlation cos θ.

In polar coordinates u and v are r sin(α ± θ/2), with α uniform. The average over α does not depend on the variance, so
one set of rings serves a whole phase diagram. Working with the gap and the angle keeps the digits of close signals.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from numerics.activations import ACTIVATIONS, Activation
from numerics.arguments import Floats
from numerics.errors import ConvergenceError
from numerics.theory.quadrature import REACH, adapt, kinks

_HARMONICS = (32, 128, 512, 2048, 8192)
_ARC_STEPS = (1 / 16, 1 / 32, 1 / 64, 1 / 128, 1 / 256)
_MAX_KINKS = 16
_BLOCK = 2**16


def _relu_gap(variance: Floats, angle: Floats) -> Floats:
    # sin θ − θ cos θ cancels at small angles, where its series is exact to rounding.
    series = angle**3 / 3 * (1 - angle**2 / 10 + angle**4 / 280)
    bend = np.where(angle < 0.01, series, np.sin(angle) - angle * np.cos(angle))
    return variance * (2 * np.sin(angle / 2) ** 2 - bend / np.pi)


# These two have a kink on every ring, which is the slow case, and are the ones that people iterate to great depth.
_CLOSED_FORMS: dict[Activation, Callable[[Floats, Floats], Floats]] = {
    ACTIVATIONS["relu"]: _relu_gap,
    ACTIVATIONS["sign"]: lambda variance, angle: 4 / np.pi * angle * np.ones_like(variance),
}


def gap_grid(phi: Activation, variances: Floats, angles: Floats) -> Floats:
    """The gap at every positive angle and every positive variance, shape (angles, variances)."""
    if phi in _CLOSED_FORMS:
        return _CLOSED_FORMS[phi](variances, angles[:, None])
    corners = kinks(phi, REACH * np.sqrt(variances.max()))
    if corners.size > _MAX_KINKS:
        raise ConvergenceError(f"activation {phi.name!r} has {corners.size} kinks, and the limit is {_MAX_KINKS}")
    # Kinks away from 0 roughen the rings at radii that depend on the angle, so each angle then needs its own rule.
    batches = np.split(angles, angles.size) if corners.size else [angles]
    rules = (adapt(partial(_rings, phi, corners, batch), variances, 2, partial(_noise, batch)) for batch in batches)
    return np.vstack([rule.averages(variances) for rule in rules])


def gaps(phi: Activation, variances: Floats, angles: Floats) -> Floats:
    """The gap at each positive variance with its own positive angle."""
    if phi in _CLOSED_FORMS:
        return _CLOSED_FORMS[phi](variances, angles)
    result = np.empty_like(variances)
    distinct, ranks = np.unique(angles, return_inverse=True)
    for start in range(0, distinct.size, 128):
        chosen = (start <= ranks) & (ranks < start + 128)
        spreads, columns = np.unique(variances[chosen], return_inverse=True)
        result[chosen] = gap_grid(phi, spreads, distinct[start : start + 128])[ranks[chosen] - start, columns]
    return result


def _noise(angles: Floats, variances: Floats) -> Floats:
    """The relative error to allow: subtracting φ at nearby points loses digits that no quadrature can recover."""
    # For an even φ, opposite points are as good as nearby.
    offsets = np.minimum(angles, np.pi - angles) + 1e-16
    return np.minimum(1e-13 + 1e-16 / np.outer(offsets, np.sqrt(np.minimum(variances, 1))), 1e-6)


def _rings(phi: Activation, corners: Floats, angles: Floats, radii: Floats) -> Floats:
    """The average over α, shape (angles, radii). Each ring takes the first method that converges on it."""
    result, done = np.empty((angles.size, radii.size)), np.zeros(radii.size, np.bool_)
    smooth, every = radii < corners.min(initial=np.inf), np.ones_like(done)
    # A transform serves all angles at once, so the more there are, the longer one is worth trying.
    counts = [count for count in _HARMONICS if count <= 512 * angles.size]
    methods = [(partial(_by_harmonics, phi, angles, count), smooth, count) for count in counts]
    methods += [
        (partial(_by_arcs, phi, corners, angles, step), every, angles.size * int(20 / step)) for step in _ARC_STEPS
    ]
    for method, suitable, cost in methods:
        pending, size = np.flatnonzero(~done & suitable), 4 * _BLOCK // cost + 1
        for start in range(0, pending.size, size):
            block = pending[start : start + size]
            result[:, block], done[block] = method(radii[block])
    if not done.all():
        raise ConvergenceError(
            f"the average over two signals did not converge at |u| = {radii[np.argmin(done)]:.3g}: "
            f"activation {phi.name!r} is noisy, or oscillates too fast"
        )
    return result


def _by_harmonics(phi: Activation, angles: Floats, count: int, radii: Floats) -> tuple[Floats, np.ndarray]:
    """If φ(r cos α) = Σ aₘ cos mα, the ring's average is 2 Σ aₘ² sin²(mθ/2): every angle from one transform."""
    values = phi(np.outer(radii, np.cos(np.linspace(0, np.pi, count + 1))))
    power = (np.fft.rfft(np.hstack([values, values[:, -2:0:-1]])).real[:, 1:] / count) ** 2
    orders = np.arange(1, count + 1)
    energy = power * orders**2
    rounding = (1e-15 * count * np.abs(values).max(axis=1)) ** 2
    converged = energy[:, -count // 8 :].sum(axis=1) <= 1e-16 * energy.sum(axis=1) + rounding
    return 2 * np.sin(np.outer(angles / 2, orders)) ** 2 @ power.T, converged


def _by_arcs(phi: Activation, corners: Floats, angles: Floats, step: float, radii: Floats) -> tuple[Floats, np.ndarray]:
    """The tanh-sinh rule between the places where either input crosses 0 or a kink."""
    r, half = radii[:, None], angles[:, None, None] / 2
    crossings = np.arcsin(np.clip(np.concatenate([-corners, [0], corners]) / r, -1, 1))
    cuts = np.concatenate([crossings - half, crossings + half], axis=-1)
    cuts = np.where(np.abs(cuts) > np.pi / 2, np.copysign(np.pi, cuts) - cuts, cuts)
    cuts = np.pad(np.sort(cuts), [(0, 0), (0, 0), (1, 1)], constant_values=(-np.pi / 2, np.pi / 2))
    t = np.arange(-3.25, 3.25 + step / 2, step)
    after, before = 1 / (1 + np.exp(-np.pi * np.sinh(t))), 1 / (1 + np.exp(np.pi * np.sinh(t)))
    alpha = cuts[..., :-1, None] * before + cuts[..., 1:, None] * after
    inputs = r[..., None] * np.sin(alpha + half[..., None])
    # The nodes are symmetric about α = 0, and r sin(α − θ/2) = −r sin(−α + θ/2).
    u, v = phi(inputs), phi(-inputs)[..., ::-1, ::-1]
    squares = (u - v) ** 2
    terms = np.einsum("arc,arct->art", np.diff(cuts), squares) * (step * np.cosh(t) * after * before)
    fine, coarse = terms.sum(axis=-1), 2 * terms[..., ::2].sum(axis=-1)
    rounding = 1e-14 * np.sqrt(fine) * (np.abs(u).max(axis=(2, 3)) + np.minimum(radii, 1))
    # On a ring that barely reaches a jump, rounding moves the crossing far.
    grazing = np.abs(1 - (corners / r) ** 2).min(axis=1, initial=1) + 1e-16
    rounding += 1e-14 * squares.max(axis=(2, 3)) / np.sqrt(grazing)
    return fine, np.all(np.abs(fine - coarse) <= 1e-11 * fine + rounding, axis=0)
