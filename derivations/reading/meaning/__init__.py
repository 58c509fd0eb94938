"""From what was typed to what it means. Each open question is settled the likeliest way and reported as a `Choice`."""

from collections.abc import Sequence

from derivations.formula.tree import Formula
from derivations.limits import NESTING
from derivations.reading.context import Context, Interpretation
from derivations.reading.meaning import conditions
from derivations.reading.meaning.facts import knowing
from derivations.reading.meaning.reader import StepReader
from derivations.reading.meaning.usage import Usage
from derivations.reading.syntax.nodes import Kind, Syntax

__all__ = ["interpret", "knowing"]

# One level of brackets can hold a sum, a sign, a product and a power.
_TREE_DEPTH = 5 * NESTING


def interpret(syntaxes: Sequence[Syntax], context: Context = Context()) -> Interpretation:  # noqa: B008
    """The sides of one step, and any assumptions, read together so that a letter means the same in all."""
    try:
        reader = StepReader(Usage(syntaxes), context)
        formulas = tuple(_whole(reader, syntax) for syntax in syntaxes)
    except RecursionError:
        raise max(syntaxes, key=lambda syntax: syntax.end - syntax.start).too_deep() from None
    return Interpretation(formulas, reader.choices)


def _whole(reader: StepReader, syntax: Syntax) -> Formula:
    if syntax.kind is Kind.SIGN:
        raise syntax.unreadable(f"{syntax.text} stands where a value should")
    is_condition = conditions.is_condition(syntax.parts[0] if syntax.is_a(Kind.GROUP, "()") else syntax)
    formula = reader.condition(syntax) if is_condition else reader.value(syntax)
    level = [formula]
    for _ in range(_TREE_DEPTH):
        level = [part for node in level for part in node.args]
        if not level:
            return formula
    raise syntax.too_deep()
