"""Matrices of symbolic size as polynomials in letters that do not commute."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from derivations.checking.proving import powers
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import require
from derivations.checking.proving.ring import Bound, Value
from derivations.checking.proving.shapes import FITTING, Shape, is_dot_product, product_shape, shape_of
from derivations.checking.structure import ONE, TWO, is_call, key_of
from derivations.formula import tree
from derivations.formula.tree import Formula, Head


class Letter(NamedTuple):
    base: int
    inverted: bool = False
    transposed: bool = False


type Word = tuple[Letter, ...]
type Terms = dict[Word, Value]  # the empty word is the identity, or the number 1


@dataclass(frozen=True)
class _Base:
    formula: Formula
    shape: Shape
    traits: frozenset[str]
    terms: Terms | None = None  # of a sum or product that has been inverted


def matrices_of(algebra: Algebra) -> Matrices:
    algebra.matrices = algebra.matrices or Matrices(algebra)
    return algebra.matrices


class Matrices:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.one = algebra, algebra.number(1)
        self.inverted: list[Terms] = []  # what the claim inverts, and so takes to be invertible
        self._bases: list[_Base] = []
        self._rules: list[tuple[Word, Terms]] = []
        self._determinants: list[tuple[Terms, Value]] = []

    def terms(self, node: Formula) -> Terms:
        algebra, args = self.algebra, node.args
        if shape_of(algebra.letters, node) is None:
            return self.add({(): algebra.value(node)})
        if algebra.letters.is_array(node):
            return self._normal((Letter(self._base(node)),))
        match node.head:
            case Head.CONSTANT:
                return {(): self.one}
            case Head.ADD:
                return self.add(*map(self.terms, args))
            case Head.NEGATE:
                return self.scaled(self.terms(args[0]), -self.one)
            case Head.DIVIDE:
                return self.scaled(self.terms(args[0]), 1 / algebra.value(args[1]))
            case Head.MULTIPLY:
                return self._product(args)
            case Head.POWER if (count := algebra.value(args[1]).whole) is not None and abs(count) <= 8:
                base = self.terms(args[0]) if count >= 0 else self._inverse(self.terms(args[0]))
                return reduce(self.multiply, [base] * abs(count), {(): self.one})
        require(is_call(node, "transpose", "adjoint"))
        return self._transpose(self.terms(args[0]))

    def scalar(self, node: Formula) -> Value:
        """The value of a node that makes a number of arrays."""
        algebra, first = self.algebra, node.args[0]
        algebra.methods.append("matrix algebra")
        if node.head is Head.MULTIPLY:
            return self._product(node.args).get((), algebra.number(0))
        rows, columns = shape_of(algebra.letters, first) or (ONE, ONE)
        if is_call(node, "trace", "det") or (is_call(node, "abs") and rows == columns):
            require(rows == columns)
            return (self._trace if node.name == "trace" else self._determinant)(self.terms(first), rows)
        require(not algebra.letters.complex and (node.head is Head.POWER or is_call(node, "inner", "norm", "abs")))
        second = node.args[1] if node.name == "inner" else first
        require(node.name != "norm" or len(node.args) == 1 or (node.args[1], columns) == (TWO, ONE))
        require(shape_of(algebra.letters, second) == (rows, columns))
        inner = self._trace(self.multiply(self._transpose(self.terms(first)), self.terms(second)), columns)
        return powers.square_root(algebra, inner) if is_call(node, "norm", "abs") else inner

    def _base(self, node: Formula) -> int:
        letters = self.algebra.letters
        for place, base in enumerate(self._bases):
            if base.formula == node:
                return place
        names = ("orthogonal", "idempotent", "invertible", "positive definite")
        traits = {name for name in names if letters.has(node, name)} | (
            {"symmetric"} if letters.is_symmetric(node) else set()
        )
        self._bases.append(_Base(node, letters.arrays[key_of(node)], frozenset(traits)))
        return len(self._bases) - 1

    def _has(self, letter: Letter, *traits: str) -> bool:
        return not self._bases[letter.base].traits.isdisjoint(traits)

    def _shape(self, letter: Letter) -> Shape:
        rows, columns = self._bases[letter.base].shape
        return (columns, rows) if letter.transposed else (rows, columns)

    def size(self, terms: Terms) -> Formula:
        word = max(terms)
        return self._shape(word[0])[0] if word else FITTING

    def _is_square(self, letter: Letter) -> bool:
        return len(set(self._shape(letter))) == 1

    def add(self, *summands: Terms) -> Terms:
        total: Terms = {}
        for word, coefficient in (item for terms in summands for item in terms.items()):
            total[word] = total[word] + coefficient if word in total else coefficient
        require(len(total) <= 500)
        return {word: coefficient for word, coefficient in total.items() if coefficient != 0}

    def scaled(self, terms: Terms, factor: Value) -> Terms:
        return {word: coefficient * factor for word, coefficient in terms.items()}

    def multiply(self, left: Terms, right: Terms) -> Terms:
        return self.add(*(self.scaled(self._normal(u + v), a * b) for u, a in left.items() for v, b in right.items()))

    def _product(self, factors: tuple[Formula, ...]) -> Terms:
        terms: Terms = {(): self.one}
        shape = None
        for factor in factors:
            own = shape_of(self.algebra.letters, factor)
            require(not (is_dot_product(shape, own) and self.algebra.letters.complex))
            terms = self.multiply(self._transpose(terms) if is_dot_product(shape, own) else terms, self.terms(factor))
            shape = product_shape(shape, own)
        return terms

    def _mirrored(self, word: Word) -> Word:
        return tuple(x if self._has(x, "symmetric") else x._replace(transposed=not x.transposed) for x in word[::-1])

    def _transpose(self, terms: Terms) -> Terms:
        return self.add(*(self.scaled(self._normal(self._mirrored(word)), c) for word, c in terms.items()))

    def _opposite(self, letter: Letter) -> Letter:
        if self._has(letter, "orthogonal") and self._is_square(letter):
            return self._mirrored((letter,))[0]
        return letter._replace(inverted=not letter.inverted)

    def _normal(self, word: Word) -> Terms:
        self.algebra.spend(1)
        for k, (first, second) in enumerate(pairwise(word)):
            if second == self._opposite(first):
                return self._normal(word[:k] + word[k + 2 :])
            if first == second and self._has(first, "idempotent"):
                return self._normal(word[:k] + word[k + 1 :])
        for pattern, replacement in self._rules:
            for k in range(len(word) - len(pattern) + 1):
                if word[k : k + len(pattern)] == pattern:
                    before, after = word[:k], word[k + len(pattern) :]
                    return self.add(*(self.scaled(self._normal(before + w + after), c) for w, c in replacement.items()))
        start = next((k for k, letter in enumerate(word) if self._shape(letter)[0] == ONE), len(word))
        for end in range(start, len(word)):
            if self._shape(word[end])[1] == ONE:
                return self.scaled(self._normal(word[:start] + word[end + 1 :]), self._atom(word[start : end + 1]))
        return {word: self.one}

    def require_zero(self, terms: Terms) -> None:
        """From now on the longest word is rewritten in terms of the others, and likewise in the transpose."""
        for version in (terms, {self._mirrored(word): c for word, c in terms.items()}):
            lead = max(version, key=lambda word: (len(word), word), default=())
            if lead and self.algebra.nonzero(version[lead]):
                self._rules.append((lead, {word: -c / version[lead] for word, c in version.items() if word != lead}))

    def _inverse(self, terms: Terms) -> Terms:
        require(terms)
        if terms not in self.inverted:
            self.inverted.append(terms)
            self.algebra.revisions += 1
        lead = max(terms, key=lambda word: (len(word), word))
        scale = terms[lead] if len(terms) == 1 or self.algebra.nonzero(terms[lead]) else self.one
        if len(terms) == 1 and all(map(self._is_square, lead)):
            return self.scaled(reduce(self.multiply, map(self._inverse_of, lead[::-1]), {(): self.one}), 1 / scale)
        monic = self.scaled(terms, 1 / scale)
        for place, base in enumerate(self._bases):
            if base.terms is not None and (transposed := base.terms != monic) <= (base.terms == self._transpose(monic)):
                return {(Letter(place, True, transposed),): 1 / scale}
        traits = frozenset({"symmetric"} if self._transpose(monic) == monic else ())
        self._bases.append(_Base(self.formula(monic), (self._shape(lead[0])[0],) * 2, traits, monic))
        inverse = (Letter(len(self._bases) - 1, True),)
        self.require_zero({**{inverse + word: c for word, c in monic.items()}, (): -self.one})
        self.require_zero({**{word + inverse: c for word, c in monic.items()}, (): -self.one})
        return {inverse: 1 / scale}

    def _inverse_of(self, letter: Letter) -> Terms:
        if (terms := self._bases[letter.base].terms) is None:
            return {(self._opposite(letter),): self.one}
        return self._transpose(terms) if letter.transposed else terms

    def formula(self, terms: Terms) -> Formula:
        def written(letter: Letter) -> Formula:
            base = self._bases[letter.base].formula
            base = tree.call("transpose", base) if letter.transposed else base
            return tree.power(base, tree.number(-1)) if letter.inverted else base

        identity = tree.constant("identity")
        products = ([c.formula] * (c != 1) + ([*map(written, word)] or [identity]) for word, c in terms.items())
        return tree.add(*(tree.multiply(*factors) for factors in products))

    def _rotations(self, word: Word) -> list[Word]:
        return [version[k:] + version[:k] for version in (word, self._mirrored(word)) for k in range(len(word))]

    def _trace(self, terms: Terms, size: Formula) -> Value:
        return self.algebra.total(c * self._trace_of(word, size) for word, c in terms.items())

    def _trace_of(self, word: Word, size: Formula) -> Value:
        if not word:
            require(size != FITTING)
            return self.algebra.value(size)
        for rotation in self._rotations(word):
            if list(simpler := self._normal(rotation)) != [rotation]:
                return self._trace(simpler, self._shape(rotation[0])[0])
        return self._atom(word)

    def _atom(self, word: Word) -> Value:
        is_number = self._shape(word[0])[0] == ONE
        versions = [word, self._mirrored(word)] if is_number else self._rotations(word)
        formula = self.formula({min(versions): self.one})
        is_square = any(
            self._mirrored(w) == w and (len(w) % 2 == 0 or self._has(w[len(w) // 2], "positive definite"))
            for w in versions
        )
        bounds = [Bound(self.algebra.number(0), 1, False)] * is_square
        formula = formula if is_number else tree.call("trace", formula)
        return self.algebra.unknown(
            f"trace {min(versions)}", (), formula, real=not self.algebra.letters.complex, bounds=lambda: bounds
        )

    def _determinant(self, terms: Terms, size: Formula) -> Value:
        algebra = self.algebra
        require(size != FITTING)
        if len(terms) == 1 and all(map(self._is_square, word := next(iter(terms)))):
            scale = powers.power(algebra, terms[word], algebra.value(size))
            return scale * algebra.product(map(self._determinant_of, word))
        for word, coefficient in terms.items():
            cut = next((k + 1 for k, letter in enumerate(word) if self._shape(letter)[1] == ONE), 0)
            rest = {other: c for other, c in terms.items() if other != word}
            if cut and self._is_invertible(rest):  # the matrix determinant lemma
                inner = self.multiply(
                    self.multiply({word[cut:]: coefficient}, self._inverse(rest)), {word[:cut]: self.one}
                )
                return self._determinant(rest, size) * (1 + inner.get((), 0))
        versions = [terms, self._transpose(terms)]
        if len(terms) == 2 and terms.get(()) == 1:  # Sylvester's identity
            versions += [{(): self.one, rotation: terms[max(terms)]} for rotation in self._rotations(max(terms))]
        for known, value in self._determinants:
            if known in versions:
                return value
        formula = tree.call("det", self.formula(terms))
        value = algebra.unknown(f"det {len(self._determinants)}", (), formula, real=not algebra.letters.complex)
        self._determinants.append((terms, value))
        return value

    def _is_invertible(self, terms: Terms) -> bool:
        if len(terms) != 1 or terms in self.inverted:
            return terms in self.inverted
        ((word, coefficient),) = terms.items()
        known = ("invertible", "positive definite", "orthogonal")
        return self.algebra.nonzero(coefficient) and all(
            self._is_square(x) and (x.inverted or self._has(x, *known)) for x in word
        )

    def _determinant_of(self, letter: Letter) -> Value:
        algebra, base = self.algebra, self._bases[letter.base]
        if base.terms is not None:
            return 1 / self._determinant(base.terms, base.shape[0])
        bounds = [Bound(algebra.number(0), 1)] * self._has(letter, "positive definite")
        formula = tree.call("det", base.formula)
        value = algebra.unknown(
            f"det of {letter.base}", (), formula, real=not algebra.letters.complex, bounds=lambda: bounds
        )
        if value.atom and self._has(letter, "orthogonal"):
            algebra.relate(value.atom, 2, self.one)
        return 1 / value if letter.inverted else value
