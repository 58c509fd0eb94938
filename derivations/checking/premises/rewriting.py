"""An assumed equation whose left side is a compound term, such as E[X²] or g(2), replaces that very term."""

from derivations.checking.structure import (
    EXPECTATIONS,
    ZERO,
    is_equation,
    letter_of,
    rewrite,
    symbols_of,
    varied,
)
from derivations.formula.tree import BINDERS, Formula, Head, relation, symbol

_UNKNOWN = (Head.APPLY, Head.PRIME, Head.DERIVATIVE, Head.OPAQUE, Head.ANTIDERIVATIVE, *EXPECTATIONS)


def is_unknown_quantity(term: Formula) -> bool:
    """Whether no choice of numbers for its letters fixes its value."""
    if term.head is Head.DERIVATIVE:
        return letter_of(term.args[0]) is not None or is_unknown_quantity(term.args[0])
    return term.head in _UNKNOWN or (term.head in (*BINDERS, Head.REGION_INTEGRAL) and term.has(*_UNKNOWN))


def _canonical(term: Formula, depth: int = 0) -> Formula:
    """The term with its bound variables named by their depth."""
    if term.head in BINDERS:
        old, new = term.args[1], symbol(f"#{depth}")
        term = term.with_args(rewrite(term.args[0], lambda node: new if node == old else None), new, *term.args[2:])
    return term.with_args(*(_canonical(arg, depth + bool(term.bound)) for arg in term.args)) if term.args else term


def replace_term(formula: Formula, term: Formula, value: Formula, *, everywhere: bool = False) -> Formula:
    """Unless `everywhere`, not where one of the term's letters is being varied: the equation holds at one point."""
    wanted = _canonical(term)

    def rule(node: Formula) -> Formula | None:
        if node.head is term.head and len(node.args) == len(term.args) and _canonical(node) == wanted:
            return value
        if node.head is Head.DERIVATIVE and node.args[1] == term:
            return node
        is_varied = any(variable.symbols & (term.symbols | value.symbols) for variable in varied(node))
        return node if is_varied and not everywhere else None

    return rewrite(formula, rule)


def _is_rule(fact: Formula) -> bool:
    if not is_equation(fact):
        return False
    term, value = fact.args
    if term.head in (Head.APPLY, Head.INDEXED) and all(arg.head is Head.SYMBOL for arg in term.args[1:]):
        return term.args[0].head is Head.INDEXED
    is_compound = term.head is Head.OPAQUE or (term.head is not Head.SYMBOL and bool(term.symbols))
    return is_compound and term.head is not Head.INDEXED and term not in value.walk()


def _subjects(term: Formula) -> frozenset[str]:
    """The letters whose freedom lets an unknown quantity take any value."""
    while term.head is Head.DERIVATIVE:
        term = term.args[0]
    if term.head in EXPECTATIONS or term.head is Head.SYMBOL:
        return term.symbols - symbols_of(i for node in term.walk() if node.head is Head.INDEXED for i in node.args[1:])
    return frozenset(letter_of(node) or "" for node in term.walk() if node.head is Head.APPLY)


def with_rules_applied(formulas: list[Formula]) -> list[Formula]:
    """The statement comes first. An equation is dropped only when nothing else speaks of its unknown."""
    formulas = list(formulas)
    spent = []
    for k in range(1, len(formulas)):
        if not _is_rule(formulas[k]):
            continue
        term, value = formulas[k].args
        is_unknown = is_unknown_quantity(term)
        for j, formula in enumerate(formulas):
            if j == 0:
                formulas[j] = replace_term(formula, term, value, everywhere=is_unknown)
            elif j != k and is_unknown and formula.head is Head.RELATION:
                formulas[j] = replace_term(formula, term, value, everywhere=True)
        if is_unknown:
            spent.append(k)
    for k in reversed(spent):
        term, value = formulas[k].args
        others = [*formulas[:k], *formulas[k + 1 :], value]
        if _subjects(term).isdisjoint(symbols_of(others)):
            formulas[k : k + 1] = [relation(value, ">=", ZERO)] if term.head is Head.VARIANCE else []
    return formulas
