"""The author's own documents, typeset, with a mark on each step that opens its evidence."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from derivations.reporting.findings import findings
from derivations.reporting.mathml import typeset
from derivations.reporting.pages import SIGNS, render_html
from derivations.reporting.plain import harmless
from derivations.results import Passage, Results, Step, Text

_SIGN = re.compile(r"\\(?:[lg]eq?(?:slant|q)?|neq?|approx|[lg]t|sim|equiv|coloneqq)(?![A-Za-z])|\\.|[=<>≤≥≠≈]")
# Characters for private use hold the place of a mark while its formula is converted and cleaned.
_PLACE, _PLACED = "\ue000{}\ue000", re.compile("\ue000(\\d+)\ue000")


class Marked(NamedTuple):
    anchor: str
    step: Step


@dataclass
class Block:
    """A paragraph, heading, display or piece of code, with the steps in it."""

    kind: str
    level: int = 0
    content: list[Markup] = field(default_factory=list)
    steps: list[Marked] = field(default_factory=list)


class Sheet(NamedTuple):
    """One file."""

    path: str
    blocks: list[Block]
    counts: Counter[str]


def to_html(results: Results) -> str:
    return render_html("audit.html", audit=view(results))


def view(results: Results) -> dict[str, Any]:
    """What the templates of a marked document need."""
    marked = {id(step): Marked(f"step-{k}", step) for k, step in enumerate(results.steps, 1)}
    parts: defaultdict[tuple[str, int | None], list[Marked]] = defaultdict(list, {key: [] for key in results.texts})
    for item in marked.values():
        parts[item.step.path or item.step.id, item.step.cell].append(item)
    sheets: dict[str, Sheet] = {}
    for (path, cell), steps in parts.items():
        sheet = sheets.setdefault(path, Sheet(path, [], Counter()))
        sheet.blocks.extend(_blocks(results.texts.get((path, cell), Text("")), steps))
        sheet.counts.update(item.step.verdict for item in steps)
    return {
        "sheets": list(sheets.values()),
        "findings": [(marked[id(finding.step)].anchor, finding) for finding in findings(results.steps)],
        "problems": results.problems,
        "summary": results.summary,
    }


def _blocks(text: Text, steps: list[Marked]) -> Iterator[Block]:
    formulas = [passage for passage in text.passages if passage.kind in ("inline", "display")]
    starts = [passage.start for passage in formulas]
    within: defaultdict[Passage | None, list[Marked]] = defaultdict(list)
    for item in steps:
        offset = (item.step.rhs_span or item.step.unread_span or (-1,))[0]
        k = bisect_right(starts, offset) - 1
        within[formulas[k] if k >= 0 and offset <= formulas[k].end else None].append(item)
    blocks = [Block("paragraph")]
    for passage in text.passages:
        _append(blocks, passage, within.get(passage, []), text.source)
    # A step that no passage holds is still shown.
    for item in within[None]:
        sides = Markup("<code>{} {} {}</code>").format(
            *map(harmless, (item.step.lhs, item.step.relation, item.step.rhs))
        )
        blocks.append(Block("paragraph", content=[sides, _mark(item)], steps=[item]))
    return (block for block in blocks if any(piece.strip() for piece in block.content))


def _append(blocks: list[Block], passage: Passage, steps: list[Marked], source: str) -> None:
    """The last of `blocks` is always the paragraph being written."""
    if passage.kind == "prose":
        first, *others = (escape(words) for words in re.split(r"\n\s*\n", harmless(passage.text)))
        blocks[-1].content.append(first)
        blocks.extend(Block("paragraph", content=[words]) for words in others)
    elif passage.kind == "inline":
        blocks[-1].content += [typeset(passage.text), *map(_mark, steps)]
        blocks[-1].steps += steps
    elif passage.kind == "display":
        blocks += [Block("display", content=[_display(passage, steps, source)], steps=steps), Block("paragraph")]
    else:
        blocks += [Block(passage.kind, passage.level, [escape(harmless(passage.text))]), Block("paragraph")]


def _display(passage: Passage, steps: Sequence[Marked], source: str) -> Markup:
    """Each mark stands over the sign of its step, or after the formula if the signs cannot be told for sure."""
    if steps and (latex := _with_places(passage, steps, source)):
        mathml = typeset(latex, display=True)
        placed = _PLACED.findall(mathml)
        if placed == [str(k) for k in range(len(steps))] == re.findall("<mtext>\ue000(\\d+)\ue000</mtext>", mathml):
            return Markup(_PLACED.sub(lambda place: _mark(steps[int(place[1])]), str(mathml)))
    return typeset(passage.text, display=True) + Markup().join(map(_mark, steps))


def _with_places(passage: Passage, steps: Sequence[Marked], source: str) -> str | None:
    # Macros are expanded in the passage, so its signs are matched with those of the source by their order.
    typed, shown = _signs(source, passage.start, passage.end), _signs(passage.text, 0, len(passage.text))
    if [sign[0] for sign in typed] != [sign[0] for sign in shown]:
        return None
    ends, pieces, done = [sign.end() for sign in typed], [], 0
    for number, (_, step) in enumerate(steps):
        k = bisect_right(ends, (step.rhs_span or (0,))[0]) - 1
        if k < 0 or shown[k].start() < done or (step.lhs_span and typed[k].start() < step.lhs_span[1]):
            return None
        pieces += [
            passage.text[done : shown[k].start()],
            rf"{{\overset{{\text{{{_PLACE.format(number)}}}}}{{{shown[k][0]}}}}}",
        ]
        done = shown[k].end()
    return "".join(pieces) + passage.text[done:]


def _signs(text: str, start: int, end: int) -> list[re.Match[str]]:
    return [sign for sign in _SIGN.finditer(text, start, end) if len(sign[0]) != 2]


def _mark(item: Marked) -> Markup:
    verdict = item.step.verdict
    button = '<button class="mark {0}" id="{1}" popovertarget="{1}-evidence" aria-label="{0}, line {2}">{3}</button>'
    return Markup(button.format(verdict.value, item.anchor, item.step.line, SIGNS[verdict]))
