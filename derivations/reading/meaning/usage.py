"""How each letter is used in all the sides of a step, which is the evidence for what it means."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise

from derivations.reading.meaning import names
from derivations.reading.syntax.nodes import Gap, Kind, Level, Syntax
from derivations.reading.syntax.vocabulary import INTEGRALS

_ENOUGH_SCRIPTS = 64  # of one symbol, as evidence; each is looked at again for every use of the symbol
_CONVOLVED = frozenset({"f", "g", "h", r"\delta"})
_MATRIX_WORDS = frozenset({"tr", "Tr", "trace", "det", "diag", "rank"})


class Shape(Enum):
    """What stands in the brackets after a letter."""

    SEVERAL = auto()
    SYMBOL = auto()
    NUMBER = auto()
    TERM = auto()
    SUM = auto()


def shape_of(content: Syntax) -> Shape:
    if content.kind in (Kind.CHAIN, Kind.SIGN, Kind.EMPTY):
        return Shape.SEVERAL
    if content.kind is Kind.SUM:
        return Shape.SUM
    if content.kind is Kind.NUMBER or (content.kind is Kind.SIGNED and content.parts[0].kind is Kind.NUMBER):
        return Shape.NUMBER
    script = content.superscript
    is_plain = script is None or script.kind in (Kind.SIGN, Kind.GROUP)
    return Shape.SYMBOL if names.is_symbol(content) and is_plain else Shape.TERM


class Usage:
    """Symbols are known by `names.key`."""

    def __init__(self, syntaxes: Iterable[Syntax]) -> None:
        self.bare: set[str] = set()  # used as a quantity, with no bracket after it
        self.brackets: dict[str, set[Shape]] = defaultdict(set)
        self.arguments: set[str] = set()  # alone in the brackets after a letter
        self.summed: set[str] = set()  # letters that a sum or product runs over
        self.indices: set[str] = set()  # those, their upper bounds, and the letters of x_{t+1}
        self.moving: list[str] = []  # variables of integrals, derivatives and limits, in order
        self.integrated: set[str] = set()
        self.subscripts: dict[str, list[Syntax]] = defaultdict(list)  # by stem
        self.superscripts: dict[str, list[Syntax]] = defaultdict(list)  # by stem
        self.subscripted: set[str] = set()  # letters that stand in a symbol's subscript
        self.domains: set[str] = set()  # the sets that sums run over, and "" for a sum that states no range
        self.primed: set[str] = set()
        self.words: set[str] = set()
        self.has_matrices = self.has_dots = self.has_conjugates = False
        self._pending = list(syntaxes)
        self.defined_words = {
            syntax.parts[0].factors[0].text
            for syntax in self._pending
            if syntax.is_chain(Level.RELATION) and syntax.parts[1].text == "="
        }
        self._defined_brackets = set(filter(None, map(_defined_bracket, self._pending)))
        while self._pending:
            self._visit(self._pending.pop().factors)

    def is_defined(self, group: Syntax) -> bool:
        """Whether an assumption gives these brackets a meaning."""
        defined = self._defined_brackets
        return bool(defined) and (group.text, len(group.parts[0].split(Level.COMMA))) in defined

    def _visit(self, items: tuple[Syntax, ...]) -> None:
        for k, item in enumerate(items):
            if item.kind is Kind.NUMBER or item.kind is Kind.SIGN:
                continue
            if names.stem(item):
                self._symbol(item, items[max(k - 1, 0) : k], items[k + 1 : k + 3])
            elif names.is_operator(item, r"\sum", r"\prod", r"\lim"):
                self._range(item)
            elif item.kind is Kind.SCRIPTED:
                self.has_matrices |= item.parts[2].text in ("T", r"\top")
                self._pending += item.parts[:2] if item.parts[2].text == "T" else item.parts
            else:
                self.has_matrices |= item.kind is Kind.TABLE and item.text.endswith("matrix")
                self._pending += item.parts
            self.has_conjugates |= item.is_a(Kind.COMMAND, r"\bar") and item.parts[0].is_a(Kind.GROUP, "()")
            self.has_dots |= item.text == r"\dots"
            if item.core.text in INTEGRALS:
                self._integral(items[k + 1 :])

    def _symbol(self, item: Syntax, before: tuple[Syntax, ...], after: tuple[Syntax, ...]) -> None:
        stem, key = names.stem(item), names.key(item)
        following = after[0] if after else None
        content = names.bracket(following, "()")
        is_prefix = names.is_d(item) or (key in names.PREFIXES and item.kind is Kind.LETTER)
        is_prefix &= bool(names.stem(following)) if following else item.kind is Kind.WORD
        if before and (names.is_d(before[-1]) or names.is_operator(before[-1], r"\partial")) and content is None:
            self.moving.append(key)
        elif following and content and (following.gap is not Gap.SPACE or shape_of(content) is Shape.SEVERAL):
            self._bracket(item, content)
        elif (key in ("E", "P", "V") and names.bracket(following, "[]")) or (
            any(sign.is_a(Kind.SIGN, "*", r"\circ") for sign in (*before, *after[:1])) and key in _CONVOLVED
        ):
            self.brackets[key].add(Shape.TERM)
        elif not is_prefix:
            self.bare.add(key)
        if item.core.kind is Kind.WORD:
            self.words.add(item.core.text)
        self.has_matrices |= names.is_bold(stem) or item.core.text in _MATRIX_WORDS
        if item.primes:
            self.primed.add(key)
        while item.kind is Kind.SCRIPTED:
            self._scripts(stem, item)
            item = item.parts[0]

    def _bracket(self, item: Syntax, content: Syntax) -> None:
        shape, key = shape_of(content), names.key(item)
        script = item.superscript
        is_power = script is not None and not names.is_minus_one(script) and script.kind not in (Kind.GROUP, Kind.SIGN)
        if (shape is Shape.SYMBOL and names.key(content) == key) or (
            is_power and (shape not in (Shape.SYMBOL, Shape.SEVERAL) or names.spell(script or item) in ("T", r"\top"))
        ):
            self.bare.add(key)
        else:
            self.brackets[key].add(shape)
        if shape in (Shape.SYMBOL, Shape.SEVERAL):
            self.arguments.update(names.key(part) + "'" * part.primes for part in content.split(Level.COMMA))

    def _scripts(self, stem: str, item: Syntax) -> None:
        if script := item.superscript:
            _note(self.superscripts[stem], script)
            if script.text in ("T", r"\top"):
                self.has_matrices |= script.text == r"\top" or stem != "e"
            elif script.kind is not Kind.GROUP:
                self._pending.append(script)
        if script := item.subscript:
            _note(self.subscripts[stem], script)
            self.subscripted |= names.letters_in(script)
            for part in script.split(Level.COMMA):
                if part.kind is Kind.SUM and is_index_arithmetic(part):
                    self.indices |= names.letters_in(part)

    def _range(self, operator: Syntax) -> None:
        below, above = operator.subscript, operator.superscript
        letters = bound_letters(below) if below else []
        if operator.core.text == r"\lim":
            self.moving += letters
            self.indices.update(letters)
            return
        if below is None or below.kind is not Kind.CHAIN:
            self.domains.add("")
        elif below.parts[1].text == r"\in":
            self.domains.add(names.spell(below.parts[-1]))
        self.summed.update(letters)
        self.indices.update(letters)
        if above:
            self.indices.add(names.shifted_letter(above))
            self._pending.append(above)

    def _integral(self, rest: tuple[Syntax, ...]) -> None:
        items = [inner for item in rest[:60] for inner in (item.parts[0].factors if item.text == r"\frac" else (item,))]
        for item, following in pairwise(items):
            if names.is_d(item):
                self.integrated.add(names.key(following) + "'" * following.primes)


def _defined_bracket(syntax: Syntax) -> tuple[str, int] | None:
    """The brackets that an equation such as [A, B] = AB - BA defines, and how many arguments they take."""
    if not syntax.is_chain(Level.RELATION) or syntax.parts[1].text != "=":
        return None
    content = names.bracket(syntax.parts[0], "[]", "{}")
    parts, used = content.split(Level.COMMA) if content else (), names.letters_in(syntax.parts[2])
    is_general = parts and all(part.kind is Kind.LETTER and part.text in used for part in parts)
    is_plain = not syntax.parts[0].superscript and syntax.parts[2].core.text != syntax.parts[0].core.text
    return (syntax.parts[0].core.text, len(parts)) if is_general and is_plain else None


def _note(scripts: list[Syntax], script: Syntax) -> None:
    if len(scripts) < _ENOUGH_SCRIPTS:
        scripts.append(script)


def is_index_arithmetic(script: Syntax) -> bool:
    """True of n + 1 and n - k, and false of X + Y and a + b, which are labels."""
    leaves = [node for node in script.walk() if not node.parts and node.kind is not Kind.EMPTY]
    if any(leaf.kind not in (Kind.LETTER, Kind.NUMBER) for leaf in leaves):
        return False
    return any(leaf.kind is Kind.NUMBER or leaf.text in names.INDEX_LETTERS or leaf.text == "t" for leaf in leaves)


def bound_letters(below: Syntax) -> list[str]:
    """The letters that the subscript of a sum or a limit seems to bind."""
    while below.kind in (Kind.TABLE, Kind.ROW) and below.parts:
        below = below.parts[0]
    letters = []
    for part in below.split(Level.GIVEN)[0].split(Level.COMMA):
        sides = part.split(Level.RELATION)
        for side in sides[1:-1] or sides[:1]:
            if len(side.factors) == 2 and side.factors[0].text in names.PREFIXES:
                continue  # Δx is one variable, and binds neither of its letters
            letters += [names.stem(item) for item in side.factors if names.stem(item) and not item.subscript]
    return letters
