"""Whether a delimiter opens mathematics. A dollar may be a price, and one left open must not spoil the rest."""

import re

from derivations.limits import FORMULA_CHARACTERS
from derivations.reading.formats.extents import Extents

_NESTED_DOLLARS = 40  # inside the \text of one inline formula
_CJK = "ぁ-ヿ一-鿿가-힣"
_IN_INLINE = re.compile(r"\\.|[{}$`]|\n[ \t>]*(?:\n|[-*+] [A-Z][a-z]|#+ )", re.DOTALL)
_WORD = re.compile(rf"(?<![\\A-Za-z{{_^])[A-Za-z]{{2,}}|[{_CJK}]")
_ENDS_IN_WORD = re.compile(rf"(?:\s(?!d[a-z]\s)[A-Za-z]{{2,}}[,.:;]?\s+\(?|[{_CJK}、。]\s*)\Z")
_NOTATION = re.compile(r"\\[A-Za-z]{2}|[\^=<>]|_[{\w]\b")
_PRICE = re.compile(r"\s?\.?\d")
_SENTENCE = re.compile(
    rf"[{{}}]|\\begin\b|\\end\b|\\.|(\n(?![^\n$\\]{{1,200}}[=^])[ \t]*(?:#+ |```|\\(?:sub)*section\b|[{_CJK}]{{4}}|"
    rf"(?=[A-Za-z, ]{{0,30}}[a-z]{{4}})"
    r"[A-Za-z]{2,},? (?:[a-z]+,? )?[a-z]{2,},? [a-z]{2}|\n[ \t]*(?:[A-Z][a-z]{2,}|and|where|then|so|with|for)[ ,:\n]))"
)


def inline_end(text: str, start: int) -> int | None:
    """The dollar that closes the one at `start`."""
    depth, first, nested = 0, None, 0
    for match in _IN_INLINE.finditer(text, start + 1, start + 2 * FORMULA_CHARACTERS):
        mark = match[0]
        if mark == "$" and depth <= 0:
            return match.start() if _is_formula(text, start, match.start()) else None
        nested += mark == "$"
        if mark == "$" and first is None:
            first = match.start()
            if not re.search(r"\\[a-z]*(?:text[a-z]*|box)\s*\{[^}]*\Z", text[max(start, first - 300) : first]):
                break
        elif mark[0] == "\n" or (mark == "`" and not depth) or nested > _NESTED_DOLLARS:
            break
        depth += (mark == "{") - (mark == "}")
    return first if first is not None and _is_formula(text, start, first) else None


def _is_formula(text: str, start: int, end: int) -> bool:
    content, after = text[start + 1 : end], text[end + 1 : end + 2]
    leads_on = (after.isascii() and after.isalnum()) or after in ("\\", "{")
    if leads_on and _ENDS_IN_WORD.search(content[-40:]):
        return False
    if _PRICE.match(content):
        if after.isdigit() and "\\" not in content:
            return False
        trails_off = content[-1].isspace() and (_WORD.search(content) or content.rstrip()[-1] in "|,;+-/(")
        currency = text[max(start - 2, 0) : start] in ("US", "CA", "AU", "HK", "NZ", "NT")
        return not (trails_off or currency) or _NOTATION.search(content) is not None
    if start and text[start - 1].isdigit() and content[0] in " ,.;)":  # 5$ and 6$
        return _NOTATION.search(content) is not None and not content[-1].isdigit()
    return not (leads_on and content[-1] in "/:" and content[0].isupper() and content[1].isupper())  # $HOME/$USER


def display_end(extents: Extents, start: int, pattern: str, closer: str) -> int | None:
    """The start of `closer`, if it is the next match of `pattern` and no sentence comes first."""
    match = extents.search(pattern, start)
    if match is None or match[0] != closer:
        return None
    depth = 0
    for mark in _SENTENCE.finditer(extents.text, start, min(match.start(), start + FORMULA_CHARACTERS)):
        depth += (mark[0] in ("{", r"\begin")) - (mark[0] in ("}", r"\end"))  # a table may hold sentences
        if (mark[1] and depth <= 0) or (mark[0] == r"\(" and closer == r"\)" and not depth):
            return None
    return match.start()


def looks_unclosed(text: str, start: int, display: bool) -> bool:
    """Whether what follows a delimiter without a partner was meant as mathematics."""
    line = text[start : start + 80].partition("\n")[0].partition("$")[0]
    if display:
        return not line.strip() or _NOTATION.search(line) is not None
    if _PRICE.match(line) or line[:1].isspace():
        return re.search(r"\\[A-Za-z]{2}|\^|^\d+[a-z] ?[-+=]", line[:20]) is not None
    return _NOTATION.search(line[:30]) is not None and not re.match(r"[A-Z_]{3}|\{|\(\w+ ", line)
