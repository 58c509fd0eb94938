"""What follows from linear conditions, by Fourier–Motzkin elimination. A part that is not linear is an unknown."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from derivations.formula.tree import Formula, Head, conjuncts, constant, number, relation, subtract

_ONE = number(1)
_MOST_ROWS = 200  # elimination can square their number at each step

type _Form = dict[Formula, Fraction]  # the coefficient of each unknown, and under _ONE the constant
type _Row = tuple[_Form, bool]  # the form is not negative, and with True it is positive


@dataclass(frozen=True)
class Inequalities:
    rows: tuple[_Row, ...] = ()

    def given(self, conditions: Iterable[Formula]) -> Inequalities:
        return Inequalities((*self.rows, *(row for stated in conditions for row in _rows(stated))))

    def without(self, name: str) -> Inequalities:
        """For the scope of a bound variable, where the name means something else."""
        return Inequalities(tuple(row for row in self.rows if not any(name in part.symbols for part in row[0])))

    def exclude(self, left: Formula, sign: str, right: Formula) -> bool:
        """True only if that relation cannot hold."""
        rows = list(_rows(relation(left, sign, right)))
        waiting = [unknown for form, _ in rows for unknown in form]
        rows += self.rows
        while waiting:
            if (unknown := waiting.pop()) == _ONE:
                continue
            above, below = ([row for row in rows if side * row[0].get(unknown, 0) > 0] for side in (1, -1))
            if len(above) * len(below) > _MOST_ROWS:
                return False
            combined = [_eliminated(unknown, first, second) for first in above for second in below]
            rows = [row for row in rows if unknown not in row[0]] + combined
            waiting = list(dict.fromkeys([*waiting, *(part for form, _ in combined for part in form)]))
        constants = ((form.get(_ONE, 0), strict) for form, strict in rows if form.keys() <= {_ONE})
        return any(value < 0 or (strict and value == 0) for value, strict in constants)


def _eliminated(unknown: Formula, first: _Row, second: _Row) -> _Row:
    return _sum([(1 / first[0][unknown], first[0]), (-1 / second[0][unknown], second[0])]), first[1] or second[1]


def _rows(condition: Formula) -> Iterator[_Row]:
    for part in conjuncts(condition):
        if part.head is Head.MEMBER and part.args[1] == Formula(Head.NUMBER_SET, name="N"):
            yield _form(part.args[0]), False
        elif part.head is Head.MEMBER and part.args[1].head is Head.INTERVAL:
            (lower, upper), ends = part.args[1].args, part.args[1].name
            yield from _rows(relation(lower, "<=" if ends[0] == "[" else "<", part.args[0]))
            yield from _rows(relation(part.args[0], "<=" if ends[1] == "]" else "<", upper))
        elif part.head is Head.RELATION and constant("infinity") not in part.walk():
            left, right = part.args
            if part.name in (">", ">=", "="):
                yield _form(subtract(left, right)), part.name == ">"
            if part.name in ("<", "<=", "="):
                yield _form(subtract(right, left)), part.name == "<"


def _form(formula: Formula) -> _Form:
    if formula.head is Head.NUMBER:
        return _sum([(Fraction(formula.name), {_ONE: Fraction(1)})])
    if formula.head in (Head.ADD, Head.NEGATE):
        return _sum((Fraction(1 if formula.head is Head.ADD else -1), _form(term)) for term in formula.args)
    if formula.head in (Head.MULTIPLY, Head.DIVIDE) and len(formula.args) == 2:
        first, second = map(_form, formula.args)
        if formula.head is Head.MULTIPLY and first.keys() == {_ONE}:
            return _sum([(first[_ONE], second)])
        if formula.head is Head.DIVIDE and second.keys() == {_ONE}:
            return _sum([(1 / second[_ONE], first)])
    return {formula: Fraction(1)}


def _sum(terms: Iterable[tuple[Fraction, _Form]]) -> _Form:
    total: _Form = {}
    for factor, form in terms:
        for unknown, coefficient in form.items():
            total[unknown] = total.get(unknown, 0) + factor * coefficient
    return {unknown: coefficient for unknown, coefficient in total.items() if coefficient}
