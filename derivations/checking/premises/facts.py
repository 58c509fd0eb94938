"""Assumptions as the model takes them in: which bear on a statement, and what each comes to in plain relations."""

from collections.abc import Iterable, Sequence

from derivations.checking.evaluation.conditions import as_relations
from derivations.checking.premises.conventions import without_double_signs
from derivations.checking.premises.rewriting import is_unknown_quantity
from derivations.checking.structure import EXPECTATIONS, rewrite
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.tree import Formula, Head, conjuncts, member


def touching(statement: Formula, facts: Sequence[Formula]) -> list[Formula]:
    """The assumptions that share a letter with the statement, directly or through one another."""
    reached = statement.symbols
    while (wider := reached.union(*(fact.symbols for fact in facts if fact.symbols & reached))) != reached:
        reached = wider
    # A numerical relation is what is left of assumptions that may contradict each other.
    return [
        fact
        for fact in facts
        if fact.symbols & reached or (not fact.symbols and fact.head is Head.RELATION and not fact.has(Head.OPAQUE))
    ]


def spelt_out(fact: Formula) -> tuple[Formula, ...]:
    if fact.head is Head.MEMBER and fact.args[0].head is Head.TUPLE and fact.args[1].head is Head.NUMBER_SET:
        return tuple(fact.with_args(item, fact.args[1].with_args()) for item in fact.args[0].args)
    if fact.head is Head.MEMBER:
        return conjuncts(as_relations(fact) or fact)
    return (without_double_signs(fact, assumed=True),)


def as_range(fact: Formula) -> tuple[Formula, ...]:
    """What X ~ law says of X and of the parameters, where no expectation is taken."""
    subject, law = fact.args
    row = DISTRIBUTIONS.get(law.name)
    if law.head is not Head.DISTRIBUTION or row is None or len(law.args) != len(row.parameters):
        return (fact,)
    support = Formula(Head.INTERVAL, row.support(*law.args), "[]" if row.discrete else "()")
    whole = (member(subject, "Z"),) if row.discrete else ()
    return *row.requires(*law.args), *spelt_out(Formula(Head.MEMBER, (subject, support))), *whole


def is_number_set(fact: Formula) -> bool:
    return fact.head is Head.MEMBER and fact.args[1].head is Head.NUMBER_SET


def unknown_values(formulas: Iterable[Formula], functions: set[str | None] | None = None) -> list[Formula]:
    """The outermost values of unknown functions, and of their derivatives and integrals."""
    found: list[Formula] = []

    def rule(node: Formula) -> Formula | None:
        if node.head is Head.AT and not node.args[0].has(Head.APPLY):
            return None
        if is_unknown_quantity(node) and node.head not in EXPECTATIONS and node.has(Head.APPLY):
            if functions is None or not node.symbols.isdisjoint(functions):
                found.append(node)
            return node
        return node if node.head in EXPECTATIONS else None

    for formula in formulas:
        rewrite(formula, rule)
    return found
