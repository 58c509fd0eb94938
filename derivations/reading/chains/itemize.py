"""Tokens cut into items. A command takes its arguments with it, so that nothing in them counts as a sign."""

import re
from collections.abc import Callable, Sequence

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.items import Item, Kind
from derivations.reading.stream import Stream, spell, unbraced
from derivations.reading.tokens import Token

_SIGNS = frozenset({*v.RELATIONS, *v.CONNECTIVES})
_LONGEST_SIGN = 80  # tokens, with the note over it
_BOX_STYLES = (r"\boldmath", r"\small", r"\footnotesize", r"\scriptsize", r"\large")
_BOXED_FORMULA = re.compile(r"(?:(?P<bold>\\boldmath)|\\(?:small|footnotesize|scriptsize|large))?\s*\$[^$]+\$")
_QUANTITY = re.compile(r" ?=? ?-?[\d.]+(?: ?(?:pt|em|ex|mm|cm|in|mu))?")
_DIMENSION = re.compile(r"\s*[-+]?\s*[\d.]*\s*(?:pt|em|ex|mm|cm|in|mu|px|\\[A-Za-z]+)\s*")


def find_items(tokens: Sequence[Token]) -> list[Item]:
    stream = Stream(tokens)
    rest = stream.rest
    items: list[Item] = []
    while rest:
        token = rest.pop()
        text = token.text
        if text in v.SPACES:
            _add_space(items, token, v.SPACES[text])
        elif reader := _READERS.get(text):
            if item := reader(token, stream):
                items.append(item)
        elif text in _KINDS:
            kind, meaning = _KINDS[text]
            items.append(Item(kind, [token], meaning))
        elif "ぁ" <= text <= "鿿":
            items.append(_bare_text(token, stream))
        elif items and (last := items[-1]).kind is Kind.TERM and not last.space:
            last.tokens.append(token)
        else:
            items.append(Item(Kind.TERM, [token], text))
    return items


def _add_space(items: list[Item], token: Token, width: int) -> None:
    if items and (items[-1].kind is Kind.GAP or items[-1].space + width < v.GAP):
        items[-1].tokens.append(token)
        items[-1].space += width
    elif width:
        items.append(Item(Kind.GAP, [token]))


def _blank(token: Token) -> list[Token]:
    return [token._replace(text=" ")]


def _script(token: Token, stream: Stream) -> Item:
    script = stream.unit()
    inner = unbraced(script)
    if script and script[0].text in v.TEXTS:
        inner = script = script + stream.unit()
    return Item(Kind.TERM, [token, *script], token.text, inner=inner)


def _group(token: Token, stream: Stream) -> Item | None:
    stream.rest.append(token)
    group = stream.unit()
    if len(group) == 2 and stream.peek() not in ("^", "_"):
        return None
    inner = unbraced(group)
    return _lone_sign(inner, group) or Item(Kind.GROUP, group, "{", inner=inner)


def _lone_sign(inner: Sequence[Token], typed: list[Token]) -> Item | None:
    r"""A sign that is wrapped for its looks, as in `{=}` or `\mathrel{\overset{?}{=}}`."""
    if len(inner) > _LONGEST_SIGN or _SIGNS.isdisjoint([token.text for token in inner]):
        return None
    found = find_items(inner)
    items = [item for item in found if item.kind is not Kind.GAP and item.text not in ("^", "_")]
    if [item.text for item in items] in ([":", "="], ["=", ":"]):
        return Item(Kind.SIGN, typed, items[0].text + items[1].text)
    if len(items) == 1 and items[0].kind in (Kind.SIGN, Kind.CONNECTIVE):
        note = items[0].inner or [token for item in found if item.kind is Kind.TERM for token in item.inner]
        return Item(items[0].kind, typed, items[0].text, inner=note)
    return None


def _stack(token: Token, stream: Stream) -> Item:
    note, base = stream.unit(), stream.unit()
    typed = [token, *note, *base]
    if sign := _lone_sign(unbraced(base), typed):
        sign.inner = [*unbraced(note), *_blank(token), *sign.inner]
        return sign
    return Item(Kind.TERM, typed, token.text)


def _wrapper(token: Token, stream: Stream) -> Item:
    colour = stream.unit() if token.text == r"\textcolor" else []
    group = stream.unit()
    typed, inner = [token, *colour, *group], unbraced(group)
    if inner and inner[0].text in v.MEASURED_SPACES and token.text in (r"\mathrel", r"\mathbin"):
        return Item(Kind.GAP, _blank(token))
    if token.text == r"\mathrel" and spell(inner) == ":":
        return Item(Kind.COLON, typed, ":")
    return _lone_sign(inner, typed) or Item(Kind.GROUP, typed, token.text, inner=inner)


def _extensible(token: Token, stream: Stream) -> Item:
    note = [*(stream.optional() or ()), *_blank(token), *stream.argument()]
    kind, meaning = _KINDS[token.text]
    return Item(kind, [token], meaning, inner=note)


def _negation(token: Token, stream: Stream) -> Item:
    sign = stream.unit()
    negated = spell(sign)
    kind = Kind.SIGN if negated in _SIGNS else Kind.TERM
    return Item(kind, [token, *sign], {"=": "!=", r"\in": r"\notin"}.get(negated, token.text + negated))


def _sized(token: Token, stream: Stream) -> Item:
    delimiter = stream.unit()
    shape = spell(delimiter)
    if token.text in (r"\left", r"\right"):
        return Item(Kind.OPEN if token.text == r"\left" else Kind.CLOSE, [token, *delimiter], token.text + shape)
    opens, closes = shape in v.OPENERS or shape == "<", shape in v.CLOSERS or shape == ">"
    return Item(Kind.OPEN if opens else Kind.CLOSE if closes else Kind.TERM, [token, *delimiter], shape)


def _environment(token: Token, stream: Stream) -> Item:
    name = stream.unit()
    body: list[Token] = []
    depth = 1
    while stream.rest:
        inside = stream.rest.pop()
        depth += (inside.text == r"\begin") - (inside.text == r"\end")
        if not depth:
            typed = [token, *name, *body, inside, *stream.unit()]
            return Item(Kind.ENVIRONMENT, typed, spell(unbraced(name)).rstrip("*"), inner=body)
        body.append(inside)
    return Item(Kind.TERM, [token, *name, *body], token.text)


def _row(token: Token, stream: Stream) -> Item:
    if stream.rest and stream.rest[-1].text == "*":
        stream.pop()
    if stream.peek() == "[":
        ahead = spell(reversed(stream.rest[-16:]))
        if "]" in ahead and _DIMENSION.fullmatch(ahead[1 : ahead.index("]")]):
            stream.optional()
    return Item(Kind.ROW, _blank(token))


def _measured_space(token: Token, stream: Stream) -> Item | None:
    stream.take("*")
    size = _quantity(stream) if token.text in v.SKIPS else stream.name()
    hairline = size.startswith("-") or re.fullmatch(r"[0-4]?(\.\d+)?\s*(pt|mu)|0?\.[0-3]\d*\s*em|1\s*mm|\d", size)
    return None if hairline else Item(Kind.GAP, _blank(token))


def _quantity(stream: Stream) -> str:
    ahead = stream.rest[:-17:-1]
    match = _QUANTITY.match("".join(token.text[0] for token in ahead))
    return spell([stream.pop() for _ in range(match.end() if match else 0)])


def _setting(token: Token, stream: Stream) -> None:
    _quantity(stream)


def _text(token: Token, stream: Stream) -> Item:
    group = stream.unit()
    inner = unbraced(group)
    content = spell(inner)
    if token.text == r"\intertext":
        return Item(Kind.INTERTEXT, _blank(token), inner=inner)
    if not content:
        return Item(Kind.GAP, _blank(token))
    if formula := _BOXED_FORMULA.fullmatch(content):
        inner = [t for t in inner if t.text != "$" and t.text not in _BOX_STYLES]
        bold = [token._replace(text=r"\boldsymbol")] if formula["bold"] else []
        return Item(Kind.GROUP, [*bold, token._replace(text="{"), *inner, group[-1]], "{", inner=inner)
    if content in v.COMMAS or content in v.STOPS or content in v.END_MARKS:
        return Item(Kind.COMMA if content in v.COMMAS else Kind.STOP, [token._replace(text=content)], content)
    return Item(Kind.TEXT, [token, *group], content, inner=inner)


def _bare_text(token: Token, stream: Stream) -> Item:
    r"""Japanese and Chinese need no \text to be told from symbols."""
    typed = [token]
    while stream.rest and "ぁ" <= stream.rest[-1].text <= "鿿":
        typed.append(stream.pop())
    return Item(Kind.TEXT, typed, spell(typed), inner=tuple(typed))


def _roman(token: Token, stream: Stream) -> Item:
    r"""Some authors set their words with \mathrm, which is more often a symbol."""
    group = stream.unit()
    word = "".join(" " if t.text in v.SPACES else t.text for t in unbraced(group)).strip()
    if len(word) > 1 and word.islower() and v.LINKING_WORD.match(word) and stream.peek() not in ("_", "^"):
        return Item(Kind.TEXT, [token, *group], word, inner=unbraced(group))
    return Item(Kind.TERM, [token, *group], token.text)


def _reference(token: Token, stream: Stream) -> Item:
    typed = [token, *stream.unit()]
    return Item(Kind.WORDS, typed, inner=typed)


def _label(token: Token, stream: Stream) -> Item:
    stream.take("*")
    name = stream.optional("(", ")") if token.text == r"\eqno" else None
    return Item(Kind.LABEL, [], spell(name or stream.argument()).strip("()$ "))


def _modulus(token: Token, stream: Stream) -> Item:
    return Item(Kind.MODULUS, [token, *(group := stream.unit())], token.text, inner=unbraced(group))


def _colour(token: Token, stream: Stream) -> None:
    stream.optional()
    stream.unit()


_KINDS = {
    **{sign: (Kind.SIGN, meaning) for sign, meaning in v.RELATIONS.items()},
    **{sign: (Kind.CONNECTIVE, meaning) for sign, meaning in v.CONNECTIVES.items()},
    **{sign: (Kind.WORDS, meaning) for sign, meaning in v.SIGNS_FOR_WORDS.items()},
    **{sign: (Kind.OPERATOR, sign) for sign in v.OPERATORS},
    **{sign: (Kind.OPEN, sign) for sign in v.OPENERS},
    **{sign: (Kind.CLOSE, sign) for sign in v.CLOSERS},
    **{sign: (Kind.COMMA, sign) for sign in v.COMMAS},
    **{sign: (Kind.STOP, sign) for sign in v.STOPS | v.END_MARKS},
    **dict.fromkeys((":", r"\colon", "："), (Kind.COLON, ":")),
}
_READERS: dict[str, Callable[[Token, Stream], Item | None]] = {
    **dict.fromkeys("^_", _script),
    **dict.fromkeys(v.STACKS, _stack),
    **dict.fromkeys(v.WRAPPERS, _wrapper),
    **dict.fromkeys((sign for sign in _KINDS if sign.startswith(r"\x")), _extensible),
    **dict.fromkeys(v.SIZES, _sized),
    **dict.fromkeys(v.MEASURED_SPACES | v.SKIPS, _measured_space),
    **dict.fromkeys(v.SETTINGS, _setting),
    "$": lambda token, stream: None,
    **dict.fromkeys((*v.TEXTS, r"\intertext"), _text),
    **dict.fromkeys(v.REFERENCES, _reference),
    **dict.fromkeys((r"\label", r"\tag", r"\eqno"), _label),
    **dict.fromkeys(v.MODULI, _modulus),
    "{": _group,
    "&": lambda token, stream: Item(Kind.TAB, _blank(token)),
    "\\\\": _row,
    r"\begin": _environment,
    r"\not": _negation,
    r"\mathrm": _roman,
    r"\color": _colour,
}
