"""The cheap test of a candidate side: its value at points where the claim was tried, the failing ones first."""

from flint import acb, arb, fmpq

from derivations.checking.comparison import criterion, decide, holds, last_place
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, precision
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.failures import Exhausted, NoValue, Unsettled
from derivations.checking.evaluation.matrices import Identity, Matrix
from derivations.checking.premises.conventions import up_to_constant, without_double_signs
from derivations.checking.repairs.edits import Edit
from derivations.checking.repairs.parts import Parts
from derivations.checking.repairs.preparing import Preparer
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.searching import Search
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head

_WORK = 300_000
_LEAST_SHARE = 20_000
_WORK_OF_A_SLOPE = 25  # differentiating a node takes as long as evaluating so many
_WORK_OF_COMPILING = 3
_SCALARS = (fmpq, arb, acb)


class Screen:
    """Raises `NoValue` if the claim fails at no point."""

    def __init__(self, claim: Claim) -> None:
        self.sampler = Sampler(claim, work=_WORK, bits=36)
        self._statement = statement = claim.statement
        model, self._budget = self.sampler.model, self.sampler.numbers.budget
        # Constants of integration, double signs, layouts and rounding are matters for both sides at once.
        self.is_by_value = not (
            statement.has(Head.ANTIDERIVATIVE, Head.PLUS_MINUS)
            or (model.letters.has_arrays and statement.has(Head.DERIVATIVE))
            or any(last_place(side, integers=statement.name == "approx") for side in statement.args)
        )
        self.is_delicate = False  # the claim holds at some points, so a few more successes show little
        self._points = self._chosen_points()
        # An edit can put a pole under an integral, so no candidate may cost much more than the claim itself.
        self._share = _LEAST_SHARE + 3 * self._budget.spent
        self._preparer = Preparer(model, self._budget)
        self._parts = Parts(self.sampler.compiler, [point.scope for point in self._points])
        self._parts.keep(self._preparer.statement)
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

    def passes(self, side: int, edit: Edit, has_work: bool) -> bool:
        """Whether the claim then holds at a point where it failed, and fails at none."""
        self._budget.left = self._share if has_work else 0  # plain arithmetic needs none
        try:
            self._budget.spend(self._work_of_compiling(edit))
            with precision(PRECISION):
                return self._passes(side, self._preparer.edited(edit.site, edit.new))
        except NoValue:
            return False

    @property
    def spent(self) -> int:
        return self._budget.spent

    def _work_of_compiling(self, edit: Edit) -> int:
        """Plain arithmetic is free: only the path to the edit is compiled and evaluated."""
        if self.sampler.model.compares_derivatives:
            return _WORK_OF_A_SLOPE * _size(self._preparer.statement) // 2
        if (operator := edit.site.operator) is None:
            return 0
        image = self._preparer(operator)
        return _size(image) * (_WORK_OF_A_SLOPE if image.has(Head.DERIVATIVE) else _WORK_OF_COMPILING)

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
        self._budget.left = self._share
        try:
            with precision(PRECISION):
                value = self._value(self._preparer(formula), self._points[0]) if self._points else None
        except NoValue:
            return None
        value = value.entries[0] if isinstance(value, Matrix) else value.scale if isinstance(value, Identity) else value
        if value is None or isinstance(value, bool):
            return None
        value = acb(ball(value))
        return (0j if value.contains(0) else complex(value)) if value.abs_upper() < 1e150 else None

    def _value(self, prepared: Formula, point: Point) -> Value | None:
        try:
            return self._parts.compiler()(prepared)(point.scope)
        except Exhausted:
            raise
        except NoValue:
            return None

    def _original(self, side: int, k: int) -> Value | None:
        if (side, k) not in self._kept:
            self._budget.left = self._share
            self._kept[side, k] = self._value(self._preparer.statement.args[side], self._points[k])
        return self._kept[side, k]

    def _by_value(self, side: int, candidate: Formula, k: int) -> bool | None:
        if (other := self._original(1 - side, k)) is None or (value := self._value(candidate, self._points[k])) is None:
            return None
        if self._statement.name == "=" and type(value) in _SCALARS and type(other) in _SCALARS and value != other:
            return False
        verdict = holds(self._statement.name, *((other, value) if side else (value, other)))
        if verdict is None and self.sampler.is_costly and isinstance(value, arb | acb) and isinstance(other, arb | acb):
            return acb(value).overlaps(acb(other))  # too rough to say, and there is no second point
        return verdict

    def _as_a_whole(self, side: int, candidate: Formula, k: int) -> bool | None:
        try:
            whole = up_to_constant(without_double_signs(with_side(self._preparer.statement, side, candidate)))
            if whole.head is Head.RELATION:
                whole = with_side(whole, 1 - side, self._parts.keep(whole.args[1 - side]))
            return decide(criterion(self._parts.compiler(), whole), self._points[k].scope, (PRECISION,)).holds
        except Exhausted:
            raise
        except NoValue:
            return None


def _size(formula: Formula) -> int:
    return len(tuple(formula.walk()))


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
