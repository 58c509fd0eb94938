"""Random neural networks: mean-field theory at full precision, and simulators to test it against.

Each name is imported on first use, so that a simulator never loads the theory.
"""

lazy from numerics.activations import Activation
lazy from numerics.errors import ConvergenceError, FixedPointError, UnstableFixedPointWarning
lazy from numerics.simulation.deep import simulate_deep
lazy from numerics.simulation.recurrent import simulate_recurrent
lazy from numerics.theory.critical import CriticalPoint, critical_point, critical_weight_variance
lazy from numerics.theory.fixed_points import FixedPoint, fixed_point, fixed_points
lazy from numerics.theory.maps import chi0, chi1, correlation_map, distance_map

__all__ = [
    "Activation",
    "ConvergenceError",
    "CriticalPoint",
    "FixedPoint",
    "FixedPointError",
    "UnstableFixedPointWarning",
    "chi0",
    "chi1",
    "correlation_map",
    "critical_point",
    "critical_weight_variance",
    "distance_map",
    "fixed_point",
    "fixed_points",
    "simulate_deep",
    "simulate_recurrent",
]
