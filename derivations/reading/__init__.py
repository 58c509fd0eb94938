"""From text to formulas that know their places."""

from collections.abc import Iterable

from derivations.claim import Claim
from derivations.formula.tree import Formula, conjuncts
from derivations.reading.context import Context
from derivations.reading.meaning import interpret, knowing
from derivations.reading.meaning.facts import imaginary_letter
from derivations.reading.syntax import parse
from derivations.reading.syntax.nodes import Kind, Level
from derivations.reading.tokens import tokenize

__all__ = ["read_claim", "read_formula"]


def read_formula(latex: str, context: Context = Context()) -> Formula:  # noqa: B008
    """One expression or condition, in LaTeX without macros. Raises `Unreadable`."""
    return interpret([parse(tokenize(latex))], context).formulas[0]


def read_claim(latex: str, assume: Iterable[str] = ()) -> Claim:
    """A relation, or a chain of them as an AND, read in the light of its assumptions. Raises `Unreadable`."""
    statement, assumptions = parse(tokenize(latex)), [parse(tokenize(text)) for text in assume]
    if statement.is_chain(Level.CLAUSE) and all(sign.text in ("if", r"\forall") for sign in statement.parts[1::2]):
        statement, *clauses = statement.parts[::2]
        assumptions += [clause for clause in clauses if clause.kind in (Kind.CHAIN, Kind.RUN)]
    context = knowing(interpret(assumptions).formulas)
    formula, *facts = interpret([statement, *assumptions], context).formulas
    return Claim(formula, tuple(part for fact in facts for part in conjuncts(fact) if not imaginary_letter(part)))
