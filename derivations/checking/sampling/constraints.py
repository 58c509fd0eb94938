"""Moves a point onto the assumed equations: exactly where they are linear, and otherwise to an enclosed root."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, may_be_zero
from derivations.checking.evaluation.compiler import Compiler, Scope
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Unsettled
from derivations.checking.evaluation.matrices import Identity, Matrix, as_matrix, eliminate
from derivations.checking.evaluation.roots import roots
from derivations.checking.sampling.arrays import Terms
from derivations.checking.structure import degree, is_rough
from derivations.formula.tree import Formula, subtract

_NEGLIGIBLE = 1e-8


@dataclass(frozen=True)
class Slot:
    """One number of a point: a variable, an entry of a matrix or a term of a sequence."""

    get: Callable[[], Value]
    put: Callable[[Value], None]


def _slots(point: Scope, key: str) -> list[Slot]:
    held = point[key]
    if isinstance(held, Terms):
        known = held.known
        places = [indices for indices in sorted(known, reverse=True) if not isinstance(known[indices], Matrix)]
        return [Slot(lambda k=k: known[k], lambda value, k=k: known.__setitem__(k, value)) for k in places]  # type: ignore[misc]
    if not isinstance(held, Matrix):
        return [Slot(lambda: point[key], lambda value: point.__setitem__(key, value))]

    def entry(i: int, j: int) -> Slot:
        def put(value: Value) -> None:
            point[key] = Matrix([list(row) for row in point[key].rows])
            point[key].rows[i][j] = value

        return Slot(lambda: point[key].rows[i][j], put)

    return [entry(i, j) for i in range(held.shape[0]) for j in range(held.shape[1])]


class Constraints:
    """`unknowns` gives the key of each letter that may be moved; integers among them are verified afterwards."""

    def __init__(self, equations: Sequence[Formula], unknowns: dict[str, str], compiler: Compiler) -> None:
        self.equations, self.unknowns, self.numbers = list(equations), unknowns, compiler.numbers
        self._gaps = {id(equation): compiler.metered(subtract(*equation.args)) for equation in equations}
        self._is_identity: dict[int, bool] = {}
        self._linear = {
            id(equation): {name for name in unknowns if degree(subtract(*equation.args), frozenset({name})) == 1}
            for equation in equations
        }

    def solve(self, point: Scope, random: Random) -> bool:
        """Each equation in turn, by a letter that the earlier ones lack; failing that, all together."""
        order = self._order()
        if order is None:
            names = [name for name in self.unknowns if any(name in linear for linear in self._linear.values())]
            chosen = random.sample(names, random.randint(min(len(names), len(self.equations)), len(names)))
            return self._solve_linear(self.equations, chosen, point)
        return all(self._solve_one(equation, names, point, random) for equation, names in order)

    def _order(self) -> list[tuple[Formula, list[str]]] | None:
        waiting = list(self.equations)
        order: list[tuple[Formula, list[str]]] = []
        while waiting:
            for equation in waiting:
                others = frozenset[str]().union(*(other.symbols for other in waiting if other is not equation))
                if names := sorted((equation.symbols - others) & self.unknowns.keys()):
                    break
            else:
                return None
            order.insert(0, (equation, names))
            waiting = [other for other in waiting if other is not equation]
        return order

    def _residuals(self, equations: Sequence[Formula], point: Scope) -> list[Value]:
        gaps = (self._gaps[id(equation)](point) for equation in equations)
        return [entry for gap in gaps for entry in as_matrix(gap.scale if isinstance(gap, Identity) else gap).entries]

    def _holds_already(self, equation: Formula, point: Scope) -> bool:
        """An assumed identity needs no solving. Only the first point where it has a value may show that it is one."""
        if not self._is_identity.get(id(equation), True):
            return False
        try:
            holds = all(may_be_zero(gap) and abs(ball(gap)) < _NEGLIGIBLE for gap in self._residuals([equation], point))
        except LOCAL_FAILURES:
            return False
        return self._is_identity.setdefault(id(equation), holds) and holds

    def _solve_one(self, equation: Formula, names: list[str], point: Scope, random: Random) -> bool:
        if self._holds_already(equation, point):
            return True
        linear = [name for name in names if name in self._linear[id(equation)]]
        random.shuffle(linear)
        if any(self._solve_linear([equation], [name], point) for name in linear):
            return True
        name = random.choice(names)
        if linear or any(is_rough(node) and name in node.symbols and node.name != "abs" for node in equation.walk()):
            return False
        try:
            count = len(self._residuals([equation], point))
        except LOCAL_FAILURES:
            count = 1
        if count != 1 or not (slots := _slots(point, self.unknowns[name])):
            return False

        def curve(value: Value) -> Value:
            slots[0].put(value)
            residual, *others = self._residuals([equation], point)
            if others:
                raise Unsettled("one number cannot solve an equation between matrices")
            return residual

        if (root := next(roots(curve, random), None)) is not None:
            slots[0].put(root)
        return root is not None

    def _solve_linear(self, equations: Sequence[Formula], names: list[str], point: Scope) -> bool:
        """One step of Newton's method with unit differences, which is exact for what is linear."""
        start = self._residuals(equations, point)
        slots = [slot for name in names for slot in _slots(point, self.unknowns[name])]
        columns = []
        for slot in slots:
            slot.put((before := slot.get()) + 1)
            columns.append([moved - was for moved, was in zip(self._residuals(equations, point), start, strict=True)])
            slot.put(before)
        rows = [[*(column[k] for column in columns), -residual] for k, residual in enumerate(start)]
        pivots, _ = eliminate(rows, len(slots), self.numbers)
        for row, pivot in zip(rows, pivots, strict=False):
            slots[pivot].put(slots[pivot].get() + row[-1])
        if all(residual == 0 for residual in self._residuals(equations, point)):
            return True
        # Balls cannot show an exact zero, but then the solution is enclosed if the form of the equations is linear.
        is_linear = all(degree(subtract(*equation.args), frozenset(names)) in (0, 1) for equation in equations)
        return is_linear and len(pivots) == len(rows)
