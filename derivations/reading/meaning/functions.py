"""Known functions, and how far their arguments reach when they have no brackets."""

from derivations.formula.functions import FUNCTIONS, Function
from derivations.formula.tree import Formula, Head, Span, number, symbol
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import letters, names, scripts, subscripts
from derivations.reading.meaning.state import Reader, Run, between, called, multiplied, opaque, placed
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax

_BY_SPELLING = {spelling: row for row in FUNCTIONS.values() for spelling in row.spellings} | {"lg": FUNCTIONS["log"]}
_BY_LETTER = {r"\Gamma": "gamma", r"\psi": "digamma", r"\zeta": "zeta", "B": "beta"}
_TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})
_EXTREMA = {"max": "a maximum", "min": "a minimum", "sup": "a supremum", "inf": "an infimum"}
_EXTREMA |= {"argmax": "an argmax", "argmin": "an argmin"}
_COEFFICIENTS = names.INDEX_LETTERS | {r"\pi", r"\omega", r"\lambda", r"\alpha"}


def known_function(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    """The call that `item` begins, or None, with nothing consumed, if it is not a known function."""
    word = item.core.text
    if item.core.kind is Kind.LETTER or word == "B":
        return _lettered(reader, item, run)
    if item.core.kind is not Kind.WORD:
        return None
    if word in _EXTREMA and (item.subscript or names.bracket(run.peek(), "()", "[]", "{}", "") is None):
        rest = run.take_many(len(run.rest))
        parts = (*reader.values([item.subscript]), *([reader.product(rest)] if rest else []))
        return opaque(_EXTREMA[word], parts, run.span_from(item))
    row = _BY_SPELLING.get(word)
    if row is None and (not names.is_named_function(item) or _is_defined(reader, item, run)):
        return None
    if (following := run.peek()) is None or (following.kind is Kind.SIGN and following.text not in "+-"):
        return opaque("a function without its argument", (symbol(names.word_name(word)),), item.span)
    if row is None or (item.subscript and row.name != "log"):
        arguments, brackets = _arguments(reader, Function(word, arity=None), run)
        parts = (symbol(names.spell(item)), *arguments)
        formula = opaque(f"the function {word}", parts, run.span_from(item))
        return scripts.decorated(reader, formula, brackets, item) if brackets else formula
    return _call(reader, row, item, run)


def _is_defined(reader: Reader, item: Syntax, run: Run) -> bool:
    """Whether the author gives a formula for a name, such as sinc, that has none of its own."""
    content = names.bracket(run.peek(), "()")
    return item.text == "sinc" and item.text in reader.usage.defined_words and content is not None


def _lettered(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    r"""\Gamma(x), B(a, b), O(x) and \delta_{ij}, unless the author has another use for the letter."""
    letter, context = item.core.text, reader.context
    if letter == r"\delta":
        return _kronecker(reader, item)
    is_order = letter in ("O", "o", r"\mathcal{O}")
    content = names.bracket(run.peek(), "()") if is_order or letter in _BY_LETTER else None
    if content is None or item.subscript or reader.is_quantity(letter) or letter in context.functions:
        return None
    if content.kind is Kind.CHAIN and not content.is_chain(Level.COMMA):
        return None
    if len(content.split(Level.COMMA)) != (1 if is_order else FUNCTIONS[_BY_LETTER[letter]].arity):
        return None
    if is_order and item.kind is Kind.LETTER:
        brackets = run.take()
        order = Formula(Head.ORDER, (reader.value(content),), "o" if letter == "o" else "O", between(item, brackets))
        return scripts.decorated(reader, order, brackets, item)
    if is_order or (item.superscript and item.superscript.kind is Kind.SIGN):
        return None
    row = FUNCTIONS[_BY_LETTER[letter]]
    yes, no = f"${letter}$ is the {row.name} function", f"${letter}$ is the author's own"
    is_certain = item.core.kind is Kind.WORD
    return (
        _call(reader, row, item, run)
        if is_certain or reader.choose(Ambiguity.KNOWN_FUNCTION, letter, True, yes, no)
        else None
    )


def _kronecker(reader: Reader, item: Syntax) -> Formula | None:
    script = item.subscript
    if script is None or item.superscript or item.primes or r"\delta" in reader.context.variables:
        return None
    pair = script.split(Level.COMMA) if script.kind is Kind.CHAIN else script.factors
    if len(pair) != 2 or any(part.kind not in (Kind.LETTER, Kind.NUMBER, Kind.SUM) for part in pair):
        return None
    yes, no = r"$\delta$ is Kronecker's delta", r"$\delta$ is the author's own"
    if not reader.choose(Ambiguity.KNOWN_FUNCTION, r"\delta", True, yes, no):
        return None
    return called("kronecker", item.span, *(subscripts.index(reader, part) for part in pair))


def _call(reader: Reader, row: Function, item: Syntax, run: Run) -> Formula:
    arguments, brackets = _arguments(reader, row, run)
    span = between(item, names.unadorned(brackets)) if brackets else run.span_from(item)
    script = item.superscript
    if not (brackets or script or item.primes) and _squares_the_value(reader, row, arguments[0]):
        angle, two = arguments[0].args
        return Formula(Head.POWER, (called(row.name, None, angle), two), span=span)
    if names.is_minus_one(script) and row.name != "log":
        words = f"${item.core.text}^{{-1}}$ is "
        default = bool(row.inverse) or row.name in ("sech", "csch")
        if reader.choose(
            Ambiguity.INVERSE, row.name, default, words + "the inverse function", words + "the reciprocal"
        ):
            row, script = FUNCTIONS.get(row.inverse) or Function(f"inverse {row.name}", arity=-1), None
    if (row.arity is not None and len(arguments) != row.arity) or not arguments:
        formula = opaque(f"the function {row.name}", arguments, span)
    elif item.primes or (script and script.is_a(Kind.GROUP, "()")):
        order = number(item.primes) if item.primes else reader.value(script or item)
        formula, script = _derivative_at(row, arguments, order, span), script if item.primes else None
    else:
        formula = _value(reader, row, item, arguments, span)
    if script:
        formula = scripts.raised(reader, placed(formula, None), script, span)
    return scripts.decorated(reader, formula, brackets, item) if brackets else formula


def _squares_the_value(reader: Reader, row: Function, argument: Formula) -> bool:
    r"""Some write \sin x^2 for the square of the sine."""
    if row.name not in _TRIGONOMETRIC or argument.head is not Head.POWER or argument.args[1] != number(2):
        return False
    words = "a square after a function's argument applies to "
    return reader.choose(Ambiguity.ARGUMENT, "square", False, words + "its value", words + "its argument")


def _derivative_at(row: Function, arguments: tuple[Formula, ...], order: Formula, span: Span | None) -> Formula:
    if row.name == "digamma":
        return called("polygamma", span, order, *arguments)
    if len(arguments) != 1 or "t" in order.symbols:
        return opaque(f"a derivative of {row.name}", (*arguments, order), span)
    derivative = Formula(Head.DERIVATIVE, (called(row.name, None, symbol("t")), symbol("t"), order), "total")
    return Formula(Head.AT, (derivative, symbol("t"), arguments[0]), span=span)


def _value(reader: Reader, row: Function, item: Syntax, arguments: tuple[Formula, ...], span: Span | None) -> Formula:
    word = item.core.text
    if row.name == "log" and item.subscript:
        return called("log_base", span, *arguments, reader.value(item.subscript))
    if word == "lg":
        is_two = reader.choose(Ambiguity.LOG_BASE, "2", False, r"$\lg$ has base 2", r"$\lg$ has base 10")
        return called("log_base", span, *arguments, number(2 if is_two else 10))
    if word == "log" and row.name == "log":
        for base in (2, 10):
            if reader.choose(Ambiguity.LOG_BASE, str(base), False, rf"$\log$ has base {base}", r"$\log$ is natural"):
                return called("log_base", span, *arguments, number(base))
    if (
        row.name in _TRIGONOMETRIC
        and arguments[0].head is Head.NUMBER
        and float(arguments[0].name) >= 10
        and reader.choose(Ambiguity.DEGREES, "", False, "angles are in degrees", "angles are in radians")
    ):
        return called(row.name, span, scripts.in_degrees(arguments[0], None))
    return called(row.name, span, *arguments)


def _arguments(reader: Reader, row: Function, run: Run) -> tuple[tuple[Formula, ...], Syntax | None]:
    """The arguments, and the brackets round them if they may carry scripts that apply to the whole call."""
    first = run.items[run.position]
    content = names.bracket(first, "()", "[]", "{}", "")
    if content is None or _goes_on(reader, row, first, content, run.peek(1)):
        return (bare_argument(reader, row.name, run),), None
    return letters.arguments_of(reader, content), run.take()


def _goes_on(reader: Reader, row: Function, brackets: Syntax, content: Syntax, following: Syntax | None) -> bool:
    r"""Whether the brackets are only the start of the argument, as in \sin (n + 1) x and \ln (1 + x)^n."""
    if content.kind is Kind.CHAIN or row.arity != 1 or row.name in _BY_LETTER.values():
        return False
    if brackets.kind is not Kind.GROUP:
        script = brackets.superscript
        is_power = script is None or script.kind is not Kind.NUMBER or content.kind in (Kind.SUM, Kind.COMMAND)
        is_power &= script is None or not names.is_symbol(content)
        default = (row.name == "log" and is_power and not brackets.primes) or names.unadorned(brackets).text == ""
        default |= script is not None and script.text in (r"\circ", r"\top", "T")
        words = "a script after a function's brackets applies to "
        return reader.choose(Ambiguity.ARGUMENT, "script", default, words + "its argument", words + "its value")
    if following is None or following.gap is Gap.SPACE or content.kind is not Kind.SUM or not brackets.text:
        return False
    is_letter = following.kind is Kind.LETTER and following.text != "d"
    if not ((row.name in _TRIGONOMETRIC and is_letter) or (row.name == "log" and names.bracket(following, "()"))):
        return False
    default = is_letter and names.letters_in(content) <= _COEFFICIENTS | {"N", r"\beta", "a", "b"}
    words = "the factor after a function's brackets is "
    return reader.choose(Ambiguity.ARGUMENT, "factor", default, words + "in its argument", words + "outside it")


def bare_argument(reader: Reader, name: str, run: Run) -> Formula:
    first = run.items[run.position]
    factors = [reader.factor(run)]
    while (following := run.peek()) and _takes_in(reader, name, factors, following, run.peek(1)):
        factors.append(reader.factor(run))
    argument = multiplied(factors, run.span_from(first))
    slash, below = run.peek(), run.peek(1)
    if slash and below and slash.is_a(Kind.SIGN, "/") and (below.kind is Kind.NUMBER or names.is_symbol(below)):
        default = name in _TRIGONOMETRIC and below.text not in argument.symbols
        words = "a slash after a function's argument divides "
        if reader.choose(Ambiguity.ARGUMENT, "slash", default, words + "the argument", words + "the value"):
            run.take()
            divisor = bare_argument_part(reader, run)
            return Formula(Head.DIVIDE, (argument, divisor), span=run.span_from(first))
    return argument


def bare_argument_part(reader: Reader, run: Run) -> Formula:
    first = run.items[run.position]
    factors = [reader.factor(run)]
    while (following := run.peek()) and following.kind is Kind.LETTER and not following.gap and following.text != "d":
        factors.append(reader.factor(run))
    return multiplied(factors, run.span_from(first))


def _takes_in(reader: Reader, name: str, factors: list[Formula], item: Syntax, after: Syntax | None) -> bool:
    core = names.unadorned(item)
    if core.kind in (Kind.SIGN, Kind.OPERATOR, Kind.WORD, Kind.TEXT, Kind.TABLE) and core.text not in ("i", "j"):
        return False
    if (names.is_d(item) and after and names.is_symbol(after)) or (core.kind is Kind.GROUP and item.subscript):
        return False
    is_coefficient = all(
        factor.head in (Head.NUMBER, Head.CONSTANT)
        or (name != "log" and (factor.name in _COEFFICIENTS or not factor.symbols))
        for factor in factors
    )
    is_derivative = core.text == r"\frac" and names.unadorned(core.parts[0].factors[0]).text in ("d", r"\partial")
    is_plain = names.is_symbol(item) and core.text != "e" and names.bracket(after, "()") is None and not item.primes
    is_plain &= not any(factor.head is Head.APPLY or names.stem(item) == factor.name for factor in factors)
    if is_derivative:
        return False
    if is_coefficient and name != "log" and item.gap is not Gap.SPACE and core.text != "e":
        return True
    default = item.gap is not Gap.SPACE and (is_plain or (is_coefficient and core.text != "e"))
    if name == "log" and factors[-1].head is Head.APPLY and names.is_symbol(item) and item.gap is not Gap.SPACE:
        default = core.text != "e"
    elif factors[-1].head is Head.DIVIDE and not is_coefficient:
        default &= name in _TRIGONOMETRIC
    words = "a factor after a function's argument is "
    return reader.choose(Ambiguity.ARGUMENT, "factor", default, words + "part of it", words + "outside it")
