"""Sums of terms, and the operators that may reach past a plus or a minus."""

from collections.abc import Sequence

from derivations.formula.tree import Formula, Head
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import derivatives, dots, integrals, names
from derivations.reading.meaning.state import Reader, placed
from derivations.reading.meaning.usage import bound_letters
from derivations.reading.syntax.nodes import Kind, Syntax, run_of, spanning


def signed(reader: Reader, term: Syntax) -> Formula:
    if term.parts[0].kind is Kind.EMPTY:
        raise term.unreadable(f"nothing follows this {term.text}")
    operand = reader.value(term.parts[0])
    if term.text == "+":
        return operand
    if term.text == "-":
        return Formula(Head.NEGATE, (operand,), span=term.span)
    return Formula(Head.PLUS_MINUS, (operand,), "+-" if term.text == r"\pm" else "-+", term.span)


def added(reader: Reader, syntax: Syntax) -> Formula:
    terms = list(syntax.parts)
    place = 0
    while place < len(terms) - 1:
        _reach(reader, terms, place)
        place += 1
    _reach_back(reader, terms)
    parts = dots.without_dots(Head.SUM, [reader.value(term) for term in terms])
    return placed(parts[0], syntax.span) if len(parts) == 1 else Formula(Head.ADD, tuple(parts), span=syntax.span)


def _with_factors(term: Syntax, factors: Sequence[Syntax]) -> Syntax:
    run = run_of(factors)
    return term._replace(parts=(run,), end=run.end) if term.kind is Kind.SIGNED else run


def _grouped(terms: Sequence[Syntax]) -> Syntax:
    return spanning(Kind.GROUP, "()", [spanning(Kind.SUM, "", terms)])


def _reach(reader: Reader, terms: list[Syntax], place: int) -> None:
    """Put brackets round the terms that an operator in this one takes in."""
    factors = terms[place].unsigned_factors
    operators = [
        k for k, item in enumerate(factors) if item.core.kind is Kind.OPERATOR or derivatives.is_operator(item)
    ]
    if not operators or operators[-1] == len(factors) - 1:
        return
    cut = operators[-1] + 1
    later = terms[place + 1 : place + 40]
    if integrals.balance(factors) > 0:
        count = next((k + 1 for k, term in enumerate(later) if integrals.balance(term.unsigned_factors)), 0)
        last = later[count - 1].unsigned_factors
        end = next((k for k in range(1, len(last)) if integrals.is_differential(last, k)), 0)
        if count and end and not any(map(integrals.signs_in, last)):
            cut = max(k for k, item in enumerate(factors) if integrals.signs_in(item)) + 1
            inner = [run_of(factors[cut:]), *later[: count - 1], _with_factors(later[count - 1], last[:end])]
            terms[place : place + count + 1] = [
                _with_factors(terms[place], [*factors[:cut], _grouped(inner), *last[end:]])
            ]
    elif count := _terms_taken(reader, factors[cut - 1], factors[cut:], later):
        inner = [run_of(factors[cut:]), *later[:count]]
        terms[place : place + count + 1] = [_with_factors(terms[place], [*factors[:cut], _grouped(inner)])]


def _terms_taken(reader: Reader, operator: Syntax, body: Sequence[Syntax], later: Sequence[Syntax]) -> int:
    is_derivative = derivatives.is_operator(operator)
    if not is_derivative and not names.is_operator(operator, r"\sum", r"\lim"):
        return 0
    count = 0
    for term in later:
        factors = term.unsigned_factors
        if any(item.core.kind is Kind.OPERATOR or derivatives.is_leibniz(item) for item in factors):
            break
        count += 1
    letters = set(bound_letters(operator.subscript)) if operator.subscript and not is_derivative else set()
    needed = max((k + 1 for k in range(count) if _mentions_freely(later[k], letters)), default=0)
    is_closed = len(body) == 1 and body[0].kind is Kind.GROUP
    if not count or (is_closed and not needed) or (operator.core.text == r"\lim" and not needed):
        return 0
    kind = "derivative" if is_derivative else "limit" if operator.core.text == r"\lim" else "sum"
    yes, no = f"a {kind} takes in the terms after it", f"a {kind} ends at the next plus or minus"
    return (needed or count) if reader.choose(Ambiguity.SUM_SCOPE, kind, kind == "limit", yes, no) else 0


def _mentions_freely(term: Syntax, letters: set[str]) -> bool:
    is_rebound = any(node.subscript and names.is_operator(node, r"\sum", r"\prod", r"\lim") for node in term.walk())
    return not is_rebound and bool(names.letters_in(term) & letters)


def _reach_back(reader: Reader, terms: list[Syntax]) -> None:
    r"""In x^2 + x \Big|_0^1 the bar may evaluate both terms."""
    place = next((k for k, term in enumerate(terms) if term.unsigned_factors[-1].core.is_a(Kind.SIGN, "|")), 0)
    if not place or len(factors := terms[place].unsigned_factors) < 2:
        return
    if any(
        node.kind is Kind.OPERATOR or (node.subscript and node.core.kind is Kind.GROUP)
        for term in terms[:place]
        for node in term.walk()
    ):
        return
    moving = names.letters_in(*factors[:-1]) & (reader.usage.integrated or {"x", "t"})
    default = factors[-1].superscript is not None and bool(moving & names.letters_in(terms[0]))
    words = "an evaluation bar applies to "
    if reader.choose(Ambiguity.SUM_SCOPE, "bar", default, words + "all the terms before it", words + "one term"):
        group = _grouped([*terms[:place], _with_factors(terms[place], factors[:-1])])
        terms[: place + 1] = [run_of([group, factors[-1]])]
