"""What the letters of a claim are. This is the evaluator's reading, so that a proof is about what was tested."""

from dataclasses import dataclass

from derivations.checking.premises.model import Model
from derivations.checking.structure import is_equation, key_of, letter_of, nodes, symbols_of
from derivations.formula.tree import Formula, Head


@dataclass(frozen=True)
class Letters:
    free: frozenset[str]
    integers: frozenset[str]
    declared: frozenset[str]  # those whose number set is stated
    complex: bool  # whether roots and logarithms of negative numbers have values
    nonreal: frozenset[str]
    arrays: dict[str, tuple[Formula, Formula]]  # the shapes, by `structure.key_of`
    traits: dict[str, set[str]]
    random: frozenset[str]
    laws: tuple[Formula, ...]
    independent: tuple[tuple[Formula, ...], ...]
    tied: tuple[frozenset[str], ...]  # the letters of each assumed equation

    @classmethod
    def of(cls, model: Model) -> Letters:
        facts = model.formulas[1:]
        sets = {letter_of(subject) or "": name for subject, name in model.numbers.items()}
        whole = {subject.name for subject, name in model.numbers.items() if name in "NZ" and not subject.args}
        whole |= {law.args[0].name for law in nodes(facts) if (law.head, law.name) == (Head.DISTRIBUTION, "binomial")}
        return cls(
            free=symbols_of(model.formulas),
            integers=model.integers - sets.keys() | whole,
            declared=frozenset(sets),
            complex=model.is_complex,
            nonreal=frozenset(letter for letter, name in sets.items() if name == "C"),
            arrays=model.shapes,
            traits=model.traits,
            random=model.chance.random,
            laws=tuple(fact for fact in facts if fact.head is Head.DISTRIBUTED),
            independent=tuple(fact.args for fact in facts if fact.head is Head.PROPERTY and fact.name == "independent"),
            tied=tuple(fact.symbols for fact in facts if is_equation(fact) and fact.args[0] != fact.args[1]),
        )

    def has(self, node: Formula, *traits: str) -> bool:
        return not self.traits.get(letter_of(node) or "", set()).isdisjoint(traits)

    def is_symmetric(self, node: Formula) -> bool:
        return self.has(node, "symmetric", "positive definite", "diagonal")

    def is_array(self, node: Formula) -> bool:
        """Whether this very node is a letter that stands for a vector or a matrix."""
        return bool(self.arrays) and key_of(node) in self.arrays

    def has_bare_array(self, formula: Formula) -> bool:
        """Whether an array occurs other than through its entries."""
        if not self.arrays or (formula.head is Head.INDEXED and self.is_array(formula.args[0])):
            return False
        return self.is_array(formula) or any(map(self.has_bare_array, formula.args))
