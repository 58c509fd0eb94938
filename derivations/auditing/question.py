"""One step with everything that may settle it, and the claims that this gives, in the order worth trying."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from derivations.auditing.names import is_name
from derivations.auditing.outcome import Sign, weight_of
from derivations.checking.structure import EXPECTATIONS
from derivations.claim import Claim
from derivations.formula.tree import Formula, Head, number, relation, symbol
from derivations.reading.context import Context, Interpretation
from derivations.reading.document import Side
from derivations.reading.meaning import interpret
from derivations.reading.syntax import Syntax
from derivations.reading.tokens import Unreadable

_READINGS = 40


@dataclass(frozen=True)
class Question:
    relation: str
    sides: tuple[Side, Side]
    source: str  # the text that the sides point into
    syntaxes: tuple[Syntax, Syntax]
    context: Context
    reading: Interpretation
    signs: frozenset[Sign] = frozenset()  # those that its place and the words around it give
    has_neighbours: bool = False  # in its chain
    conditions: tuple[Formula, ...] = ()
    loose: frozenset[Formula] = frozenset()  # conditions stated too far away to accuse by
    premises: tuple[tuple[Formula, ...], ...] = ()  # sets of earlier equations
    likely: int = 0  # how many of them, from the first, are always worth trying
    antecedents: tuple[Formula, ...] = ()  # the equation that this one may be a rearrangement of
    stale: frozenset[Formula] = frozenset()  # equations that may excuse the step, but not confirm it
    standing: tuple[tuple[Formula, frozenset[Sign]], ...] = ()  # the equations firm enough to accuse by, and why

    @cached_property
    def facts(self) -> tuple[Formula, ...]:
        equations = (fact for facts in self.premises for fact in facts)
        return tuple(dict.fromkeys((*self.conditions, *self.antecedents, *equations)))

    @cached_property
    def statement(self) -> Formula:
        left, right = self.reading.formulas
        return relation(left, self.relation, right)

    @property
    def key(self) -> bytes:
        """Equal for questions that must have the same outcome, wherever they stand."""
        typed = [(self.source[side.start : side.end], [token.text for token in side.tokens]) for side in self.sides]
        mentioned = "".join(text for _, tokens in typed for text in tokens)
        letters = [sorted(name for name in group if name.strip("\\")[:1] in mentioned) for group in self._letters]
        firm = [condition not in self.loose for condition in self.conditions]
        weights = [(formula, weight_of(signs)) for formula, signs in self.standing]
        stale = [fact in self.stale for fact in self.facts]
        place = sorted(sign.name for sign in self.signs), self.has_neighbours
        facts = self.conditions, firm, self.premises, self.likely, self.antecedents, weights, stale
        parts = typed, self.statement, letters, place, facts
        return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()

    @property
    def _letters(self) -> tuple[frozenset[str], ...]:
        context = self.context
        return context.functions, context.variables, context.indices, context.matrices, context.imaginary

    def other_readings(self, flips: int) -> Iterator[Question]:
        """The same step with that many ambiguities taken the other way."""
        seen = {self.reading.formulas}
        for flipped in list(combinations(sorted(self.reading.choices)[:12], flips))[:_READINGS]:
            context = replace(self.context, flipped=frozenset(flipped))
            try:
                reading = interpret(self.syntaxes, context)
            except Unreadable:
                continue
            if reading.formulas not in seen:
                seen.add(reading.formulas)
                yield replace(self, context=context, reading=reading)

    def claim(self, equations: tuple[Formula, ...] = (), loose: bool = True) -> Claim:
        """The step under those equations, and the conditions that touch it."""
        terms = (self.statement, *equations)
        random = any(term.has(*EXPECTATIONS) for term in terms)
        symbols = frozenset[str]().union(*(term.symbols for term in terms))
        defined = {equation.args[0] for equation in equations}
        conditions = [
            condition
            for condition in self.conditions
            if (loose or condition not in self.loose) and (random or not _is_about_chance(condition))
            if condition.symbols & symbols or (random and condition.head is not Head.DISTRIBUTED)
            if condition.head in (Head.RELATION, Head.AND) or condition.args[0] not in defined
        ]
        # A factor that an equation has lost since the one before was divided out.
        lost = (
            e.symbols - self.statement.symbols for e in equations if e in self.antecedents and not is_name(e.args[0])
        )
        nonzero = [relation(symbol(min(names)), "!=", number(0)) for names in lost if len(names) == 1]
        return Claim(self.statement, (*conditions, *nonzero, *equations))


def _is_about_chance(condition: Formula) -> bool:
    return condition.head is Head.DISTRIBUTED or condition.name in ("random", "independent")
