"""What the form of a failing step says about whether the failure is the author's error."""

import re
from collections.abc import Iterator

from derivations.auditing.attempts import Attempt
from derivations.auditing.names import OPERATORS, RANDOM, defined_symbol, is_name, size
from derivations.auditing.outcome import Sign
from derivations.checking import unfold
from derivations.checking.structure import letter_of
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, constant

_ACCENTS = (r"\bar", r"\overline", r"\hat", r"\tilde", r"\widehat", r"\widetilde")
_ELABORATE = 4  # nodes
_PLAIN = re.compile(r"(?:[A-Za-z]|\\[A-Za-z]+)(?:_\{\w\})?")
_IDENTITY = constant("identity")
_PADDED = re.compile(r"0\d")
_MATRIX_CALLS = ("transpose", "norm", "inner", "trace", "det")


def _is_rearranged(attempt: Attempt) -> bool:
    """Whether the step has just the symbols of its one premise, which is no definition of a function."""
    if len(attempt.equations) != 1 or attempt.equations[0].args[0].head is Head.APPLY:
        return False
    premise, step = attempt.equations[0], attempt.question.statement
    # A common factor may have cancelled.
    cancels = len(step.symbols) > 1 and not is_name(premise.args[0])
    return step.symbols <= premise.symbols and len(premise.symbols - step.symbols) <= cancels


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
    signs = attempt.question.signs.union(
        _signs(attempt, claim), loose, frozenset.intersection(*shared) if shared else ()
    )
    signs -= set() if attempt.equations else {Sign.ANOTHER_CASE}
    # An equation that is being solved must still follow from the one before.
    return signs - {Sign.EQUATION} if signs & {Sign.DEDUCED, Sign.REARRANGED} and Sign.RESTATED not in signs else signs


def still_to_come(attempt: Attempt, signs: frozenset[Sign]) -> int:
    """The weight that the neighbouring steps are likely to add at most."""
    return max(Sign.DEDUCED.weight * (Sign.REARRANGED in signs), 2 * attempt.question.has_neighbours)


def _signs(attempt: Attempt, claim: Claim) -> Iterator[Sign]:
    written, unfolded = attempt.question.statement, unfold(claim).statement
    left, right = written.args
    deduced = _is_rearranged(attempt) and attempt.equations[0] in attempt.question.antecedents
    standing = dict(attempt.question.standing)
    has_law = any(fact.head is Head.DISTRIBUTED or fact.name == "independent" for fact in claim.assuming)
    unknown = unfolded.has(Head.APPLY, Head.PRIME) or (unfolded.has(*RANDOM) and not has_law)
    restated = is_name(left) and any(_same_name(left, equation.args[0]) for equation in attempt.equations)
    is_plain = _is_worked_out(left, attempt) or _differentiates_a_definition(written, attempt)
    if _lets_a_dummy_escape(written) and not unknown and not attempt.equations:
        yield Sign.ESCAPED
    elif mismatch(attempt, claim):
        yield Sign.OTHER_SYMBOLS
        if not deduced and not (left.symbols and right.symbols):
            yield Sign.CONSTANT_SIDE
    elif attempt.reduction or restated:
        pass
    elif not written.symbols:
        yield from [Sign.ARITHMETIC] if _is_arithmetic(written) else []
    elif _differentiates_a_definition(written, attempt) and not unknown:
        yield Sign.DIFFERENTIATED
    elif _is_worked_out(left, attempt) and not unknown and not unfolded.has(Head.INDEXED):
        yield from (Sign.WORKED_OUT, Sign.ELABORATE) if size(right) >= _ELABORATE else (Sign.WORKED_OUT,)
    elif left.has(*OPERATORS) and not deduced:
        yield Sign.TRANSFORMED
    if (is_name(left) or left.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE)) and is_plain and not restated:
        yield Sign.ELEMENTARY
    if attempt.equations:
        yield Sign.ASSISTED
    if unknown and not deduced:
        yield Sign.UNKNOWN_FUNCTION
    if _has_twins(unfolded.symbols):
        yield Sign.TIED
    if attempt.reduction == "termwise":
        yield Sign.TERMWISE
    if deduced and standing.get(attempt.equations[0]) == frozenset():
        yield Sign.REARRANGED
    if (
        not all(map(_PLAIN.fullmatch, written.symbols))
        or written.has(Head.CASES, Head.DOTS)
        or _IDENTITY in written.walk()
    ):
        yield Sign.UNUSUAL
    if attempt.question.context.flipped:
        yield Sign.REREAD
    if restated:
        yield Sign.RESTATED
    if written.name != "=":
        yield Sign.INEQUALITY


def _lets_a_dummy_escape(statement: Formula) -> bool:
    """Whether the result of a definite integral still has the variable that was integrated over."""
    left, right = statement.args
    return left.head is Head.INTEGRAL and left.symbols ^ right.symbols == {left.args[1].name} - left.symbols != set()


def _is_arithmetic(statement: Formula) -> bool:
    """Not 0 = 1 or 0101 + 1 = 0110, and not 2e = 3.2 or i - π = 3, whose letters may be a charge or a rate."""
    nodes = list(statement.walk())
    if (max(map(size, statement.args)) <= 2 and not statement.has(Head.CALL)) or any(
        _PADDED.match(node.name) for node in nodes
    ):
        return False
    if statement.has(Head.CALL, *OPERATORS):
        return True
    evident = [node.args[0] for node in nodes if node.head is Head.POWER and node.args[0].name == "e"]
    evident += [arg for node in nodes if node.head is Head.MULTIPLY for arg in node.args if arg.name == "pi"]
    left, right = ({node for node in side.walk() if node.head is Head.CONSTANT} for side in statement.args)
    return left ^ right <= set(evident)


def _differentiates_a_definition(statement: Formula, attempt: Attempt) -> bool:
    """y' = … after y = …, unless it has y on the right and so is an equation for y."""
    left, right = statement.args
    defined = [equation.args[0] for equation in attempt.equations if equation.args[0].head is Head.SYMBOL]
    is_derivative = left.head in (Head.PRIME, Head.DERIVATIVE) and left.args[0] in defined
    return is_derivative and left.args[0].name not in right.symbols


def _same_name(first: Formula, second: Formula) -> bool:
    letter = letter_of(first) if first.head is Head.INDEXED else defined_symbol(first)
    return first == second or (letter is not None and letter == defined_symbol(second))


def _is_worked_out(side: Formula, attempt: Attempt) -> bool:
    if side.head in RANDOM:
        return side.head is not Head.PROBABILITY and not attempt.equations
    if not is_name(side):
        return side.has(*OPERATORS)
    # g(2) or g'(x), of a function that was defined as one.
    functions = {equation.args[0].args[0].name for equation in attempt.equations if equation.args[0].head is Head.APPLY}
    # With the function on both sides, it is an equation for that function.
    return bool(functions & side.symbols - attempt.question.statement.args[1].symbols)


def _has_twins(names: frozenset[str]) -> bool:
    """x beside x̄ or x̂: one is usually made from the other."""
    return any(f"{accent}{{{name}}}" in names for name in names for accent in _ACCENTS)
