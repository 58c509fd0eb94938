"""Two quadrature rules for one panel. Both are nested, so each level is checked against nodes that it has not used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from operator import mul

from flint import arb, ctx, fmpq

from derivations.checking.analysis.outcome import Ball, gap, size, tiny

# The integrand at a distance from the panel's lower (0) or upper (1) end.
type Sampler = Callable[[int, arb], Ball]


@dataclass(frozen=True)
class Node:
    end: int
    distance: arb
    weight: arb
    value: Ball


@dataclass(frozen=True)
class Estimate:
    value: Ball
    error: arb
    magnitude: arb
    converged: bool
    nodes: list[Node]


class Unbounded(Exception):
    """The integrand's mass does not die away towards this end."""

    def __init__(self, end: int) -> None:
        self.end = end


@cache
def _chebyshev(order: int, precision: int) -> tuple[list[arb], list[arb], list[arb]]:
    """On [0, 1]: each node's distance from the nearer end, its weight, and its weight in the first moment."""
    cosines = [arb.cos_pi_fmpq(fmpq(k, order)) for k in range(2 * order)]
    factors = [arb(1 if 2 * j == order else 2) / (4 * j * j - 1) for j in range(order // 2 + 1)]
    half = [
        (1 - sum(factors[j] * cosines[2 * j * k % (2 * order)] for j in range(1, order // 2 + 1))) / order
        for k in range(order // 2 + 1)
    ]
    half[0] /= 2
    weights = half + half[-2::-1]
    nodes = cosines[: order + 1]
    return [((1 - abs(c)) / 2).mid() for c in nodes], weights, list(map(mul, weights, nodes, strict=True))


def clenshaw_curtis(sample: Sampler, width: arb, bits: int, floor: arb, least_order: int) -> Estimate | None:
    """For a smooth integrand; None if it has no value at some node.

    The rule has nodes at the very ends, so no kink escapes it. First moments are compared as well, or else two poles
    placed symmetrically would cancel unseen.
    """
    ends = [sample(end, (width * tiny(bits + 8)).mid()) for end in (0, 1)]
    values, coarse, errors = ends, None, []
    for order in (2, 4, 8, 16, 32, 64, 128):
        distances, weights, moments = _chebyshev(order, ctx.prec)
        fresh = [sample(int(2 * k > order), (width * distances[k]).mid()) for k in range(1, order, 2)]
        values = [value for pair in zip(values, fresh, strict=False) for value in pair] + ends[1:]
        fine = width * sum(map(mul, weights, values, strict=True)), width * sum(map(mul, moments, values, strict=True))
        if not fine[0].is_finite():
            return None
        if coarse and order >= least_order:
            errors.append(size(gap(fine[0], coarse[0]) + gap(fine[1], coarse[1])))
            magnitude = size(width * sum(map(mul, weights, map(size, values), strict=True)))
            converged = bool(errors[-1] <= magnitude.max(floor) * tiny(bits) + 4 * fine[0].rad())
            if converged or _spiked(values) or (order > max(least_order, 16) and _stalled(errors, order)):
                break
        coarse = fine
    nodes = [Node(int(2 * k > order), width * distances[k], width * weights[k], v) for k, v in enumerate(values)]
    return Estimate(fine[0], errors[-1] if converged else max(errors[-2:]), magnitude, converged, nodes)


def _stalled(errors: list[arb], order: int) -> bool:
    return bool(errors[-1] > errors[-2] / (6 if order == 32 else 500))


def _spiked(values: list[Ball]) -> bool:
    return bool(size(values[0]).max(size(values[-1])) > 4096 * max(map(size, values[1:-1])))


@cache
def _double_exponential(position: float, precision: int) -> tuple[arb, arb]:
    """On [0, 1]: the node's distance from the end, and its weight per unit step."""
    sinh, cosh = arb(position).sinh_cosh()
    distance = (1 / (1 + (arb.pi() * sinh).exp())).mid()
    return distance, arb.pi() * cosh * distance * (1 - distance)


def tanh_sinh(sample: Sampler, width: arb, bits: int, floor: arb) -> Estimate | None:
    """For an integrand that may be singular at the ends; None if it has no value at some node."""

    def node(end: int, position: float) -> Node:
        distance, weight = _double_exponential(position, ctx.prec)
        distance = (width * distance).mid()
        return Node(end, distance, width * weight, sample(end, distance))

    nodes = [node(0, 0.0)]
    if not all(n.value.is_finite() for n in (*nodes, node(0, 0.5), node(1, 0.5))):
        return None
    reaches, lost = zip(*(_walk_out(node, end, nodes, width, bits) for end in (0, 1)), strict=True)
    step, errors = 0.5, []
    coarse = _moments(nodes, step, width)
    while step > 1 / 32:
        step /= 2
        nodes += [node(end, k * step) for end in (0, 1) for k in range(1, int(reaches[end] / step), 2)]
        fine = _moments(nodes, step, width)
        if not fine[0].is_finite():
            return None
        errors.append(size(gap(fine[0], coarse[0]) + gap(fine[1], coarse[1])))
        magnitude = size(step * sum(size(n.weight * n.value) for n in nodes))
        converged = bool(errors[-1] <= magnitude.max(floor) * tiny(bits) + 4 * fine[0].rad() + sum(lost))
        if converged or (len(errors) > 1 and errors[-1] > errors[-2] / 32):
            break
        coarse = fine
    error = size((errors[-1] if converged else max(errors[-2:])) + sum(lost))
    return Estimate(
        fine[0], error, magnitude, converged, [Node(n.end, n.distance, n.weight * step, n.value) for n in nodes]
    )


def _moments(nodes: list[Node], step: float, width: arb) -> tuple[Ball, Ball]:
    masses = [node.weight * node.value for node in nodes]
    arms = [(1 - 2 * node.distance / width) * (2 * node.end - 1) for node in nodes]
    return step * sum(masses), step * sum(map(mul, masses, arms, strict=True))


def _walk_out(
    node: Callable[[int, float], Node], end: int, nodes: list[Node], width: arb, bits: int
) -> tuple[float, arb]:
    """Add nodes towards one end until they no longer count. Returns how far that is, and the mass left beyond."""
    masses = [size(nodes[0].weight * nodes[0].value)]
    for steps in count(1):
        latest = node(end, steps / 2)
        mass = size(latest.weight * latest.value)
        if not mass.is_finite() or steps > ctx.prec * 0.9 or (steps > 40 and mass > 0.9 * masses[-1]):
            break
        nodes.append(latest)
        masses.append(mass)
        if latest.distance < width * tiny(bits) and mass <= max(masses) * tiny(bits + 4):
            return steps / 2, 2 * mass
    if steps > 4 and masses[-1] <= max(masses) * tiny(12) and masses[-1] <= masses[-2] / 4:
        return (steps - 1) / 2, masses[-1]
    raise Unbounded(end)
