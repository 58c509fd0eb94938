"""The workspace of one attempt at a proof: values of formulas, what is assumed of them, and the steps taken."""

from collections.abc import Callable, Sequence
from typing import Any

from derivations.checking.proving.failures import Budget, require
from derivations.checking.proving.letters import Letters
from derivations.checking.proving.ring import Atom, Bound, Value
from derivations.checking.proving.signs import RELATION_SIGNS, ZERO, Domain
from derivations.formula import tree
from derivations.formula.tree import Formula, Head

type Step = tuple[str, tuple[Formula | Value, ...]]  # prose with a {} for each formula


class Algebra(Domain):
    def __init__(
        self, letters: Letters, rule: Callable[[Algebra, Formula], Value], thorough: bool, width: int, budget: Budget
    ) -> None:
        super().__init__(width, budget)
        self.letters, self.thorough, self._rule = letters, thorough, rule
        self.consults = False  # whether SymPy may be asked for a candidate
        self.integers = set(letters.integers)
        self.solved: dict[Atom, Formula] = {}  # atoms that an assumed equation eliminates
        self.equations: list[Value] = []  # the other assumed equations, as values that vanish
        self.for_all_indices: list[Callable[[Formula], None]] = []  # called on each new indexed term
        self.forks: list[Value] = []  # values whose sign would have helped
        self.matrices: Any = None  # the matrix algebra, once one is needed
        self.steps: list[Step] = []
        self.methods: list[str] = []
        self._values: dict[int, tuple[Formula, Value]] = {}
        self._dummies: list[tuple[Formula, tuple[Any, ...]]] = []

    def value(self, formula: Formula) -> Value:
        if id(formula) not in self._values:
            self.spend(1)
            self._values[id(formula)] = (formula, self._rule(self, formula))
        return self._values[id(formula)][1].current()

    def settled(self, formula: Formula) -> Value:
        """The value, worked out again if an atom was refined on the way, so that all parts are in the same terms."""
        for _ in range(2):
            self._values.clear()
            revisions, value = self.revisions, self.value(formula)
            if value == 0 or revisions == self.revisions:
                break
        return value

    def forget(self) -> None:
        self._values.clear()

    def at(self, formula: Formula, variable: Formula, point: Value) -> Value:
        return self.value(formula.substitute({variable.name: point.formula}))

    def note(self, method: str, prose: str, *formulas: Formula | Value) -> None:
        self.methods.append(method)
        self.steps.append((prose, formulas))

    def unknown(self, kind: str, args: tuple[Value, ...], formula: Formula, **traits: Any) -> Value:
        """The atom of this kind with these arguments, which is made if it is new."""
        if atom := self.find(kind, *args):
            return self.resolved(atom)
        traits.setdefault("real", all(arg.is_real for arg in args))
        return self.adjoin(Atom(kind, args, formula, **traits))

    def function(self, name: str, *args: Value, **traits: Any) -> Value:
        return self.unknown(name, args, tree.call(name, *(arg.formula for arg in args)), **traits)

    def resolved(self, atom: Atom) -> Value:
        return self.value(self.solved[atom]) if atom in self.solved else self.of(atom)

    def symbol(self, formula: Formula) -> Value:
        return self.unknown(f"symbol {formula.name}", (), formula, integer=formula.name in self.integers)

    def atom_of(self, variable: Formula) -> Atom:
        atom = self.symbol(variable).atom
        require(atom)
        assert atom is not None
        return atom

    def dummy(self, like: Formula, bounds: Sequence[Bound], avoid: frozenset[str], integer: bool = False) -> Formula:
        """A variable within the bounds. One that is not in use is used again, since atoms are few."""
        traits = (integer, *bounds)
        for variable, known in self._dummies:
            if variable.name not in avoid and known == traits:
                return variable
        taken = self.letters.free | avoid | {variable.name for variable, _ in self._dummies}
        names = (
            name for name in (like.name, *("jklmpq" if integer else "tsuvwz")) if name not in taken and "[" not in name
        )
        variable = tree.symbol(name) if (name := next(names, "")) else tree.fresh_symbol("k" if integer else "t", taken)
        self._dummies.append((variable, traits))
        self.integers = self.integers | {variable.name} if integer else self.integers - {variable.name}
        self.confine(self.atom_of(variable), bounds)
        return variable

    @property
    def pi(self) -> Value:
        return self.unknown("pi", (), tree.constant("pi"))

    @property
    def i(self) -> Value:
        if not (atom := self.find("i")):
            atom = Atom("i", (), tree.constant("i"), real=False)
            self.adjoin(atom)
            self.relate(atom, 2, self.number(-1))
        return self.of(atom)

    def parts(self, value: Value) -> tuple[Value, Value]:
        """x and y in x + iy. They are real unless the value has other atoms that may not be."""
        unit = self.find("i")
        if unit is None or unit not in value.atoms:
            return value, self.number(0)
        if unit in value.below.atoms:
            require(all(atom.real or atom is unit for atom in value.below.atoms))
            mirror = value.below.replace(unit, -self.i)
            norm = value.below * mirror
            first, second = self.parts(value.above * mirror)
            return first / norm, second / norm
        first, second = value.by_power(unit)
        return first, second

    def nonzero(self, value: Value) -> bool:
        if value.is_real:
            return 0 not in self.signs(value)
        return all(exponent < 0 or self._nonzero_factor(factor) for factor, exponent in value.factors()[1])

    def _nonzero_factor(self, factor: Value) -> bool:
        if self.stated_nonzero(factor) or (factor.atom and factor.atom.kind in ("exp", "i")):
            return True
        first, second = self.parts(factor)
        real = first.is_real and second.is_real
        return real and any(0 not in self.signs(part) for part in (first, second, first**2 + second**2))

    def vanishes(self, value: Value) -> bool:
        numerator = value.current().numerator
        return numerator.is_zero() or any((numerator % known.current().numerator).is_zero() for known in self.equations)

    def decide(self, condition: Formula) -> bool | None:
        """Whether a condition holds on the whole domain, fails on all of it, or neither is known."""
        if condition.head in (Head.AND, Head.OR):
            decisive = condition.head is Head.OR
            answers = [self.decide(part) for part in condition.args]
            return decisive if decisive in answers else None if None in answers else not decisive
        if condition.head is not Head.RELATION or condition.name not in RELATION_SIGNS:
            return None
        gap = self.value(condition.args[0]) - self.value(condition.args[1])
        signs, wanted = ZERO if self.vanishes(gap) else self.signs(gap), RELATION_SIGNS[condition.name]
        if signs <= wanted or not signs & wanted:
            return signs <= wanted
        self.forks.append(gap)
        return None

    def separate(self, value: Value, depends: Callable[[Atom], bool]) -> list[tuple[Value, Value]]:
        """The value as a sum of products: a coefficient without the dependent atoms, and a term of them."""
        content, factors = value.below.factors()
        moving = self.product(f**e for f, e in factors if any(map(depends, f.atoms)))
        fixed = self.product(f**e for f, e in factors if not any(map(depends, f.atoms))) * content
        dependent = {atom for atom in value.atoms if depends(atom)}
        groups: dict[tuple[tuple[Atom, int], ...], Value] = {}
        for coefficient, powers in value.monomials():
            key = tuple(power for power in powers if power[0] in dependent)
            rest = self.product(self.of(atom) ** k for atom, k in powers if atom not in dependent) * coefficient
            groups[key] = groups[key] + rest if key in groups else rest
        return [(c / fixed, self.product(self.of(atom) ** k for atom, k in key) / moving) for key, c in groups.items()]

    def split(self, value: Value, variable: Formula) -> list[tuple[Value, Value]]:
        return self.separate(value, lambda atom: variable.name in atom.formula.symbols)

    def coefficients(self, value: Value, variable: Formula) -> list[Value] | None:
        """The value as a polynomial in the variable, from the constant term up, if it is one."""
        own, value = self.atom_of(variable), value.current()
        hidden = any(atom is not own and variable.name in atom.formula.symbols for atom in value.atoms)
        return None if hidden or own in value.below.atoms else value.by_power(own)
