"""The ways in which a formula fails to have a value, and the budget that bounds the work of finding one."""

from dataclasses import dataclass


class NoValue(Exception):
    """The message is a clause in plain prose."""


class Undefined(NoValue):
    """The formula certainly has no value at this point."""


class Divergent(Undefined):
    """An integral, series or limit has no value, not even an infinite one."""


class Imprecise(NoValue):
    """A ball was too wide to go on with. More precision may help."""


class Unsettled(NoValue):
    """There may be a value, but it is out of our reach."""


class Exhausted(NoValue):
    """The budget is spent."""


# What makes one term or one abscissa useless without ending the sum or the integral that asked for it.
LOCAL_FAILURES = (Undefined, Imprecise, Unsettled)


@dataclass
class Budget:
    """Work is counted in nodes evaluated, never in seconds, so that a verdict is the same on every machine."""

    left: float
    spent: int = 0

    def spend(self, work: int) -> None:
        self.left -= work
        self.spent += work
        if self.left < 0:
            raise Exhausted("evaluating it takes too much work")
