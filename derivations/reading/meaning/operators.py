"""Brackets that do more than group: (f + g)(x), a sum of derivatives before its operand, and the author's own."""

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, fresh_symbol, number, symbol
from derivations.reading.meaning import derivatives, letters, names, scripts
from derivations.reading.meaning.state import Reader, Run, between, opaque, placed
from derivations.reading.meaning.usage import Shape, shape_of
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax, run_of, spanning

_POINTWISE = (Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE)
_HIGHEST_POWER = 3


def applied(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    """What these brackets make of their operand, or None, with nothing consumed, if they only group."""
    group = item.core
    content = group.parts[0]
    if content.kind is Kind.EMPTY or item.parts[0].kind is Kind.SCRIPTED is item.kind:
        return None
    if reader.usage.is_defined(group):
        return _defined(reader, item)
    if group.text not in ("()", "[]") or item.subscript or run.peek() is None:
        return None
    terms = content.parts if content.kind is Kind.SUM else (content,)
    if any(
        derivatives.is_operator(last := term.unsigned_factors[-1]) and last.core.text != r"\nabla" for term in terms
    ):
        return _differentiated(reader, item, terms, run)
    return _pointwise(reader, item, run)


def _defined(reader: Reader, item: Syntax) -> Formula:
    """A subscript, as in [n]_q, is a further argument."""
    function = symbol(notation.DEFINED_BRACKETS[item.core.text])
    arguments = reader.values([*item.core.parts[0].split(Level.COMMA), item.subscript])
    formula = Formula(Head.APPLY, (function, *arguments), span=None if item.superscript else item.span)
    return scripts.raised(reader, formula, item.superscript, item.span) if item.superscript else formula


def _differentiated(reader: Reader, item: Syntax, terms: tuple[Syntax, ...], run: Run) -> Formula | None:
    """Each term acts on all that follows the brackets."""
    power = item.superscript.text if item.superscript else "1"
    if item.primes or power not in map(str, range(1, _HIGHEST_POWER + 1)) or len(terms) * len(run.items) > 40:
        return None
    if any(part.kind is Kind.SIGN or names.is_d(part) for part in run.rest) or names.is_d(run.items[0]):
        return None
    if not any(part.kind is not Kind.GROUP or not any(map(derivatives.is_operator, part.walk())) for part in run.rest):
        return None
    if sum(derivatives.is_operator(node) for part in run.rest for node in part.walk()) * int(power) > 8:
        return None
    operand = run_of(run.take_many(len(run.rest)))
    for _ in range(int(power)):
        enclosed = Syntax(Kind.GROUP, "[]", (operand,), -1, -1, Gap.SPACE)
        acting = [run_of([*term.unsigned_factors, enclosed])._replace(start=-1) for term in terms]
        signed = [
            term._replace(parts=(new,), start=-1) if term.kind is Kind.SIGNED else new
            for term, new in zip(terms, acting, strict=True)
        ]
        operand = spanning(Kind.SUM, "", signed) if len(signed) > 1 else signed[0]
    return placed(reader.value(operand), run.span_from(item))


def _pointwise(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    brackets, content = run.items[run.position], item.core.parts[0]
    inside = names.bracket(brackets, "()")
    if inside is None or brackets.gap is Gap.SPACE or inside.kind is Kind.EMPTY or item.superscript:
        return None
    functions = set(reader.context.functions)
    functions |= {key for key, shapes in reader.usage.brackets.items() if Shape.SYMBOL in shapes}
    used = names.letters_in(content)
    is_composed = any(node.is_a(Kind.SIGN, r"\circ", "*") for node in content.factors)
    functions |= {"f", "g", "h"} - reader.context.variables if is_composed or item.primes else set()
    if not used or not used <= functions or used & names.letters_in(inside):
        return None
    if shape_of(inside) is Shape.SUM and not (is_composed or item.primes):
        return None
    if any(node.kind in (Kind.WORD, Kind.OPERATOR, Kind.CHAIN) for node in content.walk()):
        return None
    function, arguments = reader.value(content), letters.arguments_of(reader, inside)
    is_plain = len(arguments) == 1 and arguments[0].head is Head.SYMBOL
    variable = arguments[0] if is_plain else fresh_symbol("s", function.symbols)
    formula = _at(function, (variable,) if item.primes else arguments)
    if formula is None or (item.primes and len(arguments) > 1):
        return None
    if item.primes:
        formula = Formula(Head.DERIVATIVE, (formula, variable, number(item.primes)), "total")
        formula = formula if is_plain else Formula(Head.AT, (formula, variable, arguments[0]))
    formula = placed(formula, between(item, names.unadorned(brackets)))
    return scripts.decorated(reader, formula, run.take(), item)


def _at(function: Formula, arguments: tuple[Formula, ...]) -> Formula | None:
    """The value of a combination of functions."""
    if not function.symbols:
        return function
    if function.head in (Head.SYMBOL, Head.INDEXED) or (
        function.head is Head.PRIME and function.args[0].head is Head.SYMBOL
    ):
        return Formula(Head.APPLY, (function, *arguments))
    if function.head is Head.POWER and function.args[0].head is Head.SYMBOL and function.args[1] == number(-1):
        return Formula(Head.APPLY, (Formula(Head.INVERSE, function.args[:1]), *arguments))
    if function.name == notation.OPAQUE_SIGNS[r"\circ"]:
        inner = _at(function.args[1], arguments)
        return inner and _at(function.args[0], (inner,))
    if function.name == notation.OPAQUE_SIGNS["*"]:
        return opaque("the value of a convolution", (function, *arguments), None)
    parts = [_at(part, arguments) for part in function.args] if function.head in _POINTWISE else [None]
    return None if None in parts else Formula(function.head, tuple(filter(None, parts)), function.name)
