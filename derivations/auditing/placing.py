"""Give a verdict its place in the text."""

from derivations.reading.document import Chain, Code, Heading, Mathematics, Part, Prose
from derivations.reading.tokens import Unreadable
from derivations.results import Passage, Step, Text
from derivations.verdict import Judgement, Verdict

SIDES = ("lhs", "rhs")


def step_of(identifier: str, part: Part, chain: Chain, link: int, judgement: Judgement) -> Step:
    left, right = chain.sides[link], chain.sides[link + 1]
    line, column = part.place(right.start)
    return Step(
        id=identifier,
        cell=part.cell,
        first_line=part.place(left.start)[0],
        line=line,
        end_line=part.place(max(right.start, right.end - 1))[0],
        column=column,
        lhs=part.text[left.start : left.end],
        relation=chain.links[link].relation,
        rhs=part.text[right.start : right.end],
        verdict=judgement.verdict,
        rule=judgement.rule,
        reason=judgement.reason,
        evidence=judgement.evidence,
        lhs_span=(left.start, left.end),
        rhs_span=(right.start, right.end),
    )


def unread_step(identifier: str, part: Part, start: int, end: int, failure: Unreadable) -> Step:
    """For a formula that could not be cut into sides."""
    line, column = part.place(start)
    return Step(
        id=identifier,
        cell=part.cell,
        first_line=line,
        line=line,
        end_line=part.place(max(start, end - 1))[0],
        column=column,
        lhs=part.text[start:end].strip()[:200],
        relation="",
        rhs="",
        verdict=Verdict.UNREAD,
        reason=failure.reason,
        unread_span=(failure.start, failure.end),
    )


def text_of(part: Part) -> Text:
    passages = []
    for element in part.elements:
        if isinstance(element, Mathematics):
            kind = "display" if element.display else "inline"
            passages.append(Passage(kind, element.start, element.end, element.latex))
        elif isinstance(element, Heading):
            passages.append(Passage("heading", element.start, element.end, element.text, element.level))
        elif isinstance(element, Prose | Code):
            kind = "prose" if isinstance(element, Prose) else "code"
            passages.append(Passage(kind, element.start, element.end, element.text))
    return Text(part.text, tuple(passages))
