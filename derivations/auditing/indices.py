"""Index faults in a document, where it must first be clear that a subscript is an index."""

from dataclasses import replace

from derivations.auditing.question import Question
from derivations.auditing.statements import read_together
from derivations.checking.indices import index_fault
from derivations.formula.tree import Head
from derivations.reading.context import Interpretation
from derivations.verdict import Fault

_CUSTOMARY = frozenset("ijk")


def misplaced_index(question: Question, indices: frozenset[str]) -> Fault | None:
    """`indices` are the letters that the document sums over, gives a range, or writes beside such a letter."""
    if not question.statement.has(Head.INDEXED, Head.SUM, Head.PRODUCT):
        return None
    # A superscript in brackets numbers copies, and b_{2k} = a_n may pick out terms of one sequence.
    labelled = any("^{(" in name for name in question.statement.symbols)
    fault = index_fault(question.claim(), indices)
    subscripts = (index for node in question.statement.walk() if node.head is Head.INDEXED for index in node.args[1:])
    if fault and (fault.rule == "unused-index" or not (labelled or any(index.args for index in subscripts))):
        return fault
    if not question.statement.has(Head.SUM, Head.PRODUCT):
        return None
    # A sum that misses its own index is odd enough for us to trust a less certain index in its term.
    reading = read_together(question.syntaxes, replace(question.context, indices=question.context.indices | indices))
    if not isinstance(reading, Interpretation):
        return None
    fault = index_fault(replace(question, reading=reading).claim(), indices | _CUSTOMARY)
    return fault if fault and fault.rule == "unused-index" else None
