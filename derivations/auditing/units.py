"""Set aside the SI units after numbers. Those without a prefix are coherent, so each can be taken as 1."""

import re
from dataclasses import replace
from itertools import accumulate

from derivations.reading.document import Side

_SYMBOL = r"(?:kg|Pa|Hz|rad|mol|Nm|[msNJWVACK]|\\Omega|Ω)"
_SIUNITX = r"(?:\\kilo\\gram|\\(?:kilogram|met(?:er|re)|second|newton|joule|watt|pascal|hertz|volt|ampere|ohm|radian))"
_SPACE = r"(?: |~|\\[,;: !])"
_POWER = r"(?:\^(?:\d|\{-?\d\})|\\squared|\\cubed)?"
_JOIN = rf"(?:{_SPACE}|/|\\cdot|\\per|[·.])"
_RUN = rf"(?:{_SYMBOL}|{_SIUNITX}){_POWER}(?:{_JOIN}*(?:{_SYMBOL}(?<![a-zA-Z]{{2}}[ms])|{_SIUNITX}){_POWER})*"
_UPRIGHT = rf"\\(?:mathrm|text|textrm|rm)\{{\{{?{_SPACE}*(?!m[sNJWVACKm]){_RUN}{_SPACE}*\}}\}}?(?<=\}}){_POWER}"
_UNITS = re.compile(rf"(?<=[\d}}])(?:{_SPACE}+|(?=\\text)){_UPRIGHT}(?:{_JOIN}*{_UPRIGHT})*(?![_(\[])")


def without_units(side: Side) -> Side:
    texts = [token.text for token in side.tokens]
    spelt = "".join(texts)
    spans = [found.span() for found in _UNITS.finditer(spelt) if _follows_a_number(spelt[: found.start()])]
    spans = [(start, end - spelt[start:end].count("}") + spelt[start:end].count("{")) for start, end in spans]
    if not spans:
        return side
    places = zip(side.tokens, accumulate(map(len, texts), initial=0), strict=False)
    return replace(side, tokens=tuple(token for token, at in places if not any(a <= at < b for a, b in spans)))


def _follows_a_number(before: str) -> bool:
    return bool(re.search(r"(?:(?<![_^\d])\d+|10\^(?:\d|\{-?\d+\})|(?<![_^])\{[\d.]+\})$", before[-24:]))
