"""The cheap test of a candidate side: its value at points where the claim was tried, the failing ones first."""

from flint import acb

from derivations.checking.comparison import criterion, decide, holds, last_place
from derivations.checking.effort import Effort
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.failures import Exhausted, NoValue
from derivations.checking.evaluation.matrices import Identity, Matrix
from derivations.checking.premises.conventions import up_to_constant, without_double_signs
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.searching import Search
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head

_WORK = {Effort.NUMERIC: 400_000, Effort.CHEAP: 400_000, Effort.FULL: 600_000}


class Screen:
    """Raises `NoValue` if the claim has no points, and `Exhausted`, at any time, when its work is spent."""

    def __init__(self, claim: Claim, effort: Effort) -> None:
        self.sampler = Sampler(claim, work=_WORK[effort], bits=36)
        self._statement = statement = claim.statement
        model = self.sampler.model
        self._is_prepared = model.statement == statement
        # Constants of integration, double signs, layouts and rounding are matters for both sides at once.
        self.is_by_value = not (
            statement.has(Head.ANTIDERIVATIVE, Head.PLUS_MINUS)
            or (model.letters.has_arrays and statement.has(Head.DERIVATIVE))
            or any(last_place(side, integers=statement.name == "approx") for side in statement.args)
        )
        self._points = self._chosen_points(effort)
        self._kept: dict[tuple[int, int], Value | None] = {}

    def _chosen_points(self, effort: Effort) -> list[Point]:
        search = Search(self.sampler)
        wanted = 1 if self.sampler.is_costly else 3 if self._statement.name == "=" else 24
        trials = []
        for trial in search.trials(8 if self.sampler.is_costly else 120):
            trials.append(trial)
            if len(trials) >= wanted and not all(trial.holds for trial in trials):
                break
        if effort is Effort.FULL and all(trial.holds for trial in trials) and (narrow := search.narrow_failure(trials)):
            trials.append(narrow)
        ordered = [trial.sample for trial in sorted(trials, key=lambda trial: trial.holds)]
        # A side that is defined nowhere gives no trials, but its repair must have values.
        return ordered[: max(wanted, 2)] or list(self.sampler.points(3))

    def passes(self, side: int, candidate: Formula) -> bool:
        """Whether the claim then holds at a point where it failed, and fails at none."""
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
        return holds(self._statement.name, *(values[::-1] if side else values))

    def _as_a_whole(self, side: int, candidate: Formula, k: int) -> bool | None:
        try:
            prepared = self.sampler.model.prepare(with_side(self._statement, side, candidate))
            test = criterion(self.sampler.compiler, up_to_constant(without_double_signs(prepared)))
            return decide(test, self._points[k].scope, (PRECISION,)).holds
        except Exhausted:
            raise
        except NoValue:
            return None


def with_side(statement: Formula, side: int, formula: Formula) -> Formula:
    return statement.with_args(*(formula if k == side else arg for k, arg in enumerate(statement.args)))
