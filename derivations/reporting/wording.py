"""What every format says of a step, in the same words. In prose, mathematics stands between dollars."""

import re
from collections.abc import Iterator, Mapping

from derivations.results import Amendment, Problem, Step
from derivations.verdict import Counterexample, Evidence, Premise, Region, Verdict

MEANINGS = {
    Verdict.REFUTED: "shown wrong, with evidence that a reader can repeat",
    Verdict.DOUBTED: "fails as written and a small edit mends it, but the text may supply a reason",
    Verdict.PROVED: "holds on the whole stated domain, by a named symbolic argument",
    Verdict.SUPPORTED: "agrees at every point tried, or with simulation within a stated bound",
    Verdict.UNDECIDED: "understood but not settled",
    Verdict.STATED: "read as a definition, a model or an equation to solve, and not checked",
    Verdict.UNREAD: "not understood",
}
MATHEMATICS = re.compile(r"(?<!\\)\$((?:[^$\\]|\\.)+)\$", re.DOTALL)
_SIGNS = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq", "approx": r"\approx", "?=": r"\overset{?}{=}"}


def sign(relation: str) -> str:
    return _SIGNS.get(relation, relation)


def statement(step: Step | Amendment) -> str:
    """The step as LaTeX."""
    return " ".join(filter(None, (step.lhs, sign(step.relation), step.rhs)))


def repaired(step: Step) -> str:
    """The step as LaTeX, with its repair in place."""
    lhs, rhs = (step.repair, step.rhs) if step.repaired_side == "lhs" else (step.lhs, step.repair)
    return f"{lhs} {sign(step.relation)} {rhs}"


def without_dollars(prose: str) -> str:
    return MATHEMATICS.sub(r"\1", prose)


def of_kind[Kind: Evidence](step: Step | Amendment, kind: type[Kind]) -> list[Kind]:
    return [item for item in step.evidence if isinstance(item, kind)]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def place(path: str | None, cell: int | None, line: int | None = None, column: int | None = None) -> str:
    return ":".join(str(part) for part in (path, cell and f"cell {cell}", line, column) if part)


def place_of(item: Step | Problem) -> str:
    return place(item.path, item.cell, item.line, item.column if isinstance(item, Step) else None)


def headline(step: Step) -> str:
    return "the two sides of this step differ" if step.reason == "the two sides differ" else step.reason


def point(values: Mapping[str, str]) -> str:
    return ", ".join(f"${name}$ = {value}" for name, value in values.items())


def both_sides(example: Counterexample) -> str:
    where = f"at {point(example.point)} " if example.point else ""
    return f"{where}the left side is {example.lhs} and the right {example.rhs}"


def premise(fact: Premise) -> str:
    origin = ", ".join(f"{unit} {number}" for unit, number in (("cell", fact.cell), ("line", fact.line)) if number)
    return f"${fact.latex}$" + (f" ({origin})" if origin else "")


def advice(step: Step) -> Iterator[tuple[str, str]]:
    """What a finding rests on and what would mend it, as a label and plain text."""
    for fact in of_kind(step, Premise):
        yield "note", f"given {without_dollars(premise(fact))}"
    for region in of_kind(step, Region):
        yield "note", f"it holds for {region.holds_for}"
    if step.repair:
        side = "with the left side" if step.repaired_side == "lhs" else "as"
        yield "help", f"it holds {side}  {step.repair}"
    if step.hint:
        yield "hint", f"if {step.hint} is meant, say so, or add the comment  derivations: assume {step.hint}"


def tally(summary: Mapping[str, int]) -> str:
    """Every verdict is counted, so that silence is not taken for approval."""
    counts = ", ".join(f"{summary[verdict]:,} {verdict}" for verdict in MEANINGS)
    return f"{counted(sum(summary.values()), 'step')}: {counts}"


def sentence(text: str) -> str:
    """A reason or a remark with a capital and a full stop."""
    first = text[:1].upper() if re.match(r"(?:[a-z]{2,}|a(?= [a-z]{2}))[ ,:-]", text + " ") else text[:1]
    return first + text[1:] + ("." if text and text[-1] not in ".?!" else "")
