"""From a statement in SymPy to the checker's claim, with just the premises that bear on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from derivations import checking, claim
from derivations.encoding.entries import Definition, Point
from derivations.encoding.notation import Expression
from derivations.formula.conversion import conditions_of, from_sympy
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.tree import Formula, Head, conjuncts


@dataclass(frozen=True)
class Fact:
    """A premise. It bears on any formula with one of its `subjects`, and brings in the symbols that it `mentions`."""

    expression: Expression
    formula: Formula
    subjects: frozenset[str]
    mentions: frozenset[str]
    definition: Definition | None


def _fact(assumption: Expression | Definition) -> Fact:
    definition = assumption if isinstance(assumption, Definition) else None
    expression = definition.relation if definition else assumption
    formula = from_sympy(expression)
    if not definition and formula.head is not Head.DISTRIBUTED:
        return Fact(expression, formula, formula.symbols, formula.symbols, None)
    term = formula.args[0]
    subjects = (term.args[0] if term.args else term).symbols
    parameters = term.symbols - subjects
    return Fact(expression, formula, subjects, formula.symbols - parameters, definition)


def facts(assuming: Iterable[Expression | Definition]) -> list[Fact]:
    return [_fact(assumption) for assumption in assuming if assumption is not sympy.true]


def bearing_on(formula: Formula, known: Sequence[Fact]) -> list[Fact]:
    names = formula.symbols
    while True:
        chosen = [fact for fact in known if fact.subjects & names or not fact.subjects]
        if (wider := names.union(*(fact.mentions for fact in chosen))) == names:
            return chosen
        names = wider


def to_claim(statement: Expression, premises: Sequence[Fact]) -> claim.Claim:
    """What was declared of a symbol, as in `Symbol("n", positive=True)`, becomes an assumption too."""
    formula = from_sympy(statement)
    names = formula.symbols.union(*(fact.mentions for fact in premises))
    declared = [
        fact for fact in conditions_of(statement, *(fact.expression for fact in premises)) if fact.symbols & names
    ]
    stated = [part for fact in premises for part in conjuncts(fact.formula)]
    if len(draws := tuple(fact.args[0] for fact in stated if fact.head is Head.DISTRIBUTED)) > 1:
        stated.append(Formula(Head.PROPERTY, draws, "independent"))
    if draws:
        declared += _constants(statement, premises, names)
    return claim.Claim(formula, tuple(dict.fromkeys([*declared, *stated])))


def _constants(statement: Expression, premises: Sequence[Fact], names: frozenset[str]) -> Iterator[Formula]:
    """Where laws are given, a symbol without one is a real number. Untold, the checker takes a capital as random."""
    whole = sympy.Tuple(statement, *(fact.expression for fact in premises))
    governed = (fact for fact in premises if fact.formula.head is Head.DISTRIBUTED or fact.formula.name == "=")
    names = names.difference(*(fact.formula.args[0].symbols for fact in governed))
    for symbol in sorted(whole.free_symbols, key=str):
        plain = isinstance(symbol, sympy.Symbol) and not symbol.is_integer and (symbol.is_real or not symbol.is_complex)
        if plain and (letter := from_sympy(symbol)).name in names:
            yield Formula(Head.MEMBER, (letter, Formula(Head.NUMBER_SET, name="R")))


def value_at(expression: Expression, point: Point, known: Sequence[Fact]) -> float:
    """A value that the point gives to a defined symbol takes the place of its definition."""
    formula = from_sympy(expression)
    values = {from_sympy(symbol).name: _number(value) for symbol, value in point.items()}
    definitions = [fact for fact in known if fact.definition and not fact.subjects & values.keys()]
    return checking.evaluate_at(formula, values, tuple(fact.formula for fact in bearing_on(formula, definitions)))


def evaluate(expression: Expression, at: Point, given: Sequence[Definition] = ()) -> float:
    """The value of an expression at a point, for drawing a curve from the very formula that a claim holds."""
    return value_at(expression, at, facts(given))


def _number(value: Expression) -> Fraction | float:
    exact = as_sympy(value)
    return Fraction(int(exact.p), int(exact.q)) if exact.is_Rational else float(exact)
