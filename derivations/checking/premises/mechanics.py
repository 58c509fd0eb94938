"""The derivatives of mechanics: by a coordinate or its velocity, and the operators written with a nabla."""

from derivations.checking.premises.notation import is_bold, is_capital
from derivations.checking.premises.substitution import UNCLEAR_DERIVATIVE
from derivations.checking.structure import ONE, TWO, is_equation, nodes, rewrite, symbols_of
from derivations.formula import notation
from derivations.formula.tree import Formula, Head, add, fresh_symbol, number, subtract, symbol

_ENERGIES = frozenset({"L", "H", "T", "U", "V", "K", "E", r"\mathcal{L}", r"\mathcal{H}"})
_NABLA = (notation.GRADIENT, notation.DIVERGENCE, notation.CURL, notation.LAPLACIAN)
_ANGLES = (r"\rho", r"\theta", r"\phi", r"\varphi", r"\psi")
_DEEPEST_DEFINITION = 6


def _is_velocity(node: Formula) -> bool:
    return node.head is Head.PRIME and node.args[0].head in (Head.SYMBOL, Head.INDEXED)


def with_velocities_held(formulas: list[Formula]) -> list[Formula]:
    """As in Lagrange's equations, a coordinate and its velocity each vary with the other held fixed."""
    by_velocity = [
        node.args[1].args[0]
        for node in nodes(formulas)
        if node.head is Head.OPAQUE and node.name == notation.BY_EXPRESSION and _is_velocity(node.args[1])
    ]
    dotted = (node.args[0] for node in nodes(formulas) if _is_velocity(node) and node.name == "dot")
    if not (coordinates := {*by_velocity, *dotted}):
        return formulas
    values = {fact.args[0]: fact.args[1] for fact in formulas[1:] if is_equation(fact)}
    values = {left: value for left, value in values.items() if left.head in (Head.SYMBOL, Head.APPLY)}
    values = {left: value for left, value in values.items() if value.args[:1] != (left,)}
    values |= {left.args[0]: value for left, value in values.items() if any(map(_is_velocity, left.args[1:]))}
    fresh = fresh_symbol("s", symbols_of(formulas))

    def rule(node: Formula) -> Formula | None:
        is_by_velocity = node.head is Head.OPAQUE and node.name == notation.BY_EXPRESSION and _is_velocity(node.args[1])
        if not is_by_velocity and (node.head, node.name) != (Head.DERIVATIVE, "partial"):
            return None
        body, variable, order = node.args
        if not is_by_velocity and variable not in coordinates:
            return None
        for _ in range(_DEEPEST_DEFINITION):
            body = rewrite(body, lambda part: part if _is_velocity(part) or part in coordinates else values.get(part))
        if not is_by_velocity and not any(map(_is_velocity, body.walk())):
            return None
        if _is_unclear(body, variable):
            return UNCLEAR_DERIVATIVE
        opened = rewrite(body, lambda part: fresh if part == variable else part if _is_velocity(part) else None)
        return Formula(Head.AT, (Formula(Head.DERIVATIVE, (opened, fresh, order), "partial"), fresh, variable))

    return [rewrite(formula, rule) for formula in formulas]


def _is_unclear(body: Formula, variable: Formula) -> bool:
    """Whether the variable may stand in the body in another guise."""
    functions = symbols_of(node.args[0] for node in body.walk() if node.head is Head.APPLY)
    is_general = variable.has(Head.INDEXED) and len(variable.symbols) > 1
    return (
        not any(map(_is_velocity, body.walk()))
        or is_general
        or body.has(Head.DERIVATIVE, Head.SUM)
        or not _ENERGIES.isdisjoint(body.symbols - functions)
        or any(map(is_bold, body.symbols))
    )


def with_nabla_spelt_out(formula: Formula) -> Formula:
    """In Cartesian coordinates, for fields that are written out in them."""
    if not formula.has(Head.OPAQUE):
        return formula
    is_spatial = "z" in formula.symbols or any(len(_components(node)) == 3 for node in formula.walk())
    axes = [symbol(name) for name in "xyz"[: 2 + is_spatial]]

    def slope(body: Formula, k: int, order: Formula = ONE) -> Formula:
        return Formula(Head.DERIVATIVE, (body, axes[k], order), "partial")

    def rule(node: Formula) -> Formula:
        if node.head is not Head.OPAQUE or node.name not in _NABLA or not node.args or not _is_cartesian(node.args[0]):
            return node
        field, parts, span = node.args[0], _components(node.args[0]), range(len(axes))
        if node.name == notation.GRADIENT and not field.has(Head.TUPLE, Head.MATRIX):
            return Formula(Head.TUPLE, tuple(slope(field, k) for k in span))
        # Beside a matrix, ∇² is the Hessian.
        if node.name == notation.LAPLACIAN and node.args[1:] == (TWO,) and not formula.has(Head.MATRIX, Head.TUPLE):
            return add(*(slope(field, k, TWO) for k in span))
        if node.name == notation.DIVERGENCE and len(parts) == len(axes):
            return add(*(slope(parts[k], k) for k in span))
        if node.name == notation.CURL and len(parts) == 3:
            curl = (subtract(slope(parts[k - 1], k - 2), slope(parts[k - 2], k - 1)) for k in span)
            return Formula(Head.TUPLE, tuple(curl))
        return node

    return formula.transform(rule)


def _components(field: Formula) -> tuple[Formula, ...]:
    if field.head is Head.MATRIX and all(len(row.args) == 1 for row in field.args):
        return tuple(row.args[0] for row in field.args)
    if field.head in (Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE) and field.name != "dot":
        size = max(len(_components(part)) for part in field.args)
        return tuple(Formula(Head.INDEXED, (field, number(k + 1))) for k in range(size))
    return field.args if field.head is Head.TUPLE and len(field.args) > 1 else ()


def _is_cartesian(field: Formula) -> bool:
    """Whether it shows two of x, y and z, and no letter that may be a field, a vector or another coordinate."""
    others = field.symbols - symbols_of(node.args[0] for node in field.walk() if node.head is Head.APPLY)
    is_doubtful = any(is_bold(name) or is_capital(name) or name in "rfguvw" or name in _ANGLES for name in others)
    has_vectors = any(node.name in ("transpose", "norm", "inner") for node in field.walk())
    return len(field.symbols & {"x", "y", "z"}) > 1 and not is_doubtful and not has_vectors
