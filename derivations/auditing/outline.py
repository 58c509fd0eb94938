"""The first pass over a document: its statements in order, their scopes, and what they give to remember."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from derivations.auditing.descriptions import Description, descriptions_in
from derivations.auditing.directives import read_directive
from derivations.auditing.facts import conditions_of, equations_of, indices_of
from derivations.auditing.language import Cue, opens_with, says
from derivations.auditing.memory import Fact, Memory, Scope
from derivations.auditing.sentences import Sentence, sentences_of
from derivations.auditing.statements import Statement, parse_side, read_together
from derivations.errors import DerivationsError
from derivations.formula.tree import Formula, Head
from derivations.reading.context import Context, Interpretation
from derivations.reading.document import Boundary, Chain, Directive, Document, Heading, Mathematics, Part
from derivations.reading.meaning import knowing
from derivations.results import Problem

_PROVED_NEXT = ("theorem", "lemma", "proposition", "corollary", "claim", "exercise", "problem", "example")
_PROOFS = ("proof", "solution")
_DEEPEST = 30  # scopes, should a document open environments and never close them
_ENGINEERS_PHASE = re.compile(r"e\}?\^\{[-+\s]*j(?:\s|\\[,;]|\()*(?:2\s*\\pi|\\(?:[oO]mega|theta|pi|phi|varphi))")
# A ladder operator, a commutator or a ket.
_OPERATOR_NOTATION = re.compile(
    r"\b[abc]\}?(?:_\w)?\^\{?\\dagger|\[\s*\\hat|\\ket\b|(?<![\w)}])\|\s*\\?\w{1,8}\s*(?:\\right)?\\rangle"
)
_LETTER_QUALITIES = {"function": "functions", "variable": "variables", "index": "indices", "imaginary": "imaginary"}


def _imaginary_letters(document: Document) -> frozenset[str]:
    """An author who writes e^{jω} is an engineer, for whom j is the imaginary unit throughout."""
    formulas = (item for part in document.parts for item in part.elements if isinstance(item, Mathematics))
    return frozenset({"j"} if any(_ENGINEERS_PHASE.search(formula.latex) for formula in formulas) else ())


class Outline:
    def __init__(self, document: Document) -> None:
        self.statements: list[Statement] = []
        self.lost: list[tuple[Part, Mathematics]] = []  # formulas that could not even be cut into sides
        self.problems: list[Problem] = []
        self.memory = Memory()
        self._scopes = [Scope(context=Context(imaginary=_imaginary_letters(document)))]
        self._awaiting_proof: Scope | None = None
        self._silence_next = False
        self._last_formula: Mathematics | None = None
        self._sentence_start = self._sentences = self._of_other_systems = 0
        for part in document.parts:
            self._part = part
            for item in sentences_of(part):
                if isinstance(item, Sentence):
                    self._sentence(item)
                elif isinstance(item, Directive):
                    self._directive(item, document.path)
                else:
                    self._structure(item)
        # A chapter on groups or rings need not say so again in each section.
        self._scopes[0].is_abstract = self._of_other_systems >= 2 + self._sentences / 50

    def _structure(self, mark: Heading | Boundary) -> None:
        if isinstance(mark, Heading):
            self._close_from(
                next((k for k, s in enumerate(self._scopes) if k and not 0 < s.level < mark.level), len(self._scopes))
            )
            self._open(Scope("section", max(mark.level, 1), mark.text.lower()))
        elif mark.opening:
            theorem, self._awaiting_proof = self._awaiting_proof, None
            self._close_from(_DEEPEST)
            if theorem and mark.kind in _PROOFS:  # a theorem's hypotheses hold through its proof
                theorem.end, theorem.kind = None, mark.kind
                self._scopes.append(theorem)
            else:
                self._open(Scope(mark.kind))
        elif depth := max((k for k, scope in enumerate(self._scopes) if scope.kind == mark.kind), default=0):
            theorem = self._scopes[depth] if mark.kind in _PROVED_NEXT else None
            self._close_from(depth)
            self._awaiting_proof = theorem

    def _open(self, scope: Scope) -> None:
        scope.context = self._scopes[-1].context
        self._scopes.append(scope)

    def _close_from(self, depth: int) -> None:
        for scope in self._scopes[depth:]:
            scope.end = len(self.statements)
        del self._scopes[depth:]

    def _directive(self, directive: Directive, path: str) -> None:
        line = self._part.place(directive.start)[0]
        if directive.verb == "ignore":
            self._silence(directive, line)
            return
        try:
            conditions, descriptions = read_directive(directive, self._scopes[-1].context)
        except DerivationsError as error:
            self.problems.append(Problem(path, str(error), line, self._part.cell))
            return
        position = len(self.statements)
        for formula in conditions:
            fact = Fact(formula, position, line, self._part.cell, self._scopes[-1], declared=True, certain=True)
            self._assume(fact)
        for description in descriptions:
            self._describe(description, position, line, certain=True)

    def _silence(self, directive: Directive, line: int) -> None:
        """A comment on a line of mathematics silences that line, and any other the next formula."""
        last = [s for s in self.statements[-50:] if s.part is self._part and s.mathematics.start < directive.start]
        beside = [s for s in last if s.line_of(0) <= line <= self._part.place(s.mathematics.end)[0]]
        for statement in [s for s in beside if line <= self._part.place(s.chain.sides[-1].end)[0]] or beside:
            statement.silenced = True
        self._silence_next = not beside

    def _sentence(self, sentence: Sentence) -> None:
        self._sentences += 1
        if says(sentence.text, Cue.OTHER_SYSTEM):
            self._scopes[-1].other_system = True
            self._of_other_systems += 1
        if not sentence.formulas:
            return
        self._scopes[-1].other_system |= any(_OPERATOR_NOTATION.search(item.latex) for item in sentence.formulas)
        first = len(self.statements)
        # "…, for x > 0" and "Here A is symmetric" bear on the formulas before them.
        explaining = sentence.previous and sentence.previous.formulas and opens_with(sentence.text, Cue.EXPLAINS)
        start, self._sentence_start = self._sentence_start if explaining else first, first
        self.statements.extend(self._statements_in(sentence))
        statements = self.statements[first:]
        mentioned = dict(self._mentions(sentence))
        for statement in statements:
            for formula in conditions_of(statement):
                statement.is_condition = True
                self._assume(Fact(formula, start, statement.line_of(0), self._part.cell, self._scopes[-1]))
                if formula.head is Head.MEMBER and not statement.mathematics.display:
                    mentioned.setdefault(statement.place, formula)
        line = self._part.place(sentence.formulas[0].start)[0]
        for description in descriptions_in(sentence, mentioned):
            self._describe(description, start, line)
        for statement in statements:
            if statement.context is not self._scopes[-1].context:
                statement.read_again(self._scopes[-1].context)
            self.memory.record(equations_of(statement), statement.chain.labels)
            self.memory.indices.update(indices_of(statement))

    def _statements_in(self, sentence: Sentence) -> list[Statement]:
        found: list[Statement] = []
        scopes = tuple(self._scopes)
        for place, mathematics in enumerate(sentence.formulas):
            if mathematics.failure:
                self.lost.append((self._part, mathematics))
            chains = [chain for chain in mathematics.chains if chain.links or mathematics.display]
            for chain in chains:
                previous = found[-1] if found else self.statements[-1] if self.statements else None
                position = len(self.statements) + len(found)
                whole = self._completed(chain, previous)
                found.append(
                    Statement(position, whole, mathematics, self._part, sentence, place, scopes, scopes[-1].context)
                )
                found[-1].previous, found[-1].silenced = previous, self._silence_next
            self._silence_next &= not chains
            self._last_formula = mathematics
        return found

    def _completed(self, chain: Chain, previous: Statement | None) -> Chain:
        """A display that opens with a sign carries on from the display before it."""
        if chain.continues and previous and previous.mathematics is self._last_formula and previous.mathematics.display:
            return replace(chain, sides=(previous.chain.sides[-1], *chain.sides[1:]))
        return chain

    def _mentions(self, sentence: Sentence) -> Iterator[tuple[int, Formula]]:
        for place, mathematics in enumerate(sentence.formulas):
            if len(mathematics.chains) == 1 and not mathematics.chains[0].links and len(mathematics.latex) < 80:
                reading = read_together([parse_side(mathematics.chains[0].sides[0])], self._scopes[-1].context)
                if isinstance(reading, Interpretation):
                    yield place, reading.formulas[0]

    def _assume(self, fact: Fact) -> None:
        self.memory.assume(fact)
        self._learn([fact.formula])

    def _learn(self, conditions: Iterable[Formula]) -> None:
        scope = self._scopes[-1]
        if (context := knowing(conditions, scope.context)) != scope.context:
            scope.context = context

    def _describe(self, description: Description, position: int, line: int, certain: bool = False) -> None:
        scope = self._scopes[-1]
        names = frozenset(item.name for item in description.subjects)
        for formula in description.conditions():
            self._assume(Fact(formula, position, line, self._part.cell, scope, certain=certain))
        if "foreign" in description.qualities:
            scope.foreign |= names
        for quality, letters in _LETTER_QUALITIES.items():
            if quality in description.qualities and (certain or quality == "imaginary"):
                scope.context = replace(scope.context, **{letters: getattr(scope.context, letters) | names})
