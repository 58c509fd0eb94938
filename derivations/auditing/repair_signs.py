"""How much a repair says. The smaller the edit and the longer the step, the less likely it is to work by chance."""

from derivations.auditing.attempts import Attempt
from derivations.auditing.names import skeleton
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
    growth = repair.new.size - repair.old.size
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
    return is_whole and statement.has(Head.APPLY) and bool(added) and repair.new.size > repair.old.size


def is_worth_showing(repair: Repair, statement: Formula) -> bool:
    """A copy of the other side, or a whole new factor, is no help to the author."""
    return repair.formula != statement.args[1 - repair.side] and repair.new.size - repair.old.size <= 2 * _SMALL_EDIT


def _could_mend_anything(repair: Repair, attempt: Attempt) -> bool:
    """Whether the same edit would mend an innocent equation of this shape."""
    statement = attempt.question.statement
    mended = with_side(statement, repair.side, repair.formula)
    return (
        _says_nothing_new(repair, mended, attempt)
        or _merges_two_things(repair, statement, mended)
        or _may_be_symmetry(repair, attempt)
        or _makes_something_vanish(repair, statement, mended)
        or _touches_an_operator(repair, attempt)
    )


def _says_nothing_new(repair: Repair, mended: Formula, attempt: Attempt) -> bool:
    """a = a, a symmetry such as f(-x) = f(x), or its own premise. Putting terms in a new order is a real step."""
    forms = set(map(skeleton, mended.args))
    left, right = ([skeleton(term) for term in side.args] for side in mended.args)
    reorders = repair.kind in SLIPS and all(side.head is Head.ADD for side in mended.args) and left != right
    repeats_premise = any(forms == set(map(skeleton, equation.args)) for equation in attempt.equations)
    return repeats_premise or (len(forms) == 1 and not reorders)


def _merges_two_things(repair: Repair, statement: Formula, mended: Formula) -> bool:
    """The text may have made them equal, as m_1 and m_2 for equal masses."""
    before, after = _terms(statement), _terms(mended)
    renumbers = repair.kind in SLIPS and before != after and set(after) <= set(before)
    return renumbers or not _things(statement) <= _things(mended)


def _makes_something_vanish(repair: Repair, statement: Formula, mended: Formula) -> bool:
    if repair.new == number(0):
        return statement.args[repair.side].has(Head.MATRIX, Head.TUPLE, Head.BRACKET)
    return repair.kind not in SLIPS and _cancellations(mended) > _cancellations(statement)


def _touches_an_operator(repair: Repair, attempt: Attempt) -> bool:
    """One that we took for a number: the d of a differential, or a lag that is free to come and go in a deduction."""
    question = attempt.question
    if repair.old == symbol("d") and question.statement.has(Head.OPAQUE):
        return True
    is_deduction = not set(attempt.equations).isdisjoint(question.antecedents)
    return is_deduction and repair.old.symbols != repair.new.symbols and repair.kind != "symbol"


def _cancellations(statement: Formula) -> int:
    """How often it has a - a."""
    sums = (node for node in statement.walk() if node.head is Head.ADD)
    return sum(term.head is Head.NEGATE and term.args[0] in total.args for total in sums for term in total.args)


def _things(statement: Formula) -> set[Formula]:
    return {node for node in statement.walk() if node.head is Head.SYMBOL}.union(_terms(statement))


def _terms(statement: Formula) -> list[Formula]:
    """Each occurrence of a numbered term, such as x_2."""
    return [node for node in statement.walk() if node.head is Head.INDEXED and node.args[-1].head is Head.NUMBER]


def _may_be_symmetry(repair: Repair, attempt: Attempt) -> bool:
    """A sum or an integral may be blind to the sign of its variable, and so may an unknown function under it."""
    nodes = list(attempt.question.statement.walk()) if repair.kind == "sign" else []
    dummies = {variable for node in nodes if node.head is not Head.LIMIT for variable in node.bound}
    if attempt.reduction == "termwise" and not dummies.isdisjoint((repair.old, repair.new)):
        return True
    arguments = [list(arg.walk()) for node in nodes if node.head is Head.APPLY for arg in node.args[1:]]
    return any(not dummies.isdisjoint(parts) and repair.old.span in (p.span for p in parts) for parts in arguments)


def signs_of_repair(attempt: Attempt, kind: Sign) -> frozenset[Sign]:
    """The longer a step, the less likely that a small edit mends it by chance."""
    length = attempt.question.statement.size
    if length < _SHORT:
        return frozenset({Sign.WEAK_EDIT})
    return frozenset({kind, *([Sign.VERY_LONG] if length >= _VERY_LONG else [Sign.LONG] if length >= _LONG else [])})
