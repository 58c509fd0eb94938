"""The walker's rule for integrals over a region: iterated quadrature, with each slice's ends solved for exactly."""

from collections.abc import Callable
from functools import cmp_to_key, partial
from itertools import pairwise

from derivations.checking.evaluation import calculus
from derivations.checking.evaluation.arithmetic import Arithmetic, Integrand, Value
from derivations.checking.evaluation.calculus import along, integrator, remembered
from derivations.checking.evaluation.compiler import Code, Compiler, Rule, Scope
from derivations.checking.evaluation.conditions import as_relations, condition, is_condition, switches
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.structure import ALWAYS, INFINITY, MINUS_INFINITY, ZERO, degree, is_call, rewrite, symbols_of
from derivations.formula.tree import Formula, Head, call, constant, fresh_symbol, multiply, negate, relation

type Cuts = Callable[[Scope], list[Value]]
_LINES: dict[tuple[Formula, ...], str] = {
    (MINUS_INFINITY, INFINITY): "",
    (ZERO, INFINITY): ">",
    (MINUS_INFINITY, ZERO): "<",
}


def _as_condition(region: Formula, variables: tuple[Formula, ...]) -> Formula:
    if is_condition(region):
        return region
    if region.head is Head.NUMBER_SET and region.name == "R":
        return ALWAYS
    if len(variables) == 1 and (relations := as_relations(Formula(Head.MEMBER, (variables[0], region)))):
        return relations
    raise Unsettled("the region of integration is not spelt out")


def _branches(edge: Formula, name: str) -> list[Formula]:
    """The edge with each |u| replaced by u and by -u."""
    bars = next((node for node in edge.walk() if is_call(node, "abs") and name in node.symbols), None)
    if bars is None:
        return [edge]
    opened = (
        rewrite(edge, lambda node, inside=inside: inside if node == bars else None)  # type: ignore[misc]
        for inside in (bars.args[0], negate(bars.args[0]))
    )
    return [branch for formula in opened for branch in _branches(formula, name)]


def _zeros(numbers: Arithmetic, values: list[Value], is_linear: bool) -> list[Value]:
    """Of the polynomial of degree at most two that takes these values at -1, 0 and 1."""
    before, c, after = values
    a, b = (before + after) / 2 - c, (after - before) / 2
    if is_linear or numbers.is_zero(a):
        return [] if numbers.is_zero(b) else [-c / b]
    if numbers.sign(discriminant := b * b - 4 * a * c) <= 0:
        return []
    return [(-b + sign * numbers.function("sqrt")(discriminant)) / (2 * a) for sign in (-1, 1)]


def _cuts(compiler: Compiler, edges: list[Formula], name: str) -> Cuts:
    """Every value of the variable at which an edge can change sign, in ascending order."""
    numbers, polynomials = compiler.numbers, []
    for branch in (branch for edge in edges for branch in _branches(edge, name) if name in branch.symbols):
        if (order := degree(branch, frozenset({name}))) not in (1, 2):
            raise Unsettled("the edge of the region is not linear or quadratic")
        polynomials.append((compiler(branch), order == 1))

    def order_of(first: Value, second: Value) -> int:
        return numbers.sign(first - second)

    def cuts(scope: Scope) -> list[Value]:
        found: list[Value] = []
        for code, is_linear in polynomials:
            values = [code({**scope, name: numbers.lift(k)}) for k in (-1, 0, 1)]
            found += [zero for zero in _zeros(numbers, values, is_linear) if all(zero != other for other in found)]
        return sorted(found, key=cmp_to_key(order_of))

    return cuts


def _pieces(numbers: Arithmetic, cuts: list[Value]) -> list[tuple[Value, Value, Value]]:
    """The intervals between the cuts, each with a point inside."""
    infinity = numbers.constant("infinity")
    if not cuts:
        return [(-infinity, infinity, numbers.lift(0))]
    middle = [(low, high, (low + high) / 2) for low, high in pairwise(cuts)]
    return [
        (-infinity, cuts[0], cuts[0] - 1 - abs(cuts[0])),
        *middle,
        (cuts[-1], infinity, cuts[-1] + 1 + abs(cuts[-1])),
    ]


def _fixed(value: Value) -> Code:
    return lambda _: value


def _slices(compiler: Compiler, region: Formula, name: str) -> Callable[[Scope], list[tuple[Value, Value]]]:
    cuts, contains = _cuts(compiler, switches(region), name), condition(compiler, region)
    return lambda scope: [
        (low, high) for low, high, inside in _pieces(compiler.numbers, cuts(scope)) if contains({**scope, name: inside})
    ]


def _region_integral(compiler: Compiler, node: Formula) -> Code:
    body, stated, *variables = node.args
    region = _as_condition(stated, tuple(variables))
    if region == ALWAYS and not _is_tilted_bell(body, variables):
        for variable in variables:
            body = Formula(Head.INTEGRAL, (body, variable, MINUS_INFINITY, INFINITY))
        return compiler(body)
    if len(variables) > 2:
        raise Unsettled("a region in more than two dimensions is not evaluated")
    if len(variables) == 2 and _is_cone(region, variables):
        return remembered(compiler, node, _over_cone(compiler, body, region, *variables))
    return remembered(compiler, node, _slice_by_slice(compiler, body, region, variables))


def _is_tilted_bell(body: Formula, variables: list[Formula]) -> bool:
    """Whether it has a factor like exp(-x² - xy - y²). Far out, its slices are peaks that are dear to find."""
    names = symbols_of(variables)
    exponents = (node.args[-1] for node in body.walk() if is_call(node, "exp") or node.args[:1] == (constant("e"),))
    return len(variables) == 2 and any(
        degree(exponent, names) == 2
        and all(degree(exponent, frozenset({name})) == 2 for name in names)
        and any(part.head in (Head.MULTIPLY, Head.POWER) and _mixes(part, names) for part in exponent.walk())
        for exponent in exponents
    )


def _mixes(product: Formula, names: frozenset[str]) -> bool:
    varying = [factor for factor in product.args if factor.symbols & names]
    return names <= product.symbols and (product.head is Head.POWER or len(varying) > 1)


def _integral(compiler: Compiler, node: Formula) -> Code:
    """Two integrals over lines or half-lines are one over a cone, where that is the cheaper way."""
    pair = (node.args[0], node)
    if pair[0].head is Head.INTEGRAL and all(part.args[2:] in _LINES for part in pair):
        body, variables = pair[0].args[0], [part.args[1] for part in pair]
        if _is_tilted_bell(body, variables):
            signs = [relation(part.args[1], sign, ZERO) for part in pair if (sign := _LINES[part.args[2:]])]
            return compiler(Formula(Head.REGION_INTEGRAL, (body, Formula(Head.AND, tuple(signs)), *variables)))
    return calculus.RULES[Head.INTEGRAL](compiler, node)


def _is_cone(region: Formula, variables: list[Formula]) -> bool:
    """Whether every edge is a line through the origin."""
    names = symbols_of(variables)

    def is_homogeneous(node: Formula) -> bool:
        if node.head in (Head.ADD, Head.NEGATE) or is_call(node, "abs"):
            return all(map(is_homogeneous, node.args))
        if node.head in (Head.MULTIPLY, Head.DIVIDE):
            varying = [arg for arg in node.args if arg.symbols & names]
            is_linear = len(varying) == 1 and (node.head is Head.MULTIPLY or varying[0] is node.args[0])
            return is_linear and is_homogeneous(varying[0])
        return node == ZERO or node in variables

    return all(map(is_homogeneous, switches(region)))


def _over_cone(compiler: Compiler, body: Formula, region: Formula, u: Formula, v: Formula) -> Code:
    """In polar coordinates, half-plane by half-plane. The angle from the axis of v has the tangent u at |v| = 1."""
    numbers, slices = compiler.numbers, _slices(compiler, region, u.name)
    radius, angle = fresh_symbol("r", body.symbols), fresh_symbol("a", body.symbols)
    across, along_axis = (multiply(radius, call(name, angle)) for name in ("sin", "cos"))
    rays = {}
    for side, height in ((1, along_axis), (-1, negate(along_axis))):
        polar = multiply(radius, body.substitute({u.name: across, v.name: height}))
        rays[side] = compiler(Formula(Head.INTEGRAL, (polar, radius, ZERO, INFINITY)))

    def total(scope: Scope) -> Value:
        value = numbers.lift(0)
        for side, ray in rays.items():
            for ends in slices({**scope, v.name: numbers.lift(side)}):
                low, high = (partial(numbers.call, "atan", end) for end in ends)
                value += numbers.integrate(Integrand(along(ray, scope, angle.name), is_nested=True), low, high)
        return value

    return total


def _slice_by_slice(compiler: Compiler, body: Formula, region: Formula, variables: list[Formula]) -> Code:
    numbers, inner, outer = compiler.numbers, variables[0].name, variables[-1].name
    integrate, slices = integrator(compiler, body, inner), _slices(compiler, region, inner)

    def across(scope: Scope) -> Value:
        return sum((integrate(scope, _fixed(low), _fixed(high)) for low, high in slices(scope)), numbers.lift(0))

    if len(variables) == 1:
        return across
    # The slices appear, vanish or turn where the edge crosses the axis, if the region is placed as regions usually are.
    turns = _cuts(compiler, [edge.substitute({inner: ZERO}) for edge in switches(region)], outer)

    def total(scope: Scope) -> Value:
        pieces = _pieces(numbers, turns(scope))
        curve = along(across, scope, outer)
        parts = [
            numbers.integrate(Integrand(curve, is_nested=True), _place(low), _place(high)) for low, high, _ in pieces
        ]
        if any((part == 0) == bool(slices({**scope, outer: at})) for part, (*_, at) in zip(parts, pieces, strict=True)):
            raise Unsettled("the extent of the region could not be found")
        if all(part == 0 for part in parts):
            raise Unsettled("the extent of the region could not be found")
        return sum(parts, numbers.lift(0))

    return total


def _place(value: Value) -> Callable[[], Value]:
    return lambda: value


RULES: dict[Head, Rule] = {Head.REGION_INTEGRAL: _region_integral, Head.INTEGRAL: _integral}
