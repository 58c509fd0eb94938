"""The ways to take a step: each plausible reading, under each set of premises, whole or reduced."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from derivations.auditing.names import OPERATORS, is_name
from derivations.auditing.outcome import Sign
from derivations.auditing.question import Question
from derivations.auditing.reduction import abstracted, termwise
from derivations.checking.structure import EXPECTATIONS
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, divide, number, relation, symbol

_BARS = (r"\bar{", r"\overline{")


@dataclass(frozen=True)
class Attempt:
    """One way to take a step: a reading, the equations assumed, and perhaps a simpler claim that implies it."""

    question: Question
    equations: tuple[Formula, ...] = ()
    loose: bool = True
    bare: bool = False  # without the conditions that the document gave
    reduction: str = ""  # "termwise" or "abstract"

    @cached_property
    def claim(self) -> Claim | None:
        question = self.question
        claim = Claim(question.statement, self.equations) if self.bare else question.claim(self.equations, self.loose)
        if self.reduction == "termwise":
            simpler = termwise(claim)
            return simpler and (abstracted(simpler) or simpler)
        return abstracted(claim) if self.reduction else claim


def attempts(question: Question) -> Iterator[Attempt]:
    """Those that most often succeed. A definition of a new name gives none."""
    if _gives_a_value(question):
        solved = (e for e in question.antecedents if e.symbols == question.statement.symbols)
        yield from (Attempt(question, (equation,)) for equation in solved if Sign.IN_PASSING not in question.signs)
        return
    if _names_in_passing(question):
        return
    defines = is_definition(question)
    plain = not defines and _may_be_identity(question)
    if plain:
        yield from _reduced(Attempt(question))
    if question.relation != "=" and question.statement.has(*OPERATORS):
        return  # such a bound seldom rests on one equation, and each try is slow
    sets = [*((antecedent,) for antecedent in question.antecedents[:1]), *question.premises[: question.likely]]
    if not defines and (means := _sample_means(question.statement)):
        sets += [means, *((*means, antecedent) for antecedent in question.antecedents[:1])]
    for equations in sets:
        yield from _reduced(Attempt(question, equations))
    if plain and _apart(question) <= 1:
        yield from _reduced(Attempt(question, bare=True))
    if not defines:
        for other in question.other_readings(1):
            if _apart(other) < min(2, max(1, _apart(question))):
                yield Attempt(other)


def further_attempts(attempt: Attempt) -> Iterator[Attempt]:
    """All that must fail too before a failed attempt counts against the step."""
    question = attempt.question
    for flips in (1, 2, 3):
        for other in question.other_readings(flips):
            yield replace(attempt, question=other)
    if len(question.antecedents) > 1:
        yield Attempt(question, question.antecedents[1:])
        yield Attempt(question, question.antecedents)  # as when two equations are added
    for equations in question.premises:
        yield from _reduced(Attempt(question, equations))
        for antecedent in question.antecedents[:1]:
            if all(equation.symbols != antecedent.symbols for equation in equations):
                yield Attempt(question, (*equations, antecedent))


def _reduced(attempt: Attempt) -> Iterator[Attempt]:
    if attempt.question.relation == "=":
        yield replace(attempt, reduction="termwise")
    yield replace(attempt, reduction="abstract")
    yield attempt


def _gives_a_value(question: Question) -> bool:
    """x = 0 or h = 1/4, which may be so for the moment, whatever was said of the letter before."""
    left, right = question.statement.args
    return (
        left.head in (Head.SYMBOL, Head.INDEXED)
        and not right.symbols
        and right.size <= 4
        and not question.has_neighbours
    )


def _names_in_passing(question: Question) -> bool:
    """Amid words, y = … introduces y far more often than it states a result again."""
    is_letter = question.statement.args[0].head in (Head.SYMBOL, Head.INDEXED)
    return is_letter and Sign.IN_PASSING in question.signs and not question.has_neighbours and is_definition(question)


def _apart(question: Question) -> int:
    left, right = question.statement.args
    return len(left.symbols ^ right.symbols)


def _may_be_identity(question: Question) -> bool:
    """Symbols may cancel on one side, but hardly several on both."""
    left, right = (side.symbols for side in question.statement.args)
    return left <= right or right <= left or _apart(question) <= 2 or _has_law(question)


def _has_law(question: Question) -> bool:
    return any(condition.head is Head.DISTRIBUTED for condition in question.claim().assuming)


def is_definition(question: Question) -> bool:
    """Whether one side is a name that neither the other side nor a known law says anything about."""
    left, right = question.statement.args
    return (_introduces(left, right) or _introduces(right, left)) and not _has_law(question)


def _introduces(name: Formula, value: Formula) -> bool:
    if not is_name(name):
        return False
    core = name
    while core.args and core.head not in (Head.OPAQUE, *EXPECTATIONS):
        core = core.args[0]
    if core.head is Head.OPAQUE:
        return not value.has(Head.OPAQUE)
    return bool(core.symbols) and core.symbols.isdisjoint(value.symbols)


def _sample_means(statement: Formula) -> tuple[Formula, ...]:
    """x̄ beside a sum over x_i is the mean of those terms, though few authors say so in a formula."""
    means: dict[str, Formula] = {}
    for total in (node for node in statement.walk() if node.head is Head.SUM):
        _, index, *bounds = total.args
        for term in (node for node in total.args[0].walk() if node.head is Head.INDEXED and node.args[1:] == (index,)):
            for name in {f"{bar}{term.args[0].name}}}" for bar in _BARS} & statement.symbols:
                count = total.with_args(number(1), index, *bounds)
                means.setdefault(name, divide(total.with_args(term, index, *bounds), count))
    return tuple(relation(symbol(name), "=", mean) for name, mean in sorted(means.items()))
