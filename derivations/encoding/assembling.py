"""Verify every entry of some sources on all cores, and put the results together as a report."""

import platform
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import count, islice
from pathlib import Path

from derivations.encoding.tasks import Outline, Place, verify_at
from derivations.encoding.verifying import Settings
from derivations.running import run_all
from derivations.verified import Entry, Report
from derivations.version import __version__

_LIBRARIES = ("sympy", "mpmath", "python-flint", "numpy", "scipy", "matplotlib", "latex2mathml")


def assemble(
    outlines: Sequence[Outline],
    settings: Settings,
    *,
    seconds: float,
    jobs: int | None,
    watch: Callable[[Iterable[Entry], int], Iterator[Entry]],
) -> Report:
    """`watch` passes the entries on as they are finished, and is told how many there will be."""
    sections = [section for outline in outlines for section in outline.sections]
    tasks = planned(outlines, settings)
    entries = map(_with_relative_path, list(watch(run_all(verify_at, tasks, jobs=jobs, seconds=seconds), len(tasks))))
    return Report(
        title="; ".join(outline.title for outline in outlines),
        introduction="\n\n".join(outline.introduction for outline in outlines if outline.introduction),
        sections=tuple(replace(section, entries=tuple(islice(entries, len(inside)))) for section, inside in sections),
        seed=settings.seed,
        digits=settings.digits or 0,
        versions={"derivations": __version__},
        libraries={"Python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
    )


def _with_relative_path(entry: Entry) -> Entry:
    """Python gives an imported file its full path, which would tie the report to where the project is kept."""
    path = Path(entry.step.path or "")
    if not path.is_relative_to(Path.cwd()):
        return entry
    return replace(entry, step=replace(entry.step, path=str(path.relative_to(Path.cwd()))))


def planned(outlines: Sequence[Outline], settings: Settings) -> list[tuple[Place, Settings]]:
    """A task for each entry, with a name of its own and an equal share of the false-alarm budget."""
    places = list(_named_apart(place for outline in outlines for _, inside in outline.sections for place in inside))
    share = replace(settings, false_alarm=settings.false_alarm / max(sum(place.simulated for place in places), 1))
    return [(place, share) for place in places]


def _named_apart(places: Iterable[Place]) -> Iterator[Place]:
    taken: set[str] = set()
    for place in places:
        names = (place.name if k == 1 else f"{place.name}-{k}" for k in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        yield replace(place, name=name)
