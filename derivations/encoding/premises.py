"""From a statement in SymPy to the checker's claim, with just the premises that bear on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from derivations import checking, claim
from derivations.encoding.entries import Definition, Point
from derivations.encoding.notation import Expression
from derivations.errors import DerivationsError, Inexpressible
from derivations.formula.conversion import conditions_of, from_sympy, with_sympy_meaning
from derivations.formula.conversion.conditions import with_parameters
from derivations.formula.conversion.letters import (
    described,
    is_random,
    letter_of,
    name_of,
    parts_of,
    require_distinct_names,
)
from derivations.formula.conversion.names import disguises
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.conversion.reading import letters_in
from derivations.formula.tree import Formula, Head, conjuncts, member, number, relation, symbol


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
    try:
        formula = from_sympy(expression)
    except Inexpressible:  # and is refused again by any claim that it may bear on
        names = frozenset(name_of(letter) for part in parts_of(expression) if (letter := letter_of(part)) is not None)
        subjects = frozenset({name_of(_defined_letter(definition))}) if definition else names
        return Fact(expression, Formula(Head.OPAQUE, tuple(map(symbol, sorted(names)))), subjects, names, definition)
    if not definition and formula.head is not Head.DISTRIBUTED:
        return Fact(expression, formula, formula.symbols, formula.symbols, None)
    term = formula.args[0]
    subjects = (term.args[0] if term.args else term).symbols
    parameters = term.symbols - subjects
    return Fact(expression, formula, subjects, formula.symbols - parameters, definition)


def _defined_letter(definition: Definition) -> Expression:
    return letter_of(definition.name.base if isinstance(definition.name, sympy.Indexed) else definition.name)


def facts(assuming: Iterable[Expression | Definition]) -> list[Fact]:
    return [_fact(assumption) for assumption in assuming if assumption is not sympy.true]


def bearing_on(formula: Formula, known: Sequence[Fact]) -> list[Fact]:
    names = formula.symbols
    while True:
        chosen = [fact for fact in known if fact.subjects & names or not fact.subjects]
        if (wider := names.union(*(fact.mentions for fact in chosen))) == names:
            return chosen
        names = wider


def to_claim(statement: Expression, premises: Sequence[Fact], written: Sequence[Formula] = ()) -> claim.Claim:
    """What was declared of a symbol, as in `Symbol("n", positive=True)`, becomes an assumption too.

    `written` holds the assumptions that came as LaTeX. They keep its conventions, and so do the names in them.
    """
    letters = _letters(statement, premises)
    declared = list(conditions_of(statement, *(fact.expression for fact in premises), letters=letters))
    stated = [part for fact in premises for part in conjuncts(fact.formula)]
    if len(draws := tuple(fact.args[0] for fact in stated if fact.head is Head.DISTRIBUTED)) > 1:
        stated.append(Formula(Head.PROPERTY, draws, "independent"))
    _require_functions_apart(letters, [*stated, *written])
    formula = from_sympy(statement)
    has_matrices = formula.has(Head.MATRIX) or any(isinstance(letter, sympy.MatrixSymbol) for letter in letters)
    is_averaged = any(part.has(Head.EXPECTATION, Head.VARIANCE, Head.COVARIANCE) for part in (formula, *stated))
    has_laws = bool(draws) or any(map(is_random, letters))
    if not (has_laws or written):
        _require_no_constant_moment(statement)
    if has_laws or (has_matrices and not is_averaged):
        declared += _constants(letters, [*declared, *stated], written)
    formulas = with_sympy_meaning([formula, *declared, *stated], written)
    if statement is not sympy.true:
        kept = frozenset[str]().union(*(fact.symbols for fact in written))
        names = {name: new for name, new in disguises(formulas).items() if name not in kept}
        formulas = [formula.substitute(names) for formula in formulas]
    return claim.Claim(formulas[0], (*dict.fromkeys(formulas[1:]), *written))


def _letters(statement: Expression, premises: Sequence[Fact]) -> list[Expression]:
    """The free ones. The t of a definition of f(t) is not among them."""
    mentioned = (
        letter for fact in premises for letter in letters_in(fact.expression) if name_of(letter) in fact.mentions
    )
    return with_parameters([*letters_in(statement), *mentioned])


def _require_no_constant_moment(statement: Expression) -> None:
    for part in parts_of(statement):
        if type(part).__module__ == "sympy.stats.symbolic_probability":
            raise Inexpressible(
                f"cannot check {part}: to SymPy its symbols are constants; "
                "give one a law, with sympy.stats or derivations.Normal"
            )


def _governed(assumed: Sequence[Formula]) -> frozenset[str]:
    governing = (fact for fact in assumed if fact.head is Head.DISTRIBUTED or fact.name == "=")
    return frozenset[str]().union(*(fact.args[0].symbols for fact in governing))


def _require_functions_apart(letters: Sequence[Expression], assumed: Sequence[Formula]) -> None:
    """The checker takes y beside y(t) for its value, which is right only if a premise says what y is."""
    functions = {name_of(letter): letter for letter in letters if isinstance(letter, sympy.FunctionClass)}
    for letter in letters:
        if isinstance(letter, sympy.Symbol) and (name := name_of(letter)) in functions.keys() - _governed(assumed):
            raise Inexpressible(
                f"{described(letter)} and {described(functions[name])} differ in SymPy but are written alike; "
                "rename one, or make the symbol a value of the function in a Definition"
            )


def _constants(
    letters: Sequence[Expression], assumed: Sequence[Formula], written: Sequence[Formula]
) -> Iterator[Formula]:
    """That a symbol or a sequence is real. Untold, the checker may take a capital for random, or for a matrix."""
    sets = (fact for fact in assumed if fact.head is Head.MEMBER and fact.args[1].head is Head.NUMBER_SET)
    told = _governed(assumed).union((fact.args[0].name for fact in sets), *(fact.symbols for fact in written))
    for letter in sorted(letters, key=str):
        is_real = isinstance(letter, sympy.Symbol | sympy.IndexedBase) and (letter.is_real or not letter.is_complex)
        if is_real and name_of(letter) not in told:
            yield member(symbol(name_of(letter)), "R")


def value_at(expression: Expression, point: Point, known: Sequence[Fact]) -> float:
    """A value that the point gives to a defined symbol takes the place of its definition."""
    formula = from_sympy(expression)
    if others := [letter for letter in point if from_sympy(letter).head is not Head.SYMBOL]:
        raise DerivationsError(f"a point gives values to symbols, and {others[0]} is not one; use a Definition")
    values = {from_sympy(letter).name: _number(value) for letter, value in point.items()}
    definitions = bearing_on(formula, [fact for fact in known if fact.definition and not fact.subjects & values.keys()])
    require_distinct_names(_letters(expression, definitions))
    given = [relation(symbol(name), "=", number(Fraction(value))) for name, value in values.items()]
    formulas = with_sympy_meaning([formula, *(fact.formula for fact in definitions)], given)
    names = disguises(formulas)
    formula, *assuming = (formula.substitute(names) for formula in formulas)
    values = {names[name].name if name in names else name: value for name, value in values.items()}
    return checking.evaluate_at(formula, values, assuming)


def evaluate(expression: Expression, at: Point, given: Sequence[Definition] = ()) -> float:
    """The value of an expression at a point, for drawing a curve from the very formula that a claim holds."""
    return value_at(expression, at, facts(given))


def _number(value: Expression) -> Fraction | float:
    exact = as_sympy(value)
    if not (exact.is_number and exact.is_real):
        raise DerivationsError(f"a point must give each symbol a finite real number, not {value}")
    return Fraction(int(exact.p), int(exact.q)) if exact.is_Rational else float(exact)
