"""A claim made ready for sampling: what each letter is, and how each assumption will be honoured."""

from dataclasses import dataclass, field

from derivations.checking.evaluation.compiler import Letters
from derivations.checking.evaluation.failures import Unsettled
from derivations.checking.premises.arrays import has_arrays
from derivations.checking.premises.chance import chance_of
from derivations.checking.premises.conventions import (
    Ranges,
    may_lack_bounds,
    scalar_names,
    up_to_constant,
    without_double_signs,
)
from derivations.checking.premises.definitions import unfold
from derivations.checking.premises.facts import as_range, is_number_set, spelt_out, touching, unknown_values
from derivations.checking.premises.implied import counted_terms, counting_letters, implied_conditions, unspoken_ties
from derivations.checking.premises.jets import as_jets
from derivations.checking.premises.notation import is_bold
from derivations.checking.premises.properties import Recurrence, recurrence_of, trait_of
from derivations.checking.premises.rewriting import replace_term
from derivations.checking.premises.shapes import Shapes
from derivations.checking.structure import (
    EXPECTATIONS,
    ZERO,
    is_equation,
    key_of,
    letter_of,
    nodes,
    rewrite,
    symbols_of,
    varied,
)
from derivations.claim import Claim
from derivations.formula.distributions import DISTRIBUTIONS
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, constant, relation, symbol


@dataclass
class Model:
    """Every assumption that touches the statement ends in one of the lists below, or in `doubts`."""

    claim: Claim
    unfolded: Claim = field(init=False)
    doubts: list[str] = field(default_factory=list)  # each forbids a refutation
    ignored: list[Formula] = field(default_factory=list)  # the assumptions that are among the doubts
    conditions: list[Formula] = field(default_factory=list)  # verified at each point
    implied: list[Formula] = field(default_factory=list)  # likewise, unless they contradict the assumptions
    equations: list[Formula] = field(default_factory=list)  # solved at each point
    term_conditions: dict[str, list[tuple[Formula, Formula]]] = field(default_factory=dict)  # met by every term
    recurrences: dict[str, Recurrence] = field(default_factory=dict)
    traits: dict[str, set[str]] = field(default_factory=dict)  # of functions and matrices, by letter
    atoms: dict[Formula, Formula] = field(default_factory=dict)  # unknown quantities that stand as variables

    def __post_init__(self) -> None:
        self.unfolded, self._uses_jets = unfold(self.claim), False
        statement, facts = self._taken_in()
        self.chance = chance_of([statement, *facts])
        self._find_shapes([statement, *facts])
        self.formulas = formulas = self._with_ranges([statement, *facts])
        self.statement, *facts = formulas
        self.numbers = {fact.args[0]: fact.args[1].name for fact in facts if is_number_set(fact)}
        self.is_complex = "C" in self.numbers.values() or constant("i") in nodes(formulas)
        self._sort(facts + counted_terms(formulas))
        self.integers, self.implied = (
            counting_letters(formulas, self.dimensions),
            implied_conditions(self.statement, self.numbers, facts),
        )
        arrays = frozenset(self._shapes.letters.values() if self._shapes else ())
        self.letters = Letters(
            arrays, arrays & frozenset(self.shapes), bool(self._shapes), self.chance.random, self.chance.parameters
        )
        self._refuse_hidden_dependence()
        self.doubts += unspoken_ties(self.statement, self.chance, self.numbers.keys(), self.atoms, self.equations)

    def _taken_in(self) -> tuple[Formula, list[Formula]]:
        """The statement as it will be evaluated, and the assumptions that bear on it."""
        statement = self.unfolded.statement
        if opaque := next((node for node in statement.walk() if node.head is Head.OPAQUE), None):
            raise Unsettled(f"it contains something that has no numerical value: {opaque.name}")
        facts = touching(statement, [part for fact in self.unfolded.assuming for part in spelt_out(fact)])
        if statement.has(Head.PLUS_MINUS) and any(fact.has(Head.PLUS_MINUS) for fact in self.unfolded.assuming):
            self.doubts.append("the assumptions may rule out one of the two signs")
        signed = without_double_signs(statement)
        statement = up_to_constant(signed)
        self.compares_derivatives = statement is not signed and statement != signed
        if self.compares_derivatives and may_lack_bounds(signed):
            self.doubts.append("an integral without bounds may run over the whole range")
        return self._with_atoms(statement, facts)

    def _find_shapes(self, formulas: list[Formula]) -> None:
        statement = formulas[0]
        self._shapes = Shapes(formulas, self.chance.random) if has_arrays(formulas) else None
        self.shapes = self._shapes.resolved() if self._shapes else {}
        self._refuse_varied_arrays(statement)
        if self.shapes:
            indexed = {
                node.args[0].name for node in statement.walk() if node.head is Head.INDEXED and not node.args[2:]
            }
            others = filter(is_bold, sorted(indexed.intersection(self.shapes) - scalar_names([statement])))
            self.doubts += [f"${name}$ with a subscript may be another vector, and not an entry" for name in others]
        self.dimensions = [size for shape in self.shapes.values() for size in shape]
        is_shapeless = not self.shapes and not statement.has(Head.MATRIX)
        if self._shapes and is_shapeless and constant("identity") in nodes(formulas):
            self.dimensions = [self._shapes.free_size]

    def _with_ranges(self, formulas: list[Formula]) -> list[Formula]:
        self._ranges = Ranges.of(formulas, self.chance.random.union(self.shapes))
        self.doubts += self._ranges.doubts + (self._shapes.doubts if self._shapes else [])
        sizes = self._shapes.sum_sizes() if self._shapes else {}
        if any(node.head is Head.UNSTATED for node in nodes(formulas)):
            return [self._ranges.filled(formula, sizes) for formula in formulas]
        return formulas

    def prepare(self, formula: Formula) -> Formula:
        """Any formula in the claim's letters, in the form that the model's points give a value to."""
        needs_context = bool(self.claim.assuming) or self.unfolded.statement is not self.claim.statement
        if needs_context:
            # Beside the statement, so that its letters depend on what they depend on there.
            both = Formula(Head.AND, (formula, self.claim.statement))
            formula = unfold(Claim(both, self.claim.assuming)).statement.args[0]
            if not self._shapes and has_arrays([formula]):
                raise Unsettled("a vector or matrix stands where a number is needed")
        if self._uses_jets:
            formula = (as_jets([formula]) or [formula])[0]
        for atom, variable in self.atoms.items():
            formula = replace_term(formula, atom, variable)
        if formula.has(Head.UNSTATED):
            formula = self._ranges.filled(
                formula, Shapes([formula, *self.formulas]).sum_sizes() if self._shapes else {}
            )
        return formula

    def _refuse_varied_arrays(self, statement: Formula) -> None:
        for node in statement.walk():
            variables = () if node.head in (Head.DERIVATIVE, Head.AT) else varied(node)
            if any(variable.name in self.shapes or is_bold(variable.name) for variable in variables):
                raise Unsettled(f"a {node.head.replace('_', ' ')} over a vector is not evaluated")

    def _refuse_hidden_dependence(self) -> None:
        """A law or a recurrence makes a value depend on letters that its formula does not show."""
        fixed = symbols_of(value for _, value in (*self.chance.means.values(), *self.chance.variances.values()))
        fixed -= symbols_of(subject for subject, _ in (*self.chance.means.values(), *self.chance.variances.values()))
        built = self.chance.random | symbols_of(rule.equation.args[0].args[0] for rule in self.recurrences.values())
        for rule in self.recurrences.values():
            fixed |= symbols_of([rule.equation, *rule.first_terms.values()]) - {rule.index}
        for node in self.statement.walk():
            hidden = fixed | self.chance.parameters if node.head is Head.DERIVATIVE else fixed
            if symbols_of(varied(node)) & hidden and node.args[0].symbols & built:
                raise Unsettled("it varies a parameter of a law or of a recurrence")

    def _with_atoms(self, statement: Formula, facts: list[Formula]) -> tuple[Formula, list[Formula]]:
        """Where equations tie values such as g'(w) together and the claim needs no others, each is a variable."""
        atoms = list(
            dict.fromkeys(unknown_values(fact for fact in facts if is_equation(fact) and not recurrence_of(fact)))
        )
        if not atoms or statement.name not in ("=", ""):
            return statement, facts
        formulas = self._atomised([statement, *facts], atoms)
        if formulas is None and (jets := as_jets([statement, *facts])) is not None:
            formulas, self._uses_jets = self._atomised(jets, list(dict.fromkeys(unknown_values(jets)))), True
        return (statement, facts) if formulas is None else (formulas[0], formulas[1:])

    def _atomised(self, formulas: list[Formula], atoms: list[Formula]) -> list[Formula] | None:
        variables = {atom: symbol(to_latex(atom)) for atom in atoms}
        for atom, variable in variables.items():
            formulas = [replace_term(formula, atom, variable) for formula in formulas]
        if not symbols_of(formulas).isdisjoint(letter_of(node) for node in nodes(atoms) if node.head is Head.APPLY):
            return None
        self.atoms = variables
        return formulas

    def _sort(self, facts: list[Formula]) -> None:
        is_random = bool(self.chance.random)
        facts = [
            part
            for fact in facts
            for part in (as_range(fact) if fact.head is Head.DISTRIBUTED and not is_random else (fact,))
        ]
        for fact in facts:
            if (recurrence := recurrence_of(fact)) and recurrence.key not in self.recurrences:
                self.recurrences[recurrence.key] = recurrence
        for fact in facts:
            if not self._honour(fact):
                self.ignored.append(fact)
                self.doubts.append(f"the assumption ${to_latex(fact)}$ could not be built into the examples tried")

    def _honour(self, fact: Formula) -> bool:
        if fact.head is Head.DISTRIBUTED or (fact.head is Head.PROPERTY and fact.name in ("random", "independent")):
            return self._honour_law(fact)
        if self.chance.random and self.chance.absorb(fact):
            if Head.VARIANCE in (side.head for side in fact.args):
                self._condition(relation(ZERO, "<", fact.args[fact.args[0].head is Head.VARIANCE]))
            return True
        if (traits := trait_of(fact, frozenset(self.shapes))) and fact.symbols.isdisjoint(
            self.chance.random - self.shapes.keys()
        ):
            for letter, trait in traits:
                self.traits.setdefault(letter, set()).add(trait)
            return True
        if fact.head is Head.PROPERTY:
            return fact.name in ("matrix", "vector")
        if any(recurrence.absorb(fact) for recurrence in self.recurrences.values()):
            return True
        if is_number_set(fact) and (fact.args[0].head is Head.SYMBOL or fact.args[1].name in "RC"):
            if fact.args[1].name in "RC" and letter_of(fact.args[0]):
                return True
            if not fact.args[1].args and fact.args[0].name not in self.chance.random:
                return True
        return self._condition(fact)

    def _honour_law(self, fact: Formula) -> bool:
        if fact.head is Head.PROPERTY:
            return not self.chance.random or all(map(letter_of, fact.args))
        subject, law = fact.args
        row = DISTRIBUTIONS.get(law.name)
        if row is None or len(law.args) != len(row.parameters) or letter_of(subject) not in self.chance.laws:
            return False
        if letter_of(subject) in self.shapes and law.args[-1].name in self.shapes:
            self.traits.setdefault(law.args[-1].name, set()).add("positive definite")
        for requirement in row.requires(*law.args):
            if not has_arrays([requirement]) and requirement.symbols.isdisjoint(
                self.chance.random | self.shapes.keys()
            ):
                self._condition(requirement)
        if row.name == "binomial" and law.args[0].head is Head.SYMBOL:
            self.numbers.setdefault(law.args[0], "N")
        return True

    def _condition(self, fact: Formula) -> bool:
        """Arrange for a relation to be met at each point, if that is all that it takes to honour it."""
        if rewrite(fact, lambda node: ZERO if node.head in EXPECTATIONS else None).symbols & self.chance.random:
            return False
        applications = {node for node in fact.walk() if node.head is Head.APPLY}
        functions = set(map(letter_of, applications))
        if any(node.head is Head.APPLY and letter_of(node) in functions - {None} for node in self.statement.walk()):
            if is_equation(fact) and fact.args[0] != fact.args[1]:
                return False
            if not is_equation(fact) and not set(unknown_values([self.statement], functions)) <= set(
                unknown_values([fact])
            ):
                self.conditions.append(fact)
                return False
        terms = [node for node in fact.walk() if node.head is Head.INDEXED and node.args[0].head is Head.SYMBOL]
        indices = symbols_of(index for term in terms for index in term.args[1:]) & fact.symbols
        if indices - scalar_names([fact]) or any(index.name in indices for term in terms for index in term.args[1:]):
            return self._term_condition(fact, terms, indices)
        if is_equation(fact) and fact.args[0] != fact.args[1] and fact.symbols:
            self.equations.append(fact)
            return not self._is_varied_in(fact)
        self.conditions.append(fact)
        return True

    def _term_condition(self, fact: Formula, terms: list[Formula], indices: frozenset[str]) -> bool:
        """A condition on r_k holds for every k. It is met as each term is drawn, by the last letter that it names."""
        general = [term for term in terms if {index.name for index in term.args[1:]} == indices]
        subject = max(general, key=key_of, default=None)
        if subject is None or key_of(subject) in self.recurrences:
            return False
        if letter_of(subject) in scalar_names([fact]).intersection(self.shapes):
            return False  # the whole vector has no value while its entries are being drawn
        if any(key_of(term) >= key_of(subject) and term != subject for term in terms):
            return False
        self.term_conditions.setdefault(key_of(subject), []).append((subject, fact))
        return True

    def _is_varied_in(self, equation: Formula) -> bool:
        """Whether the statement varies one of its letters and so, by the equation, moves another."""
        return any(
            variable.name in equation.symbols and node.args[0].symbols & equation.symbols - {variable.name}
            for node in self.statement.walk()
            for variable in varied(node)
        )
