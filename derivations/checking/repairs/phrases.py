"""Edits of more than a token: something left out or too many, an operator, a bound, an order of factors."""

from collections.abc import Iterator

from derivations.checking.repairs.edits import RANGED, Edit, Editor, Site, Vocabulary
from derivations.checking.repairs.writing import factors_of, opposite, over, terms_of, times
from derivations.checking.structure import INFINITY, ONE, TWO, ZERO, is_call, is_infinite, whole_number
from derivations.formula.tree import Formula, Head, add, call, divide, multiply, negate, number, power


def _numbers(site: Site, _: Vocabulary) -> Iterator[Edit]:
    if site.node.head is Head.NUMBER and (whole := whole_number(site.node)) is not None:
        for value in dict.fromkeys((2 * whole, whole // 2, *range(1, 10))):
            if value and abs(value - whole) > 1:
                doubled = whole in (2 * value, value / 2)
                yield Edit(site, number(value), "number", 1.9 if doubled else 2.8, weak=not doubled)


def _operators(site: Site, _: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if node.head is Head.DIVIDE:
        yield Edit(site, args[1] if args[0] == ONE else divide(args[1], args[0]), "fraction", 2.4)
        yield Edit(site, times(args[1], args[0]), "operator", 3)
    elif node.head is Head.POWER:
        yield Edit(site, times(args[1], args[0]), "operator", 3)
    elif node.head is Head.ADD and len(args) == 2:
        yield Edit(site, multiply(*args), "operator", 3.2)
        if args[1].head is Head.NEGATE:
            yield Edit(site, add(args[1].args[0], opposite(args[0])), "order", 1.5)
    elif node.head is Head.MULTIPLY:
        for cut in range(1, len(args)):
            yield Edit(site, add(multiply(*args[:cut]), multiply(*args[cut:])), "operator", 3.2)
            yield Edit(site, divide(multiply(*args[:cut]), multiply(*args[cut:])), "operator", 3.2)
    elif node.head in (Head.SUM, Head.PRODUCT):
        yield Edit(site, Formula(Head.PRODUCT if node.head is Head.SUM else Head.SUM, args), "operator", 3)
    if site.parent is None and node.head not in (Head.DIVIDE, Head.NEGATE):
        yield Edit(site, divide(ONE, node), "fraction", 3)


def _omissions(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    """A letter, a 1 or a function left out."""
    node = site.node
    if node.head is Head.NEGATE or is_infinite(node):
        return
    if site.within not in (None, Head.ADD, Head.NEGATE) and node.symbols:
        counts = site.is_place or (site.within is Head.POWER and site.position == 1)
        for term in (ONE, negate(ONE)):
            if opposite(term) not in terms_of(node):
                yield Edit(site, add(*terms_of(node), term), "term", 2.45 if counts else 3.6)
    if site.is_index:
        return
    if node.head is not Head.NUMBER:
        yield Edit(site, call("abs", node), "absolute value", 2.5 if node.head is Head.SYMBOL else 2.7)
        yield Edit(site, call("sqrt", node), "exponent", 3.3)
    for letter in dict.fromkeys((*site.bound, *vocabulary.letters[:6])):
        if node.head not in (Head.NUMBER, Head.POWER) and letter.name not in vocabulary.arrays:
            yield Edit(site, power(node, letter), "exponent", 3.9)
        if site.within is not Head.MULTIPLY:
            yield Edit(site, power(node, TWO) if letter == node else times(letter, node), "factor", 3.4)
        if site.within not in (Head.MULTIPLY, Head.DIVIDE) and letter not in factors_of(node):
            yield Edit(site, over(node, letter), "factor", 3.5)
        if node.head is Head.NUMBER:
            yield Edit(site, letter, "symbol", 3.7)


def _extras(site: Site, _: Vocabulary) -> Iterator[Edit]:
    """A term, factor, exponent or function too many."""
    node, args = site.node, site.node.args
    if node.head in (Head.ADD, Head.MULTIPLY):
        join, kind = (add, "term") if node.head is Head.ADD else (multiply, "factor")
        for k, part in enumerate(args):
            yield Edit(site, join(*args[:k], *args[k + 1 :]), kind, 3 if part.symbols else 2.3, bool(part.symbols))
    elif node.head in (Head.DIVIDE, Head.POWER):
        kind = "factor" if node.head is Head.DIVIDE else "exponent"
        yield Edit(site, args[0], kind, 3 if args[1].symbols else 2.3, bool(args[1].symbols))
    elif node.head in (Head.CALL, Head.APPLY) and len(args) == (1 if node.head is Head.CALL else 2):
        yield Edit(site, args[-1], "function", 3, weak=not is_call(node, "transpose", "sqrt", "abs"))
    elif node.head is Head.SYMBOL and site.within is not Head.MULTIPLY:
        yield Edit(site, ONE, "symbol", 3.5, weak=True)


def _calculus(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if node.head in (Head.INTEGRAL, Head.BRACKET):
        yield Edit(site, node.with_args(*args[:2], args[3], args[2]), "bound", 2.5)
    if site.within in RANGED and site.position > 1:
        for bound in (ZERO, INFINITY if site.position == 3 else negate(INFINITY)):
            yield Edit(site, bound, "bound", 3.5, weak=bool(node.symbols))
    if node.head in (*RANGED, Head.DERIVATIVE):
        for letter in vocabulary.letters:
            if letter != args[1] and letter.name in args[0].symbols:
                yield Edit(site, node.with_args(args[0], letter, *args[2:]), "index", 2.6)
    if node.head is Head.INDEXED and len(args) == 3:
        yield Edit(site, node.with_args(args[0], args[2], args[1]), "index", 2.3)
    if node.head is Head.APPLY:
        function = args[0]
        base, order = (
            (function.args[0], whole_number(function.args[1])) if function.head is Head.PRIME else (function, 0)
        )
        if function.head is Head.INVERSE:
            yield Edit(site, node.with_args(function.args[0], *args[1:]), "function", 2.5)
        elif order is not None and len(args) == 2:
            for other in (order + 1, order - 1)[: order + 1]:
                primed = Formula(Head.PRIME, (base, number(other)), function.name if order else "prime")
                yield Edit(site, node.with_args(primed if other else base, args[1]), "function", 2.5)


def _matrices(site: Site, vocabulary: Vocabulary) -> Iterator[Edit]:
    node, args = site.node, site.node.args
    if not vocabulary.has_arrays or not node.symbols:
        return
    if node.head is Head.MULTIPLY:
        for k in range(len(args) - 1):
            yield Edit(site, node.with_args(*args[:k], args[k + 1], args[k], *args[k + 2 :]), "order", 1.9)
        if len(args) > 2:
            yield Edit(site, node.with_args(*args[::-1]), "order", 2.4)
    if node.head not in (Head.NEGATE, Head.ADD) and not site.is_index:
        yield Edit(site, call("transpose", node), "transpose", 2.1)
        yield Edit(site, power(node, negate(ONE)), "exponent", 2.9)


LARGER: tuple[Editor, ...] = (_numbers, _operators, _omissions, _extras, _calculus, _matrices)
