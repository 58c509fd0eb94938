"""One row cut into statements. A wrong cut would accuse a true step, so each needs a reason."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from derivations.reading.chains import vocabulary as v
from derivations.reading.chains.items import OPERANDS, SPACING, Item, Kind, tokens_of
from derivations.reading.chains.words import citations_in
from derivations.reading.stream import spell
from derivations.reading.tokens import Token

_BREAKS = frozenset({Kind.WORDS, Kind.CONNECTIVE, Kind.STOP})
_CONDITIONAL = ("for", "if", "when", "where", "with", "ただし")
_MARGIN_NOTE = re.compile(
    r"(?:\\[bB]igg?\s*|\\left\s*)?(?:\||\\vert|\\mid)(?:(?!\\vert)[^|])*|/.*"
    r"|(?:(?:\\[cl]?dots|[…⋯.])\s*)+(?:\(.*\)|\\text.*|[①-⑳])"
)
_DIFFERENTIAL = re.compile(r"(?:(?:d|\\mathrm\{d\}|\\mathrm d)\s*(?:[A-Za-z]|\\[A-Za-z]+)?(?:\s|\\[,;])*){1,4}")


@dataclass
class Clause:
    """A statement, or as much of it as stands in one row. Cells are counted by the & before them."""

    items: list[Item] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)
    connective: str = ""
    cell: int = 0
    indented: bool = False
    signed: bool = False
    column: int | None = None  # the cell of its first sign beside an &
    closed: bool = False  # by punctuation
    modulus: list[Token] | None = None


def find_clauses(row: list[Item], layout: str, columns: Container[int]) -> list[Clause]:
    """`columns` are the cells in which the chains of the rows above have their signs."""
    return _Cutter(row, layout, columns).cut()


class _Cutter:
    def __init__(self, row: list[Item], layout: str, columns: Container[int]) -> None:
        self.row, self.layout, self.columns = row, layout, columns
        self.clauses = [Clause()]
        self.cell = 0
        self.cut_comma = -1  # the comma at which the list under way ends
        # For each place, the next sign that nothing but commas and terms keeps from it.
        self.next_sign: list[int | None] = [None] * (len(row) + 1)
        for k in reversed(range(len(row))):
            if row[k].kind is Kind.SIGN:
                self.next_sign[k] = k
            elif row[k].kind not in _BREAKS and not (row[k].kind in SPACING and self._parts_operands(k)):
                self.next_sign[k] = self.next_sign[k + 1]

    def cut(self) -> list[Clause]:
        k = 0
        while k < len(self.row):
            k = self._spacing(k) if self.row[k].kind in SPACING else self._item(k)
        return [clause for clause in self.clauses if clause.items or clause.words or clause.connective]

    def _parts_operands(self, k: int) -> bool:
        row = self.row
        return 0 < k < len(row) - 1 and row[k - 1].kind in (*OPERANDS, Kind.COMMA) and row[k + 1].kind in OPERANDS

    def _fresh(self, closed: bool = False) -> Clause:
        if self.clauses[-1].items:
            self.clauses[-1].closed |= closed
            self.clauses.append(Clause())
        return self.clauses[-1]

    def _item(self, k: int) -> int:
        item, clause = self.row[k], self.clauses[-1]
        kind = item.kind
        if kind is Kind.WORDS:
            self._fresh().words.append(item.text)
            self.clauses[-1].citations += citations_in(item.inner)
        elif kind is Kind.CONNECTIVE:
            self._fresh(closed=True).connective = item.text
        elif kind is Kind.STOP:
            self._fresh(closed=True)
        elif kind is Kind.COMMA and self._comma_ends(k):
            self._after_comma(k)
        elif item.text in (r"\wedge", r"\vee") and self._is_logical(k):
            self._fresh().words.append("and" if item.text == r"\wedge" else "or")
        elif kind is Kind.MODULUS and (item.text != r"\mod" or self.next_sign[k] is None):
            return self._modulus(k)
        elif kind is Kind.COLON and self._colon_ends(k):
            self._fresh(closed=True).words.append(":")
        elif kind is Kind.SIGN and item.text == r"\to" and self._arrow_parts_equations(k):
            self._fresh(closed=True).words.append("→")
        else:
            if not clause.items:
                clause.cell = self.cell
            if kind is Kind.SIGN:
                self._note_sign(k, clause)
            clause.items.append(item)
        return k + 1

    def _after_comma(self, k: int) -> None:
        """In `for x > 0, y > 0` the word reaches both conditions."""
        clause, fresh = self.clauses[-1], self._fresh(closed=True)
        if fresh is not clause and self._is_near(k + 1) and self.next_sign[k] is not None:
            fresh.words += [words for words in clause.words if words in _CONDITIONAL]

    def _is_near(self, k: int) -> bool:
        return k < len(self.row) and (self.row[k].kind in OPERANDS or self.row[k].kind is Kind.OPERATOR)

    def _is_logical(self, k: int) -> bool:
        """A wedge between two statements, set apart as a wedge product never is."""
        spaced = self.row[k].space > 1 or (k + 1 < len(self.row) and self.row[k + 1].kind is Kind.GAP)
        return spaced and self.clauses[-1].signed and self.next_sign[k] is not None

    def _note_sign(self, k: int, clause: Clause) -> None:
        clause.signed = True
        beside = self.row[max(k - 2, 0) : k + 2]
        if clause.column is None and any(item.kind is Kind.TAB for item in beside):
            clause.column = self.cell

    def _modulus(self, k: int) -> int:
        modulus, end = list(self.row[k].inner), k + 1
        while self.row[k].text == r"\mod" and end < len(self.row) and self.row[end].kind in OPERANDS:
            modulus += self.row[end].tokens
            end += 1
        owner = next((clause for clause in reversed(self.clauses) if clause.items), self.clauses[-1])
        owner.modulus = modulus
        return end

    def _spacing(self, k: int) -> int:
        end = k
        while end < len(self.row) and self.row[end].kind in SPACING:
            end += 1
        run, clause = self.row[k:end], self.clauses[-1]
        tabs = sum(item.kind is Kind.TAB for item in run)
        self.cell += tabs
        if not clause.items:
            clause.indented = run[-1].kind is Kind.GAP
        elif end < len(self.row) and self._space_ends(clause, end, tabs):
            self._fresh()
        else:
            clause.items[-1].tokens += [token for item in run for token in item.tokens]
        return end

    def _space_ends(self, clause: Clause, k: int, tabs: int) -> bool:
        """Whether the space or & before `k` parts two statements."""
        last, following = clause.items[-1], self.row[k]
        if following.kind is Kind.SIGN:
            return tabs > 1 and self.cell in self.columns and clause.column != self.cell
        if last.kind in (Kind.SIGN, Kind.OPERATOR) or following.kind not in (*OPERANDS, Kind.OPERATOR):
            return False
        signed = self.next_sign[k] is not None
        if clause.signed and not signed and self._is_margin_note(k):
            return True
        if following.kind is Kind.OPERATOR:
            if tabs > 1 and not signed and self.cell in self.columns and clause.column != self.cell:
                return True
            alone = k + 1 < len(self.row) and self.row[k + 1].kind is Kind.TAB
            return following.text in ("-", "−") and signed and clause.signed and not alone
        if _DIFFERENTIAL.fullmatch(spell(following.tokens)) and "int" in spell(tokens_of(clause.items[-40:])):
            return False
        new_column = tabs > 0 and (self.layout.startswith(("array", "cases")) or tabs > 1 or self.cell % 2 == 0)
        if signed:
            return clause.signed or new_column or not tabs
        return new_column or self._has_text(k)

    def _is_margin_note(self, k: int) -> bool:
        """`| -3` or `/2`, which is to be done to both sides, or dots that lead to an equation's number."""
        return _MARGIN_NOTE.fullmatch(spell(tokens_of(self.row[k : k + 12]))) is not None

    def _has_text(self, k: int) -> bool:
        return any(item.kind in (Kind.TEXT, Kind.WORDS) for item in self.row[k : k + 3])

    def _comma_ends(self, k: int) -> bool:
        """`a = 1, b = 2` is two statements. `x, y > 0`, `i = 1, 2, 3` and `1,500` are not cut."""
        row, clause = self.row, self.clauses[-1]
        after = k + 1
        while after < len(row) and row[after].kind in SPACING:
            after += 1
        if not clause.items or after == len(row) or row[after].kind in (*_BREAKS, Kind.SIGN, Kind.MODULUS):
            return True
        sign = self.next_sign[after]
        if after > k + 1 and row[after].text in v.DOTS and clause.signed:
            return not any(item.kind is Kind.COMMA for item in clause.items[-4:])
        if after > k + 1:
            if sign is None:
                return clause.signed and self._has_text(after)
            return clause.signed or len(clause.items) > 2 or bool(clause.words) or clause.items[0].text in v.DOTS
        if sign is None or not clause.signed:
            return sign is not None and bool(clause.words) and row[k].space > 1 and sign - k > 2
        if self.cut_comma < k:
            self.cut_comma = self._choose_comma(k, sign)
        return k == self.cut_comma

    def _choose_comma(self, first: int, sign: int) -> int:
        """Of the commas between two signs, the one after which the second statement begins."""
        row = self.row
        commas = [k for k in range(first, sign) if row[k].kind is Kind.COMMA and not self._is_in_number(k)]
        if not commas:
            return sign
        if widest := max(row[k].space + 9 * (row[k].text in ";；") for k in commas):
            commas = [k for k in commas if row[k].space + 9 * (row[k].text in ";；") == widest]
        for k in commas[:-1]:
            goes_on = row[k + 1].text[:1].isdigit() or row[k + 1].kind is Kind.OPERATOR or row[k + 1].text == "."
            before_dots = k + 3 < sign and row[k + 3].text in v.DOTS and len(row[k + 1].tokens) > 2
            if not (goes_on or before_dots or row[k + 1].text in v.DOTS or row[k - 1].text in (*v.DOTS, ".")):
                return k
        return commas[-1]

    def _is_in_number(self, k: int) -> bool:
        before, comma, after = self.row[k - 1 : k + 2]
        tight = comma.text == "," and all(token.text in (",", r"\!", r"\,") for token in comma.tokens)
        return tight and before.tokens[-1].text.isdigit() and after.text.isdigit()

    def _colon_ends(self, k: int) -> bool:
        r"""As in `H_0: \; \mu = 0` or `\forall x: x = x`, unlike the ratio `a : b`."""
        following = self.row[k + 1].kind if k + 1 < len(self.row) else Kind.GAP
        clause = self.clauses[-1]
        quantified = any(words.startswith(("for all", "there")) for words in clause.words)
        spaced = self.row[k].space > 1 and bool(clause.items) and not clause.items[-1].space
        return not clause.items or following in SPACING or quantified or spaced

    def _arrow_parts_equations(self, k: int) -> bool:
        sign = self.next_sign[k + 1] if k + 1 < len(self.row) else None
        if sign is None and k + 2 < len(self.row) and self.row[k + 1].kind in SPACING:
            sign = self.next_sign[k + 2]
        if sign is None or self.row[sign].text != "=":
            return False
        clause = self.clauses[-1]
        return clause.signed or (not clause.items and (k == 0 or self.row[k - 1].kind is not Kind.TAB))
