"""The ways in which the search for a proof gives up, and the budget that bounds it."""

from dataclasses import dataclass


class OutOfReach(Exception):
    """This line of argument does not apply, or has grown too large. It says nothing about the claim."""


class Crowded(Exception):
    """A ring has run out of room for atoms. Every operation costs more in a wider one, so narrow ones come first."""


class Overworked(Exception):
    """The claim has had its share of work."""


@dataclass
class Budget:
    """Counts operations and not time, so that a verdict does not depend on the machine."""

    left: int

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Overworked


def require(condition: object) -> None:
    if not condition:
        raise OutOfReach
