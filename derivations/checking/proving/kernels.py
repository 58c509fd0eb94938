"""Definite integrals of single terms that have a classical form: exponential, Gaussian, Gamma and Beta."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import factorial, perm

from derivations.checking.proving import powers, special
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import Range, differentiate
from derivations.checking.proving.failures import require
from derivations.checking.proving.ring import Atom, Value, horner
from derivations.checking.proving.signs import NEGATIVE
from derivations.formula import tree
from derivations.formula.tree import Formula, add, call, divide, multiply, negate, power, subtract

_P, _R = tree.symbol(r"\text{first exponent}"), tree.symbol(r"\text{second exponent}")


@dataclass(frozen=True)
class Kernel:
    """scale · tᵖ · Π base^exponent · exp(exponent) · Π log base."""

    scale: Value
    p: Value
    powers: tuple[tuple[Value, Value], ...]
    exponent: Value
    logs: tuple[Value, ...] = ()


def kernels(algebra: Algebra, value: Value, t: Formula) -> Iterator[Kernel]:
    """The terms of the value, with sines and cosines as complex exponentials."""
    for scale, term in algebra.split(value, t):
        found = [Kernel(scale, algebra.number(0), (), algebra.number(0))]
        content, factors = term.factors()
        for factor, count in factors:
            found = [new for old in found for new in _with_factor(algebra, old, factor, count, t)]
            require(len(found) <= 100)
        yield from (replace(kernel, scale=kernel.scale * content) for kernel in found)


def _with_factor(algebra: Algebra, kernel: Kernel, factor: Value, count: int, t: Formula) -> list[Kernel]:
    match factor.atom:
        case Atom(kind="cos" | "sin" as kind, args=(angle,)):
            require(0 < count <= 12)
            halves = (algebra.i / 2, -algebra.i / 2) if kind == "sin" else (algebra.number(powers.HALF),) * 2
            return [
                replace(
                    kernel, scale=kernel.scale * weight, exponent=kernel.exponent + algebra.i * angle * (count - 2 * k)
                )
                for k in range(count + 1)
                for weight in [halves[0] ** k * halves[1] ** (count - k) * (perm(count, k) // factorial(k))]
            ]
        case Atom(kind="exp", args=(argument,)):
            ((rate, term),) = algebra.split(argument, t)[:1]
            if term.atom and term.atom.kind == "log" and rate * term == argument:
                return [_with_power(algebra, kernel, term.atom.args[0], rate * count, t)]
            return [replace(kernel, exponent=kernel.exponent + argument * count)]
        case Atom(kind="root", args=(base, degree)):
            return [_with_power(algebra, kernel, base, count / degree, t)]
        case Atom(kind="power", args=(exponent, base)) if t.name not in exponent.symbols:
            return [_with_power(algebra, kernel, base, exponent * count, t)]
        case Atom(kind="log", args=(base,)) if count > 0:
            return [replace(kernel, logs=kernel.logs + (base,) * count)]
    if algebra.signs(factor) == NEGATIVE and factor != algebra.symbol(t):
        factor, kernel = -factor, replace(kernel, scale=kernel.scale * (-1) ** (count % 2))
    return [_with_power(algebra, kernel, factor, algebra.number(count), t)]


def _with_power(algebra: Algebra, kernel: Kernel, base: Value, exponent: Value, t: Formula) -> Kernel:
    if base == algebra.symbol(t):
        return replace(kernel, p=kernel.p + exponent)
    total = exponent + algebra.total(known for other, known in kernel.powers if other == base)
    return replace(kernel, powers=(*(pair for pair in kernel.powers if pair[0] != base), (base, total)))


def integrate(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> tuple[str, Value] | None:
    """The name of the form and the value, if the conditions under which the integral converges are met."""
    for name, rule in _FORMS:
        if (value := rule(algebra, kernel, t, span)) is not None:
            return name, value * kernel.scale
    return None


def _polynomial_exponent(algebra: Algebra, kernel: Kernel, t: Formula) -> tuple[int, list[Value]]:
    degree = kernel.p.whole
    if degree is None or not 0 <= degree <= 60 or kernel.powers or kernel.logs:
        return 0, []
    return degree, algebra.coefficients(kernel.exponent, t) or []


def _elementary(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    m, exponent = _polynomial_exponent(algebra, kernel, t)
    if len(exponent) == 1 and span.lower is not None and span.upper is not None:
        return (span.upper ** (m + 1) - span.lower ** (m + 1)) / (m + 1) * powers.exp(algebra, exponent[0])
    if len(exponent) != 2:
        return None
    rate, total = exponent[1], algebra.number(0)
    if not algebra.nonzero(rate):
        algebra.forks += [part for part in algebra.parts(rate) if part != 0]
        return None
    for end, side in ((span.upper, 1), (span.lower, -1)):
        if end is not None:
            primitive = algebra.total(end ** (m - j) * perm(m, j) / (-rate) ** j for j in range(m + 1)) / rate
            total += primitive * powers.exp(algebra, horner(exponent, end)) * side
        elif not algebra.positive(algebra.parts(rate)[0] * -side) or not algebra.parts(rate)[1].is_real:
            return None
    return total


def _gaussian(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """Complete the square, and lower the power of t by parts."""
    m, exponent = _polynomial_exponent(algebra, kernel, t)
    if len(exponent) != 3 or not algebra.positive(-exponent[2]):
        return None
    c, b, a = exponent
    width = powers.square_root(algebra, -a)
    ends = [(end, side) for end, side in ((span.upper, 1), (span.lower, -1)) if end is not None]
    mass = 2 - len(ends) + algebra.total(special.erf(algebra, width * (end + b / (2 * a))) * s for end, s in ends)
    peak = powers.exp(algebra, c - b**2 / (4 * a))
    moments = [algebra.number(0), peak * mass * powers.square_root(algebra, algebra.pi) / (2 * width)]
    for k in range(m):
        edges = algebra.total(end**k * powers.exp(algebra, horner(exponent, end)) * side for end, side in ends)
        moments.append((edges - moments[-2] * k - moments[-1] * b) / (2 * a))
    return moments[-1]


def _two_terms(algebra: Algebra, value: Value, t: Formula) -> tuple[Value, Value, Value] | None:
    """The a, b and q of a + b·t^q."""
    terms = list(kernels(algebra, value, t))
    moving = [term for term in terms if term.p != 0]
    if len(moving) != 1 or any(term.powers or term.logs or term.exponent != 0 for term in terms):
        return None
    return algebra.total(term.scale for term in terms if term.p == 0), moving[0].scale, moving[0].p


def _with_logs(algebra: Algebra, formula: Formula, variables: list[Formula], p: Value, r: Value) -> Value:
    """Each logarithm in the integrand is a derivative by the exponent of its argument."""
    require(len(variables) <= 4)
    for variable in variables:
        formula = differentiate(formula, variable)
    return algebra.value(formula.substitute({_P.name: p.formula, _R.name: r.formula}))


def _gamma(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    if span.lower != 0 or span.upper is not None or kernel.powers or any(u != algebra.symbol(t) for u in kernel.logs):
        return None
    if (terms := _two_terms(algebra, kernel.exponent, t)) is None:
        return None
    constant, rate, q = terms
    if not (algebra.positive(-rate) and algebra.nonzero(q) and algebra.positive((kernel.p + 1) / q)):
        return None
    shape = divide(add(_P, tree.number(1)), q.formula)
    formula = divide(call("gamma", shape), multiply(call("abs", q.formula), power((-rate).formula, shape)))
    return powers.exp(algebra, constant) * _with_logs(algebra, formula, [_P] * len(kernel.logs), kernel.p, q)


def _beta(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """tᵖ (a + b·t^q)ʳ from 0 to infinity, or to where the bracket vanishes."""
    own, bases = algebra.symbol(t), [base for base, _ in kernel.powers]
    bases = bases or [u for u in kernel.logs if u != own][:1] or [span.upper - own if span.upper is not None else own]
    base, r = algebra.product(bases), kernel.powers[0][1] if kernel.powers else algebra.number(0)
    if span.lower != 0 or kernel.exponent != 0 or any(exponent != r for _, exponent in kernel.powers):
        return None
    if any(u not in (own, base) for u in kernel.logs) or (terms := _two_terms(algebra, base, t)) is None:
        return None
    a, b, q = terms
    if not (algebra.positive(a) and algebra.positive(q) and all(map(algebra.positive, [*bases, kernel.p + 1]))):
        return None
    s = divide(add(_P, tree.number(1)), q.formula)
    if span.upper is None and algebra.positive(b) and algebra.positive(-r - (kernel.p + 1) / q):
        other = subtract(negate(_R), s)
    elif span.upper is not None and algebra.at(base.formula, t, span.upper) == 0 and algebra.positive(r + 1):
        other, b = add(_R, tree.number(1)), -b
    else:
        return None
    formula = divide(multiply(power(a.formula, _R), power((a / b).formula, s), call("beta", s, other)), q.formula)
    return _with_logs(algebra, formula, [_P if u == own else _R for u in kernel.logs], kernel.p, r)


def _logarithmic(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """Powers of log t over 1 ± t, or log(1 ± t) over t, from 0 to 1: term by term they are zeta series."""
    own, count = algebra.symbol(t), len(kernel.logs)
    if span.lower != 0 or span.upper != 1 or kernel.exponent != 0 or not count:
        return None
    for sign in (1, -1):
        series = special.zeta(algebra, algebra.number(count + 1)) * (1 if sign < 0 else 1 - powers.HALF**count)
        if (
            kernel.powers == ((1 + own * sign, algebra.number(-1)),)
            and kernel.p == 0
            and all(u == own for u in kernel.logs)
        ):
            return series * factorial(count) * (-1) ** count
        if not kernel.powers and kernel.p == -1 and kernel.logs == (1 + own * sign,):
            return series * sign
    return None


def _exp_of_reciprocal(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """Where the exponent is a polynomial in 1/t, that is the new variable."""
    ends = [bound.value for bound in span.bounds]
    if (
        kernel.powers
        or kernel.logs
        or kernel.p.whole is None
        or kernel.p.whole > -2
        or not algebra.nonzero(algebra.symbol(t))
    ):
        return None
    if not all(end == 0 or algebra.nonzero(end) for end in ends) or algebra.coefficients(kernel.exponent, t):
        return None
    upper, lower = (
        algebra.number(0) if end is None else None if end == 0 else 1 / end for end in (span.lower, span.upper)
    )
    exponent = algebra.at(kernel.exponent.formula, t, 1 / algebra.symbol(t))
    mirrored = replace(kernel, p=-kernel.p - 2, exponent=exponent)
    found = _elementary(algebra, mirrored, t, Range(lower, upper))
    return _gaussian(algebra, mirrored, t, Range(lower, upper)) if found is None else found


def _planck(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """tᵖ / (exp(at) ∓ 1) from 0 to infinity."""
    if span.lower != 0 or span.upper is not None or kernel.logs or kernel.exponent != 0 or not kernel.powers:
        return None
    base = algebra.product(base for base, _ in kernel.powers)
    if any(exponent != -1 for _, exponent in kernel.powers) or not algebra.positive(kernel.p):
        return None
    for sign in (1, -1):
        if len(growth := list(kernels(algebra, base + sign, t))) == 1:
            rate, s = growth[0].exponent / algebra.symbol(t), kernel.p + 1
            if (
                t.name not in rate.symbols
                and algebra.positive(rate)
                and powers.exp(algebra, growth[0].exponent) == base + sign
            ):
                value = special.gamma(algebra, s) * special.zeta(algebra, s) / powers.power(algebra, rate, s)
                return value if sign > 0 else value * (1 - powers.power(algebra, algebra.number(2), 1 - s))
    return None


def _lorentzian(algebra: Algebra, kernel: Kernel, t: Formula, span: Range) -> Value | None:
    """exp(iωt) or t·exp(iωt) over a positive quadratic on the whole line, by the residue at one pole."""
    if span.bounds or kernel.logs or len(kernel.powers) != 1 or kernel.powers[0][1] != -1:
        return None
    quadratic, line = (algebra.coefficients(part, t) or [] for part in (kernel.powers[0][0], kernel.exponent))
    if len(quadratic) != 3 or len(line) not in (1, 2):
        return None
    (c, b, a), frequency = quadratic, line[1] / algebra.i if line[1:] else algebra.number(0)
    converges = kernel.p == 0 or (kernel.p == 1 and algebra.nonzero(frequency))
    if not (converges and frequency.is_real and algebra.positive(a) and algebra.positive(4 * a * c - b**2)):
        return None
    root = powers.square_root(algebra, 4 * a * c - b**2)
    decay = powers.absolute(algebra, frequency) * root / (2 * a)
    value = 2 * algebra.pi / root * powers.exp(algebra, horner(line, -b / (2 * a)) - decay)
    return value if kernel.p == 0 else value * (algebra.i * decay / frequency - b / (2 * a))


def finite_part(algebra: Algebra, kernel: Kernel, t: Formula) -> Value | None:
    """Hadamard's finite part of exp(−zt)/tᵏ from 0 to infinity. The rest cancels in a sum that is bounded at 0."""
    k, line = (-kernel.p).whole, algebra.coefficients(kernel.exponent, t)
    if k is None or not 1 <= k <= 12 or kernel.powers or kernel.logs or line is None or len(line) > 2:
        return None
    if len(line) == 1:
        return algebra.number(0) if k > 1 else None
    z = -line[1]
    if not (algebra.nonnegative(special.complex_parts(algebra, z)[0]) and algebra.nonzero(z)):
        return None
    logarithm = powers.log(algebra, powers.absolute(algebra, z)) + algebra.i * special.argument(algebra, z)
    digamma = special.polygamma(algebra, algebra.number(0), algebra.number(k))
    return kernel.scale * powers.exp(algebra, line[0]) * (-z) ** (k - 1) / factorial(k - 1) * (digamma - logarithm)


_FORMS = (
    ("an elementary antiderivative", _elementary),
    ("the Gaussian integral", _gaussian),
    ("the Gamma integral", _gamma),
    ("the Beta integral", _beta),
    ("the zeta integral", _planck),
    ("the zeta series", _logarithmic),
    ("the reciprocal substitution", _exp_of_reciprocal),
    ("the residue theorem", _lorentzian),
)
