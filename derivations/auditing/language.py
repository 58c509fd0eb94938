"""What words say about the formulas among them. The words themselves are data: one file a language in languages/."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

FORMULA = "§"
_WORD = re.compile(r"[一-龥]{1,2}|[^\W\d_]{2,}")


class Cue(StrEnum):
    DEFINES = auto()
    EXPLAINS = auto()  # the sentence explains the symbols of the formula before it
    ASSUMES = auto()
    CONCLUDES = auto()  # what follows is a consequence
    ANOTHER = auto()  # the text turns to another case
    REWRITES = auto()  # one side is the other, expanded or simplified
    EQUATION = auto()  # an equation to solve, or a condition
    FALSEHOOD = auto()
    APPROXIMATION = auto()
    CONSTRAINT = auto()  # a value or a tie between symbols, given in words
    OTHER_SYSTEM = auto()  # the arithmetic is not that of the real numbers


@dataclass(frozen=True)
class Language:
    common: re.Pattern[str]
    conjunction: re.Pattern[str]
    negation: re.Pattern[str]
    description_after: re.Pattern[str]
    description_before: re.Pattern[str]
    cues: dict[Cue, re.Pattern[str]]
    qualities: dict[str, re.Pattern[str]]

    @classmethod
    def load(cls, path: Path) -> Language:
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        grammar = data["grammar"]

        def words(patterns: Iterable[str]) -> re.Pattern[str]:
            return re.compile(f"{data['boundary']}(?:{'|'.join(patterns)})(?:{data['boundary']}|$|(?<=§))")

        return cls(
            common=words(grammar["common"]),
            conjunction=re.compile("|".join(grammar["conjunction"])),
            negation=words(grammar["negation"]),
            description_after=re.compile("|".join(grammar["description_after"])),
            description_before=re.compile(f"{data['boundary']}(?:{'|'.join(grammar['description_before'])})$"),
            cues={cue: words(data["cues"][cue]) for cue in Cue},
            qualities={quality: words(patterns) for quality, patterns in data["qualities"].items()},
        )

    def qualities_in(self, description: str) -> set[str]:
        found = {quality for quality, pattern in self.qualities.items() if pattern.search(description)}
        return set() if "nonnegative" not in found and self.negation.search(description) else found


@cache
def languages() -> tuple[Language, ...]:
    return tuple(map(Language.load, sorted(Path(__file__).with_name("languages").glob("*.toml"))))


def says(text: str, cue: Cue) -> str | None:
    """The words of `text`, which is in lower case, that give this cue."""
    return next((found[0] for language in languages() if (found := language.cues[cue].search(text))), None)


def after_last(text: str, cue: Cue) -> str:
    ends = (found.end() for language in languages() for found in language.cues[cue].finditer(text))
    return text[max(ends, default=0) :]


def opens_with(text: str, cue: Cue) -> bool:
    return any(language.cues[cue].match(text.lstrip(" ,、")) for language in languages())


def is_understood(text: str) -> bool:
    """Whether the text is too short to say much, or is in one of our languages."""
    if len(_WORD.findall(text)) < 3:
        return True
    return any(pattern.search(text) for one in languages() for pattern in (one.common, *one.cues.values()))


def qualities_in(description: str) -> set[str]:
    return set().union(*(language.qualities_in(description) for language in languages()))
