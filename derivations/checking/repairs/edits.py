"""The small edits of a formula, each with a cost that says how unlikely a slip it undoes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from derivations.checking.structure import INFINITY, ONE, TWO, ZERO, is_call, is_infinite, varied, whole_number
from derivations.formula.functions import FUNCTIONS
from derivations.formula.tree import Formula, Head, add, call, divide, multiply, negate, number, power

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
_WITHOUT_VALUE = frozenset(
    {Head.RELATION, Head.AND, Head.OR, Head.MEMBER, Head.TUPLE, Head.UNSTATED, Head.DOTS, Head.DISTRIBUTION}
    | {Head.NUMBER_SET, Head.INTERVAL, Head.FINITE_SET, Head.OPAQUE}
)
_RANGED = (Head.INTEGRAL, Head.SUM, Head.PRODUCT, Head.BRACKET)
_SIGNED = (Head.NEGATE, Head.PLUS_MINUS)


@dataclass(frozen=True)
class Site:
    """A node in its place."""

    node: Formula
    parent: "Site | None" = None
    position: int = 0
    bound: tuple[Formula, ...] = ()  # the variables in scope

    @property
    def within(self) -> Head | None:
        return self.parent.node.head if self.parent else None

    @property
    def is_index(self) -> bool:
        return self.within is Head.INDEXED and self.position > 0

    @property
    def is_place(self) -> bool:
        """Whether it says where, as a bound, index or argument does, so that 0 is as good a value as any."""
        places = (*_RANGED, Head.LIMIT, Head.AT, Head.INDEXED, Head.APPLY, Head.RELATION)
        return self.within in (Head.CALL, Head.TUPLE) or (self.within in places and self.position > 0)

    def replaced(self, new: Formula) -> Formula:
        """The whole formula with `new` here. All else is shared, so it need not be compiled again."""
        if self.parent is None:
            return new
        args = self.parent.node.args
        return self.parent.replaced(self.parent.node.with_args(*args[: self.position], new, *args[self.position + 1 :]))


@dataclass(frozen=True)
class Edit:
    site: Site
    new: Formula
    kind: str
    cost: float
    weak: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """What the claim has to offer in place of a wrong letter."""

    letters: tuple[Formula, ...]
    functions: tuple[Formula, ...]  # the letters that take an index or an argument
    has_arrays: bool


def sites(site: Site) -> Iterator[Site]:
    """Every node that stands for a value."""
    node = site.node
    if node.head not in _WITHOUT_VALUE:
        yield site
    for position, arg in enumerate(node.args):
        is_name = position == 0 and node.head in (Head.APPLY, Head.PRIME, Head.INVERSE)
        is_name = is_name or (position == 0 and node.head is Head.INDEXED and arg.head is Head.SYMBOL)
        if not is_name and not (position > 0 and any(arg is variable for variable in varied(node)[:position])):
            yield from sites(Site(arg, site, position, site.bound + node.bound if position == 0 else site.bound))


def opposite(node: Formula) -> Formula:
    return node.args[0] if node.head is Head.NEGATE else negate(node)


def factors_of(node: Formula) -> tuple[Formula, ...]:
    return node.args if node.head is Head.MULTIPLY else () if node == ONE else (node,)


def terms_of(node: Formula) -> tuple[Formula, ...]:
    return node.args if node.head is Head.ADD else () if node == ZERO else (node,)


def times(factor: Formula, node: Formula) -> Formula:
    """The product as a person would write it: signs in front, and numbers before letters."""
    if factor.head is Head.NEGATE:
        return opposite(times(factor.args[0], node))
    if node.head is Head.NEGATE:
        return negate(times(factor, node.args[0]))
    if factor.head is Head.DIVIDE:
        return over(times(factor.args[0], node), factor.args[1])
    if node.head is Head.DIVIDE:
        return node.with_args(times(factor, node.args[0]), node.args[1])
    ours, theirs = factors_of(factor), factors_of(node)
    if ours and theirs and theirs[0].head is Head.NUMBER:
        first, second = whole_number(ours[0]), whole_number(theirs[0])
        if first is not None and second is not None:
            return multiply(number(first * second), *ours[1:], *theirs[1:])
        return multiply(theirs[0], *ours, *theirs[1:])
    return multiply(*ours, *theirs)


def over(node: Formula, divisor: Formula) -> Formula:
    if node.head is Head.NEGATE:
        return negate(over(node.args[0], divisor))
    if node.head is Head.DIVIDE:
        return node.with_args(node.args[0], times(divisor, node.args[1]))
    if node.head is Head.MULTIPLY and node.args[0].head is Head.DIVIDE:
        return node.with_args(over(node.args[0], divisor), *node.args[1:])
    return divide(node, divisor)


def scaled(node: Formula, ratio: Fraction) -> Formula:
    """The node times a positive rational, which merges with the numbers that it already has."""
    if node.head is Head.NEGATE:
        return negate(scaled(node.args[0], ratio))
    if node.head is Head.MULTIPLY and node.args[0].head is Head.DIVIDE:
        return multiply(*factors_of(scaled(node.args[0], ratio)), *node.args[1:])
    parts = [list(factors_of(part)) for part in (node.args if node.head is Head.DIVIDE else (node, ONE))]
    for part, exponent in zip(parts, (1, -1), strict=True):
        if part and part[0].head is Head.NUMBER and (value := whole_number(part[0])):
            ratio *= Fraction(value) ** exponent
            del part[0]
    above, below = (
        multiply(*factors_of(number(whole)), *part) for whole, part in zip(ratio.as_integer_ratio(), parts, strict=True)
    )
    return above if below == ONE else divide(above, below)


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
                weak = (spelling == "0" and not site.is_place) or _annuls(site, spelling)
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
    elif node.head is Head.POWER and (base := node.args[0]).head is Head.CALL:
        # A slip in the -1 of an inverse function turns it into a power.
        if (inverse := FUNCTIONS[base.name].inverse) and whole_number(node.args[1]) in (1, -2):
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
    if node.head not in (Head.POWER, Head.NUMBER, Head.MULTIPLY):
        yield Edit(site, power(node, TWO), "exponent", 2)


def _numbers(site: Site, _: Vocabulary) -> Iterator[Edit]:
    if site.node.head is Head.NUMBER and (whole := whole_number(site.node)) is not None:
        for value in dict.fromkeys((2 * whole, whole // 2, *range(1, 10))):
            if value and abs(value - whole) > 1:
                doubled = whole in (2 * value, value / 2)
                yield Edit(site, number(value), "number", 1.9 if doubled else 2.8, weak=not doubled)


def _operators(site: Site, _: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if node.head is Head.DIVIDE:
        yield Edit(site, args[1] if args[0] == ONE else divide(args[1], args[0]), "fraction", 2.4)
        yield Edit(site, times(args[1], args[0]), "operator", 3)
    elif node.head is Head.POWER:
        yield Edit(site, times(args[1], args[0]), "operator", 3)
    elif node.head is Head.ADD and len(args) == 2:
        yield Edit(site, multiply(*args), "operator", 3.2)
        if args[1].head is Head.NEGATE:
            yield Edit(site, add(args[1].args[0], opposite(args[0])), "order", 1.5)
    elif node.head is Head.MULTIPLY:
        for cut in range(1, len(args)):
            yield Edit(site, add(multiply(*args[:cut]), multiply(*args[cut:])), "operator", 3.2)
            yield Edit(site, divide(multiply(*args[:cut]), multiply(*args[cut:])), "operator", 3.2)
    elif node.head in (Head.SUM, Head.PRODUCT):
        yield Edit(site, Formula(Head.PRODUCT if node.head is Head.SUM else Head.SUM, args), "operator", 3)
    if site.parent is None and node.head not in (Head.DIVIDE, Head.NEGATE):
        yield Edit(site, divide(ONE, node), "fraction", 3)


def _omissions(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    """A letter, a 1 or a function left out."""
    node = site.node
    if node.head is Head.NEGATE or is_infinite(node):
        return
    if site.within not in (None, Head.ADD, Head.NEGATE) and node.symbols:
        counts = site.is_place or (site.within is Head.POWER and site.position == 1)
        for term in (ONE, negate(ONE)):
            if opposite(term) not in terms_of(node):
                yield Edit(site, add(*terms_of(node), term), "term", 2.6 if counts else 3.6)
    if site.is_index:
        return
    if node.head is not Head.NUMBER:
        yield Edit(site, call("abs", node), "absolute value", 2.5 if node.head is Head.SYMBOL else 2.7)
        yield Edit(site, call("sqrt", node), "exponent", 3.3)
    for letter in dict.fromkeys((*site.bound, *vocabulary.letters[:6])):
        if node.head is not Head.NUMBER and node.head is not Head.POWER:
            yield Edit(site, power(node, letter), "exponent", 3.9)
        if site.within is not Head.MULTIPLY:
            yield Edit(site, power(node, TWO) if letter == node else times(letter, node), "factor", 3.4)
        if site.within not in (Head.MULTIPLY, Head.DIVIDE) and letter not in factors_of(node):
            yield Edit(site, over(node, letter), "factor", 3.5)
        if node.head is Head.NUMBER:
            yield Edit(site, letter, "symbol", 3.7)


def _extras(site: Site, _: Vocabulary) -> Iterator[Edit]:
    """A term, factor, exponent or function too many."""
    node, args = site.node, site.node.args
    if node.head in (Head.ADD, Head.MULTIPLY):
        join, kind = (add, "term") if node.head is Head.ADD else (multiply, "factor")
        for k, part in enumerate(args):
            yield Edit(site, join(*args[:k], *args[k + 1 :]), kind, 3 if part.symbols else 2.3, bool(part.symbols))
    elif node.head in (Head.DIVIDE, Head.POWER):
        kind = "factor" if node.head is Head.DIVIDE else "exponent"
        yield Edit(site, args[0], kind, 3 if args[1].symbols else 2.3, bool(args[1].symbols))
    elif node.head in (Head.CALL, Head.APPLY) and len(args) == (1 if node.head is Head.CALL else 2):
        yield Edit(site, args[-1], "function", 3, weak=not is_call(node, "transpose", "sqrt", "abs"))
    elif node.head is Head.SYMBOL and site.within is not Head.MULTIPLY:
        yield Edit(site, ONE, "symbol", 3.5, weak=True)


def _calculus(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if node.head in (Head.INTEGRAL, Head.BRACKET):
        yield Edit(site, node.with_args(*args[:2], args[3], args[2]), "bound", 2.5)
    if site.within in _RANGED and site.position > 1:
        for bound in (ZERO, INFINITY if site.position == 3 else negate(INFINITY)):
            yield Edit(site, bound, "bound", 3.5, weak=bool(node.symbols))
    if node.head in (*_RANGED, Head.DERIVATIVE):
        for letter in vocabulary.letters:
            if letter != args[1] and letter.name in args[0].symbols:
                yield Edit(site, node.with_args(args[0], letter, *args[2:]), "index", 2.6)
    if node.head is Head.INDEXED and len(args) == 3:
        yield Edit(site, node.with_args(args[0], args[2], args[1]), "index", 2.3)
    if node.head is Head.APPLY:
        function = args[0]
        base, order = (
            (function.args[0], whole_number(function.args[1])) if function.head is Head.PRIME else (function, 0)
        )
        if function.head is Head.INVERSE:
            yield Edit(site, node.with_args(function.args[0], *args[1:]), "function", 2.5)
        elif order is not None and len(args) == 2:
            for other in (order + 1, order - 1)[: order + 1]:
                primed = Formula(Head.PRIME, (base, number(other)), function.name if order else "prime")
                yield Edit(site, node.with_args(primed if other else base, args[1]), "function", 2.5)


def _matrices(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if not vocabulary.has_arrays or not node.symbols:
        return
    if node.head is Head.MULTIPLY:
        for k in range(len(args) - 1):
            yield Edit(site, node.with_args(*args[:k], args[k + 1], args[k], *args[k + 2 :]), "order", 1.9)
        if len(args) > 2:
            yield Edit(site, node.with_args(*args[::-1]), "order", 2.4)
    if node.head not in (Head.NEGATE, Head.ADD) and not site.is_index:
        yield Edit(site, call("transpose", node), "transpose", 2.1)
        yield Edit(site, power(node, negate(ONE)), "exponent", 2.9)


Editor = Callable[[Site, Vocabulary], Iterator[Edit]]
ONE_TOKEN: tuple[Editor, ...] = (_signs, _digits, _twos, _functions, _letters)
LARGER: tuple[Editor, ...] = (_numbers, _operators, _omissions, _extras, _calculus, _matrices)
