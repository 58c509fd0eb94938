"""What the form of a failing step says about whether the failure is the author's error."""

import re
from collections.abc import Iterator

from derivations.auditing.attempts import Attempt
from derivations.auditing.names import OPERATORS, defined_symbol, is_name
from derivations.auditing.outcome import Sign
from derivations.checking import unfold
from derivations.checking.structure import EXPECTATIONS, letter_of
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
    left = written.args[0]
    has_law = any(fact.head is Head.DISTRIBUTED or fact.name == "independent" for fact in claim.assuming)
    is_deduced = _is_rearranged(attempt) and attempt.equations[0] in attempt.question.antecedents
    is_unknown = unfolded.has(Head.APPLY, Head.PRIME) or (unfolded.has(*EXPECTATIONS) and not has_law)
    is_restated = is_name(left) and any(_same_name(left, equation.args[0]) for equation in attempt.equations)
    if _lets_a_dummy_escape(written) and not is_unknown and not attempt.equations:
        yield Sign.ESCAPED
    elif mismatch(attempt, claim):
        yield Sign.OTHER_SYMBOLS
        if not is_deduced and not all(side.symbols for side in written.args):
            yield Sign.CONSTANT_SIDE
    elif not attempt.reduction and not is_restated:
        yield from _signs_of_assertion(attempt, is_known=not is_unknown, is_indexed=unfolded.has(Head.INDEXED))
    circumstances = {
        Sign.ASSISTED: bool(attempt.equations),
        Sign.UNKNOWN_FUNCTION: is_unknown and not is_deduced,
        Sign.TIED: _has_twins(unfolded.symbols),
        Sign.TERMWISE: attempt.reduction == "termwise",
        Sign.REARRANGED: is_deduced and dict(attempt.question.standing).get(attempt.equations[0]) == frozenset(),
        Sign.UNUSUAL: not _is_plainly_written(written),
        Sign.REREAD: bool(attempt.question.context.flipped),
        Sign.RESTATED: is_restated,
        Sign.INEQUALITY: written.name != "=",
    }
    yield from (sign for sign, holds in circumstances.items() if holds)


def _signs_of_assertion(attempt: Attempt, is_known: bool, is_indexed: bool) -> list[Sign]:
    """For a step whose two sides are about the same symbols."""
    written = attempt.question.statement
    left, right = written.args
    if not written.symbols:
        return [Sign.ARITHMETIC] if _is_arithmetic(written) else []
    if is_known and _differentiates_a_definition(written, attempt):
        return [Sign.DIFFERENTIATED, Sign.ELEMENTARY]
    if is_known and not is_indexed and _is_worked_out(left, attempt):
        is_elementary = is_name(left) or left.head in (Head.DERIVATIVE, Head.ANTIDERIVATIVE)
        return [Sign.WORKED_OUT, *[Sign.ELABORATE] * (right.size >= _ELABORATE), *[Sign.ELEMENTARY] * is_elementary]
    is_deduced = not set(attempt.equations).isdisjoint(attempt.question.antecedents) and _is_rearranged(attempt)
    return [Sign.TRANSFORMED] if left.has(*OPERATORS) and not is_deduced else []


def _is_plainly_written(statement: Formula) -> bool:
    has_plain_letters = all(map(_PLAIN.fullmatch, statement.symbols))
    return has_plain_letters and not statement.has(Head.CASES, Head.DOTS) and _IDENTITY not in statement.walk()


def _lets_a_dummy_escape(statement: Formula) -> bool:
    """Whether the result of a definite integral still has the variable that was integrated over."""
    left, right = statement.args
    return left.head is Head.INTEGRAL and left.symbols ^ right.symbols == {left.args[1].name} - left.symbols != set()


def _is_arithmetic(statement: Formula) -> bool:
    """Not 0 = 1 or 0101 + 1 = 0110, and not 2e = 3.2 or i - π = 3, whose letters may be a charge or a rate."""
    nodes = list(statement.walk())
    if (max(side.size for side in statement.args) <= 2 and not statement.has(Head.CALL)) or any(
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
    if side.head in EXPECTATIONS:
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
