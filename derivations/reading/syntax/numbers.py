"""Digits joined into numbers, with their points, commas and thin spaces."""

from collections.abc import Sequence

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
    return Syntax(Kind.NUMBER, text, (), first.start, items[place - 1].end, first.gap), place


def _digits(items: Sequence[Syntax], start: int) -> tuple[str, int]:
    end = start
    while is_digit(items, end) and (end == start or not items[end].gap):
        end += 1
    return "".join(item.text for item in items[start:end]), end


def _may_have_thousands(text: str) -> bool:
    return "." not in text and 0 < len(text.partition(",")[0]) <= 3


def _repeats(items: Sequence[Syntax], place: int) -> bool:
    return place < len(items) and items[place].is_a(Kind.SIGN, r"\bar", r"\dot")
