"""Integrals, wherever their differentials are written."""

from collections.abc import Sequence

from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, Span, number
from derivations.reading.meaning import derivatives, names
from derivations.reading.meaning.state import Reader, Run, opaque
from derivations.reading.syntax.nodes import Kind, Syntax, run_of
from derivations.reading.syntax.vocabulary import INTEGRALS

_ONE = Syntax(Kind.NUMBER, "1", (), -1, -1)


def signs_in(item: Syntax) -> int:
    return INTEGRALS.get(item.core.text, 0) if item.core.kind is Kind.OPERATOR else 0


def is_differential(items: Sequence[Syntax], place: int) -> bool:
    if place + 1 >= len(items) or not names.is_d(items[place]):
        return False
    following = items[place + 1]
    if names.is_d(following):
        return place + 2 == len(items)  # in "d \, dx" the first d is a factor
    return names.is_symbol(following)


def _lifted(item: Syntax) -> list[Syntax]:
    r"""\frac{x \, dx}{y} as \frac{x}{y} dx, and any other item as itself."""
    if item.is_a(Kind.GROUP, "") and len(item.parts[0].factors) > 1 and is_differential(item.parts[0].factors[-2:], 0):
        return list(item.parts[0].factors)
    if not item.is_a(Kind.COMMAND, r"\frac") or derivatives.is_leibniz(item):
        return [item]
    above = list(item.parts[0].factors)
    differentials: list[Syntax] = []
    # An integral within the numerator keeps its own differential.
    spare = -balance(above) if any(map(signs_in, above)) else len(above)
    while len(above) > 1 and len(differentials) < 2 * spare and is_differential(above, len(above) - 2):
        differentials[:0] = above[-2:]
        del above[-2:]
    while above and above[-1].is_a(Kind.SIGN, r"\cdot"):
        above.pop()
    if not differentials:
        return [item]
    return [item._replace(parts=(run_of(above or [_ONE]), item.parts[1]), start=-1), *differentials]


def balance(items: Sequence[Syntax]) -> int:
    """How many more integral signs there are than differentials."""
    flat = [piece for item in items for piece in _lifted(item)]
    return sum(map(signs_in, flat)) - sum(is_differential(flat, k) for k in range(len(flat)))


def integral(reader: Reader, sign: Syntax, run: Run) -> Formula:
    body, variables, is_plain = _integrand(sign, run)
    while body and body[-1].is_a(Kind.SIGN, r"\cdot", r"\times"):
        body.pop()
    if body and body[0].is_a(Kind.SIGN, "/", r"\cdot"):
        body.insert(0, _ONE)
    bound = [names.stem(variable) + "'" * variable.primes for variable in variables if not variable.subscript]
    with reader.binding(bound):
        integrand = reader.product(body) if body else number(1)
        differentials = reader.values(variables)
    span = run.span_from(sign)
    limits = reader.values([sign.subscript, sign.superscript])
    if (
        is_plain
        and sign.core.text != r"\oint"
        and (sign.subscript or not sign.superscript)
        and (formula := _assembled(integrand, differentials, limits, signs_in(sign), span))
    ):
        return formula
    what = "an integral" + ("" if variables else " without a differential")
    return opaque(what, (integrand, *differentials, *limits), span)


def _integrand(sign: Syntax, run: Run) -> tuple[list[Syntax], list[Syntax], bool]:
    """Take the integrand and the variables, and say whether all the differentials are plain ones."""
    body: list[Syntax] = []
    variables: list[Syntax] = []
    inner, is_plain, is_open = 0, True, False
    while item := run.peek():
        if len(variables) >= signs_in(sign) and not _goes_on(sign, run, variables, is_open):
            break
        pieces = list(run.take_many(2)) if is_differential(run.items, run.position) else _lifted(run.take())
        cursor = Run(pieces)
        while piece := cursor.peek():
            if not is_differential(pieces, cursor.position):
                inner += signs_in(piece)
                body.append(cursor.take())
            elif inner:
                inner -= 1
                body += cursor.take_many(2)
            else:
                variables.append(cursor.take_many(2)[1])
                is_open = item.kind is Kind.COMMAND or _holds_no_factor(body)
                is_plain &= not piece.superscript
                if (measure := run.peek()) and not measure.gap and names.bracket(measure, "()") and not is_open:
                    is_plain = False  # as in dF(x)
                    body.append(run.take())
    return body, variables, is_plain and len(variables) >= signs_in(sign)


def _holds_no_factor(body: list[Syntax]) -> bool:
    return len(body) == sum(bool(signs_in(item)) + 2 * is_differential(body, k) for k, item in enumerate(body))


def _goes_on(sign: Syntax, run: Run, variables: list[Syntax], is_open: bool) -> bool:
    """Whether what follows the differential still belongs to the integral."""
    rest = run.rest
    if is_differential(rest, 0):
        return not sign.superscript
    if rest[0].core.is_a(Kind.SIGN, "|"):
        return False
    letter = names.stem(variables[-1])
    is_integral = any(map(signs_in, rest[:2])) and (bool(signs_in(rest[0])) or rest[0].kind is Kind.SIGN)
    if is_integral:
        rebound = any(is_differential(rest, k) and names.stem(rest[k + 1]) == letter for k in range(len(rest)))
        rebound |= any(names.stem(piece) == letter for item in rest for piece in _lifted(item)[1:])
        return not rebound and letter in names.letters_in(*rest) and _swallow(run)
    return is_open or (rest[0].is_a(Kind.SIGN, "/") and letter in names.letters_in(*rest) and balance(rest) == 0)


def _swallow(run: Run) -> bool:
    """Make the rest of the run one factor, as the inner integral of an iterated one."""
    rest = run_of(run.rest)
    run.items = [*run.items[: run.position], Syntax(Kind.GROUP, "()", (rest,), rest.start, rest.end, rest.gap)]
    return True


def _assembled(
    body: Formula, differentials: Sequence[Formula], limits: Sequence[Formula], signs: int, span: Span | None
) -> Formula | None:
    variables = []
    if len(differentials) == 1 and not limits:
        is_variable = differentials[0].head is Head.SYMBOL
        return Formula(Head.ANTIDERIVATIVE, (body, differentials[0]), span=span) if is_variable else None
    for differential in differentials:
        rebound = derivatives.as_bound_variable(body, differential, to_latex(differential))
        if rebound is None or (rebound[1] is not differential and len(limits) == 1):
            return None
        body = rebound[0]
        variables.append(rebound[1])
    if len(limits) == 1:
        return Formula(Head.REGION_INTEGRAL, (body, limits[0], *variables), span=span)
    if len(limits) == 2 and len(variables) == 1 == signs:
        return Formula(Head.INTEGRAL, (body, variables[0], *limits), span=span)
    return None
