"""What an infinite process comes to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from flint import acb, arb

type Ball = arb | acb
type Function = Callable[[arb], Ball]
type Place = arb | Callable[[], arb]  # a callable is run again whenever more precision is needed

BITS = 70
LEAST_BITS = 20  # a value known less well than this is not worth reporting


class Status(StrEnum):
    CERTIFIED = auto()  # a rigorous enclosure
    ESTIMATED = auto()  # two routes agree, and the radius is a generous multiple of their difference
    DIVERGES = auto()  # the value is an infinity, or NaN if there is no limit of either kind
    UNSETTLED = auto()


@dataclass(frozen=True)
class Outcome:
    status: Status
    value: Ball
    reason: str = ""
    magnitude: arb = field(default_factory=arb)  # the size of what was added up, against which a zero is judged

    @property
    def settled(self) -> bool:
        return self.status in (Status.CERTIFIED, Status.ESTIMATED)

    def has_bits(self, bits: int) -> bool:
        return self.settled and bool(self.value.rad() <= size(self.value).max(self.magnitude) * tiny(bits))

    def negated(self) -> Outcome:
        return Outcome(self.status, -self.value, self.reason, self.magnitude)


class Abandoned(Exception):
    """Ends a computation early, with its outcome."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def tiny(bits: int) -> arb:
    return arb((1, -bits))


def size(value: Ball) -> arb:
    """An exact upper bound on the modulus. Unlike a float, it cannot overflow."""
    return value.abs_upper()


def gap(first: Ball, second: Ball) -> arb:
    return size(first.mid() - second.mid())


def estimated(value: Ball, error: arb, magnitude: arb) -> Outcome:
    blur = arb(0, size(error))
    return Outcome(Status.ESTIMATED, value + (acb(blur, blur) if isinstance(value, acb) else blur), "", magnitude)


def unsettled(reason: str) -> Outcome:
    return Outcome(Status.UNSETTLED, arb.nan(), reason)


def diverges(reason: str, sign: int = 0) -> Outcome:
    return Outcome(Status.DIVERGES, arb.pos_inf() * sign if sign else arb.nan(), reason)


def total(outcomes: Iterable[Outcome]) -> Outcome:
    """The sum of parts, each of which must converge on its own."""
    parts = []
    for part in outcomes:
        if part.status is Status.UNSETTLED:
            return part
        parts.append(part)
    if divergent := [part for part in parts if part.status is Status.DIVERGES]:
        return Outcome(Status.DIVERGES, sum(part.value for part in divergent), divergent[0].reason)
    status = Status.CERTIFIED if all(part.status is Status.CERTIFIED for part in parts) else Status.ESTIMATED
    return Outcome(status, sum((p.value for p in parts), arb(0)), "", size(sum((p.magnitude for p in parts), arb(0))))


def better(first: Outcome, second: Outcome) -> Outcome:
    """The narrower of two results for one quantity, unless they contradict each other."""
    if not (first.settled and second.settled):
        return second if second.settled or first.status is Status.UNSETTLED is not second.status else first
    if not acb(first.value).overlaps(acb(second.value)):
        return unsettled("two numerical methods disagree")
    return first if first.value.rad() <= second.value.rad() else second
