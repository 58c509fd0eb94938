import pytest
from sympy import And, Eq, Symbol, sqrt

from derivations import DerivationsError, Equal, Verdict
from derivations.checking import judge
from derivations.encoding.mixed import claim_from

x, p = Symbol("x"), Symbol("p", positive=True)


@pytest.mark.parametrize(
    ("statement", "assumptions", "verdict"),
    [
        (Equal(sqrt(x**2), x), [], Verdict.REFUTED),
        (Equal(sqrt(x**2), x), [x > 0], Verdict.PROVED),
        (Equal(sqrt(x**2), x), ["x > 0"], Verdict.PROVED),
        (r"\sqrt{x^2} = x", [x > 0], Verdict.PROVED),
        (Equal(sqrt((p + x) ** 2), p + x), [x > 0], Verdict.PROVED),
        (And(x < x**2, x**2 < x**3), [x > 1], Verdict.PROVED),
    ],
)
def test_sympy_and_latex_mix(statement, assumptions, verdict):
    assert judge(claim_from(statement, assumptions)).verdict is verdict


@pytest.mark.parametrize(
    ("statement", "assumptions", "message"),
    [
        (Eq(x, x), [], "evaluate=False"),
        (x + 1, [], "must be a SymPy relation"),
        (Equal(x, 1), [p < 0], "is false"),
        (Equal(x, 1), [r"x > \frac{"], "cannot read"),
    ],
)
def test_what_is_no_claim_is_explained(statement, assumptions, message):
    with pytest.raises(DerivationsError, match=message):
        claim_from(statement, assumptions)
