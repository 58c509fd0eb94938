"""Ways of typing that look alike on the page, and so must parse alike."""

from collections.abc import Sequence
from itertools import groupby

from derivations.reading.syntax import vocabulary as v
from derivations.reading.syntax.nodes import Gap, Kind, Syntax

_OPEN_OPERAND = v.OPERATORS - {r"\infty", r"\dots", r"\emptyset"}


def with_double_bars(items: Sequence[Syntax]) -> Sequence[Syntax]:
    """Where every bar is typed twice, as in ||x|| or KL(p || q), each two are one double bar."""
    if not any(item.text == "|" for item in items):
        return items
    rows = [(is_bar, list(row)) for is_bar, row in groupby(items, lambda item: item.is_a(Kind.SIGN, "|"))]
    if any(is_bar and len(row) % 2 for is_bar, row in rows):
        return items
    joined: list[Syntax] = []
    for is_bar, row in rows:
        pairs = zip(row[::2], row[1::2], strict=False)
        joined += [first._replace(text=r"\|", end=second.end) for first, second in pairs] if is_bar else row
    return joined


def lone(item: Syntax) -> Syntax:
    return item.parts[0] if item.is_a(Kind.GROUP, "") and len(item.parts) == 1 else item


def accent_first(command: Syntax) -> Syntax:
    r"""\hat{y_i} is \hat{y}_i."""
    inner = command.parts[0]
    if command.text not in v.ACCENTS or not inner.subscript or inner.superscript or inner.core.kind is not Kind.LETTER:
        return command
    accented = command._replace(parts=inner.parts[:1], start=-1)
    return command._replace(kind=Kind.SCRIPTED, text=inner.text, parts=(accented, *inner.parts[1:]))


def wants_operand(last: Syntax) -> bool:
    core = last.core
    if core.kind is Kind.OPERATOR:
        return core.text in _OPEN_OPERAND
    return last.kind is Kind.SIGN or (core.kind is Kind.WORD and core.text in v.NAMES)


def only_groups(braces: Syntax, before: list[Syntax]) -> bool:
    """Whether braces round some factors mean nothing, as in {dx}, unlike those of \\sin{2x} and 1/{2a}."""
    content = braces.parts[0]
    if content.kind is not Kind.RUN or (braces.gap is Gap.SPACE and content.parts[0].text != "d"):
        return False
    opens = content.parts[0].core.text in ("d", r"\partial", r"\Delta") or wants_operand(content.parts[-1])
    return opens and not (before and before[-1].core.kind is Kind.WORD)


def is_row_spacing(item: Syntax) -> bool:
    spelled = "".join(part.text for part in item.parts)
    return item.is_a(Kind.GROUP, "[]") and item.gap is Gap.NONE and spelled.endswith(("pt", "em", "ex", "mm", "cm"))


def attach(base: Syntax, primes: str, subscript: Syntax, superscript: Syntax) -> Syntax:
    """Scripts put on a base, so that {x_1}^2, x_1^2 and x^2_1 are one thing."""
    has_subscript, has_superscript = subscript.kind is not Kind.EMPTY, superscript.kind is not Kind.EMPTY
    if not (primes or has_subscript or has_superscript):
        return base
    if (
        base.kind is Kind.SCRIPTED
        and not (has_subscript and base.subscript)
        and not (base.superscript and (has_superscript or primes))
    ):
        parts = base.parts[0], base.subscript or subscript, base.superscript or superscript
        return base._replace(text=base.text + primes, parts=parts)
    return Syntax(Kind.SCRIPTED, primes, (base, subscript, superscript), base.start, base.end, base.gap)
