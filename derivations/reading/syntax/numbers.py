"""Digits joined into numbers, with their points, commas and thin spaces."""

from collections.abc import Sequence
from decimal import Decimal

from derivations.reading.syntax.nodes import Gap, Kind, Syntax

_DIGITS = frozenset("0123456789")


def is_digit(items: Sequence[Syntax], place: int) -> bool:
    return place < len(items) and items[place].text in _DIGITS and items[place].kind is Kind.SIGN


def read_number(items: Sequence[Syntax], place: int, in_list: bool) -> tuple[Syntax, int]:
    """The number that begins at `place`, and the place after it. In a list, a plain comma only separates."""
    first = items[place]
    text, place = _digits(items, place)
    while place < len(items):
        item = items[place]
        is_comma = item.is_a(Kind.SIGN, ",")
        is_braced_comma = item.is_a(Kind.GROUP, "") and [part.text for part in item.parts] == [","]
        digits, after = _digits(items, place + (not is_digit(items, place)))
        if item.is_a(Kind.SIGN, ".") and "." not in text and (digits or _repeats(items, place + 1)):
            text = f"{text or 0}.{digits}"
        elif (is_braced_comma and digits) or (
            is_comma and not in_list and len(digits) == 3 and _may_have_thousands(text) and not items[place + 1].gap
        ):
            text += "," + digits
        elif is_digit(items, place) and item.gap and ("." in text or (len(digits) == 3 and item.gap is Gap.SPACE)):
            text += digits
        else:
            break
        place = after
    text, place = _with_exponent(text, items, place)
    return Syntax(Kind.NUMBER, text, (), first.start, items[place - 1].end, first.gap), place


def _with_exponent(text: str, items: Sequence[Syntax], place: int) -> tuple[str, int]:
    """1e-4 and 2.5e-3 are decimals, but 2e-1 is as likely to be twice e, less 1."""
    marks = items[place : place + 3]
    if len(marks) < 3 or marks[0].text not in ("e", "E") or marks[1].text not in ("+", "-") or "," in text:
        return text, place
    digits, end = _digits(items, place + 2)
    is_plain = (text == "1" or "." in text or digits[:1] == "0") and not any(mark.gap for mark in marks)
    if not is_plain or not 0 < len(digits) < 4 or (end < len(items) and items[end].text in (".", "^", "/")):
        return text, place
    return f"{Decimal(f'{text}e{marks[1].text}{digits}'):f}", end


def _digits(items: Sequence[Syntax], start: int) -> tuple[str, int]:
    end = start
    while is_digit(items, end) and (end == start or not items[end].gap):
        end += 1
    return "".join(item.text for item in items[start:end]), end


def _may_have_thousands(text: str) -> bool:
    return "." not in text and 0 < len(text.partition(",")[0]) <= 3


def _repeats(items: Sequence[Syntax], place: int) -> bool:
    return place < len(items) and items[place].is_a(Kind.SIGN, r"\bar", r"\dot")
