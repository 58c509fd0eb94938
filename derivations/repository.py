"""The Git repository around a path."""

import os
from pathlib import Path


def repository_of(path: Path) -> Path | None:
    """The nearest folder at or above an absolute path that holds `.git`, which in a submodule is a file."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def real(path: str | os.PathLike[str]) -> Path:
    """The absolute path with every link followed, as far as it can be."""
    return Path(path).resolve()
