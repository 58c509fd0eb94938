"""What can be told of a piece of syntax by looking: its name, its brackets, the letters in it."""

from collections.abc import Sequence

from derivations.reading.syntax.nodes import Kind, Level, Syntax, spanning
from derivations.reading.syntax.vocabulary import ACCENTS, DOT_ACCENTS, NAMES

INDEX_LETTERS = frozenset("ijklmn") | {r"\ell"}
PREFIXES = (r"\Delta", r"\delta")
_BRACKETS = {"{": r"\{", "}": r"\}", "‖": r"\|", "<": r"\langle ", ">": r"\rangle "}


def stem(item: Syntax) -> str:
    """The name of a symbol with its accents but no scripts or dots, or "" for anything that is not a symbol."""
    core = item.core
    if core.kind is Kind.LETTER:
        return core.text
    if core.kind is Kind.WORD or core.kind is Kind.TEXT:
        return word_name(core.text)
    if core.kind is Kind.COMMAND and core.text in ACCENTS and core.parts[0].kind is not Kind.SCRIPTED:
        inner = stem(core.parts[0])
        if core.text in DOT_ACCENTS:
            return inner
        return inner and f"{core.text}{{{spell(core.parts[0])}}}"
    return ""


def word_name(word: str) -> str:
    if word.isascii() and word.isalpha():
        return word if len(word) == 1 else rf"\mathrm{{{word}}}"
    return r"\text{" + word.replace("_", r"\_") + "}"


def key(item: Syntax) -> str:
    """Symbols with the same key are used alike: a_1, a_n and a_{n+1}."""
    return stem(item) + ("_" if item.subscript else "")


def spell(node: Syntax) -> str:
    """Canonical LaTeX for a label."""
    parts = [spell(part) for part in node.parts]
    match node.kind:
        case Kind.WORD | Kind.TEXT:
            return word_name(node.text)
        case Kind.GROUP if node.text:
            opener, closer = (_BRACKETS.get(bracket, bracket) for bracket in node.text)
            return f"{opener}{parts[0]}{closer}"
        case Kind.COMMAND:
            return node.text + "".join(f"{{{part}}}" for part in parts)
        case Kind.SCRIPTED:
            return parts[0] + (parts[1] and f"_{{{parts[1]}}}") + node.text + (parts[2] and f"^{{{parts[2]}}}")
        case Kind.POSTFIX:
            return parts[0] + node.text
        case Kind.SIGNED:
            return _joined([node.text, *parts])
        case Kind.RUN if all(part.kind is Kind.LETTER and len(part.text) == 1 for part in node.parts):
            return word_name("".join(parts))
    return _joined(parts) if parts else node.text


def _joined(pieces: Sequence[str]) -> str:
    return "".join(f"{piece} " if piece[:1] == "\\" and piece[-1].isalpha() else piece for piece in pieces).rstrip()


def unadorned(item: Syntax) -> Syntax:
    """The item without scripts or factorials."""
    while item.kind is Kind.SCRIPTED or item.kind is Kind.POSTFIX:
        item = item.parts[0]
    return item


def bracket(item: Syntax | None, *shapes: str) -> Syntax | None:
    """The content of an item such as (x + y)^2, if its brackets have one of these shapes."""
    if item is None:
        return None
    group = unadorned(item)
    return group.parts[0] if group.kind is Kind.GROUP and group.text in shapes else None


def letters_in(*nodes: Syntax) -> set[str]:
    return {inner.text for node in nodes for inner in node.walk() if inner.kind is Kind.LETTER}


def is_symbol(item: Syntax | None) -> bool:
    return item is not None and bool(stem(item)) and not is_named_function(item)


def is_named_function(item: Syntax) -> bool:
    return item.core.kind is Kind.WORD and item.core.text in NAMES


def is_d(item: Syntax) -> bool:
    return item.core.text == "d" and item.core.kind in (Kind.LETTER, Kind.WORD) and not (item.subscript or item.primes)


def is_operator(item: Syntax, *signs: str) -> bool:
    return item.core.is_a(Kind.OPERATOR, *signs)


def is_bold(name: str) -> bool:
    return r"\mathbf" in name or r"\vec" in name


def has_relation(node: Syntax) -> bool:
    if node.kind is not Kind.CHAIN:
        return False
    return node.is_chain(Level.RELATION) or any(has_relation(part) for part in node.parts[::2])


def is_integer(node: Syntax) -> bool:
    return node.kind is Kind.NUMBER and node.text.isdigit()


def is_minus_one(node: Syntax | None) -> bool:
    return node is not None and node.is_a(Kind.SIGNED, "-") and node.parts[0].is_a(Kind.NUMBER, "1")


def shifted_letter(node: Syntax) -> str:
    """The n of n, n + 1 or n - 2, and otherwise ""."""
    if node.kind is Kind.SUM and len(node.parts) == 2 and is_integer(node.parts[1].parts[0]):
        node = node.parts[0]
    return node.text if node.kind is Kind.LETTER else ""


def without_superscript(item: Syntax) -> Syntax:
    script = item.superscript
    if script is None:
        return item
    if not (item.subscript or item.primes):
        return item.parts[0]
    return item._replace(parts=(*item.parts[:2], script._replace(kind=Kind.EMPTY, text="", parts=())), start=-1)


def one_sided(point: Syntax) -> tuple[Syntax, str]:
    """The point and the side in a^+, a+, a + 0 and +0."""
    last = point.parts[0] if point.kind is Kind.SIGNED else point
    if last.superscript and last.superscript.is_a(Kind.SIGN, "+", "-"):
        plain = without_superscript(last)
        return (plain if last is point else point._replace(parts=(plain,), start=-1)), last.superscript.text
    if point.is_a(Kind.SIGNED, "+", "-") and last.is_a(Kind.NUMBER, "0"):
        return last, point.text
    if (
        point.kind is Kind.SUM
        and point.parts[-1].text in ("+", "-")
        and point.parts[-1].parts[0].text in ("", "0")
        and not point.parts[-1].parts[0].parts
    ):
        rest = point.parts[:-1]
        return (rest[0] if len(rest) == 1 else spanning(Kind.SUM, "", rest)), point.parts[-1].text
    return point, ""
