"""The cheap test of a candidate side: its value at points where the claim was tried, the failing ones first."""

from flint import acb, arb

from derivations.checking.comparison import criterion, decide, holds, last_place
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.failures import Exhausted, NoValue, Unsettled
from derivations.checking.evaluation.matrices import Identity, Matrix
from derivations.checking.premises.conventions import up_to_constant, without_double_signs
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.searching import Search
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head

_WORK = 300_000
_SPARE_WORK = 100_000
_LEAST_SHARE = 40_000


class Screen:
    """Raises `NoValue` if the claim fails at no point, and `Exhausted` when even its spare work is spent."""

    def __init__(self, claim: Claim) -> None:
        self.sampler = Sampler(claim, work=_WORK, bits=36)
        self._statement = statement = claim.statement
        model = self.sampler.model
        self._is_prepared = model.statement == statement
        # Constants of integration, double signs, layouts and rounding are matters for both sides at once.
        self.is_by_value = not (
            statement.has(Head.ANTIDERIVATIVE, Head.PLUS_MINUS)
            or (model.letters.has_arrays and statement.has(Head.DERIVATIVE))
            or any(last_place(side, integers=statement.name == "approx") for side in statement.args)
        )
        self.is_delicate = False  # the claim holds at some points, so a few more successes show little
        self._points = self._chosen_points()
        # An edit can put a pole under an integral, so no candidate may cost much more than the claim itself.
        self._share = _LEAST_SHARE + 3 * (_WORK - self.sampler.numbers.budget.left)
        self._left: float = _WORK
        self._kept: dict[tuple[int, int], Value | None] = {}

    def _chosen_points(self) -> list[Point]:
        search = Search(self.sampler)
        wanted = 1 if self.sampler.is_costly else 3 if self._statement.name == "=" else 24
        trials = []
        for trial in search.trials(8 if self.sampler.is_costly else 120):
            trials.append(trial)
            if len(trials) >= wanted and not all(trial.holds for trial in trials):
                break
        if trials and all(trial.holds for trial in trials):
            if (narrow := search.narrow_failure(trials)) is None:
                raise Unsettled("there is nothing to repair")
            trials.append(narrow)
        self.is_delicate = self._statement.name in ORDERINGS or any(trial.holds for trial in trials)
        ordered = [trial.sample for trial in sorted(trials, key=lambda trial: trial.holds)]
        # A side that is defined nowhere gives no trials, but its repair must have values.
        return ordered[: max(wanted, 2)] or list(self.sampler.points(3))

    def passes(self, side: int, candidate: Formula) -> bool:
        """Whether the claim then holds at a point where it failed, and fails at none."""
        if self._left < -_SPARE_WORK:
            raise Exhausted("the search for a repair takes too much work")
        budget = self.sampler.numbers.budget
        budget.left = self._share
        try:
            return self._passes(side, candidate)
        except Exhausted:
            return False
        finally:
            self._left -= self._share - budget.left

    @property
    def is_tired(self) -> bool:
        """Whether only spare work is left, which is kept for cheap candidates."""
        return self._left < 0

    def _passes(self, side: int, candidate: Formula) -> bool:
        is_mended = False
        for k in range(len(self._points)):
            verdict = self._by_value(side, candidate, k) if self.is_by_value else self._as_a_whole(side, candidate, k)
            if verdict is False or (verdict is None and k == 0 and self._original(1 - side, 0) is not None):
                return False
            is_mended = is_mended or bool(verdict)
        return is_mended

    def number(self, formula: Formula) -> complex | None:
        """At the first point, roughly; of a matrix, its first entry."""
        value = self._value(formula, self._points[0]) if self._points else None
        value = value.entries[0] if isinstance(value, Matrix) else value.scale if isinstance(value, Identity) else value
        if value is None or isinstance(value, bool):
            return None
        value = acb(ball(value))
        return (0j if value.contains(0) else complex(value)) if value.abs_upper() < 1e150 else None

    def _value(self, formula: Formula, point: Point) -> Value | None:
        sampler = self.sampler
        with precision(PRECISION):
            try:
                return sampler.compiler(formula if self._is_prepared else sampler.model.prepare(formula))(point.scope)
            except Exhausted:
                raise
            except NoValue:
                return None

    def _original(self, side: int, k: int) -> Value | None:
        if (side, k) not in self._kept:
            self._kept[side, k] = self._value(self._statement.args[side], self._points[k])
        return self._kept[side, k]

    def _by_value(self, side: int, candidate: Formula, k: int) -> bool | None:
        values = self._value(candidate, self._points[k]), self._original(1 - side, k)
        if values[0] is None or values[1] is None:
            return None
        verdict = holds(self._statement.name, *(values[::-1] if side else values))
        if verdict is None and self.sampler.is_costly and all(isinstance(value, arb | acb) for value in values):
            return acb(values[0]).overlaps(acb(values[1]))  # too rough to say, and there is no second point
        return verdict

    def _as_a_whole(self, side: int, candidate: Formula, k: int) -> bool | None:
        try:
            prepared = self.sampler.model.prepare(with_side(self._statement, side, candidate))
            test = criterion(self.sampler.compiler, up_to_constant(without_double_signs(prepared)))
            return decide(test, self._points[k].scope, (PRECISION,)).holds
        except Exhausted:
            raise
        except NoValue:
            return None


def withstands_search(claim: Claim) -> bool:
    """Whether a long search, without the cost of a proof, finds no failure."""
    try:
        search = Search(Sampler(claim, work=_WORK, bits=36))
        trials = []
        for trial in search.trials(4 if search.sampler.is_costly else 120):
            if not trial.holds:
                return False
            trials.append(trial)
        return search.narrow_failure(trials) is None
    except NoValue:
        return False


def with_side(statement: Formula, side: int, formula: Formula) -> Formula:
    return statement.with_args(*(formula if k == side else arg for k, arg in enumerate(statement.args)))
