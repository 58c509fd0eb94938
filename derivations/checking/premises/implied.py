"""What a formula takes for granted: that indices are integers, and lie in the range that the sums run over."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, permutations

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
    varied,
)
from derivations.formula.tree import Formula, Head, add, number, relation, symbol

_UNIT_VECTOR = re.compile(
    r"\\hat\{\\(mathbf|boldsymbol|vec)|\\(mathbf|boldsymbol|vec)\{(\\hat|[eijk]\})|\\hat\{[ij]\}$"
)
_DIRECTION = re.compile(r"\\hat\{([nrxyz]|\\(rho|theta|phi|varphi))\}")
# By the keys of unknown functions, as `key_of` gives them.
_SPECIAL_FUNCTIONS = {
    r"\delta(·)": "Dirac's delta",
    r"\Gamma(·,·)": "the incomplete gamma function",
    r"\gamma(·,·)": "the incomplete gamma function",
    r"\zeta(·,·)": "Hurwitz's zeta function",
    r"\psi[1](·)": "the polygamma function",
    "J[1](·)": "a Bessel function",
    "P[1](·)": "a Legendre polynomial",
    "H[1](·)": "a Hermite polynomial",
    "T[1](·)": "a Chebyshev polynomial",
}
_OPERATOR_D = re.compile(r"D_\{(.+)\}")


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


def implied_conditions(statement: Formula, numbers: Mapping[Formula, str], facts: Sequence[Formula]) -> list[Formula]:
    """No range is reversed, and none is empty unless its bound is declared.

    A free index lies within every range, or with none starts at 1, but for the ends that `facts` give it.
    """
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
        index = symbol(name)
        is_unbounded = name in scalar_names([statement]) or index in numbers
        has_least, has_most = (any(pair[k] == index for pair in _orderings(facts)) for k in (1, 0))
        for lower, upper in ranges or ([] if is_unbounded else [(ONE, ZERO)]):
            conditions += [] if has_least or is_infinite(lower) else [relation(lower, "<=", index)]
            conditions += [] if has_most or is_infinite(upper) or not ranges else [relation(index, "<=", upper)]
    return conditions


def _orderings(facts: Sequence[Formula]) -> Iterator[tuple[Formula, ...]]:
    """The smaller and the larger side of each inequality that bounds a letter by a number."""
    for fact in facts:
        if fact.head is Head.RELATION and fact.name[0] in "<>" and len(fact.symbols) == 1:
            yield fact.args if fact.name[0] == "<" else fact.args[::-1]


def _may_be_summed(statement: Formula, every: list[Formula]) -> bool:
    """Whether a product repeats a free index of a matrix, in a claim that could not hold term by term."""
    repeated = set[str]()
    for product in (node for node in every if node.head is Head.MULTIPLY):
        indices = [symbols_of(factor.args[1:]) for factor in product.args if factor.head is Head.INDEXED]
        repeated.update(name for a, b in permutations(indices[:8], 2) if len(a) > 1 for name in a & b)
    if not (repeated := repeated & statement.symbols):
        return False
    variables = [node.args[1] for node in every if node.head is Head.DERIVATIVE and node.args[1].head is Head.INDEXED]
    return any(repeated - formula.symbols for formula in (*statement.args, *variables))


def _is_identity(term: Formula) -> bool:
    return (term.args[0] if term.head is Head.NEGATE else term).name == "identity"


def _word_before_variable(product: Formula, every: list[Formula]) -> str | None:
    for word, letter in pairwise(product.args):
        if word.name.startswith(r"\mathrm") and any(letter in varied(node) for node in every):
            return word.name
    return None


def _special_meanings(statement: Formula, every: list[Formula]) -> Iterator[str]:
    for node in every:
        letter = letter_of(node) or ""
        if node.head is Head.APPLY and (kind := _SPECIAL_FUNCTIONS.get(key_of(node))):
            yield f"${letter}$ may be {kind}"
        elif node.head is Head.APPLY and letter.startswith((r"\mathrm", r"\text")):
            yield f"${letter}$ is the name of a function that is not defined here"
        elif node.head is Head.SYMBOL and (match := _OPERATOR_D.fullmatch(letter)) and match[1] in statement.symbols:
            yield f"${letter}$ may be a derivative"
        elif node.head is Head.MULTIPLY and (word := _word_before_variable(node, every)):
            yield f"${word}$ may be a function of the letter after it"
        elif node.head is Head.ADD and sum(_is_identity(term) for term in node.args) > 1:
            yield "two letters $I$ in one sum may be different matrices"
        elif node == symbol(r"\Delta") and any(name.startswith("\\Delta ") for name in statement.symbols):
            yield r"$\Delta$ may be the increment of what follows it"
        elif node.head is Head.POWER and key_of(node.args[0]) == "C[1]" and node.args[1] != number(2):
            yield "$C_n^k$ may be a binomial coefficient"


def _units(statement: Formula, every: Sequence[Formula]) -> Iterator[str]:
    """Letters written as unit vectors are. A hat alone also marks an estimate, so it takes a product of two."""
    if not any(is_call(node, "transpose") for node in every):
        yield from filter(_UNIT_VECTOR.match, sorted(statement.symbols))
    for product in (node for node in every if node.head is Head.MULTIPLY):
        hatted = [factor.name for factor in product.args if _DIRECTION.fullmatch(factor.name)]
        yield from hatted if len(hatted) > 1 else ()


def unspoken_ties(
    statement: Formula,
    chance: Chance,
    declared: Collection[Formula],
    atoms: Mapping[Formula, Formula],
    equations: Sequence[Formula],
) -> list[str]:
    """Notation that usually says more of a letter than the assumptions do. Each reason forbids a refutation."""
    every = list(statement.walk())
    doubts = [f"${name}$ may be a unit vector" for name in _units(statement, every) if symbol(name) not in declared]
    measured = (node for node in every if is_call(node, "norm", "inner"))
    if any(part.head is Head.APPLY and not is_bold(letter_of(part) or "") for part in nodes(measured)):
        doubts.append("a norm or inner product of functions is not defined here")
    if any(is_call(node, "inner") and not node.symbols and not node.has(Head.TUPLE, Head.MATRIX) for node in every):
        doubts.append("an inner product of numbers is not defined here")
    if _may_be_summed(statement, every):
        doubts.append("a repeated index may be summed over")
    doubts += _special_meanings(statement, every)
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
