"""A repair in the author's own LaTeX: the text of the side, changed as little as will do."""

import re
from collections.abc import Iterator

from derivations.checking.repairs.search import Repair
from derivations.checking.structure import is_call
from derivations.formula.latex import to_latex
from derivations.formula.tree import Formula, Head, Span, call, symbol

type Splice = tuple[int, int, str]
_FUNCTION_NAME = re.compile(r"\\(?:operatorname|mathrm|text)\s*\{[A-Za-z]+\}|\\[A-Za-z]+")
_SIGN_BEFORE = re.compile(r"[-−+](?=(?:[\s&({\[]|\\(?:left|[bB]igg?l?|q?quad|[\\,;! ]))*$)")
_BARE_ARGUMENT = re.compile(r"(\\sqrt|\\[dt]?(frac|binom)\s*(\w|\\[A-Za-z]+|\{[^{}]*\})?)\s*$")
_LOOSE = (Head.ADD, Head.NEGATE, Head.PLUS_MINUS, Head.TUPLE, Head.RELATION, Head.AND)


def respell(source: str, side_span: Span, repair: Repair) -> list[str]:
    """Texts for the repaired side, best first, of which the last is printed afresh.

    Spans know nothing of brackets or macros, so a splice may not read as `repair.formula`: parse it to see.
    """
    start, end = side_span
    texts = []
    for splices in _Speller(source, side_span, repair).spellings(repair.old, repair.new):
        pieces, done = [], start
        for first, last, text in sorted(splices):
            pieces += [source[done:first], text]
            done = last
        texts.append(_joined([*pieces, source[done:end]]).strip())
    return list(dict.fromkeys([*texts, to_latex(repair.formula)]))


def _is_tight(node: Formula) -> bool:
    """Whether its sign follows its first argument, and so takes only the last token of that."""
    return node.head in (Head.POWER, Head.INDEXED) or is_call(node, "factorial", "transpose", "adjoint")


def _joined(pieces: list[str]) -> str:
    text = ""
    for piece in pieces:
        text += " " + piece if piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text) else piece
    return text


class _Speller:
    def __init__(self, source: str, side: Span, repair: Repair) -> None:
        self._source, self._side = source, side
        self._untouched = {id(part) for part in repair.old.walk()}  # an edited node may have inherited a span
        self._parents = {id(arg): node for node in repair.formula.walk() for arg in node.args}

    def spellings(self, old: Formula, new: Formula) -> Iterator[list[Splice]]:
        if (old.head, old.name, len(old.args)) == (new.head, new.name, len(new.args)):
            changed = [(a, b) for a, b in zip(old.args, new.args, strict=True) if a is not b and a != b]
            if len(changed) == 1:
                yield from self.spellings(*changed[0])
            elif all(spans := [self._span(a) for a, _ in changed]):
                yield [(*span, self._text(b)) for span, (_, b) in zip(filter(None, spans), changed, strict=True)]
        if span := self._span(old):
            text, before = self._text(new), self._source[self._side[0] : span[0]].rstrip()
            forms = [text, f"({text})", f"{{{text}}}"]
            if len(text) > 1 and (
                before.endswith(("^", "_")) or _BARE_ARGUMENT.search(self._source, self._side[0], span[0])
            ):
                forms = forms[2:]
            elif self._needs_brackets(new) and not before.endswith(("(", "[")):
                forms = forms[1:]
            else:
                yield from ([splice] for splice in self._touches(old, new, *span))
            yield from ([(*span, form)] for form in forms)

    def _needs_brackets(self, node: Formula) -> bool:
        parent = self._parents.get(id(node))
        if parent is not None and parent.args[0] is node and _is_tight(parent):
            return node.head in (*_LOOSE, Head.MULTIPLY, Head.DIVIDE)
        return parent is not None and parent.head in (Head.MULTIPLY, Head.NEGATE) and node.head is Head.ADD

    def _span(self, node: Formula) -> Span | None:
        return node.span if node.span and self._side[0] <= node.span[0] < node.span[1] <= self._side[1] else None

    def _touches(self, old: Formula, new: Formula, start: int, end: int) -> Iterator[Splice]:
        """Changes of a token or two that leave all the rest of the node's text alone."""
        text = self._source[start:end]
        sign = _SIGN_BEFORE.search(self._source, max(self._side[0], start - 40), start)
        if new.head is Head.NEGATE and new.args[0] is old:
            if sign and sign[0] == "+":
                yield sign.start(), sign.end(), "-"
        elif old.head is Head.NEGATE and old.args[0] is new:
            place = start if text[0] in "-−" else sign.start() if sign else None
            if place is not None:
                leads = re.search(r"(^|[-+({\[=&,^_])\s*$", self._source[self._side[0] : place])
                yield place, place + 1, "" if leads else "+"
        elif old.head is new.head is Head.CALL and old.args == new.args:
            names = _FUNCTION_NAME.match(text), _FUNCTION_NAME.match(to_latex(call(new.name, symbol("x"))))
            if names[0] and names[1]:
                yield start, start + names[0].end(), names[1][0]
        elif new.head is Head.MULTIPLY and new.args[1:] in (old.args if old.head is Head.MULTIPLY else (), (old,)):
            if old.head is not Head.ADD and not self._source[:start].rstrip().endswith(("^", "_")):
                yield (
                    start,
                    start,
                    self._text(new.args[0]) + (r" \cdot " if text[0].isdigit() else " " * (text[0] == "\\")),
                )
        elif new.head is Head.POWER and new.args[0] is old:
            exponent = self._text(new.args[1])
            script = f"^{exponent}" if len(exponent) == 1 else f"^{{{exponent}}}"
            if old.head is Head.CALL and not is_call(old, "sqrt", "abs") and (name := _FUNCTION_NAME.match(text)):
                yield start + name.end(), start + name.end(), script
            if old.head in (Head.SYMBOL, Head.CONSTANT, Head.INDEXED, Head.APPLY):
                yield end, end, script
            if closer := re.match(r"\s*(\\right|\\[bB]igg?r?)?[)\]]", self._source[end : self._side[1]]):
                yield end + closer.end(), end + closer.end(), script

    def _text(self, node: Formula) -> str:
        if id(node) in self._untouched and (span := self._span(node)):
            return self._source[span[0] : span[1]]
        return to_latex(self._quoted(node, bare=True))

    def _quoted(self, node: Formula, bare: bool) -> Formula:
        """The formula with each untouched part that needs no brackets turned into a letter that spells its source."""
        span = self._span(node)
        if span and id(node) in self._untouched and node.args and bare and node.head not in _LOOSE:
            return symbol(self._source[span[0] : span[1]])
        return node.with_args(*(self._quoted(arg, not (_is_tight(node) and k == 0)) for k, arg in enumerate(node.args)))
