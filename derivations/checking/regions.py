"""Where a refuted claim does hold: a range of one variable, or a condition on signs."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, islice

from flint import fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import precision
from derivations.checking.evaluation.failures import NoValue
from derivations.checking.evaluation.roots import fraction_near
from derivations.checking.sampling.sampler import PRECISION, Sampler
from derivations.checking.searching import Search, Trial
from derivations.checking.structure import ONE, TWO, ZERO, whole_number
from derivations.claim import Claim
from derivations.formula.latex import to_latex
from derivations.formula.tree import (
    Formula,
    Head,
    call,
    constant,
    divide,
    multiply,
    negate,
    number,
    relation,
    symbol,
)
from derivations.verdict import Region

_WORK = 600_000
_MOST_VARIABLES = 4
_MOST_CHECKS = 4
_PI, _E = constant("pi"), constant("e")
_LANDMARKS = (
    *map(number, (1, 2, 3, 4, 5, 10)),
    *(divide(ONE, below) for below in (TWO, number(4), _E, call("sqrt", TWO))),
    *(divide(_PI, TWO), divide(_PI, number(4)), _PI, multiply(TWO, _PI), _E, call("sqrt", TWO)),
)


def where_it_holds(claim: Claim) -> Region | None:
    """The widest simple condition found under which the claim, searched again, has no counterexample."""
    if claim.statement.has(Head.DOTS, Head.ORDER):
        return None
    try:
        search = Search(Sampler(claim, work=_WORK, bits=36))
        names = [name for name in search.sampler.variables if name in claim.statement.symbols]
        if not 0 < len(names) <= _MOST_VARIABLES:
            return None
        trials = list(search.trials(4 if search.sampler.is_costly else 12))
        # Nearly any slip is harmless at 0 or 1, and that is no region.
        if not any(trial.holds and all(abs(v) not in (0, 1) for v in trial.point.values()) for trial in trials):
            return None
        if not search.sampler.is_costly:
            trials = list(search.trials(64))
        if all(trial.holds for trial in trials):
            return None
        conditions = _ranked(search, trials, [*_sign_conditions(names), *_ranges(search, trials, names)])
        found = next((c for c in islice(conditions, _MOST_CHECKS) if _holds_under(claim, c)), None)
    except NoValue:
        return None
    return Region(_spelt(found)) if found else None


def _spelt(condition: Formula) -> str:
    first, second, *_ = condition.args
    if condition.head is Head.AND and first.args[1] == second.args[0]:
        return to_latex(first) + to_latex(second).removeprefix(to_latex(second.args[0]))
    return to_latex(condition)


def _ranked(search: Search, trials: Sequence[Trial], conditions: Sequence[Formula]) -> Iterator[Formula]:
    """Those that exclude every failure, by how many successes they keep."""
    scored = []
    for condition in dict.fromkeys(conditions):
        kept = [trial for trial in trials if search.sampler.meets(condition, trial.sample)]
        if kept and len(kept) < len(trials) and all(trial.holds for trial in kept):
            scored.append((len(kept), condition))
    return (condition for _, condition in sorted(scored, key=lambda pair: -pair[0]))


def _holds_under(claim: Claim, condition: Formula) -> bool:
    search = Search(Sampler(Claim(claim.statement, (*claim.assuming, condition)), work=_WORK, bits=36))
    trials = list(search.trials(4 if search.sampler.is_costly else 60))
    if not all(trial.holds for trial in trials) or search.sampler.doubts:
        return False
    is_wide = all(len({str(trial.point[name]) for trial in trials}) > 2 for name in condition.symbols)
    return is_wide and search.narrow_failure(trials) is None


def _sign_conditions(names: Sequence[str]) -> Iterator[Formula]:
    letters = [symbol(name) for name in names]
    for order in (">=", "<=", ">", "<"):
        yield from (relation(letter, order, ZERO) for letter in letters)
        for first, second in combinations(letters, 2):
            yield relation(first, order, second)
            yield from (relation(multiply(first, second), order, bound) for bound in (ZERO, ONE))
        if len(letters) > 1:
            yield Formula(Head.AND, tuple(relation(letter, order, ZERO) for letter in letters))


def _ranges(search: Search, trials: Sequence[Trial], names: Sequence[str]) -> Iterator[Formula]:
    """Each variable is moved alone from a failing point, to either side of each landmark."""
    failure = next((trial for trial in trials if not trial.holds), None)
    if failure is None or search.sampler.is_costly:
        return
    for name in names:
        letter, is_whole = symbol(name), name in search.sampler.integers
        stations = []
        for landmark, value, side in _stations(search, failure, is_whole):
            trial = search.trial(search.sampler.point(failure.sample.round, failure.point | {name: value}))
            if trial is not None:
                stations.append((trial.holds, landmark, side))
        runs = [list(run) for _, run in groupby(stations, key=lambda station: station[0])]
        if [run[0][0] for run in runs] == [True, False, True] and len(runs[1]) == 1 and not is_whole:
            yield relation(letter, "!=", runs[1][0][1])
        # Among whole numbers, "from here on" says more than a few early successes.
        for run in runs[-1:] if is_whole and runs and runs[-1][0][0] else runs:
            (success, low, _), (_, high, _) = run[0], run[-1]
            is_open = (False, low, 0) in stations, (False, high, 0) in stations
            lower = relation(low, "<" if is_open[0] else "<=", letter)
            upper = relation(letter, "<" if is_open[1] else "<=", high)
            if success and run is runs[-1]:
                yield relation(letter, ">" if is_open[0] else ">=", low)
            elif success:
                yield upper if run is runs[0] else Formula(Head.AND, (lower, upper))


def _stations(search: Search, trial: Trial, is_whole: bool) -> Iterator[tuple[Formula, Value, int]]:
    """In ascending order: a landmark, a value just below, at or just above it, and which of those it is."""
    if is_whole:
        yield from ((number(k), fmpq(k), 0) for k in range(-10, 25))
        return
    mentioned = [node for node in search.statement.walk() if _is_numeral(node)]
    landmarks = [*_LANDMARKS, *mentioned[:8]]
    places: dict[Value, tuple[Formula, Value]] = {}
    for landmark in (ZERO, *landmarks, *map(negate, landmarks)):
        if (value := search.sampler.value(landmark, trial.sample)) is not None:
            with precision(PRECISION):
                places.setdefault(fraction_near(value), (landmark, value))
    for near, (landmark, value) in sorted(places.items(), key=lambda item: item[0]):
        step = fmpq(1, 1000) * min(abs(near) or 1, 1)
        yield from ((landmark, near - step, -1), (landmark, value, 0), (landmark, near + step, 1))


def _is_numeral(node: Formula) -> bool:
    is_power = node.head is Head.POWER and all(abs(whole_number(arg) or 100) < 100 for arg in node.args)
    return is_power or node.head is Head.NUMBER
