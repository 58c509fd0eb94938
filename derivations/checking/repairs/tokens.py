"""Edits of one token: a sign, a digit, a letter, a function's name, a factor 2 or a square."""

from collections.abc import Iterator
from fractions import Fraction

from derivations.checking.repairs.edits import Edit, Editor, Site, Vocabulary
from derivations.checking.repairs.writing import opposite, scaled
from derivations.checking.structure import TWO, ZERO, is_call, is_infinite, whole_number
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, call, multiply, power

_CONFUSED = (
    ("sin", "cos", "tan"),
    ("tan", "cot", "sec"),
    ("sec", "csc", "cot"),
    ("sinh", "cosh", "tanh"),
    ("asin", "acos", "atan"),
    ("asinh", "acosh", "atanh"),
    *((name, f"{name}h") for name in ("sin", "cos", "tan", "sec", "asin", "acos", "atan")),
    *((name, f"a{name}") for name in ("sin", "cos", "tan")),
    *(("exp", "log"), ("erf", "erfc"), ("floor", "ceiling"), ("max", "min"), ("re", "im")),
    *(("gamma", "factorial"), ("trace", "det"), ("transpose", "adjoint")),
)
_SIGNED = (Head.NEGATE, Head.PLUS_MINUS)


def _signs(site: Site, _: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.head is Head.PLUS_MINUS:
        yield Edit(site, Formula(node.head, node.args, node.name[::-1]), "sign", 1)
    elif node.head is Head.NEGATE or (site.within not in (*_SIGNED, Head.MULTIPLY) and node != ZERO):
        typed = node.head is Head.NEGATE or (site.within is Head.ADD and site.position > 0)
        yield Edit(site, opposite(node), "sign", 1 if typed else 1.6 if node.head is Head.ADD else 1.1)
    if node.head is Head.LIMIT and node.name:
        yield Edit(site, Formula(node.head, node.args, "+" if node.name == "-" else "-"), "sign", 1.5)


def _digits(site: Site, _: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.head is not Head.NUMBER or len(node.name) > 24:
        return
    for step in (-1, 1):
        spellings = [
            node.name[:k] + str((int(digit) + step) % 10) + node.name[k + 1 :]
            for k, digit in reversed(list(enumerate(node.name)))
            if digit.isdigit() and (0 <= int(digit) + step <= 9 or digit == "0")
        ]
        if (whole := whole_number(node)) is not None:
            spellings = [str(value) for value in (whole + step, *map(int, spellings)) if value >= 0]
        for spelling in dict.fromkeys(spellings):
            if spelling == "1" and site.parent and (rest := _without_unit(site)):
                yield Edit(site.parent, rest, "digit", 1.25)
            else:
                weak = (spelling == "0" and not site.is_place and site.parent is not None) or _annuls(site, spelling)
                yield Edit(site, Formula(Head.NUMBER, name=spelling), "digit", 1.3 + step / 20, weak)


def _annuls(site: Site, spelling: str) -> bool:
    """Whether the number would make its parent 0: the logarithm of 1, or an integral over no range."""
    parent = site.parent.node if site.parent else site.node
    if parent.head in (Head.INTEGRAL, Head.BRACKET) and site.position > 1:
        return parent.args[5 - site.position].name == spelling
    return spelling == "1" and is_call(parent, "log")


def _without_unit(site: Site) -> Formula | None:
    """The parent without this node, where nobody would write a 1."""
    assert site.parent
    parent = site.parent.node
    if parent.head is Head.MULTIPLY and not parent.name:
        return multiply(*parent.args[: site.position], *parent.args[site.position + 1 :])
    return parent.args[0] if parent.head in (Head.POWER, Head.DIVIDE) and site.position and parent.symbols else None


def _letters(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.head is Head.SYMBOL:
        for letter in dict.fromkeys((*site.bound, *vocabulary.letters)):
            if letter != node:
                kind = "index" if site.is_index else "digit" if _are_neighbours(letter.name, node.name) else "symbol"
                yield Edit(site, letter, kind, 1.4 if kind == "digit" else 2.2)
    elif node.head in (Head.INDEXED, Head.APPLY) and node.args[0].head is Head.SYMBOL:
        for letter in vocabulary.functions:
            if letter != node.args[0]:
                yield Edit(site, node.with_args(letter, *node.args[1:]), "symbol", 2.2)


def _are_neighbours(first: str, second: str) -> bool:
    """Whether two names, such as x_1 and x_2, differ by one in one digit."""
    pairs = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    digits = len(first) == len(second) and len(pairs) == 1 and "".join(pairs[0]).isdigit()
    return digits and abs(ord(pairs[0][0]) - ord(pairs[0][1])) == 1


def _functions(site: Site, _: Vocabulary) -> Iterator[Edit]:
    node = site.node
    if node.head is Head.CALL:
        for name in dict.fromkeys(name for group in _CONFUSED if node.name in group for name in group):
            if name != node.name and (node.symbols or name != "factorial"):
                yield Edit(site, call(name, *node.args), "function", 2)
    elif node.head is Head.POWER and whole_number(node.args[1]) in (1, -2):
        # A slip in the -1 of an inverse function turns it into a power.
        base = node.args[0]
        if base.head is Head.CALL and (inverse := FUNCTIONS[base.name].inverse):
            yield Edit(site, call(inverse, *base.args), "digit", 1.5)


def _twos(site: Site, _: Vocabulary) -> Iterator[Edit]:
    """A factor 2 or a square, lost or gained."""
    node = site.node
    if node.head is Head.NEGATE or site.is_index or is_infinite(node) or node == ZERO:
        return
    is_numeral = (node.args[0] if node.head is Head.POWER else node).head is Head.NUMBER
    if site.within not in (Head.MULTIPLY, Head.DIVIDE) and node.head is not Head.NUMBER:
        for ratio in (Fraction(2), Fraction(1, 2)):
            yield Edit(site, scaled(node, ratio), "factor", 2.7 if is_numeral else 1.2 if site.parent is None else 1.8)
    if node.head not in (Head.POWER, Head.NUMBER, Head.MULTIPLY) and not is_call(node, "sqrt"):
        yield Edit(site, power(node, TWO), "exponent", 2)


ONE_TOKEN: tuple[Editor, ...] = (_signs, _digits, _twos, _functions, _letters)
