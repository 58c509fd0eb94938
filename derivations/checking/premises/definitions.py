"""Definitions are put into a claim and dropped, so that the evaluator and the prover give them one meaning."""

from dataclasses import replace

from derivations.checking.premises.dependence import (
    bare_nodes,
    dependent_letters,
    with_dependent_terms,
    with_plain_variables,
    with_primes_as_derivatives,
    without_unclear_derivatives,
)
from derivations.checking.premises.extraction import extract, reach_of
from derivations.checking.premises.mechanics import with_nabla_spelt_out, with_velocities_held
from derivations.checking.premises.notation import is_bold, with_conventions
from derivations.checking.premises.rewriting import with_rules_applied
from derivations.checking.premises.shorthand import without_shorthand
from derivations.checking.premises.substitution import Definition
from derivations.checking.premises.vectors import with_vector_conventions
from derivations.checking.structure import (
    is_call,
    is_equation,
    letter_of,
    rewrite,
    whole_number,
)
from derivations.claim import Claim
from derivations.formula.functions import FUNCTIONS, Domain
from derivations.formula.tree import Formula, Head, conjuncts, relation, symbol


def unfold(claim: Claim) -> Claim:
    """The claim with its definitions put in, and with each letter that is a function given its arguments.

    What remains assumed is conditions, constraints and recurrences. `u = u` among them says that u is defined.
    """
    formulas = with_conventions([claim.statement, *(fact for stated in claim.assuming for fact in conjuncts(stated))])
    formulas = with_vector_conventions(without_shorthand(formulas))
    has_derivatives = any(formula.has(Head.PRIME, Head.DERIVATIVE, Head.APPLY) for formula in formulas)
    if len(formulas) == 1 and not has_derivatives:
        return Claim(with_nabla_spelt_out(formulas[0]))
    if has_derivatives:
        formulas = with_velocities_held(formulas)
    formulas = with_rules_applied(without_unclear_derivatives(with_primes_as_derivatives(formulas)))
    definitions, formulas = extract(formulas)
    if has_derivatives:
        bodies = [definition.body for definition in definitions]
        defined = frozenset(definition.letter for definition in definitions if definition.left.head is Head.SYMBOL)
        lefts = [definition.left for definition in definitions if definition.left.head is Head.APPLY]
        definitions += dependent_letters([*formulas, *bodies, *lefts], defined, lambda f: reach_of(f, definitions))
    formulas = _put_in(definitions, formulas)
    if has_derivatives:
        formulas = list(map(with_plain_variables, with_dependent_terms(formulas)))
    return Claim(with_nabla_spelt_out(formulas[0]), tuple(fact for fact in formulas[1:] if not _is_idle(fact)))


def _is_idle(fact: Formula) -> bool:
    """Whether it says nothing: s(t) = s(t), or f'(t) = df(t)/dt."""

    def as_prime(node: Formula) -> Formula | None:
        if node.head is Head.DERIVATIVE and node.args[0].head is Head.APPLY and node.args[0].args[1:] == node.args[1:2]:
            return node.args[0].with_args(Formula(Head.PRIME, (node.args[0].args[0], node.args[2])), node.args[1])
        return Formula(Head.PRIME, node.args) if node.head is Head.PRIME else None

    if not is_equation(fact) or _may_be_undefined(fact):
        return False
    return rewrite(fact.args[0], as_prime) == rewrite(fact.args[1], as_prime)


def _may_be_undefined(formula: Formula) -> bool:
    def is_partial(node: Formula) -> bool:
        if node.head is Head.POWER:
            return bool(node.args[0].symbols) and (whole_number(node.args[1]) or -1) < 0
        if node.head is Head.DIVIDE:
            return bool(node.args[1].symbols)
        return node.head is Head.CALL and FUNCTIONS[node.name].domain != Domain()

    return any(map(is_partial, formula.walk()))


def _put_in(definitions: list[Definition], formulas: list[Formula]) -> list[Formula]:
    """Each letter goes in before those that it is defined by, so that dy/dx is taken before x gets its value."""
    waiting = list(definitions)

    def reach(formula: Formula) -> frozenset[str]:
        return reach_of(formula, waiting)

    while waiting:
        current = next((d for d in waiting if not _is_needed(d, waiting)), waiting[0])
        waiting.remove(current)
        current = _closed(current, waiting)
        is_used = current.letter in formulas[0].symbols
        formulas = [current.put_into(formula, reach) for formula in formulas]
        if current.left.head is Head.SYMBOL and not is_used and _may_be_undefined(current.body):
            formulas.append(relation(current.body, "=", current.body))
        elif current.left.head is not Head.SYMBOL and _is_left_over(current, formulas):
            formulas.append(relation(current.left, "=", current.body))
    return formulas


def _is_needed(definition: Definition, waiting: list[Definition]) -> bool:
    for other in waiting:
        if other is not definition and definition.letter in other.needs:
            # f = f(x) leads to the definition of f(x), and not the other way round.
            if other.letter != definition.letter or other.is_generic:
                return True
        elif definition.left.head is Head.CALL and any(is_call(n, definition.left.name) for n in other.body.walk()):
            return True
    return False


def _closed(definition: Definition, others: list[Definition]) -> Definition:
    """A function's body with those symbols put in that vary with its parameters, before the parameters change."""
    names = {parameter.name for parameter in definition.parameters}
    inner = [
        other
        for other in others
        if other.left.head is Head.SYMBOL
        and other.letter not in names
        and reach_of(symbol(other.letter), others) & names
    ]
    return replace(definition, body=_put_in(inner, [definition.body])[0]) if inner else definition


def _is_left_over(definition: Definition, formulas: list[Formula]) -> bool:
    """Whether the letter is still there in a form that the definition speaks of, but cannot replace."""
    return any(
        letter_of(node) == definition.letter and (node.head is definition.left.head or is_bold(definition.letter))
        for formula in formulas
        for node in bare_nodes(formula)
    ) or any(
        node.head is Head.MEMBER and node.args[0] == symbol(definition.letter) and bool(node.args[1].args)
        for node in formulas
    )
