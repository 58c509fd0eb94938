"""Activation functions and their derivatives, on arrays."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from numerics.arguments import Floats

type Function = Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Activation:
    """A function φ and its derivative, each applied to every entry of a NumPy array.

    `derivative` is None for a function with jumps. Kinks need no declaring.
    """

    function: Function
    derivative: Function | None
    _: KW_ONLY
    name: str = "custom"

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"function must be callable, got {self.function!r}")
        if not (self.derivative is None or callable(self.derivative)):
            raise ValueError(f"derivative must be callable or None, got {self.derivative!r}")

    def __call__(self, u: Floats) -> Floats:
        """φ(u), which is finite or raises."""
        return self._apply("function", self.function, u)

    def slope(self, u: Floats) -> Floats:
        """φ′(u), which is finite or raises."""
        return self._apply("derivative", self.require_derivative(), u)

    def require_derivative(self) -> Function:
        if self.derivative is None:
            raise no_derivative(self.name)
        return self.derivative

    def check_derivative(self) -> None:
        """Raise if the derivative disagrees with finite differences at more places than kinks would explain."""
        u, step = np.linspace(-3.01, 3.13, 40), 1e-6
        slopes, differences = self.slope(u), (self(u + step) - self(u - step)) / (2 * step)
        wrong = np.abs(slopes - differences) > 1e-4 * (np.abs(slopes).max() + np.abs(self(u)))
        if wrong.sum() > 2:
            k = np.argmax(wrong)
            raise ValueError(
                f"the derivative of activation {self.name!r} is {slopes[k]:.6g} at u = {u[k]:.6g}, "
                f"where its function has slope {differences[k]:.6g}"
            )

    def is_finite(self, u: Floats) -> NDArray[np.bool_]:
        """Where φ and φ′ can be squared without overflow."""
        roles = {"function": self.function, "derivative": self.derivative}
        return np.all([np.abs(self._evaluate(role, f, u)) < 1e150 for role, f in roles.items() if f], axis=0)

    def _apply(self, role: str, function: Function, u: Floats) -> Floats:
        values = self._evaluate(role, function, u)
        if not np.isfinite(values).all():
            first = np.argmin(np.isfinite(values))
            raise ValueError(
                f"the {role} of activation {self.name!r} is {values.flat[first]} at u = {np.ravel(u)[first]:.6g}"
            )
        return values

    def _evaluate(self, role: str, function: Function, u: Floats) -> Floats:
        # 1 / cosh(u) ** 2 overflows on its way to a correct 0, so only the result is judged.
        with np.errstate(all="ignore"):
            try:
                # The copy protects u from a function that works in place, such as u[u < 0] = 0.
                values = np.asarray(function(np.array(u))).astype(np.float64, casting="same_kind", copy=False)
                return values if values.shape == np.shape(u) else np.full(np.shape(u), values.item())
            except (TypeError, ValueError) as error:
                raise ValueError(
                    f"the {role} of activation {self.name!r} must map a NumPy array to real values of the same shape: "
                    f"{error}"
                ) from error


def no_derivative(name: str) -> ValueError:
    return ValueError(f"activation {name!r} has no derivative, so it has no Jacobian and no finite chi1")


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
