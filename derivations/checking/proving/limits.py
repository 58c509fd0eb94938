"""Limits, from the leading term of an expansion on each side."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import factorial

from derivations.checking.proving import powers
from derivations.checking.proving.algebra import Algebra
from derivations.checking.proving.asymptotics import EXACT, NOUGHT, Expansions, Series
from derivations.checking.proving.calculus import Range, differentiate, is_continuous, is_regular_at, worked_out
from derivations.checking.proving.failures import OutOfReach, require
from derivations.checking.proving.ring import Atom, Bound, Value
from derivations.checking.proving.waves import cos_sin
from derivations.checking.structure import INFINITY, ITERATED, MINUS_INFINITY, ONE, ZERO, is_infinite, rewrite
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

type Limit = Value | int  # 1 and −1 stand for the infinities

_DEPTHS = (2, 4, 8)
_NEAR = 1000
_COUNTERS = ("n", "N", "k", "m")


def limit_of(algebra: Algebra, node: Formula) -> Limit:
    body, variable, point = node.args
    if point == INFINITY and (integral := _as_riemann_sum(algebra, body, variable)):
        algebra.note("Riemann sums", "These are Riemann sums of a continuous function, so {} is {}.", node, integral)
        return algebra.value(integral)
    if is_infinite(point):
        found = approach(algebra, body, variable, None, -1 if point == INFINITY else 1)
    else:
        sides = {"+": (1,), "-": (-1,)}.get(node.name, (1, -1))
        found, *others = (approach(algebra, body, variable, algebra.value(point), side) for side in sides)
        require(all(type(other) is type(found) and other == found for other in others))
    shown = found if isinstance(found, Value) else INFINITY if found > 0 else MINUS_INFINITY
    algebra.note("asymptotic expansion", "The leading term of its expansion shows that {} is {}.", node, shown)
    return found


def _as_riemann_sum(algebra: Algebra, body: Formula, count: Formula) -> Formula | None:
    """The integral of g over [0, 1], where the body is the sum of g(k/n)/n."""
    factors = body.args if body.head is Head.MULTIPLY else body.args[:1] if body.head is Head.DIVIDE else (body,)
    sums = [node for node in body.walk() if node.head in ITERATED]
    if len(sums) != 1 or sums[0].head is not Head.SUM or sums[0] not in factors or body.has(Head.INDEXED):
        return None
    term, index, lower, upper = sums[0].args
    if lower not in (ZERO, ONE) or upper not in (count, tree.subtract(count, ONE)) or index.name in body.symbols:
        return None
    n = algebra.dummy(count, [Bound(algebra.number(0), 1)], body.symbols)
    ends = [Bound(algebra.number(0), 1, False), Bound(algebra.number(1), -1, False)]
    x = algebra.dummy(tree.symbol("x"), ends, body.symbols | {n.name})
    general = rewrite(body, lambda node: term if node is sums[0] else None)
    with suppress(OutOfReach):
        height = algebra.settled(tree.multiply(n, general.substitute({index.name: tree.multiply(n, x), count.name: n})))
        if n.name not in height.symbols and is_continuous(algebra, height.formula, x):
            return Formula(Head.INTEGRAL, (height.formula, x, ZERO, ONE))
    return None


def finite(limit: Limit) -> Value:
    if not isinstance(limit, Value):
        raise OutOfReach
    return limit


def evaluated_at(algebra: Algebra, node: Formula) -> Value:
    body, variable, *points = node.args
    body = worked_out(algebra, body, elsewhere=True)
    require(not body.has(Head.ANTIDERIVATIVE))
    if node.head is Head.AT:
        value = algebra.value(body.substitute({variable.name: points[0]}))
        if node.args[0].has(Head.DERIVATIVE):
            algebra.note("differentiation", "By the rules of differentiation, {} is {}.", node, value)
        return value
    lower, upper = (_at_an_end(algebra, body, variable, *end) for end in zip(points, (1, -1), strict=True))
    return upper - lower


def _at_an_end(algebra: Algebra, body: Formula, variable: Formula, end: Formula, side: int) -> Value:
    if is_infinite(end):
        return finite(approach(algebra, body, variable, None, -1 if end == INFINITY else 1))
    try:
        return algebra.value(body.substitute({variable.name: end}))
    except OutOfReach:
        return finite(approach(algebra, body, variable, algebra.value(end), side))


def approach(algebra: Algebra, body: Formula, variable: Formula, point: Value | None, side: int) -> Limit:
    """The limit at the point from above (side 1) or below. None is the infinity that is reached from that side."""
    if point is not None and is_regular_at(algebra, body, variable, point, closed=False):
        return algebra.at(body, variable, point)
    ends = (point, algebra.number(-side * _NEAR) if point is None else point + Fraction(side, _NEAR))
    counts = any(part.head in ITERATED and variable.name in tree.add(*part.args[2:]).symbols for part in body.walk())
    if variable.name in _COUNTERS:  # rⁿ with a negative r is a sequence
        bases = (
            part.args[0] for part in body.walk() if part.head is Head.POWER and variable.name in part.args[1].symbols
        )
        counts |= any(variable.name not in base.symbols and not algebra.positive(algebra.value(base)) for base in bases)
    avoid = body.symbols - {variable.name} | (point.symbols if point is not None else frozenset())
    dummy = algebra.dummy(variable, Range(*ends[::side]).bounds, avoid, integer=counts and point is None)
    value = algebra.settled(body.substitute({variable.name: dummy}))
    for depth in _DEPTHS if algebra.thorough else _DEPTHS[:2]:
        try:
            expansion = _Expansion(algebra, depth, dummy, point, side, avoid)
            return expansion.limit(expansion.of(value))
        except OutOfReach:
            continue
    raise OutOfReach


class _Expansion(Expansions):
    def __init__(
        self, algebra: Algebra, depth: int, variable: Formula, point: Value | None, side: int, avoid: frozenset[str]
    ) -> None:
        super().__init__(algebra, depth, avoid | {variable.name})
        self.variable, step = variable, algebra.number(side)
        terms = {Fraction(-1): -step} if point is None else {NOUGHT: point, Fraction(1): step}
        self._atoms = {algebra.atom_of(variable): self.make(terms)}

    def of(self, value: Value) -> Series:
        value = value.current()
        if self.variable.name not in value.symbols:
            return self.constant(value)
        content, factors = value.factors()
        parts = (self.power(self._of_polynomial(factor), Fraction(exponent)) for factor, exponent in factors)
        return reduce(self.multiply, parts, self.constant(content))

    def _of_polynomial(self, polynomial: Value) -> Series:
        terms = []
        for coefficient, term in self.algebra.split(polynomial, self.variable):
            factors = (self.power(self._of_atom(atom), Fraction(k)) for atom, k in next(term.monomials())[1])
            terms.append(reduce(self.multiply, factors, self.constant(coefficient)))
        return reduce(self.add, terms, Series({}))

    def _of_atom(self, atom: Atom) -> Series:
        if atom not in self._atoms:
            self._atoms[atom] = self._of_function(atom)
        return self._atoms[atom]

    def _of_function(self, atom: Atom) -> Series:
        if atom.kind == "parity":
            return Series({}, NOUGHT)
        require(atom.args and atom.formula.head not in (*ITERATED, Head.INTEGRAL, Head.INDEXED))
        if atom.formula.head is Head.APPLY:
            return self._of_unknown_function(atom)
        inner = self.of(atom.args[0])
        match atom.kind:
            case "exp":
                return self.exp(inner)
            case "log":
                return self.log(inner)
            case "root":
                return self.power(inner, Fraction(1, atom.args[1].whole or 1))
            case "odd root":
                sign = self.sign(inner)
                return self.times(self.power(self.times(inner, sign), Fraction(1, atom.args[1].whole or 1)), sign)
            case "abs":
                require(atom.args[0].is_real)
                return self.times(inner, self.sign(inner))
            case "sign":
                return self.constant(self.sign(inner))
            case "power":
                return self.exp(self.multiply(inner, self.log(self.of(atom.args[1]))))
        if (centre := self.centre(inner)) is None:
            require(atom.args[0].is_real)
            return self._far_out(atom.kind, inner)
        return self._near(atom.kind, *centre)

    def _near(self, kind: str, centre: Value, small: Series) -> Series:
        if kind in ("cos", "sin"):
            cosine, sine = cos_sin(self.algebra, centre)
            cycle = (cosine, -sine, -cosine, sine)
            return self.taylor(small, lambda k: cycle[(k - (kind == "sin")) % 4] / factorial(k))
        x = self.variable
        if kind == "rgamma" and centre.whole is not None and -20 < centre.whole <= 0:
            return self.multiply(self.add(self.constant(centre), small), self._near(kind, centre + 1, small))
        require(kind in ("atan", "asin", "erf", "rgamma", "digamma"))
        function = tree.divide(tree.number(1), tree.call("gamma", x)) if kind == "rgamma" else tree.call(kind, x)
        require(is_regular_at(self.algebra, function, x, centre, closed=False))
        return self._by_derivatives(function, centre, small)

    def _by_derivatives(self, function: Formula, centre: Value, small: Series) -> Series:
        derivatives = [function]

        def coefficient(k: int) -> Value:
            if k == len(derivatives):
                derivatives.append(differentiate(derivatives[-1], self.variable))
            return self.algebra.at(derivatives[k], self.variable, centre) / factorial(k)

        return self.taylor(small, coefficient)

    def _of_unknown_function(self, atom: Atom) -> Series:
        """An unknown function is taken to be smooth."""
        function, *arguments = atom.formula.args
        moving = [k for k, argument in enumerate(arguments) if self.variable.name in argument.symbols]
        require(len(moving) == 1 and self.variable.name not in function.symbols and not function.has(Head.INVERSE))
        if (centre := self.centre(self.of(self.algebra.value(arguments[moving[0]])))) is None:
            raise OutOfReach
        arguments[moving[0]] = self.variable
        return self._by_derivatives(atom.formula.with_args(function, *arguments), *centre)

    def _far_out(self, kind: str, inner: Series) -> Series:
        if kind in ("cos", "sin"):
            return Series({}, NOUGHT)
        if kind == "floor":
            return self.add(inner, Series({}, NOUGHT))
        sign = self.limit(inner)
        require(isinstance(sign, int) and (inner.scale is None or inner.scale.lead < 0))
        inverse = self.plain(self.power(inner, Fraction(-1)))
        require(inverse.lead > 0)
        if kind == "atan":
            quarter = self.algebra.pi * sign / 2
            return self.taylor(inverse, lambda k: Fraction(k % 2 * (k % 4 - 2), k) if k else quarter)
        if kind == "erf":
            return Series({NOUGHT: self.algebra.number(0) + sign}, Fraction(self.depth))
        require(kind == "rgamma" and sign == 1)
        constant = powers.log(self.algebra, 2 * self.algebra.pi) / 2
        stirling = [
            self.multiply(self.add(inner, self.constant(-powers.HALF)), self.log(inner)),
            self.times(inner, -1),
            self.times(inverse, Fraction(1, 12)),
            Series({NOUGHT: constant}, min(3 * inverse.lead, EXACT - 1)),
        ]
        return self.exp(self.times(reduce(self.add, stirling), -1))
