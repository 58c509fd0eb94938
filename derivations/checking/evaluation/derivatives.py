"""The walker's rule for derivatives and gradients."""

from functools import cache

from derivations.checking.evaluation.algebra import HIGHEST_ORDER
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.calculus import is_analytic_work
from derivations.checking.evaluation.compiler import SHARED, Code, Compiler, Rule, Scope
from derivations.checking.evaluation.differentiation import Differentiator
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.evaluation.matrices import Matrix, as_matrix, matrix
from derivations.checking.structure import ONE, whole_number
from derivations.formula.tree import Formula, Head, fresh_symbol

# A point's choice among the conventions: bit 0 transposes a gradient, and bit 1 a Jacobian.
LAYOUT = object()
LAYOUTS = (0, 2, 3, 1)
HIGHEST_UNSHARED_ORDER = 5
_PLAIN = (
    *(Head.NUMBER, Head.SYMBOL, Head.CONSTANT, Head.INDEXED, Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE),
    *(Head.POWER, Head.CALL, Head.APPLY, Head.PRIME),
)


def is_gradient(node: Formula, arrays: frozenset[str]) -> bool:
    return node.head is Head.DERIVATIVE and node.args[1].head is Head.SYMBOL and node.args[1].name in arrays


def _derivative(compiler: Compiler, node: Formula) -> Code:
    body, variable, order = node.args
    letters = compiler.letters
    if is_gradient(node, letters.whole_arrays):
        return _gradient(compiler, node)
    if variable.head is not Head.SYMBOL:
        is_term = variable.head is Head.INDEXED and variable.args[0].head is Head.SYMBOL
        if is_term and variable.args[0].name in letters.whole_arrays and order == ONE:
            return _by_entry(compiler, node)
        if not is_term or variable.args[0].name in letters.arrays:
            raise Unsettled("it differentiates by something that is not a variable")
    # MATRIX nodes count as arrays even where no letter is one.
    slope = Differentiator(variable, letters.arrays | {""} if letters.has_arrays else frozenset())
    is_plain = not letters.has_arrays and all(part.head in _PLAIN for part in body.walk())
    # A derivative exists only where the function does, and its formula may reach further.
    parts, count = list(map(compiler, _cheap_parts(body))), compiler.integer(order)

    @cache
    def formula(times: int) -> Formula:
        return slope(formula(times - 1)) if times else body

    def code(times: int) -> Code:
        if not 0 <= times <= (HIGHEST_ORDER // 2 if is_plain else HIGHEST_UNSHARED_ORDER):
            raise Unsettled("the order of a derivative is out of range")
        compiler.numbers.budget.spend(times**4)
        return compiler.variant(sharing=is_plain and times > 2)(formula(times))

    def derivative(scope: Scope) -> Value:
        for part in parts:
            part(scope)
        times = count(scope)
        return code(times)({**scope, SHARED: {}} if times > 2 else scope)

    if (stated := whole_number(order)) is not None:
        code(stated)
    return derivative


def _cheap_parts(body: Formula) -> list[Formula]:
    if not any(is_analytic_work(part) or part.head is Head.ANTIDERIVATIVE for part in body.walk()):
        return [body]
    args = body.args if body.head in _PLAIN and body.head not in (Head.APPLY, Head.INDEXED) else ()
    return [part for arg in args for part in _cheap_parts(arg)]


def _along(compiler: Compiler, body: Formula, variable: Formula) -> tuple[Code, str]:
    """The derivative by an array in a direction, and the name under which it looks for that direction."""
    direction = fresh_symbol(variable.name, body.symbols)
    return compiler.metered(Differentiator(variable, compiler.letters.arrays, direction)(body)), direction.name


def _basis(compiler: Compiler, shape: tuple[int, int], row: int, column: int) -> Value:
    lift = compiler.numbers.lift
    return matrix([[lift(int((i, j) == (row, column))) for j in range(shape[1])] for i in range(shape[0])])


def _by_entry(compiler: Compiler, node: Formula) -> Code:
    array, *indices = node.args[1].args
    slope, direction = _along(compiler, node.args[0], array)
    value, entry, places = compiler(array), compiler(node.args[1]), [compiler.integer(index) for index in indices]

    def partial(scope: Scope) -> Value:
        entry(scope)
        row, column = (*(place(scope) - 1 for place in places), 0)[:2]
        return slope({**scope, direction: _basis(compiler, as_matrix(value(scope)).shape, row, column)})

    return partial


def _gradient(compiler: Compiler, node: Formula) -> Code:
    body, variable, order = node.args
    if whole_number(order) == 2:
        return compiler(node.with_args(node.with_args(body, variable, ONE), variable, ONE))
    if order != ONE:
        raise Unsettled("a derivative by a vector of order above two is not evaluated")
    slope, direction = _along(compiler, body, variable)
    function, array = compiler(body), compiler(variable)

    def gradient(scope: Scope) -> Value:
        value, shape, layout = function(scope), as_matrix(array(scope)).shape, scope.get(LAYOUT, 0)
        slopes = [
            [value * 0 + slope({**scope, direction: _basis(compiler, shape, i, j)}) for j in range(shape[1])]
            for i in range(shape[0])
        ]
        if not isinstance(value, Matrix):
            result, is_transposed = Matrix(slopes), layout & 1
        elif value.is_vector and 1 in shape:
            result, is_transposed = Matrix([entry.entries for row in slopes for entry in row]), layout & 2
        else:
            raise Unsettled("the derivative has more than two indices")
        return matrix((result.transposed() if is_transposed else result).rows)

    return gradient


RULES: dict[Head, Rule] = {Head.DERIVATIVE: _derivative}
