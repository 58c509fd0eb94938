"""Derivatives of the tree itself, so that their values are as certain as those of any other formula."""

from derivations.checking.evaluation.densities import density_of
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.structure import ONE, TWO, ZERO, is_call, is_infinite, is_rough, whole_number
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import (
    Formula,
    Head,
    add,
    call,
    divide,
    fresh_symbol,
    multiply,
    negate,
    number,
    power,
    subtract,
)

# Cases so named have no value on the border between two of them, where a derivative need not exist.
OFF_THE_BORDERS = "off the borders"
_LINEAR = ("transpose", "adjoint", "trace", "diag", "re", "im", "conjugate")
_BILINEAR = ("inner", "cross", "hadamard", "kronecker_product")


def orders_of(application: Formula) -> tuple[int, ...]:
    """How often an unknown function has been differentiated in each argument. An APPLY keeps that in its name."""
    return tuple(map(int, application.name.split())) or (0,) * (len(application.args) - 1)


class Differentiator:
    """Differentiates by a symbol or an indexed term; by an array, it does so along `direction`.

    Equal parts of the results are one object, so that a derivative of high order stays small.
    """

    def __init__(self, variable: Formula, arrays: frozenset[str] = frozenset(), direction: Formula = ONE) -> None:
        self.variable = variable
        self.letter = variable.args[0].name if variable.head is Head.INDEXED else variable.name
        self.arrays = arrays
        self.direction = direction
        self._slopes: dict[int, tuple[Formula, Formula]] = {}
        self._shared: dict[tuple[object, ...], Formula] = {}
        self._seen: dict[int, tuple[Formula, Formula]] = {}

    def __call__(self, node: Formula) -> Formula:
        if self.letter not in node.symbols:
            return ZERO
        if id(node) not in self._slopes:
            self._slopes[id(node)] = node, self._share(self._slope(node))
        return self._slopes[id(node)][1]

    def _share(self, node: Formula) -> Formula:
        if not node.args and node == ZERO:
            return ZERO
        if id(node) not in self._seen:
            args = tuple(map(self._share, node.args))
            shared = self._shared.setdefault((node.head, node.name, *map(id, args)), node.with_args(*args))
            self._seen[id(node)] = node, shared
            self._seen[id(shared)] = shared, shared
        return self._seen[id(node)][1]

    def _slope(self, node: Formula) -> Formula:
        args = node.args
        match node.head:
            case Head.SYMBOL:
                return self.direction if self.variable.head is Head.SYMBOL else ZERO
            case Head.INDEXED:
                return self._of_term(node)
            case Head.ADD:
                return _sum(*map(self, args))
            case Head.NEGATE:
                return _keep(node, self(args[0]))
            case Head.MULTIPLY:
                return self._of_product(node if len(args) < 3 else node.with_args(node.with_args(*args[:-1]), args[-1]))
            case Head.DIVIDE:
                top = _sum(self(args[0]), _keep(negate(node), _times(node, self(args[1]))))
                return _keep(node, top)
            case Head.POWER:
                return self._of_power(node)
            case Head.CALL:
                return self._of_call(node)
            case Head.APPLY:
                return self._of_application(node)
            case Head.MATRIX | Head.TUPLE:
                return node.with_args(
                    *(row.with_args(*map(self, row.args)) if row.head is Head.TUPLE else self(row) for row in args)
                )
            case Head.CASES:
                parts = (part if k % 2 else self(part) for k, part in enumerate(args))
                return Formula(Head.CASES, tuple(parts), OFF_THE_BORDERS)
            case Head.DENSITY:
                return self(density_of(*args))
            case Head.EXPECTATION | Head.VARIANCE | Head.COVARIANCE if not self._is_rough(node):
                return self._of_moment(node)
            case Head.ANTIDERIVATIVE if args[1] == self.variable:
                return args[0]
            case Head.DERIVATIVE if self.letter not in args[2].symbols:
                return self._of_derivative(node)
            case Head.SUM | Head.PRODUCT | Head.INTEGRAL | Head.AT | Head.BRACKET:
                return self._of_binder(self._unshadowed(node))
        raise Unsettled(f"the derivative of this {node.head.replace('_', ' ')} is not evaluated")

    def _is_rough(self, node: Formula) -> bool:
        return any(
            (is_rough(part) or part.head is Head.RELATION) and self.letter in part.symbols for part in node.walk()
        )

    def _of_moment(self, node: Formula) -> Formula:
        if node.head is Head.COVARIANCE:
            return self._of_product(node)
        if any(self.letter in given.symbols for given in node.args[1:]):
            raise Unsettled("it differentiates by what an expectation is conditioned on")
        if node.head is Head.VARIANCE:
            return self(Formula(Head.COVARIANCE, (node.args[0], *node.args)))
        return _keep(node, self(node.args[0]))

    def _of_term(self, node: Formula) -> Formula:
        base, *indices = node.args
        if self.variable.head is Head.INDEXED and base.head is Head.SYMBOL:
            if len(node.args) != len(self.variable.args):
                return ZERO
            return multiply(*(call("kronecker", *pair) for pair in zip(indices, self.variable.args[1:], strict=True)))
        if any(self.letter in index.symbols for index in indices):
            raise Unsettled("it differentiates by an index")
        if base.head is Head.SYMBOL and base.name not in self.arrays:
            return ZERO
        return _keep(node, self(base))

    def _of_product(self, node: Formula) -> Formula:
        slopes = ((k, self(factor)) for k, factor in enumerate(node.args))
        return _sum(*(node.with_args(*node.args[:k], d, *node.args[k + 1 :]) for k, d in slopes if d is not ZERO))

    def _is_array(self, node: Formula) -> bool:
        return bool(self.arrays) and (not node.symbols.isdisjoint(self.arrays) or node.has(Head.MATRIX, Head.TUPLE))

    def _of_power(self, node: Formula) -> Formula:
        base, exponent = node.args
        whole = whole_number(exponent)
        if whole == 0:
            return ZERO
        if whole == 1:
            return self(base)
        if is_call(base, "norm") and len(base.args) == 1 and whole == 2:
            return _times(TWO, _keep(call("inner", base, base.args[0]), self(base.args[0])))
        if self._is_array(base):
            if whole == -1:
                return _keep(negate(node), _times(node, self(base), node))
            if whole is not None and abs(whole) <= 8:
                factor = base if whole > 0 else power(base, number(-1))
                return self(Formula(Head.MULTIPLY, (factor,) * abs(whole), "dot"))
            base = call("max", base)  # the rule below needs a number, and max refuses a matrix
        if base.head is Head.CONSTANT and base.name == "e":
            return self._of_exponential(node, exponent)
        lower = subtract(exponent, ONE) if whole is None else number(whole - 1)
        through_base = _times(exponent, power(base, lower), self(node.args[0]))
        return _sum(through_base, _times(node, call("log", base), self(exponent)))

    def _of_call(self, node: Formula) -> Formula:
        name, first = node.name, node.args[0]
        if name in _LINEAR:
            return node.with_args(*map(self, node.args)) if len(node.args) > 1 else _keep(node, self(first))
        if name in _BILINEAR:
            return self._of_product(node)
        if name == "exp":
            return self._of_exponential(node, first)
        if name == "det":
            return _times(node, _keep(call("trace", node), _times(power(first, number(-1)), self(first))))
        if name == "norm" and node.args[1:] in ((), (TWO,)):
            return _keep(divide(node, node), _keep(call("inner", node, first), self(first)))
        if name == "abs":
            return self._of_bars(node)
        if name == "polygamma" and self.letter not in first.symbols:
            return _times(call(name, add(first, ONE), node.args[1]), self(node.args[1]))
        if rule := FUNCTIONS[name].derivative:
            return _times(rule(first), self(first))
        return self(_spelt_out(node))

    def _of_exponential(self, node: Formula, exponent: Formula) -> Formula:
        """The rule holds for a matrix only if it commutes with its derivative, as tA does."""
        product = exponent.args[0] if exponent.head is Head.NEGATE else exponent
        factors = product.args if product.head is Head.MULTIPLY else (product,)
        if any(self._is_array(factor) and self.letter in factor.symbols for factor in factors):
            node = divide(ONE, call("exp", negate(exponent)))  # a divisor must be a number
        return _times(node, self(exponent))

    def _of_bars(self, node: Formula) -> Formula:
        inside = node.args[0]
        ratio = _keep(call("trace", node), _times(power(inside, number(-1)), self(inside)))
        # This form serves a real number, a complex number and a determinant alike.
        return _times(node, _keep(call("re", node), ratio))

    def _of_application(self, node: Formula) -> Formula:
        function, *arguments = node.args
        if function.head is Head.INVERSE:
            return _keep(divide(node, self._slope_at(function.args[0], node)), self(arguments[0]))
        if self.variable.head is Head.INDEXED and self.letter in function.symbols:
            raise Unsettled("it differentiates by a function")
        orders = orders_of(node)
        raised = (" ".join(str(order + (j == k)) for j, order in enumerate(orders)) for k in range(len(orders)))
        partials = (Formula(Head.APPLY, node.args, name) for name in raised)
        return _sum(*(_times(partial, self(argument)) for partial, argument in zip(partials, arguments, strict=True)))

    def _slope_at(self, function: Formula, place: Formula) -> Formula:
        if function.head is not Head.AT:
            return Formula(Head.APPLY, (function, place), "1")
        body, parameter, _ = function.args
        if self.letter in function.symbols:
            raise Unsettled("the derivative of an inverse function by a parameter is not evaluated")
        return function.with_args(Differentiator(parameter, self.arrays)(body), parameter, place)

    def _of_derivative(self, node: Formula) -> Formula:
        inner = self(node.args[0])
        if inner is ZERO and self.variable.head is Head.SYMBOL and self.letter in node.args[0].symbols:
            return ZERO
        return _keep(node, inner)

    def _unshadowed(self, node: Formula) -> Formula:
        """The same binder, with a variable that cannot be confused with ours or with its indices."""
        body, variable, *rest = node.args
        if variable.name not in self.variable.symbols:
            return node
        fresh = fresh_symbol(variable.name, body.symbols | self.variable.symbols)
        return node.with_args(body.substitute({variable.name: fresh}), fresh, *rest)

    def _of_binder(self, node: Formula) -> Formula:
        body, variable, *bounds = node.args

        def at(formula: Formula, place: Formula) -> Formula:
            return Formula(Head.AT, (formula, variable, place))

        if node.head in (Head.SUM, Head.PRODUCT) and any(self(bound) is not ZERO for bound in bounds):
            raise Unsettled("it differentiates by the bound of a sum or product")
        if node.head is Head.PRODUCT:
            return _times(node, _keep(Formula(Head.SUM, node.args), _keep(divide(body, body), self(body))))
        if node.head is Head.INTEGRAL and self._is_rough(body):
            raise Unsettled("it differentiates under an integral whose integrand has a kink or a jump")
        terms = [_keep(node, self(body))]
        for k, bound in enumerate(bounds):
            if not is_infinite(bound) and self(bound) is not ZERO:
                rate = body if node.head is Head.INTEGRAL else Differentiator(variable, self.arrays)(body)
                term = _times(at(rate, bound), self(bound))
                terms.append(term if k == len(bounds) - 1 else negate(term))
        return _sum(*terms)


def _spelt_out(node: Formula) -> Formula:
    """A function of several arguments in terms of those that have a rule."""
    first, last = node.args[0], node.args[-1]
    match node.name:
        case "log_base":
            return divide(call("log", first), call("log", last))
        case "root":
            return multiply(call("sign", first), power(call("abs", first), divide(ONE, last)))
        case "max" | "min" if len(node.args) == 1:
            return first
        case "max" | "min":
            rest = node.with_args(*node.args[1:])
            gap = call("abs", subtract(first, rest))
            return divide(add(first, rest, gap if node.name == "max" else negate(gap)), TWO)
        case "mod":
            return subtract(first, multiply(last, call("floor", divide(first, last))))
        case "beta":
            return divide(multiply(call("gamma", first), call("gamma", last)), call("gamma", add(first, last)))
        case "binomial":
            below = multiply(call("factorial", last), call("factorial", subtract(first, last)))
            return divide(call("factorial", first), below)
    raise Unsettled(f"the derivative of {node.name.replace('_', ' ')} is not evaluated")


def _keep(node: Formula, first: Formula) -> Formula:
    """A node that is linear in its first argument, with that argument replaced."""
    return ZERO if first is ZERO else node.with_args(first, *node.args[1:])


def _sum(*terms: Formula) -> Formula:
    kept = [term for term in terms if term is not ZERO]
    return add(*kept) if kept else ZERO


def _times(*factors: Formula) -> Formula:
    return ZERO if any(factor is ZERO for factor in factors) else multiply(*factors)
