"""The known probability distributions, one row each. Every column is a function of the parameters, as formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb, factorial, prod

from derivations.formula.tree import (
    Formula,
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
)


@dataclass(frozen=True)
class Distribution:
    name: str
    spellings: tuple[str, ...]  # as in \mathrm{NAME} or \mathcal{NAME}
    parameters: tuple[str, ...]
    requires: Callable[..., tuple[Formula, ...]]  # the conditions that the parameters must meet
    support: Callable[..., tuple[Formula, Formula]]
    density: Callable[..., Formula]  # (point, *parameters), within the support; the mass if it is discrete
    moment: Callable[..., Formula] | None = None  # (k: int, *parameters): E[X^k]. A finite support needs none
    discrete: bool = False
    cumulative: Callable[..., Formula] | None = None  # (point, *parameters), where it is elementary or an erf


_ZERO, _ONE, _TWO = number(0), number(1), number(2)
_HALF_LINE = (_ZERO, constant("infinity"))
_LINE = (negate(constant("infinity")), constant("infinity"))


def _positive(*values: Formula) -> tuple[Formula, ...]:
    return tuple(relation(_ZERO, "<", value) for value in values)


def _chance(p: Formula) -> tuple[Formula, ...]:
    return relation(_ZERO, "<=", p), relation(p, "<=", _ONE)


def _decay(exponent: Formula) -> Formula:
    return call("exp", negate(exponent))


def _rising(start: Formula, k: int) -> Formula:
    return multiply(*(add(start, number(j)) for j in range(k)))


def _power(base: Formula, k: int) -> Formula:
    return power(base, number(k)) if k else _ONE


def _normal(x: Formula, mean: Formula, variance: Formula) -> Formula:
    exponent = divide(power(subtract(x, mean), _TWO), multiply(_TWO, variance))
    return divide(_decay(exponent), call("sqrt", multiply(_TWO, constant("pi"), variance)))


def _normal_cumulative(x: Formula, mean: Formula, variance: Formula) -> Formula:
    return divide(call("erfc", divide(subtract(mean, x), call("sqrt", multiply(_TWO, variance)))), _TWO)


def _gamma(x: Formula, shape: Formula, rate: Formula) -> Formula:
    kernel = multiply(power(rate, shape), power(x, subtract(shape, _ONE)), _decay(multiply(rate, x)))
    return divide(kernel, call("gamma", shape))


def _beta(x: Formula, a: Formula, b: Formula) -> Formula:
    kernel = multiply(power(x, subtract(a, _ONE)), power(subtract(_ONE, x), subtract(b, _ONE)))
    return divide(kernel, call("beta", a, b))


def _binomial(k: Formula, trials: Formula, p: Formula) -> Formula:
    return multiply(call("binomial", trials, k), power(p, k), power(subtract(_ONE, p), subtract(trials, k)))


def _symmetric_moment(k: int, centre: Formula, even_moment: Callable[[int], Formula]) -> Formula:
    """E[X^k] from the central moments of order 2j."""
    return add(
        *(multiply(number(comb(k, 2 * j)), _power(centre, k - 2 * j), even_moment(j)) for j in range(k // 2 + 1))
    )


def _poisson_moment(k: int, rate: Formula) -> Formula:
    def stirling(j: int) -> int:
        return sum((-1) ** (j - i) * comb(j, i) * i**k for i in range(j + 1)) // factorial(j)

    return add(*(multiply(number(stirling(j)), _power(rate, j)) for j in range(k + 1)))


_ROWS = (
    Distribution(
        "normal",
        ("N", "Normal"),
        ("mean", "variance"),
        lambda _, variance: _positive(variance),
        lambda *_: _LINE,
        _normal,
        lambda k, mean, v: _symmetric_moment(
            k, mean, lambda j: multiply(number(prod(range(1, 2 * j, 2))), _power(v, j))
        ),
        cumulative=_normal_cumulative,
    ),
    Distribution(
        "lognormal",
        ("LogNormal", "LN"),
        ("mean of the logarithm", "variance of the logarithm"),
        lambda _, variance: _positive(variance),
        lambda *_: _HALF_LINE,
        lambda x, mean, variance: divide(_normal(call("log", x), mean, variance), x),
        lambda k, mean, v: call("exp", add(multiply(number(k), mean), divide(multiply(number(k * k), v), _TWO))),
    ),
    Distribution(
        "uniform",
        ("U", "Unif", "Uniform"),
        ("lower", "upper"),
        lambda a, b: (relation(a, "<", b),),
        lambda a, b: (a, b),
        lambda _, a, b: divide(_ONE, subtract(b, a)),
        lambda k, a, b: divide(subtract(_power(b, k + 1), _power(a, k + 1)), multiply(number(k + 1), subtract(b, a))),
        cumulative=lambda x, a, b: divide(subtract(call("min", call("max", x, a), b), a), subtract(b, a)),
    ),
    Distribution(
        "exponential",
        ("Exp", "Exponential"),
        ("rate",),
        _positive,
        lambda _: _HALF_LINE,
        lambda x, rate: multiply(rate, _decay(multiply(rate, x))),
        lambda k, rate: divide(number(factorial(k)), _power(rate, k)),
        cumulative=lambda x, rate: subtract(_ONE, _decay(multiply(rate, call("max", x, _ZERO)))),
    ),
    Distribution(
        "gamma",
        ("Gam", "Gamma", "Ga"),
        ("shape", "rate"),
        _positive,
        lambda *_: _HALF_LINE,
        _gamma,
        lambda k, shape, rate: divide(_rising(shape, k), _power(rate, k)),
    ),
    Distribution(
        "beta",
        ("Bet", "Beta"),
        ("alpha", "beta"),
        _positive,
        lambda *_: (_ZERO, _ONE),
        _beta,
        lambda k, a, b: divide(_rising(a, k), _rising(add(a, b), k)),
    ),
    Distribution(
        "chi_square",
        ("chi",),
        ("degrees of freedom",),
        _positive,
        lambda _: _HALF_LINE,
        lambda x, freedom: _gamma(x, divide(freedom, _TWO), divide(_ONE, _TWO)),
        lambda k, freedom: multiply(number(2**k), _rising(divide(freedom, _TWO), k)),
    ),
    Distribution(
        "laplace",
        ("Laplace", "Lap"),
        ("location", "scale"),
        lambda _, scale: _positive(scale),
        lambda *_: _LINE,
        lambda x, centre, b: divide(_decay(divide(call("abs", subtract(x, centre)), b)), multiply(_TWO, b)),
        lambda k, centre, b: _symmetric_moment(
            k, centre, lambda j: multiply(number(factorial(2 * j)), _power(b, 2 * j))
        ),
    ),
    Distribution(
        "bernoulli",
        ("Bern", "Bernoulli", "Ber"),
        ("probability",),
        _chance,
        lambda _: (_ZERO, _ONE),
        lambda k, p: _binomial(k, _ONE, p),
        discrete=True,
    ),
    Distribution(
        "binomial",
        ("Bin", "Binomial", "Binom"),
        ("trials", "probability"),
        lambda trials, p: (*_positive(trials), *_chance(p)),
        lambda trials, _: (_ZERO, trials),
        _binomial,
        discrete=True,
    ),
    Distribution(
        "poisson",
        ("Poiss", "Poisson", "Pois", "Po"),
        ("rate",),
        _positive,
        lambda _: _HALF_LINE,
        lambda k, rate: divide(multiply(power(rate, k), _decay(rate)), call("factorial", k)),
        _poisson_moment,
        discrete=True,
    ),
)
DISTRIBUTIONS = {row.name: row for row in _ROWS}
