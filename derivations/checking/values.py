"""Values of formulas for other uses than a verdict: digits to quote, numbers to plot, and what a value varies with."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import arb, fmpq

from derivations.checking.evaluation import compiler_for
from derivations.checking.evaluation.balls import precision
from derivations.checking.evaluation.failures import Budget, NoValue
from derivations.checking.premises.definitions import unfold
from derivations.checking.premises.model import Model
from derivations.checking.sampling.description import describe
from derivations.checking.sampling.rounds import Round
from derivations.checking.sampling.sampler import PRECISION, Point, Sampler
from derivations.checking.structure import EXPECTATIONS, ZERO, is_equation, key_of, letter_of
from derivations.claim import Claim
from derivations.errors import DerivationsError
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, conjuncts, relation
from derivations.limits import off_the_clock
from derivations.verdict import Digits
lazy from derivations.checking.evaluation.floats import Floats

GUARD_DIGITS = 5
_NOT_CLOSED = (Head.APPLY, Head.INDEXED, Head.LIMIT, Head.ANTIDERIVATIVE, *EXPECTATIONS)


def digits_of(claim: Claim, digits: int) -> Digits | None:
    """Both sides at one point by mpmath, with integrals by quadrature. None unless the claim is in closed form."""
    with off_the_clock():
        floats = Floats  # imports mpmath
    try:
        sampler = Sampler(claim)
        model = sampler.model
        if not is_equation(model.statement) or model.statement.has(*_NOT_CLOSED) or model.letters.has_arrays:
            return None
        numbers = floats(model.is_complex, Budget(float("inf")), digits + GUARD_DIGITS)
        sides = list(map(compiler_for(numbers, model.letters), model.statement.args))
        point = next(filter(lambda point: _is_usable(sampler, point), sampler.points(12)), None)
        if point is None:
            return None
        left, right = (side(point.scope) for side in sides)
    except NoValue:
        return None
    context = numbers.context
    if not context.isfinite(left - right):
        return None
    error = abs(left - right) / (max(abs(left), abs(right)) if left and right else 1)
    agreeing = digits if error == 0 else max(0, min(digits, int(-context.log10(error))))
    return Digits(describe(point.scope), context.nstr(left, digits), context.nstr(right, digits), digits, agreeing)


def _is_usable(sampler: Sampler, point: Point) -> bool:
    """Whether the point is exact, and the cheaper side has a value there."""
    side = min(sampler.model.statement.args, key=lambda side: side.has(Head.INTEGRAL, Head.REGION_INTEGRAL))
    with precision(PRECISION):
        try:
            sampler.compiler(side)(point.scope)
        except NoValue:
            return False
    return all(type(point[name]) is not arb for name in sampler.variables)


def _unknowns(model: Model) -> set[str]:
    """The functions, sequences and random variables for which the sampler would make up an example."""
    terms = (node for node in model.statement.walk() if node.head in (Head.APPLY, Head.INDEXED))
    letters = {letter_of(term) for term in terms if key_of(term) not in model.recurrences}
    return {letter for letter in letters | model.chance.random if letter} - model.chance.laws.keys()


def evaluate_at(formula: Formula, values: Mapping[str, Fraction | float], assuming: Sequence[Formula] = ()) -> float:
    """The formula's value. Of the assumptions only definitions are used, and a given value overrides its own."""
    facts = [
        fact for stated in assuming for fact in conjuncts(stated) if is_equation(fact) or fact.head is Head.DISTRIBUTED
    ]
    facts = [fact for fact in facts if fact.args[0].head is not Head.SYMBOL or fact.args[0].name not in values]
    defined = unfold(Claim(relation(formula, "=", ZERO), tuple(facts)))
    exact = {name: fmpq(*Fraction(value).as_integer_ratio()) for name, value in values.items()}
    try:
        sampler = Sampler(
            Claim(defined.statement, tuple(f for f in defined.assuming if f.has(Head.INDEXED, Head.DISTRIBUTION))),
            bits=53,
        )
        if missing := sorted(
            (set(sampler.variables) & defined.statement.symbols) - values.keys() | _unknowns(sampler.model)
        ):
            raise DerivationsError(f"no value is given for {', '.join(missing)}")
        sampler.add_instances(exact, Round(0))
        with precision(PRECISION):
            value = sampler.compiler(sampler.model.statement.args[0])(exact)
    except NoValue as failure:
        raise DerivationsError(f"{to_latex(formula)} has no value at {dict(values)}: {failure}") from failure
    if type(value) not in (fmpq, arb):
        raise DerivationsError(f"{to_latex(formula)} is not a real number at {dict(values)}")
    return float(value)
