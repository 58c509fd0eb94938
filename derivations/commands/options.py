"""Options that several commands share, and their defaults from `[tool.derivations]` in pyproject.toml."""

import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from derivations.errors import DerivationsError
from derivations.repository import repository_of

_SETTINGS: dict[str, tuple[tuple[type, ...], str]] = {
    "exclude": ((list,), "a list of patterns"),
    "timeout": ((int, float), "a number of seconds"),
    "jobs": ((int,), "a whole number"),
    "encoding": ((str,), "the name of an encoding"),
    "thorough": ((bool,), "true or false"),
    "verbose": ((bool,), "true or false"),
    "cache": ((bool,), "true or false"),
}

jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", show_default="all cores", help="Worker processes."
)


def timeout_option(default: float) -> Callable[[Any], Any]:
    seconds = click.FloatRange(0, 1e6, min_open=True)
    return click.option("--timeout", type=seconds, default=default, metavar="SECONDS", help="CPU time for one step.")


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        "".encode(name) + " ".encode(name)
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name!r} is not a text encoding") from error
    return name


encoding_option = click.option(
    "--encoding", default="utf-8-sig", show_default="UTF-8", callback=_known_encoding, help="Of the input files."
)


def settings_files() -> Iterator[Path]:
    """Each pyproject.toml from the working folder up to the root of its repository."""
    root = repository_of(Path.cwd())
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (path := folder / "pyproject.toml").is_file():
            yield path
        if folder == root:
            break


def project_settings() -> tuple[Path, dict[str, Any]]:
    """The nearest pyproject.toml with our table: its folder, and the table."""
    tables = ((path.parent, table) for path in settings_files() if (table := _table(path)) is not None)
    return next(tables, (Path.cwd(), {}))


def _table(path: Path) -> dict[str, Any] | None:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {}).get("derivations")
    except (OSError, ValueError, AttributeError) as error:
        raise DerivationsError(f"{path}: cannot be read: {error}") from error
    if table is not None and not isinstance(table, dict):
        raise DerivationsError(f"{path}: tool.derivations must be a table")
    for name, value in (table or {}).items():
        if name not in _SETTINGS:
            raise DerivationsError(f"{path}: {name!r} is not a setting; there are {', '.join(_SETTINGS)}")
        types, wanted = _SETTINGS[name]
        if type(value) not in types or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
            raise DerivationsError(f"{path}: {name} must be {wanted}, not {value!r}")
    return table


class Configured(click.Command):
    """A command whose options default to the project's settings."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj, ctx.default_map = project_settings()
        return super().parse_args(ctx, args)
