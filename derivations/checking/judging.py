"""Claim -> judgement: first the search for a counterexample, and only if there is none, for a proof."""

from contextlib import suppress
from dataclasses import dataclass

from derivations.checking import expansions, proving
from derivations.checking.effort import Effort
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.evaluation.failures import Divergent, Exhausted, Imprecise, NoValue, Undefined
from derivations.checking.premises.model import Model
from derivations.checking.sampling.description import show
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.searching import Search, Trial
from derivations.checking.structure import ONE, is_equation, is_infinite, is_rough, symbols_of
from derivations.checking.undefined import why_undefined, without_room
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, conjuncts, negate
from derivations.limits import LimitExceeded
from derivations.verdict import Agreement, Evidence, Fault, Judgement, Obstacle, Proof, Verdict, weigh

DIGITS_QUOTED = 70
FEWEST_POINTS = 3
_FINEST_BITS = 2000


@dataclass(frozen=True)
class _Allowance:
    points: int
    costly_points: int  # where a point takes quadrature or extrapolation
    work: int
    bits: int
    enough: int  # work after which no further point is begun


_QUICK = _Allowance(points=8, costly_points=3, work=100_000, bits=36, enough=25_000)
_THOROUGH = _Allowance(points=120, costly_points=20, work=2_000_000, bits=70, enough=250_000)


@dataclass(frozen=True)
class Survey:
    """`obstacle` says why there are no trials, or why a failure among them would not refute the claim."""

    trials: tuple[Trial, ...] = ()
    obstacle: str | None = None
    arrays: frozenset[str] = frozenset()  # the letters that were given vectors or matrices
    square: frozenset[str] = frozenset()  # those of them that are square matrices


def survey(claim: Claim, points: int, work: int = _QUICK.work) -> Survey:
    """Evaluates the claim at so many points, without stopping at a failure, and proves nothing."""
    try:
        search = Search(Sampler(claim, work=work, bits=_QUICK.bits))
    except NoValue as failure:
        return Survey(obstacle=str(failure))
    sampler = search.sampler
    trials = _collect(search, min(points, 4) if sampler.is_costly else points, stop=False)
    obstacle = next(iter(sampler.doubts), None) if trials else _silence(search)
    square = (key for key, (rows, columns) in sampler.model.shapes.items() if rows == columns != ONE)
    return Survey(
        tuple(trials), obstacle, sampler.model.letters.arrays, sampler.model.letters.arrays.intersection(square)
    )


def judge(claim: Claim, effort: Effort = Effort.FULL, *, simplest: bool = True) -> Judgement:
    """Without `simplest`, a counterexample is the first one found, which is quicker. The verdict is the same."""
    parts = conjuncts(claim.statement)
    if len(parts) > 1:
        return _of_all([judge(Claim(part, claim.assuming), effort, simplest=simplest) for part in parts])
    if claim.statement.has(Head.DOTS, Head.ORDER) and claim.statement.head is Head.RELATION:
        return weigh(*expansions.judge_expansion(claim))
    allowance = _THOROUGH if effort is Effort.FULL else _QUICK
    try:
        search = Search(Sampler(claim, work=allowance.work, bits=allowance.bits), effort is Effort.FULL)
    except NoValue as failure:
        return weigh(Obstacle(str(failure)))
    trials = _collect(
        search, allowance.costly_points if search.sampler.is_costly else allowance.points, allowance.enough
    )
    if not trials:
        return _without_trials(search, effort)
    failing = trials[-1] if not trials[-1].holds else None
    if failing is None and effort is Effort.FULL:
        failing = search.narrow_failure(trials)
    if failing is not None:
        return _of_failure(search, failing, effort, simplest)

    is_rounded = any(trial.outcome.is_rounded for trial in trials)
    proof = () if is_rounded else _proof(search.sampler.model, effort)
    if effort is Effort.FULL and not (proof or is_rounded) and (refutation := _near_miss(claim, search)):
        return refutation
    return weigh(*proof, _agreement(search, trials))


def _near_miss(claim: Claim, search: Search) -> Judgement | None:
    """A series that converges fast can match a closed form to hundreds of digits, and yet differ from it."""
    work = [node for node in search.statement.walk() if is_analytic_work(node)]
    if not work or search.statement.symbols or not all(map(_converges_fast, work)):
        return None
    with suppress(NoValue, LimitExceeded):
        finer = Search(Sampler(claim, work=_THOROUGH.work, bits=_FINEST_BITS))
        trial = finer.trial(next(finer.sampler.points(1), None), (2 * _FINEST_BITS,))
        if trial and not trial.holds:
            return _of_failure(finer, trial, Effort.NUMERIC)
    return None


def _converges_fast(node: Formula) -> bool:
    powers = (part for part in node.args[0].walk() if part.head is Head.POWER and part.args[0] != negate(ONE))
    return node.head is Head.SUM and any(node.args[1].name in part.args[1].symbols for part in powers)


def _of_all(judgements: list[Judgement]) -> Judgement:
    """A conjunction is as good as its worst part."""
    order = (Verdict.REFUTED, Verdict.UNDECIDED, Verdict.SUPPORTED, Verdict.PROVED)
    return min(judgements, key=lambda judgement: order.index(judgement.verdict))


def _collect(search: Search, count: int, enough: float = float("inf"), *, stop: bool = True) -> list[Trial]:
    trials = []
    try:
        for trial in search.trials(count):
            trials.append(trial)
            if (stop and not trial.holds) or (
                len(trials) >= FEWEST_POINTS and search.sampler.numbers.budget.spent > enough
            ):
                break
    except Exhausted as failure:
        search.failures.append(failure)
    return trials


def _of_failure(search: Search, trial: Trial, effort: Effort, simplest: bool = True) -> Judgement:
    if doubts := search.sampler.doubts:
        # The point may lie outside the true domain, so the claim is still open to proof.
        is_open = effort is Effort.FULL or search.sampler.ignores_assumptions
        return weigh(*(_unchecked_proof(search, effort) if is_open else ()), Obstacle(doubts[0]))
    counterexample = (search.simplest(trial) if simplest else trial).counterexample
    assert counterexample is not None
    judgement = weigh(counterexample)
    if search.statement.name in ("=", ""):
        return judgement
    return Judgement(judgement.verdict, "the relation fails", judgement.evidence, judgement.rule)


def _agreement(search: Search, trials: list[Trial]) -> Evidence:
    if _are_special(search, trials):
        return Obstacle("its sides were found to have values only at special points, which shows little")
    if search.tie is None:
        return Agreement(len(trials), min(DIGITS_QUOTED, *(trial.outcome.digits for trial in trials)))
    place = ", ".join(f"${name}$ = {show(ball(value))}" for name, value in search.tie.point.items())
    return Obstacle(f"the sides could not be told apart{' near ' * bool(place)}{place}")


def _are_special(search: Search, trials: list[Trial]) -> bool:
    """Whether a side had no value at the ordinary points, so that a variable never varied, or one was always 0."""
    names = search.statement.symbols.intersection(search.sampler.variables)
    if not search.valueless:
        return False

    def has_zero(point: Point) -> bool:
        return any(point[name] == 0 for name in names)

    first = trials[0].sample
    fixed = [name for name in names if all(trial.sample[name] == first[name] for trial in trials)]
    return any(point[name] != first[name] for name in fixed for point in search.valueless) or (
        all(has_zero(trial.sample) for trial in trials) and not all(map(has_zero, search.valueless))
    )


def _proof(model: Model, effort: Effort) -> tuple[Proof, ...]:
    if effort is Effort.NUMERIC:
        return ()
    try:
        proof = proving.prove(model.unfolded, effort is Effort.FULL, model)
    except LimitExceeded:
        return ()
    return (proof,) if proof else ()


def _unchecked_proof(search: Search, effort: Effort) -> tuple[Proof, ...]:
    """A proof that numbers cannot second is taken only for plain scalars, which the prover cannot misread."""
    model = search.sampler.model
    is_plain = not model.letters.has_arrays and not model.chance.random
    return _proof(model, effort) if is_plain else ()


def _silence(search: Search) -> str:
    """Why no point gave an answer."""
    if not search.failures and (name := without_room(search.sampler.model.conditions)):
        return f"the assumptions contradict each other: they leave ${name}$ no value"
    if not search.failures:
        return str(search.sampler.failure or "no point was found that meets the assumptions")
    failure = next((failure for failure in search.failures if not isinstance(failure, Undefined)), None)
    return str(failure or f"it has no value at any point tried: {search.failures[0]}")


def _without_trials(search: Search, effort: Effort) -> Judgement:
    obstacle = Obstacle(_silence(search))
    if not search.failures or search.sampler.doubts:
        return weigh(obstacle)
    if all(isinstance(failure, Undefined) for failure in search.failures):
        return weigh(_fault(search) or (_divergence(search) if effort is Effort.FULL else None) or obstacle)
    # A ball that stays too wide may hide a pole, unless it only straddles a jump.
    fatal = (Undefined,) if any(map(is_rough, search.statement.walk())) else (Undefined, Imprecise)
    is_defined = not any(isinstance(failure, fatal) for failure in search.failures)
    return weigh(*(_unchecked_proof(search, effort) if is_defined else ()), obstacle)


def _fault(search: Search) -> Fault | None:
    """Of a side that is shown to be defined nowhere, unless the claim is true of complex numbers."""
    model, statement = search.sampler.model, search.statement
    if statement.head is not Head.RELATION or any(map(is_infinite, statement.args)) or _holds_if_complex(search):
        return None
    for name, side in zip(("left", "right"), statement.args, strict=True):
        reason = None
        if not side.symbols:
            reason = _why_no_value(search.sampler, side)
        elif not model.is_complex and not model.letters.has_arrays:
            reason = why_undefined(side, model.conditions)
        if reason:
            return Fault("undefined-side", f"the {name} side is defined nowhere: {reason}")
    return None


def _divergence(search: Search) -> Fault | None:
    """Where the author gave every letter its range, and one side diverges all over it while the other has a value."""
    model, statement = search.sampler.model, search.statement
    is_ranged = statement.symbols <= symbols_of(model.conditions) and not statement.has(Head.APPLY, Head.INDEXED)
    if not is_ranged or not is_equation(statement) or any(map(is_infinite, statement.args)):
        return None
    if not all(isinstance(failure, Divergent) for failure in search.failures) or len(search.failures) < FEWEST_POINTS:
        return None
    for name, other in zip(("right", "left"), statement.args, strict=True):
        if not any(map(is_analytic_work, other.walk())):
            return Fault("undefined-side", f"the {name} side has no value in the stated range: {search.failures[0]}")
    return None


def _holds_if_complex(search: Search) -> bool:
    numbers = search.sampler.numbers
    if numbers.is_complex or search.sampler.is_costly:
        return False
    numbers.is_complex = True
    try:
        trials = _collect(search, 3)
    finally:
        numbers.is_complex = False
    return bool(trials) and trials[-1].holds


def _why_no_value(sampler: Sampler, constant: Formula) -> str | None:
    with precision(PRECISION):
        try:
            sampler.compiler(constant)({})
        except NoValue as failure:
            return str(failure) if isinstance(failure, Undefined) else None
    return None
