"""Text from a document, made fit to show: it cannot move the cursor, recolour the screen or reorder a line."""

import re
import unicodedata

# Controls, line separators, the marks that steer bidirectional text, and the surrogates of undecodable file names.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with each harmful character spelt out. Tabs and line breaks stay."""
    return _HARMFUL.sub(lambda match: f"<U+{ord(match[0]):04X}>", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    """Harmless text on one line, cut in the middle if it is longer than `limit`."""
    line = re.sub(r"[ \t\n]+", lambda gap: " " if gap[0].strip(" ") else gap[0], harmless(text))
    if limit is None or len(line) <= limit:
        return line
    return f"{line[: limit * 2 // 3]} ... {line[5 - limit // 3 :]}"


def width(text: str) -> int:
    """The columns that a terminal gives to harmless text without tabs."""
    return len(text) if text.isascii() else sum(map(_columns, text))


def _columns(character: str) -> int:
    # The vowels and finals of decomposed Hangul join the syllable before them.
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
