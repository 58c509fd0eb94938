"""Comments in which the author tells us what the text does not."""

import re

from derivations.auditing.descriptions import Description, subjects_of
from derivations.auditing.language import qualities_in
from derivations.errors import DerivationsError
from derivations.formula.tree import Formula, Head, conjuncts
from derivations.reading import read_formula
from derivations.reading.context import Context
from derivations.reading.document import Directive
from derivations.reading.tokens import Unreadable

_IN_WORDS = re.compile(r"([^<>=]+?) (?:is|are) ([a-z -]+)")
_CONDITIONS = (Head.RELATION, Head.MEMBER, Head.DISTRIBUTED, Head.PROPERTY, Head.OR)
_DECLARATION = "declare NAMES: WORDS, as in `declare f, g: function` or `declare A: symmetric matrix`"


def read_directive(directive: Directive, context: Context) -> tuple[tuple[Formula, ...], tuple[Description, ...]]:
    """The conditions that `assume` states, and the descriptions that `declare` gives."""
    text = directive.argument.replace("$", " ")
    try:
        if directive.verb == "assume":
            if said := _IN_WORDS.fullmatch(text):
                return (), (_declaration(f"{said[1]}: {said[2]}"),)
            return _conditions(read_formula(text, context)), ()
        if directive.verb == "declare":
            return (), (_declaration(text),)
    except Unreadable as failure:
        raise DerivationsError(f"this comment has no effect, because it cannot be read: {failure}") from failure
    raise DerivationsError(f"this comment has no effect: `{directive.verb}` is not one of assume, declare and ignore")


def _conditions(formula: Formula) -> tuple[Formula, ...]:
    if any(part.head not in _CONDITIONS for part in conjuncts(formula)):
        raise DerivationsError("this comment has no effect: `assume` takes a condition, as in `assume x > 0`")
    return conjuncts(formula)


def _declaration(text: str) -> Description:
    names, _, words = text.rpartition(":")
    letters = Context(variables=frozenset({"e", "i", "j", "d", "I", r"\pi"}))
    subjects = subjects_of(read_formula(names, letters)) if names.strip() else ()
    if not subjects or not (qualities := qualities_in(words.strip().lower())):
        raise DerivationsError(f"this comment has no effect: write {_DECLARATION}")
    return Description(subjects, frozenset(qualities))
