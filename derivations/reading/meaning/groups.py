"""Numbers, brackets, fractions, matrices and cases."""

import re

from derivations.formula.tree import Formula, Head, number, power, symbol
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import derivatives, names, scripts
from derivations.reading.meaning.state import Reader, Run, between, called, opaque, placed
from derivations.reading.syntax.nodes import Kind, Level, Syntax, run_of
from derivations.reading.syntax.vocabulary import DOT_ACCENTS

_FUNCTIONS = {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceiling", "‖‖": "norm"}
_MATRICES = frozenset(
    {"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "psmallmatrix", "bsmallmatrix", "array"}
)
_CASES = frozenset({"cases", "dcases", "rcases"})


def numeral(reader: Reader, item: Syntax, run: Run) -> Formula:
    text = item.text
    if "," in text:
        is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text) is not None
        is_decimal = re.fullmatch(r"\d+,\d+", text) is not None
        if is_grouped and is_decimal:
            is_grouped = reader.choose(
                Ambiguity.COMMA, "", True, "a comma marks thousands", "a comma is the decimal point"
            )
        elif not (is_grouped or is_decimal):
            raise item.unreadable("the commas in this number mark neither thousands nor decimals")
        text = text.replace(",", "" if is_grouped else ".")
    following = run.peek()
    if (
        "." in text
        and following
        and following.is_a(Kind.COMMAND, r"\bar", r"\dot")
        and names.is_integer(following.parts[0])
    ):
        return _repeating(text, run.take(), run, item)
    if "." in text and following and names.is_operator(following, r"\dots") and not run.peek(1):
        run.take()  # 3.14159… is cut off, as any decimal may be
    if text.endswith("."):
        raise item.unreadable("no digit follows the decimal point")
    exponent = run.peek(1)
    is_scientific = following and following.kind in (Kind.LETTER, Kind.WORD) and following.text in ("e", "E")
    if following and is_scientific and exponent and names.is_integer(exponent) and not (following.gap or exponent.gap):
        scale = power(number(10), Formula(Head.NUMBER, name=run.take_many(2)[1].text))
        return Formula(Head.MULTIPLY, (Formula(Head.NUMBER, name=text), scale), span=between(item, exponent))
    return Formula(Head.NUMBER, name=text, span=item.span)


def _repeating(text: str, period: Syntax, run: Run, first: Syntax) -> Formula:
    digits, (whole, _, fixed) = period.parts[0].text, text.partition(".")
    if len(digits + text) > 100 or (period.text == r"\dot" and run.peek()):
        raise period.unreadable("this repeating decimal is not understood")
    above = int(whole + fixed + digits) - int(whole + fixed)
    return Formula(
        Head.DIVIDE, (number(above), number(int("9" * len(digits) + "0" * len(fixed)))), span=between(first, period)
    )


def bracketed(reader: Reader, item: Syntax) -> Formula:
    """A group with its scripts."""
    group = item.core
    content, shape = group.parts[0], group.text
    below = item.subscript if item.parts[0] is group else None
    if content.kind is Kind.EMPTY:
        if shape == "{}":
            return Formula(Head.FINITE_SET, span=item.span)
        raise group.unreadable("these brackets are empty")
    if shape == "‖‖" and below:
        order = () if below.text in ("2", "F") else (reader.value(below),)
        norm = called("norm", None if item.superscript else item.span, reader.value(content), *order)
        if below.text == "2" and any(name.isupper() or name[-2:-1].isupper() for name in names.letters_in(content)):
            norm = norm.with_args(norm.args[0], number(2))  # of a matrix, this is not the Frobenius norm
        return scripts.raised(reader, norm, item.superscript, item.span) if item.superscript else norm
    if shape in (".|", ".]") or (below and _are_limits(reader, item, below)):
        if below is None:
            raise group.unreadable("this evaluation bar has no limits")
        return derivatives.evaluated(reader, reader.value(content), item, item.span)
    if below and content.is_a(Kind.COMMAND, r"\frac") and derivatives.is_leibniz(content):
        return opaque(
            "a derivative with variables held fixed", reader.values([content, below, item.superscript]), item.span
        )
    return scripts.decorated(reader, _enclosed(reader, group, item), item, item)


def _are_limits(reader: Reader, item: Syntax, below: Syntax) -> bool:
    shape = item.core.text
    if shape not in ("[]", "()") or item.core.parts[0].kind is Kind.CHAIN:
        return False
    if below.is_chain(Level.RELATION):
        return not (item.superscript and below.parts[0].text in names.INDEX_LETTERS)
    is_entry = names.letters_in(below) and names.letters_in(below) <= names.INDEX_LETTERS | reader.usage.summed
    return (
        shape == "[]"
        and item.superscript is not None
        and not (is_entry and item.superscript.text in ("2", "T", r"\top"))
    )


def _enclosed(reader: Reader, group: Syntax, item: Syntax) -> Formula:
    content, shape, span = group.parts[0], group.text, group.span
    parts = content.split(Level.COMMA)
    if shape == "{.":
        if content.kind is not Kind.TABLE:
            raise group.unreadable("this brace is never closed")
        return _cases(reader, content, group)
    if shape == "||" and content.kind is Kind.TABLE:
        return called("det", span, reader.value(content))
    if shape in _FUNCTIONS and content.kind is not Kind.CHAIN:
        return called(_FUNCTIONS[shape], span, reader.value(content))
    if shape in ("|>", "<|"):
        label = symbol(content.text) if content.kind is Kind.NUMBER else reader.value(content)  # 01 is not 1
        return opaque("a ket" if shape == "|>" else "a bra", (label,), span)
    if shape == "()" and content.is_a(Kind.SIGN, "-") and item.superscript:
        return placed(number(-1), span)
    if shape == "<>":
        return _angled(reader, group)
    if content.is_chain(Level.COMMA) and not names.has_relation(content):
        is_interval = len(parts) == 2 and (shape in ("[)", "(]") or (shape == "[]" and item is group))
        head = Head.INTERVAL if is_interval else Head.FINITE_SET if shape == "{}" else Head.TUPLE
        if is_interval or shape in ("()", "[]", "{}", ""):
            return Formula(head, tuple(map(reader.value, parts)), shape if is_interval else "", span)
    if shape in ("[)", "(]"):
        raise group.unreadable("these brackets do not match")
    if content.kind is Kind.CHAIN and not content.is_chain(Level.SET) and shape:
        return opaque("a set" if shape == "{}" else "a condition in brackets", (reader.value(content),), span)
    if shape == "{}" and (content.kind is Kind.NUMBER or names.stem(content)):
        return Formula(Head.FINITE_SET, (reader.value(content),), span=span)
    return reader.value(content)


def _may_be_vector(part: Syntax) -> bool:
    return any(node.kind is Kind.TABLE or node.is_chain(Level.COMMA) for node in part.walk())


def _angled(reader: Reader, group: Syntax) -> Formula:
    content = group.parts[0]
    parts = content.split(Level.COMMA)
    numbers = [part for part in parts if not names.letters_in(part) and not _may_be_vector(part)]
    if len(parts) > 2 or (len(parts) == 2 and any(part.text != "0" for part in numbers)):
        return Formula(Head.TUPLE, tuple(map(reader.value, parts)), span=group.span)
    if len(parts) == 2:
        return called("inner", group.span, *map(reader.value, parts))
    if content.kind is Kind.CHAIN:
        return opaque("angle brackets", (reader.value(content),), group.span)
    return Formula(Head.EXPECTATION, (reader.value(content),), span=group.span)


def command(reader: Reader, item: Syntax) -> Formula:
    text, span = item.text, item.span
    if text == r"\cancelto":
        return reader.value(item.parts[1])
    if text == r"\vec" and item.parts[0].is_a(Kind.NUMBER, "0"):
        return Formula(Head.NUMBER, name="0", span=span)
    parts = tuple(map(reader.value, item.parts))
    if text == r"\frac":
        return Formula(Head.DIVIDE, parts, span=span)
    if text == r"\sqrt":
        return called("root" if parts[1:] else "sqrt", span, *parts)
    if text == r"\binom":
        return called("binomial", span, *parts)
    if text == r"\cancel":
        kept = reader.choose(Ambiguity.CANCEL, "", True, "what is cancelled still counts", "what is cancelled is gone")
        return parts[0] if kept else opaque("something struck out", parts, span)
    if text in DOT_ACCENTS:
        return Formula(Head.PRIME, (parts[0], number(DOT_ACCENTS[text])), "dot", span)
    if text == r"\underline":
        return parts[0]
    if text == r"\bar" and (
        item.parts[0].is_a(Kind.GROUP, "()") or scripts.is_conjugate(reader, parts[0], Ambiguity.BAR, "")
    ):
        return called("conjugate", span, *parts)
    return opaque(f"an expression under a {text[1:]}", parts, span)


def table(reader: Reader, item: Syntax) -> Formula:
    if item.text in _CASES:
        return _cases(reader, item, item)
    rows = [row.parts for row in item.parts]
    if item.text in ("aligned", "split", "gathered", "multlined"):
        raise item.unreadable(f"an {item.text} environment stands inside the formula")
    if item.text not in _MATRICES | {"vmatrix", "Vmatrix"}:
        raise item.unreadable(f"the environment {item.text} is not known here")
    cells = [cell for row in rows for cell in row]
    has_gaps = any(cell.kind is Kind.EMPTY or names.is_operator(cell, r"\dots") for cell in cells)
    if has_gaps or len({len(row) for row in rows}) != 1:
        return opaque("a matrix with entries left out", reader.values(cells), item.span)
    entries = tuple(Formula(Head.TUPLE, tuple(map(reader.value, row))) for row in rows)
    matrix = Formula(Head.MATRIX, entries, span=item.span)
    if item.text in ("vmatrix", "Vmatrix"):
        return called("det" if item.text == "vmatrix" else "norm", item.span, placed(matrix, None))
    return matrix


def _cases(reader: Reader, rows: Syntax, whole: Syntax) -> Formula:
    parts: list[Formula] = []
    for row in rows.parts:
        cells = [cell for cell in row.parts if cell.kind is not Kind.EMPTY and not cell.is_a(Kind.TEXT, "if")]
        if len(cells) == 1:
            is_split = cells[0].is_chain(Level.CLAUSE) or cells[0].is_chain(Level.COMMA)
            last = cells[0].factors[-1]
            if is_split and len(cells[0].parts) == 3:
                cells = list(cells[0].parts[::2])
            elif len(cells[0].factors) > 1 and names.has_relation(names.bracket(last, "()") or last):
                cells = [run_of(cells[0].factors[:-1]), last]
        cells = [
            cell for cell in cells if any(node.kind not in (Kind.EMPTY, Kind.SIGN, Kind.CHAIN) for node in cell.walk())
        ]
        if len(cells) != 2 or names.has_relation(cells[0]):
            words = (symbol(r"\square"),) if not cells else ()
            rest = reader.values(cell for row in rows.parts[len(parts) // 2 :] for cell in row.parts)
            return opaque("cases without conditions", (*parts, *rest, *words), whole.span)
        parts += [reader.value(cells[0]), reader.condition(cells[1])]
    if not parts:
        raise whole.unreadable("there are no cases here")
    return Formula(Head.CASES, tuple(parts), span=whole.span)
