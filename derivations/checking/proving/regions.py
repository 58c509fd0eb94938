"""Integrals over an interval or, failing that, over a region of the plane in polar coordinates."""

from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.calculus import Range, across
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.integrals import oriented, secant_squared
from derivations.checking.proving.ring import Value
from derivations.checking.structure import ALWAYS, INFINITY, MINUS_INFINITY, ZERO, is_infinite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head, add, call, divide, multiply


def integral(algebra: Algebra, node: Formula) -> Value:
    try:
        value = oriented(algebra, *node.args)
    except OutOfReach:
        value = _as_a_region(algebra, node)
    if value.atom is None or value.atom.formula.head is not Head.INTEGRAL:
        algebra.steps.append(("So {} is {}.", (node, value)))
    return value


def region_integral(algebra: Algebra, node: Formula) -> Value:
    body, region, *variables = node.args
    if region.head is Head.NUMBER_SET and region.name == "R":
        region = ALWAYS
    elif region.head is Head.INTERVAL and len(variables) == 1:
        require(
            is_infinite(region.args[0])
            or is_infinite(region.args[1])
            or algebra.decide(tree.relation(region.args[0], "<=", region.args[1]))
        )
        return integral(algebra, Formula(Head.INTEGRAL, (body, variables[0], *region.args)))
    body = Formula(Head.CASES, (body, region, ZERO, ALWAYS))
    require(len(variables) in (1, 2) and not {variable.name for variable in variables} & algebra.letters.arrays.keys())
    if len(variables) == 1:
        return oriented(algebra, body, variables[0], MINUS_INFINITY, INFINITY)
    r, s = (tree.fresh_symbol(name, body.symbols | node.symbols) for name in "rs")
    is_cone = not any(part.head is Head.POWER for part in region.walk())
    # Along a ray of slope s, r is the distance from the origin, or where that is not needed just the second variable.
    x, jacobian = (r, r) if is_cone else (divide(r, call("sqrt", secant_squared(s))), divide(r, secant_squared(s)))
    total = algebra.number(0)
    for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        places = (multiply(tree.number(sign), part) for sign, part in zip(signs, (multiply(s, x), x), strict=True))
        polar = body.substitute({variable.name: place for variable, place in zip(variables, places, strict=True)})
        ray = Formula(Head.INTEGRAL, (multiply(polar, jacobian), r, ZERO, INFINITY))
        steps = len(algebra.steps)
        total += oriented(algebra, ray, s, ZERO, INFINITY)
        del algebra.steps[steps:]
    prose = "In polar coordinates, along each ray and then over the angles of each quadrant, {} is {}."
    algebra.methods.insert(0, "polar coordinates")
    algebra.steps.append((prose, (node, total)))
    return total


def _as_a_region(algebra: Algebra, node: Formula) -> Value:
    """A double integral of something positive is that over its region, in any coordinates."""
    inner, x, *outer_ends = node.args
    require(algebra.thorough and inner.head is Head.INTEGRAL)
    body, y, *inner_ends = inner.args
    require(x != y and y.name not in node.symbols and x.name not in add(*outer_ends).symbols)
    outer = [None if is_infinite(end) else algebra.value(end) for end in outer_ends]
    require(outer_ends[0] != INFINITY and outer_ends[1] != MINUS_INFINITY)
    require(inner_ends[0] != INFINITY and inner_ends[1] != MINUS_INFINITY)
    moved, _ = across(algebra, inner, x, Range(*outer))
    for ends in (outer_ends, moved.args[2:]):
        require(any(map(is_infinite, ends)) or algebra.nonnegative(algebra.value(ends[1]) - algebra.value(ends[0])))
    require(algebra.nonnegative(algebra.value(across(algebra, moved.args[0], moved.args[1], Range(None, None))[0])))
    pairs = [(outer_ends[0], x), (x, outer_ends[1]), (inner_ends[0], y), (y, inner_ends[1])]
    region = Formula(Head.AND, tuple(tree.relation(a, "<", b) for a, b in pairs if not any(map(is_infinite, (a, b)))))
    return region_integral(algebra, Formula(Head.REGION_INTEGRAL, (body, region, x, y)))
