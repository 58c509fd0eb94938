"""Conventions of notation that tie one letter to another, made explicit."""

import re
from collections.abc import Sequence

from derivations.checking.structure import (
    EXPECTATIONS,
    ITERATED,
    ONE,
    TWO,
    is_equation,
    letter_of,
    nodes,
    rewrite,
    symbols_of,
)
from derivations.formula.tree import Formula, Head, constant, divide, fresh_symbol, negate, number, relation, symbol

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(\\?[A-Za-z]+)\}")
_LABELLED = re.compile(r"(.+)_\{(\d{1,6})\}")
_MEAN = re.compile(r"\\(?:bar|overline)\{(.+)\}(?:_\{([nN])\})?")
_IMAGINARY_SQUARE = (TWO, negate(ONE))


def is_bold(name: str) -> bool:
    return bool(_BOLD.search(name.partition("_")[0]))


def is_capital(name: str) -> bool:
    letters = re.sub(r"\\[a-z]+\{", "", name.partition("_")[0])
    return letters.lstrip("\\{")[:1].isupper()


def with_conventions(formulas: list[Formula]) -> list[Formula]:
    """The statement comes first, and the assumptions after it."""
    formulas = _with_identity(_with_imaginary_units(formulas))
    bases = {node.args[0].name for node in nodes(formulas) if node.head is Head.INDEXED} - {""}
    if bases:
        formulas = _with_components(_with_numbered_terms(formulas, bases), bases)
    return formulas + _sample_means(formulas)


def _with_imaginary_units(formulas: list[Formula]) -> list[Formula]:
    def unit(fact: Formula) -> str | None:
        if is_equation(fact) and fact.args[0].head is Head.POWER:
            (base, exponent), value = fact.args[0].args, fact.args[1]
            if (exponent, value) == _IMAGINARY_SQUARE and (base.head is Head.SYMBOL or base == constant("i")):
                return base.name
        return None

    units = {name: constant("i") for fact in formulas[1:] if (name := unit(fact)) and not is_capital(name)}
    if not units:
        return formulas
    return [formula.substitute(units) for k, formula in enumerate(formulas) if k == 0 or unit(formula) not in units]


def _with_identity(formulas: list[Formula]) -> list[Formula]:
    """To say that I is n × n gives the size of the identity."""
    for fact in formulas[1:]:
        if (
            fact.head is Head.MEMBER
            and fact.args[0].name in ("I", r"\mathbf{I}")
            and fact.args[1].head is Head.NUMBER_SET
        ):
            sizes = fact.args[1].args
            if len(sizes) == 2 and sizes[0] == sizes[1]:
                identity = {fact.args[0].name: Formula(Head.INDEXED, (constant("identity"), sizes[0]))}
                return [formula.substitute(identity) for formula in formulas if formula is not fact]
    return formulas


def _with_numbered_terms(formulas: list[Formula], bases: set[str]) -> list[Formula]:
    """Beside x_i, the symbol x_1 is a term of the same sequence."""
    matches = filter(None, map(_LABELLED.fullmatch, symbols_of(formulas)))
    terms = {m[0]: Formula(Head.INDEXED, (symbol(m[1]), number(int(m[2])))) for m in matches if m[1] in bases}
    return [rewrite(formula, lambda node: terms.get(node.name)) for formula in formulas] if terms else formulas


def _with_components(formulas: list[Formula], bases: set[str]) -> list[Formula]:
    """Beside a bold x, a plain x_i is its entry; beside a bold A, so is a_{ij}."""
    bold = {
        m[1]: symbol(m[0])
        for m in filter(None, map(_BOLD.fullmatch, sorted(symbols_of(formulas))))
        if m[0] not in bases
    }

    def component(node: Formula) -> Formula | None:
        if node.head is not Head.INDEXED:
            return None
        name = node.args[0].name
        array = bold.get(name.upper() if len(node.args) == 3 and len(name) == 1 else name)
        return node.with_args(array, *node.args[1:]) if array else None

    return [rewrite(formula, component) for formula in formulas] if bold else formulas


def _sample_means(formulas: Sequence[Formula]) -> list[Formula]:
    """The definition of a barred letter that has none, where the letter itself is summed or drawn from a law."""
    definitions = []
    for match in filter(None, map(_MEAN.fullmatch, sorted(formulas[0].symbols))):
        terms = [node for node in formulas[0].walk() if node.head is Head.INDEXED and node.args[0].name == match[0]]
        if any(is_equation(fact) and match[0] in fact.symbols for fact in formulas[1:]):
            continue
        if (bounds := _range_of(match[1], match[2], formulas)) is not None:
            index = fresh_symbol("i", symbols_of(formulas))
            term = Formula(Head.INDEXED, (symbol(match[1]), index))
            mean = divide(Formula(Head.SUM, (term, index, *bounds)), Formula(Head.SUM, (ONE, index, *bounds)))
            if bounds[0] == ONE and bounds[1].head is not Head.UNSTATED:
                mean = mean.with_args(mean.args[0], bounds[1])
            # With the number of terms as its index, it is the running mean.
            running = Formula(Head.INDEXED, (symbol(match[0]), bounds[1]))
            is_running = running in terms and bounds[1].head is Head.SYMBOL
            definitions.append(relation(running if is_running else symbol(match[0]), "=", mean))
    return definitions


def _range_of(letter: str, size: str | None, formulas: Sequence[Formula]) -> tuple[Formula, ...] | None:
    ranges = {
        node.args[2:]
        for node in nodes(formulas)
        if node.head in ITERATED
        and any(part == Formula(Head.INDEXED, (symbol(letter), node.args[1])) for part in node.args[0].walk())
    }
    if ranges:
        return ranges.pop() if len(ranges) == 1 else None
    sizes = [size] if size else [name for name in ("n", "N") if name in symbols_of(formulas)]
    is_drawn = any(fact.head is Head.DISTRIBUTED and letter_of(fact.args[0]) == letter for fact in formulas[1:])
    averaged = nodes(node for node in nodes(formulas) if node.head in EXPECTATIONS)
    is_drawn |= any(node.head is Head.INDEXED and letter_of(node) == letter for node in averaged)
    return (ONE, symbol((*sizes, "n")[0])) if is_drawn and len(sizes) < 2 else None
