"""Small dense matrices over any number type, and the functions of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import add, mul

from flint import acb_mat, arb, arb_mat, fmpq

from derivations.checking.evaluation.arithmetic import Arithmetic, Value
from derivations.checking.evaluation.balls import Balls, ball
from derivations.checking.evaluation.failures import Undefined, Unsettled

LARGEST_POWER = 64
SQUARINGS = 110


class Mismatch(Unsettled):
    def __init__(self) -> None:
        super().__init__("the shapes of its vectors and matrices do not fit together")


def _total(values: Iterable[Value]) -> Value:
    return reduce(add, values)


class Matrix:
    """A vector is a column. Build one with `matrix`, which makes a number of a 1×1."""

    def __init__(self, rows: list[list[Value]]) -> None:
        self.rows = rows
        self.shape = (len(rows), len(rows[0]))

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self.rows for entry in row]

    @property
    def is_vector(self) -> bool:
        return 1 in self.shape

    @property
    def size(self) -> int:
        """Of a square matrix."""
        if self.shape[0] != self.shape[1]:
            raise Mismatch
        return self.shape[0]

    def map(self, function: Callable[[Value], Value]) -> Matrix:
        return Matrix([[function(entry) for entry in row] for row in self.rows])

    def combine(self, other: Value, function: Callable[[Value, Value], Value]) -> Matrix:
        if not isinstance(other, Matrix) or other.shape != self.shape:
            raise Mismatch
        return Matrix([list(map(function, *rows, strict=True)) for rows in zip(self.rows, other.rows, strict=True)])

    def transposed(self) -> Matrix:
        return Matrix([list(column) for column in zip(*self.rows, strict=True)])

    def entry(self, indices: tuple[int, ...]) -> Value:
        if len(indices) == 1 and self.is_vector and 1 <= indices[0] <= max(self.shape):
            return self.entries[indices[0] - 1]
        if len(indices) == 2 and all(1 <= index <= size for index, size in zip(indices, self.shape, strict=True)):
            return self.rows[indices[0] - 1][indices[1] - 1]
        raise Unsettled("an index picks no entry of its vector or matrix")

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Identity):
            return self.combine(other.sized(self.size), add)
        return self if not isinstance(other, Matrix) and other == 0 else self.combine(other, add)

    def __neg__(self) -> Matrix:
        return self.map(lambda entry: -entry)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, Matrix):
            factor = other.scale if isinstance(other, Identity) else other
            return self.map(lambda entry: entry * factor)
        if self.shape[1] != other.shape[0]:
            raise Mismatch
        columns = other.transposed().rows
        return matrix([[_total(map(mul, row, column, strict=True)) for column in columns] for row in self.rows])

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass(frozen=True)
class Identity:
    """A multiple of the identity, which takes its size from the first matrix that it meets."""

    scale: Value

    def sized(self, size: int) -> Value:
        return matrix([[self.scale * int(i == j) for j in range(size)] for i in range(size)])

    def __add__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return other + self
        return Identity(self.scale + (other.scale if isinstance(other, Identity) else other))

    def __neg__(self) -> Identity:
        return Identity(-self.scale)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, Matrix):
            return other * self
        return Identity(self.scale * (other.scale if isinstance(other, Identity) else other))

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


ARRAYS = (Matrix, Identity)


def matrix(rows: list[list[Value]]) -> Value:
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise Mismatch
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Matrix(rows)


def as_matrix(value: Value) -> Matrix:
    if isinstance(value, Identity):
        raise Unsettled("the size of the identity matrix is not known")
    return value if isinstance(value, Matrix) else Matrix([[value]])


def from_blocks(blocks: list[list[Value]]) -> Value:
    rows: list[list[Value]] = []
    for band in ([as_matrix(block) for block in band] for band in blocks):
        if len({block.shape[0] for block in band}) != 1:
            raise Mismatch
        rows.extend([entry for block in band for entry in block.rows[k]] for k in range(band[0].shape[0]))
    return matrix(rows)


def eliminate(rows: list[list[Value]], columns: int, numbers: Arithmetic) -> tuple[list[int], Value]:
    """Reduce the first `columns` columns in place. Gives the pivots' columns, and their product with its sign."""
    pivots: list[int] = []
    product = numbers.lift(1)
    for column in range(columns):
        top = len(pivots)
        below = range(top, len(rows))
        found = next((k for k in below if rows[k][column] != 0), None)
        if found is None and all(numbers.is_zero(rows[k][column]) for k in below):
            continue
        assert found is not None
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        product *= pivot if found == top else -pivot
        rows[top] = [entry / pivot for entry in rows[top]]
        for k, row in enumerate(rows):
            if k != top:
                rows[k] = [entry - row[column] * lead for entry, lead in zip(row, rows[top], strict=True)]
        pivots.append(column)
    return pivots, product


class LinearAlgebra:
    """The known functions that take vectors and matrices. To each of them a number is a 1×1 matrix."""

    def __init__(self, numbers: Arithmetic) -> None:
        self.numbers = numbers

    def transpose(self, value: Value) -> Value:
        return value.transposed() if isinstance(value, Matrix) else value

    def conjugate(self, value: Value) -> Value:
        if isinstance(value, Identity):
            return Identity(self.numbers.conjugate(value.scale))
        return matrix(as_matrix(value).map(self.numbers.conjugate).rows)

    def adjoint(self, value: Value) -> Value:
        return self.transpose(self.conjugate(value))

    def trace(self, value: Value) -> Value:
        square = as_matrix(value)
        return _total(square.rows[k][k] for k in range(square.size))

    def det(self, value: Value) -> Value:
        square = as_matrix(value)
        if square.size == 2:
            a, b, c, d = square.entries
            return a * d - b * c
        pivots, product = eliminate(list(square.rows), square.size, self.numbers)
        return product if len(pivots) == square.size else self.numbers.lift(0)

    def abs(self, value: Value) -> Value:
        if not isinstance(value, ARRAYS):
            return abs(value)
        return self.norm(value) if as_matrix(value).is_vector else self.det(value)

    def exp(self, value: Value) -> Value:
        if isinstance(value, Identity):
            return Identity(self.exp(value.scale))
        if not isinstance(value, Matrix):
            return self.numbers.function("exp")(value)
        if value.is_vector or not isinstance(self.numbers, Balls):
            raise Unsettled("a vector stands where a number is needed")
        kind = acb_mat if self.numbers.is_complex else arb_mat
        return Matrix(kind(value.size, value.size, value.entries).exp().tolist())

    def diag(self, *values: Value) -> Value:
        if len(values) == 1 and not as_matrix(values[0]).is_vector:
            raise Unsettled("diag of a matrix may be a vector or a matrix")
        entries = as_matrix(from_blocks([[value] for value in values])).entries
        return matrix([[entry * int(i == j) for j in range(len(entries))] for i, entry in enumerate(entries)])

    def norm(self, value: Value, order: Value | None = None) -> Value:
        sizes = [abs(entry) for entry in as_matrix(value).entries]
        if order is None:
            return self.numbers.function("sqrt")(_total(size * size for size in sizes))
        if isinstance(order, ARRAYS):
            raise Unsettled("a norm weighted by a matrix is not evaluated")
        if not as_matrix(value).is_vector:
            if order != 2:
                raise Unsettled("of the operator norms of a matrix only the spectral one is evaluated")
            return self.spectral_norm(value)
        if order == self.numbers.constant("infinity"):
            return self.numbers.max(*sizes)
        if not order >= 1:
            raise Undefined("a norm's order is at least 1")
        return self.numbers.power(_total(self.numbers.power(size, order) for size in sizes), 1 / order)

    def spectral_norm(self, value: Value) -> Value:
        """The largest eigenvalue of G is within a factor n^(1/k) of tr(G^k)^(1/k), and k is made enormous."""
        if not isinstance(value, Matrix) or value.is_vector:
            return self.norm(value)
        if not isinstance(self.numbers, Balls):
            raise Unsettled("the spectral norm is evaluated only with balls")
        gram = (self.adjoint(value) * value).map(ball)
        for _ in range(SQUARINGS):
            gram = gram * gram
        bound = self.numbers.power(self.numbers.re(self.trace(gram)), fmpq(1, 2 ** (SQUARINGS + 1)))
        return bound * arb(1, fmpq(gram.size, 2**SQUARINGS))

    def inner(self, first: Value, second: Value) -> Value:
        if self.numbers.is_complex:
            raise Unsettled("authors differ on which factor of a complex inner product is conjugated")
        return _total(as_matrix(first).combine(as_matrix(second), mul).entries)

    def dot(self, first: Value, second: Value) -> Value:
        """A typed dot: the inner product of two vectors, and otherwise a plain product."""
        if isinstance(first, Matrix) and isinstance(second, Matrix) and first.is_vector and first.shape == second.shape:
            return self.inner(first, second)
        return first * second

    def cross(self, first: Value, second: Value) -> Value:
        a, b = as_matrix(first), as_matrix(second)
        if not (a.is_vector and a.shape == b.shape and len(a.entries) > 1):
            return first * second
        if len(a.entries) != 3:
            raise Mismatch
        u, v = a.entries, b.entries
        product = Matrix([[u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2]] for k in range(3)])
        return product if product.shape == a.shape else product.transposed()

    def hadamard(self, first: Value, second: Value) -> Value:
        return matrix(as_matrix(first).combine(as_matrix(second), mul).rows)

    def kronecker_product(self, first: Value, second: Value) -> Value:
        return from_blocks([[as_matrix(second) * entry for entry in row] for row in as_matrix(first).rows])

    def inverse(self, square: Matrix) -> Matrix:
        size = square.size
        unit = Identity(self.numbers.lift(1)).sized(size)
        rows = [row + extra for row, extra in zip(square.rows, unit.rows, strict=True)]
        if len(eliminate(rows, size, self.numbers)[0]) < size:
            raise Undefined("it inverts a singular matrix")
        return Matrix([row[size:] for row in rows])

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, ARRAYS):
            raise Unsettled("a matrix in an exponent is not evaluated")
        if isinstance(base, Identity):
            return Identity(self.numbers.power(base.scale, exponent))
        count = self.numbers.whole(exponent)
        if count is None or abs(count) > LARGEST_POWER:
            raise Unsettled("only small whole powers of a matrix are evaluated")
        if base.is_vector and count == 2:
            return self.inner(base, base)
        factor = self.inverse(base) if count < 0 else base
        return reduce(mul, [factor] * abs(count)) if count else Identity(self.numbers.lift(1)).sized(base.size)
