"""Gives a point everything that is not a single number: matrices, sequences, functions and random variables."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from flint import acb, fmpq

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import rounded_if_long
from derivations.checking.evaluation.calculus import along
from derivations.checking.evaluation.compiler import Compiler, Scope
from derivations.checking.evaluation.conditions import condition
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Unsettled
from derivations.checking.evaluation.matrices import LinearAlgebra, Matrix, matrix
from derivations.checking.evaluation.probability import DRAWS
from derivations.checking.premises.model import Model
from derivations.checking.premises.properties import Recurrence
from derivations.checking.sampling.arrays import Indices, Terms, with_traits
from derivations.checking.sampling.functions import VARIANTS, instance
from derivations.checking.sampling.laws import Distributed, Table, Tabulated, bound_indices, standardised
from derivations.checking.sampling.rounds import Round, dice
from derivations.checking.structure import (
    DIMENSION,
    ITERATED,
    ONE,
    is_equation,
    is_infinite,
    key_of,
    letter_of,
    nodes,
    symbols_of,
)
from derivations.formula.tree import Formula, Head

LARGEST_DIMENSION = 12
LONGEST_RECURRENCE = 300
_ATTEMPTS = 40
_WORK_OF_A_TERM, _WORK_OF_A_FUNCTION = 30, 400
_CONTINUOUS = Formula(Head.DISTRIBUTION, (ONE,), "exponential")


@lru_cache(maxsize=20_000)
def _free_term(number: int, is_moderate: bool, is_small: bool, key: str, indices: Indices) -> Value:
    """Seeding a generator costs more than most formulas do, and claim after claim asks for the same terms."""
    return Round(number, is_moderate, (), is_small).entry(dice(number, key, indices))


class Instances:
    def __init__(self, model: Model, compiler: Compiler) -> None:
        self.model, self.compiler = model, compiler
        every = list(nodes(model.formulas))
        lettered = [node for node in every if node.head in (Head.INDEXED, Head.APPLY) and letter_of(node)]
        self.functions = {key_of(node): node for node in lettered if node.head is Head.APPLY}
        families = {key_of(node.args[0]) for node in self.functions.values()}
        not_sequences = model.letters.whole_arrays | model.chance.random
        self.sequences = {
            key_of(node): node
            for node in lettered
            if node.head is Head.INDEXED and node.args[0].head is Head.SYMBOL and node.args[0].name not in not_sequences
            if key_of(node) not in families
        }
        self._inverted = {letter_of(node) for node in every if node.head is Head.INVERSE}
        endless = [
            node for node in every if node.head in (*ITERATED, Head.INTEGRAL) and any(map(is_infinite, node.args))
        ]
        regions = [node for node in every if node.head is Head.REGION_INTEGRAL]
        self._decaying = {name for node in endless + regions for name in node.args[0].symbols}
        self._has_inverse = any(node.head is Head.INVERSE for node in every)
        self._algebra = LinearAlgebra(compiler.numbers)
        self.is_empty = not (self.functions or self.sequences or model.letters.has_arrays or model.chance.random)

    def add(self, point: Scope, this: Round) -> None:
        model = self.model
        sizes = {self._size(size, point) for size in model.dimensions} - {1}
        if len(sizes) == 1:
            point[DIMENSION.name, "only"] = sizes.pop()
        for key, node in self.functions.items():
            point[key] = self._function(key, node, point, this)
        for key, node in self.sequences.items():
            point[key] = self._sequence(key, node, point, this)
        for name in sorted(model.letters.whole_arrays - model.chance.random):
            point[name] = self._array(name, point, this)
        if model.chance.random:
            self._add_random(point, this)

    def movable(self, variables: dict[str, str]) -> dict[str, str]:
        """The letters that may be changed to solve an equation, with their keys: not what anything was built on."""
        model, chance = self.model, self.model.chance
        letters = variables | {name: name for name in sorted(model.letters.whole_arrays - chance.random)}
        letters |= {node.args[0].name: key for key, node in self.sequences.items()}
        built = [fact for facts in model.term_conditions.values() for _, fact in facts]
        built += [value for _, value in (*chance.means.values(), *chance.variances.values())]
        built += [part for rule in model.recurrences.values() for part in (rule.equation, *rule.first_terms.values())]
        rechecked = {node.args[0].name for key, node in self.sequences.items() if self._is_simple(key)}
        fixed = (
            (symbols_of(built) - rechecked)
            | model.traits.keys()
            | self._decaying.intersection(letters.keys() - variables.keys())
        )
        return {name: key for name, key in letters.items() if name not in fixed}

    def _is_simple(self, key: str) -> bool:
        """Whether a sequence has conditions on its terms, none an equation, so that they can be checked again."""
        conditions = self.model.term_conditions.get(key)
        return bool(conditions) and not any(is_equation(fact) for _, fact in conditions or ())

    def still_hold(self, point: Scope) -> bool:
        """Whether the conditions on terms hold after some terms have been moved."""
        return all(
            self._meets(self.model.term_conditions[key], point[key], indices, point)
            for key in filter(self._is_simple, self.sequences)
            for indices in list(point[key].known)
        )

    def _size(self, size: Formula, point: Scope) -> int:
        value = self.compiler.integer(size)(point)
        if not 1 <= value <= LARGEST_DIMENSION:
            raise Unsettled("a matrix is empty or too large to try")
        return value

    def _shape(self, key: str, point: Scope) -> tuple[int, int]:
        rows, columns = self.model.shapes.get(key, (ONE, ONE))
        return self._size(rows, point), self._size(columns, point)

    def _function(self, key: str, node: Formula, point: Scope, this: Round) -> Value:
        letter = letter_of(node) or ""
        traits = set(self.model.traits.get(letter, ()))
        traits |= {"invertible"} if letter in self._inverted else {"decaying"} if letter in self._decaying else set()
        shape = self._shape(key, point)

        def make(indices: Indices) -> Value:
            self.compiler.numbers.budget.spend(_WORK_OF_A_FUNCTION)
            return instance(f"{letter}{indices}", this.number % VARIANTS, len(node.args) - 1, frozenset(traits), shape)

        return Terms(make) if "[" in key.removeprefix(letter) else make(())

    def _value(self, key: str, letter: str, point: Scope, entry: Callable[[Indices], Value]) -> Value:
        """A number or, if the key has a shape, a matrix with its traits."""
        if key not in self.model.shapes:
            return entry(())
        rows, columns = self._shape(key, point)
        value = matrix([[entry((i + 1, j + 1)) for j in range(columns)] for i in range(rows)])
        if not (traits := self.model.traits.get(letter)):
            return value
        if not isinstance(value, Matrix):
            raise Unsettled("a 1×1 matrix is not given properties")
        return with_traits(value, traits, self._algebra)

    def _entry(self, letter: str, random: Random, this: Round, attempt: int = 0) -> Value:
        if self.model.is_complex and any(
            letter_of(n) == letter and kind == "C" for n, kind in self.model.numbers.items()
        ):
            return acb(random.randrange(-4, 5), random.choice((-3, -2, -1, 1, 2, 3)))
        return this.entry(random, attempt)

    def _array(self, name: str, point: Scope, this: Round) -> Value:
        random = dice(this.number, name)
        key = next((key for key in (f"{name}[1]", f"{name}[2]") if key in self.model.term_conditions), None)
        if key is None:
            return self._value(name, name, point, lambda _: self._entry(name, random, this))
        if name in self.model.traits:
            raise Unsettled("no matrix with both those properties and such entries is at hand")
        terms = point[name] = self._conditioned(key, name, point, this)
        return self._value(name, name, point, lambda place: terms.entry(place[: int(key[-2])]))

    def _sequence(self, key: str, node: Formula, point: Scope, this: Round) -> Terms:
        letter = node.args[0].name
        if key in self.model.recurrences:
            return self._recurrent(self.model.recurrences[key], letter, point, this)
        if (
            letter in self._decaying
            and key not in self.model.shapes
            and key not in self.model.term_conditions
            and letter not in self.model.traits
        ):
            scale, ratio = dice(this.number, key).sample(range(2, 7), 2)
            rule = f"{scale}/{ratio + 6}^|k|" if len(node.args) == 2 else f"{scale}/{ratio + 6}^(|j|+2|k|+…)"

            def term(indices: Indices) -> Value:
                exponent = -sum((k + 1) * abs(index) for k, index in enumerate(indices))
                return scale * self.compiler.numbers.power(fmpq(ratio + 6), fmpq(exponent))

            return Terms(term, rule=rule)
        return self._conditioned(key, letter, point, this)

    def _conditioned(self, key: str, letter: str, point: Scope, this: Round) -> Terms:
        conditions = self.model.term_conditions.get(key, [])

        is_symmetric = "symmetric" in self.model.traits.get(letter, ()) and key not in self.model.shapes
        is_free = not conditions and key not in self.model.shapes and not self.model.is_complex

        def make(indices: Indices) -> Value:
            if is_symmetric and indices != tuple(sorted(indices)):
                return terms.entry(tuple(sorted(indices)))
            self.compiler.numbers.budget.spend(_WORK_OF_A_TERM)
            if is_free:
                return _free_term(this.number, this.is_moderate, this.is_small, key, indices)
            random = dice(this.number, key, indices)
            for attempt in range(_ATTEMPTS):
                entry = partial(self._entry, letter, random, this, attempt)
                terms.known[indices] = self._value(key, letter, point, lambda _: entry())  # noqa: B023
                try:
                    if self._meets(conditions, terms, indices, point):
                        return terms.known[indices]
                except LOCAL_FAILURES:
                    pass
                finally:
                    del terms.known[indices]
            raise Unsettled(f"no term of ${letter}$ was found that meets the assumptions")

        terms = Terms(make)
        return terms

    def _meets(self, conditions: list[tuple[Formula, Formula]], terms: Terms, indices: Indices, point: Scope) -> bool:
        """Whether the term just drawn meets its conditions, once moved to solve any linear equation among them."""
        scoped = [(fact, {**point, **bound_indices(subject, indices)}) for subject, fact in conditions]
        for fact, scope in scoped:
            if is_equation(fact):
                left, right = map(self.compiler, fact.args)
                start, gap = terms.known[indices], left(scope) - right(scope)
                if isinstance(gap, Matrix):
                    raise Unsettled("an equation between vectors is not solved term by term")
                terms.known[indices] = start + 1
                terms.known[indices] = start + self.compiler.numbers.divide(gap, gap - left(scope) + right(scope))
        return all(condition(self.compiler, fact)(scope) for fact, scope in scoped)

    def _recurrent(self, rule: Recurrence, letter: str, point: Scope, this: Round) -> Terms:
        first, body = min(rule.first_terms, default=0), self.compiler.metered(rule.equation.args[1])

        def make(indices: Indices) -> Value:
            (index,) = indices
            if not first <= index <= LONGEST_RECURRENCE:
                raise Unsettled("a term of the recurrence is out of reach")
            if index in rule.first_terms:
                return self.compiler(rule.first_terms[index])(point)
            if index < first + rule.depth:
                random = dice(this.number, rule.key, index)
                return self._value(rule.key, letter, point, lambda _: this.entry(random))
            for earlier in range(first, index if rule.depth else first):
                terms.entry((earlier,))
            return rounded_if_long(along(body, point, rule.index)(fmpq(index - rule.offset)))

        terms = Terms(make)
        return terms

    def _add_random(self, point: Scope, this: Round) -> None:
        chance = self.model.chance
        shared = Table.of(dice(this.number), 3 if len(chance.random) == 1 else 6)
        is_layered = any(law.symbols & chance.random for laws in chance.laws.values() for _, law in laws)
        for name in sorted(chance.random):
            is_free = (
                name not in chance.means and name not in chance.variances and name not in self.model.letters.arrays
            )
            if name in chance.laws:
                point[name, "law"] = Distributed(chance.laws[name], is_layered)
            elif self._has_inverse and is_free:
                # A distribution function has an inverse only if the variable is continuous.
                point[name, "law"] = Distributed([(Formula(Head.SYMBOL, name=name), _CONTINUOUS)], is_layered, True)
            else:
                point[name, "law"] = self._tabulated(name, shared, point, this)
        # Outside every expectation, a random variable has the value of the first outcome.
        point[DRAWS] = {shared: 0}

    def _tabulated(self, name: str, shared: Table, point: Scope, this: Round) -> Tabulated:
        chance = self.model.chance
        is_independent = name in chance.independent

        def stated(moments: dict[str, tuple[Formula, Formula]], indices: Indices) -> Value:
            if name not in moments:
                return None
            return self.compiler(moments[name][1])({**point, **bound_indices(moments[name][0], indices)})

        def values(indices: Indices, table: Table) -> list[Value]:
            # Independent terms are also identically distributed, which authors seldom say apart.
            random = dice(this.number, name, () if is_independent else indices)
            pool = (
                [0, 1]
                if name in chance.events
                else random.sample(range(1, 6) if this.number % 3 == 0 or name in chance.positive else range(-3, 5), 3)
            )
            column = random.sample((pool * 3)[: len(table.weights)], len(table.weights))
            key = f"{name}[{len(indices)}]" if indices else name
            drawn = [
                self._value(key, name, point, lambda place, value=value: this.entry(random) if place else fmpq(value))  # type: ignore[misc]
                for value in column
            ]
            mean, variance = stated(chance.means, indices), stated(chance.variances, indices)
            if mean is None and variance is None:
                return drawn
            if name in chance.positive:
                raise Unsettled("no positive random variable with those moments is at hand")
            return standardised(drawn, table, mean, variance, self.compiler.numbers)

        return Tabulated(lambda _: Table.of(dice(this.number, name), 3) if is_independent else shared, values)
