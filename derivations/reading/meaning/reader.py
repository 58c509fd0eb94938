"""Each kind of syntax sent to the part of the reader that knows it."""

from collections.abc import Sequence

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, symbol
from derivations.limits import NESTING
from derivations.reading.meaning import (
    conditions,
    derivatives,
    functions,
    groups,
    integrals,
    letters,
    names,
    operators,
    probability,
    products,
    scripts,
    series,
    terms,
)
from derivations.reading.meaning.state import Reader, Run, called, opaque
from derivations.reading.syntax.nodes import Kind, Level, Syntax
from derivations.reading.syntax.vocabulary import ADDITIVE, BIG_OPERATORS, INTEGRALS

_NUMBER_SETS = {rf"\mathbb{{{name}}}": name for name in "NZQRC"}
_ONES = (r"\mathbf{1}", r"\mathbb{1}", r"\mathbb{I}")


class StepReader(Reader):
    depth = 0

    def value(self, syntax: Syntax) -> Formula:
        match syntax.kind:
            case Kind.SUM:
                return terms.added(self, syntax)
            case Kind.SIGNED:
                return terms.signed(self, syntax)
            case Kind.RUN:
                return products.product(self, syntax.parts)
            case Kind.CHAIN:
                return self._chain(syntax)
            case Kind.SIGN:
                return opaque("a placeholder", (symbol(syntax.text),), syntax.span)
        return self.factor(Run((syntax,)))

    def condition(self, syntax: Syntax) -> Formula:
        return conditions.condition(self, syntax)

    def product(self, items: Sequence[Syntax]) -> Formula:
        return self.value(items[0]) if len(items) == 1 else products.product(self, items)

    def factor(self, run: Run) -> Formula:
        item = run.take()
        self.depth += 1
        if self.depth > NESTING + 1:
            raise item.too_deep()
        formula = self._factor(item, run)
        self.depth -= 1
        return formula

    def _factor(self, item: Syntax, run: Run) -> Formula:
        core = item.core
        if item.kind is Kind.NUMBER:
            return groups.numeral(self, item, run)
        if item.kind is Kind.POSTFIX:
            return scripts.postfix(self.value(item.parts[0]), item.text, item.span)
        if names.stem(item):
            return self._named(item, run)
        if core.kind is Kind.GROUP:
            return operators.applied(self, item, run) or groups.bracketed(self, item)
        if core.kind is Kind.OPERATOR:
            return self._operator(item, run)
        if core.kind is Kind.EMPTY:
            return self._prescripted(item, run)
        if core.kind is Kind.SIGN:
            if item.text in ADDITIVE:
                return products.negated(self, item, run)
            raise item.unreadable(f"{core.text} stands where a value should")
        if item.kind is Kind.SCRIPTED:
            return scripts.decorated(self, self.value(core), item, item)
        if derivatives.is_leibniz(item) and (
            len(item.parts[0].factors) > 1 or "d" not in self.context.variables or run.rest
        ):
            return derivatives.leibniz(self, item, run)
        if item.kind is Kind.COMMAND:
            return groups.command(self, item)
        return groups.table(self, item) if item.kind is Kind.TABLE else self.value(item)

    def _named(self, item: Syntax, run: Run) -> Formula:
        text = item.core.text
        if text in _NUMBER_SETS:
            if item.subscript or (item.superscript and item.superscript.kind is Kind.SIGN):
                return opaque("a set", (symbol(names.spell(item)),), item.span)
            return conditions.number_set(self, _NUMBER_SETS[text], item.superscript, item.span)
        if text == r"\mathbf{0}":
            return Formula(Head.NUMBER, name="0", span=item.span)
        if text in _ONES:
            parts = self.values(
                [item.subscript, item.superscript if item.parts[2:] and item.parts[2].text != r"\top" else None]
            )
            argument = self.values([run.take()]) if names.bracket(run.peek(), "()", "[]", "{}") else ()
            return opaque("an indicator or a vector of ones", (*parts, *argument), run.span_from(item))
        if item.kind is Kind.TEXT and text[0] + text[-1] == "[]":
            content = names.bracket(run.peek(), "()") and run.take().parts[0]
            return opaque(text[1:-1], letters.arguments_of(self, content) if content else (), run.span_from(item))
        if text in (r"\top", r"\dagger"):
            raise item.unreadable(f"{text} stands where a value should")
        return (
            probability.statistic(self, item, run)
            or functions.known_function(self, item, run)
            or derivatives.differential(self, item, run)
            or letters.named(self, item, run)
        )

    def _operator(self, item: Syntax, run: Run) -> Formula:
        text = item.core.text
        if text in INTEGRALS:
            return integrals.integral(self, item, run)
        if text in BIG_OPERATORS:
            return series.operated(self, item, run)
        if text in (r"\partial", r"\nabla"):
            return derivatives.nabla_or_partial(self, item, run)
        if text == r"\infty":
            formula = Formula(Head.CONSTANT, name="infinity", span=item.core.span)
        elif text in (r"\dots", r"\emptyset"):
            formula = Formula(Head.DOTS if text == r"\dots" else Head.FINITE_SET, span=item.core.span)
        else:
            operand = (self.factor(run),) if (following := run.peek()) and following.kind is not Kind.SIGN else ()
            return opaque("a sign without a value", (symbol(names.spell(item)), *operand), run.span_from(item))
        return scripts.decorated(self, formula, item, item)

    def _prescripted(self, item: Syntax, run: Run) -> Formula:
        """{}_n C_k is a binomial coefficient."""
        if item.kind is Kind.EMPTY:
            raise item.unreadable("a value is missing here")
        following, before = run.peek(), item.subscript or item.superscript
        if following is None or before is None or following.core.kind is Kind.SIGN:
            raise item.unreadable("this script is attached to nothing")
        if following.core.text == "C" and following.subscript and not following.superscript:
            parts = self.values([before, run.take().subscript])
            return called("binomial", run.span_from(item), *parts)
        return opaque(
            "a symbol with a script before it", (symbol(names.spell(item)), self.factor(run)), run.span_from(item)
        )

    def _chain(self, syntax: Syntax) -> Formula:
        if not syntax.is_chain(Level.GIVEN) and conditions.is_condition(syntax):
            return self.condition(syntax)
        operands, signs = syntax.parts[::2], syntax.parts[1::2]
        if syntax.is_chain(Level.COMMA) or syntax.is_chain(Level.SEMICOLON):
            return Formula(Head.TUPLE, self.values(operands), span=syntax.span)
        if len(signs) > NESTING:
            raise syntax.too_deep()
        formula = self.value(operands[0])
        for sign, operand in zip(signs, operands[1:], strict=True):
            parts, span = (formula, self.value(operand)), syntax.span if operand is operands[-1] else None
            name = notation.OPAQUE_SIGNS.get(r"\mid" if sign.text == "|" else sign.text)
            formula = opaque(name, parts, span) if name else called("mod", span, *parts)
        return formula
