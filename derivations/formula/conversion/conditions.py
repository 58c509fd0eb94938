"""What SymPy's symbols carry with them, stated as conditions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from derivations.errors import Inexpressible
from derivations.formula.conversion.assumptions import assumed_of
from derivations.formula.conversion.letters import is_random, name_of, parts_of, require_distinct_names
from derivations.formula.conversion.nodes import as_sympy
from derivations.formula.conversion.reading import from_sympy, letters_in
from derivations.formula.tree import Formula, Head, member, number, relation, symbol

_COMPLEX_OPERATIONS = (sympy.Adjoint, sympy.adjoint, sympy.conjugate, sympy.re, sympy.im, sympy.arg)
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


def conditions_of(*expressions: Any, letters: Sequence[Any] | None = None) -> tuple[Formula, ...]:
    """The assumptions of the free letters, or of `letters`: signs, number sets, ranges, shapes and distributions.

    A plain symbol is real. An assumption that no condition expresses is refused.
    """
    whole = [as_sympy(expression) for expression in expressions]
    ordered = sorted(with_parameters(chain(*map(letters_in, whole)) if letters is None else letters), key=str)
    require_distinct_names(ordered)
    parts = [part for expression in whole for part in parts_of(expression)]
    taken = {name_of(letter) for letter in ordered}
    found = [condition for letter in ordered for condition in _conditions(letter, parts, taken)]
    random = [symbol(name_of(letter)) for letter in ordered if _has_law(letter)]
    if len(random) > 1:
        found.append(Formula(Head.PROPERTY, tuple(random), "independent"))
    return tuple(dict.fromkeys(found))


def with_parameters(letters: Iterable[Any]) -> list[Any]:
    """These letters, and those in their ranges, shapes and distributions."""
    found = list(dict.fromkeys(letters))
    for letter in found:
        parameters = letter.args[1:] if isinstance(letter, sympy.Idx | sympy.MatrixSymbol) else ()
        if _has_law(letter):
            parameters = _law(letter)[1]
        found += [inner for inner in letters_in(sympy.Tuple(*parameters)) if inner not in found]
    return found


def _conditions(letter: Any, parts: Sequence[Any], taken: Collection[str]) -> Iterator[Formula]:
    subject = symbol(name_of(letter))
    if isinstance(letter, sympy.MatrixSymbol):
        # A matrix cannot be declared complex, but nobody conjugates one that is meant to be real.
        is_complex = any(isinstance(part, _COMPLEX_OPERATIONS) and part.has(letter) for part in parts)
        shape = letter.shape[:1] if letter.cols == 1 else letter.shape
        yield member(subject, "C" if is_complex else "R", *map(from_sympy, shape))
    elif isinstance(letter, sympy.FunctionClass | sympy.IndexedBase):
        for term in _terms(letter, parts, taken):
            yield from assumed_of(letter, term)
    else:
        yield from assumed_of(letter, subject)
    if is_random(letter):
        yield from _distributed(letter, subject)
    elif isinstance(letter, sympy.Idx):
        ends = ((letter.lower, ">="), (letter.upper, "<="))
        yield from (relation(subject, sign, from_sympy(end)) for end, sign in ends if not end.is_infinite)


def _terms(letter: Any, parts: Sequence[Any], taken: Collection[str]) -> Iterator[Formula]:
    """The general term of a sequence or value of a function, of which a condition holds for all arguments."""
    subject = symbol(name_of(letter))
    for part in parts:
        if isinstance(part, sympy.Indexed) and part.base == letter:
            yield Formula(Head.INDEXED, (subject, *_unused("klmjn", len(part.indices), taken)))
        elif isinstance(part, AppliedUndef) and part.func == letter:
            # A proof uses only what is said of the very value that it meets.
            is_general = all(arg.is_Symbol and name_of(arg) in taken for arg in part.args)
            yield (
                from_sympy(part)
                if is_general
                else Formula(Head.APPLY, (subject, *_unused("tsuv", len(part.args), taken)))
            )


def _unused(usual: str, many: int, taken: Collection[str]) -> Iterator[Formula]:
    names = chain(usual, (f"{usual[0]}_{{{k}}}" for k in count(1)))
    return islice((symbol(name) for name in names if name not in taken), many)


def _distributed(letter: Any, subject: Formula) -> Iterator[Formula]:
    if not _has_law(letter):
        yield Formula(Head.PROPERTY, (subject,), "random")
        return
    name, parameters = _law(letter)
    yield Formula(Head.DISTRIBUTED, (subject, Formula(Head.DISTRIBUTION, tuple(map(from_sympy, parameters)), name)))
    if name in ("normal", "lognormal") and not (deviation := letter.pspace.distribution.args[1]).is_positive:
        yield relation(from_sympy(deviation), ">", number(0))  # which its square does not show


def _has_law(letter: Any) -> bool:
    return is_random(letter) and type(letter.pspace).__name__ != "PSpace"


def _law(letter: Any) -> tuple[str, tuple[Any, ...]]:
    law = getattr(letter.pspace, "distribution", letter.pspace)
    name, convert = _LAWS.get(type(law).__name__, ("", lambda *_: ()))
    if any(is_random(part) for part in sympy.preorder_traversal(law)):
        raise Inexpressible(
            f"the distribution of {letter} depends on a random variable; write it in terms of independent ones"
        )
    if not type(law).__module__.startswith("sympy.") or not (parameters := convert(*law.args)):
        known = ", ".join(kind.removesuffix("Distribution") for kind in _LAWS)
        raise Inexpressible(
            f"the distribution of {letter}, a {type(law).__name__}, is not supported; use one of {known}"
        )
    return name, parameters
