"""Brackets, braces and environments matched, without recursion. Plain bars are left to the parser."""

from dataclasses import dataclass, field

from derivations.limits import NESTING
from derivations.reading.syntax import vocabulary as v
from derivations.reading.syntax.nodes import Kind, Syntax

_SIDED = {"|": "|", r"\|": "‖", r"\mid": "|", ".": "."}
_AFTER_LEFT = {**v.OPENERS, **_SIDED, "<": "<", "]": "("}
_AFTER_RIGHT = {**v.CLOSERS, **_SIDED, ">": ">", "[": ")"}


@dataclass
class _Open:
    opener: Syntax
    shape: str  # one character for a bracket, "" for a brace, or the environment
    items: list[Syntax] = field(default_factory=list)
    interrupted: bool = False  # by \right. at the end of a row


def nest(lexemes: list[Syntax]) -> list[Syntax]:
    """A GROUP or TABLE of the result holds its lexemes, still unparsed."""
    if not lexemes:
        return []
    stack = [_Open(lexemes[0], "top")]
    stream = iter(lexemes)
    for lexeme in stream:
        side = ""
        if lexeme.kind is Kind.SIGN and (lexeme.text in (r"\left", r"\right", r"\middle") or lexeme.text in v.SIZES):
            side, delimiter = lexeme.text, next(stream, None)
            if delimiter is None:
                raise lexeme.unreadable(f"{side} has no bracket after it")
            text = delimiter.text
            if side in v.SIZES:
                text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
            if text == "]" and side in v.SIZES and stack[-1].shape not in ("[", "(", "."):
                text = "|"  # it evaluates, as a lone bar does
            lexeme = delimiter._replace(text=text, start=lexeme.start, gap=lexeme.gap)
            if text == "." and side in v.SIZES:
                continue
        _place(stack, lexeme, side)
        if len(stack) > NESTING + 1:
            raise lexeme.too_deep()
    _dissolve_invisible(stack)
    _close_bras(stack)
    if len(stack) > 1:
        raise stack[-1].opener.unreadable(f"this {stack[-1].opener.text} is never closed")
    return stack[0].items


def _place(stack: list[_Open], lexeme: Syntax, side: str) -> None:
    text = lexeme.text
    if lexeme.kind is not Kind.SIGN:
        stack[-1].items.append(lexeme)
    elif side == r"\left" and text in _AFTER_LEFT:
        stack.append(_Open(lexeme, _AFTER_LEFT[text]))
    elif side == r"\right" and text in _AFTER_RIGHT:
        _close_sized(stack, lexeme, _AFTER_RIGHT[text])
    elif text in v.OPENERS or text == "{":
        stack.append(_Open(lexeme, v.OPENERS.get(text, "")))
    elif text == r"\rvert" and stack[-1].shape != "|":
        stack[-1].items.append(lexeme._replace(text="|"))
    elif text == r"\rangle" and stack[-1].shape not in ("<", "|") and (bars := _bars_in(stack[-1])):
        items = stack[-1].items
        bar, *content = items[bars[-1] :]
        items[bars[-1] :] = [Syntax(Kind.GROUP, "|>", tuple(content), bar.start, lexeme.end, bar.gap)]
    elif text in v.CLOSERS or text == "}":
        _dissolve_invisible(stack)
        _close(stack, lexeme, v.CLOSERS.get(text, ""))
    elif text.startswith(r"\begin{"):
        stack.append(_Open(lexeme, text[6:]))
    elif text.startswith(r"\end{"):
        _dissolve_invisible(stack)
        _close(stack, lexeme, text[4:])
    else:
        stack[-1].items.append(lexeme._replace(text=r"\mid") if side == r"\middle" and text == "|" else lexeme)


def _close_sized(stack: list[_Open], closer: Syntax, shape: str) -> None:
    top = stack[-1]
    if shape != ".":
        if top.shape == "." and (stack[-2].interrupted or shape not in "|]"):
            _dissolve_invisible(stack)
        _close(stack, closer, shape)
    elif top.shape == ".":
        _dissolve(stack)
    elif top.shape == "{" and any(item.kind is Kind.TABLE for item in top.items):
        _close(stack, closer, shape)
    elif top.shape == "|" and len(stack) > 2 and stack[-2].shape in ("(", "[", "{"):
        top.items.insert(0, top.opener._replace(text=r"\mid"))  # p(x \left| y \right.)
        _dissolve(stack)
    else:
        top.interrupted = True


def _dissolve(stack: list[_Open]) -> None:
    items = stack.pop().items
    stack[-1].items += items


def _dissolve_invisible(stack: list[_Open]) -> None:
    while stack[-1].shape == ".":
        _dissolve(stack)


def _bars_in(bracket: _Open) -> list[int]:
    return [k for k, item in enumerate(bracket.items) if item.is_a(Kind.SIGN, "|", r"\mid")]


def _close_bras(stack: list[_Open]) -> None:
    """An angle bracket that nothing else closes ends at its first bar."""
    while stack[-1].shape == "<" and (bars := _bars_in(stack[-1])):
        top = stack.pop()
        bra = Syntax(Kind.GROUP, "<|", tuple(top.items[: bars[0]]), top.opener.start, top.items[bars[0]].end)
        stack[-1].items += [bra, *top.items[bars[0] + 1 :]]


def _close(stack: list[_Open], closer: Syntax, shape: str) -> None:
    if shape not in (">", "|"):
        _close_bras(stack)
    if len(stack) == 1:
        raise closer.unreadable(f"this {closer.text} closes nothing")
    top = stack.pop()
    if len(shape) == 1 == len(top.shape) and top.shape + shape in v.PAIRS:
        kind, text = Kind.GROUP, top.shape + shape
    elif shape == top.shape and len(shape) != 1:
        kind, text = Kind.TABLE if shape else Kind.GROUP, shape[1:-1]
    else:
        raise closer.unreadable(f"this {closer.text} does not match the {top.opener.text} before it")
    stack[-1].items.append(Syntax(kind, text, tuple(top.items), top.opener.start, closer.end, top.opener.gap))
