"""Concrete sequences and matrices."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flint import fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.evaluation.matrices import Identity, LinearAlgebra, Matrix, as_matrix, matrix

type Indices = tuple[int, ...]
MOST_TERMS = 20_000


@dataclass(eq=False)
class Terms:
    """A sequence whose terms are made when they are first asked for, so that a counterexample lists only those used."""

    make: Callable[[Indices], Value]
    known: dict[Indices, Value] = field(default_factory=dict)
    rule: str = ""  # how to describe all its terms at once

    def entry(self, indices: Indices) -> Value:
        if indices not in self.known:
            if len(self.known) > MOST_TERMS:
                raise Unsettled("it needs too many terms of a sequence")
            self.known[indices] = self.make(indices)
        return self.known[indices]


def with_traits(plain: Matrix, traits: set[str], algebra: LinearAlgebra) -> Value:
    """A matrix of the same shape that has all the traits, made from one that has none."""
    rows, columns = plain.shape
    if traits & {"unit", "orthonormal columns", "orthonormal rows"} and (rows != columns or "unit" in traits):
        return _orthonormal(plain, traits, algebra)
    if traits & {"orthonormal columns", "orthonormal rows"}:
        traits = traits | {"orthogonal"}
    if len(traits & {"orthogonal", "idempotent", "positive definite"}) > 1 or {"idempotent", "invertible"} <= traits:
        return Identity(fmpq(1)).sized(plain.size)
    result = _diagonal(plain, traits, algebra) if "diagonal" in traits else _dense(plain, traits, algebra)
    if "invertible" in traits and algebra.det(result) == 0:
        raise Unsettled("the matrix tried is singular")
    return result


def _diagonal(plain: Matrix, traits: set[str], algebra: LinearAlgebra) -> Value:
    entries = [plain.rows[k][k] for k in range(plain.size)]
    if "orthogonal" in traits:
        entries = [fmpq(1 if entry > 0 else -1) for entry in entries]
    if "idempotent" in traits:
        entries = [fmpq(int(entry > 0)) for entry in entries]
    return algebra.diag(*(map(abs, entries) if "positive definite" in traits else entries))


def _dense(plain: Matrix, traits: set[str], algebra: LinearAlgebra) -> Value:
    size, unit = plain.size, Identity(fmpq(1))
    if "positive definite" in traits:
        return plain.transposed() * plain + unit
    if "idempotent" in traits or {"orthogonal", "symmetric"} <= traits:
        basis = Matrix([row[: size - 1] for row in plain.rows])
        dual = basis.transposed() if "symmetric" in traits else Matrix(plain.rows[1:])
        pairing = dual * basis
        inverse = algebra.inverse(pairing) if isinstance(pairing, Matrix) else algebra.numbers.divide(fmpq(1), pairing)
        projection = basis * inverse * dual
        return projection if "idempotent" in traits else unit - projection * fmpq(2)
    if "orthogonal" in traits:
        return _rotation(plain, algebra) * algebra.diag(
            fmpq(1 if plain.rows[0][0] > 0 else -1), *[fmpq(1)] * (size - 1)
        )
    if "symmetric" in traits:
        return Matrix([[plain.rows[min(i, j)][max(i, j)] for j in range(size)] for i in range(size)])
    return plain


def _rotation(plain: Matrix, algebra: LinearAlgebra) -> Matrix:
    """Cayley's transform, which keeps the entries rational."""
    skew, unit = plain - plain.transposed(), Identity(fmpq(1))
    return (unit - skew) * algebra.inverse(unit + skew)


def _orthonormal(plain: Matrix, traits: set[str], algebra: LinearAlgebra) -> Value:
    rows, columns = plain.shape
    wanted = {"unit"} if plain.is_vector else set()
    if not traits <= wanted | {"orthonormal columns" if rows > columns else "orthonormal rows"}:
        raise Unsettled("no matrix of that shape has those properties")
    size, entries = max(rows, columns), plain.entries
    square = Matrix([[entries[(i * i + j) % len(entries)] * int(i < j) for j in range(size)] for i in range(size)])
    return matrix([row[:columns] for row in as_matrix(_rotation(square, algebra)).rows[:rows]])
