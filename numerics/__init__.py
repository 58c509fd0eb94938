"""Random neural networks: mean-field theory at full precision, and simulators to test it against."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numerics.activations import Activation as Activation
    from numerics.errors import ConvergenceError as ConvergenceError
    from numerics.errors import FixedPointError as FixedPointError
    from numerics.errors import UnstableFixedPointWarning as UnstableFixedPointWarning
    from numerics.simulation.deep import simulate_deep as simulate_deep
    from numerics.simulation.recurrent import simulate_recurrent as simulate_recurrent
    from numerics.theory.critical import CriticalPoint as CriticalPoint
    from numerics.theory.critical import critical_point as critical_point
    from numerics.theory.critical import critical_weight_variance as critical_weight_variance
    from numerics.theory.fixed_points import FixedPoint as FixedPoint
    from numerics.theory.fixed_points import fixed_point as fixed_point
    from numerics.theory.fixed_points import fixed_points as fixed_points
    from numerics.theory.maps import chi0 as chi0
    from numerics.theory.maps import chi1 as chi1
    from numerics.theory.maps import correlation_map as correlation_map
    from numerics.theory.maps import distance_map as distance_map

# Loaded on first use, so that importing the package costs nothing and a simulator never loads the theory.
_EXPORTS = {
    "activations": ["Activation"],
    "errors": ["ConvergenceError", "FixedPointError", "UnstableFixedPointWarning"],
    "simulation.deep": ["simulate_deep"],
    "simulation.recurrent": ["simulate_recurrent"],
    "theory.critical": ["CriticalPoint", "critical_point", "critical_weight_variance"],
    "theory.fixed_points": ["FixedPoint", "fixed_point", "fixed_points"],
    "theory.maps": ["chi0", "chi1", "correlation_map", "distance_map"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
