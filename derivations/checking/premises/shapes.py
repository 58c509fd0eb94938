"""Which letters are vectors and matrices, and of what sizes: from the assumptions, and then from use."""

from collections.abc import Sequence
from itertools import count

from derivations.checking.premises.arrays import SQUARE_PROPERTIES, scalar_letters
from derivations.checking.premises.conventions import SIZE_LETTERS, scalar_names
from derivations.checking.premises.notation import is_bold, is_capital
from derivations.checking.structure import (
    DIMENSION,
    ITERATED,
    ONE,
    is_call,
    key_of,
    letter_of,
    nodes,
    whole_number,
)
from derivations.formula.tree import Formula, Head, constant, number

type Size = Formula | int  # an int is a size that is not known yet
type Shape = tuple[Size, Size]


class Shapes:
    """Infers by unification. Sizes that nothing fixes are all equal, which is the reading least likely to accuse."""

    def __init__(self, formulas: Sequence[Formula], random: frozenset[str] = frozenset()) -> None:
        self.letters: dict[str, str] = {}  # of each key
        self.doubts: list[str] = []
        self._shapes: dict[str, Shape] = {}
        self._links: dict[int, Size] = {}
        self._fresh = count()
        self._sums: dict[int, Size] = {}
        self._ranges: dict[str, Size] = {}
        self._scalars = scalar_letters(formulas)
        self._bare = scalar_names(formulas)
        every = list(nodes(formulas))
        self._has_matrices = any(is_call(n, "transpose", "adjoint", "trace", "det") for n in every)
        for node in every:
            self._declare(node)
        for node in every:
            self._recognise(node)
        for _ in range(3):
            for formula in formulas:
                self.shape(formula)
        sizes = sorted((self._bare - self._shapes.keys() - random) & SIZE_LETTERS - {"p"})
        self.free_size = Formula(Head.SYMBOL, name=sizes[0]) if sizes else DIMENSION
        if len(sizes) > 1 and any(
            isinstance(self._find(size), int) for shape in self._shapes.values() for size in shape
        ):
            self.doubts.append("the sizes of its vectors and matrices are not stated")

    def resolved(self) -> dict[str, tuple[Formula, Formula]]:
        return {key: (self._size(rows), self._size(columns)) for key, (rows, columns) in self._shapes.items()}

    def sum_sizes(self) -> dict[int, Formula]:
        return {node: self._size(size) for node, size in self._sums.items()}

    def _size(self, size: Size) -> Formula:
        found = self._find(size)
        return self.free_size if isinstance(found, int) else found

    def _find(self, size: Size) -> Size:
        while isinstance(size, int) and size in self._links:
            size = self._links[size]
        return size

    def _join(self, first: Size, second: Size) -> None:
        first, second = self._find(first), self._find(second)
        if first != second and ONE not in (first, second):
            if isinstance(first, int):
                self._links[first] = second
            elif isinstance(second, int):
                self._links[second] = first

    def _new(self, is_matrix: bool) -> Shape:
        return next(self._fresh), next(self._fresh) if is_matrix else ONE

    def _key(self, node: Formula) -> str:
        """The key of a letter that may still be made an array, or nothing."""
        letter = letter_of(node)
        if letter is None or letter in self._scalars or key_of(node) in self._shapes:
            return ""
        return "" if node.head is Head.INDEXED and letter in self._shapes else key_of(node)

    def _assign(self, node: Formula, shape: Shape) -> None:
        self._shapes[key_of(node)] = shape
        self.letters[key_of(node)] = letter_of(node) or ""

    def _declare(self, node: Formula) -> None:
        if node.head is Head.MEMBER and node.args[1].head is Head.NUMBER_SET and letter_of(node.args[0]):
            if sizes := node.args[1].args:
                self._assign(node.args[0], (sizes[0], sizes[1] if len(sizes) > 1 else ONE))
            elif node.args[0].head is Head.SYMBOL:
                self._scalars.add(node.args[0].name)

    def _recognise(self, node: Formula) -> None:
        if node.head is Head.PROPERTY and node.name in ("matrix", "vector", *SQUARE_PROPERTIES):
            for subject in filter(self._key, node.args):
                self._assign(subject, self._new(node.name != "vector"))
        letter = letter_of(node) or ""
        if is_bold(letter) and node.head in (Head.SYMBOL, Head.INDEXED, Head.APPLY):
            is_entry = node.head is Head.INDEXED and (letter in self._bare or len(node.args) == 3)
            subject = node.args[0] if is_entry else node
            if key_of(subject) not in self._shapes and (node.head is not Head.SYMBOL or letter in self._bare):
                self._assign(subject, self._new(is_capital(letter) and "\\vec" not in letter))

    def shape(self, node: Formula) -> Shape | None:
        """None for a number, and for whatever is not known to be more."""
        head = node.head
        if head in (Head.SYMBOL, Head.APPLY):
            for argument in node.args[1:]:
                self.shape(argument)
            return self._shapes.get(key_of(node))
        if head is Head.INDEXED:
            return self._of_indexed(node)
        if head in (Head.ADD, Head.RELATION):
            return self._alike(node.args)
        if head is Head.MULTIPLY:
            return self._of_product(node)
        if head is Head.CALL:
            return self._of_call(node)
        if head in ITERATED:
            return self._of_sum(node)
        if head is Head.CONSTANT:
            return (size := next(self._fresh), size) if node.name == "identity" else None
        return self._of_other(node, [self.shape(arg) for arg in node.args])

    def _of_other(self, node: Formula, shapes: list[Shape | None]) -> Shape | None:
        first = shapes[0] if shapes else None
        match node.head:
            case Head.MATRIX if not any(self.shape(entry) for row in node.args for entry in row.args):
                return number(len(node.args)), number(len(node.args[0].args))
            case Head.TUPLE if not any(shapes):
                return number(len(node.args)), ONE
            case Head.POWER if first:
                return self._square(first) if self._find(first[1]) != ONE else None
            case Head.DERIVATIVE if shapes[1]:
                return (shapes[1][0], (first or shapes[1])[0]) if first or node.args[2] != ONE else shapes[1]
            case Head.VARIANCE | Head.COVARIANCE if first:
                return first[0], first[0]
            case Head.DISTRIBUTED if node.args[1].name == "normal":
                self._of_normal(node.args[0], *node.args[1].args)
            case Head.POWER if node.args[0] == constant("e"):
                return shapes[1]
            case Head.MEMBER if first and node.args[1].head is Head.NUMBER_SET:
                for size, stated in zip(first, node.args[1].args, strict=False):
                    self._join(size, stated)
            case Head.PROPERTY if first and node.name in SQUARE_PROPERTIES:
                self._square(first)
        return None if node.head in (Head.MATRIX, Head.TUPLE, Head.PROBABILITY, Head.OPAQUE) else first

    def _of_normal(self, subject: Formula, mean: Formula, variance: Formula) -> None:
        """The subject and its mean are vectors if either is, or if the variance is a matrix."""
        if self.shape(variance):
            self._promote(subject, is_vector=True)
        if vector := self._alike((subject, mean)):
            self._promote(variance, is_vector=False)
            for size in self.shape(variance) or ():
                self._join(size, vector[0])

    def _square(self, shape: Shape) -> Shape:
        self._join(*shape)
        return shape

    def _of_indexed(self, node: Formula) -> Shape | None:
        base = node.args[0]
        if base.head is not Head.SYMBOL:
            self._promote(base, len(node.args) == 2)
        if (whole := self.shape(base)) is None:
            return self._shapes.get(key_of(node))
        for index, size in zip(node.args[1:], whole, strict=False):
            if index.name in self._ranges:
                self._join(self._ranges[index.name], size)
        return None

    def _of_sum(self, node: Formula) -> Shape | None:
        body, index, _, upper = node.args
        size = self._ranges[index.name] = next(self._fresh)
        shape = self.shape(body)
        if self._find(size) != size:
            self._sums[id(node)] = size
            if upper.head is Head.SYMBOL or whole_number(upper):
                self._join(size, upper)
        self._ranges.pop(index.name, None)
        return shape

    def _alike(self, terms: Sequence[Formula]) -> Shape | None:
        shapes = [self.shape(term) for term in terms]
        known = next(filter(None, shapes), None)
        for term, shape in zip(terms, shapes, strict=True) if known else ():
            assert known is not None
            if shape is None:
                self._promote(term, self._find(known[1]) == ONE)
            else:
                self._join(shape[0], known[0])
                self._join(shape[1], known[1])
        return known

    def _promote(self, node: Formula, is_vector: bool | None = None, *, capitals_only: bool = False) -> None:
        """Make arrays of the letters without which this formula, known to be an array, would be a number."""
        if self._key(node):
            capital = is_capital(letter_of(node) or "")
            if capital or not (capitals_only or is_vector is False):
                self._assign(node, self._new(capital and not is_vector))
        elif node.head is Head.MULTIPLY:
            was_scalar = self.shape(node) is None
            for factor in node.args[:-1]:
                self._promote(factor, capitals_only=True)
            self._promote(node.args[-1], is_vector, capitals_only=capitals_only or not was_scalar)
        elif node.head is Head.ADD:
            for term in node.args:
                self._promote(term, is_vector, capitals_only=capitals_only)
        elif node.head is Head.POWER:
            self._promote(node.args[0], capitals_only=True)
        elif node.head in (Head.NEGATE, Head.DIVIDE, Head.SUM, Head.EXPECTATION, Head.DERIVATIVE):
            self._promote(node.args[0], is_vector, capitals_only=capitals_only)

    def _of_product(self, node: Formula) -> Shape | None:
        if node.name == "dot" and not self._has_matrices:
            self._as_vectors(node.args)
        result: Shape | None = None
        for factor in node.args:
            if result and self._find(result[1]) != ONE and self.shape(factor) is None:
                self._promote(factor, capitals_only=factor is not node.args[-1] and self._find(result[0]) != ONE)
            if (shape := self.shape(factor)) is None or result is None:
                result = result or shape
            elif self._find(result[1]) == ONE == self._find(shape[1]):
                self._join(result[0], shape[0])
                result = None
            else:
                self._join(result[1], shape[0])
                result = None if self._find(result[0]) == ONE == self._find(shape[1]) else (result[0], shape[1])
        return result

    def _as_vectors(self, operands: Sequence[Formula]) -> None:
        """Bold capitals joined by a dot or a cross are vectors, as in physics."""
        if sum(self.shape(operand) is not None for operand in operands) > 1:
            for part in nodes(operands):
                shape = self._shapes.get(key_of(part))
                if shape and isinstance(self._find(shape[1]), int) and not any(n.head is Head.POWER for n in operands):
                    self._shapes[key_of(part)] = shape[0], ONE

    def _of_call(self, node: Formula) -> Shape | None:
        name, first = node.name, node.args[0]
        if name in ("transpose", "adjoint", "trace", "det", "norm", "inner", "hadamard", "kronecker_product"):
            for operand in node.args[: 1 if name == "norm" else 2]:
                is_square = name in ("trace", "det")
                self._promote(operand, True if name == "inner" else None, capitals_only=is_square)
        if name == "cross":
            self._as_vectors(node.args)
        shape = self._alike(node.args) if name in ("inner", "cross", "hadamard") else self.shape(first)
        for other in node.args[1:]:
            self.shape(other)
        if shape is None:
            return None
        if name in ("trace", "det"):
            self._square(shape)
        if name == "cross" and self._find(shape[1]) == ONE:
            self._join(shape[0], number(3))
        results = {"transpose": shape[::-1], "adjoint": shape[::-1], "diag": (shape[0], shape[0])}
        if name == "kronecker_product":
            return self._new(is_matrix=True)
        return shape if name in ("cross", "hadamard", "conjugate", "exp") else results.get(name)
