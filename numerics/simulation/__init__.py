"""Random networks as experiments: a generator and premises go in, raw samples come out.

Nothing here imports the theory, so a simulator cannot see the formula that it tests.
"""

from numerics.simulation.deep import DeepNetwork, DeepRun, Signals, circle, simulate_deep, sphere_points
from numerics.simulation.kac import kac_collisions, kac_ring
from numerics.simulation.layer import (
    hamming_distance,
    sign_disagreements,
    sign_layer,
    sign_state,
    state_pair,
    threshold_units,
    weighted_sums,
)
from numerics.simulation.rate import rate_network
from numerics.simulation.recurrent import (
    Orbit,
    consecutive_distances,
    cycle_lengths,
    orbit,
    recurrent_activity,
    recurrent_distances,
    simulate_recurrent,
)

__all__ = [
    "DeepNetwork",
    "DeepRun",
    "Orbit",
    "Signals",
    "circle",
    "consecutive_distances",
    "cycle_lengths",
    "hamming_distance",
    "kac_collisions",
    "kac_ring",
    "orbit",
    "rate_network",
    "recurrent_activity",
    "recurrent_distances",
    "sign_disagreements",
    "sign_layer",
    "sign_state",
    "simulate_deep",
    "simulate_recurrent",
    "sphere_points",
    "state_pair",
    "threshold_units",
    "weighted_sums",
]
