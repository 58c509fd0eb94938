"""The shapes of array formulas, and their entries as scalar formulas."""

from collections.abc import Callable, Sequence
from functools import reduce

from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.letters import Letters
from derivations.checking.structure import ONE, TWO, ZERO, is_call, key_of, whole_number
from derivations.formula import tree
from derivations.formula.tree import Formula, Head, add, call, divide, multiply, negate, number, subtract

type Shape = tuple[Formula, Formula]

FITTING = Formula(Head.UNSTATED)  # the size of an identity matrix that has not met another matrix yet
_LIKE_THE_FIRST = (Head.NEGATE, Head.DIVIDE, Head.SUM, Head.EXPECTATION, Head.INTEGRAL, Head.AT, Head.LIMIT)
_TO_NUMBERS = ("trace", "det", "norm", "inner", "abs")
_LARGEST_DETERMINANT = 4


def is_dot_product(left: Shape | None, right: Shape | None) -> bool:
    return left is not None and right is not None and left[1] == right[1] == ONE != right[0]


def product_shape(left: Shape | None, right: Shape | None) -> Shape | None:
    if left is None or right is None or FITTING in (left[0], right[0]):
        return right if left is None or (right is not None and left[0] == FITTING) else left
    require(left[1] == right[0] or (is_dot_product(left, right) and left == right))
    return None if is_dot_product(left, right) or left[0] == right[1] == ONE else (left[0], right[1])


def sum_shape(shapes: Sequence[Shape | None]) -> Shape | None:
    sized = {shape for shape in shapes if shape is None or shape[0] != FITTING}
    require(len(sized) <= 1 and (len(set(shapes)) == 1 or all(shape and shape[0] == shape[1] for shape in sized)))
    return sized.pop() if sized else shapes[0]


def shape_of(letters: Letters, node: Formula) -> Shape | None:
    """None for a number."""
    if letters.is_array(node):
        return letters.arrays[key_of(node)]
    head, args = node.head, node.args
    if head is Head.CONSTANT:
        return (FITTING, FITTING) if node.name == "identity" else None
    if head in (Head.MATRIX, Head.TUPLE):
        rows = [row.args for row in args] if head is Head.MATRIX else [(item,) for item in args]
        require(len(set(map(len, rows))) == 1 and not any(shape_of(letters, entry) for row in rows for entry in row))
        return number(len(rows)), number(len(rows[0]))
    if head is Head.ADD:
        return sum_shape([shape_of(letters, term) for term in args if term not in (ZERO, negate(ZERO))] or [None])
    if head is Head.MULTIPLY:
        return reduce(product_shape, (shape_of(letters, factor) for factor in args))
    if not args or head is Head.INDEXED or is_call(node, *_TO_NUMBERS):
        return None
    first = shape_of(letters, args[0])
    if head is Head.DERIVATIVE and (by := shape_of(letters, args[1])):
        require(first is None and args[2] == ONE)  # a Jacobian has two layouts
        return by
    if first is None or head is Head.DERIVATIVE or head in _LIKE_THE_FIRST or is_call(node, "cross", "hadamard"):
        return first
    if head is Head.POWER:
        require(first[0] == first[1] or (first[1], args[1]) == (ONE, TWO))
        return first if first[0] == first[1] else None
    if head in (Head.VARIANCE, Head.COVARIANCE):
        require(first[1] == ONE and all(shape_of(letters, arg) == first for arg in args))
        return first[0], first[0]
    require(is_call(node, "transpose") or (is_call(node, "adjoint") and not letters.complex))
    return first[1], first[0]


class Components:
    """Writes products of arrays as sums over their entries."""

    def __init__(self, letters: Letters, taken: frozenset[str]) -> None:
        self.letters, self._taken = letters, taken
        self.in_range: list[Formula] = []  # what an entry takes for granted of its indices

    def index(self, like: str = "k") -> Formula:
        index = tree.fresh_symbol(like, self._taken)
        self._taken |= {index.name}
        require(len(self._taken) < 2000)
        return index

    def _sum(self, size: Formula, term: Callable[[Formula], Formula]) -> Formula:
        require(size != FITTING)
        if (count := whole_number(size)) is not None and count <= _LARGEST_DETERMINANT:
            return add(*(term(number(k + 1)) for k in range(count)))
        index = self.index()
        return Formula(Head.SUM, (term(index), index, ONE, size))

    def _shape(self, node: Formula) -> Shape:
        if (shape := shape_of(self.letters, node)) is None:
            raise OutOfReach
        return shape

    def scalar(self, node: Formula) -> Formula:
        args = node.args
        require(shape_of(self.letters, node) is None)
        shapes = [shape_of(self.letters, arg) for arg in args] if node.head is not Head.APPLY else []
        if not any(shapes):
            return node.with_args(*(self.scalar(arg) for arg in args))
        if node.head is Head.MULTIPLY:
            return self._of_product(args, ONE, ONE)
        rows, columns = self._shape(args[0])
        if node.head is Head.INDEXED:
            require(len(args) == 2 + (ONE not in (rows, columns)))
            i, j = (*args[1:], ONE)[:2] if rows != ONE else (ONE, args[1])
            ends = ((ONE, i), (i, rows), (ONE, j), (j, columns))
            self.in_range += [tree.relation(low, "<=", high) for low, high in ends if FITTING not in (low, high)]
            return self.entry(args[0], i, j)
        if is_call(node, "trace"):
            return self._sum(rows, lambda k: self.entry(args[0], k, k))
        if is_call(node, "det") or (is_call(node, "abs") and rows == columns):
            return _determinant(self._table(args[0]))
        require(not self.letters.complex)
        if is_call(node, "inner") or node.head is Head.POWER:
            return self._inner(args[0], args[node.head is Head.CALL])
        require(is_call(node, "norm", "abs") and (len(args) == 1 or (args[1], columns) == (TWO, ONE)))
        return call("sqrt", self._inner(args[0], args[0]))

    def _inner(self, left: Formula, right: Formula) -> Formula:
        rows, columns = self._shape(left)
        require(self._shape(right) == (rows, columns))
        return self._sum(
            rows, lambda i: self._sum(columns, lambda j: multiply(self.entry(left, i, j), self.entry(right, i, j)))
        )

    def entry(self, node: Formula, i: Formula, j: Formula) -> Formula:
        head, args = node.head, node.args
        if (shape := shape_of(self.letters, node)) is None:
            return self.scalar(node)
        if self.letters.is_array(node):
            return Formula(
                Head.INDEXED, (node, i) if shape[1] == ONE else (node, j) if shape[0] == ONE else (node, i, j)
            )
        if head is Head.CONSTANT:
            return call("kronecker", i, j)
        if head in (Head.ADD, Head.NEGATE):
            return node.with_args(*(self.entry(arg, i, j) for arg in args))
        if head is Head.MULTIPLY:
            return self._of_product(args, i, j)
        if head is Head.DERIVATIVE and shape_of(self.letters, args[1]):
            require(not self.letters.is_symmetric(args[1]))  # its entries do not vary one at a time
            return node.with_args(self.scalar(args[0]), self.entry(args[1], i, j), ONE)
        if head is Head.DERIVATIVE or head in _LIKE_THE_FIRST:
            require(not any(variable.name in i.symbols | j.symbols for variable in node.bound))
            return node.with_args(self.entry(args[0], i, j), *map(self.scalar, args[1:]))
        if head in (Head.VARIANCE, Head.COVARIANCE):
            require(len(args) == 1 + (head is Head.COVARIANCE))
            return Formula(Head.COVARIANCE, (self.entry(args[0], i, ONE), self.entry(args[-1], j, ONE)))
        if is_call(node, "transpose", "adjoint"):
            return self.entry(args[0], j, i)
        if is_call(node, "hadamard"):
            return multiply(*(self.entry(arg, i, j) for arg in args))
        if head is Head.POWER and (count := whole_number(args[1])) and 0 < count <= 4:
            return self._of_product([args[0]] * count, i, j)
        return self._at_a_place(node, _literal(i) - 1, _literal(j) - 1)

    def _at_a_place(self, node: Formula, i: int, j: int) -> Formula:
        rows, columns = map(_literal, self._shape(node))
        require(0 <= i < rows and 0 <= j < columns)
        if node.head in (Head.MATRIX, Head.TUPLE):
            return self.scalar(node.args[i].args[j] if node.head is Head.MATRIX else node.args[i])
        if is_call(node, "cross"):
            require(rows == 3)
            (a, b), (c, d) = ([self.entry(v, number((i + k) % 3 + 1), ONE) for k in (1, 2)] for v in node.args)
            return subtract(multiply(a, d), multiply(b, c))
        require(node.head is Head.POWER and whole_number(node.args[1]) == -1)
        table = self._table(node.args[0])
        return divide(_cofactor(table, j, i), _determinant(table))

    def _table(self, node: Formula) -> list[list[Formula]]:
        rows, columns = map(_literal, self._shape(node))
        require(rows == columns <= _LARGEST_DETERMINANT)
        return [[self.entry(node, number(i + 1), number(j + 1)) for j in range(rows)] for i in range(rows)]

    def _of_product(self, factors: Sequence[Formula], i: Formula, j: Formula) -> Formula:
        if len(factors) == 1:
            return self.entry(factors[0], i, j)
        first, last = multiply(*factors[:-1]), factors[-1]
        left, right = shape_of(self.letters, first), shape_of(self.letters, last)
        if left is None or right is None:
            return multiply(self.entry(first, i, j), self.entry(last, i, j))
        if FITTING in (left[0], right[0]):
            return multiply(
                *(
                    self.entry(f, *((ONE, ONE) if fits else (i, j)))
                    for f, fits in ((first, left[0] == FITTING), (last, left[0] != FITTING))
                )
            )
        if is_dot_product(left, right):
            require(not self.letters.complex)
            return self._inner(first, last)
        return self._sum(left[1], lambda k: multiply(self.entry(first, i, k), self.entry(last, k, j)))


def _literal(size: Formula) -> int:
    if (value := whole_number(size)) is None:
        raise OutOfReach
    return value


def _cofactor(table: list[list[Formula]], i: int, j: int) -> Formula:
    minor = _determinant([row[:j] + row[j + 1 :] for row in table[:i] + table[i + 1 :]])
    return negate(minor) if (i + j) % 2 else minor


def _determinant(table: list[list[Formula]]) -> Formula:
    return add(*(multiply(entry, _cofactor(table, 0, j)) for j, entry in enumerate(table[0]))) if table else ONE
