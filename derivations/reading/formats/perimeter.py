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
    """The repository that a path lies in. Without one: a folder itself, or a file's folder and the working folder."""
    target = real(path)
    # Before links are followed, since a link may be the repository's own, and `*.md` names it unseen.
    if repository := repository_of(Path(os.path.abspath(path))) or repository_of(target):  # noqa: PTH100 - keeps links
        return [real(repository)]
    if target.is_dir():
        return [target]
    return [target.parent, *(folder for folder in [Path.cwd()] if target.is_relative_to(folder))]
