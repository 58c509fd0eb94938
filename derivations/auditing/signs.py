"""What the form of a failing step, and of its repair, says about whether the failure is the author's error."""

from collections.abc import Iterator

from derivations.auditing.attempts import Attempt
from derivations.auditing.names import OPERATORS, RANDOM, defined_symbol, is_name, size, skeleton
from derivations.auditing.outcome import Sign
from derivations.checking import unfold
from derivations.checking.repairs import Repair
from derivations.checking.repairs.screening import with_side
from derivations.checking.structure import letter_of
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head

_ACCENTS = (r"\bar", r"\overline", r"\hat", r"\tilde", r"\widehat", r"\widetilde")
_MATRIX_CALLS = ("transpose", "norm", "inner", "trace", "det")
SLIPS = ("sign", "digit")
_SHORT, _LONG, _VERY_LONG = 7, 14, 28  # nodes in both sides


def _is_rearranged(attempt: Attempt) -> bool:
    """Whether the step has just the symbols of its one premise, which is no definition of a function."""
    if len(attempt.equations) != 1 or attempt.equations[0].args[0].head is Head.APPLY:
        return False
    return attempt.equations[0].symbols == attempt.question.statement.symbols


def mismatch(attempt: Attempt, claim: Claim) -> int:
    """How many symbols stand on one side only, once definitions are put in; +C does not count."""
    if _is_rearranged(attempt):
        return 0
    unfolded = unfold(claim)
    left, right = (side.symbols for side in unfolded.statement.args)
    if constraints := [fact for fact in unfolded.assuming if fact.head is Head.RELATION and fact.name == "="]:
        return len(unfolded.statement.symbols ^ frozenset[str]().union(*(fact.symbols for fact in constraints)))
    apart = left ^ right
    for law in (fact for fact in claim.assuming if fact.head is Head.DISTRIBUTED):
        apart -= law.symbols  # a moment of the variable is made of some of its law's parameters
    if apart and any(node.name in _MATRIX_CALLS for node in unfolded.statement.walk()):
        sums = (node for node in unfolded.statement.walk() if node.head is Head.SUM)
        apart -= {total.args[3].name for total in sums}  # the length of a vector is there unwritten
    return len(apart - {"C", "c"} if claim.statement.has(Head.ANTIDERIVATIVE) else apart)


def signs_of(attempt: Attempt, claim: Claim) -> frozenset[Sign]:
    standing = dict(attempt.question.standing)
    shared = [standing[equation] for equation in attempt.equations if equation in standing]
    loose = {Sign.LOOSE_PREMISE}.intersection(frozenset[Sign]().union(*shared))
    return attempt.question.signs.union(
        _signs(attempt, claim), loose, frozenset.intersection(*shared) if shared else ()
    )


def still_to_come(attempt: Attempt, signs: frozenset[Sign]) -> int:
    """The weight that the neighbouring steps are likely to add at most."""
    return max(Sign.DEDUCED.weight * (Sign.REARRANGED in signs), 2 * attempt.question.has_neighbours)


def _signs(attempt: Attempt, claim: Claim) -> Iterator[Sign]:
    written, unfolded = attempt.question.statement, unfold(claim).statement
    left, right = written.args
    deduced = _is_rearranged(attempt) and attempt.equations[0] in attempt.question.antecedents
    standing = dict(attempt.question.standing)
    has_law = any(fact.head is Head.DISTRIBUTED for fact in claim.assuming)
    unknown = unfolded.has(Head.APPLY, Head.PRIME) or (unfolded.has(*RANDOM) and not has_law)
    restated = is_name(left) and any(_same_name(left, equation.args[0]) for equation in attempt.equations)
    if _lets_a_dummy_escape(written) and not unknown and not attempt.equations:
        yield Sign.ESCAPED
    elif mismatch(attempt, claim):
        yield Sign.OTHER_SYMBOLS
        if not deduced and not (left.symbols and right.symbols):
            yield Sign.CONSTANT_SIDE
    elif attempt.reduction or restated:
        pass
    elif not written.symbols and max(size(left), size(right)) > 2:
        yield Sign.ARITHMETIC
    elif _is_worked_out(left, attempt) and not unknown and not unfolded.has(Head.INDEXED):
        yield Sign.WORKED_OUT
    elif left.has(*OPERATORS) and not deduced:
        yield Sign.TRANSFORMED
    if unknown and not deduced:
        yield Sign.UNKNOWN_FUNCTION
    if _has_twins(unfolded.symbols):
        yield Sign.TIED
    if attempt.reduction == "termwise":
        yield Sign.TERMWISE
    if deduced and standing.get(attempt.equations[0]) == frozenset():
        yield Sign.REARRANGED
    if restated:
        yield Sign.RESTATED
    if written.name != "=":
        yield Sign.INEQUALITY


def _lets_a_dummy_escape(statement: Formula) -> bool:
    """Whether the result of a definite integral still has the variable that was integrated over."""
    left, right = statement.args
    return left.head is Head.INTEGRAL and left.symbols ^ right.symbols == {left.args[1].name} - left.symbols != set()


def _same_name(first: Formula, second: Formula) -> bool:
    letter = letter_of(first) if first.head is Head.INDEXED else defined_symbol(first)
    return first == second or (letter is not None and letter == defined_symbol(second))


def _is_worked_out(side: Formula, attempt: Attempt) -> bool:
    if side.head in RANDOM:
        return side.head is not Head.PROBABILITY and not attempt.equations
    if not is_name(side):
        return side.has(*OPERATORS)
    # g(2) or g'(x), of a function that was defined as one. y' = … after y = … is more often an equation for y.
    functions = {equation.args[0].args[0].name for equation in attempt.equations if equation.args[0].head is Head.APPLY}
    return not functions.isdisjoint(side.symbols)


def _has_twins(names: frozenset[str]) -> bool:
    """x beside x̄ or x̂: one is usually made from the other."""
    return any(f"{accent}{{{name}}}" in names for name in names for accent in _ACCENTS)


def with_repair(signs: frozenset[Sign], of_repair: frozenset[Sign]) -> frozenset[Sign]:
    """A long step that one sign or digit mends has shown that its symbols need no tie."""
    is_explained = Sign.SLIP in of_repair and len(of_repair) > 1
    return (signs - {Sign.OTHER_SYMBOLS, Sign.TIED} if is_explained else signs) | of_repair


def repair_signs(repair: Repair, attempt: Attempt) -> frozenset[Sign]:
    if repair.weak or size(repair.new) - size(repair.old) > 3 or _could_mend_anything(repair, attempt):
        return frozenset({Sign.WEAK_EDIT})
    return signs_of_repair(attempt, Sign.SLIP if repair.kind in SLIPS else Sign.EDIT)


def _could_mend_anything(repair: Repair, attempt: Attempt) -> bool:
    """Whether the same edit would mend an innocent equation of this shape."""
    statement = attempt.question.statement
    mended = with_side(statement, repair.side, repair.formula)
    forms = set(map(skeleton, mended.args))
    says_nothing = len(forms) == 1  # a = a, or a symmetry such as f(-x) = f(x)
    repeats_premise = any(forms == set(map(skeleton, equation.args)) for equation in attempt.equations)
    merges_two_things = not _things(statement) <= _things(mended)  # which the text may have made equal
    hidden_symmetry = attempt.reduction == "termwise" and repair.kind == "sign" and _may_be_symmetry(repair, attempt)
    return says_nothing or repeats_premise or merges_two_things or hidden_symmetry


def _things(statement: Formula) -> set[Formula]:
    """Its letters, and its numbered terms such as x_2."""
    nodes = statement.walk()
    return {n for n in nodes if n.head is Head.SYMBOL or (n.head is Head.INDEXED and n.args[-1].head is Head.NUMBER)}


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
