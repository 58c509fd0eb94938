"""The kinds of evidence, and the one rule that leads from evidence to a verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import ClassVar

# The rules of steps that are undecided through a fault in us or around us.
INTERNAL_ERROR, INTERNAL_CONFLICT = "internal-error", "internal-conflict"


class Verdict(StrEnum):
    PROVED = auto()
    SUPPORTED = auto()
    REFUTED = auto()
    DOUBTED = auto()
    UNDECIDED = auto()
    STATED = auto()
    UNREAD = auto()

    @property
    def confirms(self) -> bool:
        return self in (Verdict.PROVED, Verdict.SUPPORTED)


@dataclass(frozen=True)
class Evidence:
    """Plain data, written to JSON field by field beside its `kind`. In prose, mathematics stands between dollars."""

    kind: ClassVar[str]


@dataclass(frozen=True)
class Proof(Evidence):
    kind = "proof"
    method: str
    steps: tuple[str, ...] = ()  # prose


@dataclass(frozen=True)
class Agreement(Evidence):
    """The relation held at every point tried."""

    kind = "agreement"
    points: int
    digits: int


@dataclass(frozen=True)
class Counterexample(Evidence):
    kind = "counterexample"
    point: Mapping[str, str]  # a symbol's LaTeX, and its exact value as plain text
    lhs: str
    rhs: str
    method: str = "interval arithmetic"


@dataclass(frozen=True)
class Fault(Evidence):
    """Wrong without a counterexample: a side that is defined nowhere, or an index out of place."""

    kind = "fault"
    rule: str  # "undefined-side", "free-index" or "unused-index"
    detail: str  # prose


@dataclass(frozen=True)
class Region(Evidence):
    """Where a refuted claim does hold."""

    kind = "region"
    holds_for: str  # LaTeX


@dataclass(frozen=True)
class Digits(Evidence):
    """Both sides at one point, evaluated by mpmath."""

    kind = "digits"
    point: Mapping[str, str]
    lhs: str
    rhs: str
    digits: int
    agreeing: int


@dataclass(frozen=True)
class Measurement:
    """One simulated quantity. If the prediction is right, `observed` lies between `lower` and `upper`."""

    setting: str  # prose
    predicted: float
    observed: float
    lower: float
    upper: float

    @property
    def holds(self) -> bool:
        return self.lower <= self.observed <= self.upper


@dataclass(frozen=True)
class Comparison(Evidence):
    """Theory against simulation."""

    kind = "simulation"
    experiment: str  # prose
    bound: str  # prose: the law behind the bounds, and any allowance for finite size
    false_alarm: float
    measurements: tuple[Measurement, ...]

    @property
    def holds(self) -> bool:
        return all(measurement.holds for measurement in self.measurements)


@dataclass(frozen=True)
class Series:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    style: str = "line"  # "line", "dashed", "points", "area" (a filled polygon) or "band" (from `lower` to `upper`)
    lower: tuple[float, ...] = ()
    upper: tuple[float, ...] = ()

    @classmethod
    def of(cls, label: str, x: Iterable[float], y: Iterable[float], style: str = "line") -> Series:
        """From any sequences of numbers."""
        xs, ys = tuple(map(float, x)), tuple(map(float, y))
        if len(xs) != len(ys):
            raise ValueError(f"the series {label!r} has {len(xs)} values of x and {len(ys)} of y")
        return cls(label, xs, ys, style)


@dataclass(frozen=True)
class Figure(Evidence):
    """Numbers to plot. They illustrate, and decide nothing."""

    kind = "figure"
    name: str  # fit for a file name
    caption: str  # prose
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    x_scale: str = "linear"
    y_scale: str = "linear"
    equal_axes: bool = False


@dataclass(frozen=True)
class Reading(Evidence):
    """How the step was understood."""

    kind = "reading"
    latex: str
    choices: tuple[str, ...] = ()  # prose: each ambiguity, and the way it was taken


@dataclass(frozen=True)
class Premise(Evidence):
    """An earlier fact that the verdict rests on."""

    kind = "premise"
    latex: str
    line: int | None = None
    cell: int | None = None


@dataclass(frozen=True)
class Obstacle(Evidence):
    """Why the claim could not be settled."""

    kind = "obstacle"
    reason: str


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    evidence: tuple[Evidence, ...] = ()
    rule: str | None = None


def weigh(*evidence: Evidence) -> Judgement:
    """The verdict that the evidence warrants. A proof beside a refutation is a fault of ours, and decides nothing."""
    proof = next((item for item in evidence if isinstance(item, Proof)), None)
    objection = next(filter(None, map(_objection, evidence)), None)
    if proof and objection:
        reason = f"INTERNAL CONFLICT, please report it: proved by {proof.method}, and yet {objection[1]}"
        return Judgement(Verdict.UNDECIDED, reason, evidence, INTERNAL_CONFLICT)
    if objection:
        return Judgement(Verdict.REFUTED, objection[1], evidence, objection[0])
    if proof:
        return Judgement(Verdict.PROVED, f"by {proof.method}", evidence)
    if obstacle := next((item for item in evidence if isinstance(item, Obstacle)), None):
        return Judgement(Verdict.UNDECIDED, obstacle.reason, evidence)
    if support := next(filter(None, map(_support, evidence)), None):
        return Judgement(Verdict.SUPPORTED, support, evidence)
    return Judgement(Verdict.UNDECIDED, "there is no evidence either way", evidence)


def _objection(item: Evidence) -> tuple[str, str] | None:
    match item:
        case Counterexample():
            return "unequal-step", "the two sides differ"
        case Fault():
            return item.rule, item.detail
        case Comparison() if not item.holds:
            return "simulation", "simulation falls outside the predicted bounds"
    return None


def _support(item: Evidence) -> str | None:
    match item:
        case Agreement(points=1):
            return f"holds to {item.digits} digits"
        case Agreement():
            return f"holds to {item.digits} digits at all {item.points} points tried"
        case Comparison():
            return "simulation lies within the predicted bounds"
    return None
