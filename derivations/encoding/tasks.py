"""What a worker does for a report. Each worker loads the source itself, since SymPy changes what it unpickles."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from derivations import verified
from derivations.encoding.entries import Claim
from derivations.encoding.loading import imported_files, load, located
from derivations.encoding.verifying import Settings, verify
from derivations.errors import DerivationsError
from derivations.limits import LimitExceeded, off_the_clock
from derivations.running import limited


@dataclass(frozen=True)
class Place:
    """Where to find an entry."""

    source: Path | str
    section: int
    position: int
    name: str
    simulated: bool
    origin: tuple[str, int]  # the Python file and line at which it is written


@dataclass(frozen=True)
class Outline:
    """An article with its sections still empty."""

    title: str
    introduction: str
    sha256: str
    sections: tuple[tuple[verified.Section, tuple[Place, ...]], ...]
    imported: frozenset[Path]


def outline(source: Path | str) -> Outline:
    try:
        with limited():
            if isinstance(source, str):
                with off_the_clock():
                    load(source)
            article = load(source)
    except LimitExceeded as limit:
        raise DerivationsError(f"{source}: cannot be loaded: {limit}") from None
    sections = []
    for section, derivation in enumerate(article.derivations):
        places = tuple(
            Place(
                source,
                section,
                position,
                "-".join(re.findall(r"[^\W_]+", entry.title.lower())) or f"line-{entry.lines[0]}",
                isinstance(entry, Claim) and entry.simulation is not None,
                entry.origin,
            )
            for position, entry in enumerate(derivation.entries)
        )
        sections.append((verified.Section(derivation.title, derivation.introduction, ()), places))
    return Outline(article.title, article.introduction, article.sha256, tuple(sections), imported_files())


def verify_at(task: tuple[Place, Settings]) -> verified.Entry:
    place, settings = task
    article = load(place.source)
    derivation = article.derivations[place.section]
    entry = derivation.entries[place.position]
    with located(*entry.origin):
        result = verify(entry, derivation, place.name, settings)
    # With no line of its own, an entry stands at its line of Python, which may be in an imported file.
    path = (article.source or str(place.source)) if entry.line else entry.origin[0]
    return replace(result, step=replace(result.step, path=path))
