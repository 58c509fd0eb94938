"""The part of the file system whose text a run may show."""

import os
from collections.abc import Iterable
from pathlib import Path

from derivations.repository import real, repository_of


class Perimeter:
    """A document may come from a stranger, and must not bring the user's other files into a page that is published."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._roots = {root for path in paths for root in _roots(path)}

    def __contains__(self, file: Path) -> bool:
        """Of a real path. Git's own folder is left out, since it may hold credentials."""
        return any(root in self._roots and ".git" not in file.relative_to(root).parts for root in (file, *file.parents))


def _roots(path: str) -> list[Path]:
    """The repository that a path lies in. Without one: the path, and for a file its folder and the working folder."""
    # A link counts where it stands, since it may be the project's own, and `*.md` names it unseen.
    named, target = Path(os.path.abspath(path)), real(path)  # noqa: PTH100 - keeps links
    folder = target if target.is_dir() else real(Path(path).parent)
    if repository := repository_of(named) or repository_of(folder):
        return [real(_with_superprojects(repository))]
    is_under_working_folder = not target.is_dir() and folder.is_relative_to(Path.cwd())
    return [target, Path.cwd() if is_under_working_folder else folder]


def _with_superprojects(repository: Path) -> Path:
    while (repository / ".git").is_file() and (outer := repository_of(repository.parent)) and outer != repository:
        repository = outer
    return repository
