"""How much a repair says. The smaller the edit and the longer the step, the less likely it is to work by chance."""

from derivations.auditing.attempts import Attempt
from derivations.auditing.names import size, skeleton
from derivations.auditing.outcome import Sign
from derivations.checking.repairs import Repair
from derivations.checking.repairs.screening import with_side
from derivations.formula.tree import Formula, Head, number, symbol

SLIPS = ("sign", "digit")
_SHORT, _LONG, _VERY_LONG = 7, 14, 28  # nodes in both sides
_SMALL_EDIT = 3  # nodes added


def with_repair(signs: frozenset[Sign], of_repair: frozenset[Sign]) -> frozenset[Sign]:
    """A long step that one sign or digit mends has shown that its symbols need no tie."""
    is_explained = Sign.SLIP in of_repair and len(of_repair) > 1
    gives_a_value = Sign.OTHER_SYMBOLS in signs and signs & {Sign.IN_PASSING, Sign.CONSTANT_SIDE}
    if Sign.SLIP in of_repair and not is_explained and gives_a_value:
        return signs | {Sign.WEAK_EDIT}
    return (signs - {Sign.OTHER_SYMBOLS, Sign.TIED} if is_explained else signs) | of_repair


def repair_signs(repair: Repair, attempt: Attempt) -> frozenset[Sign]:
    growth = size(repair.new) - size(repair.old)
    adds_a_number = repair.kind == "term" and growth > 0 and not repair.new.args[-1].symbols
    if adds_a_number or _could_mend_anything(repair, attempt):
        return frozenset({Sign.WEAK_EDIT})
    if _is_recast_whole(repair, attempt.question.statement):
        return frozenset({Sign.WEAK_EDIT})
    if repair.weak or growth > _SMALL_EDIT:
        is_broad = growth > 0 and repair.kind == "term" and not attempt.equations
        return frozenset({Sign.BROAD_EDIT if is_broad else Sign.WEAK_EDIT})
    return signs_of_repair(attempt, Sign.SLIP if repair.kind in SLIPS else Sign.EDIT)


def _is_recast_whole(repair: Repair, statement: Formula) -> bool:
    """A letter put round a side with unknown functions more often undoes our misreading than the author's slip."""
    is_whole = repair.old == statement.args[repair.side] and repair.kind not in SLIPS
    added = [arg for arg in repair.new.args if arg.symbols and arg not in (repair.old, *repair.old.args)]
    return is_whole and statement.has(Head.APPLY) and bool(added) and size(repair.new) > size(repair.old)


def is_worth_showing(repair: Repair, statement: Formula) -> bool:
    """A copy of the other side, or a whole new factor, is no help to the author."""
    return repair.formula != statement.args[1 - repair.side] and size(repair.new) - size(repair.old) <= 2 * _SMALL_EDIT


def _could_mend_anything(repair: Repair, attempt: Attempt) -> bool:
    """Whether the same edit would mend an innocent equation of this shape."""
    statement = attempt.question.statement
    mended = with_side(statement, repair.side, repair.formula)
    forms = set(map(skeleton, mended.args))
    says_nothing = len(forms) == 1  # a = a, or a symmetry such as f(-x) = f(x)
    repeats_premise = any(forms == set(map(skeleton, equation.args)) for equation in attempt.equations)
    # The text may have made two things equal, as m_1 and m_2 for equal masses.
    merges_two_things = not _things(statement) <= _things(mended) or (
        repair.kind in SLIPS and _terms(statement) != _terms(mended) and set(_terms(mended)) <= set(_terms(statement))
    )
    # An operator that we took for a number, such as a lag, may be free to come and go.
    moves_a_letter = bool(set(attempt.equations) & set(attempt.question.antecedents)) and (
        repair.old.symbols != repair.new.symbols and repair.kind != "symbol"
    )
    hidden_symmetry = attempt.reduction == "termwise" and repair.kind == "sign" and _may_be_symmetry(repair, attempt)
    # An unknown function may be even or odd.
    hidden_symmetry |= repair.kind == "sign" and _is_argument_of_unknown(repair.old, statement)
    writes_a_zero = repair.new == number(0) and statement.args[repair.side].has(Head.MATRIX, Head.TUPLE, Head.BRACKET)
    is_differential = repair.old == symbol("d") and statement.has(Head.OPAQUE)
    writes_a_zero |= _cancellations(mended) > _cancellations(statement) and repair.kind not in SLIPS
    return any(
        (
            says_nothing,
            repeats_premise,
            merges_two_things,
            moves_a_letter,
            hidden_symmetry,
            is_differential,
            writes_a_zero,
        )
    )


def _cancellations(statement: Formula) -> int:
    """How often it has a - a."""
    sums = (node for node in statement.walk() if node.head is Head.ADD)
    return sum(term.head is Head.NEGATE and term.args[0] in total.args for total in sums for term in total.args)


def _things(statement: Formula) -> set[Formula]:
    return {node for node in statement.walk() if node.head is Head.SYMBOL}.union(_terms(statement))


def _terms(statement: Formula) -> list[Formula]:
    """Each occurrence of a numbered term, such as x_2."""
    return [node for node in statement.walk() if node.head is Head.INDEXED and node.args[-1].head is Head.NUMBER]


def _is_argument_of_unknown(node: Formula, statement: Formula) -> bool:
    """Whether the node stands in an argument that holds a variable of integration or summation."""
    dummies = {variable.name for binder in statement.walk() for variable in binder.bound}
    arguments = (arg for call in statement.walk() if call.head is Head.APPLY for arg in call.args[1:])
    return any(arg.symbols & dummies and any(part.span == node.span for part in arg.walk()) for arg in arguments)


def _may_be_symmetry(repair: Repair, attempt: Attempt) -> bool:
    """x for -x under an integral sign may leave the integral as it was."""
    dummies = {variable for node in attempt.question.statement.walk() for variable in node.bound}
    return not dummies.isdisjoint((repair.old, repair.new))


def signs_of_repair(attempt: Attempt, kind: Sign) -> frozenset[Sign]:
    """The longer a step, the less likely that a small edit mends it by chance."""
    length = size(attempt.question.statement)
    if length < _SHORT:
        return frozenset({Sign.WEAK_EDIT})
    return frozenset({kind, *([Sign.VERY_LONG] if length >= _VERY_LONG else [Sign.LONG] if length >= _LONG else [])})
