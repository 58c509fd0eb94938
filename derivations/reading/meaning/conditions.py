"""Relations, lists of them, membership, and properties stated in words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from derivations.formula import notation
from derivations.formula.tree import PROPERTIES, Formula, Head, Span, conjuncts, number, relation
from derivations.reading.meaning import names, probability
from derivations.reading.meaning.state import Reader, between, called, opaque, placed
from derivations.reading.syntax.nodes import Kind, Level, Syntax, run_of, spanning

_RELATIONS = {sign: name for name, sign in notation.RELATION_SIGNS.items()} | {r"\equiv": "="}
_NUMBER_SETS = {f"{font}{{{name}}}": name for name in "NZQRC" for font in (r"\mathbb", r"\mathbf")}
_OTHERWISE = re.compile(r"otherwise|else(where)?|o\.?w\.?|それ以外|その他", re.IGNORECASE)
_FILLERS = re.compile(r"\b(is|are|be|an?|and|both|all|mutually|numbers?|variables?|functions?)\b|[,.]")
_SYNONYMS = {"matrices": "matrix", "vectors": "vector", "nonsingular": "invertible", "integers": "integer"}
_SET_WORDS = {"integer": "Z", "natural": "N", "rational": "Q", "real": "R", "complex": "C"}
_SIGN_MARKS = {"+": ">", "++": ">", ">0": ">", r"\ge 0": ">=", "-": "<", "<0": "<", r"\le 0": "<=", "*": "!="}


def all_of(conditions: Sequence[Formula], span: Span | None) -> Formula:
    return conditions[0] if len(conditions) == 1 else Formula(Head.AND, tuple(conditions), span=span)


def is_condition(syntax: Syntax) -> bool:
    """Whether it says something, and is not a mere value or list of values."""
    if syntax.kind is Kind.CHAIN and syntax.text != Level.SET.name:
        return syntax.text in (Level.RELATION.name, Level.CLAUSE.name, Level.OR.name) or any(
            map(is_condition, syntax.parts[::2])
        )
    return bool(_properties(syntax)[1])


def condition(reader: Reader, syntax: Syntax) -> Formula:
    if syntax.is_a(Kind.GROUP, "()", "{}", "") and (is_condition(syntax.parts[0]) or syntax.parts[0].kind is Kind.WORD):
        return reader.condition(syntax.parts[0])
    if syntax.kind in (Kind.WORD, Kind.TEXT) and _OTHERWISE.fullmatch(syntax.text.strip("().,")):
        return Formula(Head.AND, span=syntax.span)
    if syntax.is_chain(Level.CLAUSE):
        return _clauses(reader, syntax)
    if syntax.is_chain(Level.OR):
        return Formula(Head.OR, tuple(map(reader.condition, syntax.parts[::2])), span=syntax.span)
    if syntax.is_chain(Level.SEMICOLON):
        return all_of([reader.condition(part) for part in syntax.parts[::2]], syntax.span)
    if syntax.is_chain(Level.RELATION):
        return _relations(reader, syntax)
    if syntax.is_chain(Level.COMMA) or _properties(syntax)[1]:
        return all_of(
            _listed(reader, [part for part in syntax.split(Level.COMMA) if part.kind is not Kind.EMPTY]), syntax.span
        )
    if syntax.kind is Kind.TEXT:
        return opaque("a condition in words", (reader.value(syntax),), syntax.span)
    return reader.value(syntax)


def _clauses(reader: Reader, syntax: Syntax) -> Formula:
    parts = [part for part in syntax.parts[::2] if part.kind is not Kind.EMPTY]
    signs = {sign.text for sign in syntax.parts[1::2]}
    if not parts:
        raise syntax.unreadable("no condition follows")
    if signs <= {"if", r"\forall"}:
        stated = [
            part for part in parts if is_condition(part) or part is parts[0] or ("if" in signs and not names.stem(part))
        ]
        return all_of([reader.condition(part) for part in stated], syntax.span)
    return opaque(
        notation.OPAQUE_SIGNS.get(max(signs), "a logical statement"), map(reader.condition, parts), syntax.span
    )


def _listed(reader: Reader, items: list[Syntax]) -> list[Formula]:
    """Conditions between commas, where x, y > 0 has two subjects and i = 1, ..., n has a list of values."""
    found: list[Formula] = []
    subjects: list[Syntax] = []
    described: list[Syntax] = []
    place = 0
    while place < len(items):
        item = items[place]
        place += 1
        subject, words = _properties(item, may_lack_subject=bool(described))
        if words:
            described = [*subjects, subject] if subject else described
            found += [part for word in words for part in _described(reader.values(described), word, item.span)]
        elif item.is_chain(Level.RELATION):
            count = _continuation(item, items[place:])
            found += _distributed(reader, subjects, item, items[place : place + count])
            place += count
        else:
            subjects.append(item)
            continue
        subjects = []
    return [*found, *map(reader.condition, subjects)]


def _continuation(chain: Syntax, later: Sequence[Syntax]) -> int:
    """How many of the later items go on with the last side of this relation."""
    plain = next((k for k, item in enumerate(later) if is_condition(item)), len(later))
    if chain.parts[-2].text == "=":
        numbered = [k for k in range(plain) if not names.stem(later[k]) or names.is_operator(later[k - 1], r"\dots")]
        return plain if plain == len(later) and numbered else max(numbered, default=-1) + 1
    is_lower_bound = (
        len(chain.parts) == 3
        and chain.parts[1].text in ("<", r"\le")
        and not names.letters_in(chain.parts[0]) - {r"\pi"}
    )
    if not (is_lower_bound and names.stem(chain.parts[2]) and all(names.stem(item) for item in later[:plain])):
        return 0
    closing = later[plain].parts if plain < len(later) and later[plain].is_chain(Level.RELATION) else ()
    is_closed = (
        len(closing) == 3 and closing[1].text in ("<", r"\le") and names.stem(closing[0]) and closing[2].text != "0"
    )
    if is_closed and names.spell(closing[0]) == names.spell(chain.parts[2]):
        return 0
    return plain + 1 if is_closed else plain if plain == len(later) else 0


def _distributed(reader: Reader, subjects: list[Syntax], chain: Syntax, more: Sequence[Syntax]) -> list[Formula]:
    if more and chain.parts[-2].text == "=":
        values = Formula(
            Head.FINITE_SET, reader.values([chain.parts[-1], *more]), span=between(chain.parts[-1], more[-1])
        )
        elements = [*subjects, *chain.parts[:-2:2]]
        with reader.binding(names.letters_in(*elements)):
            return [Formula(Head.MEMBER, (element, values)) for element in reader.values(elements)]
    if more:  # 0 < x, y < 1
        closing = more[-1].parts[1:] if more[-1].is_chain(Level.RELATION) else ()
        middles = [chain.parts[2], *(item.split(Level.RELATION)[0] for item in more)]
        chains = [(*chain.parts[:2], middle, *closing) for middle in middles]
        found = list(map(reader.condition, subjects))
    elif all(names.stem(subject) or names.is_operator(subject, r"\dots") for subject in subjects):
        chains, found = [(subject, *chain.parts[1:]) for subject in subjects if names.stem(subject)] + [chain.parts], []
        if len(chains) <= len(subjects) and chain.parts[0].subscript:  # x_1, ..., x_n > 0 speaks of every term
            letter = Syntax(Kind.LETTER, "i", (), -1, -1)
            general = chain.parts[0]._replace(
                parts=(chain.parts[0].parts[0], letter, chain.parts[0].parts[2]), start=-1
            )
            chains = [(general, *chain.parts[1:])]
    else:
        chains, found = [chain.parts], list(map(reader.condition, subjects))
    if len(chains) * sum(1 for _ in chain.walk()) > 2000 and len(chains) > 1:
        raise chain.unreadable("too many subjects share this condition")
    return found + [
        part for parts in chains for part in conjuncts(_relations(reader, spanning(Kind.CHAIN, chain.text, parts)))
    ]


def _relations(reader: Reader, chain: Syntax) -> Formula:
    sides, signs = chain.parts[::2], chain.parts[1::2]
    for side, sign in zip(sides, (signs[0], *signs), strict=True):
        if side.kind is Kind.EMPTY:
            raise sign.unreadable(f"this {sign.text} lacks a side")
    found = []
    left = reader.value(sides[0])
    for sign, (before, side) in zip(signs, pairwise(sides), strict=True):
        span = between(before, side)
        if sign.text == r"\in":
            found.append(placed(_member(reader, left, side), span))
            continue
        right = (probability.distribution(reader, side) if sign.text == r"\sim" else None) or reader.value(side)
        found.append(placed(_related(left, sign.text, right), span))
        left = right
    return all_of(found, chain.span)


def _related(left: Formula, sign: str, right: Formula) -> Formula:
    if sign in _RELATIONS:
        return relation(left, _RELATIONS[sign], right)
    if sign == r"\sim" and right.head is Head.DISTRIBUTION:
        return Formula(Head.DISTRIBUTED, (left, right))
    if sign == r"\perp":
        if any(name.islower() and names.is_bold(name) for name in left.symbols):
            return relation(called("inner", None, left, right), "=", number(0))
        return Formula(Head.PROPERTY, (left, right), "independent")
    if sign == r"\succ" and right == number(0):
        return Formula(Head.PROPERTY, (left,), "positive definite")
    return opaque(notation.OPAQUE_SIGNS.get(sign, f"the relation {sign[1:]}"), (left, right), None)


def _member(reader: Reader, element: Formula, syntax: Syntax) -> Formula:
    if syntax.is_chain(Level.SET) and len(syntax.parts) == 3 and syntax.parts[1].text == r"\setminus":
        excluded = names.bracket(syntax.parts[2], "{}")
        if excluded and not any(node.kind is Kind.OPERATOR or node.is_chain(Level.GIVEN) for node in excluded.walk()):
            differences = [relation(element, "!=", value) for value in reader.values(excluded.split(Level.COMMA))]
            return all_of([*conjuncts(_member(reader, element, syntax.parts[0])), *differences], None)
    if syntax.is_chain(Level.SET) and all(sign.text == r"\cup" for sign in syntax.parts[1::2]):
        return Formula(Head.OR, tuple(_member(reader, element, part) for part in syntax.parts[::2]))
    if syntax.is_a(Kind.GROUP, "()", "[]") and len(ends := syntax.parts[0].split(Level.COMMA)) == 2:
        return Formula(
            Head.MEMBER, (element, Formula(Head.INTERVAL, tuple(map(reader.value, ends)), syntax.text, syntax.span))
        )
    name = _NUMBER_SETS.get(syntax.core.text) or (
        syntax.core.text if syntax.core.text == "R" and syntax.superscript else ""
    )
    marks = [names.spell(script) for script in (syntax.subscript, syntax.superscript) if script]
    signs = [_SIGN_MARKS[mark] for mark in marks if mark in _SIGN_MARKS]
    shape = syntax.superscript if syntax.superscript and marks[-1] not in _SIGN_MARKS else None
    if not name or len(marks) > len(signs) + bool(shape) or (signs and shape):
        return Formula(Head.MEMBER, (element, reader.value(syntax)))
    member = Formula(Head.MEMBER, (element, number_set(reader, name, shape, syntax.span)))
    return all_of([member, *(relation(element, sign, number(0)) for sign in signs)], None)


def number_set(reader: Reader, name: str, shape: Syntax | None, span: Span | None) -> Formula:
    sizes: list[list[Syntax]] = [[]]
    for item in shape.factors if shape else ():
        if item.is_a(Kind.SIGN, r"\times"):
            sizes.append([])
        else:
            sizes[-1].append(item)
    with reader.binding(["d", "i", "j", "e"]):
        return Formula(Head.NUMBER_SET, tuple(reader.product(size) for size in sizes if size), name, span)


def _properties(syntax: Syntax, may_lack_subject: bool = False) -> tuple[Syntax | None, list[str]]:
    """The subject and the adjectives of A \\text{ is symmetric}; no adjectives unless every word is understood."""
    items = syntax.factors
    if items[-1].kind not in (Kind.WORD, Kind.TEXT):
        return None, []
    start = next((k + 1 for k in range(len(items) - 1, -1, -1) if items[k].kind not in (Kind.WORD, Kind.TEXT)), 0)
    text = " ".join(item.text for item in items[start:]).lower().replace("non-", "non").replace("-", " ")
    text = probability.INDEPENDENT.sub(" independent ", text)
    words = [_SYNONYMS.get(word, word) for word in re.findall(r"positive definite|\S+", _FILLERS.sub(" ", text))]
    is_known = all(word in PROPERTIES or word in _SET_WORDS or word in notation.SIGN_WORDS for word in words)
    if not is_known or not (start or may_lack_subject):
        return None, []
    return (run_of(items[:start]) if start else None), words


def _described(subjects: Sequence[Formula], word: str, span: Span | None) -> list[Formula]:
    if word in _SET_WORDS:
        return [
            Formula(Head.MEMBER, (part, Formula(Head.NUMBER_SET, name=_SET_WORDS[word])), span=span)
            for part in subjects
        ]
    if word in notation.SIGN_WORDS:
        return [placed(relation(part, notation.SIGN_WORDS[word], number(0)), span) for part in subjects]
    return [Formula(Head.PROPERTY, tuple(subjects), word, span)]
