"""The known functions, one row each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Function:
    name: str
    spellings: tuple[str, ...] = ()  # as in \NAME or \operatorname{NAME}; none if it has a notation of its own
    sympy: str = ""
    inverse: str = ""  # what NAME^{-1} means
    arity: int | None = 1  # None for any number of arguments


_ROWS = (
    Function("exp", ("exp",), "exp", "log"),
    Function("log", ("ln", "log", "Log"), "log", "exp"),
    Function("log_base", arity=2),  # (argument, base)
    Function("sqrt", sympy="sqrt"),
    Function("root", sympy="real_root", arity=2),  # (argument, degree); an odd root of a negative number is real
    Function("abs", ("abs",), "Abs"),  # bars round a square matrix are its determinant
    Function("sign", ("sgn", "sign"), "sign"),
    Function("floor", ("floor",), "floor"),
    Function("ceiling", ("ceil",), "ceiling"),
    Function("max", ("max",), "Max", arity=None),
    Function("min", ("min",), "Min", arity=None),
    Function("mod", sympy="Mod", arity=2),
    Function("gcd", ("gcd",), "gcd", arity=2),
    Function("sin", ("sin",), "sin", "asin"),
    Function("cos", ("cos",), "cos", "acos"),
    Function("tan", ("tan", "tg"), "tan", "atan"),
    Function("cot", ("cot", "ctg"), "cot", "acot"),
    Function("sec", ("sec",), "sec", "asec"),
    Function("csc", ("csc", "cosec"), "csc", "acsc"),
    Function("asin", ("arcsin", "asin", "Arcsin"), "asin", "sin"),
    Function("acos", ("arccos", "acos", "Arccos"), "acos", "cos"),
    Function("atan", ("arctan", "atan", "Arctan", "arctg"), "atan", "tan"),
    Function("acot", ("arccot", "acot"), "acot", "cot"),
    Function("asec", ("arcsec",), "asec", "sec"),
    Function("acsc", ("arccsc",), "acsc", "csc"),
    Function("sinh", ("sinh",), "sinh", "asinh"),
    Function("cosh", ("cosh",), "cosh", "acosh"),
    Function("tanh", ("tanh",), "tanh", "atanh"),
    Function("coth", ("coth",), "coth", "acoth"),
    Function("sech", ("sech",), "sech"),
    Function("csch", ("csch", "cosech"), "csch"),
    Function("asinh", ("arsinh", "arcsinh", "asinh"), "asinh", "sinh"),
    Function("acosh", ("arcosh", "arccosh", "acosh"), "acosh", "cosh"),
    Function("atanh", ("artanh", "arctanh", "atanh"), "atanh", "tanh"),
    Function("acoth", ("arcoth", "arccoth"), "acoth", "coth"),
    Function("factorial", sympy="factorial"),
    Function("double_factorial", sympy="factorial2"),
    Function("binomial", sympy="binomial", arity=2),
    Function("gamma", ("Gamma",), "gamma"),
    Function("beta", ("B", "Beta"), "beta", arity=2),
    Function("digamma", ("psi",), "digamma"),
    Function("polygamma", sympy="polygamma", arity=2),  # (order, argument)
    Function("zeta", ("zeta",), "zeta"),
    Function("erf", ("erf",), "erf", "erfinv"),
    Function("erfc", ("erfc",), "erfc"),
    Function("erfinv", ("erfinv",), "erfinv", "erf"),
    Function("re", ("Re",), "re"),
    Function("im", ("Im",), "im"),
    Function("arg", ("arg", "Arg"), "arg"),
    Function("conjugate", sympy="conjugate"),
    Function("kronecker", sympy="KroneckerDelta", arity=2),
    Function("transpose", sympy="Transpose"),
    Function("adjoint", sympy="Adjoint"),
    Function("trace", ("tr", "Tr", "trace"), "Trace"),
    Function("det", ("det",), "Determinant"),
    Function("diag", ("diag",), arity=None),
    Function("norm", arity=None),  # (argument,) is Euclidean or Frobenius; (argument, p) is the p-norm
    Function("inner", arity=2),
    Function("cross", arity=2),
    Function("hadamard", sympy="HadamardProduct", arity=2),
    Function("kronecker_product", sympy="KroneckerProduct", arity=2),
)
FUNCTIONS = {row.name: row for row in _ROWS}
