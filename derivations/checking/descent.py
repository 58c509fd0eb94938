"""A pattern search for the point at which an inequality is tightest, since it may fail only close by."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from flint import arb, fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import infinite_sign, precision
from derivations.checking.evaluation.roots import fraction_near
from derivations.checking.sampling.sampler import PRECISION
from derivations.checking.trial import Trial

type Move = Callable[[Trial, Mapping[str, Value]], Trial | None]

_STEPS = 120
_TOUCHING = 1e-12
_APART = 1e-7


def _gap(trial: Trial) -> float:
    if infinite_sign(trial.lhs) or infinite_sign(trial.rhs):
        return float("inf")
    with precision(PRECISION):
        return float(abs(trial.lhs - trial.rhs) / (abs(trial.lhs) + abs(trial.rhs) + 1 / arb(1024)))


def _size(trial: Trial) -> float:
    with precision(PRECISION):
        return float(abs(trial.lhs - trial.rhs))


def is_ordinary(trial: Trial) -> bool:
    """Whether no variable is so large or so small that the sides might merely be hard to tell apart."""
    return all(value == 0 or (abs(value) < 12 and 50 * abs(value) > 1) for value in trial.point.values())


def _starts(trials: list[Trial]) -> Sequence[tuple[Trial, Callable[[Trial], float]]]:
    usable = [trial for trial in trials if all(type(v) is fmpq and abs(v) < 10**4 for v in trial.point.values())]
    usable = [trial for trial in usable if trial.point and 1e-20 < _gap(trial) < float("inf")]
    return [(trial, _gap) for trial in sorted(usable, key=_gap)[:3]] + [(trial, _size) for trial in usable[:3]]


def _descend(best: Trial, measure: Callable[[Trial], float], move: Move, integers: frozenset[str]) -> Trial:
    steps = {name: fmpq(1, 1 if name in integers else 4) for name in best.point}
    names, least = list(steps), measure(best)
    for k in range(_STEPS):
        name = names[k % len(names)]
        moved = move(best, {name: best.sample[name] + steps[name]})
        if moved is not None and not moved.holds:
            return moved
        is_exact = moved is not None and all(type(value) is fmpq for value in moved.point.values())
        if moved is not None and is_exact and (value := measure(moved)) < least:
            best, least, steps[name] = moved, value, steps[name] * 2
        else:
            steps[name] /= -1 if name in integers and abs(steps[name]) == 1 else -2
        if abs(best.sample[name]) > 10**9:
            break
    return best


def descents(trials: list[Trial], move: Move, integers: frozenset[str]) -> Iterator[Trial | None]:
    """Where each descent ends, and the simple fractions near there."""
    for start, measure in _starts(trials):
        yield (end := _descend(start, measure, move, integers))
        for denominator in (1, 12, 1000):
            yield move(end, {name: fraction_near(value, denominator) for name, value in end.point.items()})


def touches(trial: Trial, move: Move) -> bool:
    """Whether the sides all but meet here, well inside the domain, as they do where a strict inequality just fails."""
    if not is_ordinary(trial) or _gap(trial) > _TOUCHING:
        return False
    around = [move(trial, {name: value + fmpq(sign, 100)}) for name, value in trial.point.items() for sign in (-1, 1)]
    return all(near is not None and _gap(near) > _APART for near in around)
