"""Expectations, variances, probabilities, distributions and densities."""

import re

from derivations.formula.distributions import DISTRIBUTIONS, Distribution
from derivations.formula.tree import Formula, Head, call, divide, multiply, symbol
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import functions, names, scripts
from derivations.reading.meaning.state import Reader, Run, between, opaque, placed
from derivations.reading.syntax.nodes import Kind, Level, Syntax

INDEPENDENT = re.compile(r"\(?\s*\b(?:i\.?\s?i\.?\s?d\b\.?|independent(?:ly|(?: and)? identically distributed))\s*\)?")
_OPERATORS = {
    **dict.fromkeys(("E", r"\mathbb{E}", r"\mathbf{E}"), Head.EXPECTATION),
    **dict.fromkeys(("V", "Var", "var", r"\mathbb{V}"), Head.VARIANCE),
    **dict.fromkeys(("Cov", "cov"), Head.COVARIANCE),
    **dict.fromkeys(("P", "Pr", "Prob", r"\mathbb{P}", r"\mathbf{P}"), Head.PROBABILITY),
}
_BY_SPELLING = {spelling: row for row in DISTRIBUTIONS.values() for spelling in row.spellings}
_BY_SPELLING |= {r"\mathcal{N}": DISTRIBUTIONS["normal"], r"\mathcal{U}": DISTRIBUTIONS["uniform"]}
_AFTER_TILDE = {r"\Gamma": DISTRIBUTIONS["gamma"], "B": DISTRIBUTIONS["binomial"]}


def statistic(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    """The expectation, probability or density that `item` begins, or None with nothing consumed."""
    if item.core.kind not in (Kind.LETTER, Kind.WORD) or item.primes:
        return None
    if item.text in ("Corr", "corr", "Cor") and (correlation := _correlation(reader, item, run)):
        return correlation
    head = _OPERATORS.get(item.core.text)
    if head is None:
        return _distribution_or_density(reader, item, run, after_tilde=False)
    following = run.peek()
    content = names.bracket(following, "()", "[]", "{}")
    if following is None or not _is_operator(reader, item, head, following, content):
        return None
    if content is None:
        formula = Formula(head, (functions.bare_argument(reader, "", run),), span=run.span_from(item))
    else:
        formula = placed(_operated(reader, head, content), between(item, names.unadorned(run.take())))
    if (below := item.subscript) and not _is_only_measure(reader, item, below):
        formula = opaque(
            "an average under a stated law", (formula, symbol(rf"\square_{{{names.spell(below)}}}")), formula.span
        )
    if item.superscript:
        formula = scripts.raised(reader, placed(formula, None), item.superscript, formula.span)
    return scripts.decorated(reader, formula, following, item) if content else formula


def _correlation(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    content = names.bracket(run.peek(), "()", "[]")
    if content is None or len(parts := content.split(Level.COMMA)) != 2:
        return None
    pair, brackets = tuple(placed(part, None) for part in reader.values(parts)), run.take()
    spread = call("sqrt", multiply(*(Formula(Head.VARIANCE, (part,)) for part in pair)))
    formula = placed(divide(Formula(Head.COVARIANCE, pair), spread), between(item, names.unadorned(brackets)))
    return scripts.decorated(reader, formula, brackets, item)


def _is_operator(reader: Reader, item: Syntax, head: Head, following: Syntax, content: Syntax | None) -> bool:
    letter = item.core.text
    is_marked = item.core.kind is Kind.WORD or letter.startswith(r"\mathbb")
    if content is None:
        return is_marked and head in (Head.EXPECTATION, Head.VARIANCE) and letter != "V" and names.is_symbol(following)
    if content.kind is Kind.EMPTY:
        return False
    if is_marked or (head is Head.PROBABILITY and names.has_relation(content)):
        return True
    if letter in reader.context.variables | reader.context.matrices | reader.context.functions:
        return False
    is_square = names.unadorned(following).text != "()"
    has_capital = any(name.isupper() and name != letter for name in names.letters_in(content))
    if head is not Head.PROBABILITY and content.is_chain(Level.COMMA):
        return False
    default = is_square or (has_capital and letter not in reader.usage.bare and not item.subscript)
    if not default and (head is not Head.EXPECTATION or item.subscript or letter in reader.usage.bare):
        return False
    return reader.choose(
        Ambiguity.KNOWN_FUNCTION, letter, default, f"${letter}$ is the {head.value}", f"${letter}$ is the author's own"
    )


def _is_only_measure(reader: Reader, item: Syntax, below: Syntax) -> bool:
    """E_X throughout a step is plain E. Two different subscripts, or one that states a law, must not be lost."""
    stem = names.stem(item)
    spellings = {names.spell(script) for script in reader.usage.subscripts[stem]}
    is_alone = len(spellings) == 1 and stem not in reader.usage.bare and stem not in reader.usage.brackets
    return is_alone and below.kind is Kind.LETTER and below.text not in reader.usage.moving + reader.bound


def _operated(reader: Reader, head: Head, content: Syntax) -> Formula:
    parts = content.split(Level.GIVEN)
    if (
        len(parts) > 2
        or content.is_chain(Level.SEMICOLON)
        or (parts[1:] and content.parts[1].text not in ("|", r"\mid"))
    ):
        return opaque(f"a {head.value} with parameters", (reader.value(content),), None)
    given = tuple(map(reader.condition, parts[1:]))
    if head is Head.PROBABILITY:
        return Formula(head, (reader.condition(parts[0]), *given))
    arguments = reader.values(parts[0].split(Level.COMMA))
    if head is Head.COVARIANCE and len(arguments) == 2 and not given:
        return Formula(head, arguments)
    if head is Head.COVARIANCE and len(arguments) == 1:
        return Formula(Head.VARIANCE, (*arguments, *given))
    if head is Head.COVARIANCE or len(arguments) != 1:
        return opaque(f"a conditional or joint {head.value}", (*arguments, *given), None)
    return Formula(head, (*arguments, *given))


def distribution(reader: Reader, syntax: Syntax) -> Formula | None:
    """The law named after a tilde."""
    items = [item for item in syntax.factors if not INDEPENDENT.fullmatch(item.text)]
    run = Run(items or syntax.factors)
    item = run.take()
    if _row(item, after_tilde=True) is DISTRIBUTIONS["chi_square"] and item.subscript and not run.rest:
        return Formula(Head.DISTRIBUTION, (reader.value(item.subscript),), "chi_square", syntax.span)
    return _distribution_or_density(reader, item, run, after_tilde=True) if len(run.rest) == 1 else None


def _row(item: Syntax, after_tilde: bool) -> Distribution | None:
    name = item.core.text
    if name == r"\chi":
        return DISTRIBUTIONS["chi_square"] if item.superscript and item.superscript.text == "2" else None
    if item.superscript:
        return None
    return _BY_SPELLING.get(name) or (_AFTER_TILDE.get(name) if after_tilde else None)


def _distribution_or_density(reader: Reader, item: Syntax, run: Run, after_tilde: bool) -> Formula | None:
    row = _row(item, after_tilde)
    following = run.peek()
    if row is None or following is None or (content := names.bracket(following, "()", "[]")) is None:
        return None
    parts = content.split(Level.SEMICOLON if content.is_chain(Level.SEMICOLON) else Level.GIVEN)
    parameters = parts[-1].split(Level.COMMA)
    if len(parts) > 2 or len(parameters) != len(row.parameters) or item.subscript:
        return None
    is_plain = item.core.kind is Kind.LETTER and not item.core.text.startswith(r"\mathcal") and row.name != "chi_square"
    is_function = is_plain or item.core.text in ("Beta", "Gamma")
    if not after_tilde and is_function and (len(parts) == 1 or (is_plain and row.name != "normal")):
        return None
    span = between(item, names.unadorned(run.take()))
    law = Formula(Head.DISTRIBUTION, tuple(map(reader.value, parameters)), row.name, None if parts[1:] else span)
    if parts[1:] and not after_tilde:
        law = Formula(Head.DENSITY, (reader.value(parts[0]), law), span=span)
    return scripts.decorated(reader, law, following, item)
