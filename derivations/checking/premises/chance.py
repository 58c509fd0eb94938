"""Which letters are random, and what the assumptions say of their laws."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.premises.dependence import bare_nodes
from derivations.checking.premises.notation import is_capital
from derivations.checking.structure import (
    EXPECTATIONS,
    ITERATED,
    ZERO,
    is_equation,
    letter_of,
    nodes,
    rewrite,
    symbols_of,
)
from derivations.formula.tree import Formula, Head

_USUAL_CONSTANTS = frozenset({"a", "b", "c", "k", "n", "C", "K", "N"})


@dataclass
class Chance:
    """A moment is stored with its subject, whose indices it may mention."""

    random: frozenset[str] = frozenset()
    laws: dict[str, list[tuple[Formula, Formula]]] = field(default_factory=dict)
    independent: set[str] = field(default_factory=set)
    means: dict[str, tuple[Formula, Formula]] = field(default_factory=dict)
    variances: dict[str, tuple[Formula, Formula]] = field(default_factory=dict)
    positive: set[str] = field(default_factory=set)
    events: frozenset[str] = frozenset()

    @property
    def parameters(self) -> frozenset[str]:
        return symbols_of(law for laws in self.laws.values() for _, law in laws)

    def absorb(self, fact: Formula) -> bool:
        """Take note of an assumption, if every instance will honour it by construction."""
        letters = [letter_of(subject) or "" for subject in fact.args]
        if fact.head is Head.DISTRIBUTED and letters[0] in self.random and fact.args[0].head is not Head.APPLY:
            self.laws.setdefault(letters[0], []).append((fact.args[0], fact.args[1]))
            return True
        if fact.head is Head.PROPERTY and fact.name in ("independent", "random"):
            self.independent.update(letters if fact.name == "independent" else ())
            return all(letters)
        if fact.head is Head.RELATION and fact.name[0] in "<>":
            small, large = fact.args if fact.name[0] == "<" else fact.args[::-1]
            letter = letter_of(large) or ""
            if small == ZERO and large.head is not Head.APPLY and letter in self.random - self.laws.keys():
                self.positive.add(letter)
                return True
        return is_equation(fact) and (self._absorb_moment(*fact.args) or self._absorb_moment(*fact.args[::-1]))

    def _absorb_moment(self, moment: Formula, value: Formula) -> bool:
        if moment.head not in EXPECTATIONS or value.symbols & self.random:
            return False
        letters = [letter_of(arg) if arg.head in (Head.SYMBOL, Head.INDEXED) else None for arg in moment.args]
        if not all(letter in self.random and letter not in self.laws for letter in letters):
            return False
        if moment.head is Head.COVARIANCE and value == ZERO and moment.args[0] != moment.args[1]:
            self.independent.update(filter(None, letters))
            return True
        known = {Head.EXPECTATION: self.means, Head.VARIANCE: self.variances}.get(moment.head)
        is_general = all(index.head is Head.SYMBOL for index in moment.args[0].args)
        if known is None or len(letters) != 1 or letters[0] in known or not is_general:
            return False
        known[letters[0] or ""] = moment.args[0], value
        return True


def _letters(formula: Formula) -> set[str]:
    """Those that could be random: not functions, indices or bounds."""

    def rule(node: Formula) -> Formula | None:
        if node.head is Head.INDEXED:
            return rewrite(node.args[0], rule)
        return node.with_args(rewrite(node.args[0], rule), node.args[1]) if node.head in ITERATED else None

    return {node.name for node in bare_nodes(rewrite(formula, rule)) if node.head is Head.SYMBOL} & formula.symbols


def chance_of(formulas: Sequence[Formula]) -> Chance:
    """Random are the letters said to be, the capitals met only under E, and otherwise what each E needs."""
    averages = [node for node in nodes(formulas) if node.head in EXPECTATIONS]
    if not averages:
        return Chance()
    facts = [fact for fact in formulas[1:] if fact.head in (Head.DISTRIBUTED, Head.PROPERTY)]
    subjects = [
        fact.args[:1] if fact.head is Head.DISTRIBUTED else fact.args
        for fact in facts
        if fact.name in ("", "random", "independent")
    ]
    stated = {letter_of(subject) or "" for group in subjects for subject in group} - {""}
    stripped = [rewrite(formula, lambda node: ZERO if node.head in EXPECTATIONS else None) for formula in formulas]
    outside = _letters(stripped[0]).union(*(_letters(fact.args[1]) for fact in facts if fact.head is Head.DISTRIBUTED))
    outside.update(*(_letters(fact) for fact in stripped[1:] if fact.head is Head.MEMBER and not fact.args[1].args))
    if stated:  # beside a stated law, a matrix that has only a shape is a design or a coefficient
        outside |= symbols_of(
            fact.args[0] for fact in formulas[1:] if fact.head is Head.MEMBER and fact.args[1].args[1:]
        )
    under = [_letters(node) for node in averages]
    alone = {min(letters) for letters in under if len(letters) == 1} - _USUAL_CONSTANTS
    given = {node.args[1].name for node in averages if len(node.args) == 2 and node.args[1].head is Head.SYMBOL}
    random = stated | given | {name for name in alone if is_capital(name) or name not in outside}
    random |= {name for letters in under for name in letters - outside if is_capital(name) and name != "N"}
    for letters in under:
        if letters.isdisjoint(random):
            random |= letters - outside - _USUAL_CONSTANTS
    if unclear := sorted(alone.intersection("xyz") - random - symbols_of(formulas[1:])):
        raise Unsettled(f"${unclear[0]}$ stands both under an expectation and outside it: say whether it is random")
    events = {part.name for node in averages if node.head is Head.PROBABILITY for part in _events(node)}
    chance = Chance(frozenset(random | events), events=frozenset(events))
    for fact in facts:
        chance.absorb(fact)
    return chance


def _events(node: Formula) -> list[Formula]:
    if node.head in (Head.PROBABILITY, Head.AND, Head.OR, Head.TUPLE):
        return [event for arg in node.args for event in _events(arg)]
    return [node] if node.head is Head.SYMBOL else []
