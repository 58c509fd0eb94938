"""The walker's rules for numbers, letters, arithmetic, functions and matrices."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import fmpq, fmpz

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.balls import Balls
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.differentiation import orders_of
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.evaluation.matrices import ARRAYS, Identity, LinearAlgebra, as_matrix, from_blocks
from derivations.checking.evaluation.probability import law_of
from derivations.checking.evaluation.roots import only_root
from derivations.checking.structure import CONDITIONS, DIMENSION, key_of, whole_number
from derivations.formula.tree import Formula, Head, call, constant, number, power

HIGHEST_ORDER = 40
SPECTRAL = object()  # in a scope, it makes the plain norm of a matrix the spectral norm and not Frobenius's
_ONLY_FOR_ARRAYS = ("transpose", "adjoint", "trace", "det", "diag", "norm", "inner", "cross", "hadamard")


def rational(digits: str) -> Value:
    """The exact value of a numeral, of any length."""
    whole, _, fraction = digits.partition(".")
    return fmpq(fmpz(whole + fraction), 10 ** len(fraction))


def _number(compiler: Compiler, node: Formula) -> Code:
    value = compiler.numbers.lift(rational(node.name))
    return lambda _: value


def _constant(compiler: Compiler, node: Formula) -> Code:
    if node.name == "identity":
        identity = Identity(compiler.numbers.lift(1))
        return lambda _: identity
    value_of, name = compiler.numbers.constant, node.name
    return lambda _: value_of(name)


def _lifted(compiler: Compiler, code: Code) -> Code:
    """Points hold rationals and balls, which only the other arithmetic has to convert."""
    lift = compiler.numbers.lift
    return code if isinstance(compiler.numbers, Balls) else lambda scope: lift(code(scope))


def _held(scope: Scope, key: str) -> Value:
    if key not in scope:
        raise Unsettled(f"${key}$ has no value")
    return scope[key]


def _symbol(compiler: Compiler, node: Formula) -> Code:
    name = node.name
    if name in compiler.letters.random:
        return _lifted(compiler, lambda scope: scope[name] if name in scope else law_of(scope, name).read(scope, ()))
    return _lifted(compiler, lambda scope: scope[name] if name in scope else _held(scope, name))


def _indices(compiler: Compiler, node: Formula) -> Callable[[Scope], tuple[int, ...]]:
    codes = [compiler.integer(index) for index in node.args[1:]]
    return lambda scope: tuple([code(scope) for code in codes])


def _indexed(compiler: Compiler, node: Formula) -> Code:
    base, indices, key = node.args[0], _indices(compiler, node), key_of(node)
    if base.head is Head.CONSTANT and base.name == "identity":
        one = compiler.numbers.lift(1)
        if len(node.args) == 2:
            return lambda scope: Identity(one).sized(min(indices(scope)[0], 50))
        return compiler(call("kronecker", *node.args[1:3]))
    if base.head is not Head.SYMBOL or base.name in compiler.letters.whole_arrays:
        array = compiler(base)
        return lambda scope: _entry(array(scope), indices(scope))
    if base.name in compiler.letters.random:
        return _lifted(compiler, lambda scope: law_of(scope, base.name).read(scope, indices(scope)))
    return _lifted(compiler, lambda scope: _held(scope, key).entry(indices(scope)))


def _entry(array: Value, indices: tuple[int, ...]) -> Value:
    return (array if hasattr(array, "entry") else as_matrix(array)).entry(indices)


def _add(compiler: Compiler, node: Formula) -> Code:
    first, *rest = map(compiler, node.args)

    def total(scope: Scope) -> Value:
        value = first(scope)
        for term in rest:
            value = value + term(scope)
        return value

    return total


def _negate(compiler: Compiler, node: Formula) -> Code:
    operand = compiler(node.args[0])
    return lambda scope: -operand(scope)


def _multiply(compiler: Compiler, node: Formula) -> Code:
    first, *rest = codes = list(map(compiler, node.args))
    if node.name == "dot" and compiler.letters.has_arrays:
        dot = LinearAlgebra(compiler.numbers).dot
        return lambda scope: reduce(dot, [code(scope) for code in codes])

    def product(scope: Scope) -> Value:
        value = first(scope)
        for factor in rest:
            value = value * factor(scope)
        return value

    return product


def _divide(compiler: Compiler, node: Formula) -> Code:
    numerator, denominator = map(compiler, node.args)
    divide, one = compiler.numbers.divide, compiler.numbers.lift(1)
    if compiler.letters.has_arrays:
        return lambda scope: numerator(scope) * divide(one, _scalar(denominator(scope)))
    return lambda scope: divide(numerator(scope), denominator(scope))


def _scalar(value: Value) -> Value:
    if isinstance(value, ARRAYS):
        raise Unsettled("a vector or matrix stands where a number is needed")
    return value


def _power(compiler: Compiler, node: Formula) -> Code:
    if node.args[0].head is Head.CONSTANT and node.args[0].name == "e":
        return compiler(call("exp", node.args[1]))
    # A variable base of a fractional power is taken to be positive.
    if not node.symbols and (odd_root := as_odd_root(node)) is not None:
        return compiler(odd_root)
    base, exponent = map(compiler, node.args)
    raised, algebra = compiler.numbers.power, LinearAlgebra(compiler.numbers)
    if not compiler.letters.has_arrays and (compiler.in_sum or whole_number(node.args[1])):
        return lambda scope: raised(base(scope), exponent(scope))

    def general(scope: Scope) -> Value:
        low, high = base(scope), exponent(scope)
        if isinstance(low, ARRAYS) or isinstance(high, ARRAYS):
            return algebra.power(low, high)
        if not compiler.in_sum and low == 0 and high == 0:
            raise Unsettled("authors differ on $0^0$")
        return raised(low, high)

    return general


def as_odd_root(node: Formula) -> Formula | None:
    """A power by a fraction with an odd denominator, read so that (-8)^{2/3} is 4."""
    if node.head is not Head.POWER:
        return None
    base, exponent = node.args
    sign, ratio = (-1, exponent.args[0]) if exponent.head is Head.NEGATE else (1, exponent)
    if ratio.head is not Head.DIVIDE or constant("i") in base.walk():
        return None
    top, bottom = map(whole_number, ratio.args)
    if top is None or not bottom or (value := Fraction(sign * top, bottom)).denominator % 2 == 0:
        return None
    return power(call("root", base, number(value.denominator)), number(value.numerator))


def _call(compiler: Compiler, node: Formula) -> Code:
    name, codes = node.name, list(map(compiler, node.args))
    algebra = LinearAlgebra(compiler.numbers)
    if hasattr(algebra, name) and (compiler.letters.has_arrays or name in (*_ONLY_FOR_ARRAYS, "kronecker_product")):
        function = getattr(algebra, name)
        if name == "norm" and len(codes) == 1:
            return lambda scope: (algebra.spectral_norm if SPECTRAL in scope else function)(
                _sized(codes[0](scope), scope)
            )
        if name in ("trace", "det", "norm", "abs"):
            return lambda scope: function(*[_sized(code(scope), scope) for code in codes])
        return lambda scope: function(*[code(scope) for code in codes])
    function = compiler.numbers.function("signum" if name == "sign" else name)
    if compiler.letters.has_arrays:
        return lambda scope: function(*[_scalar(code(scope)) for code in codes])
    if len(codes) == 1:
        only = codes[0]
        return lambda scope: function(only(scope))
    return lambda scope: function(*[code(scope) for code in codes])


def _sized(value: Value, scope: Scope) -> Value:
    size = scope.get((DIMENSION.name, "only"))
    return value.sized(size) if isinstance(value, Identity) and size else value


def _apply(compiler: Compiler, node: Formula) -> Code:
    if any(argument.head in CONDITIONS for argument in node.args[1:]):
        raise Unsettled("a function is applied to an event")
    function, arguments = node.args[0], list(map(compiler, node.args[1:]))
    orders, key = orders_of(node), key_of(node)
    primes = []
    while function.head is Head.PRIME:
        primes.append(compiler.integer(function.args[1]))
        function = function.args[0]
    is_inverse = function.head is Head.INVERSE
    if (primes or is_inverse) and len(arguments) != 1:
        raise Unsettled("a prime or an inverse stands on a function of several arguments")
    function = function.args[0] if is_inverse else function
    if function.head is Head.AT and is_inverse and not primes:
        return _inverse_of_defined(compiler, function, arguments[0])
    if not key:
        raise Unsettled("what is applied is not a function that can be evaluated")
    member = _indices(compiler, function) if function.head is Head.INDEXED else None

    def apply(scope: Scope) -> Value:
        instance = _held(scope, key).entry(member(scope)) if member else _held(scope, key)
        wanted = (orders[0] + sum(prime(scope) for prime in primes),) if primes else orders
        if not 0 <= sum(wanted) <= HIGHEST_ORDER:
            raise Unsettled("the order of a derivative is out of range")
        values = [_scalar(argument(scope)) for argument in arguments]
        code = compiler.variant()(instance.formula(wanted, is_inverse))
        return code(dict(zip(instance.parameters, values, strict=True)))

    return apply


def _inverse_of_defined(compiler: Compiler, function: Formula, argument: Code) -> Code:
    if not isinstance(compiler.numbers, Balls):
        raise Unsettled("an inverse function is evaluated only with balls")
    body, name = compiler.metered(function.args[0]), function.args[1].name

    def inverse(scope: Scope) -> Value:
        target = _scalar(argument(scope))
        return only_root(lambda point: body({**scope, name: point}) - target)

    return inverse


def _matrix(compiler: Compiler, node: Formula) -> Code:
    rows = [[compiler(entry) for entry in row.args] for row in node.args]
    return lambda scope: from_blocks([[entry(scope) for entry in row] for row in rows])


def _tuple(compiler: Compiler, node: Formula) -> Code:
    items = list(map(compiler, node.args))
    return lambda scope: from_blocks([[item(scope)] for item in items])


RULES: dict[Head, Rule] = {
    Head.NUMBER: _number,
    Head.CONSTANT: _constant,
    Head.SYMBOL: _symbol,
    Head.INDEXED: _indexed,
    Head.ADD: _add,
    Head.NEGATE: _negate,
    Head.MULTIPLY: _multiply,
    Head.DIVIDE: _divide,
    Head.POWER: _power,
    Head.CALL: _call,
    Head.APPLY: _apply,
    Head.MATRIX: _matrix,
    Head.TUPLE: _tuple,
}
