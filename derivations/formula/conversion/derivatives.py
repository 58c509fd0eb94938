"""Derivatives by f(t) or f'(t), as in a Lagrangian. SymPy holds t and the other derivatives of f fixed."""

from collections.abc import Mapping

from derivations.formula.tree import Formula, Head, fresh_symbol

_LARGEST = 5000  # nodes, since each definition that is put in may double them


def by_a_symbol(derivative: Formula, definitions: Mapping[str, Formula]) -> Formula | None:
    """The derivative by a new symbol that stands for the variable, if that can take its every place."""
    body, variable, order = derivative.args
    if not _is_value(variable):
        return None
    waiting = {name: value for name, value in definitions.items() if name not in variable.symbols}
    while (names := sorted(body.symbols & waiting.keys())) and body.size < _LARGEST:
        body = body.substitute({name: waiting.pop(name) for name in names})
    if body.symbols & definitions.keys() - variable.symbols or any(_hides(node, variable) for node in body.walk()):
        return None
    letter = fresh_symbol("s", frozenset(node.name for node in body.walk()) | variable.symbols)

    def opened(node: Formula) -> Formula:
        if node == variable:
            return letter
        is_held = node.head is Head.DERIVATIVE and _is_value(node)
        return node if is_held else node.with_args(*map(opened, node.args))

    if variable not in body.walk():
        return None
    return Formula(Head.AT, (derivative.with_args(opened(body), letter, order), letter, variable))


def _is_value(node: Formula) -> bool:
    """Of an unknown function, or of a derivative of one."""
    if node.head is Head.DERIVATIVE:
        return node.args[1].head is Head.SYMBOL and _is_value(node.args[0])
    return node.head is Head.APPLY


def _hides(node: Formula, variable: Formula) -> bool:
    """Whether the node varies t around f(t), which then cannot be a mere symbol."""
    is_calculus = node.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE) and not _is_value(node)
    varied = node.args[1:2] if is_calculus else node.bound
    return any(letter.name in variable.symbols for letter in varied) and variable in node.args[0].walk()
