"""What a formula takes for granted: that indices are integers, and lie in the range that the sums run over."""

import re
from collections.abc import Collection, Mapping, Sequence

from derivations.checking.premises.chance import Chance
from derivations.checking.premises.conventions import scalar_names
from derivations.checking.premises.notation import is_bold
from derivations.checking.structure import (
    ITERATED,
    ONE,
    ZERO,
    is_call,
    is_infinite,
    key_of,
    letter_of,
    nodes,
    symbols_of,
)
from derivations.formula.tree import Formula, Head, add, number, relation, symbol

_UNIT_VECTOR = re.compile(r"\\hat\{\\(mathbf|boldsymbol|vec)|\\(mathbf|boldsymbol|vec)\{(\\hat|[eijk]\})")
_SPECIAL_FAMILIES = {
    "J": "a Bessel function",
    "P": "a Legendre polynomial",
    "H": "a Hermite polynomial",
    "T": "a Chebyshev polynomial",
}


def _counts(node: Formula) -> Sequence[Formula]:
    """The parts of this very node that are integers."""
    if node.head in ITERATED:
        return node.args[2:]
    if node.head in (Head.INDEXED, Head.PRIME):
        return node.args[1:]
    if node.head is Head.DERIVATIVE:
        return node.args[2:]
    if is_call(node, "factorial", "double_factorial", "binomial", "gcd", "kronecker"):
        return node.args
    if node.head is Head.POWER and node.args[0].head is Head.NEGATE and not node.args[0].symbols:
        return node.args[1:]
    return node.args[:1] if is_call(node, "polygamma") else node.args[1:] if is_call(node, "root") else ()


def counting_letters(formulas: Sequence[Formula], dimensions: Sequence[Formula]) -> frozenset[str]:
    """Those that stand for integers. Under a floor a letter need not be one."""
    parts = [part for node in nodes(formulas) for part in _counts(node)]
    floored = symbols_of(node for node in nodes(parts) if is_call(node, "floor", "ceiling")) - frozenset("nNkm")
    return symbols_of([*parts, *dimensions]) - floored


def counted_terms(formulas: Sequence[Formula]) -> list[Formula]:
    """That n_i is a positive integer, where it bounds a sum."""
    bounds = (bound for node in nodes(formulas) if node.head in ITERATED for bound in node.args[2:])
    terms = {
        key_of(node): node for node in nodes(bounds) if node.head is Head.INDEXED and node.args[0].head is Head.SYMBOL
    }
    general = [
        term.with_args(term.args[0], *(symbol(f"#{k}") for k in range(1, len(term.args)))) for term in terms.values()
    ]
    return [Formula(Head.OR, tuple(relation(term, "=", number(k)) for k in range(1, 5))) for term in general]


def implied_conditions(statement: Formula, numbers: Mapping[Formula, str]) -> list[Formula]:
    """No range is reversed, and none is empty unless its bound is declared; a free index lies within every range."""
    free = statement.symbols
    sums = [node for node in statement.walk() if node.head in ITERATED and symbols_of(node.args[2:]) <= free]
    ranges = list(dict.fromkeys(node.args[2:] for node in sums))
    conditions = []
    for lower, upper in ranges:
        if (lower.symbols or upper.symbols) and not is_infinite(lower) and not is_infinite(upper):
            is_declared = all(symbol(name) in numbers for name in lower.symbols | upper.symbols)
            conditions.append(relation(lower, "<=", add(upper, ONE) if is_declared else upper))
    subscripts = [
        part.name
        for node in statement.walk()
        if node.head is Head.INDEXED or is_call(node, "kronecker")
        for part in _counts(node)
        if part.head is Head.SYMBOL
    ]
    for name in sorted(free.intersection(subscripts) - symbols_of(bound for pair in ranges for bound in pair)):
        for lower, upper in ranges or ([] if name in scalar_names([statement]) else [(ONE, ZERO)]):
            conditions += [] if is_infinite(lower) else [relation(lower, "<=", symbol(name))]
            conditions += [] if is_infinite(upper) or not ranges else [relation(symbol(name), "<=", upper)]
    return conditions


def unspoken_ties(
    statement: Formula,
    chance: Chance,
    declared: Collection[Formula],
    atoms: Mapping[Formula, Formula],
    equations: Sequence[Formula],
) -> list[str]:
    """Notation that usually says more of a letter than the assumptions do. Each reason forbids a refutation."""
    every, doubts = list(statement.walk()), []
    if not any(is_call(node, "transpose") for node in every):
        units = (
            name for name in sorted(statement.symbols) if _UNIT_VECTOR.match(name) and symbol(name) not in declared
        )
        doubts += [f"${name}$ may be a unit vector" for name in units]
    measured = (node for node in every if is_call(node, "norm", "inner"))
    if any(part.head is Head.APPLY and not is_bold(letter_of(part) or "") for part in nodes(measured)):
        doubts.append("a norm or inner product of functions is not defined here")
    functions = [node.args[0] for node in every if node.head is Head.APPLY]
    if any(letter_of(function) == r"\delta" for function in functions):
        doubts.append(r"$\delta$ may be Dirac's delta")
    families = {letter_of(function) for function in functions if function.has(Head.INDEXED)}
    doubts += [f"${name}_n$ may be {kind}" for name, kind in _SPECIAL_FAMILIES.items() if name in families]
    if chance.random:
        labelled = ((name, set(re.findall("[A-Z]", name.partition("_")[2]))) for name in sorted(statement.symbols))
        doubts += [
            f"${name}$ may be a moment" for name, label in labelled if label & chance.random and "\\" in name[:1]
        ]
        values = symbols_of(part for node in every if node.head is not Head.AT for part in node.bound)
        values |= {node.args[0].name for node in every if node.head is Head.INDEXED}
        lawless = sorted(chance.random - chance.laws.keys())
        doubts += [f"the law of ${name}$ is not stated" for name in lawless if name.lower() in values - chance.random]
    if any(atom.has(Head.DERIVATIVE, Head.PRIME) for atom in atoms):
        constants = sorted(statement.symbols - symbols_of([*equations, *atoms, *atoms.values()]))
        doubts += [f"${name}$ may be a constant of integration" for name in constants]
    return doubts
