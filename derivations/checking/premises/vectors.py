"""The conventions of vector notation: i, j and k are the basis, and the plain letter is the length of the bold one."""

import re

from derivations.checking.structure import ONE, ZERO, is_call, is_equation, nodes, rewrite, symbols_of, varied
from derivations.formula.tree import Formula, Head, call, relation, symbol

_BASES = [
    tuple(spelling.replace("#", letter) for letter in letters)
    for letters, spellings in (
        ("ijk", (r"\mathbf{#}", r"\vec{#}", r"\hat{#}", r"\hat{\mathbf{#}}", r"\mathbf{\hat{#}}")),
        ("xyz", (r"\hat{\mathbf{#}}", r"\mathbf{\hat{#}}", r"\mathbf{e}_{#}", r"\vec{e}_{#}")),
    )
    for spelling in spellings
]
_HATTED = tuple(rf"\hat{{{letter}}}" for letter in "xyz")
_AXES = [Formula(Head.TUPLE, tuple(ONE if j == k else ZERO for j in range(3))) for k in range(3)]
_VECTOR = re.compile(r"\\mathbf\{([a-w]|\\[a-z]+)\}|\\vec\{(\\?[A-Za-w]+)\}")


def with_vector_conventions(formulas: list[Formula]) -> list[Formula]:
    """The statement comes first, and the assumptions after it."""
    names = symbols_of(formulas)
    if not any("{" in name for name in names):
        return formulas
    declared = symbols_of(fact.args[0] for fact in formulas[1:] if fact.head is Head.MEMBER or is_equation(fact))
    for basis in [*_BASES, _HATTED] if _are_directions(formulas[0]) else _BASES:
        if len(names.intersection(basis)) > 1 and declared.isdisjoint(basis):
            axes = dict(zip(basis, _AXES, strict=True))
            formulas = [formula.substitute(axes).transform(_as_cross_product) for formula in formulas]
    return formulas + _lengths(formulas)


def _are_directions(statement: Formula) -> bool:
    """Hatted x, y and z are also estimates and operators. As the basis they meet only in dot and cross products."""

    def hatted(node: Formula) -> int:
        return sum(not arg.symbols.isdisjoint(_HATTED) for arg in node.args)

    every = [node for node in statement.walk() if hatted(node)]
    products = [node for node in every if node.head in (Head.MULTIPLY, Head.CALL) and hatted(node) > 1]
    return (
        bool(products)
        and all(node.name in ("dot", "cross") and hatted(node) == 2 for node in products)
        and all(
            node.head in (Head.RELATION, Head.ADD, Head.NEGATE, Head.MULTIPLY) or node in products for node in every
        )
    )


def _as_cross_product(node: Formula) -> Formula:
    """A determinant whose first row is the basis."""
    rows = node.args[0].args if is_call(node, "det") and node.args[0].head is Head.MATRIX else ()
    return call("cross", *rows[1:]) if len(rows) == 3 and list(rows[0].args) == _AXES else node


def _lengths(formulas: list[Formula]) -> list[Formula]:
    matches = filter(None, map(_VECTOR.fullmatch, sorted(formulas[0].symbols)))
    pairs = [(symbol(m[1] or m[2]), symbol(m[0])) for m in matches if (m[1] or m[2]) in formulas[0].symbols]
    if not pairs:
        return []
    every = list(nodes(formulas))
    taken = symbols_of(fact for fact in formulas[1:] if fact.head is Head.MEMBER or is_equation(fact))
    taken |= symbols_of(variable for node in every for variable in varied(node))
    taken |= symbols_of(part for node in every if node.head in (Head.SUM, Head.PRODUCT) for part in node.args[2:])
    scripted = (Head.INDEXED, Head.APPLY)
    bare = rewrite(formulas[0], lambda node: ZERO if node.head in scripted else None).symbols - taken
    return [relation(plain, "=", call("norm", bold)) for plain, bold in pairs if {plain.name, bold.name} <= bare]
