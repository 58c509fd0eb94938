"""The walker's rules for sums, products, integrals, limits and evaluation brackets."""

from collections.abc import Callable
from functools import reduce
from operator import add, is_, mul

from derivations.checking.evaluation.algebra import as_odd_root
from derivations.checking.evaluation.arithmetic import Curve, Integrand, Value
from derivations.checking.evaluation.balls import rounded_if_long
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.conditions import switches
from derivations.checking.evaluation.failures import Imprecise, NoValue, Undefined, Unsettled
from derivations.checking.evaluation.hoisting import Hoisted
from derivations.checking.evaluation.holomorphic import continuation
from derivations.checking.structure import ITERATED, TWO, is_call, is_infinite, key_of, symbols_of
from derivations.formula.tree import Formula, Head

MOST_TERMS = 20_000
_INTEGER_LETTERS = ("n", "k", "m", "N")


def is_analytic_work(node: Formula) -> bool:
    """Whether this very node calls for quadrature or extrapolation."""
    if node.head in (*ITERATED, Head.BRACKET):
        return any(map(is_infinite, node.args[2:]))
    return node.head in (Head.INTEGRAL, Head.REGION_INTEGRAL, Head.LIMIT)


def along(code: Code, scope: Scope, name: object) -> Curve:
    """The code as a function of one variable."""
    inner = dict(scope)

    def curve(point: Value) -> Value:
        inner[name] = point
        return code(inner)

    return curve


def remembered(compiler: Compiler, node: Formula, code: Code) -> Code:
    """Costly code that is run again only when something that it reads has changed."""
    if not node.symbols.isdisjoint(compiler.letters.random):
        return code
    keys = sorted(node.symbols | {key_of(part) for part in node.walk() if part.head in (Head.INDEXED, Head.APPLY)})
    last: list[Value] = []

    def remembering(scope: Scope) -> Value:
        inputs = [scope.get(key) for key in keys]
        if not last or not all(map(is_, inputs, last[0], strict=True)):
            try:
                last[:] = inputs, code(scope)
            except (Undefined, Unsettled) as failure:
                last[:] = inputs, failure
        if isinstance(last[1], NoValue):
            raise last[1].with_traceback(None)
        return last[1]

    return remembering


def _iterated(compiler: Compiler, node: Formula) -> Code:
    body, index, lower, upper = node.args
    term, numbers, is_product = compiler.variant(in_sum=True).metered(body), compiler.numbers, node.head is Head.PRODUCT
    combine = mul if is_product else add
    first, last = (None if is_infinite(bound) else compiler.integer(bound) for bound in (lower, upper))

    def infinite(scope: Scope) -> Value:
        start, end = first(scope) if first else None, last(scope) if last else None
        return numbers.series(along(term, scope, index.name), start, end, is_product)

    if first is None or last is None:
        return remembered(compiler, node, infinite)

    def finite(scope: Scope) -> Value:
        start, end = first(scope), last(scope)
        if end - start > MOST_TERMS:
            raise Unsettled(f"a {node.head} has more than {MOST_TERMS:,} terms")
        if end < start:
            return numbers.lift(int(is_product))
        terms = map(along(term, scope, index.name), map(numbers.lift, range(start, end + 1)))
        return reduce(lambda total, value: rounded_if_long(combine(total, value)), terms)

    return finite


def integrator(compiler: Compiler, body: Formula, name: str) -> Callable[[Scope, Code, Code], Value]:
    """The integral of `body` between any two bounds."""
    # The stated range shows that a negative base is meant.
    body = body.transform(lambda node: (name in node.symbols and as_odd_root(node)) or node)
    hoisted = Hoisted.of(compiler, body, name)
    integrand, holomorphic = compiler.metered(hoisted.body), continuation(compiler, hoisted.body, name)
    marks = switches(body) + ([] if holomorphic else _peaks(body))
    kinks = [compiler(mark) for mark in dict.fromkeys(marks) if name in mark.symbols]
    is_nested = any(is_analytic_work(part) and name in part.symbols for part in body.walk())

    def integral(scope: Scope, lower: Code, upper: Code) -> Value:
        curves = [along(kink, scope, name) for kink in kinks]
        curve_of = hoisted.curves(scope)
        whole = Integrand(curve_of(integrand), curves, is_nested, holomorphic(curve_of) if holomorphic else None)
        return compiler.numbers.integrate(whole, lambda: lower(scope), lambda: upper(scope))

    return integral


def _peaks(body: Formula) -> list[Formula]:
    """x - μ, where its square is in the body: a bell there may be too narrow for quadrature to come upon."""
    squared = (node.args[0] for node in body.walk() if node.head is Head.POWER and node.args[1] == TWO)
    return [
        base for base in squared if base.head is Head.ADD and base.symbols <= body.symbols and not base.has(Head.APPLY)
    ]


def _integral(compiler: Compiler, node: Formula) -> Code:
    body, variable, *bounds = node.args
    integrate = integrator(compiler, body, variable.name)
    lower, upper = map(compiler, bounds)
    return remembered(compiler, node, lambda scope: integrate(scope, lower, upper))


def _counts(body: Formula, name: str) -> bool:
    """Whether the variable only makes sense as an integer."""
    for node in body.walk():
        if node.head in ITERATED and any(name in bound.symbols for bound in node.args[2:]):
            return True
        if is_call(node, "factorial", "double_factorial", "binomial") and name in node.symbols:
            return True
        if node.head is Head.POWER and node.args[0].head is Head.NEGATE and name in node.args[1].symbols:
            return True

    return False


def _run_to(infinity: Formula, body: Formula, variable: Formula) -> Formula | None:
    """The series or improper integral that this limit defines, where the variable is just one of its bounds."""
    varying = [k for k, arg in enumerate(body.args) if variable.name in arg.symbols]
    if len(varying) != 1:
        return None
    k = varying[0]
    inner = None
    if body.head in (Head.INTEGRAL, *ITERATED) and k >= 2 and body.args[k] == variable:
        inner = infinity
    elif body.head in (Head.ADD, Head.NEGATE) or (
        body.head is Head.MULTIPLY and not body.symbols - body.args[k].symbols
    ):
        inner = _run_to(infinity, body.args[k], variable)
    return None if inner is None else body.with_args(*body.args[:k], inner, *body.args[k + 1 :])


def _limit(compiler: Compiler, node: Formula) -> Code:
    body, variable, point = node.args
    if is_infinite(point) and (improper := _run_to(point, body, variable)) is not None:
        return compiler(improper)
    if any(node.head is Head.INDEXED and variable.name in symbols_of(node.args[1:]) for node in body.walk()):
        raise Unsettled("it takes the limit of a sequence of which too little is known")
    name, curve, place = variable.name, compiler.metered(body), compiler(point)
    integers = is_infinite(point) and (name in _INTEGER_LETTERS or _counts(body, name))
    side = "" if is_infinite(point) else node.name
    return remembered(
        compiler,
        node,
        lambda scope: compiler.numbers.limit(along(curve, scope, name), lambda: place(scope), side, integers),
    )


def _at(compiler: Compiler, node: Formula) -> Code:
    body, variable, point = node.args
    if is_infinite(point):
        return _limit(compiler, Formula(Head.LIMIT, node.args))
    value, place, name = compiler(body), compiler(point), variable.name
    return lambda scope: value({**scope, name: place(scope)})


def _bracket(compiler: Compiler, node: Formula) -> Code:
    body, variable, lower, upper = node.args

    def end(point: Formula, side: str) -> Code:
        there = compiler(Formula(Head.AT, (body, variable, point)))
        near = compiler(Formula(Head.LIMIT, (body, variable, point), side))

        def value(scope: Scope) -> Value:
            try:
                return there(scope)
            except Undefined, Imprecise:
                if is_infinite(point):
                    raise
                return near(scope)

        return value

    start, finish = end(lower, "+"), end(upper, "-")
    return lambda scope: finish(scope) - start(scope)


RULES: dict[Head, Rule] = {
    Head.SUM: _iterated,
    Head.PRODUCT: _iterated,
    Head.INTEGRAL: _integral,
    Head.LIMIT: _limit,
    Head.AT: _at,
    Head.BRACKET: _bracket,
}
