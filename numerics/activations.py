"""Activation functions and their derivatives, on arrays."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import special

from numerics.arguments import Floats, finite

Function = Callable[[Any], Any]


@dataclass(frozen=True)
class Activation:
    """A function φ and its derivative, each applied to every entry of a NumPy array.

    `derivative` is None for a function with jumps. `kinks` lists the points other than 0 at which φ is not smooth.
    """

    function: Function
    derivative: Function | None
    _: KW_ONLY
    name: str = "custom"
    kinks: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"function must be callable, got {self.function!r}")
        if not (self.derivative is None or callable(self.derivative)):
            raise ValueError(f"derivative must be callable or None, got {self.derivative!r}")
        object.__setattr__(self, "kinks", tuple(np.unique(finite("kinks", self.kinks)).tolist()))

    def __call__(self, u: Floats) -> Floats:
        """φ(u), which is finite or raises."""
        return self._apply("function", self.function, u)

    def slope(self, u: Floats) -> Floats:
        """φ′(u), which is finite or raises."""
        return self._apply("derivative", self.require_derivative(), u)

    def require_derivative(self) -> Function:
        if self.derivative is None:
            raise ValueError(f"activation {self.name!r} has no derivative, so it has no Jacobian and no finite chi1")
        return self.derivative

    def _apply(self, role: str, function: Function, u: Floats) -> Floats:
        # 1 / cosh(u) ** 2 overflows on its way to a correct 0, so only the result is judged.
        with np.errstate(all="ignore"):
            try:
                values = np.broadcast_to(np.asarray(function(u), dtype=np.float64), np.shape(u))
            except (TypeError, ValueError) as error:
                raise ValueError(
                    f"the {role} of activation {self.name!r} must map a NumPy array to one of the same shape: {error}"
                ) from error
        if not np.isfinite(values).all():
            first = np.argmin(np.isfinite(values))
            raise ValueError(
                f"the {role} of activation {self.name!r} is {values.flat[first]} at u = {np.ravel(u)[first]:.6g}"
            )
        return values


def sign(u: Floats) -> Floats:
    """+1 from zero upward and −1 below, so that a unit is always in one of two states."""
    return 2.0 * (u >= 0) - 1.0


def _logistic_slope(u: Floats) -> Floats:
    # s(1 − s) would lose every digit in the upper tail.
    decay = np.exp(-np.abs(u))
    return decay / (1 + decay) ** 2


def _gelu_slope(u: Floats) -> Floats:
    return special.ndtr(u) + u * np.exp(-u * u / 2) / math.sqrt(2 * math.pi)


ACTIVATIONS = {
    activation.name: activation
    for activation in (
        Activation(np.tanh, lambda u: 4 * _logistic_slope(2 * u), name="tanh"),
        Activation(special.erf, lambda u: 2 / math.sqrt(math.pi) * np.exp(-u * u), name="erf"),
        Activation(special.expit, _logistic_slope, name="logistic"),
        Activation(lambda u: np.maximum(u, 0), lambda u: u > 0, name="relu"),
        Activation(lambda u: u * special.ndtr(u), _gelu_slope, name="gelu"),
        Activation(lambda u: u * special.expit(u), lambda u: special.expit(u) + u * _logistic_slope(u), name="swish"),
        Activation(sign, None, name="sign"),
    )
}


def resolve(activation: str | Activation) -> Activation:
    """The activation of that name, or the caller's own."""
    if isinstance(activation, Activation):
        return activation
    if isinstance(activation, str) and activation in ACTIVATIONS:
        return ACTIVATIONS[activation]
    raise ValueError(
        f"activation must be one of {', '.join(ACTIVATIONS)} or Activation(function, derivative), got {activation!r}"
    )
