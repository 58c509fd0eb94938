"""Turn what words say of a symbol, such as "a symmetric matrix" or "は正の整数", into conditions on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from derivations.auditing.language import FORMULA, Language, languages
from derivations.auditing.names import subject
from derivations.auditing.sentences import Sentence
from derivations.formula.tree import PROPERTIES, Formula, Head, call, member, number, relation

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">="}
_NUMBER_SETS = {"integer": "Z", "natural": "N", "complex": "C"}
_FUNCTION_LETTERS = frozenset("fghuFGH")
_PARITIES = {"even": 0, "odd": 1}


@dataclass(frozen=True)
class Description:
    subjects: tuple[Formula, ...]
    qualities: frozenset[str]
    shape: tuple[Formula, ...] = ()

    def conditions(self) -> Iterator[Formula]:
        if "independent" in self.qualities:
            yield Formula(Head.PROPERTY, self.subjects, "independent")
        for item in self.subjects:
            if self.shape:
                yield member(item, "R", *self.shape)
            for quality in sorted(self.qualities - {"independent"}):
                yield from self._conditions(item, quality)

    def _conditions(self, item: Formula, quality: str) -> Iterator[Formula]:
        if quality in _SIGNS and not self.qualities & {"matrix", "function"}:
            yield relation(item, _SIGNS[quality], number(0))
        elif quality in _NUMBER_SETS and not self.qualities & {"matrix", "vector", "function"}:
            yield member(item, _NUMBER_SETS[quality])
        elif quality in _PARITIES and "function" not in self.qualities:
            yield member(item, "Z")
            yield relation(call("mod", item, number(2)), "=", number(_PARITIES[quality]))
        elif quality in PROPERTIES and not (quality == "matrix" and self.shape):
            yield Formula(Head.PROPERTY, (item,), quality)


def subjects_of(formula: Formula) -> tuple[Formula, ...]:
    """The symbols that a formula merely names: x, or x, y, or A ∈ S."""
    items = formula.args if formula.head in (Head.TUPLE, Head.AND) else (formula,)
    named = (item.args[0] if item.head is Head.MEMBER else item for item in items if item.head is not Head.DOTS)
    bases = tuple(dict.fromkeys(item.args[0] if item.head in (Head.INDEXED, Head.APPLY) else item for item in named))
    return bases if all(base.head is Head.SYMBOL and subject(base) for base in bases) else ()


def descriptions_in(sentence: Sentence, mentioned: Mapping[int, Formula]) -> Iterator[Description]:
    """`mentioned` holds those of the sentence's formulas, by number, that state no relation."""
    named = {place: found for place, formula in mentioned.items() if (found := subjects_of(formula))}
    for language in languages():
        for run in _lists(sentence, sorted(named), language):
            subjects = tuple(item for place in run for item in named[place])
            before = language.description_before.search(sentence.before(run[0])[-60:])
            after = language.description_after.match(sentence.after(run[-1]))
            qualities: set[str] = set()
            shape: tuple[Formula, ...] = ()
            for match, inner in ((before, run[0] - 1), (after, run[-1] + 1)):
                words = match[match.lastindex or 0] if match else ""
                qualities |= language.qualities_in(words)
                dimensions = mentioned.get(inner) if FORMULA in words else None
                if dimensions and dimensions.head is Head.MULTIPLY and len(dimensions.args) == 2:
                    shape = dimensions.args
            if qualities & _PARITIES.keys() and all(item.name in _FUNCTION_LETTERS for item in subjects):
                qualities.add("function")
            if qualities:
                yield Description(subjects, frozenset(qualities), shape if "matrix" in qualities else ())


def _lists(sentence: Sentence, places: Sequence[int], language: Language) -> list[list[int]]:
    """Group the formulas that are joined by "and" or commas."""
    runs: list[list[int]] = []
    for place in places:
        between = sentence.text[sentence.places[place - 1] + 1 : sentence.places[place]]
        if runs and runs[-1][-1] == place - 1 and language.conjunction.fullmatch(between):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs
