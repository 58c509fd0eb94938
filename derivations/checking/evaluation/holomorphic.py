"""An integrand continued into the complex plane, which is what lets Arb enclose its integral."""

from collections.abc import Callable

from flint import acb

from derivations.checking.evaluation.arithmetic import Curve, Holomorphic, Value
from derivations.checking.evaluation.balls import CALL_OVERHEAD, Balls
from derivations.checking.evaluation.compiler import Code, Compiler
from derivations.checking.evaluation.failures import LOCAL_FAILURES, Imprecise
from derivations.formula.functions import Function
from derivations.formula.tree import Formula, Head

_MEROMORPHIC = (
    *("exp", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch"),
    *("erf", "erfc"),
)
_CUT_ALONG_NEGATIVES = ("log", "sqrt")
_ALGEBRA = (Head.SYMBOL, Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE, Head.POWER)
_NOT_A_NUMBER = acb("nan")


class _OffTheCut(Balls):
    """Gives no value near the cut of a root or a logarithm while `must_be_analytic`, and never one on it."""

    must_be_analytic = False

    def _check(self, value: Value) -> None:
        if type(value) is not acb or value.imag != 0 or value.real > 0:
            return
        if self.must_be_analytic or value.real < 0:
            raise Imprecise("it touches a branch cut")

    def power(self, base: Value, exponent: Value) -> Value:
        if self.whole(exponent) is None or type(exponent) is acb:
            self._check(base)
        return super().power(base, exponent)

    def analytic(self, row: Function, value: Value) -> Value:
        if row.name in _CUT_ALONG_NEGATIVES:
            self._check(value)
        return super().analytic(row, value)


def _continues(node: Formula, name: str) -> bool:
    if name not in node.symbols:
        return not node.has(Head.INTEGRAL, Head.REGION_INTEGRAL, Head.LIMIT, Head.SUM, Head.PRODUCT, Head.EXPECTATION)
    if node.head is Head.APPLY:
        # The instances of unknown functions are entire; their inverses are not.
        is_entire = name not in node.args[0].symbols and not node.args[0].has(Head.INVERSE)
        return is_entire and all(_continues(arg, name) for arg in node.args[1:])
    is_known = node.head in _ALGEBRA or (node.head is Head.CALL and node.name in _MEROMORPHIC + _CUT_ALONG_NEGATIVES)
    return is_known and all(_continues(arg, name) for arg in node.args)


def continuation(
    compiler: Compiler, body: Formula, name: str
) -> Callable[[Callable[[Code], Curve]], Holomorphic] | None:
    """None unless every part of the body is known to continue."""
    letters = compiler.letters
    if not isinstance(compiler.numbers, Balls) or letters.has_arrays or letters.random & body.symbols:
        return None
    if not _continues(body, name):
        return None
    numbers = _OffTheCut(compiler.numbers.is_complex, compiler.numbers.budget)
    code = Compiler(numbers, compiler.rules, letters, compiler.in_sum).metered(body)

    def at(curve_of: Callable[[Code], Curve]) -> Holomorphic:
        curve = curve_of(code)

        def function(point: Value, must_be_analytic: bool) -> Value:
            numbers.budget.spend(CALL_OVERHEAD)
            numbers.must_be_analytic = must_be_analytic
            try:
                return acb(curve(point))
            except LOCAL_FAILURES:
                return _NOT_A_NUMBER

        return function

    return at
