"""A relation to prove, and the algebra in which its assumptions hold and both its sides are defined."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

from derivations.checking.premises.conventions import scalar_names
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import DIVISORS
from derivations.checking.proving.failures import Budget, OutOfReach
from derivations.checking.proving.letters import Letters
from derivations.checking.proving.matrices import matrices_of
from derivations.checking.proving.normal_form import value_of
from derivations.checking.proving.ring import Atom, Value
from derivations.checking.proving.shapes import shape_of
from derivations.checking.proving.signs import NONNEGATIVE, NONPOSITIVE, RELATION_SIGNS, EmptyDomain
from derivations.checking.structure import (
    EXPECTATIONS,
    ONE,
    ZERO,
    is_call,
    is_equation,
    is_infinite,
    key_of,
    whole_number,
)
from derivations.formula import tree
from derivations.formula.distributions import DISTRIBUTIONS, Distribution
from derivations.formula.tree import Formula, Head, call, relation

_SOLVABLE = (Head.SYMBOL, Head.INDEXED, Head.APPLY, Head.SUM, Head.INTEGRAL, Head.MULTIPLY, *EXPECTATIONS)
_ALWAYS_EVALUATED = (
    Head.RELATION,
    Head.ADD,
    Head.NEGATE,
    Head.MULTIPLY,
    Head.DIVIDE,
    Head.POWER,
    Head.CALL,
    Head.APPLY,
)


@dataclass(frozen=True)
class Goal:
    statement: Formula
    facts: tuple[Formula, ...]
    letters: Letters
    thorough: bool
    width: int
    budget: Budget
    supposed: tuple[Formula, ...] = ()  # unlike a fact, a case such as x_k > 0 speaks of one k only

    @cached_property
    def gap(self) -> Formula:
        return tree.subtract(*self.statement.args)

    def given(self, *facts: Formula) -> Goal:
        return replace(self, supposed=(*self.supposed, *facts))

    def algebra(self, unless: str = "") -> Algebra:
        """Raises EmptyDomain if there is visibly no point to speak of. Facts about the letter `unless` are left out."""
        algebra = Algebra(self.letters, value_of, self.thorough, self.width, self.budget)
        general = [part for fact in self.facts for part in _spelt_out(fact, self.letters)]
        stated = [*general, *(part for case in self.supposed for part in _spelt_out(case, self.letters))]
        facts = [*stated, *(need for formula in (*stated, self.statement) for need in _needs(formula, self.letters))]
        facts = [fact for fact in dict.fromkeys(facts) if unless not in fact.symbols]
        for fact in general:
            if unless not in fact.symbols and (term := _general_term(fact, general)) is not None:
                algebra.for_all_indices.append(partial(_instantiate, algebra, term, fact))
        # A fact about a product says more once the signs of its factors are known.
        for fact in sorted(facts, key=lambda fact: (not is_equation(fact), len(fact.symbols))):
            assume(algebra, fact)
        algebra.forks, algebra.steps, algebra.methods = [], [], []
        return algebra


@contextmanager
def if_possible() -> Iterator[None]:
    """A fact that cannot be used is left out, which only widens the domain."""
    try:
        yield
    except EmptyDomain:
        raise
    except OutOfReach:
        return


def _spelt_out(fact: Formula, letters: Letters) -> Sequence[Formula]:
    if fact.head is Head.MEMBER and fact.args[1].head is Head.NUMBER_SET:
        sizes = [relation(ONE, "<=", size) for size in fact.args[1].args]
        return [relation(ZERO, "<=", fact.args[0])] if fact.args[1].name == "N" and not sizes else sizes
    if fact.head is Head.DISTRIBUTED and (row := _row_of(fact.args[1])) and not letters.has_bare_array(fact):
        lower, upper = row.support(*fact.args[1].args)
        ends = [(lower, fact.args[0]), (fact.args[0], upper)]
        within = [relation(a, "<=", b) for a, b in ends if not is_infinite(a) and not is_infinite(b)]
        return [*row.requires(*fact.args[1].args), *within]
    if fact.head is Head.RELATION and fact.name in ("<", "<=", ">", ">="):
        small, large = fact.args if "<" in fact.name else fact.args[::-1]
        if is_call(small, "abs") and not letters.complex and not letters.has_bare_array(small):
            name = fact.name.replace(">", "<")
            return [relation(small.args[0], name, large), relation(tree.negate(large), name, small.args[0])]
    return tree.conjuncts(fact)


def _row_of(law: Formula) -> Distribution | None:
    row = DISTRIBUTIONS.get(law.name) if law.head is Head.DISTRIBUTION else None
    return row if row and len(law.args) == len(row.parameters) else None


def _needs(node: Formula, letters: Letters) -> Iterator[Formula]:
    """What must hold for the formula to be defined."""
    if node.head in _ALWAYS_EVALUATED or node.head is Head.DERIVATIVE:
        for arg in node.args:
            yield from _needs(arg, letters)
    if node.head is Head.DENSITY and (row := _row_of(node.args[1])):
        yield from row.requires(*node.args[1].args)
    if not node.symbols or not node.args or node.symbols & letters.random:
        return
    first, last = node.args[0], node.args[-1]
    if node.head is Head.DIVIDE and last.symbols:
        yield relation(last, "!=", ZERO)
    elif node.head is Head.POWER and (whole_number(last) or 0) < 0:
        yield relation(first, "!=", ZERO)
    elif is_call(node, *DIVISORS):
        yield relation(call(DIVISORS[node.name], first), "!=", ZERO)
    elif (is_call(node, "factorial") and first.head is Head.SYMBOL and first.name in letters.integers) or (
        is_call(node, "binomial") and first.head is Head.SYMBOL and first.name in letters.integers - letters.declared
    ):
        yield relation(first, ">=", ZERO)
    elif letters.complex:
        return
    elif is_call(node, "log", "log_base"):
        yield from (relation(arg, ">", ZERO) for arg in node.args)
    elif is_call(node, "sqrt") or (node.head is Head.POWER and _is_even_root(last)):
        yield relation(first, ">=", ZERO)
    elif is_call(node, "asin", "acos", "atanh"):
        name = "<" if node.name == "atanh" else "<="
        yield from (relation(first, name, ONE), relation(tree.negate(ONE), name, first))
    elif is_call(node, "acosh"):
        yield relation(first, ">=", ONE)


def _is_even_root(exponent: Formula) -> bool:
    if exponent.head is Head.NEGATE:
        return _is_even_root(exponent.args[0])
    above, below = (arg.name for arg in exponent.args) if exponent.head is Head.DIVIDE else ("", "")
    return above.isdigit() and below.isdigit() and above[-1] in "13579" and below[-1] in "02468"


def _general_term(fact: Formula, facts: Sequence[Formula]) -> Formula | None:
    """The term of a fact such as r_k > 0, which holds for every k unless k is restricted."""
    terms = [node for node in fact.walk() if node.head is Head.INDEXED]
    if fact.head is not Head.RELATION or not terms or any(term.args[1:] != terms[0].args[1:] for term in terms):
        return None
    names = {index.name for index in terms[0].args[1:] if index.head is Head.SYMBOL}
    restricted = scalar_names([other for other in facts if other.head is Head.RELATION])
    return terms[0] if len(names) == len(terms[0].args) - 1 and names <= fact.symbols - restricted else None


def _instantiate(algebra: Algebra, general: Formula, fact: Formula, term: Formula) -> None:
    if any(key_of(node) == key_of(term) for node in fact.walk()) and len(term.args) == len(general.args):
        indices = zip(general.args[1:], term.args[1:], strict=True)
        assume(algebra, fact.substitute({index.name: value for index, value in indices}))


def assume(algebra: Algebra, fact: Formula) -> None:
    if fact.head is not Head.RELATION or fact.name not in RELATION_SIGNS or any(map(is_infinite, fact.args)):
        return
    gap = tree.subtract(*fact.args)
    with if_possible():
        if algebra.letters.arrays and shape_of(algebra.letters, gap):
            if is_equation(fact):
                matrices_of(algebra).require_zero(matrices_of(algebra).terms(gap))
        elif is_equation(fact):
            _assume_zero(algebra, algebra.value(gap))
        else:
            algebra.restrict(algebra.value(gap), RELATION_SIGNS[fact.name])
    algebra.forget()


def _assume_zero(algebra: Algebra, gap: Value) -> None:
    if gap == 0:
        return
    if algebra.nonzero(gap):
        raise EmptyDomain
    gap = algebra.product(f for f, exponent in gap.factors()[1] if exponent > 0 and not algebra.nonzero(f))
    for atom in sorted(gap.atoms, key=lambda atom: (atom.integer, atom.formula.head is Head.SYMBOL, -atom.rank)):
        if (solution := _solution(algebra, gap, atom)) is not None:
            algebra.solved[atom] = solution.formula
            return
    algebra.equations.append(gap)
    for signs in (NONNEGATIVE, NONPOSITIVE):
        algebra.restrict(gap, signs)


def _solution(algebra: Algebra, gap: Value, atom: Atom) -> Value | None:
    line, formula = gap.by_power(atom), atom.formula
    if len(line) != 2 or atom.rule or not algebra.nonzero(line[1]):
        return None
    if formula.head not in _SOLVABLE and not is_call(formula, "trace", "det", "re", "im"):
        return None
    solution = -line[0] / line[1]
    if any(node == formula for node in solution.formula.walk()) or (atom.integer and not solution.is_integer):
        return None
    return solution if solution.is_real or not atom.real else None
