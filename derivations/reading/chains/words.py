r"""Words inside a formula. \text{ and } parts two statements, while \text{Var} and \text{ kg} belong to a side."""

import re
import unicodedata
from collections.abc import Sequence

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.items import OPERANDS, SPACING, Item, Kind
from derivations.reading.stream import Stream, spell
from derivations.reading.tokens import Token

_REFERENCE = re.compile(r"\\(?:eq|[cCv]|auto)?ref\s*\{([^{}]*)\}")
_TAG = re.compile(r"\(\s*(\d+(?:[.-]\d+)*[a-z]?'?|[A-Z]\.?\d+|\*+|\\(?:ast|star|dagger))\s*\)")
_MARKUP = re.compile(r"\\[A-Za-z]+|\\.|[{}~]")
_KANA = re.compile("[ぁ-ゖ]")
_BINDING = (Kind.OPERATOR, Kind.SIGN)


def citations_in(tokens: Sequence[Token]) -> list[str]:
    text = spell(tokens)
    return [name.strip() for names in _REFERENCE.findall(text) for name in names.split(",")] + _TAG.findall(text)


def tag_in(item: Item) -> str | None:
    """The name of an equation number typed by hand, such as (2.3)."""
    match = _TAG.fullmatch(item.text if item.kind in (Kind.TEXT, Kind.WORDS) else spell(item.tokens[:12]))
    return match[1] if match else None


def words_of(tokens: Sequence[Token], mathematics: bool = False) -> str:
    """Plain words, with any mathematics among them in dollars. References are left out."""
    if not mathematics:
        pieces = _REFERENCE.sub("", spell(tokens)).split("$")
        pieces[::2] = [unicodedata.normalize("NFKC", _MARKUP.sub(" ", piece)) for piece in pieces[::2]]
        return " ".join("$".join(pieces).split())
    stream, pieces = Stream(tokens), []
    formula: list[Token] = []
    while stream.rest:
        token = stream.pop()
        if token.text in v.TEXTS:
            pieces += [_in_dollars(formula), words_of(stream.argument())]
            formula = []
        elif token.text in v.REFERENCES:
            stream.unit()
        else:
            formula.append(token._replace(text=" ") if token.text in v.SPACES else token)
    return " ".join(filter(None, [*pieces, _in_dollars(formula)]))


def _in_dollars(tokens: list[Token]) -> str:
    text = spell(tokens)
    return f"${text}$" if _TAG.sub("", text).strip("(){},.; ") else ""


def are_words(items: list[Item], k: int) -> bool:
    """Whether the TEXT at `k` stands outside the mathematics. In doubt it stays in its side, which is then unread."""
    item = items[k]
    before = items[k - 1] if k else Item(Kind.ROW, [])
    after = items[k + 1] if k + 1 < len(items) else Item(Kind.ROW, [])
    previous, following = _nearest(items, k, -1), _nearest(items, k, 1)
    if after.text in ("^", "_") or before.kind is Kind.OPERATOR or previous is Kind.SIGN:
        return False
    if item.text[-1] in ":：" and previous not in OPERANDS:
        return True
    apart = before.kind not in OPERANDS
    ends_in_space = item.inner[-1].text in v.SPACES or item.space > 1 or after.kind in SPACING
    if _links(item.text, apart) and (ends_in_space or after.kind is not Kind.BRACKET):
        return following is not Kind.SIGN or previous in OPERANDS or after.kind in SPACING
    if following in _BINDING:
        return following is Kind.OPERATOR and apart and after.kind is Kind.GAP
    if item.text[0] in "(（[" or _KANA.search(item.text):
        return apart or after.kind not in OPERANDS or not _are_numbers(before, after)
    return apart and (after.kind not in OPERANDS or (ends_in_space and " " in item.text))


def _links(text: str, apart: bool) -> bool:
    """SO and OR are names, and `3 in` is a length."""
    return v.LINKING_WORD.match(text) is not None and not text.isupper() and (apart or text != "in")


def _are_numbers(before: Item, after: Item) -> bool:
    return before.text[:1].isdigit() and after.text[:1].isdigit()


def _nearest(items: list[Item], k: int, step: int) -> Kind | None:
    k += step
    while 0 <= k < len(items) and items[k].kind in SPACING:
        k += step
    return items[k].kind if 0 <= k < len(items) else None
