"""Superscripts, primes and factorials, on symbols and on expressions."""

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, Span, constant, number, symbol
from derivations.reading.context import Ambiguity, Choice
from derivations.reading.meaning import names, subscripts
from derivations.reading.meaning.state import Reader, between, called, opaque
from derivations.reading.syntax.nodes import Kind, Syntax

_LAYER_LETTERS = names.INDEX_LETTERS | {"t", "L", r"\mu", r"\nu", r"\alpha", r"\beta"}
_USUAL_VARIABLES = ("x", "t", "z", "s", r"\theta")


def decorated(reader: Reader, formula: Formula, item: Syntax, first: Syntax) -> Formula:
    """`formula` with the scripts and factorials of `item`, whose core it stands for. It was typed from `first` on."""
    if item.kind is not Kind.SCRIPTED and item.kind is not Kind.POSTFIX:
        return formula
    formula = decorated(reader, formula, item.parts[0], first)
    span = between(first, item)
    if item.kind is Kind.POSTFIX:
        return postfix(formula, item.text, span)
    if below := item.subscript:
        inner = None if item.superscript or item.primes else span
        indices = subscripts.entry_indices(reader, below)
        if len(indices) == 1 and item.core.text == "()" and _may_be_rising_factorial(reader, formula):
            formula = opaque("a rising or falling factorial", (formula, *indices), inner)
        elif indices:
            formula = Formula(Head.INDEXED, (formula, *indices), span=inner)
        else:
            formula = opaque("a labelled expression", (formula, symbol(rf"\square_{{{names.spell(below)}}}")), inner)
    if item.primes:
        formula = _primed_expression(reader, formula, item.primes, None if item.superscript else span)
    return raised(reader, formula, item.superscript, span) if item.superscript else formula


def _may_be_rising_factorial(reader: Reader, formula: Formula) -> bool:
    """(a + 1)_k is Pochhammer's symbol, and (Cu)_k is an entry."""
    has_capital = any(name.isupper() for name in formula.symbols) and len(formula.symbols) > 1
    return not (has_capital or formula.head is Head.APPLY or reader.is_matrix(formula) or reader.among_matrices)


def postfix(formula: Formula, mark: str, span: Span | None) -> Formula:
    if mark == r"\%":
        return Formula(Head.DIVIDE, (formula, number(100)), span=span)
    return called("factorial" if mark == "!" else "double_factorial", span, formula)


def in_degrees(angle: Formula, span: Span | None) -> Formula:
    return Formula(Head.MULTIPLY, (angle, Formula(Head.DIVIDE, (constant("pi"), number(180)))), span=span)


def raised(reader: Reader, base: Formula, script: Syntax, span: Span | None) -> Formula:
    """A power, unless the superscript is a mark such as a transpose."""
    if script.is_a(Kind.SIGN, r"\circ"):
        return in_degrees(base, span)
    if script.is_a(Kind.SIGN, "*"):
        if is_conjugate(reader, base, Ambiguity.SUPERSCRIPT, "*"):
            return called("adjoint" if reader.is_matrix(base) else "conjugate", span, base)
        return opaque("a starred expression", (base,), span)
    if script.kind in (Kind.SIGN, Kind.TEXT) or (script.kind is Kind.WORD and script.text not in ("T", "H", "e", "i")):
        return subscripts.renamed(base, "^", names.spell(script), span)
    if operation := _matrix_operation(reader, base, script):
        return called(operation, span, base)
    if (
        script.is_a(Kind.SIGNED, "-")
        and script.parts[0].text in ("T", r"\top")
        and _matrix_operation(reader, base, script.parts[0])
    ):
        return Formula(Head.POWER, (called("transpose", None, base), number(-1)), span=span)
    if script.kind is Kind.GROUP and script.text == "()" and base.head not in (Head.NUMBER, Head.CONSTANT):
        is_named = base.head in (Head.SYMBOL, Head.INDEXED)
        words = "a superscript in brackets is "
        if not is_named and reader.choose(
            Ambiguity.SUPERSCRIPT, "()", script.parts[0].kind is not Kind.SUM, words + "a label", words + "a power"
        ):
            return opaque("a superscript in brackets", (base, reader.value(script)), span)
    return Formula(Head.POWER, (base, reader.value(script)), span=span)


def _matrix_operation(reader: Reader, base: Formula, script: Syntax) -> str:
    letter = script.text if script.kind in (Kind.LETTER, Kind.WORD) else ""
    if letter in (r"\top", r"\dagger"):
        return "transpose" if letter == r"\top" else "adjoint"
    if (
        letter not in ("T", "H", "t", r"\mathbf{T}")
        or base.head in (Head.NUMBER, Head.CONSTANT)
        or letter in reader.bound
    ):
        return ""
    operation = "adjoint" if letter == "H" else "transpose"
    is_matrix = reader.is_matrix(base) or base.head is Head.TUPLE
    is_quantity = letter in reader.context.variables or letter in reader.usage.indices
    if script.kind is Kind.WORD or (is_matrix and letter != "t" and not is_quantity):
        return operation
    if not is_matrix and letter in ("H", "t"):
        return ""
    default = letter != "t" and not is_quantity and letter not in reader.usage.bare
    words = f"the superscript ${letter}$ is "
    chosen = reader.choose(Ambiguity.SUPERSCRIPT, letter, default, f"{words}the {operation}", words + "a power")
    return operation if chosen else ""


def is_conjugate(reader: Reader, base: Formula, ambiguity: Ambiguity, subject: str) -> bool:
    if not base.symbols or base.symbols & reader.context.complex:
        return True
    bare = reader.usage.bare
    has_unit = bool(bare & reader.context.imaginary) or ("i" in bare and "i" not in reader.usage.subscripted)
    has_z = ("z" in base.symbols or "z" in bare) and "z_" not in bare
    default = has_unit or has_z or reader.usage.has_conjugates or bool(reader.usage.words & {"Re", "Im"})
    mark = "a star" if subject == "*" else "a bar"
    return reader.choose(ambiguity, subject, default, f"{mark} is the conjugate", f"{mark} is not the conjugate")


def labelled_above(reader: Reader, base: Formula, item: Syntax) -> Formula | None:
    """The symbol with its superscript as a label or an index, or None if that is an operation."""
    script, span, key = item.parts[2], item.span, names.key(item)
    if script.is_a(Kind.SIGN, r"\circ") and base.head is Head.SYMBOL and not base.name.isupper():
        return None
    if script.is_a(Kind.SIGN, "*") and is_conjugate(reader, base, Ambiguity.SUPERSCRIPT, "*"):
        return None
    if script.kind in (Kind.SIGN, Kind.TEXT) or (script.kind is Kind.WORD and script.text not in ("T", "H")):
        return subscripts.labelled(reader, base, "^", [script], span)
    if script.is_a(Kind.GROUP, "()", "[]"):
        return _bracketed_above(reader, base, item)
    letter = names.shifted_letter(script)
    scripts = reader.usage.superscripts[names.stem(item)]
    if letter and letter not in ("T", r"\top", r"\dagger"):
        is_plain = key in reader.usage.bare and any(names.is_integer(other) for other in scripts)
        is_likely = (letter in _LAYER_LETTERS or bool(item.subscript)) and not is_plain
    elif names.is_integer(script):
        letter, is_likely = "1", any(other.is_a(Kind.NUMBER, "0", "1") for other in scripts)
    else:
        return None
    if not is_likely and Choice(Ambiguity.SUPERSCRIPT, letter) not in reader.context.flipped:
        return None
    words = "a number as a superscript is " if letter == "1" else f"the superscript ${letter}$ is "
    if reader.choose(Ambiguity.SUPERSCRIPT, letter, False, words + "a label", words + "a power"):
        return subscripts.with_index(base, notation.RAISED_INDEX, subscripts.index(reader, script), span)
    return None


def _bracketed_above(reader: Reader, base: Formula, item: Syntax) -> Formula | None:
    script, span = item.parts[2], item.span
    content = script.parts[0]
    is_count = names.is_integer(content) or bool(names.shifted_letter(content))
    if content.kind in (Kind.CHAIN, Kind.WORD, Kind.TEXT, Kind.SIGN) or (script.text == "[]" and is_count):
        return subscripts.labelled(reader, base, "^", [script], span)
    scripts = reader.usage.superscripts[names.stem(item)]
    has_powers = any(other.kind not in (Kind.GROUP, Kind.SIGN) and other.text != r"\top" for other in scripts)
    words = "a superscript in brackets is "
    default = is_count and (content.kind is not Kind.SUM or not has_powers)
    if not reader.choose(Ambiguity.SUPERSCRIPT, "()", default, words + "a label", words + "a power"):
        return None
    return subscripts.with_index(base, notation.RAISED_BRACKETED_INDEX, subscripts.index(reader, content), span)


def primed(reader: Reader, base: Formula, item: Syntax, is_called: bool, span: Span | None) -> Formula:
    """x' is a derivative, another symbol, or the transpose of a matrix."""
    key, usage = names.key(item), reader.usage
    name = (base.args[0] if base.head is Head.INDEXED else base).name
    spelled = key + "'" * item.primes
    derivative = Formula(Head.PRIME, (base, number(item.primes)), "prime", span)
    if spelled in usage.integrated or spelled in reader.bound:
        return _with_primes(base, item.primes, span)
    if name in reader.context.functions:
        return derivative
    if item.primes == 1 and not is_called and name in reader.context.matrices:
        if reader.choose(Ambiguity.PRIME, name, True, f"${name}'$ is the transpose", f"${name}'$ is another symbol"):
            return called("transpose", span, base)
        return _with_primes(base, 1, span)
    is_other = not is_called and (spelled in usage.arguments or key in names.INDEX_LETTERS or key == r"\pi")
    yes, no = f"${name}'$ is a derivative", f"${name}'$ is another symbol"
    return (
        derivative
        if reader.choose(Ambiguity.PRIME, name, not is_other, yes, no)
        else _with_primes(base, item.primes, span)
    )


def _with_primes(base: Formula, count: int, span: Span | None) -> Formula:
    if base.head is Head.INDEXED:
        return Formula(Head.INDEXED, (_with_primes(base.args[0], count, None), *base.args[1:]), span=span)
    if base.head is not Head.SYMBOL:
        return opaque("a primed expression", (base, number(count)), span)
    return Formula(Head.SYMBOL, name=base.name + "'" * count, span=span)


def _primed_expression(reader: Reader, body: Formula, count: int, span: Span | None) -> Formula:
    if body.head is Head.NUMBER and len(body.name) > 1:
        return opaque("minutes or seconds", (body, number(count)), span)
    if (
        count == 1
        and reader.is_matrix(body)
        and reader.choose(Ambiguity.PRIME, "()", True, "a prime is the transpose", "a prime is a derivative")
    ):
        return called("transpose", span, body)
    variable = likeliest_variable(reader, body)
    if variable is None or (variable.name not in _USUAL_VARIABLES and variable.name in reader.usage.primed):
        return Formula(Head.PRIME, (body, number(count)), "prime", span)
    if variable.name in reader.usage.primed or any(
        node.head is Head.PRIME and variable in node.args for node in body.walk()
    ):
        return Formula(Head.PRIME, (body, number(count)), "prime", span)
    return Formula(Head.DERIVATIVE, (body, variable, number(count)), "total", span)


def likeliest_variable(reader: Reader, body: Formula, excluded: frozenset[str] = frozenset()) -> Formula | None:
    """The variable of an expression that names none, where there is little doubt."""
    heads = {node.args[0].name for node in body.walk() if node.head in (Head.APPLY, Head.INDEXED, Head.PRIME)}
    free = body.symbols - heads
    for candidates in (free & reader.usage.integrated, free - excluded, *({name} & free for name in _USUAL_VARIABLES)):
        if len(candidates) == 1:
            return symbol(min(candidates))
    return None
