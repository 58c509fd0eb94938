"""Cut a document into sentences, each with the formulas that stand in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from derivations.auditing.language import FORMULA
from derivations.reading.document import Boundary, Directive, Heading, Mathematics, Part, Prose

_DISPLAY, _CLOSING_DISPLAY = "\ue000", "\ue001"
_ANY_FORMULA = f"{FORMULA}{_DISPLAY}{_CLOSING_DISPLAY}"
_CLOSES = re.compile(
    r"[.。．](?:\s|[~}&]|\\[\\,;:!]|\\(?:end|label|tag)\{[^{}]*\}|\\(?:nonumber|notag|qedhere|q?quad))*$"
)
_BREAK = re.compile(
    rf"""(?<=[。!?{_CLOSING_DISPLAY}])
    | (?<=\.)(?<!\.\w\.)(?<![Ee]q\.)(?=\s+[^\sa-z])       # a full stop, but not that of i.e. or Eq.
    | (?<={_DISPLAY})(?=\s+[A-Z{_DISPLAY}{_CLOSING_DISPLAY}])
    | (?<=[^\s{_DISPLAY}])[ \t\r]*\n[ \t\r]*\n(?=\s*[^\s{_DISPLAY}{_CLOSING_DISPLAY}])""",
    re.VERBOSE,
)
_REACH = 240  # characters of a sentence that bear on one formula


@dataclass(eq=False)
class Sentence:
    """`text` is in lower case, with a `FORMULA` sign for each of `formulas`."""

    text: str
    formulas: tuple[Mathematics, ...]
    previous: Sentence | None = field(default=None, repr=False)
    following: Sentence | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.places = [found.start() for found in re.finditer(FORMULA, self.text)]

    def before(self, number: int) -> str:
        return self.text[max(0, self.places[number] - _REACH) : self.places[number]]

    def after(self, number: int) -> str:
        return self.text[self.places[number] + 1 : self.places[number] + _REACH]


def sentences_of(part: Part) -> Iterator[Sentence | Heading | Boundary | Directive]:
    """The part in order. Neighbouring sentences are linked, except across a heading."""
    last: Sentence | None = None
    for running, elements in groupby(part.elements, lambda element: isinstance(element, Prose | Mathematics)):
        if not running:
            for element in elements:
                if isinstance(element, Heading | Boundary | Directive):
                    last = None if isinstance(element, Heading) else last
                    yield element
            continue
        for sentence in _split([element for element in elements if isinstance(element, Prose | Mathematics)]):
            if last:
                last.following, sentence.previous = sentence, last
            yield (last := sentence)


def _split(run: list[Prose | Mathematics]) -> Iterator[Sentence]:
    formulas = (element for element in run if isinstance(element, Mathematics))
    for piece in _BREAK.split("".join(map(_spelling, run))):
        if text := re.sub(f"[{_ANY_FORMULA}]", FORMULA, " ".join(piece.lower().split())):
            yield Sentence(text, tuple(next(formulas) for _ in range(text.count(FORMULA))))


def _spelling(element: Prose | Mathematics) -> str:
    if isinstance(element, Prose):
        return re.sub(f"[{_ANY_FORMULA}]", " ", element.text)
    if not element.display:
        return FORMULA
    return f" {_CLOSING_DISPLAY if _CLOSES.search(element.latex[-120:]) else _DISPLAY} "
