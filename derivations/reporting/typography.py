"""TeX's habits of spacing and lettering, applied to the converter's tree in the terms that browsers implement."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from latex2mathml.symbols_parser import convert_symbol

_SCRIPTS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_LIMITS = dict(zip(_SCRIPTS[:3], _SCRIPTS[3:], strict=True))
_OPENING, _CLOSING = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
_RELATIONS = frozenset("=<>≤≥≠≈≡∼≃∝⇒⇔⟹⟺≔≕")
_SIGNS = frozenset("+−±∓")
_TIGHT = frozenset("|‖/.′″‴!∂∇∀∃")
_PRIMES = frozenset("′″‴")
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯", "˙": "˙", "¨": "¨", "ˇ": "ˇ", "―": "‾"}
_PUNCTUATION = frozenset(":;…⟹⟺⟶⩽⩾")
_LARGE = frozenset("∑∏⋃⋂⨁⨂")
_WITH_LIMITS = frozenset(("lim", "max", "min", "sup", "inf"))


def polish(element: Element, small: bool = False) -> None:
    """`small` is true within a script, where TeX puts no space round an operator."""
    for k, child in enumerate(element):
        polish(child, small or (k > 0 and element.tag in _SCRIPTS))
    if element.text:
        _letter(element)
        if small and element.tag == "mo" and not element.text.isalpha():
            element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag in _SCRIPTS and len(element) > 1:
        _script(element)
    elif element.tag == "mtable":
        _table(element)
    elif element.tag in ("mrow", "mtd", "mstyle", "msqrt"):
        _space(element)


def lines(row: Element) -> Iterator[list[Element]]:
    """The row in stretches, each but the first opening with a relation or a sign outside all brackets."""
    line: list[Element] = []
    depth = 0
    for child in row:
        core = _core(child)
        depth += (core.text in _OPENING) - (core.text in _CLOSING) if core.tag == "mo" else 0
        if line and depth <= 0 and core.tag == "mo" and core.text in _RELATIONS | _SIGNS and "form" not in core.attrib:
            core.set("form", "infix")
            yield line
            line = []
        line.append(child)
    yield line


def _core(element: Element) -> Element:
    """What the scripts are attached to."""
    while len(element) and (element.tag in _SCRIPTS or (element.tag == "mrow" and len(element) == 1)):
        element = element[0]
    return element


def _letter(token: Element) -> None:
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda entity: html.unescape(entity[0]), token.text or "")
    if token.tag == "mo" and (code := convert_symbol(text)) and text.startswith("\\"):
        text = chr(int(code, 16))
    if token.tag == "mtext":
        text = re.sub(r"\\([%$&#_])|\\[,;: \xa0]|~", lambda escape: escape[1] or "\xa0", text)
    elif token.tag == "mo" and text[0].isalpha() and text not in _WITH_LIMITS and not token.get("movablelimits"):
        token.tag = "mi"
        token.set("mathvariant", "normal")
    elif token.tag == "mi" and text.startswith("\\"):
        token.set("class", "unknown")
    elif token.tag == "mi" and text in _PUNCTUATION | _RELATIONS | _OPENING | _CLOSING:
        token.tag = "mo"
    elif text in ("∞", "∅"):
        token.tag = "mi"
        token.set("mathvariant", "normal")
    variant = token.attrib.pop("mathvariant", "normal" if "Α" <= text <= "Ω" else "")
    if variant == "normal":
        token.set("mathvariant", variant)
    elif variant and token.tag != "mtext":
        text = "".join(_styled(character, variant) for character in text)
    if token.tag == "mo":
        _operator(token, text)
    token.text = text


def _operator(token: Element, text: str) -> None:
    if "minsize" in token.attrib:
        token.attrib |= {"stretchy": "true", "symmetric": "true"}
    elif text in "⟨⟩⌊⌋⌈⌉/" and not token.attrib:
        token.set("stretchy", "false")
    if text in _TIGHT or text in _OPENING | _CLOSING:
        token.attrib |= {"lspace": "0", "rspace": "0"}
    elif text == "∼":
        token.attrib |= {"lspace": "0.2778em", "rspace": "0.2778em"}
    elif text[0].isalpha():
        token.attrib |= {"lspace": "0.1667em", "rspace": "0.1667em"}


@cache
def _styled(character: str, variant: str) -> str:
    """Browsers ignore `mathvariant`, and want the letter from Unicode's mathematical alphabets."""
    letter = re.sub(r"^(LATIN|GREEK) | LETTER|LUNATE ", "", unicodedata.name(character, ""))
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    older = style.replace("FRAKTUR", "BLACK-LETTER")  # a few letters were in Unicode before the alphabets were
    for name in (f"MATHEMATICAL {style} {letter}", f"{older} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character


def _script(element: Element) -> None:
    base, last = element[0], element[-1]
    if element.tag in _LIMITS and base.tag == "mo" and (base.text in _LARGE or (base.text or " ")[0].isalpha()):
        element.tag = _LIMITS[element.tag]
        base.set("movablelimits", "true")
    elif element.tag in ("msup", "msubsup") and _core(last).text in _PRIMES:
        # The font's prime is drawn already raised.
        if element.tag == "msubsup":
            base = _parent("msub", base, element[1])
        element.tag, element[:] = "mrow", [base, _core(last)]
    elif element.tag == "msup" and last.tag == "mrow" and len(last) > 1 and last[0].text in _PRIMES:
        element[0] = _parent("mrow", base, last[0])
        del last[0]
    elif element.tag == "mover" and last.tag == "mo" and last.text in _ACCENTS:
        element.set("accent", "true")
        if last.text == "―" or (last.text == "¯" and _core(base).text is None):
            last.text, last.attrib = "‾", {"stretchy": "true"}
        elif _core(base).text:
            last.text, last.attrib = _ACCENTS[last.text], {"stretchy": "false"}
    elif "minsize" in base.attrib:
        # A bracket reaches its stated size only in a row of its own.
        element[0] = _parent("mrow", base, Element("mspace"))


def _table(table: Element) -> None:
    alignments = [cell.get("columnalign") for cell in next(iter(table), ())]
    if table.get("displaystyle") == "true":
        table.set("class", "aligned" if alignments[:1] == ["right"] else "gathered")


def _space(row: Element) -> None:
    """A thin space on either side of a function's name, and none after the sign of a term."""
    spaced: list[Element] = []
    previous = None
    for child in row:
        core = _core(child)
        if core.tag == "mo" and core.text in _SIGNS and previous is not None and _expects_operand(previous):
            core.set("form", "prefix")
        if previous is not None and _apart(previous, core):
            spaced.append(Element("mspace", width="0.1667em"))
        spaced.append(child)
        previous = core
    row[:] = spaced


def _apart(first: Element, second: Element) -> bool:
    bracketed = len(second) > 0 and second[0].text in _OPENING
    return (_is_name(first) and second.tag != "mo" and not bracketed) or (
        _is_name(second) and not _expects_operand(first)
    )


def _is_name(element: Element) -> bool:
    return element.tag == "mi" and len(element.text or "") > 1 and (element.text or "").isalpha()


def _expects_operand(element: Element) -> bool:
    return element.tag == "mo" and element.text not in _CLOSING and element.text not in _TIGHT


def _parent(tag: str, *children: Element) -> Element:
    element = Element(tag)
    element.extend(children)
    return element
