"""Files as GitHub knows them: from the root of their repository, with links followed."""

from pathlib import Path

from derivations.repository import real, repository_of
from derivations.results import Results


def source_root(results: Results) -> Path:
    """The repository of the working folder if it has one of the files, or else theirs, or else the working folder."""
    names = dict.fromkeys(item.path for items in (results.steps, results.problems) for item in items)
    files = [real(name) for name in names if name]
    roots = filter(None, map(repository_of, (Path.cwd(), *files)))
    return next((root for root in roots if any(file.is_relative_to(root) for file in files)), Path.cwd())


def from_root(name: str | None, root: Path) -> Path:
    """Absolute for a file outside the root. A link that leads nowhere or out of the root stands for itself."""
    path = Path(name or "")
    if not (path.exists() and (file := real(path)).is_relative_to(root)):
        file = real(path.parent) / path.name
    return file.relative_to(root) if file.is_relative_to(root) else file
