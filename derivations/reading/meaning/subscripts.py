"""Subscripts: the indices of a sequence or matrix, or a label that is part of the symbol's name."""

from derivations.formula import notation
from derivations.formula.tree import Formula, Head, Span, symbol
from derivations.reading.context import Ambiguity, Choice
from derivations.reading.meaning import names
from derivations.reading.meaning.state import Reader, opaque
from derivations.reading.meaning.usage import is_index_arithmetic
from derivations.reading.syntax.nodes import Kind, Level, Syntax, run_of

_LABEL_WORDS = frozenset({"in", "min", "lin", "kin", "ini", "nn", "ml"})


def subscripted(reader: Reader, base: Formula, script: Syntax, stem: str, span: Span | None) -> Formula:
    content = names.bracket(script, "()") if script.kind is Kind.GROUP else None
    if content and base.head is Head.SYMBOL and (names.is_integer(content) or names.shifted_letter(content)):
        return with_index(base, notation.BRACKETED_INDEX, index(reader, content), span)
    indices: list[Formula] = []
    labels: list[Syntax] = []
    parts = script.split(Level.COMMA)
    for part in parts:
        pieces = _indices(reader, part, stem, alone=len(parts) == 1)
        indices += [index(reader, piece) for piece in pieces]
        labels += [] if pieces else [part]
    if labels:
        base = labelled(reader, base, "_", labels, None if indices else span)
    if not indices:
        return base
    return Formula(Head.INDEXED, (*base.args, *indices) if base.head is Head.INDEXED else (base, *indices), span=span)


def labelled(reader: Reader, base: Formula, mark: str, labels: list[Syntax], span: Span | None) -> Formula:
    """The symbol with a label in its name. One that varies with a running index cannot be a mere name."""
    spelled = ",".join(_spell_label(label) for label in labels)
    running = sorted(names.letters_in(*labels) & set(reader.bound) & reader.usage.indices)
    is_word = all(label.kind is Kind.RUN and len(label.parts) > 2 and _is_letters(label) for label in labels)
    is_chosen = any(Choice(Ambiguity.SUBSCRIPT, letter) in reader.context.flipped for letter in running)
    if running and not is_word and not is_chosen:
        return opaque("a term with a compound label", (renamed(base, mark, spelled, None), *map(symbol, running)), span)
    return renamed(base, mark, spelled, span)


def renamed(base: Formula, mark: str, label: str, span: Span | None) -> Formula:
    if base.head is Head.INDEXED:
        return Formula(Head.INDEXED, (renamed(base.args[0], mark, label, None), *base.args[1:]), span=span)
    if base.head is not Head.SYMBOL or base.name.endswith(notation.INDEX_PLACES):
        return opaque("a labelled expression", (base, symbol(rf"\square{mark}{{{label}}}")), span)
    name = f"{{{base.name}}}" if mark in base.name else base.name
    return Formula(Head.SYMBOL, name=f"{name}{mark}{{{label}}}", span=span)


def with_index(base: Formula, place: str, new: Formula, span: Span | None) -> Formula:
    """x^{(i)} and x_{(i)} are terms of other sequences than x_i."""
    sequence, *indices = base.args if base.head is Head.INDEXED else (base,)
    if sequence.head is not Head.SYMBOL or sequence.name.endswith(notation.INDEX_PLACES) or place[0] in sequence.name:
        return opaque("a labelled expression", (base, new), span)
    return Formula(Head.INDEXED, (symbol(sequence.name + place), *indices, new), span=span)


def index(reader: Reader, syntax: Syntax) -> Formula:
    """In an index, i is never the imaginary unit."""
    if syntax.kind is Kind.WORD:
        return Formula(Head.SYMBOL, name=names.word_name(syntax.text), span=syntax.span)
    with reader.binding(names.letters_in(syntax) & {"i", "j", "e"}):
        return reader.value(syntax)


def entry_indices(reader: Reader, script: Syntax) -> list[Formula]:
    """The indices of an entry such as (AB)_{ij}, or none if the subscript is something else."""
    parts = script.split(Level.COMMA)
    pieces = [_indices(reader, part, "", alone=len(parts) == 1) for part in parts]
    return [index(reader, piece) for part in pieces for piece in part] if all(pieces) else []


def _spell_label(label: Syntax) -> str:
    if label.kind is Kind.WORD and label.text in names.INDEX_LETTERS:
        return rf"\mathrm{{{label.text}}}"
    return names.spell(label)


def _is_letters(run: Syntax) -> bool:
    return all(part.kind is Kind.LETTER for part in run.parts)


def _indices(reader: Reader, part: Syntax, stem: str, alone: bool) -> list[Syntax]:
    """The indices that this part of a subscript holds: none if it is a label."""
    match part.kind:
        case Kind.NUMBER if part.text.isdigit():
            return _digits(reader, part, stem) if alone else [part]
        case Kind.LETTER:
            return [part] if _is_index(reader, part.text, stem) else []
        case Kind.WORD:
            return [part] if part.text in reader.bound else []
        case Kind.SCRIPTED if part.core.kind is Kind.LETTER:
            is_index = _is_known_index(reader, part.core.text) or part.core.text in names.INDEX_LETTERS
            return [part] if is_index or names.letters_in(part) & reader.usage.summed else []
        case Kind.RUN:
            return _side_by_side(reader, part, stem, alone)
        case Kind.SUM | Kind.SIGNED:
            letters = names.letters_in(part)
            is_known = bool(letters) and all(_is_known_index(reader, letter) for letter in letters)
            is_whole = not any(node.kind in (Kind.EMPTY, Kind.SIGN) for node in part.walk())
            return [part] if is_whole and (is_known or is_index_arithmetic(part)) else []
    return []


def _is_known_index(reader: Reader, letter: str) -> bool:
    return letter in reader.usage.indices or letter in reader.context.indices


def _is_index(reader: Reader, letter: str, stem: str) -> bool:
    if letter in reader.context.indices or letter in reader.usage.summed:
        return True
    usage = reader.usage
    siblings = usage.subscripts.get(stem, ())
    counted = usage.has_dots or (letter.islower() and letter in usage.bare)
    counted &= any(names.is_integer(sibling) for sibling in siblings)
    default = letter in names.INDEX_LETTERS or letter in usage.indices or letter in reader.bound or counted
    matters = letter in usage.moving or (letter in usage.bare and not default)
    if not matters and Choice(Ambiguity.SUBSCRIPT, letter) not in reader.context.flipped:
        return default
    words = f"the subscript ${letter}$ is "
    return reader.choose(Ambiguity.SUBSCRIPT, letter, default, words + "an index", words + "a label")


def _digits(reader: Reader, number: Syntax, stem: str) -> list[Syntax]:
    """a_{12} is the entry (1, 2), unless the symbol also has single indices."""
    if len(number.text) != 2:
        return [number]
    siblings = reader.usage.subscripts.get(stem, ())
    is_single = any(_is_single(sibling) for sibling in siblings)
    if number.text[0] != "0" and (is_single or not set(number.text) <= set("1234")):
        return [number]
    return [number._replace(text=digit, start=-1) for digit in number.text]


def _is_single(script: Syntax) -> bool:
    if script.kind is Kind.NUMBER:
        return len(script.text) != 2 or not set(script.text) <= set("01234") or script.text in ("10", "20")
    return script.kind in (Kind.LETTER, Kind.SUM)


def _side_by_side(reader: Reader, run: Syntax, stem: str, alone: bool) -> list[Syntax]:
    """x_{ij} and a_{1n} have two indices, x_{2n} has one, and v_{in} has a label."""
    items = run.parts
    if len(items) > 4 or not all(item.core.kind is Kind.LETTER or names.is_integer(item) for item in items):
        return []
    letters = [item.core.text for item in items if item.kind is not Kind.NUMBER]
    known = [_is_known_index(reader, letter) for letter in letters]
    is_usual = all(letter in names.INDEX_LETTERS for letter in letters) and "".join(letters) not in _LABEL_WORDS
    if not (is_usual or all(known) or (len(items) == 2 and any(letter in reader.usage.summed for letter in letters))):
        return []
    if items[0].kind is not Kind.NUMBER or items[0].text in ("0", "1"):
        return list(items)
    siblings = reader.usage.subscripts.get(stem, ())
    has_pairs = any(sibling.kind is Kind.RUN and sibling.parts[0].text in ("0", "1", *"ijm") for sibling in siblings)
    is_pair = alone and (has_pairs or stem in reader.context.matrices)
    spelled = names.spell(run)
    words = f"the subscript ${spelled}$ is "
    if alone and not any(map(_is_single, siblings)):
        is_pair = reader.choose(Ambiguity.SUBSCRIPT, spelled, is_pair, words + "two indices", words + "a product")
    return list(items) if is_pair else [run_of(items)]
