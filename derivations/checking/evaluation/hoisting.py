"""Keeps the constant parts of an integrand out of the quadrature's inner loop."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import ctx

from derivations.checking.evaluation.arithmetic import Curve, Value
from derivations.checking.evaluation.compiler import Code, Compiler, Scope
from derivations.checking.structure import ALWAYS_EVALUATED, rewrite
from derivations.formula.tree import Formula, Head, symbol


@dataclass(frozen=True)
class Hoisted:
    """`body` has a symbol in place of each costly part that lacks the variable."""

    body: Formula
    name: str
    constants: dict[str, Code]

    @classmethod
    def of(cls, compiler: Compiler, body: Formula, name: str) -> Hoisted:
        constants: dict[str, Code] = {}

        def rule(node: Formula) -> Formula | None:
            if node.head not in ALWAYS_EVALUATED:
                return node
            if name in node.symbols:
                return None
            if not node.has(Head.CALL, Head.POWER, Head.APPLY, Head.INTEGRAL, Head.SUM):
                return node
            constants[label := f"#{name}{len(constants)}"] = compiler(node)
            return symbol(label)

        return cls(rewrite(body, rule), name, constants)

    def curves(self, scope: Scope) -> Callable[[Code], Curve]:
        """Makes any code for the body a function of the variable. The constants follow the working precision."""
        scopes: dict[int, Scope] = {}

        def curve_of(code: Code) -> Curve:
            def curve(point: Value) -> Value:
                inner = scopes.get(ctx.prec)
                if inner is None:
                    inner = scopes[ctx.prec] = scope | {label: part(scope) for label, part in self.constants.items()}
                inner[self.name] = point
                return code(inner)

            return curve

        return curve_of
