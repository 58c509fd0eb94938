"""The items of a formula with its layout laid flat: environments, boxes and side remarks are opened."""

import re
from collections.abc import Sequence
from itertools import groupby

from derivations.limits import NESTING
from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.brackets import fold_angles, fold_brackets
from derivations.reading.chains.itemize import find_items
from derivations.reading.chains.items import OPERANDS, SPACING, Item, Kind, tokens_of
from derivations.reading.chains.signs import join_signs
from derivations.reading.chains.words import are_words, tag_in, words_of
from derivations.reading.stream import Stream, spell
from derivations.reading.tokens import Token, Unreadable

_MOD = re.compile(r"\\[bp]?mod(?![a-z])|(?:\\[a-z]+\s*\{|\{\\rm)?\s*mod(?:ulo)?(?![a-z])\.?[\s~]*(?:\\ )?\}?")
_EDGES = (Kind.ROW, Kind.LAYOUT, Kind.INTERTEXT)


def structure(tokens: Sequence[Token], layout: str = "gather", depth: int = 0) -> list[Item]:
    if depth > NESTING:
        raise Unreadable(f"nested past the limit of {NESTING} levels", tokens[0].start, tokens[-1].end)
    found = fold_brackets(find_items(tokens))
    items = join_signs(fold_angles(found))
    flat: list[Item] = []
    for k, item in enumerate(items):
        opened = None
        if item.kind is Kind.ENVIRONMENT:
            opened = _open_environment(item, items, k, layout, depth)
        elif item.kind is Kind.BRACKET:
            opened = _open_bracket(items, k, layout, depth)
        elif item.kind is Kind.GROUP:
            opened = _open_group(items, k, layout, depth)
        elif item.kind is Kind.TEXT:
            opened = _open_text(items, k, depth)
        elif item.kind is Kind.TERM and k and _is_bare_word(items, k):
            opened = [Item(Kind.WORDS, [], words_of(item.tokens))]
        elif item.kind is Kind.STOP and _is_in_number(items, k):
            item.kind = Kind.TERM
        elif item.kind in (Kind.WORDS, Kind.INTERTEXT) and item.inner:
            item.text = words_of(item.inner)
        flat += [item] if opened is None else opened
    return flat


def _has_sign(items: Sequence[Item]) -> bool:
    return any(item.kind is Kind.SIGN for item in items)


def _neighbour(items: list[Item], k: int, step: int) -> Item:
    k += step
    while 0 <= k < len(items) and (items[k].kind in SPACING or items[k].kind is Kind.LABEL):
        k += step
    return items[k] if 0 <= k < len(items) else Item(Kind.ROW, [])


def _stands_alone(items: list[Item], k: int) -> bool:
    for step in (-1, 1):
        neighbour = _neighbour(items, k, step)
        adjacent = 0 <= k + step < len(items) and neighbour is items[k + step]
        if neighbour.kind in (Kind.SIGN, Kind.OPERATOR) and neighbour.text != r"\to":
            return False
        if adjacent and neighbour.kind in OPERANDS and neighbour.kind is not Kind.TEXT:
            return False
    return True


def _is_bare_word(items: list[Item], k: int) -> bool:
    r"""A word typed as if it were a product of letters, as in `\quad and \quad`."""
    if items[k - 1].kind is not Kind.GAP and items[k - 1].space < 4:
        return False
    set_apart = items[k].space >= 4 or (k + 1 < len(items) and items[k + 1].kind is Kind.GAP)
    return set_apart and words_of(items[k].tokens) in ("and", "or", "for", "if", "where", "when", "with", "then")


def _is_in_number(items: list[Item], k: int) -> bool:
    """A point is a full stop only at the end of a statement. Three of them are dots."""
    if items[k].text != ".":
        return False
    before, after = items[k - 1] if k else None, items[k + 1] if k + 1 < len(items) else None
    in_dots = any(item is not None and item.text == "." for item in (before, after))
    return in_dots or (after is not None and after.kind in (Kind.TERM, Kind.GROUP) and items[k].space < 4)


def _open_environment(
    environment: Item, items: list[Item], k: int, outer: str, depth: int, braced: bool = False
) -> list[Item] | None:
    layout = v.LAYOUTS.get(environment.text)
    if layout is None or ((braced or layout in ("array", "cases")) and not _stands_alone(items, k)):
        return None
    body = Stream(environment.inner)
    if body.peek() == "[" and spell(reversed(body.rest[-4:]))[:3] in ("[t]", "[b]", "[c]"):
        body.optional()
    if environment.text in v.WITH_COLUMN_ARGUMENT:
        body.unit()
    if braced or layout == "cases" or outer.endswith("system"):
        layout += " system"
    inside = structure(body.rest[::-1], layout, depth + 1) if body.rest else []
    if _has_sign(inside) or (_stands_alone(items, k) and layout in ("align", "gather", "multline")):
        return [Item(Kind.LAYOUT, [], layout), *inside, Item(Kind.LAYOUT, [], outer)]
    if layout in ("align", "multline"):  # one long side, broken into rows
        return [Item(Kind.LAYOUT, [], "multline"), *inside, Item(Kind.LAYOUT, [], outer)]
    return None


def _open_group(items: list[Item], k: int, layout: str, depth: int) -> list[Item] | None:
    r"""`\boxed{a = b}`, and a whole statement in braces."""
    group = items[k]
    boxed = group.text in (r"\boxed", r"\textcolor", r"\fbox")
    if not (boxed or (group.text in ("{", r"\underline") and _stands_alone(items, k))):
        return None
    texts = {token.text for token in group.inner}
    if texts.isdisjoint(v.RELATIONS) or not texts.isdisjoint((r"\atop", r"\choose", r"\over")):
        return None
    inside = structure([token for token in group.inner if token.text != "$"], layout, depth + 1)
    return inside if _has_sign(inside) else None


def _open_bracket(items: list[Item], k: int, layout: str, depth: int) -> list[Item] | None:
    """A system of equations under a brace, a modulus, an equation number or a side remark."""
    bracket = items[k]
    inside = [part for part in bracket.parts[1:-1] if part.kind not in (Kind.GAP, Kind.STOP, Kind.COMMA)]
    if not inside:
        return None
    if len(inside) == 1 and inside[0].kind is Kind.ENVIRONMENT:
        one_sided = bracket.text == r"\left." or bracket.parts[-1].text == r"\right."
        return _open_environment(inside[0], items, k, layout, depth, braced=True) if one_sided else None
    if bracket.text.removeprefix(r"\left") not in ("(", "[", "（"):
        return None
    if inside[0].text.startswith(("m", r"\m", r"\bmod", r"\operatorname", "{")) and (modulus := _modulus(bracket)):
        return [modulus]
    return _open_aside(items, k, inside, depth)


def _open_aside(items: list[Item], k: int, inside: list[Item], depth: int) -> list[Item] | None:
    bracket = items[k]
    before = items[k - 1] if k else Item(Kind.ROW, [])
    set_apart = before.kind in (Kind.GAP, Kind.TAB, Kind.COMMA, Kind.STOP, *_EDGES)
    if not set_apart and (before.space < 4 or before.text in ("P", "E", r"\Pr")) and not _opens_with_words(inside):
        return None
    previous, following = _neighbour(items, k, -1), _neighbour(items, k, 1)
    if previous.kind in (Kind.SIGN, Kind.OPERATOR):
        return None
    ends = following.kind not in (*OPERANDS, Kind.OPERATOR, Kind.SIGN)
    leads = previous.kind in _EDGES and k + 1 < len(items) and items[k + 1].kind in SPACING
    if (tag := tag_in(bracket)) and set_apart and (ends != (previous.kind in _EDGES)) and (ends or leads):
        return [Item(Kind.LABEL, [], tag)] if following.kind not in (Kind.SIGN, Kind.OPERATOR) else None
    wordy = any(part.kind in (Kind.TEXT, Kind.WORDS) for part in inside)
    if not (ends or following.kind is Kind.TEXT) or not (wordy or _has_sign(inside)):
        return None
    content = structure(tokens_of(bracket.parts[1:-1]), "gather", depth + 1)
    if content and content[0].kind is Kind.SIGN and previous.kind not in _EDGES:
        return content  # a = b (> 0)
    if not (wordy or _has_sign(content)) or (previous.kind in _EDGES and k and not _opens_with_words(content)):
        return [Item(Kind.WORDS, [], "for"), *content] if _has_sign(content) else None
    content = [
        item for k, item in enumerate(content) if item.kind is not Kind.GAP or content[k - 1].kind is not Kind.COMMA
    ]
    lead = "" if _opens_with_words(content) or not _has_sign(content) else "for"
    return [Item(Kind.WORDS, [], lead), *content, Item(Kind.STOP, [], ")")]


def _opens_with_words(items: Sequence[Item]) -> bool:
    first = items[0] if items else Item(Kind.ROW, [])
    return first.kind is Kind.WORDS or (first.kind is Kind.TEXT and v.LINKING_WORD.match(first.text) is not None)


def _modulus(bracket: Item) -> Item | None:
    tokens = tokens_of(bracket.parts[1:-1])
    match = _MOD.match("".join(token.text for token in tokens))
    if not match:
        return None
    stream, length = Stream(tokens), 0
    while length < match.end():
        length += len(stream.pop().text)
    rest = [token for token in reversed(stream.rest) if token.text not in "${}"]
    return Item(Kind.MODULUS, bracket.tokens, r"\pmod", inner=rest)


def _open_text(items: list[Item], k: int, depth: int) -> list[Item] | None:
    """Words, and the statements in dollars among them."""
    text = items[k]
    if re.match(r"\(?\s*mod(?:ulo)?\b", text.text):
        bare = [token for token in text.inner if token.text not in "() "]
        return [Item(Kind.MODULUS, text.tokens, r"\mod", inner=[t for t in bare[3:] if t.text != "$"])]
    if not are_words(items, k):
        return None
    if (tag := tag_in(text)) and _neighbour(items, k, -1).kind in _EDGES:
        return [Item(Kind.LABEL, [], tag)]
    opened, in_dollars = [], False
    for is_dollar, run in groupby(text.inner, lambda token: token.text == "$"):
        tokens = list(run)
        if is_dollar:
            in_dollars = not in_dollars
        elif in_dollars:
            opened += [Item(Kind.WORDS, []), *structure(tokens, "gather", depth + 1), Item(Kind.WORDS, [])]
        else:
            opened.append(Item(Kind.WORDS, [], words_of(tokens), inner=tokens))
    return opened
