"""Formula -> value: one rule for each kind of node and each function."""

from collections.abc import Callable
from fractions import Fraction
from math import gcd

from derivations.checking.evaluation.densities import density_of
from derivations.checking.evaluation.differentiation import OFF_THE_BORDERS, orders_of
from derivations.checking.evaluation.failures import NoValue
from derivations.checking.proving import calculus, limits, probability, regions, series, special, sums
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.matrices import matrices_of
from derivations.checking.proving.powers import absolute, exp, log, power, square_root
from derivations.checking.proving.ring import Value
from derivations.checking.proving.shapes import shape_of
from derivations.checking.proving.waves import cos_sin
from derivations.checking.structure import ONE, is_call, letter_of
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

_LONGEST_NUMERAL = 2000


def value_of(algebra: Algebra, node: Formula) -> Value:
    if algebra.letters.arrays and (found := _of_arrays(algebra, node)) is not None:
        return found
    if node.head not in _RULES:
        raise OutOfReach
    return _RULES[node.head](algebra, node)


def _of_arrays(algebra: Algebra, node: Formula) -> Value | None:
    letters = algebra.letters
    require(not letters.is_array(node))
    if node.head in (Head.MULTIPLY, Head.POWER, Head.CALL) and any(shape_of(letters, arg) for arg in node.args):
        require(shape_of(letters, node) is None)
        return matrices_of(algebra).scalar(node)
    return None


def _number(algebra: Algebra, node: Formula) -> Value:
    require(len(node.name) <= _LONGEST_NUMERAL)
    return algebra.number(Fraction(node.name))


def _constant(algebra: Algebra, node: Formula) -> Value:
    require(node.name in ("e", "pi", "i"))
    return exp(algebra, algebra.number(1)) if node.name == "e" else algebra.pi if node.name == "pi" else algebra.i


def _symbol(algebra: Algebra, node: Formula) -> Value:
    if node.name in algebra.letters.nonreal and node.name in algebra.letters.free:
        return _complex(algebra, node, node.name, ())
    return algebra.symbol(node)


def _complex(algebra: Algebra, node: Formula, kind: str, args: tuple[Value, ...]) -> Value:
    x, y = (algebra.unknown(f"{part} of {kind}", args, tree.call(part, node), real=True) for part in ("re", "im"))
    return x + algebra.i * y


def _name_and_arguments(algebra: Algebra, node: Formula) -> tuple[str, tuple[Value, ...]]:
    """What tells this unknown from others: its letter with any marks, and all its indices and arguments."""
    if node.head is Head.SYMBOL:
        return node.name, ()
    require(node.head in (Head.INDEXED, Head.APPLY, Head.PRIME, Head.INVERSE))
    name, args = _name_and_arguments(algebra, node.args[0])
    return f"{node.head}({name}, {len(node.args)}, {node.name})", (*args, *map(algebra.value, node.args[1:]))


def _term(algebra: Algebra, node: Formula) -> Value:
    letters, base = algebra.letters, node.args[0]
    require(base.head in (Head.SYMBOL, Head.INDEXED, Head.APPLY))
    kind, args = _name_and_arguments(algebra, node)
    if letter_of(node) in letters.nonreal:
        return _complex(algebra, node, kind, args)
    if len(args) == len(node.args) - 1 == 2 and letters.is_symmetric(node) and algebra.find(kind, *args[::-1]):
        args = args[::-1]
    formula = node.with_args(base, *(arg.formula for arg in args[1 - len(node.args) :]))
    if not algebra.find(kind, *args):
        algebra.unknown(kind, args, formula)
        for instantiate in algebra.for_all_indices:
            instantiate(formula)
    return algebra.unknown(kind, args, formula)


def _application(algebra: Algebra, node: Formula) -> Value:
    function, orders = node.args[0], orders_of(node)
    while function.head is Head.PRIME and len(orders) == 1 and (order := algebra.value(function.args[1]).whole):
        require(order > 0)
        function, orders = function.args[0], (orders[0] + order,)
    values = [algebra.value(argument) for argument in node.args[1:]]
    inner = values[0].atom.formula if len(values) == 1 and values[0].atom else None
    if inner and inner.head is Head.APPLY and not inner.name and orders == (0,) and _undo(function, inner.args[0]):
        return algebra.value(inner.args[1])
    sign = 1
    has_parity = len(values) == 1 and function.head is Head.SYMBOL and algebra.letters.has(function, "even", "odd")
    if has_parity and values[0].numerator.leading_coefficient() < 0:
        values, sign = [-values[0]], (-1) ** (orders[0] + algebra.letters.has(function, "odd"))
    name = " ".join(map(str, orders)) if any(orders) else ""
    formula = Formula(Head.APPLY, (function, *(value.formula for value in values)), name)
    kind, args = _name_and_arguments(algebra, formula)
    real = all(value.is_real for value in values) and letter_of(node) not in algebra.letters.nonreal
    return algebra.unknown(kind, args, formula, real=real) * sign


def _undo(outer: Formula, inner: Formula) -> bool:
    return Formula(Head.INVERSE, (outer,)) == inner or Formula(Head.INVERSE, (inner,)) == outer


def _quotient(algebra: Algebra, node: Formula) -> Value:
    above, below = node.args
    if above == ONE and is_call(below, "gamma"):
        return special.reciprocal_gamma(algebra, algebra.value(below.args[0]))
    return algebra.value(above) / algebra.value(below)


def _power(algebra: Algebra, node: Formula) -> Value:
    base, exponent = node.args
    if base.head is Head.CONSTANT and base.name == "e":
        return exp(algebra, algebra.value(exponent))
    return power(algebra, algebra.value(base), algebra.value(exponent))


def _cases(algebra: Algebra, node: Formula) -> Value:
    for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
        holds = algebra.decide(condition)
        require(holds is not None)
        if node.name == OFF_THE_BORDERS:
            borders = (part for part in condition.walk() if part.head is Head.RELATION)
            require(all(algebra.decide(Formula(Head.RELATION, border.args, "!=")) for border in borders))
        if holds:
            return algebra.value(value)
    raise OutOfReach


def _density(algebra: Algebra, node: Formula) -> Value:
    try:
        return algebra.value(density_of(*node.args))
    except NoValue as error:
        raise OutOfReach from error


def _call(algebra: Algebra, node: Formula) -> Value:
    require(node.name in _FUNCTIONS)
    return _FUNCTIONS[node.name](algebra, *map(algebra.value, node.args))


def _sinh(algebra: Algebra, x: Value, sign: int = -1) -> Value:
    growth = exp(algebra, x)
    return (growth + sign / growth) / 2


def _ratio(pair: tuple[Value, Value]) -> Value:
    return pair[1] / pair[0]


def _real(value: Value) -> Value:
    require(value.is_real)
    return value


def _gcd(algebra: Algebra, first: Value, second: Value) -> Value:
    if first.whole is None or second.whole is None:
        return algebra.function("gcd", first, second)
    return algebra.number(gcd(first.whole, second.whole))


def _conjugate(algebra: Algebra, value: Value) -> Value:
    x, y = special.complex_parts(algebra, value)
    return x if y == 0 else x - algebra.i * y


def _unless_complex(algebra: Algebra, value: Value) -> Value:
    """The argument of a function whose branches off the real line are a matter of convention."""
    require(not algebra.letters.complex)
    return value


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": exp,
    "log": log,
    "log_base": lambda a, x, base: log(a, x) / log(a, base),
    "sqrt": square_root,
    "root": lambda a, x, degree: power(a, x, 1 / degree),
    "abs": absolute,
    "sign": special.sign,
    "floor": special.floor_of,
    "ceiling": lambda a, x: -special.floor_of(a, -x),
    "max": special.maximum,
    "min": lambda a, *values: -special.maximum(a, *(-x for x in values)),
    "mod": lambda a, x, m: x - m * special.floor_of(a, x / m),
    "gcd": _gcd,
    "sin": lambda a, x: cos_sin(a, x)[1] if x.is_real else _sinh(a, a.i * x) / a.i,
    "cos": lambda a, x: cos_sin(a, x)[0] if x.is_real else _sinh(a, a.i * x, 1),
    "tan": lambda a, x: _ratio(cos_sin(a, _real(x))),
    "cot": lambda a, x: _ratio(cos_sin(a, _real(x))[::-1]),
    "sec": lambda a, x: 1 / cos_sin(a, _real(x))[0],
    "csc": lambda a, x: 1 / cos_sin(a, _real(x))[1],
    "asin": special.asin,
    "acos": lambda a, x: a.pi / 2 - special.asin(a, x),
    "atan": special.atan,
    "acot": special.acot,
    "asec": lambda a, x: a.pi / 2 - special.asin(a, 1 / x),
    "acsc": lambda a, x: special.asin(a, 1 / x),
    "sinh": _sinh,
    "cosh": lambda a, x: _sinh(a, x, 1),
    "tanh": lambda a, x: _sinh(a, x) / _sinh(a, x, 1),
    "coth": lambda a, x: _sinh(a, x, 1) / _sinh(a, x),
    "sech": lambda a, x: 1 / _sinh(a, x, 1),
    "csch": lambda a, x: 1 / _sinh(a, x),
    "asinh": lambda a, x: log(a, _real(x) + square_root(a, x**2 + 1)),
    "acosh": lambda a, x: log(a, _unless_complex(a, x) + square_root(a, x**2 - 1)),
    "atanh": lambda a, x: log(a, (1 + _unless_complex(a, x)) / (1 - x)) / 2,
    "acoth": lambda a, x: log(a, (_unless_complex(a, x) + 1) / (x - 1)) / 2,
    "factorial": lambda a, x: special.gamma(a, x + 1),
    "double_factorial": special.double_factorial,
    "binomial": special.binomial,
    "gamma": special.gamma,
    "beta": special.beta,
    "digamma": lambda a, x: special.polygamma(a, a.number(0), x),
    "polygamma": special.polygamma,
    "zeta": special.zeta,
    "erf": special.erf,
    "erfc": lambda a, x: 1 - special.erf(a, x),
    "erfinv": lambda a, x: a.function("erfinv", x),
    "re": lambda a, x: special.complex_parts(a, x)[0],
    "im": lambda a, x: special.complex_parts(a, x)[1],
    "arg": special.argument,
    "conjugate": _conjugate,
    "kronecker": special.kronecker,
    "transpose": lambda a, x: x,
    "trace": lambda a, x: x,
    "det": lambda a, x: x,
}

_RULES: dict[Head, Callable[[Algebra, Formula], Value]] = {
    Head.NUMBER: _number,
    Head.SYMBOL: _symbol,
    Head.CONSTANT: _constant,
    Head.INDEXED: _term,
    Head.ADD: lambda a, node: a.total(map(a.value, node.args)),
    Head.NEGATE: lambda a, node: -a.value(node.args[0]),
    Head.MULTIPLY: lambda a, node: a.product(map(a.value, node.args)),
    Head.DIVIDE: _quotient,
    Head.POWER: _power,
    Head.CALL: _call,
    Head.APPLY: _application,
    Head.DERIVATIVE: calculus.derivative,
    Head.INTEGRAL: regions.integral,
    Head.REGION_INTEGRAL: regions.region_integral,
    Head.SUM: lambda a, node: (sums.finite_sum if sums.is_finite(node) else series.infinite_sum)(a, node),
    Head.PRODUCT: sums.product,
    Head.LIMIT: lambda a, node: limits.finite(limits.limit_of(a, node)),
    Head.AT: limits.evaluated_at,
    Head.BRACKET: limits.evaluated_at,
    Head.CASES: _cases,
    Head.EXPECTATION: probability.moment,
    Head.VARIANCE: probability.moment,
    Head.COVARIANCE: probability.moment,
    Head.PROBABILITY: probability.probability,
    Head.DENSITY: _density,
}
