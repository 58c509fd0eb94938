"""Expectations by linearity, independence and known laws. What is left of them are atoms."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from derivations.checking.evaluation.conditions import is_condition
from derivations.checking.proving import special, sums
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Bound, Value
from derivations.checking.proving.signs import side_of
from derivations.checking.structure import ALWAYS, EXPECTATIONS, ONE, ZERO, letter_of, rewrite
from derivations.formula import tree
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.tree import Formula, Head

type Pairs = frozenset[frozenset[Formula]]

_OPPOSITES = {">": "<=", ">=": "<", "!=": "="}


def draws(algebra: Algebra, node: Formula) -> list[Formula]:
    """The random variables and random terms that the value of a formula varies with."""
    if node.symbols.isdisjoint(algebra.letters.random):
        return []
    if node.head in EXPECTATIONS:
        given = node.args[1:] if node.head is not Head.COVARIANCE else ()
        return [draw for part in given if not is_condition(part) for draw in draws(algebra, part)]
    if letter_of(node) in algebra.letters.random:
        return [node]
    return list(dict.fromkeys(draw for arg in node.args for draw in draws(algebra, arg)))


def moment(algebra: Algebra, node: Formula) -> Value:
    """An expectation, a variance or a covariance."""
    count = 2 if node.head is Head.COVARIANCE else 1
    first, second, given = algebra.value(node.args[0]), algebra.value(node.args[count - 1]), node.args[count:]
    value = mean(algebra, first, given)
    if node.head is not Head.EXPECTATION:
        require(first.is_real and second.is_real)
        value = mean(algebra, first * second, given) - value * mean(algebra, second, given)
    if value.atom is None:
        algebra.note("linearity of expectation", "By linearity and what is assumed of the laws, {} is {}.", node, value)
    return value


def mean(algebra: Algebra, value: Value, given: Sequence[Formula] = (), distinct: Pairs = frozenset()) -> Value:
    known = {part for part in given if part.head is Head.SYMBOL}
    terms = algebra.separate(value.current(), lambda atom: bool(set(draws(algebra, atom.formula)) - known))
    return algebra.total(c * (1 if term == 1 else _of_term(algebra, term, given, distinct)) for c, term in terms)


def _of_term(algebra: Algebra, term: Value, given: Sequence[Formula], distinct: Pairs) -> Value:
    algebra.spend(5)
    for atom in term.above.atoms:
        if atom.kind == "sum":
            body, indices = sums.opened(algebra, atom.formula, term.symbols.union(*(part.symbols for part in given)))
            total = mean(algebra, term / algebra.of(atom) * algebra.value(body), given, distinct)
            for index in reversed(indices):
                total = sums.sum_over(algebra, total, index)
            return total
    if not given and term.atom and term.atom.formula.head is Head.EXPECTATION:  # the tower rule
        return mean(algebra, algebra.value(term.atom.formula.args[0]))
    sources = draws(algebra, term.formula)
    if given or any(node.bound for node in term.formula.walk()):
        return _atom(algebra, term, given)
    for first, second in combinations(sources, 2):
        if _are_siblings(algebra, first, second) and (pair := frozenset((first, second))) not in distinct:
            places = zip(first.args[1:], second.args[1:], strict=True)
            same = algebra.product(special.kronecker(algebra, *map(algebra.value, ends)) for ends in places)
            apart = _of_term(algebra, term, given, distinct | {pair})
            merged = rewrite(term.formula, {second: first}.get)
            return apart if same == 0 else apart + same * (mean(algebra, algebra.value(merged), (), distinct) - apart)
    if len(sources) == 1:
        return _by_its_law(algebra, term, sources[0])
    factors = term.factors()[1]
    for source in sources:
        own = [(f, e) for f, e in factors if source in draws(algebra, f.formula)]
        if all(draws(algebra, f.formula) == [source] for f, _ in own) and _is_independent(algebra, source, sources):
            part = algebra.product(factor**exponent for factor, exponent in own)
            return mean(algebra, part) * mean(algebra, term / part, (), distinct)
    return _atom(algebra, term, given)


def _are_siblings(algebra: Algebra, first: Formula, second: Formula) -> bool:
    """Whether these are terms of one sequence of independent draws."""
    letters = algebra.letters
    if not (first.head is second.head is Head.INDEXED and first.args[0] == second.args[0]):
        return False
    stated = [subject for group in letters.independent for subject in group if subject.head is Head.INDEXED]
    general = [s for s in stated if all(index.head is Head.SYMBOL for index in s.args[1:])]
    alone = [group[0] for group in letters.independent if len(group) == 1]
    is_family = letter_of(first) in map(letter_of, [*general, *alone]) or _law_of(algebra, first) is not None
    return is_family and len(first.args) == len(second.args) and not letters.is_array(first.args[0])


def _is_independent(algebra: Algebra, source: Formula, sources: Sequence[Formula]) -> bool:
    """Of all the others together. Siblings have been told apart already."""
    kin = [other for other in sources if other != source and letter_of(other) == letter_of(source)]
    strangers = [other for other in sources if letter_of(other) != letter_of(source)]
    for group in algebra.letters.independent:
        if set(sources) <= set(group):
            return True
    if not all(_are_siblings(algebra, source, other) for other in kin):
        return False
    names = {letter_of(other) for other in sources}
    groups = (
        {letter_of(s) for s in group if all(i.head is Head.SYMBOL for i in s.args)}
        for group in algebra.letters.independent
    )
    return not strangers or any(names <= group for group in groups)


def _law_of(algebra: Algebra, source: Formula) -> Formula | None:
    for subject, law in (fact.args for fact in algebra.letters.laws):
        if (
            law.head is not Head.DISTRIBUTION
            or draws(algebra, law)
            or algebra.letters.has_bare_array(tree.add(subject, law))
        ):
            continue
        if subject == source or (source.head is Head.INDEXED and subject == source.args[0]):
            return law
        if subject.head is source.head is Head.INDEXED and len(subject.args) == len(source.args):
            indices = subject.args[1:]
            if subject.args[0] == source.args[0] and len({i.name for i in indices if i.head is Head.SYMBOL}) == len(
                indices
            ):
                return law.substitute({i.name: value for i, value in zip(indices, source.args[1:], strict=True)})
    return None


def _by_its_law(algebra: Algebra, term: Value, source: Formula) -> Value:
    if (law := _law_of(algebra, source)) is not None:
        row, atom = DISTRIBUTIONS[law.name], term.atoms[0]
        require(len(law.args) == len(row.parameters))
        if row.moment and len(term.atoms) == 1 and atom.formula == source and term.below == 1:
            return algebra.value(row.moment(len(term.by_power(atom)) - 1, *law.args))
        with suppress(OutOfReach):
            return _against_density(algebra, term.formula, source, law)
    return _atom(algebra, term, ())


def _against_density(algebra: Algebra, body: Formula, source: Formula, law: Formula) -> Value:
    row, x = DISTRIBUTIONS[law.name], tree.fresh_symbol("x", body.symbols | law.symbols)
    require(len(law.args) == len(row.parameters) and not body.has(*EXPECTATIONS))
    weighted = tree.multiply(rewrite(body, {source: x}.get), row.density(x, *law.args))
    return algebra.value(Formula(Head.SUM if row.discrete else Head.INTEGRAL, (weighted, x, *row.support(*law.args))))


def _atom(algebra: Algebra, term: Value, given: Sequence[Formula]) -> Value:
    def bounds() -> list[Bound]:
        signs = algebra.signs(term)
        return [Bound(algebra.number(0), side_of(signs), 0 not in signs)] if side_of(signs) else []

    formula = Formula(Head.EXPECTATION, (term.formula, *given))
    return algebra.unknown(f"expectation {given or ''}".strip(), (term,), formula, bounds=bounds)


def probability(algebra: Algebra, node: Formula) -> Value:
    events = [part for arg in node.args for part in (arg.args if arg.head is Head.TUPLE else (arg,))]
    algebra.methods.append("the rules of probability")
    if len(node.args) == 1:
        return _of_all(algebra, events)
    given = node.args[1].args if node.args[1].head is Head.TUPLE else node.args[1:]
    return _of_all(algebra, events) / _of_all(algebra, list(given))


def _of_all(algebra: Algebra, events: list[Formula]) -> Value:
    algebra.spend(5)
    events = sorted({part for event in events for part in tree.conjuncts(event)}, key=repr)
    for k, event in enumerate(events):
        rest = events[:k] + events[k + 1 :]
        if event.head is Head.OR and len(event.args) > 1:
            first, second = event.args[0], event.with_args(*event.args[1:]) if event.args[2:] else event.args[1]
            either = _of_all(algebra, [*rest, first]) + _of_all(algebra, [*rest, second])
            return either - _of_all(algebra, [*rest, first, second])
        if event.head is Head.RELATION and event.name in _OPPOSITES:
            opposite = Formula(Head.RELATION, event.args, _OPPOSITES[event.name])
            return _of_all(algebra, rest) - _of_all(algebra, [*rest, opposite])
    if not events:
        return algebra.number(1)
    event = Formula(Head.AND, tuple(events)) if len(events) > 1 else events[0]
    sources = draws(algebra, event)
    if len(sources) == 1 and (law := _law_of(algebra, sources[0])) and not DISTRIBUTIONS[law.name].discrete:
        with suppress(OutOfReach):
            return _against_density(algebra, Formula(Head.CASES, (ONE, event, ZERO, ALWAYS)), sources[0], law)
    own, others = draws(algebra, events[0]), [draw for other in events[1:] for draw in draws(algebra, other)]
    if (
        len(own) == 1
        and others
        and letter_of(own[0]) not in map(letter_of, others)
        and _is_independent(algebra, own[0], sources)
    ):
        return _of_all(algebra, events[:1]) * _of_all(algebra, events[1:])
    ends = [Bound(algebra.number(0), 1, False), Bound(algebra.number(1), -1, False)]
    return algebra.unknown(f"probability {event!r}", (), Formula(Head.PROBABILITY, (event,)), bounds=lambda: ends)
