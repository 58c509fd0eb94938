"""Clauses joined into chains: a row may go on with the chain above it, or with its last side."""

from dataclasses import dataclass, field

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.brackets import repeats
from derivations.reading.chains.clauses import Clause, find_clauses
from derivations.reading.chains.items import SPACING, Item, Kind, tokens_of
from derivations.reading.chains.sides import side_of
from derivations.reading.chains.signs import link_of
from derivations.reading.chains.words import citations_in, words_of
from derivations.reading.document import Chain, Link
from derivations.reading.tokens import Token

_REMARK_REACH = 8  # statements before a remark that it may be about; it keeps the cost of a long row linear


@dataclass
class _Row:
    number: int
    layout: str
    items: list[Item] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    def opens_with_sign(self) -> bool:
        return next((item.kind for item in self.items if item.kind not in SPACING), None) is Kind.SIGN


@dataclass
class _Sign:
    item: Item
    row: int
    remarks: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Draft:
    """A chain that later rows may still add to."""

    first: Clause
    row: _Row
    sides: list[list[Item]] = field(default_factory=lambda: [[]])
    signs: list[_Sign] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    modulus: list[Token] | None = None
    closed: bool = False

    def extend(self, clause: Clause, row: _Row) -> None:
        items = clause.items
        if self.sides[-1] and repeats(self.sides[-1][-1], items[0]):
            items = items[1:]
        for item in items:
            if item.kind is not Kind.SIGN:
                self.sides[-1].append(item)
            elif self.signs and not self.sides[-1]:  # a sign repeated on the next row, or `= \sim`
                if self.signs[-1].item.text == "=" and (item.text != "=" or item.inner):
                    self.signs[-1].item = item
                self.signs[-1].row = row.number
            else:
                self.signs.append(_Sign(item, row.number))
                self.sides.append([])
        self.closed = clause.closed
        self.modulus = self.modulus if clause.modulus is None else clause.modulus

    def offer(self, conjunction: str, clause: Clause) -> None:
        r"""In `x = 2 \text{ or } -1` the last side is not 2, so it keeps the alternative, like a list."""
        place = clause.items[0].tokens[0]
        words = [place._replace(text=text) for text in (",", r"\text", "{", *conjunction, "}")]
        self.sides[-1] += [Item(Kind.TEXT, words), *clause.items]

    def is_unfinished(self) -> bool:
        return not self.closed and (not self.sides[-1] or self.sides[-1][-1].kind is Kind.OPERATOR)

    def annotate(self, row: _Row, remark: str, citations: list[str]) -> None:
        """A remark is about the signs of its row, or about the last sign if its row has none."""
        for sign in reversed(self.signs):
            if sign.row != row.number and sign is not self.signs[-1]:
                break
            sign.remarks.append(remark)
            sign.citations += citations

    def finish(self, source: str) -> Chain:
        places = [sign.item.tokens[0].start for sign in self.signs[:1]] or [0]
        places += [sign.item.tokens[0].end for sign in self.signs]
        sides = tuple(side_of(tokens_of(side), source, place) for side, place in zip(self.sides, places, strict=True))
        links: tuple[Link, ...] = tuple(link_of(sign.item, sign.remarks, sign.citations) for sign in self.signs)
        return Chain(
            sides,
            links,
            connective=self.first.connective,
            words=" ".join(filter(None, self.first.words)),
            labels=tuple(self.labels),
            row=self.row.number,
            continues=not sides[0].tokens,
            system=self.row.layout.endswith("system"),
            modulus=None if self.modulus is None else side_of(self.modulus, source, places[-1]),
        )


def join_rows(items: list[Item], source: str) -> tuple[Chain, ...]:
    joiner = _Joiner()
    rows = _rows(items)
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        joiner.add(row, following)
    chains = (draft.finish(source) for draft in joiner.finish())
    return tuple(chain for chain in chains if any(side.tokens for side in chain.sides))


def _rows(items: list[Item]) -> list[_Row]:
    rows = [_Row(0, "gather")]
    for item in items:
        row = rows[-1]
        if item.kind is Kind.LABEL:
            row.labels.append(item.text)
        elif item.kind is Kind.ROW:
            rows.append(_Row(row.number + 1, row.layout))
        elif item.kind is Kind.LAYOUT:
            rows.append(_Row(row.number, item.text))
        elif item.kind is Kind.INTERTEXT:
            words = Item(Kind.WORDS, [], item.text, inner=item.inner)
            rows += [_Row(row.number, row.layout, [words]), _Row(row.number + bool(row.items), row.layout)]
        else:
            row.items.append(item)
    return [row for row in rows if row.items or row.labels]


class _Joiner:
    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.current: _Draft | None = None  # the chain that the next row goes on with, unless it names a column
        self.columns: dict[int, _Draft] = {}
        self.waiting = Clause()  # words and a connective that lead to the next row
        self.labels: list[str] = []  # met before any chain
        self.in_row: list[_Draft] = []  # the statements of this row, its conditions apart
        self.after_remark = False

    def add(self, row: _Row, following: _Row | None) -> None:
        clauses = find_clauses(row.items, row.layout, self.columns if len(self.columns) > 1 else ())
        if all(item.text in v.DOTS for clause in clauses for item in clause.items) and not self._awaits_term(clauses):
            clauses = [clause for clause in clauses if not clause.items]
        main: _Draft | None = None
        self.in_row, self.after_remark = [], False
        if self.current and len(clauses) > 1 and _heads_statement(*clauses[:2]) and not self.current.is_unfinished():
            self.current.closed = True
        for clause in clauses:
            if main is None:
                main = self._add_first(clause, row, following)
                self.in_row = [main] if main else []
            else:
                main = self._add_later(clause, row, main)
        self.labels += row.labels
        if owner := main or self.current:
            self.current = owner
            owner.labels += self.labels
            self.labels = []

    def finish(self) -> list[_Draft]:
        if self.current and self.waiting.words:
            self.current.annotate(self.current.row, " ".join(self.waiting.words), self.waiting.citations)
        return self.drafts

    def _awaits_term(self, clauses: list[Clause]) -> bool:
        if self.current is None:
            return True
        return self.current.is_unfinished() and any(clause.items for clause in clauses)

    def _ends_in_statement(self) -> bool:
        return bool(self.in_row and self.in_row[-1].signs) and not self.after_remark

    def _wait(self, clause: Clause) -> None:
        self.waiting.words += clause.words
        self.waiting.citations += clause.citations
        self.waiting.connective = clause.connective or self.waiting.connective

    def _begin(self, clause: Clause, row: _Row) -> _Draft:
        if self.drafts and clause.items[0].kind is Kind.SIGN and len(clause.items) > 1:
            del clause.items[0]  # its left side is in words, and not in an earlier formula
        draft = _Draft(clause, row)
        self.drafts.append(draft)
        draft.extend(clause, row)
        if clause.column is not None:
            self.columns[clause.column] = draft
        return draft

    def _add_first(self, clause: Clause, row: _Row, following: _Row | None) -> _Draft | None:
        self._wait(clause)
        if not clause.items:
            return None
        lead, self.waiting = self.waiting, Clause()
        above = self.columns.get(clause.cell, self.current) if len(self.columns) > 1 else self.current
        if above and (clause.items[0].kind is Kind.SIGN or _goes_on(above, clause, lead, row, following)):
            known = len(above.signs)
            above.extend(clause, row)
            for sign in above.signs[known : known + 1] or above.signs[-1:]:
                sign.remarks += lead.words
                sign.citations += lead.citations
            if clause.column is not None and above not in self.columns.values():
                self.columns[clause.column] = above
            return above
        clause.words, clause.connective = lead.words, lead.connective
        self.columns = {cell: draft for cell, draft in self.columns.items() if cell > (clause.column or cell)}
        return self._begin(clause, row)

    def _add_later(self, clause: Clause, row: _Row, main: _Draft) -> _Draft:
        """A clause that is not the first of its row. Returns the chain that the next row would go on with."""
        leads = clause.items[0].kind if clause.items else None
        if leads in (Kind.SIGN, Kind.OPERATOR) and not clause.words and self.columns.get(clause.cell, main) is not main:
            self.columns[clause.cell].extend(clause, row)
            self.in_row.append(self.columns[clause.cell])
            return main
        if leads is Kind.SIGN and not clause.words and not clause.connective:
            main.extend(clause, row)
            return main
        words = " ".join(filter(None, clause.words))
        joins = not words or words in ":→" or v.CONJUNCTION.fullmatch(words) is not None
        if not clause.items and (clause.connective or (joins and not clause.citations)):
            self._wait(clause)
        elif not clause.items:
            return self._add_remark(words, clause, row, main)
        elif joins and clause.items[0].text in v.DOTS and not clause.signed:
            return main
        elif joins and words and not (clause.signed or clause.connective) and self._ends_in_statement():
            self.in_row[-1].offer(words, clause)
        elif clause.connective or (joins and (clause.signed or words or not main.signs)):
            self.in_row.append(draft := self._begin(clause, row))
            unaligned = main.first.column is None and main.row is row
            realigned = clause.column is not None and len(self.columns) == 1
            return draft if clause.connective or words == "→" or unaligned or realigned else main
        else:
            return self._add_remark(words, clause, row, main)
        return main

    def _add_remark(self, words: str, clause: Clause, row: _Row, main: _Draft) -> _Draft:
        """A remark that holds a relation is also a chain of its own."""
        self.after_remark = True
        tokens = tokens_of(clause.items)
        remark = f"{words} {words_of(tokens, mathematics=True)}".strip()
        for statement in self.in_row[-_REMARK_REACH:]:
            statement.annotate(row, remark, clause.citations + citations_in(tokens))
        if not clause.signed:
            return main
        aligned = clause.column is not None and main.first.column is None and main.row is row
        draft = self._begin(clause, row)
        return draft if aligned or not main.signs else main


def _heads_statement(first: Clause, second: Clause) -> bool:
    """Whether a row opens with a name or premise of its own, such as `H_1:`, and not with more of the side above."""
    if first.signed or not first.items or first.items[0].kind is Kind.OPERATOR:
        return False
    return second.signed and (second.words in ([], [":"]) or bool(second.connective))


def _goes_on(above: _Draft, clause: Clause, lead: Clause, row: _Row, following: _Row | None) -> bool:
    """Whether a row that does not open with a sign is more of the last side above."""
    if above.closed or lead.connective:
        return False
    if above.is_unfinished():
        return True
    first = clause.items[0]
    if first.kind is Kind.OPERATOR:
        return not _is_negated_statement(above, clause, row)
    under_side = above.first.column is not None and clause.cell > above.first.column
    if lead.words or ((row.layout.startswith("array") or row.layout.endswith("system")) and not under_side):
        return False
    further_in = clause.indented or clause.cell > above.first.cell
    if clause.signed:
        if not above.signs:
            return further_in or row.layout == "multline"
        return first.kind is Kind.BRACKET and clause.column is None and (further_in or row.layout == "multline")
    heads_chain = following is not None and following.opens_with_sign() and bool(above.signs)
    return further_in or row.layout == "multline" or not heads_chain


def _is_negated_statement(above: _Draft, clause: Clause, row: _Row) -> bool:
    """`-x + y = 1` under another equation is a new one, unless it is set where terms are."""
    if not (clause.signed and above.signs and clause.items[0].text in v.ADDITIONS) or row.layout == "multline":
        return False
    if row.layout.endswith("system") or (clause.column is not None and clause.cell < clause.column):
        return True
    if clause.indented or clause.cell > above.first.cell or clause.items[0].text == "+":
        return False
    return clause.cell == 0 or above.signs[-1].row == above.row.number
