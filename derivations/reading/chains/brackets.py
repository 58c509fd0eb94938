"""Brackets hide the signs inside them. One that is never closed hides nothing."""

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.items import OPERANDS, SPACING, Item, Kind, tokens_of

_LAYOUT = SPACING | {Kind.ROW, Kind.LABEL}


def fold_brackets(items: list[Item]) -> list[Item]:
    """Any closer ends any opener, since intervals may be half open."""
    kinds = {item.kind for item in items}
    if Kind.OPEN not in kinds:
        return items
    if rows := Kind.ROW in kinds:
        items = _without_row_ends(items)
    ends: dict[int, int] = {}
    opened: list[int] = []
    for k, item in enumerate(items):
        kind = item.kind
        if kind is Kind.OPEN or kind is Kind.CLOSE:
            _pair(items, k, opened, ends)
        elif kind is Kind.SIGN and opened and _is_aligned(items, k):
            opened.clear()
    folded, k = [], 0
    while k < len(items):
        if k in ends:
            parts = items[k : ends[k] + 1]
            content = [part for j, part in enumerate(parts) if not _is_repeated(parts, j)] if rows else parts
            folded.append(Item(Kind.BRACKET, tokens_of(content), parts[0].text, parts[-1].space, parts=parts))
            folded += [part for part in parts if part.kind is Kind.LABEL] if rows else ()
        else:
            folded.append(items[k])
        k = ends.get(k, k) + 1
    return folded


def _pair(items: list[Item], k: int, opened: list[int], ends: dict[int, int]) -> None:
    item = items[k]
    innermost = items[opened[-1]].text if opened else ""
    if item.text == "]" and k and items[k - 1].kind in (Kind.SIGN, Kind.OPERATOR):
        opened.append(k)  # the interval ]0, 1[
    elif item.text == "[" and opened and innermost in ("[", "]") and _ends_interval(items, opened[-1], k):
        ends[opened.pop()] = k
    elif item.kind is Kind.OPEN:
        opened.append(k)
    elif item.text.startswith(r"\right"):
        while opened:
            if items[start := opened.pop()].text.startswith(r"\left"):
                ends[start] = k
                break
    elif opened and not innermost.startswith(r"\left"):
        ends[opened.pop()] = k


def _ends_interval(items: list[Item], start: int, k: int) -> bool:
    after = items[k + 1].kind if k + 1 < len(items) else None
    return items[start].text == "]" or (after not in OPERANDS and after is not Kind.OPERATOR)


def _is_aligned(items: list[Item], k: int) -> bool:
    return any(item.kind in (Kind.TAB, Kind.ROW) for item in items[k - 1 : k + 2])


def repeats(last: Item, first: Item) -> bool:
    """Whether the operator that opens a row only repeats the one that closed the row above."""
    return last.kind is first.kind is Kind.OPERATOR and (
        last.text == first.text or {last.text, first.text} <= v.PRODUCTS
    )


def _is_repeated(parts: list[Item], k: int) -> bool:
    if parts[k].kind is not Kind.OPERATOR or parts[k - 1].kind not in _LAYOUT:
        return False
    before = k - 1
    while parts[before].kind in _LAYOUT:
        before -= 1
    return any(part.kind is Kind.ROW for part in parts[before:k]) and repeats(parts[before], parts[k])


def _without_row_ends(items: list[Item]) -> list[Item]:
    r"""A bracket that spans rows is typed `\left( a \right. \\ \left. + b \right)`."""
    dropped: set[int] = set()
    waiting: list[int] = []
    new_row = False
    for k, item in enumerate(items):
        if item.text == r"\right." and items[k - 1].kind is not Kind.ENVIRONMENT:
            waiting.append(k)
        elif item.text == r"\left." and waiting and new_row:
            dropped |= {waiting.pop(), k}
        elif item.kind is Kind.SIGN:
            waiting.clear()
        new_row = bool(waiting) and (new_row or item.kind is Kind.ROW)
    return [item for k, item in enumerate(items) if k not in dropped]


def fold_angles(items: list[Item]) -> list[Item]:
    """`<x>` and `<a, b>` are brackets, while `x < 0, y > 0` holds two signs."""
    if ">" not in [item.text for item in items]:
        return items
    folded: list[Item] = []
    opened: list[int] = []
    for k, item in enumerate(items):
        if item.kind is Kind.SIGN and item.text == "<":
            opened.append(len(folded))
        elif item.kind is Kind.SIGN and item.text == ">" and opened and _are_angles(folded, opened[-1], items, k):
            start = opened.pop()
            left, *inside = folded[start:]
            tokens = [left.tokens[0]._replace(text=r"\langle"), *tokens_of(inside)]
            folded[start:] = [Item(Kind.TERM, [*tokens, item.tokens[0]._replace(text=r"\rangle")], r"\langle")]
            continue
        elif item.kind not in OPERANDS and item.kind not in (Kind.OPERATOR, Kind.COMMA):
            opened.clear()
        folded.append(item)
    return folded


def _are_angles(folded: list[Item], start: int, items: list[Item], k: int) -> bool:
    inside = folded[start + 1 :]
    if not inside or inside[-1].kind not in OPERANDS:
        return False
    if not any(item.kind in (Kind.COMMA, Kind.TEXT) or item.space > 1 for item in inside):
        return True
    after = items[k + 1] if k + 1 < len(items) else None
    follows_operand = start > 0 and folded[start - 1].kind in (*OPERANDS, Kind.TAB)
    leads_operand = after is not None and after.text not in ("^", "_") and (after.kind in OPERANDS or after.text == "-")
    if after is not None and after.text == "=" and follows_operand:
        return after.tokens[0].start > items[k].tokens[0].end  # x < 1, y >= 0
    return not (follows_operand and leads_operand)
