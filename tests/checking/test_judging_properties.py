"""Generated formulas: a true rewrite is never refuted, and a changed value is never confirmed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.checking import Effort, judge
from derivations.checking.evaluation.differentiation import Differentiator
from derivations.claim import Claim
from derivations.formula.tree import (
    Formula,
    Head,
    add,
    call,
    constant,
    divide,
    multiply,
    negate,
    number,
    power,
    relation,
    subtract,
    symbol,
)
from derivations.verdict import Verdict

X, Y, ONE, TWO = symbol("x"), symbol("y"), number(1), number(2)
UNARY = ("sin", "cos", "tan", "exp", "log", "sqrt", "abs", "atan", "asin", "tanh", "floor", "sign", "gamma", "erf")
SMOOTH = ("sin", "cos", "atan", "tanh", "erf", "asinh")


def formulas(functions, partial):
    def extend(parts):
        built = [
            st.builds(add, parts, parts),
            st.builds(multiply, parts, parts),
            st.builds(negate, parts),
            st.builds(call, st.sampled_from(functions), parts),
            st.builds(power, parts, st.integers(1, 3).map(number)),
        ]
        risky = [
            st.builds(divide, parts, parts),
            st.builds(power, parts, parts),
            st.builds(call, st.just("max"), parts, parts),
        ]
        return st.one_of(*built, *(risky if partial else ()))

    leaves = st.sampled_from([X, Y, constant("pi")]) | st.integers(0, 5).map(number)
    return st.recursive(leaves, extend, max_leaves=6)


ANY, TAME = formulas(UNARY, partial=True), formulas(SMOOTH, partial=False)
IDENTITIES = (
    lambda a, b: (multiply(add(a, b), subtract(a, b)), subtract(power(a, TWO), power(b, TWO))),
    lambda a, b: (call("exp", add(a, b)), multiply(call("exp", a), call("exp", b))),
    lambda a, b: (add(call("log", a), call("log", b)), call("log", multiply(a, b))),
    lambda a, b: (multiply(b, call("sqrt", power(a, TWO))), multiply(call("abs", a), b)),
    lambda a, b: (add(b, power(call("sin", a), TWO)), add(ONE, b, negate(power(call("cos", a), TWO)))),
    lambda a, b: (divide(multiply(a, b), b), a),
    lambda a, b: (add(call("max", a, b), call("min", a, b)), add(a, b)),
)


@settings(max_examples=settings().max_examples * 4)
@given(ANY, ANY, st.sampled_from(IDENTITIES))
def test_a_true_rewrite_never_gets_a_counterexample(a, b, identity):
    left, right = identity(a, b)
    judgement = judge(Claim(relation(left, "=", right)), Effort.NUMERIC)
    assert judgement.verdict is not Verdict.REFUTED or judgement.rule == "undefined-side"


@settings(max_examples=settings().max_examples * 4)
@given(TAME, st.integers(0, 40))
def test_a_changed_value_is_refuted(formula, smallness):
    changed = add(formula, power(number(10), number(-smallness)))
    assert judge(Claim(relation(formula, "=", changed)), Effort.CHEAP).verdict is Verdict.REFUTED


@given(ANY, ANY)
def test_a_strict_inequality_and_its_reverse_are_never_both_confirmed(a, b):
    verdicts = [judge(Claim(relation(a, name, b)), Effort.NUMERIC).verdict for name in ("<", ">=")]
    assert not all(verdict.confirms for verdict in verdicts)


@given(TAME)
def test_integrating_a_derivative_gives_back_the_difference(formula):
    integral = Formula(Head.INTEGRAL, (Differentiator(X)(formula), X, number(0), ONE))
    difference = Formula(Head.BRACKET, (formula, X, number(0), ONE))
    assert judge(Claim(relation(integral, "=", difference)), Effort.NUMERIC).verdict is not Verdict.REFUTED
