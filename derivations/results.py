"""What the commands return: every step with its place and verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from derivations.verdict import INTERNAL_CONFLICT, INTERNAL_ERROR, Evidence, Verdict


@dataclass(frozen=True)
class Amendment:
    """A correction that an encoded derivation records, and how it fared."""

    lhs: str
    relation: str
    rhs: str
    verdict: Verdict
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Location:
    """A stretch of a file as saved, which for a notebook is its JSON. `end_column` is just past its end."""

    line: int
    column: int
    end_line: int
    end_column: int
    line_hash: str  # tells its first line from the others, wherever that moves


@dataclass(frozen=True, kw_only=True)
class Step:
    """One relation between two neighbouring sides. Lines, columns and cells count from 1."""

    id: str
    path: str | None = None
    cell: int | None = None
    first_line: int = 1  # where the left side begins
    line: int = 1  # `line` to `end_line` span the right side
    end_line: int = 1
    column: int = 1
    display: bool = True
    lhs: str
    relation: str
    rhs: str
    verdict: Verdict
    rule: str | None = None
    reason: str
    evidence: tuple[Evidence, ...] = ()
    repair: str | None = None
    repaired_side: str | None = None  # "lhs" or "rhs"
    correction: Amendment | None = None
    hint: str | None = None  # what the author could state to settle the step
    lhs_span: tuple[int, int] | None = None  # offsets into the text of the file, cell or claim
    rhs_span: tuple[int, int] | None = None
    unread_span: tuple[int, int] | None = None
    file_span: Location | None = None  # of the right side of a refuted or doubted step

    @property
    def fault(self) -> Problem | None:
        """The problem, if something went wrong in us or around us during this step."""
        if self.rule not in (INTERNAL_ERROR, INTERNAL_CONFLICT):
            return None
        line = self.line if self.path else None
        return Problem(self.path or self.id, f"could not be checked: {self.reason}", line, self.cell, fatal=True)


@dataclass(frozen=True)
class Problem:
    """Input that could not be used. A fatal one means that a file, a claim or a step was lost, and gives status 2."""

    path: str
    message: str
    line: int | None = None
    cell: int | None = None
    fatal: bool = False


@dataclass(frozen=True)
class Passage:
    """A stretch of a document's text, for showing the document with its verdicts."""

    kind: str  # "prose", "heading", "inline", "display" or "code"
    start: int
    end: int
    text: str  # prose, a title or code as plain text; mathematics as LaTeX with the author's macros expanded
    level: int = 0  # of a heading


@dataclass(frozen=True)
class Text:
    """The file, notebook cell or claim that spans point into."""

    source: str
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Results:
    """`texts` is keyed by a step's `(path, cell)`, or by `(id, None)` for a claim that came from no file."""

    steps: tuple[Step, ...]
    problems: tuple[Problem, ...] = ()
    texts: Mapping[tuple[str, int | None], Text] = field(default_factory=dict, repr=False)

    @property
    def summary(self) -> dict[str, int]:
        return {verdict.value: sum(step.verdict is verdict for step in self.steps) for verdict in Verdict}
