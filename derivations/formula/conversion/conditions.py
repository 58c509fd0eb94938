"""What SymPy's symbols carry with them, stated as conditions."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy

from derivations.errors import DerivationsError
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.conversion.reading import from_sympy
from derivations.formula.notation import SIGN_WORDS
from derivations.formula.tree import Formula, Head, call, number, relation

# SymPy's class, then our name and our parameters in terms of SymPy's.
_LAWS: dict[str, tuple[str, Callable[..., tuple[Any, ...]]]] = {
    "NormalDistribution": ("normal", lambda mean, deviation: (mean, deviation**2)),
    "LogNormalDistribution": ("lognormal", lambda mean, deviation: (mean, deviation**2)),
    "UniformDistribution": ("uniform", lambda lower, upper: (lower, upper)),
    "ExponentialDistribution": ("exponential", lambda rate: (rate,)),
    "GammaDistribution": ("gamma", lambda shape, scale: (shape, 1 / scale)),
    "BetaDistribution": ("beta", lambda alpha, beta: (alpha, beta)),
    "ChiSquaredDistribution": ("chi_square", lambda freedom: (freedom,)),
    "LaplaceDistribution": ("laplace", lambda location, scale: (location, scale)),
    "PoissonDistribution": ("poisson", lambda rate: (rate,)),
    "BernoulliDistribution": ("bernoulli", lambda p, *outcomes: (p,) if outcomes == (1, 0) else ()),
    "BinomialDistribution": ("binomial", lambda n, p, *outcomes: (n, p) if outcomes == (1, 0) else ()),
}


def conditions_of(*expressions: Any) -> tuple[Formula, ...]:
    """The assumptions of the free symbols: signs, number sets, shapes and distributions. A plain symbol is real."""
    letters = set().union(*(_letters(as_sympy(expression)) for expression in expressions))
    ordered = sorted(letters, key=str)
    found = [condition for letter in ordered for condition in _conditions(letter)]
    random = [from_sympy(letter) for letter in ordered if hasattr(letter, "pspace")]
    if len(random) > 1 and all(
        hasattr(letter.pspace, "distribution") for letter in ordered if hasattr(letter, "pspace")
    ):
        found.append(Formula(Head.PROPERTY, tuple(random), "independent"))
    return tuple(dict.fromkeys(found))


def _letters(expression: Any) -> set[Any]:
    letters = {letter for letter in expression.free_symbols if not isinstance(letter, sympy.Indexed)}
    for part in sympy.preorder_traversal(expression):
        if hasattr(part, "pspace"):
            letters |= {part} | part.pspace.free_symbols - {part.symbol}
        elif isinstance(part, sympy.MatrixSymbol):
            letters |= {part} | sympy.Tuple(*part.shape).free_symbols
    return letters


def _conditions(letter: Any) -> Iterator[Formula]:
    subject = from_sympy(letter)
    if hasattr(letter, "pspace"):
        yield _law(letter, subject)
        return
    if isinstance(letter, sympy.MatrixSymbol):
        shape = letter.shape[:1] if letter.cols == 1 else letter.shape
        yield _member(subject, "R", *map(from_sympy, shape))
        return
    if letter.is_integer or isinstance(letter, sympy.Idx):
        yield _member(subject, "N" if letter.is_nonnegative else "Z")
    elif letter.is_complex and not letter.is_real:
        yield _member(subject, "C")
    if letter.is_even or letter.is_odd:
        yield relation(call("mod", subject, number(2)), "=", number(int(bool(letter.is_odd))))
    if sign := next((name for fact, name in SIGN_WORDS.items() if getattr(letter, f"is_{fact}")), None):
        yield relation(subject, sign, number(0))


def _member(subject: Formula, name: str, *shape: Formula) -> Formula:
    return Formula(Head.MEMBER, (subject, Formula(Head.NUMBER_SET, shape, name)))


def _law(letter: Any, subject: Formula) -> Formula:
    law = getattr(letter.pspace, "distribution", None)
    if law is None:
        return Formula(Head.PROPERTY, (subject,), "random")
    name, convert = _LAWS.get(type(law).__name__, ("", lambda *_: ()))
    if not (parameters := convert(*law.args)):
        known = ", ".join(kind.removesuffix("Distribution") for kind in _LAWS)
        raise DerivationsError(f"the distribution of {letter}, {law}, is not supported; use one of {known}")
    return Formula(Head.DISTRIBUTED, (subject, Formula(Head.DISTRIBUTION, tuple(map(from_sympy, parameters)), name)))
