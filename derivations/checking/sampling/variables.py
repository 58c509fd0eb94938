"""The scalar variables of a claim, drawn one after another, each within the bounds that the earlier ones leave it."""

from dataclasses import dataclass
from random import Random

from flint import acb, arb, fmpq

from derivations.checking.comparison import criterion
from derivations.checking.evaluation import conditions
from derivations.checking.evaluation.arithmetic import Value
from derivations.checking.evaluation.compiler import Code, Compiler, Scope
from derivations.checking.evaluation.failures import LOCAL_FAILURES, NoValue, Unsettled
from derivations.checking.evaluation.roots import fraction_near
from derivations.checking.premises.dependence import bare_nodes
from derivations.checking.premises.model import Model
from derivations.checking.sampling.rounds import Kind, Round
from derivations.checking.structure import EXPECTATIONS, ITERATED, degree, is_equation, nodes, symbols_of
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, subtract

_ATTEMPTS = 24


@dataclass(frozen=True)
class _Test:
    """A condition, checked as soon as its last variable is drawn. If it is linear in that, it also gives a bound."""

    holds: Code
    gap: Code | None  # positive where it holds
    is_implied: bool


class Variables:
    def __init__(self, model: Model, compiler: Compiler, is_costly: bool) -> None:
        self.model, self.compiler = model, compiler
        self.doubts: list[str] = []
        self.failure: NoValue | None = None
        every = list(nodes(model.formulas))
        self.sizes = symbols_of(model.dimensions)
        self.counts = symbols_of(bound for node in every if node.head in ITERATED for bound in node.args[2:])
        self._sets = {subject.name: kind for subject, kind in model.numbers.items() if subject.head is Head.SYMBOL}
        self._declared = frozenset(name for name, kind in self._sets.items() if kind in "NZ")
        self.integers = model.integers | self._declared
        self._are_small = is_costly or model.letters.has_arrays or any(node.head is Head.INDEXED for node in every)
        self.names = self._in_order()
        self._uses_implied = True
        self._tests: dict[str | None, list[_Test]] = {}
        for condition in model.conditions + model.implied:
            self._add_test(condition, condition not in model.conditions)
        listed = filter(None, map(_listed, model.conditions))
        self._options = {name: list(map(compiler, values)) for name, values in listed}

    def relax(self) -> bool:
        """Stop taking for granted what the assumptions seem to contradict. False if there was nothing to drop."""
        if not self._uses_implied or (not self.model.implied and self.integers == self._declared):
            return False
        self._uses_implied, self.integers = False, self._declared | self.sizes | self.counts
        self._tests = {name: [test for test in tests if not test.is_implied] for name, tests in self._tests.items()}
        if self.model.implied:
            self.doubts.append("a sum's range is reversed or an index lies outside it, and authors differ on those")
        return True

    def _in_order(self) -> list[str]:
        """Sizes first, then other integers, then what is most tightly bounded."""
        model = self.model
        bare = {node.name for formula in model.formulas for node in bare_nodes(formula) if node.head is Head.SYMBOL}
        bare |= symbols_of(i for node in nodes(model.formulas) if node.head is Head.INDEXED for i in node.args[1:])
        names = (bare & symbols_of(model.formulas) | self.sizes) - model.shapes.keys() - model.chance.random
        lone = [min(condition.symbols) for condition in model.conditions if len(condition.symbols) == 1]

        def rank(name: str) -> tuple[bool, bool, bool, int, str]:
            return name not in self.sizes, name not in self.counts, name not in self.integers, -lone.count(name), name

        return sorted(names - model.traits.keys(), key=rank)

    def _add_test(self, condition: Formula, is_implied: bool) -> None:
        try:
            holds = (
                self._lenient(condition) if is_equation(condition) else conditions.condition(self.compiler, condition)
            )
        except Unsettled:
            self.doubts.append(f"the assumption ${to_latex(condition)}$ could not be checked")
            return
        is_scalar = condition.symbols <= set(self.names) and not condition.has(Head.INDEXED, Head.APPLY, *EXPECTATIONS)
        last = max(condition.symbols, key=self.names.index) if is_scalar and condition.symbols else None
        gap = None
        if last is not None and condition.head is Head.RELATION and condition.name[0] in "<>":
            difference = subtract(*(condition.args if condition.name[0] == ">" else condition.args[::-1]))
            gap = self.compiler(difference) if degree(difference, frozenset({last})) == 1 else None
        self._tests.setdefault(last, []).append(_Test(holds, gap, is_implied))

    def _lenient(self, equation: Formula) -> Code:
        """For an equation with nothing to solve for: its sides must be defined, and not be seen to differ."""
        test = criterion(self.compiler, equation)
        return lambda scope: test(scope).holds

    def passes(self, name: str | None, scope: Scope) -> bool:
        """The conditions that this variable completes; with None, those that need the whole point."""
        if name is not None and name in self.integers:
            whole, least = self.compiler.numbers.whole(scope[name]), self._least(name)
            if whole is None or (least is not None and whole < least):
                return False
        elif name is not None and self._sets.get(name) == "Q" and type(scope[name]) is not fmpq:
            return False
        try:
            return all(test.holds(scope) for test in self._tests.get(name, ()))
        except LOCAL_FAILURES as failure:
            self.failure = failure
            return False

    def _least(self, name: str) -> int | None:
        """A letter that is only seen to be an integer is taken to be a natural number."""
        if name in self.sizes:
            return 2
        kind = self._sets.get(name)
        return None if kind == "Z" or (kind != "N" and not self._uses_implied) else 0

    def _bounds(self, name: str, scope: Scope) -> tuple[Value | None, Value | None]:
        lower: list[Value] = []
        upper: list[Value] = []
        for gap in (test.gap for test in self._tests.get(name, ()) if test.gap):
            try:
                at_zero, at_one = gap({**scope, name: fmpq(0)}), gap({**scope, name: fmpq(1)})
                if type(at_one) in (fmpq, arb) and (slope := at_one - at_zero) != 0:
                    edge = -at_zero / slope
                    (lower if slope > 0 else upper).append(edge if type(edge) is fmpq else fraction_near(edge))
            except LOCAL_FAILURES:
                continue
        return max(lower, default=None), min(upper, default=None)

    def draw(self, position: int, scope: Scope, this: Round, random: Random) -> bool:
        """Give the next variable a value that meets its conditions, if one is found."""
        name = self.names[position]
        lower, upper = self._bounds(name, scope)
        if lower is not None and upper is not None and lower > upper:
            return False
        for attempt in range(_ATTEMPTS):
            if name in self._options and attempt < _ATTEMPTS // 2:
                scope[name] = random.choice(self._options[name])(scope)
            elif this.kind is Kind.SPECIAL and position and attempt == 0 and random.random() < 0.4:
                sign = 1 if name in self.integers else random.choice((1, 1, -1))
                scope[name] = sign * self.compiler.numbers.re(scope[self.names[position - 1]])
            elif name in self.integers:
                scope[name] = fmpq(self._integer(position, attempt, (lower, upper), this, random))
            elif self._sets.get(name) == "C":
                # Eighths are exact as balls.
                parts = (this.real(random, 2 * position + k, attempt, None, None) for k in (0, 1))
                scope[name] = acb(*(arb((part * 8).ceil()) / 8 for part in parts))
            else:
                scope[name] = this.real(random, position, attempt, lower, upper)
            if self.passes(name, scope):
                return True
        return False

    def _integer(self, position: int, attempt: int, bounds: tuple[Value, Value], this: Round, random: Random) -> int:
        name = self.names[position]
        lowest = [int(bounds[0].ceil())] if bounds[0] is not None else []
        lowest += [least] if (least := self._least(name)) is not None else []
        lower, upper = max(lowest, default=None), None if bounds[1] is None else int(bounds[1].floor())
        if name in self.sizes and attempt == 0 and lower is not None and upper is None:
            # Distinct sizes in both orders, and equal ones, at which what does not otherwise fit can be seen to fail.
            return lower + (len(self.sizes) - 1 - position, 1, position, 0, random.randrange(3))[this.number % 5] % 4
        if name in self.sizes or (self.model.chance.random and name in self.counts):
            cap = 3
        else:
            cap = 6 if self._are_small else 60 if name in self.counts else 10**12
        return this.integer(random, position, attempt, lower, upper, cap)


def _listed(condition: Formula) -> tuple[str, list[Formula]] | None:
    """The variable and its values, where the condition lists them as numbers."""
    options = condition.args
    if condition.head is not Head.OR or not options or not all(map(is_equation, options)):
        return None
    subject, values = options[0].args[0], [option.args[1] for option in options]
    is_list = subject.head is Head.SYMBOL and all(option.args[0] == subject for option in options)
    return (subject.name, values) if is_list and not symbols_of(values) else None
