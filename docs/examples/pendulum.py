"""A pendulum.

A page of mechanics with one slip in it. Run `derivations report pendulum.py --out pendulum`.
"""

import numpy as np
from sympy import Derivative, Rational, cos, pi, sin, sqrt, symbols

from derivations import Claim, Correction, Definition, Derivation, Equal, Observable, Simulation

g, length, amplitude = symbols("g l a", positive=True)
t, theta, omega, period = symbols("t theta omega T")


def glimpses(rng, *, amplitude, count):
    """The squared angle at moments chosen at random."""
    return (amplitude * np.cos(rng.uniform(0, 2 * np.pi, count))) ** 2


swing = Derivation(
    "Small swings",
    Definition(omega, sqrt(g / length), title="The frequency"),
    Definition(theta, amplitude * cos(omega * t), title="The motion"),
    Claim(Equal(Derivative(theta, t, 2), -g / length * theta), title="It solves the equation of motion"),
    Claim(Equal(Derivative(theta, t), -amplitude * omega * sin(omega * t)), title="The angular velocity"),
    Definition(period, 2 * pi / omega, title="The period"),
    Claim(
        Equal(period, 2 * pi * sqrt(g / length)),
        title="The period from the length",
        correction=Correction(
            Equal(period, 2 * pi * sqrt(length / g)),
            why="The fraction is upside down: a longer pendulum is slower.",
        ),
    ),
    Claim(
        Equal(Observable(r"\langle\theta^2\rangle"), amplitude**2 / 2),
        title="The mean square angle",
        simulation=Simulation(
            "The squared angle at 10,000 random moments.",
            glimpses,
            {"amplitude": amplitude, "count": 10_000},
            at=[{amplitude: Rational(1, 10)}, {amplitude: Rational(1, 4)}],
        ),
    ),
)
