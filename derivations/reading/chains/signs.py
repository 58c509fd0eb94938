"""Signs that take several tokens to spell, and the notes written over them."""

import re
from collections.abc import Sequence

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.items import Item, Kind
from derivations.reading.chains.words import citations_in, words_of
from derivations.reading.document import Link
from derivations.reading.stream import spell

_DEFINITION = re.compile(
    r"(?i)d[eé]f(?:n|inition)?\.?|df|定義|\\(?:Delta|(?:var|bigtriangleup|)triangle|bigtriangleup)|[Δ△]"
)
_IN_LAW = re.compile(r"[dDL]|law|dist\.?")
_STYLE = re.compile(r"\\(?:text[a-z]*|math[a-z]+|mbox|rm|tiny|small|scriptsize|scriptscriptstyle)(?![a-z])|[{}$\s]")


def join_signs(items: list[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        if item.text == "=" and [earlier.kind for earlier in joined[-2:]] == [Kind.COLON, Kind.TAB]:
            item.text = joined.pop(-2).text + "="
        if not (joined and _absorbs(joined[-1], item)):
            joined.append(item)
    return joined


def _absorbs(last: Item, item: Item) -> bool:
    """Merge `item` into `last` if they are one sign."""
    if last.kind is Kind.SIGN and item.kind is Kind.TERM and item.text in ("^", "_", r"\limits"):
        return _take_note(last, item)
    if item.kind is not Kind.SIGN and item.kind is not Kind.COLON:
        return False
    pair = (last.text, item.text)
    touching = bool(last.tokens) and last.tokens[-1].text != " "
    if last.kind is Kind.COLON and item.text == "=":
        last.kind, last.text = Kind.SIGN, ":="
    elif last.kind is Kind.SIGN and pair == ("=", ":"):
        last.text = "=:"
    elif touching and pair in (("=", ">"), ("<=", ">")):
        last.kind, last.text = Kind.CONNECTIVE, "implies" if last.text == "=" else "iff"
    elif touching and pair == ("-", ">"):
        last.kind, last.text = Kind.SIGN, r"\to"
    elif touching and pair in v.LIGATURES:
        last.text = v.LIGATURES[pair]
    elif item.text == "=" and [token.text for token in last.tokens[-2:]] == [" ", "!"]:
        last.tokens.pop()  # x != 0, unlike n!=1
        item.text = "!="
        return False
    else:
        return False
    last.tokens += item.tokens
    return True


def _take_note(sign: Item, script: Item) -> bool:
    """Move a script on a sign into its note. What follows the script in the same term stays."""
    if script.text == r"\limits":
        length = 1
    elif script.inner:
        sign.inner = [*sign.inner, *script.inner]
        length = script.tokens.index(script.inner[-1]) + 1
        length += len(script.tokens) > 1 and script.tokens[1].text == "{"
    else:
        return False
    script.tokens = script.tokens[length:]
    script.text = spell(script.tokens[:1])
    return not spell(script.tokens)


def link_of(sign: Item, remarks: Sequence[str] = (), citations: Sequence[str] = ()) -> Link:
    relation = sign.text
    if not (sign.inner or remarks):
        return Link(relation)
    note = _STYLE.sub("", spell(sign.inner))
    if relation == "=" and _DEFINITION.fullmatch(note):
        relation, note = ":=", ""
    elif relation == "=" and _IN_LAW.fullmatch(note):
        relation = r"\overset{d}{=}"
    elif "?" in note or note == "!":
        relation, note = "?=", ""
    if note:
        remarks = [words_of(sign.inner, mathematics=True), *remarks]
        citations = [*citations_in(sign.inner), *citations]
    return Link(relation, tuple(dict.fromkeys(citations)), " ".join(filter(None, remarks)))
