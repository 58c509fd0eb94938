"""What the theory raises when the arguments are valid and there is still no single number to return."""


class ConvergenceError(ArithmeticError):
    """A quadrature or an interpolation did not reach its tolerance."""


class FixedPointError(ValueError):
    """A map has no finite fixed point, or more than one."""


class UnstableFixedPointWarning(RuntimeWarning):
    """The result belongs to a fixed point that the network moves away from."""
