"""A symbol in its place: a constant, a variable, or a function with its arguments."""

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, Span, number
from derivations.reading.context import Ambiguity, Choice
from derivations.reading.meaning import names, scripts, subscripts
from derivations.reading.meaning.state import Reader, Run, between, called, opaque, placed
from derivations.reading.meaning.usage import Shape, shape_of
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax
from derivations.reading.syntax.vocabulary import DOT_ACCENTS

_CONSTANTS = {"e": "e", "i": "i", "j": "i", r"\pi": "pi", "I": "identity", r"\mathbf{I}": "identity"}
_FUNCTION_LETTERS = frozenset(
    r"f g F G \phi \varphi \psi \Phi \Psi \Gamma \zeta".split()  # noqa: SIM905
)
_SIGNALS = frozenset("xyhXYH")
_SAMPLE_KINDS = frozenset({Kind.LETTER, Kind.NUMBER, Kind.SUM, Kind.SIGNED})
_OFTEN_FUNCTIONS = _FUNCTION_LETTERS | frozenset(
    r"h u H J L \sigma \delta \ell \chi".split()  # noqa: SIM905
)


def named(reader: Reader, item: Syntax, run: Run, prefix: Syntax | None = None) -> Formula:
    r"""The symbol `item`, with the brackets after it if it is a function. `prefix` is the \Delta of \Delta x."""
    first = prefix or item
    base = _subscripted(reader, item, prefix)
    is_called = _is_called(reader, item, base, run.peek())
    if not is_called and not prefix:
        base = _constant(reader, item, base)
    script = item.superscript
    order = _derivative_order(reader, item, base, is_called)
    if order:
        base, script = Formula(Head.PRIME, (base, order), "prime", item.span), None
    elif script and base.head in (Head.SYMBOL, Head.INDEXED) and (label := scripts.labelled_above(reader, base, item)):
        base, script = label, None
    if item.core.text in DOT_ACCENTS:
        base = _dotted(reader, base, item, None if script or item.primes else item.span)
    if item.primes:
        base = scripts.primed(reader, base, item, is_called, None if script else item.span)
    if is_called:
        return _applied(reader, base, script, first, run.take())
    return scripts.raised(reader, base, script, between(first, item)) if script else base


def _subscripted(reader: Reader, item: Syntax, prefix: Syntax | None) -> Formula:
    stem = names.stem(item)
    if item.kind is Kind.SCRIPTED and item.parts[0].kind is Kind.SCRIPTED:
        base = named(reader, item.parts[0], Run(()), prefix)
    else:
        span = None if item.core.text in DOT_ACCENTS else between(prefix or item.core, item.core)
        base = Formula(Head.SYMBOL, name=f"{prefix.text} {stem}" if prefix else stem, span=span)
    if script := item.subscript:
        is_whole = not (item.superscript or item.primes or item.core.text in DOT_ACCENTS)
        above = item.superscript
        is_contiguous = above is not None and script.end < above.start and not item.primes and item.core.span
        span = between(prefix or item, item) if is_whole else None
        if is_contiguous and script.end == script.start + 1 == item.core.end + 2:
            span = between(prefix or item, script)
        base = subscripts.subscripted(reader, base, script, stem, span)
    if item.core.text == r"\bar" and not prefix:
        return _barred(reader, item, base)
    return base


def _barred(reader: Reader, item: Syntax, base: Formula) -> Formula:
    inner = item.core.parts[0]
    if item.kind is Kind.SCRIPTED:
        inner = names.without_superscript(item)._replace(text="") if item.subscript else inner
        inner = inner._replace(parts=(item.core.parts[0], *inner.parts[1:])) if item.subscript else inner
    name = names.stem(inner)
    if name not in reader.context.complex and names.key(inner) not in reader.usage.bare:
        return base
    plain = _subscripted(reader, inner, None)
    return called("conjugate", base.span, plain) if scripts.is_conjugate(reader, plain, Ambiguity.BAR, name) else base


def _dotted(reader: Reader, base: Formula, item: Syntax, span: Span | None) -> Formula:
    order, name = DOT_ACCENTS[item.core.text], names.stem(item)
    derivative = Formula(Head.PRIME, (base, number(order)), "dot", span)
    if item.core.parts[0].text in DOT_ACCENTS:
        return opaque("a doubly accented symbol", (derivative,), span)
    if Choice(Ambiguity.PRIME, name) in reader.context.flipped:
        reader.choose(Ambiguity.PRIME, name, True, "", rf"$\dot{{{name}}}$ is another symbol")
        return subscripts.renamed(base, "^", r"\cdot" * order + "{}", span)
    return derivative


def _constant(reader: Reader, item: Syntax, base: Formula) -> Formula:
    letter, usage, context = names.stem(item), reader.usage, reader.context
    if letter not in _CONSTANTS or letter in reader.bound or item.primes or item.core.kind is Kind.COMMAND:
        return (
            Formula(Head.CONSTANT, name="i", span=base.span)
            if base.name in context.imaginary - {*reader.bound}
            else base
        )
    is_identity = _CONSTANTS[letter] == "identity"
    if base.head is not Head.SYMBOL or base.name != letter:
        size = item.subscript
        is_sized = is_identity and size is not None and size.kind in (Kind.LETTER, Kind.NUMBER)
        if not is_sized:
            return base
        if letter == "I" and not reader.among_matrices:
            is_matrix = reader.choose(Ambiguity.CONSTANT, "I", False, "$I$ is the identity", "$I$ is a variable")
            return Formula(Head.CONSTANT, name="identity", span=base.span) if is_matrix else base
    elif letter in context.variables or letter in context.indices or letter in context.functions:
        return base
    value = Formula(Head.CONSTANT, name=_CONSTANTS[letter], span=base.span)
    if letter in context.imaginary or (item.core.kind is Kind.WORD and not is_identity) or letter == r"\mathbf{I}":
        return value
    default, is_open = _is_constant(reader, letter)
    if is_open or Choice(Ambiguity.CONSTANT, letter) in context.flipped:
        what = "the identity" if is_identity else "the imaginary unit" if letter in "ij" else "the constant"
        default = reader.choose(
            Ambiguity.CONSTANT, letter, default, f"${letter}$ is {what}", f"${letter}$ is a variable"
        )
    return value if default and (letter not in usage.moving or letter in ("e", r"\pi")) else base


def _is_constant(reader: Reader, letter: str) -> tuple[bool, bool]:
    """The likelier answer, and whether the other one is worth trying."""
    usage = reader.usage
    if letter == "I":
        return reader.among_matrices, reader.among_matrices or sum(key.isupper() for key in usage.bare) > 1
    if letter == r"\pi":
        return True, r"\pi_" in usage.bare or bool(usage.brackets.get(r"\pi", set()) - {Shape.NUMBER, Shape.TERM})
    if letter == "e":
        is_exponential = any(script.kind is not Kind.NUMBER for script in usage.superscripts.get("e", ()))
        return True, not is_exponential and not usage.words & {"ln", "log", "exp"}
    in_exponent = letter in names.letters_in(*usage.superscripts.get("e", ()))
    if letter in usage.subscripted or letter in usage.summed:
        return letter == "i" and in_exponent, in_exponent
    return letter == "i", letter == "j" or not in_exponent


def _derivative_order(reader: Reader, item: Syntax, base: Formula, is_called: bool) -> Formula | None:
    """The n of f^{(n)}."""
    script = item.superscript
    if script is None or not script.is_a(Kind.GROUP, "()") or base.head not in (Head.SYMBOL, Head.INDEXED):
        return None
    if script.parts[0].kind in (Kind.CHAIN, Kind.WORD, Kind.TEXT, Kind.SIGN, Kind.EMPTY):
        return None
    name = names.stem(item)
    if not (is_called or names.key(item) in reader.usage.primed or name in reader.context.functions or name in "fgy"):
        return None
    default = name != "y" or is_called or "y" in reader.usage.primed or name in reader.context.functions
    words = f"${name}^{{(n)}}$ is "
    if reader.choose(
        Ambiguity.SUPERSCRIPT, f"{name}^{{()}}", default, words + "a derivative", words + "not a derivative"
    ):
        return subscripts.index(reader, script.parts[0])
    return None


def _is_called(reader: Reader, item: Syntax, base: Formula, following: Syntax | None) -> bool:
    content = names.bracket(following, "()", "[]", "{}")
    if following is None or content is None or reader.usage.is_defined(names.unadorned(following)):
        return False
    shape, key, script = shape_of(content), names.key(item), item.superscript
    name = (base.args[0] if base.head is Head.INDEXED else base).name or names.stem(item)
    if script and script.text in ("T", r"\top") and not (name in reader.context.functions and shape is Shape.SYMBOL):
        return False
    if names.unadorned(following).text != "()":
        return _is_called_otherwise(reader, item, name, following, content)
    if shape is Shape.SEVERAL:
        return not (
            (content.is_chain(Level.SET) and content.parts[1].text == r"\bmod")
            or (key in reader.usage.bare and names.is_bold(name) and following.superscript)
        )
    if following.gap is Gap.SPACE and name not in reader.context.functions:
        return False
    shapes = reader.usage.brackets.get(key, set())
    is_bare = key in reader.usage.bare
    if not shapes and (name not in reader.context.functions or is_bare) and names.stem(item) not in _FUNCTION_LETTERS:
        return False
    if name in reader.context.functions and (not is_bare or shape is Shape.SYMBOL):
        return True
    is_quantity = name in reader.context.variables or name in reader.context.matrices
    if is_quantity and shapes <= {Shape.SUM, Shape.TERM}:
        return False
    default = _is_likely_function(item, shapes, is_bare or is_quantity, content)
    if default and is_bare and shape is Shape.SUM and key in {names.key(node) for node in content.walk()}:
        default = False
    return reader.choose(Ambiguity.CALL, name, default, f"${name}(…)$ is a call", f"${name}(…)$ is a product")


def _is_likely_function(item: Syntax, shapes: set[Shape], is_quantity: bool, content: Syntax) -> bool:
    stem = names.stem(item)
    if Shape.SEVERAL in shapes or Shape.SYMBOL in shapes:
        return True
    if stem in _CONSTANTS and not item.subscript:
        return False
    if content.is_a(Kind.NUMBER, "0") and names.is_bold(stem):
        return True
    if is_quantity:
        return Shape.NUMBER in shapes and (stem in _FUNCTION_LETTERS or stem in "uy")
    if stem in _OFTEN_FUNCTIONS or item.primes or stem.startswith((r"\mathrm", r"\mathcal", r"\text", r"\mathbb")):
        return True
    if names.is_bold(stem):
        return False
    if Shape.NUMBER in shapes:
        return not (item.subscript and content.kind is Kind.SIGNED)
    return Shape.SUM not in shapes or (stem in "xyvXY" and bool(names.letters_in(content) & {"t", r"\omega"}))


def _is_called_otherwise(reader: Reader, item: Syntax, name: str, following: Syntax, content: Syntax) -> bool:
    """x[n - 1] and \\mathcal{L}\\{f\\} are calls, and a[b + c] is a product."""
    shape = shape_of(content)
    if following.subscript or following.gap is Gap.SPACE:
        return False
    if shape is Shape.SEVERAL:
        return not names.is_bold(name)
    is_operator = name.startswith((r"\mathrm", r"\mathcal", r"\mathscr", r"\mathbb", r"\mathfrak", r"\text"))
    if name in reader.context.variables and shape is not Shape.SYMBOL:
        return False
    is_sample = (name in _SIGNALS and shape is Shape.SUM and name not in names.letters_in(content)) or all(
        node.kind in _SAMPLE_KINDS for node in content.walk()
    )
    is_sample &= shape is not Shape.SUM or bool(names.letters_in(content) & (names.INDEX_LETTERS | reader.usage.summed))
    is_powered = item.superscript is not None and item.superscript.kind in (Kind.NUMBER, Kind.LETTER, Kind.RUN)
    is_function = name in reader.context.functions or name in _FUNCTION_LETTERS or (name.isupper() and len(name) == 1)
    default = is_operator or (name not in _CONSTANTS and (is_sample or (is_function and not is_powered)))
    if name in _CONSTANTS or (is_powered and not default):
        return default
    return reader.choose(Ambiguity.CALL, name, default, f"${name}[…]$ is a call", f"${name}[…]$ is a product")


def arguments_of(reader: Reader, content: Syntax) -> tuple[Formula, ...]:
    """A semicolon separates as a comma does. What stands on both sides of a bar is one argument, without a value."""
    if content.kind is Kind.EMPTY:
        return ()
    parts = [part for group in content.split(Level.SEMICOLON) for part in group.split(Level.COMMA)]
    return tuple(_argument(reader, part) for part in parts)


def _argument(reader: Reader, syntax: Syntax) -> Formula:
    """The a+ of f(a+), a + 0 and a^+ is a limit from one side, not a value."""
    point, side = names.one_sided(syntax)
    if side and point.kind is not Kind.EMPTY:
        return opaque(f"a limit from the {'right' if side == '+' else 'left'}", (reader.value(point),), syntax.span)
    return reader.value(syntax)


def _applied(reader: Reader, function: Formula, script: Syntax | None, first: Syntax, brackets: Syntax) -> Formula:
    group = names.unadorned(brackets)
    arguments = arguments_of(reader, group.parts[0])
    span = between(first, group)
    if names.is_minus_one(script):
        name = names.stem(first)
        words = f"${name}^{{-1}}$ is "
        if reader.choose(Ambiguity.INVERSE, name, True, words + "the inverse function", words + "the reciprocal"):
            function, script = Formula(Head.INVERSE, (function,)), None
    is_operator = group.text == "{}" or function.name.startswith((r"\mathscr", r"\mathfrak"))
    if is_operator or function.head not in (Head.SYMBOL, Head.INDEXED, Head.PRIME, Head.INVERSE):
        formula = opaque(notation.OPERATOR, (function, *arguments), span)
    else:
        formula = Formula(Head.APPLY, (function, *arguments), span=span)
    if script:
        formula = scripts.raised(reader, placed(formula, None), script, span)
    return scripts.decorated(reader, formula, brackets, first)
