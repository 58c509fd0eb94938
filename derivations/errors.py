"""The root of the exceptions that this package raises on purpose."""


class DerivationsError(Exception):
    """Input that cannot be used. The message names the value and the remedy."""
