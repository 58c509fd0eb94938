"""Rows of factors, with the signs of multiplication and division between them."""

from collections.abc import Sequence
from itertools import takewhile

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, Span, symbol
from derivations.limits import NESTING
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import derivatives, dots, integrals, names
from derivations.reading.meaning.state import Reader, Run, between, called, multiplied, opaque, placed
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax
from derivations.reading.syntax.vocabulary import ADDITIVE, BIG_OPERATORS

_UNITS = frozenset(
    "m s g kg mg cm mm km nm ms N J W V A K C F Hz kHz MHz GHz Pa kPa mol rad deg dB eV ft in lb mi h hr "  # noqa: SIM905
    "sec bit bits byte bytes nat nats KB MB GB L mL kJ kW".split()
)
_BASIS = {rf"\hat{{{letter}}}" for letter in "ijk"}
_AXES = {rf"\hat{{{letter}}}" for letter in "xyz"}  # also estimates, so it takes two different ones
_MATRIX_PRODUCTS = {r"\odot": "hadamard", r"\otimes": "kronecker_product"}


def product(reader: Reader, items: Sequence[Syntax]) -> Formula:
    if len(items) > NESTING and sum(map(_nests, items)) > NESTING:
        raise items[0].too_deep()
    if any(item.is_a(Kind.SIGN, "/") for item in items):
        items = derivatives.with_slashes_as_fractions(items)
    unit = next((k for k in range(1, len(items)) if _is_unit(items, k)), None)
    if unit is not None:
        quantity = [item for item in items[:unit] if item.kind is not Kind.SIGN or item is not items[unit - 1]]
        parts = (product(reader, quantity),) if quantity else ()
        words = symbol(r"\,".join(map(names.spell, items[unit:])))
        return opaque(notation.WORDS, (*parts, words), between(items[0], items[-1]))
    return _Product(reader, Run(items)).read()


def _nests(item: Syntax) -> bool:
    return names.is_operator(item, *BIG_OPERATORS) or derivatives.is_operator(item) or item.core.text == "|"


def _is_unit(items: Sequence[Syntax], place: int) -> bool:
    core, before = items[place].core, items[place - 1]
    if core.kind is Kind.OPERATOR:
        return core.text.startswith(r"\unit")
    if core.kind not in (Kind.WORD, Kind.TEXT) or before.kind is Kind.SIGN or before.core.kind is Kind.OPERATOR:
        return False
    following = items[place + 1] if place + 1 < len(items) else None
    if names.bracket(following, "()", "[]", "{}") or names.is_named_function(before) or items[place].subscript:
        return False
    if names.is_named_function(core) and following:
        return False
    is_apart = items[place].gap is Gap.SPACE and (len(core.text) > 1 or core.text in _UNITS) and core.text.islower()
    return (
        is_apart
        or (core.kind is Kind.TEXT and core.text[:1] != "[")
        or (core.text in _UNITS and before.core.kind is Kind.NUMBER)
    )


class _Product:
    def __init__(self, reader: Reader, run: Run) -> None:
        self.reader, self.run = reader, run
        self.first = self.group_first = run.items[0]
        self.groups: list[Formula] = []  # what stands between dots of multiplication
        self.factors: list[Formula] = []  # side by side, since the last dot

    def read(self) -> Formula:
        run = self.run
        while item := run.peek():
            if item.core.is_a(Kind.SIGN, "|", r"\|") and self.factors:
                body = self.close()
                self.restart(derivatives.evaluated(self.reader, body, run.take(), run.span_from(self.first)))
            elif item.kind is Kind.SIGN and item.text not in ADDITIVE and self.factors:
                self.operation(item)
            else:
                self.append()
        return self.close()

    def append(self) -> None:
        item = self.run.items[self.run.position]
        previous = self.run.items[self.run.position - 1]
        if self.factors and item.core.kind is Kind.NUMBER and previous.kind is Kind.NUMBER:
            raise item.unreadable("two numbers stand side by side with no sign between them")
        factor = self.reader.factor(self.run)
        if len(self.factors) == 1 and names.is_integer(previous) and self.is_mixed_number(item, factor):
            self.factors = [Formula(Head.ADD, (self.factors[0], factor), span=between(previous, item))]
        else:
            self.factors.append(factor)

    def is_mixed_number(self, item: Syntax, factor: Formula) -> bool:
        if not item.is_a(Kind.COMMAND, r"\frac") or not all(
            names.is_integer(part) and len(part.text) < 9 for part in item.parts
        ):
            return False
        if self.factors[0].head is not Head.NUMBER or int(item.parts[0].text) >= int(item.parts[1].text):
            return False
        default = len(self.run.items) == 2 and item.gap is not Gap.SPACE
        words = "a whole number before a fraction is "
        return self.reader.choose(Ambiguity.MIXED_NUMBER, "", default, words + "added to it", words + "a factor")

    def close(self) -> Formula:
        parts = [*self.groups, self.group()]
        span = self.run.span_from(self.first)
        if any(factor.head is Head.DOTS for part in parts for factor in (part, *part.args)):
            flat = [factor for part in parts for factor in (part.args if part.head is Head.MULTIPLY else (part,))]
            if (closed := dots.without_dots(Head.PRODUCT, flat)) != flat:
                return placed(multiplied(closed, None), span)
        return multiplied(parts, span, "dot")

    def group(self) -> Formula:
        return multiplied(self.factors, self.run.span_from(self.group_first))

    def restart(self, formula: Formula) -> None:
        self.groups, self.factors, self.group_first = [], [formula], self.first

    def operation(self, sign: Syntax) -> None:
        run = self.run
        following = run.peek(1)
        if following is None or (following.kind is Kind.SIGN and following.text not in ADDITIVE):
            raise sign.unreadable(f"no factor follows this {sign.text}")
        if sign.text == r"\cdot":
            self.groups.append(self.group())
            run.take()
            self.factors, self.group_first = [], following
        elif sign.text in ("/", r"\div"):
            numerator = self.group()
            run.take()
            denominator = self.denominator(sign)
            self.factors = [Formula(Head.DIVIDE, (numerator, denominator), span=run.span_from(self.group_first))]
        elif name := self.other_operation(sign.text, following):
            left = self.close()
            run.take()
            right = self.operand()
            span = run.span_from(self.first)
            self.restart(opaque(name, (left, right), span) if " " in name else called(name, span, left, right))
        else:
            run.take()

    def other_operation(self, sign: str, following: Syntax) -> str:
        """The function or the opaque operation that a sign stands for, or "" for plain multiplication."""
        left, reader = self.factors[-1], self.reader
        if sign == r"\times":
            operand = takewhile(lambda item: item.kind is not Kind.SIGN, self.run.rest[1:20])
            right = {names.stem(node) for item in operand for node in item.walk()}
            if right & _BASIS and left.symbols & _BASIS:
                return "cross"
            if right & _AXES and left.symbols & _AXES and len((right | left.symbols) & _AXES) > 1:
                return "cross"
            if left.head is Head.TUPLE and following.core.parts and following.core.parts[0].is_chain(Level.COMMA):
                return "cross" if len(left.args) == 3 else ""
            is_vector = any(names.is_bold(name) or name in reader.context.matrices for name in right)
            is_vector |= following.core.text == r"\vec"
            is_small = any(names.is_bold(name) and name[-2:-1].islower() for name in left.symbols)
            is_small |= not any(name[-2:-1].isupper() and r"\vec" not in name for name in right)
            default = is_vector and reader.is_matrix(left) and is_small
            if is_vector and reader.choose(
                Ambiguity.OPERATION, sign, default, "× is the cross product", "× is a product"
            ):
                return "cross"
            return ""
        if sign == "*":
            if not left.symbols or following.core.kind is Kind.NUMBER:
                return ""
            default = left.head is Head.APPLY or left.name in ("f", "g", "h") or following.text in ("f", "g", "h")
            is_convolution = reader.choose(Ambiguity.OPERATION, sign, default, "* is a convolution", "* is a product")
            return notation.OPAQUE_SIGNS[sign] if is_convolution else ""
        if sign not in _MATRIX_PRODUCTS and sign not in notation.OPAQUE_SIGNS:
            raise self.run.items[self.run.position].unreadable(f"{sign} is not expected here")
        return _MATRIX_PRODUCTS.get(sign) or notation.OPAQUE_SIGNS[sign]

    def operand(self) -> Formula:
        first = self.run.items[self.run.position]
        factors = [self.reader.factor(self.run)]
        while (item := self.run.peek()) and item.core.kind is not Kind.SIGN:
            factors.append(self.reader.factor(self.run))
        return multiplied(factors, self.run.span_from(first))

    def denominator(self, slash: Syntax) -> Formula:
        run = self.run
        first = run.items[run.position]
        factors = [self.reader.factor(run)]
        while (
            (item := run.peek())
            and item.core.kind is not Kind.SIGN
            and not integrals.is_differential(run.items, run.position)
        ):
            is_plain = names.is_symbol(item) or item.core.text == r"\sqrt" or item.kind is Kind.POSTFIX
            is_fraction = first.kind is Kind.NUMBER and self.factors[-1].head is Head.NUMBER
            is_close = item.gap is Gap.NONE or (item.gap is Gap.BLANK and not is_fraction)
            is_plain |= item.core.kind is Kind.GROUP and not is_fraction
            default = is_plain and is_close and item.core.text != "e" and slash.text == "/"
            words = "a factor after a slash is "
            if not self.reader.choose(
                Ambiguity.SLASH, "", default, words + "in the denominator", words + "a multiplier"
            ):
                break
            factors.append(self.reader.factor(run))
        return multiplied(factors, run.span_from(first))


def negated(reader: Reader, sign: Syntax, run: Run) -> Formula:
    r"""A sign inside a product, as in 2 \cdot -3."""
    if run.peek() is None:
        raise sign.unreadable(f"nothing follows this {sign.text}")
    operand = reader.factor(run)
    span: Span | None = run.span_from(sign)
    if sign.text in ("+", "-"):
        return operand if sign.text == "+" else Formula(Head.NEGATE, (operand,), span=span)
    return Formula(Head.PLUS_MINUS, (operand,), "+-" if sign.text == r"\pm" else "-+", span)
