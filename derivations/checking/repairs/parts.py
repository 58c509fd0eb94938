"""The parts of a claim that its candidates share, each compiled once and evaluated once at a point."""

from collections.abc import Sequence

from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.compiler import Code, Compiler, Scope
from derivations.formula.tree import Formula, Head


class Parts:
    def __init__(self, compiler: Compiler, points: Sequence[Scope]) -> None:
        self._lasting, self._points = compiler, {id(point): point for point in points}
        self._rules = dict.fromkeys(compiler.rules, self._rule)
        self._kept: dict[Formula, Formula] = {}
        self._codes: dict[int, Code | None] = {}

    def keep(self, formula: Formula) -> Formula:
        """Share every node of the formula. Returns it, or an equal one that is shared already."""
        if formula not in self._kept:
            self._kept[formula] = formula
            self._codes = dict.fromkeys(map(id, formula.walk())) | self._codes
        return self._kept[formula]

    def compiler(self) -> Compiler:
        """For one candidate, so that thousands do not pile up for the garbage collector."""
        return Compiler(self._lasting.numbers, self._rules, self._lasting.letters)

    def _rule(self, current: Compiler, node: Formula) -> Code:
        is_kept = id(node) in self._codes
        # An unknown function's example is compiled by whichever compiler applies it.
        if current.sharing or not (is_kept or node.head is Head.APPLY):
            return self._lasting.rules[node.head](current, node)
        if current.in_sum:
            return self._lasting.variant(in_sum=True)(node)
        if not is_kept or not node.args:
            return self._lasting(node)
        code = self._codes[id(node)] = self._codes[id(node)] or self._remembering(self._lasting(node))
        return code

    def _remembering(self, code: Code) -> Code:
        points = self._points
        known: dict[int, Value] = {}

        def remembering(scope: Scope) -> Value:
            if (key := id(scope)) not in points:
                return code(scope)
            if key not in known:
                known[key] = code(scope)
            return known[key]

        return remembering
