"""The logic of a typed claim: which of its relations are asserted, and on what each may rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from derivations.auditing.statements import as_one_side, parse_side
from derivations.reading.document import Chain, Link, Side
from derivations.reading.formats import read_mathematics
from derivations.reading.stream import spell
from derivations.reading.syntax.nodes import Kind, Level, Syntax
from derivations.reading.tokens import Unreadable, tokenize

_QUALIFIER = re.compile(
    r"\W*(?:(?:for|if|where|when(?:ever)?|with|given|provided|assuming|let|suppose|as|because|since)\b"
    r"(?: (?:all|any|every|each|that)\b)?|ただし)",
    re.IGNORECASE,
)
_THEN = re.compile(r"\W*(?:then|so|thus|hence|therefore|implies|→|なら|よって)", re.IGNORECASE)
_IFF = re.compile(r"\W*(?:iff|if and only if)\b", re.IGNORECASE)
_NOT_UNIVERSAL = re.compile(r"there (?:exists?|is)|for some|unless|except", re.IGNORECASE)
_LETTER = r"\s*(?:[A-Za-z]|\\[a-z]+(?![a-z]))\s*"
_BARE_QUANTIFIER = re.compile(
    rf"\s*\\forall{_LETTER}(?:,{_LETTER})*(?::|(?:,|\\[,; ]|\\q?quad)(?!{_LETTER}(?:[,<>]|\\(?:in|[lgn]eq?)\b)))"
)
_PLAIN_WORDS = re.compile(r"(?<=[\w}]) +((?:is|are) [a-z -]+|[a-z]{4,}(?: [a-z]{4,})*|odd|i\.?i\.?d\.?)\s*$")
_NO_RELATION = "this claims nothing: it needs a relation such as = or <"


@dataclass(frozen=True)
class Assertion:
    """`typed` is a chain of one link, as it stands in the text. `sides` are what is checked: two, or a condition."""

    typed: Chain
    sides: tuple[Side, ...]
    link: Link
    premises: tuple[Side, ...]


@dataclass
class _Stage:
    """What stands between two signs of implication. Each item lists alternatives, of which one must hold."""

    connective: str = ""
    items: list[list[Chain]] = field(default_factory=list)

    def conditions(self) -> list[Side]:
        return [_either(item) for item in self.items]


def assertions_in(latex: str, assuming: Sequence[str]) -> list[Assertion]:
    """Raises `Unreadable` if the claim cannot be cut into relations, or an assumption cannot be read."""
    mathematics = read_mathematics(_without_bare_quantifier(latex))
    if mathematics.failure:
        raise mathematics.failure
    given = [assumption(text, len(latex)) for text in assuming if text.strip()]
    return [found for chains in _cases(mathematics.chains) for found in _argument(chains, given, len(latex))]


def assumption(text: str, length: int) -> Side:
    """It is read whole, since it may be words. `length` is the claim's."""
    spelt = re.sub(r"!=(?=\s*0(?![.\d]))", r"\\ne ", text)  # a factorial is never 0
    if "\\text" not in spelt:
        spelt = _PLAIN_WORDS.sub(r"\\text{ \1}", spelt.replace("$", ""))
    mathematics = read_mathematics(spelt)
    # Its spans lie past the claim's end, so that they are never shown as places in the claim.
    side = Side(tuple(tokenize(mathematics.latex, length + 1)), 0, length)
    parsed = mathematics.failure or parse_side(side)
    if isinstance(parsed, Unreadable):
        raise Unreadable(f"the assumption {text!r} cannot be read: {parsed.reason}", 0, length)
    return side


def _without_bare_quantifier(latex: str) -> str:
    """Every claim is about all values, so an opening ∀x says nothing. Blanks keep the places of the rest."""
    match = _BARE_QUANTIFIER.match(latex)
    return " " * match.end() + latex[match.end() :] if match else latex


def _cases(chains: Sequence[Chain]) -> list[Sequence[Chain]]:
    """`a = b if p, a = c if q` is two claims, each with its own condition."""
    starts = [
        k
        for k in range(2, len(chains) - 1)
        if _QUALIFIER.match(chains[k + 1].words) and any(_QUALIFIER.match(chain.words) for chain in chains[1:k][-2:])
        if not (_connective(chains[k]) or _QUALIFIER.match(chains[k].words) or _is_range(chains[k]))
    ]
    return [chains[start:end] for start, end in pairwise([0, *starts, len(chains)])]


def _argument(chains: Sequence[Chain], given: list[Side], length: int) -> Iterator[Assertion]:
    stages, qualifiers = _divide(chains, length)
    arrows = (item for item in qualifiers.items if item[0].links and item[0].links[0].relation == r"\to")
    approach = next(arrows, [None])[0]
    premises = [*given, *(_either(item) for item in qualifiers.items if item[0] is not approach)]
    premises += [assumption(text, length) for text in _described(qualifiers, stages)]
    for stage, hypotheses in _obligations(stages):
        for item in stage.items:
            yield from _asserted(item, (*premises, *hypotheses), approach)


def _connective(chain: Chain) -> str:
    return "iff" if _IFF.match(chain.words) else chain.connective or ("implies" if _THEN.match(chain.words) else "")


def _divide(chains: Sequence[Chain], length: int) -> tuple[list[_Stage], _Stage]:
    """The stages of the argument, and the conditions that qualify them all."""
    stages, qualifiers = [_Stage()], _Stage()
    latest = stages[0]
    for k, chain in enumerate(chains):
        if _NOT_UNIVERSAL.search(" ".join((chain.words, *(link.remark for link in chain.links)))):
            raise Unreadable("only what is claimed for all values is checked", 0, length)
        if chain.words.strip(", ") == "or" and chain.links and latest.items:
            latest.items[-1].append(chain)
            continue
        if _qualifies(chains, k, latest is qualifiers, is_after_claim=bool(stages[0].items)):
            latest = qualifiers
        elif not chain.links:
            parsed = parse_side(side := chain.sides[0])
            raise parsed if isinstance(parsed, Unreadable) else Unreadable(_NO_RELATION, side.start, side.end)
        else:
            stages += [_Stage(_connective(chain))] if _connective(chain) and stages[-1].items else []
            latest = stages[-1]
        latest.items.append([chain])
    if not stages[0].items:
        raise Unreadable(_NO_RELATION, 0, length)
    return stages, qualifiers


def _qualifies(chains: Sequence[Chain], k: int, is_after_qualifier: bool, is_after_claim: bool) -> bool:
    chain, previous = chains[k], chains[k - 1]
    if _connective(chain) or (k == len(chains) - 1 and not is_after_claim):
        return False
    if _QUALIFIER.match(chain.words):
        return True
    if not k or chain.words == ":" or chain.row != previous.row or chain.system:
        return False
    if is_after_qualifier:
        return is_after_claim or bool(chain.words) or _is_range(chain)
    # In an implication, ranges side by side belong together.
    return not chain.words and _is_range(chain) and not (_is_range(previous) and any(map(_connective, chains)))


def _is_range(chain: Chain) -> bool:
    """As x > 0, n ∈ N and n = 1, 2, … are."""
    sides = [side for side in map(parse_side, chain.sides) if isinstance(side, Syntax)]
    if any(link.relation == "=" for link in chain.links):
        return len(sides) == 2 and sides[0].kind is Kind.LETTER and sides[1].is_chain(Level.COMMA)
    letters = [sum(node.kind is Kind.LETTER for node in side.walk()) for side in sides]
    is_plain = any(side.core.kind in (Kind.LETTER, Kind.CHAIN) and not side.superscript for side in sides)
    return any(letters) and (is_plain or not all(letters) or max(letters) == 1)


def _described(qualifiers: _Stage, stages: list[_Stage]) -> Iterator[str]:
    """What words say of a letter, as in `for positive x` and `for integers n > 1`, as assumptions."""
    for chain, *_ in qualifiers.items:
        if (lead := _QUALIFIER.match(chain.words)) and (words := chain.words[lead.end() :].strip(" :,")):
            yield rf"{spell(chain.sides[len(chain.sides) > 2].tokens)} \text{{ {words}}}"
    chains = (chain for stage in stages for item in stage.items for chain in item)
    for remark in dict.fromkeys(link.remark for chain in chains for link in chain.links):
        if lead := _QUALIFIER.match(remark):
            pieces = remark[lead.end() :].split("$")
            words, subjects = " ".join(pieces[::2]).strip(" :,.)"), ",".join(pieces[1::2])
            if words and subjects and not any(chain.links for chain in read_mathematics(subjects).chains):
                yield rf"{subjects} \text{{ {words}}}"


def _obligations(stages: list[_Stage]) -> Iterator[tuple[_Stage, list[Side]]]:
    """Each stage follows from the one before. Ranges that stand beside the first equation hold throughout."""
    if len(stages) == 1:
        yield stages[0], []
    ranges = [item for item in stages[0].items if all(map(_is_range, item))]
    lasting = _Stage(items=ranges if len(ranges) < len(stages[0].items) else []).conditions()
    for before, after in pairwise(stages):
        yield after, before.conditions() + (lasting if before is not stages[0] else [])
        if after.connective == "iff":
            yield before, after.conditions()


def _joined(template: str, *sides: Side) -> Side:
    """The sides put in place of the #s."""
    tokens = []
    for k, piece in enumerate(template.split("#")):
        tokens += [token._replace(start=-1, end=-1) for token in tokenize(piece)]
        tokens += sides[k].tokens if k < len(sides) else ()
    return Side(tuple(tokens), sides[-1].start, sides[-1].end)


def _whole(chain: Chain) -> Side:
    side = chain.sides[0]
    for link, right in zip(chain.links, chain.sides[1:], strict=True):
        side = as_one_side(side, link, right)
    return side


def _either(alternatives: list[Chain]) -> Side:
    return _joined(r"\text{ or }".join("#" * len(alternatives)), *map(_whole, alternatives))


def _asserted(item: list[Chain], premises: tuple[Side, ...], approach: Chain | None) -> Iterator[Assertion]:
    chain = item[0]
    if len(item) > 1 or (len(chain.links) == 1 and chain.links[0].relation == "=" and _is_range(chain)):
        rest = replace(chain.sides[1], end=item[-1].sides[-1].end)
        typed = replace(chain, sides=(chain.sides[0], rest), links=chain.links[:1])
        yield Assertion(typed, (_either(item),), chain.links[0], premises)
        return
    for link, (left, right) in zip(chain.links, pairwise(chain.sides), strict=True):
        typed = replace(chain, sides=(left, right), links=(link,))
        over = read_mathematics(link.remark).chains if link.relation == r"\to" and link.remark[:1] == "$" else ()
        towards = next((note for note in over if note.links), approach)
        if link.relation == r"\to" and towards:
            yield Assertion(
                typed, (_joined(r"\lim_{#}\left(#\right)", _whole(towards), left), right), Link("="), premises
            )
        else:
            yield Assertion(typed, (left, right), link, (*premises, *([_whole(approach)] if approach else [])))
