"""A Pratt parser over the items of one pair of brackets.

Factors stay side by side in a RUN, since how far a sine or a sum reaches depends on what the letters mean.
"""

from collections.abc import Sequence

from derivations.limits import NESTING
from derivations.reading.syntax import typography
from derivations.reading.syntax import vocabulary as v
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax, empty, run_of, spanning
from derivations.reading.syntax.numbers import is_digit, read_number

_BAR_SEARCH = 400  # how many items ahead the partner of a bar is sought
_BARS = {"|": "||", r"\|": "‖‖"}
_INFIX_FRACTIONS = {r"\over": r"\frac", r"\choose": r"\binom"}
_MARKS = v.ADDITIVE | v.MULTIPLICATIVE | {"'", r"\perp", r"\|", ":", ".", "<", ">", r"\uparrow", r"\downarrow"}
_MARKS |= {r"\vee", r"\wedge", r"\oplus", r"\flat", r"\sharp", r"\natural"}
_REPEATED = (r"\oplus", r"\otimes", r"\times", r"\wedge", r"\circ", "*")  # before a count, as in V^{\otimes 3}


def parse_items(items: Sequence[Syntax], place: int, depth: int = 0, in_list: bool = False) -> Syntax:
    """Parse all of `items`. `place` is where they would stand, should there be none."""
    if not items:
        return empty(place)
    if len(items) == 1 and items[0].kind is Kind.LETTER:
        return items[0]
    if len(items) < 4 and all(item.kind is Kind.SIGN and item.text in _MARKS for item in items):
        return spanning(Kind.SIGN, "".join(item.text for item in items), items)._replace(parts=())
    for k, item in enumerate(items):
        if item.text in _INFIX_FRACTIONS:
            if depth > NESTING:
                raise item.too_deep()
            halves = parse_items(items[:k], item.start, depth + 1), parse_items(items[k + 1 :], item.end, depth + 1)
            return Syntax(Kind.COMMAND, _INFIX_FRACTIONS[item.text], halves, items[0].start, items[-1].end)
    parser = _Parser(typography.with_double_bars(items), depth, in_list)
    result = parser.expression(0)
    if extra := parser.peek():
        known = not (extra.text[:1] == "\\" and extra.text[1:].isalpha()) or extra.text in v.LEVELS
        raise extra.unreadable(
            f"{extra.text} is not expected here" if known else f"{extra.text} is not a known command"
        )
    return result


def _repetition(items: Sequence[Syntax]) -> Syntax | None:
    if not 1 < len(items) < 5 or not items[0].is_a(Kind.SIGN, *_REPEATED) or any(item.parts for item in items):
        return None
    return spanning(Kind.SIGN, " ".join(item.text for item in items), items)._replace(parts=())


class _Parser:
    def __init__(self, items: Sequence[Syntax], depth: int, in_list: bool) -> None:
        self.items, self.position, self.depth, self.in_list = items, 0, depth, in_list
        self.open_bar = ""

    def peek(self) -> Syntax | None:
        return self.items[self.position] if self.position < len(self.items) else None

    def sign(self, ahead: int = 0) -> str:
        place = self.position + ahead
        return self.items[place].text if place < len(self.items) and self.items[place].kind is Kind.SIGN else ""

    def take(self) -> Syntax:
        self.position += 1
        return self.items[self.position - 1]

    @property
    def end(self) -> int:
        return self.items[max(self.position - 1, 0)].end

    def expression(self, floor: int) -> Syntax:
        left = self.sum()
        while (level := self.level()) and level > floor:
            parts = [left]
            while self.level() is level:
                parts += [self.infix_sign(), self.expression(level)]
            left = spanning(Kind.CHAIN, level.name, parts)
        return left

    def level(self) -> Level | None:
        sign = self.sign()
        if sign in v.STACKS and self.position + 2 < len(self.items):
            sign = typography.lone(self.items[self.position + 2]).text
        return None if sign == self.open_bar else v.LEVELS.get(sign)

    def infix_sign(self) -> Syntax:
        sign = self.take()
        if sign.text not in v.STACKS:
            return sign
        self.take()  # a remark over a relation, such as "iid"
        return typography.lone(self.take())._replace(start=sign.start)

    def sum(self) -> Syntax:
        terms = [self.term()]
        while self.sign() in v.ADDITIVE:
            terms.append(self.term())
        return terms[0] if len(terms) == 1 else spanning(Kind.SUM, "", terms)

    def term(self) -> Syntax:
        if self.sign() not in v.ADDITIVE:
            return self.run()
        sign = self.take()
        self.descend(sign)
        operand = self.term()
        self.depth -= 1
        return Syntax(Kind.SIGNED, sign.text, (operand,), sign.start, self.end, sign.gap)

    def descend(self, item: Syntax) -> None:
        self.depth += 1
        if self.depth > 2 * NESTING + 2:  # a level of brackets may also hold a sign
            raise item.too_deep()

    def run(self) -> Syntax:
        factors: list[Syntax] = []
        while self.position < len(self.items):
            sign = self.sign()
            wants_operand = not factors or typography.wants_operand(factors[-1])
            if sign in v.MULTIPLICATIVE or (sign in v.ADDITIVE and factors and wants_operand):
                factors.append(self.take())
            elif sign in _BARS and not wants_operand and not self.bar_opens(factors):
                if sign == self.open_bar or self.sign(1) not in ("_", "^"):
                    break
                factors.append(self.scripts(self.take()))
            elif sign in v.ADDITIVE or (sign not in _BARS and self.level()) or not (factor := self.factor()):
                break
            elif factor.is_a(Kind.GROUP, "") and typography.only_groups(factor, factors):
                inner = factor.parts[0].factors
                factors += [inner[0]._replace(gap=factor.gap), *inner[1:]]
            elif factor.kind is not Kind.EMPTY:
                factors.append(factor)
        return run_of(factors) if factors else empty(self.end)

    def bar_opens(self, factors: list[Syntax]) -> bool:
        """Whether a bar that follows an operand begins another factor, as in 2|x|."""
        bar = self.sign()
        if bar == self.open_bar and factors[-1].kind is not Kind.NUMBER:
            return False
        rest = [k for k in range(min(len(self.items) - self.position, _BAR_SEARCH)) if self.sign(k) == bar]
        if bar == self.open_bar:
            following = self.items[self.position + 1 : self.position + 2]
            coefficient = len(factors) == 1 and len(rest) > 2
            nested = coefficient and (rest[2] == rest[1] + 1 or self.items[self.position - 2].text == bar)
            return nested and following[0].kind is Kind.LETTER
        if self.sign(1) in ("_", "^"):
            return False
        return len(rest) % 2 == 0 or (len(rest) > 1 and self.sign(rest[-1] + 1) in ("_", "^"))

    def factor(self) -> Syntax | None:
        item = self.items[self.position]
        self.descend(item)
        if is_digit(self.items, self.position) or (self.sign() == "." and is_digit(self.items, self.position + 1)):
            base, self.position = read_number(self.items, self.position, self.in_list)
        elif self.sign() in ("^", "_"):
            base = empty(item.start)
        elif atom := self.atom():
            base = atom
        else:
            self.depth -= 1
            return None
        base = self.scripts(base)
        depth = self.depth - 1
        while self.sign() in ("!", r"\%"):
            self.descend(item)
            mark = self.take().text
            if mark == "!" == self.sign():
                mark += self.take().text
            base = self.scripts(Syntax(Kind.POSTFIX, mark, (base,), item.start, self.end, item.gap))
        self.depth = depth
        return base

    def atom(self) -> Syntax | None:
        item = self.take()
        text = item.text
        if item.kind is Kind.GROUP:
            return self.group(item)
        if item.kind is Kind.TABLE:
            return self.table(item)
        if item.kind is not Kind.SIGN:
            return item
        if text in _BARS:
            return self.bars(item)
        if text in v.ARITIES or text == r"\sqrt":
            degree = [self.group(self.take()).parts[0]] if text == r"\sqrt" and self.at_group("[]") else []
            arguments = [self.argument(item) for _ in range(v.ARITIES.get(text, 1))]
            return typography.accent_first(
                Syntax(Kind.COMMAND, text, (*arguments, *degree), item.start, self.end, item.gap)
            )
        if text in v.BRACES or text in v.STACKS:
            return self.annotated(item)
        if text == r"\substack" and self.at_group(""):
            return self.table(self.take()._replace(kind=Kind.TABLE, text="substack", start=item.start))
        self.position -= 1
        return None

    def at_group(self, brackets: str) -> bool:
        item = self.peek()
        return item is not None and item.is_a(Kind.GROUP, brackets)

    def group(self, item: Syntax) -> Syntax:
        content = parse_items(item.parts, item.start, self.depth, in_list=bool(item.text))
        if not item.text and content.kind not in (Kind.RUN, Kind.SUM, Kind.SIGNED, Kind.CHAIN):
            return content._replace(start=item.start, end=item.end, gap=item.gap)
        return item._replace(parts=(content,))

    def bars(self, opener: Syntax) -> Syntax:
        outer, self.open_bar = self.open_bar, opener.text
        content = self.expression(Level.GIVEN)
        self.open_bar = outer
        if self.sign() != opener.text:
            raise opener.unreadable("this bar has no partner")
        self.take()
        if opener.text == "|" and content.is_a(Kind.GROUP, "||"):
            return Syntax(Kind.GROUP, "‖‖", content.parts, opener.start, self.end, opener.gap)
        return Syntax(Kind.GROUP, _BARS[opener.text], (content,), opener.start, self.end, opener.gap)

    def argument(self, command: Syntax) -> Syntax:
        """One token or one group, as TeX takes it."""
        item = self.peek()
        if item is None:
            raise command.unreadable(f"{command.text} lacks an argument")
        if item.is_a(Kind.GROUP, ""):
            is_below = command.text == "_"  # where conditions may be stacked
            parts = [p._replace(text=",") if is_below and p.text == r"\atop" else p for p in self.take().parts]
            return parse_items(parts, item.start, self.depth, in_list=is_below)
        if is_digit(self.items, self.position):
            return self.take()._replace(kind=Kind.NUMBER)
        if self.sign() in _MARKS and command.text in ("^", "_"):
            return self.take()
        self.descend(item)
        if (atom := self.atom()) is None:
            raise item.unreadable(f"{item.text} cannot be the argument of {command.text}")
        self.depth -= 1
        return atom

    def annotated(self, command: Syntax) -> Syntax:
        r"""What \underbrace or \overset is about. The note is a remark, unless it gives an operator its range."""
        if command.text in v.BRACES:
            body = self.argument(command)
            if self.sign() in ("^", "_") and self.position + 1 < len(self.items):
                self.position += 2
        else:
            note = self.argument(command)
            body = self.argument(command)
            scripts = (note, empty(self.end)) if v.STACKS[command.text] == "_" else (empty(self.end), note)
            if body.core.kind in (Kind.OPERATOR, Kind.WORD, Kind.LETTER):
                return typography.attach(body, "", *scripts)._replace(start=command.start, end=self.end)
        return Syntax(Kind.GROUP, "", (body,), command.start, self.end, Gap.SPACE)

    def scripts(self, base: Syntax) -> Syntax:
        if self.sign() not in ("^", "_", "'"):
            return base
        if self.sign() == "^" and base.subscript and base.core.is_a(Kind.OPERATOR, r"\sum", r"\prod"):
            raise base.unreadable("the superscript after these braces may be a limit or a power of the whole")
        primes, found = "", dict[str, Syntax]()
        while (sign := self.sign()) in ("^", "_", "'"):
            mark = self.take()
            if sign == "'":
                primes += "'"
                continue
            if sign == "^" and self.at_group("") and (inner := self.items[self.position]).parts[:1]:
                count = next((k for k, part in enumerate(inner.parts) if part.text != "'"), len(inner.parts))
                primes += "'" * count
                parts = self.take().parts[count:]
                script = _repetition(parts) or parse_items(parts, inner.start, self.depth)
            else:
                script = self.argument(mark)
            if script.is_a(Kind.SIGN, "'"):
                primes += "'"
            elif script.kind is not Kind.EMPTY and found.setdefault(sign, script) is not script:
                raise mark.unreadable("a double superscript" if sign == "^" else "a double subscript")
            if sign == "^" and "^" in found and self.sign() == "'":
                base = typography.attach(base, primes, found.pop("_", empty(self.end)), found.pop("^"))._replace(
                    end=self.end
                )
                primes = ""
        absent = empty(self.end)
        return typography.attach(base, primes, found.get("_", absent), found.get("^", absent))._replace(end=self.end)

    def table(self, table: Syntax) -> Syntax:
        items = list(table.parts)
        if table.text in ("array", "subarray", "alignedat") and items:
            del items[: 2 if items[0].text == "[]" else 1]  # the alignment of the columns
        rows: list[list[list[Syntax]]] = [[[]]]
        for item in items:
            if item.is_a(Kind.SIGN, "\\\\"):
                rows.append([[]])
            elif item.is_a(Kind.SIGN, "&"):
                rows[-1].append([])
            elif not (len(rows) > 1 and rows[-1] == [[]] and typography.is_row_spacing(item)):
                rows[-1][-1].append(item)
        parsed = [[self.cell(cell, table) for cell in row] for row in rows if any(row)]
        return table._replace(parts=tuple(spanning(Kind.ROW, "", row) for row in parsed))

    def cell(self, items: list[Syntax], table: Syntax) -> Syntax:
        while items and items[-1].is_a(Kind.SIGN, ",", ".", ";"):
            items.pop()
        return parse_items(items, table.start, self.depth)
