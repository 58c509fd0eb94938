"""Which of the assumed equations are definitions. The others stay behind as constraints."""

from derivations.checking.premises.dependence import arguments_of
from derivations.checking.premises.notation import is_bold
from derivations.checking.premises.substitution import Definition, main_variable
from derivations.checking.structure import (
    EXPECTATIONS,
    ITERATED,
    ZERO,
    is_call,
    is_equation,
    letter_of,
    nodes,
    rewrite,
    symbols_of,
    whole_number,
)
from derivations.formula.tree import Formula, Head


def reach_of(formula: Formula, definitions: list[Definition]) -> frozenset[str]:
    """The symbols of a formula, and of the definitions that it leads to."""
    found = formula.symbols
    while (wider := found.union(*(d.needs for d in definitions if d.letter in found))) != found:
        found = wider
    return found


def _is_pattern(left: Formula, body: Formula, sizes: frozenset[str]) -> bool:
    """Whether an equation with this left side holds for all values of its arguments."""
    if left.head not in (Head.APPLY, Head.INDEXED) and not is_call(left, "inner", "norm"):
        return False
    parameters = left.args if left.head is Head.CALL else left.args[1:]
    if any(parameter.head is not Head.SYMBOL for parameter in parameters) or len(set(parameters)) < len(parameters):
        return False
    names = {parameter.name for parameter in parameters}
    if left.head is Head.CALL:
        # ‖x‖ = 1 is a constraint on x.
        return names <= body.symbols and not any(is_call(node, left.name) for node in body.walk())
    if left.args[0].head is Head.INDEXED or left.args[0].head is Head.INVERSE or letter_of(left) is None:
        return False
    return left.head is Head.APPLY or (left.args[0].head is Head.SYMBOL and names.isdisjoint(sizes - body.symbols))


def _without_terms_of(letter: Formula, body: Formula) -> Formula:
    """In n = Σ n_i, the terms of the sequence are not the symbol."""

    def is_term(node: Formula) -> bool:
        return node.head is Head.INDEXED and node.args[0] == letter and letter.name not in symbols_of(node.args[1:])

    return rewrite(body, lambda node: ZERO if is_term(node) else None)


class _Extraction:
    """Each way of reading an equation says whether it has made a definition of it."""

    def __init__(self, formulas: list[Formula]) -> None:
        every, facts = list(nodes(formulas)), formulas[1:]
        self.definitions: list[Definition] = []
        self.sizes = symbols_of(bound for node in every if node.head in ITERATED for bound in node.args[2:])
        declared = [fact for fact in facts if fact.head is Head.MEMBER and fact.args[1].head is Head.NUMBER_SET]
        self.arrays = symbols_of(fact.args[0] for fact in declared if fact.args[1].args)
        self.random = symbols_of(fact.args[0] for fact in facts if fact.head is Head.DISTRIBUTED)
        self.applied = {letter_of(node) for node in every if node.head is Head.APPLY} - arguments_of(facts).keys()
        self.derivatives = [node for node in formulas[0].walk() if node.head is Head.DERIVATIVE]

    def _is_array(self, name: str) -> bool:
        return name in self.arrays or is_bold(name)

    def _define(self, left: Formula, body: Formula) -> bool:
        """Not a second time, and not in a circle."""
        letter, is_symbol = letter_of(left) or f"<{left.name}>", left.head is Head.SYMBOL
        is_taken = any(d.letter == letter and len(d.left.args) == len(left.args) for d in self.definitions)
        used = _without_terms_of(left, body) if is_symbol and not self._is_array(letter) else body
        if is_taken or letter in self.random or letter in reach_of(used, self.definitions):
            return False
        if is_symbol and letter in self.applied and (variable := main_variable(body.symbols)) is not None:
            self.definitions.append(Definition(Formula(Head.APPLY, (left, variable)), body, letter))
        is_array = any(map(self._is_array, (letter, *body.symbols))) or body.has(Head.MATRIX, Head.TUPLE)
        self.definitions.append(Definition(left, body, letter, is_array))
        return True

    def forwards(self, left: Formula, right: Formula) -> bool:
        return (left.head is Head.SYMBOL or _is_pattern(left, right, self.sizes)) and self._define(left, right)

    def backwards(self, left: Formula, right: Formula) -> bool:
        if right.head is not Head.SYMBOL or left.has(*EXPECTATIONS, Head.OPAQUE, Head.INDEXED):
            return False
        # Beside a derivative by x, the equation xy = c is a curve, along which c is constant.
        is_curve = any(node.args[1].symbols & left.symbols for node in self.derivatives)
        is_differentiated = any(right.name in node.symbols for node in self.derivatives)
        return (is_differentiated or not is_curve) and self._define(right, left)

    def inverted(self, *sides: Formula) -> bool:
        """W = V^{-1} defines V as well as it defines W."""
        for side, other in (sides, sides[::-1]):
            if side.head is Head.POWER and side.args[0].head is Head.SYMBOL and whole_number(side.args[1]) == -1:
                return self._define(side.args[0], side.with_args(other, side.args[1]))
        return False


def extract(formulas: list[Formula]) -> tuple[list[Definition], list[Formula]]:
    """The definitions, and the formulas that are left, with the statement still first."""
    facts = formulas[1:]
    if not any(map(is_equation, facts)):
        return [], formulas
    extraction = _Extraction(formulas)
    for attempt in (extraction.forwards, extraction.backwards, extraction.inverted):
        facts = [fact for fact in facts if not (is_equation(fact) and attempt(*fact.args))]
    return extraction.definitions, [formulas[0], *facts]
