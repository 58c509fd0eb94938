"""Encoded derivations after checking: all that a report shows. In prose, mathematics stands between dollars."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from derivations.results import Step
from derivations.verdict import Verdict


class Grade(StrEnum):
    """How much a finding matters, worst first."""

    WRONG_RESULT = "wrong result"
    SLIP = "slip of notation"
    MISSING_CONDITION = "missing condition"


@dataclass(frozen=True)
class Remark:
    text: str
    grade: Grade | None = None  # a graded remark is a finding, though its entry is not refuted


@dataclass(frozen=True)
class Entry:
    step: Step
    title: str
    printed: str = ""  # LaTeX as the source prints it; empty where the source makes its claim in words
    grade: Grade | None = None  # of a refuted entry
    why: str = ""  # what went wrong, and why it matters
    remarks: tuple[Remark, ...] = ()
    open: bool = False  # recorded as an open question
    weight: int = 0  # orders the findings of one grade, heaviest first

    @property
    def settled(self) -> bool:
        """It holds, asserts nothing, is refuted with a correction that holds, or is recorded as open."""
        step = self.step
        mended = step.correction is not None and step.correction.verdict.confirms
        return step.verdict.confirms or step.verdict is Verdict.STATED or mended or self.open


@dataclass(frozen=True)
class Section:
    title: str
    introduction: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Report:
    title: str
    introduction: str
    sections: tuple[Section, ...]
    seed: int
    digits: int
    versions: Mapping[str, str]
    libraries: Mapping[str, str] = field(default_factory=dict)  # their versions and Python's, which vary by machine
