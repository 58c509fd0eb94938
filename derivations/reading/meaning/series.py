"""Sums, products and limits: what they run over, and how far their terms reach."""

from collections.abc import Sequence
from typing import NamedTuple

from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, add, constant, negate, number, subtract, symbol
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import derivatives, names
from derivations.reading.meaning.state import Reader, Run, opaque, placed
from derivations.reading.meaning.usage import bound_letters
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax

_UNSTATED = Formula(Head.UNSTATED)
_INFINITY = constant("infinity")
_KINDS = {r"\sum": "sum", r"\prod": "product", r"\lim": "limit"}


class _Range(NamedTuple):
    variable: Formula
    lower: Formula = _UNSTATED
    upper: Formula = _UNSTATED


def operated(reader: Reader, sign: Syntax, run: Run) -> Formula:
    kind = _KINDS.get(sign.core.text, "")
    letters = bound_letters(sign.subscript) if sign.subscript else []
    items = _term(reader, sign, letters, run)
    if not items:
        return opaque(f"the operator {sign.core.text[1:]} alone", reader.values([sign.subscript]), sign.span)
    letters = letters or _implied_indices(reader, sign, items)
    with reader.binding(letters):
        body = reader.product(items)
        formula = (
            _limit(reader, sign, body) if kind == "limit" else _series(reader, sign, letters, body) if kind else None
        )
        if formula is None:
            what = f"a {kind} over a range that is not an interval" if kind else f"the operator {sign.core.text[1:]}"
            formula = opaque(what, (body, *_loosely(reader, sign.subscript), *_loosely(reader, sign.superscript)), None)
    return placed(formula, run.span_from(sign))


def _loosely(reader: Reader, script: Syntax | None) -> tuple[Formula, ...]:
    if script is None:
        return ()
    if all(node.kind is not Kind.SIGNED or node.parts[0].kind is not Kind.EMPTY for node in script.walk()):
        return reader.values(_clauses(script))
    return (symbol(rf"\square_{{{names.spell(script)}}}"),)


def _term(reader: Reader, sign: Syntax, letters: list[str], run: Run) -> Sequence[Syntax]:
    rest = run.rest
    end = next((k for k in range(1, len(rest)) if _ends_term(sign, letters, rest, k)), len(rest))
    while end and rest[end - 1].kind is Kind.SIGN:
        end -= 1
    if sign.core.text == r"\prod" and letters:
        used = max((k for k in range(end) if names.letters_in(rest[k]) & set(letters)), default=end)
        cut = used + 1
        is_marked = cut < end and (rest[cut].kind is Kind.SIGN or rest[cut].gap is Gap.SPACE or names.stem(rest[cut]))
        words = "a last factor without the index is "
        if is_marked and not reader.choose(
            Ambiguity.SUM_SCOPE, "product", True, words + "inside the product", words + "outside the product"
        ):
            end = cut
    return run.take_many(end)


def _ends_term(sign: Syntax, letters: list[str], items: Sequence[Syntax], place: int) -> bool:
    """A second operator begins a new factor, unless what it operates on needs the first one's index."""
    item = items[place]
    if not names.is_operator(item, *_KINDS) or names.is_named_function(items[place - 1]):
        return False
    if items[place - 1].core.kind is Kind.OPERATOR or items[place - 1].text in ("+", "-"):
        return False
    if not letters or (item.subscript and set(bound_letters(item.subscript)) & set(letters)):
        return item.core.text == sign.core.text or bool(letters)
    return item.core.text == sign.core.text and not names.letters_in(*items[place:]) & set(letters)


def _implied_indices(reader: Reader, sign: Syntax, items: Sequence[Syntax]) -> list[str]:
    """The one index of a sum that names none."""
    if sign.core.text == r"\lim":
        return []
    scripts = [node.subscript for item in items for node in item.walk() if node.subscript and names.stem(node)]
    excluded = {*reader.bound, *(names.letters_in(sign.superscript) if sign.superscript else ())}
    found = (names.letters_in(*scripts) or names.letters_in(*items)) & (names.INDEX_LETTERS | reader.context.indices)
    return sorted(found - excluded) if len(found - excluded) == 1 else []


def _clauses(script: Syntax) -> list[Syntax]:
    if script.kind is Kind.TABLE:
        return [part for row in script.parts for cell in row.parts for part in _clauses(cell)]
    if script.is_chain(Level.GIVEN) and script.parts[1].text == ":":
        return [part for side in script.parts[::2] for part in _clauses(side)]
    return list(script.split(Level.COMMA))


def _series(reader: Reader, sign: Syntax, letters: list[str], body: Formula) -> Formula | None:
    below, upper = sign.subscript, reader.value(sign.superscript) if sign.superscript else _UNSTATED
    if below is None or not bound_letters(below):
        if len(letters) != 1 or (below and below.kind is Kind.CHAIN):
            return None
        found = [_Range(symbol(letters[0]), reader.value(below) if below else _UNSTATED, upper)], list[Formula]()
    elif (stated := _ranges(reader, _clauses(below), upper)) is None:
        return None
    else:
        found = stated
    ranges, restrictions = found
    head = Head.SUM if sign.core.text == r"\sum" else Head.PRODUCT
    skips_zero = any(number(0) in restriction.args for restriction in restrictions)
    if restrictions and (upper == _INFINITY or skips_zero) and ranges[0].lower is _UNSTATED:
        return None  # it may run over the negative integers too
    if restrictions:
        condition = restrictions[0] if len(restrictions) == 1 else Formula(Head.AND, tuple(restrictions))
        body = Formula(Head.CASES, (body, condition, number(int(head is Head.PRODUCT)), Formula(Head.AND)))
    for stated_range in reversed(ranges):
        body = Formula(head, (body, *stated_range))
    return body


def _ranges(reader: Reader, clauses: list[Syntax], upper: Formula) -> tuple[list[_Range], list[Formula]] | None:
    """The ranges of the indices, and the conditions that leave terms out."""
    ranges: list[_Range] = []
    restrictions: list[Formula] = []
    waiting: list[Formula] = []
    for clause in clauses:
        sides, signs = clause.split(Level.RELATION), [sign.text for sign in clause.parts[1::2]]
        if len(sides) == 1:
            if not all(item.core.kind is Kind.LETTER and not item.subscript for item in clause.factors):
                return None
            waiting += reader.values(clause.factors)
        elif signs == [r"\ne"] or (sides[0].text in [r.variable.name for r in ranges] and signs[0] != "="):
            if not ranges and not waiting:
                # In i \ne j, only a letter that is already bound outside is surely not summed over.
                if sides[0].kind is not Kind.LETTER or (
                    sides[1].kind is Kind.LETTER and sides[1].text not in reader.bound
                ):
                    return None
                waiting.append(reader.value(sides[0]))
            restrictions.append(reader.condition(clause))
        elif found := _range(reader, sides, signs, upper):
            if len(found) > 1 and waiting:
                return None
            ranges += [*(found[0]._replace(variable=variable) for variable in waiting), *found]
            waiting = []
        else:
            return None
    ranges += [_Range(variable, upper=upper) for variable in waiting]
    is_sound = all(r.variable.head is Head.SYMBOL for r in ranges) and len({r.variable for r in ranges}) == len(ranges)
    return (ranges, restrictions) if ranges and is_sound else None


def _range(reader: Reader, sides: Sequence[Syntax], signs: list[str], upper: Formula) -> list[_Range]:
    if signs == [r"\in"]:
        is_named = sides[1].kind is Kind.LETTER and not sides[1].text.startswith((r"\mathbb", r"\mathbf"))
        if is_named and len(reader.usage.domains) == 1 and upper is _UNSTATED:
            return [_Range(reader.value(sides[0]))]  # the one set of the step is like a range left unstated
        if not sides[1].is_a(Kind.LETTER, r"\mathbb{Z}") or upper is not _UNSTATED:
            return []
        return [_Range(reader.value(sides[0]), negate(_INFINITY), _INFINITY)]
    if signs == ["="]:
        return [_Range(reader.value(sides[0]), reader.value(sides[1]), upper)]
    if signs in ([r"\ge"], [">"]) and sides[1].kind is Kind.NUMBER:
        index, lower = reader.values(sides)
        return [
            _Range(
                index, lower if signs == [r"\ge"] else add(lower, number(1)), _INFINITY if upper is _UNSTATED else upper
            )
        ]
    if signs in (["<"], [r"\le"]) and [side.text for side in sides] == ["i", "j"] and upper is _UNSTATED:
        return _pairs(reader, is_strict=signs == ["<"])
    if len(signs) < 2 or not set(signs) <= {r"\le", "<"} or upper is not _UNSTATED:
        return []
    if any(side.kind not in (Kind.LETTER, Kind.NUMBER, Kind.SUM) for side in sides):
        return []
    values = reader.values(sides)
    top = values[-1] if signs[-1] == r"\le" else subtract(values[-1], number(1))
    return [
        _Range(index, lower if sign == r"\le" else add(lower, number(1)), top)
        for lower, sign, index in zip(values, signs, values[1:-1], strict=False)
    ]


def _pairs(reader: Reader, is_strict: bool) -> list[_Range]:
    """A sum over i < j runs over both, unless j is an index from outside."""
    first, second = symbol("i"), symbol("j")
    words = "a sum over $i < j$ runs over "
    if "j" not in reader.bound and reader.choose(Ambiguity.SUM_SCOPE, "pairs", True, words + "pairs", words + "$i$"):
        return [_Range(first), _Range(second, add(first, number(1)) if is_strict else first)]
    return [_Range(first, upper=subtract(second, number(1)) if is_strict else second)]


def _limit(reader: Reader, sign: Syntax, body: Formula) -> Formula | None:
    below = sign.subscript
    if below is None or sign.superscript or not below.is_chain(Level.RELATION) or len(below.parts) != 3:
        return None
    left, arrow, right = below.parts
    if arrow.text not in (r"\to", r"\downarrow", r"\uparrow") or right.kind is Kind.EMPTY:
        return None
    right, side = names.one_sided(right)
    variable = reader.value(left)
    rebound = derivatives.as_bound_variable(body, variable, to_latex(variable))
    if rebound is None:
        return None
    return Formula(
        Head.LIMIT, (*rebound, reader.value(right)), side or {r"\downarrow": "+", r"\uparrow": "-"}.get(arrow.text, "")
    )
