"""Patterns that leave files out, as in gitignore(5)."""

import os
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

lazy from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from derivations.errors import DerivationsError

# Git knows these between brackets, and pathspec does not.
_CLASSES = {
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:blank:]": " \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t-\r",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}


@dataclass(frozen=True)
class _Pattern:
    regex: re.Pattern[str]
    ignores: bool  # false after a `!`
    folders_only: bool

    def matches(self, path: str, is_folder: bool) -> bool:
        """Of the path itself: a match that ends in a slash is of a folder above it."""
        match = self.regex.search(path)
        return match is not None and not match[0].endswith("/") and (is_folder or not self.folders_only)


def _compiled(line: str) -> list[_Pattern]:
    """No pattern for a comment or a blank line."""
    folders_only = line.rstrip(" ").endswith("/")
    name = line.rstrip(" ").removesuffix("/") if folders_only else line
    name = re.sub(r"\[:\w+:\]", lambda named: _CLASSES.get(named[0], named[0]), name)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # of `re`, about [[ and [a--
            pattern = GitIgnoreSpecPattern(re.sub(r"/\*\* *$", "/**/*", name))
    except (ValueError, re.PatternError) as error:
        cause = f": {error.msg}" if isinstance(error, re.PatternError) else ""
        raise DerivationsError(f"{line!r} is not a valid pattern{cause}") from error
    return [_Pattern(pattern.regex, bool(pattern.include), folders_only)] if pattern.regex else []


@dataclass(frozen=True)
class Patterns:
    """The lines of one .gitignore file, or of the setting `exclude`, and the folder that they start from."""

    folder: Path = Path()
    patterns: tuple[_Pattern, ...] = ()

    @classmethod
    def of(cls, lines: Iterable[str], folder: Path) -> Self:
        """Raises `DerivationsError` for a malformed line."""
        return cls(folder, tuple(pattern for line in lines for pattern in _compiled(line)))

    @classmethod
    def of_gitignore(cls, text: str, folder: Path) -> Self:
        patterns = []
        for line in text.split("\n"):
            with suppress(DerivationsError):  # Git passes over a malformed line too
                patterns += _compiled(line)
        return cls(folder, tuple(patterns))

    def verdict(self, path: str | Path, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches leaves the path out. None if none matches."""
        if not self.patterns:
            return None
        relative = os.path.relpath(path, self.folder)
        if relative.rpartition("/")[2] in (".", ".."):
            return None
        return next((one.ignores for one in reversed(self.patterns) if one.matches(relative, is_folder)), None)

    def excludes(self, path: str, is_folder: bool) -> bool:
        """Whether the path or a folder above it is left out. No `!` brings back a file whose folder is."""
        if not self.patterns:
            return False
        above = Path(os.path.relpath(path, self.folder)).parents
        return any(self.verdict(self.folder / folder, True) for folder in above) or bool(self.verdict(path, is_folder))
