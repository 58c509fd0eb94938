"""Whether a statement holds at one point, with as much precision as that takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from flint import acb, arb, fmpq

from derivations.checking.evaluation import conditions
from derivations.checking.evaluation.algebra import SPECTRAL
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import ball, infinite_sign, may_be_zero, precision
from derivations.checking.evaluation.compiler import Compiler, Scope
from derivations.checking.evaluation.conditions import ORDERINGS
from derivations.checking.evaluation.derivatives import LAYOUT, LAYOUTS, is_gradient
from derivations.checking.evaluation.failures import Exhausted, Imprecise, NoValue, Undefined, Unsettled
from derivations.checking.evaluation.matrices import ARRAYS, Identity, Matrix, Mismatch, as_matrix
from derivations.checking.structure import ZERO, is_call, rewrite, whole_number
from derivations.formula.tree import Formula, Head

EXACT = 1000  # the digits to which equal fractions are said to agree
ENOUGH_DIGITS = 30
LEAST_DIGITS = 6
APPROXIMATION = fmpq(1, 100)


@dataclass(frozen=True)
class Outcome:
    holds: bool
    lhs: Value
    rhs: Value
    digits: int = EXACT  # to which the sides agree, or for an inequality are known
    is_rounded: bool = False  # it holds only as far as a decimal goes
    is_tied: bool = False  # a strict relation whose sides could not be told apart


type Test = Callable[[Scope], Outcome]


def _digits(gap: Value, left: Value, right: Value) -> int:
    """Relative to the sides, unless both may be zero."""
    error = ball(gap).abs_upper()
    if error == 0:
        return EXACT
    scale = ball(left).abs_lower().max(ball(right).abs_lower())
    ratio = (scale if scale > 0 else arb(1)) / error
    return EXACT if ratio > 10**EXACT else int(float(ratio.log()) / 2.3026) if ratio > 1 else 0


def _scalars(name: str, left: Value, right: Value) -> Outcome:
    signs = infinite_sign(left), infinite_sign(right)
    if not all(sign or type(side) is fmpq or side.is_finite() for sign, side in zip(signs, (left, right), strict=True)):
        raise Imprecise("rounding error swamps the value")
    gap = fmpq(signs[0] - signs[1]) if any(signs) else left - right
    if name in ORDERINGS and type(gap) is acb:
        if gap.imag != 0:
            raise Unsettled("an inequality between complex numbers means nothing")
        gap = gap.real
    if gap != 0 or gap == 0:
        if name in ORDERINGS:
            return Outcome(ORDERINGS[name](1 if gap > 0 else -1 if gap < 0 else 0, 0), left, right)
        return Outcome((gap == 0) == (name != "!="), left, right)
    return Outcome(True, left, right, _digits(gap, left, right), is_tied=name in ("<", ">", "!="))


def compare(name: str, left: Value, right: Value, *, any_orientation: bool = False) -> Outcome:
    """Raises `NoValue` where the values cannot be compared. Sides that cannot be told apart count as equal."""
    if not isinstance(left, ARRAYS) and not isinstance(right, ARRAYS):
        return _scalars(name, left, right)
    if name in ORDERINGS:
        raise Unsettled("an inequality between matrices has several meanings")
    pairs = _entries(left, right, any_orientation)
    outcomes = [_scalars("=", *pair) for pair in pairs]
    digits, is_equal = min(outcome.digits for outcome in outcomes), all(outcome.holds for outcome in outcomes)
    if name == "!=":
        return Outcome(not is_equal or digits < EXACT, left, right, digits, is_tied=is_equal and digits < EXACT)
    return Outcome(is_equal, left, right, digits)


def _entries(left: Value, right: Value, any_orientation: bool) -> list[tuple[Value, Value]]:
    known = next((side for side in (left, right) if isinstance(side, Matrix)), None)
    if known is None:
        return [(getattr(left, "scale", left), getattr(right, "scale", right))]

    def like(side: Value) -> Matrix:
        if isinstance(side, Identity):
            return side.sized(known.size)
        if not isinstance(side, Matrix) and may_be_zero(side):
            return known.map(lambda _: side)
        return as_matrix(side)

    first, second = like(left), like(right)
    if first.shape != second.shape and not (any_orientation and first.is_vector and first.shape == second.shape[::-1]):
        raise Mismatch
    return list(zip(first.entries, second.entries, strict=True))


def shared_digits(left: Value, right: Value | None) -> int:
    """How many leading digits two unequal values have in common, in the entry where they differ most."""
    if right is None:
        return 0
    pairs = [(a, b) for a, b in _entries(left, right, any_orientation=True) if ball(a - b).is_finite() and a != b]
    return min((_digits(a - b, a, b) for a, b in pairs), default=0)


def holds(name: str, left: Value | None, right: Value | None) -> bool | None:
    """Whether the relation holds between two values, or None if they are too rough to say."""
    if left is None or right is None:
        return None
    try:
        with precision(256):
            outcome = compare("=" if name == "approx" else name, left, right)
    except NoValue:
        return None
    return None if outcome.is_tied or (outcome.holds and outcome.digits < LEAST_DIGITS) else outcome.holds


def last_place(side: Formula, *, integers: bool = False) -> Value | None:
    """The unit of the last digit, if the side is just a decimal, perhaps with a sign or a power of ten."""
    if side.head is Head.NEGATE:
        return last_place(side.args[0], integers=integers)
    if side.head is Head.NUMBER:
        return fmpq(1, 10 ** len(side.name.partition(".")[2])) if integers or "." in side.name else None
    if side.head is Head.DIVIDE and whole_number(side.args[1]) == 100 and side.args[0].head is Head.NUMBER:
        return None if (unit := last_place(side.args[0])) is None else unit / 100
    if side.head is Head.MULTIPLY and len(side.args) == 2 and side.args[1].head is Head.POWER:
        base, exponent = map(whole_number, side.args[1].args)
        unit = last_place(side.args[0], integers=integers)
        if unit is not None and base == 10 and exponent is not None and abs(exponent) < 1000:
            return unit * fmpq(10) ** exponent
    return None


def _is_rounding(value: Value, decimal: Value, unit: Value) -> bool:
    """Whether the decimal may be the value, rounded or cut off."""
    if type(value) not in (fmpq, arb):
        return False
    excess = value - decimal if decimal > 0 else decimal - value if decimal < 0 else abs(value)
    return not (excess < -unit / 2 or excess >= unit)


def _relation(compiler: Compiler, node: Formula) -> Test:
    left, right = map(compiler, node.args)
    name, is_approximate = node.name.replace("approx", "="), node.name == "approx"
    units = [last_place(side, integers=is_approximate) if name == "=" else None for side in node.args]
    any_orientation = compiler.letters.has_arrays and any(
        part.head is Head.TUPLE or is_gradient(part, compiler.letters.whole_arrays)
        for side in node.args
        for part in rewrite(side, lambda n: ZERO if n.head is Head.MATRIX else None).walk()
    )

    def test(scope: Scope) -> Outcome:
        values = left(scope), right(scope)
        outcome = compare(name, *values, any_orientation=any_orientation)
        if outcome.holds:
            return outcome
        for k, unit in enumerate(units):
            if unit is not None and _is_rounding(values[1 - k], values[k], unit):
                return replace(outcome, holds=True, is_rounded=True, digits=len(str(abs(values[k] / unit))))
        if is_approximate:
            is_number = not node.symbols and not any(isinstance(value, ARRAYS) for value in values)
            if not is_number or not abs(values[0] - values[1]) < APPROXIMATION * abs(values[0]):
                raise Unsettled("it is an approximation, and says nothing of how close")
            return replace(outcome, holds=True, is_rounded=True, digits=2)
        return outcome

    return test


def _combined(tests: list[Test], needs_all: bool) -> Test:
    """A conjunction skips the parts that have no value. A disjunction fails only if every part that fits does."""

    def test(scope: Scope) -> Outcome:
        outcomes, failures = [], []
        for part in tests:
            try:
                outcomes.append(part(scope))
            except Exhausted:
                raise
            except NoValue as failure:
                failures.append(failure)
            if outcomes and outcomes[-1].holds != needs_all:
                return outcomes[-1]
        doubts = [failure for failure in failures if not isinstance(failure, Undefined | Mismatch)]
        if doubts or not outcomes:
            raise (doubts or failures)[0]
        return min(outcomes, key=lambda outcome: outcome.digits) if needs_all else outcomes[0]

    return test


def criterion(compiler: Compiler, statement: Formula) -> Test:
    """Raises `NoValue` if the statement's form rules out any value."""
    if statement.head in (Head.AND, Head.OR) and statement.args:
        return _combined([criterion(compiler, part) for part in statement.args], statement.head is Head.AND)
    if statement.head is not Head.RELATION:
        condition = conditions.condition(compiler, statement)
        subject = compiler(statement.args[0]) if statement.args else condition
        return lambda scope: Outcome(condition(scope), subject(scope), None)
    test = _relation(compiler, statement)
    if any(is_gradient(part, compiler.letters.whole_arrays) for part in statement.walk()):
        return _combined([_with(test, {LAYOUT: layout}) for layout in LAYOUTS], needs_all=False)
    if any(is_call(part, "norm") and len(part.args) == 1 for part in statement.walk()):
        return _combined([test, _with(test, {SPECTRAL: True})], needs_all=False)
    return test


def _with(test: Test, convention: Scope) -> Test:
    return lambda scope: test(scope | convention)


def decide(test: Test, scope: Scope, precisions: tuple[int, ...]) -> Outcome:
    """Raises the precision until the sides differ, or agree to enough digits."""
    for bits in precisions[:-1]:
        with precision(bits):
            try:
                outcome = test(scope)
            except Imprecise:
                continue
        if not outcome.is_tied and (not outcome.holds or outcome.is_rounded or outcome.digits >= ENOUGH_DIGITS):
            return outcome
    with precision(precisions[-1]):
        outcome = test(scope)
    if outcome.holds and not outcome.is_rounded and outcome.digits < LEAST_DIGITS:
        raise Imprecise("rounding error swamps the value")
    return outcome
