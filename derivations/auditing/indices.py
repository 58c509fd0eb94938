"""Index faults in a document, where it must first be clear that a subscript is an index."""

from dataclasses import replace

from derivations.auditing.outcome import Sign
from derivations.auditing.question import Question
from derivations.auditing.sentences import Sentence
from derivations.auditing.statements import read_together
from derivations.checking.indices import index_fault
from derivations.checking.structure import ITERATED, letter_of
from derivations.formula.tree import Formula, Head
from derivations.reading.context import Interpretation
from derivations.verdict import Fault

_CUSTOMARY = frozenset("ijk")


def misplaced_index(question: Question, indices: frozenset[str]) -> Fault | None:
    """`indices` are the letters that the document sums over, gives a range, or writes beside such a letter."""
    if not question.statement.has(Head.INDEXED, Head.SUM, Head.PRODUCT) or _sums_over_a_word(question.statement):
        return None
    indices = frozenset(name for name in indices if not name.isupper())  # a capital in a subscript is a label
    if fault := _sum_over_the_wrong_letter(question.statement):
        return fault
    fault = index_fault(question.claim(), indices)
    if fault and (fault.rule == "unused-index" or _defines_a_term(question)):
        return fault
    if not question.statement.has(*ITERATED):
        return None
    # A sum that misses its own index is odd enough for us to trust a less certain index in its term.
    reading = read_together(question.syntaxes, replace(question.context, indices=question.context.indices | indices))
    if not isinstance(reading, Interpretation):
        return None
    fault = index_fault(replace(question, reading=reading).claim(), indices | _CUSTOMARY)
    return fault if fault and fault.rule == "unused-index" else None


def index_signs(fault: Fault, question: Question, sentence: Sentence) -> frozenset[Sign]:
    """In y_i = x_i b_j, or after "in the $j$th class", the spare index is more likely fixed than mistyped."""
    left, right = question.statement.args
    mentioned = {formula.latex.strip() for formula in sentence.formulas}
    spare = _subscripts(right) - left.symbols
    is_swapped = bool(_subscripts(left) - right.symbols)
    if fault.rule == "free-index" and spare & mentioned:
        return frozenset({Sign.SPARE_INDEX})
    return frozenset({Sign.INDEX} if fault.rule != "free-index" or is_swapped else {Sign.INDEX, Sign.SPARE_INDEX})


def _subscripts(side: Formula) -> set[str]:
    terms = (node for node in side.walk() if node.head is Head.INDEXED)
    return {index.name for term in terms for index in term.args[1:]} & side.symbols


def _sums_over_a_word(statement: Formula) -> bool:
    """Σ_{left} is read as sums over l, e, f and t."""

    def is_bare(node: Formula) -> bool:
        return node.head in ITERATED and node.args[2].head is Head.UNSTATED

    return any(is_bare(node) and is_bare(node.args[0]) and is_bare(node.args[0].args[0]) for node in statement.walk())


def _defines_a_term(question: Question) -> bool:
    """z_j = f(u_i), displayed. Unlike x_j = -x_i or b_{2k} = a_n, it cannot be about particular terms."""
    left, right = question.statement.args
    subscripts = (index for node in question.statement.walk() if node.head is Head.INDEXED for index in node.args[1:])
    numbers_copies = any("^{(" in name for name in question.statement.symbols)
    if Sign.IN_PASSING in question.signs or numbers_copies or any(index.args for index in subscripts):
        return False
    return letter_of(left) is not None and letter_of(left) not in right.symbols


def _sum_over_the_wrong_letter(statement: Formula) -> Fault | None:
    """Σ_x p(y), where y is summed over elsewhere on the same side and has no meaning outside."""
    for side, other in (statement.args, statement.args[::-1]):
        sums = [node for node in side.walk() if node.head is Head.SUM]
        escaped = ({total.args[1].name for total in sums} & side.symbols) - other.symbols
        for body, index, *bounds in (total.args for total in sums):
            stray = (escaped & body.symbols).difference(*(bound.symbols for bound in bounds))
            if stray and index.name not in body.symbols:
                return Fault("unused-index", f"the sum runs over ${index.name}$, but its term has ${min(stray)}$")
    return None
