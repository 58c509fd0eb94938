"""Derivatives in Leibniz's notation, gradients, and differentials that stand alone."""

from collections.abc import Sequence

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, Span, add, number, symbol
from derivations.reading.context import Ambiguity
from derivations.reading.meaning import letters, names, scripts
from derivations.reading.meaning.state import Reader, Run, opaque, placed
from derivations.reading.meaning.usage import Shape
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax, run_of, spanning


def _is_sign(item: Syntax) -> bool:
    return names.is_d(item) or (names.is_operator(item, r"\partial") and not item.subscript)


def is_leibniz(fraction: Syntax) -> bool:
    if not fraction.is_a(Kind.COMMAND, r"\frac"):
        return False
    above, below = (part.factors for part in fraction.parts)
    return len(below) > 1 and _is_sign(above[0]) and _is_sign(below[0]) and below[1].kind is not Kind.SIGN


def is_operator(item: Syntax) -> bool:
    """Whether this is d/dx or the like, waiting for what it differentiates."""
    if is_leibniz(item):
        return len(item.parts[0].factors) == 1
    return names.is_operator(item, r"\partial", r"\nabla")


def with_slashes_as_fractions(items: Sequence[Syntax]) -> Sequence[Syntax]:
    """dy/dx and \\partial f(x)/\\partial x are read as the fractions that they stand for."""
    result: list[Syntax] = []
    run = Run(items)
    while item := run.peek():
        start = next((k for k in range(len(result) - 1, max(len(result) - 5, -1), -1) if _is_sign(result[k])), None)
        after = run.peek(1)
        if (
            item.is_a(Kind.SIGN, "/")
            and start is not None
            and after
            and _is_sign(after)
            and names.is_symbol(run.peek(2))
        ):
            run.take()
            below = list(run.take_many(2))
            while (after := run.peek()) and after.text == r"\partial" and names.is_symbol(run.peek(1)):
                below += run.take_many(2)
            result[start:] = [spanning(Kind.COMMAND, r"\frac", (run_of(result[start:]), run_of(below)))]
        else:
            result.append(run.take())
    return result


def leibniz(reader: Reader, fraction: Syntax, run: Run) -> Formula:
    (sign, *above), below = fraction.parts[0].factors, fraction.parts[1].factors
    body = reader.product(above) if above else _operand(reader, run)
    point = _point_after(reader, body, below, run) if above else None
    if body and point:
        body = Formula(Head.APPLY, (body, reader.value(below[1].core)))
    span = run.span_from(fraction) if run.position else fraction.span
    pieces: list[list[Syntax]] = []
    for item in below:
        if _is_sign(item) and (not pieces or len(pieces[-1]) > 1):
            pieces.append([])
        pieces[-1].append(item)
    if body is None or any(len(piece) < 2 for piece in pieces):
        return opaque(
            "a differential operator", reader.values(run_of(piece[1:]) for piece in pieces if piece[1:]), span
        )
    total = reader.value(sign.superscript) if sign.superscript else number(1)
    steps = [_variable(reader, piece, total != number(1)) for piece in pieces]
    orders = [order for _, order in steps]
    if all(order.name.isdigit() and len(order.name) < 5 for order in orders):
        orders = [number(sum(int(order.name) for order in orders))]
    if add(*orders) != total:
        return opaque(
            "a derivative whose orders differ", (body, total, *(part for step in steps for part in step)), span
        )
    kind = "total" if names.is_d(sign) else "partial"
    for variable, order in reversed(steps):
        body = _differentiated(body, variable, order, kind)
    if point and point != steps[0][0]:
        body = Formula(Head.AT, (body, steps[0][0], point))
    return placed(body, span)


def _point_after(reader: Reader, function: Formula | None, below: Sequence[Syntax], run: Run) -> Formula | None:
    """Takes the (a) of df/dx (a), where f is a bare letter and a is its variable, or f is elsewhere a function."""
    following = run.peek()
    content = names.bracket(following, "()") if following and following.kind is Kind.GROUP else None
    if content is None or function is None or function.head is not Head.SYMBOL or len(below) != 2:
        return None
    is_function = function.name in reader.context.functions or Shape.SYMBOL in reader.usage.brackets.get(
        function.name, ()
    )
    is_own = content.kind is Kind.LETTER and content.text == below[1].core.text
    is_point = is_function and (content.kind is Kind.NUMBER or names.is_symbol(content))
    if below[1].core.kind is not Kind.LETTER or below[1].subscript or not names.is_d(below[0]):
        return None
    words = "brackets after a derivative hold "
    if (is_own or is_point) and reader.choose(Ambiguity.CALL, "d", True, words + "its argument", words + "a factor"):
        return reader.value(run.take())
    return None


def _variable(reader: Reader, piece: list[Syntax], is_higher: bool) -> tuple[Formula, Formula]:
    """The variable and the order of one part of a denominator, such as dx^2."""
    sign, *items = piece
    order = sign.superscript
    script = items[-1].superscript
    if is_higher and not order and script and script.text not in ("T", r"\top") and script.kind is not Kind.GROUP:
        order, items[-1] = script, names.without_superscript(items[-1])
    with reader.binding([names.stem(items[0])]):
        variable = reader.product(items)
    return variable, reader.value(order) if order else number(1)


def _differentiated(body: Formula, variable: Formula, order: Formula, kind: str) -> Formula:
    if variable.head is Head.SYMBOL or (variable.head is Head.INDEXED and variable.args[0].head is Head.SYMBOL):
        return Formula(Head.DERIVATIVE, (body, variable, order), kind)
    is_power = variable.head is Head.POWER and variable.args[0].head is Head.SYMBOL and not variable.args[1].symbols
    is_call = variable.head is Head.CALL and len(variable.args) == 1 and variable.args[0].head is Head.SYMBOL
    if (is_power or (is_call and variable.name in ("log", "sin", "cos", "tan", "sqrt"))) and order == number(1):
        # By the chain rule, a derivative by \sigma^2 or \ln \sigma is a ratio of two by \sigma.
        ratio = (
            Formula(Head.DERIVATIVE, (part, placed(variable.args[0], None), order), kind) for part in (body, variable)
        )
        return Formula(Head.DIVIDE, tuple(ratio))
    return opaque(notation.BY_EXPRESSION, (body, variable, order), None)


def _operand(reader: Reader, run: Run) -> Formula | None:
    """What an operator differentiates: the rest of the term, or only its first part."""
    rest = run.rest
    if not rest or (rest[0].kind is Kind.SIGN and rest[0].text != "-"):
        return None
    start = next((k for k, item in enumerate(rest) if not is_operator(item)), len(rest))
    end = next((k for k in range(start + 1, len(rest)) if _ends_operand(rest, k)), len(rest))
    while end > 1 and rest[end - 1].kind is Kind.SIGN:
        end -= 1
    head = min(start + 1, end)
    content = names.bracket(rest[head - 1], "()", "[]", "{}")
    if content is None and head < end and names.stem(rest[start]) and names.bracket(rest[head], "()"):
        head += 1
    elif content is None and any(item.core.kind is Kind.OPERATOR for item in rest[start:end]):
        head = end
    elif content is None:
        head = next(
            (k for k in range(head, end) if rest[k].text in (r"\cdot", r"\times") or rest[k].gap is Gap.SPACE), end
        )
    if head < end:
        is_factor = (
            content is None or (content.kind is Kind.SUM and rest[start].text != "[]") or rest[start].superscript
        )
        is_apart = rest[head].kind is Kind.SIGN or rest[head].gap is Gap.SPACE
        default = bool(is_factor) and not (content and is_apart)
        words = "a derivative applies to "
        if not reader.choose(Ambiguity.ARGUMENT, "derivative", default, words + "the whole term", words + "one factor"):
            end = head
    return reader.product(run.take_many(end))


def _ends_operand(items: Sequence[Syntax], place: int) -> bool:
    item = items[place]
    if any(names.is_operator(earlier, r"\int", r"\sum", r"\prod") for earlier in items[: min(place, 8)]):
        return False
    return is_operator(item) or is_leibniz(item) or item.core.is_a(Kind.SIGN, "|")


def nabla_or_partial(reader: Reader, item: Syntax, run: Run) -> Formula:
    is_nabla = item.core.text == r"\nabla"
    below, above = item.subscript, item.superscript
    following = run.peek()
    if is_nabla and following and following.is_a(Kind.SIGN, r"\cdot", r"\times") and run.peek(1):
        what = notation.DIVERGENCE if run.take().text == r"\cdot" else notation.CURL
        return opaque(what, (reader.factor(run),), run.span_from(item))
    if below is None or (is_nabla and above):
        parts = (reader.factor(run),) if following and following.kind is not Kind.SIGN else ()
        what = (
            (notation.LAPLACIAN if above else notation.GRADIENT) if is_nabla else "a boundary or partial differential"
        )
        return opaque(what, (*parts, *reader.values([below, above])), run.span_from(item))
    body = _operand(reader, run)
    is_mixed = not is_nabla and all(part.kind is Kind.LETTER for part in below.factors)
    with reader.binding(names.letters_in(below) & {"i", "j", "e"}):
        variables = reader.values(below.factors if is_mixed else below.split(Level.COMMA))
    order = reader.value(above) if above else number(1)
    is_index = any(variable.name in names.INDEX_LETTERS | {r"\mu", r"\nu"} for variable in variables) and not is_nabla
    if body is None or is_index or (len(variables) > 1 and (is_nabla or above)):
        return opaque("a differential operator", (*variables, *([body] if body else [])), run.span_from(item))
    for variable in reversed(variables):
        body = _differentiated(body, variable, order, "partial")
    return placed(body, run.span_from(item))


def differential(reader: Reader, item: Syntax, run: Run) -> Formula | None:
    r"""dx or \Delta x as one quantity, or None, with nothing consumed, if the letter is a factor."""
    following, letter = run.peek(), item.core.text
    if following is None or not (names.is_d(item) or (item.kind is Kind.LETTER and letter in names.PREFIXES)):
        return None
    content = names.bracket(following, "()", "[]") if letter == "d" else None
    is_function = letter == "d" and (
        names.is_named_function(following) or bool(content and content.kind is not Kind.CHAIN)
    )
    if not (is_function or names.is_symbol(following)):
        return None
    if item.core.kind is not Kind.WORD:
        if letter in reader.context.variables or letter in reader.context.functions or following.gap is Gap.SPACE:
            return None
        default = letter not in reader.usage.bare and letter not in reader.bound and not item.superscript
        yes, no = f"${letter}$ before a symbol is its increment", f"${letter}$ is a factor"
        if not reader.choose(Ambiguity.DIFFERENTIAL, letter, default, yes, no):
            return None
    if letter != "d":
        return letters.named(reader, run.take(), run, prefix=item)
    return opaque(notation.DIFFERENTIAL, (reader.factor(run), *reader.values([item.superscript])), run.span_from(item))


def evaluated(reader: Reader, body: Formula, item: Syntax, span: Span | None) -> Formula:
    """`body` at the limits that `item` carries as scripts."""
    limits = [script for script in (item.subscript, item.superscript) if script]
    stated: list[Formula] = []
    points = []
    for limit in [part for script in limits for part in script.split(Level.COMMA)]:
        sides = limit.split(Level.RELATION)
        if len(sides) == 2 and limit.parts[1].text == "=":
            stated.append(reader.value(sides[0]))
        points.append(reader.value(sides[-1] if len(sides) == 2 and limit.parts[1].text == "=" else limit))
    mentioned = frozenset[str]().union(*(point.symbols for point in points))
    integrated = reader.usage.integrated
    by_derivative = body.args[1] if body.head is Head.DERIVATIVE and len(limits) == 1 else None
    has_rates = any(node.head is Head.PRIME and node.name == "dot" for node in body.walk())
    has_rates |= not body.symbols.isdisjoint(reader.usage.primed - reader.usage.brackets.keys())
    by_derivative = by_derivative or (symbol(min(integrated)) if has_rates and len(integrated) == 1 else None)
    variable = stated[0] if stated else by_derivative or scripts.likeliest_variable(reader, body, mentioned)
    is_held_fixed = not stated and len(limits) == 1 and points[0].head is Head.SYMBOL
    if variable is None or variable.head is not Head.SYMBOL or is_held_fixed or not item.subscript or item.primes:
        return opaque("an evaluation", (body, *stated, *points), span)
    if len(points) == len(limits) and len(set(stated)) < 2:
        return Formula(Head.BRACKET if limits[1:] else Head.AT, (body, variable, *points), span=span)
    if (
        len(limits) > 1
        or len(stated) != len(points)
        or any(part.head is not Head.SYMBOL or part.name in mentioned for part in stated)
    ):
        return opaque("an evaluation", (body, *stated, *points), span)
    for variable, point in zip(stated, points, strict=True):
        body = Formula(Head.AT, (body, variable, point))
    return placed(body, span)


def as_bound_variable(body: Formula, variable: Formula, name: str) -> tuple[Formula, Formula] | None:
    """Only a symbol can be bound, so x_1 becomes one called `name`, unless the body may hold it in another guise."""
    if variable.head is Head.SYMBOL:
        return body, variable
    if variable.head is not Head.INDEXED:
        return None
    sequence = variable.args[0]
    terms = [node for node in body.walk() if node.head is Head.INDEXED and node.args[0] == sequence]
    if sum(node == sequence for node in body.walk()) > len(terms):
        return None
    if any(
        term != variable and (term.symbols != sequence.symbols or variable.symbols != sequence.symbols)
        for term in terms
    ):
        return None
    bound = symbol(name)
    return body.transform(lambda node: placed(bound, node.span) if node == variable else node), placed(
        bound, variable.span
    )
