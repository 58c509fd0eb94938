"""From tokens to a tree of what was typed. Every token is consumed, or the formula is `Unreadable`."""

from collections.abc import Sequence

from derivations.limits import FORMULA_CHARACTERS
from derivations.reading.syntax.brackets import nest
from derivations.reading.syntax.lexer import lex
from derivations.reading.syntax.nodes import Kind, Syntax, empty
from derivations.reading.syntax.parser import parse_items
from derivations.reading.tokens import Token, Unreadable

__all__ = ["Syntax", "parse"]


def parse(tokens: Sequence[Token]) -> Syntax:
    """A side of a step, or a whole condition with its relations."""
    start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
    if sum(len(token.text) for token in tokens) > FORMULA_CHARACTERS:
        raise Unreadable(f"the formula is longer than the limit of {FORMULA_CHARACTERS:,} characters", start, end)
    try:
        items = nest(lex(tokens))
        if items and items[-1].is_a(Kind.SIGN, "."):
            items.pop()  # the full stop of the sentence
        syntax = parse_items(items, start)
    except RecursionError:
        raise empty(start)._replace(end=end).too_deep() from None
    if syntax.kind is Kind.EMPTY:
        raise Unreadable("there is no formula here", start, end)
    return syntax
