"""The known functions, one row each. The table imports no numerical library: rows name or wrap their methods."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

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
    subtract,
)


@dataclass(frozen=True)
class Domain:
    """An interval of the real line, or with `outside` all that is not in it. `ends` is as in "[)"."""

    lower: float = -inf
    upper: float = inf
    ends: str = "()"
    outside: bool = False


@dataclass(frozen=True)
class Function:
    """A row without an `arb` form is exact or acts on matrices, and the evaluator builds it from arithmetic."""

    name: str
    spellings: tuple[str, ...] = ()  # as in \NAME or \operatorname{NAME}; none if it has a notation of its own
    sympy: str = ""
    inverse: str = ""  # what NAME^{-1} means
    arity: int | None = 1  # None for any number of arguments
    arb: Callable[[Any], Any] | None = None  # on a real or complex ball
    mpmath: str = ""
    domain: Domain = Domain()  # where it is real, poles aside
    derivative: Callable[[Formula], Formula] | None = None  # undefined wherever the function has no derivative
    increasing: bool = False
    smooth: bool = True  # false if it has jumps or kinks


_ONE, _TWO = number(1), number(2)
_POSITIVE = Domain(0)
_UNIT, _OPEN_UNIT = Domain(-1, 1, "[]"), Domain(-1, 1)
_BEYOND_UNIT = Domain(-1, 1, "()", outside=True)


def _square(u: Formula) -> Formula:
    return power(u, _TWO)


def _over(u: Formula) -> Formula:
    return divide(_ONE, u)


def _arcsine_slope(u: Formula) -> Formula:
    return _over(call("sqrt", subtract(_ONE, _square(u))))


def _arcsecant_slope(u: Formula) -> Formula:
    return _over(multiply(call("abs", u), call("sqrt", subtract(_square(u), _ONE))))


def _bell(u: Formula) -> Formula:
    return divide(multiply(_TWO, call("exp", negate(_square(u)))), call("sqrt", constant("pi")))


def _flat_between_integers(u: Formula) -> Formula:
    return divide(number(0), subtract(u, call("floor", u)))


def _gamma_slope(u: Formula) -> Formula:
    return multiply(call("gamma", u), call("digamma", u))


def _analytic(
    name: str,
    spellings: tuple[str, ...],
    inverse: str,
    derivative: Callable[[Formula], Formula] | None,
    arb: Callable[[Any], Any] | None = None,
    domain: Domain = Function.domain,
    increasing: bool = False,
) -> Function:
    """A function that SymPy, mpmath and, unless `arb` is given, Arb all know by its name."""
    method = arb or (lambda ball: getattr(ball, name)())
    return Function(name, spellings, name, inverse, 1, method, name, domain, derivative, increasing)


_ROWS = (
    _analytic("exp", ("exp",), "log", lambda u: call("exp", u), increasing=True),
    _analytic("log", ("ln", "log", "Log"), "exp", _over, domain=_POSITIVE, increasing=True),
    Function("log_base", arity=2),  # (argument, base)
    _analytic("sqrt", (), "", lambda u: _over(multiply(_TWO, call("sqrt", u))), None, Domain(0, inf, "[)"), True),
    Function("root", sympy="real_root", arity=2),  # (argument, degree); an odd root of a negative number is real
    # Bars round a square matrix are its determinant.
    Function("abs", ("abs",), "Abs", derivative=lambda u: divide(u, call("abs", u)), smooth=False),
    Function("sign", ("sgn", "sign"), "sign", derivative=lambda u: divide(number(0), u), smooth=False),
    Function("floor", ("floor",), "floor", derivative=_flat_between_integers, smooth=False),
    Function("ceiling", ("ceil",), "ceiling", derivative=_flat_between_integers, smooth=False),
    Function("max", ("max",), "Max", arity=None, smooth=False),
    Function("min", ("min",), "Min", arity=None, smooth=False),
    Function("mod", sympy="Mod", arity=2, smooth=False),
    Function("gcd", ("gcd",), "gcd", arity=2, smooth=False),
    _analytic("sin", ("sin",), "asin", lambda u: call("cos", u)),
    _analytic("cos", ("cos",), "acos", lambda u: negate(call("sin", u))),
    _analytic("tan", ("tan", "tg"), "atan", lambda u: _square(call("sec", u))),
    _analytic("cot", ("cot", "ctg"), "acot", lambda u: negate(_square(call("csc", u)))),
    _analytic("sec", ("sec",), "asec", lambda u: multiply(call("sec", u), call("tan", u))),
    _analytic("csc", ("csc", "cosec"), "acsc", lambda u: negate(multiply(call("csc", u), call("cot", u)))),
    _analytic("asin", ("arcsin", "asin", "Arcsin"), "sin", _arcsine_slope, domain=_UNIT, increasing=True),
    _analytic("acos", ("arccos", "acos", "Arccos"), "cos", lambda u: negate(_arcsine_slope(u)), domain=_UNIT),
    _analytic(
        "atan", ("arctan", "atan", "Arctan", "arctg"), "tan", lambda u: _over(add(_ONE, _square(u))), increasing=True
    ),
    _analytic(
        "acot", ("arccot", "acot"), "cot", lambda u: negate(_over(add(_ONE, _square(u)))), lambda z: (1 / z).atan()
    ),
    _analytic("asec", ("arcsec",), "sec", _arcsecant_slope, lambda z: (1 / z).acos(), _BEYOND_UNIT),
    _analytic(
        "acsc", ("arccsc",), "csc", lambda u: negate(_arcsecant_slope(u)), lambda z: (1 / z).asin(), _BEYOND_UNIT
    ),
    _analytic("sinh", ("sinh",), "asinh", lambda u: call("cosh", u), increasing=True),
    _analytic("cosh", ("cosh",), "acosh", lambda u: call("sinh", u)),
    _analytic("tanh", ("tanh",), "atanh", lambda u: _square(call("sech", u)), increasing=True),
    _analytic("coth", ("coth",), "acoth", lambda u: negate(_square(call("csch", u)))),
    _analytic("sech", ("sech",), "", lambda u: negate(multiply(call("sech", u), call("tanh", u)))),
    _analytic("csch", ("csch", "cosech"), "", lambda u: negate(multiply(call("csch", u), call("coth", u)))),
    _analytic(
        "asinh",
        ("arsinh", "arcsinh", "asinh"),
        "sinh",
        lambda u: _over(call("sqrt", add(_square(u), _ONE))),
        increasing=True,
    ),
    _analytic(
        "acosh",
        ("arcosh", "arccosh", "acosh"),
        "cosh",
        lambda u: _over(multiply(call("sqrt", subtract(u, _ONE)), call("sqrt", add(u, _ONE)))),
        domain=Domain(1, inf, "[)"),
        increasing=True,
    ),
    _analytic(
        "atanh",
        ("artanh", "arctanh", "atanh"),
        "tanh",
        lambda u: _over(subtract(_ONE, _square(u))),
        domain=_OPEN_UNIT,
        increasing=True,
    ),
    _analytic(
        "acoth",
        ("arcoth", "arccoth"),
        "coth",
        lambda u: _over(subtract(_ONE, _square(u))),
        lambda z: (1 / z).atanh(),
        Domain(-1, 1, "[]", outside=True),
    ),
    Function("factorial", sympy="factorial", derivative=lambda u: _gamma_slope(add(u, _ONE))),
    Function("double_factorial", sympy="factorial2"),
    Function("binomial", sympy="binomial", arity=2),
    _analytic("gamma", ("Gamma",), "", _gamma_slope),
    Function("beta", ("B", "Beta"), "beta", arity=2),
    _analytic("digamma", ("psi",), "", lambda u: call("polygamma", _ONE, u)),
    Function("polygamma", sympy="polygamma", arity=2),  # (order, argument)
    _analytic("zeta", ("zeta",), "", None),
    _analytic("erf", ("erf",), "erfinv", _bell, increasing=True),
    _analytic("erfc", ("erfc",), "", lambda u: negate(_bell(u))),
    _analytic("erfinv", ("erfinv",), "erf", lambda u: _over(_bell(call("erfinv", u))), None, _OPEN_UNIT, True),
    Function("re", ("Re",), "re"),
    Function("im", ("Im",), "im"),
    Function("arg", ("arg", "Arg"), "arg", smooth=False),
    Function("conjugate", sympy="conjugate"),
    Function("kronecker", sympy="KroneckerDelta", arity=2, smooth=False),
    Function("transpose", sympy="Transpose"),
    Function("adjoint", sympy="Adjoint"),
    Function("trace", ("tr", "Tr", "trace"), "Trace"),
    Function("det", ("det",), "Determinant"),
    Function("diag", ("diag",), arity=None),
    Function("norm", arity=None, smooth=False),  # (argument,) is Euclidean or Frobenius; (argument, p) is the p-norm
    Function("inner", arity=2),
    Function("cross", arity=2),
    Function("hadamard", sympy="HadamardProduct", arity=2),
    Function("kronecker_product", sympy="KroneckerProduct", arity=2),
)
FUNCTIONS = {row.name: row for row in _ROWS}
