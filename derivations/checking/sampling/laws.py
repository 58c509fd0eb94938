"""Concrete random variables: a finite table for a generic one, and its own law for one that has been given a law."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from random import Random

from flint import fmpq, fmpq_mat

from derivations.checking.evaluation.arithmetic import Arithmetic, Integrand, Value
from derivations.checking.evaluation.balls import may_be_zero
from derivations.checking.evaluation.compiler import Compiler, Scope
from derivations.checking.evaluation.conditions import condition
from derivations.checking.evaluation.failures import Undefined, Unsettled
from derivations.checking.evaluation.matrices import ARRAYS, Identity, Matrix
from derivations.checking.evaluation.probability import Quantity, drawn
from derivations.checking.sampling.arrays import Indices
from derivations.checking.structure import is_infinite, whole_number
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.tree import Formula, Head, symbol

HIGHEST_MOMENT = 16
_DRAW = symbol(r"\text{draw}")


@dataclass(eq=False)
class Table:
    """Finitely many outcomes with their probabilities. A draw is the number of an outcome."""

    weights: list[Value]

    @classmethod
    def of(cls, random: Random, outcomes: int) -> Table:
        counts = [random.randrange(1, 5) for _ in range(outcomes)]
        return cls([fmpq(count, sum(counts)) for count in counts])

    def average(self, compiler: Compiler, _: Scope, quantity: Quantity) -> Value:
        lift = compiler.numbers.lift
        return sum((quantity.at(k) * lift(weight) for k, weight in enumerate(self.weights)), lift(0))


@dataclass(eq=False)
class Tabulated:
    """A letter's values at the outcomes of its table: a shared table makes letters dependent."""

    table_of: Callable[[Indices], Table]
    make: Callable[[Indices, Table], list[Value]]
    known: dict[Indices, tuple[Table, list[Value]]] = field(default_factory=dict)
    is_discrete = True
    distribution = None

    def read(self, scope: Scope, indices: Indices) -> Value:
        if indices not in self.known:
            table = self.table_of(indices)
            self.known[indices] = table, self.make(indices, table)
        table, values = self.known[indices]
        return values[drawn(scope, table)]


def standardised(values: list[Value], table: Table, mean: Value, variance: Value, numbers: Arithmetic) -> list[Value]:
    """The values, moved and stretched to have the mean and the variance, of which either may be None."""
    centre = sum(value * weight for value, weight in zip(values, table.weights, strict=True))
    gaps = [value - centre for value in values]
    if variance is not None:
        if isinstance(centre, ARRAYS):
            raise Unsettled("no random vector with a given covariance is at hand")
        spread = sum(gap * gap * weight for gap, weight in zip(gaps, table.weights, strict=True))
        gaps = [gap * numbers.function("sqrt")(numbers.divide(variance, spread)) for gap in gaps]
    return [gap + (centre if mean is None else mean) for gap in gaps]


@dataclass(frozen=True)
class _Columns:
    """A distribution's row, for particular parameters."""

    requires: Formula
    lower: Formula
    upper: Formula
    density: Formula
    moment: Callable[[int], Formula] | None


@lru_cache(maxsize=256)
def _columns(law: Formula) -> _Columns:
    row = DISTRIBUTIONS[law.name]
    general = row.moment
    moment = cache(lambda k: general(k, *law.args)) if general else None
    requires = Formula(Head.AND, row.requires(*law.args))
    return _Columns(requires, *row.support(*law.args), row.density(_DRAW, *law.args), moment)


@cache
def _interpolation(degree: int) -> list[list[Value]]:
    """Row j turns the moments into the weight of the node j, in the rule that is exact to this degree."""
    return fmpq_mat([[fmpq(j) ** k for j in range(degree + 1)] for k in range(degree + 1)]).inv().tolist()


def _normal_average(quantity: Quantity, mean: Value, covariance: Value, numbers: Arithmetic) -> Value:
    """Exact up to cubics. The covariance is a sum of terms c cᵀ / d, and each adds its second difference along c."""
    if isinstance(covariance, Identity) and isinstance(mean, Matrix):
        covariance = covariance.sized(mean.shape[0])
    if not isinstance(covariance, Matrix) or not all(map(may_be_zero, (covariance - covariance.transposed()).entries)):
        raise Unsettled("the covariance of a random vector is not a symmetric matrix of known size")
    centre = Matrix([[numbers.lift(0)]] * covariance.size) + mean
    total = middle = quantity.at(centre)
    for k in range(covariance.size):
        column, pivot = Matrix([[row[k]] for row in covariance.rows]), covariance.rows[k][k]
        if numbers.sign(pivot) <= 0:
            raise Undefined("a covariance is not positive definite")
        total += (quantity.at(centre + column) + quantity.at(centre - column) - middle * 2) * (1 / (2 * pivot))
        covariance -= column * column.transposed() * (1 / pivot)
    return total


@dataclass(eq=False)
class Draw:
    """One independent draw from a distribution."""

    law: Formula
    bindings: Scope  # the values of the indices that its parameters mention
    has_random_parameters: bool  # then what depends on it is no polynomial in it, whatever it looks like

    def average(self, compiler: Compiler, scope: Scope, quantity: Quantity) -> Value:
        columns, numbers = _columns(self.law), compiler.numbers
        scope = {**scope, **self.bindings}
        order = None if self.has_random_parameters else quantity.degree
        parameters = [compiler(parameter)(scope) for parameter in self.law.args]
        if any(isinstance(parameter, ARRAYS) for parameter in parameters):
            if self.law.name != "normal" or order is None or order > 3:
                raise Unsettled("of a random vector, only the first three moments of a normal law are evaluated")
            return _normal_average(quantity, parameters[0], parameters[1], numbers)
        if not condition(compiler, columns.requires)(scope):
            raise Undefined("the parameters make no distribution")
        if columns.moment and order is not None and order <= HIGHEST_MOMENT:
            moments = [compiler(columns.moment(k))(scope) for k in range(order + 1)]
            weights = [
                sum(numbers.lift(c) * m for c, m in zip(row, moments, strict=True)) for row in _interpolation(order)
            ]
            return sum((quantity.at(numbers.lift(j)) * weight for j, weight in enumerate(weights)), numbers.lift(0))
        density, lower, upper = (
            compiler.variant(in_sum=True).metered(columns.density),
            compiler(columns.lower),
            compiler(columns.upper),
        )

        def weighted(draw: Value) -> Value:
            return quantity.at(draw) * density({**scope, _DRAW.name: draw})

        if not DISTRIBUTIONS[self.law.name].discrete:
            return numbers.integrate(Integrand(weighted, quantity.switches), lambda: lower(scope), lambda: upper(scope))
        if is_infinite(columns.upper):
            return numbers.series(weighted, 0, None, False)
        return sum(weighted(numbers.lift(k)) for k in range(numbers.integer(upper(scope)) + 1))


@dataclass(eq=False)
class Distributed:
    """A letter with stated laws. Its indexed terms are independent draws."""

    laws: list[tuple[Formula, Formula]]
    has_random_parameters: bool
    is_generic: bool = False  # the law is our choice, and so belongs in a counterexample
    known: dict[Indices, Draw] = field(default_factory=dict)

    @property
    def distribution(self) -> Formula | None:
        """Of the letter itself, without an index."""
        return next((law for subject, law in self.laws if subject.head is Head.SYMBOL), None)

    @property
    def is_discrete(self) -> bool:
        return all(DISTRIBUTIONS[law.name].discrete for _, law in self.laws)

    def read(self, scope: Scope, indices: Indices) -> Value:
        if indices not in self.known:
            self.known[indices] = self._draw(indices)
        return drawn(scope, self.known[indices])

    def _draw(self, indices: Indices) -> Draw:
        for subject, law in self.laws:
            if not _misfit(subject, indices):
                return Draw(law, bound_indices(subject, indices), self.has_random_parameters)
        raise Unsettled("a random term has no stated law")


def _misfit(subject: Formula, indices: Indices) -> bool:
    return any(
        whole_number(index) not in (None, value) for index, value in zip(subject.args[1:], indices, strict=False)
    )


def bound_indices(subject: Formula, indices: Indices) -> Scope:
    """The values that the index letters of a general term take at a particular one."""
    pairs = zip(subject.args[1:], indices, strict=False)
    return {index.name: fmpq(value) for index, value in pairs if index.head is Head.SYMBOL}
